//! Bodies and pawns.

mod on_rapier;
#[path = "../../../../benches/ground/workloads.rs"]
mod workloads;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use enfilade::{Result, RunSettings, Simulation, World};
use stats_alloc::Region;

use crate::race::{Contender, race, row};

const UNITS: usize = 100_000;
/// In cells a second.
const SPEED: f32 = 3.0;

pub fn run() -> Result<()> {
    println!("Nanoseconds for each unit and tick, with {}.", World::builder().build()?.simd());
    against_rapier()?;
    against_itself()?;
    tiers()?;
    memory()?;
    heap()
}

fn rink(discs: usize, speed: f32, threads: usize) -> Result<World> {
    workloads::rink(discs, speed, World::builder().threads(threads))
}

/// Simultaneous contacts lose energy, so a fast world would cool as a race went on, and get cheaper.
/// Each therefore goes back to its start now and then, and that copy counts against it.
fn contender(mut world: World) -> Contender {
    let start = world.checkpoint();
    Box::new(move || {
        if world.tick() == start.tick() + 128 {
            world.restore(&start);
        }
        world.step();
        world.unit_count()
    })
}

fn against_rapier() -> Result<()> {
    let ours = rink(UNITS, SPEED, 1)?;
    let peer = Rc::new(RefCell::new(on_rapier::copy_of(&ours, workloads::half_side(UNITS))));
    let stepped = peer.clone();
    let rapier = move || {
        stepped.borrow_mut().step();
        UNITS
    };
    let [ours, rapier] = race([contender(ours), Box::new(rapier)]);
    println!("\n{UNITS} discs on ice, one thread");
    row("Enfilade", ours, ours);
    row("Rapier", rapier, ours);
    let speed = on_rapier::mean_speed(&peer.borrow());
    println!("  Rapier's discs set off at {SPEED} cells a second, and ended at {speed:.1}.");
    Ok(())
}

fn against_itself() -> Result<()> {
    let rinks = [
        rink(UNITS, SPEED, 1)?,
        rink(UNITS, SPEED, 2)?,
        rink(10 * UNITS, SPEED, 1)?,
        rink(UNITS, 0.0, 1)?,
    ];
    let [one, two, million, asleep] = race(rinks.map(contender));
    println!("\nDiscs on ice, against {UNITS} that move, on one thread");
    row("those", one, one);
    row("two threads", two, one);
    row("ten times as many", million, one);
    row("asleep", asleep, one);
    Ok(())
}

fn tiers() -> Result<()> {
    let settings = RunSettings::new().threads(1).timing(true);
    let crowds =
        [workloads::crowd(UNITS, true, &settings)?, workloads::crowd(UNITS, false, &settings)?];
    let crowds = crowds.map(|crowd| Rc::new(RefCell::new(crowd)));
    let tick = |crowd: Rc<RefCell<Simulation>>| -> Contender {
        Box::new(move || {
            crowd.borrow_mut().step().expect("the world has room");
            UNITS
        })
    };
    let [with, without] = race(crowds.clone().map(tick));
    let [deciding_with, deciding_without] = crowds.each_ref().map(|crowd| {
        let stats = crowd.borrow().world().stats();
        let controllers = stats.stages().filter(|(name, _)| *name == "controllers");
        controllers.map(|(_, time)| time.as_secs_f64() * 1e9 / stats.unit_steps as f64).sum::<f64>()
    });
    let [observed, _] = crowds;
    println!(
        "\n{UNITS} pawns, one thread, in tiers of {:?}",
        observed.borrow().world().tier_counts()
    );
    row("whole tick", with, with);
    row("whole tick with no observer", without, with);
    row("controllers", deciding_with, deciding_with);
    row("controllers with no observer", deciding_without, deciding_with);
    // The same ticks three times over. The least of each leaves out what else the machine was doing.
    let mut crowd = observed.borrow_mut();
    let (start, mut ticks) = (crowd.checkpoint(), [f64::MAX; 300]);
    for _ in 0..3 {
        crowd.restore(&start);
        for least in &mut ticks {
            let before = Instant::now();
            crowd.step()?;
            *least = least.min(before.elapsed().as_secs_f64() * 1e3);
        }
    }
    ticks.sort_by(f64::total_cmp);
    row("median tick, in ms", ticks[150], ticks[150]);
    row("p99 tick, in ms", ticks[297], ticks[150]);
    Ok(())
}

/// All that a world has allocated, used or not, beyond what it would with no units.
fn memory() -> Result<()> {
    fn bytes<T>(make: impl FnOnce() -> Result<T>) -> Result<usize> {
        let region = Region::new(crate::ALLOCATOR);
        let _kept = make()?;
        Ok(region.change().bytes_allocated - region.change().bytes_deallocated)
    }
    let one_thread = RunSettings::new().threads(1);
    let no_crowd = || {
        workloads::crowd_scene(UNITS)?.set("observers", "")?.set("units", "")?.start(&one_thread)
    };
    let pawns = bytes(|| workloads::crowd(UNITS, true, &one_thread))? - bytes(no_crowd)?;
    println!("\nBytes for each of {UNITS} units");
    println!("  {:32}{:8}", "discs, with their terrain", bytes(|| rink(UNITS, SPEED, 1))? / UNITS);
    println!("  {:32}{:8}", "pawns, with their paths", pawns / UNITS);
    Ok(())
}

fn heap() -> Result<()> {
    println!("\n10000 bodies spawned on one spot, one thread");
    let mut world = workloads::heap(10_000, World::builder().threads(1))?;
    let (mut slowest, mut bodies) = (0.0_f64, Vec::new());
    for seconds in [1, 4, 16] {
        while world.tick() < seconds * 32 {
            let start = Instant::now();
            world.step();
            slowest = slowest.max(start.elapsed().as_secs_f64() * 1e3);
        }
        world.read_units(&mut bodies);
        let overlap = |body: &enfilade::UnitStatus| {
            let nearest = world
                .nearest_unit(body.position.truncate(), 1.0, |other| other != body.id)
                .ok()??;
            Some(2.0 * workloads::RADIUS - world.position(nearest)?.distance(body.position))
        };
        let mean = bodies.iter().filter_map(overlap).sum::<f32>() / bodies.len() as f32;
        println!(
            "  After {seconds:2} s each is {mean:.2} cells into its nearest. The slowest tick took {slowest:.0} ms."
        );
    }
    Ok(())
}
