//! Which peers a body is sent to: those that have asked for it, and that its visibility filters let see it.

use std::collections::BTreeMap;
use std::rc::Rc;

use buoyancy_core::net::Entry;
use godot::prelude::*;

use crate::nodes::sync::BoatSync;
use crate::nodes::sync::session::{Delivery, Session};
use crate::problems::excerpt;
use crate::world::Tick;

/// Ticks between runs of one body's filters.
const FILTER_TICKS: u64 = 16;

#[derive(Default)]
pub struct Audience {
    askers: BTreeMap<i32, Asker>,
    viewers: Rc<[i32]>,
}

struct Asker {
    /// By its clock.
    asked_at: f64,
    passes_filters: bool,
    /// Whether it sees the body, as it was last told.
    sees: Option<bool>,
}

impl Audience {
    pub fn is_wanted(&self) -> bool {
        !self.askers.is_empty()
    }

    pub fn viewers(&self) -> Rc<[i32]> {
        Rc::clone(&self.viewers)
    }

    /// A new asker is seen to at once. One that asks again, or no longer, must wait its turn, so that no peer can have
    /// the whole boat sent on every tick.
    pub fn run_filters(&mut self, id: u32, sync: &Gd<BoatSync>, tick: Tick, session: &Session) {
        let is_due = (tick.frame + u64::from(id)).is_multiple_of(FILTER_TICKS);
        if is_due {
            self.askers
                .retain(|peer, _| session.wants.get(peer).is_some_and(|wants| wants.contains_key(&id)));
        }
        for (&peer, &asked_at) in
            session.wants.iter().filter_map(|(peer, wants)| Some((peer, wants.get(&id)?)))
        {
            let known = self.askers.get(&peer);
            if is_due || known.is_none() {
                let sees = known.filter(|known| known.asked_at == asked_at).and_then(|known| known.sees);
                self.askers
                    .insert(peer, Asker { asked_at, passes_filters: passes_filters(sync, peer), sees });
            }
        }
    }

    /// Tells those that lose sight of the body, and returns those that gain it. The `helmsman` always sees it.
    pub fn update(
        &mut self,
        id: u32,
        may_see: impl Fn(i32) -> bool,
        helmsman: Option<i32>,
        session: &mut Session,
    ) -> Vec<i32> {
        let mut newcomers = Vec::new();
        for (&peer, asker) in &mut self.askers {
            let sees = (asker.passes_filters || helmsman == Some(peer)) && may_see(peer);
            match (asker.sees.replace(sees), sees) {
                (None | Some(false), true) => newcomers.push(peer),
                (None | Some(true), false) => session.send(&[peer], Delivery::Reliable, Entry::Hidden(id)),
                _ => {}
            }
        }
        let viewers =
            || self.askers.iter().filter(|(_, asker)| asker.sees == Some(true)).map(|(peer, _)| *peer);
        if !viewers().eq(self.viewers.iter().copied()) {
            self.viewers = viewers().collect();
        }
        newcomers
    }
}

/// Nothing is borrowed while a filter runs, since it may call the node or free it.
fn passes_filters(sync: &Gd<BoatSync>, peer: i32) -> bool {
    let filters = sync.is_instance_valid().then(|| sync.bind().visibility_filters.clone());
    filters.iter().flatten().filter(|filter| filter.is_valid()).all(|filter| {
        let answer = filter.callv(&varray![peer]);
        answer.try_to().unwrap_or_else(|_| {
            if sync.is_instance_valid() {
                let text = format!(
                    "A visibility filter returned {}, and has been removed. Make it take a peer's id and return true or false.",
                    excerpt(&answer)
                );
                let mut sync = sync.clone();
                sync.bind_mut().remove_visibility_filter(filter.clone());
                sync.bind_mut().warn("filter", &text);
            }
            true
        })
    })
}
