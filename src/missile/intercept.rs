//! Missiles that arrive at missiles. It is the one thing that crosses shards, so it is done between
//! the parallel resolving of flights and their conclusion.

use super::report::Interception;
use super::shard::{SLOTS, Shard};
use super::{Context, Missiles, Scratch};
use crate::lanes::Lanes;
use crate::model::{MissileId, Outcome};

impl Missiles {
    /// Takes them in the order of time, so that one that is shot down first shoots nothing down.
    #[inline(never)]
    pub(super) fn intercept(&mut self, context: &Context, scratch: &mut Scratch) {
        let Scratch { shards, interceptions, .. } = scratch;
        interceptions.clear();
        shards.iter().for_each(|shard| interceptions.extend(&shard.report.interceptions));
        interceptions.sort_unstable_by_key(|one| (one.fraction.to_bits(), one.interceptor));
        for &Interception { fraction, interceptor, victim } in &*interceptions {
            let place = |missile: MissileId| (missile.0.slot() / SLOTS, missile.0.slot() % SLOTS);
            let (shard, slot) = place(interceptor);
            let mut endings = self.shards[shard].endings.iter();
            if endings.any(|end| end.slot as usize == slot && end.outcome == Outcome::Arrived) {
                let (shard, slot) = place(victim);
                self.shards[shard].cut_short(slot, fraction, context);
                let piercings = &mut shards[shard].report.piercings;
                piercings.retain(|one| one.slot as usize != slot || one.fraction <= fraction);
            }
        }
    }
}

impl Shard {
    /// Does nothing to a flight that was over by then.
    fn cut_short(&mut self, slot: usize, fraction: f32, context: &Context) {
        let index = self.endings.iter().position(|ending| ending.slot as usize == slot);
        if index.is_some_and(|index| self.endings[index].fraction <= fraction) {
            return;
        }
        let index = index.unwrap_or_else(|| {
            let place = self.places[slot];
            let position = self.true_position(place, context.plans);
            self.end_at(place, Outcome::Intercepted, (position, 1.0), context);
            self.endings.len() - 1
        });
        let ending = &mut self.endings[index];
        let share = fraction / ending.fraction.nonzero();
        ending.trail.position = ending.trail.previous.lerp(ending.trail.position, share);
        (ending.outcome, ending.struck, ending.fraction) = (Outcome::Intercepted, None, fraction);
    }
}
