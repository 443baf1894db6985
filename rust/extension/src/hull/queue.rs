//! The hulls that running bodies are waiting for. All of them together get a millisecond of each tick.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::{Duration, Instant};

use buoyancy_core::slices::{self, Task};
use godot::classes::Engine;
use godot::prelude::*;

use super::background::Background;
use super::cache::{HullCache, Outcome};
use super::shared::{Needs, SharedHull};
use super::source::HullSource;

const TIME_PER_TICK: Duration = Duration::from_millis(1);

/// The work that new bodies may have done at once, so that a level's first boats have their hulls from the
/// start. It is counted and not timed, so that it is the same on every machine.
const ALLOWANCE: u32 = 64;
/// What it costs to derive a hull, and to prepare one or to wrap a convex shape's points.
pub(super) const LONG_WORK: u32 = 16;
pub(super) const SHORT_WORK: u32 = 1;

/// A hull with the key of its source.
type Delivery = Cell<Option<(u64, Outcome)>>;

/// Dropping it cancels the work.
pub(super) struct Order(Rc<Delivery>);

impl Order {
    pub fn take(&self) -> Option<(u64, Outcome)> {
        self.0.take()
    }
}

struct Job {
    work: Task<'static, (u64, Outcome)>,
    order: Weak<Delivery>,
}

#[derive(Default)]
pub struct HullQueue {
    pub cache: Arc<HullCache>,
    /// First hulls, and edits. They take turns, so that an edit does not wait for a whole level.
    lanes: RefCell<[VecDeque<Job>; 2]>,
    background: Rc<Background>,
    /// The last tick that has had its share of the work.
    worked: Cell<Option<u64>>,
    /// The tick and the time since which it has had work.
    busy_since: Cell<Option<(u64, Instant)>>,
    /// How much of the allowance is used, and the last tick on which any was asked for.
    spent: Cell<(u32, u64)>,
}

impl HullQueue {
    pub fn clear(&self) {
        self.lanes.take();
    }

    /// Whether work of that cost may be done at once. The allowance is renewed after a quiet second.
    pub(super) fn allows(&self, cost: u32) -> bool {
        let (engine, (spent, asked)) = (Engine::singleton(), self.spent.get());
        let tick = engine.get_physics_frames();
        let spent = if tick > asked + engine.get_physics_ticks_per_second() as u64 { 0 } else { spent };
        let is_allowed = spent + cost <= ALLOWANCE;
        self.spent.set((if is_allowed { spent + cost } else { spent }, tick));
        is_allowed
    }

    /// Orders the hull of `source`, prepared for those needs.
    pub(super) fn derive(&self, source: HullSource, needs: Needs, is_edit: bool) -> Order {
        let (cache, background) = (Arc::clone(&self.cache), Rc::clone(&self.background));
        self.add(is_edit, async move {
            let (key, outcome) = cache.make(&source, Some(&background)).await;
            if let Ok(hull) = &outcome {
                prepare(Arc::clone(hull), needs, &background).await;
            }
            (key, outcome)
        })
    }

    /// The same for a hull that is derived already.
    pub(super) fn prepare(&self, key: u64, hull: Arc<SharedHull>, needs: Needs, is_edit: bool) -> Order {
        let background = Rc::clone(&self.background);
        self.add(is_edit, async move {
            prepare(Arc::clone(&hull), needs, &background).await;
            (key, Ok(hull))
        })
    }

    /// Does this tick's share of the work, unless that is done.
    pub(super) fn work(&self) {
        let (tick, start) = (Engine::singleton().get_physics_frames(), Instant::now());
        if self.worked.replace(Some(tick)) == Some(tick) {
            return;
        }
        let end = start + TIME_PER_TICK;
        self.background.wait_until.set(self.outruns_real_time(tick, start).then_some(end));
        let mut lanes = self.lanes.borrow_mut();
        for turn in [tick, tick + 1] {
            let lane = &mut lanes[turn as usize % 2];
            self.background.is_blocked.set(false);
            while let Some(job) = lane.front_mut()
                && !self.background.is_blocked.get()
                && Instant::now() < end
            {
                let is_over = job.order.upgrade().is_none_or(|order| {
                    slices::step(job.work.as_mut()).map(|outcome| order.set(Some(outcome))).is_some()
                });
                if is_over {
                    lane.pop_front();
                }
            }
        }
        if lanes.iter().all(VecDeque::is_empty) {
            self.busy_since.set(None);
        }
    }

    fn add(&self, is_edit: bool, work: impl Future<Output = (u64, Outcome)> + 'static) -> Order {
        let order = Order(Rc::default());
        let job = Job { work: Box::pin(work), order: Rc::downgrade(&order.0) };
        self.lanes.borrow_mut()[usize::from(is_edit)].push_back(job);
        order
    }

    /// With `--fixed-fps`, minutes of a game could pass while a thread works, unless the ticks wait for it.
    /// A game's own ticks come several in a row, so they are given a frame's lead.
    fn outruns_real_time(&self, tick: u64, now: Instant) -> bool {
        const LEAD: f64 = 0.05;
        let (first, since) = self.busy_since.get().unwrap_or((tick, now));
        self.busy_since.set(Some((first, since)));
        let rate = f64::from(Engine::singleton().get_physics_ticks_per_second());
        (tick - first) as f64 / rate > (now - since).as_secs_f64() + LEAD
    }
}

async fn prepare(hull: Arc<SharedHull>, needs: Needs, background: &Background) {
    if !hull.is_prepared(needs) {
        background.run(async move || hull.prepare(needs).await).await;
    }
}
