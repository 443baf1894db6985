//! Finds the two cross-sections that a point lies between, and the water there.

use std::ops::Range;

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::Station;
use super::flow::BANK_SLOWING;
use crate::calibration::BANK_INFLOW;
use crate::ramp::ramp;
use crate::water::SEAM;
use crate::water::circle_tree::Circle;

/// The most steps from station to station in a piece. `river.gdshaderinc` can search 64.
const MAX_STEPS: usize = 32;
/// The cosine of the most that a piece turns, which is 20°.
const MIN_ALIGNMENT: f32 = 0.94;
/// Half widths from the middle at which its current has died away in a water beside it.
const SIDE_REACH: f32 = 1.6;

/// What makes one branch of an even fork count for a little more than the other. The current in the middle would
/// otherwise run straight at the land between them.
const FORK_BIAS: Vec2 = Vec2::new(0.2, 0.13);

/// A run of stations that is nearly straight.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub first: usize,
    pub last: usize,
    /// False beyond the river's ends.
    pub has_surface: bool,
    /// From its lowest surface to its highest, and the greatest depth.
    pub levels: Range<f32>,
    pub depth: f32,
}

/// A river abreast of one point.
#[derive(Clone, Copy, Debug)]
pub struct RiverPoint {
    /// The height of the surface.
    pub level: f32,
    /// m/s along the surface.
    pub velocity: Vec3,
    /// How the surface rises along x and z.
    pub slope: Vec2,
    /// Metres from the surface to the bed.
    pub depth: f32,
    /// Whether the point is between the banks and the ends, and above the bed.
    pub(super) is_within: bool,
    /// Whether it would be, if the river were half a width longer.
    pub(super) is_past_end: bool,
    /// Metres by which it is outside the banks or under the bed.
    pub(super) gap: f32,
    /// Metres to the nearest bank or end; negative outside them.
    pub(super) inset: f32,
    /// From 1 in the river to 0 where its current has died away outside it.
    pub(super) strength: f32,
    /// How much it counts where it overlaps another river. A wider one counts for more, and any for less near its banks and
    /// its ends.
    pub(super) weight: f32,
}

impl Station {
    /// The point of the surface at `side`, from -1 on the left bank to 1 on the right.
    pub fn bank(&self, side: f32) -> Vec3 {
        self.center + (self.ahead.perp() * side * self.half_width).extend(0.0).xzy()
    }

    /// m/s there.
    pub fn speed_at(&self, side: f32) -> f32 {
        self.speed * (1.0 - BANK_SLOWING * side * side)
    }

    /// Metres by which `point` is downstream of it.
    pub(super) fn lead_of(&self, point: Vec3) -> f32 {
        (point - self.center).xz().dot(self.ahead)
    }
}

impl Piece {
    /// With a circle around all that each one's current reaches.
    pub fn all(stations: &[Station], surface: &Range<usize>) -> Vec<(Circle, Self)> {
        let (mut pieces, mut first) = (Vec::new(), 0);
        for last in 1..stations.len() {
            let turns = |next: &Station| next.ahead.dot(stations[first].ahead) < MIN_ALIGNMENT;
            let is_end = last == surface.start || last == surface.end - 1;
            if is_end || last - first == MAX_STEPS || stations.get(last + 1).is_none_or(turns) {
                let run = &stations[first..=last];
                let center = run[0].center.midpoint(stations[last].center).xz();
                let edges = run.iter().flat_map(|at| [at.bank(-SIDE_REACH), at.bank(SIDE_REACH)]);
                let radius = edges.map(|edge| edge.xz().distance(center)).fold(0.0, f32::max);
                let heights = || run.iter().map(|station| station.center.y);
                let levels = heights().fold(f32::MAX, f32::min)..heights().fold(f32::MIN, f32::max);
                let depth = run.iter().map(|station| station.depth).fold(0.0, f32::max);
                let has_surface = surface.contains(&first) && surface.contains(&last);
                pieces.push((Circle { center, radius }, Self { first, last, has_surface, levels, depth }));
                first = last;
            }
        }
        pieces
    }

    /// The last of its stations that `point` is downstream of, if the point is abreast of this piece.
    pub fn station_before(&self, stations: &[Station], point: Vec3) -> Option<usize> {
        let is_abreast =
            stations[self.first].lead_of(point) >= -SEAM && stations[self.last].lead_of(point) <= SEAM;
        is_abreast.then(|| {
            self.first + stations[self.first + 1..self.last].partition_point(|at| at.lead_of(point) >= 0.0)
        })
    }

    /// The middle, the direction and the size of a rectangle around its surface.
    pub fn rectangle(&self, stations: &[Station]) -> (Vec2, Vec2, Vec2) {
        let axis = stations[self.first.midpoint(self.last)].ahead;
        let banks = stations[self.first..=self.last].iter().flat_map(|at| [at.bank(-1.0), at.bank(1.0)]);
        let turned = banks.map(|bank| Vec2::new(axis.dot(bank.xz()), axis.perp_dot(bank.xz())));
        let (low, high) = turned.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        (axis.rotate(low.midpoint(high)), axis, high - low)
    }
}

impl RiverPoint {
    /// Between the station `first` and the next. `surface` is the range of those that have one.
    pub(super) fn between(stations: &[Station], first: usize, surface: &Range<usize>, point: Vec3) -> Self {
        let (a, b) = (&stations[first], &stations[first + 1]);
        let (past, short) = (a.lead_of(point).max(0.0), (-b.lead_of(point)).max(0.0));
        let share = past / (past + short).max(1e-9);
        let mix = |read: fn(&Station) -> f32| read(a).lerp(read(b), share);
        let (center, ahead) =
            (a.center.lerp(b.center, share), a.ahead.lerp(b.ahead, share).normalize_or(a.ahead));
        let (half_width, depth) = (mix(|at| at.half_width), mix(|at| at.depth));
        let aside = ahead.perp_dot((point - center).xz());
        let side = (aside / half_width).clamp(-1.0, 1.0);

        // The water keeps its share of the width, so it spreads as the banks do. Near them it also draws in.
        let outward = mix(|at| at.widening) - BANK_INFLOW * ramp(side.abs(), 0.3..0.8) / side.abs().max(0.3);
        let direction = (ahead + ahead.perp() * side * outward).normalize();
        let flow = direction * a.speed_at(side).lerp(b.speed_at(side), share);
        let slope = ahead * mix(|at| at.slope);

        let (outside, under) = ((aside.abs() - half_width).max(0.0), (center.y - depth - point.y).max(0.0));
        let has_surface = surface.contains(&first) && surface.contains(&(first + 1));
        let is_in_section = outside <= SEAM && under == 0.0;
        let strength = mix(|at| at.strength)
            * ramp(aside.abs() / half_width, SIDE_REACH..1.0)
            * ramp(under / depth, 1.0..0.0);
        let to_end = mix(|at| at.distance).min(stations[surface.end - 1].distance - mix(|at| at.distance));
        Self {
            level: center.y,
            velocity: flow.extend(flow.dot(slope)).xzy(),
            slope,
            depth,
            is_within: is_in_section && has_surface,
            is_past_end: is_in_section && !has_surface && to_end >= -half_width,
            gap: outside + under,
            inset: to_end.min(half_width - aside.abs()),
            strength,
            weight: half_width
                * (0.05 + ramp(to_end / half_width, 0.0..2.0))
                * (1.05 - side * side).powi(2)
                * (1.0 + ahead.dot(FORK_BIAS)),
        }
    }
}
