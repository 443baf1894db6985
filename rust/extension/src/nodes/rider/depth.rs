//! How deep a character's feet are in the water.

use buoyancy_core::water::{Query, Samples};
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::problems::Problems;
use crate::world::{Tick, WaterLink, World};

#[derive(Default)]
pub struct DepthGauge {
    /// The boat that was last ridden, and its water.
    boat: Option<InstanceId>,
    boat_water: WaterLink,
    group_water: WaterLink,
    samples: Samples,
}

impl DepthGauge {
    pub fn new(character: &Gd<CharacterBody3D>) -> Self {
        let mut gauge = Self::default();
        gauge.group_water.use_group(character);
        gauge
    }

    /// Metres down in the water of `last_boat`, or unless the character `is_aboard`, in any water of
    /// the group. It may call a user's water method.
    pub fn measure(
        &mut self,
        world: &World,
        tick: Tick,
        feet: Vec3,
        last_boat: Option<Gd<BuoyantBody>>,
        is_aboard: bool,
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
        for water in
            [Some(&mut self.boat_water), (!is_aboard).then_some(&mut self.group_water)].into_iter().flatten()
        {
            self.samples.reset(1);
            water.sample(&world.waters, tick, (Query::point(feet), &mut self.samples), false, &mut ignored);
            depth = depth.max(self.samples.points[0].depth);
        }
        let keeps_dry = |mut boat: Gd<BuoyantBody>| {
            boat.is_instance_valid() && boat.bind_mut().keeps_dry(feet + Vec3::Y * depth).unwrap_or(is_aboard)
        };
        if depth > 0.0 && last_boat.is_some_and(keeps_dry) { 0.0 } else { depth }
    }
}
