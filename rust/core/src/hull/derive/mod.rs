//! From any heap of triangles to the closed outer hull, dry inside.
//!
//! Nothing here trusts the triangles to be joined, or to face any way. Rays along a grid find
//! where they lie (`crossings`), each node of the grid is voted in or out (`fill`), a surface is
//! drawn between the two (`contour`), and that is reduced to the budget (`simplify`).
//!
//! The budget cannot hold a hundred barrels. So the result is checked against a finer measure of the
//! volume (`rods`, `hollows`), and if it falls short, a few `blocks` that float alike take its place.

mod blocks;
mod contour;
mod crossings;
mod fill;
mod grid;
mod hollows;
mod rods;
mod simplify;

use glam::{Affine3A, Vec3};

use crossings::Crossings;
#[cfg(feature = "unstable")]
pub(super) use crossings::cast;
pub(super) use crossings::cast_all;
use grid::{Grid, PER_STEP};
use rods::{Drafts, Rays, Rods};

use super::solid::bounds;
use super::{HullError, MAX_SOURCE_TRIANGLES, Solid, TRIANGLE_BUDGET, form};
use crate::slices;

/// Cells along each axis, in the pass that finds where the bulk is and in the one that counts.
const CELLS: [usize; 2] = [24, 48];
/// Metres from the origin.
const MAX_DISTANCE: f32 = 1e5;
/// A mesh that is thinner than this share of its length is flat.
const MIN_THICKNESS: f32 = 1e-5;

/// The share by which an outer hull may miss the true displacement before blocks take its place. A boat
/// may miss by more, since blocks would lose its lines.
const MAX_MISS: f32 = 0.02;
const MAX_MISS_OF_BOAT: f32 = 0.1;
/// A row of barrels has a round bow too, but unlike a catamaran it has more parts than this in line.
const MAX_HULLS_ABREAST: f32 = 2.1;
/// The same two for a lump, such as a crate or a rock.
const MAX_MISS_OF_LUMP: f32 = 0.05;
const MAX_BODIES_OF_LUMP: f32 = 1.2;

impl Solid {
    /// The closed outer hull of a model, with +Y up. The triangles may overlap, leave gaps and
    /// face either way. A hollow with a floor and walls on three sides or more counts as dry, and
    /// thin things such as oars and sails are left out.
    pub fn enclosing(triangles: &[[Vec3; 3]]) -> Result<Self, HullError> {
        slices::finish(async {
            let bounds = check_triangles(triangles).await?;
            let is_closed = Rays::across(triangles).await.is_closed;
            Ok(OuterHull::of(triangles, bounds, is_closed).await.ok_or(HullError::Flat)?.solid)
        })
    }
}

/// The solid that floats as a model does, and how well.
#[derive(Clone, Debug)]
pub struct Derived {
    /// What the water acts on.
    pub solid: Solid,
    /// The model's outer hull, if `solid` is blocks that only float like it.
    pub outer_hull: Option<Solid>,
    /// The greatest share by which `solid` may miss the true displacement, at any likely draft.
    pub miss: f32,
    /// Whether the model is closed and has a room in it, as a submarine of six boxes has.
    pub holds_air: bool,
}

impl Derived {
    /// For a solid that is exact.
    pub fn exact(solid: Solid) -> Self {
        Self { solid, outer_hull: None, miss: 0.0, holds_air: false }
    }

    /// [`Solid::enclosing`] where that floats right, and otherwise blocks. Closed parts that overlap
    /// must be wound alike.
    pub(super) async fn of(triangles: &[[Vec3; 3]]) -> Result<Self, HullError> {
        let bounds = check_triangles(triangles).await?;
        let rays = Rays::across(triangles).await;
        let outer = OuterHull::of(triangles, bounds, rays.is_closed).await;
        let mut holds_air = false;
        let truth = match &outer {
            Some(outer) if rays.is_closed => {
                let hollows = outer.hollows(triangles).await;
                holds_air = hollows.has_room;
                rays.rods(Some(&hollows)).await
            }
            Some(outer) => Rays::across(&outer.unreduced().await).await.rods(None).await,
            None if rays.is_closed => rays.rods(None).await,
            None => Rods::default(),
        };
        let outer = outer.map(|outer| outer.solid);
        let Some(drafts) = truth.drafts().await else { return outer.map(Self::exact).ok_or(HullError::Flat) };

        let bodies = truth.bodies_in_line(drafts.middle()).await;
        if let Some(outer) = &outer
            && let Some((solid, miss)) = good_enough(outer, &drafts, bodies).await
        {
            return Ok(Self { solid, outer_hull: None, miss: miss.max(truth.uncertainty), holds_air });
        }
        let solid = blocks::floating_like(&truth).await;
        slices::pause().await;
        let miss = drafts.miss(&solid).max(truth.uncertainty);
        Ok(Self { solid, outer_hull: Some(outer.unwrap_or_default()), miss, holds_air })
    }
}

/// The outer hull and its miss, if it serves better than blocks would. A level line through the model
/// passes through that many `bodies`.
async fn good_enough(outer: &Solid, drafts: &Drafts, bodies: f32) -> Option<(Solid, f32)> {
    let miss = drafts.miss(outer);
    slices::pause().await;
    let is_boat = || bodies <= MAX_HULLS_ABREAST && form::has_bow(outer, drafts.middle());
    if miss <= MAX_MISS || (miss <= MAX_MISS_OF_BOAT && is_boat()) {
        return Some((outer.clone(), miss));
    }
    slices::pause().await;

    // Blocks are right only while they are upright, and a crate tumbles. Its recessed sides are made up for
    // by narrowing it.
    let ((low, high), whole) = (outer.bounds(), outer.whole());
    let is_compact =
        bodies <= MAX_BODIES_OF_LUMP && 2.0 * (high - low).min_element() >= (high - low).max_element();
    let narrowing = Vec3::splat(drafts.best_factor(outer).sqrt()).with_y(1.0);
    let about_center =
        Affine3A::from_translation(whole.center * (1.0 - narrowing)) * Affine3A::from_scale(narrowing);
    let narrowed = (is_compact && miss <= MAX_MISS_OF_BOAT).then(|| outer.transformed(&about_center))?;
    let miss = drafts.miss(&narrowed);
    (miss <= MAX_MISS_OF_LUMP).then_some((narrowed, miss))
}

/// A model's outer hull, and the steps that led to it.
struct OuterHull {
    solid: Solid,
    grid: Grid,
    inside: Vec<bool>,
    /// Before it was reduced. If there is a `keel`, it is only the side beyond that x.
    surface: Solid,
    keel: Option<f32>,
}

impl OuterHull {
    /// `None` if it finds no volume.
    async fn of(triangles: &[[Vec3; 3]], (low, high): (Vec3, Vec3), is_closed: bool) -> Option<Self> {
        let rough = Grid::along_surfaces(triangles, (low, high), CELLS[0]).await;
        let bulk = fill::inside(&rough, &Crossings::find(&rough, triangles).await, is_closed).await;

        // Reducing each side of a boat on its own would make it list and veer.
        let bulk_middle = rough.middle_of(&bulk)?;
        let box_middle = low.midpoint(high).x;
        let keel = if (bulk_middle - box_middle).abs() <= bulk_middle.abs() { box_middle } else { 0.0 };
        let grid = rough.along_bulk(&bulk, keel, CELLS[1]).await;
        let crossings = Crossings::find(&grid, triangles).await;
        let inside = fill::inside(&grid, &crossings, is_closed).await;
        let mirrored = fill::is_symmetric(&grid, &inside);
        let (surface, seam) = contour::contour(&grid, &crossings, &inside, mirrored).await;
        let hollow = fill::is_hollow(&grid, &crossings, &inside).await;
        drop(crossings);
        slices::pause().await;

        // In units of cells, a long ship is as well served across as along.
        let to_model = Affine3A::from_translation(low.with_x(keel)) * Affine3A::from_scale(grid.usual_cell());
        let budget = if mirrored { TRIANGLE_BUDGET / 2 } else { TRIANGLE_BUDGET };
        let mut solid = simplify::simplify(&surface.transformed(&to_model.inverse()), &seam, budget).await;
        if mirrored {
            solid = with_mirror_image(solid);
        }
        solid = Solid { hollow, ..solid.transformed(&to_model) };
        let keel = mirrored.then_some(keel);
        (solid.whole().volume > 0.0).then_some(Self { solid, grid, inside, surface, keel })
    }

    /// The dry spaces of a closed model.
    async fn hollows(&self, triangles: &[[Vec3; 3]]) -> hollows::Hollows<'_> {
        hollows::find(&self.grid, &self.inside, triangles).await
    }

    /// Its triangles before they were reduced. For a model that is not closed, nothing is truer.
    async fn unreduced(&self) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::with_capacity(2 * self.surface.triangles.len());
        slices::for_each(self.surface.triangles(), PER_STEP / 4, |corners| match self.keel {
            Some(keel) => {
                let [a, b, c] = corners.map(|corner| corner.with_x(corner.x.max(keel)));
                triangles.extend([[a, b, c], [a, c, b].map(|corner| corner.with_x(2.0 * keel - corner.x))]);
            }
            None => triangles.push(corners),
        })
        .await;
        triangles
    }
}

/// [`check`], for any number of triangles.
async fn check_triangles(triangles: &[[Vec3; 3]]) -> Result<(Vec3, Vec3), HullError> {
    let mut extremes = Vec::new();
    slices::for_each(triangles.chunks(PER_STEP), 1, |chunk| {
        let corners = chunk.as_flattened();
        let (low, high) = bounds(corners.iter().copied());
        extremes
            .extend([low, high].into_iter().chain(corners.iter().copied().find(|corner| corner.is_nan())));
    })
    .await;
    check(extremes.into_iter(), triangles.len())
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
pub(super) async fn reduce(solid: &Solid) -> Solid {
    let (low, high) = solid.bounds();
    let to_model = Affine3A::from_translation(low) * Affine3A::from_scale((high - low) / CELLS[1] as f32);
    let seam = vec![false; solid.vertices.len()];
    simplify::simplify(&solid.transformed(&to_model.inverse()), &seam, TRIANGLE_BUDGET)
        .await
        .transformed(&to_model)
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
