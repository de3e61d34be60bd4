//! The bodies that will not make way for a pawn.

use super::scene::Scene;
use crate::lanes::{Lanes, V2, atan2};
use crate::navigation::Blocker;
use crate::unit::QueryScratch;

/// How far round a pawn they are looked for, in cells, and how many of the nearest units at most.
pub(super) const RANGE: f32 = 24.0;
const MOST_UNITS: usize = 1024;
/// The most that a route remembers.
const MOST: usize = 1024;

/// One that moves counts too, since those in a jam are never quite still.
pub(super) fn is_blocker(Scene { table, .. }: &Scene, other: usize, slot: usize) -> bool {
    let reach = table.radius(slot) + table.radius(other);
    other != slot
        && table.is_collider(other)
        && table.withstands(other, slot)
        && (table.position(other).z - table.position(slot).z).abs()
            < reach + 0.5 * (table.point(other) - table.point(slot)).length()
}

/// Those near a pawn, and those further off that it `knew` of. So it does not go back to a gap that it found shut.
pub(super) fn near(
    scene: &Scene,
    slot: usize,
    knew: &[Blocker],
    found: &mut QueryScratch,
) -> Vec<Blocker> {
    let (table, place) = (scene.table, scene.table.point(slot));
    scene.index.nearest_few(table, (place, RANGE), MOST_UNITS, scene.physical.backend, found);
    let others = found.slots.iter().map(|&other| other as usize);
    let mut blockers = Vec::from_iter(
        (others.filter(|&other| is_blocker(scene, other, slot)))
            .map(|other| Blocker { centre: table.point(other), radius: table.radius(other) }),
    );
    blockers.extend(knew.iter().filter(|it| (it.centre - place).length() > RANGE));
    blockers.truncate(MOST);
    blockers
}

/// With no terrain there is no graph to search. This is the point beside the nearer end of the row of blockers
/// that is in a pawn's way, unless they are all round it.
pub(super) fn way_round(
    mut blockers: Vec<Blocker>,
    [place, goal]: [V2; 2],
    radius: f32,
) -> Option<V2> {
    let (ahead, distance) =
        ((goal - place).direction(), |it: &Blocker| (it.centre - place).length());
    let barring = blockers.iter().enumerate().filter(|(_, it)| it.bars(place, goal, radius));
    let first = barring.min_by_key(|(_, it)| distance(it).to_bits())?.0;
    let mut row = vec![blockers.swap_remove(first)];
    for next in 0.. {
        let Some(&one) = row.get(next) else { break };
        let is_joined = |it: &mut Blocker| {
            (it.centre - one.centre).length() < it.radius + one.radius + 2.0 * radius
        };
        row.extend(blockers.extract_if(.., is_joined));
    }
    let ends = [-1.0, 1.0].map(|side: f32| {
        let turn = |it: &Blocker| {
            side * atan2((it.centre - place).dot(ahead.left()), (it.centre - place).dot(ahead))
        };
        let end = row.iter().max_by(|one, other| turn(one).total_cmp(&turn(other)))?;
        let outward = (end.centre - place).direction();
        Some(end.centre + (outward + outward.left() * side) * (1.2 * (end.radius + radius)))
    });
    let is_open = |point: &V2| !row.iter().any(|it| it.bars(place, *point, 0.5 * radius));
    let length =
        |point: &V2| ((*point - place).length() + (goal - *point).length()).at_least(0.0).to_bits();
    ends.into_iter().flatten().filter(is_open).min_by_key(length)
}
