//! Small controls that the inspector's panels are built from.

use godot::classes::control::{MouseFilter, SizeFlags};
use godot::classes::editor_toaster::Severity;
use godot::classes::object::ConnectFlags;
use godot::classes::text_server::OverrunBehavior;
use godot::classes::{Button, EditorInterface, GridContainer, HBoxContainer, Label, SpinBox};
use godot::global::HorizontalAlignment;
use godot::prelude::*;

/// The call is deferred, since an action rebuilds the inspector and frees the button.
pub fn button(text: &str, tooltip: &str, on_pressed: &Callable) -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_text(text);
    button.set_tooltip_text(tooltip);
    button.set_h_size_flags(SizeFlags::EXPAND_FILL);
    button.connect_flags("pressed", on_pressed, ConnectFlags::DEFERRED);
    button
}

/// A row of `button` and a field for a number above 0.
pub fn with_number(
    button: &Gd<Button>,
    value: f64,
    step: f64,
    unit: &str,
) -> (Gd<HBoxContainer>, Gd<SpinBox>) {
    let (mut row, mut number) = (HBoxContainer::new_alloc(), SpinBox::new_alloc());
    number.set_step(step);
    number.set_min(step);
    number.set_suffix(unit);
    if let Some(mut field) = number.get_line_edit() {
        field.set_expand_to_text_length_enabled(true);
    }
    number.set_value(value);
    row.add_child(button);
    row.add_child(&number);
    (row, number)
}

/// Adds a row to a table of two columns, and returns the label for its figure.
pub fn add_row(table: &mut Gd<GridContainer>, name: &str, tooltip: &str) -> Gd<Label> {
    let (mut title, mut figure) = (Label::new_alloc(), Label::new_alloc());
    title.set_text(name);
    explain(&mut title, tooltip);
    title.set_self_modulate(Color::WHITE.with_alpha(0.75));
    figure.set_name(name);
    figure.set_horizontal_alignment(HorizontalAlignment::RIGHT);
    figure.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
    figure.set_h_size_flags(SizeFlags::EXPAND_FILL);
    table.add_child(&title);
    table.add_child(&figure);
    figure
}

/// Gives a label a tooltip, which it shows only if it hears the mouse.
pub fn explain(label: &mut Gd<Label>, tooltip: &str) {
    label.set_tooltip_text(tooltip);
    label.set_mouse_filter(MouseFilter::PASS);
}

/// Takes the text, and the name of its colour in the editor's theme.
pub fn show_verdict(label: &mut Gd<Label>, (text, color): (&str, &str)) {
    let color = label.get_theme_color_ex(color).theme_type("Editor").done();
    label.set_text(text);
    label.set_self_modulate(color);
}

/// Says why a button has done nothing to `node`.
pub fn refuse(node: &Node, cause_and_remedy: &str) {
    if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
        toaster
            .push_toast_ex(&format!("{}: {cause_and_remedy}", node.get_name()))
            .severity(Severity::WARNING)
            .done();
    }
}
