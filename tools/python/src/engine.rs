//! A world, with or without a scenario that plays into it.

use enfilade::{Event, EventMask, Simulation, SimulationCheckpoint, World};

use crate::error::{Result, invalid};

pub enum Engine {
    Bare(Box<World>),
    Playing(Box<Simulation>),
}

pub enum Snapshot {
    Bare(Box<enfilade::Checkpoint>),
    Playing(Box<SimulationCheckpoint>),
}

impl Engine {
    pub fn load(save: &[u8], builder: enfilade::WorldBuilder) -> Result<Self> {
        let simulation = Simulation::load(save, builder.clone())?;
        Ok(match simulation.has_scenario() {
            true => Self::Playing(simulation.into()),
            false => Self::Bare(builder.load(save)?.into()),
        })
    }

    pub fn world(&self) -> &World {
        match self {
            Self::Bare(world) => world,
            Self::Playing(simulation) => simulation.world(),
        }
    }

    pub fn world_mut(&mut self) -> &mut World {
        match self {
            Self::Bare(world) => world,
            Self::Playing(simulation) => simulation.world_mut(),
        }
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        match self {
            Self::Bare(_) => None,
            Self::Playing(simulation) => Some(simulation),
        }
    }

    pub fn tick(&self) -> u64 {
        self.simulation().map_or_else(|| self.world().tick(), Simulation::tick)
    }

    pub fn step(&mut self) -> Result<&[Event]> {
        match self {
            Self::Bare(world) => Ok(world.step()),
            Self::Playing(simulation) => Ok(simulation.step()?),
        }
    }

    pub fn set_event_mask(&mut self, events: EventMask) {
        match self {
            Self::Bare(world) => world.set_event_mask(events),
            Self::Playing(simulation) => simulation.set_event_mask(events),
        }
    }

    pub fn reset_stats(&mut self) {
        match self {
            Self::Bare(world) => world.reset_stats(),
            Self::Playing(simulation) => simulation.reset_stats(),
        }
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.simulation().map_or_else(|| self.world().save(), Simulation::save)?)
    }

    pub fn checkpoint(&self) -> Snapshot {
        match self {
            Self::Bare(world) => Snapshot::Bare(world.checkpoint().into()),
            Self::Playing(simulation) => Snapshot::Playing(simulation.checkpoint().into()),
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        match (self, snapshot) {
            (Self::Bare(world), Snapshot::Bare(snapshot)) => world.restore(snapshot),
            (Self::Playing(simulation), Snapshot::Playing(snapshot)) => {
                simulation.restore(snapshot)
            }
            _ => {
                let expected = "that both have a scenario, or neither";
                return Err(invalid("the checkpoint", "of another kind of world", expected));
            }
        }
        Ok(())
    }
}
