//! The water that a hull's wet edge throws into the air. Each drop stands for a puff of many.
//!
//! A face that closes on the water at the speed v pushes its wet edge along at v / sin(its slope), which
//! is far faster under a flat bottom (Wagner). The water leaves at a share of that speed. The shares, like
//! the drops' sizes and number, were chosen by eye.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Contact;
use super::waterline::{Waterline, WetEdge, WetShape, along};
use crate::calibration::SPRAY_SPEEDS;
use crate::ramp::ramp;

/// The most drops of one boat.
pub const MAX_DROPS: usize = 1024;
/// Drops in the time √(beam / g), at a strength of 1.
const BOW_RATE: f32 = 900.0;
const SLAM_RATE: f32 = 4000.0;

/// The sheet of water that rises from a wet edge is this many times as fast as the edge.
const JET_GAIN: f32 = 2.0;

/// The drops of one boat.
#[derive(Clone, Debug, Default)]
pub struct Spray {
    drops: Vec<Drop>,
    /// The body's origin. Drops are kept relative to it, so that they follow a shift of the world's origin.
    origin: Vec3,
    velocity: Vec3,
    gravity: f32,
    dt: f32,
    /// The state of a linear congruential generator, which is random enough for the eye.
    random: u32,
}

#[derive(Clone, Copy, Debug)]
struct Drop {
    place: Vec3,
    velocity: Vec3,
    height: f32,
    age: f32,
    life: f32,
    size: f32,
    seed: f32,
}

/// A drop as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Puff {
    /// From [`Spray::origin`].
    pub place: Vec3,
    /// m/s, as it looks from the boat.
    pub velocity: Vec3,
    /// Metres above the place that it left the water at.
    pub height: f32,
    /// Metres across.
    pub size: f32,
    /// The share of its life that is over.
    pub age: f32,
    /// From 0 to 1, to tell it from others.
    pub seed: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Bow,
    Slam,
}

impl Cause {
    /// The speed at which a face closes on the water, and that of the sheet which it throws.
    fn speeds(self, edge: &WetEdge) -> (f32, f32) {
        let (closing, limit) = match self {
            Self::Bow => (edge.motion.xz().dot(edge.normal.xz()), edge.motion.xz().length()),
            Self::Slam => (-edge.motion.y, -3.0 * edge.motion.y),
        };
        // A hull on the plane meets the water with its bottom, which slopes by only a few degrees.
        let speed = (JET_GAIN * closing / edge.normal.xz().length().max(1e-3)).min(limit);
        if closing > 0.0 { (closing, speed * ramp(speed, SPRAY_SPEEDS)) } else { (0.0, 0.0) }
    }

    /// In proportion to the momentum that the edge throws each second.
    fn weight(self, edge: &WetEdge) -> f32 {
        let (closing, speed) = self.speeds(edge);
        closing * speed * edge.ends[0].distance(edge.ends[1])
    }
}

impl Spray {
    /// Whether there are no drops.
    pub fn is_empty(&self) -> bool {
        self.drops.is_empty()
    }

    /// Where the body's origin was on the last tick.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The drops as they are that many seconds after the last tick, or before it if negative.
    pub fn puffs(&self, seconds: f32) -> impl Iterator<Item = Puff> {
        self.drops.iter().filter(move |drop| drop.age + seconds >= 0.0).map(move |drop| {
            let age = ((drop.age + seconds) / drop.life).min(1.0);
            let place = drop.place + drop.velocity * seconds;
            let height = drop.height + drop.velocity.y * seconds;
            Puff {
                place,
                velocity: drop.velocity - self.velocity,
                height,
                size: drop.size * (0.4 + age),
                age,
                seed: drop.seed,
            }
        })
    }

    /// One tick of a body that moves at `velocity`. Returns the strengths of the bow's spray and of slamming.
    pub(super) fn update(
        &mut self,
        waterline: &Waterline,
        contact: &Contact,
        velocity: Vec3,
        amount: f32,
        gravity: f32,
    ) -> (f32, f32) {
        let dt = contact.dt;
        (self.origin, self.velocity, self.gravity, self.dt) = (contact.origin, velocity, gravity, dt);
        self.drops.retain_mut(|drop| {
            drop.velocity.y -= gravity * dt;
            drop.place += (drop.velocity - velocity) * dt;
            drop.height += drop.velocity.y * dt;
            drop.age += dt;
            drop.age < drop.life
        });
        let Some(wet) = &waterline.wet else { return (0.0, 0.0) };
        let beam = waterline.hull_size.y;
        let mut throw = |cause: Cause, rate: f32| {
            let total: f32 = waterline.edges.iter().map(|edge| cause.weight(edge)).sum();
            // A Froude number: the speed of the spray, over that which would throw it a beam high.
            let strength = 1.0 - (-(total / (gravity * beam * beam)).sqrt()).exp();
            let per_weight = amount * rate * strength * dt * (gravity / beam).sqrt() / total;
            for edge in waterline.edges.iter().filter(|_| per_weight > 0.0) {
                let count = (per_weight * cause.weight(edge) + self.random()) as usize;
                for _ in 0..count.min(MAX_DROPS - self.drops.len()) {
                    self.throw(cause, edge, wet, beam);
                }
            }
            strength
        };
        (throw(Cause::Bow, BOW_RATE), throw(Cause::Slam, SLAM_RATE))
    }

    fn throw(&mut self, cause: Cause, edge: &WetEdge, wet: &WetShape, beam: f32) {
        let mut place = edge.ends[0].lerp(edge.ends[1], self.random());
        let level = |vector: Vec2| Vec3::new(vector.x, 0.0, vector.y);
        let (closing, speed) = cause.speeds(edge);
        // Turned a little at random, so that the sheets of a box's sides close up round its corners.
        let mut outward =
            Vec2::from_angle(1.2 * (self.random() - 0.5)).rotate(edge.normal.xz().normalize_or_zero());
        if cause == Cause::Bow || outward.dot(edge.motion.xz()) > closing {
            // Water that is thrown ahead would be run over, so it leaves at the side: at once from a
            // wall, and from a flat bottom only where that ends.
            let aside = along(place.xz() - wet.bow.xz(), wet.course).y;
            outward = wet.course.perp() * aside.signum();
            place += level(outward) * (0.5 * wet.beam - aside.abs()) * edge.normal.y.abs();
        }
        // Beyond this a fast boat's spray is torn to mist, and flies no farther.
        let speed = speed.min(3.2 * (self.gravity * beam).sqrt());
        // It follows the face that throws it: up a wall, and out from under a flat bottom.
        let steepness = 1.0 - edge.normal.y.abs();
        let (out, up) =
            if cause == Cause::Bow { (0.33, 0.25 + 0.7 * steepness) } else { (0.5, 0.5 + 0.6 * steepness) };
        let vigor = 0.3 + 0.7 * self.random();
        let fastest_rise = (speed * up + 0.7 * closing).min(1.4 * (self.gravity * beam).sqrt());
        let rise = fastest_rise * vigor * (0.6 + 0.4 * self.random());
        let carried = level(edge.motion.xz()) * (0.55 + 0.35 * self.random());
        let velocity = edge.flow + carried + level(outward) * (speed * out * vigor) + Vec3::Y * rise;
        let height = rise * rise / (2.0 * self.gravity);
        let size = (0.34 * beam + 0.4 * height).min(5.0 * height + 0.12 * beam) * (0.5 + self.random());
        // It left at some time during the tick, so that the drops of one tick do not fly in a row.
        let age = self.dt * self.random();
        let place = place + (velocity - edge.flow - edge.motion) * age;
        let life = (2.0 * rise + (2.0 * self.gravity * size).sqrt() * 0.5) / self.gravity;
        let seed = self.random();
        self.drops.push(Drop { place, velocity, height: 0.0, age, life, size, seed });
    }

    /// From 0 to 1.
    fn random(&mut self) -> f32 {
        self.random = self.random.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (self.random >> 8) as f32 / (1 << 24) as f32
    }
}
