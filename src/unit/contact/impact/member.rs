//! A body of an island, and the limits on its impacts.
//!
//! Inelastic bodies can have endless impacts in a finite time, so each has a budget for the tick. The
//! more of it is spent, the faster an impact must be to count. A slower one is put off, and begins the
//! next tick as a slight overlap. Two that would sink deep that way halt instead, so none tunnels.

use super::disc::{Approach, Disc};
use crate::lanes::{Lanes, V2};
use crate::space::Circle;

/// In plain impacts.
const BUDGET: f32 = 128.0;
/// An impact with a smaller body costs less, down to this, so that a plough keeps up with its snow.
const LEAST_COST: f32 = 1.0 / 16.0;
/// What a shove adds. Pawns that press together renew theirs in every tick.
const SHOVE_COST: f32 = 16.0;
/// What each impact adds to the speed below which bodies of restitution 0 are in resting contact.
/// Speeds are in sums of their radii a tick.
const RESTING: f32 = 5.0e-4;
/// Two whose impact is put off halt at this share of the sum of their radii, unless they are slow
/// enough for pushes to keep them apart.
const CORE: f32 = 0.85;
const CREEP: f32 = 0.02;
/// Ends a list of links.
const NONE: u32 = u32::MAX;

/// One that is struck, or is near the path of one that was.
#[derive(Debug)]
pub(super) struct Member {
    pub disc: Disc,
    /// One of those of its island.
    pub seed: u32,
    pub impacts: u32,
    /// How often its path has changed. A prediction that was made before the latest change is void.
    pub turns: u32,
    is_halted: bool,
    spent: f32,
    /// The furthest that impacts have taken it from its own step.
    deflection: f32,
    /// It is linked to every body whose circle touches this one.
    pub searched: Circle,
    /// How many of those are peers with their centres inside it.
    pub buried: u32,
    pub first_link: u32,
    /// The latest member to go through its links and find this one.
    pub listed_by: u32,
}

impl Member {
    #[inline(always)]
    pub fn new(disc: Disc, seed: u32) -> Self {
        Self {
            disc,
            seed,
            impacts: 0,
            turns: 0,
            is_halted: false,
            spent: 0.0,
            deflection: 0.0,
            searched: Circle::default(),
            buried: 0,
            first_link: NONE,
            listed_by: NONE,
        }
    }

    /// Their next impact in this tick, and whether it halts them.
    #[inline(always)]
    pub fn next_impact(&self, other: &Self, now: f32) -> Option<(Approach, bool)> {
        let approach = self.disc.approach(&other.disc, 1.0, now)?;
        if self.is_halted || other.is_halted {
            return Some((approach, true));
        }
        let spent = self.spent.at_least(other.spent);
        let (share, loss) =
            (spent / BUDGET, 1.0 - self.disc.restitution.at_most(other.disc.restitution));
        if share < 1.0 && approach.speed > share * share * share + loss * spent * RESTING {
            Some((approach, false))
        } else if approach.speed > CREEP {
            Some((self.disc.approach(&other.disc, CORE, now)?, true))
        } else {
            None
        }
    }

    /// Counts an impact, of whose speed the share `shoved` was left after the bounce. It costs more in
    /// a heap, where it makes many predictions void.
    #[inline(always)]
    pub fn deflect(&mut self, other_radius: f32, shoved: f32) {
        let size = (other_radius / self.disc.radius).within(LEAST_COST, 1.0);
        self.spent += size * ((1 + self.buried) as f32 + shoved * SHOVE_COST);
        self.note_turn();
    }

    #[inline(always)]
    pub fn halt(&mut self, time: f32) {
        self.disc.halt(time);
        if !std::mem::replace(&mut self.is_halted, true) {
            self.note_turn();
        }
    }

    #[inline(always)]
    fn note_turn(&mut self) {
        self.turns += 1;
        self.deflection = self.deflection.at_least(self.disc.push.length());
    }

    /// The circle to search for the rest of its path.
    ///
    /// The grids hold the paths from before any impact. So it is widened by its own deflection: of two
    /// that meet, the one that was deflected more then finds the other.
    #[inline(always)]
    pub fn probe(&self, now: f32) -> Circle {
        let Disc { slot, end, push, step, radius, .. } = self.disc;
        let half = step * ((1.0 - now) / 2.0);
        let V2 { x, y } = end + (push - half);
        Circle { x, y, radius: radius + half.length() + self.deflection, id: slot }
    }

    /// As [`Self::probe`], unless an earlier search covered that.
    #[inline(always)]
    pub fn next_probe(&self, now: f32) -> Option<Circle> {
        let probe = self.probe(now);
        if self.turns == 1 {
            return Some(probe);
        }
        // One that is struck again is likely to be struck more.
        let radius = probe.radius + (probe.radius - self.disc.radius) / 2.0;
        (!self.searched.contains(&probe)).then_some(Circle { radius, ..probe })
    }
}
