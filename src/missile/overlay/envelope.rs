//! An overlay's scale over a flight: a smooth cubic from knot to knot.
//!
//! The knots are 0 at launch, each phase's scale near its middle, and 0 at arrival. Where they lie
//! is only an estimate. So what is stored is the progress toward the next knot, and each tick adds
//! its share of what is left. A changed estimate then changes the slope, never the scale.

use super::forecast::{Flight, Forecast};
use crate::lanes::{At, Ints, Lanes, Mask};
use crate::missile::records::{Control, Draw};
use crate::store::record;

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

    /// Starts at a knot of scale 0, so that the next is planned at once.
    #[inline(always)]
    pub fn begin<L: Lanes>(&mut self, at: At<L>, row: L::Ints) {
        self.row.set_ints(at, row);
        self.progress.set(at, L::one());
        let Self { from, to, knot, reserve, phases_planned, .. } = self;
        for column in [from, to, knot, reserve, phases_planned] {
            column.set(at, L::zero());
        }
    }

    /// Heads for the next knot, in those of the `wanted` lanes that are at one or whose phase is over.
    /// `layer` is the overlay's place among the missile's.
    #[inline(always)]
    pub fn settle<L: Lanes>(&mut self, wanted: L::Mask, layer: usize, flight: &Flight<L>) {
        let (at, current) = (flight.phase.at, flight.phase.index.to_float());
        let (progress, planned) = (self.progress.get(at), self.phases_planned.get(at));
        let mut open = wanted & !(progress.is_lt(L::one()) & planned.is_gt(current));
        if !open.any() {
            return;
        }
        self.from.set_where(at, open, ease(self.from.get(at), self.to.get(at), progress));
        for column in [&mut self.to, &mut self.progress, &mut self.reserve] {
            column.set_where(at, open, L::zero());
        }
        self.knot.set_where(at, open, L::splat(f32::INFINITY));
        self.phases_planned.set_where(at, open, planned.at_least(current + 1.0));

        let (mut forecast, mut places) = (Forecast::new(flight), *flight.phase.places);
        while open.any() {
            let phase = flight.phase.others(&places);
            let [start, end, step] = forecast.next(&phase);
            let (index, is_last) = (phase.index.to_float(), phase.has(Control::IS_LAST));
            let never_arrives = phase.has(Control::NEVER_ARRIVES);
            let found = open & index.is_ge(planned) & (end - start).is_gt(L::splat(SHORTEST_PHASE));
            if found.any() {
                let (knot, scales) = ((start + end) * 0.5, phase.row(|it| it.scales));
                let scale =
                    if layer == 0 { [scales[0], scales[1]] } else { [scales[2], scales[3]] };
                let scale = flight.draws.draw_nth(scale, Draw::Scale, layer as u32);
                // A knot is only noticed between ticks, so the fade may start a step late.
                let after = forecast.finish - knot;
                let most = (after - step).at_least(L::zero()) * STEEPEST_FADE;
                let planned =
                    (is_last & !never_arrives).select(L::splat(f32::INFINITY), index + 1.0);
                self.knot.set_where(at, found, knot);
                self.to.set_where(at, found, scale.within(-most, most));
                self.reserve.set_where(at, found, after * 0.5);
                self.phases_planned.set_where(at, found, planned);
            }

            // Where the present arrival test will not end the flight, the scale fades by distance. If
            // another test will, the fade must be over by then, and a timeout comes no later for the
            // core's being slowed.
            let is_over = open & !found & (is_last | end.is_ge(forecast.finish));
            let is_timed =
                !(is_last & never_arrives) & flight.phase.timeout.is_lt(L::splat(f32::INFINITY));
            let (share, flown) =
                (is_timed.select(L::splat(SLOWEST_PACE), L::one()), flight.core.flown.get(at));
            let knot = flown + (share * (end - flown)).at_least(L::splat(SHORTEST_PHASE));
            self.knot.set_where(at, is_over & (never_arrives | forecast.is_flattened), knot);

            open = open & !found & !is_over;
            places.set_where(at, open, L::from_bits(places.ints(at).plus(1)));
        }
    }
}
