//! What could touch a character in the next step: boats, which it must not shove, and walls, which it
//! must not be carried through.

use glam::Vec3;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{
    CharacterBody3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult3D, SphereShape3D,
};
use godot::prelude::*;

use crate::engine::convert::{ToEngine, ToGlam};
use crate::world::reader::await_server;
use crate::world::static_parts::body_of;
use crate::world::{MAX_USUAL_MOVE, REFRESH_TICKS, Tick, World};

/// Metres that the character may move before it searches again.
const SLACK: f32 = 1.0;
/// Metres around the character that are searched: a boat's reach in one step, and the way that the
/// character and a boat can each come before the next search.
const MARGIN: f32 = 1.0 + SLACK + MAX_USUAL_MOVE * REFRESH_TICKS as f32;
const MAX_SHAPES: i32 = 512;
/// How often a carry may be turned along a wall.
const MAX_SLIDES: usize = 3;

/// A search is costly, so it is wide, and is repeated only on a refresh or after a sudden move.
#[derive(Default)]
pub struct Surroundings {
    query: Option<(Gd<PhysicsShapeQueryParameters3D>, Gd<SphereShape3D>)>,
    /// The middle of the last search, its collision mask, and the bodies that it left out.
    searched: Option<(Vector3, u32, Vec<Rid>)>,
    boats: Vec<(InstanceId, Rid)>,
    /// Everything that moves, and so may be going the same way as the character.
    moving: Vec<Rid>,
    has_walls: bool,
}

impl Surroundings {
    /// `bounds` is around the character, in world space. What it has `ridden` is left out, since a raft
    /// may have hundreds of shapes.
    pub fn update(
        &mut self,
        world: &World,
        tick: Tick,
        character: &Gd<CharacterBody3D>,
        bounds: Aabb,
        ridden: &[Rid],
    ) {
        let (center, mask) = (bounds.center(), character.get_collision_mask());
        let is_current = |last: &(Vector3, u32, Vec<Rid>)| {
            last.0.distance_to(center) <= SLACK && last.1 == mask && last.2 == ridden
        };
        if !self.searched.as_ref().is_some_and(is_current)
            || tick.is_refresh_for(character.instance_id())
            || world.has_sudden_move(tick)
        {
            self.searched = Some((center, mask, ridden.to_vec()));
            self.search(character, bounds, [ridden, &[character.get_rid()]].concat());
        }
    }

    pub fn boats(&self) -> impl Iterator<Item = Rid> {
        self.boats.iter().filter(|(node, _)| node.lookup_validity()).map(|&(_, body)| body)
    }

    /// As much of `shift` as the walls let the character go from there.
    pub fn sweep(&self, character: &CharacterBody3D, mut from: Transform3D, shift: Vec3) -> Vec3 {
        // A disabled body is in no space.
        if !(self.has_walls || shift.length() > MARGIN - SLACK) || !character.can_process() {
            return shift;
        }
        let (mut motion, result) =
            (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
        motion.set_exclude_bodies(&self.moving.iter().copied().collect());
        let (mut gone, mut left) = (Vec3::ZERO, shift);
        for _ in 0..MAX_SLIDES {
            motion.set_from(from);
            motion.set_motion(left.engine());
            if !PhysicsServer3D::singleton()
                .body_test_motion_ex(character.get_rid(), &motion)
                .result(&result)
                .done()
            {
                return gone + left;
            }
            from.origin += result.get_travel();
            gone += result.get_travel().glam();
            left = result.get_remainder().glam().reject_from_normalized(result.get_collision_normal().glam());
        }
        gone
    }

    fn search(&mut self, character: &Gd<CharacterBody3D>, bounds: Aabb, left_out: Vec<Rid>) {
        (self.boats, self.moving, self.has_walls) = (Vec::new(), left_out, false);
        let Some(mut space) = character.get_world_3d().and_then(|world| world.get_direct_space_state())
        else {
            return;
        };
        let (query, sphere) = self.query.get_or_insert_with(|| {
            let (mut query, sphere) = (PhysicsShapeQueryParameters3D::new_gd(), SphereShape3D::new_gd());
            query.set_shape(&sphere);
            (query, sphere)
        });
        let radius = (0.5 * bounds.size.length() + MARGIN).ceil();
        if sphere.get_radius() != radius {
            sphere.set_radius(radius);
            await_server(character.get_rid());
        }
        query.set_transform(Transform3D::IDENTITY.translated(bounds.center()));
        query.set_collision_mask(character.get_collision_mask());
        query.set_exclude(&self.moving.iter().copied().collect());
        let hits = space.intersect_shape_ex(&*query).max_results(MAX_SHAPES).done();
        let found =
            |hit: VarDictionary| Some((hit.get("rid")?.try_to().ok()?, hit.get("collider")?.try_to().ok()));
        let mut found: Vec<(Rid, Option<Gd<Object>>)> = hits.iter_shared().filter_map(found).collect();
        found.sort_by_key(|(rid, _)| *rid);
        found.dedup_by_key(|(rid, _)| *rid);
        for (rid, collider) in found {
            self.boats.extend(
                collider
                    .as_ref()
                    .filter(|node| node.is_class("BuoyantBody"))
                    .map(|boat| (boat.instance_id(), rid)),
            );
            if collider.is_some_and(|collider| self.may_move(collider)) {
                self.moving.push(rid);
            } else {
                self.has_walls = true;
            }
        }
    }

    fn may_move(&self, collider: Gd<Object>) -> bool {
        let is_walker = ["CharacterBody3D", "PhysicalBone3D"].iter().any(|&class| collider.is_class(class));
        is_walker
            || body_of(collider).is_some_and(|body| {
                // Frozen cargo is carried along as the boat's child.
                let is_fixed = body.is_freeze_enabled() && body.get_freeze_mode() == FreezeMode::STATIC;
                !is_fixed
                    || self.moving.contains(&body.get_rid())
                    || super::ride::boat_around(&body).is_some()
            })
    }
}
