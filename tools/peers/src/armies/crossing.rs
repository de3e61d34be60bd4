//! 20,000 pawns that cross each other's ways, beside `dodgy_2d`.

use enfilade::{Result, RunSettings, Scenario, UnitStatus, World};

use super::on_dodgy::Crowd;
use crate::race::{race, row};

const SCENE: &str = include_str!("../../../../fixtures/cases/armies/crossing.toml");
const TICKS: usize = 128;
const SECONDS: f32 = 1.0 / 32.0;

fn units(world: &World) -> Vec<UnitStatus> {
    let mut units = Vec::new();
    world.read_units(&mut units);
    units
}

pub fn run() -> Result<()> {
    let mut simulation =
        Scenario::parse("crossing", SCENE)?.start(&RunSettings::new().threads(1))?;
    simulation.step()?;
    let mut world = World::builder().threads(1).load(&simulation.world().save()?)?;
    let (start, first, speed) =
        (world.checkpoint(), units(&world), enfilade::Body::new().walk_speed);
    let trip = |unit: &UnitStatus| {
        [unit.position.truncate(), unit.goal.unwrap_or(unit.position.truncate())]
    };
    let crowd =
        Crowd::new(first.iter().map(|unit| trip(unit).map(Into::into)), first[0].radius, speed);

    let left = |crowd: &Crowd| {
        crowd
            .agents
            .iter()
            .map(|(agent, goal)| f64::from(agent.position.distance(*goal)))
            .sum::<f64>()
    };
    let mut theirs = crowd.clone();
    for _ in 0..TICKS {
        world.step();
        theirs.step(SECONDS);
    }
    let ours = first
        .iter()
        .zip(units(&world))
        .map(|(first, last)| trip(first)[1].distance(last.position.truncate()));
    let progress = [ours.map(f64::from).sum(), left(&theirs)]
        .map(|it| (left(&crowd) - it) / first.len() as f64);
    let (contacts, count) = (world.stats().contacts as f64 / TICKS as f64, first.len());

    // Each turn is a whole run, so that both meet the same crowd.
    let [ours, theirs] = race([
        Box::new(move || {
            world.restore(&start);
            (0..TICKS).for_each(|_| _ = world.step());
            count * TICKS
        }),
        Box::new(move || {
            let mut crowd = crowd.clone();
            (0..TICKS).for_each(|_| crowd.step(SECONDS));
            count * TICKS
        }),
    ]);
    println!("\nNanoseconds a tick for each of {count} pawns that cross, on one thread");
    row("Enfilade", ours, ours);
    row("dodgy_2d", theirs, ours);
    println!(
        "  They get {:.2} and {:.2} cells nearer to their goals. We have {contacts:.0} contacts a tick.",
        progress[0], progress[1]
    );
    Ok(())
}
