//! The top of a body's inspector: how it will float, and buttons that set it up.

use godot::classes::text_server::AutowrapMode;
use godot::classes::{Button, Control, GridContainer, IVBoxContainer, Label, SpinBox, VBoxContainer};
use godot::prelude::*;

use super::performance::BuoyancyInternalPerformance;
use super::{actions, make_boat, widgets};
use crate::engine::nodes;
use crate::hull::RebuildPolicy;
use crate::nodes::body::{BuoyantBody, RestPose};
use crate::problems::WarningWatch;

/// Each figure's name and its tooltip.
const ROWS: [(&str, &str); 5] = [
    ("Draft", "The depth of its lowest point on still water."),
    ("Trim", "How far the bow (-Z) is raised or lowered."),
    ("Heel", "How far it leans to starboard (+X) or to port."),
    (
        "Metacentric Height",
        "The greater it is, the harder the body is to tip. A lower centre of mass raises it.",
    ),
    ("Spare Load", "What it can carry before it sinks."),
];

#[derive(GodotClass)]
#[class(tool, init, internal, base = VBoxContainer)]
pub struct BuoyancyInternalReadout {
    /// Absent after a hot reload, until the inspector is rebuilt.
    parts: Option<Parts>,
    timer: WarningWatch,
    base: Base<VBoxContainer>,
}

struct Parts {
    body: InstanceId,
    verdict: Gd<Label>,
    figures: [Gd<Label>; 5],
    wanted_draft: Gd<SpinBox>,
    /// Make a boat, create floaters, set the mass, and move to the rest pose.
    buttons: [Gd<Button>; 4],
}

#[godot_api]
impl IVBoxContainer for BuoyancyInternalReadout {
    fn process(&mut self, delta: f64) {
        if self.timer.is_due(delta) {
            self.update();
        }
    }
}

#[godot_api]
impl BuoyancyInternalReadout {
    #[func(gd_self)]
    fn make_boat(this: Gd<Self>) {
        Self::act(this, |body| {
            make_boat::make_boat(body).unwrap_or_else(|fault| widgets::refuse(body, &fault))
        });
    }

    #[func(gd_self)]
    fn create_floaters(this: Gd<Self>) {
        Self::act(this, actions::create_floaters);
    }

    #[func(gd_self)]
    fn set_draft(this: Gd<Self>) {
        let Some(draft) = ({ this.bind().wanted_draft() }) else { return };
        Self::act(this, |body| actions::set_draft(body, draft));
    }

    #[func(gd_self)]
    fn move_to_rest(this: Gd<Self>) {
        Self::act(this, actions::move_to_rest);
    }
}

impl BuoyancyInternalReadout {
    pub fn create(mut body: Gd<BuoyantBody>) -> Gd<Self> {
        let mut this = Self::new_alloc();
        let mut verdict = Label::new_alloc();
        verdict.set_autowrap_mode(AutowrapMode::WORD_SMART);
        let mut table = GridContainer::new_alloc();
        table.set_columns(2);
        let figures = ROWS.map(|(name, tooltip)| widgets::add_row(&mut table, name, tooltip));

        let [make_boat, create_floaters, set_mass, move_to_rest] = [
            (
                "Make Boat from Model",
                "Floats the body by its model's hull, and gives it collision shapes to stand in, a mass, a stable \
                 centre of mass and an inertia.",
                "make_boat",
            ),
            (
                "Create Floaters from Shape",
                "Adds four markers that give the hull's true stiffness, and sets the depths to match.",
                "create_floaters",
            ),
            (
                "Set Mass for Draft",
                "Sets the mass so that the body's lowest point rests at the depth beside this button.",
                "set_draft",
            ),
            (
                "Move to Rest Pose",
                "Puts the body on its water as it will come to rest, so that it starts without a bob.",
                "move_to_rest",
            ),
        ]
        .map(|(text, tooltip, method)| widgets::button(text, tooltip, &this.callable(method)));
        let draft = body.bind_mut().rest_pose(RebuildPolicy::OnceSettled).rest.map_or(0.2, |rest| rest.draft);
        let (draft_row, wanted_draft) = widgets::with_number(&set_mass, draft.into(), 0.001, "m");

        let children: [Gd<Control>; 7] = [
            verdict.clone().upcast(),
            table.upcast(),
            make_boat.clone().upcast(),
            create_floaters.clone().upcast(),
            draft_row.upcast(),
            move_to_rest.clone().upcast(),
            BuoyancyInternalPerformance::create(&body).upcast(),
        ];
        let buttons = [make_boat, create_floaters, set_mass, move_to_rest];
        children.iter().for_each(|child| this.add_child(child));
        this.set_name("BuoyancyReadout");
        this.bind_mut().parts =
            Some(Parts { body: body.instance_id(), verdict, figures, wanted_draft, buttons });
        this.bind_mut().update();
        this
    }

    /// This control is not locked meanwhile, since an action rebuilds the inspector and frees it.
    fn act(this: Gd<Self>, action: impl FnOnce(&mut Gd<BuoyantBody>)) {
        let body = this.bind().body();
        if let Some(mut body) = body {
            action(&mut body);
        }
    }

    fn body(&self) -> Option<Gd<BuoyantBody>> {
        nodes::living(self.parts.as_ref()?.body)
    }

    fn wanted_draft(&self) -> Option<f32> {
        Some(self.parts.as_ref()?.wanted_draft.get_value() as f32)
    }

    fn update(&mut self) {
        let (Some(mut body), Some(parts)) = (self.body(), &mut self.parts) else { return };
        let pose = body.bind_mut().rest_pose(RebuildPolicy::OnceSettled);
        widgets::show_verdict(&mut parts.verdict, verdict(&pose));
        for (label, text) in parts.figures.iter_mut().zip(figures(&pose)) {
            label.set_text(&text);
        }
        let RestPose { inputs, rest, .. } = &pose;
        let height = inputs.hull.as_ref().map(|shared| shared.hull.solid().span(inputs.up));
        parts.wanted_draft.set_max(height.map_or(100.0, |(keel, top)| 0.99 * f64::from(top - keel)));
        let possible =
            [make_boat::has_model(&body), inputs.hull.is_some(), inputs.has_lift(), rest.is_some()];
        parts.buttons.iter_mut().zip(possible).for_each(|(button, possible)| button.set_disabled(!possible));
    }
}

/// The text, and the name of its colour in the editor's theme.
fn verdict(pose: &RestPose) -> (&'static str, &'static str) {
    match pose.rest {
        None if !pose.inputs.has_lift() => ("Nothing holds it up", "warning_color"),
        None if pose.inputs.gravity <= 0.0 => ("It has no weight", "warning_color"),
        None => ("Will sink", "error_color"),
        Some(_) if pose.capsizes() => ("Will capsize", "error_color"),
        Some(_) if pose.is_submerged() => ("Will rest under water", "warning_color"),
        Some(_) => ("Will float", "success_color"),
    }
}

/// The texts of [`ROWS`].
pub fn figures(pose: &RestPose) -> [String; 5] {
    let Some(rest) = pose.rest else { return Default::default() };
    let angle = |radians: f32, positive: &str, negative: &str| match radians.to_degrees() {
        degrees if degrees.abs() < 0.05 => "level".to_owned(),
        degrees => format!("{:.1}° {}", degrees.abs(), if degrees > 0.0 { positive } else { negative }),
    };
    let load = match pose.spare_load {
        f32::INFINITY => "no limit".to_owned(),
        kilograms if kilograms >= 1e4 => format!("{:.1} t", kilograms / 1e3),
        kilograms => format!("{kilograms:.1} kg"),
    };
    [
        format!("{:.3} m", rest.draft),
        angle(rest.waterline.trim(), "bow up", "bow down"),
        angle(rest.waterline.heel(), "to starboard", "to port"),
        format!("{:.2} m", rest.metacentric_height.max(0.0)),
        load,
    ]
}
