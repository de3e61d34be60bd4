//! What to do about a pawn that makes no progress. Each remedy waits longer than the one before, and the last
//! ends the journey, so none goes on in silence.

use super::blockers::is_blocker;
use super::gathering::SIZE_CLASS;
use super::journey::{Journey, Travel};
use super::scene::{Scene, Tools};
use crate::lanes::{Lanes, V2};
use crate::navigation::Blocker;
use crate::unit::{Conduct, Intent};

/// The seconds without progress after which a pawn acts, and after which it stops waiting its turn in a queue.
const STALLED: f32 = 0.9;
const QUEUED: f32 = 15.0;
/// The same for giving up: when bodies leave no way, and whatever the cause.
const CUT_OFF: f32 = 10.0;
const HOPELESS: f32 = 120.0;
/// In a jam of enemies there is always some progress, and always another way to try.
const MOST_DETOURS: u8 = 16;
/// The same for one that is stopped by something that no map shows, such as a platform.
const MOST_RETRIES: u8 = 4;
/// The reviews between two searches, and for which it squeezes.
const SEARCH_PERIOD: u16 = 8;
const SQUEEZE: u8 = 3;
/// How far ahead it looks for blockers, and how near to a crowded point it passes, in its radii.
const BLOCKER_RANGE: f32 = 12.0;
const PASSING: f32 = 8.0;
const MOST_NEIGHBOURS: usize = 48;
/// The most points at which a crowd is sounded.
const SOUNDINGS: f32 = 24.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Remedy {
    #[default]
    Wait,
    Squeeze,
    Search,
    Detour,
    End(Travel),
}

impl Remedy {
    pub fn apply(self, journey: &mut Journey, place: V2, tick: u64) {
        match self {
            Self::Wait => {}
            Self::Squeeze => journey.squeeze = SQUEEZE,
            Self::Search | Self::Detour => {
                let is_detour = matches!(self, Self::Detour);
                journey.wants_detour |= is_detour;
                let count = if is_detour { &mut journey.detours } else { &mut journey.retries };
                *count = count.saturating_add(1);
                journey.ask_for_route(tick);
            }
            Self::End(verdict) => journey.end(verdict, place, tick),
        }
    }
}

/// What a pawn finds round it.
#[derive(Default)]
struct Surroundings {
    touches_an_ally: bool,
    /// One of those is not much smaller than itself.
    touches_a_peer: bool,
    /// An ally in front of it is going its way, or has settled.
    is_in_queue: bool,
    is_behind_settled: bool,
    /// An ally that is going the other way is in front of it or overlaps it, or a heavy one overlaps it.
    is_opposed: bool,
    /// A heavy ally that it could squeeze through is in front of it.
    is_boxed_in: bool,
    is_barred: bool,
    /// An enemy is so near that bodies which part after a squeeze could be pushed into it.
    is_near_enemy: bool,
    /// A body that will not move is where it was to stop, and it is beside that.
    is_beside_occupant: bool,
}

pub(super) fn remedy(
    scene: &Scene,
    slot: usize,
    journey: &Journey,
    intents: &[Intent],
    tools: &mut Tools,
) -> Remedy {
    let (place, radius) = (scene.table.point(slot), scene.table.radius(slot));
    let seconds = f32::from(journey.stalled) * scene.review_seconds();
    let left = (journey.aim() - place).length() - journey.reach();
    let is_near_end = journey.aims_at_end() && !journey.is_waiting;
    let settle = |tools| Remedy::End(scene.verdict(slot, journey, &intents[slot], tools));
    let is_inside_group = journey
        .spread
        .is_some_and(|spread| (journey.trip.point - place).length() <= spread + 2.0 * radius);
    let is_there = is_inside_group || (is_near_end && left <= scene.nearness(slot));
    let give_up = |tools| if is_there { settle(tools) } else { Remedy::End(Travel::Unreachable) };
    if seconds >= HOPELESS || journey.allowance < 0.0 {
        return give_up(tools);
    }
    // It goes on squeezing until it is through, or it would only be pushed back.
    if journey.squeeze == 1 && look_around(scene, slot, journey, intents, tools).is_opposed {
        return Remedy::Squeeze;
    }
    let passes = journey.trip.purpose.goes_on() && is_near_end && left <= PASSING * radius;
    // One that is among its own group is as well off there as in its place.
    let is_among_own = journey.stalled > 1 && journey.is_on_last_leg() && is_inside_group;
    if (seconds < STALLED && !passes && !is_among_own) || journey.speed() == 0.0 {
        return Remedy::Wait;
    }
    let around = look_around(scene, slot, journey, intents, tools);
    if (is_among_own && around.is_behind_settled)
        || (passes && around.touches_an_ally && crowd_reaches(scene, slot, journey, tools))
    {
        return settle(tools);
    } else if seconds < STALLED {
        return Remedy::Wait;
    }

    let is_held_off = is_near_end
        && (around.is_beside_occupant
            || ((around.touches_a_peer || around.is_barred) && left <= scene.nearness(slot))
            || (journey.spread.is_none()
                && (passes || !journey.trip.purpose.goes_on())
                && around.touches_an_ally
                && crowd_reaches(scene, slot, journey, tools)));
    let is_time_to_search = (journey.stalled + SEARCH_PERIOD / 2).is_multiple_of(SEARCH_PERIOD);
    if is_held_off {
        settle(tools)
    } else if (seconds >= CUT_OFF && around.is_barred && journey.is_cut_off)
        || journey.retries > MOST_RETRIES
        || (journey.detours > MOST_DETOURS && around.is_near_enemy)
    {
        give_up(tools)
    } else if journey.is_cut_off
        && around.is_boxed_in
        && !around.is_near_enemy
        && !is_time_to_search
    {
        Remedy::Squeeze
    } else if around.is_barred && is_time_to_search {
        Remedy::Detour
    } else if !around.touches_an_ally {
        // A vehicle that is on the move may only be taking a long way round.
        let is_still = scene.table.step(slot).length()
            < 0.25 * journey.speed() * scene.physical.physics.seconds;
        if is_time_to_search && is_still { Remedy::Search } else { Remedy::Wait }
    } else if journey.squeeze == 0
        && !around.is_near_enemy
        && (around.is_opposed || !around.is_barred || (journey.detours > 1 && !journey.is_cut_off))
        && (!around.is_in_queue || seconds >= QUEUED)
    {
        Remedy::Squeeze
    } else {
        Remedy::Wait
    }
}

fn look_around(
    scene: &Scene,
    slot: usize,
    journey: &Journey,
    intents: &[Intent],
    tools: &mut Tools,
) -> Surroundings {
    let (table, mut around) = (scene.table, Surroundings::default());
    let (place, radius, aim) = (table.point(slot), table.radius(slot), journey.aim());
    let (ahead, range) = ((aim - place).direction(), BLOCKER_RANGE * radius);
    let found = &mut tools.found;
    scene.index.nearest_few(table, (place, range), MOST_NEIGHBOURS, scene.physical.backend, found);
    // A large body's centre may be far off, and is the likeliest to be in the way.
    let mut barring = |wanted: usize| {
        is_blocker(scene, wanted, slot) && {
            let blocker = Blocker { centre: table.point(wanted), radius: table.radius(wanted) };
            let reach = blocker.radius + radius;
            around.is_beside_occupant |= (blocker.centre - aim).length() < reach + journey.reach()
                && (blocker.centre - place).length() < reach + 2.0 * radius;
            blocker.bars(place, place + (aim - place).capped(range), 3.0 * radius)
        }
    };
    let mut is_barred = found.slots.iter().fold(false, |any, &other| barring(other as usize) | any);
    let gap = |other: usize| (table.point(other) - place).length() - table.radius(other);
    let enemies = found.slots.iter().map(|&other| other as usize).filter(|&other| {
        table.teams[other].opposes(table.teams[slot]) && is_blocker(scene, other, slot)
    });
    let enemy_gap = enemies.map(gap).fold(f32::INFINITY, f32::at_most);
    scene.index.touching(table, place, 2.0 * radius, scene.physical.backend, &mut found.slots);
    is_barred = found.slots.iter().fold(is_barred, |any, &other| barring(other as usize) | any);
    // Enemies may be holding up those in front, round a corner.
    around.is_barred = is_barred || enemy_gap < range;

    let is_ally = |&other: &usize| {
        other != slot && table.is_collider(other) && !table.teams[other].opposes(table.teams[slot])
    };
    for other in found.slots.iter().map(|&other| other as usize).filter(is_ally) {
        let is_in_front = (table.point(other) - place).direction().dot(ahead) > 0.5;
        let its_way = (intents[other].aim() - table.point(other)).direction();
        let travels = matches!(table.conducts[other], Conduct::Travels | Conduct::Squeezes);
        around.touches_an_ally |= !table.withstands(other, slot);
        around.is_in_queue |= is_in_front && travels && its_way.dot(ahead) > 0.3;
        let overlaps = (table.point(other) - place).length() < 0.8 * (radius + table.radius(other));
        around.is_opposed |= (is_in_front || overlaps) && travels && its_way.dot(ahead) < -0.3;
        let is_parked = table.withstands(other, slot) && table.lets_through(other, slot);
        around.is_opposed |= overlaps && is_parked;
        around.is_boxed_in |= is_in_front && is_parked;
        let is_peer = table.radius(other) * SIZE_CLASS >= radius;
        around.touches_a_peer |= is_peer;
        around.is_behind_settled |= is_in_front && !travels && is_peer;
    }
    around.is_near_enemy = enemy_gap < if around.is_opposed { 4.0 * radius } else { range };
    around
}

/// Whether there are bodies all the way to its aim, so that it is at the edge of a crowd and not only in a queue.
fn crowd_reaches(
    Scene { table, index, physical, .. }: &Scene,
    slot: usize,
    journey: &Journey,
    tools: &mut Tools,
) -> bool {
    let (place, radius, aim) = (table.point(slot), table.radius(slot), journey.aim());
    let end = aim + (place - aim).capped(journey.reach());
    let count = ((end - place).length() / (3.0 * radius).nonzero()).within(1.0, SOUNDINGS) as u32;
    (0..count).all(|sounding| {
        let point = end + (place - end) * (sounding as f32 / count as f32);
        if journey.trip.purpose.goes_on() {
            return index.touches_another(
                table,
                (point, 2.0 * radius),
                slot,
                physical.backend,
                &mut tools.found,
            );
        }
        // One that is to stay goes on while there is room for it, or while those there may yet leave.
        let room = if sounding == 0 { 0.5 * radius } else { radius };
        index.touching(table, point, room, physical.backend, &mut tools.found.slots);
        let stays = |other: usize| matches!(table.conducts[other], Conduct::Plain | Conduct::Holds);
        let mut others = tools.found.slots.iter().map(|&other| other as usize);
        others.any(|other| table.is_collider(other) && stays(other))
    })
}
