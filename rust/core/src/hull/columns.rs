//! A hull seen from above, as a map in which a shader can look up whether a point is inside.

use glam::{Vec3, Vec3Swizzles};

use super::Solid;
use super::derive::cast_all;
use crate::slices;

/// The bottom and the top of a solid over a square of cells that spans its bounds.
#[derive(Clone, Debug)]
pub struct Columns {
    /// The least corner of the bounds.
    pub origin: Vec3,
    /// The edges of the bounds.
    pub size: Vec3,
    /// (bottom, top) as shares of the height, with x running fastest. Where the solid is absent,
    /// the bottom is above the top.
    pub cells: Vec<[f32; 2]>,
}

impl Columns {
    /// Cells along each side.
    pub const SIDE: usize = 192;

    /// Each cell holds only what is inside at all four of its corners. Erring inward hides the
    /// error in the planking, where erring outward would leave a hole in the sea.
    pub fn of(solid: &Solid) -> Self {
        slices::finish(Self::map(solid))
    }

    /// [`Self::of`], in [slices].
    #[cfg(feature = "unstable")]
    pub fn in_slices(solid: &Solid) -> slices::Task<'_, Self> {
        Box::pin(Self::map(solid))
    }

    async fn map(solid: &Solid) -> Self {
        const LINES: usize = Columns::SIDE + 1;
        const ABSENT: [f32; 2] = [2.0, -1.0];
        let (origin, high) = solid.bounds();
        let size = high - origin;
        let lines: Vec<f32> = (0..LINES).map(|line| line as f32 / Self::SIDE as f32).collect();
        let mut corners = slices::filled(ABSENT, LINES * LINES).await;
        let triangles: Vec<_> =
            solid.triangles().map(|triangle| triangle.map(|corner| (corner - origin) / size)).collect();
        cast_all(&triangles, 1, [&lines, &lines], |_, [z, x], y| {
            let [bottom, top] = &mut corners[z * LINES + x];
            (*bottom, *top) = (bottom.min(y), top.max(y));
        })
        .await;
        let mut cells = Vec::with_capacity(Self::SIDE * Self::SIDE);
        slices::for_each(0..Self::SIDE * Self::SIDE, 32 * Self::SIDE, |cell| {
            let first = cell / Self::SIDE * LINES + cell % Self::SIDE;
            let spans = [0, 1, LINES, LINES + 1].map(|step| corners[first + step]);
            let overlap = |all: [f32; 2], span: [f32; 2]| [all[0].max(span[0]), all[1].min(span[1])];
            cells.push(spans.into_iter().fold([0.0, 1.0], overlap));
        })
        .await;
        Self { origin, size, cells }
    }

    /// Whether a point of the solid's own space is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        let share = (point - self.origin) / self.size;
        if !(share.cmpge(Vec3::ZERO) & share.cmplt(Vec3::ONE)).all() {
            return false;
        }
        let cell = (share.xz() * Self::SIDE as f32).as_usizevec2().min([Self::SIDE - 1; 2].into());
        let [bottom, top] = self.cells[cell.y * Self::SIDE + cell.x];
        (bottom..=top).contains(&share.y)
    }
}
