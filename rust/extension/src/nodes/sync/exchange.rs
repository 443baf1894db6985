//! One hub's work for as long as it has one connection: a tick, and a packet's arrival.

use std::collections::BTreeMap;

use buoyancy_core::net::{DecodeError, Entry, Lead, Packet, Playout, SNAPSHOT_RATE};
use godot::classes::MultiplayerApi;
use godot::prelude::*;

use super::BoatSync;
use super::fleet::Fleet;
use super::greetings::{Greetings, VERSION_1_HELLO};
use super::roster::{Rosters, each};
use super::routes::Routes;
use super::session::{Ahead, Delivery, SERVER, Session};
use crate::nodes::rider::BoatRider;
use crate::nodes::water::BuoyancyWater;
use crate::world::World;

/// The most boats that one peer may ask for.
const MAX_WANTS: usize = 65_536;

#[derive(Default)]
pub struct Exchange {
    session: Session,
    rosters: Rosters,
    routes: Routes,
    greetings: Greetings,
    /// Each sender's clock, as it is shown and as it is predicted.
    clocks: BTreeMap<i32, (Playout, Lead)>,
}

impl Exchange {
    pub fn new(me: i32) -> Self {
        Self { session: Session { me, ..Session::default() }, ..Self::default() }
    }

    pub fn me(&self) -> i32 {
        self.session.me
    }

    pub fn end(mut self) {
        self.rosters.release(&mut self.session);
    }

    pub fn tick(&mut self, hub: &mut Gd<Node>, multiplayer: &Gd<MultiplayerApi>, now: f64, dt: f64) {
        let Some(world) = World::get() else { return };
        let Self { session, rosters, routes, greetings, .. } = self;
        (session.now, session.dt) = (now, dt);
        let tick = world.clock.tick(hub);
        routes.update(multiplayer, session);
        if rosters.update(hub, multiplayer, tick.is_refresh_for(hub.instance_id()), session) {
            greetings.note_new_nodes();
        }
        let outcome = greetings.exchange(|session| rosters.authorities(session), session);
        outcome.unanswering.iter().for_each(|&peer| routes.send_bytes(hub, peer, &VERSION_1_HELLO));
        if outcome.must_repeat {
            rosters.waters.values_mut().for_each(|(_, share)| share.repeat());
            rosters.riders.values_mut().for_each(|(_, share)| share.repeat());
        }

        // This calls users' filters, which may free anything. So the fleet is listed only afterwards.
        each::<BoatSync, _>(&mut rosters.boats, |id, sync, share| share.prepare(id, sync, tick, session));
        let fleet = Fleet::new(rosters.boats.iter().filter_map(|(id, (_, share))| share.member(*id)));
        self.advance_clocks(&fleet);

        let Self { session, rosters, .. } = self;
        session.leading_waters.clear();
        each::<BuoyancyWater, _>(&mut rosters.waters, |id, water, share| share.share(id, water, session));
        each::<BoatRider, _>(&mut rosters.riders, |id, rider, share| share.share(id, rider, &fleet, session));
        // Cargo is placed on carriers that have been moved already.
        for is_cargo in [false, true] {
            for boat in fleet.members().filter(|boat| boat.carrier.is_some() == is_cargo) {
                if let Some((_, share)) = rosters.boats.get_mut(&boat.id) {
                    share.share(world, boat, &fleet, tick, session);
                }
            }
        }
        self.routes.flush(hub, &mut self.session);
    }

    /// Whatever else than its version is wrong with a packet, it is dropped in silence: a peer must not fill the log.
    pub fn receive(&mut self, from: i32, bytes: &[u8], delivery: Delivery) {
        let packet = match Packet::decode(bytes) {
            Ok(packet) => packet,
            Err(DecodeError::Version(version)) if bytes != VERSION_1_HELLO => {
                return self.greetings.hear_other_version(from, version, &mut self.session);
            }
            Err(_) => return,
        };
        self.greetings.note_packet(from, self.session.now);
        let (time, mut is_news) = (packet.time(), false);
        for entry in packet.entries {
            is_news |= self.hear(from, time, entry, delivery);
        }
        if is_news {
            self.clocks.entry(from).or_default().0.hear(time, self.session.now);
        }
    }

    /// Sets the moments that are shown and predicted in this tick.
    fn advance_clocks(&mut self, fleet: &Fleet) {
        let Self { session, rosters, clocks, .. } = self;
        let slowest = fleet.members().map(|boat| boat.rate).reduce(f64::min);
        session.interval = 1.0 / slowest.unwrap_or(SNAPSHOT_RATE.default);
        (session.shown, session.ahead) = Default::default();
        clocks.retain(|peer, _| session.peers.contains(peer));
        for (&peer, (playout, lead)) in clocks {
            let Some(shown) = playout.advance(session.now, session.dt, session.interval) else { continue };
            session.shown.insert(peer, shown);
            let boats = || fleet.members().filter(|boat| boat.authority == peer);
            let offsets =
                boats().filter_map(|boat| rosters.boats[&boat.id].1.replica()?.wanted_offset(boat, session));
            let wanted = offsets.reduce(f64::max);
            let speeds =
                boats().filter(|boat| boat.is_predicted).map(|boat| boat.body.get_linear_velocity().length());
            let time =
                lead.advance(session.now, session.dt, shown, wanted, speeds.fold(0.0, f32::max).into());
            session.ahead.extend(time.map(|time| (peer, Ahead { time, is_ending: wanted.is_none() })));
        }
    }

    /// Returns whether the entry was news that is shown by the sender's clock.
    fn hear(&mut self, from: i32, time: f64, entry: Entry, delivery: Delivery) -> bool {
        let Self { session, rosters, routes, greetings, .. } = self;
        match entry {
            Entry::Boat(id, ..)
            | Entry::Cargo(id, ..)
            | Entry::Hidden(id)
            | Entry::Part(id, ..)
            | Entry::Helm(id, ..)
            | Entry::Order(id, ..)
            | Entry::OrderDelay(id, ..) => {
                return rosters
                    .boats
                    .get_mut(&id)
                    .is_some_and(|(_, share)| share.hear(from, time, session.now, entry));
            }
            Entry::Clock(id, _)
            | Entry::Weather(id, _)
            | Entry::Waves(id, _)
            | Entry::Fetch(id, _)
            | Entry::Wind(id, _) => {
                return rosters.waters.get_mut(&id).is_some_and(|(_, share)| share.hear(from, time, entry));
            }
            Entry::Rider(id, seat) => {
                let boat = seat.and_then(|seat| {
                    rosters.boats.get(&seat.boat).and_then(|(_, share)| share.member(seat.boat))
                });
                let rider = rosters.riders.get_mut(&id);
                return rider
                    .is_some_and(|(_, share)| share.hear(from, time, seat, boat.as_ref(), session.me));
            }
            Entry::Hello => {
                greetings.hear_hello(from, session);
                routes.repeat_for(from);
            }
            Entry::Welcome(number) => {
                session.welcomes.insert(from, number);
            }
            Entry::Want(id, is_wanted) => {
                let wants = session.wants.entry(from).or_default();
                wants.remove(&id);
                wants.extend((is_wanted && wants.len() < MAX_WANTS).then_some((id, time)));
            }
            Entry::Peers(clients) if from == SERVER => routes.hear_clients(&clients),
            Entry::Relayed(peer, bytes) => self.hear_relayed(from, peer as i32, bytes, delivery),
            _ => {}
        }
        false
    }

    /// The server passes on only what is a packet, and a client believes only the server about who sent one.
    fn hear_relayed(&mut self, from: i32, peer: i32, bytes: Vec<u8>, delivery: Delivery) {
        if self.session.me == SERVER {
            if self.session.listeners.contains(&peer) && Packet::decode(&bytes).is_ok() {
                self.session.send(&[peer], delivery, Entry::Relayed(from as u32, bytes));
            }
        } else if from == SERVER && peer != SERVER && self.session.peers.contains(&peer) {
            self.receive(peer, &bytes, delivery);
        }
    }
}
