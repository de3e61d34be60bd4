//! The exact test of one missile's move against all that it can hit.

use super::Context;
use super::flight::{Notice, Reached};
use super::probe::GRAZE;
use super::report::{Piercing, Report};
use super::shard::Shard;
use super::state::Core;
use crate::lanes::{Lanes, V2, V3};
use crate::model::{Handle, Munition, Struck, UnitId};
use crate::space::trace::{Scenery, Sweep};
use crate::store::Record;

/// What a move touched, and at what share of it.
pub(super) type Touch = (f32, Struck);

/// A missile's true move in this tick.
#[derive(Clone, Copy)]
struct Move {
    from: V3,
    motion: V3,
    /// The share of the tick that it took.
    span: f32,
    radius: f32,
}

/// Where and when a missile was stopped.
pub(super) struct Stop {
    pub struck: Struck,
    pub position: V3,
    pub fraction: f32,
}

impl Shard {
    /// Passes through the units that it can, nearest first, and gives what then stopped it.
    #[inline(never)]
    pub fn sweep(
        &mut self,
        notice: &Notice,
        context: &Context,
        report: &mut Report,
    ) -> Option<Stop> {
        let (place, slot) = (notice.place, notice.slot);
        let (origin, brief) = (&self.origins[slot as usize], self.brief(slot as usize));
        let munition = brief.munition(context.munitions)?;
        let from = Core::read_from(self.pools.block(place), 0, place.lane()).previous;
        let motion = self.true_position(place, context.plans) - from;
        let step = Move { from, motion, span: notice.fraction, radius: munition.radius };

        let touches = &mut report.touches;
        touches.clear();
        step.touch_scenery(munition, &context.scenery, touches);
        let ranks = brief.team.bits_of(munition.hits_units);
        let size = (step.span, step.radius);
        context.muster.touched(ranks, context.targets, (from, motion), size, |unit, share| {
            let unit = UnitId(Handle::new(unit, context.units.generation(unit)));
            let is_spared = [origin.launcher, origin.target().unit(), brief.cargo]
                .contains(&Some(unit))
                || self.pierced.binary_search(&(slot, unit)).is_ok();
            touches.extend((!is_spared).then_some((share, Struck::Unit(unit))));
        });
        touches.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));

        let [_, newest] =
            self.layout(place, context.plans).phases(self.pools.block(place), place.lane());
        let phase = context.plans.phases[newest as usize].index;
        // Its target wins a tie.
        let in_time = |&&(share, _): &&Touch| share < 1.0 || notice.reached != Reached::Target;
        for &(share, struck) in touches.iter().take_while(in_time) {
            let (position, fraction) = (from + motion * share, share * step.span);
            let piercings = &mut self.briefs[slot as usize].piercings;
            match struck {
                Struck::Unit(unit) if *piercings < munition.pierce => {
                    *piercings += 1;
                    report.piercings.push(Piercing { slot, unit, position, fraction, phase });
                }
                _ => return Some(Stop { struck, position, fraction }),
            }
        }
        None
    }
}

impl Move {
    fn touch_scenery(self, munition: &Munition, scenery: &Scenery, touches: &mut Vec<Touch>) {
        let sweep = Sweep::new(self.from, self.from + self.motion, self.radius);
        let ground = Sweep { radius: self.radius.at_least(GRAZE), ..sweep };
        let terrain = scenery.terrain.filter(|_| munition.hits_terrain);
        let hits = [
            terrain.and_then(|terrain| terrain.trace(&ground)),
            munition.hits_solids.then(|| scenery.solids.trace(&sweep)).flatten(),
        ];
        for hit in hits.into_iter().flatten() {
            let share = share_of(&sweep, hit.distance, hit.normal.into());
            touches.extend(share.map(|share| (share, hit.struck)));
        }
        if munition.hits_platforms {
            self.touch_decks(scenery, touches);
        }
    }

    /// In a deck's own frame the move is taken to be straight, which it is unless the deck turns.
    fn touch_decks(self, scenery: &Scenery, touches: &mut Vec<Touch>) {
        let (middle, end) = (self.from + self.motion * 0.5, self.from + self.motion);
        let range = 0.5 * self.motion.flat_length() + self.radius;
        scenery.decks.near(V2::new(middle.x, middle.y), range, |deck| {
            let end = deck.carried(end).lerp(end, self.span);
            let sweep = Sweep::new(deck.carried(self.from), end, self.radius);
            let contact = deck.shape().sweep(&sweep);
            let share = contact.and_then(|at| share_of(&sweep, at.distance, at.normal));
            touches.extend(share.map(|share| (share, Struck::Platform(deck.id))));
        });
    }
}

/// A missile that starts inside something, as one fired from the ground does, may leave it.
fn share_of(sweep: &Sweep, distance: f32, normal: V3) -> Option<f32> {
    let is_leaving = distance <= 0.0 && sweep.direction.dot(normal) >= 0.0;
    (!is_leaving).then(|| (distance / sweep.length.nonzero()).at_most(1.0))
}
