//! Between nodes and their saved states.

use buoyancy_core::net::{Kinematics, PartState, Saved, WindSettings};
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::nodes::parts::saving::{capture_parts, restore_parts};
use crate::nodes::water::BuoyancyWater;
use crate::problems::describe;
use crate::world::reader::read_kinematics;
use crate::world::writer::place;

const WRONG_NODE: &str = "pass a BuoyantBody or a BuoyancyWater that is in the scene tree";

/// Errors are the cause and the remedy.
pub(super) fn capture(node: Option<Gd<Node3D>>) -> Result<PackedByteArray, String> {
    let node = node.filter(|node| node.is_inside_tree()).ok_or(WRONG_NODE)?;
    let saved = godot::classes::match_class! { node,
        body @ BuoyantBody => capture_body(&body),
        mut water @ BuoyancyWater => match water.bind_mut().save() {
            (saved, fetch, wind) if wind != WindSettings::default() => Saved::WaterWithWind(saved, fetch, wind),
            (saved, 0.0, _) => Saved::Water(saved),
            (saved, fetch, _) => Saved::WaterWithFetch(saved, fetch),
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
    let another_kind = || refuse("the state is of another kind of node".into());
    if let Ok(body) = node.clone().try_cast::<BuoyantBody>() {
        let (kinematics, parts) = saved.into_vessel().ok_or_else(another_kind)?;
        return restore_body(body, &kinematics, &parts).map_err(|cause| refuse(cause.into()));
    }
    let (saved, fetch, wind) = match saved {
        Saved::Water(saved) => (saved, 0.0, WindSettings::default()),
        Saved::WaterWithFetch(saved, fetch) => (saved, fetch, WindSettings::default()),
        Saved::WaterWithWind(saved, fetch, wind) => (saved, fetch, wind),
        _ => return Err(another_kind()),
    };
    let mut water = node.clone().try_cast::<BuoyancyWater>().map_err(|_| another_kind())?;
    water.bind_mut().restore(&saved, fetch, wind);
    Ok(())
}

fn capture_body(body: &Gd<BuoyantBody>) -> Saved {
    let (kinematics, parts) = (read_kinematics(body), capture_parts(&body.clone().upcast()));
    if parts.is_empty() { Saved::Body(kinematics) } else { Saved::Vessel(kinematics, parts) }
}

/// The error is the cause.
fn restore_body(
    mut body: Gd<BuoyantBody>,
    kinematics: &Kinematics,
    parts: &[PartState],
) -> Result<(), &'static str> {
    restore_parts(&body.clone().upcast(), parts)?;
    body.bind_mut().resume();
    place(&mut body.clone().upcast(), kinematics);
    body.reset_physics_interpolation();
    Ok(())
}
