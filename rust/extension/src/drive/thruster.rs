//! The `BoatThruster` class.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem;

use buoyancy_core::thruster::{self, DIAMETER, Jet, MAX_THRUST, SPOOL_TIME, THROTTLE};
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::mount::{self, Mount};
use crate::body::BuoyantBody;
use crate::convert::ToEngine;
use crate::problems::{Problems, WarningWatch};
use crate::rigid;
use crate::tick::in_editor;

/// m/s². No boat gains speed this fast, so more is a mass that was never set.
const ABSURD_ACCELERATION: f32 = 100.0;

/// Per second. With this much damping a boat stops within its own length.
const CLINGING_DRAG: f32 = 1.5;

thread_local! {
    /// By body and thruster; in the body's axes, from its centre of mass.
    static JETS: RefCell<BTreeMap<(InstanceId, Option<InstanceId>), Jet>> = RefCell::default();
}

/// Calls `visit` with the jet of each running thruster of a body.
pub(super) fn for_each_jet(body: InstanceId, visit: impl FnMut(&Jet)) {
    JETS.with_borrow(|jets| {
        jets.range((body, None)..).take_while(|(key, _)| key.0 == body).map(|(_, jet)| jet).for_each(visit)
    });
}

/// A propeller that pushes a boat along this node's -Z.
///
/// Put it inside a [BuoyantBody], below the waterline, and set [member throttle] from a script. It
/// loses thrust as it leaves the water. Turn the node about Y and it is an outboard motor.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatThruster {
    /// The force at full throttle. With floaters and the boat preset, a top speed of `v` takes
    /// `0.3 * mass * v`.
    #[export(range = (0.0, 10000.0, 1.0, or_greater, suffix = "N"))]
    #[init(val = MAX_THRUST.default)]
    pub max_thrust: f64,

    /// From -1, full astern, to 1, full ahead. Values beyond those act as -1 and 1.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[init(val = THROTTLE.default)]
    pub throttle: f64,

    /// The time that the thrust takes to go from nothing to full.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = SPOOL_TIME.default)]
    spool_time: f64,

    /// The propeller's diameter. It has full thrust when all of it is under water, and its wash
    /// over a [BoatRudder] is this wide.
    #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = DIAMETER.default)]
    pub diameter: f64,

    /// The share of full thrust that it has reached.
    spool: f32,
    force: Vec3,
    /// Its key among the jets, while it has one.
    jet: Option<(InstanceId, Option<InstanceId>)>,
    mount: Mount,
    warning_watch: WarningWatch,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatThruster {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        let node = || self.to_gd().upcast::<Node3D>();
        match what {
            N::ENTER_TREE | N::EXTENSION_RELOADED if in_editor() => {
                self.base_mut().set_process_internal(true)
            }
            N::INTERNAL_PROCESS => {
                let node = node();
                if self.warning_watch.is_due(node.get_process_delta_time()) {
                    let warnings = self.get_setup_warnings();
                    self.warning_watch.show(warnings, node.clone().upcast());
                    self.warning_watch.redraw_for([self.diameter; 3], node);
                }
            }
            N::ENTER_TREE => {
                let node = node();
                let attached = self.mount.attach(&node);
                self.base_mut().set_physics_process_internal(attached);
            }
            N::EXIT_TREE | N::DISABLED => self.idle(),
            N::INTERNAL_PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warning_watch.shown()
    }
}

#[godot_api]
impl BoatThruster {
    /// Returns the force of the last physics tick, in newtons along the world's axes.
    #[func]
    fn get_force(&self) -> Vector3 {
        self.force.engine()
    }

    /// Returns what the editor's warning triangle says about this thruster.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        let mut problems = Problems::default();
        let [max_thrust, _, _, diameter] = self.settings(&mut problems);
        mount::check(&self.base(), Some(0.5 * diameter), &mut problems);
        if let Some(body) = mount::body_above(&self.base()) {
            bearable(max_thrust, body.get_mass(), &mut problems);
            if body.try_cast::<BuoyantBody>().is_ok_and(|boat| boat.bind().wet_damping() >= CLINGING_DRAG) {
                let text = "Its body's underwater drag suits a crate, so it will hardly move. Give the body the boat \
                            or the ship drag preset.";
                problems.warn("drag", text);
            }
        }
        problems.texts()
    }
}

impl BoatThruster {
    fn settings(&self, problems: &mut Problems) -> [f32; 4] {
        // Two inputs added together often pass 1, which is no mistake.
        let throttle = if self.throttle.is_finite() { THROTTLE.mend(self.throttle) } else { self.throttle };
        [
            (MAX_THRUST, self.max_thrust),
            (THROTTLE, throttle),
            (SPOOL_TIME, self.spool_time),
            (DIAMETER, self.diameter),
        ]
        .map(|(limit, value)| problems.mend(limit, value) as f32)
    }

    fn idle(&mut self) {
        self.force = Vec3::ZERO;
        if let Some(key) = self.jet.take() {
            JETS.with_borrow_mut(|jets| jets.remove(&key));
        }
    }

    fn tick(&mut self) {
        let mut problems = Problems::default();
        let [max_thrust, throttle, spool_time, diameter] = self.settings(&mut problems);
        let mut mount = mem::take(&mut self.mount);
        let reading = (throttle != 0.0 || self.spool != 0.0).then(|| mount.read(&self.base_mut())).flatten();
        if let Some(at) = reading {
            self.spool = thruster::spool_towards(self.spool, throttle, spool_time, at.dt);
            let newtons = bearable(max_thrust, at.body.inertia.mass, &mut problems) * self.spool;
            self.force = -at.axes.z_axis * newtons * thruster::wet_share(at.depth, diameter);
            rigid::push(&at.node, self.force, at.position);

            let to_body = at.body.rotation.transpose();
            let jet =
                Jet::new(to_body * at.arm, to_body * self.force, to_body * at.motion, diameter, at.density);
            let key = (at.node.instance_id(), Some(self.base().instance_id()));
            JETS.with_borrow_mut(|jets| jets.insert(*self.jet.insert(key), jet));
        } else {
            self.idle();
        }
        mount.report(&self.base(), &problems);
        self.mount = mount;
    }
}

/// `max_thrust`, or with a warning the most that a body of that mass can take.
fn bearable(max_thrust: f32, mass: f32, problems: &mut Problems) -> f32 {
    let most = ABSURD_ACCELERATION * mass;
    if max_thrust > most {
        let text = format!(
            "{max_thrust} N would launch a body of {mass} kg, so it acts as {most} N. Give the body its real \
             mass, or lower max_thrust."
        );
        problems.warn("launch", text);
    }
    max_thrust.min(most)
}
