//! Advice on a boat's rig as a whole.

use std::sync::Mutex;

use buoyancy_core::sim::{SailingTrial, SailingVerdict, Trial, TrialLift};
use glam::Affine3A;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::BoatSail;
use crate::hull::RebuildPolicy;
use crate::nodes::body::BuoyantBody;
use crate::nodes::parts::mount::fitted_to;
use crate::nodes::parts::rudder::BoatRudder;
use crate::nodes::parts::thruster::check_driven_boat;
use crate::problems::Problems;
use crate::world::{check_wind, expected_wind};

/// m/s in which a boat is tried while its level's wind is not known: a gentle breeze.
const USUAL_WIND: f32 = 5.0;
/// The keel and the rudder that are advised, and the least keel that counts as one, as shares of the sails' area.
const KEEL_SHARE: f32 = 0.05;
const RUDDER_SHARE: f32 = 0.02;
const MIN_KEEL_SHARE: f32 = 0.01;
/// A mast stands upright if it is within 45° of the boat's Y.
const MIN_UPRIGHT_SHARE: f32 = 0.7;

/// A trial takes a while, and the editor asks several times a second.
#[derive(Default)]
pub(super) struct RigCheck(Mutex<Option<Box<(SailingTrial, SailingVerdict)>>>);

impl RigCheck {
    pub fn check(&self, sail: &Gd<BoatSail>, body: &Gd<RigidBody3D>, problems: &mut Problems) {
        let sails = fitted_to::<BoatSail>(body);
        if let Some((_, _, placement)) = sails.iter().find(|(node, ..)| node == sail) {
            check_axes(placement, problems);
        }
        let largest = sails.iter().rev().max_by(|a, b| a.1.area.total_cmp(&b.1.area));
        let boat = body.clone().try_cast::<BuoyantBody>().ok();
        let Some(mut boat) =
            boat.filter(|_| largest.is_some_and(|(node, part, _)| node == sail && part.area > 0.0))
        else {
            return;
        };
        let wind = expected_wind(&body.clone().upcast(), &boat.bind().water_choice());
        check_wind(wind, problems);
        check_driven_boat(&mut boat.bind_mut(), problems);
        let Some(bare) = boat.bind_mut().bare_trial(RebuildPolicy::OnceSettled) else { return };
        let trial = SailingTrial {
            boat: Trial { foils: BoatRudder::all_straight(body), ..bare },
            sails: sails.into_iter().map(|(_, sail, placement)| (sail, placement)).collect(),
            wind_speed: wind.filter(|wind| !wind.is_calm()).map_or(USUAL_WIND, |wind| wind.gust_speed()),
        };
        let has_foils = check_foils(&trial, problems);
        let is_on_floaters = matches!(trial.boat.lift, TrialLift::Floaters(..));
        let (wind_speed, verdict) = (trial.wind_speed, self.verdict(trial));
        let (outcome, remedy) = match verdict {
            SailingVerdict::Capsizes => (
                "capsize the boat, or lay it on its side",
                "Make the sails smaller or lower, or lower the body's center_of_mass, or give it more mass",
            ),
            SailingVerdict::RoundsUp if has_foils => (
                "overpower the rudder, and turn the boat into the wind",
                "Move the sails ahead or the keel astern, or make the rudder larger or the sails smaller",
            ),
            SailingVerdict::BearsAway if has_foils => (
                "overpower the rudder, and turn the boat away from the wind",
                "Move the sails astern or the keel ahead, or make the rudder larger",
            ),
            SailingVerdict::Crawls if is_on_floaters => (
                "hardly move the boat",
                "Make them larger, or give the body less drag: the ship preset suits a boat of a tonne or more",
            ),
            SailingVerdict::Crawls => ("hardly move the boat", "Make them larger, or the body lighter"),
            _ => return,
        };
        problems.warn("rig", format!("In {wind_speed:.1} m/s of wind, the sails will {outcome}. {remedy}."));
    }

    fn verdict(&self, trial: SailingTrial) -> SailingVerdict {
        let mut known = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        known.take_if(|known| known.0 != trial);
        known.get_or_insert_with(|| Box::new((trial.clone(), trial.verdict()))).1
    }
}

fn check_axes(placement: &Affine3A, problems: &mut Problems) {
    if placement.matrix3.y_axis.y.min(placement.matrix3.z_axis.z) < MIN_UPRIGHT_SHARE {
        let text = "It is turned, so it will be trimmed wrongly. Point its Y up the mast and its -Z ahead, and turn only \
                    its children.";
        problems.warn("axes", text);
    }
}

/// Returns whether it has both a keel and a rudder.
fn check_foils(trial: &SailingTrial, problems: &mut Problems) -> bool {
    let area = trial.sail_area();
    let (has_keel, has_rudder) = (trial.keel_area() >= MIN_KEEL_SHARE * area, trial.rudder_area() > 0.0);
    if !has_keel {
        let text = format!(
            "The boat has no keel to match its sails, so it will slide sideways and hardly sail upwind. Put a BoatRudder \
             of {:.2} m² under the hull, below the sails, and leave it straight.",
            KEEL_SHARE * area
        );
        problems.warn("keel", text);
    }
    if !has_rudder {
        let text = format!(
            "The boat has no rudder, so it cannot hold a course. Put a BoatRudder of {:.2} m² under the stern.",
            RUDDER_SHARE * area
        );
        problems.warn("rudder", text);
    }
    has_keel && has_rudder
}
