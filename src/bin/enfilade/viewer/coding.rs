//! Numbers as bytes, and bytes as text. `web/coding.js` reads them.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;

/// The steps in a cell that lengths are rounded to.
pub const STEPS_PER_CELL: f32 = 256.0;
/// A series is coded as differences of up to this order.
const HIGHEST_ORDER: usize = 3;
/// Room for the quotes, the brackets and the numbers around a text in the JSON.
pub const FRAME_BYTES: usize = 48;
const COMPRESSION_LEVEL: u8 = 4;

pub fn quantise(value: f32, steps: f32) -> i32 {
    (value * steps).round() as i32
}

fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

/// Appends a number in seven bits to a byte, so that those near 0 are short.
pub fn put(value: i32, out: &mut Vec<u8>) {
    let mut bits = zigzag(value);
    while bits >= 0x80 {
        out.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    out.push(bits as u8);
}

/// Turns a series, from its second number on, into its differences of whichever order leaves the
/// smallest, and gives that order. It is 0 for a series that never changes.
pub fn difference(series: &mut [i32]) -> usize {
    if series.iter().all(|&value| value == series[0]) {
        return 0;
    }
    let cost = |tail: &[i32]| -> u64 {
        tail.iter().map(|&value| u64::from(32 - zigzag(value).leading_zeros())).sum()
    };
    let step = |tail: &mut [i32]| {
        (1..tail.len()).rev().for_each(|at| tail[at] = tail[at].wrapping_sub(tail[at - 1]));
    };
    step(series);
    for order in 1..HIGHEST_ORDER.min(series.len()) {
        let tail = &mut series[order..];
        let before = cost(tail);
        step(tail);
        if cost(tail) >= before {
            (1..tail.len()).for_each(|at| tail[at] = tail[at].wrapping_add(tail[at - 1]));
            return order;
        }
    }
    HIGHEST_ORDER.min(series.len())
}

/// Compresses bytes, for the browser's `DecompressionStream`, and gives them in base64.
pub fn pack(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(compress_to_vec_zlib(bytes, COMPRESSION_LEVEL))
}
