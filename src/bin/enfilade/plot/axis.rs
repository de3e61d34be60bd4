//! Ranges of values, and the round numbers to mark on them.

use indicatif::HumanCount;

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// The least span that holds all of the values, or just 0 if there are none.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let spans = values.into_iter().map(|value| Self { low: value, high: value });
        let join = |a: Self, b: Self| Self { low: a.low.min(b.low), high: a.high.max(b.high) };
        spans.reduce(join).unwrap_or(Self { low: 0.0, high: 0.0 })
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    /// A span of another length about the same middle.
    pub fn resized(self, length: f64) -> Self {
        let middle = (self.low + self.high) / 2.0;
        Self { low: middle - length / 2.0, high: middle + length / 2.0 }
    }

    /// The value that is a share of the way from low to high.
    pub fn at(self, share: f64) -> f64 {
        self.low + share * self.length()
    }
}

#[derive(Clone, Copy)]
pub enum Axis {
    /// Marked at every multiple of the step.
    Linear { span: Span, step: f64 },
    /// From one power of ten to another. The span holds their exponents.
    Logarithmic(Span),
}

impl Axis {
    /// A linear axis with at most about this many steps.
    pub fn linear(span: Span, steps: f64) -> Self {
        Self::Linear { span, step: round_step(span.length() / steps) }
    }

    /// A logarithmic axis with room for the values, which are above 0.
    pub fn logarithmic(values: impl IntoIterator<Item = f64>) -> Self {
        let Span { low, high } = Span::of(values.into_iter().map(f64::log10));
        Self::Logarithmic(Span { low: low.floor(), high: high.ceil().max(low.floor() + 1.0) })
    }

    /// How far along the axis a value is, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        match self {
            Self::Linear { span, .. } => (value - span.low) / span.length(),
            Self::Logarithmic(span) => (value.log10() - span.low) / span.length(),
        }
    }

    /// The values that get a grid line, each with its label if it has one.
    pub fn ticks(self) -> Vec<(f64, Option<String>)> {
        match self {
            Self::Linear { span, step } => {
                let multiples = (span.low / step).ceil() as i64..=(span.high / step).floor() as i64;
                let values = multiples.map(|multiple| multiple as f64 * step);
                values.map(|value| (value, Some(label(value, step)))).collect()
            }
            Self::Logarithmic(span) => {
                let (mut ticks, has_room) = (Vec::new(), span.length() <= 3.0);
                for exponent in span.low as i32..=span.high as i32 {
                    let power = ten_to(exponent);
                    ticks.push((power, Some(label(power, power))));
                    if exponent < span.high as i32 {
                        let between = [2.0 * power, 5.0 * power];
                        ticks.extend(between.map(|at| (at, has_room.then(|| label(at, power)))));
                    }
                }
                ticks
            }
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that is no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let power = ten_to(least.log10().floor() as i32);
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

#[expect(clippy::disallowed_methods, reason = "a picture is no part of the state")]
fn ten_to(exponent: i32) -> f64 {
    10.0_f64.powi(exponent)
}

/// A value with as many decimals as its step has.
fn label(value: f64, step: f64) -> String {
    let decimals = (-step.log10() - 0.01).ceil().max(0.0) as usize;
    let sign = if value < 0.0 { "\u{2212}" } else { "" };
    match decimals {
        0 => format!("{sign}{}", HumanCount(value.abs().round() as u64)),
        _ => format!("{sign}{:.decimals$}", value.abs()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks().into_iter().filter_map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        let linear = |low, high| labels(Axis::linear(Span { low, high }, 5.0));
        assert_eq!(linear(-0.13, 0.32), "−0.1 0.0 0.1 0.2 0.3");
        assert_eq!(linear(0.0, 0.09), "0.00 0.02 0.04 0.06 0.08");
        assert_eq!(linear(-3.0, 10.5), "0 5 10");
        assert_eq!(linear(900.0, 4000.0), "1,000 2,000 3,000 4,000");
        assert_eq!(labels(Axis::logarithmic([0.04, 31.25])), "0.01 0.1 1 10 100");
        assert_eq!(labels(Axis::logarithmic([1000.0])), "1,000 2,000 5,000 10,000");
    }
}
