//! A stretch of slots that one thread steps, and that stays in cache while it does.

use std::ops::Range;

use bytemuck::Zeroable;

use super::run::{Flags, Travel, TravelColumns, Turn, TurnColumns, play_runs};
use super::traveller::{Progress, Traveller};
use crate::lanes::{BLOCK, Backend, Frame, Prefetch, V3, lanes_of};
use crate::model::platform::{Cubic, OnCrush, PlatformEvent, PlatformRotation};
use crate::space::Placement;
use crate::store::{Digest, Hashed, Record, Workers, shorten, state};

/// How many slots a shard has.
pub(super) const SHARD: usize = 1024;

state! {
    #[derive(Default)]
    pub(super) struct Shard {
        /// By block.
        flags: Vec<Flags> => derived,
        travels: Vec<TravelColumns> => derived,
        turns: Vec<TurnColumns> => derived,
        /// By slot.
        pub travellers: Vec<Option<Traveller>> => by(digest_live),
        pub half_sizes: Vec<V3> => derived,
        /// How many of its platforms are awake.
        pub awake: usize => derived,
        /// The travellers that played the latest tick themselves, in order, and where each was before.
        played: Vec<(usize, Progress)> => derived,
        /// Empty between ticks.
        pub events: Vec<PlatformEvent> => derived,
    }
}

impl Shard {
    pub fn insert(&mut self, index: usize, traveller: Traveller) {
        let (block, lane) = (index / BLOCK, index % BLOCK);
        if block >= self.flags.len() {
            self.flags.resize(block + 1, Flags::default());
            self.travels.resize(block + 1, Zeroable::zeroed());
            self.turns.resize(block + 1, Zeroable::zeroed());
            self.travellers.resize((block + 1) * BLOCK, None);
            self.half_sizes.resize((block + 1) * BLOCK, V3::zero());
        }
        let (Traveller { platform, distance, .. }, piece) = (&traveller, traveller.piece());
        let position = platform.course(piece, *distance, 0.0).0[0];
        self.rest(index, Placement { position, frame: platform.frame(piece, *distance, 0.0) });
        let fixed = matches!(platform.rotation, PlatformRotation::Own { spin: 0.0, .. });
        set_bit(&mut self.flags[block].turns, lane, !fixed);
        self.half_sizes[index] = V3::from(platform.size) * 0.5;
        self.travellers[index] = Some(traveller);
        self.set_awake(index, true);
    }

    /// Puts a platform that was just inserted back in a run, of which the ticks in `left` are to come.
    pub fn resume(
        &mut self,
        index: usize,
        [before, after]: [Placement; 2],
        left: Range<u32>,
        awake: bool,
        tick_rate: f32,
    ) {
        let (block, lane) = (index / BLOCK, index % BLOCK);
        let Some(traveller) = &self.travellers[index] else { return };
        let (step, spin) = (traveller.step(tick_rate), traveller.spin(tick_rate));
        let course = if step != 0.0 {
            traveller.platform.course(traveller.piece(), traveller.distance, step)
        } else {
            Cubic::line(after.position, V3::zero())
        };
        let travel = Travel::new(course, left.end, before.position, after.position);
        Travel { ticks: left.start as f32, ..travel }.write(&mut self.travels[block], lane);
        let turn = Turn::still(before.frame, after.frame).following(traveller, step, spin);
        turn.write(&mut self.turns[block], lane);
        self.set_awake(index, awake);
    }

    pub fn remove(&mut self, index: usize) {
        self.rest(index, self.after(index));
        self.travellers[index] = None;
        self.set_awake(index, false);
    }

    /// Drops the blocks after the last platform.
    pub fn drop_empty_blocks(&mut self) {
        let blocks =
            self.travellers.iter().rposition(Option::is_some).map_or(0, |last| last / BLOCK + 1);
        shorten(&mut self.flags, blocks);
        shorten(&mut self.travels, blocks);
        shorten(&mut self.turns, blocks);
        shorten(&mut self.travellers, blocks * BLOCK);
        shorten(&mut self.half_sizes, blocks * BLOCK);
    }

    fn rest(&mut self, index: usize, Placement { position, frame }: Placement) {
        let (block, lane) = (index / BLOCK, index % BLOCK);
        Travel::new(Cubic::default(), 0, position, position).write(&mut self.travels[block], lane);
        Turn::still(frame, frame).write(&mut self.turns[block], lane);
        set_bit(&mut self.flags[block].moved, lane, false);
    }

    /// Ends a platform's run where it is, so that its traveller plays the next tick.
    pub fn interrupt(&mut self, index: usize) {
        let travel = &mut self.travels[index / BLOCK];
        travel.length.0[index % BLOCK] = travel.ticks.0[index % BLOCK];
        self.set_awake(index, true);
    }

    /// Takes back a platform's move in the latest tick, unless it goes through what it pins. Gives
    /// whether it did.
    pub fn obstruct(&mut self, index: usize, tick_rate: f32) -> bool {
        let (before, after, lag) = (self.before(index), self.after(index), self.lag(index));
        let Some(traveller) = &mut self.travellers[index] else { return false };
        if before == after || traveller.platform.on_crush == OnCrush::Continue {
            return false;
        }
        match self.played.binary_search_by_key(&index, |&(played, _)| played) {
            Ok(at) => traveller.rewind(self.played[at].1),
            Err(_) => traveller.catch_up(lag.saturating_sub(1), tick_rate),
        }
        // A spin has no way back.
        if traveller.platform.on_crush == OnCrush::Reverse && before.position != after.position {
            traveller.turn_back();
        }
        self.rest(index, before);
        self.set_awake(index, true);
        true
    }

    #[inline]
    fn set_awake(&mut self, index: usize, awake: bool) {
        let (bits, lane) = (&mut self.flags[index / BLOCK].awake, index % BLOCK);
        self.awake = self.awake + usize::from(awake) - usize::from(*bits >> lane & 1);
        set_bit(bits, lane, awake);
    }

    pub fn is_awake(&self, index: usize) -> bool {
        self.flags[index / BLOCK].awake >> (index % BLOCK) & 1 == 1
    }

    /// Whether any ticks of a platform's run are left.
    pub fn is_running(&self, index: usize) -> bool {
        self.lag(index) < f32::read(&self.travels[index / BLOCK].length, index % BLOCK) as u32
    }

    /// How many ticks a platform's traveller is behind.
    #[inline]
    pub fn lag(&self, index: usize) -> u32 {
        f32::read(&self.travels[index / BLOCK].ticks, index % BLOCK) as u32
    }

    #[inline]
    pub fn before(&self, index: usize) -> Placement {
        let (block, lane) = (index / BLOCK, index % BLOCK);
        let position = V3::read(&self.travels[block].before, lane);
        Placement { position, frame: Frame::read(&self.turns[block].before, lane) }
    }

    #[inline]
    pub fn after(&self, index: usize) -> Placement {
        let (block, lane) = (index / BLOCK, index % BLOCK);
        let position = V3::read(&self.travels[block].after, lane);
        Placement { position, frame: Frame::read(&self.turns[block].after, lane) }
    }

    pub fn moved(&self) -> impl Iterator<Item = usize> {
        // What has moved is awake for at least one more tick.
        let flags = if self.awake > 0 { &self.flags[..] } else { &[] };
        flags.iter().enumerate().flat_map(|(block, flags)| indices(block, flags.moved))
    }

    /// Each platform, and as much of its lanes as its traveller does not decide.
    fn digest_live(&self, digest: &mut Digest, workers: &Workers) {
        for (index, traveller) in self.travellers.iter().enumerate() {
            let Some(traveller) = traveller else { continue };
            traveller.digest(digest, workers);
            digest.add_words(&[
                self.lag(index),
                self.is_running(index).into(),
                self.is_awake(index).into(),
            ]);
            for Placement { position, frame } in [self.before(index), self.after(index)] {
                (position, frame).digest(digest, workers);
            }
        }
    }

    pub fn step(&mut self, tick_rate: f32, backend: Backend) {
        self.played.clear();
        play_runs(backend, &mut self.flags, &mut self.travels, &mut self.turns);
        // Travellers are seldom touched, so they are far from the cache.
        for (block, flags) in self.flags.iter().enumerate() {
            for index in indices(block, flags.due) {
                Prefetch::of(&self.travellers[index]).all();
            }
        }
        for block in 0..self.flags.len() {
            for index in indices(block, std::mem::take(&mut self.flags[block].due)) {
                self.play_tick(index, tick_rate);
            }
        }
    }

    /// Has a traveller play this tick, which the kernel passed over, and starts its next run.
    fn play_tick(&mut self, index: usize, tick_rate: f32) {
        let (block, lane, lag) = (index / BLOCK, index % BLOCK, self.lag(index));
        let Some(traveller) = &mut self.travellers[index] else { return };
        traveller.catch_up(lag, tick_rate);
        let (old_distance, old_spun) = (traveller.distance, traveller.spun);
        self.played.push((index, traveller.tick(tick_rate, &mut self.events)));

        let (Traveller { platform, distance, spun, .. }, piece) = (&*traveller, traveller.piece());
        let (step, spin) = (traveller.step(tick_rate), traveller.spin(tick_rate));
        let (travelled, quiet) = (*distance != old_distance, traveller.quiet_ticks(tick_rate));

        // What stood still keeps its very bits, which working them out afresh might not give.
        let before = V3::read(&self.travels[block].before, lane);
        let course = if step != 0.0 {
            platform.course(piece, *distance, step)
        } else {
            let at = if travelled { platform.course(piece, *distance, 0.0).0[0] } else { before };
            Cubic::line(at, V3::zero())
        };
        let mut moved = before != course.0[0];
        let travel = Travel::new(course, quiet.unwrap_or(0), before, course.0[0]);
        travel.write(&mut self.travels[block], lane);

        if self.flags[block].turns >> lane & 1 == 1 {
            let before = Frame::read(&self.turns[block].before, lane);
            let turned = travelled || *spun != old_spun;
            let after = if turned { platform.frame(piece, *distance, *spun) } else { before };
            moved |= before != after;
            let turn = Turn::still(before, after).following(traveller, step, spin);
            turn.write(&mut self.turns[block], lane);
        }
        set_bit(&mut self.flags[block].moved, lane, moved);
        // It takes one more tick for `before` to come level with `after`.
        self.set_awake(index, moved || quiet.is_some());
    }
}

#[inline]
fn set_bit(bits: &mut u16, lane: usize, value: bool) {
    *bits = *bits & !(1 << lane) | u16::from(value) << lane;
}

/// The indices in the shard of some lanes of a block.
#[inline]
fn indices(block: usize, lanes: u16) -> impl Iterator<Item = usize> {
    lanes_of(lanes).map(move |lane| block * BLOCK + lane)
}
