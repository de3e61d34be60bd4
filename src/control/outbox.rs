//! What controllers ask for, beyond their own pawns' intents.

use serde::{Deserialize, Serialize};

use crate::lanes::V2;
use crate::model::{Command, UnitEvent, UnitId};
use crate::store::clone_reusing_buffers;
use crate::unit::QueryScratch;

/// What waits for the world to act on it, or to report it. It can wait from one tick to the next,
/// so it is state.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mail {
    /// Each with the pawn that issued it.
    pub commands: Vec<(UnitId, Command)>,
    pub events: Vec<UnitEvent>,
    /// The pawns that are to send a packet.
    pub senders: Vec<UnitId>,
}

clone_reusing_buffers!(Mail { commands, events, senders });

impl Mail {
    /// Takes one shard's, in id order.
    pub fn take_from(&mut self, shard: &mut Self) {
        // Only a shard with several kinds can be out of order, and a stable sort may allocate.
        if !shard.commands.is_sorted_by_key(|(pawn, _)| *pawn) {
            shard.commands.sort_by_key(|(pawn, _)| *pawn);
        }
        if !shard.events.is_sorted_by_key(|event| event.unit) {
            shard.events.sort_by_key(|event| event.unit);
        }
        self.commands.append(&mut shard.commands);
        self.events.append(&mut shard.events);
        self.senders.append(&mut shard.senders);
    }
}

/// A change to what all pawns share.
#[derive(Clone, Copy, Debug)]
pub(super) enum Request {
    /// For a way to a goal, with whether it may be a shared field.
    Ask(V2, bool),
    Rejoin,
    Release,
    /// Whether it wants triggers' signals.
    Listen(bool),
    Play {
        clip: u16,
        channel: u8,
        alpha: f32,
    },
    Input(u8, bool),
}

/// What one shard's controllers have asked for.
#[derive(Debug, Default)]
pub(super) struct Outbox {
    pub mail: Mail,
    /// The slots of bodies that were given something to do.
    pub stirred: Vec<u32>,
    /// Slots, and where their bodies are to be put.
    pub corrections: Vec<(usize, V2)>,
    pub requests: Vec<(usize, Request)>,
    /// Slots whose alarms were set.
    pub alarms: Vec<usize>,
    pub found: QueryScratch,
}

impl Outbox {
    pub fn discard(&mut self) {
        self.mail.clone_from(&Mail::default());
        self.stirred.clear();
        self.corrections.clear();
        self.requests.clear();
        self.alarms.clear();
    }
}
