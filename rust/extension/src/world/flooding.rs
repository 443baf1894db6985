//! Keeps a vessel's compartments and leaks in step with their nodes.

use std::collections::HashMap;
use std::sync::Arc;

use buoyancy_core::flooding::{Compartment, Flooding, Leak, MAX_COMPARTMENTS, Space};
use buoyancy_core::sim::Vessel;
use glam::Affine3A;
use godot::prelude::*;
use smallvec::SmallVec;

use super::compartments::{CompartmentSlot, Fault, LeakSlot};
use super::parts::{Fitting, Role, SharedPart};
use crate::engine::nodes;
use crate::hull::{Cut, SharedHull, is_same_place};

/// Present in a body that has any compartment or leak.
#[derive(Default)]
pub(super) struct FloodLink {
    /// In the order of their ids.
    members: Vec<Member>,
    hull: HullStatus,
    /// Whether the vessel's flooding must be made again.
    is_stale: bool,
    /// Whether the nodes have been told that all is dry, and need not be told again.
    is_known_dry: bool,
    /// The slots of the vessel's compartments and leaks, in its order.
    compartments: SmallVec<[(InstanceId, SharedPart<CompartmentSlot>); 2]>,
    leaks: SmallVec<[SharedPart<LeakSlot>; 2]>,
    /// The slots of those that do nothing until they are mended.
    idle: Vec<Role>,
    /// The spaces among which faults were last looked for.
    surveyed: Vec<(InstanceId, Option<Arc<Space>>)>,
}

struct Member {
    id: InstanceId,
    fitting: Fitting,
    placement: Affine3A,
}

/// What is known of the body's hull.
#[derive(Clone, Default)]
pub enum HullStatus {
    /// The body has yet to say.
    #[default]
    Unknown,
    Expected,
    Missing,
    Ready(Arc<SharedHull>),
}

impl FloodLink {
    /// Takes the body's compartments and leaks. Their places must be set before the next tick.
    pub fn refit<'a>(&mut self, fittings: impl Iterator<Item = (&'a InstanceId, &'a Fitting)>) {
        self.members = fittings
            .map(|(&id, fitting)| Member { id, fitting: fitting.clone(), placement: Affine3A::ZERO })
            .collect();
        self.is_stale = true;
    }

    /// `index` counts the members.
    pub fn place(&mut self, index: usize, placement: Affine3A) {
        if !is_same_place(&self.members[index].placement, &placement) {
            (self.members[index].placement, self.is_stale) = (placement, true);
        }
    }

    pub fn needs_hull(&self) -> bool {
        matches!(self.hull, HullStatus::Unknown)
    }

    /// Returns whether it takes the place of another hull.
    pub fn set_hull(&mut self, hull: HullStatus) -> bool {
        let is_edit = matches!((&self.hull, &hull), (HullStatus::Ready(old), HullStatus::Ready(new)) if !Arc::ptr_eq(old, new));
        self.is_stale |= is_edit || std::mem::discriminant(&self.hull) != std::mem::discriminant(&hull);
        self.hull = hull;
        is_edit
    }

    /// Before a step: gives the vessel what the nodes have been set to, if any of them `is_edited`.
    pub fn read(&mut self, vessel: &mut Vessel, is_edited: bool) {
        if !(is_edited || self.is_stale) {
            return;
        }
        let has_new_layout = |role: &Role| match role {
            Role::Compartment(slot) => slot.lock().part.has_new_size(),
            Role::Leak(slot) => slot.lock().part.is_other_side_new,
            _ => false,
        };
        if std::mem::take(&mut self.is_stale)
            || self.idle.iter().any(has_new_layout)
            || !self.copy_settings(vessel)
        {
            self.rebuild(vessel);
            self.copy_settings(vessel);
        }
        self.is_known_dry = false;
    }

    /// After a step: tells the nodes. `water` finds the node of the body's water.
    pub fn write(&mut self, vessel: &Vessel, water: impl Fn() -> Option<InstanceId>) {
        let Some(flooding) = vessel.flooding() else { return };
        let is_dry = flooding.is_settled() && flooding.compartments().iter().all(|each| each.volume() == 0.0);
        if std::mem::replace(&mut self.is_known_dry, is_dry) && is_dry {
            return;
        }
        for ((_, slot), compartment) in self.compartments.iter().zip(flooding.compartments()) {
            let slot = &mut slot.lock().part;
            if !slot.is_volume_new {
                (slot.volume, slot.has_leaked_in) = (compartment.volume(), compartment.has_leaked_in());
            }
            slot.fill = compartment.fill().copied();
            if slot.fill.is_some() {
                slot.water = water().or(slot.water);
            }
        }
        for (slot, leak) in self.leaks.iter().zip(flooding.leaks()) {
            slot.lock().part.inflow = leak.inflow();
        }
    }

    /// Returns false if a setting has changed that the layout depends on.
    fn copy_settings(&self, vessel: &mut Vessel) -> bool {
        let (Some(flooding), mut fits) = (vessel.flooding_mut(), true) else { return true };
        for ((_, slot), compartment) in self.compartments.iter().zip(flooding.compartments_mut()) {
            let slot = &mut slot.lock().part;
            (compartment.open_top, compartment.pump_rate) = (slot.open_top, slot.pump_rate);
            if slot.has_new_size() {
                fits = false;
            } else if std::mem::take(&mut slot.is_volume_new) {
                compartment.set_volume(slot.volume);
                compartment.set_leaked_in(slot.has_leaked_in);
            }
        }
        for (slot, leak) in self.leaks.iter().zip(flooding.leaks_mut()) {
            let slot = &slot.lock().part;
            leak.area = slot.area;
            fits &= !slot.is_other_side_new;
        }
        fits
    }

    fn rebuild(&mut self, vessel: &mut Vessel) {
        let old = vessel.flooding().map_or(&[][..], Flooding::compartments);
        let old: HashMap<_, _> =
            self.compartments.drain(..).map(|(id, _)| id).zip(old.iter().cloned()).collect();
        (self.leaks, self.idle) = Default::default();
        let compartments = self.cut_compartments(old);
        let leaks = self.join_leaks();
        vessel.set_flooding(match &self.hull {
            HullStatus::Ready(hull) if !compartments.is_empty() => {
                Some(Flooding::new(hull.hull.solid(), compartments, leaks))
            }
            _ => None,
        });
    }

    /// Those that are in `old` keep their water.
    fn cut_compartments(&mut self, mut old: HashMap<InstanceId, Compartment>) -> Vec<Compartment> {
        let (mut compartments, mut spaces) = (Vec::new(), Vec::new());
        for Member { id, fitting, placement } in &self.members {
            let Role::Compartment(shared) = &fitting.role else { continue };
            let slot = &mut shared.lock().part;
            slot.cut = match &self.hull {
                HullStatus::Ready(hull) if spaces.len() < MAX_COMPARTMENTS => {
                    Some(Cut::renewed(slot.cut.as_ref(), hull, *placement, slot.size))
                }
                _ => None,
            };
            let space = slot.cut.as_ref().and_then(|cut| cut.space.clone());
            spaces.push((*id, space.clone()));
            let Some(space) = space else {
                slot.fill = None;
                self.idle.push(fitting.role.clone());
                continue;
            };
            slot.is_volume_new |= !old.contains_key(id);
            let mut compartment = old.remove(id).unwrap_or_else(|| Compartment::new(Arc::clone(&space)));
            compartment.set_space(space);
            compartments.push(compartment);
            self.compartments.push((*id, shared.clone()));
        }
        self.survey(spaces);
        compartments
    }

    /// Has each compartment that is at fault say so.
    fn survey(&mut self, spaces: Vec<(InstanceId, Option<Arc<Space>>)>) {
        let address = |(id, space): &(InstanceId, Option<Arc<Space>>)| (*id, space.as_ref().map(Arc::as_ptr));
        if spaces.iter().all(|(_, space)| space.is_some())
            && spaces.iter().map(address).eq(self.surveyed.iter().map(address))
        {
            return;
        }
        let slots = self.members.iter().filter_map(|member| match &member.fitting.role {
            Role::Compartment(slot) => Some((member, slot)),
            _ => None,
        });
        for (index, (member, slot)) in slots.enumerate() {
            let fault = match self.hull {
                HullStatus::Unknown | HullStatus::Expected => None,
                HullStatus::Missing => Some(Fault::NoHull),
                HullStatus::Ready(_) => Fault::of(&spaces, index),
            };
            slot.lock().part.fault = fault;
            if fault.is_some() {
                member.fitting.check_again(member.id);
            }
        }
        self.surveyed = spaces;
    }

    fn join_leaks(&mut self) -> Vec<Leak> {
        let indices: HashMap<_, _> =
            self.compartments.iter().enumerate().map(|(index, (id, _))| (*id, index)).collect();
        let mut leaks = Vec::new();
        for Member { id, fitting, placement } in &self.members {
            let Role::Leak(shared) = &fitting.role else { continue };
            let slot = &mut shared.lock().part;
            (slot.is_other_side_new, slot.inflow) = (false, 0.0);
            let join = || {
                let (node, above) = fitting.nodes().split_first()?;
                let own = *indices
                    .get(&above.iter().find(|node| node.is_class("BoatCompartment"))?.instance_id())?;
                let other = match slot.other_side.as_str() {
                    "" => None,
                    path => Some(*indices.get(&nodes::find(node, &path.into())?.instance_id())?),
                };
                (other != Some(own)).then(|| Leak::new(own, other, placement.translation.into(), slot.area))
            };
            if let Some(leak) = join() {
                leaks.push(leak);
                self.leaks.push(shared.clone());
            } else {
                self.idle.push(fitting.role.clone());
                fitting.check_again(*id);
            }
        }
        leaks
    }
}

impl CompartmentSlot {
    fn has_new_size(&self) -> bool {
        self.cut.as_ref().is_some_and(|cut| cut.size != self.size)
    }
}
