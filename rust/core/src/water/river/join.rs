//! Where a river's drawn surface fades into that of a lake or a sea.

use glam::Vec3;

use super::{River, Station};
use crate::water::DisturbedWater;

/// Metres by which a river may be above another water and still join it. A greater step is a fall.
pub(super) const MAX_STEP: f32 = 0.05;
/// Metres under another water at which it is hidden.
const HIDDEN_DEPTH: f32 = 0.02;

/// One end of a river that lies in a level water. Distances are metres along the river.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Join {
    /// From here to that end, the other water is there too.
    pub entry: f32,
    /// The river starts to fade at the first, and is gone at the second.
    pub fade: [f32; 2],
    /// The other's world level, over which the river is drawn on.
    pub level: f32,
    /// Metres down to the other's seabed at the entry, if it has one.
    pub depth: Option<f32>,
}

impl River {
    /// Those of its source and of its mouth. Its space starts at the world's `origin`.
    pub fn joins(&self, origin: Vec3, waters: &[&DisturbedWater]) -> [Option<Join>; 2] {
        // A ring has no ends.
        if self.surface.start == 0 {
            return [None; 2];
        }
        let (stations, surface) = (&self.stations, &self.stations[self.surface.clone()]);
        let upstream = [&stations[self.surface.start - 1], &stations[0]];
        let downstream = [&stations[self.surface.end], &stations[stations.len() - 1]];
        let level = || waters.iter().filter(|water| water.land.river().is_none());
        let highest = |a: Join, b: Join| if b.level > a.level { b } else { a };
        [
            level().filter_map(|water| join(surface.iter(), upstream, origin, water)).reduce(highest),
            level().filter_map(|water| join(surface.iter().rev(), downstream, origin, water)).reduce(highest),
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
    let level = other.water.center.y;
    // All of its width must be, or the ground would show where it fades.
    let is_deeper = |station: &Station, least: f32, half_width: f32| {
        level - origin.y - station.center.y > least
            && [-half_width, half_width].iter().all(|&side| other.reaches(origin + station.bank(side), 0.0))
    };
    let last_deeper = |least: f32| inward.clone().take_while(|station| is_deeper(station, least, 1.0)).last();
    let end = inward.clone().next()?;
    let entry = last_deeper(-MAX_STEP).or_else(|| is_deeper(plume[0], -MAX_STEP, 0.0).then_some(end))?;
    let hidden = last_deeper(HIDDEN_DEPTH).unwrap_or(end).distance;
    let depth = other.land.coast().map(|coast| coast.least_depth(level, origin + entry.center, 0.0));
    Some(Join {
        entry: entry.distance,
        fade: [hidden, hidden + plume[1].distance - end.distance],
        level,
        depth: depth.filter(|depth| depth.is_finite()),
    })
}
