//! Keeps a water's map of its seabed.

use std::sync::Arc;

use buoyancy_core::water::{PlacedSeabed, SeabedError};
use godot::prelude::*;

use super::{BuoyancyWater, invalidate_registry};
use crate::engine::calls::defer;
use crate::engine::nodes;
use crate::engine::settings::in_editor;
use crate::hull::terrain::{self, SeabedReading};
use crate::problems::Problems;
use crate::world::{self, World};

/// Metres by which the level may have changed while the shore is still found at the old one. Surf then does not jump at a
/// new reading, and peers agree on it at whatever tide they read.
const MAX_TIDE: f32 = 4.0;

#[derive(Default)]
pub struct SeabedKeeper {
    pub map: Option<PlacedSeabed>,
    /// The node that the map moves with.
    root: Option<InstanceId>,
    /// Whether a reading is to start on the next frame.
    is_due: bool,
    reading: Option<(SeabedReading, InstanceId)>,
    /// The water's level, from the root, at which the shore was first found.
    shore_level: Option<f32>,
    fault: Option<SeabedError>,
    /// In the editor: the shapes as they were last read, and the level then.
    seen: Option<(Option<u64>, f32)>,
    listener: Option<Gd<BuoyancyInternalSeabedListener>>,
}

/// What the tree's `process_frame` is connected to. Unlike a node's own frames, that comes in a pause too, as behind a
/// loading screen.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = RefCounted)]
struct BuoyancyInternalSeabedListener {
    water: InstanceId,
}

#[godot_api]
impl BuoyancyInternalSeabedListener {
    #[func]
    fn on_frame(&self) {
        nodes::living::<BuoyancyWater>(self.water)
            .into_iter()
            .for_each(|mut water| water.bind_mut().work_on_seabed());
    }
}

impl SeabedKeeper {
    pub fn is_busy(&self) -> bool {
        self.is_due || self.reading.is_some()
    }

    /// Moves the map with its node.
    pub fn follow(&mut self) {
        if let Some(((_, origin), root)) = self.map.as_mut().zip(self.root.and_then(nodes::living)) {
            *origin = Some(terrain::origin_of(&root)).filter(|origin| origin.is_finite()).unwrap_or(*origin);
        }
    }

    /// For a water that leaves the tree. What it was reading, it reads when it comes back.
    pub fn suspend(&mut self) {
        self.is_due |= self.reading.take().is_some();
    }
}

#[godot_api(secondary)]
impl BuoyancyWater {
    /// Reads [member seabed] again, after its shapes have changed. That takes some frames, and ends with
    /// [signal seabed_updated]. Until then the old bottom holds.
    #[func]
    fn update_seabed(&mut self) {
        if self.seabed.is_empty() {
            self.refuse(
                "update_seabed",
                "update_seabed did nothing, since seabed is empty. Point that at the terrain.",
            );
        }
        self.order_seabed();
    }

    /// Returns `true` while [member seabed] is being read.
    #[func]
    fn is_updating_seabed(&mut self) -> bool {
        self.seabed_keeper.is_busy()
    }
}

impl BuoyancyWater {
    /// Has the seabed read, once every node has had its `_ready`.
    pub(super) fn order_seabed(&mut self) {
        let keeper = &mut self.seabed_keeper;
        (keeper.is_due, keeper.reading, keeper.fault) = (!self.seabed.is_empty(), None, None);
        if !keeper.is_due {
            (keeper.map, keeper.seen, keeper.shore_level) = (None, None, None);
            return invalidate_registry();
        }
        // Twice, since CSG shapes build themselves in a deferred call of their own.
        defer(&self.to_gd(), |water| defer(&water, |mut water| water.bind_mut().work_on_seabed()));
    }

    /// For a water that enters the tree. One that has only been given another parent keeps its map.
    pub(super) fn resume_seabed(&mut self) {
        let keeper = &self.seabed_keeper;
        let has_lost_root = keeper.root.and_then(nodes::living::<Node>).is_none();
        if !self.seabed.is_empty() && (keeper.is_due || has_lost_root) {
            self.order_seabed();
        }
    }

    /// For the editor: reads the seabed again if the terrain has been edited.
    pub(super) fn watch_seabed(&mut self) {
        if !self.seabed.is_empty() && !self.seabed_keeper.is_busy() {
            let shapes = self.seabed_root().and_then(|root| terrain::fingerprint(&root, world::hulls()));
            let seen = Some((shapes, self.placement.origin.y));
            if std::mem::replace(&mut self.seabed_keeper.seen, seen) != seen {
                self.order_seabed();
            }
        }
    }

    pub(super) fn check_seabed(&self, problems: &mut Problems) {
        let (cause, remedy) = match self.seabed_keeper.fault {
            _ if self.seabed.is_empty() || !self.base().is_inside_tree() => return,
            _ if self.seabed_root().is_none() => {
                ("leads to no node".into(), "Pick the terrain, or clear the path")
            }
            Some(fault @ SeabedError::Empty) => (
                fault.to_string(),
                "Pick a StaticBody3D, or a node above one. If a script makes the shapes later, call update_seabed() then",
            ),
            Some(fault) => (fault.to_string(), "Pick a node that holds only the ground near the player"),
            None => return,
        };
        let setting = format!("seabed (\"{}\")", self.seabed);
        problems.warn(&setting, format!("{setting} {cause}, so the water is deep everywhere. {remedy}."));
    }

    fn seabed_root(&self) -> Option<Gd<Node>> {
        nodes::find(&self.base(), &self.seabed).filter(|root| root.is_inside_tree())
    }

    fn work_on_seabed(&mut self) {
        let Some(world) =
            World::get().filter(|_| self.seabed_keeper.is_busy() && self.base().is_inside_tree())
        else {
            return;
        };
        if std::mem::take(&mut self.seabed_keeper.is_due) {
            self.read_placement();
            let (root, height, keeper) =
                (self.seabed_root(), self.placement.origin.y, &mut self.seabed_keeper);
            keeper.reading = root.map(|root| {
                let level = height - terrain::origin_of(&root).y;
                keeper
                    .shore_level
                    .take_if(|old| in_editor() || (*old - level).abs() > MAX_TIDE || old.is_nan());
                let level = *keeper.shore_level.get_or_insert(level);
                (SeabedReading::start(&root, level, world.wave_gravity()), root.instance_id())
            });
            self.listen_for_frames();
        }
        let keeper = &mut self.seabed_keeper;
        let outcome = match &mut keeper.reading {
            Some((reading, _)) => match reading.work() {
                None => return,
                outcome => outcome,
            },
            None => None,
        };
        keeper.root = keeper.reading.take().map(|(_, root)| root);
        keeper.fault = outcome.as_ref().and_then(|outcome| outcome.as_ref().err()).copied();
        let has_root = keeper.root.and_then(nodes::living::<Node>).is_some();
        keeper.map =
            outcome.and_then(Result::ok).filter(|_| has_root).map(|map| (Arc::new(map), Default::default()));
        keeper.follow();
        invalidate_registry();

        let mut problems = Problems::default();
        self.check_seabed(&mut problems);
        self.report(&problems);
        if !in_editor() {
            // Deferred, since a handler may free the water.
            defer(&self.to_gd(), |mut water| _ = water.emit_signal("seabed_updated", &[]));
        }
    }

    fn listen_for_frames(&mut self) {
        if self.seabed_keeper.listener.is_none() {
            let listener =
                Gd::from_object(BuoyancyInternalSeabedListener { water: self.base().instance_id() });
            self.base().get_tree().connect("process_frame", &listener.callable("on_frame"));
            self.seabed_keeper.listener = Some(listener);
        }
    }
}
