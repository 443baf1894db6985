extends RefCounted
## The fenced blocks of README.md and docs/*.md, and which of them a test has taken.

## Each has a `page`, a `line`, a `language`, its `code`, and whether it `is_taken`.
var all = []


func _init():
	var pages = ["README.md"]
	for file in DirAccess.get_files_at(path_of("docs")):
		if file.get_extension() == "md":
			pages.append("docs/" + file)
	for page in pages:
		all.append_array(parse(page, FileAccess.get_file_as_string(path_of(page))))


## The launcher names the repository, since it runs the cases in a copy of the project.
static func path_of(file):
	var repository = OS.get_environment("BUOYANCY_REPOSITORY")
	if repository.is_empty():
		repository = ProjectSettings.globalize_path("res://").path_join("..")
	return repository.path_join(file)


static func parse(page, text):
	var fence = RegEx.create_from_string("^([ \\t>]*)(```+|~~~+)\\s*([^`\\s]*)[^`]*$")
	var found = []
	var opening = null
	var lines = text.replace("\r", "").split("\n")
	for i in lines.size():
		var mark = fence.search(lines[i])
		if opening and mark and mark.get_string(2).begins_with(opening.get_string(2)):
			opening = null
		elif opening:
			found[-1].code += lines[i].trim_prefix(opening.get_string(1)) + "\n"
		elif mark:
			opening = mark
			var language = mark.get_string(3)
			found.append(
				{page = page, line = i + 1, language = language, code = "", is_taken = false}
			)
	return found


func written_in(language):
	return all.filter(func(snippet): return snippet.language == language)


## The code of the one snippet on that page of docs/, or in the README, that has `word` in it.
func take(page, word, language = "gdscript"):
	var found = written_in(language).filter(
		func(snippet): return snippet.page.get_file() == page and word in snippet.code
	)
	if found.size() != 1:
		print('FAILED: %d snippets of %s have "%s", not one' % [found.size(), page, word])
		return ""
	found[0].is_taken = true
	return found[0].code


## Where those are that no test has taken.
func left_over(language):
	return written_in(language).filter(func(snippet): return not snippet.is_taken).map(place_of)


static func place_of(snippet):
	return "%s:%d" % [snippet.page, snippet.line]
