//! Draws the water in one compartment.
//!
//! It is a level square, which `pool.gdshader` trims to the compartment's box and to the hull. The sea is not drawn
//! in just that hull, so the two meet with no gap.

use buoyancy_core::flooding::{Fill, Space};
use glam::{Affine3A, Vec3};
use godot::classes::{PlaneMesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::assets::Assets;
use super::dry_hulls::{ShownHull, rows_of};
use super::instance::Instance;
use super::look::Style;
use crate::engine::convert::ToEngine;

/// Seconds after which the ripples repeat, so that their clock can wrap unseen.
const PERIOD: f64 = 1024.0;

pub struct PoolView {
    instance: Instance,
    material: Gd<ShaderMaterial>,
    _square: Gd<PlaneMesh>,
    seconds: f64,
}

impl PoolView {
    /// In the world of `node`.
    pub fn new(node: &Node3D, assets: &Assets) -> Self {
        let (instance, material, square) = (Instance::new(node), assets.pool_material(), PlaneMesh::new_gd());
        instance.set_base(square.get_rid());
        instance.set_material(material.get_rid());
        Self { instance, material, _square: square, seconds: 0.0 }
    }

    /// `delta` is the length of the frame, in seconds.
    pub fn update(&mut self, hull: &ShownHull, space: &Space, fill: &Fill, style: Style, delta: f64) {
        let (low, high) = space.bounds();
        let middle =
            hull.pose.transform_point3(low.midpoint(high)).with_y(hull.pose.transform_point3(fill.surface).y);
        let half_side = Vec3::splat(0.5 * low.distance(high));
        self.instance.place(
            Affine3A::from_translation(middle) * Affine3A::from_scale(half_side),
            Vec3::new(1.0, 0.01, 1.0),
        );

        self.seconds = (self.seconds + delta) % PERIOD;
        let (mut server, material, to_body) =
            (RenderingServer::singleton(), self.material.get_rid(), hull.pose.inverse());
        let box_rows = rows_of(&(space.to_box().unwrap_or(Affine3A::ZERO) * to_body));
        hull.alone.feed(material);
        for (name, value) in [
            ("box_rows", PackedVector4Array::from(box_rows).to_variant()),
            ("to_body", to_body.engine().to_variant()),
            ("is_under_sea", hull.is_under.to_variant()),
            ("seconds", self.seconds.to_variant()),
            ("buoyancy_color", style.color.to_variant()),
            ("buoyancy_clarity", style.clarity.to_variant()),
            ("buoyancy_foam", style.foam.to_variant()),
        ] {
            server.material_set_param(material, name, &value);
        }
    }
}
