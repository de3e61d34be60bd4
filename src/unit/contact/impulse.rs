//! Summing each body's contacts into one nudge.

use super::snapshot::{Snapshot, Summary};
use super::task::{Nudge, Task};
use super::touch::{Contact, Response};
use crate::lanes::{Lanes, Prefetch, V2};
use crate::store::SHARD;
use crate::unit::index::SLOT;

impl Task {
    #[inline(never)]
    pub(super) fn sum_impulses(&mut self, snapshot: &Snapshot, shards: usize) {
        self.agreed = 0;
        for contact in &self.contacts {
            Prefetch::entry(snapshot.summaries, (contact.other & SLOT) as usize).next::<1>();
        }
        for contacts in self.contacts.chunk_by(|one, next| one.own == next.own) {
            let (nudge, agreed) = sum(contacts, snapshot);
            self.nudges.push(nudge);
            self.agreed += agreed;
        }
        self.by_shard.sort(&self.nudges, shards, |index| self.nudges[index].slot as usize / SHARD);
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
    let own_approach = contacts.iter().fold(0.0, |sum, contact| sum + contact.response.approach);
    let (mut kick, mut push, mut retreat) = (V2::zero(), Pushes::default(), Pushes::default());
    let (mut agreed, mut buried, mut blockers) = (0, 0, 0.0);
    let step = || V2::from(glam::Vec2::from(snapshot.table.motions[slot as usize].step));
    for contact in contacts {
        buried += u32::from(contact.is_buried);
        let other = Summary::of(contact.other & SLOT, snapshot);
        if contact.rank > other.cutoff {
            continue;
        }
        // Each body's mass is split among its contacts by their speeds of approach. Then however
        // many act at once they cannot add energy, and a lone one is exact.
        let contact = &contact.response;
        let Response {
            approach, normal, own_inverse_mass: own_w, other_inverse_mass: other_w, ..
        } = *contact;
        let split = (own_w * own_approach + other_w * other.approach).nonzero();
        let impulse = (1.0 + contact.restitution) * approach * (approach / split);
        kick = kick + normal * (impulse * own_w);
        let rebound = (impulse - approach / (own_w + other_w).nonzero()).at_least(0.0) * own_w;
        push.add(contact.push + normal * (rebound * contact.seconds_left));
        if contact.firmness > 0.0 && step().dot(normal) < 0.0 {
            retreat.add(normal * (-step().dot(normal) * contact.firmness));
            blockers += contact.firmness;
        }
        agreed += 1;
    }
    let mut push = push.resolved();
    if blockers > 0.0 {
        // A walker slides round one body that is in its way, but does not squeeze between two.
        let (around, wedged) = (retreat.resolved(), (blockers - 1.0).within(0.0, 1.0));
        push = push + around * (1.0 - wedged) - step() * wedged;
    }
    let [.., x, y] =
        if buried >= 2 { Nudge::escape(slot, snapshot).change } else { [0.0, 0.0, push.x, push.y] };
    (Nudge { slot, change: [kick.x, kick.y, x, y] }, agreed)
}
