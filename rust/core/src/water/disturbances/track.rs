//! Where a boat has been, as a chain of straight legs.
//!
//! A wave knows nothing of what the boat did before or after it was made. So each leg stands for a boat
//! that holds that leg's course and speed for ever, and gives only the waves which that boat made
//! during the leg. Neighbouring legs overlap and fade into one another. On a straight run they add up to
//! Kelvin's wake exactly; in a turn the wake bends, and after a stop its waves run on.

use std::collections::VecDeque;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::kelvin::LocalLeg;
use super::{BodyId, Circle};
use crate::ramp::ramp;

/// A wake lasts as long as this many legs. `wakes.gdshaderinc` repeats it.
pub(super) const LEGS: usize = 32;
/// The sides of an [`Outline`]. `wakes.gdshaderinc` repeats it.
pub const OUTLINE_SIDES: usize = 12;
/// m/s. A leg that is slower makes no waves, and is given this speed so that nothing divides by 0.
const MIN_SPEED: f32 = 0.05;

/// A boat in one tick, as its wake needs it. Places and velocities are the world's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WakeSource {
    /// The front of the waterline.
    pub bow: Vec3,
    /// Of that point, in m/s along x and z.
    pub velocity: Vec2,
    /// Radians a second by which that velocity turns to starboard.
    pub turn_rate: f32,
    /// Metres: the whole hull's, which sets how long its wake lasts.
    pub hull_length: f32,
    /// Metres of wet hull along the velocity.
    pub length: f32,
    /// Metres of wet hull across the velocity.
    pub beam: f32,
    /// Metres.
    pub draft: f32,
    /// m³ of water that it pushes aside. The waves' height is in proportion, until they break.
    pub volume: f32,
    /// How white its trail is, from 0.
    pub foam: f32,
    /// Its waterline, while it has one.
    pub outline: Option<Outline>,
    /// That of each propeller.
    pub washes: SmallVec<[Wash; 2]>,
}

/// A convex shape around a waterline, for the foam along it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outline {
    /// Its middle, from [`WakeSource::bow`].
    pub center: Vec2,
    /// Half its length and half its beam.
    pub half_size: Vec2,
    /// The unit vector that its length lies along.
    pub axis: Vec2,
    /// How far it reaches in each of these directions, spaced evenly from ahead through starboard, once
    /// it has been scaled to a `half_size` of 1.
    pub reaches: [f32; OUTLINE_SIDES],
    /// How white the foam is, from 0.
    pub foam: f32,
}

/// The churned water behind a propeller.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wash {
    /// The propeller, from [`WakeSource::bow`].
    pub start: Vec2,
    /// From there to where it has faded.
    pub run: Vec2,
    /// Metres, at the start.
    pub width: f32,
    /// How white it is, from 0.
    pub foam: f32,
}

impl WakeSource {
    /// Seconds of one leg, for a hull of that length. By Froude's law, times grow as the root of size.
    /// Shorter legs follow a turn more closely, but end the wake sooner.
    pub fn leg_time(hull_length: f32, gravity: f32) -> f32 {
        (0.7 * (hull_length / gravity).sqrt()).max(0.1)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub body: BodyId,
    /// The oldest first. The middle of the last may be yet to come, and until then it follows the boat.
    pub legs: VecDeque<Leg>,
    /// When the boat was last heard of, and how it was then.
    pub extended: f64,
    pub source: WakeSource,
    /// Around its waves, up to a leg's time from now.
    bounds: Circle,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// Its middle, and where the bow was then.
    time: f64,
    place: DVec2,
    /// m/s at which a river carries it over the water.
    drift: Vec2,
    /// Seconds for which its own boat does not feel it.
    fresh_time: f32,
    /// Radians a metre, to starboard.
    pub curvature: f32,
    pub foam: f32,
    /// With no bow or age.
    waves: LocalLeg,
}

impl Track {
    pub fn new(body: BodyId) -> Self {
        let (legs, source, bounds) = Default::default();
        Self { body, legs, extended: 0.0, source, bounds }
    }

    /// `origin` is where the world's origin lies on the water. The water at the boat moves at `current` plus `drift`.
    pub fn extend(
        &mut self,
        source: &WakeSource,
        now: f64,
        origin: DVec2,
        (current, drift): (Vec2, Vec2),
        gravity: f32,
    ) {
        let interval = WakeSource::leg_time(source.hull_length, gravity);
        let time = match self.legs.pop_back_if(|last| last.time > now) {
            Some(unfinished) => unfinished.time,
            None => {
                let next = self.legs.back().map(|last| last.time + f64::from(last.waves.interval));
                next.filter(|&next| next > now).unwrap_or(now + f64::from(interval))
            }
        };
        let velocity = source.velocity - current - drift;
        let (heading, speed) = (velocity.normalize_or(Vec2::X), velocity.length().max(MIN_SPEED));
        let is_moving = f32::from(speed > MIN_SPEED);
        let WakeSource { length, beam, draft, .. } = *source;
        let leg = Leg {
            time,
            place: source.bow.xz().as_dvec2() + origin + (velocity + drift).as_dvec2() * (time - now),
            drift,
            // The transverse waves under its stern left its bow two lengths ago.
            fresh_time: 2.5 * source.hull_length / speed + 3.0 * interval,
            // Past a radian in a leg, the foam's parabola would be no arc.
            curvature: source.turn_rate.clamp(-1.0 / interval, 1.0 / interval) / speed,
            foam: source.foam * is_moving,
            waves: LocalLeg {
                bow: Vec2::ZERO,
                heading,
                speed,
                wavenumber: gravity / (speed * speed),
                age: 0.0,
                interval,
                volume: source.volume * is_moving,
                length,
                beam,
                draft,
            },
        };
        let bounds = leg.bounds_soon(now);
        self.bounds = if self.legs.is_empty() { bounds } else { self.bounds.merge(bounds) };
        self.legs.push_back(leg);
        // Only a hull that shrinks in mid-voyage lays them faster than they end.
        if self.legs.len() > LEGS + 3 {
            self.legs.pop_front();
        }
        self.extended = now;
        self.source.clone_from(source);
    }

    /// Drops the legs that have died away, and returns whether any are left.
    pub fn advance_to(&mut self, now: f64) -> bool {
        self.legs.retain(|leg| leg.age(now) < (LEGS + 1) as f32 * leg.waves.interval);
        self.bounds =
            self.legs.iter().map(|leg| leg.bounds_soon(now)).reduce(Circle::merge).unwrap_or_default();
        !self.legs.is_empty()
    }

    /// Whether its boat is still under way.
    pub fn is_growing(&self, now: f64) -> bool {
        self.legs.back().is_some_and(|last| now - self.extended < f64::from(last.waves.interval))
    }

    /// Its boat's, in m/s through the water.
    pub fn speed(&self, now: f64) -> f32 {
        self.legs.back().filter(|_| self.is_growing(now)).map_or(0.0, |last| last.waves.speed)
    }

    /// The legs whose waves may reach into `area`.
    pub fn legs_over(&self, area: &Circle, now: f64) -> impl Iterator<Item = &Leg> + use<'_> {
        let (area, count) = (*area, if self.bounds.overlaps(area) { self.legs.len() } else { 0 });
        self.legs
            .iter()
            .take(count)
            .filter(move |leg| leg.waves.volume > 0.0 && leg.bounds(now).overlaps(&area))
    }
}

impl Leg {
    fn age(&self, now: f64) -> f32 {
        (now - self.time) as f32
    }

    /// The waves that a boat made at one moment lie on a circle, from where it was then to half way to
    /// where it would be now. The margins are for the leg's length, and for the wedge's soft edge.
    pub fn bounds(&self, now: f64) -> Circle {
        let LocalLeg { heading, speed, interval, .. } = self.waves;
        let run = speed * self.age(now);
        Circle {
            center: self.place + (heading * 0.25 * run + self.drift * self.age(now)).as_dvec2(),
            radius: 0.28 * run.max(0.0) + 1.05 * speed * interval,
        }
    }

    fn bounds_soon(&self, now: f64) -> Circle {
        let bounds = self.bounds(now);
        Circle {
            radius: bounds.radius + (self.waves.speed + self.drift.length()) * self.waves.interval,
            ..bounds
        }
    }

    pub fn local(&self, origin: DVec2, now: f64) -> LocalLeg {
        let age = self.age(now);
        let bow = (self.place - origin).as_vec2()
            + self.waves.heading * (self.waves.speed * age)
            + self.drift * age;
        LocalLeg { bow, age, ..self.waves }
    }

    /// The same as far as it is felt. Its own boat has paid for its fresh waves with its resistance, and
    /// must not ride on them. It does meet the older ones, when it crosses its track or stops.
    pub fn felt(&self, origin: DVec2, now: f64, is_own: bool) -> Option<LocalLeg> {
        let leg = self.local(origin, now);
        let share = if is_own { ramp(leg.age, self.fresh_time..1.5 * self.fresh_time) } else { 1.0 };
        (share > 0.0).then_some(LocalLeg { volume: leg.volume * share, ..leg })
    }
}
