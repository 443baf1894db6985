//! Keeps one body's hull in step with its shapes or its model.
//!
//! A question gets its answer at once, through [`HullKeeper::update`]. A running body never waits:
//! [`HullKeeper::advance`] reads a few of its pieces on each tick, lets the [`PieceWatch`] pick out the
//! edits, and orders a hull from the [`HullQueue`]. The body floats on the old one until that comes.

use std::sync::Arc;

use buoyancy_core::slices::{self, Task};
use glam::Mat3;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

use super::cache::HullCache;
use super::queue::{HullQueue, LONG_WORK, Order, SHORT_WORK};
use super::shared::{Needs, SharedHull};
use super::slot::{HullSlot, RebuildPolicy};
use super::source::{HullSource, Reading};
use super::watch::PieceWatch;
use crate::engine::nodes;
use crate::problems::Problems;

/// What a hull follows from, as it was read from a body's nodes.
#[derive(Clone)]
pub struct Geometry {
    pub source: Reading,
    /// From the body's own space to metres along its axes.
    pub scale: Mat3,
}

/// A body, and the path of its model. That is empty for its collision shapes.
#[derive(Clone)]
pub struct Subject {
    pub body: Gd<CollisionObject3D>,
    pub model: NodePath,
}

#[derive(Default)]
pub struct HullKeeper {
    /// The newest hull.
    slot: HullSlot,
    /// The newest that is fit for a tick.
    prepared: Option<Arc<SharedHull>>,
    needs: Needs,
    last_seen: Option<Geometry>,
    watch: PieceWatch,
    /// Present while anything is under way.
    work: Option<Box<Work>>,
}

#[derive(Default)]
struct Work {
    /// A look at the body is to begin, and one is going on.
    due: Option<Subject>,
    look: Option<Task<'static, Findings>>,
    /// It is ordered when the last order has come. Cancelling that could starve a raft that keeps growing.
    wanted: Option<HullSource>,
    order: Option<Order>,
}

struct Findings {
    geometry: Geometry,
    watch: PieceWatch,
    edited: Option<HullSource>,
}

impl Geometry {
    async fn read(Subject { body, model }: &Subject) -> Self {
        Self { source: HullSource::read(body, model).await, scale: nodes::scale_of(body).matrix3.into() }
    }

    /// The source, if a body with those needs has any use for its hull.
    pub fn source_for(&self, needs: Needs) -> Option<&HullSource> {
        self.source
            .as_ref()
            .ok()
            .filter(|source| needs.lift || needs.volume || (needs.inside && source.may_be_hollow()))
    }
}

impl HullKeeper {
    pub fn hull(&self) -> Option<&Arc<SharedHull>> {
        self.slot.get()
    }

    /// The hull to use in a tick, if there is one yet for those needs.
    pub fn prepared(&self, needs: Needs) -> Option<&Arc<SharedHull>> {
        self.prepared.as_ref().filter(|hull| hull.is_prepared(needs))
    }

    pub fn last_seen(&self) -> Option<&Geometry> {
        self.last_seen.as_ref()
    }

    /// Whether [`Self::advance`] has anything to do.
    pub fn is_busy(&self) -> bool {
        self.work.is_some()
    }

    /// Whether a hull is on its way, or may be.
    pub fn is_expecting(&self) -> bool {
        let is_needed =
            self.last_seen.as_ref().is_some_and(|geometry| geometry.source_for(self.needs).is_some());
        self.is_busy() && is_needed && !self.has_failed()
    }

    /// Whether no hull could be made of the source.
    pub fn has_failed(&self) -> bool {
        self.slot.key().is_some() && self.hull().is_none()
    }

    /// Reads the body's nodes.
    pub fn read(&mut self, subject: &Subject) -> &Geometry {
        self.last_seen.insert(slices::finish(Geometry::read(subject)))
    }

    /// Makes the hull of what was last read, here and now.
    pub fn update(&mut self, policy: RebuildPolicy, cache: &HullCache) {
        let (Some(Geometry { source, .. }), before) = (&self.last_seen, self.slot.key()) else { return };
        self.slot.update(source, policy, cache);
        if self.slot.key() != before {
            self.watch = source
                .as_ref()
                .map(|source| PieceWatch::holding(source, &cache.revisions))
                .unwrap_or_default();
            // What was under way is out of date, and the new hull has yet to be prepared.
            self.work = Some(Box::default());
        }
    }

    pub fn forget(&mut self) {
        (self.slot, self.prepared, self.watch) = Default::default();
    }

    /// Stops what is under way, for a body that leaves the tree. The next look finds those edits again.
    pub fn cancel(&mut self) {
        if self.work.take().is_some() {
            self.watch = PieceWatch::default();
        }
    }

    pub fn check(&self, model: &NodePath, problems: &mut Problems) {
        self.last_seen.iter().for_each(|geometry| self.slot.check(&geometry.source, model, problems));
    }

    /// Makes the hull at once if the queue's allowance covers that.
    pub fn try_at_once(&mut self, subject: &Subject, needs: Needs, queue: &HullQueue) {
        let Some(source) = self.read(subject).source_for(needs) else { return };
        let cost = if source.is_quick() { SHORT_WORK } else { LONG_WORK };
        if source.is_primitive() || queue.cache.has_derived(source) || queue.allows(cost) {
            self.update(RebuildPolicy::AtOnce, &queue.cache);
        }
        if let Some(hull) = self.slot.get()
            && self.prepared(needs).is_none()
            && (hull.is_prepared(needs) || queue.allows(SHORT_WORK))
        {
            slices::finish(hull.prepare(needs));
            self.prepared = Some(Arc::clone(hull));
        }
    }

    /// A quick look. For a body of many pieces there is none, and the answer is no.
    pub fn looks_unchanged(&self, Subject { body, model }: &Subject, cache: &HullCache) -> bool {
        let read = || slices::step(std::pin::pin!(HullSource::read(body, model)))?.ok();
        self.watch.is_small() && read().is_some_and(|source| self.watch.holds(&source, &cache.revisions))
    }

    /// Has [`Self::advance`] look for edits.
    pub fn look_again(&mut self, subject: Subject, needs: Needs) {
        self.needs = needs;
        self.work.get_or_insert_default().due = Some(subject);
    }

    /// One tick's work. Returns whether the hull, or what is wrong with it, may have changed.
    pub fn advance(&mut self, queue: &HullQueue) -> bool {
        let Some(mut work) = self.work.take() else { return false };
        let has_news = self.advance_look(&mut work, queue) | self.advance_order(&mut work, queue);
        let is_looking = work.due.is_some() || work.look.is_some();
        // The needs may have grown since the order.
        let is_unprepared = self.hull().is_some_and(|hull| !hull.is_prepared(self.needs));
        self.work =
            (is_looking || is_unprepared || work.wanted.is_some() || work.order.is_some()).then_some(work);
        has_news
    }

    fn advance_look(&mut self, work: &mut Work, queue: &HullQueue) -> bool {
        if let Some(subject) = work.due.take_if(|_| work.look.is_none()) {
            let (mut watch, needs, cache) =
                (std::mem::take(&mut self.watch), self.needs, Arc::clone(&queue.cache));
            work.look = Some(Box::pin(async move {
                let geometry = Geometry::read(&subject).await;
                let edited = match geometry.source_for(needs) {
                    Some(source) => watch.update(source, &cache.revisions).await,
                    None => None,
                };
                Findings { geometry, watch, edited }
            }));
        }
        let findings = work.look.as_mut().and_then(|look| slices::step(look.as_mut()));
        let Some(Findings { geometry, watch, edited }) = findings else { return false };
        (work.look, self.watch, work.wanted) = (None, watch, edited.or(work.wanted.take()));
        let is_unused = self.last_seen.insert(geometry).source_for(self.needs).is_none();
        let had_hull = self.slot.key().is_some() || work.order.is_some();
        if is_unused {
            self.forget();
            (work.wanted, work.order) = (None, None);
        }
        is_unused && had_hull
    }

    fn advance_order(&mut self, work: &mut Work, queue: &HullQueue) -> bool {
        let (needs, is_edit) = (self.needs, self.prepared.is_some());
        if work.order.is_none() {
            let unprepared = self.slot.key().zip(self.slot.get().filter(|hull| !hull.is_prepared(needs)));
            work.order =
                (work.wanted.take().map(|source| queue.derive(source, needs, is_edit))).or_else(|| {
                    unprepared.map(|(key, hull)| queue.prepare(key, Arc::clone(hull), needs, is_edit))
                });
        }
        let delivery = work.order.as_ref().and_then(|order| {
            queue.work();
            order.take()
        });
        let has_come = delivery.map(|(key, outcome)| self.slot.set(key, outcome)).is_some();
        if has_come {
            work.order = None;
        }
        let is_ready = self.slot.get().is_none_or(|hull| hull.is_prepared(needs));
        let is_new = is_ready && self.prepared.as_ref().map(Arc::as_ptr) != self.slot.get().map(Arc::as_ptr);
        if is_new {
            self.prepared = self.slot.get().cloned();
        }
        has_come || is_new
    }
}
