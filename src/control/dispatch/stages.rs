//! The controllers' two stages of a tick.

use super::controllers::{Context, Controllers, Scratch};
use super::shard::{ShardScratch, TierReview};
use crate::control::shared::Motions;
use crate::model::Packet;
use crate::space::LazyTree;
use crate::store::{SHARD, Workers};
use crate::unit::{Report, Units};

/// Fewer decisions than this are not worth a thread.
const DECISIONS: usize = 512;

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
        let Scratch { shards: outputs, tier_requests, observers, node_trees, detours, .. } =
            scratch;
        detours.clear();
        let is_total = std::mem::replace(&mut self.observed, observers.len()) != observers.len();
        if self.shards.is_empty() {
            return 0;
        }
        outputs.resize_with(self.shards.len(), ShardScratch::default);
        let review = TierReview { tiers, observers, is_total };
        let (snapshot, intents) = context.split(&self.shared, node_trees);
        let shards =
            self.shards.iter_mut().zip(intents.chunks_mut(SHARD)).zip(&mut *outputs).enumerate();
        workers.for_each(
            self.counts.due(tiers, tick) / DECISIONS,
            shards,
            |(), (index, ((shard, intents), scratch))| {
                shard.decide(index, intents, scratch, &review, &snapshot);
            },
        );

        tier_requests.clear();
        for scratch in &mut *outputs {
            detours.take_corners(&mut scratch.outbox);
            self.apply_outbox(&mut scratch.outbox, context);
            tier_requests.extend(&scratch.tier_requests);
        }
        if !observers.is_empty() {
            self.counts.enforce_caps(tiers, tier_requests);
        }
        // All leave before any arrive, so that the newcomers fill the gaps.
        tier_requests.retain(|one| one.wanted != one.current);
        tier_requests.iter().for_each(|one| self.leave_tier(one.slot as usize));
        tier_requests.iter().for_each(|one| self.join_tier(one.slot as usize, one.wanted, context));
        self.rebalance(outputs, context);
        if is_total {
            // Lists that every pawn has been on are far longer than any other tick needs.
            *tier_requests = Vec::new();
            outputs.iter_mut().for_each(|scratch| scratch.tier_requests = Vec::new());
        }
        outputs.iter().map(|scratch| scratch.due.len()).sum()
    }

    /// Nodes move between the stages.
    fn expire_node_trees(&self, trees: &mut Vec<LazyTree>) {
        trees.resize_with(self.shared.nodes.trees(), LazyTree::default);
        trees.iter_mut().for_each(LazyTree::expire);
    }

    /// Moves pawns from this tick's turns to emptier ones, if they have more than their share.
    fn rebalance(&mut self, outputs: &[ShardScratch], context: &mut Context) {
        let tiers = &context.registry.tiers;
        for (tier, plan) in tiers.0.iter().enumerate() {
            let turn = plan.turn_at(context.tick);
            let mut surplus = self.counts.surplus(tiers, tier, turn);
            let mut due = (0..)
                .step_by(SHARD)
                .zip(outputs)
                .flat_map(|(first, scratch)| scratch.due.iter().map(move |slot| first + slot));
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
        scratch.shards.resize_with(self.shards.len(), ShardScratch::default);
        let (snapshot, intents) = context.split(&self.shared, &scratch.node_trees);
        let groups = &snapshot.table.groups;
        let busy = groups.iter().filter(|groups| !(groups.pawns & groups.awake).is_empty()).count();
        let shards = self
            .shards
            .iter_mut()
            .zip(intents.chunks_mut(SHARD))
            .zip(&mut scratch.shards)
            .enumerate();
        workers.for_each(busy / 2, shards, |(), (index, ((shard, intents), scratch))| {
            shard.follow_up(index, intents, &mut scratch.outbox, &reports[index], tiers, &snapshot);
        });
        for ShardScratch { outbox, .. } in &mut scratch.shards {
            // A kind that wraps another could have it decide here, which is too late to pass a point.
            outbox.corners.clear();
            scratch.detours.note_corrections(outbox, &context.units.table);
            self.apply_outbox(outbox, context);
        }

        self.animate(reports, context, workers);
        self.send_packets(context, packets);
    }

    fn animate(&mut self, reports: &[Report], context: &Context, workers: &Workers) {
        let (Units { table, intents, .. }, tiers) = (&*context.units, &context.registry.tiers);
        let (physics, tick, tasks) =
            (context.physical.physics, context.tick + 1, self.shared.animations.tasks());
        workers.for_each(tasks.len() / 2, tasks, |(), task| {
            let (rows, changed) = (
                &self.shards[task.shard].rows,
                table.groups[task.shard].awake | reports[task.shard].still,
            );
            let arrived = reports[task.shard].arrived;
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
