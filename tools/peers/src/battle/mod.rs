//! The scene `battle`, hits on the way, checkpoints and the state hash.

#[path = "../../../../benches/battle/workloads.rs"]
mod workloads;

use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;

use enfilade::{Result, Simulation, Teams, World};
use stats_alloc::Region;
use workloads::{Altitude, Gauntlet};

use crate::ALLOCATOR;
use crate::race::{Contender, percentiles, race, row};

pub fn run() -> Result<()> {
    println!("With {}.", World::builder().build()?.simd());
    sizes()?;
    rollback()?;
    hits()?;
    state()
}

fn battle(scale: f64, threads: usize) -> Result<Contender> {
    let mut battle = workloads::battle(scale, threads)?;
    let (units, missiles) = (battle.world().unit_count(), battle.world().missile_count());
    println!("  --scale {scale} has {units} units and {missiles} missiles");
    Ok(Box::new(move || {
        battle.step().expect("the world has room");
        battle.world().unit_count() + battle.world().missile_count()
    }))
}

fn sizes() -> Result<()> {
    println!("\nNanoseconds a tick for each unit or missile of battle");
    let [small, small_shared, large, large_shared] =
        race([battle(1.0, 1)?, battle(1.0, 2)?, battle(10.0, 1)?, battle(10.0, 2)?]);
    row("scale 1, two threads", small_shared, small_shared);
    row("scale 1, one thread", small, small_shared);
    row("scale 10, two threads", large_shared, large_shared);
    row("scale 10, one thread", large, large_shared);
    row("scale 10 against 1, one thread", large, small);
    row("the same on two", large_shared, small_shared);

    let [median, slow] = percentiles(battle(10.0, 2)?, 300);
    println!("\nMilliseconds for a tick of battle --scale 10 on two threads, against real time");
    row("median", median, 1000.0 / 32.0);
    row("p99", slow, 1000.0 / 32.0);
    Ok(())
}

fn rollback() -> Result<()> {
    let mut battle = workloads::battle(1.0, 2)?;
    let start = battle.checkpoint();
    let again = move || {
        battle.restore(&start);
        (0..8).for_each(|_| _ = battle.step().expect("the world has room"));
        1
    };
    let [nanoseconds] = race([Box::new(again)]);
    println!("\nMilliseconds for battle on two threads, against one tick of real time");
    row("restoring, and running 8 ticks", nanoseconds / 1e6, 1000.0 / 32.0);
    Ok(())
}

fn hits() -> Result<()> {
    println!("\nNanoseconds a tick for each missile among 10,000 units, on one thread");
    for (name, altitude) in [("overhead", Altitude::Overhead), ("level", Altitude::Level)] {
        let gauntlet = |teams| -> Result<Contender> {
            let mut gauntlet = Gauntlet::new(altitude, teams)?;
            Ok(Box::new(move || gauntlet.step()))
        };
        let [blind, testing] = race([gauntlet(Teams::None)?, gauntlet(Teams::Enemies)?]);
        row(&format!("{name}, hitting nothing"), blind, blind);
        row(&format!("{name}, hitting enemies"), testing, blind);
    }
    Ok(())
}

fn state() -> Result<()> {
    let battle = Rc::new(RefCell::new(workloads::battle(1.0, 1)?));
    let region = Region::new(ALLOCATOR);
    let mut taken = battle.borrow().checkpoint();
    let bytes = region.change().bytes_allocated;
    let (kept, source, mut copy) = (taken.clone(), vec![1_u8; bytes], vec![2_u8; bytes]);
    let of = |mut work: Box<dyn FnMut(&mut Simulation)>| -> Contender {
        let battle = Rc::clone(&battle);
        Box::new(move || {
            work(&mut battle.borrow_mut());
            1
        })
    };
    let costs = race([
        of(Box::new(move |_| black_box(&mut copy).copy_from_slice(&source))),
        of(Box::new(move |battle| battle.checkpoint_into(&mut taken))),
        of(Box::new(move |battle| battle.restore(&kept))),
        of(Box::new(|battle| _ = black_box(battle.world().state_hash()))),
        of(Box::new(|battle| _ = battle.step().expect("the world has room"))),
    ]);
    let [plain, take, restore, hash, tick] = costs.map(|nanoseconds| nanoseconds / 1e6);
    println!("\nMilliseconds on one thread, for battle's {:.1} MB of state", bytes as f64 / 1e6);
    row("a plain copy", plain, plain);
    row("taking a checkpoint", take, plain);
    row("restoring it", restore, plain);
    row("a tick", tick, tick);
    row("the state hash", hash, tick);
    Ok(())
}
