//! What comes of the things that one missile's move touched.

use super::report::{Piercing, Report};
use super::storage::Shard;
use crate::lanes::{Lanes, V2, V3};
use crate::missile::kernels::{Flagged, Reached};
use crate::missile::plan::Context;
use crate::missile::records::{Core, GRAZE};
use crate::model::{Handle, Hit, Munition, Struck, UnitId};
use crate::space::shapes::Sweep;
use crate::space::{BroadPhase, Geometry, Move, Targets};
use crate::store::Record;

/// How far, in cells, a missile that is leaving something goes before it is first traced again.
const FIRST_SKIP: f32 = 1.0 / 32.0;

/// Where and when a missile was stopped.
pub(crate) struct Stop {
    pub struck: Struck,
    pub position: V3,
    pub fraction: f32,
}

impl Shard {
    /// Passes through the units that it can, nearest first, and gives what then stopped it.
    #[inline(never)]
    pub fn sweep(
        &mut self,
        flag: &Flagged,
        context: &Context,
        report: &mut Report,
    ) -> Option<Stop> {
        let (place, slot) = (flag.place, flag.slot);
        let (origin, payload) = (&self.origins[slot as usize], self.payload(slot as usize));
        let munition = payload.munition(context.munitions)?;
        let core = Core::read_from(self.pools.block(place), 0, place.lane());
        let (from, arrives) = (core.previous, flag.reached == Reached::Target);
        let motion = self.true_position(place, context.plans) - from;
        let step = Move { from, motion, span: flag.fraction, radius: munition.radius };

        let obstacles = &mut report.obstacles;
        obstacles.clear();
        let deferred = flag.deferred_layers & BroadPhase::layers_hit_by(munition, payload.team);
        if flag.is_near_scenery || deferred & !BroadPhase::UNITS != 0 {
            touch_scenery(&step, munition, &context.geometry, obstacles);
        }
        let unit_in =
            |slot: u32| UnitId(Handle::new(slot as usize, context.units.generation(slot as usize)));
        let can_hit = |unit: u32| {
            let (is_target, unit) = (Targets::row_of(unit as usize) == core.target, unit_in(unit));
            let was_pierced = || self.pierced.binary_search(&(slot, unit)).is_ok();
            let is_own = [origin.launcher, payload.cargo].contains(&Some(unit));
            !(is_target || is_own || (payload.piercings > 0 && was_pierced()))
        };
        let touches = &report.probed.touches[flag.touches[0] as usize..flag.touches[1] as usize];
        let touches = touches.iter().filter(|touch| can_hit(touch.unit));
        obstacles.extend(touches.map(|touch| (touch.share, Struck::Unit(unit_in(touch.unit)))));
        if deferred & BroadPhase::UNITS != 0 {
            // It cannot get past more units than it has piercings left.
            let most = usize::from(munition.pierce.saturating_sub(payload.piercings)) + 1;
            let first = &mut report.first_touches;
            context.broad_phase.first_touched(
                deferred,
                &step,
                context.targets,
                (can_hit, most),
                first,
            );
            obstacles
                .extend(first.iter().map(|&(share, unit)| (share, Struck::Unit(unit_in(unit)))));
        }
        obstacles
            .sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        obstacles.dedup();

        let [_, newest] =
            self.layout(place, context.plans).phases(self.pools.block(place), place.lane());
        let phase = context.plans.phases[newest as usize].index;
        // Its target wins a tie.
        let in_time = |&&(share, _): &&(f32, Struck)| !arrives || share * step.span < step.span;
        for &(share, struck) in obstacles.iter().take_while(in_time) {
            let (position, fraction) = (from + motion * share, share * step.span);
            let piercings = &mut self.payloads[slot as usize].piercings;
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

fn touch_scenery(
    step: &Move,
    munition: &Munition,
    geometry: &Geometry,
    obstacles: &mut Vec<(f32, Struck)>,
) {
    if let Some(terrain) = geometry.terrain.filter(|_| munition.hits_terrain) {
        let radius = step.radius.at_least(GRAZE);
        obstacles.extend(first_touch(step, radius, |sweep| terrain.trace(sweep)));
    }
    if munition.hits_solids {
        obstacles.extend(first_touch(step, step.radius, |sweep| geometry.solids.trace(sweep)));
    }
    if munition.hits_platforms {
        touch_decks(step, geometry, obstacles);
    }
}

/// A trace sees nothing beyond what it starts in, so one that is leaving that is tried again from
/// further and further along.
fn first_touch(
    step: &Move,
    radius: f32,
    trace: impl Fn(&Sweep) -> Option<Hit>,
) -> Option<(f32, Struck)> {
    let (end, mut skipped) = (step.from + step.motion, 0.0);
    while skipped < 1.0 {
        let sweep = Sweep::new(step.from + step.motion * skipped, end, radius);
        let hit = trace(&sweep)?;
        if let Some(share) = share_of(&sweep, hit.distance, hit.normal.into()) {
            return Some((skipped + share * (1.0 - skipped), hit.struck));
        }
        skipped = (2.0 * skipped).at_least(FIRST_SKIP / step.motion.length().nonzero());
    }
    None
}

/// In a deck's own frame the move is taken to be straight, which it is unless the deck turns.
fn touch_decks(step: &Move, geometry: &Geometry, obstacles: &mut Vec<(f32, Struck)>) {
    let (middle, end) = (step.from + step.motion * 0.5, step.from + step.motion);
    let range = 0.5 * step.motion.flat_length() + step.radius;
    geometry.decks.near(V2::new(middle.x, middle.y), range, |deck| {
        let end = deck.carried(end).lerp(end, step.span);
        let sweep = Sweep::new(deck.carried(step.from), end, step.radius);
        let contact = deck.shape().sweep(&sweep);
        let share = contact.and_then(|at| share_of(&sweep, at.distance, at.normal));
        obstacles.extend(share.map(|share| (share, Struck::Platform(deck.id))));
    });
}

/// A missile that starts inside something, as one fired from the ground does, may leave it.
fn share_of(sweep: &Sweep, distance: f32, normal: V3) -> Option<f32> {
    let is_leaving = distance <= 0.0 && sweep.direction.dot(normal) >= 0.0;
    (!is_leaving).then(|| (distance / sweep.length.nonzero()).at_most(1.0))
}
