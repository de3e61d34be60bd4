//! Running ticks, and passing on what happened in them.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use enfilade::{Damage, DeferredAction, Event, Packet, Simulation, StageEvent, Strike, UnitEvent};

/// The simulation that the plugin runs. Insert one to start, and remove it to stop.
#[derive(Resource, Debug)]
pub struct Sim(pub Simulation);

impl Sim {
    /// From an `enfilade::World`, or from a scenario that has been started.
    pub fn new(simulation: impl Into<Simulation>) -> Self {
        Self(simulation.into())
    }
}

impl Deref for Sim {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.0
    }
}

impl DerefMut for Sim {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.0
    }
}

/// One of the library's events, as it gave it: any position is in its axes.
#[derive(Message, Clone, Debug)]
pub struct Report<T: Send + Sync + 'static> {
    /// The tick during which it happened, from 1. A frame can hold several.
    pub tick: u64,
    /// What happened.
    pub event: T,
}

/// The world refused one of its scenario's commands.
#[derive(Message, Debug)]
pub struct StepFailed(pub enfilade::Error);

#[derive(SystemParam)]
pub struct Writers<'w> {
    events: MessageWriter<'w, Report<Event>>,
    damage: MessageWriter<'w, Report<Damage>>,
    unit_events: MessageWriter<'w, Report<UnitEvent>>,
    stage_events: MessageWriter<'w, Report<StageEvent>>,
    strikes: MessageWriter<'w, Report<Strike>>,
    deferred_actions: MessageWriter<'w, Report<DeferredAction>>,
    packets: MessageWriter<'w, Report<Packet>>,
    failures: MessageWriter<'w, StepFailed>,
}

fn pass_on<T: Clone + Send + Sync>(to: &mut MessageWriter<Report<T>>, tick: u64, events: &[T]) {
    to.write_batch(events.iter().cloned().map(|event| Report { tick, event }));
}

pub fn match_tick_rate(sim: If<Res<Sim>>, mut time: ResMut<Time<Fixed>>) {
    time.set_timestep(Duration::from_secs(1).div_f64(sim.world().tick_rate().into()));
}

pub fn step(mut sim: If<ResMut<Sim>>, mut to: Writers) {
    let tick = sim.tick() + 1;
    match sim.step() {
        Ok(events) => pass_on(&mut to.events, tick, events),
        Err(error) => {
            to.failures.write(StepFailed(error));
            return;
        }
    }
    let world = sim.world();
    pass_on(&mut to.damage, tick, world.damage());
    pass_on(&mut to.unit_events, tick, world.unit_events());
    pass_on(&mut to.stage_events, tick, sim.stage_events());
    pass_on(&mut to.strikes, tick, world.strikes());
    pass_on(&mut to.deferred_actions, tick, world.deferred_actions());
    pass_on(&mut to.packets, tick, world.packets());
}
