//! Where a weapon must point, and whether its shot would get there.

use std::cell::Cell;

use crate::combat::field::Field;
use crate::lanes::{Lanes, V2, V3, atan2, wrap};
use crate::missile::{GRAZE, LONGEST_LEAD, Trajectory, high_aim, time_to_fall};
use crate::model::{Launch, Munition, SolidId, UnitId, Weapon};
use crate::space::Terrain;
use crate::space::trace::Parabola;

/// The ends of a line for a weapon that strikes at once are at least this many cells above the ground.
const BUMP: f32 = 0.25;
/// How many times a lead is refined: for an unguided shot, and for one that corrects itself or the test of a line.
const LEAD_ROUNDS: usize = 6;
const ROUGH_LEAD_ROUNDS: usize = 2;

/// Something to fire at, as a ball.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub unit: Option<UnitId>,
    pub centre: V3,
    /// In cells a second.
    pub velocity: V3,
    pub radius: f32,
}

impl Mark {
    #[inline]
    pub fn of(slot: usize, field: &Field) -> Self {
        let table = field.table;
        let (centre, velocity) = (table.position(slot).into(), field.velocity(slot));
        Self { unit: Some(table.id(slot)), centre, velocity, radius: table.radius(slot) }
    }
}

/// A unit that fires one of its weapons from some place.
pub(super) struct Shooter<'a> {
    pub field: &'a Field<'a>,
    pub slot: usize,
    pub weapon: &'a Weapon,
    pub munition: Option<&'a Munition>,
    /// The number of its next shot, which picks the mover.
    pub shot: u32,
    pub place: V2,
    /// How far off the ground last stopped a line. It is likely to stop the next one there too.
    pub ridge: Cell<Option<f32>>,
    /// Likewise, the solid that last did.
    pub screen: Cell<Option<SolidId>>,
}

impl<'a> Shooter<'a> {
    #[inline]
    pub fn new(field: &'a Field<'a>, slot: usize, weapon: &'a Weapon, shot: u32) -> Self {
        let munition = field.combat.definitions.munition(weapon.munition);
        Self {
            field,
            slot,
            weapon,
            munition,
            shot,
            place: field.table.point(slot),
            ridge: Cell::new(None),
            screen: Cell::new(None),
        }
    }

    #[inline]
    pub fn muzzle(&self) -> V3 {
        let top = V3::new(self.place.x, self.place.y, self.field.top(self.slot).z);
        if self.weapon.is_instant() { self.field.setting.lifted(top, BUMP) } else { top }
    }

    /// The point from which its range is measured, and how far that point's own edge is.
    #[inline]
    pub fn origin(&self) -> (V2, f32) {
        if !self.weapon.drops {
            return (self.place, self.field.table.radius(self.slot));
        }
        let (velocity, mut point) = (self.field.velocity(self.slot).plane(), self.place);
        for _ in 0..2 {
            point = self.place + velocity * self.seconds_to_fall(self.field.setting.ground(point));
        }
        (point, 0.0)
    }

    /// How long what it drops takes to come down to a height.
    pub fn seconds_to_fall(&self, height: f32) -> f32 {
        let gravity = self.trajectory(0.0).map_or(0.0, |it| it.fall_gravity);
        let fall = self.field.table.position(self.slot).z - height;
        time_to_fall(fall, self.field.velocity(self.slot).z, gravity).at_most(6.0 * LONGEST_LEAD)
    }

    /// That of its next shot at something this far from its edge, unless it strikes at once.
    #[inline]
    pub fn trajectory(&self, distance: f32) -> Option<&'a Trajectory> {
        self.weapon
            .mover(self.shot, distance)
            .map(|mover| self.field.setting.plans.trajectory(mover))
    }

    /// Between their edges, as balls.
    #[inline]
    pub fn distance_to(&self, mark: &Mark) -> f32 {
        ((mark.centre.plane() - self.place).length() - mark.radius).at_least(0.0)
            - self.field.table.radius(self.slot)
    }

    /// Whether the terrain stops its shots, and whether solids do.
    #[inline]
    pub fn stoppers(&self) -> [bool; 2] {
        self.munition.map_or([self.weapon.is_instant(); 2], |it| [it.hits_terrain, it.hits_solids])
    }

    #[inline]
    pub fn shot_radius(&self) -> f32 {
        self.munition.map_or(0.0, |munition| munition.radius)
    }

    /// How near to a mark's centre a shot arrives.
    #[inline]
    pub fn reach(&self, mark: &Mark) -> f32 {
        mark.radius + self.shot_radius() + Launch::IMPACT_RANGE
    }

    #[inline]
    pub fn leads(&self) -> bool {
        self.munition.is_some_and(|munition| munition.leads)
    }

    /// The point that its shot must get to.
    #[inline]
    pub fn aim_point(&self, mark: &Mark) -> V3 {
        let trajectory = self.trajectory(self.distance_to(mark));
        let is_exact = self.weapon.drops || trajectory.is_some_and(|it| it.is_unguided);
        self.lead(
            mark,
            (self.muzzle(), trajectory),
            if is_exact { LEAD_ROUNDS } else { ROUGH_LEAD_ROUNDS },
        )
    }

    #[inline]
    fn lead(
        &self,
        mark: &Mark,
        (muzzle, trajectory): (V3, Option<&Trajectory>),
        rounds: usize,
    ) -> V3 {
        let Some(trajectory) = trajectory else {
            return self.field.setting.lifted(mark.centre + V3::Z * (0.5 * mark.radius), BUMP);
        };
        let rise =
            if self.stoppers()[0] { high_aim(self.reach(mark), self.shot_radius()) } else { 0.0 };
        let still = mark.centre + V3::Z * rise;
        let mut point = still;
        for _ in 0..if self.leads() && mark.velocity != V3::zero() { rounds } else { 0 } {
            point =
                still + mark.velocity * trajectory.seconds_to(point - muzzle).at_most(LONGEST_LEAD);
        }
        point
    }

    /// In turns from a facing. What is on the same spot is straight ahead.
    #[inline]
    pub fn bearing(&self, mark: &Mark, yaw: f32) -> f32 {
        let offset =
            if self.leads() { self.aim_point(mark) } else { mark.centre }.plane() - self.place;
        if offset.is_zero() { 0.0 } else { wrap(atan2(offset.y, offset.x) - yaw) }
    }

    /// Whether neither the terrain nor a solid would stop its shot. A bomb is let go only where it can hit.
    #[inline]
    pub fn has_line(&self, mark: &Mark) -> bool {
        let (setting, [terrain, solids]) = (self.field.setting, self.stoppers());
        let (terrain, solids) =
            (setting.terrain.filter(|_| terrain), solids && setting.solids.len() > 0);
        if self.weapon.drops {
            return true;
        }
        let trajectory = self.trajectory(self.distance_to(mark));
        let terrain = terrain
            .filter(|it| it.level().is_none() && !trajectory.is_some_and(|it| it.has_clearance));
        if terrain.is_none() && !solids {
            return true;
        }
        let (radius, muzzle) = (self.shot_radius(), self.muzzle());
        let [from, to] = [muzzle, self.lead(mark, (muzzle, trajectory), ROUGH_LEAD_ROUNDS)]
            .map(|point| setting.lifted(point, 1.5 * radius + 4.0 * GRAZE));
        let (offset, bulge) = (to - from, trajectory.map_or(0.0, |it| it.bulge(to - from)));
        // It arrives before it gets to the centre.
        let end = 1.0 - (0.5 * self.reach(mark) / offset.length().nonzero()).at_most(1.0);
        let (arc, ignored) = (
            Parabola { from, offset, bulge, end, radius },
            [Some(self.field.table.id(self.slot)), mark.unit],
        );
        let stops = |&solid: &SolidId| {
            arc.chords().any(|sweep| setting.solids.stops(solid, &sweep, &ignored))
        };
        if self.screen.get().filter(stops).is_some() {
            return false;
        }
        let screen = solids
            .then(|| arc.chords().find_map(|sweep| setting.solids.any_in_way(&sweep, &ignored)))
            .flatten();
        screen.inspect(|&solid| self.screen.set(Some(solid))).is_none()
            && terrain.is_none_or(|terrain| self.clears(terrain, &arc))
    }

    #[inline]
    fn clears(&self, terrain: &Terrain, arc: &Parabola) -> bool {
        // The chords of one that sags are above it.
        let ridge = self.ridge.get().filter(|_| arc.bulge >= 0.0);
        let share = ridge.map(|cells| cells / arc.offset.flat_length().nonzero());
        let point = share.filter(|&share| share < arc.end).map(|share| arc.at(share));
        if point.is_some_and(|V3 { x, y, z }| z + 0.1 < terrain.height(x, y)) {
            return false;
        }
        let hit = terrain.obstructs(arc, self.field.setting.backend);
        hit.inspect(|hit| self.ridge.set(Some((hit.plane() - self.place).length() + 0.5))).is_none()
    }

    /// For a weapon that drops: the seconds from now at which to let go, if that will hit and is within a tick.
    pub fn release(&self, mark: &Mark) -> Option<f32> {
        let (seconds, own) =
            (self.seconds_to_fall(mark.centre.z), self.field.velocity(self.slot).plane());
        let drift = mark.velocity.plane().only(self.leads());
        let (miss, closing) =
            (mark.centre.plane() + (drift - own) * seconds - self.place, own - drift);
        let best = miss.dot(closing) / closing.length_squared().nonzero();
        let splash =
            self.munition.and_then(|it| it.splash.as_ref()).map_or(0.0, |it| it.rings[0].radius);
        let (tick, reach) = (self.field.setting.physics.seconds, self.reach(mark) + splash);
        // One that hovers, or creeps, need not wait to be right overhead.
        let is_soon = best < tick || closing.length() < 0.25 * reach;
        let wait = best.within(0.0, tick);
        (is_soon && (miss - closing * wait).length() <= reach).then_some(wait)
    }
}
