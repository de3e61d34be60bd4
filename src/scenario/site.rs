//! Checking a scenario's values, with errors that point at them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::formats::{Node, expected_one_of, quoted};
use crate::model::limits::{
    COORDINATE, ENTITIES, check_direction, check_number, check_point, check_vector,
};
use crate::model::{Error, Result};

/// How many times as large as written a scenario is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    factor: f64,
    /// The one axis that takes all of the stretch.
    axis: Option<Axis>,
}

/// An axis of the ground plane.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum Axis {
    X,
    Y,
}

impl Scale {
    pub const ONE: Self = Self { factor: 1.0, axis: None };

    pub fn times(self, factor: f64) -> Result<Self> {
        let product = self.factor * factor;
        if (1.0e-6..=1.0e6).contains(&product) {
            return Ok(Self { factor: product, ..self });
        }
        Err(Error::invalid("the scale", product, "a number from 0.000001 to 1000000"))
    }

    pub fn along(self, axis: Option<Axis>) -> Self {
        Self { axis, ..self }
    }

    pub fn factor(self) -> f64 {
        self.factor
    }

    /// Whether it stretches X and Y alike, whatever its factor.
    pub fn is_even(self) -> bool {
        self.axis.is_none()
    }

    /// Nothing that was there scales away to nothing.
    fn count(self, count: u32) -> u64 {
        ((f64::from(count) * self.factor).round() as u64).max(count.min(1).into())
    }

    /// What X and Y are multiplied by.
    pub fn stretch(self) -> Vec2 {
        match self.axis {
            None => Vec2::splat(self.reach()),
            Some(Axis::X) => Vec2::new(self.reach(), 1.0),
            Some(Axis::Y) => Vec2::new(1.0, self.reach()),
        }
    }

    /// What a distance across the scene is multiplied by.
    pub fn reach(self) -> f32 {
        (if self.is_even() { self.factor.sqrt() } else { self.factor }) as f32
    }
}

/// A value in the file, or the table that would hold it if it were written.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub node: Node<'a>,
    key: &'a str,
    pub scale: Scale,
}

impl<'a> Site<'a> {
    pub fn root(node: Node<'a>, scale: Scale) -> Self {
        Self { node, key: "", scale }
    }

    pub fn key(self, key: &'static str) -> Self {
        Self { node: self.node.get(key).unwrap_or(self.node), key, ..self }
    }

    /// As [`Self::key`], for a key of the user's own choosing.
    pub fn entry(self, key: &str) -> Self {
        let found = self.node.keys().find(|&written| written == key).zip(self.node.get(key));
        found.map_or(self, |(key, node)| Self { node, key, ..self })
    }

    /// One item of the list that is here.
    pub fn item(self, index: usize) -> Self {
        Self { node: self.node.item(index).unwrap_or(self.node), ..self }
    }

    /// The same place, for a value that the scale is to leave alone.
    pub fn unscaled(self) -> Self {
        Self { scale: Scale::ONE, ..self }
    }

    /// The items of the list that is here, each with what was read from it.
    pub fn items<T>(self, read: &[T]) -> impl Iterator<Item = (&T, Self)> {
        read.iter().zip(self.node.items().map(move |node| Self { node, ..self }))
    }

    pub fn fault(self, message: impl Display) -> Error {
        self.node.diagnostic(format_args!("`{}`: {message}", self.key)).into()
    }

    /// Takes keys, each with whether it is at fault and why, and refuses the first that is.
    pub fn refuse_any<const N: usize>(self, keys: [(&'static str, bool, &str); N]) -> Result<()> {
        let fault = keys.into_iter().find(|(_, is_at_fault, _)| *is_at_fault);
        fault.map_or(Ok(()), |(key, _, problem)| Err(self.key(key).fault(problem)))
    }

    /// Points the library's refusal of a value at this place.
    pub fn blame<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|error| match error {
            Error::File { diagnostics } if diagnostics[0].line.is_some() => {
                Error::File { diagnostics }
            }
            error => self.fault(error),
        })
    }

    /// As [`Self::blame`], for a value that the scale has changed from what is written.
    pub fn blame_scaled<T>(self, result: Result<T>) -> Result<T> {
        match result {
            Err(error) if self.scale.factor != 1.0 => {
                Err(self.fault(format_args!("at a scale of {}, {error}", self.scale.factor)))
            }
            result => self.blame(result),
        }
    }

    /// Gives a sound definition the value that is here, if there is one, and has the library judge it.
    pub fn set<Definition, T>(
        self,
        definition: Definition,
        value: Option<T>,
        setter: fn(Definition, T) -> Definition,
        check: fn(&Definition) -> Result<()>,
    ) -> Result<Definition> {
        let definition = value.into_iter().fold(definition, setter);
        self.blame(check(&definition)).map(|()| definition)
    }

    pub fn number(self, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
        self.blame(check_number("the value", value, *range.start(), *range.end())).map(|()| value)
    }

    /// A size or a height in cells, which the scale leaves alone.
    pub fn cells(self, value: f32) -> Result<f32> {
        self.number(value, 0.0..=COORDINATE)
    }

    pub fn whole(self, value: u32, range: RangeInclusive<u32>) -> Result<u32> {
        if range.contains(&value) {
            return Ok(value);
        }
        let expected = format_args!("a whole number from {} to {}", range.start(), range.end());
        Err(self.fault(Error::invalid("the value", value, expected)))
    }

    pub fn vector(self, value: [f32; 3], limit: f32) -> Result<Vec3> {
        self.blame(check_vector("the value", value.into(), limit)).map(|()| value.into())
    }

    pub fn direction(self, value: [f32; 3]) -> Result<Vec3> {
        self.blame(check_direction("the value", value.into())).map(|()| value.into())
    }

    /// A number of entities, scaled.
    pub fn count(self, count: u32) -> Result<u32> {
        let count = self.scale.count(count);
        self.at_most("the count", count, ENTITIES as u64).map(|()| count as u32)
    }

    /// Refuses a scaled count that is over its limit.
    pub fn at_most(self, what: &'static str, count: u64, limit: u64) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        self.blame_scaled(Err(Error::invalid(what, count, format_args!("at most {limit}"))))
    }

    /// Lengths along X and along Y, scaled.
    pub fn size(self, size: [f32; 2]) -> Result<Vec2> {
        let size = Vec2::from(size) * self.scale.stretch();
        for length in size.to_array() {
            self.blame_scaled(check_number("the length", length, 0.0, 2.0 * COORDINATE))?;
        }
        Ok(size)
    }

    /// A place, scaled in the plane.
    pub fn point(self, point: [f32; 3]) -> Result<Vec3> {
        let point = Vec3::from(point) * self.scale.stretch().extend(1.0);
        self.blame_scaled(check_vector("the point", point, COORDINATE)).map(|()| point)
    }

    /// A place in the ground plane, scaled.
    pub fn level_point(self, point: [f32; 2]) -> Result<Vec2> {
        let point = Vec2::from(point) * self.scale.stretch();
        self.blame_scaled(check_point("the point", point)).map(|()| point)
    }
}

/// The names of a list's items, each of which has its own.
pub(super) struct Names<'a> {
    what: &'static str,
    indices: indexmap::IndexSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn new<'s>(
        what: &'static str,
        items: impl Iterator<Item = (&'a str, Site<'s>)>,
    ) -> Result<Self> {
        let mut indices = indexmap::IndexSet::new();
        for (name, site) in items {
            if !indices.insert(name) {
                let article = if what.starts_with('a') { "an" } else { "a" };
                let message = format_args!("there is already {article} {what} {}", quoted(name));
                return Err(site.key("name").fault(message));
            }
        }
        Ok(Self { what, indices })
    }

    pub fn all(&self) -> impl Iterator<Item = &'a str> {
        self.indices.iter().copied()
    }

    pub fn name(&self, index: usize) -> &'a str {
        self.indices[index]
    }

    pub fn find(&self, name: &str, site: Site<'_>) -> Result<usize> {
        self.indices.get_index_of(name).ok_or_else(|| {
            let known: Vec<_> = self.all().collect();
            let expected = if known.is_empty() {
                "the scenario has none".into()
            } else {
                expected_one_of(name, &known)
            };
            site.fault(format_args!("there is no {} {}; {expected}", self.what, quoted(name)))
        })
    }
}
