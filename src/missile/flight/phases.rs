//! The kernel that starts a batch's legs, and finds which of its flights and phases are over.

use bytemuck::Zeroable;

use super::ground::{lifted_onto_ground, start_clearance};
use super::overlays::{settle_overlays, start_overlays};
use super::staging::{Batch, Entry};
use crate::lanes::{At, Column, Frame, FrameColumns, Ints, Lanes, Mask, V3, kernel};
use crate::missile::drivers::{ArcColumns, Lead, Start, ThrustColumns};
use crate::missile::kernels::TOLERANCE;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{
    BirthColumns, Control, CoreColumns, Draws, LONGEST_LEAD, Mark, MixColumns, Origin, PhaseLanes,
};
use crate::store::{split, view, view_mut};

/// A blend shorter than this is a switch.
const SHORTEST_BLEND: f32 = 1.0e-5;

/// What is to become of a batch's missiles. Each set has a bit for each.
#[derive(Zeroable)]
pub(super) struct Verdict {
    pub arrivals: u16,
    pub landings: u16,
    pub expiries: u16,
    /// Those whose phase or blend is over, and the pools that they go to.
    pub leavers: u16,
    pub pool: Column,
    /// For those whose phase is over: the start of the next leg, and of any blend into it.
    pub thrust: ThrustColumns,
    pub mix: MixColumns,
}

kernel! {
    /// `lanes` is the batch, the first of its lanes to work on, and whether its missiles have yet to fly.
    /// Were the loop over the lanes in here, the compiler would hoist every path's set-up out of it.
    pub(super) fn settle(
        block: &mut [Column],
        layout: &Layout,
        lanes: (&Batch, usize, bool),
        context: &Context,
        verdict: &mut Verdict,
    ) = settle_lanes
}

#[inline(always)]
fn settle_lanes<L: Lanes>(
    block: &mut [Column],
    layout: &Layout,
    (&Batch { entry, len, .. }, first, is_launch): (&Batch, usize, bool),
    context: &Context,
    verdict: &mut Verdict,
) {
    let (block, extras) = block.split_at_mut(layout.width);
    let (ends_at, birth) = (&extras[0], view::<BirthColumns>(extras, 1));
    let own_places = view::<ThrustColumns>(block, Layout::LEG).phase;
    let newest_places = view::<ThrustColumns>(block, layout.newest_leg().1).phase;
    let is_blending = layout.key.incoming.is_some();
    let at = At::<L>::covering(first);
    let own = PhaseLanes::new(at, &own_places, &context.plans.rules);
    let newest = if is_blending { own.others(&newest_places) } else { own };
    let draws = Draws(birth.seed.ints(at));
    let mut boundary = TickBoundary { block, layout, at, birth, draws, own, newest, context };
    let mut goes_on = at.below(len);
    if entry == Entry::Launched {
        boundary.take_off();
    }
    if matches!(entry, Entry::Launched | Entry::NewLeg) {
        boundary.begin_newest_leg();
    }
    if entry == Entry::Flagged {
        goes_on = boundary.end_flights(goes_on, ends_at.get(at).at_most(L::one()), verdict);
    } else if !is_blending {
        boundary.activate_leg();
    }
    let leaves = match is_blending {
        true => boundary.end_blends(goes_on, verdict),
        false => boundary.end_phases(goes_on, verdict),
    };
    verdict.leavers |= at.bits(leaves);

    let stays = goes_on & !leaves;
    if !stays.any() {
        return;
    }
    if layout.key.has_overlays() {
        if is_launch {
            start_overlays(block, layout, &own, birth, context);
        }
        settle_overlays(block, layout, stays, [&own, &newest], draws, context);
    }
    if is_launch {
        start_clearance(block, layout, at, stays, context);
    }
}

/// Some missiles at the boundary between two ticks.
struct TickBoundary<'a, L: Lanes> {
    block: &'a mut [Column],
    layout: &'a Layout,
    at: At<L>,
    birth: &'a BirthColumns,
    draws: Draws<L>,
    /// Their phase; during a blend, the outgoing one and the incoming one.
    own: PhaseLanes<'a, L>,
    newest: PhaseLanes<'a, L>,
    context: &'a Context<'a>,
}

impl<L: Lanes> TickBoundary<'_, L> {
    #[inline(always)]
    fn take_off(&mut self) {
        let (at, core) = (self.at, view_mut::<CoreColumns>(self.block, 0));
        let east = Frame { forward: V3::splat(Frame::EAST.forward), up: V3::splat(Frame::EAST.up) };
        let frame = east.turned_upright_to(self.birth.facing(at));
        core.frame.set(at, frame);
        core.previous.set(at, core.position.get(at));
        if let Some(offset) = self.layout.earlier_frame {
            view_mut::<FrameColumns>(self.block, offset).set(at, frame);
        }
    }

    /// Starts its timeout too.
    #[inline(always)]
    fn begin_newest_leg(&mut self) {
        let &mut Self { at, birth, draws, newest: phase, context, .. } = self;
        let Context { plans, targets, bounds, .. } = context;
        let ((driver, leg), (core, rest)) =
            (self.layout.newest_leg(), split::<CoreColumns>(self.block, 0));
        let life_left = L::splat(plans.longest_flight as f32) - birth.age.get(at);
        core.ticks_left.set(at, phase.timeout.at_most(life_left));

        let (mut lanes, mut velocity) =
            (at.flagged(&birth.flags, Origin::LEADS.into()), V3::zero());
        if lanes.any() {
            velocity = targets.view().sight(at, &core.target, V3::zero()).position
                - targets.view_before().sight(at, &core.target, V3::zero()).position;
            lanes =
                lanes & (velocity.x.abs() + velocity.y.abs() + velocity.z.abs()).is_gt(L::zero());
        }
        let most_ticks = LONGEST_LEAD * plans.rate.ticks_per_second;
        let start = Start { at, core, phase, draws, birth };
        let lead = Lead { lanes, velocity, most_ticks, bounds: *bounds };
        driver.begin(&mut rest[leg - Layout::LEG..], &start, &lead);
    }

    /// Makes the leg's outro and arrival test the ones that count.
    #[inline(always)]
    fn activate_leg(&mut self) {
        let &mut Self { at, birth, own, draws, layout, .. } = self;
        let (core, leg) = split::<CoreColumns>(self.block, 0);
        let [reach, depth] = own.arrival_test(birth.impact_range.get(at), birth.is_at_point(at));
        core.reach.set(at, reach);
        core.depth.set(at, depth);
        let (is_idle, mut cue) =
            (own.has(Control::IS_LAST | Control::WAITS), L::splat(Mark::NEVER.0));
        if !is_idle.all() {
            cue = is_idle.select(cue, own.marks(draws).blend_at.0);
        }
        core.cue.set(at, cue);
        if let Some(ArcColumns::Ballistic(arc)) = ArcColumns::of(layout.key.driver, leg) {
            arc.drop_altitude_outro(at, is_idle);
        }
    }

    /// Of moves that ended at `fraction` of the tick. Gives the `wanted` lanes that go on.
    #[inline(always)]
    fn end_flights(&self, wanted: L::Mask, fraction: L, verdict: &mut Verdict) -> L::Mask {
        let (&Self { at, birth, newest, context, .. }, (driver, leg)) =
            (self, self.layout.newest_leg());
        let (core, is_last) = (view::<CoreColumns>(self.block, 0), newest.has(Control::IS_LAST));
        let is_down = wanted
            & driver.has_completed_arc(&self.block[leg..], at)
            & newest.has(Control::IS_LAST | Control::KEEPS_TIME);
        let (position, mut arrives) = (core.position.get(at), L::no_lanes());
        if is_down.any() {
            // An arc can end while the phase before it, with its own test, is still blending out.
            let test = newest.arrival_test(birth.impact_range.get(at), birth.is_at_point(at));
            arrives = is_down & is_within_reach(core, &newest, test, (position, fraction), context);
        }
        let lands = is_down & is_last & !arrives;
        let is_over = (is_last & core.ticks_left.get(at).is_le(L::zero()))
            | birth.age.get(at).is_ge(L::splat(context.plans.longest_flight as f32))
            | !context.bounds.contains(position);
        let flies = wanted & !arrives & !lands;
        verdict.arrivals |= at.bits(arrives);
        verdict.landings |= at.bits(lands);
        verdict.expiries |= at.bits(flies & is_over);
        flies & !is_over
    }

    /// Gives the `wanted` lanes whose blend is over.
    #[inline(always)]
    fn end_blends(&self, wanted: L::Mask, verdict: &mut Verdict) -> L::Mask {
        let (&Self { at, layout, .. }, leg) = (self, &self.block[Layout::LEG..]);
        let (core, mix) =
            (view::<CoreColumns>(self.block, 0), view::<MixColumns>(self.block, layout.mix));
        let is_over = wanted
            & (mix.progress.get(at).is_ge(L::one())
                | core.has_reached_cue(at)
                | layout.key.driver.has_completed_arc(leg, at)
                | layout.key.driver.has_reached_altitude(leg, at)
                // The incoming phase has timed out, which frees a blend in which neither moves.
                | core.ticks_left.get(at).is_le(L::zero()));
        if is_over.any() {
            let [next_pool, ..] = self.own.row(|it| bytemuck::must_cast(it.exits));
            verdict.pool.set_ints(at, next_pool.to_bits().plus(layout.key.probes.into()));
        }
        is_over
    }

    /// Gives the `wanted` lanes whose phase is over.
    #[inline(always)]
    fn end_phases(&mut self, wanted: L::Mask, verdict: &mut Verdict) -> L::Mask {
        let &mut Self { at, layout, own, draws, context, .. } = self;
        let (driver, (core, leg)) = (layout.key.driver, split::<CoreColumns>(self.block, 0));
        let (is_down, crossed) = (driver.has_completed_arc(leg, at), core.has_reached_cue(at));
        let is_at_altitude = driver.has_reached_altitude(leg, at);
        let is_due = is_down | crossed | is_at_altitude | core.ticks_left.get(at).is_le(L::zero());
        let is_over = wanted & is_due & !own.has(Control::IS_LAST);
        if !is_over.any() {
            return is_over;
        }

        // After a timeout a blend keeps its length, wherever that takes it.
        let marks = own.marks(draws);
        let by_outro = !is_down & marks.blend_at.exists() & (crossed | !is_at_altitude);
        let length = marks.blend_length(core.flown.get(at), core.gap_to_target(at).length());
        let mut length = by_outro.select(length, L::zero());
        if let Some(ArcColumns::Ballistic(arc)) = ArcColumns::of(driver, leg) {
            let by_altitude = is_over & !is_down & !by_outro;
            length = by_altitude.select(arc.blend_length.get(at), length);
            arc.start_altitude_blend(at, by_altitude);
            arc.drop_altitude_outro(at, is_over & by_outro);
        }
        let stop_at = (by_outro & crossed).select(marks.stop_at.0, L::splat(Mark::NEVER.0));
        core.cue.set_where(at, is_over, stop_at);

        let [next_pool, blend_pool, lead, _] = own.row(|it| bytemuck::must_cast(it.exits));
        let pool = length.is_lt(L::splat(SHORTEST_BLEND)).select(next_pool, blend_pool);
        verdict.pool.set_ints(at, pool.to_bits().plus(layout.key.probes.into()));
        verdict.thrust.phase.set_ints(at, own.places.ints(at).plus(1));
        verdict.thrust.speed.set(at, driver.speed_to_carry((core, leg), at, &context.plans.rows));
        verdict.mix.length.set(at, length);
        verdict.mix.lead.set(at, lead);
        is_over
    }
}

/// The lanes whose points pass an [arrival test](PhaseLanes::arrival_test), at fractions of the latest
/// tick. A target that is under the ground counts as on it.
#[inline(always)]
pub(crate) fn is_within_reach<L: Lanes>(
    core: &CoreColumns,
    phase: &PhaseLanes<L>,
    [reach, depth]: [L; 2],
    (point, fraction): (V3<L>, L),
    context: &Context,
) -> L::Mask {
    let (at, aim) = (phase.at, core.aim.get(phase.at));
    let before = context.targets.view_before().sight(at, &core.target, aim).position;
    let reach = reach + context.targets.view().sight(at, &core.target, aim).radius + TOLERANCE;
    let aim = aim.lerp(before, L::one() - fraction);
    let (gap, lifted) = (aim - point, lifted_onto_ground(at, aim, phase.places, context) - point);
    gap.with_z(gap.z * depth).length().is_le(reach)
        | lifted.with_z(lifted.z * depth).length().is_le(reach)
}
