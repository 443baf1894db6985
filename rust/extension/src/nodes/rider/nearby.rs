//! The boats that could touch a character in the next step.

use godot::classes::{CharacterBody3D, PhysicsShapeQueryParameters3D, SphereShape3D};
use godot::prelude::*;

use crate::nodes::body::BuoyantBody;
use crate::world::reader::await_server;
use crate::world::{MAX_USUAL_MOVE, REFRESH_TICKS, Tick, World};

/// Metres that the character may move before it searches again.
const SLACK: f32 = 1.0;
/// Metres around the character that are searched: a boat's reach in one step, and the way that the
/// character and a boat can each come before the next search.
const MARGIN: f32 = 1.0 + SLACK + MAX_USUAL_MOVE * REFRESH_TICKS as f32;
const MAX_SHAPES: i32 = 512;

/// A search is costly, so it is wide, and is repeated only on a refresh or after a sudden move.
#[derive(Default)]
pub struct NearbyBoats {
    query: Option<(Gd<PhysicsShapeQueryParameters3D>, Gd<SphereShape3D>)>,
    /// The middle of the last search, and its collision mask.
    searched: Option<(Vector3, u32)>,
    boats: Vec<(InstanceId, Rid)>,
}

impl NearbyBoats {
    /// `bounds` is around the character, in world space.
    pub fn find(
        &mut self,
        world: &World,
        tick: Tick,
        character: &Gd<CharacterBody3D>,
        bounds: Aabb,
    ) -> impl Iterator<Item = Rid> {
        let (center, mask) = (bounds.center(), character.get_collision_mask());
        if self.searched.is_none_or(|last| last.0.distance_to(center) > SLACK || last.1 != mask)
            || tick.is_refresh_for(character.instance_id())
            || world.has_sudden_move(tick)
        {
            (self.searched, self.boats) = (Some((center, mask)), self.search(character, bounds));
        }
        self.boats.iter().filter(|(node, _)| node.lookup_validity()).map(|&(_, body)| body)
    }

    fn search(&mut self, character: &Gd<CharacterBody3D>, bounds: Aabb) -> Vec<(InstanceId, Rid)> {
        let Some(mut space) = character.get_world_3d().and_then(|world| world.get_direct_space_state())
        else {
            return Vec::new();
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
        let hits = space.intersect_shape_ex(&*query).max_results(MAX_SHAPES).done();
        let boat = |hit: VarDictionary| hit.get("collider")?.try_to::<Gd<BuoyantBody>>().ok();
        hits.iter_shared().filter_map(boat).map(|boat| (boat.instance_id(), boat.get_rid())).collect()
    }
}
