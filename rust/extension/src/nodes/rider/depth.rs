//! How deep a character's feet are in the water.

use buoyancy_core::water::{Query, Samples};
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;
use crate::world::{Tick, WaterChoice, WaterLink, World};

#[derive(Default)]
pub struct DepthGauge {
    /// The boat that was last ridden, and its water.
    boat: Option<InstanceId>,
    boat_water: WaterLink,
    /// The water that the rider names, or else any of the group. `None` until it has been chosen.
    own_water: Option<WaterLink>,
    is_named: bool,
    samples: Samples,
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
        self.is_named = !choice.path.is_empty();
        self.own_water.get_or_insert_default().refresh_from(choice, rider, character, problems);
    }

    /// Metres down in the water of `last_boat`, or in the rider's own. A character that `is_aboard` is in no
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
        match last_boat.clone() {
            Some(mut boat) if is_stale => {
                let choice = boat.bind_mut().water_choice();
                self.boat_water.refresh(&choice, &boat.upcast(), &mut ignored);
            }
            Some(_) => {}
            None => self.boat_water = WaterLink::default(),
        }
        let mut depth = 0.0f32;
        let own_water =
            self.own_water.as_mut().filter(|_| self.is_named || !is_aboard).map(|water| (water, problems));
        for (water, problems) in own_water.into_iter().chain([(&mut self.boat_water, &mut ignored)]) {
            self.samples.reset(1);
            water.sample(&world.waters, tick, (Query::point(feet), &mut self.samples), false, problems);
            depth = depth.max(self.samples.points[0].depth);
        }
        let keeps_dry = |mut boat: Gd<BuoyantBody>| {
            boat.is_instance_valid() && boat.bind_mut().keeps_dry(feet + Vec3::Y * depth).unwrap_or(is_aboard)
        };
        if depth > 0.0 && last_boat.is_some_and(keeps_dry) { 0.0 } else { depth }
    }
}
