//! The `BuoyancyShelter` class.

use buoyancy_core::water::Shelter;
use glam::{Vec2, Vec3Swizzles};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::{check_level, invalidate_registry};
use crate::engine::calls::defer;
use crate::engine::convert::ToGlam;
use crate::engine::settings::in_editor;
use crate::problems::{Problems, Reporter, WarningWatch};
use crate::world::{Feature, WATER_GROUP, World, is_prefab};

/// A rectangle in which the waves are lower, such as a harbour or a cove.
///
/// It acts on every [BuoyancyWater] above or below it, and may be moved and tweened. Wakes and ripples keep their
/// height. Where shelters overlap, the calmest counts.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BuoyancyShelter {
    /// The extent along the node's X and Z, centred on the node. It turns with the node about Y, and ignores its scale.
    #[export]
    #[var(set, hint = RANGE, hint_string = "0,1000,0.01,or_greater,hide_slider,suffix:m")]
    #[init(val = Vector2::new(Shelter::SIZE[0].default as f32, Shelter::SIZE[1].default as f32))]
    size: Vector2,

    /// How far outside [member size] the waves take to come back. Make it at least five times their height, or the edge
    /// is a slope that boats slide down.
    #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Shelter::FALLOFF.default)]
    falloff: f64,

    /// What the waves' height is multiplied by within [member size]. At 0 the water is flat, and boats can sleep. Above 1
    /// it is rougher than the open sea.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = Shelter::WAVE_SCALE.default)]
    wave_scale: f64,

    reporter: Reporter,
    warning_watch: WarningWatch,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BuoyancyShelter {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::ENTER_TREE | N::EXTENSION_RELOADED => {
                let mut node = self.base_mut();
                // The local notice comes at once. The other comes later, but also when a parent moves.
                node.set_notify_local_transform(true);
                node.set_notify_transform(true);
                node.set_process_internal(in_editor());
                drop(node);
                self.publish();
            }
            N::TRANSFORM_CHANGED | N::LOCAL_TRANSFORM_CHANGED => self.publish(),
            N::EXIT_TREE => self.share(None),
            N::INTERNAL_PROCESS if self.warning_watch.is_due(self.to_gd().get_process_delta_time()) => {
                let node = self.to_gd().upcast::<Node3D>();
                self.warning_watch.show(self.setup_problems().texts(), node.clone().upcast());
                self.warning_watch.redraw_for([self.size.x.into(), self.size.y.into(), self.falloff], node);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }
}

#[godot_api]
impl BuoyancyShelter {
    /// Returns what the editor's warning triangle says about this shelter.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.setup_problems().texts()
    }

    #[func]
    fn set_size(&mut self, size: Vector2) {
        self.size = size;
        self.publish();
    }

    #[func]
    fn set_falloff(&mut self, metres: f64) {
        self.falloff = metres;
        self.publish();
    }

    #[func]
    fn set_wave_scale(&mut self, scale: f64) {
        self.wave_scale = scale;
        self.publish();
    }
}

impl BuoyancyShelter {
    /// As it acts, in its own space.
    pub fn read(&self, problems: &mut Problems) -> Shelter {
        let size =
            [0, 1].map(|axis| problems.clamp(Shelter::SIZE[axis], self.size.to_array()[axis].into()) as f32);
        Shelter {
            center: Vec2::ZERO,
            axis: Vec2::X,
            size: size.into(),
            falloff: problems.clamp(Shelter::FALLOFF, self.falloff) as f32,
            wave_scale: problems.clamp(Shelter::WAVE_SCALE, self.wave_scale) as f32,
        }
    }

    fn publish(&mut self) {
        let node = self.to_gd();
        if !node.is_inside_tree() {
            return;
        } else if World::get().is_none() {
            return defer(&node, |mut shelter| shelter.bind_mut().publish());
        }
        let (mut problems, pose) = (Problems::default(), node.get_global_transform());
        let (center, axis) = (pose.origin.glam().xz(), pose.basis.col_a().glam().xz().normalize_or(Vec2::X));
        self.share(Some(Shelter { center, axis, ..self.read(&mut problems) }).filter(|_| center.is_finite()));
        if !in_editor() {
            self.reporter.report_for(&node, &problems);
        }
    }

    fn share(&self, shelter: Option<Shelter>) {
        World::get()
            .into_iter()
            .for_each(|world| world.land.set(&self.to_gd().upcast(), shelter.map(Feature::Shelter)));
        invalidate_registry();
    }

    fn setup_problems(&self) -> Problems {
        let (node, mut problems) = (self.to_gd().upcast::<Node3D>(), Problems::default());
        self.read(&mut problems);
        check_level(&node, "A shelter", &mut problems);
        if node.is_inside_tree() && !is_prefab(&node.clone().upcast()) {
            let waters = node.get_tree().get_nodes_in_group(WATER_GROUP);
            if !waters.iter_shared().any(|water| water.is_class("BuoyancyWater")) {
                let text = "The level has no BuoyancyWater, so there are no waves for it to calm. Add one; it does not act \
                            on other oceans.";
                problems.warn("no water", text);
            }
        }
        problems
    }
}
