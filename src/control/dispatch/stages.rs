//! The controllers' two stages of a tick.

use super::controllers::{Context, Controllers, Scratch};
use super::shard::Turn;
use super::task::{TaskScratch, TierReview};
use crate::control::erased::PART;
use crate::control::shared::Motions;
use crate::model::Packet;
use crate::space::LazyTree;
use crate::store::{Bits, SHARD, Workers, lengthen};
use crate::unit::{Report, Units};

/// The decisions that are worth a thread, and those whose bookkeeping is.
const DECISIONS: usize = 128;
const TURNS: usize = 512;

impl Controllers {
    /// Has the pawns that are due decide, and gives how many they were.
    #[inline(never)]
    pub fn decide(
        &mut self,
        context: &mut Context,
        scratch: &mut Scratch,
        workers: &Workers,
    ) -> usize {
        let (tiers, tick) = (&context.registry.tiers, context.tick);
        self.locate_observers(&context.units.table, &mut scratch.observers);
        self.expire_node_trees(&mut scratch.node_trees);
        let Scratch {
            turns, tasks: outputs, tier_requests, observers, node_trees, detours, ..
        } = scratch;
        detours.clear();
        let is_total = std::mem::replace(&mut self.observed, observers.len()) != observers.len();
        if self.shards.is_empty() {
            return 0;
        }
        let (review, expected) =
            (TierReview { tiers, observers, is_total }, self.counts.due(tiers, tick));
        let (snapshot, intents) = context.split(&self.shared, node_trees);
        turns.resize_with(self.shards.len(), Turn::default);
        let shards = self.shards.iter_mut().zip(&mut *turns).enumerate();
        workers.for_each(expected / TURNS, shards, |(), (index, (shard, turn))| {
            shard.begin_turn(index, turn, &review, &snapshot);
        });

        let due: usize = turns.iter().map(|turn| turn.due.len()).sum();
        let len = if due < 2 * DECISIONS {
            SHARD
        } else {
            workers.task_len(intents.len(), [PART, SHARD])
        };
        lengthen(outputs, self.shards.len() * (SHARD / len), TaskScratch::default);
        let outputs = &mut outputs[..self.shards.len() * (SHARD / len)];
        let shards = self
            .shards
            .iter_mut()
            .zip(intents.chunks_mut(SHARD))
            .zip(outputs.chunks_mut(SHARD / len));
        let tasks = shards.enumerate().flat_map(|(index, ((shard, intents), outputs))| {
            shard.tasks(index, intents, len).zip(outputs)
        });
        workers.for_each(due / DECISIONS, tasks, |(), (task, output)| {
            let Turn { due, reviewed } = &turns[task.first_slot / SHARD];
            task.decide([due, reviewed], output, &review, &snapshot);
        });
        let alarms: usize = outputs.iter().map(|output| output.outbox.alarms.len()).sum();
        let shards = self.shards.iter_mut().zip(outputs.chunks_mut(SHARD / len));
        workers.for_each(alarms / TURNS, shards, |(), (shard, outputs)| {
            outputs.iter_mut().for_each(|output| shard.set_alarms(&mut output.outbox));
        });

        tier_requests.clear();
        for output in &mut *outputs {
            detours.take_corners(&mut output.outbox);
            tier_requests.append(&mut output.tier_requests);
        }
        self.apply_outboxes(outputs, (0, SHARD / len), context, workers);
        if !observers.is_empty() {
            self.counts.enforce_caps(tiers, tier_requests);
        }
        // All leave before any arrive, so that the newcomers fill the gaps.
        tier_requests.retain(|one| one.wanted != one.current);
        tier_requests.iter().for_each(|one| self.leave_tier(one.slot as usize));
        tier_requests.iter().for_each(|one| self.join_tier(one.slot as usize, one.wanted, context));
        self.rebalance(turns, context);
        if is_total {
            // Lists that every pawn has been on are far longer than any other tick needs.
            *tier_requests = Vec::new();
            outputs.iter_mut().for_each(|output| output.tier_requests = Vec::new());
        }
        due
    }

    /// Nodes move between the stages.
    fn expire_node_trees(&self, trees: &mut Vec<LazyTree>) {
        trees.resize_with(self.shared.nodes.trees(), LazyTree::default);
        trees.iter_mut().for_each(LazyTree::expire);
    }

    /// Moves pawns from this tick's turns to emptier ones, if they have more than their share.
    fn rebalance(&mut self, turns: &[Turn], context: &mut Context) {
        let tiers = &context.registry.tiers;
        for (tier, plan) in tiers.0.iter().enumerate() {
            let turn = plan.turn_at(context.tick);
            let mut surplus = self.counts.surplus(tiers, tier, turn);
            let mut due = (0..)
                .step_by(SHARD)
                .zip(turns)
                .flat_map(|(first, turn)| turn.due.iter().map(move |slot| first + slot));
            while let Some(slot) = due.next().filter(|_| surplus > 0) {
                if usize::from(self.shards[slot / SHARD].rows[slot % SHARD].turn) == turn {
                    self.leave_tier(slot);
                    self.join_tier(slot, tier as u8, context);
                    surplus -= 1;
                }
            }
        }
    }

    /// Shows controllers what their pawns' motion came to, and makes the packets that are due.
    #[inline(never)]
    pub fn follow_up(
        &mut self,
        reports: &[Report],
        context: &mut Context,
        scratch: &mut Scratch,
        workers: &Workers,
        packets: &mut Vec<Packet>,
    ) {
        self.trim(&context.units.table);
        self.expire_node_trees(&mut scratch.node_trees);
        let tiers = &context.registry.tiers;
        lengthen(&mut scratch.tasks, self.shards.len(), TaskScratch::default);
        let (snapshot, intents) = context.split(&self.shared, &scratch.node_trees);
        let groups = &snapshot.table.groups;
        let busy =
            groups.iter().filter(|groups| !groups.pawns.and(&groups.awake).is_empty()).count();
        let shards = self
            .shards
            .iter_mut()
            .zip(intents.chunks_mut(SHARD))
            .zip(&mut scratch.tasks)
            .enumerate();
        workers.for_each(busy / 2, shards, |(), (index, ((shard, intents), scratch))| {
            shard.follow_up(index, intents, &mut scratch.outbox, &reports[index], tiers, &snapshot);
        });
        let tasks = &mut scratch.tasks[..self.shards.len()];
        for TaskScratch { outbox, .. } in &mut *tasks {
            // A kind that wraps another could have it decide here, which is too late to pass a point.
            outbox.corners.clear();
            scratch.detours.note_corrections(outbox, &context.units.table);
        }
        self.apply_outboxes(tasks, (0, 1), context, workers);

        self.animate(reports, context, workers);
        self.send_packets(context, packets);
    }

    fn animate(&mut self, reports: &[Report], context: &Context, workers: &Workers) {
        let (Units { table, intents, .. }, tiers) = (&*context.units, &context.registry.tiers);
        let (physics, tick, tasks) =
            (context.physical.physics, context.tick + 1, self.shared.animations.tasks());
        workers.for_each(tasks.len() / 2, tasks, |(), task| {
            let (rows, Report { still, arrived, .. }) =
                (&self.shards[task.shard].rows, &reports[task.shard]);
            let changed = table.groups[task.shard].awake.or(still);
            let motions = Motions { table, intents, rows, changed, arrived, physics, tick };
            task.follow(&motions, |row| tiers.0[usize::from(row.tier)].has_animation);
        });
    }

    fn send_packets(&mut self, context: &Context, packets: &mut Vec<Packet>) {
        self.pending.senders.sort_unstable();
        self.pending.senders.dedup();
        let table = &context.units.table;
        packets.clear();
        packets.extend(self.pending.senders.iter().filter_map(|&unit| {
            let slot = table.find(unit)?;
            Some(Packet {
                unit,
                tag: table.tags[slot],
                tick: context.tick + 1,
                position: table.position(slot),
                velocity: table.velocity(slot, context.physical.physics),
                facing: context.units.intents[slot].yaw * 360.0,
                gait: self.pawn(slot, table)?.gait,
                footing: table.footing(slot),
            })
        }));
        self.pending.senders.clear();
    }
}
