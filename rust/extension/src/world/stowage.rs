//! A body as cargo in another's hull, and as a hull for others.

use std::sync::Arc;

use buoyancy_core::Body;
use buoyancy_core::flooding::{Compartment, Flooding};
use buoyancy_core::interior::{Enclosure, Underside};
use buoyancy_core::sim::{Step, Vessel, Workspace};
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::World;
use super::handle::Handle;
use super::interiors::CargoEffect;
use super::tick::Tick;
use crate::engine::nodes;

#[derive(Default)]
pub(super) struct Stowage {
    /// The hull that it is in.
    host: Option<InstanceId>,
    /// The index of the compartment whose water it is in or above.
    pool: Option<u16>,
    /// For the hull that it was last found in.
    checked: Option<FloorContact>,
    /// Its own inside.
    enclosure: Option<Arc<Enclosure>>,
    /// What the world was last told of that.
    is_under: bool,
    has_pools: bool,
}

impl Stowage {
    pub fn is_stowed(&self) -> bool {
        self.host.is_some()
    }

    /// Whether it is in a compartment that has water.
    pub fn is_in_pool(&self) -> bool {
        self.pool.is_some()
    }

    pub fn refresh(&mut self, world: &World, body: InstanceId) {
        let enclosure = world.interiors.enclosure_of(body);
        if enclosure.is_none() {
            (self.is_under, self.has_pools) = (false, false);
        }
        self.enclosure = enclosure;
    }

    /// If the body is inside a hull, gives it the water that is in there in place of the sea.
    pub fn replace_sea(
        &mut self,
        world: &World,
        tick: Tick,
        handle: &Handle,
        vessel: &Vessel,
        body: &Body,
        work: &mut Workspace,
    ) {
        let last_host = self.host.take();
        self.pool = None;
        let (extent, checked) = (vessel.extent(), self.checked.take());
        let size =
            extent.low.distance(extent.high).max(self.enclosure.as_ref().map_or(0.0, |own| own.diagonal()));
        if !world.interiors.has_room_for(size) {
            return;
        }
        let ((query, samples), index) = (work.sampled(), world.interiors.at(tick.frame));
        if !index.is_near(query.origin, extent.radius, size) {
            return;
        }
        let offsets = &query.offsets[..vessel.lift().points().len()];
        let Some(underside) = Underside::of(query.origin, offsets, body.rotation * body.center_of_mass, size)
        else {
            return;
        };
        let found = index.find(underside.middle, |host, hull| {
            hull.around(&underside, size, last_host == Some(host.body)).filter(|_| {
                self.checked.insert(FloorContact::renewed(checked, handle, host.body, tick)).is_held_up
            })
        });
        if let Some((host, within)) = found {
            within.replace(&query, samples);
            (self.host, self.pool) = (Some(host.body), within.pool.map(|pool| pool.compartment as u16));
        }
    }

    /// After a step: tells the ship what the body displaces in it, and the world what is in the body's own hull.
    pub fn finish(
        &mut self,
        world: &World,
        handle: &Handle,
        vessel: &Vessel,
        body: &Body,
        step: &Step,
        work: &mut Workspace,
    ) {
        if self.pool.is_none() && self.enclosure.is_none() {
            return;
        }
        let density = work.sampled().1.density;
        if let Some((host, pool)) =
            self.host.zip(self.pool).filter(|_| step.immersion.wet && !handle.is_frozen())
        {
            let (displaced, taken) =
                (vessel.displaced_volume(body, work), vessel.flooding().map_or(0.0, Flooding::intake));
            world.interiors.add_cargo(host, CargoEffect { compartment: pool.into(), displaced, taken });
            world.resume_ticks(host);
        }
        let (Some(enclosure), flooding) = (&self.enclosure, vessel.flooding()) else { return };
        let is_under =
            work.surface_height().is_some_and(|height| height > enclosure.top(body.rotation.row(1)));
        let is_listed = |each: &Compartment| each.fill().is_some() || (is_under && enclosure.is_open());
        let has_pools = flooding.is_some_and(|flooding| flooding.compartments().iter().any(is_listed));
        let had_pools = std::mem::replace(&mut self.has_pools, has_pools);
        if std::mem::replace(&mut self.is_under, is_under) != is_under || had_pools || has_pools {
            world.edit_interior(handle.id(), |interior| {
                interior.is_under = is_under;
                interior.set_pools(flooding, body, density);
            });
        }
    }
}

/// Whether a ship's floor stops a body. One that would fall through it is left in the sea.
#[derive(Clone, Copy)]
struct FloorContact {
    ship: InstanceId,
    is_held_up: bool,
    /// Whether the body has a collision exception with it.
    has_exception: bool,
}

impl FloorContact {
    /// The `known` one, unless it is for another ship or is due to be checked.
    fn renewed(known: Option<Self>, cargo: &Handle, ship: InstanceId, tick: Tick) -> Self {
        let known = known.filter(|known| known.ship == ship);
        if let Some(known) = known.filter(|_| !tick.is_refresh_for(cargo.id())) {
            return known;
        }
        let (Some(host), own) = (nodes::living::<PhysicsBody3D>(ship), &cargo.node) else {
            return Self { ship, is_held_up: false, has_exception: false };
        };
        // Only as it comes aboard, since Godot prints an error for each exception with a body that has been freed.
        let find_exception =
            || own.get_collision_exceptions().upcast_any_array().contains(&host.to_variant());
        let has_exception = known.map_or_else(find_exception, |known| known.has_exception);
        let collides = !has_exception
            && own.get_collision_mask() & host.get_collision_layer() != 0
            && PhysicsServer3D::singleton().body_get_space(host.get_rid()).is_valid();
        let is_held_up = host.get_world_3d() == own.get_world_3d() && (collides || cargo.is_frozen());
        Self { ship, is_held_up, has_exception }
    }
}
