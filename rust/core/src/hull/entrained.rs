//! The water that moves with a hull: added mass, wave damping and slamming.
//!
//! Each of the six motions drags a slug of water of mass A through a damper A / τ. At frequency ω
//! that gives an added mass A / (1 + ω²τ²) and a damping A ω²τ / (1 + ω²τ²), the shape that
//! radiation has in potential flow (Newman, Marine Hydrodynamics, ch. 6): none for steady motion.
//! Every change of velocity here is an inelastic collision, so none can add energy.

use glam::{Vec3, Vec3Swizzles};

use super::faces::Wetted;
use crate::Inertia;
use crate::drag::DragPreset;

/// A = ρ ℓ Σ S n² with ℓ = area / perimeter of the wet silhouette is exact for a sphere deep
/// down, and within 30% for a disc or a strip on the surface (Lamb, Hydrodynamics, §§ 71, 92, 102).
/// ℓ is taken from a box of the same silhouettes, and this is a disc's ℓ over a square's.
const ROUNDNESS: f32 = 1.128;
/// A plate that rolls moves the water of a narrower one: π ρ b⁴ / 256 against the strips' ρ b⁴ / 24.
const ROLLING_SHARE: f32 = 0.3;
/// τ over √(ℓ / g), fitted to a floating hemisphere's damping in potential flow.
const RADIATION_TIME: f32 = 0.7;
/// Real water is never quite still, which makes quadratic drag linear at the lowest speeds. Without
/// that nothing would ever stop. This is that stirring over √(g ℓ), and its most in m/s.
const STIRRING: (f32, f32) = (0.4, 0.5);
/// The share of the wet area that counts for that drag in any direction, so that a ball stops spinning.
const STIRRED_SKIN: f32 = 0.05;

/// Linear, then angular; in the body's axes and relative to the water.
pub(super) type Motion = [Vec3; 2];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entrained {
    /// kg, then kg·m².
    pub mass: [Vec3; 2],
    pub velocity: Motion,
}

/// How the water takes hold of a hull that is wet as `wetted` says.
pub(super) struct Grip {
    /// The edges of a box with the wet part's silhouettes.
    pub size: Vec3,
    /// A, before the preset's factor.
    pub mass: [Vec3; 2],
    /// τ, before the preset's factor.
    lag: [Vec3; 2],
    /// The linear drag of stirred water.
    stirring: [Vec3; 2],
}

impl Grip {
    pub fn new(wetted: &Wetted, hull_size: Vec3, density: f32, gravity: f32) -> Self {
        let silhouette = (0.5 * (wetted.facing_area + wetted.open_area.abs())).max(Vec3::splat(1e-12));
        let (next, last) = (silhouette.yzx(), silhouette.zxy());
        let size = (next / silhouette * last)
            .map(f32::sqrt)
            .clamp(Vec3::splat(1e-6), hull_size.max(Vec3::splat(1e-6)));
        let reach = |a: Vec3, b: Vec3| ROUNDNESS * a * b / (2.0 * (a + b));
        // Turning about one axis pushes the faces that look along the other two.
        let turning =
            next * reach(size, size.zxy() * ROLLING_SHARE) + last * reach(size, size.yzx() * ROLLING_SHARE);
        let reach = [reach(size.yzx(), size.zxy()), turning / (next + last)];

        // Only a hull that pierces the surface makes waves.
        let piercing = (wetted.open_area.length() / silhouette.max_element()).min(1.0);
        let skin = [wetted.area, wetted.polar_area].map(|area| STIRRED_SKIN * area);
        let root_gravity = gravity.max(1e-3).sqrt();
        let roots = reach.map(|reach| reach.map(f32::sqrt));
        let stirred = |i: usize| (roots[i] * (STIRRING.0 * root_gravity)).min(Vec3::splat(STIRRING.1));
        Self {
            size,
            mass: [0, 1].map(|i| density * reach[i] * wetted.sweep[i]),
            lag: roots.map(|root| root * (RADIATION_TIME * piercing / root_gravity)),
            stirring: [0, 1].map(|i| 0.25 * density * stirred(i) * (wetted.sweep[i] + skin[i])),
        }
    }
}

impl Entrained {
    /// Lets the body's `motion` and the water's act on each other for one tick.
    pub fn exchange(
        &mut self,
        motion: &mut Motion,
        inertia: &Inertia,
        grip: &Grip,
        drag: &DragPreset,
        dt: f32,
    ) {
        self.exchange_along(0, Vec3::ONE, &mut motion[0], Vec3::splat(inertia.mass.recip()), grip, drag, dt);
        // One axis after the other, since a turn about one may turn the body about the rest.
        for axis in 0..3 {
            let (response, mut spin) = (inertia.inverse_tensor.col(axis), motion[1]);
            if response[axis] > 0.0 {
                self.exchange_along(
                    1,
                    Vec3::AXES[axis],
                    &mut spin,
                    Vec3::splat(response[axis]),
                    grip,
                    drag,
                    dt,
                );
                motion[1] += response * ((spin - motion[1])[axis] / response[axis]);
            }
        }
    }

    /// For the linear or the angular `kind`, on the axes where `axes` is 1.
    #[expect(clippy::too_many_arguments)]
    #[inline(always)]
    fn exchange_along(
        &mut self,
        kind: usize,
        axes: Vec3,
        velocity: &mut Vec3,
        yielding: Vec3,
        grip: &Grip,
        drag: &DragPreset,
        dt: f32,
    ) {
        let tiny = Vec3::splat(1e-20);
        // Slamming (von Kármán, NACA TN 321): newly wetted water takes its momentum from the body.
        let gained = (grip.mass[kind] - self.mass[kind]).max(Vec3::ZERO);
        let fading = if kind == 0 { 1.0 + velocity.length() / STIRRING.1 } else { 1.0 };
        let resisting =
            gained * drag.slamming as f32 + grip.stirring[kind] * (drag.pressure_drag as f32 * dt / fading);
        let mut body = *velocity / (1.0 + resisting * yielding);
        let joining = body * (drag.slamming / drag.added_mass.max(drag.slamming).max(1e-9)) as f32;
        let mut water =
            self.velocity[kind] + (joining - self.velocity[kind]) * (gained / grip.mass[kind].max(tiny));

        let mass = grip.mass[kind] * drag.added_mass as f32;
        let ratio = mass * yielding;
        // The share of the slip that the damper takes in a tick; at most all of it.
        let share =
            ((1.0 + ratio) * dt / (grip.lag[kind] * drag.wave_damping as f32).max(tiny)).min(Vec3::ONE);
        let gain = (body - water) * share / (1.0 + ratio);
        water += gain;
        body -= gain * ratio;

        let chosen = axes.cmpgt(Vec3::ZERO);
        *velocity = Vec3::select(chosen, body, *velocity);
        self.velocity[kind] = Vec3::select(chosen, water, self.velocity[kind]);
        self.mass[kind] = Vec3::select(chosen, grip.mass[kind], self.mass[kind]);
    }
}
