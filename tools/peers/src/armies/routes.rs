//! Routes on maps of 1,024 by 1,024, beside the A* of `pathfinding`.

use std::hint::black_box;
use std::rc::Rc;
use std::time::Instant;

use enfilade::{
    Body, ControllerId, Order, Region, Result, RouteQuery, Surface, Unit, UnitEventKind, UnitId,
    World,
};
use fastrand::Rng;
use pathfinding::prelude::astar;

use crate::cells::Cells;
use crate::race::{race, row};

const SIDE: usize = 1024;
const RADIUS: f32 = 0.4;
const SPEED: f32 = 8.0;
/// The cost of a straight step and of a diagonal one.
const STEPS: [u32; 2] = [408, 577];

pub fn run() -> Result<()> {
    let random = &mut Rng::with_seed(1);
    let maps = [
        ("a maze of rooms 16 wide", Cells::maze(SIDE, 16, random)),
        ("a maze of rooms 4 wide", Cells::maze(SIDE, 4, random)),
        ("boxes over a fifth of it", Cells::scattered(SIDE, 0.22, 24, random)),
    ];
    for (name, cells) in maps {
        println!("\nOn {SIDE} by {SIDE} cells, with {name}");
        let cells = Rc::new(cells);
        let mut trips = Vec::new();
        while trips.len() < 100 {
            let ends = [(); 2].map(|()| cells.any_open(random));
            let is_long = cells.middle(ends[0]).distance(cells.middle(ends[1])) > 500.0;
            trips.extend(
                is_long.then(|| shortest(&cells, ends)).flatten().map(|length| (ends, length)),
            );
        }
        queries(&cells, &trips)?;
        arrivals(&cells, &trips)?;
        for count in [500, 10_000] {
            rush(&cells, count, random)?;
        }
    }
    Ok(())
}

/// The length of the shortest 8-way path that cuts no corner.
fn shortest(cells: &Cells, ends: [usize; 2]) -> Option<f32> {
    let [start, goal] = ends.map(|cell| ((cell % SIDE) as i16, (cell / SIDE) as i16));
    let is_open = |x: i16, y: i16| {
        ((x | y) as usize) < SIDE && !cells.is_wall[y as usize * SIDE + x as usize]
    };
    let next = |&(x, y): &(i16, i16)| {
        let steps =
            [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)].into_iter();
        let steps = steps.filter(move |(east, north)| {
            is_open(x + east, y + north) && is_open(x + east, y) && is_open(x, y + north)
        });
        steps.map(move |(east, north)| {
            ((x + east, y + north), STEPS[usize::from(east * north != 0)])
        })
    };
    let octile = |&(x, y): &(i16, i16)| {
        let [across, along] = [x.abs_diff(goal.0), y.abs_diff(goal.1)].map(u32::from);
        STEPS[0] * across.abs_diff(along) + STEPS[1] * across.min(along)
    };
    astar(&start, next, octile, |&cell| cell == goal).map(|(_, cost)| cost as f32 / STEPS[0] as f32)
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn queries(cells: &Rc<Cells>, trips: &[([usize; 2], f32)]) -> Result<()> {
    let ends: [_; 8] = std::array::from_fn(|index| trips[index].0);
    let queries =
        ends.map(|[from, to]| RouteQuery::new(cells.middle(from), cells.middle(to)).radius(RADIUS));
    let mut world = cells.builder().threads(1).build()?;
    let build = milliseconds(|| drop(world.is_reachable(&queries[0])));
    let repair = milliseconds(|| {
        drop(world.paint(&Region::Disc(cells.middle(SIDE * SIDE / 3), 2.0), Surface::Blocked));
        drop(world.is_reachable(&queries[0]));
    });
    let (world, cells) = (Rc::new(world), Rc::clone(cells));
    let same = Rc::clone(&world);
    let costs = race([
        Box::new(move || queries.map(|query| black_box(world.find_route(&query))).len()),
        Box::new(move || queries.map(|query| black_box(same.is_reachable(&query))).len()),
        Box::new(move || ends.map(|ends| black_box(shortest(&cells, ends))).len()),
    ]);
    let [route, reach, theirs] = costs.map(|nanoseconds| nanoseconds / 1e3);
    row("find_route, microseconds", route, route);
    row("is_reachable", reach, route);
    row("pathfinding's astar", theirs, route);
    println!(
        "  The map takes {build:.1} ms to build on one thread, and {repair:.2} ms to repair for a building."
    );
    Ok(())
}

fn spawn(world: &mut World, cells: &Cells, cell: usize) -> Result<UnitId> {
    let pawn = Unit::at(cells.middle(cell).extend(0.0)).radius(RADIUS).controller(ControllerId::AI);
    world.spawn(pawn.body(Body::new().walk_speed(SPEED)))
}

fn arrivals(cells: &Cells, trips: &[([usize; 2], f32)]) -> Result<()> {
    let (mut world, mut pawns, mut shares) =
        (cells.builder().threads(1).build()?, Vec::new(), Vec::new());
    for &([from, to], _) in trips {
        pawns.push(spawn(&mut world, cells, from)?);
        world.order(pawns[pawns.len() - 1], &Order::go_to(cells.middle(to)))?;
    }
    while shares.len() < trips.len() {
        world.step();
        for event in world.unit_events() {
            let trip = pawns.iter().position(|&pawn| pawn == event.unit).map(|index| trips[index]);
            let share = trip.map(|(_, length)| world.tick() as f32 / 32.0 * SPEED / length);
            match event.kind {
                UnitEventKind::Arrived => shares.extend(share),
                UnitEventKind::Unreachable => shares.push(f32::INFINITY),
                _ => {}
            }
        }
    }
    shares.sort_by(f32::total_cmp);
    println!(
        "  100 pawns take {:.3} of the shortest path's time at the median, and {:.3} at most.",
        shares[50], shares[99]
    );
    Ok(())
}

/// The run is made three times and each tick's least time is kept, so a spike is the tick's own.
fn rush(cells: &Cells, count: usize, random: &mut Rng) -> Result<()> {
    let mut world = cells.builder().threads(2).build()?;
    for _ in 0..count {
        let pawn = spawn(&mut world, cells, cells.any_open(random))?;
        world.order(pawn, &Order::go_to(cells.middle(cells.any_open(random))))?;
    }
    let (start, mut ticks, mut waits) = (world.checkpoint(), [f64::MAX; 192], 0);
    for _ in 0..3 {
        world.restore(&start);
        waits = 0;
        for least in &mut ticks {
            let before = world.stats().route_waits;
            *least = least.min(milliseconds(|| _ = world.step()));
            waits = if world.stats().route_waits - before > 0 && waits + 1 == world.tick() {
                waits + 1
            } else {
                waits
            };
        }
    }
    let slowest = ticks.into_iter().fold(0.0, f64::max);
    println!(
        "  {count} with a goal each all have routes by tick {}. On two threads the slowest takes {slowest:.1} ms.",
        waits + 1
    );
    Ok(())
}
