//! The hulls that have been derived, by the hash of their recipes.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use buoyancy_core::hull::{Columns, Hull, HullError, Solid};
use glam::{Affine3A, Mat3, Vec3};

use super::recipe::{Part, Recipe};

/// Entries that no body uses are kept up to this many, for things that are spawned and freed.
const SPARE_ENTRIES: usize = 64;

pub struct SharedHull {
    pub hull: Hull,
    /// Whether water must be kept out of it.
    pub has_inside: bool,
    columns: OnceLock<Columns>,
    /// Keeps what it was placed from in the cache.
    _source: Arc<Solid>,
}

impl SharedHull {
    pub fn columns(&self) -> &Columns {
        self.columns.get_or_init(|| Columns::of(self.hull.solid()))
    }
}

struct Cache<T> {
    entries: HashMap<u64, Result<Arc<T>, HullError>>,
    /// The length at which unused entries are next dropped.
    sweep_at: usize,
}

type Shared<T> = LazyLock<Mutex<Cache<T>>>;
static SOLIDS: Shared<Solid> = LazyLock::new(|| Mutex::new(Cache { entries: HashMap::new(), sweep_at: 0 }));
static HULLS: Shared<SharedHull> =
    LazyLock::new(|| Mutex::new(Cache { entries: HashMap::new(), sweep_at: 0 }));

fn cached<T>(
    cache: &Shared<T>,
    key: u64,
    make: impl FnOnce() -> Result<T, HullError>,
) -> Result<Arc<T>, HullError> {
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    if cache.entries.len() >= cache.sweep_at && !cache.entries.contains_key(&key) {
        cache.entries.retain(|_, entry| entry.as_ref().is_ok_and(|shared| Arc::strong_count(shared) > 1));
        cache.sweep_at = 2 * cache.entries.len() + SPARE_ENTRIES;
    }
    cache.entries.entry(key).or_insert_with(|| make().map(Arc::new)).clone()
}

pub fn hull_of(recipe: &Recipe) -> Result<Arc<SharedHull>, HullError> {
    cached(&HULLS, recipe.hash(), || {
        // Moving or stretching a model along the body's axes changes its hull in just the same way.
        let first = recipe.0.first().ok_or(HullError::Empty)?.transform;
        let stretch = Vec3::from([0, 1, 2].map(|axis| first.matrix3.row(axis).length()));
        if !first.is_finite() {
            return Err(HullError::NotFinite);
        }
        let stretch = if stretch.min_element() > 1e-9 { stretch } else { Vec3::ONE };
        let placement =
            Affine3A::from_mat3_translation(Mat3::from_diagonal(stretch), first.translation.into());
        let unplaced =
            |part: &Part| Part { form: part.form.clone(), transform: placement.inverse() * part.transform };
        let plain = Recipe(recipe.0.iter().map(unplaced).collect());

        let solid = cached(&SOLIDS, plain.hash(), || plain.derive())?;
        Ok(SharedHull {
            hull: Hull::new(solid.transformed(&placement))?,
            has_inside: solid.is_hollow() || recipe.is_model(),
            columns: OnceLock::new(),
            _source: solid,
        })
    })
}
