//! Missiles.

mod agreement;
mod components;
mod on_bevy;
mod on_enfilade;
mod on_hecs;
mod workload;

use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;

use enfilade::{Movers, RunSettings, Simd, Simulation, Stress};
use on_bevy::Bevy;
use on_enfilade::Enfilade;
use on_hecs::Hecs;
use workload::{Barrage, Engine};

use crate::race::{Contender, percentiles, race, row};

const MISSILES: usize = 50_000;

pub fn run(catalogs: Vec<PathBuf>) -> Result<(), Box<dyn Error>> {
    let movers = match catalogs.is_empty() {
        true => enfilade::builtin_movers(),
        false => enfilade::load_movers(catalogs)?,
    };
    let simd = Enfilade::new(Simd::Auto)?.world.simd();
    println!(
        "Nanoseconds for each missile and tick, with {simd}. The mix has {} movers.",
        movers.len()
    );
    check_paths()?;
    against_peers(&movers)?;
    against_itself(&movers)
}

/// Enfilade's guided missiles at long range, for other contests to measure against.
pub fn guided(missiles: usize) -> enfilade::Result<Contender> {
    let mut barrage = Barrage::warmed_up(Box::new(Enfilade::new(Simd::Auto)?), missiles, 400.0);
    Ok(Box::new(move || barrage.tick()))
}

fn check_paths() -> Result<(), Box<dyn Error>> {
    for range in [400.0, 10.0] {
        let peers: [(_, Box<dyn Engine>); 2] =
            [("hecs", Box::new(Hecs::new())), ("bevy_ecs", Box::new(Bevy::new()))];
        for (name, mut peer) in peers {
            let gap = agreement::widest_gap(&mut Enfilade::new(Simd::Auto)?, peer.as_mut(), range);
            println!("At range {range}, {name} flies within {gap:.2} cells of Enfilade.");
            if gap > agreement::TOLERANCE {
                return Err(format!("that is more than {}", agreement::TOLERANCE).into());
            }
        }
    }
    Ok(())
}

fn against_peers(movers: &Movers) -> Result<(), Box<dyn Error>> {
    for range in [400.0, 10.0] {
        let barrage = |engine: Box<dyn Engine>| -> Contender {
            let mut barrage = Barrage::warmed_up(engine, MISSILES, range);
            Box::new(move || barrage.tick())
        };
        let narrower = if Simd::Avx2.is_available() { Simd::Avx2 } else { Simd::Portable };
        let [ours, eight, scalar, hecs, bevy, stream, mixed, mixed_scalar] = race([
            barrage(Box::new(Enfilade::new(Simd::Auto)?)),
            barrage(Box::new(Enfilade::new(narrower)?)),
            barrage(Box::new(Enfilade::new(Simd::Scalar)?)),
            barrage(Box::new(Hecs::new())),
            barrage(Box::new(Bevy::new())),
            stream(Enfilade::bytes_of_a_missile()?),
            contender(mix(movers, MISSILES, 1)?),
            contender(mix_on(movers, MISSILES, RunSettings::new().threads(1).simd(Simd::Scalar))?),
        ]);
        println!("\n{MISSILES} guided missiles with a wave, range {range}, one thread");
        row("Enfilade", ours, ours);
        row(&format!("Enfilade, {narrower}"), eight, ours);
        row("Enfilade, scalar", scalar, ours);
        row("hecs", hecs, ours);
        row("bevy_ecs", bevy, ours);
        row("reading and writing our bytes", stream, ours);
        if range > 10.0 {
            println!("\n{MISSILES} of the mix, range 10, one thread");
            row("Enfilade", mixed, mixed);
            row("Enfilade, scalar", mixed_scalar, mixed);
            row("the faster ECS above", hecs.min(bevy), mixed);
        }
    }
    Ok(())
}

fn against_itself(movers: &Movers) -> Result<(), Box<dyn Error>> {
    let pairs = [
        ("two threads against one", [(200_000, 2), (200_000, 1)]),
        ("size", [(100_000, 1), (1_000_000, 1)]),
        ("size, on two threads", [(100_000, 2), (1_000_000, 2)]),
        ("threads in a small world", [(100, 2), (100, 1)]),
    ];
    for (title, pair) in pairs {
        let [first, second] = pair.map(|(missiles, threads)| mix(movers, missiles, threads));
        let costs = race([contender(first?), contender(second?)]);
        println!("\nThe mix: {title}");
        for ((missiles, threads), cost) in pair.into_iter().zip(costs) {
            row(&format!("{missiles} missiles, {threads} threads"), cost, costs[0]);
        }
    }

    println!("\nThe mix: {MISSILES} missiles, milliseconds for each of 2000 ticks");
    for threads in [1, 2] {
        let [median, p99] = percentiles(contender(mix(movers, MISSILES, threads)?), 2000);
        row(&format!("median, {threads} threads"), median, median);
        row(&format!("p99, {threads} threads"), p99, median);
    }
    Ok(())
}

/// The scene of `enfilade stress`.
fn mix(movers: &Movers, missiles: usize, threads: usize) -> enfilade::Result<Simulation> {
    mix_on(movers, missiles, RunSettings::new().threads(threads))
}

fn mix_on(movers: &Movers, missiles: usize, settings: RunSettings) -> enfilade::Result<Simulation> {
    Stress::new(missiles).movers(movers.clone()).scenario()?.start(&settings.headless(true))
}

fn contender(mut simulation: Simulation) -> Contender {
    Box::new(move || {
        let endings = simulation.step().expect("the world has room").len();
        simulation.world().missile_count() + endings
    })
}

/// The physical limit: a tick that touches each hot byte once and computes nothing.
fn stream(bytes_of_a_missile: usize) -> Contender {
    let mut numbers = vec![0_u32; MISSILES * bytes_of_a_missile / size_of::<u32>()];
    Box::new(move || {
        black_box(&mut numbers).iter_mut().for_each(|number| *number = number.wrapping_add(1));
        MISSILES
    })
}
