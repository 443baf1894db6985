//! A shared body's role on this peer: to be simulated and sent, or to be a replica of another peer's.

use std::cell::OnceCell;
use std::rc::Rc;

use buoyancy_core::net::Entry;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::BoatSync;
use super::fleet::{Fleet, Member};
use super::replica::Replica;
use super::sender::Sender;
use super::session::Session;
use crate::engine::nodes::WeakNode;
use crate::world::{Tick, World};

#[derive(Default)]
pub struct BoatShare(Option<Shared>);

struct Shared {
    sync: WeakNode<BoatSync>,
    body: WeakNode<RigidBody3D>,
    authority: i32,
    rate: f64,
    bounds: Rc<OnceCell<Aabb>>,
    role: Role,
}

enum Role {
    Sender(Box<Sender>),
    Replica(Box<Replica>),
}

impl BoatShare {
    /// Takes the role that its authority gives it, and runs its visibility filters.
    pub fn prepare(&mut self, id: u32, sync: &mut Gd<BoatSync>, tick: Tick, session: &mut Session) {
        let (body, rate) = sync.bind_mut().body_and_rate();
        let authority = session.authority_of(sync);
        let wanted = body.as_ref().map(|body| (body.instance_id(), authority));
        if self.0.as_ref().map(|shared| (shared.body.id(), shared.authority)) != wanted {
            self.release(id, session);
        }
        let Some(mut body) = body else { return };
        let shared = self.0.get_or_insert_with(|| {
            let role = match authority == session.me {
                true => Role::Sender(Box::default()),
                false => Role::Replica(Box::new(Replica::take_over(&mut body))),
            };
            Shared {
                sync: WeakNode::new(sync.clone()),
                body: WeakNode::new(body),
                authority,
                rate,
                bounds: Rc::default(),
                role,
            }
        });
        shared.rate = rate;
        if tick.is_full_refresh_for(shared.body.id()) {
            shared.bounds = Rc::default();
        }
        if let Role::Sender(sender) = &mut shared.role {
            sender.audience.run_filters(id, sync, tick, session);
        }
    }

    /// `None` unless it and its body are in the tree.
    pub fn member(&self, id: u32) -> Option<Member> {
        let shared = self.0.as_ref()?;
        let (viewers, carrier, is_predicted) = match &shared.role {
            Role::Sender(sender) => (sender.audience.viewers(), sender.carrier(), false),
            Role::Replica(replica) => (Rc::default(), replica.carrier(), replica.is_predicted()),
        };
        let (sync, body, known_bounds) = (shared.sync.get()?, shared.body.get()?, Rc::clone(&shared.bounds));
        let Shared { authority, rate, .. } = *shared;
        Some(Member { id, sync, body, authority, rate, viewers, carrier, is_predicted, known_bounds })
    }

    pub fn replica(&self) -> Option<&Replica> {
        if let Role::Replica(replica) = &self.0.as_ref()?.role { Some(replica) } else { None }
    }

    pub fn share(&mut self, world: &World, boat: &Member, fleet: &Fleet, tick: Tick, session: &mut Session) {
        match self.0.as_mut().map(|shared| &mut shared.role) {
            Some(Role::Sender(sender)) => sender.tick(world, boat, fleet, tick, session),
            Some(Role::Replica(replica)) => replica.tick(world, boat, fleet, tick, session),
            None => {}
        }
    }

    /// Takes an entry that was stamped `time` and has come at `now`. Returns whether it was a new snapshot.
    pub fn hear(&mut self, from: i32, time: f64, now: f64, entry: Entry) -> bool {
        match self.0.as_mut().map(|shared| (shared.authority, &mut shared.role)) {
            Some((_, Role::Sender(sender))) => sender.helm.hear(from, time, now, &entry),
            Some((authority, Role::Replica(replica))) if from == authority => {
                return replica.hear(time, entry);
            }
            _ => {}
        }
        false
    }

    /// Leaves the body to this peer. Its nodes may have left the tree, or been freed.
    pub fn release(&mut self, id: u32, session: &mut Session) {
        let Some(Shared { sync, body, authority, role, .. }) = self.0.take() else { return };
        let old_helm_peer = match role {
            Role::Sender(sender) => sender.helm.peer().map(i64::from),
            Role::Replica(replica) => {
                let helm_peer = replica.helm_peer();
                replica.release(id, authority, body.id(), session);
                Some(helm_peer)
            }
        };
        if let Some((mut sync, old_helm_peer)) =
            Gd::<BoatSync>::try_from_instance_id(sync.id()).ok().zip(old_helm_peer)
        {
            let mut sync = sync.bind_mut();
            // A script may have given the helm away along with the authority.
            if sync.helm_peer == old_helm_peer {
                sync.helm_peer = 0;
            }
            (sync.throttle, sync.steering) = (0.0, 0.0);
            sync.set_hidden(false);
        }
    }
}
