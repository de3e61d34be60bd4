//! Many small worlds, stepped side by side.

use std::fmt;
use std::iter::repeat_n;
use std::sync::{Mutex, PoisonError};

use crate::model::limits::{ENTITIES, TEAMS, WORLDS, check_count};
use crate::model::{Error, Observation, Order, Policy, Result, Strength, UnitId};
use crate::scenario::{Blueprint, RunSettings, Scenario, Simulation};
use crate::store::{PerThread, Workers};
use crate::world::{Buffers, StateHash, World};

/// Many runs of one scenario, each with a seed of its own. They share its definitions, and each thread takes whole worlds.
///
/// Each world gives the hashes that it would alone. A scenario's first units have the same ids in all.
///
/// ```
/// use enfilade::{Batch, RunSettings, Scenario};
///
/// let squads = Scenario::builtin("squads")?;
/// let mut batch = Batch::new(&squads, 0..8, &RunSettings::new())?;
/// let first = batch.state_hashes()[5];
/// batch.step(32)?;
/// batch.reset(&[(0, 5)])?;
/// assert_eq!(batch.state_hashes()[0], first);
/// # Ok::<(), enfilade::Error>(())
/// ```
pub struct Batch {
    blueprint: Blueprint,
    simulations: Vec<Simulation>,
    workers: Workers,
    buffers: PerThread<Buffers>,
}

/// How a world stands after [`Batch::play`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// What each of the 24 teams has left.
    pub strengths: [Strength; TEAMS as usize],
    /// Whether it has come to its [last tick](Simulation::last_tick).
    pub is_over: bool,
}

impl Batch {
    /// Starts a world for each seed. The settings' threads are those of the whole batch, and their seed is not used.
    ///
    /// # Errors
    ///
    /// As for [`Scenario::start`], or if there are not 1 to 65,536 seeds.
    pub fn new(
        scenario: &Scenario,
        seeds: impl IntoIterator<Item = u64>,
        settings: &RunSettings,
    ) -> Result<Self> {
        let seeds = Vec::from_iter(seeds.into_iter().take(WORLDS + 1));
        if seeds.len() > WORLDS {
            return Err(Error::Full { what: "worlds in a batch", limit: WORLDS });
        }
        check_count("the number of seeds", seeds.len(), 1, WORLDS)?;
        let (workers, blueprint) =
            (settings.apply(World::builder()).workers()?, scenario.blueprint(settings)?);
        let simulations = seeds.iter().map(|_| blueprint.blank()).collect::<Result<_>>()?;
        let mut batch = Self { blueprint, simulations, workers, buffers: PerThread::default() };
        batch.for_each(seeds.into_iter(), |blueprint, one, seed| blueprint.start(one, seed))?;
        Ok(batch)
    }

    /// Its runs, in the order of their first seeds.
    pub fn simulations(&self) -> &[Simulation] {
        &self.simulations
    }

    /// Its runs, for commands of the host's own.
    pub fn simulations_mut(&mut self) -> &mut [Simulation] {
        &mut self.simulations
    }

    /// Runs some ticks in every world, even one that is past its last. A world runs them all in one go, while its state
    /// is in the cache, so many ticks in one call are cheaper than in many.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::step`], of the first world that fails. The others run all of their ticks.
    pub fn step(&mut self, ticks: u32) -> Result<()> {
        self.for_each(repeat_n(ticks, self.simulations.len()), |_, one, ticks| step(one, ticks))
    }

    /// Starts some worlds afresh, each given by its index and with a seed. No file is read again.
    ///
    /// # Errors
    ///
    /// If an index is out of range or is listed twice, and then no world is changed. Or as for [`Simulation::step`], in a
    /// warm-up.
    pub fn reset(&mut self, worlds: &[(usize, u64)]) -> Result<()> {
        self.for_each(self.seeds_by_world(worlds)?.into_iter(), |blueprint, one, seed| {
            seed.map_or(Ok(()), |seed| blueprint.start(one, seed))
        })
    }

    /// Each world's [`World::state_hash`].
    pub fn state_hashes(&self) -> Vec<StateHash> {
        self.map(World::state_hash)
    }

    /// For each world, what each of the 24 teams has left.
    pub fn strengths(&self) -> Vec<[Strength; TEAMS as usize]> {
        self.map(World::strengths)
    }

    fn map<T: Send>(&self, read: fn(&World) -> T) -> Vec<T> {
        let mut results = Vec::from_iter(self.simulations.iter().map(|_| None));
        let pairs = self.simulations.iter().zip(&mut results);
        self.workers.for_each(pairs.len(), pairs, |(), (one, out)| *out = Some(read(one.world())));
        results.into_iter().flatten().collect()
    }

    /// Fills `out` with [`World::observe`] of the same units in each world, world by world. That of a unit which does not
    /// exist is all zeros.
    ///
    /// # Errors
    ///
    /// If `out` does not have an observation for each unit of each world.
    pub fn observe(&self, units: &[UnitId], out: &mut [Observation]) -> Result<()> {
        self.check_shape("the number of observations", out.len(), units)?;
        let worlds = self.simulations.iter().zip(out.chunks_mut(units.len().max(1)));
        self.workers
            .for_each(worlds.len(), worlds, |(), (one, out)| observe(one.world(), units, out));
        Ok(())
    }

    /// Gives the same pawns in each world an [action](Order::act) each, world by world. It passes over those that do not
    /// exist.
    ///
    /// # Errors
    ///
    /// If there is not an action from 0 to 17 for each pawn of each world, and then no world is changed. Or as for
    /// [`World::order`], if a unit is not an AI.
    pub fn act(&mut self, pawns: &[UnitId], actions: &[u8]) -> Result<()> {
        self.check_actions(pawns, actions)?;
        self.for_each(actions.chunks(pawns.len().max(1)), |_, one, actions| {
            act(one.world_mut(), pawns, actions)
        })
    }

    /// One step of an environment. Each world is [reset](Self::reset) if it is among `resets`, and otherwise its pawns
    /// [act](Self::act) and it runs some ticks. It is then [observed](Self::observe). That is much faster than the separate
    /// calls, each of which brings every world into the cache anew.
    ///
    /// # Errors
    ///
    /// As for those calls, or if there are no pawns.
    pub fn play(
        &mut self,
        pawns: &[UnitId],
        actions: &[u8],
        ticks: u32,
        resets: &[(usize, u64)],
        observations: &mut [Observation],
    ) -> Result<Vec<Standing>> {
        check_count("the number of pawns", pawns.len(), 1, ENTITIES)?;
        self.check_actions(pawns, actions)?;
        self.check_shape("the number of observations", observations.len(), pawns)?;
        let (seeds, mut standings) =
            (self.seeds_by_world(resets)?, vec![Standing::default(); self.simulations.len()]);
        let inputs = seeds.into_iter().zip(actions.chunks(pawns.len()));
        let outputs = observations.chunks_mut(pawns.len()).zip(&mut standings);
        self.for_each(
            inputs.zip(outputs),
            |blueprint, one, ((seed, actions), (observations, standing))| {
                match seed {
                    Some(seed) => blueprint.start(one, seed)?,
                    None => act(one.world_mut(), pawns, actions).and_then(|()| step(one, ticks))?,
                }
                observe(one.world(), pawns, observations);
                *standing = Standing {
                    strengths: one.world().strengths(),
                    is_over: one.tick() >= one.last_tick(),
                };
                Ok(())
            },
        )?;
        Ok(standings)
    }

    /// Does work on each world with an item, and gives the error of the first that failed, whichever thread came to it.
    fn for_each<T>(
        &mut self,
        items: impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Send,
        work: impl Fn(&Blueprint, &mut Simulation, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let first = Mutex::new(None::<(usize, Error)>);
        let worlds = self.simulations.iter_mut().zip(items).enumerate();
        self.buffers.for_each(
            &self.workers,
            worlds.len(),
            worlds,
            |buffers, (index, (one, item))| {
                one.world().prefetch();
                one.world_mut().trade_buffers(buffers);
                let result = work(&self.blueprint, one, item);
                one.world_mut().trade_buffers(buffers);
                if let Err(error) = result {
                    let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
                    if first.as_ref().is_none_or(|&(earliest, _)| index < earliest) {
                        *first = Some((index, error));
                    }
                }
            },
        );
        first
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .map_or(Ok(()), |(_, error)| Err(error))
    }

    fn seeds_by_world(&self, worlds: &[(usize, u64)]) -> Result<Vec<Option<u64>>> {
        let mut seeds = vec![None; self.simulations.len()];
        for &(index, seed) in worlds {
            check_count("a world's index", index, 0, seeds.len() - 1)?;
            if seeds[index].replace(seed).is_some() {
                return Err(Error::invalid(
                    "a world's index",
                    index,
                    "one that is not listed twice",
                ));
            }
        }
        Ok(seeds)
    }

    fn check_actions(&self, pawns: &[UnitId], actions: &[u8]) -> Result<()> {
        self.check_shape("the number of actions", actions.len(), pawns)?;
        let highest = actions.iter().copied().max().unwrap_or(0);
        check_count("an action", highest.into(), 0, Policy::ACTIONS - 1)
    }

    fn check_shape(&self, what: &'static str, found: usize, units: &[UnitId]) -> Result<()> {
        let (worlds, units) = (self.simulations.len(), units.len());
        if worlds.checked_mul(units) == Some(found) {
            return Ok(());
        }
        Err(Error::invalid(what, found, format_args!("{worlds} worlds times {units} units")))
    }
}

fn step(one: &mut Simulation, ticks: u32) -> Result<()> {
    (0..ticks).try_for_each(|_| one.step().map(drop))
}

fn act(world: &mut World, pawns: &[UnitId], actions: &[u8]) -> Result<()> {
    let mut order = Order::act(0);
    for (&pawn, &action) in pawns.iter().zip(actions) {
        if world.has_unit(pawn) {
            order.amount = Some(action.into());
            world.order(pawn, &order)?;
        }
    }
    Ok(())
}

fn observe(world: &World, units: &[UnitId], out: &mut [Observation]) {
    for (&unit, out) in units.iter().zip(out) {
        *out = world.observe(unit).unwrap_or([0.0; Policy::INPUTS]);
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("worlds", &self.simulations.len()).finish_non_exhaustive()
    }
}
