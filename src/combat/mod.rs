//! Combat: what follows from missiles' impacts, and the weapons that launch more.
//!
//! Its stages search side by side, from a world that does not change meanwhile, and leave lists in id
//! order that are then acted on one by one.

mod arsenal;
mod damage;
mod gunners;
mod saved;
mod sight;

pub(crate) use arsenal::Arsenal;
pub(crate) use damage::Aftermath;
pub(crate) use gunners::Gunners;
pub(crate) use saved::SavedCombat;
pub(crate) use sight::Sight;

use std::sync::Arc;

use crate::lanes::Backend;
use crate::missile;
use crate::model::{Launch, Team};
use crate::space::{BroadPhase, TeamGrids};
use crate::store::{Digest, SHARD, Workers, clone_reusing_buffers};

#[derive(Debug, Default)]
pub(crate) struct Combat {
    /// Checkpoints share it until something is added.
    pub arsenal: Arc<Arsenal>,
    pub gunners: Gunners,
}

clone_reusing_buffers!(Combat { arsenal, gunners });

impl Combat {
    pub fn hash(&self, workers: &Workers) -> u64 {
        let mut digest = Digest::new(b"combat  ");
        digest.add_words(&[self.arsenal.hash(), self.gunners.hash(workers)]);
        digest.finish()
    }
}

/// Buffers that hold nothing from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub broad_phase: BroadPhase,
    /// The interceptable missiles, by team.
    pub exposed: TeamGrids,
    pub aftermath: Aftermath,
    /// What each run of gunners fires.
    pub volleys: Vec<Vec<Launch>>,
}

impl Scratch {
    /// Sorts the missiles that point defence can fire at.
    #[inline(never)]
    pub fn sort_exposed(
        &mut self,
        missiles: &missile::Scratch,
        count: usize,
        backend: Backend,
        workers: &Workers,
    ) {
        let has_any = |&team: &usize| missiles.exposed(team).next().is_some();
        let teams = (0..Team::NEUTRAL.index()).filter(has_any).fold(0, |all, team| all | 1 << team);
        self.exposed.dismiss(u32::MAX);
        self.exposed.sort(teams, count / SHARD, backend, workers, |team, circles| {
            // Only a forged save can send a missile nowhere, but the grid could not place it.
            circles
                .extend(missiles.exposed(team).filter(|circle| (circle.x + circle.y).is_finite()));
            [f32::MIN, f32::MAX]
        });
    }
}

impl crate::store::Hashed for Combat {
    fn digest(&self, digest: &mut crate::store::Digest, workers: &Workers) {
        digest.add(self.hash(workers));
    }
}
