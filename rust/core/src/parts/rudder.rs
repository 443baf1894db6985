//! A rudder or a keel as a part. Its formulas are in [`crate::foil`].

use glam::{Mat3, Vec3};

use super::{Part, PartContext, Propulsion, blade};
use crate::foil::{AREA, Foil};
use crate::loads::Loads;
use crate::thruster::Jet;

/// A blade that stands along its own Y, with its leading edge towards -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rudder {
    /// In the part's own axes.
    foil: Foil,
}

impl Default for Rudder {
    fn default() -> Self {
        Self::new(AREA.default as f32, 0.0)
    }
}

impl Rudder {
    /// A blade of `area` m² that is turned by `angle` radians about Y.
    pub fn new(area: f32, angle: f32) -> Self {
        Self { foil: Foil { area, normal: Mat3::from_rotation_y(angle).x_axis, stock: Vec3::Y } }
    }

    /// Its blade, in the part's own axes.
    pub fn foil(&self) -> Foil {
        self.foil
    }
}

impl Part for Rudder {
    fn prepare(&mut self, at: &PartContext, propulsion: &mut Propulsion) {
        let normal = at.body.rotation.transpose() * (at.axes * self.foil.normal);
        // A blade that lies flat, as a hydrofoil does, has no part across the body.
        propulsion.steer(at, at.body.rotation.x_axis * (normal.z * (2.0 * normal.x).clamp(-1.0, 1.0)));
    }

    fn add_loads(&self, at: &PartContext, propulsion: &Propulsion, loads: &mut Loads) {
        let foil = Foil { normal: at.axes * self.foil.normal, stock: at.axes.y_axis, ..self.foil };
        let (wet_share, flow) = (foil.wet_share(at.water[0].depth), at.water[0].velocity - at.own_velocity);
        if wet_share > 0.0 {
            // The dry part of the blade counts as thinner water.
            let density = at.density * wet_share;
            let in_open_water = blade::add_foil(&foil, at.arm, flow, density, loads);
            add_wash(&foil, at, &propulsion.jets, in_open_water, density, loads);
        }
    }

    fn feels_own_motion(&self) -> bool {
        true
    }
}

/// Adds what the propellers' jets add to the force of open water. Their engines pay for it.
fn add_wash(
    foil: &Foil,
    at: &PartContext,
    jets: &[Jet],
    in_open_water: Vec3,
    density: f32,
    loads: &mut Loads,
) {
    let motion = at.velocity() + at.own_velocity - at.water[0].velocity;
    let washes =
        jets.iter().map(|jet| (jet, jet.wash(at.arm, foil.span()))).filter(|(_, (share, _))| *share > 0.0);
    // Jets that overlap share the blade between them.
    let covered = washes.clone().map(|(_, (share, _))| share).sum::<f32>().max(1.0);
    for (jet, (share, velocity)) in washes {
        let added = (foil.force(motion - velocity, density) - in_open_water) * (share / covered);
        loads.add_force(at.arm, jet.limit(added, foil.normal));
    }
}
