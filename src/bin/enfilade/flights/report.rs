//! What `fly` reports, as text and as JSON.

use std::fmt;

use enfilade::{Outcome, World};
use serde::Serialize;

use super::flight::{Flight, INVALID};
use crate::output::{Columns, printable};
use crate::statistics::Statistics;
use crate::summary::counted;

/// How the flights of one mover at one range differ.
#[derive(Serialize)]
struct Spread<'a> {
    mover: &'a str,
    range: f32,
    arrived: usize,
    seconds: Statistics,
    turns: Statistics,
    detour: Statistics,
    /// The distance from the mean of the ends to the furthest of them, in cells.
    end_radius: f64,
}

impl<'a> Spread<'a> {
    fn of(flights: &[Flight<'a>]) -> Self {
        let spread = |part: fn(&Flight<'a>) -> f32| Statistics::of(flights.iter().map(part));
        let ends = || flights.iter().map(|flight| flight.end.to_array().map(f64::from));
        let centre =
            [0, 1, 2].map(|axis| ends().map(|end| end[axis]).sum::<f64>() / flights.len() as f64);
        let distance = |end: [f64; 3]| {
            (0..3).map(|axis| end[axis] - centre[axis]).map(|off| off * off).sum::<f64>().sqrt()
        };
        Self {
            mover: flights[0].mover,
            range: flights[0].range,
            arrived: with_outcome(flights, Outcome::Arrived.name()),
            seconds: spread(|flight| flight.seconds),
            turns: spread(|flight| flight.turns),
            detour: spread(|flight| flight.detour),
            end_radius: ends().map(distance).max_by(f64::total_cmp).unwrap_or_default(),
        }
    }
}

fn with_outcome(flights: &[Flight<'_>], outcome: &str) -> usize {
    flights.iter().filter(|flight| flight.outcome == outcome).count()
}

#[derive(Serialize)]
pub struct Flights<'a> {
    seed: u64,
    simd: &'static str,
    flights: Vec<Flight<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spread: Vec<Spread<'a>>,
}

impl<'a> Flights<'a> {
    /// Takes `count` flights of each mover and range in turn.
    pub fn new(flights: Vec<Flight<'a>>, count: usize, world: &World) -> Self {
        let spread = flights.chunks(count).filter(|_| count > 1).map(Spread::of).collect();
        Self { seed: world.seed(), simd: world.simd().name(), flights, spread }
    }

    fn write_each(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self
            .flights
            .iter()
            .map(|flight| flight.mover.chars().count())
            .fold("mover".len(), usize::max);
        let end_of = |flight: &Flight<'_>| format!("{:.3}", flight.end);
        let ends = self.flights.iter().map(|flight| end_of(flight).len()).max().unwrap_or(0);
        writeln!(
            f,
            "{:<width$}  outcome  seconds  {:<ends$}    range   turns  detour",
            "mover", "end"
        )?;
        for flight @ Flight { mover, outcome, seconds, range, turns, detour, path, .. } in
            &self.flights
        {
            write!(f, "{:<width$}  {outcome:<7}  {seconds:>7.3}", printable(mover))?;
            writeln!(f, "  {:<ends$}  {range:>7.2}  {turns:>6.2}  {detour:>6.2}", end_of(flight))?;
            for (tick, position) in path.iter().flatten().enumerate() {
                writeln!(f, "  tick {tick:>4}  {position:.3}")?;
            }
        }
        Ok(())
    }

    fn spread_table(&self) -> Columns {
        let mut table = Columns::new(&[
            "mover",
            "arrived",
            "shortest s",
            "mean s",
            "longest s",
            "deviation",
            "ends within",
            "range",
            "most turns",
            "most detour",
        ]);
        for Spread { mover, range, arrived, seconds, turns, detour, end_radius } in &self.spread {
            let exact = [
                seconds.min.into(),
                seconds.mean,
                seconds.max.into(),
                seconds.deviation,
                *end_radius,
            ]
            .map(|it| format!("{it:.3}"));
            let rough = [*range, turns.max, detour.max].map(|it| format!("{it:.2}"));
            table.row(
                [mover.to_string(), arrived.to_string()].into_iter().chain(exact).chain(rough),
            );
        }
        table
    }
}

impl fmt::Display for Flights<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.spread.is_empty() || self.flights.iter().any(|flight| flight.path.is_some()) {
            self.write_each(f)?;
        }
        if !self.spread.is_empty() {
            write!(f, "{}", self.spread_table())?;
        }
        if self.flights.len() == 1 {
            return Ok(());
        }
        write!(f, "\n{}", counted(self.flights.len(), "flight"))?;
        for outcome in Outcome::ALL.iter().map(|outcome| outcome.name()).chain([INVALID]) {
            match with_outcome(&self.flights, outcome) {
                0 => {}
                count => write!(f, ", {} {outcome}", indicatif::HumanCount(count as u64))?,
            }
        }
        writeln!(f)
    }
}
