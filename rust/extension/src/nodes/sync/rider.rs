//! A rider's part in a session. Its owner tells the boat's authority where on deck it is, and that
//! peer tells everyone else.

use buoyancy_core::net::{Entry, Outbox, Seat, Timeline};
use godot::prelude::*;

use super::fleet::{Fleet, Member};
use super::session::{Delivery, Session};
use crate::nodes::rider::{BoatRider, Placement};

/// Seconds of silence after which a rider is taken to have left the boat.
const PATIENCE: f64 = 4.0;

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
                let boat = fleet.get(seat.boat)?.body.instance_id();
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
        let peers = match self.last_boat.and_then(|boat| fleet.get(boat)) {
            Some(boat) if boat.authority == session.me => &*boat.viewers,
            Some(boat) if owner == session.me => std::slice::from_ref(&boat.authority),
            _ => return,
        };
        if self.outbox.is_due(session.now, 1.0 / session.interval, &seat) {
            session.send(peers, Delivery::Unreliable, Entry::Rider(id, seat));
        }
    }

    pub fn repeat(&mut self) {
        self.outbox = Outbox::default();
    }

    /// Returns whether it took the seat, which is on `boat`.
    pub fn hear(&mut self, from: i32, time: f64, seat: Option<Seat>, boat: Option<&Member>, me: i32) -> bool {
        let is_allowed = seat.map_or(from == self.source, |seat| {
            boat.is_some_and(|boat| {
                if boat.authority == me {
                    from == self.owner && (!seat.standing || boat.has_on_deck(seat.place()))
                } else {
                    from == boat.authority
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
    Some(Seat::new(fleet.with_body(boat)?.id, place, heading, standing))
}
