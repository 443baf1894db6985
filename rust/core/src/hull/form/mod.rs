//! What a hull's shape means for moving along its length, tabulated once for a range of drafts.
//!
//! Water closes in again behind a *fair* shape, one that is long and pointed, and gives back the
//! pressure that it took at the bow. Behind a *bluff* one, such as a crate, it does not. Nothing here
//! sorts hulls into kinds: each measure is a smooth function of the faces below the waterline.

mod wave_integral;

use glam::{FloatExt, Vec3};

use super::solid::normal_and_area;
use super::{Displacement, Solid};
use crate::calibration::{BLUFF_ENTRANCE, FAIR_SLENDERNESS, TRANSOM_NORMALS};
use crate::ramp::ramp;
use crate::slices;
use wave_integral::WaveTable;

/// Drafts in the table. They crowd towards the keel, since a mast can make a hull twenty times as
/// tall as its draft.
const ROWS: usize = 20;
/// Few hulls fill less than this share of the rectangle around them, seen from above. Those that do
/// are several hulls side by side, and their beam is taken as the sum of theirs.
const MIN_PLANFORM_SHARE: f32 = 0.6;
/// An end with this much more transom than the other is surely the stern.
const CLEAR_TRANSOM_SHARE: f32 = 0.3;

/// A hull that is upright, at every draft.
#[derive(Clone, Debug)]
pub(super) struct Form {
    /// The body's -Z, or its -X if the hull lies that way.
    pub forward: Vec3,
    rows: [Row; ROWS],
    /// Ahead and astern. A direction in which the hull is bluff at every draft has none.
    waves: [Option<WaveTable>; 2],
}

/// The part below one waterline.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    /// The waterline's y.
    level: f32,
    /// m³.
    volume: f32,
    /// Ahead and astern.
    shapes: [WetShape; 2],
}

/// The part of a hull that is under water, as the water meets it from one end. Lengths are metres.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WetShape {
    pub length: f32,
    pub beam: f32,
    pub draft: f32,
    /// The y of the point that buoyancy acts through at a small heel.
    pub metacenter: f32,
    /// The end that the water leaves, along the direction of travel from the body's origin.
    pub stern: f32,
    /// From 0 for a shape that is as wide as it is long, to 1 for one that has a clear direction.
    pub slenderness: f32,
    /// From 0 for a bluff shape to 1 for a fair one.
    pub fairness: f32,
    /// From 0 for a box or a ball, to 1 for a shape that has a bow at either end, however stubby it is.
    pub pointedness: f32,
    /// The share of the cross-section that ends in a transom, a stern that is cut off square.
    pub transom_share: f32,
    /// The m² of a transom that goes first, as far as the hull is fair the other way.
    pub leading_transom: f32,
}

/// A draft between two rows of a [`Form`], and a direction of travel.
#[derive(Clone, Copy)]
pub(super) struct Condition<'a> {
    form: &'a Form,
    /// 0 ahead and 1 astern.
    direction: usize,
    lower_row: usize,
    upper_share: f32,
}

impl Form {
    pub async fn of(solid: &Solid) -> Self {
        let (low, high) = solid.bounds();
        let level = |row: usize| low.y.lerp(high.y, ((row + 1) as f32 / ROWS as f32).powi(2));
        let forward = easiest_direction(solid, low.y.midpoint(high.y));
        let mut rows = [Row::default(); ROWS];
        slices::for_each(0..ROWS, 1, |row| {
            let faces: Vec<_> =
                solid.triangles_below(Vec3::Y, level(row) + 1e-6 * (high.y - low.y)).collect();
            let wet = solid.below(Vec3::Y, level(row));
            let [(ahead, aft_transom), (astern, fore_transom)] =
                [forward, -forward].map(|heading| WetShape::of(&faces, wet, heading, level(row) - low.y));
            let pointedness = ahead.pointedness.max(astern.pointedness);
            let shapes = [
                WetShape { pointedness, leading_transom: fore_transom, ..ahead },
                WetShape { pointedness, leading_transom: aft_transom, ..astern },
            ];
            rows[row] = Row { level: level(row), volume: wet.volume, shapes };
        })
        .await;
        let mut waves = [None, None];
        for (direction, heading) in [(0, forward), (1, -forward)] {
            let waterlines = rows.map(|row| (row.level, row.shapes[direction]));
            if waterlines.iter().any(|(_, shape)| shape.fairness > 0.0) {
                waves[direction] = Some(WaveTable::of(solid, heading, &waterlines).await);
            }
        }
        Self { forward, rows, waves }
    }

    /// The way that the bow points when the hull displaces `volume` m³. `None` if its ends are alike.
    pub fn bow(&self, volume: f32) -> Option<Vec3> {
        let [ahead, astern] = [false, true].map(|is_astern| {
            let shape = self.displacing(volume, is_astern).shape();
            shape.fairness * shape.transom_share
        });
        ((ahead - astern).abs() > CLEAR_TRANSOM_SHARE).then(|| self.forward * (ahead - astern).signum())
    }

    /// The hull when it displaces `volume` m³.
    pub fn displacing(&self, volume: f32, is_astern: bool) -> Condition<'_> {
        let lower_row = self.rows.partition_point(|row| row.volume < volume).clamp(1, ROWS - 1) - 1;
        let (lower, upper) = (self.rows[lower_row].volume, self.rows[lower_row + 1].volume);
        let upper_share = ((volume - lower) / (upper - lower).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        Condition { form: self, direction: is_astern.into(), lower_row, upper_share }
    }
}

impl Condition<'_> {
    pub fn shape(&self) -> WetShape {
        let [lower, upper] = [0, 1].map(|step| &self.form.rows[self.lower_row + step].shapes[self.direction]);
        let mix = |read: fn(&WetShape) -> f32| read(lower).lerp(read(upper), self.upper_share);
        WetShape {
            length: mix(|shape| shape.length),
            beam: mix(|shape| shape.beam),
            draft: mix(|shape| shape.draft),
            metacenter: mix(|shape| shape.metacenter),
            stern: mix(|shape| shape.stern),
            slenderness: mix(|shape| shape.slenderness),
            fairness: mix(|shape| shape.fairness),
            transom_share: mix(|shape| shape.transom_share),
            pointedness: mix(|shape| shape.pointedness),
            leading_transom: mix(|shape| shape.leading_transom),
        }
    }

    /// The waterline's y.
    pub fn level(&self) -> f32 {
        self.form.rows[self.lower_row].level.lerp(self.form.rows[self.lower_row + 1].level, self.upper_share)
    }

    /// The drag of the hull's own waves, over the weight of the water that it displaces.
    /// `wavenumber` is g / speed², in 1/m.
    pub fn wave_drag_share(&self, wavenumber: f32) -> f32 {
        let Some(table) = &self.form.waves[self.direction] else { return 0.0 };
        let [lower, upper] = table.drag_volumes(self.lower_row, wavenumber);
        // The cap is for a row that holds only a fin, and so next to no volume.
        let share = |drag: f32, row: &Row| (drag / row.volume.max(f32::MIN_POSITIVE)).min(1.0);
        let rows = &self.form.rows[self.lower_row..];
        share(lower, &rows[0]).lerp(share(upper, &rows[1]), self.upper_share)
    }
}

impl WetShape {
    /// `faces` are the wet ones, and `heading` is a level unit vector. Also returns the m² of the
    /// transom that it trails, which is the `leading_transom` of the opposite heading.
    fn of(faces: &[[Vec3; 3]], wet: Displacement, heading: Vec3, draft: f32) -> (Self, f32) {
        let extent = |axis: Vec3| {
            let places = faces.iter().flatten().map(|&corner| corner.dot(axis));
            (places.clone().fold(f32::INFINITY, f32::min), places.fold(f32::NEG_INFINITY, f32::max))
        };
        let ((stern, bow), (port, starboard)) = (extent(heading), extent(heading.cross(Vec3::Y)));
        let (mut frontal, mut entrance, mut transom, mut planform) = (0.0, 0.0, 0.0, 0.0);
        for (normal, area) in faces.iter().map(normal_and_area) {
            let ahead = normal.dot(heading);
            frontal += area * ahead.max(0.0);
            entrance += area * ahead.max(0.0).powi(3);
            transom -= area * ahead * transom_weight(ahead);
            planform -= area * normal.y.min(0.0);
        }
        if !(frontal > 0.0 && planform > 0.0) {
            return (Self { length: 1e-6, beam: 1e-6, ..Self::default() }, 0.0);
        }
        let length = (bow - stern).max(1e-6);
        let beam = (starboard - port).min(planform / (MIN_PLANFORM_SHARE * length)).max(1e-6);
        // The mean of cos² of the bow's faces to the flow: 1 for a box, 0.5 for a ball, 0.02 for a canoe.
        let bluffness = entrance / frontal;
        let slenderness = ramp(length / beam, FAIR_SLENDERNESS);
        let sharpness = 1.0 - ramp(bluffness, BLUFF_ENTRANCE);
        let fairness = slenderness * sharpness;
        let metacenter = wet.center.y + waterplane_moment(faces, wet.center, heading) / wet.volume.max(1e-20);
        let shape = Self {
            length,
            beam,
            draft,
            metacenter,
            stern,
            slenderness,
            fairness,
            pointedness: sharpness * ramp(length / beam, 1.0..FAIR_SLENDERNESS.start),
            transom_share: (transom / frontal).min(1.0),
            leading_transom: 0.0,
        };
        (shape, transom * fairness)
    }
}

/// Whether the part below the waterline y = `level` is pointed at either end.
pub(super) fn has_bow(solid: &Solid, level: f32) -> bool {
    let (faces, forward): (Vec<_>, _) =
        (solid.triangles_below(Vec3::Y, level).collect(), easiest_direction(solid, level));
    let wet = solid.below(Vec3::Y, level);
    [forward, -forward].into_iter().any(|heading| WetShape::of(&faces, wet, heading, 0.0).0.pointedness > 0.5)
}

/// The second moment, in m⁴, of the waterplane about the line through `center` along `heading`. The
/// waterplane closes the wet `faces`, so it is their shadow from below less that from above.
fn waterplane_moment(faces: &[[Vec3; 3]], center: Vec3, heading: Vec3) -> f32 {
    let moment = |face: &[Vec3; 3]| {
        let (normal, area) = normal_and_area(face);
        let aside = Vec3::from(face.map(|corner| (corner - center).dot(heading.cross(Vec3::Y))));
        -normal.y * area * (aside.length_squared() + aside.element_sum().powi(2)) / 12.0
    };
    faces.iter().map(moment).sum()
}

/// Of the body's -Z and -X, the one along which the part below `level` pushes less water aside.
fn easiest_direction(solid: &Solid, level: f32) -> Vec3 {
    let faces = solid.triangles_below(Vec3::Y, level).map(|face| normal_and_area(&face));
    let swept: Vec3 = faces.map(|(normal, area)| normal * normal * area).sum();
    // The margin keeps rounding from deciding for a cube.
    if swept.x < 0.9 * swept.z { Vec3::NEG_X } else { Vec3::NEG_Z }
}

/// How far a face counts as transom, when its normal has the part `ahead` along the heading.
fn transom_weight(ahead: f32) -> f32 {
    ramp(-ahead, TRANSOM_NORMALS)
}
