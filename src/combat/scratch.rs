//! Combat's buffers.

use super::damage::DamageScratch;
use crate::lanes::Backend;
use crate::missile;
use crate::model::{Launch, MissileId, Target, Team};
use crate::space::{BroadPhase, TeamGrids};
use crate::store::Workers;

/// Buffers that hold nothing from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub broad_phase: BroadPhase,
    /// The missiles that point defence can fire at, by team.
    pub interceptable: TeamGrids,
    pub damage: DamageScratch,
    /// For each shard of missiles, the targets found for those that lost theirs.
    pub new_targets: Vec<Vec<(MissileId, Target)>>,
    /// What each run of weapons fires.
    pub launches: Vec<Vec<Launch>>,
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
