//! Meshes with known volumes, and the defects that artists' models have.

use buoyancy_core::hull::Solid;
use glam::{Affine3A, Quat, Vec3};

pub type Mesh = Vec<[Vec3; 3]>;

pub fn block(size: Vec3, at: Vec3) -> Mesh {
    moved(&Solid::cuboid(size).triangles().collect(), Affine3A::from_translation(at))
}

pub fn moved(mesh: &Mesh, transform: Affine3A) -> Mesh {
    mesh.iter().map(|triangle| triangle.map(|corner| transform.transform_point3(corner))).collect()
}

/// A sheet through `point(u, v)` for u and v from 0 to 1.
pub fn sheet(steps: (u32, u32), point: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let at = |u: u32, v: u32| point(u as f32 / steps.0 as f32, v as f32 / steps.1 as f32);
    let cells = (0..steps.0).flat_map(|u| (0..steps.1).map(move |v| (u, v)));
    cells
        .flat_map(|(u, v)| {
            [[at(u, v), at(u + 1, v), at(u + 1, v + 1)], [at(u, v), at(u + 1, v + 1), at(u, v + 1)]]
        })
        .collect()
}

/// Wigley's hull, open at the top, with its keel at y = 0. Its half-breadth is
/// B/2 (1 − (2z/L)²) (1 − (1 − y/H)²). One side faces inward, as after a careless mirror.
pub fn wigley(size: Vec3, steps: u32) -> Mesh {
    let side = |sign: f32| {
        sheet((2 * steps, steps), move |u, v| {
            let breadth = (1.0 - (2.0 * u - 1.0).powi(2)) * (1.0 - (1.0 - v).powi(2));
            Vec3::new(0.5 * sign * breadth, v, u - 0.5) * size
        })
    };
    [side(1.0), side(-1.0)].concat()
}

pub fn wigley_volume(size: Vec3, draft: f32) -> f32 {
    let t = draft / size.y;
    size.element_product() * 2.0 / 3.0 * (t * t - t * t * t / 3.0)
}

/// A floor and four walls, 1.5 × 0.5 × 3 m outside, with the keel at y = 0.
pub fn dinghy() -> Mesh {
    let mut parts = vec![block(Vec3::new(1.5, 0.04, 3.0), Vec3::Y * 0.02)];
    for sign in [-1.0, 1.0] {
        parts.push(block(Vec3::new(0.04, 0.5, 3.0), Vec3::new(0.73 * sign, 0.25, 0.0)));
        parts.push(block(Vec3::new(1.5, 0.5, 0.04), Vec3::new(0.0, 0.25, 1.48 * sign)));
    }
    parts.concat()
}

/// Oars that dip into the water, a tall mast and a sail, for a hull of this size.
pub fn rigging(size: Vec3) -> Mesh {
    let mut parts = vec![block(Vec3::new(0.04, 12.0, 0.04) * size.y, Vec3::Y * 6.1 * size.y)];
    parts.push(sheet((4, 4), |u, v| Vec3::new(3.0 * (u - 0.5), 3.0 + 8.0 * v, 0.3 * u * (1.0 - u)) * size));
    for (sign, along) in [(-1.0, -0.1), (1.0, -0.1), (-1.0, 0.15), (1.0, 0.15)] {
        let oar = block(Vec3::new(1.5 * size.x, 0.04 * size.y, 0.04 * size.y), Vec3::ZERO);
        let place = Vec3::new(0.9 * sign, 0.7, along) * size;
        parts.push(moved(
            &oar,
            Affine3A::from_rotation_translation(Quat::from_rotation_z(-0.3 * sign), place),
        ));
    }
    parts.concat()
}

/// A flat-bottomed hull with a raked bow, 1.6 × 0.5 × 4 m, with its keel at y = 0.
pub fn skiff() -> Solid {
    let profile = [(0.0, 2.0), (0.5, 2.0), (0.0, -0.8), (0.5, -2.0)];
    let points: Vec<_> =
        profile.iter().flat_map(|&(y, z)| [Vec3::new(-0.8, y, z), Vec3::new(0.8, y, z)]).collect();
    Solid::convex(&points).unwrap()
}
