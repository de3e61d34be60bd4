//! Keeps missiles' core paths off the ground.

use super::arrival::{TOLERANCE, approach, arrives_on_time};
use super::courses::Courses;
use super::steering::{Course, GENTLE, Margin, Steered};
use crate::lanes::{At, Column, Lanes, Mask, V3, kernel};
use crate::missile::drivers::{ArcColumns, ThrustColumns};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{
    ClearanceColumns, CoreColumns, Deflection, GOES_ON, GroundMode, GroundTest, LONGEST_STEP,
    Probe, ProbeColumns, Step,
};
use crate::space::Terrain;
use crate::store::{LaneSet, Page, view, view_mut};

kernel! {
    /// Steers the steps that would pass too near the ground.
    pub(crate) fn clearance(
        page: &mut Page,
        layout: &Layout,
        offset: usize,
        terrain: &Terrain,
        context: &Context,
        scratch: (&mut [Step], &mut Courses),
    ) = clear_page
}

#[inline(always)]
fn clear_page<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    offset: usize,
    terrain: &Terrain,
    context: &Context,
    (steps, courses): (&mut [Step], &mut Courses),
) {
    let (mut low, mut steered) = (LaneSet::default(), LaneSet::default());
    for (index, at) in page.vectors::<L>() {
        let (block, step) = (page.block(index), &mut steps[index]);
        low.insert(index, at.bits(test_against_ceiling(block, layout, at, terrain, context, step)));
        let state = view_mut::<ClearanceColumns>(block, offset);
        steered.insert(index, at.bits(Deflection(state.deflection.get(at)).is_present()));
        step.ground_test.held.set(at, state.held.get(at));
        state.held.set(at, step.ground_test.row[0].get(at));
    }
    for (index, at) in low.vectors::<L>() {
        let is_low = test_against_slope(page.block(index), at, terrain, context, &mut steps[index]);
        steered.insert(index, at.bits(is_low));
    }
    let mut strike = LaneSet::default();
    courses.clear();
    for (index, at) in steered.vectors::<L>() {
        let (block, step) = (page.block(index), &mut steps[index]);
        let deflection = Deflection(view::<ClearanceColumns>(block, offset).deflection.get(at));
        let (course, strikes) = course_of(block, layout, at, deflection, context, step);
        courses.push(at.mask(steered.lanes_in(index)), &course);
        strike.insert(index, at.bits(strikes));
        step.ground_test.held.set(at, course.margin.held);
    }
    courses.steer::<L>(true, terrain, context.plans.steering);
    for (index, at) in steered.vectors::<L>() {
        let lanes = [at.mask(steered.lanes_in(index)), at.mask(strike.lanes_in(index))];
        let outcome = (courses.pop(lanes[0]), lanes);
        take_course(page.block(index), (layout, offset), at, outcome, terrain, &mut steps[index]);
    }
}

/// Gives the lanes that may come too near the highest ground around them.
#[inline(always)]
fn test_against_ceiling<L: Lanes>(
    block: &[Column],
    layout: &Layout,
    at: At<L>,
    terrain: &Terrain,
    context: &Context,
    step: &mut Step,
) -> L::Mask {
    let (core, thrust) = (view::<CoreColumns>(block, 0), view::<ThrustColumns>(block, Layout::LEG));
    let rates = context.plans.steering;
    let [clearance, lookahead, acceleration, mode] =
        at.look_up(&thrust.phase, &context.plans.rows, |row| row.clearance);
    let mut mode = GroundMode(mode);
    if let Some(offset) = layout.probe {
        let flags = &view::<ProbeColumns>(block, offset).flags;
        mode = mode.unless_stopped(at.flagged(flags, Probe::HITS_TERRAIN), clearance);
    }
    let (start, motion) = (core.position.get(at), step.motion.get(at));
    let GroundTest { is_low, steepest, row, .. } = &mut step.ground_test;
    row[0].set(at, mode.heeds_ground().select(clearance, L::zero()));
    row[1].set(at, lookahead);
    row[2].set(at, acceleration);
    row[3].set(at, mode.0);
    if layout.key.has_overlays() {
        step.result.stride.set(at, motion.length());
    }

    let lowest = start.z + motion.z.at_most(L::zero()) * rates.flare_ticks - clearance;
    let mut low = mode.heeds_ground() & lowest.is_le(L::splat(terrain.highest()));
    if low.any() {
        let flat = motion.flat_length();
        let radius = (flat * rates.sight_ticks).at_least(flat + lookahead) * 0.5;
        let radius = low.select(radius, L::zero());
        let middle = start + motion * (radius / flat.nonzero());
        let [ceiling, slope] = terrain.highest_and_steepest(middle.x, middle.y, radius);
        low = low & lowest.is_le(ceiling);
        steepest.set(at, slope);
        // Overlays look at the ground from higher up.
        let is_near =
            if layout.key.has_overlays() { (lowest - flat * 6.0).is_le(ceiling) } else { low };
        if context.exceeds_cache() && is_near.any() {
            let end = is_near.select3(start + motion, V3::zero());
            terrain.prefetch_heights(end.x, end.y);
        }
    }
    is_low.set(at, low.select(L::one(), L::zero()));
    low
}

/// Gives those of them that the steepest slope around could bring too near the ground, from its height
/// at the end of their step. Few are left.
#[inline(always)]
fn test_against_slope<L: Lanes>(
    block: &[Column],
    at: At<L>,
    terrain: &Terrain,
    context: &Context,
    step: &mut Step,
) -> L::Mask {
    let (start, motion) = (view::<CoreColumns>(block, 0).position.get(at), step.motion.get(at));
    let (GroundTest { is_low, steepest, row, .. }, rates) =
        (&mut step.ground_test, context.plans.steering);
    let (low, steepest, end) = (is_low.get(at).is_gt(L::zero()), steepest.get(at), start + motion);
    let ticks = steepest
        .is_gt(L::splat(GENTLE))
        .select(L::splat(rates.sight_ticks), L::splat(rates.flare_ticks));
    let run = (motion.flat_length() * (ticks - 1.0)).at_least(row[1].get(at));
    let lowest = start.z + motion.z.at_most(L::zero()) * rates.flare_ticks - row[0].get(at);
    let low = low & lowest.is_le(terrain.height_for(low, end.x, end.y) + steepest * run);
    is_low.set(at, low.select(L::one(), L::zero()));
    low
}

#[inline(always)]
fn take_course<L: Lanes>(
    block: &mut [Column],
    (layout, offset): (&Layout, usize),
    at: At<L>,
    (steered, [is_steered, strikes]): (Steered<L>, [L::Mask; 2]),
    terrain: &Terrain,
    step: &mut Step,
) {
    let GroundTest { is_low, row, held, .. } = &step.ground_test;
    let (is_low, clearance) = (is_low.get(at).is_gt(L::zero()), row[0].get(at));
    let start = view::<CoreColumns>(block, 0).position.get(at);
    // The arrival test cuts a step that strikes, and the ending is lifted onto the ground.
    let stands = !is_steered | (strikes & !steered.is_cut_short);
    step.motion.set(at, stands.select3(step.motion.get(at), steered.motion));

    let state = view_mut::<ClearanceColumns>(block, offset);
    let gained = held.get(at).at_least(steered.altitude).at_most(clearance);
    state.held.set(at, is_low.select(gained, clearance));
    state.deflection.set(at, steered.deflection.0);

    let strays = steered.deflection.is_present() | steered.is_cut_short;
    if strays.any() {
        let (ends_at, pace) = (step.ends_at.get(at), layout.pace(&block[Layout::LEG..], at));
        step.ends_at.set(at, steered.is_cut_short.select(L::splat(GOES_ON), ends_at));
        let held =
            (is_low & GroundMode(row[3].get(at)).holds_near_target()).select(clearance, L::zero());
        for (driver, leg) in layout.legs().into_iter().flatten() {
            let Some(mut arc) = ArcColumns::of(driver, &mut block[leg..]) else { continue };
            let goal = arc.goal().get(at);
            let ground = terrain.height_for(strays, goal.x, goal.y);
            arc.goal().z.set(at, strays.select(goal.z.at_least(ground + held), goal.z));
            arc.stray(at, strays, steered.is_cut_short, start, pace);
        }
    }
}

/// Also gives the lanes that strike their targets, whose courses end where they do so.
#[inline(always)]
fn course_of<L: Lanes>(
    block: &mut [Column],
    layout: &Layout,
    at: At<L>,
    deflection: Deflection<L>,
    context: &Context,
    step: &Step,
) -> (Course<L>, L::Mask) {
    let (core, GroundTest { is_low, steepest, row, held }) =
        (view::<CoreColumns>(block, 0), &step.ground_test);
    let (start, mut motion, aim) = (core.position.get(at), step.motion.get(at), core.aim.get(at));
    let (is_first, pace) =
        (core.flown.get(at).is_le(L::zero()), layout.pace(&block[Layout::LEG..], at));
    let holds_near_goal = GroundMode(row[3].get(at)).holds_near_target();
    let (target, reach) = (step.target.get(at), step.reach.get(at));
    let approach = approach(core, at, step, start - aim, target - aim);
    let mut strikes = approach.miss(reach + TOLERANCE).is_le(L::zero()) & !holds_near_goal;
    if strikes.any() {
        let target = [target, target - aim];
        strikes = strikes & !arrives_on_time(block, layout, at, context, step, (target, reach));
        motion = strikes.select3(motion * approach.entry(reach), motion);
    }

    let (mut goal, mut longest) = (target, step.motion.get(at).length() * LONGEST_STEP);
    let (driver, leg) = layout.newest_leg();
    if let Some(mut arc) = ArcColumns::of(driver, &mut block[leg..]) {
        goal = arc.goal().get(at);
        if layout.key.incoming.is_none() {
            longest = longest.at_most(arc.greatest_speed(at) * pace);
        }
    }

    let (gap, flat) = (goal - start, motion.flat_length());
    let ticks_squared = (gap.flat().length_squared() / (flat * flat).nonzero())
        .at_most(gap.length_squared() / motion.length_squared().nonzero());
    let is_leaving = gap.flat().dot(motion).is_lt(L::zero());
    let clearance = strikes.select(L::zero(), row[0].get(at));
    let course = Course {
        start,
        motion,
        is_low: is_low.get(at).is_gt(L::zero()),
        steepest: steepest.get(at),
        deflection,
        is_first,
        is_last: strikes | step.ends_at.get(at).is_le(L::one()),
        ticks_to_goal: is_leaving.select(L::splat(f32::MAX), ticks_squared).sqrt(),
        longest,
        is_core: true,
        margin: Margin {
            clearance,
            held: (held.get(at) + flat).at_most(clearance),
            lookahead: row[1].get(at),
            acceleration: row[2].get(at),
            holds_near_goal,
            to_goal: (gap - motion).flat_length(),
        },
    };
    (course, strikes)
}
