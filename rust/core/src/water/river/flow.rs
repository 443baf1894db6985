//! How fast a river runs, and where it is white.

use glam::Vec3Swizzles;

use super::{Channel, Station};
use crate::calibration::{FALLING_FOAM, FOAM_FROUDE_NUMBERS, FOAM_SLOPES, RIVER_FOAM_LIFE};
use crate::ramp::ramp;

/// The middle of the surface runs this many times as fast as the whole river does on average.
const MIDDLE_OVER_MEAN: f32 = 1.15;
/// The share of the middle's speed that is lost at the banks, along a parabola. It makes that mean come out.
pub(super) const BANK_SLOWING: f32 = 3.0 * (1.0 - 1.0 / MIDDLE_OVER_MEAN);
/// Manning's formula is for gentle slopes. Steeper water tumbles, and gets no faster.
const MAX_SLOPE: f32 = 0.1;
/// A level pool still has to pass the river's water on, so it counts as having this share of the mean slope.
const MIN_SLOPE_SHARE: f32 = 0.1;
/// Metres by which the points of a level curve may differ in height.
const ROUNDING: f32 = 1e-3;
/// The fall over the run at which rapids become a waterfall.
const WATERFALL_SLOPE: f32 = 0.3;
/// Metres over which the pool that a waterfall has dug gets shallower by two thirds.
const POOL_LENGTH: f32 = 30.0;

/// Manning's formula: the mean m/s in a rectangular channel that falls by `slope`. It is R^⅔ √slope / roughness,
/// where R is the section's area over the length of its wet bed and banks.
pub fn manning_speed(width: f32, depth: f32, slope: f32, roughness: f32) -> f32 {
    (width * depth / (width + 2.0 * depth)).powf(2.0 / 3.0) * slope.sqrt() / roughness
}

/// Sets the speed, the depth and the foam of at least two stations, from their places and widths.
pub(super) fn set_speeds(stations: &mut [Station], channel: &Channel) {
    let (mut last, end) = (stations[0], stations[stations.len() - 1]);
    let slopes = stations.iter().map(|station| (-station.slope).clamp(-MAX_SLOPE, MAX_SLOPE));
    let least_slope = (MIN_SLOPE_SHARE * slopes.sum::<f32>() / stations.len() as f32).max(0.0);
    let is_level = stations.iter().all(|station| (station.center.y - end.center.y).abs() < ROUNDING);
    let (mut speed, mut pool, mut foam) = (None, 0.0, 0.0f32);
    for station in stations {
        let (step, width, fall) =
            (station.distance - last.distance, 2.0 * station.half_width, -station.slope);
        let is_falling = fall > WATERFALL_SLOPE;
        let steady = if channel.speed > 0.0 || is_level {
            channel.speed
        } else {
            let slope = fall.clamp(least_slope, MAX_SLOPE);
            MIDDLE_OVER_MEAN * manning_speed(width, channel.depth, slope, channel.roughness)
        };
        // Water takes about a width to speed up or slow down. What a waterfall gains is spent in its pool.
        let speed = speed.get_or_insert(steady);
        *speed += (steady - *speed) * (1.0 - (-step / width).exp()) * f32::from(!is_falling);
        station.speed = channel.scaled_speed(*speed, station.distance / end.distance);

        // The pool is as much deeper as the fall is high, so that whatever goes over comes up again.
        let (drop, run) = (last.center.y - station.center.y, last.center.xz().distance(station.center.xz()));
        pool = if is_falling { pool + drop.max(0.0) } else { pool * (-run / POOL_LENGTH).exp() };
        station.depth = channel.depth + if is_falling { 0.0 } else { pool };

        // At a Froude number of 1 the water outruns its own waves, which then stand and break.
        let froude_number = station.speed / (channel.gravity * channel.depth).sqrt();
        let made = ramp(fall.max(0.0).sqrt(), FOAM_SLOPES.start.sqrt()..FOAM_SLOPES.end.sqrt())
            .max(0.45 * ramp(froude_number, FOAM_FROUDE_NUMBERS));
        // A waterfall is streaked, and the water that it lands in boils.
        let has_landed = -last.slope > WATERFALL_SLOPE && !is_falling;
        let made = if has_landed { 1.0 + pool.min(2.0) } else { made.min(FALLING_FOAM) };
        foam = made.max(foam * (-step / (RIVER_FOAM_LIFE * station.speed.max(0.1))).exp());
        station.foam = foam;
        last = *station;
    }
}
