//! A vessel rests when nothing moves it, and loses no push by that.

use approx::assert_relative_eq;
use buoyancy_core::hull::Solid;
use buoyancy_core::parts::Thruster;
use buoyancy_core::sim::Simulation;
use buoyancy_core::water::Water;
use glam::Vec3;

use crate::boats::{DT, choppy, floater_raft, hull_boat, sail, with_motor};
use crate::sim::RAFT;

fn sleepers() -> [Simulation; 4] {
    let ship = hull_boat(Solid::cuboid(Vec3::new(12.0, 8.0, 65.0)), 3e6);
    let mut boats = [
        floater_raft(400.0),
        hull_boat(Solid::cuboid(RAFT), 400.0),
        hull_boat(Solid::cuboid(RAFT), 2.0),
        ship,
    ];
    boats[3].body.center_of_mass.y = -1.6;
    boats.iter_mut().for_each(|boat| boat.may_sleep = true);
    boats
}

fn settle(boat: &mut Simulation) {
    let has_rested = (0..60 * 180).any(|_| {
        boat.tick(&mut Water::flat(0.0), DT);
        boat.vessel.is_resting()
    });
    assert!(has_rested, "{:?}", boat.body);
}

#[test]
fn a_vessel_comes_to_rest_on_still_water_and_stays_there() {
    for mut boat in sleepers() {
        settle(&mut boat);
        let position = boat.position;
        sail(&mut boat, &mut Water::flat(0.0), 10.0, DT);
        assert!(boat.vessel.is_resting() && boat.position.abs_diff_eq(position, 1e-5));
    }
}

#[test]
fn waves_a_current_a_new_level_and_a_throttle_each_end_a_rest() {
    let river = Water { current: Vec3::X * 0.01, ..Water::flat(0.0) };
    for (mut water, throttle) in
        [(choppy(), 0.0), (river, 0.0), (Water::flat(0.001), 0.0), (Water::flat(0.0), 1e-6)]
    {
        for mut boat in sleepers().map(|boat| with_motor(boat, 0.0, 0.0)) {
            settle(&mut boat);
            boat.vessel.part_mut::<Thruster>(0).unwrap().throttle = throttle;
            boat.tick(&mut water, DT);
            assert!(!boat.vessel.is_resting());
        }
    }
}

#[test]
fn a_push_too_small_to_see_moves_a_sleeper_as_far_as_one_that_cannot_sleep() {
    for index in 0..sleepers().len() {
        let [sleeper, awake] = [true, false].map(|may_sleep| {
            let mut boat = sleepers().into_iter().nth(index).unwrap();
            settle(&mut boat);
            boat.may_sleep = may_sleep;
            let start = boat.position.z;
            // 0.1 mm/s², which the vessel knows nothing of.
            for _ in 0..60 * 60 {
                boat.body.linear_velocity.z += 1e-4 * DT;
                boat.tick(&mut Water::flat(0.0), DT);
            }
            boat.position.z - start
        });
        assert!(awake > 0.0);
        assert_relative_eq!(sleeper, awake, max_relative = 0.05);
    }
}
