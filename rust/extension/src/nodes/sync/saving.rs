//! Between nodes and their saved states.

use buoyancy_core::net::{Kinematics, Saved};
use glam::{Affine3A, Quat};
use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::engine::convert::{ToEngine, ToGlam};
use crate::engine::nodes;
use crate::nodes::body::BuoyantBody;
use crate::nodes::water::BuoyancyWater;
use crate::problems::describe;

const WRONG_NODE: &str = "pass a BuoyantBody or a BuoyancyWater that is in the scene tree";

/// Errors are the cause and the remedy.
pub(super) fn capture(node: Option<Gd<Node3D>>) -> Result<PackedByteArray, String> {
    let node = node.filter(|node| node.is_inside_tree()).ok_or(WRONG_NODE)?;
    let saved = godot::classes::match_class! { node,
        body @ BuoyantBody => Saved::Body(kinematics_of(&body)),
        mut water @ BuoyancyWater => Saved::Water(water.bind_mut().save()),
        _ => return Err(WRONG_NODE.into()),
    };
    Ok(saved.encode().into())
}

pub(super) fn restore(node: Option<Gd<Node3D>>, bytes: &[u8]) -> Result<(), String> {
    let node = node.filter(|node| node.is_inside_tree()).ok_or(WRONG_NODE)?;
    let refuse = |cause: String| {
        format!("{} is unchanged, because {cause}. Pass what capture_state gave for it", describe(&node))
    };
    let saved = Saved::decode(bytes).map_err(|error| refuse(format!("the state cannot be read: {error}")))?;
    match (saved, node.clone().try_cast::<BuoyantBody>(), node.clone().try_cast::<BuoyancyWater>()) {
        (Saved::Body(kinematics), Ok(mut body), _) => {
            body.bind_mut().resume();
            let pose = pose_for(&body, &kinematics);
            body.set_global_transform(pose);
            body.force_update_transform();
            body.set_linear_velocity(kinematics.velocity.engine());
            body.set_angular_velocity(kinematics.spin.engine());
            body.reset_physics_interpolation();
        }
        (Saved::Water(saved), _, Ok(mut water)) => water.bind_mut().restore(&saved),
        _ => return Err(refuse("the state is of another kind of node".into())),
    }
    Ok(())
}

pub(super) fn kinematics_of(body: &RigidBody3D) -> Kinematics {
    let pose = body.get_global_transform();
    Kinematics {
        position: pose.origin.glam(),
        rotation: Quat::from_mat3(&nodes::without_scale(pose.basis.glam())).normalize(),
        velocity: body.get_linear_velocity().glam(),
        spin: body.get_angular_velocity().glam(),
    }
}

/// The global transform, with the scale that the body has now.
pub(super) fn pose_for(body: &RigidBody3D, kinematics: &Kinematics) -> Transform3D {
    (Affine3A::from_rotation_translation(kinematics.rotation, kinematics.position) * nodes::scale_of(body))
        .engine()
}
