//! Keeps boats that are shown late on waves that are drawn early.
//!
//! While a peer predicts its own boat, its water runs ahead with that. Other boats are still shown from snapshots, so
//! each is lifted and tilted by what the waves under it have done since.

use glam::{Quat, Vec2, Vec3};

use super::Kinematics;
use crate::WaterSample;
use crate::water::{Disturbances, DisturbedWater, WaterLayers};

/// The water is sampled on a square grid, at these shares of the hull's half-width and half-length.
const GRID: [f32; 4] = [-0.75, -0.25, 0.25, 0.75];
const POINTS: usize = GRID.len() * GRID.len();
/// Metres below the surface at which a boat's top no longer follows the waves.
const SUNK_DEPTH: f32 = 0.5;
/// Seconds in which a body starts or stops following them.
const EASING_TIME: f32 = 0.25;

/// One water at the moment of the snapshots, and at the moment that is drawn.
#[derive(Clone, Debug)]
pub struct LeadingWater([DisturbedWater; 2]);

impl LeadingWater {
    /// For a water that is drawn `lead` seconds ahead of the snapshots.
    pub fn new(drawn: DisturbedWater, lead: f64) -> Self {
        let drawn = DisturbedWater { disturbances: Disturbances::default(), ..drawn };
        let mut shown = drawn.clone();
        shown.water.time -= lead;
        Self([shown, drawn])
    }
}

/// What one body remembers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Refloating {
    /// 1 while it is afloat, and 0 while it is ashore, aloft or sunk.
    share: Option<f32>,
}

impl Refloating {
    /// The `boat` on the waves that are drawn. Its shapes have that `center` and `half_size`, in metres along its axes.
    pub fn apply(
        &mut self,
        boat: &Kinematics,
        [center, half_size]: [Vec3; 2],
        waters: &[LeadingWater],
        dt: f32,
    ) -> Kinematics {
        let middle = boat.position + boat.rotation * center;
        let gap = |water: &&LeadingWater| (water.0[0].level(middle) - middle.y).abs();
        let under = waters.iter().filter(|water| water.0[0].reaches(middle, 0.0));
        let Some(LeadingWater(moments)) = under.min_by(|a, b| gap(a).total_cmp(&gap(b))) else {
            self.share = None;
            return *boat;
        };
        let [across, along] = [Vec3::X, Vec3::Z].map(|axis| (boat.rotation * (axis * half_size)).with_y(0.0));
        let places: [Vec2; POINTS] =
            std::array::from_fn(|i| Vec2::new(GRID[i % GRID.len()], GRID[i / GRID.len()]));
        let offsets = places.map(|place| across * place.x + along * place.y);
        let [then, now] = moments.each_ref().map(|water| {
            let mut samples = [WaterSample::DRY; POINTS];
            water.felt_by(0).sample_layers(middle, &offsets, &mut samples);
            samples.map(|sample| sample.depth)
        });

        // A body with no velocity at all sleeps or is held, and so did not follow the waves either.
        let reach = (glam::Mat3::from_quat(boat.rotation).abs() * half_size).y;
        let is_afloat = boat.velocity != Vec3::ZERO
            && then.iter().any(|depth| (-reach..reach + SUNK_DEPTH).contains(depth));
        let share = self.share.get_or_insert(is_afloat.into());
        *share += (f32::from(is_afloat) - *share) * dt / (EASING_TIME + dt);

        // The plane that fits the water's rise best, by least squares.
        let rises =
            || places.iter().zip(then.iter().zip(now)).map(|(place, (then, now))| (*place, now - then));
        let rise = rises().map(|(_, rise)| rise).sum::<f32>() / POINTS as f32;
        let spread: f32 = places.iter().map(|place| place.x * place.x).sum();
        let tilt = rises().map(|(place, rise)| place * rise).sum::<Vec2>() / spread;
        let slope = across * tilt.x / half_size.x.powi(2) + along * tilt.y / half_size.z.powi(2);
        let turn = Quat::from_scaled_axis(slope.cross(Vec3::Y) * *share);
        let refloated = Kinematics {
            position: middle + turn * (boat.position - middle) + Vec3::Y * rise * *share,
            rotation: (turn * boat.rotation).normalize(),
            ..*boat
        };
        if refloated.is_valid() { refloated } else { *boat }
    }
}
