//! The `BoatThruster` class.

use buoyancy_core::parts::Thruster;
use buoyancy_core::thruster::{DIAMETER, MAX_THRUST, POWER, REVERSE_SHARE, SPOOL_TIME, THROTTLE};
use buoyancy_core::water::DENSITY;
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::mount::{Mount, PartNode};
use super::saving::{SavedNode, kind};
use crate::engine::settings::{hide_from_inspector, in_editor};
use crate::hull::RebuildPolicy;
use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;

/// Per second. With this much damping a boat stops within its own length.
const MAX_BOAT_DAMPING: f32 = 1.5;

/// A propeller that pushes a boat along this node's -Z.
///
/// Put it inside a [BuoyantBody], below the waterline, and set [member throttle] from a script. It
/// loses thrust as it leaves the water. Turn the node about Y and it is an outboard motor.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatThruster {
    /// The engine's power at the shaft; one horsepower is 746 W. Above 0 it takes the place of
    /// [member max_thrust], and the thrust then falls with speed as a real propeller's does. The
    /// body's inspector has a button that sets it for the speed that you want.
    #[export(range = (0.0, 200000.0, 1.0, or_greater, suffix = "W"))]
    #[var(set)]
    #[init(val = POWER.default)]
    power: f64,

    /// The force at full throttle and at any speed, while [member power] is 0. With floaters and the
    /// boat preset, a top speed of `v` takes `0.3 * mass * v`.
    #[export(range = (0.0, 10000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = MAX_THRUST.default)]
    max_thrust: f64,

    /// From -1, full astern, to 1, full ahead. Values beyond those act as -1 and 1.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = THROTTLE.default)]
    throttle: f64,

    /// The thrust astern as a share of that ahead. A real propeller has about 0.6.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = REVERSE_SHARE.default)]
    reverse_share: f64,

    /// The time that the thrust takes to go from nothing to full.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = SPOOL_TIME.default)]
    spool_time: f64,

    /// The propeller's diameter. It has full thrust when all of it is under water, and its wash
    /// over a [BoatRudder] is this wide. With [member power], a larger one pulls harder at low speed.
    #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = DIAMETER.default)]
    pub diameter: f64,

    mount: Mount<Thruster>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatThruster {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.handle(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if self.power > 0.0 && property.property_name == "max_thrust" {
            hide_from_inspector(property);
        }
    }
}

#[godot_api]
impl BoatThruster {
    /// Returns the force of the last physics tick, in newtons along the world's axes.
    #[func]
    fn get_force(&self) -> Vector3 {
        self.force()
    }

    /// Returns what the editor's warning triangle says about this thruster.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn set_power(&mut self, value: f64) {
        let switches = (value > 0.0) != (self.power > 0.0);
        self.edit(|thruster| thruster.power = value);
        if switches && in_editor() {
            self.base_mut().notify_property_list_changed();
        }
    }

    #[func]
    fn set_reverse_share(&mut self, value: f64) {
        self.edit(|thruster| thruster.reverse_share = value);
    }

    #[func]
    fn set_max_thrust(&mut self, value: f64) {
        self.edit(|thruster| thruster.max_thrust = value);
    }

    #[func]
    fn set_throttle(&mut self, value: f64) {
        self.edit(|thruster| thruster.throttle = value);
    }

    #[func]
    fn set_spool_time(&mut self, value: f64) {
        self.edit(|thruster| thruster.spool_time = value);
    }

    #[func]
    fn set_diameter(&mut self, value: f64) {
        self.edit(|thruster| thruster.diameter = value);
    }
}

impl PartNode for BoatThruster {
    type Part = Thruster;

    fn mount(&self) -> &Mount<Thruster> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<Thruster> {
        &mut self.mount
    }

    fn configure(&self, thruster: &mut Thruster, problems: &mut Problems) {
        thruster.max_thrust = problems.clamp(MAX_THRUST, self.max_thrust) as f32;
        thruster.power = problems.clamp(POWER, self.power) as f32;
        thruster.reverse_share = problems.clamp(REVERSE_SHARE, self.reverse_share) as f32;
        thruster.throttle = problems.clamp_control(THROTTLE, self.throttle) as f32;
        thruster.spool_time = problems.clamp(SPOOL_TIME, self.spool_time) as f32;
        thruster.diameter = problems.clamp(DIAMETER, self.diameter) as f32;
    }

    fn reach(thruster: &Thruster) -> Option<f32> {
        Some(0.5 * thruster.diameter)
    }

    fn drawn_settings(&self) -> [f64; 3] {
        [self.diameter; 3]
    }

    fn check_body(thruster: &Thruster, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        let (max_thrust, mass) = (thruster.rated_thrust(0.0, DENSITY.default as f32), body.get_mass());
        let limit = Thruster::MAX_ACCELERATION * mass;
        if max_thrust > limit && !(is_running && thruster.throttle == 0.0) {
            let setting = if thruster.power > 0.0 { "power" } else { "max_thrust" };
            let text = format!(
                "{max_thrust:.0} N would launch a body of {mass} kg, so it acts as {limit} N. Give the body its real \
                 mass, or lower {setting}."
            );
            problems.warn("launch", text);
        }
        if let Some(mut boat) = body.clone().try_cast::<BuoyantBody>().ok().filter(|_| !is_running) {
            check_driven_boat(&mut boat.bind_mut(), problems);
        }
    }
}

/// Advice on a body that is meant to be driven.
pub(super) fn check_driven_boat(boat: &mut BuoyantBody, problems: &mut Problems) {
    if boat.wet_damping() >= MAX_BOAT_DAMPING {
        let text = "Its body's underwater drag suits a crate, so it will hardly move. Give the body the boat \
                    or the ship drag preset.";
        problems.warn("drag", text);
    }
    let inputs = boat.rest_pose(RebuildPolicy::OnceSettled).inputs;
    let hull = inputs.hull.filter(|_| inputs.floaters.is_none());
    if hull.and_then(|shared| shared.hull.bow(inputs.mass / inputs.density)).is_some_and(|bow| bow.z >= 0.0) {
        let text = "Its body's hull seems not to point along -Z, which is ahead, so it will be slow. Turn the \
                    model inside the body until its bow points that way.";
        problems.warn("bow", text);
    }
}

#[godot_dyn]
impl SavedNode for BoatThruster {
    fn kind(&self) -> u8 {
        kind::THRUSTER
    }

    fn controls(&self) -> Vec<f64> {
        vec![THROTTLE.clamp(self.throttle)]
    }

    fn set_controls(&mut self, controls: &[f64]) {
        self.set_throttle(THROTTLE.clamp(controls[0]));
    }

    fn has_held_controls(&self) -> bool {
        true
    }
}
