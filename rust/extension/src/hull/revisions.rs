//! Counts the edits to meshes and polygon shapes, which are too large to compare.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use godot::prelude::*;

/// What a resource's `changed` signal is connected to. A closure would not do, since the resource
/// may outlive this library.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Object)]
struct BuoyancyInternalCounter {
    edits: Arc<AtomicU64>,
}

#[godot_api]
impl BuoyancyInternalCounter {
    #[func]
    fn count(&self) {
        self.edits.fetch_add(1, Ordering::SeqCst);
    }
}

/// Owns a counter by its id, which unlike a `Gd` may cross threads.
struct Counter {
    object: InstanceId,
    edits: Arc<AtomicU64>,
}

impl Drop for Counter {
    fn drop(&mut self) {
        Gd::<Object>::try_from_instance_id(self.object).into_iter().for_each(Gd::free);
    }
}

#[derive(Default)]
pub struct Revisions(Mutex<HashMap<InstanceId, Counter>>);

impl Revisions {
    /// Differs from resource to resource, and after each edit.
    pub fn of<T: Inherits<Resource>>(&self, resource: &Gd<T>) -> (InstanceId, u64) {
        let (id, mut counters) =
            (resource.instance_id(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if counters.len() == counters.capacity() && !counters.contains_key(&id) {
            counters.retain(|id, _| id.lookup_validity());
        }
        let counter = counters.entry(id).or_insert_with(|| {
            let edits = Arc::default();
            let object = Gd::from_object(BuoyancyInternalCounter { edits: Arc::clone(&edits) });
            resource.clone().upcast().connect("changed", &object.callable("count"));
            Counter { object: object.instance_id(), edits }
        });
        (id, counter.edits.load(Ordering::SeqCst))
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
