//! How the depth changes the height of waves. `coast.gdshaderinc` repeats these formulas.
//!
//! In shallow water a wave slows down. It carries the same power, so it grows higher: it *shoals*. When it is about
//! as high as the water is deep, it breaks.

use std::ops::Range;

use crate::ramp::ramp;

/// A wave breaks at a height, from trough to crest, of this share of the depth (McCowan's limit).
pub const BREAKING_HEIGHT: f32 = 0.78;
/// Of k₀ h, the depth times the wavenumber in deep water. Over this range the bottom ceases to be felt.
pub(super) const DEEP_WATER: Range<f32> = 2.5..3.5;

/// A wave at one depth.
pub(super) struct Shoaled {
    /// Its height over that in deep water.
    pub growth: f32,
    /// tanh kh, which is its speed over that in deep water.
    pub slowing: f32,
    /// From 0 in deep water to 1 where it feels the bottom.
    pub shallowness: f32,
}

/// `relative_depth` is k₀ h, and above 0.
pub(super) fn shoal(relative_depth: f32) -> Shoaled {
    let x = relative_depth.min(DEEP_WATER.end);
    // Hunt's approximation solves the dispersion relation, kh tanh kh = k₀ h, within 0.2%.
    let series = 1.0 + x * (0.6522 + x * (0.4622 + x * x * (0.0864 + x * 0.0675)));
    let kh = (x * x + x / series).sqrt();
    let slowing = x / kh;
    // The speed at which its energy travels, over that in deep water: tanh kh (1 + 2kh / sinh 2kh).
    let group_speed = slowing + kh * (1.0 - slowing * slowing);
    let shallowness = 1.0 - ramp(x, DEEP_WATER);
    Shoaled { growth: 1.0 + shallowness * (group_speed.sqrt().recip() - 1.0), slowing, shallowness }
}

/// What is left of a `height` that must stay under `limit`, as a share of it. It is within 2% of 1 up to four
/// fifths of the limit, and has no corner.
pub(super) fn share_within(height: f32, limit: f32) -> f32 {
    let ratio = (height / limit.max(1e-9)).abs().min(1e4);
    (1.0 + ratio.powi(8)).sqrt().sqrt().sqrt().recip()
}
