//! What the wind does to the look of the water without moving a boat: fine waves, whitecaps and streaks.
//!
//! A wind sea has waves down to a few centimetres, but only the long ones are felt. The rest are shaded,
//! as layers of one [texture](textures) at sizes an octave apart.

pub mod textures;

use std::f64::consts::TAU;

use glam::DVec2;

use super::{Wave, WindWaves};
use crate::ramp::ramp;

/// Layers of fine waves. `detail.gdshaderinc` repeats it.
pub const FINE_LAYERS: usize = 10;
/// Metres, and the ratio of each to the last, which is not 2 so that their tiles never line up.
const SHORTEST_LAYER: f64 = 0.04;
const LAYER_RATIO: f64 = 2.11;
/// Metres. Even the stillest water has fine waves up to this long.
const STILL_WATER_WAVES: f64 = 1.6;
/// The share of the surface's slope that the layers hold. The rest is in ripples that only blur a glint.
const LAYER_SHARE: f64 = 0.55;
/// Turning a layer would make it race past, far from the origin. So each has a few fixed directions, this
/// many radians apart, and takes the one nearest to the wind's.
const LAYER_SECTOR: f64 = TAU / 6.0;
/// Radians by which the layers run to one side of the wind and the other by turns, as short waves do.
const LAYER_VEER: f64 = 0.45;
const STREAK_SECTOR: f64 = TAU / 24.0;
/// Metres after which the streaks repeat, along the wind and across it.
const STREAK_TILE: DVec2 = DVec2::new(420.0, 70.0);
/// The most of the sea that is white. Monahan's law would pass all of it in a hurricane.
const MAX_WHITECAP_COVER: f64 = 0.45;

/// The look that one wind gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindLook {
    /// The share of the surface that is white.
    pub whitecap_cover: f32,
    /// The mean square of the surface's slope.
    pub slope_variance: f32,
    /// How many of the sea's waves are the wind's. They come last.
    pub wave_count: usize,
    /// The standard deviation of Σ k · amplitude · cos θ over those. Waves break where that sum is greatest.
    pub crest_deviation: f32,
    /// m/s², which sets the waves' pace.
    pub gravity: f64,
    direction: f64,
    /// Metres: the shortest wave that is felt.
    shortest: f64,
}

/// Where a texture lies: uv = offset + (point · along, point · across), for a point relative to an origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Tiles per metre, as a vector. The other axis is at right angles to it.
    pub along: [f32; 2],
    /// From 0 to 1.
    pub offset: [f32; 2],
}

/// One layer of fine waves at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FineLayer {
    /// Its waves travel along the first axis.
    pub placement: Placement,
    /// Radians by which they have moved on through the pattern.
    pub phase: f32,
    /// The root mean square of its slope.
    pub slope: f32,
    /// Its part in deciding where waves break, where that of all the felt waves is 1.
    pub breaking: f32,
}

/// The share of the sea under whitecaps in a wind of `speed` m/s: 3.84 · 10⁻⁶ U^3.41 (Monahan and
/// O'Muircheartaigh, 1980). The law leaves a few in any breeze, where really none form below 3 m/s.
pub fn whitecap_cover(speed: f64) -> f64 {
    (3.84e-6 * speed.powf(3.41)).min(MAX_WHITECAP_COVER) * f64::from(ramp(speed as f32, 3.0..6.0))
}

impl Default for WindLook {
    fn default() -> Self {
        Self::new(&WindWaves::default(), &[], 9.8)
    }
}

impl WindLook {
    /// `waves` are those that the wind raises.
    pub fn new(wind: &WindWaves, waves: &[Wave], gravity: f64) -> Self {
        let slopes = waves.iter().map(|wave| TAU / wave.wavelength * wave.amplitude);
        let variance: f64 = slopes.map(|slope| 0.5 * slope * slope).sum();
        // A mean and not the least, which would jump as waves come and go.
        let curvature = |wave: &Wave| (wave.amplitude / wave.wavelength.powi(2)).powi(2);
        let typical = waves.iter().map(|wave| curvature(wave) * wave.wavelength).sum::<f64>()
            / waves.iter().map(curvature).sum::<f64>();
        Self {
            whitecap_cover: if waves.is_empty() { 0.0 } else { whitecap_cover(wind.speed) as f32 },
            // Cox and Munk's law, from photographs of the sun's glitter.
            slope_variance: (0.003 + 0.00512 * wind.speed) as f32,
            wave_count: waves.len(),
            crest_deviation: variance.sqrt() as f32,
            direction: wind.direction,
            shortest: (0.5 * typical).max(STILL_WATER_WAVES),
            gravity,
        }
    }

    /// The layers for points relative to `origin`, the shortest first.
    pub fn layers(&self, origin: DVec2, time: f64) -> [FineLayer; FINE_LAYERS] {
        let wavelength = |layer: usize| SHORTEST_LAYER * LAYER_RATIO.powi(layer as i32);
        // Each changes its direction at another wind than the rest, and fades out while it does.
        let sector = |layer: usize| self.direction / LAYER_SECTOR + 0.382 * layer as f64;
        let weights: [f32; FINE_LAYERS] = std::array::from_fn(|layer| {
            let off_center = (sector(layer) - sector(layer).round()).abs();
            ramp((self.shortest / wavelength(layer)) as f32, 0.6..1.3)
                * ramp(0.5 - off_center as f32, 0.0..0.04)
        });
        // Those of a few metres make the crests of longer ones ragged, and break there.
        let breaking = |layer: usize| {
            let length = wavelength(layer) as f32;
            weights[layer] * ramp(length, 1.0..7.0) * ramp(length, 40.0..10.0)
        };
        let breaking_norm =
            (0..FINE_LAYERS).map(|layer| breaking(layer).powi(2)).sum::<f32>().sqrt().max(1.0);
        let variance = self.slope_variance * LAYER_SHARE as f32 / weights.iter().sum::<f32>();
        std::array::from_fn(|layer| {
            let veer = if layer % 2 == 0 { LAYER_VEER } else { -LAYER_VEER };
            let angle = self.direction + veer + (sector(layer).round() - sector(layer)) * LAYER_SECTOR;
            let frequency = (self.gravity * TAU / wavelength(layer)).sqrt();
            // In deep water a group of waves travels at half their speed, and they run on through it.
            let turns = 0.5 * frequency * time / TAU;
            let tile = DVec2::splat(textures::WAVES_IN_TILE * wavelength(layer));
            FineLayer {
                placement: Placement::new(angle, tile, origin, turns * wavelength(layer)),
                phase: (TAU * turns.rem_euclid(1.0)) as f32,
                slope: (variance * weights[layer]).sqrt(),
                breaking: 1.3 * breaking(layer) / breaking_norm,
            }
        })
    }

    /// The streaks of old foam in the two fixed directions nearest to the wind's, each with its share.
    pub fn streaks(&self, origin: DVec2) -> [(Placement, f32); 2] {
        let sector = self.direction / STREAK_SECTOR;
        let placed = |sector: f64| Placement::new(sector * STREAK_SECTOR, STREAK_TILE, origin, 0.0);
        let share = ramp((sector - sector.floor()) as f32, 0.35..0.65);
        [(placed(sector.floor()), 1.0 - share), (placed(sector.floor() + 1.0), share)]
    }

    /// How many times longer than wide the streaks' tile is.
    pub const STREAK_STRETCH: f32 = (STREAK_TILE.x / STREAK_TILE.y) as f32;
}

impl Placement {
    /// A tile of that size, turned by `angle` and moved on by `travel` metres.
    fn new(angle: f64, tile: DVec2, origin: DVec2, travel: f64) -> Self {
        let axis = DVec2::from_angle(angle);
        let offset = DVec2::new(origin.dot(axis) - travel, origin.dot(axis.perp())) / tile;
        Self {
            along: (axis / tile.x).as_vec2().into(),
            offset: offset.rem_euclid(DVec2::ONE).as_vec2().into(),
        }
    }
}
