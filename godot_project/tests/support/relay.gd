extends Node
## A UDP relay on loopback for one client. Each way it adds 100 to 140 ms, and loses 5%.

const LOOPBACK = "127.0.0.1"

var port
## Bytes of UDP payload that the host has sent.
var downstream = 0

var _client_side = PacketPeerUDP.new()
var _host_side = PacketPeerUDP.new()
var _random = RandomNumberGenerator.new()
var _flying = []
var _clock = 0.0


func _init(host_port, seed_value):
	process_mode = PROCESS_MODE_ALWAYS
	_random.seed = seed_value
	_client_side.bind(0, LOOPBACK)
	_host_side.bind(0, LOOPBACK)
	_host_side.set_dest_address(LOOPBACK, host_port)
	port = _client_side.get_local_port()


func _process(_delta):
	_clock += 1.0 / 60
	while _client_side.get_available_packet_count():
		_hold(_client_side.get_packet(), _host_side)
		_client_side.set_dest_address(LOOPBACK, _client_side.get_packet_port())
	while _host_side.get_available_packet_count():
		var bytes = _host_side.get_packet()
		downstream += bytes.size()
		_hold(bytes, _client_side)
	for packet in _flying.filter(func(each): return each.due <= _clock):
		packet.exit.put_packet(packet.bytes)
	_flying = _flying.filter(func(each): return each.due > _clock)


func _hold(bytes, exit):
	if _random.randf() >= 0.05:
		_flying.append({due = _clock + _random.randf_range(0.1, 0.14), bytes = bytes, exit = exit})
