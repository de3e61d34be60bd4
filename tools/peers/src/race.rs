//! Times contenders against each other.

use std::time::{Duration, Instant};

const ROUNDS: usize = 15;
const TURN: Duration = Duration::from_millis(100);

/// Something that runs a tick and gives how many entities it stepped.
pub type Contender = Box<dyn FnMut() -> usize>;

/// Each contender's cost in its best turn, in nanoseconds an entity.
///
/// They take short turns, so that whatever else the machine is doing slows them all alike.
pub fn race<const N: usize>(mut contenders: [Contender; N]) -> [f64; N] {
    let mut costs = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (tick, costs) in contenders.iter_mut().zip(&mut costs) {
            // The first tick of a turn only brings its data back into the caches.
            tick();
            let (start, mut steps) = (Instant::now(), 0);
            while start.elapsed() < TURN {
                steps += tick();
            }
            costs.push(start.elapsed().as_secs_f64() * 1e9 / steps as f64);
        }
    }
    costs.map(|costs| costs.into_iter().min_by(f64::total_cmp).unwrap_or(f64::NAN))
}

/// The median and the 99th percentile of this many ticks, in milliseconds.
pub fn percentiles(mut tick: Contender, ticks: usize) -> [f64; 2] {
    let time = |_| {
        let start = Instant::now();
        tick();
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..ticks).map(time).collect();
    times.sort_by(f64::total_cmp);
    [times[ticks / 2], times[ticks * 99 / 100]]
}

/// Prints a cost, and how many times `unit` it is.
pub fn row(name: &str, cost: f64, unit: f64) {
    println!("  {name:32}{cost:8.2}{:8.2} x", cost / unit);
}
