//! Combat's buffers.

use super::damage::DamageScratch;
use super::sight::SightScratch;
use super::weapons::{Batch, Claims, FollowUps, Strikes};
use crate::lanes::Backend;
use crate::missile;
use crate::model::Team;
use crate::space::{BroadPhase, TeamGrids, Zones};
use crate::store::Workers;

/// Buffers and caches, none of which shows in a result.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub broad_phase: BroadPhase,
    /// The missiles that point defence can fire at, by team.
    pub interceptable: TeamGrids,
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
