//! What a `WakeMaker` finds from a vessel.

use approx::assert_relative_eq;
use buoyancy_core::hull::Solid;
use buoyancy_core::parts::WakeMaker;
use buoyancy_core::parts::wake::MAX_DROPS;
use buoyancy_core::sim::Simulation;
use buoyancy_core::water::{WakeSource, Water};
use glam::Vec3;

use crate::boats::{DT, floater_raft, hull_boat, with_motor};
use crate::hulls::prism;
use crate::sim::{GRAVITY, RAFT};

fn tick(boat: &mut Simulation, maker: &mut WakeMaker) -> Option<WakeSource> {
    let mut source = None;
    boat.tick_and_observe(&mut Water::flat(0.0), DT, |contact| source = maker.update(contact, GRAVITY));
    source
}

/// Holds its pose, and moves it at `velocity`.
fn tow(
    boat: &mut Simulation,
    maker: &mut WakeMaker,
    height: f32,
    velocity: Vec3,
    ticks: u32,
) -> Option<WakeSource> {
    let body = boat.body;
    let each = (0..ticks).map(|_| {
        (boat.body, boat.position.y) = (body, height);
        boat.body.linear_velocity = velocity;
        tick(boat, maker)
    });
    let last = each.fold(None, |_, source| source);
    boat.body = body;
    last
}

#[test]
fn the_source_is_the_hulls_waterline_whichever_way_it_moves() {
    for mut boat in [hull_boat(Solid::cuboid(RAFT), 800.0), floater_raft(800.0)] {
        for (velocity, length, beam) in [(Vec3::NEG_Z, 4.0, 2.0), (Vec3::Z, 4.0, 2.0), (Vec3::X, 2.0, 4.0)] {
            let source = tow(&mut boat, &mut WakeMaker::default(), 0.2, 3.0 * velocity, 200).unwrap();
            let found = [source.length, source.beam, source.draft, source.volume, source.velocity.length()];
            assert_relative_eq!(found[..], [length, beam, 0.1, 0.8, 3.0], max_relative = 0.01);
            let ahead = source.bow - (boat.position - boat.body.linear_velocity * DT).with_y(0.0);
            assert!(ahead.distance(0.5 * length * velocity) < 0.06, "{ahead}");
        }
    }
}

#[test]
fn nothing_comes_of_a_boat_at_rest_in_the_air_or_deep_down() {
    for (height, speed) in [(0.2, 0.0), (0.2, 0.1), (3.0, 10.0), (-3.0, 10.0)] {
        let (mut boat, mut maker) = (hull_boat(Solid::cuboid(RAFT), 800.0), WakeMaker::default());
        assert_eq!(tow(&mut boat, &mut maker, height, Vec3::NEG_Z * speed, 60), None);
        assert!(maker.spray().is_empty() && maker.strengths() == Default::default());
    }
}

#[test]
fn spray_grows_with_speed_and_keeps_froudes_scale() {
    let throw = |scale: f32, froude: f32| {
        let mut boat = hull_boat(prism(5.0 * scale, 1.8 * scale, 20.0), 900.0 * scale.powi(3));
        let (mut maker, speed) = (WakeMaker::default(), froude * (GRAVITY * 5.0 * scale).sqrt());
        tow(&mut boat, &mut maker, -0.35 * scale, Vec3::NEG_Z * speed, 400);
        let puffs: Vec<_> = maker.spray().puffs(0.0).collect();
        assert!((20..=MAX_DROPS).contains(&puffs.len()), "{}", puffs.len());
        let mean_size = puffs.iter().map(|puff| puff.size).sum::<f32>() / puffs.len() as f32;
        (maker.strengths().spray, mean_size / scale)
    };
    let (slow, fast, large) = (throw(1.0, 0.7), throw(1.0, 1.5), throw(9.0, 1.5));
    assert!(0.1 < slow.0 && slow.0 < fast.0 && fast.0 < 1.0, "{slow:?} {fast:?}");
    assert_relative_eq!(large.0, fast.0, max_relative = 0.05);
    assert_relative_eq!(large.1, fast.1, max_relative = 0.2);
}

#[test]
fn a_landing_slams_the_harder_the_higher_the_fall_and_then_all_is_quiet() {
    for make in [|| hull_boat(Solid::cuboid(RAFT), 800.0), || floater_raft(800.0)] {
        let peaks = [0.5, 3.0].map(|height| {
            let (mut boat, mut maker) = (make(), WakeMaker::default());
            boat.position.y = 0.3 + height;
            let slams = (0..900).map(|_| {
                tick(&mut boat, &mut maker);
                maker.strengths().slam
            });
            let peak = slams.fold(0.0, f32::max);
            assert!(maker.spray().is_empty() && maker.strengths().slam == 0.0);
            peak
        });
        assert!(0.3 < peaks[0] && peaks[0] < peaks[1] && peaks[1] <= 1.0, "{peaks:?}");
    }
}

#[test]
fn a_propeller_washes_astern_even_at_a_standstill() {
    for throttle in [1.0, -1.0] {
        let (mut boat, mut maker) = (with_motor(floater_raft(800.0), throttle, 0.0), WakeMaker::default());
        let source = tow(&mut boat, &mut maker, 0.2, Vec3::ZERO, 120).unwrap();
        assert!(maker.strengths().wash > 0.5 && source.volume == 0.0);
        assert!(source.washes[0].run.normalize().y * throttle > 0.99);
    }
}
