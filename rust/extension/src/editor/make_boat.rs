//! The button that makes a model a boat, in one step of the undo history.

use buoyancy_core::hull::Hull;
use buoyancy_core::hull::outfit::{Collider, Loading, colliders};
use godot::classes::rigid_body_3d::CenterOfMassMode;
use godot::classes::{CollisionObject3D, CollisionShape3D, ConvexPolygonShape3D, EditorInterface};
use godot::prelude::*;

use super::actions::{Action, tidy};
use crate::engine::convert::ToEngine;
use crate::hull::{HullSource, RebuildPolicy};
use crate::nodes::body::BuoyantBody;
use crate::world;

/// Marks the shapes that the button has made, so that pressing it again replaces them. The
/// underscore hides it from the inspector.
const MADE: &str = "_made_from_model";

pub fn has_model(body: &Gd<BuoyantBody>) -> bool {
    models(body).next().is_some()
}

/// The error is the cause and the remedy.
pub fn make_boat(body: &mut Gd<BuoyantBody>) -> Result<(), String> {
    let hulls =
        models(body).filter_map(|(path, source)| Some((path, world::hulls().hull_of(&source).ok()?, source)));
    let (path, shared, source) = hulls
        .max_by(|a, b| a.1.hull.whole().volume.total_cmp(&b.1.hull.whole().volume))
        .ok_or("It has no model that encloses a volume. Add one as its child, or set hull_mesh.")?;
    let inputs = body.bind_mut().rest_pose(RebuildPolicy::AtOnce).inputs;
    // Colliders must follow the shape that is seen.
    let outer_hull = shared.outer_hull.clone().and_then(|solid| Hull::unprepared(solid).ok());
    let loading = Loading::of(&shared.hull, inputs.mass, inputs.density)
        .ok_or("Its model has no sides to float by. Turn the model so that +Y is up.")?;
    let triangles =
        source.triangles().map_err(|error| format!("Its model {error}. Pick another in hull_mesh."))?;

    let children: Vec<_> = body.get_children().iter_shared().collect();
    let root = EditorInterface::singleton().get_edited_scene_root();
    // Godot would not save a change to the nodes of an instance.
    if children.iter().any(|child| is_shape(child) && child.get_owner() != root) {
        return Err(
            "Its collision shapes belong to another scene. Open that scene, and press the button there."
                .into(),
        );
    }

    let mut action = Action::begin("Make Boat from Model", body);
    // A density would take the place of the mass. An undo puts it back last, and the mass then follows it.
    action.set(body, "relative_density", &0.0.to_variant());
    action.set(body, "hull_mesh", &path.to_variant());
    action.set(body, "lift_model", &BuoyantBody::LIFT_HULL.to_variant());
    action.set(body, "mass", &tidy(loading.mass));
    let center_of_mass = body.bind().unscaled(loading.center_of_mass).snapped(Vector3::splat(1e-5));
    action.set(body, "center_of_mass_mode", &CenterOfMassMode::CUSTOM.to_variant());
    action.set(body, "center_of_mass", &center_of_mass.to_variant());
    action.set(body, "inertia", &loading.inertia.engine().to_variant());
    replace_shapes(
        &mut action,
        body,
        &children,
        &colliders(outer_hull.as_ref().unwrap_or(&shared.hull), &triangles),
    );
    action.commit();
    Ok(())
}

fn replace_shapes(
    action: &mut Action,
    body: &Gd<BuoyantBody>,
    children: &[Gd<Node>],
    colliders: &[Collider],
) {
    let is_first_time = !children.iter().any(|child| child.has_meta(MADE));
    let mut taken = Vec::new();
    for child in children.iter().rev() {
        if child.has_meta(MADE) && child.get_child_count() == 0 {
            action.remove_child(body, child);
            continue;
        }
        taken.push(child.get_name().to_string());
        // Shapes from before would fill the boat. Those that the user has added since are meant to be there.
        if is_first_time && is_shape(child) {
            action.set(child, "disabled", &true.to_variant());
        }
    }
    for collider in colliders {
        let names =
            (1..).map(|number| format!("{}{number}", if collider.is_wall { "Wall" } else { "Floor" }));
        let name = names.into_iter().find(|name| !taken.contains(name)).unwrap_or_default();
        action.add_child(body, &shape_node(&body.bind(), collider, &name).upcast());
        taken.push(name);
    }
}

fn is_shape(node: &Gd<Node>) -> bool {
    node.is_class("CollisionShape3D") || node.is_class("CollisionPolygon3D")
}

/// What `hull_mesh` leads to, or if that is empty, each visible child that holds a mesh.
fn models(body: &Gd<BuoyantBody>) -> impl Iterator<Item = (NodePath, HullSource)> + use<> {
    let (chosen, body) =
        (body.get("hull_mesh").try_to::<NodePath>().unwrap_or_default(), body.clone().upcast());
    let paths = if chosen.is_empty() { visible_children(&body) } else { vec![chosen] };
    paths.into_iter().filter_map(move |path| Some((path.clone(), HullSource::of(&body, &path).ok()?)))
}

fn visible_children(body: &Gd<CollisionObject3D>) -> Vec<NodePath> {
    let children = body.get_children();
    let children = children.iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok());
    children.filter(|child| child.is_visible()).map(|child| NodePath::from(&child.get_name())).collect()
}

fn shape_node(body: &BuoyantBody, collider: &Collider, name: &str) -> Gd<CollisionShape3D> {
    let (mut node, mut shape) = (CollisionShape3D::new_alloc(), ConvexPolygonShape3D::new_gd());
    shape.set_points(&collider.points.iter().map(|&point| body.unscaled(point)).collect());
    node.set_shape(&shape);
    node.set_name(name);
    node.set_meta(MADE, &true.to_variant());
    node
}
