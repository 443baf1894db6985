//! Rectangles in which the waves are lower, or higher, than those of the open sea.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::limits::Limit;
use crate::ramp::ramp;
use crate::water::Record;
use crate::water::circle_tree::{Circle, CircleTree, Content};

/// Metres. Even a sharp edge has some width, so that nothing divides by 0.
const MIN_FALLOFF: f32 = 0.01;

/// One such rectangle, at every height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shelter {
    /// The world's (x, z).
    pub center: Vec2,
    /// The direction of the first side of `size`; a unit vector.
    pub axis: Vec2,
    /// Metres.
    pub size: Vec2,
    /// Metres outside the rectangle over which the waves come back.
    pub falloff: f32,
    /// What the waves' height is multiplied by inside it.
    pub wave_scale: f32,
}

impl Shelter {
    /// Metres.
    pub const SIZE: [Limit; 2] = [Limit::new("size.x", 0.0, 1e6, 20.0), Limit::new("size.y", 0.0, 1e6, 20.0)];
    /// Metres.
    pub const FALLOFF: Limit = Limit::new("falloff", 0.0, 1e5, 20.0);
    /// Times the open sea's waves.
    pub const WAVE_SCALE: Limit = Limit::new("wave_scale", 0.0, 4.0, 0.0);

    /// Metres from the rectangle; negative inside it.
    fn distance(&self, point: Vec2) -> f32 {
        let offset = point - self.center;
        let outside = Vec2::new(offset.dot(self.axis), self.axis.perp_dot(offset)).abs() - 0.5 * self.size;
        outside.max(Vec2::ZERO).length() + outside.max_element().min(0.0)
    }

    fn scale_at(&self, point: Vec2) -> f32 {
        let open = ramp(self.distance(point), 0.0..self.falloff);
        self.wave_scale * (1.0 - open) + open
    }
}

/// All the shelters on one water.
#[derive(Clone, Debug)]
pub(super) struct Shelters {
    tree: CircleTree<Shelter>,
    /// No wave is scaled by more than this, which is at least 1.
    pub greatest_scale: f32,
}

impl Shelters {
    /// Each number must be within its limit.
    pub fn new(shelters: impl IntoIterator<Item = Shelter>) -> Self {
        let bounded = |shelter: Shelter| {
            let shelter = Shelter { falloff: shelter.falloff.max(MIN_FALLOFF), ..shelter };
            (
                Circle { center: shelter.center, radius: 0.5 * shelter.size.length() + shelter.falloff },
                shelter,
            )
        };
        let items: Vec<_> = shelters.into_iter().filter(|each| each.wave_scale != 1.0).map(bounded).collect();
        let greatest_scale = items.iter().map(|(_, shelter)| shelter.wave_scale).fold(1.0, f32::max);
        Self { tree: CircleTree::new(items), greatest_scale }
    }

    pub fn is_empty(&self) -> bool {
        self.tree.nodes.is_empty()
    }

    /// Those that scale the waves anywhere in `area`.
    pub fn over(&self, area: Circle) -> impl Iterator<Item = &Shelter> {
        self.tree.near(area).filter(move |each| each.distance(area.center) < each.falloff + area.radius)
    }

    /// Whether one of them leaves no waves at all in `area`.
    pub fn flatten(&self, area: Circle) -> bool {
        self.tree.near(area).any(|each| each.wave_scale == 0.0 && each.distance(area.center) <= -area.radius)
    }

    /// The tree for `coast.gdshaderinc`, with its places relative to `center`.
    pub fn records(&self, center: Vec3) -> impl Iterator<Item = Record> {
        self.tree.nodes.iter().map(move |(circle, content)| {
            let (mut record, place) = (Record::default(), circle.center - center.xz());
            record[0] = [place.x, place.y, circle.radius, 0.0];
            match content {
                Content::Branch(count) => record[0][3] = *count as f32,
                Content::Leaf(Shelter { axis, size, falloff, wave_scale, .. }) => {
                    record[1] = [axis.x, axis.y, 0.5 * size.x, 0.5 * size.y];
                    record[2] = [*falloff, *wave_scale, 0.0, 0.0];
                }
            }
            record
        })
    }
}

/// The scale where these overlap: that of the calmest, times that of the roughest which is above 1. So a harbour
/// can be built of overlapping rectangles, in any order.
pub(super) fn scale_at(shelters: &[&Shelter], point: Vec2) -> f32 {
    let scales = shelters.iter().map(|shelter| shelter.scale_at(point));
    let (least, most) =
        scales.fold((1.0f32, 1.0f32), |(least, most), scale| (least.min(scale), most.max(scale)));
    least * most
}
