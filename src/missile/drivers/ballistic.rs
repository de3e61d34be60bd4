//! Ballistic flight: an exact arc under gravity that lands at a set time.
//!
//! Each tick solves the arc anew from where the missile is. Undisturbed, that is the same arc;
//! after a blend or a lift over the ground, it is the one that still lands on the goal. If that
//! would be much faster than the arc that it set out on, it takes longer.

use super::common::{ArcAhead, DriverRows, Proposal, Start, ThrustColumns, View};
use crate::lanes::{At, Column, Lanes, Mask, V3};
use crate::missile::records::{
    Control, Draw, GOES_ON, LONGEST_STEP, Mark, Marks, PhaseRow, Rate, RowFlag, converted,
    outro_row,
};
use crate::model::limits::MAGNITUDE;
use crate::model::{Driver, Phase, Varied};
use crate::store::{record, view_mut};

pub(crate) const DEFAULT_GRAVITY: f32 = 9.8;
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

/// With no flight time and no speed, it goes on as a ballistic phase just before it did, or stands still.
pub(crate) fn plan(phase: &Phase, earlier: &[Phase], rate: Rate) -> DriverRows {
    let moves = |speed: &Varied| speed.base + speed.range > 0.0;
    let own_or_earlier = (earlier.iter().chain([phase]).zip(0..earlier.len() as u32 + 1))
        .filter(|(phase, _)| phase.driver == Some(Driver::Ballistic))
        .filter_map(|(phase, index)| Some((phase.speed.filter(moves)?, index)))
        .last();
    let limits = [phase.max_speed, phase.min_speed].into_iter().flatten().map(Varied::from);
    let speed = own_or_earlier.or(limits.filter(moves).map(|limit| (limit, 0)).next());
    // The ticks or the horizontal speed, and the phase whose draw that is.
    let timing = match phase.flight_time {
        Some(time) => {
            Some((converted(time, |it| it * rate.ticks_per_second), earlier.len() as u32))
        }
        None => speed.map(|(speed, index)| (converted(speed, |it| rate.per_tick(it)), index)),
    };
    let (reaims, keeps_time) =
        (phase.reaim == Some(true) && timing.is_some(), phase.flight_time.is_some());
    let (Varied { base, range }, counter) = timing.unwrap_or_default();
    let gravity = rate.per_tick_squared(phase.gravity.unwrap_or(DEFAULT_GRAVITY));
    let mut rows = DriverRows::default();
    rows.each_tick[0] = [reaims, reaims && !keeps_time, keeps_time, false].map(RowFlag::encode);
    rows.start[0] = [base, range, gravity, counter as f32];
    rows.start[1] = outro_row(phase.outro_altitude);
    rows
}

#[inline(always)]
fn ticks_to_cover<L: Lanes>(gap: V3<L>, ground_speed: L) -> L {
    let ticks = gap.flat_length().at_least(gap.z.abs() * STEEPEST) / ground_speed.nonzero();
    ticks.within(L::splat(SHORTEST_TICKS), L::splat(LONGEST_TICKS))
}

/// How long a body that is rising at some speed takes to come down by a height, or else to its top.
#[inline(always)]
pub(crate) fn time_to_fall<L: Lanes>(height: L, rise: L, gravity: L) -> L {
    let speed = (rise * rise + gravity * height * 2.0).at_least(L::zero()).sqrt();
    (rise + speed).at_least(L::zero()) / gravity.nonzero()
}

/// An arc is fastest at its lower end.
#[inline(always)]
fn top_speed<L: Lanes>(gap: V3<L>, ticks: L, gravity: L) -> L {
    let chord = gap * (L::one() / ticks);
    chord.with_z(chord.z.abs() + gravity.abs() * ticks * 0.5).length().at_most(L::splat(NO_LIMIT))
}

/// When an arc of `ticks` is at a fraction of its apex's height. The way up is measured from the start's
/// height, and the way down from the goal's.
#[inline(always)]
fn time_at<L: Lanes>(mark: Mark<L>, apex: L, ticks: L) -> L {
    let from_apex = (L::one() - mark.distance()).at_least(L::zero()).sqrt();
    apex + from_apex * mark.is_from_end().select(ticks - apex, -apex)
}

#[inline(always)]
fn speed_of<L: Lanes>(ground_speed: L, rise: L) -> L {
    (ground_speed * ground_speed + rise * rise).sqrt()
}

impl BallisticColumns {
    /// Starts arcs to `aim`, and gives their first speeds. `carried` is the horizontal speed of an arc
    /// just before, or 0.
    #[inline(always)]
    pub fn begin<L: Lanes>(&mut self, start: &Start<L>, mut aim: V3<L>, carried: L) -> L {
        let &Start { at, core, phase, draws, .. } = start;
        let [base, range, gravity, counter] = phase.row(|it| it.start[0]);
        let mut drawn = draws.draw([base, range], Draw::Speed, counter.whole().1);
        let falls = phase.has(Control::FALLS);
        if falls.any() {
            let (from, velocity) = (core.position.get(at), start.birth.facing.get(at));
            let ticks =
                time_to_fall(from.z - aim.z, velocity.z, gravity).at_most(L::splat(LONGEST_TICKS));
            let end = from + velocity * ticks;
            aim = falls.select3(end.with_z(end.z - gravity * 0.5 * ticks * ticks), aim);
            drawn = falls.select(ticks, drawn);
        }
        let (keeps_time, has_speed) =
            (phase.has(Control::KEEPS_TIME), (base + range).is_gt(L::zero()));
        let is_still = !keeps_time & !has_speed & carried.is_le(L::zero());

        let position = core.position.get(at);
        let (gap, time) =
            (aim - position, drawn.within(L::splat(SHORTEST_TICKS), L::splat(LONGEST_TICKS)));
        let speed = keeps_time.select(gap.flat_length() / time, has_speed.select(drawn, carried));
        let ticks = keeps_time.select(time, ticks_to_cover(gap, speed));
        let is_limited = speed.is_gt(L::zero()) & !keeps_time;
        let top = top_speed(gap, ticks, gravity).at_least(speed);
        let rise = is_still.select(L::zero(), gap.z / ticks + gravity * 0.5 * ticks);

        self.goal.set(at, is_still.select3(position, aim));
        self.ticks_left.set(at, is_still.select(L::splat(f32::MAX), ticks));
        self.gravity.set(at, is_still.select(L::zero(), gravity));
        self.ground_speed.set(at, speed);
        self.top_speed.set(at, is_limited.select(top, L::splat(NO_LIMIT)));
        self.cue_altitudes(start, rise);
        speed_of(speed, rise)
    }

    /// Turns the marks of any altitude outro into times.
    #[inline(always)]
    fn cue_altitudes<L: Lanes>(&mut self, &Start { at, phase, draws, .. }: &Start<L>, rise: L) {
        self.cue.set(at, L::splat(NO_CUE));
        self.stop_cue.set(at, L::zero());
        self.blend_length.set(at, L::zero());
        let row = phase.row(|it| it.start[1]);
        let has_outro = Mark(row[0]).exists();
        if !has_outro.any() {
            return;
        }
        let marks = Marks::draw(row, draws, Draw::OutroAltitude, phase.index);
        let (ticks, gravity, speed) =
            (self.ticks_left.get(at), self.gravity.get(at), self.ground_speed.get(at));
        let apex = (rise / gravity.nonzero()).within(L::zero(), ticks);
        let (first, last) =
            (time_at(marks.blend_at, apex, ticks), time_at(marks.stop_at, apex, ticks));
        let simpson = speed_of(speed, rise - gravity * first)
            + speed_of(speed, rise - gravity * (first * 0.5 + last * 0.5)) * 4.0
            + speed_of(speed, rise - gravity * last);
        self.blend_length.set_where(at, has_outro, (last - first) * simpson / L::splat(6.0));
        self.cue.set_where(at, has_outro, ticks - first);
        self.stop_cue.set_where(at, has_outro, ticks - last);
    }

    #[inline(always)]
    pub fn is_complete<L: Lanes>(&self, at: At<L>) -> L::Mask {
        self.ticks_left.get(at).is_le(L::zero())
    }

    #[inline(always)]
    pub fn has_reached_altitude<L: Lanes>(&self, at: At<L>) -> L::Mask {
        self.ticks_left.get(at).is_le(self.cue.get(at))
    }

    /// Has some lanes wait for the end of the altitude outro's blend instead of its start.
    #[inline(always)]
    pub fn start_altitude_blend<L: Lanes>(&mut self, at: At<L>, lanes: L::Mask) {
        let cue = self.has_reached_altitude(at).select(self.stop_cue.get(at), L::splat(NO_CUE));
        self.cue.set_where(at, lanes, cue);
    }

    #[inline(always)]
    pub fn drop_altitude_outro<L: Lanes>(&mut self, at: At<L>, lanes: L::Mask) {
        self.cue.set_where(at, lanes, L::splat(NO_CUE));
    }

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

#[inline(always)]
pub(super) fn fall<L: Lanes>(
    thrust: &mut ThrustColumns,
    own: &mut [Column],
    view: &View<L>,
) -> Proposal<L> {
    let &View { at, core, rows, .. } = view;
    let arc = view_mut::<BallisticColumns>(own, 0);
    let (position, pace) = (core.position.get(at), view.pace);
    let (mut goal, mut ticks) = (arc.goal.get(at), arc.ticks_left.get(at));
    let [reaims, retimes, ..] = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
    let reaims = RowFlag(reaims).is_set();
    if reaims.any() {
        let aim = core.aim.get(at);
        let by_speed = ticks_to_cover(aim - position, arc.ground_speed.get(at));
        ticks = RowFlag(retimes).is_set().select(by_speed, ticks);
        // In its last tick it must meet the target where that is by then.
        goal = reaims.select3(aim.lerp(view.target, (ticks / pace).at_most(L::one())), goal);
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

    let frame = core.frame.get(at);
    let frame = frame.turned_upright_to(motion.direction_or(frame.forward));
    let ends_at = lands.select((time / pace).at_most(L::one()), L::splat(GOES_ON));
    Proposal { motion, frame, ends_at, is_at_mark: ticks_left.is_le(arc.cue.get(at)) }
}
