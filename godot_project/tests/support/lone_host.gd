extends "networked_case.gd"
## A host in a process of its own. It writes its port to the file that $TRACK_FILE names, and its
## boat's track there once its client has come and gone.


func test_host():
	haste = 1.0
	start_host()
	host.water.waves = load("res://addons/buoyancy/waves/choppy.tres")
	cruise = [5.0, 0.5]
	_publish(host.port)
	var track = []
	var has_had_client = false
	while track.size() < 60 * 90 and (host.api.get_peers() or not has_had_client):
		await ticks(1)
		has_had_client = has_had_client or not host.api.get_peers().is_empty()
		track.append([host.water.time, host.boat.position])
	check(has_had_client, "a client came")
	_publish(track)


func _publish(value):
	var path = OS.get_environment("TRACK_FILE")
	FileAccess.open(path + ".part", FileAccess.WRITE).store_var(value)
	DirAccess.rename_absolute(path + ".part", path)
