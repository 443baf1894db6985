//! Finds the shared body that another lies on, as cargo does.

use glam::Vec3;
use godot::prelude::*;

use crate::engine::convert::ToGlam;
use crate::nodes::body::BuoyantBody;
use crate::nodes::sync::fleet::{Fleet, Member};
use crate::world::{REFRESH_TICKS, Tick, rays};

/// Where the rays go down, one on each refresh, as shares of the body's width and length from its middle. Cargo may
/// overhang the deck, or lie across a gap.
const RAY_PLACES: [[f32; 2]; 5] = [[0.0, 0.0], [-0.4, -0.4], [0.4, 0.4], [-0.4, 0.4], [0.4, -0.4]];
/// Metres below the body to which they reach, so that cargo may bounce, or float in a flooded hold.
const REACH: f32 = 1.0;
/// Seconds without a hit after which it has left its carrier.
const MEMORY: f64 = 1.0;

#[derive(Default)]
pub struct CarrierSearch {
    /// With when it was last hit.
    found: Option<(u32, f64)>,
}

impl CarrierSearch {
    pub fn carrier(&self) -> Option<u32> {
        self.found.map(|(id, _)| id)
    }

    /// A carrier is always the heavier, so no two bodies can carry each other.
    pub fn update(&mut self, cargo: &Member, fleet: &Fleet, has_helmsman: bool, tick: Tick, now: f64) {
        let body = &cargo.body;
        if !tick.is_refresh_for(body.instance_id_unchecked()) {
            return;
        }
        // Cargo cannot be predicted, and a boat that is only passing over another's keel must stay so.
        let is_under_way = has_helmsman
            && body.clone().try_cast::<BuoyantBody>().is_ok_and(|boat| boat.bind().is_in_water());
        let hit =
            (body.get_mass() < fleet.greatest_mass && !is_under_way).then(|| cast(cargo, tick)).flatten();
        let under = hit.and_then(|hit| fleet.with_body(hit.body.instance_id()));
        // A crate on a crate goes by the ship.
        let carrier = under.map(|under| under.carrier.and_then(|id| fleet.get(id)).unwrap_or(under));
        let found = carrier
            .filter(|carrier| carrier.body.get_mass() > body.get_mass())
            .map(|carrier| (carrier.id, now));
        let memory = MEMORY.max((RAY_PLACES.len() as u64 * REFRESH_TICKS) as f64 * tick.dt);
        self.found = found.or(self.found.filter(|(_, then)| now - then <= memory));
    }
}

fn cast(cargo: &Member, tick: Tick) -> Option<rays::Hit> {
    let bounds = cargo.body.get_global_transform() * cargo.bounds();
    let [x, z] = RAY_PLACES[(tick.frame / REFRESH_TICKS) as usize % RAY_PLACES.len()];
    let from = bounds.center().glam() + bounds.size.glam() * Vec3::new(x, 0.0, z);
    let to = from.with_y(bounds.position.y - REACH);
    let (mask, own) = (cargo.body.get_collision_mask(), array![cargo.body.get_rid()]);
    (from + to).is_finite().then(|| rays::cast(&cargo.body, [from, to], mask, &own)).flatten()
}
