//! A guess, phase by phase, at the distances flown over the rest of a flight.

use crate::lanes::{Column, Ints, Lanes, Mask, V3};
use crate::missile::drivers::{ArcAhead, DriverKind, ThrustColumns};
use crate::missile::records::{Control, CoreColumns, Draws, PhaseLanes};
use crate::space::Targets;
use crate::store::view;

/// Some missiles between two ticks, as their overlays see them.
pub(crate) struct Flight<'a, L: Lanes> {
    pub core: &'a CoreColumns,
    /// Their legs; during a blend, the outgoing ones.
    pub driver: DriverKind,
    pub leg: &'a [Column],
    pub phase: PhaseLanes<'a, L>,
    pub draws: Draws<L>,
    pub targets: &'a Targets,
}

pub(super) struct Forecast<'a, L: Lanes> {
    flight: &'a Flight<'a, L>,
    /// Whether the next phase to be guessed at is the one in progress.
    is_current: bool,
    flown: L,
    speed: L,
    /// The distance flown at arrival, which is `reach` short of the target's centre.
    pub finish: L,
    reach: L,
    /// The same as `finish` by a flat test, and whether a later phase's has brought that forward.
    flat_finish: L,
    pub is_flattened: L::Mask,
}

/// The share of a straight way to a target that is out of reach by a flat test.
#[inline(always)]
fn share_out_of_flat_reach<L: Lanes>(gap: V3<L>, reach: L) -> L {
    (L::one() - reach / gap.flat_length().nonzero()).at_least(L::zero())
}

impl<'a, L: Lanes> Forecast<'a, L> {
    #[inline(always)]
    pub fn new(flight: &'a Flight<'a, L>) -> Self {
        let (&Flight { core, driver, leg, targets, .. }, at) = (flight, flight.phase.at);
        let radius = targets.view().sight(at, &core.target, V3::zero()).radius;
        let (gap, reach) =
            (core.gap_to_target(at), core.reach.get(at).at_least(L::zero()) + radius);
        let (flown, depth) = (core.flown.get(at), core.depth.get(at));
        let mut left = (gap.with_z(gap.z * depth).length() - reach).at_least(L::zero());
        if let Some(arc) = ArcAhead::of(driver, leg, at, core.position.get(at)) {
            left = arc.path_left(left, depth);
        }
        Self {
            flight,
            is_current: true,
            flown,
            speed: view::<ThrustColumns>(leg, 0).speed.get(at),
            finish: flown + left,
            reach,
            flat_finish: flown + (left + reach) * share_out_of_flat_reach(gap, reach),
            is_flattened: L::no_lanes(),
        }
    }

    /// Where the next phase starts and ends, and the length of a step in it.
    #[inline(always)]
    pub fn next(&mut self, phase: &PhaseLanes<L>) -> [L; 3] {
        let (&Flight { core, driver, leg, draws, .. }, at) = (self.flight, phase.at);
        let (start, is_current) = (self.flown, std::mem::replace(&mut self.is_current, false));
        let (never, [speed, _, gain, _]) = (L::splat(f32::INFINITY), phase.row(|it| it.thrust));
        if !is_current {
            let is_at_point = core.target.ints(at).is_eq(L::Ints::repeat(Targets::FIXED_POINT));
            let flattens = core.depth.get(at).is_gt(L::zero()) & phase.tests_flat(is_at_point);
            let sooner = self.finish.at_most(self.flat_finish.at_least(start));
            self.finish = flattens.select(sooner, self.finish);
            self.is_flattened = self.is_flattened | flattens;
            self.speed = phase.has(Control::SETS_SPEED).select(speed, self.speed);
        }

        let (marks, at_centre) = (phase.marks(draws), self.finish + self.reach);
        let middle = (marks.blend_at.along(at_centre) + marks.stop_at.along(at_centre)) * 0.5;
        let mut end = phase.has(Control::WAITS).select(never, middle);
        let ([least, greatest, ..], is_timed) =
            (phase.row(|it| it.limits), phase.timeout.is_lt(never));
        let ticks = if is_current { core.ticks_left.get(at) } else { phase.timeout };
        let speed = (self.speed + gain * 0.5 * ticks).within(least, greatest);
        self.speed = is_timed.select(speed, self.speed);
        end = is_timed.select(end.at_most(start + speed * ticks), end).at_least(start);

        let (is_last, ends) = (phase.has(Control::IS_LAST), end.is_lt(never));
        let mut outlasts = phase.has(Control::NEVER_ARRIVES) & ends;
        let mut finish =
            outlasts.select(is_last.select(end, self.finish.at_least(end)), self.finish);
        if is_current && let Some(direction) = driver.throw_direction(leg, at) {
            let (is_thrown, gap) =
                (ends & !is_last, core.gap_to_target(at) - direction * (end - start));
            let distance = gap.length();
            finish = is_thrown.select(end + (distance - self.reach).at_least(L::zero()), finish);
            let flat_finish = end + distance * share_out_of_flat_reach(gap, self.reach);
            self.flat_finish = is_thrown.select(flat_finish, self.flat_finish);
            outlasts = outlasts | is_thrown;
        }
        (self.finish, self.flown) = (finish, outlasts.select(end, end.at_most(finish)));
        [start, self.flown, self.speed.at_most(greatest)]
    }
}
