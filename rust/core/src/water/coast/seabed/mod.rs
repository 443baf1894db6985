//! A map of the ground under a water, and of how far each place is from the shore.
//!
//! It holds heights and not depths, so it stays true as a tide rises and falls. No point of it is lower than the
//! real ground, so no wave rises through dry land.

mod grid;
mod raster;
mod travel_time;

use std::fmt;
use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2};

use crate::hull::Shape;
use crate::slices::Task;
use grid::Grid;
pub(super) use travel_time::MAX_TRAVEL_TIME;

/// The steepest that the map falls away under water, as a rise over a run. So waves die over some metres at the foot of a cliff,
/// and come back as gradually past the terrain's edge. `coast.gdshaderinc` repeats it.
pub(super) const MAX_SLOPE: f32 = 1.0;
/// Metres across the terrain. At the limit a cell is 100 m wide.
const MAX_EXTENT: f32 = 1e5;

/// One collision shape of the ground, in its own space.
#[derive(Clone)]
pub enum Terrain {
    /// Rows along X, a metre apart and centred on the origin. A height that is not finite is a hole.
    Heights {
        /// The number in a row.
        width: usize,
        /// Metres.
        heights: Arc<Vec<f32>>,
    },
    /// The corners of each triangle in turn.
    Triangles(Arc<Vec<glam::Vec3>>),
    /// A primitive or a convex shape.
    Convex(Shape),
}

/// Why there is no map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SeabedError {
    /// The shapes have no faces.
    Empty,
    /// They span this many metres.
    TooLarge(f32),
}

impl fmt::Display for SeabedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "has no static collision shapes"),
            Self::TooLarge(metres) => write!(f, "is {metres:?} m across, but the limit is {MAX_EXTENT} m"),
        }
    }
}

impl std::error::Error for SeabedError {}

/// The map. Places are relative to the origin that its shapes were placed by.
#[derive(Debug)]
pub struct Seabed {
    grid: Grid,
    /// At each point of the grid: the height, and the seconds that a wave takes from there to the shore.
    points: Vec<[f32; 2]>,
}

/// The map at one place.
pub(super) struct Bottom {
    pub height: f32,
    /// Negative on land.
    pub travel_time: f32,
    /// A unit vector, or zero where no shore is near.
    pub to_shore: Vec2,
}

impl Seabed {
    /// Maps the highest of these shapes at each place. The shore is where they cross `level`, and waves travel under
    /// `gravity` m/s².
    pub fn map(
        shapes: Vec<(Terrain, Affine3A)>,
        level: f32,
        gravity: f32,
    ) -> Task<'static, Result<Self, SeabedError>> {
        Box::pin(async move {
            let (low, high) = raster::bounds(&shapes).await.ok_or(SeabedError::Empty)?;
            let extent = (high - low).max_element();
            if extent > MAX_EXTENT {
                return Err(SeabedError::TooLarge(extent));
            }
            let grid = Grid::around(low, high);
            let mut points = raster::heights(&grid, &shapes, level).await;
            if !points[0][0].is_finite() {
                return Err(SeabedError::Empty);
            }
            travel_time::fill(&grid, &mut points, level, gravity).await;
            Ok(Self { grid, points })
        })
    }

    /// For a shader: the points, in rows along X.
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }

    /// How many there are along X and Z.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.grid.columns as u32, self.grid.rows as u32)
    }

    /// The place of the first, and the metres from each to the next.
    pub fn layout(&self) -> (Vec2, f32) {
        (self.grid.corner, self.grid.cell)
    }

    pub(super) fn at(&self, place: Vec2) -> Bottom {
        let (Grid { columns, cell, .. }, last) = (self.grid, self.size().as_vec2() - 1.0);
        let place = self.grid.to_cells(place);
        let within = place.max(Vec2::ZERO).min(last);
        let first = within.floor().min(last - 1.0);
        let (share, index) = (within - first, first.y as usize * columns + first.x as usize);
        let [a, b, c, d] = [0, 1, columns, columns + 1].map(|step| Vec2::from(self.points[index + step]));
        let (near, far) = (a.lerp(b, share.x), c.lerp(d, share.x));
        let (value, outside) = (near.lerp(far, share.y), place.distance(within) * cell);
        let to_sea = Vec2::new((b - a).lerp(d - c, share.y).y, far.y - near.y);
        Bottom {
            height: value.x - MAX_SLOPE * outside,
            travel_time: value.y + travel_time::SECONDS_PER_METRE_OUTSIDE * outside,
            to_shore: -to_sea.normalize_or_zero(),
        }
    }
}
