//! Playing a replay, and seeking in it.

use std::fmt;

use super::replay::Replay;
use crate::lanes::DefaultFloatMode;
use crate::model::{Command, Error, Event, Result, ensure};
use crate::store::decode_items;
use crate::world::builder::WorldBuilder;
use crate::world::entry::{Checkpoint, World};
use crate::world::recording::Noted;
use crate::world::state::StateHash;

/// Seeking keeps up to this many checkpoints, at first this many ticks apart.
const MOST_MARKS: usize = 16;
const FIRST_SPACING: u64 = 64;
const MOST_STALE_KEPT: u64 = 100;

/// A recorded command that no longer applies under this release's rules, such as an order for a unit
/// that has died sooner. Playing passes over it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StaleCommand {
    /// How many ticks were complete.
    pub tick: u64,
    /// The command.
    pub command: Command,
    /// Why the world refused it.
    pub error: Error,
}

/// A place to seek from.
struct Mark {
    checkpoint: Checkpoint,
    stale_count: u64,
}

/// A [`Replay`] that is being played into a world of its own.
pub struct Playback {
    replay: Replay,
    world: World,
    /// After a seek back, it also has those of later ticks.
    stale: Vec<StaleCommand>,
    stale_count: u64,
    /// Evenly spaced from the first tick on. Only seeking adds any, so plain play copies nothing.
    marks: Vec<Mark>,
    spacing: u64,
}

impl Replay {
    /// Makes the world of its first tick. The builder gives what it does to [`WorldBuilder::load`].
    ///
    /// # Errors
    ///
    /// As for [`WorldBuilder::load`]. A replay of no ticks is verified here, as by [`Playback::step`].
    pub fn play(&self, builder: WorldBuilder) -> Result<Playback> {
        let world = builder.load(&self.body.start)?;
        let mut playback = Playback {
            replay: self.clone(),
            world,
            stale: Vec::new(),
            stale_count: 0,
            marks: Vec::new(),
            spacing: FIRST_SPACING,
        };
        ensure(playback.tick() == self.first_tick(), "its start is not of its first tick")?;
        playback.finish_tick()?;
        playback.marks.push(playback.mark());
        Ok(playback)
    }
}

impl Playback {
    /// Gives the world the commands of one tick and runs it, as [`World::step`] does. The other
    /// events are in [`Self::world`].
    ///
    /// # Errors
    ///
    /// [`Error::Diverged`] if the replay is [verifiable](Replay::is_verifiable), and a hash is not the
    /// one recorded or a command is refused. The tick has then been run all the same.
    /// [`Error::InvalidValue`] if it is at its last tick.
    pub fn step(&mut self) -> Result<&[Event]> {
        self.check_tick(self.tick() + 1)?;
        let commanded = self.apply(|noted| matches!(noted, Noted::Commands(_)));
        self.world.step();
        let finished = self.finish_tick();
        commanded.and(finished).map(|()| self.world.events())
    }

    /// Goes forward or back until this many ticks are complete. It keeps up to 16 checkpoints of
    /// the ticks that it passes, to start from next time.
    ///
    /// # Errors
    ///
    /// If the replay does not reach to that tick, and as for [`Self::step`], at which it stops.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        self.check_tick(tick)?;
        let nearest =
            ((tick - self.replay.first_tick()) / self.spacing).min(self.marks.len() as u64 - 1);
        let mark = &self.marks[nearest as usize];
        if !(mark.checkpoint.tick()..=tick + self.world.warm_up()).contains(&self.world.tick()) {
            self.world.restore(&mark.checkpoint);
            self.stale_count = mark.stale_count;
        }
        while self.tick() < tick {
            self.step()?;
            self.leave_mark();
        }
        Ok(())
    }

    /// How many ticks are complete. Unlike the world's own count, this leaves out any warm-up.
    pub fn tick(&self) -> u64 {
        self.world.tick() - self.world.warm_up()
    }

    /// The replay that it plays.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The recorded commands that the world has refused up to this tick, or the first 100 of them.
    /// Only a replay that is not [verifiable](Replay::is_verifiable) has any.
    pub fn stale_commands(&self) -> &[StaleCommand] {
        &self.stale[..self.stale_count.min(MOST_STALE_KEPT) as usize]
    }

    /// How many there are in all.
    pub fn stale_count(&self) -> u64 {
        self.stale_count
    }

    /// Saves the world, as [`World::save`] does.
    ///
    /// # Errors
    ///
    /// As for [`World::save`].
    pub fn save(&self) -> Result<Vec<u8>> {
        self.world.save()
    }

    fn check_tick(&self, tick: u64) -> Result<()> {
        let (first, last) = (self.replay.first_tick(), self.replay.last_tick());
        if (first..=last).contains(&tick) {
            return Ok(());
        }
        Err(Error::invalid(
            "the tick",
            tick,
            format_args!("one of the replay's, {first} to {last}"),
        ))
    }

    /// Does all of it whatever fails, and gives the first failure.
    fn finish_tick(&mut self) -> Result<()> {
        let verified = self.verify(self.replay.hash_at(self.tick()));
        let reacted = self.apply(|noted| matches!(noted, Noted::Reactions(_)));
        let is_last = self.tick() == self.replay.last_tick();
        verified.and(reacted).and(self.verify(is_last.then_some(self.replay.body.last_hash)))
    }

    fn apply(&mut self, is_due: fn(&Noted) -> bool) -> Result<()> {
        let (_mode, tick, mut refusal) = (DefaultFloatMode::enter(), self.tick(), None);
        let due = self.replay.noted_at(tick).filter(|noted| is_due(noted));
        for list in due.filter_map(Noted::list) {
            for command in decode_items(&list.unpack()?)? {
                let command = command?;
                let Err(error) = self.world.apply(&command) else { continue };
                if self.replay.is_verifiable() {
                    refusal.get_or_insert(error);
                    continue;
                }
                if self.stale_count == self.stale.len() as u64 && self.stale_count < MOST_STALE_KEPT
                {
                    self.stale.push(StaleCommand { tick, command, error });
                }
                self.stale_count += 1;
            }
        }
        refusal.map_or(Ok(()), |error| {
            Err(Error::Diverged { tick, reason: format!("a command was refused: {error}") })
        })
    }

    fn verify(&self, recorded: Option<StateHash>) -> Result<()> {
        let Some(recorded) = recorded.filter(|_| self.replay.is_verifiable()) else {
            return Ok(());
        };
        let (tick, found) = (self.tick(), self.world.state_hash());
        if found == recorded {
            return Ok(());
        }
        let mut hashes =
            self.replay.entries().iter().filter(|entry| matches!(entry.noted, Noted::Hash(_)));
        let before = hashes
            .rfind(|entry| entry.tick < tick)
            .map_or(self.replay.first_tick(), |entry| entry.tick);
        let reason = format!(
            "the hash is {found}, and {recorded} was recorded; the hash before is of tick {before}"
        );
        Err(Error::Diverged { tick, reason })
    }

    fn leave_mark(&mut self) {
        if self.tick() - self.replay.first_tick() != self.marks.len() as u64 * self.spacing {
            return;
        }
        if self.marks.len() == MOST_MARKS {
            self.marks = self.marks.drain(..).step_by(2).collect();
            self.spacing *= 2;
        }
        self.marks.push(self.mark());
    }

    fn mark(&self) -> Mark {
        Mark { checkpoint: self.world.checkpoint(), stale_count: self.stale_count }
    }
}

impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback")
            .field("tick", &self.tick())
            .field("replay", &self.replay)
            .finish_non_exhaustive()
    }
}
