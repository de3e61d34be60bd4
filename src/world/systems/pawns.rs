//! Controllers, orders, packets and observers.

use crate::combat::Engagement;
use crate::control::{self, Controller, Controllers, Surroundings};
use crate::model::limits::OBSERVERS;
use crate::model::{ControllerId, Error, Order, Packet, Result, Target, UnitId};
use crate::space::{Decks, Geometry};
use crate::store::Workers;
use crate::unit::{Report, Units};
use crate::world::change::{Change, of};
use crate::world::engine::{Engine, Scratch};
use crate::world::entry::World;
use crate::world::state::State;

/// What else the controllers' stages borrow from a world.
pub(in crate::world) struct Parts<'a> {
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
        self.peek().state.rules.registry.id(name)
    }

    /// The name of a kind of controller, if it is one of this world's.
    pub fn controller_name(&self, controller: ControllerId) -> Option<&str> {
        self.peek().state.rules.registry.name(controller)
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
        self.submit_all(
            units.iter().map(|unit| of::SetController { unit, controller: &controller }),
            drop,
        )
    }

    /// What a pawn's controller keeps for it, or `None` if that is not a `C`'s state.
    pub fn controller_state<C: Controller>(&self, pawn: UnitId) -> Option<&C::State> {
        self.peek().state.controllers.state(self.peek().pawn_slot(pawn).ok()?).downcast_ref()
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
        self.submit_all(pawns.iter().map(|pawn| of::Order { pawn, order }), drop)
    }

    /// As [`Self::order_all`], but it passes over the units that no longer exist or have no controller, as some of
    /// a player's selection may. Gives how many were ordered.
    ///
    /// # Errors
    ///
    /// If a number is out of range, the order's own unit does not exist, or a controller refuses the order.
    pub fn order_selection(&mut self, units: &[UnitId], order: &Order) -> Result<usize> {
        let pawns = Vec::from_iter(
            units.iter().copied().filter(|&unit| self.peek().pawn_slot(unit).is_ok()),
        );
        order.check()?;
        self.order_all(&pawns, order).map(|()| pawns.len())
    }

    /// Has a pawn decide in the next tick, whatever its tier. Any command for it does so too.
    ///
    /// # Errors
    ///
    /// If the unit does not exist or has no controller.
    pub fn wake(&mut self, pawn: UnitId) -> Result<()> {
        self.submit(of::Wake { pawn: &pawn })
    }

    /// The packets that pawns sent in the latest tick, in id order. A pawn whose body has a
    /// `packet_interval` sends them while it moves, and one when it comes to rest.
    pub fn packets(&self) -> &[Packet] {
        &self.peek().scratch.packets
    }

    /// Hands a packet to a pawn's controller, such as the `remote` one.
    ///
    /// # Errors
    ///
    /// If the unit does not exist or has no controller, or a number is out of range.
    pub fn deliver(&mut self, pawn: UnitId, packet: &Packet) -> Result<()> {
        self.submit(of::Deliver { pawn: &pawn, packet })
    }

    /// Delivers all of the packets, or none.
    ///
    /// # Errors
    ///
    /// As for [`Self::deliver`].
    pub fn deliver_all(&mut self, packets: &[(UnitId, Packet)]) -> Result<()> {
        self.submit_all(packets.iter().map(|(pawn, packet)| of::Deliver { pawn, packet }), drop)
    }

    /// Replaces the points, units and platforms from which pawns' tiers are measured. They are
    /// simulated input, so peers must agree on them. One that is removed ceases to observe.
    ///
    /// # Errors
    ///
    /// If there are more than 256, a unit or a platform does not exist, or a point is not within
    /// 65,536 cells.
    pub fn set_observers(&mut self, observers: &[Target]) -> Result<()> {
        self.submit(of::SetObservers { observers: &observers.into() })
    }

    /// The observers, as they were last set.
    pub fn observers(&self) -> &[Target] {
        &self.peek().state.controllers.observers
    }

    /// How many pawns are in each tier of detail, the nearest first.
    pub fn tier_counts(&self) -> &[usize] {
        self.peek().state.controllers.counts(&self.peek().state.rules.registry)
    }
}

impl Change for of::SetController<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        let State { rules, units: Units { table, .. }, .. } = &engine.state;
        self.controller.map_or(Ok(()), |kind| rules.registry.check(kind))?;
        if table.is_body(table.slot(*self.unit)?) {
            Ok(())
        } else {
            Err(Error::unit_lacks(*self.unit, "body"))
        }
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let slot = self.unit.0.slot();
        engine.detach(slot, self.controller.is_some());
        self.controller.iter().for_each(|&kind| engine.attach(slot, kind));
        Ok(())
    }
}

impl Change for of::Order<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        self.order.check()?;
        self.order.unit.map_or(Ok(()), |unit| engine.check_unit_exists(unit))?;
        engine.pawn_slot(*self.pawn).map(drop)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.give_order(self, false)
    }

    fn try_out(self, engine: &mut Engine) -> Result<()> {
        engine.give_order(self, true)
    }
}

impl Change for of::Wake<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.pawn_slot(*self.pawn).map(drop)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.controllers.wake(self.pawn.0.slot());
        Ok(())
    }
}

impl Change for of::Deliver<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.pawn_slot(*self.pawn).and(self.packet.check())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.with_controllers(|controllers, context, parts| {
            controllers.deliver(self.pawn.0.slot(), self.packet, context, parts.scratch);
        });
        Ok(())
    }
}

impl Change for of::SetObservers<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        if self.observers.len() > OBSERVERS {
            return Err(Error::Full { what: "observers", limit: OBSERVERS });
        }
        self.observers
            .iter()
            .try_for_each(|&observer| engine.check_place("an observer's position", observer))
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let state = &mut engine.state;
        for index in 0..state.controllers.observers.len() {
            state.unfollow(state.controllers.observers[index]);
        }
        self.observers.iter().for_each(|&observer| state.follow(observer));
        state.controllers.observers.clone_from(self.observers);
        Ok(())
    }
}

impl Engine {
    pub fn pawn_slot(&self, unit: UnitId) -> Result<usize> {
        let (table, slot) = (&self.state.units.table, self.state.units.table.slot(unit)?);
        self.state
            .controllers
            .pawn(slot, table)
            .map(|_| slot)
            .ok_or_else(|| Error::unit_lacks(unit, "controller"))
    }

    fn give_order(&mut self, of::Order { pawn, order }: of::Order, is_trial: bool) -> Result<()> {
        self.with_controllers(|controllers, context, parts| {
            if !order.points.is_empty() || order.unit.is_some() {
                controllers.prepare_map(pawn.0.slot(), context, parts.workers);
            }
            controllers.order(pawn.0.slot(), order, is_trial, context, parts.scratch)
        })
    }

    pub fn attach(&mut self, slot: usize, kind: ControllerId) {
        self.with_controllers(|controllers, context, parts| {
            controllers.attach(slot, kind, context, parts.scratch);
            controllers.prepare_map(slot, context, parts.workers);
        });
    }

    /// Does nothing to a unit that is no pawn.
    pub fn detach(&mut self, slot: usize, keeps_agent: bool) {
        let State { controllers, units, combat, .. } = &mut self.state;
        if controllers.pawn(slot, &units.table).is_some() {
            combat.arms.engage(slot, Engagement::None);
            controllers.detach(slot, keeps_agent, units);
        }
    }

    pub fn with_controllers<T>(
        &mut self,
        work: impl FnOnce(&mut Controllers, &mut control::Context, Parts) -> T,
    ) -> T {
        let State { rules, tick, terrain, units, controllers, scenery, combat, .. } =
            &mut self.state;
        let Scratch {
            units: unit_scratch,
            scenery: scenery_scratch,
            controllers: scratch,
            new_packets: packets,
            engagements,
            ..
        } = &mut self.scratch;
        let decks = Decks {
            source: &scenery.platforms,
            index: &scenery_scratch.decks,
            backend: self.settings.backend,
        };
        let geometry = Geometry { terrain: terrain.as_ref(), solids: &scenery.solids, decks };
        let mut context = control::Context {
            registry: &rules.registry,
            units,
            index: &mut unit_scratch.index,
            physical: rules.for_units(terrain, scenery, &scenery_scratch.decks, &self.settings),
            surroundings: Surroundings {
                geometry,
                triggers: &scenery.triggers,
                movers: &rules.setup.movers,
                combat,
                setting: rules.for_combat(terrain, scenery, *tick, self.settings.backend),
            },
            engagements,
            seed: rules.setup.seed,
            tick: *tick,
        };
        let (workers, reports) = (&self.settings.workers, &unit_scratch.reports);
        let result = work(controllers, &mut context, Parts { scratch, workers, reports, packets });
        engagements.drain(..).for_each(|(slot, engagement)| combat.arms.engage(slot, engagement));
        result
    }
}
