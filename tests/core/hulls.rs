//! Hulls whose resistance is known. Each has its keel at y = 0 and its bow towards -Z.

use buoyancy_core::hull::Solid;
use glam::Vec3;

use crate::models::{Mesh, sheet};

/// Both sides of a hull that is open at the top. `section(ξ, s)` is the starboard side's (x, y), for
/// ξ from -1 at the bow to 1 at the stern, and s from 0 at the keel to 1 at the deck.
fn lofted(length: f32, steps: u32, section: impl Fn(f32, f32) -> (f32, f32)) -> Solid {
    let side = |sign: f32| {
        sheet((48, steps), |u, v| {
            let (x, y) = section(2.0 * u - 1.0, v);
            Vec3::new(sign * x, y, (u - 0.5) * length)
        })
    };
    let mesh: Mesh = [side(1.0), side(-1.0)].concat();
    Solid::enclosing(&mesh).unwrap()
}

/// Wigley's hull, with a beam of L / 10, a draft of L / 16 and upright sides above that.
pub fn wigley(length: f32) -> Solid {
    lofted(length, 24, |along, up| {
        let below = (1.0 - 2.0 * up).max(0.0);
        (0.05 * length * (1.0 - along * along) * (1.0 - below * below), up * length / 8.0)
    })
}

/// 10 × 3.175 m, with a draft of 0.796 m at 9,470 kg.
pub fn yacht() -> Solid {
    lofted(10.0, 24, |along, up| {
        let (width, out) = ((1.0 - along * along).max(0.0), (2.0 * up).min(1.0));
        let below = 0.796 * width.powf(0.7) * (1.0 - out * out);
        (0.5 * 3.175 * width * out, 0.796 - below + (2.0 * up - 1.0).max(0.0))
    })
}

/// A V-bottom with its transom at z = 0, of which only the foremost fifth tapers.
pub fn prism(length: f32, beam: f32, deadrise_degrees: f32) -> Solid {
    let (chine, deck) = (0.5 * beam * deadrise_degrees.to_radians().tan(), 0.55 * beam);
    let section =
        [(0.0, 0.0), (0.5 * beam, chine), (-0.5 * beam, chine), (0.5 * beam, deck), (-0.5 * beam, deck)];
    let mut points = vec![Vec3::new(0.0, deck, -length), Vec3::new(0.0, 0.5 * deck, -length)];
    points.extend([0.0, -0.8 * length].iter().flat_map(|&z| section.map(|(x, y)| Vec3::new(x, y, z))));
    Solid::convex(&points).unwrap()
}

/// A round-bilged open boat with a transom, and sides 0.55 m high.
pub fn dinghy(length: f32, beam: f32) -> Solid {
    lofted(length, 8, |along, up| {
        let width =
            if along < 0.2 { 1.0 - ((0.2 - along) / 1.2).powi(2) } else { 1.0 - 0.4 * (along - 0.2).powi(2) };
        let (keel, (sin, cos)) = (0.13 * along * along, (up * std::f32::consts::FRAC_PI_2).sin_cos());
        (0.5 * beam * width * sin.powf(0.6), keel + (0.55 - keel) * (1.0 - cos.max(0.0).powf(0.6)))
    })
}
