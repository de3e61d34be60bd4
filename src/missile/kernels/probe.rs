//! The probing passes: leading a target, and the broad phase of hits.

use crate::lanes::{
    At, BLOCK, Column, Lanes, Mask, Prefetch, V3, each_at, first_lanes, kernel, lanes_of,
};
use crate::missile::drivers::ThrustColumns;
use crate::missile::overlay::SwayColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{
    CoreColumns, GRAZE, LONGEST_LEAD, Probe, ProbeColumns, Step, high_aim,
};
use crate::model::Team;
use crate::space::{BroadPhase, Circle, MoveBatch, Moves, Terrain, Touched};
use crate::store::{Page, Record, view};

/// Whether a page is likely to search the broad phase, going by its first block.
#[inline(always)]
pub(crate) fn will_search(page: &Page, offset: usize) -> bool {
    view::<ProbeColumns>(page.columns, offset)
        .flags
        .0
        .iter()
        .all(|flags| flags & BroadPhase::ALL != 0)
}

/// What screening a shard's missiles found.
#[derive(Debug, Default)]
pub(crate) struct ProbeResults {
    /// Those of the latest page, in the order of its missiles.
    pub touches: Vec<Touch>,
    /// The layers of the broad phase that were too crowded to be searched for that page.
    pub deferred_layers: u32,
    /// The interceptable missiles, by team. A circle is a point, and its id a slot.
    pub interceptable: [Vec<Circle>; Team::COUNT],
}

impl ProbeResults {
    /// Makes a page that was screened apart the latest.
    pub fn take_from(&mut self, page: &mut Self) {
        self.touches.clone_from(&page.touches);
        self.deferred_layers = page.deferred_layers;
        let teams = self.interceptable.iter_mut().zip(&mut page.interceptable);
        teams.for_each(|(all, own)| all.append(own));
    }
}

/// A missile's move touching a unit other than its target. It may be listed more than once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// The missile's place in its page, and the unit's slot.
    pub missile: u32,
    pub unit: u32,
    pub share: f32,
}

/// The aims, raised for those that aim high, and moved for those that lead to where they would meet their targets. `records` are the columns
/// from a guided leg's on, and from the probe's.
#[inline(always)]
pub(super) fn lead<L: Lanes>(
    core: &CoreColumns,
    (leg, probe): (&[Column], &[Column]),
    at: At<L>,
    (target, radius, pace): (V3<L>, L, L),
    context: &Context,
) -> V3<L> {
    let (probe, centre) = (view::<ProbeColumns>(probe, 0), core.aim.get(at));
    let high = centre.z + high_aim(core.reach.get(at) + radius, probe.radius.get(at));
    let aim = centre.with_z(at.flagged(&probe.flags, Probe::AIMS_HIGH).select(high, centre.z));
    let leads = at.flagged(&probe.flags, Probe::LEADS);
    if !leads.any() {
        return aim;
    }
    let (thrust, velocity) = (view::<ThrustColumns>(leg, 0), target - centre);
    let [least, greatest, ..] = at.look_up(&thrust.phase, &context.plans.rows, |row| row.driver[0]);
    let speed = (thrust.speed.get(at) + thrust.acceleration.get(at)).within(least, greatest);
    let ticks = ticks_to_meet(aim - core.position.get(at), velocity, speed * pace);
    let longest = L::splat(LONGEST_LEAD * context.plans.rate.ticks_per_second);
    leads.select3(aim + velocity * ticks.at_most(longest), aim)
}

/// If the two can never meet, it is how long the present gap would take.
#[inline(always)]
fn ticks_to_meet<L: Lanes>(gap: V3<L>, velocity: V3<L>, speed: L) -> L {
    let (receding, gap_squared) = (gap.dot(velocity), gap.length_squared());
    let discriminant =
        receding * receding + (speed * speed - velocity.length_squared()) * gap_squared;
    let divisor = discriminant.at_least(L::zero()).sqrt() - receding;
    let can_meet = discriminant.is_ge(L::zero()) & divisor.is_gt(L::zero());
    can_meet.select(gap_squared / divisor.nonzero(), gap_squared.sqrt() / speed.nonzero())
}

kernel! {
    /// Finds the units that missiles touched, marks those that may have touched scenery, and lists
    /// the interceptable ones.
    pub(crate) fn screen_for_hits(
        page: &mut Page,
        layout: &Layout,
        offset: usize,
        context: &Context,
        scratch: (&mut [Step], &mut MoveBatch, Prefetch),
        probed: &mut ProbeResults,
    ) = screen_page
}

#[inline(always)]
fn screen_page<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    offset: usize,
    context: &Context,
    (steps, batch, mut ahead): (&mut [Step], &mut MoveBatch, Prefetch),
    probed: &mut ProbeResults,
) {
    let mut left = page.len;
    batch.clear();
    for (index, step) in steps.iter_mut().enumerate() {
        let block = page.block(index);
        let (core, probe) = (view::<CoreColumns>(block, 0), view::<ProbeColumns>(block, offset));
        let present = first_lanes(left);
        left = left.saturating_sub(BLOCK);
        let flags = probe.flags_of_any();
        if flags & !Probe::LEADS == 0 {
            continue;
        }
        let (moves, mut interceptable) = (batch.moves_mut(index), 0);
        (moves.from, moves.radius) = (core.previous, probe.radius);
        for at in each_at::<L>() {
            let mut end = core.position.get(at);
            if layout.key.has_overlays() {
                end = end + view::<SwayColumns>(block, layout.overlays).offset.get(at);
            }
            moves.motion.set(at, end - core.previous.get(at));
            moves.span.set(at, step.ends_at.get(at).at_most(L::one()));
            if let Some(terrain) = context.terrain {
                step.near_scenery |= at.bits(may_touch_ground(at, moves, probe, terrain));
            }
            interceptable |= at.bits(at.flagged(&probe.flags, Probe::INTERCEPTABLE));
        }

        for lane in lanes_of(interceptable & present) {
            let V3 { x, y, .. } = V3::read(&moves.from, lane) + V3::read(&moves.motion, lane);
            let point = Circle { x, y, radius: 0.0, id: core.slot.0[lane] };
            probed.interceptable[probe.team.0[lane] as usize].push(point);
        }
        if flags & BroadPhase::ALL != 0 {
            batch.enter::<L>(index, present, [&probe.flags, &core.target]);
        }
    }

    let touches = &mut probed.touches;
    touches.clear();
    context.broad_phase.touched::<L>(
        batch,
        context.targets,
        &mut ahead,
        #[inline(always)]
        |place, touched| match touched {
            Touched::Unit(unit, share) => {
                steps[place / BLOCK].touches |= 1 << (place % BLOCK);
                touches.push(Touch { missile: place as u32, unit, share });
            }
            Touched::Scenery => steps[place / BLOCK].near_scenery |= 1 << (place % BLOCK),
        },
    );
    ahead.all();
    touches.sort_unstable_by_key(|touch| touch.missile);
    probed.deferred_layers = batch.deferred_layers;
}

#[inline(always)]
fn may_touch_ground<L: Lanes>(
    at: At<L>,
    moves: &Moves,
    probe: &ProbeColumns,
    terrain: &Terrain,
) -> L::Mask {
    let hits = at.flagged(&probe.flags, Probe::HITS_TERRAIN);
    if !hits.any() {
        return hits;
    }
    let (from, motion) = (moves.from.get(at), moves.motion.get(at));
    let (middle, radius) = (from + motion * L::splat(0.5), moves.radius.get(at) + 4.0 * GRAZE);
    let (lowest, spread) =
        (from.z + motion.z.at_most(L::zero()) - radius, motion.flat_length() * 0.5 + radius);
    terrain.may_rise_to(lowest, middle.x, middle.y, spread, hits)
}
