//! What is wrong with a line's other end.

use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::BoatLine;
use crate::engine::nodes;
use crate::engine::settings::in_editor;
use crate::nodes::parts::mount::PartNode;
use crate::problems::Problems;
use crate::world::is_prefab;

/// A line that is shorter than this share of the distance between its ends is a mistake, and not just taut.
const MIN_LENGTH_SHARE: f32 = 0.97;
/// The most that a line may weigh, in weights of its own body.
const MAX_WEIGHT_SHARE: f32 = 10.0;

impl BoatLine {
    pub(super) fn check_other_end(&self, body: &Gd<RigidBody3D>, is_running: bool, problems: &mut Problems) {
        let node = self.to_gd().upcast::<Node3D>();
        if self.other_end.is_empty() {
            // A boat's own scene cannot name the jetty, and a script may cast off.
            if !is_running && node.is_inside_tree() && !is_prefab(&body.clone().upcast()) && in_editor() {
                let text = "other_end is empty, so it does nothing. Pick a node to tie it to, here or from a script.";
                problems.warn("no end", text);
            }
            return;
        }
        // An end that has been found is no fault of the path when it is later moved or freed.
        let found = self.mount.part.lock().part.other_end;
        let other = match found {
            Some(found) => nodes::living(found),
            None => self.follow_path(problems),
        };
        let Some(other) =
            other.filter(|other| !is_running && other.is_inside_tree() && node.is_inside_tree())
        else {
            return;
        };
        let (line, distance) =
            (self.configured().line, node.get_global_position().distance_to(other.get_global_position()));
        if nodes::body_at(&other).as_ref() == Some(body) {
            let text = "Its other_end moves with its own body, so it is drawn but holds nothing. For an anchor or a \
                        mooring, pick a node outside the body.";
            problems.warn("same body", text);
        } else if line.length > 0.0 && line.length < MIN_LENGTH_SHARE * distance {
            let text = format!(
                "Its ends are {distance:.1} m apart, so it will haul them together at the start. Make its length at \
                 least that, or 0."
            );
            problems.warn("short", text);
        }
        let kilograms = line.weight * line.length.max(distance) / 9.8;
        if kilograms > MAX_WEIGHT_SHARE * body.get_mass() {
            let text = format!(
                "It weighs {kilograms:.0} kg, and will pull a body of {} kg under. Give the body its real mass, or lower \
                 weight.",
                body.get_mass()
            );
            problems.warn("heavy", text);
        }
    }

    fn follow_path(&self, problems: &mut Problems) -> Option<Gd<Node3D>> {
        let cause = match nodes::find(&self.base(), &self.other_end).map(Gd::try_cast) {
            Some(Ok(other)) => return Some(other),
            Some(Err(_)) => "is not a Node3D",
            None => "leads to no node",
        };
        let text = format!(
            "other_end (\"{}\") {cause}, so it holds nothing. Pick a Node3D. In a script, use get_path() or \
             line.get_path_to().",
            self.other_end
        );
        problems.warn("other_end", text);
        None
    }
}
