//! What happens to one missile between ticks: its launch, its changes of phase, and its end.

use super::ground::lifted_onto_ground;
use super::missile::Missile;
use crate::lanes::{Lanes, V3};
use crate::missile::drivers::{Leg, PhasePlan};
use crate::missile::kernels::TOLERANCE;
use crate::missile::plan::Context;
use crate::missile::records::{Core, Draw, LONGEST_LEAD, Mark, Marks, Mix, Origin};
use crate::model::{Arrival, Outcome};
use crate::space::Targets;
use crate::store::KeyedRng;

const LEAD_ROUNDS: usize = 6;
/// A blend shorter than this is a switch.
const SHORTEST_BLEND: f32 = 1.0e-5;

/// One missile's circumstances at the boundary between two ticks.
pub(crate) struct TickBoundary<'a> {
    pub origin: &'a Origin,
    pub context: &'a Context<'a>,
    /// How many ticks it has flown.
    pub age: u32,
}

impl TickBoundary<'_> {
    #[inline(always)]
    fn marks(&self, phase: &PhasePlan) -> Option<Marks> {
        let rng = KeyedRng::new(self.context.seed, self.origin.key);
        phase.outro.as_ref().map(|outro| Marks::draw(outro, rng, Draw::Outro, phase.index))
    }

    /// Starts a phase, and its timeout with it.
    #[inline(always)]
    fn begin(&self, phase: u32, before: Option<&Leg>, core: &mut Core) -> Leg {
        let plans = self.context.plans;
        let life_left = (plans.longest_flight - self.age) as f32;
        core.ticks_left = plans.phases[phase as usize].timeout.at_most(life_left);
        if self.origin.has(Origin::LEADS) {
            return self.begin_led(phase, before, core);
        }
        self.leg(phase, before, core)
    }

    #[inline(always)]
    fn leg(&self, phase: u32, before: Option<&Leg>, core: &Core) -> Leg {
        let Context { plans, seed, .. } = self.context;
        Leg::begin(
            phase,
            before,
            core,
            self.origin,
            (&plans.phases, *seed, self.context.frame_after()),
        )
    }

    /// Whether a point passes a phase's arrival test, at a fraction of the latest tick. A target that is
    /// under the ground counts as on it.
    pub fn is_within_reach(&self, core: &Core, phase: u32, (point, fraction): (V3, f32)) -> bool {
        let Context { plans, targets, .. } = self.context;
        let (reach, depth) = arrival_test(&plans.phases[phase as usize], self.origin);
        let aim = match core.target {
            Targets::FIXED_POINT => core.aim,
            row => core.aim.lerp(targets.before(row).0, 1.0 - fraction),
        };
        let reach = reach + targets.after(core.target).1 + TOLERANCE;
        let is_near = |gap: V3| gap.with_z(gap.z * depth).length() <= reach;
        is_near(aim - point) || is_near(lifted_onto_ground(aim, phase, self.context) - point)
    }

    /// Moves the goal of an arc to where its target will be. That changes the arc's time, so it
    /// takes a few rounds.
    #[inline(never)]
    fn begin_led(&self, phase: u32, before: Option<&Leg>, core: &Core) -> Leg {
        let mut leg = self.leg(phase, before, core);
        let Context { plans, targets, bounds, .. } = self.context;
        let velocity = targets.after(core.target).0 - targets.before(core.target).0;
        for _ in 0..if velocity == V3::zero() { 0 } else { LEAD_ROUNDS } {
            let Some(ticks) = leg.ticks_of_arc(&plans.phases) else { break };
            let ticks = ticks.at_most(LONGEST_LEAD * plans.rate.ticks_per_second);
            let core = Core { aim: bounds.confine(core.aim + velocity * ticks), ..*core };
            leg = self.leg(phase, before, &core);
        }
        leg
    }
}

impl Missile {
    /// Starts a flight. Its origin must be aimed.
    #[inline(never)]
    pub fn launch(&mut self, origin: &Origin, context: &Context) {
        let frame = origin.frame();
        self.core = Core {
            frames: [frame; 2],
            position: origin.from,
            previous: origin.from,
            aim: origin.point,
            target: origin.target_row(context.targets),
            pace: 1.0,
            slot: origin.slot() as u32,
            ..Core::default()
        };
        let (mover, moment) =
            (context.plans.mover(origin.mover), TickBoundary { origin, context, age: 0 });
        self.leg = moment.begin(mover.first_phase, None, &mut self.core);
        (self.blend, self.probes) = (None, origin.has(Origin::PROBES));
        self.activate_leg(&moment);
        self.settle(&moment);
    }

    /// Ends the flight if that is due, and otherwise makes every change that is. Its move ended
    /// at `fraction` of the tick.
    #[inline(always)]
    pub fn resolve(&mut self, moment: &TickBoundary, fraction: f32) -> Option<Outcome> {
        let Context { plans, bounds, .. } = moment.context;
        let newest = self.blend.as_ref().map_or(&self.leg, |(_, incoming)| incoming);
        let phase = newest.plan(&plans.phases);
        if newest.has_completed_arc() && (phase.is_last || phase.driver.keeps_time()) {
            // An arc can end while the phase before it, with its own test, is still blending out.
            let end = (self.core.position, fraction);
            if moment.is_within_reach(&self.core, newest.thrust.phase, end) {
                return Some(Outcome::Arrived);
            } else if phase.is_last {
                return Some(Outcome::Landed);
            }
        }
        let timed_out = phase.is_last && self.core.ticks_left <= 0.0;
        if timed_out || moment.age >= plans.longest_flight || !bounds.contains(self.core.position) {
            return Some(Outcome::Expired);
        }
        self.settle(moment);
        None
    }

    #[inline(never)]
    fn settle(&mut self, moment: &TickBoundary) {
        while self.end_blend_if_due(moment) && self.end_phase_if_due(moment) {}
    }

    /// Returns whether the missile is now clear of any blend.
    #[inline(always)]
    fn end_blend_if_due(&mut self, moment: &TickBoundary) -> bool {
        let Some((mix, incoming)) = &self.blend else { return true };
        let is_over = mix.progress >= 1.0
            || self.core.has_reached_cue()
            || self.leg.has_completed_arc()
            || self.leg.ballistic().is_some_and(|arc| arc.has_reached_altitude())
            // The incoming phase has timed out, which frees a blend in which neither moves.
            || self.core.ticks_left <= 0.0;
        if is_over {
            (self.leg, self.blend) = (*incoming, None);
            self.activate_leg(moment);
        }
        is_over
    }

    /// Returns whether the next phase began.
    #[inline]
    fn end_phase_if_due(&mut self, moment: &TickBoundary) -> bool {
        let phase = self.leg.plan(&moment.context.plans.phases);
        let Some((length, stop_at)) = self.due_blend(phase, moment) else { return false };
        let next = moment.begin(self.leg.thrust.phase + 1, Some(&self.leg), &mut self.core);
        if length < SHORTEST_BLEND {
            self.leg = next;
            self.activate_leg(moment);
        } else {
            self.core.cue = stop_at;
            self.blend = Some((Mix::new(length, phase.blend), next));
        }
        true
    }

    /// If the phase is at its end: the length of the blend out of it, and the mark that ends that.
    #[inline(always)]
    fn due_blend(&mut self, phase: &PhasePlan, moment: &TickBoundary) -> Option<(f32, Mark)> {
        let core = &self.core;
        if phase.is_last {
            return None;
        }
        if self.leg.has_completed_arc() {
            return Some((0.0, Mark::NEVER));
        }
        let crossed = core.has_reached_cue();
        if let Some(arc) = self.leg.ballistic().filter(|arc| !crossed && arc.has_reached_altitude())
        {
            return Some((arc.start_altitude_blend(), Mark::NEVER));
        }
        if !crossed && core.ticks_left > 0.0 {
            return None;
        }
        let arc = self.leg.ballistic();
        let Some(marks) = moment.marks(phase) else {
            return Some((arc.map_or(0.0, |arc| arc.start_altitude_blend()), Mark::NEVER));
        };
        if let Some(arc) = arc {
            arc.drop_altitude_outro();
        }
        // After a timeout the blend keeps its length, wherever that takes it.
        Some((
            marks.blend_length(core.flown, || core.distance_left()),
            if crossed { marks.stop_at } else { Mark::NEVER },
        ))
    }

    /// Makes the leg's outro and arrival test the ones that count.
    #[inline(always)]
    fn activate_leg(&mut self, moment: &TickBoundary) {
        let phase = self.leg.plan(&moment.context.plans.phases);
        let marks = moment.marks(phase).filter(|_| !phase.waits);
        self.core.cue = marks.map_or(Mark::NEVER, |marks| marks.blend_at);
        (self.core.reach, self.core.depth) = arrival_test(phase, moment.origin);
        if let Some(arc) = self.leg.ballistic().filter(|_| phase.is_last || phase.waits) {
            arc.drop_altitude_outro();
        }
    }
}

/// The values of [`Core::reach`] and [`Core::depth`].
#[inline(always)]
pub(crate) fn arrival_test(phase: &PhasePlan, origin: &Origin) -> (f32, f32) {
    match phase.arrival {
        Arrival::Never => (Core::UNREACHABLE, 1.0),
        Arrival::Flat => (origin.impact_range, 0.0),
        Arrival::Adaptive if origin.target.is_none() => (origin.impact_range, 0.0),
        Arrival::Adaptive | Arrival::Spatial => (origin.impact_range, 1.0),
    }
}
