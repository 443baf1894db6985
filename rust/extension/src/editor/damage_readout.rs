//! The top of a compartment's inspector: whether the boat survives its flooding.

use std::sync::Arc;

use buoyancy_core::flooding::Amount;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{GridContainer, IVBoxContainer, Label, VBoxContainer};
use godot::prelude::*;

use super::{readout, widgets};
use crate::engine::nodes;
use crate::hull::RebuildPolicy;
use crate::nodes::body::{RestPose, RestPoseInputs};
use crate::nodes::parts::BoatCompartment;
use crate::problems::WarningWatch;

const VERDICT_TOOLTIP: &str =
    "With this compartment open to the sea, its doors shut, and no cargo, on still water.";
/// Each figure's name and its tooltip.
const ROWS: [(&str, &str); 4] = [
    ("Capacity", "The water that it holds when it is full."),
    ("Flooded Draft", "The depth of the boat's lowest point once this compartment has flooded."),
    ("Flooded Trim", "How far the bow (-Z) is then raised or lowered."),
    ("Flooded Heel", "How far the boat then leans to starboard (+X) or to port."),
];

#[derive(GodotClass)]
#[class(tool, init, internal, base = VBoxContainer)]
pub struct BuoyancyInternalDamageReadout {
    /// Absent after a hot reload, until the inspector is rebuilt.
    parts: Option<Parts>,
    /// Solving takes a while.
    flooded: Option<RestPose>,
    timer: WarningWatch,
    base: Base<VBoxContainer>,
}

struct Parts {
    compartment: InstanceId,
    verdict: Gd<Label>,
    figures: [Gd<Label>; 4],
}

#[godot_api]
impl IVBoxContainer for BuoyancyInternalDamageReadout {
    fn process(&mut self, delta: f64) {
        if self.timer.is_due(delta) {
            self.update();
        }
    }
}

impl BuoyancyInternalDamageReadout {
    pub fn create(compartment: &Gd<BoatCompartment>) -> Gd<Self> {
        let (mut this, mut verdict, mut table) =
            (Self::new_alloc(), Label::new_alloc(), GridContainer::new_alloc());
        verdict.set_autowrap_mode(AutowrapMode::WORD_SMART);
        widgets::explain(&mut verdict, VERDICT_TOOLTIP);
        table.set_columns(2);
        let figures = ROWS.map(|(name, tooltip)| widgets::add_row(&mut table, name, tooltip));
        this.add_child(&verdict);
        this.add_child(&table);
        this.set_name("BuoyancyDamageReadout");
        this.bind_mut().parts = Some(Parts { compartment: compartment.instance_id(), verdict, figures });
        this.bind_mut().update();
        this
    }

    fn update(&mut self) {
        let Some(parts) = &mut self.parts else { return };
        let Some(compartment) = nodes::living::<BoatCompartment>(parts.compartment) else { return };
        let Some((inputs, capacity)) = flooded_inputs(&compartment) else {
            parts.figures.iter_mut().for_each(|label| label.set_text(""));
            return widgets::show_verdict(&mut parts.verdict, ("It holds no water", "warning_color"));
        };
        self.flooded.take_if(|known| known.inputs != inputs);
        let pose = self.flooded.get_or_insert_with(|| inputs.solve());
        widgets::show_verdict(&mut parts.verdict, verdict(pose));
        let [draft, trim, heel, ..] =
            if pose.is_submerged() { Default::default() } else { readout::figures(pose) };
        let capacity = if capacity < 1.0 {
            format!("{:.1} litres", 1e3 * capacity)
        } else {
            format!("{capacity:.2} m³")
        };
        parts
            .figures
            .iter_mut()
            .zip([capacity, draft, trim, heel])
            .for_each(|(label, text)| label.set_text(&text));
    }
}

/// The boat with that compartment open to the sea, and the compartment's m³.
fn flooded_inputs(compartment: &Gd<BoatCompartment>) -> Option<(RestPoseInputs, f32)> {
    let mut boat = compartment.bind().boat()?;
    let mut inputs = boat.bind_mut().rest_pose(RebuildPolicy::OnceSettled).inputs;
    let space = compartment.bind().cut(RebuildPolicy::OnceSettled)?.space?;
    let capacity = space.capacity();
    inputs.water.retain(|(other, _)| !Arc::ptr_eq(other, &space));
    inputs.water.push((space, Amount::ToWaterline));
    Some((inputs, capacity))
}

/// The text, and the name of its colour in the editor's theme.
fn verdict(pose: &RestPose) -> (&'static str, &'static str) {
    if pose.inputs.gravity <= 0.0 {
        ("The boat has no weight", "warning_color")
    } else if pose.rest.is_none() || pose.is_submerged() {
        ("If it floods, the boat sinks", "error_color")
    } else if pose.capsizes() {
        ("If it floods, the boat capsizes", "error_color")
    } else {
        ("If it floods, the boat stays afloat", "success_color")
    }
}
