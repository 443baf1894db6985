@tool
extends Node
## Runs one case: `godot res://tests/runner.tscn -- SUITE_PATH TEST_NAME`, with `--editor` for the
## editor's suites. The launcher in the repository's tests/engine judges what it prints.


func _ready():
	if OS.get_cmdline_user_args().size() == 2:
		_run.call_deferred()


func _run():
	var arguments = OS.get_cmdline_user_args()
	var script = load(arguments[0])
	if script == null or not script.can_instantiate():
		get_tree().quit(1)
		return
	var suite = script.new()
	suite.name = "Test"
	get_tree().root.add_child(suite)
	suite.run(arguments[1])
