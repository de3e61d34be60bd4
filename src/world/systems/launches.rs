//! Launching missiles, one at a time or on all threads.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::missiles::tag_of;
use crate::missile::{LaunchLists, Launched, Payload};
use crate::model::{Error, Launch, MissileId, Result};
use crate::space::ExtraTarget;
use crate::store::Workers;
use crate::unit::Table;
use crate::world::change::{Change, of};
use crate::world::engine::Engine;
use crate::world::entry::{ListChange, World};
use crate::world::recording::Recording;
use crate::world::state::State;

/// How many launches one task checks.
const LIST: usize = 128;
/// Checking this many takes about as long as waking a thread.
const CHECKS_FOR_A_THREAD: usize = 512;

impl World {
    /// Fires a missile. It makes its first move in the next tick.
    ///
    /// # Errors
    ///
    /// If the mover, the target, the munition or the cargo does not exist, the cargo is being carried
    /// already, a number is out of range, or the world is full.
    #[inline]
    pub fn launch(&mut self, launch: Launch) -> Result<MissileId> {
        self.submit(of::Launch { launch: &launch })
    }

    /// Fires all of the missiles and appends their ids to `ids`, or fires none. It runs on the world's
    /// threads, and gives the ids that [`Self::launch`] would.
    ///
    /// # Errors
    ///
    /// As for [`Self::launch`].
    pub fn launch_all(&mut self, launches: &[Launch], ids: &mut Vec<MissileId>) -> Result<()> {
        self.submit_lists(Salvo { lists: launches.chunks(LIST), is_plain: None })?;
        ids.extend_from_slice(&self.peek().scratch.launched.ids);
        Ok(())
    }

    /// As [`Self::launch_all`], for launches that are worked out on the world's threads too. `fill` is
    /// called once for each batch, with its number and an empty list. A hundred or so launches to a batch
    /// share the work out well.
    ///
    /// ```
    /// use enfilade::{Launch, Vec3, World};
    ///
    /// let mut world = World::builder().movers(enfilade::builtin_movers()).build()?;
    /// let rocket = world.mover("Rocket")?;
    /// let ids = world.launch_batches(50, |_world, batch, launches| {
    ///     let from = |shot| Vec3::new(batch as f32, shot as f32, 1.0);
    ///     launches.extend((0..100).map(|shot| Launch::new(rocket, from(shot), Vec3::ZERO)));
    /// })?;
    /// assert_eq!(ids.len(), 5_000);
    /// # Ok::<(), enfilade::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::launch`].
    pub fn launch_batches(
        &mut self,
        batches: usize,
        fill: impl Fn(&Self, usize, &mut Vec<Launch>) + Sync,
    ) -> Result<&[MissileId]> {
        let mut lists = std::mem::take(&mut self.launch_lists);
        lists.resize_with(lists.len().max(batches), Vec::new);
        let is_plain = AtomicBool::new(true);
        self.read(|engine| {
            let lists = lists[..batches].iter_mut().enumerate();
            engine.settings.workers.for_each(batches / 2, lists, |(), (batch, list)| {
                list.clear();
                fill(self, batch, list);
                engine.screen_launches(list, &is_plain);
            });
        });
        let (filled, is_plain) =
            (lists[..batches].iter().map(Vec::as_slice), is_plain.into_inner());
        let result = self.submit_lists(Salvo { lists: filled, is_plain: Some(is_plain) });
        // The lists of a burst are not worth their memory.
        if lists.iter().map(|list| list.capacity() + 1).sum::<usize>() <= 128 * LIST {
            self.launch_lists = lists;
        }
        result.map(|()| &self.peek().scratch.launched.ids[..])
    }
}

impl Change for of::Launch<'_> {
    type Made = MissileId;

    #[inline]
    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_launch(self.launch)?;
        engine.state.missiles.check_room(1)
    }

    #[inline]
    fn make(self, Engine { state, .. }: &mut Engine) -> Result<MissileId> {
        state.tie(self.launch);
        let (payload, munitions) =
            (payload_of(self.launch, &state.units.table), state.combat.definitions.munitions());
        Ok(state.missiles.launch(self.launch, payload, munitions, state.tick))
    }
}

/// Launches that are made together.
struct Salvo<Lists> {
    lists: Lists,
    /// What [`Engine::screen_launches`] found, if they have been screened.
    is_plain: Option<bool>,
}

impl<'a, Lists: LaunchLists<'a>> ListChange for Salvo<Lists> {
    fn record(&self, recording: &mut Recording) {
        self.lists.clone().flatten().for_each(|launch| recording.push(of::Launch { launch }));
    }

    fn check(&self, engine: &Engine) -> Result<()> {
        let count = self.lists.clone().map(<[_]>::len).sum();
        let is_plain = self.is_plain.unwrap_or_else(|| {
            let (is_plain, workers) = (AtomicBool::new(true), &engine.settings.workers);
            workers.for_each(count / CHECKS_FOR_A_THREAD, self.lists.clone(), |(), list| {
                engine.screen_launches(list, &is_plain);
            });
            is_plain.into_inner()
        });
        if !is_plain {
            // The fault to tell of is the first, whichever was found first.
            self.lists.clone().flatten().try_for_each(|launch| engine.check_launch(launch))?;
            let mut cargoes =
                Vec::from_iter(self.lists.clone().flatten().filter_map(|launch| launch.cargo));
            cargoes.sort_unstable();
            if let Some(twice) = cargoes.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(Error::already_carried(twice[0]));
            }
        }
        engine.state.missiles.check_room(count)
    }

    fn make(&self, Engine { state, settings, scratch, .. }: &mut Engine) {
        state.queue_launches(self.lists.clone(), &settings.workers, &mut scratch.launched);
    }
}

impl Engine {
    /// Clears the flag unless each is sound, and carries nothing.
    fn screen_launches(&self, list: &[Launch], is_plain: &AtomicBool) {
        if list.iter().any(|launch| launch.cargo.is_some() || self.check_launch(launch).is_err()) {
            is_plain.store(false, Relaxed);
        }
    }

    #[inline(always)]
    fn check_launch(&self, launch: &Launch) -> Result<()> {
        self.state.rules.setup.movers.check(launch.mover)?;
        self.check_target("the target point", launch.target)?;
        self.state.combat.definitions.check_munition(launch.munition)?;
        if let Some(cargo) = launch.cargo {
            let table = &self.state.units.table;
            if table.is_carried(table.slot(cargo)?) {
                return Err(Error::already_carried(cargo));
            }
            self.check_is_no_building("a missile's cargo", cargo)?;
        }
        launch.check()
    }
}

impl State {
    /// The launches must have been checked. Any for which there is no room are left out.
    pub fn queue_launches<'a>(
        &mut self,
        lists: impl LaunchLists<'a>,
        workers: &Workers,
        launched: &mut Launched,
    ) {
        let count = self.missiles.room().min(lists.clone().map(<[_]>::len).sum());
        let has_ties = AtomicBool::new(false);
        let payload_of = |launch: &Launch| {
            if (launch.cargo.is_some() || ExtraTarget::of(launch.target).is_some())
                && !has_ties.load(Relaxed)
            {
                has_ties.store(true, Relaxed);
            }
            payload_of(launch, &self.units.table)
        };
        let munitions = (self.combat.definitions.munitions(), self.tick);
        self.missiles.launch_lists(
            (lists.clone(), count),
            payload_of,
            munitions,
            workers,
            launched,
        );
        if has_ties.into_inner() {
            lists.flatten().take(count).for_each(|launch| self.tie(launch));
        }
    }

    /// Does the part of a launch that changes more than its shard.
    #[inline(always)]
    fn tie(&mut self, launch: &Launch) {
        self.follow(launch.target);
        launch.cargo.into_iter().for_each(|cargo| self.units.pick_up(cargo.0.slot()));
    }
}

#[inline(always)]
fn payload_of(launch: &Launch, units: &Table) -> Option<Payload> {
    let launcher = launch.launcher.and_then(|unit| units.find(unit));
    let launcher = launcher.map(|slot| (units.tags[slot], units.teams[slot]));
    Payload::new(launch, launcher, tag_of(launch.target, units), &units.alliances)
}
