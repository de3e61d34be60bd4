//! Checking a scenario's values, with errors that point at them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use super::ranges::{check_count, check_number, check_point, check_vector};
use super::scale::Scale;
use crate::formats::Node;
use crate::limits::{COORDINATE, ENTITIES, MAGNITUDE, NAME_BYTES};
use crate::{Diagnostic, Error, Result, Unit, Vine};

/// A value in the file, or the table that would hold it if it were written.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    pub node: Node<'a>,
    key: &'a str,
    pub scale: Scale,
}

impl<'a> Location<'a> {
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

    /// Compiles each item of the list that is here.
    pub fn each<Table, T>(
        self,
        read: &[Table],
        mut compile: impl FnMut(&Table, Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.items(read).map(|(table, loc)| compile(table, loc)).collect()
    }

    pub fn fault(self, message: impl Display) -> Error {
        self.diagnostic(message).into()
    }

    pub fn diagnostic(self, message: impl Display) -> Diagnostic {
        self.node.diagnostic(format_args!("`{}`: {message}", self.key))
    }

    /// Takes keys, each with whether it is at fault and why, and refuses the first that is.
    pub fn refuse_any(self, keys: &[(&'static str, bool, &str)]) -> Result<()> {
        let fault = keys.iter().find(|(_, is_at_fault, _)| *is_at_fault);
        fault.map_or(Ok(()), |(key, _, problem)| Err(self.key(key).fault(problem)))
    }

    /// Points the library's refusal of a value at this place.
    pub fn blame<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|error| match error {
            Error::File { ref diagnostics, .. } if diagnostics[0].line.is_some() => error,
            error => self.fault(error),
        })
    }

    /// As [`Self::blame`], for a value that the scale has changed from what is written.
    pub fn blame_scaled<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.scaled_fault(error))
    }

    fn scaled_fault(self, error: Error) -> Error {
        match self.scale.factor() {
            1.0 => self.fault(error),
            factor => self.fault(format_args!("at a scale of {factor}, {error}")),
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
        self.blame(check_number("the value", value, range)).map(|()| value)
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
        let direction = self.vector(value, MAGNITUDE)?;
        if Vine::new(Vec3::ZERO, direction).validate().is_ok() {
            return Ok(direction);
        }
        Err(self.fault(Error::invalid("the value", direction, "a direction, which cannot be zero")))
    }

    pub fn name(self, name: &str) -> Result<()> {
        self.blame(check_count("the length of the name", name.len(), 1..=NAME_BYTES, " bytes"))
    }

    pub fn team(self, team: Option<u8>) -> Result<Option<u8>> {
        let mut unit = Unit::at(Vec3::ZERO);
        unit.team = team;
        self.blame(unit.validate()).map(|()| team)
    }

    pub fn health(self, health: Option<f32>) -> Result<Option<f32>> {
        let mut unit = Unit::at(Vec3::ZERO);
        unit.health = health;
        self.blame(unit.validate()).map(|()| health)
    }

    /// A number of entities, scaled.
    pub fn count(self, count: u32) -> Result<u32> {
        let count = self.scale.count(count);
        self.at_most("the count", count, ENTITIES).map(|()| count as u32)
    }

    /// Refuses a scaled count that is over its limit.
    pub fn at_most(self, what: &'static str, count: u64, limit: usize) -> Result<()> {
        if count <= limit as u64 { Ok(()) } else { Err(self.too_many(what, count, limit)) }
    }

    pub fn too_many(self, what: &'static str, count: u64, limit: usize) -> Error {
        self.scaled_fault(Error::invalid(what, count, format_args!("at most {limit}")))
    }

    /// Lengths along X and along Y, scaled.
    pub fn size(self, size: [f32; 2]) -> Result<Vec2> {
        let size = Vec2::from(size) * self.scale.stretch();
        for length in size.to_array() {
            self.blame_scaled(check_number("the length", length, 0.0..=2.0 * COORDINATE))?;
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
