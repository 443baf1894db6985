//! The methods of `BuoyantBody` that predict its drag and speed. They read its thrusters and rudders,
//! and those depend on the body's module, so they cannot be in it.

use buoyancy_core::sim::Trial;
use godot::prelude::*;

use super::body::BuoyantBody;
use super::parts::{BoatRudder, BoatThruster, fitted_to};
use crate::hull::RebuildPolicy;
use crate::problems::Problems;

#[godot_api(secondary)]
impl BuoyantBody {
    /// Returns the drag, in newtons, that the body would meet at a steady `speed` through flat water.
    /// A negative speed is astern. It includes rudders, held straight, and the trim that the thrusters
    /// cause, and works with either lift model. Each call takes about 2 ms, so keep the answer.
    #[func]
    fn get_resistance(&mut self, speed: f64) -> f64 {
        if speed.is_nan() || speed.abs() > Trial::MAX_SPEED.into() {
            let (mut problems, most) = (Problems::default(), Trial::MAX_SPEED);
            let text = format!(
                "get_resistance was asked about {speed:?} m/s, so it gave 0. Pass -{most} to {most}."
            );
            problems.error("speed", text);
            self.report(&problems);
            return 0.0;
        }
        self.predict("get_resistance", |trial| trial.tow(speed as f32).resistance)
    }

    /// Returns the m/s that the body would reach from rest on flat water, with each [BoatThruster] that
    /// points ahead at full throttle. Each call takes about 30 ms.
    #[func]
    fn get_top_speed(&mut self) -> f64 {
        self.predict("get_top_speed", Trial::top_speed)
    }
}

impl BuoyantBody {
    /// A copy of the boat and its parts for predicting its speed. `None` if nothing holds it up.
    pub fn trial(&mut self, policy: RebuildPolicy) -> Option<Trial> {
        let (bare, node) = (self.bare_trial(policy)?, self.to_gd().upcast());
        let thrusters = fitted_to::<BoatThruster>(&node)
            .into_iter()
            .map(|(_, thruster, placement)| (thruster, placement))
            .filter(|(_, placement)| Trial::is_driving(placement))
            .collect();
        Some(Trial { foils: BoatRudder::all_straight(&node), thrusters, ..bare })
    }

    fn predict(&mut self, method: &str, ask: impl FnOnce(&Trial) -> f32) -> f64 {
        let trial = self.may_read_scene(method).then(|| self.trial(RebuildPolicy::AtOnce)).flatten();
        trial.as_ref().map_or(0.0, ask).into()
    }
}
