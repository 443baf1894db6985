//! Wakes and ripples: the waves that bodies make, as a layer on top of a [`super::Water`].
//!
//! Nothing is simulated on a grid. Each is a closed formula of place and time, so that it is exact at
//! any scale and distance, needs no camera, and can be repeated by a shader. Linear waves pass through
//! one another, so they are simply added up.
//!
//! ```
//! use buoyancy_core::glam::Vec3;
//! use buoyancy_core::water::{DisturbedWater, Ripple, Water};
//!
//! let mut water = DisturbedWater::from(Water::flat(0.0));
//! water.add_ripple(Ripple { position: Vec3::ZERO, radius: 1.0, height: 0.2 }, 9.8);
//! assert!((water.height(Vec3::ZERO) - 0.2).abs() < 1e-4);
//!
//! // The hump falls, and spreads as rings.
//! water.disturbances.advance_to(4.0, Default::default());
//! assert!((0..80).any(|step| water.height(Vec3::X * (3.0 + 0.05 * step as f32)) > 0.01));
//! ```

mod kelvin;
mod records;
mod ripple;
mod sums;
mod track;
mod water;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

pub use records::{RECORD_TEXELS, Record};
use ripple::Rings;
pub use ripple::{Ripple, RippleKind};
use sums::{Points, Sums};
use track::Track;
pub use track::{OUTLINE_SIDES, Outline, WakeSource, Wash};
pub use water::{DisturbedWater, FeltWater, deepest_of};

use super::lanes::LANES;
use crate::WaterSample;
use crate::calibration::WAKE_FROUDE_NUMBERS;

/// The most wakes on one water.
pub const MAX_WAKES: usize = 32;
/// The most ripples on one water that can be felt. There may be as many again that are only drawn.
pub const MAX_RIPPLES: usize = 64;

/// Tells one body from another, so that none is pushed by its own fresh waves.
pub type BodyId = i64;

/// The wakes and ripples of one water at one moment. A copy is cheap.
#[derive(Clone, Debug, Default)]
pub struct Disturbances {
    /// `None` while there are none.
    sources: Option<Arc<Sources>>,
    /// Seconds, on a clock that never jumps.
    time: f64,
    /// Where the world's origin lies on the water, which a current carries along.
    origin: DVec2,
    /// m/s at which those that are added next drift over the water.
    drift: Vec2,
}

/// Places are on the water, and times on the clock of the [`Disturbances`].
#[derive(Clone, Debug, Default)]
struct Sources {
    tracks: Vec<Track>,
    /// The oldest first.
    ripples: Vec<Rings>,
    drawn_ripples: Vec<Rings>,
}

/// A disc on the water.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Circle {
    center: DVec2,
    radius: f32,
}

impl Circle {
    fn overlaps(&self, other: &Self) -> bool {
        self.center.distance_squared(other.center) < f64::from(self.radius + other.radius).powi(2)
    }

    /// The least one around both.
    fn merge(self, other: Self) -> Self {
        let distance = self.center.distance(other.center) as f32;
        let radius = 0.5 * (distance + self.radius + other.radius);
        if radius <= self.radius.max(other.radius) {
            return if self.radius >= other.radius { self } else { other };
        }
        Self { center: self.center.lerp(other.center, f64::from((radius - self.radius) / distance)), radius }
    }
}

impl Disturbances {
    /// Whether there is no wake and no ripple.
    pub fn is_empty(&self) -> bool {
        self.sources.is_none()
    }

    /// Moves to another moment, and drops what has died away by then. `origin` is where the world's
    /// origin then lies on the water.
    pub fn advance_to(&mut self, time: f64, origin: DVec2) {
        let is_later = time > self.time;
        (self.time, self.origin) = (time, origin);
        if let Some(sources) = self.sources.as_mut().filter(|_| is_later).map(Arc::make_mut) {
            sources.tracks.retain_mut(|track| track.advance_to(time));
            sources.ripples.retain(|rings| !rings.has_ended(time));
            sources.drawn_ripples.retain(|rings| !rings.has_ended(time));
            self.sources.take_if(|sources| !sources.moves_water() && sources.drawn_ripples.is_empty());
        }
    }

    /// The same ones a fraction of a tick later or earlier, while the water moves at `current`.
    pub fn shifted(&self, seconds: f64, current: Vec3) -> Self {
        let origin = self.origin - current.xz().as_dvec2() * seconds;
        Self { time: self.time + seconds, origin, ..self.clone() }
    }

    /// For a river, whose current differs from place to place: those that are added from now on drift at `velocity`,
    /// on top of the current that carries them all.
    pub fn set_drift(&mut self, velocity: Vec3) {
        self.drift = velocity.xz();
    }

    /// Whether any is more than drawn.
    pub fn moves_water(&self) -> bool {
        self.felt().is_some()
    }

    /// Carries a body's wake on to where it is now. False if there are [`MAX_WAKES`] already, and none can
    /// give way: that of a boat which has stopped, or is not half as fast.
    pub fn extend_wake(&mut self, body: BodyId, source: &WakeSource, current: Vec3, gravity: f32) -> bool {
        // The sea's waves wash past a boat that is going nowhere.
        let speed = source.velocity.distance(current.xz() + self.drift);
        if speed < WAKE_FROUDE_NUMBERS.start * (gravity * source.hull_length).sqrt()
            && source.washes.is_empty()
        {
            return true;
        }
        let (time, tracks) = (self.time, &mut Arc::make_mut(self.sources.get_or_insert_default()).tracks);
        let known = tracks.iter().position(|track| track.body == body);
        if known.is_none() {
            if !make_room(tracks, speed, time) {
                return false;
            }
            tracks.push(Track::new(body));
        }
        let index = known.unwrap_or(tracks.len() - 1);
        tracks[index].extend(source, time, self.origin, (current.xz(), self.drift), gravity);
        true
    }

    /// Starts a ripple, whose numbers must be within their limits. Past [`MAX_RIPPLES`], the oldest goes.
    pub fn add_ripple(&mut self, ripple: Ripple, kind: RippleKind, gravity: f32) {
        let rings =
            Rings::new(ripple, kind, (self.on_water(ripple.position), self.drift), self.time, gravity);
        let sources = Arc::make_mut(self.sources.get_or_insert_default());
        let list =
            if kind == RippleKind::OnlyDrawn { &mut sources.drawn_ripples } else { &mut sources.ripples };
        if list.len() == MAX_RIPPLES {
            list.remove(0);
        }
        list.push(rings);
    }

    /// Whether any may move the water within `radius` of `center`.
    pub fn reach(&self, center: Vec3, radius: f32) -> bool {
        let area = Circle { center: self.on_water(center), radius };
        self.felt().is_some_and(|sources| {
            sources.tracks.iter().any(|track| track.legs_over(&area, self.time).next().is_some())
                || sources.ripples.iter().any(|rings| rings.bounds(self.time).overlaps(&area))
        })
    }

    /// Adds them to the samples of the water at `origin` plus each of `offsets`. A `viewer` does not
    /// feel its own fresh waves.
    fn add_to(&self, viewer: Option<BodyId>, origin: Vec3, offsets: &[Vec3], samples: &mut [WaterSample]) {
        let Some(sources) = self.felt() else { return };
        let radius = offsets.iter().map(|offset| offset.xz().length_squared()).fold(0.0, f32::max).sqrt();
        let area = Circle { center: self.on_water(origin), radius };
        // Most of a wake is far from any one body, so each source is looked at once and not for each point.
        let mut waves = sources.over(area, self.time, viewer).peekable();
        if waves.peek().is_none() {
            return;
        }
        let waves: smallvec::SmallVec<[LocalSource; 64]> = waves.collect();
        dispatch!(Level::new(), simd => {
            for (offsets, samples) in offsets.chunks(LANES).zip(samples.chunks_mut(LANES)) {
                Sums::of(&waves, &Points::new(simd, offsets, samples)).add_to(samples);
            }
        });
    }

    /// How steeply they make the surface rise along x and z at `point`.
    fn slope(&self, point: Vec3) -> Vec2 {
        let Some(sources) = self.felt() else { return Vec2::ZERO };
        let area = Circle { center: self.on_water(point), radius: 0.0 };
        let waves: Vec<LocalSource> = sources.over(area, self.time, None).collect();
        dispatch!(Level::new(), simd => {
            Sums::of(&waves, &Points::new(simd, &[Vec3::ZERO], &[WaterSample::still(0.0)])).first_slope()
        })
    }

    fn felt(&self) -> Option<&Sources> {
        self.sources.as_deref().filter(|sources| sources.moves_water())
    }

    fn on_water(&self, point: Vec3) -> DVec2 {
        point.xz().as_dvec2() + self.origin
    }
}

/// One source of waves, with the time and a nearby origin folded in, so that single precision is enough.
#[derive(Clone, Copy, Debug)]
enum LocalSource {
    Leg(kelvin::LocalLeg),
    Ripple(ripple::LocalRipple),
}

impl Sources {
    fn moves_water(&self) -> bool {
        !(self.tracks.is_empty() && self.ripples.is_empty())
    }

    /// Those that reach into `area` and that `viewer` feels, relative to its centre.
    fn over(&self, area: Circle, time: f64, viewer: Option<BodyId>) -> impl Iterator<Item = LocalSource> {
        let legs = self.tracks.iter().flat_map(move |track| {
            let is_own = viewer == Some(track.body);
            track.legs_over(&area, time).filter_map(move |leg| leg.felt(area.center, time, is_own))
        });
        let ripples = self
            .ripples
            .iter()
            .filter(move |rings| rings.is_felt_by(viewer) && rings.bounds(time).overlaps(&area));
        let ripples = ripples.map(move |rings| rings.local(area.center, time));
        legs.map(LocalSource::Leg).chain(ripples.map(LocalSource::Ripple))
    }
}

/// Whether there is room for the wake of a boat at `speed`. At the limit, the slowest wake is removed if its
/// boat is at most half as fast. Of those that have stopped, the first to stop goes.
fn make_room(tracks: &mut Vec<Track>, speed: f32, now: f64) -> bool {
    if tracks.len() < MAX_WAKES {
        return true;
    }
    let slowest = tracks.iter().enumerate().min_by(|(_, a), (_, b)| {
        a.speed(now).total_cmp(&b.speed(now)).then(a.extended.total_cmp(&b.extended))
    });
    let Some((index, _)) = slowest.filter(|(_, track)| 2.0 * track.speed(now) <= speed) else { return false };
    tracks.remove(index);
    true
}
