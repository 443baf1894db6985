//! A body's windage, as a part of its vessel.

use buoyancy_core::parts::Windage;
use buoyancy_core::water::Extent;
use godot::prelude::*;

use crate::world::{Fitting, SharedPart, World};

/// It is empty while the body has none.
#[derive(Default)]
pub struct FittedWindage(Option<SharedPart<Windage>>);

impl FittedWindage {
    /// For `area` m² on a `body` whose lift model has that `extent`.
    pub fn set(&mut self, world: &World, body: InstanceId, area: f32, extent: &Extent) {
        if area == 0.0 {
            return self.remove(world, body);
        }
        let part = self.0.get_or_insert_with(|| {
            let part = SharedPart::default();
            world.attach(body, body, Fitting::new(&part));
            part
        });
        part.lock().part = Windage::new(area, extent);
    }

    pub fn remove(&mut self, world: &World, body: InstanceId) {
        if self.0.take().is_some() {
            world.detach(body, body);
        }
    }
}
