//! Lines, against the catenary's closed forms, and between bodies of any mass.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use buoyancy_core::parts::line::{End, Ground, points};
use buoyancy_core::parts::{Line, Pull, Windage};
use buoyancy_core::sim::{Simulation, Vessel};
use buoyancy_core::water::Water;
use buoyancy_core::wind::Wind;
use buoyancy_core::{Body, Inertia};
use glam::Vec3;
use proptest::prelude::*;

use crate::boats::{DT, afloat, fit, floater_boat, heading};
use crate::energy::{kinetic, power_of_ten};
use crate::hull_motion::vector;
use crate::hulls::dinghy;
use crate::seeded;

/// The level pull, the span and the downward pull of 30 m of chain at 20 N/m, from 10 m above the bed.
const ANCHOR_CHAIN: [(f32, f32, f32); 5] = [
    (20.0, 22.135, 219.0),
    (100.0, 24.672, 283.0),
    (200.0, 25.849, 346.0),
    (500.0, 27.180, 490.0),
    (800.0, 27.726, 600.0),
];

fn line_of(length: f32, weight: f32) -> Line {
    let mut line = Line::default();
    (line.length, line.weight) = (length, weight);
    line
}

fn pull(point: Vec3, force: Vec3) -> Pull {
    Pull { point, force, ..Pull::default() }
}

fn end_on(boat: &Simulation, point: Vec3, lines: usize) -> End {
    End::on_body(boat.position + boat.body.rotation * point, &boat.body, boat.body.arm(point), lines)
}

fn line_in(boat: &mut Simulation, index: usize) -> &mut Line {
    boat.vessel.part_mut(index).unwrap()
}

/// Its first parts are lines, each from its point of the boat to a fixed one.
fn lie_to(boat: &mut Simulation, lines: &[(Vec3, Vec3)], ground: Option<f32>, seconds: f32) {
    for _ in 0..(seconds / DT).round() as u32 {
        for (index, &(own, other)) in lines.iter().enumerate() {
            let ends = [end_on(boat, own, lines.len()), End::fixed(other)];
            line_in(boat, index).update(&ends, ground, DT);
        }
        boat.tick(&mut Water::flat(0.0), DT);
    }
}

fn weightless(mass: f32, position: Vec3) -> Simulation {
    let size = Vec3::new(0.4, 0.3, 1.0) * (mass / 20.0).cbrt();
    Simulation::new(Vessel::default(), Body::new(Inertia::of_box(mass, size), 0.0), position)
}

/// Two bodies, and a line from a point of the first to one of the second. Last is the count of the first
/// body's lines.
struct Tow([Simulation; 2], [Vec3; 2], usize);

impl Tow {
    fn new(mut boats: [Simulation; 2], points: [Vec3; 2], line: Line) -> Self {
        fit(&mut boats[0], line, points[0]);
        fit(&mut boats[1], Pull::default(), points[1]);
        Self(boats, points, 1)
    }

    fn ends(&self) -> [End; 2] {
        [end_on(&self.0[0], self.1[0], self.2), end_on(&self.0[1], self.1[1], 1)]
    }

    fn tick(&mut self, dt: f32) -> Line {
        let ends = self.ends();
        let line = line_in(&mut self.0[0], 0);
        line.update(&ends, None, dt);
        let line = *line;
        *self.0[1].vessel.part_mut(0).unwrap() = line.pull_on(1);
        self.0.iter_mut().for_each(|boat| _ = boat.tick(&mut Water::flat(0.0), dt));
        line
    }

    fn distance(&self) -> f32 {
        self.ends()[0].position.distance(self.ends()[1].position)
    }
}

#[test]
fn an_anchor_chain_has_the_known_pull_at_each_span() {
    for (level, span, downward) in ANCHOR_CHAIN {
        let (mut line, ends) = (line_of(30.0, 20.0), [Vec3::ZERO, Vec3::new(0.0, -10.0, -span)]);
        line.update(&ends.map(End::fixed), Some(-10.0), DT);
        let [on_boat, on_anchor] = line.pulls();
        assert_relative_eq!(-on_boat.z, level, max_relative = 0.01);
        assert_relative_eq!(-on_boat.y, downward, max_relative = 0.01);
        assert_relative_eq!(line.tension(), level + 200.0, max_relative = 0.01);
        assert!(on_anchor.abs_diff_eq(Vec3::Z * -on_boat.z, 1.0), "{on_anchor}");
    }
}

#[test]
fn a_boat_that_is_pushed_off_its_anchor_lies_at_the_known_span() {
    for (level, span, _) in ANCHOR_CHAIN {
        let (mut boat, bow) = (floater_boat(400.0), Vec3::NEG_Z);
        fit(&mut boat, line_of(30.0, 20.0), bow);
        fit(&mut boat, pull(bow, Vec3::Z * level), Vec3::ZERO);
        let mut anchor = Vec3::new(0.0, -10.0, -23.0);
        for _ in 0..20 {
            anchor.y = end_on(&boat, bow, 1).position.y - 10.0;
            lie_to(&mut boat, &[(bow, anchor)], Some(anchor.y), 3.0);
        }
        assert_relative_eq!(end_on(&boat, bow, 1).position.z - anchor.z, span, max_relative = 0.005);
    }
}

#[test]
fn a_line_clear_of_the_ground_is_a_catenary_in_force_and_in_shape() {
    // With a = 10 m and a span of 20 m, it is 2a sinh 1 long, and dips by a (cosh 1 − 1).
    let (length, ends) = (20.0 * 1f32.sinh(), [Vec3::ZERO, Vec3::X * 20.0]);
    for ground in [None, Some(-5.5)] {
        let mut line = line_of(length, 3.0);
        line.update(&ends.map(End::fixed), ground, DT);
        assert!(line.pulls()[0].abs_diff_eq(Vec3::new(30.0, -1.5 * length, 0.0), 0.1), "{:?}", line.pulls());
        for point in points(ends, length, &Ground::new(vec![ground]), 0.0) {
            assert_abs_diff_eq!(
                point.y,
                10.0 * ((point.x / 10.0 - 1.0).cosh() - 1f32.cosh()),
                epsilon = 0.01
            );
        }
    }
}

#[test]
fn a_slack_line_hangs_straight_down_and_is_drawn_over_the_true_ground() {
    let (mut line, ends) = (line_of(30.0, 20.0), [Vec3::ZERO, Vec3::new(12.0, -10.0, 0.0)]);
    line.update(&ends.map(End::fixed), Some(-10.0), DT);
    assert_eq!(line.pulls(), [Vec3::NEG_Y * 200.0, Vec3::ZERO]);
    let ground = Ground::new(vec![Some(-10.0), Some(-9.0), Some(-10.0)]);
    for point in points(ends, 30.0, &ground, 0.0).into_iter().filter(|point| point.x > 0.01) {
        let height = -9.0 - (point.x - 6.0).abs() / 6.0;
        assert_abs_diff_eq!(point.y, height, epsilon = 1e-3);
    }
}

#[test]
fn a_tow_stretches_a_little_and_pulls_both_ends_equally_at_any_mass_and_tick_rate() {
    // The tug's mass, the tow's, and the tug's newtons.
    for (tug, tow, thrust) in
        [(5e6, 100.0, 1e7), (100.0, 5e6, 500.0), (5e5, 1e8, 6e5), (400.0, 400.0, 1500.0)]
    {
        for (rate, is_reversed) in [(30.0, false), (30.0, true), (240.0, false)] {
            let mut boats = [(tug, 0.0), (tow, 29.0)].map(|(mass, z)| weightless(mass, Vec3::Z * z));
            let mut points = [Vec3::new(0.0, 0.1, 0.5), Vec3::new(0.1, 0.0, -0.5)];
            if is_reversed {
                boats.reverse();
                points.reverse();
            }
            let mut pair = Tow::new(boats, points, line_of(30.0, 0.0));
            let lead = usize::from(is_reversed);
            fit(&mut pair.0[lead], pull(points[lead], Vec3::NEG_Z * thrust), Vec3::ZERO);
            let mut tension = 0.0;
            for tick in 0..(24.0 * rate) as u32 {
                let line = pair.tick(1.0 / rate);
                assert!((line.pulls()[0] + line.pulls()[1]).length() < 0.01 + 1e-5 * line.tension());
                assert!(pair.distance() < 31.5, "{} m with {tug} kg towing {tow} kg", pair.distance());
                tension += line.tension() * f32::from(tick as f32 >= 9.0 * rate) / (15.0 * rate);
            }
            assert_relative_eq!(tension, thrust * tow / (tug + tow), max_relative = 0.05);
        }
    }
}

#[test]
fn a_small_buoy_that_holds_a_ship_is_not_spun() {
    for (mass, rate) in [(10.0, 60.0), (30.0, 30.0), (1.0, 30.0)] {
        let buoy = Simulation::new(
            Vessel::default(),
            Body::new(Inertia::of_box(mass, Vec3::splat(0.5)), 0.0),
            Vec3::ZERO,
        );
        let eyes = [Vec3::new(0.02, 0.05, 0.25), Vec3::new(0.0, -0.03, -0.25)];
        let mut pair =
            Tow::new([buoy, weightless(5e4, Vec3::Z * 10.0)], [eyes[0], Vec3::ZERO], line_of(10.0, 1.0));
        let mooring = fit(&mut pair.0[0], line_of(10.0, 1.0), eyes[1]);
        fit(&mut pair.0[1], pull(Vec3::ZERO, Vec3::Z * 1000.0 * mass), Vec3::ZERO);
        pair.2 = 2;
        for _ in 0..(30.0 * rate) as u32 {
            let ends = [end_on(&pair.0[0], eyes[1], 2), End::fixed(Vec3::NEG_Z * 10.0)];
            line_in(&mut pair.0[0], mooring).update(&ends, None, 1.0 / rate);
            pair.tick(1.0 / rate);
            let spin = pair.0[0].body.angular_velocity;
            assert!(spin.length() < 6.0, "{spin} at {mass} kg");
        }
    }
}

#[test]
fn a_line_that_is_far_too_short_hauls_and_is_no_catapult() {
    for (mass, rate) in [(0.5, 30.0), (400.0, 240.0), (1e8, 60.0)] {
        let boats = [weightless(mass, Vec3::ZERO), weightless(1e12, Vec3::Z * 40.0)];
        let mut pair = Tow::new(boats, [Vec3::ZERO; 2], line_of(5.0, 0.0));
        for tick in 0..(4.0 * rate) as u32 {
            if tick == rate as u32 {
                pair.0[0].position.z -= 500.0;
            }
            pair.tick(1.0 / rate);
            assert!(pair.0[0].body.linear_velocity.length() < 8.0, "{}", pair.0[0].body.linear_velocity);
        }
        assert!(pair.0[0].body.linear_velocity.z > 4.5);
    }
}

#[test]
fn a_winch_lifts_a_weight_and_a_line_breaks_only_past_its_force() {
    let mut load = weightless(100.0, Vec3::NEG_Y * 10.0);
    load.body.gravity = Vec3::NEG_Y * 9.8;
    fit(&mut load, line_of(10.0, 2.0), Vec3::ZERO);
    for tick in 0..600 {
        line_in(&mut load, 0).length = (10.0 - tick as f32 * DT).max(4.0);
        lie_to(&mut load, &[(Vec3::ZERO, Vec3::ZERO)], None, DT);
    }
    assert_abs_diff_eq!(load.position.y, -4.0 * 1.02, epsilon = 0.01);
    assert_relative_eq!(line_in(&mut load, 0).tension(), 980.0 + 8.0, max_relative = 0.002);
    for (break_force, breaks) in [(1000.0, false), (970.0, true), (0.0, true)] {
        line_in(&mut load, 0).break_force = break_force;
        lie_to(&mut load, &[(Vec3::ZERO, Vec3::ZERO)], None, 1.0);
        assert_eq!((line_in(&mut load, 0).is_broken(), load.body.linear_velocity.y < -9.0), (breaks, breaks));
    }
}

#[test]
fn an_anchored_boat_with_windage_swings_to_the_wind() {
    for (mut boat, bow) in [
        (floater_boat(400.0), Vec3::NEG_Z * 2.0),
        (afloat(dinghy(4.2, 1.6), 220.0, 0.2), Vec3::new(0.0, 0.5, -2.0)),
    ] {
        let windage = Windage::new(2.5, boat.vessel.extent());
        fit(&mut boat, line_of(8.0, 5.0), bow);
        fit(&mut boat, windage, Vec3::ZERO);
        boat.wind = Wind::steady(Vec3::X * 12.0);
        lie_to(&mut boat, &[(bow, Vec3::new(0.0, -3.0, -6.0))], Some(-3.0), 240.0);
        assert_abs_diff_eq!(heading(&boat).to_degrees(), -90.0, epsilon = 15.0);
    }
}

#[test]
fn a_moored_boat_sleeps_where_its_lines_balance_and_wakes_when_one_changes() {
    for mut boat in [floater_boat(400.0), afloat(dinghy(4.2, 1.6), 220.0, 0.2)] {
        let lines = [-2.0, 2.0].map(|z| (Vec3::new(0.0, 0.4, z), Vec3::new(0.0, -3.0, 3.5 * z - 0.3)));
        lines.iter().for_each(|&(own, _)| _ = fit(&mut boat, line_of(6.6, 20.0), own));
        boat.may_sleep = true;
        let seconds =
            (1..90).find(|_| (lie_to(&mut boat, &lines, Some(-3.0), 1.0), boat.vessel.is_resting()).1);
        println!("{seconds:?}");
        lie_to(&mut boat, &lines, Some(-3.0), 5.0);
        assert!(boat.vessel.is_resting());
        let [ahead, astern] = [0, 1].map(|index| line_in(&mut boat, index).pulls()[0].z);
        assert!(astern > 20.0 && (ahead + astern).abs() < 0.5, "{ahead} {astern}");
        line_in(&mut boat, 0).length = 7.0;
        lie_to(&mut boat, &lines, Some(-3.0), 0.5);
        assert!(boat.body.linear_velocity.z > 0.01);
    }
}

#[test]
fn a_ship_does_not_sleep_through_a_gentle_tow() {
    let mut ship = floater_boat(1e8);
    fit(&mut ship, pull(Vec3::ZERO, Vec3::X * 100.0), Vec3::ZERO);
    ship.may_sleep = true;
    lie_to(&mut ship, &[], None, 20.0);
    assert!(!ship.vessel.is_resting() && ship.body.linear_velocity.x > 0.0);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_snatch_never_adds_energy(
        masses in [power_of_ten(-1.0..8.0), power_of_ten(-1.0..8.0)],
        places in [vector(0.5), vector(0.5)],
        (velocity, spin) in (vector(10.0), vector(1.0)),
        length in power_of_ten(-0.5..2.0),
        rate in prop::sample::select(vec![30.0, 60.0, 240.0]),
    ) {
        let points = [0, 1].map(|end| places[end] * Vec3::new(0.4, 0.3, 1.0) * (masses[end] / 20.0).cbrt());
        let mut boats = [weightless(masses[0], -points[0]), weightless(masses[1], Vec3::Z * 0.99 * length - points[1])];
        let light = usize::from(masses[1] < masses[0]);
        (boats[light].body.linear_velocity, boats[light].body.angular_velocity) = (velocity, spin / points[light].length().max(1.0));
        let mut pair = Tow::new(boats, points, line_of(length, 0.0));
        let energy = |pair: &Tow| pair.0.iter().map(|boat| kinetic(&boat.body, &boat.body.inertia)).sum::<f32>();
        let start = energy(&pair);
        for tick in 0..300 {
            pair.tick(1.0 / rate);
            prop_assert!(energy(&pair) <= 1.05 * start, "tick {tick}: {} J from {start} J", energy(&pair));
        }
    }

    #[test]
    fn any_line_carries_no_more_than_its_weight_and_is_drawn_at_its_length(
        other in vector(20.0),
        is_plumb in any::<bool>(),
        slack in power_of_ten(-4.0..0.5),
        weight in power_of_ten(-2.0..4.0),
        clearance in prop::option::of(0.0f32..10.0),
    ) {
        let other = if is_plumb { other * Vec3::Y } else { other };
        let (length, ground) = (other.length() * (1.0 + slack), clearance.map(|gap| other.y.min(0.0) - gap));
        let (mut line, ends) = (line_of(length, weight), [Vec3::ZERO, other]);
        line.update(&ends.map(End::fixed), ground, DT);
        let sum = (line.pulls()[0] + line.pulls()[1]) / (weight * length);
        prop_assert!(sum.with_y(0.0).length() < 1e-4 && (-1.05..=0.0).contains(&sum.y), "{sum}");
        prop_assert!(ground.is_some() || sum.y < -0.99, "{sum}");
        let drawn = points(ends, length, &Ground::new(vec![ground]), 0.0);
        let drawn_length: f32 = drawn.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        prop_assert!((drawn_length / length - 1.0).abs() < 0.03, "{drawn_length} m of {length} m");
        prop_assert!(drawn.iter().all(|point| ground.is_none_or(|ground| point.y > ground.min(other.y).min(0.0) - 1e-3)));
    }
}
