//! Tells whether a boat can carry its sails, by sailing a copy of it over flat water.
//!
//! The copy runs the same ticks as the boat in a game. It is held on each course while it gathers way, and then
//! left to its rudder. A verdict takes some milliseconds.

use glam::{Affine3A, Vec3};

use super::Trial;
use crate::parts::{Rudder, Sail};
use crate::water::Water;
use crate::wind::Wind;

/// Degrees off the true wind. The first heels a boat most, and the second is the hardest to steer.
const COURSES: [f32; 2] = [65.0, 110.0];
/// Ticks for which it is held, and then steered.
const PHASES: [usize; 2] = [480, 720];
/// While it is held, it gains speed this many times as fast. A heavy ship would take minutes.
const HASTE: f32 = 4.0;
/// Radians: the helm's full lock, just short of the stall; the error at which the course is lost; and the heel at
/// which a boat is as good as over: 49°. It may get no farther, since its sails then spill their wind.
const FULL_LOCK: f32 = 0.45;
const LOST_ANGLE: f32 = 0.5;
const CAPSIZED_ANGLE: f32 = 0.85;
/// A boat crawls below this share of both the wind's speed and its own [`Trial::wave_speed`].
const CRAWLING_SHARE: f32 = 0.15;
/// A foil counts as upright if its blade faces within 60° of straight across the boat.
const MIN_UPRIGHT_SHARE: f32 = 0.5;
/// A foil is a rudder if it is this share of the boat's length astern of its centre of mass.
const RUDDER_PLACE: f32 = 0.25;

/// A boat with its sails set.
#[derive(Clone, Debug, PartialEq)]
pub struct SailingTrial {
    /// Its thrusters are not used.
    pub boat: Trial,
    /// With where they are.
    pub sails: Vec<(Sail, Affine3A)>,
    /// m/s.
    pub wind_speed: f32,
}

/// What becomes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SailingVerdict {
    /// It holds its courses, or it does not float at all.
    Sails,
    /// It is blown over, or onto its side.
    Capsizes,
    /// It turns into the wind against full rudder.
    RoundsUp,
    /// It turns away from the wind against full rudder.
    BearsAway,
    /// It holds its courses, but far more slowly than any real boat would.
    Crawls,
}

impl SailingTrial {
    /// m² of all sails together.
    pub fn sail_area(&self) -> f32 {
        self.sails.iter().map(|(sail, _)| sail.area).sum()
    }

    /// m² of the upright foils that are not at the stern.
    pub fn keel_area(&self) -> f32 {
        self.upright_area(false)
    }

    /// m² of those that are.
    pub fn rudder_area(&self) -> f32 {
        self.upright_area(true)
    }

    /// A boat with no rudder is held on its courses throughout.
    pub fn verdict(&self) -> SailingVerdict {
        let speeds: Result<Vec<_>, _> =
            COURSES.into_iter().map(|course| self.sail(course.to_radians())).collect();
        let least = CRAWLING_SHARE * self.wind_speed.min(self.boat.wave_speed());
        match speeds {
            Ok(speeds) if speeds.iter().all(|&speed| speed < least) => SailingVerdict::Crawls,
            Ok(_) => SailingVerdict::Sails,
            Err(verdict) => verdict,
        }
    }

    fn upright_area(&self, is_astern: bool) -> f32 {
        let foils =
            self.boat.foils.iter().filter(|(_, placement)| self.is_astern(placement) == Some(is_astern));
        foils.map(|(rudder, _)| rudder.foil().area).sum()
    }

    /// `None` for a foil that is not upright.
    fn is_astern(&self, placement: &Affine3A) -> Option<bool> {
        let is_upright = placement.matrix3.x_axis.x.abs() > MIN_UPRIGHT_SHARE;
        let offset = placement.translation.z - self.boat.center_of_mass.z;
        is_upright.then(|| offset > RUDDER_PLACE * self.boat.size().z)
    }

    /// With the wind that many radians off the port bow. Returns the m/s that it ends with, or what has stopped it.
    fn sail(&self, course: f32) -> Result<f32, SailingVerdict> {
        let dt = self.boat.tick_length();
        let (mut boat, true) = self.boat.launch(Vec3::ONE, dt) else { return Err(SailingVerdict::Sails) };
        for &(mut sail, placement) in &self.sails {
            (sail.hoist, sail.auto_trim) = (1.0, true);
            boat.vessel.add_part(Box::new(sail), placement);
        }
        let wind = Vec3::Z.rotate_y(course) * self.wind_speed;
        let (mut water, is_steered) =
            (Water { density: self.boat.density, ..Water::flat(0.0) }, self.rudder_area() > 0.0);
        // The seconds for which the helm looks ahead, so as not to overshoot.
        let foresight = self.boat.size().z / self.boat.wave_speed();
        boat.body.linear_velocity.z = -(0.3 * self.wind_speed).min(0.2 * self.boat.wave_speed());

        for tick in 0..PHASES.iter().sum() {
            // The wind rises gently, since a sudden one would roll it farther than it will lie.
            boat.wind = Wind::steady(wind * (0.5 + tick as f32 / PHASES[0] as f32).min(1.0));
            let Vec3 { x, z, .. } = boat.body.rotation.z_axis;
            let (to_port, speed) = (x.atan2(z), boat.body.linear_velocity.z);
            let helm =
                (4.0 * (to_port + foresight * boat.body.angular_velocity.y)).clamp(-FULL_LOCK, FULL_LOCK);
            for (index, (rudder, placement)) in self.boat.foils.iter().enumerate() {
                if let Some(part) =
                    boat.vessel.part_mut(index).filter(|_| self.is_astern(placement) == Some(true))
                {
                    *part = Rudder::new(rudder.foil().area, helm * placement.matrix3.y_axis.y.signum());
                }
            }
            boat.tick(&mut water, dt);
            if tick < PHASES[0] {
                let velocity = &mut boat.body.linear_velocity;
                velocity.z += ((HASTE - 1.0) * (velocity.z - speed)).clamp(-dt, dt);
            }
            if tick < PHASES[0] || !is_steered {
                boat.body.angular_velocity.y = 0.0;
                boat.body.rotation = glam::Mat3::from_rotation_y(-to_port) * boat.body.rotation;
            }

            if boat.body.rotation.y_axis.y < CAPSIZED_ANGLE.cos() {
                return Err(SailingVerdict::Capsizes);
            } else if to_port.abs() > LOST_ANGLE {
                return Err(if to_port > 0.0 { SailingVerdict::RoundsUp } else { SailingVerdict::BearsAway });
            }
        }
        Ok(-boat.body.linear_velocity.z)
    }
}
