//! Platforms, scripts and traces.

#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../../../benches/scenery/workloads.rs"]
mod workloads;

use enfilade::{Result, World};

use crate::missiles;
use crate::race::{Contender, race, row};

const MANY: usize = 100_000;

pub fn run() -> Result<()> {
    println!("One thread, with {}.", World::builder().build()?.simd());
    platforms()?;
    sleepers()?;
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
