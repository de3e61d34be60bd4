//! Refusing numbers that are out of range, NaN included, in the words that the library uses.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use crate::limits::COORDINATE;
use crate::{Error, Result};

pub(crate) fn check_number(
    what: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<()> {
    let expected = format_args!("a number from {} to {}", range.start(), range.end());
    if range.contains(&value) { Ok(()) } else { Err(Error::invalid(what, value, expected)) }
}

pub(crate) fn check_count(
    what: &'static str,
    count: usize,
    range: RangeInclusive<usize>,
    unit: &str,
) -> Result<()> {
    let expected = format_args!("{} to {}{unit}", range.start(), range.end());
    if range.contains(&count) { Ok(()) } else { Err(Error::invalid(what, count, expected)) }
}

pub(crate) fn check_vector(what: &'static str, value: Vec3, limit: f32) -> Result<()> {
    let is_within = value.abs().cmple(Vec3::splat(limit)).all();
    let expected = format_args!("components from -{limit} to {limit}");
    if is_within { Ok(()) } else { Err(Error::invalid(what, value, expected)) }
}

pub(crate) fn check_point(what: &'static str, value: Vec2) -> Result<()> {
    let is_within = value.abs().cmple(Vec2::splat(COORDINATE)).all();
    let expected = format_args!("components from -{COORDINATE} to {COORDINATE}");
    if is_within { Ok(()) } else { Err(Error::invalid(what, value, expected)) }
}
