//! The `BoatLeak` class.

use buoyancy_core::flooding::LEAK_AREA;
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::compartment::BoatCompartment;
use super::mount::{self, Mount, PartNode};
use super::saving::{SavedNode, kind};
use crate::engine::nodes;
use crate::hull::RebuildPolicy;
use crate::problems::Problems;
use crate::world::{self, LeakSlot};

/// A leak may lie outside its compartment by this many metres, plus this share of the compartment's size.
const MAX_GAP: f32 = 0.3;
const MAX_GAP_SHARE: f32 = 0.1;

/// A hole in a [BoatCompartment], or a door between two.
///
/// Make it a child of the compartment, and put it where the hole is. Water flows through it either way, from the
/// higher level to the lower, so a hole above the waterline lets in only what the waves bring. It may be added,
/// resized and freed in play.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatLeak {
    /// The size of the hole; 0 shuts it. The default is 11 cm across, and lets in 27 litres a second at a depth
    /// of 1 m. All of it counts as being at this node, so put a door's node at its sill.
    #[export(range = (0.0, 2.0, 0.0001, or_greater, suffix = "m²"))]
    #[var(set)]
    #[init(val = LEAK_AREA.default)]
    area: f64,

    /// If empty, it leads to the sea. Pick another compartment of the same body to make it a door.
    #[export]
    #[var(set, hint = NODE_PATH_VALID_TYPES, hint_string = "BoatCompartment")]
    other_side: NodePath,

    mount: Mount<LeakSlot>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatLeak {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.handle(what);
        if matches!(what, Node3DNotification::EXIT_TREE | Node3DNotification::DISABLED) {
            self.mount.part.lock().part.inflow = 0.0;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }
}

#[godot_api]
impl BoatLeak {
    /// Returns the m³/s that came through it into its compartment on the last physics tick. It is negative for
    /// water that ran out. Drive a jet of particles or a sound with it.
    #[func]
    fn get_flow(&self) -> f64 {
        self.mount.part.lock().part.inflow.into()
    }

    /// Returns what the editor's warning triangle says about this leak.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn set_area(&mut self, value: f64) {
        self.edit(|leak| leak.area = value);
    }

    #[func]
    fn set_other_side(&mut self, path: NodePath) {
        self.edit(|leak| leak.other_side = path);
    }
}

impl BoatLeak {
    /// Metres, of a round hole.
    pub fn radius(&self) -> f32 {
        (self.configured().area / std::f32::consts::PI).sqrt()
    }

    pub fn is_door(&self) -> bool {
        !self.other_side.is_empty()
    }

    /// Warns if it is nowhere near a compartment that it joins.
    fn check_place(
        &self,
        compartment: &Gd<BoatCompartment>,
        body: &Gd<RigidBody3D>,
        problems: &mut Problems,
    ) {
        let space = compartment.bind().cut(RebuildPolicy::OnceSettled).and_then(|cut| cut.space);
        let (Some(space), Some(placement)) =
            (space, mount::scaled_placement_in(&self.to_gd().upcast(), body))
        else {
            return;
        };
        let (place, (low, high)) = (Vec3::from(placement.translation), space.bounds());
        let gap = place.distance(place.clamp(low, high));
        if gap > MAX_GAP + MAX_GAP_SHARE * low.distance(high) {
            let name = compartment.get_name();
            let text = format!(
                "It is {gap:.1} m from \"{name}\", and will act as a pipe to it. Move it to where the hole is."
            );
            problems.warn("far", text);
        }
    }
}

impl PartNode for BoatLeak {
    type Part = LeakSlot;

    fn mount(&self) -> &Mount<LeakSlot> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<LeakSlot> {
        &mut self.mount
    }

    fn configure(&self, slot: &mut LeakSlot, problems: &mut Problems) {
        slot.area = problems.clamp(LEAK_AREA, self.area) as f32;
        let path = self.other_side.to_string();
        slot.is_other_side_new |= path != slot.other_side;
        slot.other_side = path;
    }

    fn drawn_settings(&self) -> [f64; 3] {
        [self.area, f64::from(u8::from(self.is_door())), 0.0]
    }

    fn check_node(&self, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        if !world::can_read(&self.base()) {
            return;
        }
        let ancestors =
            std::iter::successors(self.base().get_parent_node_3d(), |node| node.get_parent_node_3d());
        let mut within_body = ancestors.take_while(|node| node.instance_id() != body.instance_id());
        let Some(own) = within_body.find_map(|node| node.try_cast::<BoatCompartment>().ok()) else {
            let text = "It is not inside a BoatCompartment, so it does nothing. Make it a child of the one that it floods.";
            return problems.warn("no compartment", text);
        };
        let other = self.is_door().then(|| {
            match nodes::find(&self.base(), &self.other_side).map(Gd::try_cast::<BoatCompartment>) {
                None => Err("leads to no node"),
                Some(Err(_)) => Err("is not a BoatCompartment"),
                Some(Ok(other)) if other == own => Err("is its own compartment"),
                Some(Ok(other)) if mount::body_of(&other.clone().upcast()).as_ref() != Some(body) => {
                    Err("is not in the same body")
                }
                Some(Ok(other)) => Ok(other),
            }
        });
        if let Some(Err(cause)) = other {
            let text = format!(
                "other_side (\"{}\") {cause}, so it is shut. Pick the compartment next door, or clear the path for a \
                 hole to the sea.",
                self.other_side
            );
            problems.warn("other_side", text);
        } else if !is_running {
            std::iter::once(own)
                .chain(other.and_then(Result::ok))
                .for_each(|each| self.check_place(&each, body, problems));
        }
    }
}

#[godot_dyn]
impl SavedNode for BoatLeak {
    fn kind(&self) -> u8 {
        kind::LEAK
    }

    fn controls(&self) -> Vec<f64> {
        vec![LEAK_AREA.clamp(self.area)]
    }

    fn set_controls(&mut self, controls: &[f64]) {
        self.set_area(LEAK_AREA.clamp(controls[0]));
    }
}
