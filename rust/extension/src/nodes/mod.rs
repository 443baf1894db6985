//! The classes that users see, one to a file or folder: their settings, signals and warnings.

pub mod body;
pub mod drag_preset;
pub mod parts;
mod predictions;
pub mod rider;
mod sync;
pub mod water;

/// Joins the classes that cannot name one another. Call it once the library has loaded.
pub fn start() {
    body::FIND_WATER_ABOARD.get_or_init(|| parts::BoatCompartment::water_aboard);
}
