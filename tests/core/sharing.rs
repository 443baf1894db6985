//! Sharing parts and cargo, and predicting a boat.

use std::f32::consts::FRAC_PI_2;

use buoyancy_core::net::*;
use buoyancy_core::water::{Sea, Water, Wave};
use glam::{DVec2, Quat, Vec3};
use proptest::prelude::*;

use crate::seeded;

const DT: f64 = 1.0 / 60.0;

fn ticks(seconds: f64) -> impl Iterator<Item = f64> {
    (0..(seconds / DT).round() as u32).map(|tick| f64::from(tick) * DT)
}

fn sailing(position: Vec3, velocity: Vec3) -> Kinematics {
    Kinematics { position, velocity, ..Kinematics::default() }
}

fn snapshot(kinematics: &Kinematics) -> BoatState {
    BoatState::new(kinematics, 0, 0, Helm::default())
}

fn part(control: f64, state: f64) -> PartState {
    let mut part = PartState::default();
    (part.controls, part.state) = (vec![control], vec![state]);
    part
}

/// When it is sent, out of 20 chances a second for 10 s, and whether as settled.
fn updates_of(part_at: impl Fn(f64) -> PartState) -> Vec<(f64, bool)> {
    let mut outbox = PartOutbox::default();
    let times = (0..200).map(|step| f64::from(step) / 20.0);
    times.filter_map(|time| Some((time, outbox.update(time, &part_at(time))?.is_settled()))).collect()
}

#[test]
fn a_control_is_sent_at_once_a_state_seldom_and_a_still_part_never() {
    let set = updates_of(|time| part(f64::from(time >= 5.0), 1e-4 * time.sin()));
    assert_eq!(set, [(0.0, false), (0.3, true), (5.0, false), (5.3, true)]);
    assert_eq!(updates_of(|time| part(0.0, time)).len(), 50);
    // A slow leak is not lost in the tolerance.
    assert!(updates_of(|time| part(0.0, 1e-3 * time)).len() > 8);
}

#[test]
fn parts_and_cargo_that_are_out_of_range_are_refused() {
    let linked = |link: &str| {
        let mut part = part(0.0, 0.0);
        part.link = link.into();
        part
    };
    let mut long = part(0.0, 0.0);
    long.state = vec![0.0; 33];
    let is_valid = |part: &PartState| Entry::Part(1, PartUpdate::new(part, true)).is_valid();
    assert!(is_valid(&linked("../../Quay/Bollard")));
    for bad in [part(f64::NAN, 0.0), part(1e300, 0.0), part(0.0, 1e300), long, linked("/root"), linked("a:")]
    {
        assert!(!is_valid(&bad), "{bad:?}");
    }
    let at = |x| snapshot(&sailing(Vec3::X * x, Vec3::ZERO));
    assert!(Entry::Cargo(1, 2, at(9.0)).is_valid());
    assert!(!Entry::Cargo(1, 1, at(9.0)).is_valid() && !Entry::Cargo(1, 2, at(1e4)).is_valid());
    assert!(!Entry::Order(1, f64::NAN, Helm::default()).is_valid() && !Entry::Peers(vec![1]).is_valid());
}

#[test]
fn cargo_on_a_turning_deck_has_no_motion_of_its_own() {
    let deck = Kinematics {
        rotation: Quat::from_rotation_y(FRAC_PI_2),
        spin: Vec3::Y * 0.5,
        ..sailing(Vec3::X * 10.0, Vec3::X * 3.0)
    };
    // Two metres astern is two metres along +X, where the turn adds 1 m/s along -Z.
    let cargo = Kinematics { position: Vec3::X * 12.0, velocity: Vec3::new(3.0, 0.0, -1.0), ..deck };
    let within = cargo.within(&deck);
    assert!(within.position.abs_diff_eq(Vec3::Z * 2.0, 1e-5) && within.velocity.length() < 1e-5);
    let back = within.carried_by(&deck);
    assert!(
        back.position.abs_diff_eq(cargo.position, 1e-5) && back.velocity.abs_diff_eq(cargo.velocity, 1e-5)
    );
}

#[test]
fn cargo_that_changes_carrier_is_eased_across() {
    let mut journey = Journey::default();
    journey.push(0.0, None, snapshot(&sailing(Vec3::X * 50.0, Vec3::ZERO)));
    journey.push(1.0, Some(7), snapshot(&sailing(Vec3::X, Vec3::ZERO)));
    assert!(!journey.push(0.5, None, snapshot(&Kinematics::default())));
    let mut show = |time| {
        let carrier = journey.advance(time);
        let shown = journey.show(time, 0.05, || sailing(Vec3::X * 1.2, Vec3::ZERO)).unwrap();
        (carrier, (shown.kinematics.position.x * 100.0).round(), shown.is_teleport)
    };
    assert_eq!(
        [0.5, 1.0, 2.0].map(&mut show),
        [(None, 5000.0, true), (Some(7), 120.0, false), (Some(7), 100.0, false)]
    );
}

#[test]
fn orders_count_when_they_are_due_however_they_arrive() {
    let mut orders = OrderQueue::default();
    let [half, full] = [0.5, 1.0].map(|throttle| Helm::new(throttle, 0.0));
    orders.hear(0.1, 10.20, Some(10.4), full);
    orders.hear(0.0, 10.25, Some(10.3), half);
    assert_eq!(orders.arrival_offset(), Some(10.25));
    let idle = Helm::default();
    assert_eq!(
        [10.28, 10.3, 10.4, 10.85, 10.95].map(|now| orders.helm_at(now, DT)),
        [idle, half, full, full, idle]
    );
}

#[test]
fn a_lead_is_gained_and_given_up_without_a_jump() {
    for (speed, most) in [(0.0, 0.3), (25.0, 0.1)] {
        let mut lead = Lead::default();
        let mut lead_at = |now: f64| {
            let wanted = (now < 10.0).then_some(100.4);
            lead.advance(now, DT, now + 100.0, wanted, speed).map_or(0.0, |time| time - now - 100.0)
        };
        let leads: Vec<f64> = ticks(20.0).map(&mut lead_at).collect();
        assert!((leads[590] - 0.4).abs() < 1e-3 && leads[1199] == 0.0);
        let last = leads.iter().rposition(|&lead| lead > 0.0).unwrap();
        assert!(leads[..last].windows(2).all(|pair| (pair[1] - pair[0]).abs() <= most * DT + 1e-9));
        assert!(leads[last] < 0.005);
    }
}

#[test]
fn a_late_boat_is_lifted_by_what_the_wave_has_done_since() {
    let wave = Wave { wavelength: 100.0, amplitude: 1.0, direction: DVec2::X, steepness: 0.0, phase: 0.0 };
    let at = |time| Water { sea: Some(Sea::new([wave], 9.8).into()), time, ..Water::flat(0.0) };
    let waters = [LeadingWater::new(at(3.0).into(), 0.5)];
    let [then, now] = [2.5, 3.0].map(|time| at(time).height(Vec3::ZERO) as f32);
    assert!((now - then).abs() > 0.1);
    let refloated = |height: f32| {
        let boat = sailing(Vec3::Y * height, Vec3::X);
        Refloating::default().apply(&boat, [Vec3::ZERO, Vec3::splat(0.5)], &waters, DT as f32).position.y
    };
    assert!((refloated(then) - now).abs() < 0.005);
    assert_eq!([9.0, -9.0].map(refloated), [9.0, -9.0]);
}

proptest! {
    #![proptest_config(seeded(100))]

    /// The authority's boat is stopped dead at 2 s, by something that the coasting prediction lacks.
    #[test]
    fn a_blow_is_corrected_within_a_second_in_small_steps(speed in 1.0f32..6.0, lag in 15usize..22) {
        let velocity = Vec3::NEG_Z * speed;
        let truth = |time: f64| sailing(velocity * time.min(2.0) as f32, velocity * f32::from(time < 2.0));
        let (mut boat, mut prediction) = (truth(0.0), Prediction::new(0));
        for (tick, now) in ticks(4.0).enumerate() {
            if let Some(sent) = tick.checked_sub(lag).filter(|sent| sent % 3 == 0).map(|sent| sent as f64 * DT) {
                prediction.hear(sent, snapshot(&truth(sent)));
            }
            if let Some(correction) = prediction.correct(now, DT as f32, &boat) {
                prop_assert!(now > 2.0 && !correction.is_teleport);
                prop_assert!(correction.kinematics.position.distance(boat.position) <= 0.1);
                boat = correction.kinematics;
            }
            prop_assert!((2.0..3.0).contains(&now) || boat.position.distance(truth(now).position) < 0.3);
            boat = boat.after(DT as f32);
        }
    }

    #[test]
    fn no_snapshot_makes_a_prediction_unsafe(
        numbers in prop::collection::vec(prop::array::uniform3(prop::sample::select(vec![0.0, 0.3, -15.0, 999.0, 9e8f32])), 40),
    ) {
        let (mut boat, mut prediction) = (Kinematics::default(), Prediction::new(0));
        for (now, &[place, speed, turn]) in ticks(9.0).zip(&numbers) {
            let rotation = Quat::from_rotation_x(turn);
            let told = Kinematics { rotation, spin: Vec3::splat(turn), ..sailing(Vec3::splat(place), Vec3::splat(speed)) };
            prediction.hear(now - 0.05, snapshot(&told));
            boat = prediction.correct(now, DT as f32, &boat).map_or(boat, |correction| correction.kinematics);
            prop_assert!((boat.position + boat.velocity + boat.spin).is_finite() && boat.rotation.is_normalized());
        }
    }
}
