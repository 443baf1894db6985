//! Between nodes and their saved states.

use buoyancy_core::net::Saved;
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::nodes::water::BuoyancyWater;
use crate::problems::describe;
use crate::world::reader::read_kinematics;
use crate::world::writer::place;

const WRONG_NODE: &str = "pass a BuoyantBody or a BuoyancyWater that is in the scene tree";

/// Errors are the cause and the remedy.
pub(super) fn capture(node: Option<Gd<Node3D>>) -> Result<PackedByteArray, String> {
    let node = node.filter(|node| node.is_inside_tree()).ok_or(WRONG_NODE)?;
    let saved = godot::classes::match_class! { node,
        body @ BuoyantBody => Saved::Body(read_kinematics(&body)),
        mut water @ BuoyancyWater => match water.bind_mut().save() {
            (saved, 0.0) => Saved::Water(saved),
            (saved, fetch) => Saved::WaterWithFetch(saved, fetch),
        },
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
            place(&mut body.upcast(), &kinematics);
        }
        (Saved::Water(saved), _, Ok(mut water)) => water.bind_mut().restore(&saved, 0.0),
        (Saved::WaterWithFetch(saved, fetch), _, Ok(mut water)) => water.bind_mut().restore(&saved, fetch),
        _ => return Err(refuse("the state is of another kind of node".into())),
    }
    Ok(())
}
