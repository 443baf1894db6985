//! Between nodes and their saved states.

use buoyancy_core::flooding::MAX_COMPARTMENTS;
use buoyancy_core::net::{Kinematics, Saved, SavedCompartment, id_of};
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::nodes::parts::BoatCompartment;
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
        (Saved::Body(kinematics), Ok(body), _) => restore_body(body, &kinematics, &[]).map_err(refuse)?,
        (Saved::BodyWithWater(kinematics, water), Ok(body), _) => {
            restore_body(body, &kinematics, &water).map_err(refuse)?
        }
        (Saved::Water(saved), _, Ok(mut water)) => water.bind_mut().restore(&saved, 0.0),
        (Saved::WaterWithFetch(saved, fetch), _, Ok(mut water)) => water.bind_mut().restore(&saved, fetch),
        _ => return Err(refuse("the state is of another kind of node".into())),
    }
    Ok(())
}

/// Each with the id of its path within the body.
fn compartments(body: &Gd<BuoyantBody>) -> Vec<(u32, Gd<BoatCompartment>)> {
    let all = BoatCompartment::all_of(&body.clone().upcast()).into_iter().take(MAX_COMPARTMENTS);
    all.map(|compartment| (id_of(&body.get_path_to(&compartment).to_string()), compartment)).collect()
}

fn capture_body(body: &Gd<BuoyantBody>) -> Saved {
    let save = |(id, node): &(u32, Gd<BoatCompartment>)| {
        let mut saved = SavedCompartment::default();
        (saved.id, saved.volume, saved.has_leaked_in) =
            (*id, node.bind().get_water_volume(), node.bind().has_leaked_in());
        saved
    };
    let water: Vec<_> = compartments(body).iter().map(save).collect();
    match water.iter().any(|saved| saved.volume > 0.0) {
        true => Saved::BodyWithWater(read_kinematics(body), water),
        false => Saved::Body(read_kinematics(body)),
    }
}

/// Water goes to the compartment with the same path. Those that are left are matched in order, since Godot names a
/// node that a script has added differently in each run. The error is the cause.
fn restore_body(
    mut body: Gd<BuoyantBody>,
    kinematics: &Kinematics,
    water: &[SavedCompartment],
) -> Result<(), String> {
    let compartments = compartments(&body);
    let mut unmatched = water.iter().filter(|saved| compartments.iter().all(|(id, _)| *id != saved.id));
    let mut saved_for =
        |id: u32| water.iter().find(|saved| saved.id == id).or_else(|| unmatched.next()).copied();
    let matched: Vec<_> = compartments.iter().map(|&(id, _)| saved_for(id).unwrap_or_default()).collect();
    if unmatched.any(|saved| saved.volume > 0.0) {
        return Err("the state has water in a BoatCompartment that the body lacks".into());
    }
    for ((_, mut compartment), saved) in compartments.into_iter().zip(matched) {
        compartment.bind_mut().restore(&saved);
    }
    body.bind_mut().resume();
    place(&mut body.upcast(), kinematics);
    Ok(())
}
