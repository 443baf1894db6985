//! The `BoatWake` class.

use buoyancy_core::parts::WakeMaker;
use buoyancy_core::parts::wake::{FOAM, SPRAY, WAVE_SCALE};
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::mount::{Mount, PartNode};
use crate::engine::settings::{in_editor, shown_ticks};
use crate::problems::Problems;
use crate::render::SprayView;
use crate::world::{WATER_GROUP, WaterNode, World};

/// Makes a boat leave a wake, a trail of foam and spray.
///
/// Put it anywhere inside a [BuoyantBody], with either lift model. It needs no settings, since it works
/// from the hull's own waterline and speed. The waves are real: they are in the queries of the
/// [BuoyancyWater], and rock other bodies. On any other water there is only the spray. Hiding the node
/// hides only the spray.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BoatWake {
    /// Times the true height of the waves, as far as they can grow without breaking. At 0 the boat
    /// disturbs no other body.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = WAVE_SCALE.default)]
    wave_scale: f64,

    /// How much foam there is in the trail, along the hull and behind the propellers.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = FOAM.default)]
    foam: f64,

    /// How much spray is drawn. Set it to 0 to draw your own from [method get_spray_strength] and
    /// [method get_slam_strength], which it does not change.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = SPRAY.default)]
    spray: f64,

    mount: Mount<WakeMaker>,
    view: Option<SprayView>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BoatWake {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::INTERNAL_PROCESS if !in_editor() => return self.on_main_thread(Self::draw),
            N::ENTER_TREE => self.on_main_thread(Self::ask_for_frames),
            N::EXIT_WORLD | N::DISABLED => {
                self.view = None;
                self.mount.part.lock().part.reset();
            }
            _ => {}
        }
        self.handle(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mount.warning_watch.shown()
    }
}

#[godot_api]
impl BoatWake {
    /// Returns how hard the bow throws spray, from 0 to 1 and in proportion to the boat's size. Like the
    /// other strengths, it rises at once and falls over a fifth of a second, so it can set a sound's volume.
    #[func]
    fn get_spray_strength(&self) -> f64 {
        self.mount.part.lock().part.strengths().spray.into()
    }

    /// Returns how hard the hull comes down on the water, from 0 to 1, as on landing from a jump.
    #[func]
    fn get_slam_strength(&self) -> f64 {
        self.mount.part.lock().part.strengths().slam.into()
    }

    /// Returns how hard the boat's [BoatThruster]s churn the surface, from 0 to 1.
    #[func]
    fn get_wash_strength(&self) -> f64 {
        self.mount.part.lock().part.strengths().wash.into()
    }

    /// Returns what the editor's warning triangle says about this node.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn set_wave_scale(&mut self, value: f64) {
        self.edit(|wake| wake.wave_scale = value);
    }

    #[func]
    fn set_foam(&mut self, value: f64) {
        self.edit(|wake| wake.foam = value);
    }

    #[func]
    fn set_spray(&mut self, value: f64) {
        self.edit(|wake| wake.spray = value);
    }
}

impl BoatWake {
    fn draw(&mut self, world: &World) {
        let (node, slot) = (self.to_gd().upcast::<Node3D>(), self.mount.part.lock());
        let spray = slot.part.spray();
        if node.is_inside_tree() && (self.view.is_some() || !spray.is_empty()) {
            let view = self.view.get_or_insert_with(|| SprayView::new(&node, &world.assets));
            view.update(
                spray,
                (shown_ticks(&node) * world.clock.tick(&node).dt) as f32,
                node.is_visible_in_tree(),
            );
        }
    }
}

impl PartNode for BoatWake {
    type Part = WakeMaker;

    fn mount(&self) -> &Mount<WakeMaker> {
        &self.mount
    }

    fn mount_mut(&mut self) -> &mut Mount<WakeMaker> {
        &mut self.mount
    }

    fn configure(&self, maker: &mut WakeMaker, problems: &mut Problems) {
        maker.wave_scale = problems.clamp(WAVE_SCALE, self.wave_scale) as f32;
        maker.foam = problems.clamp(FOAM, self.foam) as f32;
        maker.spray_amount = problems.clamp(SPRAY, self.spray) as f32;
    }

    fn drawn_settings(&self) -> [f64; 3] {
        [0.0; 3]
    }

    fn check_body(maker: &WakeMaker, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        if is_running || !body.is_inside_tree() {
            return;
        }
        let nodes = body.get_tree().get_nodes_in_group(WATER_GROUP);
        let waters: Vec<_> =
            nodes.iter_shared().filter_map(|node| node.try_dynify::<dyn WaterNode>().ok()).collect();
        let floats_it = |water: &DynGd<Node, dyn WaterNode>| {
            water.clone().dyn_bind_mut().float_mask() & body.get_collision_layer() != 0
        };
        if !body.is_class("BuoyantBody") && !waters.iter().any(floats_it) {
            let text = "Its body does not float, so it has no waterline to make a wake from. Make the body a \
                        BuoyantBody, or tick its layer in the water's float_mask.";
            problems.warn("no lift", text);
        }
        let chosen = body.get("water_height_node").try_to::<NodePath>().ok().filter(|path| !path.is_empty());
        let is_other_water = match chosen {
            Some(path) => {
                body.get_node_or_null(&path).is_some_and(|node| node.try_dynify::<dyn WaterNode>().is_err())
            }
            None => waters.is_empty() && !nodes.is_empty(),
        };
        if is_other_water && (maker.wave_scale > 0.0 || maker.foam > 0.0) {
            let text = "The body's water is not a BuoyancyWater or a BuoyancyRiver, so there will be spray, but no waves or foam. Use \
                        one of those, or set wave_scale and foam to 0.";
            problems.warn("other water", text);
        }
        if body.find_children_ex("*").type_("BoatWake").owned(false).done().len() > 1 {
            problems.warn(
                "several",
                "Its body has more than one BoatWake, and only one works. Remove the others.",
            );
        }
    }
}
