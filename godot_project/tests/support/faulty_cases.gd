extends "case.gd"
## Cases that the launcher must refuse.


func test_false_check():
	check(false, "on purpose")


func test_script_error():
	check(true, "a check before the error")
	var nothing = null
	nothing.fail()


func test_leak():
	check(Node.new() != null, "a node that is never freed")


func test_no_checks():
	pass


func test_repeated_message():
	expect_message(["twice"])
	push_warning("twice")
	push_warning("twice")


func test_missing_message():
	expect_message(["never"])


func test_hang():
	await tree_exited
