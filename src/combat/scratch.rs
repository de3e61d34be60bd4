//! Combat's buffers.

use super::damage::DamageScratch;
use super::field::Field;
use super::sight::SightScratch;
use super::weapons::{Batch, Claims, FollowUps, Strikes};
use crate::lanes::{Backend, V2};
use crate::missile;
use crate::model::Team;
use crate::space::shapes::Aabb;
use crate::space::{BroadPhase, Circle, TeamGrids, Zones};
use crate::store::{SHARD, Workers};

/// Buffers and caches, none of which shows in a result.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub broad_phase: BroadPhase,
    /// The missiles that point defence can fire at, by team.
    pub interceptable: TeamGrids,
    /// A circle round each building, by team.
    pub buildings: TeamGrids,
    /// The hash of the solids, and the slots of the units that own any of those.
    building_slots: (Option<u64>, Vec<usize>),
    pub damage: DamageScratch,
    pub zones: Zones,
    pub sight: SightScratch,
    /// What each run of weapons does.
    pub batches: Vec<Batch>,
    pub claims: Claims,
    pub strikes: Strikes,
    pub follow_ups: Vec<FollowUps>,
}

impl Scratch {
    #[inline(never)]
    pub fn sort_buildings(&mut self, field: &Field, backend: Backend, workers: &Workers) {
        self.buildings.clear(u32::MAX);
        let (solids, (hash, slots)) = (field.setting.solids, &mut self.building_slots);
        if field.combat.buildings == 0 {
            return;
        } else if hash.replace(solids.hash()) != Some(solids.hash()) {
            slots.clear();
            slots.extend(solids.iter().filter_map(|(_, solid)| Some(solid.owner?.0.slot())));
        }
        let team_of = |slot: usize| field.table.teams[slot].index();
        self.buildings.sort(
            slots.iter().fold(0, |teams, &slot| teams | 1 << team_of(slot)),
            (slots.len().div_ceil(SHARD), slots.len()),
            backend,
            workers,
            |layer, part, circles| {
                let own = slots
                    .iter()
                    .skip(part * SHARD)
                    .take(SHARD)
                    .filter(|&&slot| team_of(slot) == layer);
                let own = own.filter_map(|&slot| Some((slot, field.shape(slot)?)));
                circles.extend(own.map(|(slot, shape)| {
                    let Aabb { low, high } = shape.bounds();
                    let V2 { x, y } = field.table.point(slot);
                    Circle { x, y, radius: 0.5 * (high - low).flat_length(), id: slot as u32 }
                }));
                [f32::MIN, f32::MAX]
            },
        );
    }

    /// `count` is how many missiles there are in all.
    #[inline(never)]
    pub fn sort_interceptable(
        &mut self,
        missiles: &missile::Scratch,
        count: usize,
        backend: Backend,
        workers: &Workers,
    ) {
        let shards = missiles.shards();
        let has_any = |&team: &usize| {
            (0..shards).any(|shard| missiles.interceptable(team, shard).next().is_some())
        };
        let teams = (0..Team::NEUTRAL.index()).filter(has_any).fold(0, |all, team| all | 1 << team);
        self.interceptable.clear(u32::MAX);
        self.interceptable.sort(
            teams,
            (shards, count),
            backend,
            workers,
            |team, shard, circles| {
                // Only a forged save can send a missile nowhere, but the grid could not place it.
                circles.extend(
                    missiles
                        .interceptable(team, shard)
                        .filter(|circle| (circle.x + circle.y).is_finite()),
                );
                [f32::MIN, f32::MAX]
            },
        );
    }
}
