//! Summing each body's pushes into one nudge.

use super::snapshot::Snapshot;
use super::task::{Nudge, Task};
use super::touch::{Contact, Response};
use crate::lanes::{Lanes, Prefetch, V2};
use crate::store::SHARD;
use crate::unit::index::SLOT;

impl Task {
    /// Gives how many of them the other sides kept too.
    #[inline(never)]
    pub(super) fn sum_pushes(&mut self, snapshot: &Snapshot) -> u64 {
        for contact in &self.contacts {
            Prefetch::entry(snapshot.cutoffs, (contact.other & SLOT) as usize).next::<1>();
        }
        let mut all_agreed = 0;
        for contacts in self.contacts.chunk_by(|one, next| one.own == next.own) {
            let (nudge, agreed) = sum(contacts, snapshot);
            // One that nothing moved sleeps on.
            let slot = nudge.slot as usize;
            let is_awake = || snapshot.table.groups[slot / SHARD].awake.contains(slot);
            self.nudges.extend((nudge.change != [0.0; 4] || is_awake()).then_some(nudge));
            all_agreed += agreed;
        }
        all_agreed
    }
}

/// Displacements that each satisfy one contact.
#[derive(Default)]
struct Pushes {
    sum: V2,
    squares: f32,
}

impl Pushes {
    #[inline(always)]
    fn add(&mut self, push: V2) {
        (self.sum, self.squares) = (self.sum + push, self.squares + push.length_squared());
    }

    /// Those that go the same way do each other's work, so their plain sum would overshoot.
    #[inline(always)]
    fn resolved(&self) -> V2 {
        self.sum * (self.squares / self.sum.length_squared().nonzero()).at_most(1.0)
    }
}

/// Also gives how many of the contacts the other side kept.
#[inline(always)]
fn sum(contacts: &[Contact], snapshot: &Snapshot) -> (Nudge, u64) {
    let slot = contacts[0].own;
    let (mut push, mut retreat) = (Pushes::default(), Pushes::default());
    let (mut agreed, mut buried, mut blockers) = (0, 0, 0.0);
    let step = || snapshot.table.step(slot as usize);
    for contact in contacts {
        buried += u32::from(contact.is_buried);
        if contact.rank > snapshot.cutoff(contact.other & SLOT) {
            continue;
        }
        let Response { normal, push: apart, firmness } = contact.response;
        push.add(apart);
        if firmness > 0.0 && step().dot(normal) < 0.0 {
            retreat.add(normal * (-step().dot(normal) * firmness));
            blockers += firmness;
        }
        agreed += 1;
    }
    let mut push = push.resolved();
    if blockers > 0.0 {
        // A walker slides round one body that is in its way, but does not squeeze between two.
        let (around, wedged) = (retreat.resolved(), (blockers - 1.0).within(0.0, 1.0));
        push = push + around * (1.0 - wedged) - step() * wedged;
    }
    if buried >= 2 {
        let [.., x, y] = Nudge::escape(slot, snapshot).change;
        push = V2::new(x, y);
    }
    // Those behind cannot press it into one that will not yield.
    for Contact { response, .. } in contacts.iter().filter(|contact| contact.is_unyielding) {
        let needed = response.push.dot(response.normal) - step().dot(response.normal).at_most(0.0);
        push = push + response.normal * (needed - push.dot(response.normal)).at_least(0.0);
    }
    (Nudge { slot, change: [0.0, 0.0, push.x, push.y] }, agreed)
}
