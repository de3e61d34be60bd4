//! The controllers' two stages of a tick.

use super::animations::Motions;
use super::shard::{Desk, Review};
use super::{Context, Controllers, Scratch};
use crate::model::Packet;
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
        let (tiers, tick) = (&context.roster.tiers, context.tick);
        self.locate_observers(&context.units.table, &mut scratch.observers);
        let Scratch { desks, applications, observers, .. } = scratch;
        let is_total = std::mem::replace(&mut self.observed, observers.len()) != observers.len();
        if self.shards.is_empty() {
            return 0;
        }
        desks.resize_with(self.shards.len(), Desk::default);
        let review = Review { tiers, observers, is_total };
        let (snapshot, intents) = context.split(&self.shared);
        let shards =
            self.shards.iter_mut().zip(intents.chunks_mut(SHARD)).zip(&mut *desks).enumerate();
        workers.for_each(
            self.loads.due(tiers, tick) / DECISIONS,
            shards,
            |(), (index, ((shard, intents), desk))| {
                shard.decide(index, intents, desk, &review, &snapshot);
            },
        );

        applications.clear();
        for desk in &mut *desks {
            self.absorb(&mut desk.outbox, context);
            applications.extend(&desk.applications);
        }
        if !observers.is_empty() {
            self.loads.ration(tiers, applications);
        }
        // All leave before any arrive, so that the newcomers fill the gaps.
        applications.retain(|one| one.wanted != one.current);
        applications.iter().for_each(|one| self.leave_seat(one.slot as usize));
        applications.iter().for_each(|one| self.take_seat(one.slot as usize, one.wanted, context));
        self.even_out(desks, context);
        if is_total {
            // Lists that every pawn has been on are far longer than any other tick needs.
            *applications = Vec::new();
            desks.iter_mut().for_each(|desk| desk.applications = Vec::new());
        }
        desks.iter().map(|desk| desk.due.len()).sum()
    }

    /// Moves pawns from this tick's turns to emptier ones, if they have more than their share.
    fn even_out(&mut self, desks: &[Desk], context: &mut Context) {
        let tiers = &context.roster.tiers;
        for (tier, plan) in tiers.0.iter().enumerate() {
            let turn = plan.turn_at(context.tick);
            let mut surplus = self.loads.surplus(tiers, tier, turn);
            let mut due = (0..)
                .step_by(SHARD)
                .zip(desks)
                .flat_map(|(first, desk)| desk.due.iter().map(move |slot| first + slot));
            while let Some(slot) = due.next().filter(|_| surplus > 0) {
                if usize::from(self.shards[slot / SHARD].seats[slot % SHARD].turn) == turn {
                    self.leave_seat(slot);
                    self.take_seat(slot, tier as u8, context);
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
        let tiers = &context.roster.tiers;
        scratch.desks.resize_with(self.shards.len(), Desk::default);
        let (snapshot, intents) = context.split(&self.shared);
        let groups = &snapshot.table.groups;
        let busy = groups.iter().filter(|groups| !(groups.pawns & groups.awake).is_empty()).count();
        let shards = self
            .shards
            .iter_mut()
            .zip(intents.chunks_mut(SHARD))
            .zip(&mut scratch.desks)
            .enumerate();
        workers.for_each(busy / 2, shards, |(), (index, ((shard, intents), desk))| {
            shard.follow_up(index, intents, &mut desk.outbox, &reports[index], tiers, &snapshot);
        });
        for desk in &mut scratch.desks {
            self.absorb(&mut desk.outbox, context);
        }

        self.animate(reports, context, workers);
        self.send_packets(context, packets);
    }

    fn animate(&mut self, reports: &[Report], context: &Context, workers: &Workers) {
        let (Units { table, intents }, tiers) = (&*context.units, &context.roster.tiers);
        let (physics, tick, casts) =
            (context.physical.physics, context.tick + 1, self.shared.animations.casts());
        workers.for_each(casts.len() / 2, casts, |(), cast| {
            let (seats, changed) = (
                &self.shards[cast.shard].seats,
                table.groups[cast.shard].awake | reports[cast.shard].still,
            );
            let arrived = reports[cast.shard].arrived;
            let motions = Motions { table, intents, seats, changed, arrived, physics, tick };
            cast.follow(&motions, |seat| tiers.0[usize::from(seat.tier)].has_animation);
        });
    }

    fn send_packets(&mut self, context: &Context, packets: &mut Vec<Packet>) {
        self.mail.senders.sort_unstable();
        self.mail.senders.dedup();
        let table = &context.units.table;
        packets.clear();
        packets.extend(self.mail.senders.iter().filter_map(|&unit| {
            let slot = table.find(unit)?;
            Some(Packet {
                unit,
                tag: table.tags[slot],
                tick: context.tick + 1,
                position: table.position(slot),
                velocity: table.velocity(slot, context.physical.physics),
                facing: context.units.intents[slot].yaw * 360.0,
                gait: self.seat(slot, table)?.gait,
                footing: table.footing(slot),
            })
        }));
        self.mail.senders.clear();
    }
}
