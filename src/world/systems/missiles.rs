//! Retargeting and removing missiles, and what they fly at.

use crate::missile::{self, TargetMotion};
use crate::model::limits::{COORDINATE, check_vector};
use crate::model::{Error, MissileId, Outcome, Result, Target};
use crate::space::{DeckSource, ExtraTarget, Targets};
use crate::store::Workers;
use crate::unit::Table;
use crate::world::change::{Change, of};
use crate::world::engine::Engine;
use crate::world::entry::World;
use crate::world::state::{Scenery, State};

impl World {
    /// Gives a missile another target. An arc that it has begun keeps its goal, and one that was on
    /// its way back no longer docks.
    ///
    /// # Errors
    ///
    /// If the missile or the target does not exist, they are the same, or a point is not within
    /// 65,536 cells.
    pub fn retarget(&mut self, missile: MissileId, target: impl Into<Target>) -> Result<()> {
        self.retarget_all(&[(missile, target.into())])
    }

    /// Retargets all of the missiles, or none.
    ///
    /// # Errors
    ///
    /// As for [`Self::retarget`].
    pub fn retarget_all(&mut self, changes: &[(MissileId, Target)]) -> Result<()> {
        self.submit_all(
            changes.iter().map(|(missile, target)| of::Retarget { missile, target }),
            drop,
        )
    }

    /// Ends a flight at once, with no impact. The next tick reports it as
    /// [removed](crate::Outcome::Removed).
    ///
    /// # Errors
    ///
    /// If the missile does not exist.
    pub fn remove_missile(&mut self, missile: MissileId) -> Result<()> {
        self.remove_missiles(&[missile])
    }

    /// Removes all of the missiles, or none. One that is listed twice is removed once.
    ///
    /// # Errors
    ///
    /// If one does not exist.
    pub fn remove_missiles(&mut self, missiles: &[MissileId]) -> Result<()> {
        self.submit_all(missiles.iter().map(|missile| of::RemoveMissile { missile }), drop)
    }

    /// Whether a missile has been launched and has not ended.
    #[inline]
    pub fn has_missile(&self, id: MissileId) -> bool {
        self.peek().state.missiles.check(id).is_ok()
    }
}

impl Change for of::Retarget<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        let (missile, target) = (*self.missile, *self.target);
        engine.state.missiles.check(missile)?;
        engine.check_target("the target point", target)?;
        if target == missile.into() {
            return Err(Error::invalid("a missile's target", missile, "other than itself"));
        }
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.redirect(*self.missile, *self.target);
        Ok(())
    }
}

impl Change for of::RemoveMissile<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.state.missiles.check(*self.missile)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.end_flight(*self.missile, Outcome::Removed);
        Ok(())
    }

    fn is_redundant(self, engine: &Engine) -> bool {
        self.check(engine).is_err()
    }
}

impl Engine {
    /// Both must exist.
    pub fn redirect(&mut self, missile: MissileId, target: Target) {
        self.state.follow(target);
        let tag = tag_of(target, &self.state.units.table);
        let booked = self.state.missiles.payload(missile).booked;
        let old = self.with_missiles(1, |missiles, context, _| {
            missiles.retarget(missile, target, tag, context)
        });
        self.state.let_go(old, booked);
    }

    /// It must exist. The next tick reports it.
    pub fn end_flight(&mut self, missile: MissileId, outcome: Outcome) {
        let booked = self.state.missiles.payload(missile).booked;
        let (target, cargo) = self
            .with_missiles(1, |missiles, context, _| missiles.remove(missile, outcome, context));
        self.state.let_go(target, booked);
        cargo.into_iter().for_each(|cargo| self.put_down(cargo.unit));
    }

    /// Puts each missile on the side that its team is on.
    pub fn realign_missiles(&mut self) {
        let alliances = self.state.units.table.alliances;
        self.with_missiles(1, |missiles, context, _| missiles.realign(&alliances, context));
    }

    /// `ticks_back` is 0 for the tick that is being run, and 1 for the latest that is complete.
    #[inline]
    pub fn with_missiles<T>(
        &mut self,
        ticks_back: u64,
        work: impl FnOnce(
            &mut missile::Missiles,
            &missile::Context,
            (&mut missile::Scratch, &Workers),
        ) -> T,
    ) -> T {
        let mut missiles = std::mem::take(&mut self.state.missiles);
        let mut scratch = std::mem::take(&mut self.scratch.missiles);
        let (context, workers) = (self.for_missiles(ticks_back), &self.settings.workers);
        let result = work(&mut missiles, &context, (&mut scratch, workers));
        (self.state.missiles, self.scratch.missiles) = (missiles, scratch);
        result
    }

    /// `ticks_back` is as for [`Self::with_missiles`].
    #[inline]
    pub fn for_missiles(&self, ticks_back: u64) -> missile::Context<'_> {
        let (State { rules, tick, terrain, units, combat, .. }, settings) =
            (&self.state, &self.settings);
        missile::Context {
            plans: &rules.plans,
            targets: &units.table.targets,
            terrain: terrain.as_ref(),
            munitions: combat.definitions.munitions(),
            broad_phase: &self.scratch.combat.broad_phase,
            zones: &self.scratch.combat.zones,
            geometry: self.geometry(),
            units: &units.table.slots,
            bounds: rules.physics.bounds,
            seed: rules.setup.seed,
            tick: tick.wrapping_sub(ticks_back),
            backend: settings.backend,
            events: settings.events,
            timing: settings.timing,
        }
    }

    /// `what` names it if it is a point.
    #[inline(always)]
    pub(super) fn check_target(&self, what: &'static str, target: Target) -> Result<()> {
        match target {
            Target::Point(point) => check_vector(what, point, COORDINATE),
            Target::Unit(unit) => self.state.units.table.slot(unit).map(drop),
            Target::Platform(platform) => self.check_platform(platform),
            Target::Missile(missile) => self.state.missiles.check(missile),
        }
    }

    /// As [`Self::check_target`], for what is not a missile's.
    pub fn check_place(&self, what: &'static str, place: Target) -> Result<()> {
        match place.missile() {
            Some(missile) => {
                let found = format_args!("missile {missile}");
                Err(Error::invalid(what, found, "a point, a unit or a platform"))
            }
            None => self.check_target(what, place),
        }
    }
}

impl State {
    /// Keeps a target, which must exist, in the target table for one more missile or observer.
    #[inline(always)]
    pub fn follow(&mut self, target: Target) {
        if let Some(extra) = ExtraTarget::of(target) {
            self.follow_extra(extra);
        }
    }

    #[inline(never)]
    fn follow_extra(&mut self, extra: ExtraTarget) {
        let (targets, find) = self.extras();
        if let Some(TargetMotion { now, radius, .. }) = find(extra) {
            targets.follow(extra, (now, radius));
        }
    }

    /// For the target that a missile had, and what it had booked.
    fn let_go(&mut self, target: Target, booked: f32) {
        self.unfollow(target);
        target
            .unit()
            .into_iter()
            .for_each(|unit| self.combat.bookings.release((unit, booked), &self.units.table));
    }

    pub fn unfollow(&mut self, target: Target) {
        ExtraTarget::of(target)
            .into_iter()
            .for_each(|extra| self.units.table.targets.unfollow(extra));
    }

    /// Shows missiles where this tick leaves the platforms and the missiles that they fly at.
    #[inline(never)]
    pub fn publish_extras(&mut self) {
        let (targets, find) = self.extras();
        targets.publish_extras(|extra| find(extra).map(|it| (it.next, it.radius)));
    }

    /// The target table, and a function that finds an extra target. Platforms move before missiles do. Missiles all
    /// move at once, so another's next position is a forecast.
    fn extras(&mut self) -> (&mut Targets, impl Fn(ExtraTarget) -> Option<TargetMotion>) {
        let Self { rules, units, missiles, scenery: Scenery { platforms, .. }, combat, .. } = self;
        let find = |extra| match extra {
            ExtraTarget::Platform(id) => {
                let (centre, radius) = platforms.deck(platforms.slot(id)?)?.inner_ball();
                Some(TargetMotion { now: centre, next: centre, radius })
            }
            ExtraTarget::Missile(id) => {
                missiles.motion(id, combat.definitions.munitions(), &rules.plans)
            }
        };
        (&mut units.table.targets, find)
    }
}

#[inline]
pub(super) fn tag_of(target: Target, units: &Table) -> u64 {
    target.unit().map_or(0, |unit| units.tags[unit.0.slot()])
}
