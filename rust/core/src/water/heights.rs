//! Water that is known only by asking for its height, such as someone else's ocean.
//!
//! A body needs the water's vertical speed too. Without it, drag holds a boat back as the surface
//! rises and falls, and the boat hops off every crest. That speed is how fast the height changes
//! *at a fixed place*. A moving body would mistake a slope for it, so the heights are asked for again
//! where its points last were.

use glam::{Vec3, Vec3Swizzles};

use super::SpikeFilter;
use super::field::{Query, Samples, WaterField};
use crate::WaterSample;
use crate::calibration::RISE_SMOOTHING_TIME;

/// Metres in a tick. A longer move is a teleport, after which old heights mean nothing.
const MAX_MOVE: f32 = 10.0;
/// m/s. A surface that rises or falls faster was put there, and did not flow there.
const MAX_RISE_SPEED: f32 = 10.0;
/// m/s below which a surface that has stopped counts as still, so that bodies can sleep on it.
const STILL_SPEED: f32 = 1e-4;
/// Seconds. An ocean that moves once a drawn frame stands still for the ticks between, and keeps its
/// speed for this long.
const MAX_FRAME_TIME: f32 = 0.06;
/// Up to this many points are all asked for again on every tick.
const FEW_POINTS: usize = 32;
/// More take turns, and each is asked for again once in this many ticks.
const TURNS: usize = 3;

/// The vertical speed of a surface at one place.
///
/// A script may also *put* the surface somewhere else, and a boat must not be thrown by that. So a
/// speed counts only as far as two changes in a row agree on it, which a jump, a spike and most noise
/// do not.
#[derive(Clone, Copy, Debug, Default)]
pub struct RiseSpeed {
    smoothed: f32,
    /// m/s of the last change of height, and what that and the one before it agree on.
    last: f32,
    agreed: f32,
    /// Seconds for which the height has been seen not to change.
    unchanged_for: f32,
}

impl RiseSpeed {
    /// m/s.
    pub fn get(self) -> f32 {
        self.smoothed
    }

    /// The surface has risen by `rise` metres in the last `dt` seconds. This is told once in every
    /// `interval` seconds.
    pub fn update(&mut self, rise: f32, dt: f32, interval: f32) {
        if rise != 0.0 {
            let measured = rise / (dt + std::mem::take(&mut self.unchanged_for));
            let measured = if measured.abs() <= MAX_RISE_SPEED { measured } else { 0.0 };
            let last = std::mem::replace(&mut self.last, measured);
            self.agreed = measured.clamp(last.min(0.0), last.max(0.0));
        } else if (self.unchanged_for + dt) * interval / dt <= MAX_FRAME_TIME {
            self.unchanged_for += dt;
        } else {
            (self.last, self.agreed) = (0.0, 0.0);
        }
        self.smoothed += (self.agreed - self.smoothed) * interval / (interval + RISE_SMOOTHING_TIME);
        if self.agreed == 0.0 && self.smoothed.abs() < STILL_SPEED {
            self.smoothed = 0.0;
        }
    }
}

/// An ocean that answers questions about points of the world. `None` is a failure, and counts as dry.
pub trait HeightSource {
    /// Adds the world height of the surface above or below each point to `heights`.
    fn heights(&mut self, points: &[Vec3], heights: &mut Vec<f32>) -> Option<()>;

    /// Adds the water's velocity at each point to `velocities`, or nothing if it does not know them.
    fn velocities(&mut self, points: &[Vec3], velocities: &mut Vec<Vec3>) -> Option<()>;
}

/// What one body remembers of such an ocean.
#[derive(Clone, Debug, Default)]
pub struct HeightHistory {
    origin: Vec3,
    points: Vec<PointHistory>,
    ticks: usize,
    /// The points that are asked about, and the answers.
    asked: Vec<Vec3>,
    heights: Vec<f32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct PointHistory {
    /// Where it was on the last tick, and the height there.
    last: Option<(Vec3, f32)>,
    filter: SpikeFilter,
    rise_speed: RiseSpeed,
}

/// A [`HeightSource`] as a water, for one tick.
#[derive(Debug)]
pub struct HeightField<'a, S> {
    /// The ocean.
    pub source: S,
    /// What the body remembers of it.
    pub history: &'a mut HeightHistory,
    /// Seconds since the last tick, or `None` if only depths are needed.
    pub dt: Option<f32>,
}

impl<S: HeightSource> WaterField for HeightField<'_, S> {
    fn sample_all(&mut self, query: &Query, samples: &mut Samples) {
        if self.try_sample(query, samples).is_none() {
            samples.set_dry();
            self.history.points.iter_mut().for_each(|point| point.last = None);
        }
    }
}

impl<S: HeightSource> HeightField<'_, S> {
    fn try_sample(&mut self, query: &Query, samples: &mut Samples) -> Option<()> {
        let HeightHistory { origin, points, ticks, asked, heights } = &mut *self.history;
        if std::mem::replace(origin, query.origin).distance(query.origin) > MAX_MOVE {
            points.clear();
        }
        let count = query.offsets.len();
        points.resize(count, PointHistory::default());
        *ticks = ticks.wrapping_add(1);
        let turns = if count <= FEW_POINTS { 1 } else { TURNS };
        let is_due = |index: usize| self.dt.is_some() && index % turns == *ticks % turns;

        asked.clear();
        asked.extend(query.offsets.iter().map(|&offset| query.origin + offset));
        for (index, point) in points.iter().enumerate().filter(|(index, _)| is_due(*index)) {
            let now = asked[index];
            asked.extend(point.last.map(|(place, _)| place).filter(|place| place.xz() != now.xz()));
        }
        heights.clear();
        self.source.heights(asked, heights)?;
        assert_eq!(heights.len(), asked.len(), "a source gives one height for each point");

        let mut at_last_places = heights[count..].iter();
        for (index, (point, sample)) in points.iter_mut().zip(&mut samples.points).enumerate() {
            let last = point.last.replace((asked[index], heights[index]));
            if let Some(((place, height), dt)) = last.zip(self.dt).filter(|_| is_due(index)) {
                let now =
                    if place.xz() == asked[index].xz() { heights[index] } else { *at_last_places.next()? };
                point.rise_speed.update(now - height, dt, dt * turns as f32);
            }
            let depth = point.filter.filter(heights[index]) - query.origin.y - query.offsets[index].y;
            *sample = WaterSample { velocity: Vec3::Y * point.rise_speed.get(), ..WaterSample::still(depth) };
        }

        if self.dt.is_some() && samples.points.iter().any(WaterSample::is_wet) {
            self.source.velocities(&asked[..count], &mut samples.currents)?;
            for (sample, &given) in samples.points.iter_mut().zip(&samples.currents) {
                // A source that knows only its currents leaves the vertical to the heights.
                sample.velocity = if given.y == 0.0 { given.with_y(sample.velocity.y) } else { given };
            }
        }
        Some(())
    }
}
