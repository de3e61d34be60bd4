use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, vec2};

use super::cell::Cell;
use super::ground::Ground;
use super::navigator::FIELDS;
use super::search::Search;
use super::tiles::Mark;
use super::work::{LARGEST_STEP, Work};
use super::{Guidance, Navigator, Passage, RouteId};
use crate::model::{Error, Region, Surface};
use crate::space::Terrain;
use crate::store::{Hashed, KeyedRng};

const WALKER: Passage =
    Passage { radius: 0.4, slope: 1.0, wading: 0.5, swims: false, bounds: [Vec2::MIN, Vec2::MAX] };
const SIDE: usize = 48;

fn level(side: usize) -> Terrain {
    Terrain::from_heights(2, 2, vec![0.0; 4]).unwrap().placed(Vec2::ZERO, side as f32).unwrap()
}

fn paint(terrain: &mut Terrain, low: Vec2, high: Vec2, surface: Surface) {
    terrain.paint(&Region::Rectangle(low, high), surface).unwrap();
}

/// A square of 100 cells, with a wall at X = 50 that leaves a gap above Y = 90.
fn walled() -> Terrain {
    let mut terrain = level(100);
    paint(&mut terrain, vec2(50.0, 0.0), vec2(51.0, 90.0), Surface::Blocked);
    terrain
}

/// Spikes, walls and a pond, with a kind of pawn and two points.
fn rough(seed: u64) -> (Terrain, Passage, Vec2, Vec2) {
    let draw = |purpose: u32, counter: usize| KeyedRng::new(seed, 0).unit(purpose, counter as u32);
    let point =
        |purpose, at: usize| vec2(draw(purpose, 2 * at), draw(purpose, 2 * at + 1)) * SIDE as f32;
    let heights = (0..(SIDE + 1) * (SIDE + 1)).map(|at| {
        let to_pond = vec2((at % (SIDE + 1)) as f32, (at / (SIDE + 1)) as f32) - point(0, 0);
        let spike = if draw(1, at) < 0.005 { 3.0 } else { 0.0 };
        spike + 0.3 * to_pond.length()
    });
    let mut terrain = Terrain::from_heights(SIDE + 1, SIDE + 1, heights.collect()).unwrap();
    terrain.set_water_level(Some(2.0)).unwrap();
    for wall in 0..24 {
        let size = if wall % 2 == 0 { vec2(9.0, 1.0) } else { vec2(1.0, 9.0) };
        paint(&mut terrain, point(2, wall), point(2, wall) + size, Surface::Blocked);
    }
    let radius = if seed.is_multiple_of(3) { 1.2 } else { 0.4 };
    (terrain, Passage { radius, swims: seed % 4 == 1, ..WALKER }, point(3, 0), point(3, 1))
}

fn finish(navigator: &mut Navigator, terrain: &Terrain) {
    loop {
        let spent = navigator.step(terrain, 10_000);
        assert!(spent <= 10_000);
        if spent == 0 {
            return;
        }
    }
}

/// The points that a pawn walks through, or the answer that stops it.
fn walk(
    navigator: &mut Navigator,
    terrain: &Terrain,
    id: RouteId,
    from: Vec2,
) -> Result<Vec<Vec2>, Guidance> {
    let (mut points, mut leg) = (vec![from], 0);
    for _ in 0..10_000 {
        let here = points[points.len() - 1];
        match navigator.guide(terrain, id, here, &mut leg) {
            Guidance::Pending => finish(navigator, terrain),
            Guidance::Astray => navigator.rejoin(terrain, id, here),
            Guidance::Corner(corner) => points.push(corner),
            Guidance::Goal(goal) => return Ok([points, vec![goal]].concat()),
            failure => return Err(failure),
        }
    }
    panic!("the pawn never arrives");
}

fn both(
    navigator: &mut Navigator,
    on: &Terrain,
    by: Passage,
    from: Vec2,
    to: Vec2,
) -> [RouteId; 2] {
    [navigator.path(by, from, to).unwrap(), navigator.field(on, by, from, to).unwrap()]
}

fn length(points: &[Vec2]) -> f32 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

fn dijkstra(ground: &Ground, goal: Cell) -> Vec<Option<u32>> {
    let is_open = |x, y| ground.is_open(Cell { x, y }, &mut Work::default());
    let mut costs = vec![None; SIDE * SIDE];
    let mut heap = BinaryHeap::from([Reverse((0, goal.x, goal.y))]);
    while let Some(Reverse((cost, x, y))) = heap.pop() {
        let known = &mut costs[y as usize * SIDE + x as usize];
        if known.is_none() {
            *known = Some(cost);
            for (to_x, to_y) in (0..9).map(|at| (x + at % 3 - 1, y + at / 3 - 1)) {
                if is_open(to_x, to_y) && is_open(to_x, y) && is_open(x, to_y) {
                    let step = if to_x == x || to_y == y { 70 } else { 99 };
                    heap.push(Reverse((cost + step, to_x, to_y)));
                }
            }
        }
    }
    costs
}

#[test]
fn a_star_and_the_field_cost_what_plain_dijkstra_does() {
    let mut compared = 0;
    for seed in 0..100 {
        let (terrain, passage, from, to) = rough(seed);
        let (ground, work) = (Ground::new(&terrain, passage), &mut Work::default());
        let Some((start, goal)) = ground.footing(from, work).zip(ground.footing(to, work)) else {
            continue;
        };
        let expected = dijkstra(&ground, goal);
        for aim in [None, Some(start)] {
            let mut search = Search::new(goal, aim, work);
            while search.advance(&ground, work).is_ok_and(|cell| cell.is_none() || cell != aim) {}
            for (at, &expected) in expected.iter().enumerate() {
                let cell = Cell { x: (at % SIDE) as i16, y: (at / SIDE) as i16 };
                let node = search.tiles.get(cell);
                if aim.is_none_or(|aim| aim == cell) {
                    assert_eq!((node.mark == Mark::Settled).then_some(node.cost), expected);
                }
            }
        }
        compared += 1;
    }
    assert!(compared > 70, "{compared}");
}

#[test]
fn corners_lead_to_the_goal_over_nothing_blocked_steep_or_deep() {
    let mut arrivals = 0;
    for seed in 0..200 {
        let (terrain, passage, from, to) = rough(seed);
        let (ground, work) = (Ground::new(&terrain, passage), &mut Work::default());
        let (start, goal) = (ground.cell_under(from), ground.cell_under(to));
        if !ground.is_open(start, work) || !ground.is_open(goal, work) {
            continue;
        }
        let cost = dijkstra(&ground, goal)[start.y as usize * SIDE + start.x as usize];
        let mut navigator = Navigator::default();
        for id in both(&mut navigator, &terrain, passage, from, to) {
            let walked = walk(&mut navigator, &terrain, id, from);
            let Some(cost) = cost else {
                assert_eq!(walked, Err(Guidance::Unreachable));
                continue;
            };
            let points = walked.unwrap();
            assert_eq!(points.last(), Some(&to));
            assert!(length(&points) <= cost as f32 / 70.0 + 1.5, "seed {seed}");
            for (leg, part) in points.windows(2).flat_map(|leg| (0..400).map(move |n| (leg, n))) {
                let point = leg[0].lerp(leg[1], part as f32 / 400.0);
                let relief = terrain.relief(point.x, point.y);
                let is_deep = relief.height < 1.49;
                let is_steep = Vec2::from(relief.slope).length() > 1.01;
                assert!(if is_deep { passage.swims } else { !is_steep }, "seed {seed}");
                let room = terrain.surfaces().patch(point.x, point.y).clearance;
                assert!(room + 0.5 >= passage.radius, "seed {seed}");
            }
            arrivals += 1;
        }
    }
    assert!(arrivals > 150, "{arrivals}");
}

#[test]
fn a_route_round_a_wall_is_nearly_taut_and_has_few_corners() {
    let (terrain, mut navigator) = (walled(), Navigator::default());
    let (from, to) = (vec2(20.3, 40.1), vec2(83.7, 45.2));
    let taut = length(&[from, vec2(50.0, 90.0), vec2(51.0, 90.0), to]);
    for id in both(&mut navigator, &terrain, WALKER, from, to) {
        let points = walk(&mut navigator, &terrain, id, from).unwrap();
        assert!(points.len() <= 7 && length(&points) < 1.04 * taut, "{points:?}");
    }
}

#[test]
fn a_wide_pawn_shuns_a_narrow_gap_yet_starts_and_ends_against_a_wall() {
    let (mut terrain, mut navigator) = (walled(), Navigator::default());
    paint(&mut terrain, vec2(50.0, 10.0), vec2(51.0, 11.0), Surface::Ground);
    let (from, to) = (vec2(48.2, 12.5), vec2(52.8, 12.5));
    for (radius, lengths) in [(0.5, 0.0..10.0), (1.7, 150.0..180.0)] {
        for id in both(&mut navigator, &terrain, Passage { radius, ..WALKER }, from, to) {
            let points = walk(&mut navigator, &terrain, id, from).unwrap();
            assert!(lengths.contains(&length(&points)), "{points:?}");
        }
    }
}

#[test]
fn water_stops_all_but_swimmers_until_it_freezes() {
    let mut terrain = level(20);
    terrain.set_water_level(Some(1.0)).unwrap();
    let is_clear = |on: &Terrain, by: Passage| by.is_clear(on, Vec2::ONE, vec2(18.0, 9.0));
    assert!(!is_clear(&terrain, WALKER));
    assert!(is_clear(&terrain, Passage { swims: true, ..WALKER }));
    assert!(is_clear(&terrain, Passage { wading: 1.0, ..WALKER }));
    paint(&mut terrain, Vec2::ZERO, Vec2::splat(20.0), Surface::Ice);
    assert!(is_clear(&terrain, WALKER));
}

#[test]
fn a_line_is_clear_unless_something_is_on_it() {
    assert!(WALKER.is_clear(&level(8000), Vec2::ZERO, Vec2::splat(9000.0)));
    assert!(WALKER.is_clear(&walled(), vec2(1.0, 95.0), vec2(99.0, 92.0)));
    assert!(!WALKER.is_clear(&walled(), vec2(1.0, 95.0), vec2(99.0, 80.0)));
    assert!(!WALKER.is_clear(&walled(), Vec2::NAN, Vec2::INFINITY));
}

#[test]
fn a_pawn_recovers_from_wherever_it_is_pushed() {
    let (terrain, mut navigator, to) = (walled(), Navigator::default(), vec2(60.0, 80.0));
    for id in both(&mut navigator, &terrain, WALKER, vec2(70.0, 80.0), to) {
        finish(&mut navigator, &terrain);
        assert_eq!(navigator.guide(&terrain, id, vec2(40.0, 5.0), &mut 0), Guidance::Astray);
        for pushed in [vec2(72.0, 75.0), vec2(40.0, 5.0), vec2(50.1, 5.0), vec2(-30.0, 500.0)] {
            assert_eq!(walk(&mut navigator, &terrain, id, pushed).unwrap().last(), Some(&to));
        }
    }
}

#[test]
fn a_goal_in_a_wall_or_cut_off_is_unreachable_until_a_door_opens() {
    let (from, low, high) = (vec2(10.0, 10.0), vec2(50.0, 90.0), vec2(51.0, 100.0));
    for to in [vec2(50.5, 95.0), vec2(80.0, 10.0)] {
        let (mut terrain, mut navigator) = (walled(), Navigator::default());
        let ids = both(&mut navigator, &terrain, WALKER, from, to);
        for (door, failure) in [
            (Surface::Blocked, Some(Guidance::Unreachable)),
            (Surface::Ground, None),
            (Surface::Blocked, Some(Guidance::Unreachable)),
        ] {
            paint(&mut terrain, low, high, door);
            navigator.terrain_changed(&terrain, low, high);
            for id in ids {
                assert_eq!(walk(&mut navigator, &terrain, id, from).err(), failure);
            }
        }
    }
}

#[test]
fn a_change_spares_the_routes_that_are_far_from_it() {
    let (terrain, mut navigator) = (level(500), Navigator::default());
    let (from, to) = (vec2(10.0, 10.0), vec2(40.0, 10.0));
    let ids = both(&mut navigator, &terrain, WALKER, from, to);
    let answers = |navigator: &Navigator| ids.map(|id| navigator.guide(&terrain, id, from, &mut 0));
    finish(&mut navigator, &terrain);
    navigator.terrain_changed(&terrain, vec2(200.0, 0.0), vec2(210.0, 10.0));
    assert_eq!(answers(&navigator), [Guidance::Goal(to); 2]);
    navigator.terrain_changed(&terrain, vec2(20.0, 20.0), vec2(22.0, 22.0));
    assert_eq!(answers(&navigator), [Guidance::Goal(to), Guidance::Pending]);
    navigator.terrain_changed(&terrain, vec2(20.0, 9.0), vec2(22.0, 11.0));
    finish(&mut navigator, &terrain);
    assert_eq!(answers(&navigator), [Guidance::Astray, Guidance::Goal(to)]);
}

#[test]
fn the_least_budget_is_kept_and_serves_every_request() {
    let (mut terrain, mut navigator) = (walled(), Navigator::default());
    terrain.set_water_level(Some(0.1)).unwrap();
    let ends = |n: u8| (vec2(49.5, n.into()), vec2(51.5, n.into()));
    let passage = |n: u8| Passage { radius: f32::from(n % 4) * 6.0, ..WALKER };
    let mut ask = |n| both(&mut navigator, &terrain, passage(n), ends(n).0, ends(n).1);
    let ids: Vec<_> = (0..20).map(|n| (n, ask(n))).collect();
    while let spent @ 1.. = navigator.step(&terrain, 0) {
        assert!(spent <= LARGEST_STEP, "{spent}");
    }
    for (n, id) in ids.into_iter().flat_map(|(n, ids)| ids.map(|id| (n, id))) {
        let guidance = navigator.guide(&terrain, id, ends(n).0, &mut 0);
        assert_eq!(matches!(guidance, Guidance::Corner(_)), n % 4 < 2);
        assert_eq!(guidance == Guidance::Unreachable, n % 4 >= 2);
    }
}

#[test]
fn a_vast_map_is_searched_only_as_far_as_needed_and_allowed() {
    let (terrain, mut navigator) = (level(8192), Navigator::default());
    let (from, to) = (vec2(8000.0, 7000.0), vec2(100.0, 100.0));
    let field = navigator.field(&terrain, WALKER, to + 20.0, to).unwrap();
    assert!(navigator.step(&terrain, u32::MAX) < 1_000_000);
    assert_eq!(walk(&mut navigator, &terrain, field, from), Err(Guidance::TooFar));
    let route = navigator.path(WALKER, from, to).unwrap();
    assert_eq!(walk(&mut navigator, &terrain, route, from).unwrap().last(), Some(&to));
}

#[test]
fn fields_are_shared_counted_and_limited() {
    let (terrain, mut navigator) = (walled(), Navigator::default());
    let mut ask = |radius, x: usize| {
        navigator.field(&terrain, Passage { radius, ..WALKER }, Vec2::ONE, vec2(x as f32, 9.0))
    };
    let ids: Vec<_> = (0..FIELDS).map(|x| ask(0.4, x).unwrap()).collect();
    assert_eq!(ask(0.2, 0), Ok(ids[0]));
    assert!(matches!(ask(0.9, 0), Err(Error::Full { limit: FIELDS, .. })));
    for expected in [Guidance::Pending, Guidance::Unreachable, Guidance::Unreachable] {
        navigator.release(ids[0]);
        assert_eq!(navigator.guide(&terrain, ids[0], Vec2::ONE, &mut 0), expected);
    }
    assert!(navigator.field(&terrain, WALKER, Vec2::ONE, Vec2::ONE).is_ok());
    assert!(navigator.path(WALKER, Vec2::NAN, Vec2::ONE).is_err());
}

#[test]
fn a_copy_taken_in_mid_search_goes_the_same_way() {
    let (terrain, mut navigator, mut copy) = (walled(), Navigator::default(), Navigator::default());
    assert_eq!((navigator.step(&terrain, 10_000), navigator.hash_alone()), (0, copy.hash_alone()));
    let from = vec2(10.0, 10.0);
    let ids = both(&mut navigator, &terrain, WALKER, from, vec2(90.0, 10.0));
    navigator.step(&terrain, Navigator::DEFAULT_BUDGET);
    copy.clone_from(&navigator);
    let walked = ids.map(|id| walk(&mut navigator, &terrain, id, from));
    assert_ne!(copy.hash_alone(), navigator.hash_alone());
    assert_eq!(ids.map(|id| walk(&mut copy, &terrain, id, from)), walked);
    assert_eq!(copy.hash_alone(), navigator.hash_alone());
}

#[test]
fn striding_by_clearance_sees_what_a_sweep_sees() {
    let mut clear = 0;
    for seed in 0..40 {
        let draw = |counter| KeyedRng::new(seed, 0).unit(0_u32, counter) * 104.0 - 2.0;
        let point = |index: u32| vec2(draw(2 * index), draw(2 * index + 1));
        let mut terrain = level(100);
        (0..20).for_each(|at| paint(&mut terrain, point(at), point(at) + 1.0, Surface::Blocked));
        let ground = Ground::new(&terrain, Passage { radius: 0.4 + (seed % 3) as f32, ..WALKER });
        for line in 10..510 {
            let [from, to] = [0, 1].map(|end| Cell::of(ground.surfaces, point(2 * line + end)));
            let work = &mut Work::default();
            let expected = from.sweep(to, |cell| ground.is_open(cell, work));
            assert_eq!(ground.sees(from, to, work), expected, "{seed} {from:?} {to:?}");
            clear += usize::from(expected);
        }
    }
    assert!((5_000..15_000).contains(&clear), "{clear}");
}

#[test]
fn a_pawn_that_asks_at_every_small_step_is_never_sent_back_and_forth() {
    let mut arrivals = 0;
    for seed in 0..150 {
        let (terrain, passage, from, to) = rough(seed);
        let mut navigator = Navigator::default();
        for id in both(&mut navigator, &terrain, passage, from, to) {
            let Ok(corners) = walk(&mut navigator, &terrain, id, from) else { continue };
            let (mut here, mut leg, mut walked) = (from, 0, 0.0);
            while here != to {
                match navigator.guide(&terrain, id, here, &mut leg) {
                    Guidance::Pending => finish(&mut navigator, &terrain),
                    Guidance::Astray => navigator.rejoin(&terrain, id, here),
                    Guidance::Corner(next) => here = here.move_towards(next, 0.1),
                    Guidance::Goal(goal) => here = here.move_towards(goal, 0.1),
                    failure => panic!("seed {seed}: {failure:?} at {here}"),
                }
                walked += 0.1;
                assert!(walked < 1.1 * length(&corners) + 2.0, "seed {seed}: still at {here}");
            }
            arrivals += 1;
        }
    }
    assert!(arrivals > 150, "{arrivals}");
}
