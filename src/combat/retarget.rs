//! New targets for the missiles that have lost theirs.

use super::search::TargetSearch;
use crate::lanes::V2;
use crate::missile::{self, RetargetRequest};
use crate::model::{MissileId, Target};
use crate::store::Workers;

/// Fewer searches than this are not worth a thread.
const SEARCHES: usize = 64;

/// Replaces the contents of `found` with a list for each shard, in the order of the missiles' ids.
#[inline(never)]
pub(crate) fn find_new_targets(
    missiles: &missile::Scratch,
    search: TargetSearch,
    found: &mut Vec<Vec<(MissileId, Target)>>,
    workers: &Workers,
) {
    let shards = missiles.retarget_requests();
    found.resize_with(shards.len().max(found.len()), Vec::new);
    found.iter_mut().for_each(Vec::clear);
    let count: usize = missiles.retarget_requests().map(<[_]>::len).sum();
    workers.for_each(count / SEARCHES, shards.zip(found), |(), (requests, found)| {
        let mut search = search;
        for &RetargetRequest { missile, position, range, team, seeks_a_missile } in requests {
            let from = V2::new(position.x, position.y);
            let target = if seeks_a_missile {
                search.nearest_threat(team, from, range).map(|(threat, _)| threat.into())
            } else {
                search.nearest_enemy(team, from, range).map(|slot| search.table.id(slot).into())
            };
            found.extend(target.map(|target| (missile, target)));
        }
    });
}
