//! What one task of a contact stage finds.

use super::snapshot::Snapshot;
use super::touch::{Contact, Seed};
use crate::lanes::V2;
use crate::store::{Buckets, mix};

/// The contacts of some bodies.
#[derive(Debug, Default)]
pub(super) struct Task {
    /// Slots whose steps came near: the seeker's, and the other's with its flags.
    pub pairs: Vec<[u32; 2]>,
    /// Only one side lists each.
    pub seeds: Vec<Seed>,
    /// The pushes. Those of one body are together, in the order of the others' ids.
    pub contacts: Vec<Contact>,
    /// Sleepers that its bodies touched.
    pub sleepers: Vec<u32>,
    /// A body may have two in a tick, maybe from different tasks: for its pushes, and for its impacts.
    pub nudges: Vec<Nudge>,
    /// The nudges again, sorted by shard.
    pub by_shard: Buckets<Nudge>,
    /// Bodies that its nudges left inside enemies.
    pub intruders: Vec<u32>,
    /// Likewise, but idle among idle bodies. They are let be while any idle enemies are in a heap, which they would
    /// otherwise cage for good.
    pub bystanders: Vec<u32>,
    pub has_heap: bool,
    /// How many pushes and impacts they stand for. Both sides count each.
    pub sides: u64,
}

/// What a tick's contacts do to one body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Nudge {
    pub slot: u32,
    /// The change to its slide, and then to its position.
    pub change: [f32; 4],
}

impl Nudge {
    /// A step out of a heap. Pushes there cancel out, and would take minutes to spread it. So each
    /// body keeps to a direction and a speed of its own, which makes a heap grow as an even disc.
    #[cold]
    pub fn escape(slot: u32, snapshot: &Snapshot) -> Self {
        let bits = mix(u64::from(slot) + 1);
        let [angle, area] =
            [bits >> 44, bits & 0xf_ffff].map(|part| part as f32 / (1 << 20) as f32);
        let step = V2::from_angle(angle) * (area.sqrt() * snapshot.table.radius(slot as usize));
        Self { slot, change: [0.0, 0.0, step.x, step.y] }
    }
}
