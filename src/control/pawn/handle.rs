//! A controller's handle on one pawn, and what it shows.

use std::cell::RefCell;
use std::fmt;

use glam::{Vec2, Vec3};

use super::outbox::Outbox;
use super::peer::{Peer, Snapshot};
use crate::control::schedule::PawnRow;
use crate::lanes::{Lanes, V2};
use crate::model::limits::{BODY_SPEED, COORDINATE};
use crate::model::{Body, Footing, Gait, Ice, UnitId};
use crate::space::Terrain;
use crate::store::KeyedRng;
use crate::unit::Intent;

/// One pawn, as its [`Controller`](crate::Controller) sees and steers it.
///
/// What it shows of the world is a snapshot, which no controller's call changes. Lengths are in
/// cells and speeds in cells a second. A number that is out of range is clamped, NaN counts as 0,
/// and a point with NaN in it as no point.
pub struct Pawn<'a> {
    pub(in crate::control) slot: usize,
    /// The low bits of the tick of its previous decision.
    pub(in crate::control) decided: u32,
    pub(in crate::control) intent: &'a mut Intent,
    pub(in crate::control) row: &'a mut PawnRow,
    pub(in crate::control) snapshot: &'a Snapshot<'a>,
    pub(in crate::control) outbox: &'a RefCell<Outbox>,
}

/// What it is like.
impl<'a> Pawn<'a> {
    #[inline]
    fn own(&self) -> Peer<'a> {
        Peer { slot: self.slot, snapshot: self.snapshot }
    }

    /// Its id.
    #[inline]
    pub fn id(&self) -> UnitId {
        self.own().id()
    }

    /// The host's tag.
    #[inline]
    pub fn tag(&self) -> u64 {
        self.own().tag()
    }

    /// Its centre.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.own().position()
    }

    /// Where it was before the latest tick's motion.
    #[inline]
    pub fn previous_position(&self) -> Vec3 {
        self.snapshot.table.position_before(self.slot).into()
    }

    /// As [`UnitStatus::velocity`](crate::UnitStatus::velocity).
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.own().velocity()
    }

    /// Its slide on ice, in cells a second.
    #[inline]
    pub fn slide(&self) -> Vec2 {
        self.snapshot.table.slide(self.slot, self.snapshot.context.physics).into()
    }

    /// Where it faces, from -180 to 180 degrees counter-clockwise from +X.
    #[inline]
    pub fn facing(&self) -> f32 {
        self.intent.yaw * 360.0
    }

    /// In cells.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.own().radius()
    }

    /// Its team.
    #[inline]
    pub fn team(&self) -> Option<u8> {
        self.own().team()
    }

    /// The health that it has left, if it can die.
    #[inline]
    pub fn health(&self) -> Option<f32> {
        self.own().health()
    }

    /// What holds it up.
    #[inline]
    pub fn footing(&self) -> Footing {
        self.snapshot.table.footing(self.slot)
    }

    /// Its body.
    #[inline]
    pub fn body(&self) -> Body {
        let table = self.snapshot.table;
        table.profile(self.slot).body.mass(table.mass(self.slot))
    }

    /// Its gait.
    #[inline]
    pub fn gait(&self) -> Gait {
        self.row.gait
    }

    /// Its body's speed for its gait, or for flight if it flies, in cells a second.
    #[inline]
    pub fn gait_speed(&self) -> f32 {
        self.snapshot.table.profile(self.slot).body.speed_for(self.row.gait, self.intent.flies())
    }

    /// The cells a second that it is trying to go at.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.intent.speed
    }

    /// The unit vector along which it is trying to go, or else that it faces.
    #[inline]
    pub fn heading(&self) -> Vec2 {
        let aim = self.intent.aim();
        let heading = if self.intent.has_goal() { (aim - self.point()).direction() } else { aim };
        if heading.is_zero() { V2::from_angle(self.intent.yaw) } else { heading }.into()
    }

    /// Whether it has reached the goal of [`Self::go_to`], and has not been steered since.
    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.intent.has_arrived()
    }

    /// Whether the time of [`Self::wake_in`] is still to come.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.row.alarm.is_some()
    }

    /// Its tier of detail. The nearest is 0.
    #[inline]
    pub fn tier(&self) -> u8 {
        self.row.tier
    }

    /// If it is on classic ice, the most that it can slide along each axis, in cells a second.
    pub(in crate::control) fn classic_speed_cap(&self) -> Option<f32> {
        let Ice::Classic(ice) = self.snapshot.context.physics.ice else { return None };
        let cap = ice.speed_cap * self.tick_rate() / ice.units_per_cell;
        (self.footing() == Footing::Ice).then_some(cap.at_most(BODY_SPEED))
    }

    pub(in crate::control) fn hover(&self) -> f32 {
        self.snapshot.table.profile(self.slot).hover()
    }

    #[inline]
    pub(in crate::control) fn point(&self) -> V2 {
        self.snapshot.table.point(self.slot)
    }
}

/// The world around it.
impl<'a> Pawn<'a> {
    /// How many ticks are complete. Time things by this, not by counting decisions.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.snapshot.tick
    }

    /// The ticks in a second.
    #[inline]
    pub fn tick_rate(&self) -> f32 {
        self.snapshot.context.physics.tick_rate
    }

    /// The seconds since its previous decision, or since it was attached.
    #[inline]
    pub fn elapsed(&self) -> f32 {
        (self.tick() as u32).wrapping_sub(self.decided) as f32 / self.tick_rate()
    }

    /// A number from 0 up to 1, drawn from the world's seed, this pawn's id, the tick and `purpose`.
    #[inline]
    pub fn random(&self, purpose: u32) -> f32 {
        KeyedRng::new(!self.snapshot.seed, self.id().to_bits()).unit(purpose, self.tick() as u32)
    }

    /// The ground, if there is one.
    #[inline]
    pub fn terrain(&self) -> Option<&'a Terrain> {
        self.snapshot.context.terrain
    }

    /// Another unit, or `None` if it was removed.
    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<Peer<'a>> {
        self.snapshot.table.find(id).map(|slot| Peer { slot, snapshot: self.snapshot })
    }

    /// Visits the other units whose centres are within a level distance, in id order.
    #[inline]
    pub fn for_each_neighbour(&self, range: f32, visit: impl FnMut(Peer<'a>)) {
        self.visit_neighbours(range, None, visit);
    }

    /// As [`Self::for_each_neighbour`], for those that are among the `limit` units nearest to its
    /// centre, itself included. The lower id wins a tie. Its cost is bounded however dense the crowd.
    #[inline]
    pub fn for_each_nearest(&self, range: f32, limit: usize, visit: impl FnMut(Peer<'a>)) {
        self.visit_neighbours(range, Some(limit), visit);
    }

    #[inline]
    fn visit_neighbours(&self, range: f32, limit: Option<usize>, mut visit: impl FnMut(Peer<'a>)) {
        let Snapshot { table, index, context, .. } = *self.snapshot;
        let mut found = std::mem::take(&mut self.outbox.borrow_mut().found);
        let (centre, range, backend) = (self.point(), length(range), context.backend);
        match limit {
            Some(limit) => index.nearest_few(table, (centre, range), limit, backend, &mut found),
            None => index.within(table, centre, range, backend, &mut found.slots),
        }
        for slot in found.slots.iter().map(|&slot| slot as usize).filter(|&slot| slot != self.slot)
        {
            visit(Peer { slot, snapshot: self.snapshot });
        }
        self.outbox.borrow_mut().found = found;
    }

    /// The nearest other unit within a level distance that is `wanted`.
    pub fn nearest(
        &self,
        range: f32,
        mut wanted: impl FnMut(Peer<'a>) -> bool,
    ) -> Option<Peer<'a>> {
        let Snapshot { table, index, context, .. } = *self.snapshot;
        let peer = |slot| Peer { slot, snapshot: self.snapshot };
        let mut found = std::mem::take(&mut self.outbox.borrow_mut().found);
        let is_wanted = &mut |slot| slot != self.slot && wanted(peer(slot));
        let nearest = index.nearest(
            table,
            (self.point(), length(range)),
            context.backend,
            &mut found,
            is_wanted,
        );
        self.outbox.borrow_mut().found = found;
        nearest.map(peer)
    }
}

#[inline]
pub(super) fn length(cells: f32) -> f32 {
    cells.within(0.0, 4.0 * COORDINATE)
}

impl fmt::Debug for Pawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pawn").field(&self.id()).finish()
    }
}
