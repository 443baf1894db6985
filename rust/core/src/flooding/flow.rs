//! The flow through one opening.
//!
//! Heights are `up · p` in the body's own space. Water always moves from the higher level to the lower, and
//! never more than would make the two equal. So no opening, however large, can overshoot or add energy.

use glam::Vec3;

use super::compartment::Compartment;
use crate::WaterSample;
use crate::calibration::DISCHARGE_COEFFICIENT;

/// A flow that closes less than this share of a difference in level, in one tick, needs no exact limit.
const SAFE_SHARE: f32 = 0.05;
/// Within this share of a compartment's size, its sides are taken as upright.
const SMALL_RISE: f32 = 1e-4;
/// Metres of head that count as none for a body's sleep.
pub(super) const SETTLED_HEAD: f32 = 1e-4;

/// What is on one side of an opening.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    /// Water whose level no flow changes, such as the sea.
    Fixed(f32),
    /// The compartment with this index.
    Inside(usize),
}

impl Side {
    /// The sea, as it presses on a point at that height.
    pub fn sea(height: f32, sample: &WaterSample) -> Self {
        Self::Fixed(height + if sample.is_wet() { sample.head.max(0.0) } else { 0.0 })
    }
}

/// The compartments of a body during one tick.
pub(super) struct Flows<'a> {
    pub compartments: &'a mut [Compartment],
    pub up: Vec3,
    /// 0.6 √(2 g) dt. Times an area and the root of a head, it gives the m³ of this tick (Torricelli's law).
    pub rate: f32,
    /// Whether no water has moved that is worth staying awake for.
    pub is_settled: bool,
}

impl<'a> Flows<'a> {
    pub fn new(compartments: &'a mut [Compartment], up: Vec3, gravity: f32, dt: f32) -> Self {
        Self { compartments, up, rate: DISCHARGE_COEFFICIENT * (2.0 * gravity).sqrt() * dt, is_settled: true }
    }

    pub fn level(&self, side: Side) -> f32 {
        match side {
            Side::Fixed(level) => level,
            Side::Inside(index) => self.compartments[index].level(self.up),
        }
    }

    /// The same, but as low as can be for a dry compartment, which is quicker to tell.
    pub fn wet_level(&self, side: Side) -> f32 {
        if self.compartment(side).is_some_and(|compartment| compartment.volume() == 0.0) {
            f32::MIN
        } else {
            self.level(side)
        }
    }

    /// Lets water through a hole of `area` m² at the height `sill`. Returns the m³ that go from the first side to
    /// the second.
    pub fn through_hole(&mut self, sides: [Side; 2], sill: f32, area: f32) -> f64 {
        if sides.into_iter().all(|side| self.wet_level(side) <= sill) {
            return 0.0;
        }
        let [first, second] = sides.map(|side| self.level(side).max(sill));
        let wanted = self.rate * area * (first - second).abs().sqrt();
        if first > second {
            self.pass(sides[0], sides[1], sill, wanted)
        } else {
            -self.pass(sides[1], sides[0], sill, wanted)
        }
    }

    /// Lets water in and out over the rim of a compartment, with a sample of the `sea` at each of its points.
    pub fn over_rim(&mut self, index: usize, sea: &[WaterSample]) {
        let compartment = &self.compartments[index];
        if compartment.volume() == 0.0 && !sea.iter().any(WaterSample::is_wet) {
            return;
        }
        let inner = compartment.level(self.up);
        let (mut inward, mut outward) = (Overflow::default(), Overflow::default());
        for (point, sample) in compartment.space.rim().iter().zip(sea) {
            let inlet = self.up.dot(point.inlet);
            let outer = self.level(Side::sea(inlet, sample));
            let sill = if sample.is_wet() { inlet } else { self.up.dot(point.position) };
            let (inner, outer) = (inner.max(sill), if sample.is_wet() { outer } else { sill });
            // A weir: the part of the stream above the lower level passes ⅔ of what a hole of its size would.
            let (head, drowned) = ((outer - inner).abs(), inner.min(outer) - sill);
            let overflow = if outer > inner { &mut inward } else { &mut outward };
            overflow.add(point.length * (drowned + head * (2.0 / 3.0)), head, outer);
        }
        // Deep down, the stream is as wide as the whole top.
        let (low, high) = compartment.space.bounds();
        let top_area = (high.x - low.x) * (high.z - low.z);
        if let Some((sea, flow)) = inward.total(top_area) {
            self.pass(sea, Side::Inside(index), f32::MIN, self.rate * flow);
        }
        if let Some((sea, flow)) = outward.total(top_area) {
            self.pass(Side::Inside(index), sea, f32::MIN, self.rate * flow);
        }
    }

    /// Moves up to `wanted` m³, and returns how many.
    fn pass(&mut self, from: Side, to: Side, sill: f32, wanted: f32) -> f64 {
        let volume = self.allowed(from, to, sill, wanted);
        if volume > 0.0 {
            self.is_settled &= self.level(from) - self.level(to).max(sill) < SETTLED_HEAD;
            self.add(to, volume, self.has_leaked_in(from));
            self.add(from, -volume, false);
        }
        volume
    }

    /// Whether the water on that side is the sea's, and not ballast.
    pub fn has_leaked_in(&self, side: Side) -> bool {
        self.compartment(side).is_none_or(Compartment::has_leaked_in)
    }

    pub fn add(&mut self, side: Side, volume: f64, has_leaked_in: bool) {
        if let Side::Inside(index) = side {
            self.compartments[index].receive(self.up, volume, has_leaked_in);
        }
    }

    /// As much of `wanted` as leaves `from` no lower than `to`, and no lower than the `sill`.
    pub fn allowed(&self, from: Side, to: Side, sill: f32, wanted: f32) -> f64 {
        let (source, sink) = (self.compartment(from), self.compartment(to));
        let most = source.map_or(f64::MAX, Compartment::volume).min(sink.map_or(f64::MAX, Compartment::room));
        let (high, low) = (self.level(from), self.level(to).max(sill));
        if !(wanted > 0.0 && most > 0.0 && high > low) {
            return 0.0;
        }
        // The metres by which each m³ closes the gap, while the surfaces keep their areas.
        let compartments = source.into_iter().chain(sink);
        let closing: f32 = compartments.clone().map(|compartment| compartment.water.fill.area.recip()).sum();
        let is_tiny =
            compartments.clone().all(|compartment| high - low < SMALL_RISE * compartment.space.diagonal());
        let is_safe = wanted * closing < SAFE_SHARE * (high - low) && wanted < SAFE_SHARE * most as f32;
        let limit = match (is_safe, is_tiny && closing.is_finite()) {
            (true, _) => wanted,
            (_, true) => 0.5 * (high - low) / closing,
            _ => self.to_equalize(source, sink, (low, high), wanted),
        };
        f64::from(wanted.min(limit)).clamp(0.0, most)
    }

    /// The m³ that bring the two to one level between `low` and `high`, or a little less. It stops at `enough`.
    fn to_equalize(
        &self,
        source: Option<&Compartment>,
        sink: Option<&Compartment>,
        (mut low, mut high): (f32, f32),
        enough: f32,
    ) -> f32 {
        let needed = |compartment: &Compartment, level| {
            compartment.space.volume_below(self.up, level) - compartment.occupied()
        };
        let (source, sink) = match (source, sink) {
            (Some(source), Some(sink)) => (source, sink),
            (Some(source), None) => return -needed(source, low),
            (None, sink) => return sink.map_or(enough, |sink| needed(sink, high)),
        };
        // At any level between, the lesser of what one gives and the other takes cannot overshoot.
        let mut best = 0.0f32;
        for _ in 0..6 {
            let level = low.midpoint(high);
            let (given, taken) = (-needed(source, level), needed(sink, level));
            best = best.max(given.min(taken));
            if best >= enough {
                break;
            }
            (low, high) = if given > taken { (level, high) } else { (low, level) };
        }
        best
    }

    fn compartment(&self, side: Side) -> Option<&Compartment> {
        if let Side::Inside(index) = side { Some(&self.compartments[index]) } else { None }
    }
}

/// The streams that cross a rim in one direction.
#[derive(Default)]
struct Overflow {
    area: f32,
    /// Σ area √head.
    flow: f32,
    /// Σ flow × the level outside.
    weighted_level: f32,
}

impl Overflow {
    fn add(&mut self, area: f32, head: f32, outer_level: f32) {
        let flow = area * head.sqrt();
        self.area += if flow > 0.0 { area } else { 0.0 };
        self.flow += flow;
        self.weighted_level += flow * outer_level;
    }

    /// The outside at its mean level, and the flow of streams that have at most `max_area` together.
    fn total(&self, max_area: f32) -> Option<(Side, f32)> {
        (self.flow > 0.0).then(|| {
            (Side::Fixed(self.weighted_level / self.flow), self.flow * (max_area / self.area).min(1.0))
        })
    }
}
