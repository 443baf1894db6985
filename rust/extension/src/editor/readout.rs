//! The top of a body's inspector: how it will float, and buttons that set it up.

use godot::classes::control::SizeFlags;
use godot::classes::text_server::{AutowrapMode, OverrunBehavior};
use godot::classes::{
    Button, Control, GridContainer, HBoxContainer, IVBoxContainer, Label, SpinBox, VBoxContainer,
};
use godot::global::HorizontalAlignment;
use godot::prelude::*;

use super::actions;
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
    /// Create floaters, set the mass, and move to the rest pose.
    buttons: [Gd<Button>; 3],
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
    /// Deferred, since an action rebuilds the inspector and frees this control.
    #[func(gd_self)]
    fn act(this: Gd<Self>, button: i64) {
        let (Some(mut body), Some(draft)) = ({ this.bind().body() }, { this.bind().wanted_draft() }) else {
            return;
        };
        match button {
            0 => actions::create_floaters(&mut body),
            1 => actions::set_draft(&mut body, draft),
            _ => actions::move_to_rest(&mut body),
        }
    }
}

impl BuoyancyInternalReadout {
    pub fn create(mut body: Gd<BuoyantBody>) -> Gd<Self> {
        let mut this = Self::new_alloc();
        let mut verdict = Label::new_alloc();
        verdict.set_autowrap_mode(AutowrapMode::WORD_SMART);
        let mut table = GridContainer::new_alloc();
        table.set_columns(2);
        let figures = ROWS.map(|(name, tooltip)| add_row(&mut table, name, tooltip));

        let buttons = [
            (
                "Create Floaters from Shape",
                "Adds four markers that give the hull's true stiffness, and sets the depths to match.",
            ),
            (
                "Set Mass for Draft",
                "Sets the mass so that the body's lowest point rests at the depth beside this button.",
            ),
            (
                "Move to Rest Pose",
                "Puts the body on its water as it will come to rest, so that it starts without a bob.",
            ),
        ];
        let mut index = 0..;
        let buttons = buttons.map(|(text, tooltip)| {
            let mut button = Button::new_alloc();
            button.set_text(text);
            button.set_tooltip_text(tooltip);
            button.set_h_size_flags(SizeFlags::EXPAND_FILL);
            let act = this.callable("act").bind(vslice![index.next().unwrap_or(0)]);
            button.connect_flags("pressed", &act, godot::classes::object::ConnectFlags::DEFERRED);
            button
        });
        let mut wanted_draft = SpinBox::new_alloc();
        wanted_draft.set_step(0.001);
        wanted_draft.set_min(0.001);
        wanted_draft.set_suffix("m");
        if let Some(mut field) = wanted_draft.get_line_edit() {
            field.set_expand_to_text_length_enabled(true);
        }
        wanted_draft.set_value(
            body.bind_mut().rest_pose(RebuildPolicy::OnceSettled).rest.map_or(0.2, |rest| rest.draft.into()),
        );
        let mut draft_row = HBoxContainer::new_alloc();
        draft_row.add_child(&buttons[1]);
        draft_row.add_child(&wanted_draft);

        let children: [Gd<Control>; 5] = [
            verdict.clone().upcast(),
            table.upcast(),
            buttons[0].clone().upcast(),
            draft_row.upcast(),
            buttons[2].clone().upcast(),
        ];
        children.iter().for_each(|child| this.add_child(child));
        this.set_name("BuoyancyReadout");
        this.bind_mut().parts =
            Some(Parts { body: body.instance_id(), verdict, figures, wanted_draft, buttons });
        this.bind_mut().update();
        this
    }

    fn body(&self) -> Option<Gd<BuoyantBody>> {
        Gd::<BuoyantBody>::try_from_instance_id(self.parts.as_ref()?.body)
            .ok()
            .filter(|body| body.is_inside_tree())
    }

    fn wanted_draft(&self) -> Option<f32> {
        Some(self.parts.as_ref()?.wanted_draft.get_value() as f32)
    }

    fn update(&mut self) {
        let (Some(mut body), Some(parts)) = (self.body(), &mut self.parts) else { return };
        let pose = body.bind_mut().rest_pose(RebuildPolicy::OnceSettled);
        let (text, color) = verdict(&pose);
        let color = parts.verdict.get_theme_color_ex(color).theme_type("Editor").done();
        parts.verdict.set_text(text);
        parts.verdict.set_self_modulate(color);
        for (label, text) in parts.figures.iter_mut().zip(figures(&pose)) {
            label.set_text(&text);
        }
        let RestPose { inputs, rest, .. } = &pose;
        let height = inputs.hull.as_ref().map(|shared| shared.hull.solid().span(inputs.up));
        parts.wanted_draft.set_max(height.map_or(100.0, |(keel, top)| 0.99 * f64::from(top - keel)));
        let possible = [inputs.hull.is_some(), inputs.has_lift(), rest.is_some()];
        parts.buttons.iter_mut().zip(possible).for_each(|(button, possible)| button.set_disabled(!possible));
    }
}

/// Returns the label for the row's figure.
fn add_row(table: &mut Gd<GridContainer>, name: &str, tooltip: &str) -> Gd<Label> {
    let (mut title, mut figure) = (Label::new_alloc(), Label::new_alloc());
    title.set_text(name);
    title.set_tooltip_text(tooltip);
    title.set_mouse_filter(godot::classes::control::MouseFilter::PASS);
    title.set_self_modulate(Color::WHITE.with_alpha(0.75));
    figure.set_name(name);
    figure.set_horizontal_alignment(HorizontalAlignment::RIGHT);
    figure.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
    figure.set_h_size_flags(SizeFlags::EXPAND_FILL);
    table.add_child(&title);
    table.add_child(&figure);
    figure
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

fn figures(pose: &RestPose) -> [String; 5] {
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
