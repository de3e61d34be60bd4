//! Places for the pawns of one team that go to one point. With a place each they settle, and do not jostle for it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::formation::{deal, form};
use super::journey::{Journey, Purpose};
use super::member::Member;
use super::scene::{SIGHT, Scene, Tools};
use crate::lanes::{Lanes, V2};
use crate::model::limits::{BODY_SPEED, FAR_OFF};
use crate::navigation::{Clearance, SearchScratch};
use crate::unit::{Conduct, Intent};

/// The distance between two places, in diameters.
const SPACING: f32 = 1.2;
/// Bodies share a lattice of places if the larger is no more than this times the smaller.
pub(super) const SIZE_CLASS: f32 = 1.3;
const NEIGHBOURS: [[i32; 2]; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
const ROW_HEIGHT: f32 = 0.866_025_4;

#[derive(Debug, Default)]
pub(super) struct GatheringScratch {
    tools: Tools,
    places: Vec<V2>,
    /// The sites of the lattice that have been come to, and those that other places cover.
    seen: HashSet<[i32; 2]>,
    covered: HashSet<[i32; 2]>,
    open: BinaryHeap<Reverse<(i32, [i32; 2])>>,
}

/// Deals places to a group, whose members come in slot order.
pub(super) fn place_group(
    members: &mut [Member],
    (scene, journeys, intents): (&Scene, &[Option<Journey>], &[Intent]),
    scratch: &mut GatheringScratch,
) {
    let trip =
        |member: &Member| journeys[member.slot as usize].as_ref().map(|journey| journey.trip);
    let clearance_of = |member: &Member| {
        scene
            .clearance(member.slot as usize, &intents[member.slot as usize])
            .filter(|it| !it.is_open())
    };
    let Some(first) = trip(&members[0]) else { return };
    let frontage = members.iter().map(|member| 2.0 * member.radius).sum::<f32>();
    if first.purpose == Purpose::Gather && frontage <= 2.0 * first.within {
        // There is room for all on the near side of the circle that they stop at.
        return;
    }
    let centre_for = |member: &Member, search: &mut SearchScratch| {
        let (slot, point) =
            (member.slot as usize, scene.physical.physics.confine(first.point, member.radius));
        let is_hidden = clearance_of(member).is_some_and(|it| !it.sees_from(member.place, point));
        let map = is_hidden.then(|| scene.map(slot, &intents[slot])).flatten();
        map.and_then(|map| map.reach(member.place, point, search)).map_or(point, |reach| reach.end)
    };

    // A group keeps its places until others join it. New ones would be the holes among those that have settled.
    let keeps_places = members.iter().all(|it| it.goal.is_some() && it.placed == members[0].placed);
    if !keeps_places {
        members.iter_mut().for_each(|it| (it.goal, it.placed) = (None, scene.tick as u32));
        let is_displaced = centre_for(&members[0], &mut scratch.tools.search) != first.point;
        members.iter_mut().for_each(|member| member.is_displaced = is_displaced);
    }
    if let Purpose::March(formation, gap) = first.purpose {
        let speeds = members.iter().filter_map(trip).map(|it| it.speed);
        let pace = speeds.filter(|&speed| speed > 0.0).fold(BODY_SPEED, f32::at_most);
        members.iter_mut().for_each(|member| member.pace = pace);
        if keeps_places {
            return;
        }
        let centre = centre_for(&members[0], &mut scratch.tools.search);
        form(members, (formation, gap), centre);
        for member in &mut *members {
            let fits = |&goal: &V2| {
                let is_in_view = |it: Clearance| {
                    it.sees(goal, goal) && it.sees_as(centre, goal, 0.1 * it.radius)
                };
                scene.physical.physics.confine(goal, member.radius) == goal
                    && clearance_of(member).is_none_or(is_in_view)
            };
            member.goal = member.goal.filter(fits);
        }
    }

    // Those that have no place by now fill the room round the centre, the largest first.
    members.sort_unstable_by_key(|it| (it.goal.is_none(), Reverse(it.radius.to_bits()), it.slot));
    let mut placed =
        if keeps_places { 0 } else { members.partition_point(|member| member.goal.is_some()) };
    while let (earlier, rest @ [_, ..]) = members.split_at_mut(placed) {
        let largest = rest[0];
        let count = rest.partition_point(|it| it.radius * SIZE_CLASS >= largest.radius);
        scratch.places.clear();
        if keeps_places {
            scratch.places.extend(rest[..count].iter().filter_map(|member| member.goal));
        } else {
            let centre = centre_for(&largest, &mut scratch.tools.search);
            let lattice = Lattice {
                centre,
                radius: largest.radius.at_least(0.01),
                slot: largest.slot as usize,
            };
            lattice.flood(count, earlier, scene, clearance_of(&largest).as_ref(), scratch);
        }
        if scratch.places.len() == count {
            deal(&mut rest[..count], &mut scratch.places);
        }
        placed += count;
    }

    let reach = |member: &Member| member.goal.map_or(0.0, |goal| (goal - first.point).length());
    let least = if keeps_places { members[0].spread } else { 0.0 };
    let spread = members.iter().map(reach).fold(least, f32::at_least).at_most(FAR_OFF);
    for member in members {
        let sees = |goal: V2, it: Clearance| {
            (goal - member.place).length() <= SIGHT * it.cell() && it.sees_from(member.place, goal)
        };
        member.is_clear =
            member.goal.is_some_and(|goal| clearance_of(member).is_none_or(|it| sees(goal, it)));
        member.spread = spread;
    }
}

/// A hexagonal lattice of places for bodies of one size.
struct Lattice {
    centre: V2,
    radius: f32,
    /// One of those bodies.
    slot: usize,
}

impl Lattice {
    fn point(&self, [column, row]: [i32; 2]) -> V2 {
        self.centre
            + V2::new(column as f32 + 0.5 * row as f32, ROW_HEIGHT * row as f32)
                * (2.0 * SPACING * self.radius)
    }

    /// Finds the free sites that are nearest to the centre, and joined to it. It may find too few.
    fn flood(
        &self,
        count: usize,
        earlier: &[Member],
        scene: &Scene,
        clearance: Option<&Clearance>,
        scratch: &mut GatheringScratch,
    ) {
        let GatheringScratch { tools, places, seen, covered, open } = scratch;
        let most_sites = 4 * count + 256;
        covered.clear();
        earlier.iter().for_each(|member| self.cover(member, covered));
        seen.clear();
        open.clear();
        seen.insert([0, 0]);
        open.push(Reverse((0, [0, 0])));
        while let Some(Reverse((_, site))) = open.pop().filter(|_| places.len() < count) {
            let point = self.point(site);
            if !covered.contains(&site) && !self.is_taken(point, scene, &mut tools.found.slots) {
                places.push(point);
            } else if seen.len() > most_sites + covered.len() {
                return;
            }
            for next @ [column, row] in
                NEIGHBOURS.map(|[east, north]| [site[0] + east, site[1] + north])
            {
                let to = self.point(next);
                let is_joined = || {
                    scene.physical.physics.confine(to, self.radius) == to
                        && clearance.is_none_or(|it| it.sees(point, to))
                };
                if !seen.contains(&next) && is_joined() {
                    seen.insert(next);
                    open.push(Reverse((
                        (column * column + row * row).saturating_add(column * row),
                        next,
                    )));
                }
            }
        }
    }

    /// Marks the sites that a member's place leaves no room at.
    fn cover(&self, member: &Member, covered: &mut HashSet<[i32; 2]>) {
        let Some(goal) = member.goal else { return };
        let (step, reach) = (2.0 * SPACING * self.radius, 1.05 * (member.radius + self.radius));
        let offset = (goal - self.centre) * (1.0 / step);
        let (row, rings) =
            (offset.y / ROW_HEIGHT, ((reach / (step * ROW_HEIGHT)) as i32).min(32) + 1);
        let span = |at: f32| {
            (-rings..=rings).map(move |ring| (at.within(-1.0e6, 1.0e6).round() as i32) + ring)
        };
        let sites = span(row)
            .flat_map(|row| span(offset.x - 0.5 * row as f32).map(move |column| [column, row]));
        covered.extend(sites.filter(|&site| (self.point(site) - goal).length() < reach));
    }

    /// Whether a body that is going nowhere stands there.
    fn is_taken(
        &self,
        point: V2,
        Scene { table, index, physical, .. }: &Scene,
        found: &mut Vec<u32>,
    ) -> bool {
        index.touching(table, point, 0.8 * self.radius, physical.backend, found);
        let flies = |slot| table.footing(slot) == crate::model::Footing::Flying;
        found.iter().map(|&other| other as usize).any(|other| {
            matches!(table.conducts[other], Conduct::Plain | Conduct::Holds)
                && table.is_body(other)
                && table.profile(other).body.collides
                && flies(other) == flies(self.slot)
                && table.step(other).length() * physical.physics.tick_rate < table.radius(other)
        })
    }
}
