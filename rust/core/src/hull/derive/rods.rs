//! A closed model's volume as thin upright rods, found by many more rays than the grid has.
//!
//! A ray is inside wherever it has entered more surfaces than it has left, so overlaps count once.

use std::ops::Range;

use glam::{Affine2, Mat2, Vec2, Vec3, Vec3Swizzles};

use super::crossings::cast_all;
use super::grid::{PER_STEP, spread};
use super::hollows::Hollows;
use crate::hull::Solid;
use crate::slices;

/// Rays along each side of the model, seen from above.
const RAYS: usize = 160;
/// The rows of rays run askew by these slopes. Rows that ran along a raft's own would all miss an edge
/// by the same amount.
const SKEW: Vec2 = Vec2::new(0.0731, -0.0577);
/// Hits closer than this share of the model's height are one place.
const SAME_HEIGHT: f32 = 1e-4;
/// A model is closed if no more than this share of the rays that hit it find it open.
const MAX_OPEN_RAYS: f32 = 0.01;
/// Slices of the height in which the volume is tallied.
pub(super) const BINS: usize = 512;
/// The shares of the whole volume at which a hull is compared with the truth.
const DRAFTS: [f32; 6] = [0.1, 0.2, 0.35, 0.5, 0.75, 1.0];

/// Where upright rays are inside a model.
pub(super) struct Spans {
    /// For each row of rays: a ray's place in the row, and the y from and to. They are sorted.
    pub rows: Vec<Vec<(usize, Range<f32>)>>,
    /// Whether nearly every ray left as many surfaces as it entered, and met no sheet.
    pub is_closed: bool,
}

impl Spans {
    /// `lines` are the rays' z and x.
    pub async fn of(triangles: &[[Vec3; 3]], lines: [&[f32]; 2]) -> Self {
        let (mut hits, mut heights) = (vec![Vec::new(); lines[0].len()], (f32::INFINITY, f32::NEG_INFINITY));
        cast_all(triangles, 1, lines, |id, [row, ray], y| {
            let [a, b, c] = triangles[id].map(Vec3::xz);
            hits[row].push((ray as u32, y, if (b - a).perp_dot(c - a) > 0.0 { 1 } else { -1 }));
            heights = (heights.0.min(y), heights.1.max(y));
        })
        .await;

        let (gap, mut hit_rays, mut open_rays) = (SAME_HEIGHT * (heights.1 - heights.0), 0, 0);
        let mut rows = Vec::new();
        slices::for_each(hits, 1, |mut hits: Vec<(u32, f32, i32)>| {
            hits.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let mut row = Vec::new();
            for ray in hits.chunk_by(|a, b| a.0 == b.0) {
                let (first, mut winding, mut from, mut has_sheet) = (row.len(), 0, 0.0, false);
                for place in ray.chunk_by(|a, b| b.1 - a.1 <= gap) {
                    let was_inside = winding != 0;
                    winding += place.iter().map(|hit| hit.2).sum::<i32>();
                    match (was_inside, winding != 0) {
                        (false, true) => from = place[0].1,
                        (true, false) => row.push((ray[0].0 as usize, from..place[0].1)),
                        (false, false) => has_sheet = true,
                        (true, true) => {}
                    }
                }
                if winding != 0 {
                    row.truncate(first);
                }
                hit_rays += 1;
                open_rays += usize::from(winding != 0 || has_sheet);
            }
            rows.push(row);
        })
        .await;
        Self { rows, is_closed: hit_rays > 0 && open_rays as f32 <= MAX_OPEN_RAYS * hit_rays as f32 }
    }
}

/// Rays through the whole of a model. They crowd where it is, seen from above.
pub(super) struct Rays {
    pub is_closed: bool,
    rows: Vec<Vec<(usize, Range<f32>)>>,
    /// The boundaries between the rays of a row, and between the rows.
    walls: [Vec<f32>; 2],
    /// From those coordinates to the model's x and z.
    to_model: Affine2,
}

impl Rays {
    pub async fn across(triangles: &[[Vec3; 3]]) -> Self {
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        slices::for_each(triangles.as_flattened(), 4 * PER_STEP, |corner| {
            (low, high) = (low.min(corner.xz()), high.max(corner.xz()))
        })
        .await;
        let to_rays = Affine2::from_mat2(Mat2::from_cols(Vec2::new(1.0, SKEW.y), Vec2::new(SKEW.x, 1.0)))
            * Affine2::from_scale((high - low).recip())
            * Affine2::from_translation(-low);
        let mut skewed = Vec::with_capacity(triangles.len());
        slices::for_each(triangles, PER_STEP / 2, |triangle| {
            skewed.push(triangle.map(|corner| to_rays.transform_point2(corner.xz()).extend(corner.y).xzy()))
        })
        .await;

        let mut walls: [Vec<f32>; 2] = Default::default();
        for (side, axis) in [(0, 0), (1, 2)] {
            let spans = skewed.iter().map(|&[a, b, c]: &[Vec3; 3]| {
                (a.min(b).min(c)[axis], a.max(b).max(c)[axis], (b - a).cross(c - a).y.abs())
            });
            walls[side] = spread(spans, (SKEW[side].min(0.0), 1.0 + SKEW[side].max(0.0)), RAYS).await;
        }
        let [x, z] = walls
            .each_ref()
            .map(|walls| -> Vec<f32> { walls.windows(2).map(|ends| ends[0].midpoint(ends[1])).collect() });
        let Spans { rows, is_closed } = Spans::of(&skewed, [&z, &x]).await;
        Self { is_closed, rows, walls, to_model: to_rays.inverse() }
    }

    /// The model's material, and any `hollows` above it.
    pub async fn rods(&self, hollows: Option<&Hollows<'_>>) -> Rods {
        let (mut rods, mut spans) = (Vec::with_capacity(self.rows.iter().map(Vec::len).sum()), Vec::new());
        let (mut volume, mut squares) = (0.0, 0.0);
        slices::for_each(self.rows.iter().enumerate(), 1, |(row, hits)| {
            for ray in hits.chunk_by(|a, b| a.0 == b.0) {
                let ends = |step: usize| Vec2::new(self.walls[0][ray[0].0 + step], self.walls[1][row + step]);
                let place = self.to_model.transform_point2(ends(0).midpoint(ends(1)));
                let area = (ends(1) - ends(0)).element_product() * self.to_model.matrix2.determinant().abs();
                spans.clear();
                spans.extend(ray.iter().map(|(_, span)| span.clone()));
                hollows.inspect(|hollows| hollows.add_spans(place, &mut spans));
                spans.sort_unstable_by(|a, b| a.start.total_cmp(&b.start));
                // A hollow's cells may reach down through a thin floor.
                let mut reached = ray[0].1.start;
                for span in &spans {
                    if span.end > reached {
                        let rod = Rod {
                            ray: [ray[0].0 as u8, row as u8],
                            place,
                            area,
                            bottom: span.start.max(reached),
                            top: span.end,
                        };
                        volume += f64::from(rod.volume());
                        squares += f64::from(rod.volume()).powi(2);
                        rods.push(rod);
                        reached = span.end;
                    }
                }
            }
        })
        .await;
        Rods { list: rods, uncertainty: (squares.sqrt() / volume) as f32 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rod {
    /// Its ray's place in its row, and the row.
    ray: [u8; 2],
    /// Its x and z.
    pub place: Vec2,
    /// Of its cross-section.
    pub area: f32,
    pub bottom: f32,
    pub top: f32,
}

impl Rod {
    pub fn volume(&self) -> f32 {
        self.area * (self.top - self.bottom)
    }
}

#[derive(Default)]
pub(super) struct Rods {
    pub list: Vec<Rod>,
    /// The share of their volume that may be chance: 1 / √n for n equal rods. It is large if the parts
    /// are so thin that few rays hit them.
    pub uncertainty: f32,
}

/// The volume in each of [`BINS`] equal slices of a height.
pub(super) struct Profile {
    pub bottom: f32,
    /// Of one slice.
    pub thickness: f32,
    pub volumes: Vec<f64>,
}

impl Rods {
    pub async fn profile(&self) -> Profile {
        let (mut bottom, mut top) = (f32::INFINITY, f32::NEG_INFINITY);
        slices::for_each(&self.list, 4 * PER_STEP, |rod| {
            (bottom, top) = (bottom.min(rod.bottom), top.max(rod.top))
        })
        .await;
        let thickness = (top - bottom) / BINS as f32;
        // Each end of a rod changes the cross-section from there on up.
        let mut changes = vec![0.0; BINS + 2];
        slices::for_each(&self.list, PER_STEP, |rod| {
            for (y, area) in [(rod.bottom, rod.area), (rod.top, -rod.area)] {
                let place = ((y - bottom) / thickness).min(BINS as f32);
                changes[place as usize] += f64::from(area * (1.0 - place.fract()));
                changes[place as usize + 1] += f64::from(area * place.fract());
            }
        })
        .await;
        let volumes = changes[..BINS].iter().scan(0.0, |area, change| {
            *area += change;
            Some(area.max(0.0) * f64::from(thickness))
        });
        Profile { bottom, thickness, volumes: volumes.collect() }
    }

    /// Through how many separate bodies a line at y = `level` passes on average, along x or along z,
    /// whichever is more.
    pub async fn bodies_in_line(&self, level: f32) -> f32 {
        let mut is_hit = vec![[false; RAYS]; RAYS];
        slices::for_each(&self.list, 4 * PER_STEP, |rod| {
            is_hit[usize::from(rod.ray[1])][usize::from(rod.ray[0])] |= (rod.bottom..rod.top).contains(&level)
        })
        .await;
        let mean = |at: &dyn Fn(usize, usize) -> bool| {
            let bodies =
                |line| (0..RAYS).filter(|&step| at(line, step) && (step == 0 || !at(line, step - 1))).count();
            let counts: Vec<_> = (0..RAYS).map(bodies).filter(|&count| count > 0).collect();
            counts.iter().sum::<usize>() as f32 / counts.len().max(1) as f32
        };
        mean(&|row, ray| is_hit[row][ray]).max(mean(&|ray, row| is_hit[row][ray]))
    }

    /// `None` if they have no volume.
    pub async fn drafts(&self) -> Option<Drafts> {
        let Profile { bottom, thickness, volumes } = self.profile().await;
        let whole: f64 = volumes.iter().sum();
        let (mut below, mut bins) = (0.0, 0);
        let drafts = DRAFTS.map(|share| {
            while bins < BINS && below < f64::from(share) * whole {
                below += volumes[bins];
                bins += 1;
            }
            (bottom + thickness * bins as f32, below as f32)
        });
        (whole > 0.0).then_some(Drafts(drafts))
    }
}

/// The y of some waterlines, each with the true volume below it.
pub(super) struct Drafts([(f32, f32); DRAFTS.len()]);

impl Drafts {
    /// The greatest share by which `solid` misses them.
    pub fn miss(&self, solid: &Solid) -> f32 {
        let miss = |&(level, volume): &(f32, f32)| (solid.below(Vec3::Y, level).volume / volume - 1.0).abs();
        self.0.iter().map(miss).fold(0.0, f32::max)
    }

    /// The factor on the volumes of `solid` that would leave the least miss.
    pub fn best_factor(&self, solid: &Solid) -> f32 {
        let ratios = self.0.map(|(level, volume)| solid.below(Vec3::Y, level).volume / volume);
        2.0 / (ratios.into_iter().fold(f32::INFINITY, f32::min) + ratios.into_iter().fold(0.0, f32::max))
    }

    /// The y of a waterline that a boat might have.
    pub fn middle(&self) -> f32 {
        self.0[2].0
    }
}
