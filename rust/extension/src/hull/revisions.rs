//! Counts the edits to meshes and polygon shapes, which are too large to compare.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;

#[derive(GodotClass)]
#[class(tool, init, internal, base = RefCounted)]
struct BuoyancyInternalCounter {
    edits: u64,
}

#[godot_api]
impl BuoyancyInternalCounter {
    #[func]
    fn count(&mut self) {
        self.edits += 1;
    }
}

thread_local! {
    static COUNTERS: RefCell<HashMap<InstanceId, Gd<BuoyancyInternalCounter>>> = RefCell::default();
}

/// Differs from resource to resource, and after each edit.
pub fn of<T: Inherits<Resource>>(resource: &Gd<T>) -> (InstanceId, u64) {
    COUNTERS.with_borrow_mut(|counters| {
        let id = resource.instance_id();
        if counters.len() == counters.capacity() && !counters.contains_key(&id) {
            counters.retain(|id, _| id.lookup_validity());
        }
        let counter = counters.entry(id).or_insert_with(|| {
            let counter = BuoyancyInternalCounter::new_gd();
            resource.clone().upcast().connect("changed", &counter.callable("count"));
            counter
        });
        (id, counter.bind().edits)
    })
}

pub fn clear() {
    COUNTERS.take();
}
