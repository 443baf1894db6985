//! Moves a character with its deck, once, whoever else has moved either of them.

use buoyancy_core::passenger::{self, MOVE_TOLERANCE, TurnWatch};
use buoyancy_core::rider::heading_of;
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use super::deck::{Carry, MAX_WALKING_MOVE, Mover, TELEPORT};
use super::nearby::Surroundings;
use super::ride::Ride;
use crate::engine::convert::{ToEngine, ToGlam};

#[derive(Default)]
pub struct Carrier {
    /// The character's position and heading after the last carry.
    last: Option<(Vec3, f32)>,
    /// Metres that it has moved by itself before the last carry.
    pub own_move: Vec3,
    /// Radians that the deck has turned, which scripts have yet to be told.
    pub turn: f32,
    turn_watch: TurnWatch,
    /// Whether the controller has been seen to take the deck's turns back.
    pub is_turn_undone: bool,
}

impl Carrier {
    /// Moves the character as its deck has moved since the last call.
    pub fn carry(
        &mut self,
        character: &mut Gd<CharacterBody3D>,
        ride: &mut Ride,
        surroundings: &Surroundings,
        mover: Mover,
        turns: bool,
    ) {
        let mut transform = character.get_global_transform();
        let (position, heading) = (transform.origin.glam(), heading_of(&transform.glam()));
        let Some((last_position, last_heading)) = self.last.replace((position, heading)) else {
            return ride.look_for_boat();
        };
        let moved = position - last_position;
        let placed = (moved.length() > MOVE_TOLERANCE)
            .then(|| own_motion(character))
            .filter(|&(velocities, seconds)| passenger::is_placed(moved, velocities, seconds));
        let is_placed = placed.is_some();
        self.own_move = moved;
        if is_placed && moved.length() > MAX_WALKING_MOVE {
            ride.look_for_boat();
        } else if is_placed && surroundings.boats().next().is_some() {
            ride.look_for_seat();
        }
        let Some((deck, node)) = ride.deck_mut() else { return self.turn_watch = TurnWatch::default() };
        let Carry { shift, rigid_shift, turn, is_jump, is_teleport } =
            deck.advance(&node, mover, last_position, is_placed);

        // It is there already if it is the deck's child, or a script has put it there along with the deck.
        let is_child = node.is_ancestor_of(&*character) && !character.is_set_as_top_level();
        let has_come_along = is_child
            || placed.is_some_and(|(velocities, seconds)| {
                if passenger::may_have_walked(moved, velocities, seconds) {
                    [shift, rigid_shift]
                        .into_iter()
                        .any(|shift| passenger::is_attached(moved, shift, velocities, seconds))
                } else {
                    is_jump || moved.distance(shift) < 0.5 * moved.length()
                }
            });
        self.own_move = if has_come_along { moved - shift } else { moved };
        if is_placed || is_child {
            self.turn_watch = TurnWatch::default();
        } else {
            self.is_turn_undone |= self.turn_watch.see(passenger::wrapped(heading - last_heading));
        }
        if self.own_move.length() > TELEPORT && ride.end_unless_boarded() {
            return ride.look_for_boat();
        }
        if !(is_placed && is_jump && has_come_along) {
            self.turn += turn;
        }
        let turn = if turns { turn } else { 0.0 };
        if has_come_along || (shift == Vec3::ZERO && turn == 0.0) {
            return;
        }

        let gone = if is_teleport { shift } else { surroundings.sweep(character, transform, shift) };
        if (shift - gone).with_y(0.0).length() > MOVE_TOLERANCE.max(0.5 * shift.length()) {
            ride.hit_wall();
        }
        transform.origin += gone.engine();
        transform.basis = Basis::from_axis_angle(Vector3::UP, turn) * transform.basis;
        character.set_global_transform(transform);
        if mover == Mover::Script {
            // No more notifications come before the step.
            character.force_update_transform();
        }
        self.turn_watch.give(turn);
        self.note_pose(character);
    }

    /// For a move of the character that is the rider's own doing.
    pub fn note_pose(&mut self, character: &CharacterBody3D) {
        let pose = character.get_global_transform().glam();
        self.last = Some((pose.translation.into(), heading_of(&pose)));
    }
}

/// The velocities at which it may have moved itself, and for how many seconds at most.
fn own_motion(character: &CharacterBody3D) -> ([Vec3; 2], f32) {
    // A controller may run in ticks or in frames, and several frames may pass in a tick.
    let seconds = 2.0 * character.get_physics_process_delta_time().max(character.get_process_delta_time());
    ([character.get_real_velocity().glam(), character.get_velocity().glam()], seconds as f32)
}
