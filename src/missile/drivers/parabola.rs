//! A fixed arc, travelled at any speed.
//!
//! The arc's parameter grows by 1 from start to goal and is 0 at the apex. At parameter `u` the
//! missile is `run * u` from the apex in the plane and `drop * u^2` below it.

use super::common::{ArcAhead, DriverRows, Proposal, Start, ThrustColumns, View};
use crate::lanes::{At, Column, Lanes, Mask, V3};
use crate::missile::records::{Draw, GOES_ON, Rate, RowFlag, speed_limits};
use crate::model::Phase;
use crate::store::{record, view_mut};

/// How many times its speed a missile may go, to get back to its arc after a blend or a detour.
const CATCHING_UP: f32 = 1.04;
/// What is left of the parameter while a missile has yet to reach its goal.
const LEAST_REST: f32 = 1.0e-5;

record! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Parabola / ParabolaColumns {
        goal: V3,
        run: f32,
        drop: f32,
        parameter: f32,
        last_parameter: f32,
        /// The distance travelled along the arc, and the distances at which stretches change.
        along: f32,
        ascent_from: f32,
        apex_from: f32,
        descent_from: f32,
        land_from: f32,
    }
}

pub(crate) fn plan(phase: &Phase, rate: Rate) -> DriverRows {
    let [least, greatest] = speed_limits(phase, rate);
    let gains = phase.arc_accelerations.unwrap_or_default();
    let upright = RowFlag::encode(phase.arc_upright == Some(true));
    let each_tick = [
        [least, greatest, upright, rate.per_tick_squared(gains.land)],
        [gains.launch, gains.ascent, gains.apex, gains.descent].map(|a| rate.per_tick_squared(a)),
        [0.0; 4],
    ];
    let height = phase.arc_height.unwrap_or_default();
    let stretches = phase.arc_stretches.unwrap_or_default();
    let mut rows = DriverRows { each_tick, ..DriverRows::default() };
    rows.start[0] = [height.base, height.range, 0.0, 0.0];
    rows.start[1] = [stretches.launch, stretches.before_apex, stretches.after_apex, stretches.land];
    rows
}

/// The arc's length, by four-point Gauss-Legendre quadrature. The closed form needs a logarithm.
#[inline(always)]
fn length_from_apex<L: Lanes>(run: L, drop: L, parameter: L) -> L {
    const NODES: [(f32, f32); 4] = [
        (0.069_431_84, 0.173_927_42),
        (0.330_009_5, 0.326_072_57),
        (0.669_990_5, 0.326_072_57),
        (0.930_568_16, 0.173_927_42),
    ];
    let mut sum = L::zero();
    for (node, weight) in NODES {
        let climb = drop * 2.0 * parameter * node;
        sum = sum + (run * run + climb * climb).sqrt() * weight;
    }
    parameter * sum
}

#[inline(always)]
pub(super) fn follow<L: Lanes>(
    thrust: &mut ThrustColumns,
    own: &mut [Column],
    view: &View<L>,
) -> Proposal<L> {
    let &View { at, core, rows, .. } = view;
    let arc = view_mut::<ParabolaColumns>(own, 0);
    let [least, greatest, upright, land] = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
    let gain = arc.stretch_gain(at, at.look_up(&thrust.phase, rows, |row| row.driver[1]), land);
    let distance = thrust.accelerate(at, Some(gain), least, greatest) * view.pace;
    arc.along.set(at, arc.along.get(at) + distance);

    let shape = arc.shape(at);
    let last = arc.last_parameter.get(at);
    let rest = last - shape.from;
    let rest_length = shape.length(rest);
    let advance = shape.advance_for(distance).at_most(rest);
    let mut lands = rest_length.is_le(distance) | (shape.from + advance).is_ge(last);
    let advance = lands.select(rest, advance);
    let mut parameter = lands.select(last, shape.from + advance);

    // Aiming from where it really is spreads any disturbance over the rest of the arc.
    let gap = arc.goal.get(at) - core.position.get(at);
    let chord = gap * (advance / rest.nonzero());
    let mut motion = chord.with_z(chord.z + shape.drop * advance * (rest - advance));
    let (length, longest) = (motion.length(), distance * CATCHING_UP);
    let is_too_long = length.is_gt(longest);
    if is_too_long.any() {
        let share = longest / length.nonzero();
        let reached = (shape.from + advance * share).at_most(last - LEAST_REST);
        motion = is_too_long.select3(motion * share, motion);
        parameter = is_too_long.select(reached, parameter);
        lands = lands & !is_too_long;
    }
    arc.parameter.set(at, parameter);

    let frame = core.frame.get(at);
    let level = frame.forward.flat().direction_or(V3::splat(V3::X));
    let upright = RowFlag(upright).is_set();
    let nose = upright.select3(gap.flat(), motion);
    let nose = nose.direction_or(upright.select3(level, frame.forward));
    let share = (rest_length.at_least(length) / distance.nonzero()).at_most(L::one());
    let ends_at = lands.select(share, L::splat(GOES_ON));
    Proposal { ends_at, ..Proposal::new(motion, frame.turned_upright_to(nose)) }
}

impl ParabolaColumns {
    /// Starts arcs to `aim`, and gives their lengths.
    #[inline(always)]
    pub fn begin<L: Lanes>(
        &mut self,
        &Start { at, core, phase, draws, .. }: &Start<L>,
        aim: V3<L>,
    ) -> L {
        let ([height, range, ..], gap) = (phase.row(|it| it.start[0]), aim - core.position.get(at));
        let top = gap.z.at_least(L::zero()) + draws.draw_nth([height, range], Draw::ArcHeight, 0);
        let (up, down) = (top.sqrt(), (top - gap.z).at_least(L::zero()).sqrt());
        let (run, drop) = (gap.flat_length(), (up + down) * (up + down));
        let ascent = drop.is_gt(L::zero()).select(up / (up + down), L::splat(0.5));
        let apex = length_from_apex(run, drop, ascent);
        let length = apex + length_from_apex(run, drop, L::one() - ascent);

        let [launch, before_apex, after_apex, land] = phase.row(|it| it.start[1]);
        self.goal.set(at, aim);
        self.run.set(at, run);
        self.drop.set(at, drop);
        self.parameter.set(at, -ascent);
        self.last_parameter.set(at, L::one() - ascent);
        self.along.set(at, L::zero());
        self.ascent_from.set(at, launch);
        self.apex_from.set(at, apex - before_apex);
        self.descent_from.set(at, apex + after_apex);
        self.land_from.set(at, length - land);
        length
    }

    #[inline(always)]
    pub fn is_complete<L: Lanes>(&self, at: At<L>) -> L::Mask {
        self.parameter.get(at).is_ge(self.last_parameter.get(at))
    }

    #[inline(always)]
    fn shape<L: Lanes>(&self, at: At<L>) -> Shape<L> {
        Shape { run: self.run.get(at), drop: self.drop.get(at), from: self.parameter.get(at) }
    }

    #[inline(always)]
    pub fn ahead<L: Lanes>(&self, at: At<L>, position: V3<L>) -> ArcAhead<L> {
        let shape = self.shape(at);
        let length = shape.length(self.last_parameter.get(at) - shape.from);
        ArcAhead { to_goal: self.goal.get(at) - position, length }
    }

    #[inline(always)]
    pub fn put_off_landing<L: Lanes>(&mut self, at: At<L>, wanted: L::Mask) {
        let (parameter, last) = (self.parameter.get(at), self.last_parameter.get(at));
        self.parameter.set(at, wanted.select(parameter.at_most(last - LEAST_REST), parameter));
    }

    /// On a short arc stretches overlap. Launch then comes first, then Land, then Apex.
    #[inline(always)]
    fn stretch_gain<L: Lanes>(&self, at: At<L>, gains: [L; 4], land: L) -> L {
        let [launch, ascent, apex, descent] = gains;
        let along = self.along.get(at);
        let gain = along.is_lt(self.descent_from.get(at)).select(apex, descent);
        let gain = along.is_lt(self.apex_from.get(at)).select(ascent, gain);
        let gain = along.is_ge(self.land_from.get(at)).select(land, gain);
        along.is_lt(self.ascent_from.get(at)).select(launch, gain)
    }
}

/// The arc ahead of the parameter `from`.
#[derive(Clone, Copy)]
struct Shape<L> {
    run: L,
    drop: L,
    from: L,
}

impl<L: Lanes> Shape<L> {
    /// The height travelled, up and down both counting, while the parameter advances.
    #[inline(always)]
    fn climb(self, advance: L) -> L {
        let to = self.from + advance;
        let crosses_apex = self.from.is_lt(L::zero()) & to.is_gt(L::zero());
        let one_way = (advance * (self.from + to)).abs();
        self.drop * crosses_apex.select(self.from * self.from + to * to, one_way)
    }

    /// The length of a short piece, as the chord of the arc unfolded at its apex. That is exact
    /// for flat and for vertical arcs, where a tangent's length is of no use at the apex.
    #[inline(always)]
    fn length(self, advance: L) -> L {
        let (run, climb) = (self.run * advance, self.climb(advance));
        (run * run + climb * climb).sqrt()
    }

    /// The advance of the parameter whose piece has this length.
    #[inline(always)]
    fn advance_for(self, distance: L) -> L {
        // Covering the distance by run alone, or by climb alone, goes at most 1.42 times too far.
        let height = self.from * self.from.abs() + distance / self.drop.nonzero();
        let by_climb = height.abs().sqrt().times_sign_of(height) - self.from;
        let mut advance =
            (distance / self.run.nonzero()).at_most(by_climb).within(L::zero(), L::one());
        for _ in 0..2 {
            let (run, climb) = (self.run * advance, self.climb(advance));
            let length = (run * run + climb * climb).sqrt();
            let slope = self.run * run + climb * self.drop * (self.from + advance).abs() * 2.0;
            let newton = advance - (length - distance) * length / slope.nonzero();
            advance = newton.within(advance * 0.5, advance * 2.0);
        }
        advance
    }
}
