//! Finding the bodies that may come onto a deck in this tick, or be struck by one.

use super::floor::{Floor, Limits};
use super::footprints::Footprints;
use super::shard::Report;
use crate::lanes::Lanes;
use crate::store::{Bits, SHARD, Workers, set_bits};
use crate::unit::physics::Context;
use crate::unit::table::{Groups, Intent, Motion, PositionRow, Profile, Table, Units, plane};

/// How far contacts may push a body in a tick, in cells, beyond its own radius.
const JOSTLE: f32 = 0.5;
/// The units that are worth a thread.
const PART: usize = 1024;

/// One unit's rows. Only a pawn has an intent.
struct Body<'a> {
    position: &'a PositionRow,
    motion: &'a Motion,
    intent: Option<&'a Intent>,
    profile: &'a Profile,
}

impl Units {
    /// Adds them to the reports, and wakes those that a deck has come under.
    pub(super) fn find_near_decks(
        &mut self,
        footprints: &Footprints,
        context: &Context,
        reports: &mut [Report],
        workers: &Workers,
    ) {
        let (count, intents) = (self.len(), &self.intents);
        let Table { positions, motions, groups, profiles, .. } = &mut self.table;
        let (positions, motions, profiles) = (&*positions, &*motions, profiles.all());
        let words = workers.task_len(count, [PART / 2, SHARD]) / 64;
        let tasks =
            groups.iter_mut().zip(reports).enumerate().flat_map(|(shard, (groups, report))| {
                let Groups { bodies, carried, pawns, awake, .. } = groups;
                let (sets, first) = ([&*bodies, &*carried, &*pawns], shard * SHARD);
                let [awake, near] =
                    [awake, &mut report.near_decks].map(|set| set.words_mut(bodies.span()));
                let runs = awake.chunks_mut(words).zip(near.chunks_mut(words));
                runs.enumerate().map(move |(run, bits)| (first + run * words * 64, sets, bits))
            });
        workers.for_each(
            count / PART,
            tasks,
            |(), (first, [bodies, carried, pawns], (awake, near))| {
                for (first, (awake, near)) in
                    (first..positions.len()).step_by(64).zip(awake.iter_mut().zip(near))
                {
                    let word = first % SHARD / 64;
                    for bit in set_bits(&[bodies.without(carried).word(word) & !*near]) {
                        let (slot, is_awake) = (first + bit, *awake >> bit & 1 == 1);
                        let body = Body {
                            position: &positions[slot],
                            motion: &motions[slot],
                            intent: pawns.contains(slot).then(|| &intents[slot]),
                            profile: &profiles[motions[slot].profile as usize],
                        };
                        if body.is_near(is_awake, footprints, context) {
                            *near |= 1 << bit;
                            *awake |= u64::from(!is_awake && body.is_over_a_deck(context)) << bit;
                        }
                    }
                }
            },
        );
    }
}

impl Body<'_> {
    #[inline(always)]
    fn limits(&self) -> Limits<f32> {
        Limits::new(self.profile.limits, self.position[2])
    }

    #[inline(always)]
    fn is_near(
        &self,
        is_awake: bool,
        footprints: &Footprints,
        Context { physics, .. }: &Context,
    ) -> bool {
        let (&Motion { slide: [x, y], rise, .. }, radius) = (self.motion, self.position[3]);
        let [walk, leap] = self.intent.map_or([0.0; 2], |it| [it.speed, -it.lift.at_most(0.0)]);
        let speed = if is_awake { (x.abs() + y.abs()) * physics.slide_unit + walk } else { 0.0 };
        let (run, limits) = (JOSTLE + radius + speed * physics.seconds, self.limits());
        let climb = run * limits.slope
            + (rise.abs() + self.profile.body.fly_speed + leap) * physics.seconds;
        let highest = limits.ceiling + limits.hover + radius + climb + JOSTLE;
        footprints.has_any_below(highest, plane(self.position), radius + run)
    }

    fn is_over_a_deck(&self, context: &Context) -> bool {
        Floor::at(plane(self.position), &self.limits(), context).deck.is_some()
    }
}
