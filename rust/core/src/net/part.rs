//! What one part of a vessel is set to and remembers, as it is saved and as it is sent.

use serde::{Deserialize, Serialize};

/// The most numbers of each sort, and the most bytes of path, that a part may send.
const MAX_VALUES: usize = 32;
const MAX_LINK_BYTES: usize = 512;

/// One part, whatever its kind. Only its node knows what the numbers mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PartState {
    /// [`super::id_of`] its path within the body.
    pub id: u32,
    /// One number for each class of part.
    pub kind: u8,
    /// What scripts set, such as a sail's hoist. Any that are missing at the end stay as they are, so a
    /// later release can add some.
    pub controls: Vec<f64>,
    /// What its physics has come to, such as the sail's swing.
    pub state: Vec<f64>,
    /// The path from it to a node that it holds on to, or nothing.
    pub link: String,
}

impl PartState {
    /// The kind of a compartment. Its state is its m³, and then 1 if those have leaked in.
    pub const COMPARTMENT: u8 = 3;

    pub(super) fn is_valid(&self) -> bool {
        // A colon would start a property's name, and Godot prints an error for an empty one.
        let is_path =
            !self.link.starts_with('/') && !self.link.contains(|c: char| c == ':' || c.is_control());
        is_path && self.controls.iter().chain(&self.state).all(|&value| (value as f32).is_finite())
    }
}

/// A [`PartState`] on the wire. Its state is in single precision, since that is sent again and again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartUpdate {
    id: u32,
    kind: u8,
    controls: Vec<f64>,
    state: Vec<f32>,
    link: String,
    is_settled: bool,
}

impl PartUpdate {
    /// One that `is_settled` holds until the next, however late that comes.
    pub fn new(part: &PartState, is_settled: bool) -> Self {
        let PartState { id, kind, controls, state, link } = part.clone();
        Self {
            id,
            kind,
            controls,
            state: state.into_iter().map(|value| value as f32).collect(),
            link,
            is_settled,
        }
    }

    /// See [`PartState::id`].
    pub fn id(&self) -> u32 {
        self.id
    }

    /// What it holds.
    pub fn part(&self) -> PartState {
        let Self { id, kind, controls, state, link, .. } = self.clone();
        PartState { id, kind, controls, state: state.into_iter().map(f64::from).collect(), link }
    }

    /// See [`Self::new`].
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub(super) fn is_valid(&self) -> bool {
        self.controls.len().max(self.state.len()) <= MAX_VALUES
            && self.link.len() <= MAX_LINK_BYTES
            && self.part().is_valid()
    }
}
