//! Between nodes and their saved states.

use buoyancy_core::flooding::MAX_COMPARTMENTS;
use buoyancy_core::net::{Kinematics, Saved, SavedCompartment, SavedPart, WindSettings};
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::nodes::parts::BoatCompartment;
use crate::nodes::parts::saving::{capture_parts, id_within, match_ids, plan_restoring};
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
    match (saved, node.clone().try_cast::<BuoyantBody>(), node.clone().try_cast::<BuoyancyWater>()) {
        (Saved::Body(kinematics), Ok(body), _) => {
            restore_body(body, &kinematics, &[], &[]).map_err(refuse)?
        }
        (Saved::BodyWithWater(kinematics, water), Ok(body), _) => {
            restore_body(body, &kinematics, &water, &[]).map_err(refuse)?
        }
        (Saved::BodyWithParts(kinematics, water, parts), Ok(body), _) => {
            restore_body(body, &kinematics, &water, &parts).map_err(refuse)?
        }
        (Saved::Water(saved), _, Ok(mut water)) => {
            water.bind_mut().restore(&saved, 0.0, WindSettings::default())
        }
        (Saved::WaterWithFetch(saved, fetch), _, Ok(mut water)) => {
            water.bind_mut().restore(&saved, fetch, WindSettings::default())
        }
        (Saved::WaterWithWind(saved, fetch, wind), _, Ok(mut water)) => {
            water.bind_mut().restore(&saved, fetch, wind)
        }
        _ => return Err(refuse("the state is of another kind of node".into())),
    }
    Ok(())
}

/// Each with the id of its path within the body.
fn compartments(body: &Gd<BuoyantBody>) -> Vec<(u32, Gd<BoatCompartment>)> {
    let all = BoatCompartment::all_of(&body.clone().upcast()).into_iter().take(MAX_COMPARTMENTS);
    all.map(|compartment| (id_within(body, &compartment.clone().upcast()), compartment)).collect()
}

fn capture_body(body: &Gd<BuoyantBody>) -> Saved {
    let save = |(id, node): &(u32, Gd<BoatCompartment>)| {
        let mut saved = SavedCompartment::default();
        (saved.id, saved.volume, saved.has_leaked_in) =
            (*id, node.bind().get_water_volume(), node.bind().has_leaked_in());
        saved
    };
    let water: Vec<_> = compartments(body).iter().map(save).collect();
    let parts = capture_parts(&body.clone().upcast());
    match water.iter().any(|saved| saved.volume > 0.0) {
        _ if !parts.is_empty() => Saved::BodyWithParts(read_kinematics(body), water, parts),
        true => Saved::BodyWithWater(read_kinematics(body), water),
        false => Saved::Body(read_kinematics(body)),
    }
}

/// The error is the cause.
fn restore_body(
    mut body: Gd<BuoyantBody>,
    kinematics: &Kinematics,
    water: &[SavedCompartment],
    parts: &[SavedPart],
) -> Result<(), String> {
    let (ids, compartments): (Vec<_>, Vec<_>) = compartments(&body).into_iter().unzip();
    let matched = match_ids(&ids, &water.iter().map(|saved| saved.id).collect::<Vec<_>>());
    if water.iter().enumerate().any(|(index, saved)| saved.volume > 0.0 && !matched.contains(&Some(index))) {
        return Err("the state has water in a BoatCompartment that the body lacks".into());
    }
    let parts =
        plan_restoring(&body.clone().upcast(), parts).ok_or("the state of one of its parts is damaged")?;
    for (mut compartment, index) in compartments.into_iter().zip(matched) {
        compartment.bind_mut().restore(&index.map(|index| water[index]).unwrap_or_default());
    }
    parts.into_iter().for_each(|restore| restore());
    body.bind_mut().resume();
    place(&mut body.upcast(), kinematics);
    Ok(())
}
