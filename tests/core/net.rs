use buoyancy_core::net::*;
use buoyancy_core::water::{Sea, Wave, WindWaves};
use glam::{DVec2, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::seeded;

const DT: f64 = 1.0 / 60.0;
const RATE: f64 = 20.0;

/// A boat that circles at 5 m/s and bobs.
fn circling(time: f64) -> Kinematics {
    let (angle, bob) = (0.5 * time as f32, 3.0 * time as f32);
    Kinematics {
        position: Vec3::new(10.0 * angle.cos(), 0.3 * bob.sin(), -10.0 * angle.sin()),
        rotation: Quat::from_rotation_y(angle),
        velocity: Vec3::new(-5.0 * angle.sin(), 0.9 * bob.cos(), -5.0 * angle.cos()),
        spin: Vec3::Y * 0.5,
    }
}

fn state(kinematics: &Kinematics) -> BoatState {
    BoatState::new(kinematics, 0, 0, Helm::default())
}

struct Link {
    latency: f64,
    jitter: f64,
    loss: f64,
    /// How much faster the receiver's clock runs.
    drift: f64,
    /// Seconds in which everything is lost.
    outage: std::ops::Range<f64>,
}

const BAD_LINK: Link = Link { latency: 0.1, jitter: 0.04, loss: 0.05, drift: 0.0, outage: 0.0..0.0 };

struct Frame {
    now: f64,
    shown: f64,
    position: Vec3,
    teleported: bool,
}

impl Link {
    /// Returns each frame that the receiver shows, and the bytes that were sent.
    fn play(&self, seconds: f64, seed: u8, boat: impl Fn(f64) -> Kinematics) -> (Vec<Frame>, usize) {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let (mut outbox, mut playout, mut track) =
            (Outbox::default(), Playout::default(), BoatTrack::default());
        let (mut flying, mut frames, mut sent, mut epoch) = (Vec::new(), Vec::new(), 0, 0);
        for now in (0..(seconds / DT) as u32).map(|tick| f64::from(tick) * DT) {
            epoch += u8::from(boat(now).is_teleport_from(&boat(now - DT), DT as f32));
            let state = BoatState::new(&boat(now), epoch, 0, Helm::default());
            if outbox.is_due(now, RATE, &state) {
                let bytes = Packet::split(now, &[Entry::Boat(7, state)]).next().unwrap().encode();
                sent += bytes.len();
                if random.random::<f64>() >= self.loss && !self.outage.contains(&now) {
                    flying.push((now + self.latency + self.jitter * random.random::<f64>(), bytes));
                }
            }
            let own_clock = 500.0 + now * (1.0 + self.drift);
            for (_, bytes) in flying.extract_if(.., |(due, _)| *due <= now) {
                let packet = Packet::decode(&bytes).unwrap();
                if matches!(packet.entries[0], Entry::Boat(_, state) if track.push(packet.time(), state)) {
                    playout.hear(packet.time(), own_clock);
                }
            }
            if let Some(shown) = playout.advance(own_clock, DT, 1.0 / RATE) {
                let (kinematics, _, teleported) = track.show(shown, 1.0 / RATE).unwrap();
                frames.push(Frame { now, shown, position: kinematics.position, teleported });
            }
        }
        (frames, sent)
    }
}

/// The most by which one frame's movement differs from the last one's.
fn worst_snap(frames: &[Frame]) -> f32 {
    frames
        .windows(3)
        .map(|f| (f[2].position - 2.0 * f[1].position + f[0].position).length())
        .fold(0.0, f32::max)
}

#[test]
fn a_turning_boat_is_shown_on_its_track_soon_and_smoothly() {
    for (seed, drift) in [(1, 0.0), (2, 0.01), (3, -0.01)] {
        let (frames, _) = Link { drift, ..BAD_LINK }.play(60.0, seed, circling);
        for frame in &frames[20..] {
            assert!(frame.position.distance(circling(frame.shown).position) < 0.02);
            assert!((0.1..0.33).contains(&(frame.now - frame.shown)), "{}", frame.now - frame.shown);
        }
        assert!(worst_snap(&frames[20..]) < 0.005, "{}", worst_snap(&frames[20..]));
    }
}

#[test]
fn a_short_gap_is_bridged_and_a_long_one_halts_the_boat() {
    let (frames, _) = Link { outage: 5.0..5.25, ..BAD_LINK }.play(10.0, 4, circling);
    assert!(frames[20..].iter().all(|frame| frame.position.distance(circling(frame.shown).position) < 0.1));
    assert!(worst_snap(&frames[20..]) < 0.02);

    let (frames, _) = Link { outage: 5.0..8.0, ..BAD_LINK }.play(12.0, 4, circling);
    let at = |now: f64| frames.iter().find(|frame| frame.now >= now).unwrap();
    assert_eq!(at(6.5).position, at(7.5).position);
    assert!(at(7.5).position.distance(circling(5.0).position) < 2.0);
    assert!(at(10.0).position.distance(circling(at(10.0).shown).position) < 0.02);
}

#[test]
fn a_teleport_is_one_jump() {
    let boat = |time: f64| Kinematics {
        position: circling(time).position + Vec3::X * if time > 3.01 { 50.0 } else { 0.0 },
        ..circling(time)
    };
    let (frames, _) = BAD_LINK.play(6.0, 5, boat);
    assert_eq!(frames[1..].iter().filter(|frame| frame.teleported).count(), 1);
    assert!(frames.iter().all(|frame| !(11.0..39.0).contains(&frame.position.x)));
}

#[test]
fn a_boat_at_rest_sends_a_twentieth_and_does_not_creep_when_it_wakes() {
    let boat = |time: f64| Kinematics {
        position: Vec3::X * (time as f32 - 20.9).max(0.0),
        velocity: Vec3::X * f32::from(time > 20.9),
        ..Kinematics::default()
    };
    assert!(BAD_LINK.play(20.0, 6, boat).1 * 16 < BAD_LINK.play(20.0, 6, circling).1);
    assert!(
        BAD_LINK
            .play(23.0, 6, boat)
            .0
            .iter()
            .all(|frame| frame.position.distance(boat(frame.shown).position) < 0.03)
    );
}

#[test]
fn stale_states_are_dropped() {
    let mut timeline = Timeline::default();
    assert_eq!([1.0, 2.0, 2.0, 1.5].map(|time| timeline.push(time, time)), [true, true, false, false]);
    let lerp = |a: &f64, b: &f64, share: f64| a + (b - a) * share;
    assert_eq!(
        [0.0, 1.25, 1.75, 9.0].map(|time| timeline.blend(time, 0.5, lerp).unwrap()),
        [1.0, 1.0, 1.5, 2.0]
    );
}

#[test]
fn a_water_clock_is_news_only_when_it_jumps_or_changes_pace() {
    let first = WaterClock::fit(None, 900.0, 0.5, 10.0);
    assert_eq!((first.read(12.0), WaterClock::fit(Some(&first), 905.0, 0.5, 20.0)), (901.0, first));
    assert_eq!(WaterClock::fit(Some(&first), 0.0, 0.5, 20.0).read(22.0), 1.0);
    assert_eq!(WaterClock::fit(Some(&first), 905.0, 0.0, 20.0).read(99.0), 905.0);
}

#[test]
fn the_largest_snapshot_is_within_64_bytes_and_the_helm_within_full_throttle() {
    let fastest = Kinematics { velocity: Vec3::splat(-1e6), spin: Vec3::splat(1e6), ..circling(1.0) };
    let entries =
        vec![Entry::Boat(u32::MAX, BoatState::new(&fastest, 255, u32::MAX, Helm::new(9.0, f64::NAN)))];
    let packet = Packet { microseconds: 10u64.pow(15), entries };
    assert!(packet.encode().len() <= 64);
    assert_eq!(Packet::decode(&packet.encode()), Ok(packet));
    assert_eq!(Helm::new(9.0, f64::NAN).values(), [1.0, 0.0]);
}

/// Written out by hand from docs/architecture.md. Saved games depend on these bytes.
#[test]
fn version_1_of_saved_states_stays_readable() {
    let singles =
        [1.0f32, 2.0, 3.0, 0.0, 1.0, 0.0, 0.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0].map(f32::to_le_bytes).concat();
    let [position, velocity, spin] = [1.0, 4.0, 7.0].map(|x| Vec3::new(x, x + 1.0, x + 2.0));
    let body = Kinematics { position, rotation: Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), velocity, spin };
    assert_eq!(Saved::decode(&[&[1, 0], &singles[..]].concat()), Ok(Saved::Body(body)));

    let doubles = |values: &[f64]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let bytes = [
        &[1, 1],
        &doubles(&[60.0, 1.0, 2.0, 5.0, 0.5, 1.0])[..],
        &[6],
        &singles[..12],
        &[1],
        &doubles(&[8.0, 0.2, 0.0, 1.0, 0.5, 3.0]),
    ];
    let weather = WaterConditions {
        wind: WindWaves { speed: 5.0, direction: 0.5, spread: 1.0, seed: 3 },
        current: position,
    };
    let listed =
        vec![Wave { wavelength: 8.0, amplitude: 0.2, direction: DVec2::Y, steepness: 0.5, phase: 3.0 }];
    assert_eq!(
        Saved::decode(&bytes.concat()),
        Ok(Saved::Water(SavedWater { time: 60.0, sea_origin: DVec2::new(1.0, 2.0), weather, listed }))
    );
}

#[test]
fn a_saved_state_with_any_bit_flipped_is_refused() {
    let water = SavedWater {
        time: 3.0,
        sea_origin: DVec2::ONE,
        weather: WaterConditions::default(),
        listed: Vec::new(),
    };
    for saved in [Saved::Body(circling(1.0)), Saved::Vessel(circling(1.0), vec![line()]), Saved::Water(water)]
    {
        let bytes = saved.encode();
        assert_eq!((bytes[0], Saved::decode(&bytes)), (SAVE_VERSION, Ok(saved)));
        for bit in 0..8 * bytes.len() {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(Saved::decode(&flipped).is_err(), "bit {bit}");
        }
    }
}

fn line() -> PartState {
    let mut line = PartState::default();
    (line.kind, line.controls, line.state, line.link) = (2, vec![6.0, 0.0], vec![0.5; 5], "../Post".into());
    line
}

fn full_packet() -> Packet {
    let entries = vec![
        Entry::Cargo(4, 1, state(&circling(3.0))),
        Entry::Part(1, PartUpdate::new(&line(), true)),
        Entry::Boat(1, state(&circling(2.0))),
        Entry::Helm(1, Helm::new(0.5, -1.0)),
        Entry::Rider(2, Some(Seat::new(1, Vec3::ONE, 1.0, true))),
        Entry::Clock(3, WaterClock::fit(None, 5.0, 1.0, 2.0)),
        Entry::Weather(3, WaterConditions::default()),
        Entry::Waves(3, vec![Wave::default()]),
        Entry::Fetch(3, 5000.0),
    ];
    Packet { microseconds: 2_000_000, entries }
}

#[test]
fn saved_parts_and_winds_come_back_whole_or_are_refused() {
    let (mut oar, mut wind) = (SavedPart::default(), WindSettings::default());
    (oar.kind, oar.values, wind.gustiness) = (1, vec![0.5; 8], 0.3);
    let galley =
        |oar: &SavedPart, count| Saved::BodyWithParts(circling(0.0), Vec::new(), vec![oar.clone(); count]);
    assert_eq!(Saved::decode(&galley(&oar, 1000).encode()), Ok(galley(&oar, 1000)));
    assert_eq!(Saved::decode(&galley(&oar, 40_000).encode()), Err(DecodeError::TooLong));
    oar.values[3] = f32::NAN;
    assert_eq!(Saved::decode(&galley(&oar, 1).encode()), Err(DecodeError::OutOfRange));
    assert!(Entry::Wind(1, wind).is_valid());
    wind.velocity.x = 1e4;
    assert!(!Entry::Wind(1, wind).is_valid());
}

#[test]
fn bad_packets_are_refused_with_their_cause() {
    let bytes = full_packet().encode();
    assert_eq!(Packet::decode(&bytes), Ok(full_packet()));
    assert!((0..bytes.len()).all(|length| Packet::decode(&bytes[..length]) == Err(DecodeError::Malformed)));
    assert_eq!(Packet::decode(&[&bytes[..], &[0]].concat()), Err(DecodeError::Malformed));
    assert_eq!(Packet::decode(&[&[1], &bytes[1..]].concat()), Err(DecodeError::Version(1)));
    assert_eq!(Packet::decode(&[1; MAX_PACKET_BYTES + 1]), Err(DecodeError::TooLong));
    for entry in [
        Entry::Boat(1, state(&Kinematics { position: Vec3::NAN, ..circling(0.0) })),
        Entry::Boat(1, state(&Kinematics { rotation: Quat::NAN, ..circling(0.0) })),
        Entry::Rider(1, Some(Seat::new(1, Vec3::INFINITY, 0.0, true))),
        Entry::Clock(1, WaterClock::fit(None, f64::NAN, 1.0, 0.0)),
        Entry::Weather(1, WaterConditions { current: Vec3::INFINITY, ..WaterConditions::default() }),
        Entry::Waves(1, vec![Wave::default(); 65]),
        Entry::Fetch(1, f64::NAN),
    ] {
        assert_eq!(
            Packet::decode(&Packet { microseconds: 0, entries: vec![Entry::Hello, entry] }.encode()),
            Err(DecodeError::OutOfRange)
        );
    }
}

/// Does with the wind and the waves what a receiver does, and gives the height of that sea.
fn height_of(weather: &WaterConditions, listed: &[Wave], time: f64) -> f64 {
    let blended = WaterConditions::mix(&WaterConditions::default(), weather, 0.5);
    let waves = blended.wind.waves(9.8).into_iter().chain(listed.iter().copied());
    Sea::new(waves, 9.8).height(blended.current.as_dvec3().truncate(), time)
}

/// Does with each entry what a receiver does, and tells whether all that it would show is finite.
fn shows_only_finite_values(packet: &Packet) -> bool {
    let calm = WaterConditions::default();
    packet.entries.iter().all(|entry| match entry {
        Entry::Part(_, update) => {
            update.part().controls.iter().chain(&update.part().state).all(|&value| (value as f32).is_finite())
        }
        Entry::Boat(_, heard) | Entry::Cargo(_, _, heard) => {
            let mut track = BoatTrack::default();
            track.push(-1.0, state(&circling(0.0)));
            track.push(packet.time(), *heard);
            [0.5 * packet.time(), packet.time() + 9.0].into_iter().all(|time| {
                let shown = track.show(time, 0.05).unwrap().0;
                shown.position.is_finite() && shown.rotation.is_normalized()
            })
        }
        Entry::Rider(_, seat) => {
            let before = Some(Seat::new(1, Vec3::ONE, 0.0, true));
            Seat::mix(&before, seat, 0.5).is_some_and(|seat| seat.place().distance(Vec3::ONE) < 2.0)
        }
        Entry::Clock(_, clock) => height_of(&calm, &[Wave::default()], clock.read(packet.time())).is_finite(),
        Entry::Weather(_, weather) => height_of(weather, &[], packet.time()).is_finite(),
        Entry::Waves(_, waves) => height_of(&calm, waves, packet.time()).is_finite(),
        _ => true,
    })
}

/// `bytes` with each extreme number written over each place in turn, as a single and as a double.
fn with_extreme_numbers(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let singles =
        [f32::NAN, f32::INFINITY, f32::MIN, f32::MIN_POSITIVE, 0.0].map(|x| x.to_le_bytes().to_vec());
    let doubles =
        [f64::NAN, f64::INFINITY, f64::MIN, f64::MIN_POSITIVE, 0.0].map(|x| x.to_le_bytes().to_vec());
    singles.into_iter().chain(doubles).flat_map(move |number| {
        (1..=bytes.len() - number.len())
            .map(move |place| [&bytes[..place], &number, &bytes[place + number.len()..]].concat())
    })
}

#[test]
fn no_extreme_number_in_a_packet_reaches_what_is_shown() {
    let bytes = full_packet().encode();
    let accepted: Vec<_> =
        with_extreme_numbers(&bytes).filter_map(|bytes| Packet::decode(&bytes).ok()).collect();
    assert!(accepted.len() > 100, "only {} were tried", accepted.len());
    for packet in accepted {
        assert!(shows_only_finite_values(&packet), "{packet:?}");
    }
}

#[test]
fn no_extreme_number_in_a_saved_water_reaches_its_sea() {
    let weather =
        WaterConditions { wind: WindWaves { speed: 5.0, ..WindWaves::default() }, current: Vec3::X };
    let water = SavedWater { time: 3.0, sea_origin: DVec2::ONE, weather, listed: vec![Wave::default()] };
    let (bytes, mut tried) = (Saved::Water(water).encode(), 0);
    // As version 1, since the checksum would refuse them all.
    for damaged in with_extreme_numbers(&[&[1], &bytes[1..bytes.len() - 4]].concat()) {
        if let Ok(Saved::Water(water)) = Saved::decode(&damaged) {
            assert!(height_of(&water.weather, &water.listed, water.time).is_finite(), "{water:?}");
            tried += 1;
        }
    }
    assert!(tried > 100, "only {tried} were tried");
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_damaged_packet_is_refused_or_safe_to_show(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let mut bytes = full_packet().encode();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        prop_assert!(Packet::decode(&bytes).iter().all(shows_only_finite_values));
    }

    #[test]
    fn noise_is_refused_or_reads_back_the_same(noise in prop::collection::vec(any::<u8>(), 0..80)) {
        if let Ok(packet) = Packet::decode(&[&[PACKET_VERSION], &noise[..]].concat()) {
            prop_assert_eq!(Packet::decode(&packet.encode()), Ok(packet));
        }
        if let Ok(saved) = Saved::decode(&[&[1], &noise[..]].concat()) {
            prop_assert_eq!(Saved::decode(&saved.encode()), Ok(saved));
        }
    }
}
