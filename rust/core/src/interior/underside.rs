//! The few points by which a whole body is found to be inside a hull or not.
//!
//! A body is in one water or the other, and never in both: with the sea's pressure on only one side, it would
//! be fired across the hold. Its underside decides, since tall cargo stands out of an open boat.

use glam::Vec3;

/// The points within this share of a body's height from its lowest are its underside.
const HEIGHT_SHARE: f32 = 0.25;
/// Or within this share of its size, which takes in all the floaters of a body that is tilted a little.
const SIZE_SHARE: f32 = 0.1;
/// The points are drawn in towards the body's middle by this share. They are then clear of any floor or wall that it
/// touches, and never inside a boat that it merely lies against.
const INSET_SHARE: f32 = 0.25;
/// The most metres by which that raises them, or a mast would lift them over the rail.
const MAX_RISE: f32 = 0.1;

/// In world space.
#[derive(Clone, Copy, Debug)]
pub struct Underside {
    /// The mean of its points.
    pub middle: Vec3,
    /// Those that are farthest along ±X and ±Z.
    pub(super) ends: [Vec3; 4],
    /// The body's centre of mass.
    pub(super) center: Vec3,
}

impl Underside {
    /// Of the points at `offsets` from `origin`, which span `size` metres. `center` is the offset of the centre of mass.
    pub fn of(origin: Vec3, offsets: &[Vec3], center: Vec3, size: f32) -> Option<Self> {
        let (low, high) = offsets
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), offset| (low.min(offset.y), high.max(offset.y)));
        let limit = low + (HEIGHT_SHARE * (high - low)).max(SIZE_SHARE * size);
        let mut points = offsets.iter().copied().filter(|offset| offset.y <= limit);
        let first = points.next()?;
        let (mut sum, mut count, mut ends) = (first, 1.0, [first; 4]);
        for point in points {
            (sum, count) = (sum + point, count + 1.0);
            let is_farther =
                [point.x > ends[0].x, point.x < ends[1].x, point.z > ends[2].z, point.z < ends[3].z];
            ends = std::array::from_fn(|end| if is_farther[end] { point } else { ends[end] });
        }
        let middle = sum / count;
        let inset = |point: Vec3| {
            let rise = (INSET_SHARE * (center.y - middle.y)).clamp(0.0, MAX_RISE);
            origin + point.lerp(middle, INSET_SHARE).with_y(point.y.min(middle.y) + rise)
        };
        Some(Self { middle: inset(middle), ends: ends.map(inset), center: origin + center })
    }
}
