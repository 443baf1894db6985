//! Where a river's drawn surface fades into that of the water which it joins.

use glam::{Vec3, Vec3Swizzles};

use super::{River, Station};
use crate::water::DisturbedWater;

/// Metres by which a river may be above another water and still join it. A greater step is a fall.
const MAX_STEP: f32 = 0.05;
/// Metres under another water at which it is hidden.
const HIDDEN_DEPTH: f32 = 0.02;

/// Metres over which it fades into a river that starts where it ends.
const END_FADE: f32 = 0.5;

/// One end of a river that lies in another water. Distances are metres along the river.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Join {
    /// From here to that end, the other water is there too.
    pub entry: f32,
    /// The river starts to fade at the first, and is gone at the second.
    pub fade: [f32; 2],
    /// The other's level in the river's space, over which it is drawn on. `None` if that is a river too.
    pub level: Option<f32>,
}

impl River {
    /// Those of its source and of its mouth. Its space starts at the world's `origin`.
    pub fn joins(&self, origin: Vec3, others: &[&DisturbedWater]) -> [Option<Join>; 2] {
        if self.surface.start == 0 {
            return [None; 2];
        }
        let surface = &self.stations[self.surface.clone()];
        // Of two rivers that overlap end to end, only the upper fades, or the ground would show through both.
        let feeds_it = |other: &DisturbedWater| {
            let mouth = other.land.river().map(|river| river.stations[river.surface.end - 1].center);
            mouth.is_some_and(|mouth| self.at(mouth + other.water.center - origin).is_some())
        };
        let mut at_source = others.iter().filter(|other| !feeds_it(other));
        let [before, after] = [self.surface.start - 1, self.surface.end].map(|index| &self.stations[index]);
        let (first, last) = (&self.stations[0], &self.stations[self.stations.len() - 1]);
        [
            at_source.find_map(|other| join(surface.iter(), [before, first], origin, other)),
            others.iter().find_map(|other| join(surface.iter().rev(), [after, last], origin, other)),
        ]
    }
}

/// `inward` runs from one end along the river. `plume` is the first and the last station beyond that end.
fn join<'a>(
    inward: impl Iterator<Item = &'a Station> + Clone,
    plume: [&Station; 2],
    origin: Vec3,
    other: &DisturbedWater,
) -> Option<Join> {
    // How far a station lies under the other's surface, if it is in it.
    let depth = |station: &Station| {
        let point = origin + station.center;
        let level = other.reaches(point, 0.0).then(|| other.level(point))?;
        Some(level - point.y).filter(|depth| *depth > -MAX_STEP)
    };
    let end = inward.clone().next()?;
    let last_deeper_than = |least: f32| {
        inward.clone().take_while(|station| depth(station).is_some_and(|depth| depth > least)).last()
    };
    let entry = last_deeper_than(-MAX_STEP).or_else(|| depth(plume[0]).map(|_| end))?.distance;
    let plume_length = plume[1].distance - end.distance;
    Some(if let Some(river) = other.land.river() {
        let overlap = (end.distance - entry).abs().min(plume_length.abs());
        // With hardly any, it is drawn on across the wedge that an angle between the two leaves.
        let heading =
            river.nearest(origin + end.center - other.water.center).velocity.xz().normalize_or(end.ahead);
        let wedge = end.half_width * end.ahead.perp_dot(heading).abs();
        let fade = if overlap < 0.5 * end.half_width { [wedge, wedge + END_FADE] } else { [-overlap, 0.0] };
        Join { entry, fade: fade.map(|metres| end.distance + metres * plume_length.signum()), level: None }
    } else {
        let hidden = last_deeper_than(HIDDEN_DEPTH).unwrap_or(end).distance;
        Join { entry, fade: [hidden, hidden + plume_length], level: Some(other.water.center.y - origin.y) }
    })
}
