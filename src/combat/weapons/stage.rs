//! The three passes over the weapons.

use super::aim::Shooter;
use super::choose::Chooser;
use super::search::Targeting;
use super::shots::fire;
use super::volley::{Batch, Quarry, Volley};
use crate::combat::arms::{Aim, Arms, Engagement, Layer, RUN, Run};
use crate::combat::bookings::Bookings;
use crate::combat::field::Field;
use crate::combat::mount::{Mount, NEVER};
use crate::lanes::{Lanes, Prefetch, wrap};
use crate::model::{Turret, UnitId, Weapon};
use crate::store::{BitSet, Bits, Moment, Workers, lengthen, periods_in};
use crate::unit::Units;

/// The seconds between a weapon's searches while it has nothing to fire at. Point defence has less
/// time to lose.
const SEARCH_PERIOD: f32 = 0.25;
const DEFENCE_SEARCH_PERIOD: f32 = 0.125;
/// The weapons that are worth a thread, and those of them that fire.
const WEAPONS_FOR_A_THREAD: usize = 512;
const VOLLEYS_FOR_A_THREAD: usize = 64;
/// In turns: a turret that has no further to go than this is on target.
const ON_TARGET: f32 = 1.0e-5;

/// What the weapons have taken on in this tick, while the targets are shared out.
#[derive(Debug, Default)]
pub(crate) struct Claims {
    units: Vec<(UnitId, f32)>,
    missiles: Vec<u64>,
}

impl Arms {
    /// Leaves what each run of units does in its batch. The bookings are left as they were.
    #[inline(never)]
    pub fn fire(
        &mut self,
        (targeting, units, reports_shots): (&Targeting, &Units, bool),
        (bookings, claims): (&mut Bookings, &mut Claims),
        batches: &mut Vec<Batch>,
        workers: &Workers,
    ) {
        batches.resize_with(self.runs.len(), Batch::default);
        let (pass, tasks) = (
            Pass::new(targeting, units, bookings),
            self.runs.iter_mut().zip(&mut *batches).enumerate(),
        );
        workers.for_each(self.armed / WEAPONS_FOR_A_THREAD, tasks, |(), (index, (run, batch))| {
            batch.clear();
            if units.table.exceeds_cache() {
                run.prefetch_scanned();
            }
            pass.look_out(run, index * RUN, batch);
            pass.take_aim(run, index * RUN, batch);
        });
        let (mut count, mut later) = (0, batches.iter_mut().zip(&self.runs).peekable());
        while let Some((Batch { volleys, .. }, run)) = later.next() {
            for volley in later.peek().into_iter().flat_map(|(batch, _)| &batch.volleys) {
                if let Quarry::Unit(unit) = volley.quarry {
                    bookings.prefetch(unit.0.slot(), &targeting.field);
                }
            }
            count += volleys.len();
            volleys
                .iter_mut()
                .for_each(|volley| share(volley, run, (targeting, units), bookings, claims));
        }
        claims.units.drain(..).for_each(|claim| bookings.release(claim, &units.table));
        claims.missiles.clear();

        let tasks =
            self.runs.iter_mut().zip(batches).filter(|(_, batch)| !batch.volleys.is_empty());
        workers.for_each(count / VOLLEYS_FOR_A_THREAD, tasks, |(), (run, batch)| {
            for &Volley { slot, place, quarry, .. } in &batch.volleys {
                if let Quarry::Unit(unit) = quarry {
                    targeting.field.prefetch_target(unit.0.slot());
                    bookings.prefetch(unit.0.slot(), &targeting.field);
                }
                Prefetch::entry(&run.layers[place].mounts, slot % RUN).next::<2>();
                units.table.prefetch(slot);
            }
            batch.volleys.iter().for_each(|volley| targeting.field.prefetch_ground(volley.slot));
            for index in 0..batch.volleys.len() {
                let volley = batch.volleys[index];
                let wait = linked_wait(run, &volley, &targeting.field);
                let Layer { mounts, due } = &mut run.layers[volley.place];
                let mount = &mut mounts.as_mut_slice()[volley.slot % RUN];
                mount.aim_at(Some(volley.quarry));
                if let Some(tick) = wait {
                    due.as_mut_slice()[volley.slot % RUN].tick = tick;
                } else if !volley.holds {
                    let next = fire(mount, &volley, (targeting, bookings, reports_shots), batch);
                    due.as_mut_slice()[volley.slot % RUN].tick = next;
                }
            }
        });
    }
}

/// The tick in which a linked weapon next acts, if another of its unit's keeps it from beginning an attack in this one.
#[inline]
fn linked_wait(run: &Run, volley: &Volley, field: &Field) -> Option<u64> {
    let (definitions, tick) = (&field.combat.definitions, field.setting.tick);
    let linked = |mount: &Mount| Some(definitions.weapon(mount.weapon?)).filter(|it| it.linked);
    let own = &run.layers[volley.place].mounts[volley.slot % RUN];
    let weapon = linked(own).filter(|_| own.salvo_left == 0)?;
    let others = run.mounts(volley.slot % RUN).filter(|mount| linked(mount).is_some());
    let busy_until =
        others.map(|it| it.cooled.tick.max(if it.salvo_left > 0 { tick + 1 } else { 0 }));
    let ready = busy_until.max().filter(|&ready| ready > tick)?;
    Some(if weapon.turret.is_some() { tick + 1 } else { ready })
}

/// Gives a volley another target if its own is taken care of, and claims whichever it has.
fn share(
    volley: &mut Volley,
    run: &Run,
    (targeting, units): (&Targeting, &Units),
    bookings: &mut Bookings,
    claims: &mut Claims,
) {
    let (field, id) = (&targeting.field, volley.weapon);
    let (weapon, timing) =
        (field.combat.definitions.weapon(id), field.combat.definitions.timing(id));
    let is_taken = match volley.quarry {
        Quarry::Unit(unit) => volley.may_switch && bookings.will_kill(unit.0.slot(), field),
        Quarry::Missile(missile) => !targeting.is_free(missile, &claims.missiles),
    };
    if is_taken {
        let mount = &run.layers[volley.place].mounts[volley.slot % RUN];
        let (shooter, yaw) =
            (Shooter::new(field, volley.slot, weapon, mount.shots), units.intents[volley.slot].yaw);
        let another =
            Chooser::new(shooter, targeting, (bookings, &claims.missiles), (yaw, volley.steers))
                .another();
        volley.holds =
            another.map_or(weapon.point_defence, |_| weapon.turret.is_some() || weapon.drops);
        volley.quarry = another.unwrap_or(volley.quarry);
    }
    match volley.quarry {
        Quarry::Unit(unit) => {
            let shots = f32::from(volley.shots);
            let attacks = if timing.period > 0.0 {
                (1.0 / timing.period as f32).within(1.0, 256.0).floor()
            } else {
                1.0
            };
            let claim = (unit, bookings.worth(weapon, unit.0.slot(), field) * shots * attacks);
            bookings.add(claim, field.table);
            claims.units.push(claim);
        }
        Quarry::Missile(missile) => {
            lengthen(&mut claims.missiles, missile.0.slot() / 64 + 1, || 0);
            claims.missiles[missile.0.slot() / 64] |= 1 << (missile.0.slot() % 64);
        }
    }
}

/// The first pass.
struct Pass<'a> {
    targeting: &'a Targeting<'a>,
    units: &'a Units,
    bookings: &'a Bookings,
    tick: u64,
    /// The ticks between the looks round of a pawn, or of a turret that has a target.
    look_period: u32,
}

/// Where a turret is after a tick, or for a fixed weapon how far its unit has turned.
#[derive(Clone, Copy)]
struct Swing {
    turns: f32,
    is_on_target: bool,
}

impl Mount {
    #[inline]
    fn aim_at(&mut self, quarry: Option<Quarry>) {
        (self.target, self.threat) = match quarry {
            Some(Quarry::Unit(unit)) => (Some(unit), None),
            Some(Quarry::Missile(missile)) => (None, Some(missile)),
            None => (None, None),
        };
    }
}

impl<'a> Pass<'a> {
    fn new(targeting: &'a Targeting<'a>, units: &'a Units, bookings: &'a Bookings) -> Self {
        let setting = targeting.field.setting;
        let look_period = (SEARCH_PERIOD * setting.physics.tick_rate).at_least(1.0) as u32;
        Self { targeting, units, bookings, tick: setting.tick, look_period }
    }

    /// Each slot has its own turn, which spreads them out.
    #[inline]
    fn looks(&self, slot: usize) -> bool {
        (self.tick as u32).wrapping_add(slot as u32).is_multiple_of(self.look_period)
    }

    /// Finds enemies for the pawns that seek them.
    fn look_out(&self, run: &mut Run, first: usize, batch: &mut Batch) {
        for own in 0..run.aims.len() {
            let (aim, slot) = (&run.aims[own], first + own);
            let is_gone = |unit| self.units.table.find(unit).is_none();
            if aim.engagement == Engagement::Seeks
                && (self.looks(slot) || aim.sighted.is_some_and(is_gone))
            {
                run.prefetch(own + 2 * self.look_period as usize);
                let sighted =
                    self.targeting.sight_enemy(slot, (aim, run.mounts(own)), self.bookings);
                batch.woken.extend((sighted != aim.sighted).then_some(slot));
                run.aims.as_mut_slice()[own].sighted = sighted;
            }
        }
    }

    fn take_aim(&self, Run { layers, aims }: &mut Run, first: usize, batch: &mut Batch) {
        // Only the first of a unit's fixed weapons that has a target turns it.
        let mut is_steered = [false; RUN];
        for (place, Layer { mounts, due }) in layers.iter_mut().enumerate() {
            let mut ready = BitSet::<{ RUN / 64 }>::default();
            for (word, due) in
                ready.words_mut(due.len().div_ceil(64)).iter_mut().zip(due.chunks(64))
            {
                *word =
                    due.iter().rfold(0, |bits, due| bits << 1 | u64::from(due.tick <= self.tick));
            }
            for own in ready.iter() {
                Prefetch::entry(mounts, own).next::<2>();
                Prefetch::entry(aims, own).next::<1>();
                Prefetch::entry(&self.units.intents, first + own).next::<1>();
                self.units.table.prefetch(first + own);
            }
            if self.units.table.exceeds_cache() {
                for target in ready.iter().filter_map(|own| mounts.get_ref(own)?.target) {
                    self.targeting.field.prefetch_target(target.0.slot());
                    self.bookings.prefetch(target.0.slot(), &self.targeting.field);
                }
            }
            for own in ready.iter() {
                let mount = &mut mounts.as_mut_slice()[own];
                due.as_mut_slice()[own].tick = self.act(
                    (first + own, place),
                    (mount, &aims.get(own)),
                    &mut is_steered[own],
                    batch,
                );
            }
        }
    }

    /// Chooses and turns, and lists a volley if one is due. Gives the tick in which the weapon next acts.
    #[inline]
    fn act(
        &self,
        (slot, place): (usize, usize),
        (mount, aim): (&mut Mount, &Aim),
        is_steered: &mut bool,
        batch: &mut Batch,
    ) -> u64 {
        let (field, tick) = (&self.targeting.field, self.tick);
        let Some(id) = mount.armed_with() else { return NEVER };
        let gun @ (weapon, _) =
            (field.combat.definitions.weapon(id), field.combat.definitions.timing(id));
        let (due, was_turning) = (
            mount.due(gun),
            std::mem::replace(&mut mount.turret_before, mount.turret) != mount.turret,
        );
        if due == NEVER || (due > tick && weapon.turret.is_none()) {
            mount.target.take_if(|_| due == NEVER);
            return due;
        }
        let steers = weapon.turret.is_some_and(Turret::is_fixed)
            && !*is_steered
            && field.shape(slot).is_none()
            && self.units.is_standing(slot);
        let yaw = self.units.intents[slot].yaw;
        let chooser = Chooser::new(
            Shooter::new(field, slot, weapon, mount.shots),
            self.targeting,
            (self.bookings, &[]),
            (yaw, steers),
        );
        let swing_to = |quarry| {
            Some(self.swing(
                weapon.turret?,
                (slot, mount.turret),
                chooser.shooter.bearing(&chooser.mark(quarry)?, yaw),
                steers,
            ))
        };

        // A turret acts in every tick, but searches no more often than any other weapon.
        let is_between_looks = weapon.turret.is_some() && !self.looks(slot);
        let tracked = is_between_looks
            .then(|| chooser.tracked(mount))
            .flatten()
            .and_then(|quarry| Some((quarry, swing_to(quarry)?)));
        let (choice, swing) = match tracked {
            Some((quarry, swing)) if due > tick || !swing.is_on_target => {
                (Some((quarry, false)), Some(swing))
            }
            None if is_between_looks
                && was_turning
                && (mount.target, mount.threat) == (None, None) =>
            {
                (None, None)
            }
            _ => {
                let choice = chooser.choose(mount, aim);
                (choice, choice.and_then(|(quarry, _)| swing_to(quarry)))
            }
        };
        mount.aim_at(choice.map(|(quarry, _)| quarry));
        let Some((quarry, may_switch)) = choice else {
            mount.cease(weapon, tick);
            return self.stand_by(slot, mount, weapon).max(if weapon.turret.is_some() {
                0
            } else {
                mount.due(gun)
            });
        };
        match swing.zip(weapon.turret) {
            Some((swing, turret)) if !turret.is_fixed() => mount.turret = swing.turns,
            Some((swing, _)) if steers => {
                *is_steered = true;
                batch.turns.extend((swing.turns != 0.0).then(|| (slot, wrap(yaw + swing.turns))));
            }
            _ => {}
        }
        if due <= tick {
            let can_drop = || {
                mount.is_firing(weapon)
                    || chooser.mark(quarry).is_some_and(|it| chooser.shooter.release(&it).is_some())
            };
            if swing.is_none_or(|it| it.is_on_target) && (!weapon.drops || can_drop()) {
                batch.volleys.push(Volley {
                    slot,
                    place,
                    weapon: id,
                    shots: if mount.salvo_left > 0 { mount.salvo_left } else { weapon.salvo },
                    quarry,
                    may_switch,
                    steers,
                    holds: false,
                });
            } else {
                mount.cease(weapon, tick);
            }
        }
        tick + 1
    }

    #[inline]
    fn swing(
        &self,
        turret: Turret,
        (slot, angle): (usize, f32),
        bearing: f32,
        steers: bool,
    ) -> Swing {
        let (seconds, half_arc) = (self.targeting.field.setting.physics.seconds, turret.half_arc());
        let (rate, angle) = if turret.is_fixed() {
            (self.units.table.profile(slot).body.turn_rate, 0.0)
        } else {
            (turret.rate, angle)
        };
        if turret.is_fixed() && (!steers || rate == 0.0) {
            return Swing { turns: 0.0, is_on_target: bearing.abs() <= half_arc };
        }
        // One with an arc cannot go round the back.
        let (gap, most) = (
            if half_arc < 0.5 { bearing - angle } else { wrap(bearing - angle) },
            rate / 360.0 * seconds,
        );
        let is_on_target = gap.abs() <= most + ON_TARGET;
        Swing {
            turns: if is_on_target { bearing } else { wrap(angle + most.times_sign_of(gap)) },
            is_on_target,
        }
    }

    /// For one with nothing to fire at. A turret comes back to the front while its unit is on the move.
    fn stand_by(&self, slot: usize, mount: &mut Mount, weapon: &Weapon) -> u64 {
        if let Some(turret) =
            weapon.turret.filter(|_| mount.turret != 0.0 && !self.units.is_standing(slot))
        {
            mount.turret = self.swing(turret, (slot, mount.turret), 0.0, false).turns;
        }
        if weapon.drops || mount.turret != mount.turret_before {
            return self.tick + 1;
        }
        let seconds = if weapon.point_defence { DEFENCE_SEARCH_PERIOD } else { SEARCH_PERIOD };
        let period = f64::from(seconds * self.targeting.field.setting.physics.tick_rate);
        let searches = periods_in(self.tick + slot as u64, period) + 1;
        Moment::at(0).after(searches as f64 * period).tick.saturating_sub(slot as u64)
    }
}
