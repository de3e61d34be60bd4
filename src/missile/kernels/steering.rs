//! Steers one step over the ground, in the upright plane that the step lies in.
//!
//! A missile climbs along its line of sight to the ground ahead, flares out of a dive, and turns into
//! and out of both at a limited rate. That makes the path smooth. What keeps it out of the ground is
//! an exact test of the step itself, which overrules the rest.
//!
//! Over gentle ground a few heights and a bound on the slope settle all of that. Only near steep
//! ground, or in a graze, is the [`Profile`] walked.

use crate::lanes::{Lanes, Mask, V3};
use crate::missile::records::{Deflection, SteeringRates, turned_up};
use crate::space::{Profile, Sample, Terrain};

/// Meeting a slope up to this is no sharp turn, so it need not be seen coming.
pub(super) const GENTLE: f32 = 0.6;
/// Clearance fades to nothing over this many times its own height from the goal.
const FADE_RUN: f32 = 2.0;
/// The share of a step that must be clear for braking to be of use.
const LEAST_ROOM: f32 = 0.15;
/// A change of less than this share of a step is too slight to turn out of.
const SLIGHT: f32 = 1.0e-3;

/// How high some missiles want to be.
#[derive(Clone, Copy)]
pub(super) struct Margin<L: Lanes> {
    pub clearance: L,
    /// As much of the clearance as they have gained by the end of the step.
    pub held: L,
    pub lookahead: L,
    pub acceleration: L,
    pub holds_near_goal: L::Mask,
    /// From the end of the step, in the plane.
    pub to_goal: L,
}

impl<L: Lanes> Margin<L> {
    #[inline(always)]
    pub fn none() -> Self {
        let (zero, holds_near_goal) = (L::zero(), L::no_lanes());
        Self {
            clearance: zero,
            held: zero,
            lookahead: zero,
            acceleration: zero,
            holds_near_goal,
            to_goal: zero,
        }
    }

    /// The clearance at a distance beyond the end of the step.
    #[inline(always)]
    fn wanted(&self, beyond: L) -> L {
        let faded = ((self.to_goal - beyond) * (1.0 / FADE_RUN)).within(L::zero(), self.clearance);
        self.holds_near_goal.select(self.clearance, faded)
    }

    /// As much of that as can have been gained by there.
    #[inline(always)]
    fn kept(&self, beyond: L) -> L {
        self.wanted(beyond).at_most(self.held + beyond)
    }
}

/// Some missiles' steps, as they are proposed.
pub(super) struct Course<L: Lanes> {
    pub start: V3<L>,
    pub motion: V3<L>,
    /// The lanes that may come near the ground, and the steepest slope around them.
    pub is_low: L::Mask,
    pub steepest: L,
    /// The lanes that must turn gradually from the slopes of their latest steps.
    pub deflection: Deflection<L>,
    /// The lanes that have not moved yet, and so may set off at any pitch.
    pub is_first: L::Mask,
    /// The lanes whose steps end at their goals.
    pub is_last: L::Mask,
    /// Ground beyond the goal is no obstacle.
    pub ticks_to_goal: L,
    pub longest: L,
    /// A core path turns as its driver likes, and slows to make its goal. An overlay's path only follows.
    pub is_core: bool,
    pub margin: Margin<L>,
}

pub(super) struct Steered<L: Lanes> {
    pub motion: V3<L>,
    pub deflection: Deflection<L>,
    /// The lanes that cover less ground than they proposed to.
    pub is_cut_short: L::Mask,
    /// How far above the ground the steps end, had none been cut short.
    pub altitude: L,
}

impl<L: Lanes> Course<L> {
    /// Leaves the bits of a lane that needs no steering alone.
    #[inline(always)]
    pub fn steer(&self, terrain: &Terrain, rates: SteeringRates) -> Steered<L> {
        let &Self { start, motion, is_low, steepest, deflection, is_last, longest, margin, .. } =
            self;
        let (flat, end, goes_on) = (motion.flat_length(), start + motion, is_low & !is_last);
        // Heights are from the start, so that a height is also the rise that reaches it.
        let ground = terrain.height_for(is_low, end.x, end.y) - start.z;
        let rise = is_low.select(motion.z.at_least(ground + margin.kept(L::zero())), motion.z);
        let flare = self.ticks_to_goal.within(L::one(), L::splat(rates.flare_ticks));
        let beyond = flat * (flare - 1.0);
        let flared = (ground - steepest * beyond + margin.kept(beyond)) / flare;
        let top = self.top_ahead(terrain, goes_on, flat, ground);
        let rise = goes_on.select(rise.at_least(flared).at_least(self.climb_to(top, flat)), rise);

        // Steep ground cannot matter to one that is above all that the steepest slope could rise to.
        let beyond = (flat * (rates.sight_ticks - 1.0)).at_least(margin.lookahead);
        let lowest = motion.z.at_most(L::zero()) * rates.flare_ticks;
        let is_above = lowest.is_gt(ground + steepest * beyond + margin.clearance);
        let is_steep = goes_on & steepest.is_gt(L::splat(GENTLE)) & !is_above;
        let is_unsettled = rise.is_gt(motion.z)
            | self.may_graze(motion.z, flat, ground)
            | motion.length_squared().is_gt(longest * longest);
        let is_steered = (is_low & is_unsettled) | is_steep | deflection.is_present();

        let (mut steered, mut share, mut slope) = (rise, L::one(), Deflection::none());
        if is_steered.any() {
            (steered, share, slope) =
                self.turn_toward(rise, (flat, ground), is_steep, terrain, rates);
        }
        Steered {
            motion: is_steered.select3(motion.with_z(steered) * share, motion),
            deflection: Deflection::new(is_steered & slope.is_present(), slope.0),
            is_cut_short: is_steered & share.is_lt(L::one()),
            altitude: is_steered.select(steered, rise) - ground,
        }
    }

    /// Whether the steepest slope could reach a step with this rise, that ends over `ground`.
    #[inline(always)]
    fn may_graze(&self, rise: L, flat: L, ground: L) -> L::Mask {
        let room = (self.steepest * flat + rise.at_most(L::zero())).at_least(L::zero());
        (rise - ground).is_lt(room)
    }

    /// Gives the rise that comes of wanting this one, the share of the step to take, and its deflection.
    #[inline(always)]
    fn turn_toward(
        &self,
        mut rise: L,
        (flat, ground): (L, L),
        is_steep: L::Mask,
        terrain: &Terrain,
        rates: SteeringRates,
    ) -> (L, L, Deflection<L>) {
        let &Self { start, motion, is_low, steepest, deflection, is_last, longest, .. } = self;
        // Slopes need some run, even in a vertical step.
        let length = motion.length();
        let run = flat.at_least(length * SLIGHT).nonzero();
        let before = deflection.rise_over(run);
        let from = match self.is_core {
            true => before.at_least(motion.z),
            false => deflection.is_present().select(before, motion.z),
        };
        let least = -turned_up(run, -before, rates.turn);
        let most = turned_up(run, from, rates.turn);
        let most = (self.is_first | is_last).select(L::splat(f32::INFINITY), most);

        let (mut safe, mut share, mut is_blocked) = (rise.at_most(most), L::one(), L::no_lanes());
        let walks = is_steep | (is_low & self.may_graze(safe, flat, ground));
        if walks.any() {
            let mut profile = Profile::new(terrain, walks, start, motion, steepest);
            let room = profile.altitude() / (steepest * flat - most).nonzero();
            safe = walks.select(profile.rise_to_clear(walks, safe), safe);
            // One that cannot pull up in time brakes, if there is room, rather than turn too sharply.
            let brakes = walks & safe.is_gt(most) & room.is_ge(L::splat(LEAST_ROOM));
            share = brakes.select(room.at_most(L::one()) * 0.5, share);
            (rise, safe) = (brakes.select(most, rise), brakes.select(most, safe));
            is_blocked = walks & safe.is_gt(rise + profile.rounding * 4.0);
            if is_steep.any() {
                let sighted = self.look_ahead(&mut profile, is_steep, flat, rates);
                rise = is_steep.select(rise.at_least(sighted), rise);
            }
        }

        let overshoot = least - rise;
        let is_rounding_crest = overshoot.is_gt(L::zero());
        let is_too_long = (flat * flat + rise * rise).is_gt(longest * longest);
        // A last step that cannot be made goes half of the way, and so never passes its goal.
        let is_held_up = is_last & (is_blocked | is_too_long | is_rounding_crest);
        let steered = rise.at_most(most).at_least(least).at_least(safe);
        rise = (is_last & !is_held_up).select(rise, steered);
        share = is_held_up.select(L::splat(0.5), share);
        if self.is_core && is_rounding_crest.any() {
            // It slows until its turning circle passes through the goal, or it would fly past.
            let to_turn = self.ticks_to_goal * length * rates.turn / (overshoot * 2.0).nonzero();
            share = is_rounding_crest.select(to_turn.at_most(share), share);
        }
        let squared = flat * flat + rise * rise;
        let is_too_long = squared.is_gt(longest * longest);
        if is_too_long.any() {
            share = is_too_long.select((longest / squared.sqrt().nonzero()).at_most(share), share);
        }
        let is_deflected = rise.is_gt(motion.z + length * SLIGHT) & length.is_gt(L::zero());
        (rise, share, Deflection::new(is_deflected, rise / run))
    }

    /// The height to climb for, going by the `ground` at the end of the step and two points beyond.
    #[inline(always)]
    fn top_ahead(&self, terrain: &Terrain, wanted: L::Mask, flat: L, ground: L) -> L {
        let &Self { start, motion, margin, .. } = self;
        let mut top = ground + margin.wanted(L::zero());
        let looks = wanted & margin.lookahead.is_gt(L::zero());
        if looks.any() {
            let furthest = margin.lookahead.at_most(margin.to_goal);
            let ticks = furthest / flat.nonzero();
            for share in [0.5, 1.0] {
                let beyond = furthest * share;
                let ahead = start + motion * (ticks * share + 1.0);
                let height = terrain.height_for(looks, ahead.x, ahead.y) - start.z;
                top = looks.select(top.at_least(height + margin.wanted(beyond)), top);
            }
        }
        top
    }

    /// The rise of a climb at the phase's acceleration, which is never so steep as to cost ground.
    #[inline(always)]
    fn climb_to(&self, top: L, flat: L) -> L {
        let proposed = self.motion.z;
        let before = self.deflection.rise_over(flat).at_least(proposed).at_least(L::zero());
        let climb = (before + self.margin.acceleration).at_most(flat).at_most(top);
        proposed.is_lt(top).select(climb, proposed)
    }

    /// Walks on from the end of the step, and gives the rise that the ground there calls for.
    #[inline(always)]
    fn look_ahead(
        &self,
        profile: &mut Profile<L>,
        wanted: L::Mask,
        flat: L,
        rates: SteeringRates,
    ) -> L {
        let margin = self.margin;
        let sight = self.ticks_to_goal.at_most(L::splat(rates.sight_ticks));
        let lookahead = margin.lookahead.at_most(margin.to_goal) / flat.nonzero() + 1.0;
        let (nearer, further) = (sight.at_most(lookahead), sight.at_least(lookahead));
        let (mut rise, mut top) = (L::splat(f32::NEG_INFINITY), L::splat(f32::NEG_INFINITY));
        loop {
            let walking = wanted & profile.time().is_lt(further);
            if !walking.any() {
                return rise.at_least(self.climb_to(top, flat));
            }
            let until = profile.time().is_lt(nearer).select(nearer, further);
            for Sample { time, height } in profile.cross_square(walking, until) {
                let beyond = (time - 1.0) * flat;
                let needed = height + margin.kept(beyond);
                // Lower ground matters only once it is time to flare.
                let flare = time.at_most(L::splat(rates.flare_ticks));
                let sighted = needed / needed.is_gt(L::zero()).select(time, flare);
                rise = (walking & time.is_le(sight)).select(rise.at_least(sighted), rise);
                let raised = top.at_least(height + margin.wanted(beyond));
                top = (walking & time.is_le(lookahead)).select(raised, top);
            }
        }
    }
}
