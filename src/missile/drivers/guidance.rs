//! Guidance: turn toward the target, then move along the nose.

use super::common::{DriverRows, Proposal, Start, ThrustColumns, View};
use super::turning;
use super::turning::{Agility, TurnStyle};
use crate::lanes::{At, Column, Lanes, Mask, V3};
use crate::missile::records::{Draw, Rate, converted, speed_limits, varied_row};
use crate::model::{Driver, Phase, Varied};
use crate::store::{record, view_mut};

record! {
    /// What guidance keeps when its turn rates vary or it can skid.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct VariableGuidance / VariableGuidanceColumns {
        /// Yaw, pitch and roll.
        rates: V3,
        gains: V3,
        skid_direction: V3,
        skid_speed: f32,
        skid_start_speed: f32,
    }
}

/// Also gives whether it is variable.
pub(crate) fn plan(phase: &Phase, earlier: &[Phase], rate: Rate) -> (DriverRows, bool) {
    let rates = phase.turn_rate.unwrap_or(Phase::INSTANT.into()).to_array();
    let rates = rates.map(|axis| converted(axis, |degrees| rate.per_tick(degrees / 360.0)));
    let gains = phase.turn_acceleration.unwrap_or_default().to_array();
    let gains = gains.map(|axis| converted(axis, |degrees| rate.per_tick_squared(degrees / 360.0)));
    let steady = rates.iter().zip(gains).all(|(rate, gain)| {
        (rate.base >= turning::HALF_TURN && gain.base >= 0.0)
            || (rate.range == 0.0 && gain == Varied::default())
    });

    // A skid runs on into the guided phases that follow the one that started it.
    let skid_angle = |phase: &Phase| phase.powerslide_angle.filter(|&degrees| degrees > 0.0);
    let guided = earlier.iter().rev().take_while(|phase| phase.driver == Some(Driver::Guidance));
    let skids = guided.chain([phase]).any(|phase| skid_angle(phase).is_some());

    let [least, greatest] = speed_limits(phase, rate);
    let [yaw, pitch, roll] = rates.map(|axis| axis.base.at_most(turning::HALF_TURN));
    let style = TurnStyle::encode(phase.turn_type.unwrap_or_default());
    let each_tick = [
        [least, greatest, turning::easy_gap(V3::new(yaw, pitch, roll), TurnStyle(style)), style],
        [yaw, pitch, roll, 0.0],
        [
            turning::gap_of(skid_angle(phase).map_or(turning::HALF_TURN, |angle| angle / 360.0)),
            rate.per_tick_squared(phase.powerslide_deceleration.unwrap_or(0.0)),
            0.0,
            0.0,
        ],
    ];
    let axis = |index: usize| varied_row(rates[index], gains[index]);
    let start = [axis(0), axis(1), axis(2), [0.0; 4], [0.0; 4]];
    (DriverRows { each_tick, start }, !steady || skids)
}

/// Most missiles can face their target within the tick, and need no rates.
#[inline(always)]
pub(super) fn guide<L: Lanes>(thrust: &mut ThrustColumns, view: &View<L>) -> Proposal<L> {
    let &View { at, core, rows, aim, .. } = view;
    let [least, greatest, easy_gap, style] = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
    let distance = thrust.accelerate(at, None, least, greatest) * view.pace;
    let old = core.frame.get(at);
    let wanted = (aim - core.position.get(at)).direction_or(old.forward);
    let (agility, mut frame) =
        (Agility::new(old, wanted, easy_gap, TurnStyle(style)), old.turned_to(wanted));
    if agility.needs_rates().any() {
        let [yaw, pitch, roll, _] = at.look_up(&thrust.phase, rows, |row| row.driver[1]);
        frame = agility.turn(old, frame, V3::new(yaw, pitch, roll));
    }
    Proposal::new(frame.forward * distance, frame)
}

#[inline(always)]
pub(super) fn guide_variable<L: Lanes>(
    thrust: &mut ThrustColumns,
    own: &mut [Column],
    view: &View<L>,
) -> Proposal<L> {
    let &View { at, core, rows, .. } = view;
    let guidance = view_mut::<VariableGuidanceColumns>(own, 0);
    let [least, greatest, _, style] = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
    let [skid_gap, braking, ..] = at.look_up(&thrust.phase, rows, |row| row.driver[2]);
    let (frame, old_speed) = (core.frame.get(at), thrust.speed.get(at).at_most(greatest));
    let speed = thrust.accelerate(at, None, least, greatest);
    let wanted = (view.aim - core.position.get(at)).direction_or(frame.forward);

    let too_far_off = (wanted - frame.forward).length_squared().is_gt(skid_gap);
    guidance.start_skid(at, too_far_off, frame.forward, old_speed);
    let (skid, grip) = guidance.slow_skid(at, braking, greatest);

    let rates = guidance.gain_turn_rates(at);
    let agility =
        Agility::new(frame, wanted, turning::easy_gap(rates, TurnStyle(style)), TurnStyle(style));
    let frame = agility.turn(frame, frame.turned_to(wanted), rates);
    let motion = (skid + frame.forward * (speed * grip)) * view.pace;
    Proposal::new(motion, frame)
}

impl VariableGuidanceColumns {
    /// Any skid that the columns hold goes on.
    #[inline(always)]
    pub fn begin<L: Lanes>(&mut self, &Start { at, phase, draws, .. }: &Start<L>) {
        let Self { rates, gains, .. } = self;
        let axes = [(&mut rates.x, &mut gains.x), (&mut rates.y, &mut gains.y)];
        for (axis, (rates, gains)) in
            (0..).zip(axes.into_iter().chain([(&mut rates.z, &mut gains.z)]))
        {
            let [rate, rate_range, gain, gain_range] = phase.row(|it| it.start[axis as usize]);
            rates.set(at, draws.draw_nth([rate, rate_range], Draw::TurnRate, axis));
            gains.set(at, draws.draw_nth([gain, gain_range], Draw::TurnAcceleration, axis));
        }
    }

    #[inline(always)]
    fn gain_turn_rates<L: Lanes>(&mut self, at: At<L>) -> V3<L> {
        let V3 { x, y, z } = self.rates.get(at) + self.gains.get(at);
        let (zero, most) = (L::zero(), L::splat(turning::HALF_TURN));
        let rates = V3::new(x.within(zero, most), y.within(zero, most), z.within(zero, most));
        self.rates.set(at, rates);
        rates
    }

    #[inline(always)]
    fn start_skid<L: Lanes>(&mut self, at: At<L>, wanted: L::Mask, course: V3<L>, speed: L) {
        let starts = wanted & self.skid_speed.get(at).is_le(L::zero());
        self.skid_direction.set(at, starts.select3(course, self.skid_direction.get(at)));
        self.skid_speed.set(at, starts.select(speed, self.skid_speed.get(at)));
        self.skid_start_speed.set(at, starts.select(speed, self.skid_start_speed.get(at)));
    }

    /// Gives this tick's skid, and the share of the thrust that takes hold.
    #[inline(always)]
    fn slow_skid<L: Lanes>(&mut self, at: At<L>, braking: L, greatest: L) -> (V3<L>, L) {
        let speed = (self.skid_speed.get(at) - braking).within(L::zero(), greatest);
        self.skid_speed.set(at, speed);
        let grip = L::one() - speed / self.skid_start_speed.get(at).nonzero();
        (self.skid_direction.get(at) * speed, grip)
    }
}
