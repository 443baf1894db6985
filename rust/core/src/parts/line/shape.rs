//! The points along a line, for drawing it.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec3};

use super::catenary::{Catenary, Span};

/// The straight pieces that a line is drawn with.
pub const SEGMENTS: usize = 48;
/// Of those, each end's while the line lies on the ground.
const HANGING_SEGMENTS: usize = 14;
/// The half turns in which spare line lies on the ground.
const BENDS: f64 = 3.0;

/// The ground beneath a line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ground {
    /// Its world heights at even steps from the first end to the second. `None` is bottomless.
    profile: Vec<Option<f32>>,
    level: Option<f32>,
}

impl Ground {
    /// From its world heights at even steps from the first end to the second, with `None` where there is none.
    pub fn new(profile: Vec<Option<f32>>) -> Self {
        // `None` is the least of all.
        let level = profile.iter().copied().reduce(|a, b| if b < a { b } else { a }).flatten();
        Self { profile, level }
    }

    /// The forces take it to be level, at its lowest height. So a line from a jetty hangs down beside that.
    pub fn level(&self) -> Option<f32> {
        self.level
    }

    /// At that share of the way.
    fn height(&self, share: f64) -> Option<f64> {
        let last = self.profile.len().checked_sub(1)?;
        let place = share.clamp(0.0, 1.0) * last as f64;
        let [low, high] = [place as usize, (place as usize + 1).min(last)].map(|index| self.profile[index]);
        Some(f64::from(low?) + f64::from(high? - low?) * place.fract())
    }
}

/// Along a line of `length` metres between those `ends`, from the first of them. One that is too short is straight.
/// It is kept `clearance` metres above the ground.
pub fn points(ends: [Vec3; 2], length: f32, ground: &Ground, clearance: f32) -> [Vec3; SEGMENTS + 1] {
    let span = Span::new(ends, ground.level, f64::from(length).max(1e-3));
    let length = f64::from(length).max(span.chord.length() * (1.0 + 1e-9) + 1e-9);
    let line = span.hang(1.0, 0.0, |_| (length, 0.0));
    let ahead = span.chord.with_y(0.0).normalize_or(DVec3::X);
    let mut points = std::array::from_fn(|index| {
        let (DVec2 { x, y }, aside) = match line.hanging {
            None => (free_point(&line, index as f64 / SEGMENTS as f64), 0.0),
            Some(hanging) => grounded_point(&line, hanging, index),
        };
        let y =
            ground.height(x / span.run).map_or(y, |height| y.max(height - f64::from(ends[0].y - clearance)));
        (ahead * x + DVec3::Y * y + ahead.cross(DVec3::Y) * aside).as_vec3()
    });
    (points[0], points[SEGMENTS]) = (Vec3::ZERO, span.chord.as_vec3());
    points
}

/// The run and the rise from the first end to that share of the way along a line that is clear of the ground.
fn free_point(line: &Catenary, share: f64) -> DVec2 {
    let (Span { chord, run, .. }, radius) = (line.span, line.radius);
    let sag = 0.5 * run / radius;
    // Lengths are counted from the curve's lowest point, which may lie beyond an end.
    let start = 0.5 * (chord.y / sag.tanh() - line.length);
    let at = |length: f64| DVec2::new(radius * (length / radius).asinh(), length.hypot(radius));
    at(start + share * line.length) - at(start)
}

/// The same for one that is not, with its metres to one side.
fn grounded_point(line: &Catenary, hanging: [(f64, f64); 2], index: usize) -> (DVec2, f64) {
    let (Span { run, heights, .. }, radius) = (line.span, line.radius);
    let heights = heights.unwrap_or_default();
    let from_end = index.min(SEGMENTS - index);
    if from_end >= HANGING_SEGMENTS {
        let share = (index - HANGING_SEGMENTS) as f64 / (SEGMENTS - 2 * HANGING_SEGMENTS) as f64;
        let (covered, lying) = (run - hanging[0].1 - hanging[1].1, line.length - hanging[0].0 - hanging[1].0);
        // A zigzag of that width would be as long as the line that lies there.
        let width = (lying * lying - covered * covered).max(0.0).sqrt() / (2.0 * BENDS);
        let aside = if radius == 0.0 { width * (PI * BENDS * share).sin() } else { 0.0 };
        return (DVec2::new(hanging[0].1 + covered * share, -heights[0]), aside);
    }
    let end = usize::from(index > from_end);
    let (length, covered) = hanging[end];
    // The points are closest near the ground, where it bends most.
    let left = length * (1.0 - from_end as f64 / HANGING_SEGMENTS as f64).powf(1.5);
    let reach = covered - if radius > 0.0 { radius * (left / radius).asinh() } else { 0.0 };
    let height = left.hypot(radius) - radius;
    (DVec2::new(if end == 0 { reach } else { run - reach }, height - heights[0]), 0.0)
}
