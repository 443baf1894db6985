//! Guards against one bad height from someone else's ocean.

/// Metres in a tick that are taken on trust.
const TRUSTED_STEP: f32 = 0.2;

/// Passes smooth heights through untouched, and replaces a jump with the median of the last three.
/// A spike of one tick vanishes; a lasting step arrives one tick late.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpikeFilter {
    /// The last two inputs, the latest first, and the last output.
    history: Option<([f32; 2], f32)>,
}

impl SpikeFilter {
    /// Takes this tick's height at one point, and returns the one to use.
    pub fn filter(&mut self, height: f32) -> f32 {
        let ([last, earlier], trusted) = self.history.unwrap_or(([height; 2], height));
        let smooth = (height - trusted).abs() <= TRUSTED_STEP;
        let output = if smooth { height } else { height.clamp(last.min(earlier), last.max(earlier)) };
        self.history = Some(([height, last], output));
        output
    }
}
