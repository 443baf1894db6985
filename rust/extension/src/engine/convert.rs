//! Between Godot's maths types and glam's.

use glam::{Affine3A, Mat3, Vec2, Vec3};
use godot::prelude::*;

pub trait ToGlam {
    type Output;
    fn glam(self) -> Self::Output;
}

pub trait ToEngine {
    type Output;
    fn engine(self) -> Self::Output;
}

macro_rules! convert {
    ($engine:ty, $glam:ty, $to_glam:expr, $to_engine:expr) => {
        impl ToGlam for $engine {
            type Output = $glam;
            fn glam(self) -> $glam {
                $to_glam(self)
            }
        }
        impl ToEngine for $glam {
            type Output = $engine;
            fn engine(self) -> $engine {
                $to_engine(self)
            }
        }
    };
}

convert!(Vector2, Vec2, |v: Vector2| Vec2::new(v.x, v.y), |v: Vec2| Vector2::new(v.x, v.y));
convert!(Vector3, Vec3, |v: Vector3| Vec3::new(v.x, v.y, v.z), |v: Vec3| Vector3::new(v.x, v.y, v.z));
convert!(
    Basis,
    Mat3,
    |b: Basis| Mat3::from_cols(b.col_a().glam(), b.col_b().glam(), b.col_c().glam()),
    |m: Mat3| Basis::from_cols(m.x_axis.engine(), m.y_axis.engine(), m.z_axis.engine())
);
convert!(
    Transform3D,
    Affine3A,
    |t: Transform3D| Affine3A::from_mat3_translation(t.basis.glam(), t.origin.glam()),
    |a: Affine3A| Transform3D::new(Mat3::from(a.matrix3).engine(), Vec3::from(a.translation).engine())
);
