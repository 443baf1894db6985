//! What holds for any compartments, and holes of any size.

use buoyancy_core::flooding::{Fill, Leak};
use buoyancy_core::hull::Solid;
use buoyancy_core::sim::{Drive, Simulation};
use buoyancy_core::water::Water;
use glam::{Mat3, Quat, Vec3};
use proptest::prelude::*;

use crate::barges::{compartment, divide, hold, space, volumes};
use crate::boats::hull_boat;
use crate::energy::{kinetic, power_of_ten};
use crate::hull_motion::{any_solid, vector};
use crate::seeded;
use crate::sim::GRAVITY;

/// A hull in four quarters: fore and aft, below and above.
#[derive(Clone, Debug)]
struct Layout {
    solid: Solid,
    /// The share of each that is full.
    fills: [f64; 4],
    /// Each hole's compartment, its other side, its place as shares of the size, and its area over the size squared.
    holes: Vec<(usize, Option<usize>, Vec3, f32)>,
    turn: Vec3,
    dt: f32,
}

fn any_layout(to_sea: f64) -> impl Strategy<Value = Layout> {
    let fill = prop_oneof![Just(0.0), Just(1.0), 0.0..1.0];
    let hole =
        (0..4usize, prop::option::weighted(1.0 - to_sea, 1..4usize), vector(0.5), power_of_ten(-4.0..2.0))
            .prop_map(|(own, step, place, area)| (own, step.map(|step| (own + step) % 4), place, area));
    let dt = prop::sample::select(vec![1.0 / 30.0, 1.0 / 60.0, 1.0 / 240.0]);
    (any_solid(), prop::array::uniform4(fill), prop::collection::vec(hole, 1..7), vector(2.0), dt)
        .prop_map(|(solid, fills, holes, turn, dt)| Layout { solid, fills, holes, turn, dt })
}

impl Layout {
    fn size(&self) -> f32 {
        self.solid.bounds().0.distance(self.solid.bounds().1)
    }

    fn launch(&self, relative_density: f32) -> Simulation {
        let (whole, size) = (self.solid.whole(), self.size());
        let mut boat = hull_boat(self.solid.clone(), 1e3 * relative_density * whole.volume);
        let quarter = |(y, z)| (whole.center + 0.5 * size * Vec3::new(0.0, y, z), Vec3::new(0.0, size, size));
        let extent = self.solid.bounds().1 - self.solid.bounds().0;
        let leak = |&(own, other, place, area): &(_, _, Vec3, f32)| {
            Leak::new(own, other, whole.center + place * extent, area * size * size)
        };
        let leaks: Vec<_> = self.holes.iter().map(leak).collect();
        divide(
            &mut boat,
            &self.solid,
            &[(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(quarter),
            &leaks,
        );
        for (index, share) in self.fills.into_iter().enumerate() {
            let compartment = compartment(&mut boat, index);
            compartment.set_volume(share * f64::from(compartment.space().capacity()));
        }
        (boat.body.center_of_mass, boat.position) = (whole.center, Vec3::ZERO);
        boat.body.rotation = Mat3::from_quat(Quat::from_scaled_axis(self.turn));
        boat
    }
}

/// Joules of height in the water aboard, above that of the sea. The level is found by plain halving.
fn water_energy(boat: &Simulation) -> f32 {
    let up = boat.body.rotation.row(1);
    let energies = boat.vessel.flooding().unwrap().compartments().iter().map(|compartment| {
        let (solid, volume) = (compartment.space().solid(), compartment.volume() as f32);
        let (mut low, mut high) = solid.span(up);
        for _ in 0..10 {
            let level = low.midpoint(high);
            (low, high) = if solid.below(up, level).volume < volume { (level, high) } else { (low, level) };
        }
        let below = solid.below(up, low);
        below.volume * up.dot(below.center)
            + (volume - below.volume) * low.midpoint(high)
            + volume * boat.position.y
    });
    1e3 * GRAVITY * energies.sum::<f32>()
}

/// That of the hull's weight and lift.
fn hull_energy(boat: &Simulation, solid: &Solid) -> f32 {
    let (up, height) = (boat.body.rotation.row(1), boat.position.y);
    let wet = solid.below(up, -height);
    boat.body.weight() * (height + up.dot(boat.body.center_of_mass))
        - 1e3 * GRAVITY * wet.volume * (height + up.dot(wet.center))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_fill_is_what_plain_clipping_finds(solid in any_solid(), share in 0.001f32..0.999, up in vector(1.0)) {
        let (up, (low, high)) = (up.normalize_or(Vec3::Y), solid.bounds());
        let space = space(&solid, solid.whole().center + 0.1 * (high - low), 0.7 * (high - low));
        let volume = share * space.capacity();
        let fill = space.fill(up, volume, &Fill::default());
        let below = space.solid().below(up, up.dot(fill.surface));
        prop_assert!((below.volume - volume).abs() < 1e-3 * volume, "{} for {volume}", below.volume);
        prop_assert!(below.center.distance(fill.center) < 1e-3 * low.distance(high));
    }

    #[test]
    fn doors_neither_make_nor_lose_water(layout in any_layout(1e-9), relative_density in power_of_ten(-2.0..0.0)) {
        let mut boat = layout.launch(relative_density);
        let total: f64 = volumes(&boat).iter().sum();
        for _ in 0..120 {
            boat.tick(&mut Water::flat(0.0), layout.dt);
            let now: f64 = volumes(&boat).iter().sum();
            prop_assert!((now - total).abs() <= 1e-9 * total, "{now} m³ from {total}");
        }
    }

    #[test]
    fn one_hole_of_any_size_flows_one_way(mut layout in any_layout(0.5)) {
        layout.holes.truncate(1);
        let (mut boat, own) = (layout.launch(0.5), layout.holes[0].0);
        let (start, mut farthest) = (volumes(&boat)[own], 0.0f64);
        for tick in 0..60 {
            hold(&mut boat, &mut Water::flat(0.0), 1, layout.dt);
            let moved = (volumes(&boat)[own] - start).abs();
            farthest = farthest.max(moved);
            prop_assert!(farthest - moved < 1e-4 * f64::from(layout.solid.whole().volume), "tick {tick}: back to {moved} from {farthest}");
        }
    }

    #[test]
    fn flow_never_adds_energy(layout in any_layout(0.3), is_open in any::<bool>()) {
        let mut boat = layout.launch(0.5);
        compartment(&mut boat, 2).open_top = is_open;
        let rounding = 1e-4 * 1e3 * GRAVITY * layout.solid.whole().volume * layout.size();
        let mut least = water_energy(&boat);
        for tick in 0..12 {
            hold(&mut boat, &mut Water::flat(0.0), 1 + tick, layout.dt);
            let energy = water_energy(&boat);
            prop_assert!(energy <= least + rounding, "tick {tick}: {energy} J from {least}");
            least = least.min(energy);
        }
    }

    #[test]
    fn a_flooding_boat_never_has_more_energy_than_it_began_with(layout in any_layout(0.5), relative_density in power_of_ten(-2.5..0.0)) {
        let mut boat = layout.launch(relative_density);
        let start = water_energy(&boat) + hull_energy(&boat, &layout.solid);
        // An explicit step lets the sum swing by a share of what is traded between height and speed.
        let allowed = start + 0.005 * 1e3 * GRAVITY * layout.solid.whole().volume * layout.size();
        for tick in 0..240 {
            let Drive::Push(push) = boat.tick(&mut Water::flat(0.0), layout.dt).drive else { unreachable!() };
            if tick % 20 == 19 {
                let moving = kinetic(&boat.body, &push.carried.unwrap_or(boat.body.inertia));
                let energy = moving + water_energy(&boat) + hull_energy(&boat, &layout.solid);
                prop_assert!(energy <= allowed, "tick {tick}: {energy} J from {start}, where {allowed} is the most");
            }
        }
    }
}
