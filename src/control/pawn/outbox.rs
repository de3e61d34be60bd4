//! What controllers ask for, beyond their own pawns' intents.

use serde::{Deserialize, Serialize};

use crate::combat::Engagement;
use crate::control::travel::Trip;
use crate::lanes::V2;
use crate::model::{Command, UnitEvent, UnitId};
use crate::store::state;
use crate::unit::{Conduct, QueryScratch};

state! {
    /// What waits for the world to act on it, or to report it. It can wait from one tick to the next,
    /// so it is state.
    #[derive(Debug, Default, Serialize, Deserialize)]
    pub(crate) struct Pending {
        /// Each with the pawn that issued it.
        pub commands: Vec<(UnitId, Command)> => serialised,
        pub events: Vec<UnitEvent> => serialised,
        /// The pawns that are to send a packet.
        pub senders: Vec<UnitId>,
    }
}

impl Pending {
    pub fn shrink_to_fit(&mut self) {
        self.commands.shrink_to_fit();
        self.events.shrink_to_fit();
        self.senders.shrink_to_fit();
    }

    /// Takes one task's, in id order.
    pub fn take_from(&mut self, task: &mut Self) {
        // Only a task with several kinds can be out of order, and a stable sort may allocate.
        if !task.commands.is_sorted_by_key(|(pawn, _)| *pawn) {
            task.commands.sort_by_key(|(pawn, _)| *pawn);
        }
        if !task.events.is_sorted_by_key(|event| event.unit) {
            task.events.sort_by_key(|event| event.unit);
        }
        self.commands.append(&mut task.commands);
        self.events.append(&mut task.events);
        self.senders.append(&mut task.senders);
    }
}

/// A change to a pawn's journey.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TravelRequest {
    /// With whether the straight line is known to be clear.
    Begin { trip: Trip, is_clear: bool },
    /// Ends any, and has it behave so in contacts.
    End(Conduct),
}

/// A change to what all pawns share.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    /// Whether it wants triggers' signals.
    Listen(bool),
    Play {
        clip: u16,
        channel: u8,
        alpha: f32,
        /// As for [`Animator::play_late`](crate::animation::Animator::play_late).
        delay: f32,
    },
    Input(u8, bool),
}

/// The most points that a pawn passes in a tick.
pub(crate) const MOST_CORNERS: usize = 16;

/// A point that a pawn passes within a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub slot: usize,
    /// It rises from each of a pawn's corners to the next.
    pub order: usize,
    /// Where the pawn starts the tick.
    pub from: V2,
    pub point: V2,
    /// How much of the tick has passed by then.
    pub share: f32,
}

/// What one task's controllers have asked for.
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub pending: Pending,
    /// The slots of bodies that were given something to do.
    pub stirred: Vec<u32>,
    /// Slots, and where their bodies are to be put.
    pub corrections: Vec<(usize, V2)>,
    pub corners: Vec<Corner>,
    pub travels: Vec<(usize, TravelRequest)>,
    pub requests: Vec<(usize, Request)>,
    pub engagements: Vec<(usize, Engagement)>,
    /// Slots whose alarms were set.
    pub alarms: Vec<usize>,
    pub found: QueryScratch,
}

impl Outbox {
    pub fn discard(&mut self) {
        self.pending.clone_from(&Pending::default());
        self.stirred.clear();
        self.corrections.clear();
        self.travels.clear();
        self.requests.clear();
        self.engagements.clear();
        self.alarms.clear();
    }
}
