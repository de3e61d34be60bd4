//! Flying each mover at ordinary ranges, to find those that loop or miss.

use anyhow::Result;
use enfilade::{Catalog, Diagnostic, Driver, Launch, Mover, Movers, Outcome, Unit, Vec3, World};

use crate::flights::{self, Flight};

/// In cells. A flight is as `fly --range` makes it by default.
const RANGES: [f32; 9] = [2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0, 12.0];
/// A flight that turns less than this may only be curling round from a throw.
const LOOPS: f32 = 2.0;
/// The radius of an ordinary unit.
const RADIUS: f32 = 0.5;
/// The movers in one world.
const BATCH: usize = 1024;

pub fn warnings(catalog: &Catalog) -> Result<Vec<Diagnostic>> {
    let (all, mut warnings) = (catalog.movers(), Vec::new());
    let movers =
        Vec::from_iter(catalog.names().iter().filter_map(|name| all.get(all.id(name).ok()?)));
    for movers in movers.chunks(BATCH) {
        let at_points = fly(movers, 0.0)?;
        let each = movers.iter().copied().zip(at_points.chunks(RANGES.len()));
        // One that never moves has a warning of that.
        let is_faulty = |flights: &[Flight<'_>]| {
            flights.iter().any(|it| (loops(it) || misses(it)) && it.length > 0.0)
        };
        let (faulty, at_points): (Vec<_>, Vec<_>) =
            each.filter(|(_, flights)| is_faulty(flights)).unzip();
        let at_units = fly(&faulty, RADIUS)?;
        for (flights, at_units) in at_points.into_iter().zip(at_units.chunks(RANGES.len())) {
            warnings.extend(catalog.diagnostic(flights[0].mover, describe(flights, at_units)));
        }
    }
    Ok(warnings)
}

fn fly<'a>(movers: &[&'a Mover], radius: f32) -> Result<Vec<Flight<'a>>> {
    let mut world =
        World::builder().movers(Movers::from_iter(movers.iter().copied().cloned())).build()?;
    let ends = RANGES.map(|range| [Vec3::Z, Vec3::Z + Vec3::X * range]);
    let targets = ends.iter().map(|&[_, to]| world.spawn(Unit::at(to).radius(radius)));
    let (targets, mut flights, mut in_air) =
        (targets.collect::<Result<Vec<_>, _>>()?, Vec::new(), Vec::new());
    for mover in movers {
        for (&ends, &target) in ends.iter().zip(&targets) {
            let launch = Launch::new(world.mover(mover.name())?, ends[0], target);
            world.launch(launch.key(0).tag(flights.len() as u64))?;
            flights.push(Flight::at_launch(mover.name(), ends, false));
        }
    }
    while world.missile_count() > 0 {
        flights::step(&mut world, &mut flights, &mut in_air);
    }
    Ok(flights)
}

fn loops(flight: &Flight<'_>) -> bool {
    flight.turns >= LOOPS && !misses(flight)
}

fn misses(flight: &Flight<'_>) -> bool {
    flight.outcome != Outcome::Arrived.name()
}

/// At least one of the flights loops or misses.
fn describe(flights: &[Flight<'_>], at_units: &[Flight<'_>]) -> String {
    let list = |is_so: fn(&Flight<'_>) -> bool, each: fn(&Flight<'_>) -> String| {
        Some(Vec::from_iter(flights.iter().filter(|it| is_so(it)).map(each)).join(", "))
            .filter(|it| !it.is_empty())
    };
    let looping = list(loops, |it| format!("{:.0} at range {}", it.turns, it.range));
    let missing = list(misses, |it| it.range.to_string());
    let faults = [
        missing.map(|ranges| format!("misses a target that stands still at range {ranges}")),
        looping.map(|counts| format!("makes loops before it arrives ({counts})")),
    ];
    let worst = flights.iter().max_by(|one, other| {
        misses(one).cmp(&misses(other)).then(one.turns.total_cmp(&other.turns))
    });
    let is_cured_by_size = !at_units.iter().any(|it| loops(it) || misses(it));
    let size = if is_cured_by_size {
        format!(". It does not with a target's radius or an impact range of {RADIUS}")
    } else {
        String::new()
    };
    let faults = Vec::from_iter(faults.into_iter().flatten()).join(", and ");
    format!("it {faults}; {}{size}", worst.map(cure).unwrap_or_default())
}

fn cure(flight: &Flight<'_>) -> String {
    let by_phase = flight.track.turns_by_phase.iter().enumerate();
    let turning =
        by_phase.max_by(|one, other| one.1.total_cmp(other.1)).map_or(0, |(phase, _)| phase);
    match flight.track.phase {
        _ if flight.turns >= LOOPS => format!(
            "phase {turning} turns too wide for its speed, so raise its turn rate, lower its top speed, or end it \
             further out with a phase that turns at once"
        ),
        Some((phase, Driver::Guidance)) if flight.length < flight.range => {
            format!("phase {phase} is too slow to get there, so give it a speed or an acceleration")
        }
        Some((phase, Driver::Guidance)) => {
            format!(
                "phase {phase} does not bring it in, so raise its turn rate, or let it test for arrival"
            )
        }
        phase => {
            let phase = phase.map_or(0, |(phase, _)| phase);
            format!(
                "phase {phase} is not guided, so end it sooner with an outro or a timeout, and follow it with guidance"
            )
        }
    }
}
