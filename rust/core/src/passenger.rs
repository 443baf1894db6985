//! Tells from a character's movement what its controller is doing, since controllers do not say.

use glam::Vec3;

/// Metres of a move that are put down to rounding, margins and snapping to the floor.
pub const MOVE_TOLERANCE: f32 = 0.02;

/// m/s: a sprint.
const MAX_WALKING_SPEED: f32 = 8.0;

/// m/s²: less than the Moon's gravity.
const MIN_GRAVITY: f32 = 1.0;
/// m/s. A gain of this much upward in one tick is a jump.
const MIN_JUMP: f32 = 1.0;
/// m/s. Nobody climbs down as fast, so it is a fall that has reached its top speed.
const MIN_STEADY_FALL: f32 = 4.0;
/// Seconds. A controller that runs once a frame changes nothing on some ticks.
const MAX_GAP: f32 = 0.1;

/// m/s upward, from which a character is climbing or jumping.
pub const RISING_SPEED: f32 = 0.3;

/// Radians of a deck's turn that a controller must undo before that counts.
const NOTICEABLE_TURN: f32 = 5.0 * std::f32::consts::PI / 180.0;

/// Whether a character that has `moved` was put there, and did not walk at one of these `velocities` for
/// up to that many `seconds`.
pub fn is_placed(moved: Vec3, velocities: [Vec3; 2], seconds: f32) -> bool {
    !is_walk(moved, velocities, seconds, MOVE_TOLERANCE)
}

/// Whether a character that [`is_placed`] may yet have walked. A controller that calls `move_and_collide`
/// need not set a velocity.
pub fn may_have_walked(moved: Vec3, velocities: [Vec3; 2], seconds: f32) -> bool {
    moved.length() <= MAX_WALKING_SPEED * seconds
        && velocities.iter().all(|velocity| velocity.with_y(0.0).length() * seconds <= MOVE_TOLERANCE)
}

/// Whether it has `moved` by just the deck's `shift`, apart from its own velocity, as when a script keeps it
/// on a seat. Walking matches that only by chance.
pub fn is_attached(moved: Vec3, shift: Vec3, velocities: [Vec3; 2], seconds: f32) -> bool {
    is_walk(moved - shift, velocities, seconds, 0.05 * shift.length() + 0.001)
}

fn is_walk(moved: Vec3, velocities: [Vec3; 2], seconds: f32, tolerance: f32) -> bool {
    let explains = |velocity: Vec3| {
        let time = (moved.dot(velocity) / velocity.length_squared()).clamp(0.0, seconds);
        moved.distance(velocity * time) <= tolerance
    };
    moved.length() <= tolerance || velocities.into_iter().any(explains)
}

/// Tells a jump or a fall from being held up by something, such as a seat or a ladder.
#[derive(Clone, Copy, Debug, Default)]
pub struct FallWatch {
    speed: f32,
    /// Seconds for which it still counts as falling.
    left: f32,
}

impl FallWatch {
    /// Takes the upward `speed` that the controller has set, and the metres that it has really `risen`.
    /// Returns whether it is in free flight.
    pub fn update(&mut self, speed: f32, risen: f32, dt: f32) -> bool {
        let gain = speed - std::mem::replace(&mut self.speed, speed);
        let is_flying = gain < -MIN_GRAVITY * dt
            || gain.min(speed) > MIN_JUMP
            || speed.max(risen / dt) < -MIN_STEADY_FALL;
        self.left = if is_flying { MAX_GAP.max(1.5 * dt) } else { self.left - dt };
        self.left > 0.0
    }

    /// For a character that stands.
    pub fn land(&mut self) {
        self.left = 0.0;
    }
}

/// How a character that is off its feet moves.
#[derive(Clone, Copy, Debug)]
pub struct Climb {
    /// It rises.
    pub is_up: bool,
    /// It goes straight up or down, give or take a boat's heel.
    pub is_upright: bool,
    /// It keeps its speed, as on a ladder. A swimmer who bobs up does not.
    pub is_steady: bool,
}

/// Tells climbing from swimming.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClimbWatch {
    speed: f32,
}

impl ClimbWatch {
    /// Takes the velocity at which the character has moved itself in this tick.
    pub fn update(&mut self, velocity: Vec3) -> Climb {
        let (before, speed) = (std::mem::replace(&mut self.speed, velocity.y), velocity.y.abs());
        Climb {
            is_up: velocity.y > RISING_SPEED,
            is_upright: speed > RISING_SPEED && velocity.with_y(0.0).length() < 0.4 * speed,
            is_steady: (velocity.y - before).abs() < 0.005 * speed,
        }
    }
}

/// Notices a controller that keeps its own heading, and so takes back the turns that a deck gives it.
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnWatch {
    /// Radians that the deck has turned it since it last turned itself.
    given: f32,
    /// Radians taken back, with no other turn in between.
    undone: f32,
}

impl TurnWatch {
    /// Takes the radians by which the deck has turned the character.
    pub fn give(&mut self, turn: f32) {
        self.given += turn;
    }

    /// Takes the radians by which it has turned itself. Returns whether it undoes the deck's turns.
    pub fn see(&mut self, turn: f32) -> bool {
        if turn.abs() > 1e-5 {
            let given = std::mem::take(&mut self.given);
            // A snap back comes with a move of the mouse. Small turns must match closely, or a player who
            // looks the other way with a stick would count.
            let tolerance = if given.abs() > NOTICEABLE_TURN { 0.2 } else { 0.02 };
            let is_undone = wrapped(turn + given).abs() <= tolerance * wrapped(given).abs();
            self.undone = if is_undone { self.undone + given.abs() } else { 0.0 };
        }
        self.undone > NOTICEABLE_TURN
    }
}

/// The same angle, from -π to π.
pub fn wrapped(angle: f32) -> f32 {
    angle - std::f32::consts::TAU * (angle / std::f32::consts::TAU).round()
}
