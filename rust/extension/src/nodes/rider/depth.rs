//! How deep a character's feet are in the water.

use buoyancy_core::WaterSample;
use buoyancy_core::water::{Query, Samples};
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;
use crate::world::{Tick, WaterChoice, WaterLink, World, water_inside};

/// Metres above the soles at which a character is inside a hull or not. The soles themselves lie on its skin.
const FOOT_HEIGHT: f32 = 0.1;
const KNEE_HEIGHT: f32 = 0.5;
/// Metres by which a floor may lie below both the hull and the sea.
const MAX_WADING: f32 = 1.0;

#[derive(Default)]
pub struct DepthGauge {
    /// The boat that was last ridden, and its water.
    boat: Option<InstanceId>,
    boat_water: WaterLink,
    /// The water that the rider names, or else any of the group. `None` until it has been chosen.
    own_water: Option<WaterLink>,
    is_named: bool,
    /// The character's World3D.
    space: Option<InstanceId>,
    samples: Samples,
    /// m/s of the water that the feet were last found in.
    pub velocity: Vec3,
}

impl DepthGauge {
    /// Whether [`Self::choose_water`] is due.
    pub fn is_stale(&self, tick: Tick, character: &Gd<CharacterBody3D>) -> bool {
        self.own_water.is_none() || (self.is_named && tick.is_refresh_for(character.instance_id()))
    }

    pub fn choose_water(
        &mut self,
        choice: &WaterChoice,
        rider: &Gd<Node>,
        character: &Node3D,
        problems: &mut Problems,
    ) {
        self.space = character.get_world_3d().map(|world| world.instance_id());
        self.is_named = !choice.path.is_empty();
        self.own_water.get_or_insert_default().refresh_from(choice, rider, character, problems);
    }

    /// Metres down in the water of `last_boat`, or in the rider's own, or inside a hull in the water that is in there. A character that `is_aboard` is in no
    /// other water of the group. It may call a user's water method.
    pub fn measure(
        &mut self,
        world: &World,
        tick: Tick,
        feet: Vec3,
        last_boat: Option<Gd<BuoyantBody>>,
        is_aboard: bool,
        problems: &mut Problems,
    ) -> f32 {
        // The boat reports what is wrong with its own water.
        let (mut ignored, id) = (Problems::default(), last_boat.as_ref().map(Gd::instance_id));
        let is_stale =
            std::mem::replace(&mut self.boat, id) != id || id.is_some_and(|id| tick.is_refresh_for(id));
        match last_boat {
            Some(mut boat) if is_stale => {
                let choice = boat.bind_mut().water_choice();
                self.boat_water.refresh(&choice, &boat.upcast(), &mut ignored);
            }
            Some(_) => {}
            None => self.boat_water = WaterLink::default(),
        }
        let mut sea = WaterSample::DRY;
        let own_water =
            self.own_water.as_mut().filter(|_| self.is_named || !is_aboard).map(|water| (water, problems));
        for (water, problems) in own_water.into_iter().chain([(&mut self.boat_water, &mut ignored)]) {
            self.samples.reset(1);
            water.sample(&world.waters, tick, (Query::point(feet), &mut self.samples), false, problems);
            if self.samples.points[0].depth > sea.depth {
                sea = self.samples.points[0];
            }
        }
        let depth_inside = |rise: f32| {
            let raised = WaterSample { depth: sea.depth - rise, ..sea };
            Some(water_inside(self.space, feet + Vec3::Y * rise, raised)?.depth + rise)
        };
        let inside = match depth_inside(FOOT_HEIGHT) {
            // A compartment's box may start a little above the floor.
            Some(depth) => Some(depth_inside(KNEE_HEIGHT).map_or(depth, |at_knee| depth.max(at_knee))),
            // A deck's collider may lie a little below its model. Someone aboard is then told by the sea's surface.
            None if is_aboard && (0.0..MAX_WADING).contains(&sea.depth) => depth_inside(sea.depth),
            None => None,
        };
        self.velocity = if inside.is_none() && sea.is_wet() { sea.velocity } else { Vec3::ZERO };
        inside.unwrap_or(sea.depth).max(0.0)
    }
}
