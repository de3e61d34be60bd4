//! Many small worlds, stepped side by side.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::model::limits::{TEAMS, WORLDS, check_count};
use crate::model::{Error, Observation, Order, Policy, Result, Strength, UnitId};
use crate::scenario::{Blueprint, RunSettings, Scenario, Simulation};
use crate::store::Workers;
use crate::world::{StateHash, World};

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
        let mut simulations =
            seeds.iter().map(|_| blueprint.blank()).collect::<Result<Vec<_>>>()?;
        share_out(&workers, simulations.iter_mut().zip(seeds), |(one, seed)| {
            blueprint.start(one, seed)
        })?;
        Ok(Self { blueprint, simulations, workers })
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
        share_out(&self.workers, self.simulations.iter_mut(), |one| {
            (0..ticks).try_for_each(|_| one.step().map(drop))
        })
    }

    /// Starts some worlds afresh, each given by its index and with a seed. No file is read again.
    ///
    /// # Errors
    ///
    /// If an index is out of range or is listed twice, and then no world is changed. Or as for [`Simulation::step`], in a
    /// warm-up.
    pub fn reset(&mut self, worlds: &[(usize, u64)]) -> Result<()> {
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
        let chosen =
            self.simulations.iter_mut().zip(seeds).filter_map(|(one, seed)| Some((one, seed?)));
        share_out(&self.workers, Vec::from_iter(chosen).into_iter(), |(one, seed)| {
            self.blueprint.start(one, seed)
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
        share_out(
            &self.workers,
            self.simulations.iter().zip(out.chunks_mut(units.len().max(1))),
            |(one, out)| {
                for (&unit, out) in units.iter().zip(out) {
                    *out = one.world().observe(unit).unwrap_or([0.0; Policy::INPUTS]);
                }
                Ok(())
            },
        )
    }

    /// Gives the same pawns in each world an [action](Order::act) each, world by world. It passes over those that do not
    /// exist.
    ///
    /// # Errors
    ///
    /// If there is not an action from 0 to 17 for each pawn of each world, and then no world is changed. Or as for
    /// [`World::order`], if a unit is not an AI.
    pub fn act(&mut self, pawns: &[UnitId], actions: &[u8]) -> Result<()> {
        self.check_shape("the number of actions", actions.len(), pawns)?;
        let highest = actions.iter().copied().max().unwrap_or(0);
        check_count("an action", highest.into(), 0, Policy::ACTIONS - 1)?;
        share_out(
            &self.workers,
            self.simulations.iter_mut().zip(actions.chunks(pawns.len().max(1))),
            |(one, actions)| {
                let (world, mut order) = (one.world_mut(), Order::act(0));
                for (&pawn, &action) in pawns.iter().zip(actions) {
                    if world.has_unit(pawn) {
                        order.amount = Some(action.into());
                        world.order(pawn, &order)?;
                    }
                }
                Ok(())
            },
        )
    }

    fn check_shape(&self, what: &'static str, found: usize, units: &[UnitId]) -> Result<()> {
        let (worlds, units) = (self.simulations.len(), units.len());
        if worlds.checked_mul(units) == Some(found) {
            return Ok(());
        }
        Err(Error::invalid(what, found, format_args!("{worlds} worlds times {units} units")))
    }
}

/// Does work on every item, and gives the error of the first that failed, whichever thread came to it.
fn share_out<T>(
    workers: &Workers,
    items: impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let first = Mutex::new(None::<(usize, Error)>);
    workers.for_each(items.len(), items.enumerate(), |(), (index, item)| {
        if let Err(error) = work(item) {
            let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
            if first.as_ref().is_none_or(|&(earliest, _)| index < earliest) {
                *first = Some((index, error));
            }
        }
    });
    first
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .map_or(Ok(()), |(_, error)| Err(error))
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("worlds", &self.simulations.len()).finish_non_exhaustive()
    }
}
