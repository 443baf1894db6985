//! A rider's part in a session. Its owner tells the boat's authority where on deck it is, and that
//! peer tells everyone else.

use std::collections::BTreeMap;

use buoyancy_core::net::{Entry, Outbox, Seat, Timeline};
use godot::prelude::*;

use super::session::{Address, Session};
use crate::engine::convert::ToEngine;
use crate::engine::shapes;
use crate::nodes::body::BuoyantBody;
use crate::nodes::rider::{BoatRider, Placement};

/// Metres beyond a boat's shapes at which a rider can stand, on cargo or at the very edge.
const DECK_MARGIN: f32 = 3.0;
/// Seconds of silence after which a rider is taken to have left the boat.
const PATIENCE: f64 = 4.0;

/// Each shared boat and its authority, by id.
pub(super) type Fleet = BTreeMap<u32, (Gd<BuoyantBody>, i32)>;

#[derive(Default)]
pub(super) struct RiderShare {
    owner: i32,
    outbox: Outbox<Option<Seat>>,
    last_boat: Option<u32>,
    /// The peer that the seats came from.
    source: i32,
    seats: Timeline<Option<Seat>>,
}

impl RiderShare {
    pub fn share(&mut self, id: u32, rider: &mut Gd<BoatRider>, fleet: &Fleet, session: &mut Session) {
        let Some(character) = rider.get_parent() else { return };
        let owner = session.authority_of(&character);
        if owner != self.owner {
            *self = Self { owner, ..Self::default() };
        }
        let seat = if owner == session.me {
            if character.get_multiplayer_authority() == owner {
                rider.bind_mut().take_back();
            } else {
                // Its peer has left, and no controller runs it.
                rider.bind_mut().place(None);
            }
            own_seat(rider, fleet)
        } else {
            let seat = session.shown.get(&self.source).and_then(|&time| self.seat_at(time, session.interval));
            rider.bind_mut().place(seat.and_then(|seat| {
                let boat = fleet.get(&seat.boat)?.0.instance_id();
                Some(Placement {
                    boat,
                    place: seat.place(),
                    heading: seat.heading(),
                    standing: seat.standing,
                })
            }));
            seat
        };

        self.last_boat = seat.map(|seat| seat.boat).or(self.last_boat);
        let address = match self.last_boat.and_then(|boat| fleet.get(&boat)) {
            Some((_, authority)) if *authority == session.me => Address::Listeners,
            Some((_, authority)) if owner == session.me => Address::Peer(*authority),
            _ => return,
        };
        if self.outbox.is_due(session.now, 1.0 / session.interval, &seat) {
            session.send(address, Entry::Rider(id, seat));
        }
    }

    pub fn repeat(&mut self) {
        self.outbox = Outbox::default();
    }

    /// Returns whether it took the seat.
    pub fn hear(&mut self, from: i32, time: f64, seat: Option<Seat>, fleet: &Fleet, me: i32) -> bool {
        let is_allowed = seat.map_or(from == self.source, |seat| {
            fleet.get(&seat.boat).is_some_and(|(boat, authority)| {
                if *authority == me {
                    from == self.owner && is_on_deck(&seat, boat)
                } else {
                    from == *authority
                }
            })
        });
        if !is_allowed || self.owner == me {
            return false;
        }
        if from != self.source {
            (self.source, self.seats) = (from, Timeline::default());
        }
        self.seats.push(time, seat)
    }

    fn seat_at(&mut self, time: f64, interval: f64) -> Option<Seat> {
        self.seats.forget_before(time);
        self.seats.newest().filter(|(newest, _)| time - newest < PATIENCE)?;
        self.seats.blend(time, 4.0 * interval, Seat::mix)?
    }
}

fn own_seat(rider: &Gd<BoatRider>, fleet: &Fleet) -> Option<Seat> {
    let Placement { boat, place, heading, standing } = rider.bind().placement()?;
    let (id, _) = fleet.iter().find(|(_, (other, _))| other.instance_id() == boat)?;
    Some(Seat::new(*id, place, heading, standing))
}

/// A weight far from the boat would be a lever to capsize it with.
fn is_on_deck(seat: &Seat, boat: &Gd<BuoyantBody>) -> bool {
    let deck = shapes::bounds(boat).unwrap_or_default();
    !seat.standing || deck.grow(DECK_MARGIN).contains_point(seat.place().engine())
}
