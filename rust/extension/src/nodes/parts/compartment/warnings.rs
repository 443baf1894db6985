//! What can be wrong with a compartment.

use std::sync::Arc;

use buoyancy_core::flooding::{MAX_COMPARTMENTS, Space};
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::BoatCompartment;
use crate::hull::RebuildPolicy;
use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;
use crate::world::Fault;

impl BoatCompartment {
    /// In a running game it tells what the body's tick has found.
    pub(super) fn check(&self, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        let Ok(boat) = body.clone().try_cast::<BuoyantBody>() else {
            let text = "Its body is not a BuoyantBody, so it holds no water. Change that body's type to BuoyantBody.";
            return problems.warn("plain body", text);
        };
        let fault = if is_running { self.mount.part.lock().part.fault } else { self.find_fault(boat) };
        if let Some(fault) = fault {
            problems.warn(key_of(fault), describe(fault));
        } else if let Some(capacity) =
            (!is_running).then(|| self.cut(RebuildPolicy::OnceSettled)).flatten().map(|cut| cut.capacity())
            && self.get_water_volume() > 1.001 * capacity
        {
            let text = format!(
                "water_volume is more than the {capacity:.3} m³ that it holds, and the rest will be lost. Lower it."
            );
            problems.warn("overfull", text);
        }
    }

    /// What is wrong with it among the compartments of `boat`, worked out on the spot.
    fn find_fault(&self, mut boat: Gd<BuoyantBody>) -> Option<Fault> {
        let Some(shared) = boat.bind_mut().hull(RebuildPolicy::OnceSettled) else {
            return Some(Fault::NoHull);
        };
        let (body, id) = (boat.upcast(), self.base().instance_id());
        let all = Self::all_of(&body);
        if all.iter().skip(MAX_COMPARTMENTS).any(|node| node.instance_id() == id) {
            return Some(Fault::TooMany);
        }
        let space_of = |node: &Self| -> Option<Arc<Space>> { node.cut_to(&shared, &body)?.space };
        let others = all.iter().take(MAX_COMPARTMENTS).filter(|node| node.instance_id() != id);
        let others: Vec<_> = others.map(|node| (node.instance_id(), space_of(&node.bind()))).collect();
        space_of(self).map_or(Some(Fault::MissesHull), |own| Fault::overlap(&own, &others))
    }
}

fn key_of(fault: Fault) -> &'static str {
    match fault {
        Fault::NoHull => "no hull",
        Fault::TooMany => "too many",
        Fault::MissesHull => "misses hull",
        Fault::Overlaps(..) => "overlaps",
    }
}

fn describe(fault: Fault) -> String {
    match fault {
        Fault::NoHull => {
            "Its body has no hull, so it holds no water. Give the body a collision shape or a hull_mesh."
                .into()
        }
        Fault::TooMany => format!(
            "Its body has more than {MAX_COMPARTMENTS} compartments, which is the limit, so this one holds no water. \
             Merge some of them."
        ),
        Fault::MissesHull => {
            "Its box lies outside the body's hull, so it holds no water. Move it into the hull, or \
                              raise its size."
                .into()
        }
        Fault::Overlaps(other, volume) => {
            let name =
                Gd::<Node>::try_from_instance_id(other).map(|node| node.get_name()).unwrap_or_default();
            format!(
                "It overlaps \"{name}\" by {volume:.3} m³, where water would weigh twice. Move one of them, or lower \
                 its size; a size of 0 takes in the whole hull."
            )
        }
    }
}
