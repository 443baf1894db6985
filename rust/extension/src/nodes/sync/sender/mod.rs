//! A body that this peer simulates, and sends to the others.

mod audience;
mod carrier;
mod helm;
mod parts;

use buoyancy_core::net::{BoatState, Entry, Helm, Kinematics, Outbox};
use glam::Vec3;

use super::PATIENCE;
use super::fleet::{Fleet, Member};
use super::session::{Delivery, SERVER, Session, pace_of};
use crate::world::reader::{read_kinematics, read_origin_motion};
use crate::world::{Tick, World};
use audience::Audience;
use carrier::CarrierSearch;
use helm::HelmReceiver;
use parts::PartSender;

#[derive(Default)]
pub struct Sender {
    pub audience: Audience,
    pub helm: HelmReceiver,
    search: CarrierSearch,
    parts: PartSender,
    outbox: Outbox<Entry>,
    /// In the world on the last tick, and on its carrier as it was last sent.
    last: Option<Kinematics>,
    on_deck: Kinematics,
    /// Seconds for which no peer has asked for it.
    unwanted_for: f64,
}

impl Sender {
    pub fn carrier(&self) -> Option<u32> {
        self.search.carrier()
    }

    pub fn tick(&mut self, world: &World, boat: &Member, fleet: &Fleet, tick: Tick, session: &mut Session) {
        self.helm.steer(boat, session);
        self.warn_if_unwanted(boat, session);
        let last_carrier = self.carrier();
        if self.audience.is_wanted() {
            self.search.update(boat, fleet, self.helm.is_remote(), tick, session.now);
        }
        let carrier = self.carrier().and_then(|id| fleet.get(id));
        // Without its carrier, a peer could not place it.
        let may_see = |peer| {
            carrier.is_none_or(|deck| deck.authority != boat.authority || deck.viewers.contains(&peer))
        };
        let newcomers = self.audience.update(boat.id, may_see, self.helm.peer(), session);
        let viewers = self.audience.viewers();
        if viewers.is_empty() {
            self.last = None;
            return;
        }

        let snapshot = self.snapshot(boat, carrier, session);
        // Cargo at rest is seldom sent, and would be left behind by a peer that had missed its boarding.
        let uninformed = if self.carrier() == last_carrier { &newcomers[..] } else { &viewers };
        session.send(uninformed, Delivery::Reliable, snapshot.clone());
        if self.outbox.is_due(session.now, boat.rate, &snapshot) {
            session.send(&viewers, Delivery::Unreliable, snapshot);
        }
        self.parts.list.refresh(world, &boat.body, tick);
        self.parts.send(boat, &viewers, &newcomers, session);
    }

    fn snapshot(&mut self, boat: &Member, carrier: Option<&Member>, session: &Session) -> Entry {
        let (mut motion, mut sync) = (apparent_motion(boat, session), boat.sync.clone());
        let mut sync = sync.bind_mut();
        if self.last.replace(motion).is_none_or(|last| motion.is_teleport_from(&last, session.dt as f32)) {
            sync.epoch = sync.epoch.wrapping_add(1);
            self.outbox = Outbox::default();
        }
        if let Some(carrier) = carrier {
            let within = motion.within(&apparent_motion(carrier, session));
            self.on_deck = within.resting_at(&self.on_deck).unwrap_or(within);
            motion = self.on_deck;
        }
        let state = BoatState::new(
            &motion,
            sync.epoch,
            sync.helm_peer as u32,
            Helm::new(sync.throttle, sync.steering),
        );
        carrier.map_or(Entry::Boat(boat.id, state), |carrier| Entry::Cargo(boat.id, carrier.id, state))
    }

    /// The server may well have boats that no client has, but a client's boat must be known to someone.
    fn warn_if_unwanted(&mut self, boat: &Member, session: &Session) {
        let is_unwanted =
            session.me != SERVER && !self.audience.is_wanted() && session.incompatible.is_empty();
        self.unwanted_for = if is_unwanted { self.unwanted_for + session.dt } else { 0.0 };
        if self.unwanted_for > PATIENCE {
            let text = "This peer has authority over the boat, but no other asks for it, so it is not shared. Give the \
                        boat the same path, a BoatSync and the same authority on every peer.";
            boat.sync.clone().bind_mut().warn("not wanted", text);
        }
    }
}

/// The motion of the body's origin by the wall clock. One that a script has frozen has none, unlike a replica.
fn apparent_motion(boat: &Member, session: &Session) -> Kinematics {
    let is_still = boat.authority == session.me && (boat.body.is_freeze_enabled() || boat.body.is_sleeping());
    if is_still {
        return Kinematics { velocity: Vec3::ZERO, spin: Vec3::ZERO, ..read_kinematics(&boat.body) };
    }
    let (motion, pace) = (read_origin_motion(&boat.body), pace_of(&boat.body));
    Kinematics { velocity: motion.velocity * pace, spin: motion.spin * pace, ..motion }
}
