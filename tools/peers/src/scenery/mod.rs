//! Platforms, scripts, ways and traces.

#[path = "../../../../benches/scenery/workloads.rs"]
mod workloads;

use std::time::Instant;

use enfilade::{Order, Result, UnitEventKind, Vec3, World};

use crate::missiles;
use crate::race::{Contender, race, row};

const MANY: usize = 100_000;
const TRAVELLERS: usize = 10_000;
/// A minute.
const MAZE_TICKS: usize = 1920;

pub fn run() -> Result<()> {
    println!("One thread, with {}.", World::builder().build()?.simd());
    platforms()?;
    sleepers()?;
    maze()?;
    traces()
}

fn platforms() -> Result<()> {
    let [first, second, third, fourth] = workloads::PLATFORMS.map(|(_, spline, rotation)| {
        workloads::platforms(MANY, spline, rotation).map(|mut world| -> Contender {
            Box::new(move || {
                world.step();
                MANY
            })
        })
    });
    let [missile, costs @ ..] = race([missiles::guided(MANY)?, first?, second?, third?, fourth?]);
    println!("\nNanoseconds a tick for each of {MANY} missiles or platforms");
    row("guided missile", missile, missile);
    for ((name, ..), cost) in workloads::PLATFORMS.into_iter().zip(costs) {
        row(name, cost, missile);
    }
    Ok(())
}

fn sleepers() -> Result<()> {
    let storm = |sleepers, are_scripted| -> Result<Contender> {
        let mut storm = workloads::storm_with_sleepers(sleepers, are_scripted)?;
        Ok(Box::new(move || {
            storm.step().expect("the world has room");
            1
        }))
    };
    let costs = race([storm(0, false)?, storm(MANY, false)?, storm(MANY, true)?]);
    let [alone, bodies, scripts] = costs.map(|nanoseconds| nanoseconds / 1e6);
    println!("\nMilliseconds for a tick of missile-storm, with {MANY} sleepers");
    row("with none", alone, alone);
    row("bodies", bodies, alone);
    row("scripted pawns", scripts, alone);
    row("the same, against bodies", scripts, bodies);
    Ok(())
}

/// The run is made three times and each tick's least time is kept, so a spike is the tick's own.
fn maze() -> Result<()> {
    let milliseconds = |start: Instant| start.elapsed().as_secs_f64() * 1e3;
    let (mut world, pawns) = workloads::maze(TRAVELLERS)?;
    let (start, mut order, mut ticks) = (world.checkpoint(), f64::MAX, vec![f64::MAX; MAZE_TICKS]);
    let mut events = Vec::new();
    for _ in 0..3 {
        world.restore(&start);
        events.clear();
        let before = Instant::now();
        world.order_all(&pawns, &Order::go_to(workloads::MAZE_GOAL))?;
        order = order.min(milliseconds(before));
        for least in &mut ticks {
            let before = Instant::now();
            world.step();
            *least = least.min(milliseconds(before));
            events.extend(world.unit_events().iter().map(|event| event.kind));
        }
    }
    let mut sorted: Vec<_> = ticks.into_iter().enumerate().collect();
    sorted.sort_by(|one, other| one.1.total_cmp(&other.1));
    let ((_, median), (when, slowest)) = (sorted[MAZE_TICKS / 2], sorted[MAZE_TICKS - 1]);
    println!("\nMilliseconds, for {TRAVELLERS} pawns sent across a maze for {MAZE_TICKS} ticks");
    row("median tick", median, median);
    row(&format!("slowest tick, number {when}"), slowest, median);
    row("the call of order_all", order, median);
    let [arrived, refused] = [UnitEventKind::Arrived, UnitEventKind::Unreachable]
        .map(|kind| events.iter().filter(|&&seen| seen == kind).count());
    let is_moving = |&&pawn: &&_| world.unit(pawn).is_some_and(|pawn| pawn.velocity != Vec3::ZERO);
    let (left, moving) = (TRAVELLERS - arrived - refused, pawns.iter().filter(is_moving).count());
    println!(
        "  {arrived} arrived, {refused} found no way and {left} are under way. {moving} move."
    );
    Ok(())
}

fn traces() -> Result<()> {
    let among = |solids| -> Result<Contender> {
        let ((world, rays), mut hits) = (workloads::solids(solids)?, Vec::new());
        Ok(Box::new(move || {
            world.trace_all(&rays, &mut hits).expect("the rays are valid");
            hits.len()
        }))
    };
    let [few, more, many] = race([among(100)?, among(10_000)?, among(MANY)?]);
    println!("\nNanoseconds for a short ray, among solids at one density");
    row("100 solids", few, few);
    row("10000", more, few);
    row("100000", many, few);
    Ok(())
}
