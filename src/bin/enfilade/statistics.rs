//! How some numbers are spread.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub struct Statistics {
    pub min: f32,
    pub mean: f64,
    pub max: f32,
    pub deviation: f64,
}

impl Statistics {
    /// All are 0 if there are no numbers.
    pub fn of(numbers: impl Iterator<Item = f32> + Clone) -> Self {
        let count = numbers.clone().count().max(1) as f64;
        let mean = numbers.clone().map(f64::from).fold(0.0, |sum, it| sum + it) / count;
        let squares =
            numbers.clone().map(f64::from).fold(0.0, |sum, it| sum + (it - mean) * (it - mean));
        Self {
            min: numbers.clone().min_by(f32::total_cmp).unwrap_or_default(),
            mean,
            max: numbers.max_by(f32::total_cmp).unwrap_or_default(),
            deviation: (squares / count).sqrt(),
        }
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { min, mean, max, deviation } = self;
        let places = if min.fract() == 0.0 && max.fract() == 0.0 { 0 } else { 1 };
        match min == max {
            true => write!(f, "{mean:.places$}"),
            false => write!(f, "{mean:.1} ± {deviation:.1} ({min:.places$} to {max:.places$})"),
        }
    }
}
