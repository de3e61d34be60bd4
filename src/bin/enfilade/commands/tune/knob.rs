//! A key to search over.

use anyhow::{Result, ensure};
use enfilade::Scenario;
use serde_json::Value;

use crate::overrides::Varied;

/// A value that is not whole has this many digits of its span.
const DIGITS: u32 = 4;

#[derive(Clone, Debug)]
pub struct Knob {
    pub key: String,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    Span { low: f64, high: f64, is_whole: bool },
    Choices(Vec<String>),
}

impl Knob {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const EXPECTED: &str = "expected KEY=LOW..HIGH with LOW below HIGH, or KEY=A,B,C";
        let Varied { key, values } = Varied::parse(text).map_err(|_| EXPECTED)?;
        if values.len() > 1 {
            return Ok(Self { key, values: Values::Choices(values) });
        }
        let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.abs() < 1.0e15);
        let ends = values[0].split_once("..").and_then(|(low, high)| number(low).zip(number(high)));
        let (low, high) = ends.filter(|(low, high)| low < high).ok_or(EXPECTED)?;
        Ok(Self { key, values: Values::Span { low, high, is_whole: false } })
    }

    /// Finds out whether the key takes only whole numbers, and refuses one that no value suits.
    pub fn fit(&mut self, scenario: &Scenario) -> Result<()> {
        ensure!(self.key != "seed", "the seed cannot be varied; give --seeds");
        let check = |value: &str| scenario.clone().set(&self.key, value)?.check().map(drop);
        if let Values::Span { low, high, is_whole } = &mut self.values {
            let middle = (0.5 * (*low + *high)).floor();
            let has_whole_ends = low.fract() == 0.0 && high.fract() == 0.0;
            *is_whole = has_whole_ends && check(&(middle + 0.5).to_string()).is_err();
        }
        let checks = Vec::from_iter([0.0, 0.5, 1.0].map(|gene| check(&self.value(gene))));
        Ok(checks.into_iter().reduce(Result::or).transpose().map(drop)?)
    }

    /// The value that a gene from 0 to 1 stands for.
    pub fn value(&self, gene: f64) -> String {
        let pick = |count: f64| (gene * count).floor().min(count - 1.0);
        match &self.values {
            Values::Choices(values) => values[pick(values.len() as f64) as usize].clone(),
            &Values::Span { low, high, is_whole: true } => {
                (low + pick(high - low + 1.0)).to_string()
            }
            &Values::Span { low, high, .. } => {
                let mut scales = (0..18).map(|places| 10_u64.pow(places) as f64);
                let scale =
                    scales.find(|scale| (high - low) * scale >= f64::from(10_u32.pow(DIGITS)));
                let value = low + gene * (high - low);
                scale
                    .map_or(value, |scale| (value * scale).round() / scale + 0.0)
                    .clamp(low, high)
                    .to_string()
            }
        }
    }
}

/// A number if it is one.
pub fn to_json(value: &str) -> Value {
    value.parse().map_or_else(|_| value.into(), Value::Number)
}
