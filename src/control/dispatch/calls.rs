//! Calling one pawn's controller, and acting on what controllers have asked for.

use std::cell::RefCell;
use std::slice::from_mut;

use super::controllers::{Context, Controllers, Scratch};
use super::task::TaskScratch;
use crate::control::erased::States;
use crate::control::pawn::Pawn;
use crate::model::{Order, Packet, Result};
use crate::store::{SHARD, Workers};

impl Controllers {
    /// A `trial` only finds out whether the order would be taken.
    pub fn order(
        &mut self,
        slot: usize,
        order: &Order,
        trial: bool,
        context: &mut Context,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let kind = self.shards[slot / SHARD].rows[slot % SHARD].kind;
        self.call(slot, trial, context, scratch, |states, rank, pawn| {
            states.behave(rank, pawn, order, trial)
        })
        .map_err(|refusal| context.registry.explain(kind, order, refusal))
    }

    pub fn deliver(
        &mut self,
        slot: usize,
        packet: &Packet,
        context: &mut Context,
        scratch: &mut Scratch,
    ) {
        self.notify(slot, context, scratch, |states, rank, pawn| {
            states.receive(rank, pawn, packet)
        });
    }

    /// Calls an entry point that cannot fail.
    pub(super) fn notify(
        &mut self,
        slot: usize,
        context: &mut Context,
        scratch: &mut Scratch,
        entry: impl FnOnce(&mut dyn States, usize, &mut Pawn),
    ) {
        let Ok(()) = self.call::<std::convert::Infallible>(
            slot,
            false,
            context,
            scratch,
            |states, rank, pawn| {
                entry(states, rank, pawn);
                Ok(())
            },
        );
    }

    /// Calls an entry point for one pawn, on copies that are kept only if it succeeds.
    pub(super) fn call<E>(
        &mut self,
        slot: usize,
        trial: bool,
        context: &mut Context,
        scratch: &mut Scratch,
        entry: impl FnOnce(&mut dyn States, usize, &mut Pawn) -> Result<(), E>,
    ) -> Result<(), E> {
        let shard = &mut self.shards[slot / SHARD];
        let (mut intent, mut row) = (context.units.intents[slot], shard.rows[slot % SHARD]);
        let group = shard.group_mut(slot);
        let (snapshot, _) = context.split(&self.shared, &[]);
        let outbox = RefCell::new(std::mem::take(&mut scratch.single.outbox));
        let decided = row.decided;
        let mut pawn = Pawn {
            slot,
            decided,
            intent: &mut intent,
            row: &mut row,
            snapshot: &snapshot,
            outbox: &outbox,
        };
        let result = entry(&mut *group.states, group.members.rank(slot), &mut pawn);
        scratch.single.outbox = outbox.into_inner();
        scratch.single.outbox.corners.clear();
        if result.is_err() || trial {
            scratch.single.outbox.discard();
            return result;
        }
        (context.units.intents[slot], shard.rows[slot % SHARD]) = (intent, row);
        shard.woken.insert(slot);
        shard.set_alarms(&mut scratch.single.outbox);
        self.apply_outboxes(
            from_mut(&mut scratch.single),
            (slot / SHARD, 1),
            context,
            &Workers::new(1),
        );
        Ok(())
    }

    /// There are so many tasks for each shard from the `first` on.
    pub(super) fn apply_outboxes(
        &mut self,
        tasks: &mut [TaskScratch],
        (first, per_shard): (usize, usize),
        context: &mut Context,
        workers: &Workers,
    ) {
        for TaskScratch { outbox, .. } in &mut *tasks {
            outbox.stirred.drain(..).for_each(|slot| context.units.wake(slot as usize));
            for (slot, to) in outbox.corrections.drain(..) {
                context.units.correct(slot, to, &context.physical, context.index);
            }
            outbox
                .requests
                .drain(..)
                .for_each(|(slot, request)| self.apply_request(slot, request, context));
            context.engagements.append(&mut outbox.engagements);
            self.pending.take_from(&mut outbox.pending);
        }
        self.apply_travels(tasks, (first, per_shard), context, workers);
    }
}
