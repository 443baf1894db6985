//! The `BoatOar` class.

use buoyancy_core::parts::Oar;
use buoyancy_core::parts::oar::{EFFORT, LENGTH};
use glam::{Affine3A, Vec3};
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::mount::{self, Mount, PartNode};
use super::saving::{SavedNode, kind};
use super::thruster::check_driven_boat;
use crate::hull::{RebuildPolicy, mass_center};
use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;

/// A rowlock that is nearer to the centreline than this share of the oar's length has no clear side.
const MIN_OFFSET_SHARE: f32 = 0.02;

/// An oar that rows by itself.
///
/// Put it inside a [BuoyantBody], on the boat's side where the oar pivots, and set [member effort] from a script. It
/// points outboard however the node is turned, and all of a boat's oars keep time. Its children swing with it: place
/// them level and straight out, with the blade upright.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatOar {
    /// From -1, backing water, to 1, rowing hard. At 0 it rests clear of the water. Values beyond -1 and 1 act as those.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = EFFORT.default)]
    effort: f64,

    /// From this node to the middle of the blade. The default has one arm's strength. One twice as long has eight times
    /// that, and a slower stroke.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = LENGTH.default)]
    length: f64,

    /// How far its children have been swung. It is stored only so that a copy of a boat under way can put them back.
    #[var(get, set, usage_flags = [STORAGE])]
    children_pose: PhantomVar<Transform3D>,

    mount: Mount<Oar>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatOar {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.handle(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }
}

#[godot_api]
impl BoatOar {
    /// Returns the blade's force on the last physics tick, in newtons along the world's axes.
    #[func]
    fn get_force(&self) -> Vector3 {
        self.force()
    }

    /// Returns how far through its stroke it is. The blade goes in at 0, is out by 0.5, and is carried back until 1.
    /// Seek a rower's animation by it.
    #[func]
    fn get_phase(&self) -> f64 {
        self.mount.part.lock().part.phase().into()
    }

    /// Returns what the editor's warning triangle says about this oar.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn get_children_pose(&self) -> Transform3D {
        self.mount.children.pose()
    }

    #[func]
    fn set_children_pose(&mut self, pose: Transform3D) {
        self.mount.children.inherit(pose);
    }

    #[func]
    fn set_effort(&mut self, value: f64) {
        self.edit(|oar| oar.effort = value);
    }

    #[func]
    fn set_length(&mut self, value: f64) {
        self.edit(|oar| oar.length = value);
    }
}

impl BoatOar {
    /// From the rowlock to the blade at rest, and the boat's up, both in the node's own space.
    pub fn rest_axes(&self) -> [Vec3; 2] {
        let (node, length) = (self.to_gd().upcast(), self.configured().length);
        let placed =
            mount::body_of(&node).and_then(|body| Some((mount::scaled_placement_in(&node, &body)?, body)));
        let Some((placement, body)) = placed else { return [Vec3::X * length, Vec3::Y * length] };
        let side = (placement.translation.x - mass_center::predict(&body).x).signum();
        [Vec3::X * side, Vec3::Y].map(|axis| placement.inverse().transform_vector3(axis * length))
    }
}

impl PartNode for BoatOar {
    type Part = Oar;

    const SWING: Option<fn(&Oar) -> Affine3A> = Some(Oar::pose);

    fn mount(&self) -> &Mount<Oar> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<Oar> {
        &mut self.mount
    }

    fn configure(&self, oar: &mut Oar, problems: &mut Problems) {
        oar.effort = problems.clamp_control(EFFORT, self.effort) as f32;
        oar.length = problems.clamp(LENGTH, self.length) as f32;
    }

    fn drawn_settings(&self) -> [f64; 3] {
        self.rest_axes()[0].as_dvec3().to_array()
    }

    fn check_node(&self, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        let Some(mut boat) = body.clone().try_cast::<BuoyantBody>().ok().filter(|_| !is_running) else {
            return;
        };
        let Some(placement) = mount::scaled_placement_in(&self.to_gd().upcast(), body) else { return };
        let (oar, place, mut boat) = (self.configured(), Vec3::from(placement.translation), boat.bind_mut());
        check_driven_boat(&mut boat, problems);
        let pose = boat.rest_pose(RebuildPolicy::OnceSettled);
        if (place.x - pose.inputs.center_of_mass.x).abs() < MIN_OFFSET_SHARE * oar.length {
            let text = "It is on the boat's centreline, so it cannot tell which way is outboard. Move it to the boat's side.";
            problems.warn("side", text);
        }
        let height = pose.rest.map_or(0.0, |rest| rest.waterline.up.dot(place) - rest.waterline.level);
        if height > oar.reach() {
            let length = oar.length * height / oar.reach();
            let text = format!(
                "Its blade cannot reach the water. Move it down, or make its length over {length:.1} m."
            );
            problems.warn("dry", text);
        }
    }
}

#[godot_dyn]
impl SavedNode for BoatOar {
    fn kind(&self) -> u8 {
        kind::OAR
    }

    fn controls(&self) -> Vec<f64> {
        vec![EFFORT.clamp(self.effort)]
    }

    fn set_controls(&mut self, controls: &[f64]) {
        self.set_effort(EFFORT.clamp(controls[0]));
    }

    fn has_held_controls(&self) -> bool {
        true
    }

    fn state(&self) -> Vec<f64> {
        self.mount.state()
    }

    fn set_state(&mut self, state: &[f64]) {
        self.mount.set_state(state);
    }
}
