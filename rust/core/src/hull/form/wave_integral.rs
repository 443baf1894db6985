//! The drag of the waves that a hull makes, by Michell's integral.
//!
//! A face that pushes water aside sends waves in every direction θ from the track. Those that keep
//! pace with a hull of speed U have the wavenumber k sec²θ, where k = g / U². The waves of bow and
//! stern add up at some speeds and cancel at others, which gives the humps in the curve. With x
//! forward, y sideways, z up from the waterline, and S a face's area and n its normal:
//!
//! ```text
//! A(θ) = Σ nₓ S exp(k sec²θ (z − δ)) exp(i k secθ (x + y tanθ))
//! R    = ρ g k / (2π) ∫ |A|² sec³θ dθ,   from −π/2 to π/2
//! ```
//!
//! Michell's own form is for thin ships, and has y = δ = 0. The y gives a catamaran's interference,
//! and δ is [`SOURCE_DEPTH`]. A transom is left out of the sum, since the water does not follow it.
//!
//! To make this take milliseconds, nₓ S is first gathered on a grid. Both k and secθ then step by
//! one ratio, so that many pairs have the same product and share the sum along x.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec3};

use super::{ROWS, WetShape, transom_weight};
use crate::calibration::SOURCE_DEPTH;
use crate::hull::Solid;
use crate::hull::solid::normal_and_area;
use crate::slices;

/// Nodes of the grid along the hull and across it. Upwards, it has a layer below each waterline.
const STATIONS: usize = 64;
const LANES: usize = 16;
/// The cuts through each layer.
const CUTS: usize = 3;

/// The logarithm of the ratio between neighbouring wavenumbers.
const STEP: f32 = 0.07;
/// k times the hull's length at the highest speed, a Froude number of 2. Above it the drag is held.
const MIN_WAVENUMBER: f32 = 0.25;
/// Speeds in the table, down to a Froude number of 0.11. Below it the drag fades with speed⁴.
const SPEEDS: usize = 84;
/// Steps of secθ, up to 12.
const ANGLES: usize = 36;
/// Steps of k secθ, up to waves that are under three stations long.
const WAVENUMBERS: usize = 92;

/// nₓ S in m², by layer, station and lane.
type Sources = [[[f32; LANES]; STATIONS]; ROWS];

/// R / (ρ g) in m³, for each speed and waterline.
#[derive(Clone, Debug)]
pub(super) struct WaveTable {
    /// Of the whole hull, in metres.
    length: f32,
    drag_volumes: Vec<[f32; ROWS]>,
}

impl WaveTable {
    /// `waterlines` has each one's y, and the shape below it.
    pub async fn of(solid: &Solid, heading: Vec3, waterlines: &[(f32, WetShape); ROWS]) -> Self {
        let axes = [heading, heading.cross(Vec3::Y)];
        let [along, across] = axes.map(|axis| solid.span(axis));
        let (origin, size) =
            (Vec2::new(along.0, across.0), Vec2::new(along.1 - along.0, across.1 - across.0));
        let cell = size / Vec2::new(STATIONS as f32 - 1.0, LANES as f32 - 1.0);
        let floor =
            |row: usize| row.checked_sub(1).map_or(solid.span(Vec3::Y).0, |below| waterlines[below].0);
        let layers: [_; ROWS] = std::array::from_fn(|row| (floor(row), waterlines[row].0));
        let sources = gather(solid, heading, &layers, |point| {
            (Vec2::from(axes.map(|axis| axis.dot(point))) - origin) / cell
        })
        .await;

        let wavenumber = |step: usize| MIN_WAVENUMBER / size.x * (STEP * step as f32).exp();
        let mut drag_volumes = vec![[0.0; ROWS]; SPEEDS];
        for product in 0..WAVENUMBERS {
            slices::pause().await;
            let lanes = sum_along(&sources, wavenumber(product) * cell.x);
            for angle in (product + 1).saturating_sub(SPEEDS)..ANGLES.min(product + 1) {
                let (speed, (secant, weight)) = (product - angle, quadrature(angle));
                let (k, tangent) = (wavenumber(speed), (secant * secant - 1.0).sqrt());
                // Alternate steps stand for either side of the track.
                let side = if angle % 2 == 0 { 1.0 } else { -1.0 };
                let turns = phases::<LANES>(side * k * secant * tangent * cell.y);
                let (decay, mut amplitude) = (k * secant * secant, Vec2::ZERO);
                for row in 0..ROWS {
                    // Each waterline has the waves of the last, from deeper down, and those of its layer.
                    let (thickness, shape) = (decay * (layers[row].1 - layers[row].0), waterlines[row].1);
                    let lost = -(-thickness).exp_m1();
                    let layer: Vec2 = lanes[row].iter().zip(turns).map(|(sum, turn)| sum.rotate(turn)).sum();
                    amplitude = amplitude * (1.0 - lost) + layer * (lost / thickness.max(f32::MIN_POSITIVE));
                    let lowering = SOURCE_DEPTH * shape.beam * shape.beam / shape.length;
                    drag_volumes[speed][row] +=
                        k / PI * weight * amplitude.length_squared() * (-2.0 * decay * lowering).exp();
                }
            }
        }
        Self { length: size.x, drag_volumes }
    }

    /// For that row and the next, at the `wavenumber` g / speed².
    pub fn drag_volumes(&self, row: usize, wavenumber: f32) -> [f32; 2] {
        let place = ((wavenumber * self.length / MIN_WAVENUMBER).ln() / STEP).max(0.0);
        let (index, last) = ((place as usize).min(SPEEDS - 2), (SPEEDS - 1) as f32);
        let (fast, slow) = (&self.drag_volumes[index], &self.drag_volumes[index + 1]);
        let fading = if place > last { (2.0 * STEP * (last - place)).exp() } else { 1.0 };
        [row, row + 1].map(|row| fast[row].lerp(slow[row], place.min(last) - index as f32) * fading)
    }
}

/// Along a level cut through the hull, nₓ dS is the step sideways times the step upwards. `layers`
/// has the y of each one's bottom and top, and `to_grid` gives a point's station and lane.
async fn gather(
    solid: &Solid,
    heading: Vec3,
    layers: &[(f32, f32); ROWS],
    to_grid: impl Fn(Vec3) -> Vec2,
) -> Box<Sources> {
    let mut sources = Box::new([[[0.0; LANES]; STATIONS]; ROWS]);
    for (layer, &(bottom, top)) in sources.iter_mut().zip(layers) {
        slices::pause().await;
        let thickness = (top - bottom) / CUTS as f32;
        let levels = (0..CUTS).map(|cut| bottom + thickness * (cut as f32 + 0.5));
        for (face, level) in levels.flat_map(|level| solid.triangles().map(move |face| (face, level))) {
            let Some([from, to]) = Solid::cut(face, Vec3::Y, level) else { continue };
            let kept = 1.0 - transom_weight(normal_and_area(&face).0.dot(heading));
            let source = (to - from).cross(Vec3::Y).dot(heading) * thickness * kept;
            let (from, to) = (to_grid(from), to_grid(to));
            let pieces = (2.0 * (to - from).abs().max_element()).ceil().max(1.0);
            for piece in 0..pieces as u32 {
                let place = from.lerp(to, (piece as f32 + 0.5) / pieces);
                let (station, lane) =
                    ((place.x as usize).min(STATIONS - 2), (place.y as usize).min(LANES - 2));
                let past = place - Vec2::new(station as f32, lane as f32);
                for (station, share) in [(station, 1.0 - past.x), (station + 1, past.x)] {
                    layer[station][lane] += source / pieces * share * (1.0 - past.y);
                    layer[station][lane + 1] += source / pieces * share * past.y;
                }
            }
        }
    }
    sources
}

/// Σ source × exp(i × station × `phase_step`) for each layer and lane, as complex numbers.
fn sum_along(sources: &Sources, phase_step: f32) -> [[Vec2; LANES]; ROWS] {
    let turns = phases::<STATIONS>(phase_step);
    sources.each_ref().map(|layer| {
        let (mut real, mut imaginary) = ([0.0; LANES], [0.0; LANES]);
        for (station, turn) in layer.iter().zip(turns) {
            for lane in 0..LANES {
                real[lane] += station[lane] * turn.x;
                imaginary[lane] += station[lane] * turn.y;
            }
        }
        std::array::from_fn(|lane| Vec2::new(real[lane], imaginary[lane]))
    })
}

/// exp(i n `step`) for n from 0.
fn phases<const N: usize>(step: f32) -> [Vec2; N] {
    let (turn, mut next) = (Vec2::from_angle(step), Vec2::X);
    [(); N].map(|()| {
        let present = next;
        next = next.rotate(turn);
        present
    })
}

/// That step's secθ, and ∫ sec³θ dθ over the angles that are nearest to it.
fn quadrature(angle: usize) -> (f32, f32) {
    let secant = |steps: f32| (STEP * steps.max(0.0)).exp();
    let integral = |secant: f32| 0.5 * (secant * (secant * secant - 1.0).sqrt() + secant.acosh());
    let steps = angle as f32;
    (secant(steps), integral(secant(steps + 0.5)) - integral(secant(steps - 0.5)))
}
