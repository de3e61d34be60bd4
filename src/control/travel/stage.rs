//! The order of the navigation stage, and how its work is shared out.

use super::follow::Follower;
use super::gathering::{GatheringScratch, place_group};
use super::journey::{Journey, Rows, Travel};
use super::journeys::Journeys;
use super::member::Member;
use super::scene::{Scene, Tools};
use super::searches::{Request, Search, serve};
use super::stalls::{Remedy, remedy};
use crate::lanes::Prefetch;
use crate::store::{PerThread, SHARD, Workers, lengthen, set_bits};
use crate::unit::{Context, Helm, Index, Intent, Units};

/// The fewest and the most slots in one task, and the pawns that are worth a thread.
const PARTS: [usize; 2] = [128, 512];
const PAWNS_FOR_A_THREAD: usize = 128;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    parts: Vec<Lists>,
    all: Lists,
    /// A bit for each slot whose journey has been changed since it was followed.
    edited: Vec<u64>,
    searches: Vec<Search>,
    tools: PerThread<Tools>,
    gatherings: PerThread<GatheringScratch>,
    /// How many requests the latest tick served, and how many it had no budget for.
    pub tally: [usize; 2],
}

/// The pawns that need more than following.
#[derive(Debug, Default)]
struct Lists {
    /// Those whose controllers or contacts must hear of a change, or whose bodies must wake.
    changed: Vec<u32>,
    hindered: Vec<(u32, Remedy)>,
    members: Vec<Member>,
    requests: Vec<Request>,
    /// Those that could have better routes.
    rough: Vec<Request>,
}

impl Journeys {
    /// Steers every pawn that is underway. Gives the slots of those that changed, perhaps more than once.
    #[inline(never)]
    pub fn step<'s>(
        &mut self,
        Units { table, intents, helms, .. }: &mut Units,
        (index, physical, tick): (&Index, &Context, u64),
        scratch: &'s mut Scratch,
        workers: &Workers,
    ) -> &'s [u32] {
        let Self { rows, underway, changes, maps } = self;
        let Scratch { parts, all, edited, searches, tools, gatherings, tally } = scratch;
        let scene = Scene { table, index, physical, maps, tick };
        let count = underway.iter().map(|bits| bits.count_ones() as usize).sum::<usize>();
        let len = workers.task_len(rows.len(), PARTS);
        lengthen(parts, rows.len().div_ceil(len), Lists::default);
        let columns = rows.chunks_mut(len).zip(intents.chunks_mut(len)).zip(helms.chunks_mut(len));
        let tasks = columns.zip(underway.chunks(len / 64)).zip(&mut *parts).enumerate();
        tools.for_each(
            workers,
            count / PAWNS_FOR_A_THREAD,
            tasks,
            |tools, (part, ((((rows, intents), helms), underway), lists))| {
                let follower = Follower { scene, changes, tools, latest: None };
                lists.follow(follower, part * len, underway, (rows, intents, helms));
            },
        );
        changes.clear();
        all.changed.clear();
        parts.iter_mut().for_each(|lists| all.take_from(lists));
        let Lists { changed, hindered, members, requests, rough } = all;

        tools.for_each(workers, hindered.len() / 16, hindered.chunks_mut(8), |tools, some| {
            for (slot, found) in some {
                let Some(journey) = &rows[*slot as usize] else { continue };
                *found = remedy(&scene, *slot as usize, journey, intents, tools);
            }
        });
        members.sort_unstable_by_key(|member| (member.group, member.slot));
        let groups = members
            .chunk_by_mut(|one, next| one.group == next.group)
            .filter(|group| group.len() > 1);
        let count = groups.map(|group| group.len()).sum::<usize>();
        let groups = members
            .chunk_by_mut(|one, next| one.group == next.group)
            .filter(|group| group.len() > 1);
        gatherings.for_each(workers, count / 32, groups, |scratch, group| {
            place_group(group, (&scene, rows, intents), scratch);
        });

        edited.clear();
        edited.resize(underway.len(), 0);
        let mut change = |slot: usize,
                          rows: &mut [Option<Journey>],
                          intents: &mut [Intent],
                          edit: &mut dyn FnMut(&mut Journey)| {
            let journey =
                rows[slot].as_mut().filter(|journey| journey.state == Travel::Underway)?;
            let was_waiting = journey.is_waiting;
            edit(journey);
            journey.steer(scene.table.point(slot), &mut intents[slot], &mut helms[slot]);
            changed.push(slot as u32);
            (journey.is_waiting && !was_waiting).then(|| Request::of(slot, journey, &scene))
        };
        for (slot, remedy) in
            hindered.drain(..).filter(|(_, remedy)| !matches!(remedy, Remedy::Wait))
        {
            let place = scene.table.point(slot as usize);
            edited[slot as usize / 64] |= 1 << (slot % 64);
            requests.extend(change(slot as usize, rows, intents, &mut |it| {
                remedy.apply(it, place, tick)
            }));
        }
        for member in members.drain(..).filter(|member| member.goal.is_some()) {
            edited[member.slot as usize / 64] |= 1 << (member.slot % 64);
            requests.extend(change(member.slot as usize, rows, intents, &mut |it| {
                member.apply(it, tick)
            }));
        }

        for (list, is_waiting) in [(&mut *requests, true), (&mut *rough, false)] {
            let stands = |slot: usize| {
                edited[slot / 64] >> (slot % 64) & 1 == 0
                    || rows[slot].as_ref().is_some_and(|it| it.is_waiting == is_waiting)
            };
            list.retain(|request| stands(request.slot()));
        }
        let unserved =
            serve([requests, rough], (&scene, rows, intents), (tools, workers), searches);
        *tally = [searches.len(), unserved];
        requests.clear();
        rough.clear();
        for search in searches.drain(..).filter(Search::has_answer) {
            let (slot, mut search) = (search.slot, Some(search));
            let place = scene.table.point(slot);
            change(slot, rows, intents, &mut |it| {
                search.take().into_iter().for_each(|found| found.apply(it, place, tick))
            });
        }
        for slot in changed.iter().map(|&slot| slot as usize) {
            let has_ended =
                rows[slot].as_ref().is_some_and(|journey| journey.state != Travel::Underway);
            underway[slot / 64] &= !(u64::from(has_ended) << (slot % 64));
        }
        changed
    }
}

impl Lists {
    fn follow(
        &mut self,
        mut follower: Follower,
        first: usize,
        underway: &[u64],
        (journeys, intents, helms): (&mut [Option<Journey>], &mut [Intent], &mut [Helm]),
    ) {
        let (scene, period) = (follower.scene, follower.scene.look_period() as u32);
        let (table, phase) = (scene.table, (scene.tick % u64::from(2 * period)) as u32);
        let mut listed = [0_u16; PARTS[1]];
        let mut count = 0;
        for own in set_bits(underway) {
            (listed[count], count) = (own as u16, count + 1);
            Prefetch::entry(journeys, own).all();
            Prefetch::entry(intents, own).next::<1>();
            Prefetch::entry(helms, own).next::<1>();
            table.prefetch(first + own);
        }
        let listed = listed[..count].iter().map(|&own| usize::from(own));
        // Each slot has its own turn, so two that meet do not both swerve at once.
        let turn_of = |slot: usize| (phase + slot as u32) % (2 * period);
        if table.exceeds_cache() {
            // Each pass needs what the one before has fetched.
            let routes = listed.clone().filter_map(|own| journeys[own].as_ref()?.route.as_deref());
            let reviewers = listed.clone().filter(|own| turn_of(first + own) == 0);
            routes.clone().for_each(|route| Prefetch::of(route).next::<2>());
            for own in reviewers.clone() {
                let place = table.point(first + own);
                scene.index.prefetch_buckets(place);
                follower.prefetch_way(place, intents[own].aim());
            }
            routes.for_each(|route| Prefetch::of(route.corners()).next::<1>());
            reviewers.for_each(|own| scene.index.prefetch_circles(table.point(first + own)));
        }
        for own in listed {
            let (slot, Some(journey)) = (first + own, &mut journeys[own]) else { continue };
            if table.is_carried(slot) {
                continue;
            }
            let turn = turn_of(slot);
            let was_on_last_leg = journey.is_on_last_leg();
            let (intent, helm) = (&mut intents[own], &mut helms[own]);
            let pawn = &mut Rows { slot, place: table.point(slot), journey, intent, helm };
            if follower.advance(pawn, (turn == 0 || turn == period, turn == 0)) {
                self.hindered.push((slot as u32, Remedy::Wait));
            }
            if (journey.is_on_last_leg(), journey.conduct())
                != (was_on_last_leg, table.conducts[slot])
                || !table.groups[slot / SHARD].awake.contains(slot)
            {
                self.changed.push(slot as u32);
            }
            if journey.state == Travel::Underway {
                self.members.extend(Member::of(slot, journey, intent, &scene));
                self.requests
                    .extend(journey.is_waiting.then(|| Request::of(slot, journey, &scene)));
                self.rough.extend(
                    (journey.is_rough && !journey.is_waiting)
                        .then(|| Request::of(slot, journey, &scene)),
                );
                journey.is_fresh = false;
            }
        }
    }

    fn take_from(&mut self, part: &mut Self) {
        self.changed.append(&mut part.changed);
        self.hindered.append(&mut part.hindered);
        self.members.append(&mut part.members);
        self.requests.append(&mut part.requests);
        self.rough.append(&mut part.rough);
    }
}
