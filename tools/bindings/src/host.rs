//! What is behind a foreign caller's world.

use std::path::Path;

use enfilade::{Catalog, Event, Playback, Simulation, StageEvent, UnitTypes, World};

use crate::{Error, Result};

/// Both kinds are stepped and read by the same calls, so a renderer need not know which it draws.
pub enum Host {
    Live(Box<Simulation>),
    Replay(Box<Playback>),
}

impl From<Simulation> for Host {
    fn from(simulation: Simulation) -> Self {
        Self::Live(simulation.into())
    }
}

impl From<Playback> for Host {
    fn from(playback: Playback) -> Self {
        Self::Replay(playback.into())
    }
}

fn plays_a_replay() -> Error {
    Error::Invalid("this world plays a replay; to go on from here, load a save of it".into())
}

impl Host {
    pub fn world(&self) -> &World {
        match self {
            Self::Live(simulation) => simulation.world(),
            Self::Replay(playback) => playback.world(),
        }
    }

    pub fn simulation(&self) -> Result<&Simulation> {
        match self {
            Self::Live(simulation) => Ok(simulation),
            Self::Replay(_) => Err(plays_a_replay()),
        }
    }

    pub fn simulation_mut(&mut self) -> Result<&mut Simulation> {
        match self {
            Self::Live(simulation) => Ok(simulation),
            Self::Replay(_) => Err(plays_a_replay()),
        }
    }

    pub fn step(&mut self) -> Result<&[Event]> {
        Ok(match self {
            Self::Live(simulation) => simulation.step(),
            Self::Replay(playback) => playback.step(),
        }?)
    }

    pub fn seek(&mut self, tick: u64) -> Result<()> {
        match self {
            Self::Live(_) => Err(Error::Invalid("only a world that plays a replay seeks".into())),
            Self::Replay(playback) => Ok(playback.seek(tick)?),
        }
    }

    /// It leaves out a scenario's warm-up.
    pub fn tick(&self) -> u64 {
        match self {
            Self::Live(simulation) => simulation.tick(),
            Self::Replay(playback) => playback.tick(),
        }
    }

    /// Where its scenario or its replay ends.
    pub fn last_tick(&self) -> Option<u64> {
        match self {
            Self::Live(simulation) => simulation.has_scenario().then(|| simulation.last_tick()),
            Self::Replay(playback) => Some(playback.replay().last_tick()),
        }
    }

    pub fn hash_was_verified(&self) -> Option<bool> {
        match self {
            Self::Live(simulation) => simulation.hash_was_verified(),
            Self::Replay(playback) => Some(playback.replay().is_verifiable()),
        }
    }

    pub fn stage_events(&self) -> &[StageEvent] {
        match self {
            Self::Live(simulation) => simulation.stage_events(),
            Self::Replay(playback) => playback.world().stage_events(),
        }
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Live(simulation) => simulation.save(),
            Self::Replay(playback) => playback.save(),
        }?)
    }
}

/// The types of these names, or with none all of the built-in ones.
pub fn unit_types(
    world: &mut World,
    catalogs: &[impl AsRef<Path>],
    names: &[impl AsRef<str>],
) -> Result<UnitTypes> {
    let catalog = match (catalogs.is_empty(), names.is_empty()) {
        (true, true) => return Ok(UnitTypes::builtin(world)?),
        (false, true) => return Err(Error::Invalid("name the types to take from catalogs".into())),
        (true, false) => Catalog::parse([])?,
        (false, false) => Catalog::load(catalogs)?,
    };
    Ok(UnitTypes::new(&catalog, names.iter().map(AsRef::as_ref), world)?)
}
