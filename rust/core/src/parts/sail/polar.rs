//! What a sail gives at each angle to the wind, and how a crew would set it. Angles are radians from 0 to π.

use crate::calibration::{SAIL_POLAR, SAIL_TRIM};

/// The drag coefficient of a sail that flaps.
pub(super) const FLAPPING_DRAG: f32 = SAIL_POLAR[0][2];

/// The lift and drag coefficients at that angle of attack, which is between the boom and the apparent wind.
pub(super) fn coefficients(attack: f32) -> (f32, f32) {
    let [_, lift, drag] = look_up(&SAIL_POLAR, attack.to_degrees());
    (lift, drag)
}

/// The boom's angle from the centreline with the apparent wind that far off the bow.
pub(super) fn trim(wind_angle: f32) -> f32 {
    look_up(&SAIL_TRIM, wind_angle.to_degrees())[1].to_radians()
}

/// Goes in a straight line between the rows whose first numbers are on either side of `key`.
fn look_up<const N: usize>(rows: &[[f32; N]], key: f32) -> [f32; N] {
    let next = rows.partition_point(|row| row[0] < key).clamp(1, rows.len() - 1);
    let (low, high) = (rows[next - 1], rows[next]);
    let share = ((key - low[0]) / (high[0] - low[0])).clamp(0.0, 1.0);
    std::array::from_fn(|column| low[column] + (high[column] - low[column]) * share)
}
