@tool
extends "../support/readout_case.gd"
## A compartment's inspector, warnings and handles.

const Ships = preload("../support/ship_case.gd")


func readout():
	return EditorInterface.get_inspector().find_child("BuoyancyDamageReadout", true, false)


func test_a_compartment_is_judged_warned_of_and_resized():
	var level = Ships.new()
	level.add_water()
	level.add_leak(level.add_compartment(level.add_barge()))
	level.set_script(null)
	var barge = (await edit(level)).get_node("Barge")
	var hold = await inspect(barge.get_node("Hold"))
	check_equal(readout().get_child(0).text, "If it floods, the boat stays afloat", "the verdict")
	check_equal([figure("Capacity"), figure("Flooded Draft")], ["16.00 m³", "0.625 m"], "figures")
	for row in [[Vector3.ZERO, 0.0, "sinks"], [Vector3(2, 0, 0), 1.0, "capsizes"]]:
		made(hold, {size = row[0], position = Vector3(row[1], 0, 0)})
		await wait(0.5)
		check(row[2] in readout().get_child(0).text, readout().get_child(0).text)
	made(hold, {size = Ships.SLICE, position = Vector3.ZERO})
	check_warnings(barge, hold)
	await drag_and_undo(hold)


func check_warnings(barge, hold):
	var leak = hold.get_node("Leak")
	check_warning(hold, [])
	check_warning(leak, [])
	hold.water_volume = 17
	check_warning(hold, ["water_volume", "16.000 m³"])
	hold.water_volume = 0
	var other = add(BoatCompartment.new(), {name = "Other"}, barge)
	check_warning(hold, ["overlaps", "Other"])
	check_warning(other, ["overlaps", "Hold"])
	made(other, {size = Ships.SLICE, position = Vector3(0, 0, 4)})
	leak.other_side = ^"../../Other"
	check_warning(leak, ['3.0 m from "Other"', "Move it"])
	leak.other_side = ^"../.."
	check_warning(leak, ["is not a BoatCompartment"])
	leak.other_side = ^""
	other.free()


func drag_and_undo(hold):
	var before = saved()
	await drag_handle(hold, hold.to_global(Vector3.BACK), hold.to_global(2 * Vector3.BACK))
	check_near(hold.size, Vector3(0, 0, 3), 0.03, "the size")
	check_near(hold.position.z, 0.5, 0.02, "the place that keeps the other side where it was")
	check_near(hold.get_node("Leak").global_position.z, 0.0, 1e-5, "the leak's place")
	await use_shortcut(KEY_Z, false)
	check_equal(saved(), before, "the scene after an undo")
