//! A body as cargo in another's hull, and as a hull for others.

use std::sync::Arc;

use buoyancy_core::Body;
use buoyancy_core::interior::{Enclosure, Underside};
use buoyancy_core::sim::{Step, Vessel, Workspace};
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::World;
use super::handle::Handle;
use super::tick::Tick;
use crate::engine::nodes;

#[derive(Default)]
pub(super) struct Stowage {
    /// The hull that it is in.
    host: Option<InstanceId>,
    /// The index of the compartment whose water it is in or above.
    pool: Option<u16>,
    /// Its own inside.
    enclosure: Option<Arc<Enclosure>>,
    /// What the world was last told of that.
    is_overwhelmed: bool,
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

    /// Whether there is water in its own hull.
    pub fn has_pools(&self) -> bool {
        self.has_pools
    }

    pub fn refresh(&mut self, world: &World, body: InstanceId) {
        let enclosure = world.interiors.enclosure_of(body);
        if enclosure.is_none() {
            (self.is_overwhelmed, self.has_pools) = (false, false);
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
        let (last_host, extent) = (self.host.take(), vessel.extent());
        self.pool = None;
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
        let known = last_host.filter(|_| !tick.is_refresh_for(handle.id()));
        let found = index.find(underside.middle, |host, hull| {
            hull.around(&underside, size)
                .filter(|_| known == Some(host.body) || can_stand_in(handle, host.body))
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
        id: InstanceId,
        vessel: &Vessel,
        body: &Body,
        step: &Step,
        work: &mut Workspace,
    ) {
        if self.pool.is_none() && self.enclosure.is_none() {
            return;
        }
        let density = work.sampled().1.density;
        if let Some((host, pool)) = self.host.zip(self.pool).filter(|_| step.immersion.wet) {
            let volume = vessel.displaced_volume(body, work);
            world.interiors.displace(host, pool.into(), volume);
            world.resume_ticks(host);
        }
        let (Some(enclosure), flooding) = (&self.enclosure, vessel.flooding()) else { return };
        let is_under =
            || work.surface_height().is_some_and(|height| height > enclosure.top(body.rotation.row(1)));
        let is_overwhelmed = enclosure.is_open() && flooding.is_none() && is_under();
        let has_pools =
            flooding.is_some_and(|flooding| flooding.compartments().iter().any(|each| each.fill().is_some()));
        let had_pools = std::mem::replace(&mut self.has_pools, has_pools);
        if std::mem::replace(&mut self.is_overwhelmed, is_overwhelmed) != is_overwhelmed
            || had_pools
            || has_pools
        {
            world.edit_interior(id, |interior| {
                interior.is_overwhelmed = is_overwhelmed;
                interior.set_pools(flooding, body, density);
            });
        }
    }
}

/// A free body that cannot collide with a ship would fall through its floor, so it is left in the sea.
fn can_stand_in(cargo: &Handle, host: InstanceId) -> bool {
    let (Some(host), own) = (nodes::living::<PhysicsBody3D>(host), &cargo.node) else { return false };
    let collides = || {
        (own.get_collision_mask() & host.get_collision_layer())
            | (own.get_collision_layer() & host.get_collision_mask())
            != 0
            && PhysicsServer3D::singleton().body_get_space(host.get_rid()).is_valid()
    };
    host.get_world_3d() == own.get_world_3d() && (cargo.is_frozen() || collides())
}
