extends Control
## Leads from the harbour or any example to any other. While it is open the scene is paused, unless
## other players share it, and hears none of the controls.

const Catalogue := preload("catalogue.gd")
const Card := preload("card.gd")
const CARD: PackedScene = preload("card.tscn")

var _cards: Array[Card] = []
var _is_loading: bool = false

# What the scene had before the menu opened.
var _was_paused: bool
var _mouse_mode: Input.MouseMode
var _focus: Control
var _controls: Dictionary[StringName, Array] = {}

@onready var _opener: Button = %Opener
@onready var _sheet: Control = %Sheet
@onready var _status: Label = %Status
@onready var _resume: Button = %Resume
@onready var _quit: Button = %Quit


func _ready() -> void:
	_add_card(Catalogue.HARBOUR, %Home)
	for entry: Array in Catalogue.EXAMPLES:
		_add_card(entry, %Examples)
	_opener.pressed.connect(open)
	_resume.pressed.connect(close)
	_quit.pressed.connect(get_tree().quit)
	_quit.visible = not OS.has_feature("web")
	# One highlight serves the mouse and the keys.
	for button: Button in _sheet.find_children("*", "Button", true, false):
		button.gui_input.connect(_follow_mouse.bind(button))


func _exit_tree() -> void:
	close()


# This comes after the scene's text fields have had their keys, and before its scripts do.
func _shortcut_input(event: InputEvent) -> void:
	var button: InputEventJoypadButton = event as InputEventJoypadButton
	var is_back: bool = button != null and button.pressed and button.button_index == JOY_BUTTON_B
	var is_escape: bool = event.is_action_pressed("ui_cancel")
	var is_toggle: bool = event.is_action_pressed("menu")
	if is_open():
		if (is_toggle or is_escape or is_back) and not _is_loading:
			close()
		accept_event()
	# A captured mouse is freed by Esc, which is the scene's business.
	elif is_toggle or (is_escape and Input.mouse_mode != Input.MOUSE_MODE_CAPTURED):
		open()
		accept_event()


func is_open() -> bool:
	return _sheet.visible


func open() -> void:
	var playing: Node = get_tree().current_scene
	if is_open() or not playing:
		return
	_was_paused = get_tree().paused
	_mouse_mode = Input.mouse_mode
	_focus = get_viewport().gui_get_focus_owner()
	get_tree().paused = _was_paused or not _is_online()
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_take_controls()

	_status.text = "Paused"
	if _is_online():
		_status.text = "The shared game goes on. Choosing a scene disconnects you."
	_opener.hide()
	_sheet.show()
	for card: Card in _cards:
		card.mark_as_playing(card.scene == playing.scene_file_path)
		if card.scene == playing.scene_file_path:
			card.grab_focus()


func close() -> void:
	if not is_open():
		return
	_sheet.hide()
	_opener.show()
	_return_controls()
	get_tree().paused = _was_paused
	Input.mouse_mode = _mouse_mode
	if is_instance_valid(_focus) and _focus.is_visible_in_tree():
		_focus.grab_focus()


func _play(scene: String) -> void:
	if _is_loading:
		return
	_is_loading = true
	_status.text = "Loading…"
	# That is drawn before the loading holds everything up.
	await get_tree().process_frame
	await get_tree().process_frame
	_is_loading = false
	if get_tree().change_scene_to_file(scene) != OK:
		_status.text = "%s did not load." % scene.get_file()
		return
	close()
	# These belong to the whole game, and would outlast the scene that set them.
	get_tree().paused = false
	Engine.time_scale = 1.0
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	if multiplayer.multiplayer_peer:
		multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func _add_card(entry: Array, parent: Node) -> void:
	var card: Card = CARD.instantiate()
	card.describe(entry)
	card.pressed.connect(_play.bind(card.scene))
	parent.add_child(card)
	_cards.append(card)


func _follow_mouse(event: InputEvent, button: Button) -> void:
	if event is InputEventMouseMotion:
		button.grab_focus()


func _is_online() -> bool:
	var peer: MultiplayerPeer = multiplayer.multiplayer_peer
	if not peer or peer is OfflineMultiplayerPeer:
		return false
	return peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED


## Scenes poll Input, which no handled event stops. So their actions lose their keys for a while.
func _take_controls() -> void:
	for action: StringName in InputMap.get_actions():
		if action != &"menu" and not action.begins_with("ui_"):
			_controls[action] = InputMap.action_get_events(action)
			InputMap.action_erase_events(action)
			Input.action_release(action)


func _return_controls() -> void:
	for action: StringName in _controls:
		for event: InputEvent in _controls[action]:
			InputMap.action_add_event(action, event)
	_controls.clear()
