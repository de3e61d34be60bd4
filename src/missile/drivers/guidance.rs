//! Guidance: turn toward the target, then move along the nose.

use super::common::{DriverContext, Start, leg_of, turned};
use super::turning;
use super::turning::{Agility, TurnStyle};
use crate::lanes::{At, Lanes, Mask, V3, each_at, kernel};
use crate::missile::records::{Draw, DriverRow, GOES_ON, Rate, Step, converted, speed_limits};
use crate::model::{Driver, Phase, Varied};
use crate::store::{BlockSet, Page, record, view_mut};

#[derive(Clone, Debug)]
pub(crate) struct VariableGuidancePlan {
    rates: [Varied; 3],
    gains: [Varied; 3],
}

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

/// Plain guidance needs only its row.
pub(crate) fn plan(
    phase: &Phase,
    earlier: &[Phase],
    rate: Rate,
) -> (Option<VariableGuidancePlan>, DriverRow) {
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
    let row = [
        [least, greatest, turning::easy_gap(V3::new(yaw, pitch, roll), TurnStyle(style)), style],
        [yaw, pitch, roll, 0.0],
        [
            turning::gap_of(skid_angle(phase).map_or(turning::HALF_TURN, |angle| angle / 360.0)),
            rate.per_tick_squared(phase.powerslide_deceleration.unwrap_or(0.0)),
            0.0,
            0.0,
        ],
    ];
    ((!steady || skids).then_some(VariableGuidancePlan { rates, gains }), row)
}

impl VariableGuidancePlan {
    pub fn begin(&self, start: &Start, before: Option<&VariableGuidance>) -> VariableGuidance {
        let draw = |axes: [Varied; 3], purpose: Draw| {
            let axis = |index: usize| start.rng.draw(axes[index], purpose, index as u32);
            V3::new(axis(0), axis(1), axis(2))
        };
        let skidding = before.copied().unwrap_or_default();
        let rates = draw(self.rates, Draw::TurnRate);
        VariableGuidance { rates, gains: draw(self.gains, Draw::TurnAcceleration), ..skidding }
    }
}

kernel! {
    pub(crate) fn guidance(page: &mut Page, leg: usize, context: &DriverContext, steps: &mut [Step]) = guide
}

/// Most missiles can face their target within the tick, so the first pass takes it that all can.
/// The second corrects the blocks where one cannot.
#[inline(always)]
fn guide<L: Lanes>(page: &mut Page, leg: usize, context: &DriverContext, steps: &mut [Step]) {
    let rows = context.rows;
    let mut limited = BlockSet::default();
    for (index, (block, step)) in page.blocks().zip(&mut *steps).enumerate() {
        let (core, thrust, _) = leg_of(block, leg);
        for at in each_at::<L>() {
            let [least, greatest, easy_gap, style] =
                at.look_up(&thrust.phase, rows, |row| row.driver[0]);
            let distance = thrust.accelerate(at, None, least, greatest) * core.pace.get(at);
            let frame = core.frames[context.frame_before & 1].get(at);
            let wanted = (core.aim.get(at) - core.position.get(at)).direction_or(frame.forward);
            limited.insert_if(
                Agility::new(frame, wanted, easy_gap, TurnStyle(style)).needs_rates(),
                index,
            );
            step.propose(at, wanted * distance, L::splat(GOES_ON));
            turned(core, step, leg, context).set(at, frame.turned_to(wanted));
        }
    }
    for index in limited {
        let ((core, thrust, _), step) = (leg_of(page.block(index), leg), &mut steps[index]);
        for at in each_at::<L>() {
            let [.., easy_gap, style] = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
            let [yaw, pitch, roll, _] = at.look_up(&thrust.phase, rows, |row| row.driver[1]);
            let (frame, facing) = (
                core.frames[context.frame_before & 1].get(at),
                turned(core, step, leg, context).get(at),
            );
            let agility = Agility::new(frame, facing.forward, easy_gap, TurnStyle(style));
            let frame = agility.turn(frame, facing, V3::new(yaw, pitch, roll));
            let distance = thrust.speed.get(at) * core.pace.get(at);
            step.propose(at, frame.forward * distance, L::splat(GOES_ON));
            turned(core, step, leg, context).set(at, frame);
        }
    }
}

kernel! {
    pub(crate) fn variable_guidance(page: &mut Page, leg: usize, context: &DriverContext, steps: &mut [Step]) = guide_variable
}

#[inline(always)]
fn guide_variable<L: Lanes>(
    page: &mut Page,
    leg: usize,
    context: &DriverContext,
    steps: &mut [Step],
) {
    let rows = context.rows;
    for (block, step) in page.blocks().zip(steps) {
        let (core, thrust, own) = leg_of(block, leg);
        let guidance = view_mut::<VariableGuidanceColumns>(own, 0);
        for at in each_at::<L>() {
            let [least, greatest, _, style] = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
            let [skid_gap, braking, ..] = at.look_up(&thrust.phase, rows, |row| row.driver[2]);
            let (frame, old_speed) = (
                core.frames[context.frame_before & 1].get(at),
                thrust.speed.get(at).at_most(greatest),
            );
            let speed = thrust.accelerate(at, None, least, greatest);
            let wanted = (core.aim.get(at) - core.position.get(at)).direction_or(frame.forward);

            let too_far_off = (wanted - frame.forward).length_squared().is_gt(skid_gap);
            guidance.start_skid(at, too_far_off, frame.forward, old_speed);
            let (skid, grip) = guidance.slow_skid(at, braking, greatest);

            let rates = guidance.gain_turn_rates(at);
            let agility = Agility::new(
                frame,
                wanted,
                turning::easy_gap(rates, TurnStyle(style)),
                TurnStyle(style),
            );
            let frame = agility.turn(frame, frame.turned_to(wanted), rates);
            let motion = (skid + frame.forward * (speed * grip)) * core.pace.get(at);
            step.propose(at, motion, L::splat(GOES_ON));
            turned(core, step, leg, context).set(at, frame);
        }
    }
}

impl VariableGuidanceColumns {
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
