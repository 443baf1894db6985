//! Gathers the shelters, river mouths and seabed that shape one sea.

use std::sync::Arc;

use buoyancy_core::water::{Coast, Land, PlacedSeabed, Sea, Swell, Water};
use godot::prelude::*;

use crate::world::{Feature, LandRegistry};

/// The highest crests that a river's mouth must keep out, in heights of the sea's high waves.
const CREST_SHARE: f32 = 0.75;

#[derive(Default)]
pub struct CoastCache {
    /// A copy of the registry's, since workers may not read that, and the revision that it is of.
    features: Vec<Feature>,
    revision: Option<u64>,
    has_rivers: bool,
    built: Option<Built>,
}

/// A land, and what else it was made of.
struct Built {
    land: Land,
    sea: Option<Arc<Sea>>,
    seabed: Option<PlacedSeabed>,
    level: f32,
}

impl CoastCache {
    /// `space` is the water's World3D.
    pub fn refresh(&mut self, registry: &LandRegistry, space: Option<InstanceId>) {
        if self.revision.replace(registry.revision()) != self.revision {
            (self.features, self.built) = (registry.features_in(space), None);
            self.has_rivers = self.features.iter().any(|feature| matches!(feature, Feature::River(..)));
        }
    }

    pub fn land(&mut self, water: &Water, seabed: Option<&PlacedSeabed>) -> Land {
        if self.features.is_empty() && seabed.is_none() {
            self.built = None;
            return Land::None;
        }
        // Only a river's mouth depends on the tide.
        let level = if self.has_rivers { water.center.y } else { 0.0 };
        let identity = |(map, origin): &PlacedSeabed| (Arc::as_ptr(map), *origin);
        self.built.take_if(|built| {
            built.sea.as_ref().map(Arc::as_ptr) != water.sea.as_ref().map(Arc::as_ptr)
                || (built.seabed.as_ref().map(identity), built.level) != (seabed.map(identity), level)
        });
        let built = self.built.get_or_insert_with(|| {
            let (sea, seabed) = (water.sea.clone(), seabed.cloned());
            let crest =
                sea.as_deref().and_then(Swell::of).map_or(0.0, |swell| CREST_SHARE * swell.high_waves);
            let mut shelters = Vec::new();
            for feature in &self.features {
                match feature {
                    Feature::Shelter(shelter) => shelters.push(*shelter),
                    Feature::River(river, origin) => shelters.extend(river.shelters(*origin, level, crest)),
                }
            }
            let coast = Coast::new(sea.as_deref(), shelters, seabed.clone());
            Built { land: coast.map_or(Land::None, |coast| Land::Coast(Arc::new(coast))), sea, seabed, level }
        });
        built.land.clone()
    }
}
