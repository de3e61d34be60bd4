//! Ballistic flight: an exact arc under gravity that lands at a set time.
//!
//! Each tick solves the arc anew from where the missile is. Undisturbed, that is the same arc;
//! after a blend or a lift over the ground, it is the one that still lands on the goal. If that
//! would be much faster than the arc that it set out on, it takes longer.

use super::common::{ArcAhead, DriverContext, Start, Thrust, leg_of, turned};
use crate::lanes::{At, Column, Lanes, Mask, V3, each_at, kernel};
use crate::missile::records::{
    Draw, DriverRow, GOES_ON, LONGEST_STEP, Mark, Marks, PhaseRow, Rate, RowFlag, Step, converted,
};
use crate::model::limits::MAGNITUDE;
use crate::model::{Driver, Outro, Phase, Varied};
use crate::store::{Page, record, view_mut};

const DEFAULT_GRAVITY: f32 = 9.8;
/// A horizontal speed says nothing about a shot straight up, so a height counts as at least this
/// share of itself in distance.
const STEEPEST: f32 = 0.1;
const SHORTEST_TICKS: f32 = 1.0e-3;
const LONGEST_TICKS: f32 = 1.0e7;
/// No arc ever has so few ticks left.
const NO_CUE: f32 = -1.0;
const NO_LIMIT: f32 = MAGNITUDE * MAGNITUDE;

fn no_limit() -> f32 {
    NO_LIMIT
}

#[derive(Clone, Debug)]
enum Timing {
    Ticks(Varied),
    /// The horizontal speed, and the phase whose draw it is.
    Speed(Varied, u32),
    /// Nothing says how fast: it goes on as a ballistic phase just before it did, or stands still.
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct BallisticPlan {
    timing: Timing,
    gravity: f32,
    outro_altitude: Option<Outro>,
}

record! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Ballistic / BallisticColumns {
        goal: V3,
        ticks_left: f32,
        gravity: f32,
        ground_speed: f32,
        /// The greatest speed of the undisturbed arc. A set time has no limit, unless the ground is in
        /// the way.
        #[serde(default = "no_limit")]
        top_speed: f32,
        /// The value of `ticks_left` at the altitude mark that it waits for.
        cue: f32,
        /// The same for the end of the altitude blend, and that blend's length.
        stop_cue: f32,
        blend_length: f32,
    }
}

pub(crate) fn plan(phase: &Phase, earlier: &[Phase], rate: Rate) -> (BallisticPlan, DriverRow) {
    let moves = |speed: &Varied| speed.base + speed.range > 0.0;
    let own_or_earlier = (earlier.iter().chain([phase]).zip(0..earlier.len() as u32 + 1))
        .filter(|(phase, _)| phase.driver == Some(Driver::Ballistic))
        .filter_map(|(phase, index)| Some((phase.speed.filter(moves)?, index)))
        .last();
    let limits = [phase.max_speed, phase.min_speed].into_iter().flatten().map(Varied::from);
    let speed = own_or_earlier.or(limits.filter(moves).map(|limit| (limit, 0)).next());
    let timing = match (phase.flight_time, speed) {
        (Some(time), _) => Timing::Ticks(converted(time, |time| time * rate.ticks_per_second)),
        (_, Some((speed, index))) => Timing::Speed(converted(speed, |v| rate.per_tick(v)), index),
        _ => Timing::Unknown,
    };
    let reaims = phase.reaim == Some(true) && !matches!(timing, Timing::Unknown);
    let retimes = reaims && matches!(timing, Timing::Speed(..));
    let gravity = rate.per_tick_squared(phase.gravity.unwrap_or(DEFAULT_GRAVITY));
    let plan = BallisticPlan { timing, gravity, outro_altitude: phase.outro_altitude };
    let flags = [reaims, retimes, plan.keeps_time(), false].map(RowFlag::encode);
    (plan, [flags, [0.0; 4], [0.0; 4]])
}

#[inline(always)]
fn ticks_to_cover<L: Lanes>(gap: V3<L>, ground_speed: L) -> L {
    let ticks = gap.flat_length().at_least(gap.z.abs() * STEEPEST) / ground_speed.nonzero();
    ticks.within(L::splat(SHORTEST_TICKS), L::splat(LONGEST_TICKS))
}

/// An arc is fastest at its lower end.
#[inline(always)]
fn top_speed<L: Lanes>(gap: V3<L>, ticks: L, gravity: L) -> L {
    let chord = gap * (L::one() / ticks);
    chord.with_z(chord.z.abs() + gravity.abs() * ticks * 0.5).length().at_most(L::splat(NO_LIMIT))
}

impl BallisticPlan {
    pub fn keeps_time(&self) -> bool {
        matches!(self.timing, Timing::Ticks(_))
    }

    pub fn begin(
        &self,
        start: &Start,
        before: Option<&Ballistic>,
        thrust: &mut Thrust,
    ) -> Ballistic {
        let (goal, gap) = (start.core.aim, start.core.aim - start.core.position);
        let mut arc = Ballistic { goal, gravity: self.gravity, cue: NO_CUE, ..Default::default() };
        let by_speed = |speed: f32| (ticks_to_cover(gap, speed), speed);
        (arc.ticks_left, arc.ground_speed) = match (&self.timing, before) {
            (Timing::Ticks(ticks), _) => {
                let ticks = start.rng.draw(*ticks, Draw::FlightTime, start.index);
                let ticks = ticks.within(SHORTEST_TICKS, LONGEST_TICKS);
                (ticks, gap.flat_length() / ticks)
            }
            (Timing::Speed(speed, index), _) => {
                by_speed(start.rng.draw(*speed, Draw::Speed, *index))
            }
            (Timing::Unknown, Some(before)) if before.ground_speed > 0.0 => {
                by_speed(before.ground_speed)
            }
            (Timing::Unknown, _) => {
                (arc.goal, arc.gravity) = (start.core.position, 0.0);
                (f32::MAX, 0.0)
            }
        };
        let is_limited = arc.ground_speed > 0.0 && !self.keeps_time();
        arc.top_speed = match is_limited {
            true => top_speed(gap, arc.ticks_left, arc.gravity).at_least(arc.ground_speed),
            false => NO_LIMIT,
        };
        let rise = gap.z / arc.ticks_left + 0.5 * arc.gravity * arc.ticks_left;
        thrust.speed = V3::new(arc.ground_speed, 0.0, rise).length();
        if let Some(outro) = &self.outro_altitude {
            arc.cue_altitudes(
                Marks::draw(outro, start.rng, Draw::OutroAltitude, start.index),
                rise,
            );
        }
        arc
    }
}

impl Ballistic {
    /// Turns fractions of the apex height into times. The way up is measured from the start's
    /// height, and the way down from the goal's.
    fn cue_altitudes(&mut self, marks: Marks, rise: f32) {
        let apex = (rise / self.gravity.nonzero()).within(0.0, self.ticks_left);
        let time_at = |mark: Mark| {
            let from_apex = (1.0 - mark.distance()).at_least(0.0).sqrt();
            apex + from_apex * if mark.is_from_end() { self.ticks_left - apex } else { -apex }
        };
        let (blend_at, stop_at) = (time_at(marks.blend_at), time_at(marks.stop_at));
        let speed_at = |time| V3::new(self.ground_speed, 0.0, rise - self.gravity * time).length();
        let simpson =
            speed_at(blend_at) + 4.0 * speed_at(0.5 * (blend_at + stop_at)) + speed_at(stop_at);
        self.blend_length = (stop_at - blend_at) * simpson / 6.0;
        (self.cue, self.stop_cue) = (self.ticks_left - blend_at, self.ticks_left - stop_at);
    }

    pub fn ahead(&self, position: V3) -> ArcAhead<f32> {
        ahead(self.goal - position, self.ticks_left, self.gravity)
    }

    pub fn is_complete(&self) -> bool {
        self.ticks_left <= 0.0
    }

    pub fn has_reached_altitude(&self) -> bool {
        self.ticks_left <= self.cue
    }

    /// Gives the length of the altitude outro's blend, and waits for the end of that instead.
    pub fn start_altitude_blend(&mut self) -> f32 {
        self.cue = if self.has_reached_altitude() { self.stop_cue } else { NO_CUE };
        self.blend_length
    }

    pub fn drop_altitude_outro(&mut self) {
        self.cue = NO_CUE;
    }
}

impl BallisticColumns {
    #[inline(always)]
    pub fn ahead<L: Lanes>(&self, at: At<L>, position: V3<L>) -> ArcAhead<L> {
        ahead(self.goal.get(at) - position, self.ticks_left.get(at), self.gravity.get(at))
    }

    /// The lanes with a set time, and where their targets will be from their goals as that runs out.
    /// The targets are at `aim` as this tick ends, and the step takes `span` of it.
    #[inline(always)]
    pub fn miss_on_time<L: Lanes>(
        &self,
        at: At<L>,
        (phase, rows): (&Column, &[PhaseRow]),
        [aim, drift]: [V3<L>; 2],
        span: L,
    ) -> (L::Mask, V3<L>) {
        let [reaims, _, keeps_time, _] = at.look_up(phase, rows, |row| row.driver[0]);
        let miss = aim + drift * (self.ticks_left.get(at) + span - 1.0) - self.goal.get(at);
        (RowFlag(keeps_time).is_set(), RowFlag(reaims).is_set().select3(V3::zero(), miss))
    }

    #[inline(always)]
    pub fn greatest_speed<L: Lanes>(&self, at: At<L>) -> L {
        self.top_speed.get(at) * LONGEST_STEP
    }

    /// Holds the `wanted` lanes to the arcs that they were on at `start`, before this tick's step.
    #[inline(always)]
    pub fn limit_speed<L: Lanes>(&mut self, at: At<L>, wanted: L::Mask, start: V3<L>, pace: L) {
        let (old, ticks) = (self.top_speed.get(at), self.ticks_left.get(at) + pace);
        let new = top_speed(self.goal.get(at) - start, ticks, self.gravity.get(at));
        self.top_speed.set(at, (wanted & old.is_ge(L::splat(NO_LIMIT))).select(new, old));
    }

    #[inline(always)]
    pub fn put_off_landing<L: Lanes>(&mut self, at: At<L>, wanted: L::Mask) {
        let ticks = self.ticks_left.get(at);
        self.ticks_left.set(at, wanted.select(ticks.at_least(L::splat(SHORTEST_TICKS)), ticks));
    }

    /// The share of a step of this `time` at which the altitude mark was crossed, or else `never`.
    #[inline(always)]
    pub fn altitude_crossing<L: Lanes>(&self, at: At<L>, time: L, never: L) -> L {
        let since = self.cue.get(at) - self.ticks_left.get(at);
        since
            .is_ge(L::zero())
            .select((L::one() - since / time.nonzero()).at_least(L::zero()), never)
    }
}

/// Measures the arc by two chords, which meet halfway through its time.
#[inline(always)]
fn ahead<L: Lanes>(to_goal: V3<L>, ticks: L, gravity: L) -> ArcAhead<L> {
    let bulge = (gravity * ticks * ticks * 0.25).abs().at_most(L::splat(MAGNITUDE));
    let (up, down) = (to_goal.with_z(to_goal.z + bulge), to_goal.with_z(to_goal.z - bulge));
    ArcAhead { to_goal, length: (up.length() + down.length()) * 0.5 }
}

kernel! {
    pub(crate) fn ballistic(page: &mut Page, leg: usize, context: &DriverContext, steps: &mut [Step]) = fall
}

#[inline(always)]
fn fall<L: Lanes>(page: &mut Page, leg: usize, context: &DriverContext, steps: &mut [Step]) {
    let rows = context.rows;
    for (block, step) in page.blocks().zip(steps) {
        let (core, thrust, own) = leg_of(block, leg);
        let arc = view_mut::<BallisticColumns>(own, 0);
        for at in each_at::<L>() {
            let (position, pace) = (core.position.get(at), core.pace.get(at));
            let (mut goal, mut ticks) = (arc.goal.get(at), arc.ticks_left.get(at));
            let [reaims, retimes, ..] = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
            let reaims = RowFlag(reaims).is_set();
            if reaims.any() {
                let aim = core.aim.get(at);
                let by_speed = ticks_to_cover(aim - position, arc.ground_speed.get(at));
                ticks = RowFlag(retimes).is_set().select(by_speed, ticks);
                // In its last tick it must meet the target where that is by then.
                let next = context.targets.view().sight(at, &core.target, aim).position;
                goal = reaims.select3(aim.lerp(next, (ticks / pace).at_most(L::one())), goal);
                arc.goal.set(at, goal);
                arc.top_speed.set(at, reaims.select(L::splat(NO_LIMIT), arc.top_speed.get(at)));
            }
            let (gap, greatest) = (goal - position, arc.greatest_speed(at));
            let is_late = gap.length_squared().is_gt(greatest * ticks * (greatest * ticks));
            if is_late.any() {
                let needed = (gap.length() / greatest.nonzero()).at_most(L::splat(LONGEST_TICKS));
                ticks = is_late.select(needed, ticks);
            }

            let lands = ticks.is_le(pace + SHORTEST_TICKS);
            let time = lands.select(ticks, pace);
            let ticks_left = ticks - time;
            let chord = gap * lands.select(L::one(), time / ticks);
            let motion = chord.with_z(chord.z + arc.gravity.get(at) * 0.5 * time * ticks_left);
            arc.ticks_left.set(at, ticks_left);
            thrust.speed.set(at, (motion.length() / time.nonzero()).at_most(arc.top_speed.get(at)));

            let frame = core.frames[context.frame_before & 1].get(at);
            let frame = frame.turned_upright_to(motion.direction_or(frame.forward));
            let ends_at = lands.select((time / pace).at_most(L::one()), L::splat(GOES_ON));
            step.propose(at, motion, ends_at);
            turned(core, step, leg, context).set(at, frame);
            step.alerts |= at.bits(ticks_left.is_le(arc.cue.get(at)));
        }
    }
}
