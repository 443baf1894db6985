//! From any heap of triangles to the closed outer hull, dry inside.
//!
//! Nothing here trusts the triangles to be joined, or to face any way. Rays along a grid find
//! where they lie (`crossings`), each node of the grid is voted in or out (`fill`), a surface is
//! drawn between the two (`contour`), and that is reduced to the budget (`simplify`).

mod contour;
mod crossings;
mod fill;
mod grid;
mod simplify;

use glam::{Affine3A, Vec3};

use crossings::Crossings;
pub(super) use crossings::cast;
use grid::Grid;

use super::solid::bounds;
use super::{HullError, MAX_SOURCE_TRIANGLES, Solid, TRIANGLE_BUDGET};

/// Cells along each axis, in the pass that finds where the bulk is and in the one that counts.
const CELLS: [usize; 2] = [24, 48];
/// Metres from the origin.
const MAX_DISTANCE: f32 = 1e5;
/// A mesh that is thinner than this share of its length is flat.
const MIN_THICKNESS: f32 = 1e-5;

impl Solid {
    /// The closed outer hull of a model, with +Y up. The triangles may overlap, leave gaps and
    /// face either way. A hollow with a floor and walls on three sides or more counts as dry, and
    /// thin things such as oars and sails are left out.
    pub fn enclosing(triangles: &[[Vec3; 3]]) -> Result<Self, HullError> {
        let (low, high) = check(triangles.iter().flatten().copied(), triangles.len())?;
        let rough = Grid::along_surfaces(triangles, (low, high), CELLS[0]);
        let bulk = fill::inside(&rough, &Crossings::find(&rough, triangles));

        // Reducing each side of a boat on its own would make it list and veer.
        let bulk_middle = rough.middle_of(&bulk).ok_or(HullError::Flat)?;
        let box_middle = low.midpoint(high).x;
        let keel = if (bulk_middle - box_middle).abs() <= bulk_middle.abs() { box_middle } else { 0.0 };
        let grid = rough.along_bulk(&bulk, keel, CELLS[1]);
        let crossings = Crossings::find(&grid, triangles);
        let inside = fill::inside(&grid, &crossings);
        let mirrored = fill::is_symmetric(&grid, &inside);

        // In units of cells, a long ship is as well served across as along.
        let to_model = Affine3A::from_translation(low.with_x(keel)) * Affine3A::from_scale(grid.usual_cell());
        let (surface, seam) = contour::contour(&grid, &crossings, &inside, mirrored);
        let budget = if mirrored { TRIANGLE_BUDGET / 2 } else { TRIANGLE_BUDGET };
        let mut solid = simplify::simplify(&surface.transformed(&to_model.inverse()), &seam, budget);
        if mirrored {
            solid = with_mirror_image(solid);
        }
        solid = solid.transformed(&to_model);
        solid.hollow = fill::is_hollow(&grid, &crossings, &inside);
        if solid.whole().volume > 0.0 { Ok(solid) } else { Err(HullError::Flat) }
    }
}

/// The bounds of `points`, if a hull can be made of them. `count` is what the limit applies to.
pub(super) fn check(
    points: impl Iterator<Item = Vec3> + Clone,
    count: usize,
) -> Result<(Vec3, Vec3), HullError> {
    if count == 0 {
        return Err(HullError::Empty);
    }
    if count > MAX_SOURCE_TRIANGLES {
        return Err(HullError::TooLarge(count));
    }
    if !points.clone().all(|point| point.abs().cmple(Vec3::splat(MAX_DISTANCE)).all()) {
        return Err(HullError::NotFinite);
    }
    let (low, high) = bounds(points);
    let thick = (high - low).min_element() > MIN_THICKNESS * (high - low).max_element();
    if thick { Ok((low, high)) } else { Err(HullError::Flat) }
}

/// A closed surface within the budget.
pub(super) fn reduce(solid: &Solid) -> Solid {
    let (low, high) = solid.bounds();
    let to_model = Affine3A::from_translation(low) * Affine3A::from_scale((high - low) / CELLS[1] as f32);
    let seam = vec![false; solid.vertices.len()];
    simplify::simplify(&solid.transformed(&to_model.inverse()), &seam, TRIANGLE_BUDGET).transformed(&to_model)
}

/// Completes a half that is open along x = 0.
fn with_mirror_image(mut half: Solid) -> Solid {
    let twins: Vec<u32> = (0..half.vertices.len())
        .map(|index| {
            let vertex = half.vertices[index];
            if vertex.x == 0.0 {
                return index as u32;
            }
            half.vertices.push(vertex.with_x(-vertex.x));
            half.vertices.len() as u32 - 1
        })
        .collect();
    half.triangles.retain(|triangle| triangle.iter().any(|&corner| twins[corner as usize] != corner));
    let images: Vec<_> =
        half.triangles.iter().map(|&[a, b, c]| [a, c, b].map(|i| twins[i as usize])).collect();
    half.triangles.extend(images);
    half
}
