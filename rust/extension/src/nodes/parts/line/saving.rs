//! A line's state, as it is saved and shared.

use buoyancy_core::net::PartState;
use buoyancy_core::parts::line::LENGTH;
use godot::prelude::*;

use super::BoatLine;
use crate::engine::nodes;
use crate::nodes::parts::PartNode;
use crate::nodes::parts::saving::{SavedNode, has_generated_name, kind};

#[godot_dyn]
impl SavedNode for BoatLine {
    fn kind(&self) -> u8 {
        kind::LINE
    }

    /// The length that is set, and the one that it has measured or else 0.
    fn controls(&self) -> Vec<f64> {
        vec![LENGTH.clamp(self.length), self.mount.part.lock().part.measured_length.map_or(0.0, f64::from)]
    }

    fn set_controls(&mut self, controls: &[f64]) {
        let [length, measured] = [0, 1].map(|index| LENGTH.clamp(controls[index]));
        self.mount.part.lock().part.measured_length = (measured > 0.0).then_some(measured as f32);
        self.edit(|line| line.length = length);
    }

    fn state(&self) -> Vec<f64> {
        self.mount.state()
    }

    fn set_state(&mut self, state: &[f64]) {
        self.mount.set_state(state);
    }

    fn link(&self) -> String {
        self.found_end().map(|end| self.base().get_path_to(&end).to_string()).unwrap_or_default()
    }

    /// It stays as it is tied unless the link surely leads to another end.
    fn set_link(&mut self, link: &str, is_trusted: bool) {
        let path = NodePath::from(link);
        let end = nodes::find(&self.base(), &path).filter(|end| end.is_class("Node3D"));
        if end.is_some() && end != self.found_end() && !has_generated_name(link) {
            self.set_other_end(path);
            self.mount.part.lock().part.is_tied_by_peer = !is_trusted;
        }
    }

    /// It goes on hanging by its own ends, and takes only its tension and its breaking from the authority.
    fn follow(&mut self, told: &PartState, _is_predicted: bool) {
        let &[is_broken, _, _, tension, _] = &told.state[..] else { return };
        let mut slot = self.mount.part.lock();
        let is_news = slot.part.told_tension.replace(tension.max(0.0) as f32).is_some();
        match (slot.part.line.is_broken(), is_broken != 0.0) {
            (true, false) => slot.part.line.mend(),
            (false, true) => {
                slot.part.line.cut();
                // One that has been cast off has no link.
                if is_news && !told.link.is_empty() {
                    self.to_gd().call_deferred("emit_signal", vslice!["broke"]);
                }
            }
            _ => {}
        }
    }

    fn stop_following(&mut self) {
        self.mount.part.lock().part.told_tension = None;
    }
}

impl BoatLine {
    /// The node that it is tied to, that it will be on the next tick, or that it has broken from.
    fn found_end(&self) -> Option<Gd<Node>> {
        let found = self.mount.part.lock().part.other_end;
        found.map_or_else(|| nodes::find(&self.base(), &self.other_end), nodes::living)
    }
}
