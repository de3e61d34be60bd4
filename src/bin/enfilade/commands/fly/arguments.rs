//! The numbers that `fly` takes.

use enfilade::{Vec3, vec3};

const MOST_RANGES: f32 = 1000.0;

/// At least one, rising.
#[derive(Clone)]
pub struct Ranges(pub Vec<f32>);

impl Ranges {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (span, step) = text.split_once(':').unwrap_or((text, "1"));
        let (low, high) = span.split_once("..").unwrap_or((span, span));
        let [low, high, step] = [number(low)?, number(high)?, number(step)?];
        // A little over, so that rounding does not lose the last.
        let steps = ((high - low) / step + 1.0e-3).floor();
        if low < 0.0 || step <= 0.0 || !(0.0..MOST_RANGES).contains(&steps) {
            return Err(format!(
                "expected 1 to {MOST_RANGES} ranges that rise from 0 or more, as in 2..12:0.5"
            ));
        }
        Ok(Self((0..=steps as u16).map(|index| low + step * f32::from(index)).collect()))
    }
}

pub fn number(text: &str) -> Result<f32, String> {
    let number = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| format!("`{}` is not a number", text.trim()))
}

pub fn vector(text: &str) -> Result<Vec3, String> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [x, y, z] => Ok(vec3(number(x)?, number(y)?, number(z)?)),
        _ => Err("expected three numbers with commas between them, as in 10,0,1".into()),
    }
}
