//! Where a straight line meets a water's surface.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::{DisturbedWater, Land, SEAM};

/// The steepest that waves are taken to be, as a rise over a run. A step is as long as that makes safe.
const MAX_SLOPE: f64 = 1.5;
/// The shortest step, in metres and as a share of the way so far. So a ray of any length takes under 10,000.
const MIN_STEP: f64 = 0.02;
const MIN_STEP_SHARE: f64 = 0.002;
/// Metres along the ray within which the crossing is found.
const PRECISION: f64 = 1e-4;
/// Metres that no wake or ripple is taken to exceed.
const DISTURBANCE_REACH: f32 = 10.0;

impl DisturbedWater {
    /// The first point at which the line from `from` to `to` crosses the surface within the bounds, from above or from
    /// below. Both must be finite.
    pub fn intersect_ray(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let center = self.water.center;
        if let Land::River(river) = &self.land {
            let point = from.lerp(to, river.intersect_ray(from - center, to - center)?);
            // On a fall, the least step along it is a great one in height.
            let height = self.height(point) as f32;
            return Some(if river.nearest(point - center).slope.length() < 1.0 {
                point.with_y(height)
            } else {
                point
            });
        }
        let (direction, length) = (to.as_dvec3() - from.as_dvec3()).normalize_and_length();
        let (start, end) = self.span_near_surface(from, direction, length)?;
        let point_at = |distance: f64| (from.as_dvec3() + direction * distance).as_vec3();
        let depth_at = |distance: f64| f64::from(self.quick_sample(point_at(distance)).depth);
        let is_flat = self.water.sea.is_none() && !self.disturbances.moves_water();
        let closing = direction.y.abs() + if is_flat { 1e-12 } else { MAX_SLOPE * direction.xz().length() };

        let (mut near, mut far, mut depth) = (start, start, depth_at(start));
        let starts_wet = depth > 0.0;
        while (depth > 0.0) == starts_wet {
            if far >= end {
                return None;
            }
            let step = (depth.abs() / closing).max(MIN_STEP).max(MIN_STEP_SHARE * far);
            (near, far) = (far, (far + step).min(end));
            depth = depth_at(far);
        }
        for _ in 0..((far - near) / PRECISION).log2().ceil() as u32 {
            let middle = near.midpoint(far);
            *if (depth_at(middle) > 0.0) == starts_wet { &mut near } else { &mut far } = middle;
        }
        Some(point_at(far).with_y(self.height(point_at(far)) as f32))
    }

    /// The metres along a ray between which it is within the bounds, and within the waves' reach of the mean level.
    fn span_near_surface(&self, from: Vec3, direction: DVec3, length: f64) -> Option<(f64, f64)> {
        let water = &self.water;
        let wakes = if self.disturbances.moves_water() { DISTURBANCE_REACH } else { 0.0 };
        let sides = [
            (water.axis.extend(0.0).xzy(), 0.5 * water.size.x),
            (water.axis.perp().extend(0.0).xzy(), 0.5 * water.size.y),
            (Vec3::Y, self.land.wave_reach(water) + wakes + MIN_STEP as f32),
        ];
        let (mut start, mut end) = (0.0f64, length);
        for (axis, reach) in sides.into_iter().filter(|(_, reach)| *reach > 0.0) {
            let (offset, rate) = (f64::from((from - water.center).dot(axis)), direction.dot(axis.as_dvec3()));
            let [a, b] = [-1.0, 1.0].map(|side| (side * f64::from(reach + SEAM) - offset) / rate);
            (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
        }
        (start < end).then_some((start, end))
    }
}
