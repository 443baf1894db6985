//! Random numbers that follow from a seed alone.

/// A number in 0..1, by SplitMix64's mixing function. It is spelled out here because saved seeds must give the
/// same sea and the same gusts for ever, which no general-purpose generator promises.
pub(crate) fn unit(seed: i64, index: i64, stream: u64) -> f64 {
    let mix = |value: u64| {
        let z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    };
    (mix(mix(mix(seed as u64) ^ index as u64) ^ stream) >> 11) as f64 / (1u64 << 53) as f64
}
