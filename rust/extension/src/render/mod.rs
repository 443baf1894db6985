//! Draws the surface of waters and rivers, the view from below it, spray, lines, and the water in compartments.
//!
//! It talks to the rendering server directly. A child node or a material's parameters would end
//! up in the user's scene file.

mod assets;
mod cameras;
mod dry_hulls;
mod instance;
mod land;
mod line;
mod look;
mod pool;
mod river;
mod river_mesh;
mod spray;
mod surface;
mod surface_mesh;
mod underwater;
mod uniforms;

pub use assets::Assets;
pub use cameras::cameras_of;
pub use dry_hulls::{DryHulls, NearbyHulls};
pub use line::LineView;
pub use look::{CLARITY, DEFAULT_COLOR, FOAM, Look, Style};
pub use pool::PoolView;
pub use river::{RiverSurface, Surroundings};
pub use spray::SprayView;
pub use surface::Surface;
pub use uniforms::Uniforms;
