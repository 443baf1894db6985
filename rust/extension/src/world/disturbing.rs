//! The step of a tick in which a vessel disturbs its water.

use buoyancy_core::parts::WakeMaker;
use buoyancy_core::parts::wake::Contact;
use buoyancy_core::water::{BodyId, MAX_WAKES, Ripple, RippleKind, WakeSource};
use glam::Vec3;
use godot::prelude::*;

use super::World;
use super::parts::SharedPart;
use super::tick::Tick;
use super::water_link::WaterLink;
use super::waters::WaterNode;
use crate::problems::Problems;

/// What one body does to the water in one tick.
pub(super) struct Disturbance {
    body: BodyId,
    wake: Option<WakeSource>,
    ripple: Option<(Ripple, RippleKind)>,
}

impl Disturbance {
    /// `fall` is the ripple of a body that has just fallen in. Only that of a body with a wake is felt, so
    /// that a scene without one moves as it would if nothing were drawn.
    pub fn of(
        world: &World,
        body: InstanceId,
        maker: Option<&SharedPart<WakeMaker>>,
        contact: &Contact,
        fall: Option<Ripple>,
    ) -> Self {
        let (body, mut wake, mut wave_scale) = (body.to_i64(), None, 0.0);
        if let Some(maker) = maker {
            let maker = &mut maker.lock().part;
            (maker.is_drawn, wave_scale) = (world.can_draw(), maker.wave_scale);
            wake = maker.update(contact, world.wave_gravity());
        }
        let ripple = fall.and_then(|ripple| match wave_scale > 0.0 {
            true => Some((Ripple { height: ripple.height * wave_scale, ..ripple }, RippleKind::MadeBy(body))),
            false => world.can_draw().then_some((ripple, RippleKind::OnlyDrawn)),
        });
        Self { body, wake, ripple }
    }

    /// Gives it to the water at `place`, if that is one of the addon's. Bodies feel it from the next tick on.
    pub fn apply(self, world: &World, tick: Tick, link: &WaterLink, place: Vec3, problems: &mut Problems) {
        if self.wake.is_none() && self.ripple.is_none() {
            return;
        }
        let node = link
            .node_under(&world.waters, tick, place)
            .and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
        let Some(mut water) = node.and_then(|node| node.try_dynify::<dyn WaterNode>().ok()) else { return };
        let (mut water, gravity) = (water.dyn_bind_mut(), world.wave_gravity());
        let (disturbances, current) = water.disturbances(place);
        if let Some((ripple, kind)) = self.ripple {
            disturbances.add_ripple(ripple, kind, gravity);
        }
        let has_no_room =
            self.wake.is_some_and(|wake| !disturbances.extend_wake(self.body, &wake, current, gravity));
        if has_no_room && !world.has_warned_many_wakes.replace(true) {
            let text = format!(
                "Its water has {MAX_WAKES} boats under way with wakes, which is the limit, so this one makes only \
                 spray until another stops. Set the process_mode of distant boats' BoatWake to Disabled."
            );
            problems.warn("many wakes", text);
        }
    }
}
