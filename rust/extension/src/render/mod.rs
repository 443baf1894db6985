//! Draws the water's surface.

mod dry_hulls;
mod surface;
mod surface_mesh;

pub use dry_hulls::{DryHulls, NearbyHulls};
pub use surface::{DEFAULT_COLOR, Look, Surface, SurfaceAssets, feed};
