//! Makes a replica's parts follow those of its authority, whatever they are.

use std::collections::BTreeMap;

use buoyancy_core::net::{PartUpdate, Timeline};

use crate::nodes::parts::saving::{SavedNode, update_controls};
use crate::nodes::sync::fleet::Member;
use crate::nodes::sync::parts::PartList;
use crate::world::{Tick, World};

/// Seconds after which a part that has had no news is put right again, since it is also stepped here.
const CHECK_INTERVAL: f64 = 0.25;
/// Seconds for which controls that a script has set here are left alone. A script that runs on every peer is ahead of
/// the news, and at a predicted helm it must be.
const LOCAL_CONTROL_TIME: f64 = 1.0;
/// The most parts that are remembered although this peer lacks them, as it may for a moment after one is added.
const MAX_UNKNOWN: usize = 256;

#[derive(Default)]
pub struct PartFollower {
    list: PartList,
    followed: BTreeMap<u32, Followed>,
}

#[derive(Default)]
struct Followed {
    updates: Timeline<PartUpdate>,
    /// The stamp of the update that was last applied, and when that was.
    applied: Option<(f64, f64)>,
    /// The controls and the link that the part had afterwards.
    left_with: Option<(Vec<f64>, String)>,
    /// The controls that it last had from this peer's scene or scripts, and until when those stand.
    own_controls: Vec<f64>,
    own_until: Option<f64>,
}

impl PartFollower {
    pub fn hear(&mut self, time: f64, update: PartUpdate) {
        if self.followed.len() > self.list.len() + MAX_UNKNOWN {
            self.followed.retain(|id, _| self.list.has(*id));
        }
        self.followed.entry(update.id()).or_default().updates.push(time, update);
    }

    /// Shows the parts as they were at `time`.
    pub fn follow(&mut self, world: &World, boat: &Member, tick: Tick, time: f64) {
        self.list.refresh(world, &boat.body, tick);
        self.followed.values_mut().for_each(|followed| followed.updates.forget_before(time));
        for (id, part) in self.list.living() {
            if let Some(followed) = self.followed.get_mut(&id).filter(|followed| followed.is_due(time)) {
                followed.apply(&mut *part.dyn_bind_mut(), time, boat.is_predicted);
            }
        }
    }

    /// A throttle that the authority has opened must not stay open when that has gone.
    pub fn release(mut self) {
        for (id, part) in self.list.existing() {
            let mut part = part.dyn_bind_mut();
            part.stop_following();
            if let Some(Followed { left_with: Some((controls, _)), own_controls, .. }) =
                self.followed.get(&id)
                && part.has_held_controls()
                && *controls == part.controls()
            {
                update_controls(&mut *part, own_controls);
            }
        }
    }
}

impl Followed {
    fn is_due(&self, time: f64) -> bool {
        self.updates.around(time).is_some_and(|((stamp, _), _)| {
            self.applied.is_none_or(|(last, then)| last != stamp || (time - then).abs() >= CHECK_INTERVAL)
        })
    }

    fn apply(&mut self, part: &mut dyn SavedNode, time: f64, is_predicted: bool) {
        let Some(((stamp, update), _)) = self.updates.around(time) else { return };
        let (told, is_new) =
            (update.part(), self.applied.replace((stamp, time)).is_none_or(|(last, _)| last != stamp));
        if told.kind != part.kind() || told.state.len() != part.state().len() {
            return;
        }
        let found = (part.controls(), part.link());
        if self.left_with.as_ref() != Some(&found) {
            self.own_until = self.left_with.is_some().then_some(time + LOCAL_CONTROL_TIME);
            self.own_controls = found.0;
        }
        if self.own_until.is_none_or(|until| time >= until) {
            part.set_link(&told.link, false);
            update_controls(part, &told.controls);
        }
        self.left_with = Some((part.controls(), part.link()));
        if is_new || update.is_settled() {
            part.follow(&told, is_predicted);
        }
    }
}
