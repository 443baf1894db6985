//! Lift by Archimedes' principle, and the forces on a hull that moves through water.
//!
//! A [`Solid`] is a closed shape, made from a primitive or derived from a model. A [`Hull`] is a
//! solid made ready for stepping, which any number of bodies can share. Each of them has a
//! [`Wake`] of its own.

#[cfg(feature = "unstable")]
mod assembly;
mod clip;
mod columns;
mod derive;
pub(crate) mod forces;
mod form;
mod lanes;
#[cfg(feature = "unstable")]
pub mod outfit;
mod primitives;
mod refine;
pub(crate) mod sections;
mod solid;
mod wetted;

use std::fmt;
use std::sync::OnceLock;

use glam::{Mat3, Vec3};

#[cfg(feature = "unstable")]
pub use assembly::{Assembly, Piece, Shape, Surface};
pub use columns::Columns;
#[cfg(feature = "unstable")]
pub use derive::Derived;
pub use solid::{Displacement, Solid};

pub use crate::compatibility::{HullStep, Surroundings, Wake};
use crate::limits::Limit;
use crate::loads::stabilization::Stiffness;
use crate::slices;
use crate::spatial::{lever_tensor, outer};
use crate::statics::{Buoyancy, Support};
use crate::water::DENSITY;

/// A body's density over that of fresh water; 0 leaves its mass as it is set.
pub const RELATIVE_DENSITY: Limit = Limit::new("relative_density", 0.0, 1e3, 0.0);
/// A model is reduced to this many triangles.
pub const TRIANGLE_BUDGET: usize = 200;
/// Long edges are split until a hull has this many triangles. No primitive or outer hull has more.
pub const MAX_HULL_TRIANGLES: usize = 320;
/// The most triangles that a hull is derived from.
pub const MAX_SOURCE_TRIANGLES: usize = 2_000_000;

/// Why no hull can be made. Its message goes on from the name of the shape or the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HullError {
    /// There are no triangles.
    Empty,
    /// They enclose no volume.
    Flat,
    /// A vertex is NaN, infinite or absurdly far away.
    NotFinite,
    /// There are this many triangles, which is over [`MAX_SOURCE_TRIANGLES`].
    TooLarge(usize),
}

impl fmt::Display for HullError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("has no triangles"),
            Self::Flat => f.write_str("is flat or encloses no volume"),
            Self::NotFinite => f.write_str("has a vertex that is not finite, or is over 100 km away"),
            Self::TooLarge(count) => {
                write!(f, "has {count} triangles, over the limit of {MAX_SOURCE_TRIANGLES}")
            }
        }
    }
}

impl std::error::Error for HullError {}

/// A solid in a body's own space, made ready for stepping.
#[derive(Clone, Debug)]
pub struct Hull {
    solid: Solid,
    whole: Displacement,
    batches: Vec<clip::Batch>,
    form: OnceLock<form::Form>,
    skin: Skin,
    size: Vec3,
}

/// A hull's whole surface.
#[derive(Clone, Copy, Debug)]
struct Skin {
    area: f32,
    center: Vec3,
    /// Its second moment about the centre.
    moment: Mat3,
}

impl Hull {
    /// Refuses a solid that has no volume or is not finite.
    pub fn new(solid: Solid) -> Result<Self, HullError> {
        Self::without_tables(solid).inspect(|hull| _ = hull.form())
    }

    /// For a hull that may only be measured and never stepped. It saves the milliseconds that the tables
    /// of its drag take, until [`Self::make_tables`] or else its first step.
    #[cfg(feature = "unstable")]
    pub fn unprepared(solid: Solid) -> Result<Self, HullError> {
        Self::without_tables(solid)
    }

    /// Does nothing if they are made. It works in [slices].
    #[cfg(feature = "unstable")]
    pub fn make_tables(&self) -> slices::Task<'_, ()> {
        Box::pin(async {
            if !self.has_tables() {
                _ = self.form.set(form::Form::of(&self.solid).await);
            }
        })
    }

    /// Whether a step will find them made.
    #[cfg(feature = "unstable")]
    pub fn has_tables(&self) -> bool {
        self.form.get().is_some()
    }

    /// The way that its bow points when it displaces `volume` m³, if it has a transom to tell that by.
    #[cfg(feature = "unstable")]
    pub fn bow(&self, volume: f32) -> Option<Vec3> {
        self.form().bow(volume)
    }

    fn form(&self) -> &form::Form {
        self.form.get_or_init(|| slices::finish(form::Form::of(&self.solid)))
    }

    fn without_tables(solid: Solid) -> Result<Self, HullError> {
        let (low, high) = derive::check(solid.vertices.iter().copied(), solid.triangles.len())?;
        let solid = refine::refine(solid);
        let whole = solid.whole();
        if whole.volume < 1e-12 {
            return Err(HullError::Flat);
        }
        let patches = solid.triangles().map(|corners| (solid::normal_and_area(&corners).1, corners));
        let area: f32 = patches.clone().map(|(area, _)| area).sum();
        let center = patches.clone().map(|(area, [a, b, c])| (a + b + c) * area).sum::<Vec3>() / (3.0 * area);
        // The middles of the edges integrate a quadratic exactly.
        let moment = patches
            .flat_map(|(area, [a, b, c])| {
                [a + b, b + c, c + a].map(|sum| lever_tensor(0.5 * sum - center) * (area / 3.0))
            })
            .sum();
        Ok(Self {
            batches: clip::batches(&solid),
            form: OnceLock::new(),
            solid,
            whole,
            skin: Skin { area, center, moment },
            size: high - low,
        })
    }

    /// Its shape.
    pub fn solid(&self) -> &Solid {
        &self.solid
    }

    /// Where the water must be sampled.
    pub fn points(&self) -> &[Vec3] {
        &self.solid.vertices
    }

    /// Its whole volume, and the centre of that.
    pub fn whole(&self) -> Displacement {
        self.whole
    }

    /// Kilograms, at that density relative to fresh water.
    pub fn mass_at(&self, relative_density: f32) -> f32 {
        relative_density * DENSITY.default as f32 * self.whole.volume
    }

    /// The hull as a lift model, in water that weighs `specific_weight` N/m³.
    pub fn in_water(&self, specific_weight: f32) -> Archimedes<'_> {
        Archimedes { solid: &self.solid, specific_weight }
    }

    /// Four floaters with the true stiffness of the hull at the waterline y = `level`, in heave,
    /// heel and trim. They lie at its mean draft, which is returned too, spread by the waterplane's
    /// radii of gyration. `None` if that level misses the hull.
    pub fn equivalent_floaters(&self, level: f32) -> Option<([Vec3; 4], f32)> {
        let origin = self.whole.center.with_y(level);
        let (mut area, mut first, mut second) = (0.0, Vec3::ZERO, Mat3::ZERO);
        for [a, b] in self.solid.outline(Vec3::Y, level).map(|ends| ends.map(|end| end - origin)) {
            let part = 0.5 * a.cross(b).y;
            area += part;
            first += (a + b) * (part / 3.0);
            second += (outer(a, a) + outer(b, b) + outer(a + b, a + b)) * (part / 12.0);
        }
        if area <= 0.0 {
            return None;
        }
        let (center, wet) = (first / area, self.solid.below(Vec3::Y, level));
        let draft = wet.volume / area;
        // Floaters lift from below the centre of buoyancy, and are spread wider to make up for that.
        let lowered = wet.center.y - (level - draft);
        let reach =
            (second.diagonal() / area - center * center + lowered * draft).max(Vec3::ZERO).map(f32::sqrt);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
        Some((corners.map(|(x, z)| wet.center + Vec3::new(x * reach.x, -lowered, z * reach.z)), draft))
    }

    /// The stiffness of lift is the weight of the water times the waterplane, which is the area in
    /// which the hull cuts the surface. In no pose is that larger than half the skin.
    fn stiffness(&self, center_of_mass: Vec3, specific_weight: f32) -> Stiffness {
        let Skin { area, center, moment } = self.skin;
        let per_area = 0.5 * specific_weight;
        Stiffness {
            heave: per_area * area,
            rotation: (moment + lever_tensor(center - center_of_mass) * area) * per_area,
        }
    }
}

/// A hull in still water of some weight.
#[derive(Clone, Copy, Debug)]
pub struct Archimedes<'a> {
    solid: &'a Solid,
    specific_weight: f32,
}

impl Buoyancy for Archimedes<'_> {
    fn support(&self, up: Vec3, level: f32) -> Support {
        let Displacement { volume, center } = self.solid.below(up, level);
        Support { force: self.specific_weight * volume, center }
    }

    fn level_range(&self, up: Vec3, _weight: f32) -> (f32, f32) {
        self.solid.span(up)
    }
}
