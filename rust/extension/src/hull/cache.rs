//! The hulls that have been derived, by the keys of their sources.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use buoyancy_core::hull::{Derived, HullError};
use buoyancy_core::slices;
use godot::prelude::*;

use super::background::Background;
use super::revisions::Revisions;
use super::shared::SharedHull;
use super::source::HullSource;

/// Entries that no body uses are kept up to this many, for things that are spawned and freed.
const SPARE_ENTRIES: usize = 64;

pub type Outcome<T = SharedHull> = Result<Arc<T>, HullError>;

/// No lock is held while a hull is made. A worker that reads a mesh waits for the main thread, which may
/// itself be asking for a hull.
#[derive(Default)]
pub struct HullCache {
    /// Of sources that are [`HullSource::unplaced`], so that moved and stretched copies share the work.
    derived: Table<Derived>,
    hulls: Table<SharedHull>,
    pub(super) revisions: Revisions,
}

impl HullCache {
    /// Differs from resource to resource, and after each edit.
    pub fn revision_of<T: Inherits<Resource>>(&self, resource: &Gd<T>) -> (InstanceId, u64) {
        self.revisions.of(resource)
    }

    /// The same for sources that give the same hull.
    pub fn key_of(&self, source: &HullSource) -> u64 {
        slices::finish(source.key(&self.revisions))
    }

    pub fn hull_of(&self, source: &HullSource) -> Outcome {
        slices::finish(self.make(source, None)).1
    }

    /// Whether [`Self::hull_of`] has nothing left to derive.
    pub(super) fn has_derived(&self, source: &HullSource) -> bool {
        slices::finish(source.unplaced())
            .map_or(true, |(plain, _)| self.derived.get(self.key_of(&plain)).is_some())
    }

    pub fn clear(&self) {
        self.revisions.clear();
    }

    /// Returns the source's key too. The long part is handed to the `background`, if there is one.
    pub(super) async fn make(&self, source: &HullSource, background: Option<&Background>) -> (u64, Outcome) {
        let key = source.key(&self.revisions).await;
        if let Some(known) = self.hulls.get(key) {
            return (key, known);
        }
        let place = async {
            let (plain, placement) = source.unplaced().await?;
            let derived = self.derive(&plain, background).await?;
            slices::pause().await;
            SharedHull::new(derived, &placement, source.is_model()).map(Arc::new)
        };
        let made = place.await;
        // If a resource has been edited meanwhile, this may belong to neither key.
        (key, if source.key(&self.revisions).await == key { self.hulls.insert(key, made) } else { made })
    }

    async fn derive(&self, plain: &HullSource, background: Option<&Background>) -> Outcome<Derived> {
        let key = plain.key(&self.revisions).await;
        if let Some(known) = self.derived.get(key) {
            return known;
        }
        let assembly = Arc::new(plain.assembly().await);
        let is_unedited = plain.key(&self.revisions).await == key;
        let work = async move || assembly.derive().await.map(Arc::new);
        let made = match background {
            Some(background) if !plain.is_primitive() => background.run(work).await,
            _ => work().await,
        };
        if is_unedited { self.derived.insert(key, made) } else { made }
    }
}

struct Table<T>(Mutex<Entries<T>>);

struct Entries<T> {
    by_key: HashMap<u64, Outcome<T>>,
    /// The length at which unused entries are next dropped.
    sweep_at: usize,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Mutex::new(Entries { by_key: HashMap::new(), sweep_at: 0 }))
    }
}

impl<T> Table<T> {
    fn get(&self, key: u64) -> Option<Outcome<T>> {
        self.lock().by_key.get(&key).cloned()
    }

    /// Returns the entry, which is another's if that came first.
    fn insert(&self, key: u64, made: Outcome<T>) -> Outcome<T> {
        let Entries { by_key, sweep_at } = &mut *self.lock();
        if by_key.len() >= *sweep_at {
            by_key.retain(|_, entry| entry.as_ref().is_ok_and(|shared| Arc::strong_count(shared) > 1));
            *sweep_at = 2 * by_key.len() + SPARE_ENTRIES;
        }
        by_key.entry(key).or_insert(made).clone()
    }

    fn lock(&self) -> MutexGuard<'_, Entries<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
