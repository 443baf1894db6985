extends Node3D
## Host in one window and join in another. The BoatSync under the boat shares the boat, the sea and
## the players on deck, and the crate has one of its own. This script only connects, spawns players
## and passes the helm on.

const PLAYER: PackedScene = preload("res://examples/network_player.tscn")
const FULL_LOCK: float = 0.4

@export var port: int = 28416

@onready var _sync: BoatSync = $Boat/BoatSync
@onready var _outboard: Node3D = $Boat/Outboard
@onready var _thruster: BoatThruster = $Boat/Outboard/Thruster
@onready var _spawner: MultiplayerSpawner = $Spawner
@onready var _address: LineEdit = $Menu/Address
@onready var _menu: Control = $Menu
@onready var _caption: Label = $Caption


func _ready() -> void:
	_spawner.spawn_function = _make_player
	multiplayer.peer_connected.connect(_add_player)
	multiplayer.peer_disconnected.connect(_remove_player)
	multiplayer.connection_failed.connect(_show_menu.bind("No host answered."))
	multiplayer.server_disconnected.connect(_show_menu.bind("The host has left."))
	if "--host" in OS.get_cmdline_user_args():
		host()
	elif "--join" in OS.get_cmdline_user_args():
		join()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("use") and not _menu.visible:
		toggle_helm.rpc_id(1)


func _physics_process(_delta: float) -> void:
	var me: Player = (
		null if _menu.visible else get_node_or_null("Players/%d" % multiplayer.get_unique_id())
	)
	if me:
		me.can_walk = _sync.helm_peer != multiplayer.get_unique_id()
		if not me.can_walk:
			_sync.throttle = Input.get_axis("move_back", "move_forward")
			_sync.steering = move_toward(
				_sync.steering, Input.get_axis("move_left", "move_right"), 0.05
			)
	# This drives the boat on the host, and on the peer at the helm, which predicts it.
	_thruster.throttle = _sync.throttle
	_outboard.rotation.y = _sync.steering * FULL_LOCK


func host() -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(_address.text if _address.text.is_valid_ip_address() else "127.0.0.1")
	if _start(peer, peer.create_server(port)):
		_add_player(1)


func join() -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	_start(peer, peer.create_client(_address.text, port))


## The host gives the helm to whoever asks while it is free.
@rpc("any_peer", "call_local", "reliable")
func toggle_helm() -> void:
	var asker: int = multiplayer.get_remote_sender_id()
	if multiplayer.is_server() and _sync.helm_peer in [0, asker]:
		_sync.helm_peer = asker if _sync.helm_peer == 0 else 0
		_sync.throttle = 0.0


func _start(peer: MultiplayerPeer, error: Error) -> bool:
	if error != OK:
		_show_menu("That did not work: %s." % error_string(error))
		return false
	multiplayer.multiplayer_peer = peer
	_menu.hide()
	_caption.text = "Walk and drive: WASD or left stick\nTake or leave the helm: E or X"
	return true


func _show_menu(reason: String) -> void:
	_caption.text = reason
	_menu.show()


func _add_player(id: int) -> void:
	if multiplayer.is_server():
		_spawner.spawn(id)


func _remove_player(id: int) -> void:
	if multiplayer.is_server():
		get_node("Players/%d" % id).queue_free()


func _make_player(id: int) -> Node:
	var player: Player = PLAYER.instantiate()
	player.name = str(id)
	player.set_multiplayer_authority(id)
	return player
