//! How a heavy line hangs between two points, above level ground.
//!
//! It takes the curve y = a cosh(x / a), a *catenary*, where a is the level part of its tension over its weight per
//! metre. Where it reaches the ground it is two such curves with a straight piece between them. The one unknown is
//! the *sag*, u = run / 2a, where the run is the level distance between the ends. The curve's length grows with u
//! and the line's stretched length falls with it, so just one u makes them equal.
//!
//! It is in doubles, since a taut line's tension follows from a small difference of lengths.

use glam::{DVec3, Vec3};

/// The range of ln u. The least is a weightless line under any load. The greatest without ground is a line whose
/// ends are one above the other, and with ground, one that hangs straight down to it.
const MIN_LOG_SAG: f64 = -60.0;
const MAX_LOG_SAG: [f64; 2] = [3.0, 14.0];
/// The least run, as a share of the length.
const MIN_RUN: f64 = 1e-5;

/// Two ends, and the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    /// From the first end to the second.
    pub chord: DVec3,
    pub run: f64,
    /// Of each end above the ground, if there is any.
    pub heights: Option<[f64; 2]>,
}

/// A line as it hangs in a [`Span`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Catenary {
    pub span: Span,
    /// ln u.
    pub log_sag: f64,
    /// Metres, as stretched.
    pub length: f64,
    /// N/m by which the tension grows as the ends part.
    pub stiffness: f64,
    /// For each end, the metres that hang from it to the ground and the run that those cover. `None` if the line
    /// is clear of the ground.
    pub hanging: Option<[(f64, f64); 2]>,
    /// The curve's a. It is 0 for a line that hangs straight down to the ground.
    pub radius: f64,
}

impl Span {
    /// Ground that is above an end counts as level with it.
    pub fn new([first, second]: [Vec3; 2], ground: Option<f32>, length: f64) -> Self {
        let chord = second.as_dvec3() - first.as_dvec3();
        let heights = ground.map(|ground| {
            [first.y, second.y].map(|end| f64::from(end) - f64::from(ground.min(first.y).min(second.y)))
        });
        Self { chord, run: chord.with_y(0.0).length().max(MIN_RUN * length), heights }
    }

    /// Hangs a line of `weight` N/m in it, starting from the `guess` at ln u. `stretched` gives the line's length at
    /// a tension, and the metres that one more newton adds.
    pub fn hang(&self, weight: f64, guess: f64, stretched: impl Fn(f64) -> (f64, f64)) -> Catenary {
        let (mut low, mut high) = (MIN_LOG_SAG, MAX_LOG_SAG[usize::from(self.heights.is_some())]);
        let (length, _) = stretched(0.0);
        if let Some(heights) = self.heights.filter(|[a, b]| a + b + self.run <= length) {
            let hanging = Some(heights.map(|height| (height, 0.0)));
            return Catenary { span: *self, log_sag: high, length, stiffness: 0.0, hanging, radius: 0.0 };
        }

        // Newton's method, kept between the values that are known to be too low and too high.
        let (mut log_sag, load) = (guess.clamp(low, high), 0.5 * weight * self.chord.length());
        let mut tries_left = 60;
        loop {
            let sag = log_sag.exp();
            let (tension, (curve, slope, hanging)) = (load / sag, self.curve(sag));
            let (length, compliance) = stretched(tension);
            let (excess, slope) = (curve - length, (slope + compliance * tension).max(f64::MIN_POSITIVE));
            *(if excess > 0.0 { &mut high } else { &mut low }) = log_sag;
            let step = (-excess / slope).clamp(-4.0, 4.0);
            tries_left -= 1;
            if step.abs() < 1e-4 || high - low < 1e-4 || tries_left == 0 {
                let (stiffness, radius) = (tension / slope, 0.5 * self.run / sag);
                return Catenary { span: *self, log_sag, length, stiffness, hanging, radius };
            }
            log_sag =
                Some(log_sag + step).filter(|next| (low..high).contains(next)).unwrap_or(low.midpoint(high));
        }
    }

    /// The curve's length at that sag, its growth with ln u, and [`Catenary::hanging`].
    fn curve(&self, sag: f64) -> (f64, f64, Option<[(f64, f64); 2]>) {
        let radius = 0.5 * self.run / sag;
        // Neither piece can cover less run than a parabola's 2 h a / s, which saves the logarithms of a taut line.
        let pieces = self.heights.map(|heights| {
            heights.map(|height| {
                let length = (height * (height + 2.0 * radius)).sqrt();
                (height, length, 2.0 * height * radius / length.max(f64::MIN_POSITIVE))
            })
        });
        if let Some(pieces) = pieces.filter(|[a, b]| a.2 + b.2 <= self.run) {
            let hanging =
                pieces.map(|(height, length, _)| (length, radius * ((height + length) / radius).ln_1p()));
            let (length, run) = (hanging[0].0 + hanging[1].0, hanging[0].1 + hanging[1].1);
            if run <= self.run {
                return (length + self.run - run, run - pieces[0].2 - pieces[1].2, Some(hanging));
            }
        }
        let sinh = sag.sinh();
        let (level, cosh) = (self.run * sinh / sag, (1.0 + sinh * sinh).sqrt());
        let length = (level * level + self.chord.y * self.chord.y).sqrt();
        (length, level * (self.run * cosh - level) / length, None)
    }
}

impl Catenary {
    /// The tension along the chord, over the weight per metre.
    pub fn tension(&self) -> f64 {
        self.radius * self.span.chord.length() / self.span.run
    }

    /// The force on each end, over the weight per metre.
    pub fn pulls(&self) -> [DVec3; 2] {
        let Span { chord, run, .. } = self.span;
        let level = chord.with_y(0.0) * (self.radius / run);
        let [first, second] = self.hanging.map_or_else(
            || {
                let shift = chord.y / (0.5 * run / self.radius).tanh();
                [0.5 * (self.length - shift), 0.5 * (self.length + shift)]
            },
            |hanging| hanging.map(|(length, _)| length),
        );
        [level.with_y(-first), (-level).with_y(-second)]
    }
}
