//! A body that another peer simulates. It is shown from that peer's snapshots, or predicted while this one steers it.

mod helm;
mod parts;
mod predicted;
mod shown;

use buoyancy_core::net::{BoatState, Entry, Helm, Journey};
use godot::classes::RigidBody3D;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::prelude::*;

use super::PATIENCE;
use super::fleet::{Fleet, Member};
use super::session::{Delivery, Session, pace_of};
use crate::engine::calls::defer;
use crate::nodes::body::BuoyantBody;
use crate::world::writer::{make_kinematic, set_freeze};
use crate::world::{Tick, World};
use helm::HelmSender;
use parts::PartFollower;
use predicted::Predicted;
use shown::ShownBody;

/// A taut line is so stiff a spring that late corrections would set a predicted boat swinging on it. One counts as taut
/// while it gives the boat these m/s², and for these seconds more.
const TAUT_LINE: (f32, f64) = (0.2, 2.0);

#[derive(Default)]
pub struct Replica {
    /// The user's own settings, which come back when the body is simulated here again.
    was_frozen: bool,
    freeze_mode: Option<FreezeMode>,
    /// The number of the authority's welcome when it was asked for this body.
    asked: Option<u64>,
    /// Seconds without an answer.
    waited: f64,
    /// The stamp of the last answer, and whether that was that this peer may not see the body.
    answer: Option<(f64, bool)>,
    journey: Journey,
    shown: ShownBody,
    predicted: Option<Predicted>,
    /// Until when, by this peer's clock, a line keeps it from being predicted.
    taut_until: f64,
    parts: PartFollower,
    helm: HelmSender,
}

impl Replica {
    pub fn take_over(body: &mut Gd<RigidBody3D>) -> Self {
        let (was_frozen, freeze_mode) = (body.is_freeze_enabled(), Some(body.get_freeze_mode()));
        resume(body);
        make_kinematic(body);
        Self { was_frozen, freeze_mode, ..Self::default() }
    }

    pub fn carrier(&self) -> Option<u32> {
        self.journey.newest()?.1
    }

    /// As the authority has last told it.
    pub fn helm_peer(&self) -> i64 {
        self.journey.newest().map_or(0, |(newest, _)| newest.helm_peer.into())
    }

    pub fn is_predicted(&self) -> bool {
        self.predicted.is_some()
    }

    /// Takes an entry from the authority, and returns whether it was a new snapshot.
    pub fn hear(&mut self, time: f64, entry: Entry) -> bool {
        let is_stale = self.answer.is_some_and(|(last, _)| last >= time);
        match entry {
            Entry::Boat(_, state) if !is_stale => return self.hear_snapshot(time, None, state),
            Entry::Cargo(_, carrier, state) if !is_stale => {
                return self.hear_snapshot(time, Some(carrier), state);
            }
            Entry::Hidden(_) if !is_stale => {
                (self.answer, self.journey) = (Some((time, true)), Journey::default())
            }
            Entry::Part(_, update) => self.parts.hear(time, update),
            Entry::OrderDelay(_, delay) => self.helm.hear_delay(time, delay),
            _ => {}
        }
        false
    }

    /// What to add to this peer's clock to have the moment to predict it to. `None` if it is not to be predicted.
    pub fn wanted_offset(&self, boat: &Member, session: &Session) -> Option<f64> {
        let is_wanted =
            self.has_helm(session) && boat.sync.bind().predict_helm && session.now >= self.taut_until;
        is_wanted.then(|| self.possible_offset(boat, session)).flatten()
    }

    pub fn tick(&mut self, world: &World, boat: &Member, fleet: &Fleet, tick: Tick, session: &mut Session) {
        self.ask(boat, session);
        if self.has_helm(session)
            && world.sideways_pull_on(boat.body.instance_id()) > TAUT_LINE.0 * boat.body.get_mass()
        {
            self.taut_until = session.now + TAUT_LINE.1;
        }
        // A prediction that is no longer wanted goes on until the clock has fallen back, so that the boat does not jump.
        let ahead = session.ahead.get(&boat.authority).copied().filter(|ahead| {
            let is_falling_back = ahead.is_ending && self.is_predicted();
            self.wanted_offset(boat, session).is_some()
                || (is_falling_back && self.possible_offset(boat, session).is_some())
        });
        let (ahead, shown) = (ahead.map(|ahead| ahead.time), session.shown.get(&boat.authority).copied());
        let state = match ahead {
            Some(time) => self.predict(world, boat, time, shown, session),
            None => self.show(world, boat, fleet, shown, session),
        };
        shown.into_iter().for_each(|time| self.parts.follow(world, boat, tick, time));

        let mut sync = boat.sync.clone();
        let mut sync = sync.bind_mut();
        sync.helm_peer = self.helm_peer();
        sync.set_hidden(self.answer.is_some_and(|(_, is_hidden)| is_hidden));
        if self.has_helm(session) {
            self.helm.send(boat, Helm::new(sync.throttle, sync.steering), ahead, session);
        } else {
            self.helm = HelmSender::default();
            [sync.throttle, sync.steering] = state.map_or([0.0; 2], |state| state.helm.values());
        }
    }

    /// Leaves the body with that id to this peer, unless it has been freed.
    pub fn release(mut self, id: u32, authority: i32, body_id: InstanceId, session: &mut Session) {
        if self.asked.is_some() {
            session.send(&[authority], Delivery::Reliable, Entry::Want(id, false));
        }
        let body = Gd::<RigidBody3D>::try_from_instance_id(body_id).ok();
        self.parts.release();
        if let Some(world) = World::get() {
            self.shown.end(world, body.as_ref());
            self.predicted.into_iter().for_each(|predicted| predicted.end(world, body_id));
        }
        if let Some((mut body, mode)) = body.zip(self.freeze_mode) {
            set_freeze(&mut body, self.was_frozen, mode);
            // It may be in the middle of leaving the tree.
            defer(&body, |body| resume(&body));
        }
    }

    fn hear_snapshot(&mut self, time: f64, carrier: Option<u32>, state: BoatState) -> bool {
        self.answer = Some((time, false));
        self.predicted
            .iter_mut()
            .filter(|_| carrier.is_none())
            .for_each(|predicted| predicted.prediction.hear(time, state));
        self.journey.push(time, carrier, state)
    }

    fn has_helm(&self, session: &Session) -> bool {
        self.helm_peer() == i64::from(session.me)
    }

    /// As [`Self::wanted_offset`], but `None` only if it cannot be predicted.
    fn possible_offset(&self, boat: &Member, session: &Session) -> Option<f64> {
        let has_place = self.is_predicted() || self.shown.target().is_some();
        let is_free =
            self.journey.newest().is_some_and(|(_, carrier)| carrier.is_none()) && pace_of(&boat.body) == 1.0;
        self.helm
            .wanted_offset(*session.shown.get(&boat.authority)?, session)
            .filter(|_| has_place && is_free)
    }

    /// Asks the authority for the body once that can hear, and again if it has forgotten.
    fn ask(&mut self, boat: &Member, session: &mut Session) {
        let welcome = session.welcomes.get(&boat.authority).copied();
        if welcome.is_some() && std::mem::replace(&mut self.asked, welcome) != welcome {
            session.send(&[boat.authority], Delivery::Reliable, Entry::Want(boat.id, true));
        }
        self.waited += session.dt;
        if self.answer.is_none() && self.waited > PATIENCE && !session.incompatible.contains(&boat.authority)
        {
            let text = "Its authority sends nothing for this boat, so it stays frozen. Give the boat the same path, a \
                        BoatSync and the same authority on every peer.";
            boat.sync.clone().bind_mut().warn("no snapshot", text);
        }
    }

    /// Returns the newest snapshot.
    fn predict(
        &mut self,
        world: &World,
        boat: &Member,
        time: f64,
        shown: Option<f64>,
        session: &Session,
    ) -> Option<BoatState> {
        let mut body = boat.body.clone();
        if self.predicted.is_none() {
            let (target, epoch) = (*self.shown.target()?, self.journey.shown_epoch()?);
            self.shown.end(world, Some(&body));
            self.predicted = Some(Predicted::start(world, &mut body, &target, epoch));
        }
        self.predicted.as_mut()?.correct(&mut body, time, session.dt);
        self.journey.advance(shown?);
        self.journey.newest().map(|(newest, _)| *newest)
    }

    /// Returns the snapshot that is in force.
    fn show(
        &mut self,
        world: &World,
        boat: &Member,
        fleet: &Fleet,
        shown: Option<f64>,
        session: &Session,
    ) -> Option<BoatState> {
        let mut body = boat.body.clone();
        if let Some(predicted) = self.predicted.take() {
            predicted.end(world, body.instance_id());
            self.journey.interrupt();
            resume(&body);
            make_kinematic(&mut body);
        } else if !body.is_freeze_enabled() || body.get_freeze_mode() != FreezeMode::KINEMATIC {
            // A script that runs on every peer has changed it.
            self.was_frozen &= body.is_freeze_enabled();
            make_kinematic(&mut body);
        }
        // The server takes the pose in its next step, so the node has it on the next tick.
        let state = shown.and_then(|time| {
            self.shown.show(world, boat, fleet, &mut self.journey, time + session.dt, session)
        });
        if state.is_none() {
            self.shown.end(world, Some(&body));
        }
        state
    }
}

/// For a body whose motion is about to come from elsewhere.
fn resume(body: &Gd<RigidBody3D>) {
    if let Ok(mut boat) = body.clone().try_cast::<BuoyantBody>() {
        boat.bind_mut().resume();
    }
}
