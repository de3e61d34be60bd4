//! The places of a formation, and dealing places to pawns so that their ways do not cross.

use super::member::Member;
use crate::lanes::{Lanes, V2};
use crate::model::Formation;

/// Two pawns are compared only if they are this near in the order of dealing, and only this many times.
const WINDOW: usize = 48;
const PASSES: usize = 12;

/// Gives each member its place round a centre.
pub(super) fn form(members: &mut [Member], (formation, gap): (Formation, f32), centre: V2) {
    let (middle, count) = (middle_of(members.iter().map(|it| it.place)), members.len());
    let files = match formation {
        Formation::Shape => {
            return members.iter_mut().for_each(|it| it.goal = Some(centre + (it.place - middle)));
        }
        Formation::Line => count,
        Formation::Box => (count - 1).isqrt() + 1,
    };
    let spacing = 2.0 * members.iter().fold(0.0, |most, it| it.radius.at_least(most)) + gap;
    let (ahead, ranks) = (way_from(middle, centre), count.div_ceil(files));
    members.sort_unstable_by(|one, other| {
        along(-ahead, one).total_cmp(&along(-ahead, other)).then(one.slot.cmp(&other.slot))
    });
    for (rank, members) in members.chunks_mut(files).enumerate() {
        let (side, width) = (ahead.left(), members.len());
        members.sort_unstable_by(|one, other| {
            along(side, one).total_cmp(&along(side, other)).then(one.slot.cmp(&other.slot))
        });
        let offset =
            |index: usize, count: usize| (index as f32 - (count - 1) as f32 / 2.0) * spacing;
        for (file, member) in members.iter_mut().enumerate() {
            member.goal = Some(centre - ahead * offset(rank, ranks) + side * offset(file, width));
        }
        swap_while(members, ways_cross);
    }
}

/// Gives each member one of as many places. Both are halved over and over, along the way and across it in turn, so
/// that the group keeps its order and nobody has to pass through those that got there first.
pub(super) fn deal(members: &mut [Member], places: &mut [V2]) {
    let way =
        way_from(middle_of(members.iter().map(|it| it.place)), middle_of(places.iter().copied()));
    bisect(members, places, way);
    // The least sum of squares is that at which pawns that all walk at once never meet.
    swap_while(members, |[from, to], [other, its]| (from - other).dot(to - its) < 0.0);
}

fn bisect(members: &mut [Member], places: &mut [V2], axis: V2) {
    if let ([member], [place]) = (&mut *members, &*places) {
        member.goal = Some(*place);
    } else if !members.is_empty() {
        let half = members.len() / 2;
        members.select_nth_unstable_by(half, |one, other| {
            along(axis, one).total_cmp(&along(axis, other)).then(one.slot.cmp(&other.slot))
        });
        let key = |place: &V2| [place.dot(axis), place.x, place.y];
        places.select_nth_unstable_by(half, |one, other| {
            (key(one).iter().zip(&key(other)))
                .fold(std::cmp::Ordering::Equal, |order, (a, b)| order.then(a.total_cmp(b)))
        });
        let ((near, far), (near_places, far_places)) =
            (members.split_at_mut(half), places.split_at_mut(half));
        bisect(near, near_places, axis.left());
        bisect(far, far_places, axis.left());
    }
}

/// Swaps the places of any two whose ways are `wrong`.
fn swap_while(members: &mut [Member], wrong: impl Fn([V2; 2], [V2; 2]) -> bool) {
    let way = |member: &Member| [member.place, member.goal.unwrap_or(member.place)];
    let passes = if members.len() > 1024 { 1 } else { PASSES };
    for _ in 0..passes {
        let mut has_swapped = false;
        for first in 0..members.len() {
            let Some((one, later)) = members[first..].split_first_mut() else { return };
            for other in later.iter_mut().take(WINDOW) {
                if wrong(way(one), way(other)) {
                    std::mem::swap(&mut one.goal, &mut other.goal);
                    has_swapped = true;
                }
            }
        }
        if !has_swapped {
            return;
        }
    }
}

fn ways_cross(one: [V2; 2], other: [V2; 2]) -> bool {
    let parts = |[from, to]: [V2; 2], ends: [V2; 2]| {
        let [first, second] = ends.map(|end| (to - from).left().dot(end - from));
        first * second < 0.0
    };
    parts(one, other) && parts(other, one)
}

fn along(axis: V2, member: &Member) -> f32 {
    member.place.dot(axis)
}

fn middle_of(mut points: impl ExactSizeIterator<Item = V2>) -> V2 {
    // Summing offsets keeps the rounding small.
    let (share, first) = (1.0 / points.len() as f32, points.next().unwrap_or(V2::zero()));
    first + points.fold(V2::zero(), |sum, point| sum + (point - first)) * share
}

fn way_from(from: V2, to: V2) -> V2 {
    Some((to - from).direction()).filter(|way| !way.is_zero()).unwrap_or(V2::new(1.0, 0.0))
}
