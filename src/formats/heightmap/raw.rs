//! Raw 16-bit samples, with no header.

use std::io::Read;

use super::samples::{Samples, Size, check_size};

/// How many times smoother the other byte order must be for a file to be refused.
const FAR_SMOOTHER: f64 = 4.0;
/// Fewer samples than this can be smoother in the wrong order by chance.
const FEWEST_JUDGED: usize = 16;
/// Samples whose mean step is greater are noise, whatever byte order was asked for.
const NOISE_STEP: f64 = 4096.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

/// Reads a file of this many bytes. Without a size it must be square.
pub(super) fn read(
    mut file: impl Read,
    bytes: u64,
    size: Option<Size>,
    byte_order: Option<ByteOrder>,
) -> Result<Samples<u16>, String> {
    let size @ (columns, rows) = size.map_or_else(|| square(bytes), Ok)?;
    check_size(size)?;
    let expected = 2 * columns * rows;
    if bytes != expected as u64 {
        return Err(format!(
            "the file has {bytes} bytes; expected {expected} for {columns} by {rows} 16-bit samples"
        ));
    }
    let mut values = vec![0_u16; columns * rows];
    file.read_exact(bytemuck::cast_slice_mut(&mut values))
        .map_err(|error| format!("cannot read the file: {error}"))?;
    let is_big = byte_order == Some(ByteOrder::Big);
    for value in &mut values {
        *value = if is_big { u16::from_be(*value) } else { u16::from_le(*value) };
    }

    let samples = Samples { size, values };
    if is_byte_swapped(&samples, byte_order.is_some()) {
        let other = if is_big { "little" } else { "big" };
        return Err(format!(
            "the byte order seems to be {other}-endian, in which the heights are far smoother; \
             set `byte_order` to `{other}`"
        ));
    }
    Ok(samples)
}

fn square(bytes: u64) -> Result<Size, String> {
    let side = (bytes / 2).isqrt();
    if 2 * side * side == bytes {
        return Ok((side as usize, side as usize));
    }
    Err(format!(
        "the file's {bytes} bytes are not a square of 16-bit samples; give `samples`, its columns and rows"
    ))
}

/// An order that was asked for is believed unless it gives noise, so odd terrain can still load.
fn is_byte_swapped(samples: &Samples<u16>, is_order_given: bool) -> bool {
    let as_read = Roughness::of(samples, |value| value);
    let swapped = Roughness::of(samples, u16::swap_bytes);
    samples.values.len() >= FEWEST_JUDGED
        && as_read.relative > FAR_SMOOTHER * swapped.relative
        && as_read.mean_step > swapped.mean_step
        && (!is_order_given || as_read.mean_step > NOISE_STEP)
}

struct Roughness {
    /// The mean difference between neighbours.
    mean_step: f64,
    /// Geary's C: their mean squared difference over twice the variance, which is 1 for noise. It
    /// ignores scale, so 8-bit heights in the high bytes are no smoother in the low ones.
    relative: f64,
}

impl Roughness {
    /// Sums in integers, which are exact: 2^27 squares of 16 bits fit in 64.
    fn of(samples: &Samples<u16>, read: impl Fn(u16) -> u16) -> Self {
        let Samples { size: (columns, rows), values } = samples;
        let (mut steps, mut squared_steps) = (0_u64, 0_u64);
        let mut add_steps = |from: &[u16], to: &[u16]| {
            for (&from, &to) in from.iter().zip(to) {
                let step = u64::from(read(from).abs_diff(read(to)));
                steps += step;
                squared_steps += step * step;
            }
        };
        values.chunks_exact(*columns).for_each(|row| add_steps(row, &row[1..]));
        add_steps(values, &values[*columns..]);
        let pairs = (2 * values.len() - columns - rows) as f64;

        let heights = values.iter().map(|&value| u64::from(read(value)));
        let sum = u128::from(heights.clone().sum::<u64>());
        let squares = u128::from(heights.map(|height| height * height).sum::<u64>());
        let count = values.len() as u128;
        let variance = (count * squares - sum * sum) as f64 / (count * count) as f64;
        let relative = if steps == 0 { 0.0 } else { squared_steps as f64 / pairs / variance / 2.0 };
        Self { mean_step: steps as f64 / pairs, relative }
    }
}
