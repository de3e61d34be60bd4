//! An overlay's scale over a flight: a smooth cubic from knot to knot.
//!
//! The knots are 0 at launch, each phase's scale near its middle, and 0 at arrival. Where they lie
//! is only an estimate. So what is stored is the progress toward the next knot, and each tick adds
//! its share of what is left. A changed estimate then changes the slope, never the scale.

use crate::lanes::{At, Lanes, Mask, V3};
use crate::missile::drivers::{Leg, PhasePlan};
use crate::missile::records::{Core, Draw, Marks};
use crate::model::Arrival;
use crate::space::Targets;
use crate::store::{KeyedRng, record};

/// The share of its speed below which overlays never slow the core.
pub(crate) const SLOWEST_PACE: f32 = 0.2;
/// The most that the scale changes, on average, for each cell of core path. A short flight gets a
/// smaller overlay rather than a sideways leap.
const STEEPEST: f32 = 2.0;
/// The greatest scale at a knot, for each cell left after it. Fading out any more steeply would
/// hook the missile into its target in the last tick.
const STEEPEST_FADE: f32 = 1.0;
/// A phase that is expected to be shorter than this gets no knot.
const SHORTEST_PHASE: f32 = 0.01;

record! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Envelope / EnvelopeColumns {
        /// The overlay's place in the table.
        #[serde(skip)]
        row: u32,
        from: f32,
        to: f32,
        progress: f32,
        /// The distance flown at the next knot.
        knot: f32,
        /// The knot comes early if the target gets this near, to leave room for fading out.
        reserve: f32,
        /// How many of the mover's phases have had their knot, the next one included. Infinite if
        /// all that is left after that is to fade out toward the target.
        phases_planned: f32,
    }
}

#[inline(always)]
fn ease<L: Lanes>(from: L, to: L, progress: L) -> L {
    from + (to - from) * (progress * progress * (L::splat(3.0) - progress * 2.0))
}

/// How some lanes stand after their step.
pub(crate) struct Progress<L> {
    pub length: L,
    pub flown: L,
    pub left: L,
    /// The missile's own share of the closing: less than 1 if the target comes to meet it.
    pub own_share: L,
}

/// The scale after this tick, and after another like it.
pub(crate) struct Scales<L: Lanes> {
    pub now: L,
    pub next: L,
    pub at_knot: L::Mask,
}

impl EnvelopeColumns {
    #[inline(always)]
    pub fn advance<L: Lanes>(&mut self, at: At<L>, step: Progress<L>) -> Scales<L> {
        let Progress { length, flown, left, own_share } = step;
        let (from, to, progress) = (self.from.get(at), self.to.get(at), self.progress.get(at));
        let undone = L::one() - progress;
        let to_reserve = (left - self.reserve.get(at)) * own_share;
        let to_knot = (self.knot.get(at) - flown).at_most(to_reserve) + length;
        let to_knot = to_knot.at_least(undone * (to - from).abs() * (1.0 / STEEPEST));
        let gain = undone * length / to_knot.nonzero();
        let progress = (progress + gain).at_most(L::one());
        self.progress.set(at, progress);
        Scales {
            now: ease(from, to, progress),
            next: ease(from, to, (progress + gain).at_most(L::one())),
            at_knot: progress.is_ge(L::one()),
        }
    }

    /// Starts the fade for lanes at their last knot, and gives those that need another planned.
    #[inline(always)]
    pub fn pass_knot<L: Lanes>(&mut self, at: At<L>) -> L::Mask {
        let (at_knot, never) = (self.progress.get(at).is_ge(L::one()), L::splat(f32::INFINITY));
        let fades = at_knot & self.phases_planned.get(at).is_ge(never);
        self.from.set(at, fades.select(self.to.get(at), self.from.get(at)));
        self.knot.set(at, fades.select(never, self.knot.get(at)));
        for column in [&mut self.to, &mut self.progress, &mut self.reserve] {
            column.set(at, fades.select(L::zero(), column.get(at)));
        }
        at_knot & !fades
    }
}

impl Envelope {
    pub fn at_launch(row: u32) -> Self {
        Self { row, progress: 1.0, ..Self::default() }
    }

    /// Heads for the next knot, if this one is reached or its phase is over.
    #[inline(always)]
    pub fn settle(
        &mut self,
        overlay: u32,
        core: &Core,
        leg: &Leg,
        rng: KeyedRng,
        (phases, targets): (&[PhasePlan], &Targets),
    ) {
        let current = leg.plan(phases).index as f32;
        if self.progress < 1.0 && self.phases_planned > current {
            return;
        }
        let from = ease(self.from, self.to, self.progress);
        let planned = self.phases_planned;
        *self = Self { from, to: 0.0, progress: 0.0, knot: f32::INFINITY, reserve: 0.0, ..*self };
        self.phases_planned = planned.at_least(current + 1.0);

        let mut forecast = Forecast::new(core, leg, rng, targets);
        for phase in &phases[leg.thrust.phase as usize..] {
            let (start, end) = forecast.next(phase);
            if phase.index as f32 >= planned && end - start > SHORTEST_PHASE {
                self.knot = 0.5 * (start + end);
                let after = forecast.finish - self.knot;
                let scale = rng.draw(phase.scales[overlay as usize], Draw::Scale, overlay);
                // A knot is only noticed between ticks, so the fade may start a step late.
                let step = forecast.speed.at_most(phase.speed_limits[1]);
                let most = STEEPEST_FADE * (after - step).at_least(0.0);
                self.to = scale.within(-most, most);
                self.reserve = 0.5 * after;
                let then_fades = phase.is_last && phase.arrival != Arrival::Never;
                self.phases_planned =
                    if then_fades { f32::INFINITY } else { (phase.index + 1) as f32 };
                return;
            }
            if phase.is_last || end >= forecast.finish {
                if phase.arrival == Arrival::Never || forecast.is_flattened {
                    // The present arrival test will not end this flight, so the scale fades by distance.
                    let is_for_good = phase.is_last && phase.arrival == Arrival::Never;
                    // Where another test will, the fade must be over by then. A timeout comes no
                    // later for the core's being slowed.
                    let is_timed = !is_for_good && leg.plan(phases).timeout.is_finite();
                    let share = if is_timed { SLOWEST_PACE } else { 1.0 };
                    self.knot = core.flown + (share * (end - core.flown)).at_least(SHORTEST_PHASE);
                }
                return;
            }
        }
    }
}

/// A guess, phase by phase, at the distances flown over the rest of a flight.
struct Forecast<'a> {
    core: &'a Core,
    rng: KeyedRng,
    /// The leg in progress, until its phase has been guessed at.
    leg: Option<&'a Leg>,
    flown: f32,
    speed: f32,
    /// The distance flown at arrival, which is `reach` short of the target's centre.
    finish: f32,
    reach: f32,
    /// The same as `finish` by a flat test, and whether a later phase's has brought that forward.
    flat_finish: f32,
    is_flattened: bool,
}

/// The share of a straight way to a target that is out of reach by a flat test.
#[inline(always)]
fn share_out_of_flat_reach(gap: V3, reach: f32) -> f32 {
    (1.0 - reach / gap.flat_length().nonzero()).at_least(0.0)
}

impl<'a> Forecast<'a> {
    #[inline(always)]
    fn new(core: &'a Core, leg: &'a Leg, rng: KeyedRng, targets: &Targets) -> Self {
        let (_, radius) = targets.after(core.target);
        let (gap, reach) = (core.aim - core.position, core.reach.at_least(0.0) + radius);
        let (flown, speed) = (core.flown, leg.thrust.speed);
        let left = (gap.with_z(gap.z * core.depth).length() - reach).at_least(0.0);
        let finish = flown
            + leg.arc_ahead(core.position).map_or(left, |arc| arc.path_left(left, core.depth));
        let flat_finish = flown + (finish - flown + reach) * share_out_of_flat_reach(gap, reach);
        Self {
            core,
            rng,
            leg: Some(leg),
            flown,
            speed,
            finish,
            reach,
            flat_finish,
            is_flattened: false,
        }
    }

    #[inline(always)]
    fn tests_flat(&self, phase: &PhasePlan) -> bool {
        let is_point = self.core.target == Targets::FIXED_POINT;
        phase.arrival == Arrival::Flat || (phase.arrival == Arrival::Adaptive && is_point)
    }

    /// Where the next phase starts and ends.
    #[inline(always)]
    fn next(&mut self, phase: &PhasePlan) -> (f32, f32) {
        let (start, leg) = (self.flown, self.leg.take());
        if leg.is_none() && self.core.depth > 0.0 && self.tests_flat(phase) {
            self.finish = self.finish.at_most(self.flat_finish.at_least(start));
            self.is_flattened = true;
        }
        let mut end = f32::INFINITY;
        if let Some(outro) = phase.outro.as_ref().filter(|_| !phase.waits) {
            let marks = Marks::draw(outro, self.rng, Draw::Outro, phase.index);
            let at_centre = self.finish + self.reach;
            end = 0.5 * (marks.blend_at.along(at_centre) + marks.stop_at.along(at_centre));
        }
        let ticks = match leg {
            Some(_) if phase.timeout.is_finite() => self.core.ticks_left,
            _ => phase.timeout,
        };
        if leg.is_none() {
            self.speed = phase.speed.map_or(self.speed, |speed| speed.base);
        }
        if ticks.is_finite() {
            let [least, greatest] = phase.speed_limits;
            self.speed =
                (self.speed + 0.5 * phase.acceleration.base * ticks).within(least, greatest);
            end = end.at_most(start + self.speed * ticks);
        }
        end = end.at_least(start);

        let thrown = leg.and_then(Leg::throw_direction).filter(|_| !phase.is_last);
        match thrown {
            Some(direction) if end.is_finite() => {
                let gap = self.core.aim - (self.core.position + direction * (end - start));
                self.finish = end + (gap.length() - self.reach).at_least(0.0);
                self.flat_finish = end + gap.length() * share_out_of_flat_reach(gap, self.reach);
            }
            _ if phase.arrival == Arrival::Never && end.is_finite() => {
                self.finish = if phase.is_last { end } else { self.finish.at_least(end) };
            }
            _ => end = end.at_most(self.finish),
        }
        self.flown = end;
        (start, end)
    }
}
