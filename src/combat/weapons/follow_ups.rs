//! What goes on from where a missile is: clusters, chains, and new targets for those that have lost theirs.

use std::collections::BTreeMap;

use super::fragments::scatter_fragments;
use super::search::{Query, Targeting};
use crate::combat::bookings::Bookings;
use crate::lanes::V3;
use crate::missile::{self, Impact, RetargetRequest};
use crate::model::{Classes, Launch, MissileId, Shot, Target, UnitId, WeaponId};
use crate::store::Workers;

/// Fewer searches than this are not worth a thread.
const SEARCHES: usize = 64;
/// How far outside the unit that it has struck a link of a chain sets off, in cells.
const CLEAR: f32 = 0.05;

/// Those of one shard of missiles, in the order of their ids.
#[derive(Debug, Default)]
pub(crate) struct FollowUps {
    pub launches: Vec<Launch>,
    /// The places there of the links of chains, each with the units that it is not to strike again.
    pub links: Vec<(usize, Vec<UnitId>)>,
    pub new_targets: Vec<(MissileId, Target)>,
}

impl Targeting<'_> {
    /// Leaves those of each shard in a list. The last is for the `strikes` of weapons that have no missiles.
    #[inline(never)]
    pub fn follow_up(
        &self,
        (missiles, strikes): (&missile::Scratch, &[Impact]),
        bookings: &Bookings,
        lists: &mut Vec<FollowUps>,
        workers: &Workers,
    ) {
        lists.resize_with(missiles.shards() + 1, FollowUps::default);
        let has_any = self.field.combat.definitions.has_offspring;
        let count = missiles.retarget_requests().map(<[_]>::len).sum::<usize>()
            + if has_any { missiles.impacts().map(<[_]>::len).sum::<usize>() / 4 } else { 0 };
        workers.for_each(count / SEARCHES, lists.iter_mut().enumerate(), |(), (shard, list)| {
            list.launches.clear();
            list.links.clear();
            list.new_targets.clear();
            let impacts = missiles.impacts().nth(shard).unwrap_or(strikes);
            for impact in impacts.iter().filter(|it| has_any && (it.bursts || it.scatters)) {
                scatter_fragments(impact, &self.field, &mut list.launches);
                self.link(impact, &self.field.combat.chains, bookings, list);
            }
            // A stack of missiles asks the same thing over and over.
            let mut latest = None;
            for request in missiles.retarget_requests().nth(shard).unwrap_or_default() {
                let search = (self.query_of(request), request.seeks_a_missile, request.weapon);
                let known = latest.filter(|&(asked, _)| asked == search).map(|(_, found)| found);
                let found = known.unwrap_or_else(|| self.new_target(search, bookings));
                latest = Some((search, found));
                list.new_targets.extend(found.map(|target| (request.missile, target)));
            }
        });
    }

    fn query_of(
        &self,
        &RetargetRequest { position, range, team, weapon, .. }: &RetargetRequest,
    ) -> Query {
        Query { team, classes: self.targets_of(weapon), from: position.plane(), range }
    }

    fn targets_of(&self, weapon: Option<WeaponId>) -> Classes {
        weapon.map_or(Classes::ALL, |id| self.field.combat.definitions.weapon(id).targets)
    }

    fn may_strike(&self, weapon: Option<WeaponId>, slot: usize) -> bool {
        let definitions = &self.field.combat.definitions;
        weapon.is_none_or(|id| self.field.is_target_for(slot, definitions.weapon(id)))
    }

    fn new_target(
        &self,
        (query, seeks_a_missile, weapon): (Query, bool, Option<WeaponId>),
        bookings: &Bookings,
    ) -> Option<Target> {
        match seeks_a_missile {
            true => self.nearest_threat(query, &[], |_| true).map(Target::from),
            false => self
                .nearest_enemy(query, (bookings, false), |slot| self.may_strike(weapon, slot))
                .map(|slot| self.field.table.id(slot).into()),
        }
    }

    /// The slot of the unit that a chain goes on to, and the damage for that. `struck` ends with this impact's victim.
    pub(super) fn next_link(
        &self,
        impact: &Impact,
        struck: &[UnitId],
        bookings: &Bookings,
    ) -> Option<(usize, f32)> {
        let (payload, table) = (impact.payload, self.field.table);
        let chain = self
            .field
            .combat
            .definitions
            .munition(payload.munition)?
            .chain
            .filter(|it| struck.len() <= it.count.into())?;
        let from = table.point(impact.victim?.0.slot());
        let query = Query {
            team: payload.team,
            classes: self.targets_of(payload.weapon),
            from,
            range: chain.range,
        };
        let is_fresh =
            |slot| !struck.contains(&table.id(slot)) && self.may_strike(payload.weapon, slot);
        let next = self.nearest_enemy(query, (bookings, false), is_fresh)?;
        Some((next, payload.damage * chain.share))
    }

    /// Lists the next link of any chain of missiles.
    fn link(
        &self,
        impact: &Impact,
        chains: &BTreeMap<MissileId, Vec<UnitId>>,
        bookings: &Bookings,
        list: &mut FollowUps,
    ) {
        let (&Impact { payload, launcher, tag, .. }, field) = (impact, &self.field);
        let munition =
            field.combat.definitions.munition(payload.munition).filter(|it| it.chain.is_some());
        let (Some(munition), Some(mover), Some(victim)) = (munition, impact.mover, impact.victim)
        else {
            return;
        };
        let struck = Vec::from_iter(
            chains.get(&impact.missile).into_iter().flatten().copied().chain([victim]),
        );
        let Some((next, damage)) = self.next_link(impact, &struck, bookings) else { return };
        // The victim may have died, and so have no radius.
        let centre = V3::from(field.table.position(victim.0.slot()));
        let reach = (impact.position - centre).length() + munition.radius + CLEAR;
        let toward = (V3::from(field.table.position(next)) - centre).flat().direction_or(V3::X);
        let from = field.setting.physics.bounds.confine(centre + (toward + V3::Z * 0.5) * reach);
        let mover = munition.chain_mover.unwrap_or(mover);
        let launch = Launch::new(mover, from.into(), field.table.id(next)).tag(tag).damage(damage);
        let shot = Shot { weapon: payload.weapon, ..Shot::default() };
        list.links.push((list.launches.len(), struck));
        list.launches.push(Launch {
            launcher,
            munition: payload.munition,
            team: payload.team.number(),
            shot,
            ..launch
        });
    }
}
