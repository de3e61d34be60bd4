//! What `fly` reports, as text and as JSON.

use std::fmt;

use enfilade::{Event, Outcome, Vec3, World};
use serde::Serialize;

use crate::output::printable;
use crate::summary::counted;

/// The outcome for a mover that its catalog has wrong.
const INVALID: &str = "invalid";

#[derive(Serialize)]
pub struct Flight<'a> {
    mover: &'a str,
    outcome: &'static str,
    seconds: f32,
    end: Vec3,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<Vec3>>,
}

impl<'a> Flight<'a> {
    /// A flight that is `invalid` until it finishes.
    pub fn at_launch(mover: &'a str, from: Vec3, keeps_path: bool) -> Self {
        Self {
            mover,
            outcome: INVALID,
            seconds: 0.0,
            end: from,
            path: keeps_path.then(|| vec![from]),
        }
    }

    pub fn pass(&mut self, position: Vec3) {
        if let Some(path) = &mut self.path {
            path.push(position);
        }
    }

    pub fn finish(&mut self, ending: &Event) {
        (self.outcome, self.seconds, self.end) =
            (ending.kind.name(), ending.seconds, ending.position);
        self.pass(ending.position);
    }
}

/// How the flights of one mover differ.
#[derive(Serialize)]
struct Spread<'a> {
    mover: &'a str,
    arrived: usize,
    seconds: Statistics,
    /// The distance from the mean of the ends to the furthest of them, in cells.
    end_radius: f64,
}

#[derive(Serialize)]
struct Statistics {
    min: f32,
    mean: f64,
    max: f32,
    deviation: f64,
}

impl<'a> Spread<'a> {
    fn of(flights: &[Flight<'a>]) -> Self {
        let count = flights.len() as f64;
        let seconds = || flights.iter().map(|flight| flight.seconds);
        let mean = seconds().map(f64::from).sum::<f64>() / count;
        let squares = seconds().map(|time| f64::from(time) - mean).map(|off| off * off);
        let ends = || flights.iter().map(|flight| flight.end.to_array().map(f64::from));
        let centre = [0, 1, 2].map(|axis| ends().map(|end| end[axis]).sum::<f64>() / count);
        let distance = |end: [f64; 3]| {
            (0..3).map(|axis| end[axis] - centre[axis]).map(|off| off * off).sum::<f64>().sqrt()
        };
        Self {
            mover: flights[0].mover,
            arrived: with_outcome(flights, Outcome::Arrived.name()),
            seconds: Statistics {
                min: seconds().min_by(f32::total_cmp).unwrap_or_default(),
                mean,
                max: seconds().max_by(f32::total_cmp).unwrap_or_default(),
                deviation: (squares.sum::<f64>() / count).sqrt(),
            },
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
    /// Takes `count` flights of each mover in turn.
    pub fn new(flights: Vec<Flight<'a>>, count: usize, world: &World) -> Self {
        let spread = flights.chunks(count).filter(|_| count > 1).map(Spread::of).collect();
        Self { seed: world.seed(), simd: world.simd().name(), flights, spread }
    }

    fn write_each(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        writeln!(f, "{:<width$}  outcome  seconds  end", "mover")?;
        for Flight { mover, outcome, seconds, end, path } in &self.flights {
            writeln!(f, "{:<width$}  {outcome:<7}  {seconds:>7.3}  {end:.3}", printable(mover))?;
            for (tick, position) in path.iter().flatten().enumerate() {
                writeln!(f, "  tick {tick:>4}  {position:.3}")?;
            }
        }
        Ok(())
    }

    fn write_spread(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        writeln!(
            f,
            "{:<width$}  arrived  shortest s  mean s  longest s  deviation  ends within",
            "mover"
        )?;
        for Spread { mover, arrived, seconds, end_radius } in &self.spread {
            let (mover, Statistics { min, mean, max, deviation }) = (printable(mover), seconds);
            write!(f, "{mover:<width$}  {arrived:>7}  {min:>10.3}  {mean:>6.3}  {max:>9.3}")?;
            writeln!(f, "  {deviation:>9.3}  {end_radius:>11.3}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Flights<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.flights.iter().map(|flight| flight.mover.chars().count());
        let width = names.fold("mover".len(), usize::max);
        if self.spread.is_empty() || self.flights.iter().any(|flight| flight.path.is_some()) {
            self.write_each(f, width)?;
        }
        if !self.spread.is_empty() {
            self.write_spread(f, width)?;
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
