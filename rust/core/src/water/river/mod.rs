//! Rivers: a surface that slopes and bends, with a current that follows it.
//!
//! A river is a row of cross-sections, its [`Station`]s. A point lies between two of them, and takes a mix of both.
//! They are grouped in nearly straight pieces, so finding those two costs about the same on any length of river.
//!
//! ```
//! use buoyancy_core::glam::Vec3;
//! use buoyancy_core::water::{Channel, River};
//!
//! let line = [Vec3::Y * 1.0, Vec3::X * 100.0];
//! let river = River::new(&line, &Channel { speed: 2.0, ..Channel::default() }).unwrap();
//! let half_way = river.nearest(Vec3::X * 50.0);
//! assert!((half_way.level - 0.5).abs() < 1e-4 && (half_way.velocity.x - 2.0).abs() < 1e-4);
//! ```

mod course;
mod fit;
mod flow;
mod join;
mod junction;
mod mixing;
mod overlay;
mod piece;

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Triangle;
use smallvec::SmallVec;

pub use course::{CourseError, CourseFault, Station};
pub use flow::manning_speed;
pub use join::Join;
pub(super) use junction::sample_with_rivers;
pub use overlay::{Overlay, Underlay};
use piece::Piece;
pub use piece::RiverPoint;

use super::Shelter;
use super::circle_tree::{Circle, CircleTree, Content};
use crate::limits::Limit;

/// What a river is like apart from its line. Each number must be within its limit.
#[derive(Clone, Copy)]
pub struct Channel<'a> {
    /// Metres.
    pub width: f32,
    /// Metres.
    pub depth: f32,
    /// m/s in the middle of the surface, or 0 for what the slope gives.
    pub speed: f32,
    /// Manning's n.
    pub roughness: f32,
    /// m/s².
    pub gravity: f32,
    /// What the width is multiplied by, from the share of the length that lies upstream.
    pub width_scale: &'a dyn Fn(f32) -> f32,
    /// The same for the speed.
    pub speed_scale: &'a dyn Fn(f32) -> f32,
}

impl Default for Channel<'_> {
    fn default() -> Self {
        Self {
            width: Self::WIDTH.default as f32,
            depth: Self::DEPTH.default as f32,
            speed: Self::SPEED.default as f32,
            roughness: Self::ROUGHNESS.default as f32,
            gravity: 9.8,
            width_scale: &|_| 1.0,
            speed_scale: &|_| 1.0,
        }
    }
}

impl Channel<'_> {
    /// Metres.
    pub const WIDTH: Limit = Limit::new("width", 0.1, 1e4, 10.0);
    /// Metres.
    pub const DEPTH: Limit = Limit::new("depth", 0.01, 1e3, 2.0);
    /// m/s.
    pub const SPEED: Limit = Limit::new("speed", 0.0, 100.0, 0.0);
    /// s/m^⅓.
    pub const ROUGHNESS: Limit = Limit::new("roughness", 0.001, 10.0, 0.03);

    fn width_at(&self, share: f32) -> f32 {
        Self::WIDTH.clamp((self.width * (self.width_scale)(share)).into()) as f32
    }

    fn scaled_speed(&self, speed: f32, share: f32) -> f32 {
        Self::SPEED.clamp((speed * (self.speed_scale)(share)).into()) as f32
    }
}

/// One river, in the space of its line.
#[derive(Debug)]
pub struct River {
    /// With those of the plumes, in which its current carries on beyond either end.
    stations: Vec<Station>,
    /// Those that have a surface.
    surface: Range<usize>,
    pieces: CircleTree<Piece>,
    mean_width: f32,
    faults: Vec<CourseFault>,
}

impl River {
    /// `line` is the middle of its surface, from the source down.
    pub fn new(line: &[Vec3], channel: &Channel) -> Result<Self, CourseError> {
        let mut stations = course::stations(line, channel)?;
        let (faults, mut surface) = (course::faults(&stations, channel), 0..stations.len());
        if !course::is_closed(&stations) {
            stations.splice(0..0, course::plume(stations[0], -1.0).rev());
            surface = stations.len() - surface.end..stations.len();
            stations.extend(course::plume(stations[surface.end - 1], 1.0));
        }
        let pieces = CircleTree::new(Piece::all(&stations, &surface));
        let mean_width =
            stations.iter().map(|station| 2.0 * station.half_width).sum::<f32>() / stations.len() as f32;
        Ok(Self { stations, surface, pieces, mean_width, faults })
    }

    /// Metres.
    pub fn mean_width(&self) -> f32 {
        self.mean_width
    }

    /// What is likely to be a mistake in it.
    pub fn faults(&self) -> &[CourseFault] {
        &self.faults
    }

    /// All its cross-sections, and the range of those that have a surface. The rest lie beyond its ends.
    pub fn stations(&self) -> (&[Station], Range<usize>) {
        (&self.stations, self.surface.clone())
    }

    /// Whether some point within `margin` of `point` may be in or above it, or feel its current.
    pub fn is_near(&self, point: Vec3, margin: f32) -> bool {
        self.pieces.near(Circle { center: point.xz(), radius: margin }).next().is_some()
    }

    /// The river at `point`, if that is between its banks and its ends, and above its bed.
    pub fn at(&self, point: Vec3) -> Option<RiverPoint> {
        self.around(point, 0.0).locate(point).filter(|found| found.is_within)
    }

    /// The river at `point`, or else at the nearest cross-section.
    pub fn nearest(&self, point: Vec3) -> RiverPoint {
        self.at(point).unwrap_or_else(|| {
            let gap = |index: &usize| self.stations[*index].center.xz().distance_squared(point.xz());
            // Any station bounds the search, and each that is found narrows it. The first comes from ever wider circles.
            let within = |radius: f32| {
                self.pieces.near(Circle { center: point.xz(), radius }).find(|piece| piece.has_surface)
            };
            let close = (0..12).find_map(|step| within(4.0f32.powi(step)));
            let best = std::cell::Cell::new(close.map_or(self.surface.start, |piece| piece.first));
            let may_be_nearer = |circle: &Circle| {
                circle.overlaps(&Circle { center: point.xz(), radius: gap(&best.get()).sqrt() })
            };
            for piece in self.pieces.find(may_be_nearer).filter(|piece| piece.has_surface) {
                let nearest =
                    (piece.first..=piece.last).chain([best.get()]).min_by(|a, b| gap(a).total_cmp(&gap(b)));
                best.set(nearest.unwrap_or(best.get()));
            }
            let first =
                best.get() - usize::from(self.stations[best.get()].lead_of(point) < 0.0 && best.get() > 0);
            let first = first.clamp(self.surface.start, self.surface.end - 2);
            RiverPoint {
                is_within: false,
                ..RiverPoint::between(&self.stations, first, &self.surface, point)
            }
        })
    }

    /// The share of the way from `from` to `to` at which that line first crosses its surface.
    pub fn intersect_ray(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (ray, run) = (Ray::new(from, to - from), (to - from).xz());
        let is_passed = |circle: &Circle| {
            let share =
                ((circle.center - from.xz()).dot(run) / run.length_squared().max(1e-12)).clamp(0.0, 1.0);
            circle.overlaps(&Circle { center: from.xz() + run * share, radius: 0.0 })
        };
        let pieces = self.pieces.find(is_passed).filter(|piece| piece.has_surface);
        let pairs = pieces.flat_map(|piece| self.stations[piece.first..=piece.last].array_windows());
        let triangles = pairs.flat_map(|[a, b]| {
            // They overlap a little, so that no ray slips between two.
            let overlap = 0.002 * (b.center - a.center);
            let [a, b, c, d] = [
                a.bank(-1.0) - overlap,
                a.bank(1.0) - overlap,
                b.bank(-1.0) + overlap,
                b.bank(1.0) + overlap,
            ];
            [Triangle::new(a, b, c), Triangle::new(b, d, c), Triangle::new(a, b, d), Triangle::new(a, d, c)]
        });
        triangles.filter_map(|triangle| triangle.cast_local_ray(&ray, 1.0, true)).reduce(f32::min)
    }

    /// What keeps the waves of a sea from rising through it, so that the two meet at one height. That sea has its mean
    /// at the world's `level`, and crests up to `crest` metres high. The river's space starts at `origin`.
    pub fn shelters(&self, origin: Vec3, level: f32, crest: f32) -> impl Iterator<Item = Shelter> {
        self.pieces.find(|_| true).filter_map(move |piece| {
            // A tide may cover it. Only once that is deeper than the river does it count as the sea's own bed.
            let (above, under) = (origin.y + piece.levels.start - level, level - origin.y - piece.levels.end);
            let gap = above.max(under - piece.depth).max(0.0);
            (gap < crest).then(|| {
                let (center, axis, size) = piece.rectangle(&self.stations);
                let falloff = 2.0 * size.y + 4.0 * crest;
                Shelter { center: center + origin.xz(), axis, size, falloff, wave_scale: gap / crest }
            })
        })
    }

    /// For `river.gdshaderinc`: two texels for each node of the tree of pieces, and then two for each station. The
    /// number is that of the nodes.
    pub fn texels(&self) -> (Vec<[f32; 4]>, usize) {
        let nodes = self.pieces.nodes.iter().flat_map(|(Circle { center, radius }, content)| {
            let (count, stations) = match content {
                Content::Branch(count) => (*count, [0, 0]),
                Content::Leaf(piece) => {
                    (0, if piece.has_surface { [piece.first, piece.last] } else { [0, 0] })
                }
            };
            [[center.x, center.y, *radius, count as f32], [stations[0] as f32, stations[1] as f32, 0.0, 0.0]]
        });
        let stations = self.stations.iter().flat_map(|Station { center, ahead, half_width, .. }| {
            [center.extend(*half_width).into(), ahead.extend(0.0).extend(0.0).into()]
        });
        (nodes.chain(stations).collect(), self.pieces.nodes.len())
    }

    fn around(&self, point: Vec3, radius: f32) -> LocalRiver<'_> {
        LocalRiver { river: self, pieces: self.pieces.near(Circle { center: point.xz(), radius }).collect() }
    }
}

/// The pieces of a river that are near one body.
struct LocalRiver<'a> {
    river: &'a River,
    pieces: SmallVec<[&'a Piece; 8]>,
}

impl LocalRiver<'_> {
    /// The river abreast of `point`, however far aside that is. Where it passes more than once, that is the highest
    /// stretch that holds the point, or else the nearest.
    fn locate(&self, point: Vec3) -> Option<RiverPoint> {
        let River { stations, surface, .. } = self.river;
        let firsts = self.pieces.iter().filter_map(|piece| piece.station_before(stations, point));
        let rank = |at: &RiverPoint| {
            Vec2::new(f32::from(at.is_within), if at.is_within { at.level } else { -at.gap })
        };
        let found = firsts.map(|first| RiverPoint::between(stations, first, surface, point));
        found.reduce(|best, next| if rank(&next).to_array() > rank(&best).to_array() { next } else { best })
    }
}
