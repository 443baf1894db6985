//! Once it is under way, a tick allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::sync::Arc;

use buoyancy_core::WaterSample;
use buoyancy_core::floaters::{Floaters, LiftSettings};
use buoyancy_core::flooding::Leak;
use buoyancy_core::hull::Solid;
use buoyancy_core::splash::SplashWatch;
use buoyancy_core::water::{Edge, Sea, Wind, sample_waters};
use glam::Vec3;

use crate::barges::{barge, compartment, hole_in_bottom};
use crate::boats::{DT, choppy, floater_raft, hull_boat, sail, with_motor, with_rig};
use crate::hull_motion::HullSim;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn a_tick_in_waves_allocates_nothing() {
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 1);
    for relative_density in [0.001, 0.4] {
        let mut vessel = HullSim::new(Solid::sphere(0.5), relative_density, 2.0, 60);
        vessel.sim.water.sea =
            Some(Arc::new(Sea::new(Wind { speed: 6.0, ..Wind::default() }.waves(9.8), 9.8)));
        let floaters =
            Floaters::new(Vec3::AXES.into(), LiftSettings::default(), &vessel.sim.body, vessel.sim.dt);
        let (mut samples, mut splashes) = ([WaterSample::DRY; 3], SplashWatch::default());
        let mut tick = || {
            vessel.tick();
            let sim = &vessel.sim;
            sample_waters(
                [&sim.water; 2].into_iter(),
                Edge::Sharp,
                sim.position,
                floaters.points(),
                &mut samples,
            );
            black_box(floaters.step(&sim.body, &samples, sim.dt));
            black_box(splashes.update(floaters.points(), &samples, sim.dt, || sim.body));
        };
        tick();
        assert_eq!(allocations(|| (0..300).for_each(|_| tick())), 0);
    }
}

#[test]
fn a_vessels_tick_allocates_nothing() {
    for mut boat in [floater_raft(400.0), hull_boat(Solid::sphere(0.8), 400.0)]
        .map(|boat| with_rig(with_motor(boat, 1.0, 0.2)))
    {
        let mut water = choppy();
        let mut tick = || {
            water.time += 1.0 / 60.0;
            black_box(boat.tick(&mut water, 1.0 / 60.0));
        };
        (0..300).for_each(|_| tick());
        assert_eq!(allocations(|| (0..300).for_each(|_| tick())), 0);
    }
}

#[test]
fn a_flooding_vessels_tick_allocates_nothing() {
    let leaks = [hole_in_bottom(0.5), Leak::new(0, Some(1), Vec3::NEG_Y, 0.1)];
    let mut barge = barge(&[(Vec3::Y * -0.9, Vec3::Y * 0.2), (Vec3::Y, Vec3::Y * 3.6)], &leaks);
    compartment(&mut barge, 1).open_top = true;
    let mut water = choppy();
    sail(&mut barge, &mut water, 1.0, DT);
    assert_eq!(allocations(|| sail(&mut barge, &mut water, 20.0, DT)), 0);
    assert!(compartment(&mut barge, 0).is_full());
}
