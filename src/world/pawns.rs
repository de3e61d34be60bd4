//! Controllers, orders, packets and observers.

use super::{Scratch, State, World};
use crate::control::{self, Controller, Controllers, Surroundings};
use crate::lanes::DefaultFloatMode;
use crate::model::limits::OBSERVERS;
use crate::model::{Command, ControllerId, Error, Order, Packet, Result, Target, UnitId};
use crate::space::Decks;
use crate::space::trace::Scenery;
use crate::store::Workers;
use crate::unit::Report;

/// What else the controllers' stages borrow from a world.
pub(super) struct Parts<'a> {
    pub scratch: &'a mut control::Scratch,
    pub workers: &'a Workers,
    pub reports: &'a [Report],
    pub packets: &'a mut Vec<Packet>,
}

impl World {
    /// Finds a kind of controller by its name.
    ///
    /// # Errors
    ///
    /// If none is registered under it.
    pub fn controller(&self, name: &str) -> Result<ControllerId> {
        self.state.rules.roster.id(name)
    }

    /// The name of a kind of controller, if it is one of this world's.
    pub fn controller_name(&self, controller: ControllerId) -> Option<&str> {
        self.state.rules.roster.name(controller)
    }

    /// Gives a body a new controller in place of any that it has, or with `None` leaves it without.
    /// It stops walking and flying.
    ///
    /// # Errors
    ///
    /// If the unit does not exist or has no body, or the controller is not this world's.
    pub fn set_controller(&mut self, unit: UnitId, controller: Option<ControllerId>) -> Result<()> {
        self.set_controllers(&[unit], controller)
    }

    /// Sets the controller of all of the units, or of none.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_controller`].
    pub fn set_controllers(
        &mut self,
        units: &[UnitId],
        controller: Option<ControllerId>,
    ) -> Result<()> {
        let (_mode, table) = (DefaultFloatMode::enter(), &self.state.units.table);
        controller.map_or(Ok(()), |kind| self.state.rules.roster.check(kind))?;
        for &unit in units {
            if !table.is_body(table.slot(unit)?) {
                return Err(Error::unit_lacks(unit, "body"));
            }
        }
        for slot in units.iter().map(|unit| unit.0.slot()) {
            self.detach(slot, controller.is_some());
            controller.into_iter().for_each(|kind| self.attach(slot, kind));
        }
        self.record_all(units.iter().map(|&unit| Command::SetController(unit, controller)));
        Ok(())
    }

    /// What a pawn's controller keeps for it, or `None` if that is not a `C`'s state.
    pub fn controller_state<C: Controller>(&self, pawn: UnitId) -> Option<&C::State> {
        self.state.controllers.state(self.pawn_slot(pawn).ok()?)?.downcast_ref()
    }

    /// Gives a pawn an order. Its controller takes it at once, and decides in the next tick.
    ///
    /// # Errors
    ///
    /// If the unit does not exist or has no controller, a number is out of range, or the controller
    /// refuses the order.
    pub fn order(&mut self, pawn: UnitId, order: &Order) -> Result<()> {
        self.order_all(&[pawn], order)
    }

    /// Gives an order to all of the pawns, or to none.
    ///
    /// # Errors
    ///
    /// As for [`Self::order`].
    pub fn order_all(&mut self, pawns: &[UnitId], order: &Order) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        order.check()?;
        order.unit.map(|unit| self.state.units.table.slot(unit)).transpose()?;
        pawns.iter().try_for_each(|&pawn| self.pawn_slot(pawn).map(drop))?;
        // A pawn that is listed twice can refuse the second time, although it passed its trial.
        let mut obeyed = 0;
        let result = self.with_controllers(|controllers, context, parts| {
            // If the first refuses, nothing has been done yet, so it needs no trial.
            let trials = pawns.iter().skip(1).map(|pawn| (pawn, true));
            trials.chain(pawns.iter().map(|pawn| (pawn, false))).try_for_each(|(pawn, trial)| {
                controllers
                    .order(pawn.0.slot(), order, trial, context, parts.scratch)
                    .map(|()| obeyed += usize::from(!trial))
            })
        });
        self.record_all(pawns[..obeyed].iter().map(|&pawn| Command::Order(pawn, order.clone())));
        result
    }

    /// Has a pawn decide in the next tick, whatever its tier. Any command for it does so too.
    ///
    /// # Errors
    ///
    /// If the unit does not exist or has no controller.
    pub fn wake(&mut self, pawn: UnitId) -> Result<()> {
        self.state.controllers.wake(self.pawn_slot(pawn)?);
        self.record(|| Command::Wake(pawn));
        Ok(())
    }

    /// The packets that pawns sent in the latest tick, in id order. A pawn whose body has a
    /// `packet_interval` sends them while it moves, and one when it comes to rest.
    pub fn packets(&self) -> &[Packet] {
        &self.scratch.packets
    }

    /// Hands a packet to a pawn's controller, such as the `remote` one.
    ///
    /// # Errors
    ///
    /// If the unit does not exist or has no controller, or a number is out of range.
    pub fn deliver(&mut self, pawn: UnitId, packet: &Packet) -> Result<()> {
        self.deliver_all(&[(pawn, *packet)])
    }

    /// Delivers all of the packets, or none.
    ///
    /// # Errors
    ///
    /// As for [`Self::deliver`].
    pub fn deliver_all(&mut self, packets: &[(UnitId, Packet)]) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        packets.iter().try_for_each(|(pawn, packet)| self.pawn_slot(*pawn).and(packet.check()))?;
        self.with_controllers(|controllers, context, parts| {
            for (pawn, packet) in packets {
                controllers.deliver(pawn.0.slot(), packet, context, parts.scratch);
            }
        });
        self.record_all(packets.iter().map(|&(pawn, packet)| Command::Deliver(pawn, packet)));
        Ok(())
    }

    /// Replaces the points, units and platforms from which pawns' tiers are measured. They are
    /// simulated input, so peers must agree on them. One that is removed ceases to observe.
    ///
    /// # Errors
    ///
    /// If there are more than 256, a unit or a platform does not exist, or a point is not within
    /// 65,536 cells.
    pub fn set_observers(&mut self, observers: &[Target]) -> Result<()> {
        if observers.len() > OBSERVERS {
            return Err(Error::Full { what: "observers", limit: OBSERVERS });
        }
        let check = |&observer| self.check_place("an observer's position", observer);
        observers.iter().try_for_each(check)?;
        for index in 0..self.observers().len() {
            self.state.unfollow(self.observers()[index]);
        }
        observers.iter().for_each(|&observer| self.state.follow(observer));
        observers.clone_into(&mut self.state.controllers.observers);
        self.record(|| Command::SetObservers(observers.into()));
        Ok(())
    }

    /// The observers, as they were last set.
    pub fn observers(&self) -> &[Target] {
        &self.state.controllers.observers
    }

    /// How many pawns are in each tier of detail, the nearest first.
    pub fn tier_counts(&self) -> &[usize] {
        self.state.controllers.counts(&self.state.rules.roster)
    }

    pub(super) fn pawn_slot(&self, unit: UnitId) -> Result<usize> {
        let (table, slot) = (&self.state.units.table, self.state.units.table.slot(unit)?);
        self.state
            .controllers
            .seat(slot, table)
            .map(|_| slot)
            .ok_or_else(|| Error::unit_lacks(unit, "controller"))
    }

    pub(super) fn attach(&mut self, slot: usize, kind: ControllerId) {
        self.with_controllers(|controllers, context, parts| {
            controllers.attach(slot, kind, context, parts.scratch)
        });
    }

    /// Does nothing to a unit that is no pawn.
    pub(super) fn detach(&mut self, slot: usize, keeps_agent: bool) {
        let State { controllers, units, .. } = &mut self.state;
        if controllers.seat(slot, &units.table).is_some() {
            controllers.detach(slot, keeps_agent, units);
        }
    }

    pub(super) fn with_controllers<T>(
        &mut self,
        work: impl FnOnce(&mut Controllers, &mut control::Context, Parts) -> T,
    ) -> T {
        let State { rules, tick, terrain, units, controllers, stage, .. } = &mut self.state;
        let Scratch {
            units: unit_scratch,
            stage: stage_scratch,
            controllers: scratch,
            new_packets: packets,
            ..
        } = &mut self.scratch;
        let decks = Decks {
            source: &stage.platforms,
            index: &stage_scratch.decks,
            backend: self.settings.backend,
        };
        let scenery = Scenery { terrain: terrain.as_ref(), solids: &stage.solids, decks };
        let mut context = control::Context {
            roster: &rules.roster,
            units,
            index: &mut unit_scratch.index,
            physical: rules.for_units(terrain, stage, &stage_scratch.decks, &self.settings),
            surroundings: Surroundings {
                scenery,
                triggers: &stage.triggers,
                movers: &rules.movers,
            },
            seed: rules.seed,
            tick: *tick,
        };
        let (workers, reports) = (&self.settings.workers, &unit_scratch.reports);
        work(controllers, &mut context, Parts { scratch, workers, reports, packets })
    }
}
