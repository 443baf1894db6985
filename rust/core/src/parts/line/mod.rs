//! A rope or a chain from a vessel to a fixed point or to another body.
//!
//! Its force follows from where its ends are: see [`catenary`]. It is worked out once for both ends, before either
//! body's step, so the two pulls are always equal but for the line's weight.

mod catenary;
mod elasticity;
mod end;
mod shape;

use glam::Vec3;

use super::{Part, PartContext, Propulsion, Pull};
use crate::calibration::{LINE_DAMPING_RATIO, WINCH_PULL, WINCH_SPEED};
use crate::limits::Limit;
use crate::loads::Loads;
use catenary::Span;
use elasticity::Elasticity;
pub use end::End;
pub use shape::{Ground, SEGMENTS, points};

/// Metres.
pub const LENGTH: Limit = Limit::new("length", 0.0, 1e5, 0.0);
/// N/m in water. The default is a rope, which weighs next to nothing there. Even 1 N/m would keep a moored boat
/// creeping towards its jetty for minutes.
pub const WEIGHT: Limit = Limit::new("weight", 0.0, 1e5, 0.0);
/// Newtons; 0 never breaks.
pub const BREAK_FORCE: Limit = Limit::new("break_force", 0.0, 1e15, 0.0);

/// Metres, and N/m. Less acts as these.
const MIN_LENGTH: f32 = 0.01;
const MIN_WEIGHT: f32 = 1e-6;
/// m/s². It only scales a line to its bodies, so it need not be the game's.
const GRAVITY: f32 = 9.8;
/// The most stiffness × dt² / mass, and damping × dt / mass. An explicit step blows up where the first plus twice
/// the second reaches 4, and the body's lift needs its share of that.
const STEP_LIMIT: f32 = 0.5;
/// The same for the weight per metre, which is the stiffness of a line that is lifted off the ground.
const WEIGHT_STEP_LIMIT: f32 = 0.1;
/// A line that is this many times as long as the distance between its ends is slack. Any more is taken in at once.
const SLACK: f32 = 1.05;

/// As a part, it is the first end. [`Self::update`] must be called before each step. Each setting must be within
/// its limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// See [`LENGTH`].
    pub length: f32,
    /// See [`WEIGHT`].
    pub weight: f32,
    /// See [`BREAK_FORCE`].
    pub break_force: f32,
    is_broken: bool,
    /// `None` until it is first updated.
    last: Option<LastTick>,
    pulls: [Vec3; 2],
    /// See [`Pull::shift`].
    shifts: [Vec3; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct LastTick {
    /// The metres that are out. They exceed the length while a winch has yet to haul them in.
    paid_out: f32,
    distance: f32,
    tension: f32,
    log_sag: f32,
}

impl Default for Line {
    fn default() -> Self {
        let [length, weight, break_force] = [LENGTH, WEIGHT, BREAK_FORCE].map(|limit| limit.default as f32);
        Self {
            length,
            weight,
            break_force,
            is_broken: false,
            last: None,
            pulls: [Vec3::ZERO; 2],
            shifts: [Vec3::ZERO; 2],
        }
    }
}

impl Line {
    /// The newtons on each end, in world axes.
    pub fn pulls(&self) -> [Vec3; 2] {
        self.pulls
    }

    /// The pull on the first or the second end, for a part that is at that end.
    pub fn pull_on(&self, end: usize) -> Pull {
        Pull { point: Vec3::ZERO, shift: self.shifts[end], force: self.pulls[end] }
    }

    /// The greater of the two pulls, in newtons.
    pub fn tension(&self) -> f32 {
        self.pulls[0].length().max(self.pulls[1].length())
    }

    /// The metres that are out, unstretched.
    pub fn paid_out(&self) -> f32 {
        self.last.map_or(self.length, |last| last.paid_out)
    }

    /// Whether it has been updated since it last let go.
    pub fn is_holding(&self) -> bool {
        self.last.is_some()
    }

    /// Whether its tension has passed its `break_force`. It then does nothing.
    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// Breaks it.
    pub fn cut(&mut self) {
        self.is_broken = true;
        self.let_go();
    }

    /// Makes it whole, for a new other end.
    pub fn mend(&mut self) {
        self.is_broken = false;
        self.let_go();
    }

    /// Ends its pull until it is next updated.
    pub fn let_go(&mut self) {
        (self.last, self.pulls) = (None, [Vec3::ZERO; 2]);
    }

    /// Works out this tick's pulls. `ground` is the world height of what lies beneath it.
    pub fn update(&mut self, ends: &[End; 2], ground: Option<f32>, dt: f32) {
        let [first, second] = ends;
        let (along, distance) = (second.position - first.position).normalize_and_length();
        let parting = (second.velocity - first.velocity).dot(along);
        if self.is_broken || !(second.position - first.position + parting).is_finite() {
            return self.let_go();
        }
        // The mass that a pull works against, which is nearly the lighter body's, and the least that it can seem to be.
        let mass = Some((first.mass.recip() + second.mass.recip()).recip()).filter(|mass| mass.is_finite());
        let (mass, least_mass) = (mass.unwrap_or(1.0), (first.mobility + second.mobility).recip());
        let weight = self.weight.min(WEIGHT_STEP_LIMIT * least_mass / (dt * dt)).max(MIN_WEIGHT);
        let (paid_out, hauling) = self.winch(distance, parting, mass, dt);
        let elasticity =
            Elasticity::new(paid_out, weight, mass * GRAVITY, STEP_LIMIT * least_mass / (dt * dt));
        let span = Span::new([first.position, second.position], ground, paid_out.into());
        let guess = self.last.map_or(0.0, |last| last.log_sag.into());
        let line = span.hang(weight.into(), guess, |tension| elasticity.stretched(tension));

        // Rope and water both take energy from a line that works. It never pushes, and takes hold without a blow.
        let tension = line.tension() as f32 * weight;
        let damping = if least_mass.is_finite() {
            (2.0 * LINE_DAMPING_RATIO * (line.stiffness as f32 * mass).sqrt())
                .min(STEP_LIMIT * least_mass / dt)
        } else {
            0.0
        };
        let drag = along * (damping * (parting + hauling)).clamp(-tension, 2.0 * tension);
        let [on_first, on_second] = line.pulls().map(|pull| (pull * f64::from(weight)).as_vec3());
        let is_idle = self.weight == 0.0 && distance <= paid_out;
        self.pulls = if is_idle { [Vec3::ZERO; 2] } else { [on_first + drag, on_second - drag] };
        self.shifts = [0, 1].map(|end| ends[end].shift_for(self.pulls[end].length(), dt));
        self.last =
            Some(LastTick { paid_out, distance, tension: self.tension(), log_sag: line.log_sag as f32 });

        self.is_broken = self.break_force > 0.0 && self.tension() > self.break_force;
        if self.is_broken || !self.tension().is_finite() {
            self.let_go();
        }
    }

    /// After [`Self::update`] with the same `ends`: gives it the tension that another peer has worked out. Ends that
    /// are shown from snapshots are too inexact for so stiff a spring.
    pub fn set_tension(&mut self, ends: &[End; 2], tension: f32) {
        let (along, own) = ((ends[1].position - ends[0].position).normalize_or_zero(), self.tension());
        if self.is_holding() {
            let directions = if own > 0.0 { self.pulls.map(|pull| pull / own) } else { [along, -along] };
            self.pulls = directions.map(|direction| direction * tension);
        }
    }

    /// The metres that are out in this tick, and the m/s at which they are hauled in.
    ///
    /// A line that is suddenly too short, because it has been shortened or an end has been teleported, would be a
    /// catapult. So it pays out what it must, and hauls that in again no faster and no harder than a winch.
    fn winch(&self, distance: f32, parting: f32, mass: f32, dt: f32) -> (f32, f32) {
        let length = self.length.max(MIN_LENGTH);
        let Some(last) = self.last else { return (length.max(distance), 0.0) };
        let (jump, step) = (distance - last.distance - parting * dt, WINCH_SPEED * dt);
        if jump > step && distance > last.paid_out {
            let stretch = (last.distance - last.paid_out).max(0.0);
            return (length.max(distance - stretch), 0.0);
        }
        let most = WINCH_PULL * (mass * GRAVITY + self.weight * last.paid_out);
        let hauled = last.paid_out - if last.tension < most { step } else { 0.0 };
        let paid_out = length.max(hauled.min(SLACK * distance));
        (paid_out, (last.paid_out - paid_out).clamp(-step, step) / dt)
    }
}

impl Part for Line {
    fn probes(&self, _points: &mut Vec<Vec3>) {}

    fn add_loads(&self, at: &PartContext, propulsion: &Propulsion, loads: &mut Loads) {
        self.pull_on(0).add_loads(at, propulsion, loads);
    }

    fn pull(&self) -> Option<Pull> {
        Some(self.pull_on(0))
    }

    fn save(&self) -> Vec<f32> {
        let last = self.last.map(|last| [last.paid_out, last.distance, last.tension, last.log_sag]);
        [self.is_broken.into()].into_iter().chain(last.unwrap_or_default()).collect()
    }

    fn restore(&mut self, state: &[f32]) {
        let &[is_broken, paid_out, distance, tension, log_sag] = state else { return };
        self.let_go();
        self.is_broken = is_broken != 0.0;
        self.last = (paid_out >= MIN_LENGTH).then_some(LastTick { paid_out, distance, tension, log_sag });
    }
}
