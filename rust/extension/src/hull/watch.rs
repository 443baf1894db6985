//! Tells edits from animation, piece by piece.
//!
//! The hull takes in a moved piece once it has come to rest, and until then has it where it last rested.
//! After its first few changes, a piece must rest twice as long for each further one. So a turret soon stops
//! counting however it starts and stops, and never holds up an edit to another piece.

use std::collections::BTreeMap;

use godot::classes::Engine;
use godot::prelude::*;

use super::piece::{Piece, PieceId};
use super::revisions::Revisions;
use super::source::{HullSource, PIECES_PER_STEP, pace};

/// Changes of one piece that are taken for edits.
const FREE_CHANGES: u16 = 3;
/// Seconds that a moved piece must rest, for those changes and at most.
const MIN_REST: f64 = 0.2;
const MAX_REST: f64 = 12.8;
/// Seconds of rest after which a piece's past moves are forgotten.
const MEMORY: f64 = 60.0;
/// Drawn frames that it must rest too, since animations advance by those.
const MIN_FRAMES: u64 = 3;
/// Looks that must find it in one place. Two could catch a swing on its way up and on its way down.
const MIN_LOOKS: u8 = 3;

/// Records are boxed because the map makes room for eleven at a time, and most bodies have one piece.
#[derive(Default)]
pub(super) struct PieceWatch(BTreeMap<PieceId, Box<Record>>);

struct Record {
    /// The piece as the hull has it, with its key. `None` if it is left out.
    held: Option<(Piece, u64)>,
    /// Its key when it was last looked for, and since when that has been so.
    seen: Option<u64>,
    since: Moment,
    looks: u8,
    /// How many of its changes the hull has taken in lately.
    changes: u16,
}

#[derive(Clone, Copy)]
struct Moment {
    tick: u64,
    frame: u64,
    tick_rate: f64,
}

impl Moment {
    fn now() -> Self {
        let engine = Engine::singleton();
        let tick_rate = engine.get_physics_ticks_per_second().into();
        Self { tick: engine.get_physics_frames(), frame: engine.get_process_frames(), tick_rate }
    }
}

impl PieceWatch {
    /// For a hull that has just been made of `source`.
    pub fn holding(source: &HullSource, revisions: &Revisions) -> Self {
        let since = Moment::now();
        let record = |piece: &Piece| {
            let key = piece.key(revisions);
            let held = Some((piece.clone(), key));
            (piece.id, Box::new(Record { held, seen: Some(key), since, looks: 0, changes: 0 }))
        };
        Self(source.pieces.iter().map(record).collect())
    }

    /// Whether [`Self::holds`] takes no longer than a step.
    pub fn is_small(&self) -> bool {
        self.0.len() <= PIECES_PER_STEP
    }

    /// Whether the hull has just these pieces, in these places.
    pub fn holds(&self, source: &HullSource, revisions: &Revisions) -> bool {
        let held = |piece: &Piece| Some(self.0.get(&piece.id)?.held.as_ref()?.1);
        self.0.values().filter(|record| record.held.is_some()).count() == source.pieces.len()
            && source.pieces.iter().all(|piece| held(piece) == Some(piece.key(revisions)))
    }

    /// Takes the pieces as they are now. Returns what the hull is to be made of, if that has changed.
    pub async fn update(&mut self, source: &HullSource, revisions: &Revisions) -> Option<HullSource> {
        let (now, mut has_changed) = (Moment::now(), false);
        // One convex shape is the hull itself, and is quick to follow.
        let at_once = source.is_quick();
        let mut absent = std::mem::take(&mut self.0);
        for (index, piece) in source.pieces.iter().enumerate() {
            let new = || Box::new(Record { held: None, seen: None, since: now, looks: 0, changes: 0 });
            let record = self.0.entry(piece.id).or_insert(absent.remove(&piece.id).unwrap_or_else(new));
            has_changed |= record.see(Some((piece, piece.key(revisions))), now, at_once);
            pace(index).await;
        }
        let mut lingering = Vec::new();
        for (id, mut record) in absent {
            has_changed |= record.see(None, now, at_once);
            lingering.extend(record.held.as_ref().map(|_| id));
            if record.held.is_some() || (record.changes > 0 && id.0.is_some_and(InstanceId::lookup_validity))
            {
                self.0.insert(id, record);
            }
        }
        if !has_changed {
            return None;
        }
        // In the source's own order, so that a direct query has the same key.
        let mut pieces = Vec::new();
        for (index, id) in source.pieces.iter().map(|piece| piece.id).chain(lingering).enumerate() {
            pieces.extend(self.0[&id].held.as_ref().map(|(piece, _)| piece.clone()));
            pace(index).await;
        }
        Some(pieces.into())
    }
}

impl Record {
    /// Takes the piece and its key, or `None` if it is absent. Returns whether the hull must change.
    fn see(&mut self, piece: Option<(&Piece, u64)>, now: Moment, at_once: bool) -> bool {
        let key = piece.map(|(_, key)| key);
        if self.seen != key {
            (self.seen, self.since, self.looks) = (key, now, 0);
        }
        self.looks = self.looks.saturating_add(1);
        let rested = (now.tick - self.since.tick) as f64 / now.tick_rate;
        if self.held.as_ref().map(|(_, key)| *key) == key {
            if rested > MEMORY {
                self.changes = 0;
            }
            return false;
        }
        let comes_or_goes = self.held.is_none() || key.is_none();
        let doublings = self.changes.saturating_sub(FREE_CHANGES - 1);
        let rest = (MIN_REST * f64::from(doublings).exp2()).min(MAX_REST);
        let has_rested =
            rested >= rest && self.looks >= MIN_LOOKS && now.frame >= self.since.frame + MIN_FRAMES;
        let is_due = at_once || has_rested || (comes_or_goes && doublings == 0);
        if is_due {
            self.held = piece.map(|(piece, key)| (piece.clone(), key));
            self.changes = self.changes.saturating_add((!at_once).into());
        }
        is_due
    }
}
