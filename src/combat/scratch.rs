//! Combat's buffers.

use std::ops::Range;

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
        let (count, slots) = (field.combat.buildings, field.combat.traits.len());
        let boxes = |slots: Range<usize>| {
            slots.filter_map(|slot| {
                Some((slot, field.shape(slot)?, field.table.teams[slot].index()))
            })
        };
        let teams = boxes(0..slots * count.min(1)).fold(0, |teams, (.., team)| teams | 1 << team);
        self.buildings.sort(
            teams,
            (slots.div_ceil(SHARD), count),
            backend,
            workers,
            |layer, part, circles| {
                let own =
                    boxes(part * SHARD..slots.min((part + 1) * SHARD)).filter(|it| it.2 == layer);
                circles.extend(own.map(|(slot, shape, _)| {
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
