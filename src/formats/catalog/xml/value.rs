//! The value of one field.
//!
//! Each way to read one gives `None` for "not set", which cancels what a parent set. What has no
//! meaning is an error. What a shipped game could hold, but cannot be flown, is a warning.

use std::fmt::Display;

use glam::Vec3;

use super::element::{Field, parse_flag};
use super::reader::{Constants, Reader};
use crate::formats::text::{expected_one_of, quoted, same_word};
use crate::model::Varied;
use crate::model::limits::{MAGNITUDE, is_direction};

/// What the editor writes for an amount that is not set.
pub(super) const UNSET: f32 = -1.0;
/// What `MAX` stands for.
const MAX: f32 = 5760.0;

/// Why a value has no meaning.
pub(super) type Problem = String;
pub(super) type Parsed<T> = Result<Option<T>, Problem>;

/// A field's name, and how it is read into a record.
pub(super) type Rule<R> = (&'static str, fn(&mut R, &mut Value<'_, '_, '_>) -> Result<(), Problem>);

/// A table of [`Rule`]s, from lines of `"Name" => member = parser`, or
/// `"Name" => array[INDEX_NAMES] = parser`.
macro_rules! rules {
    ($($name:literal => $($member:ident).+ $([$names:ident])? = $parse:expr,)*) => {
        &[$(($name, |record, value| {
            let member = &mut record.$($member).+;
            $(let member = value.pick(member, &$names)?;)?
            value.store(member, $parse)
        }),)*]
    };
}
pub(super) use rules;

pub(super) struct Value<'v, 'a, 's> {
    field: &'v Field<'v>,
    reader: &'v mut Reader<'a, 's>,
    /// The names of the parts that the value turned out to have, to tell them from unknown ones.
    part_names: &'static [&'static str],
}

/// Reads a field into a record by the rule with its name.
pub(super) fn apply<R>(
    rules: &[Rule<R>],
    record: &mut R,
    field: &Field<'_>,
    reader: &mut Reader<'_, '_>,
) {
    if reader.has_given_up() {
        return;
    }
    let Some((name, rule)) = rules.iter().find(|(name, _)| field.is(name)) else {
        return reader.ignore(field, rules.iter().map(|(name, _)| *name));
    };
    let mut value = Value { field, reader, part_names: &[] };
    let outcome = rule(record, &mut value);
    let known = value.part_names;
    if let Err(problem) = outcome {
        return reader.fail(field.span.clone(), format_args!("`{name}`: {problem}"));
    }
    for part in field.parts().filter(|part| !known.iter().any(|name| part.is(name))) {
        reader.ignore(&part, known.iter().copied().chain(["value"]));
    }
}

impl<'v> Value<'v, '_, '_> {
    pub(super) fn store<T>(
        &mut self,
        member: &mut Option<T>,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Result<(), Problem> {
        *member = if self.field.is_removed() { None } else { parse(self)? };
        Ok(())
    }

    /// The member of an array that the field's `index` picks, by name or by number.
    pub(super) fn pick<'m, T, const N: usize>(
        &self,
        members: &'m mut [Option<T>; N],
        names: &[&str; N],
    ) -> Result<&'m mut Option<T>, Problem> {
        let position = match self.field.attribute("index").map(|index| index.text) {
            None => (members.iter().position(Option::is_none))
                .ok_or("it has no index, and the array is full")?,
            Some(index) => (names.iter().position(|name| same_word(name, index)))
                .or(index.parse().ok().filter(|&number| number < names.len()))
                .ok_or_else(|| {
                    format!("unknown index {}; {}", quoted(index), expected_one_of(index, names))
                })?,
        };
        Ok(&mut members[position])
    }

    pub(super) fn warn(&mut self, message: impl Display) {
        let message = format_args!("`{}`: {message}", self.field.name);
        self.reader.warn(self.field.span.clone(), message);
    }

    pub(super) fn text(&mut self) -> Parsed<&'v str> {
        Ok(Some(self.field.text).filter(|text| !text.is_empty()))
    }

    pub(super) fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        let Some(word) = self.text()? else { return Ok(None) };
        let word = self.resolve(word)?;
        let choice = choices.iter().find(|(name, _)| same_word(name, word));
        choice.map(|&(_, choice)| Some(choice)).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            format!("unknown value {}; {}", quoted(word), expected_one_of(word, &names))
        })
    }

    pub(super) fn flag(&mut self) -> Parsed<bool> {
        let Some(word) = self.text()? else { return Ok(None) };
        let word = self.resolve(word)?;
        parse_flag(word).map(Some).ok_or_else(|| format!("found {}; expected 0 or 1", quoted(word)))
    }

    /// Any one number.
    pub(super) fn number(&mut self) -> Parsed<f32> {
        self.numbers(&["value"]).map(|[number]| number)
    }

    /// One number that cannot be negative.
    pub(super) fn amount(&mut self) -> Parsed<f32> {
        self.amount_unless(UNSET)
    }

    /// As [`Self::amount`], for a field with its own mark for "not set".
    pub(super) fn amount_unless(&mut self, unset: f32) -> Parsed<f32> {
        let number = self.number()?;
        Ok(self.not_negative(number, unset))
    }

    /// `base,range`, where the base may be negative.
    pub(super) fn varied(&mut self) -> Parsed<Varied> {
        let [base, range] = self.numbers(&["Base", "Range"])?;
        let range = self.not_negative(range, UNSET);
        Ok(base.or(range.and(Some(0.0))).map(|base| Varied::new(base, range.unwrap_or(0.0))))
    }

    /// `base,range`, where the base cannot be negative.
    pub(super) fn varied_amount(&mut self) -> Parsed<Varied> {
        Ok(self.varied()?.filter(|varied| self.not_negative(Some(varied.base), UNSET).is_some()))
    }

    pub(super) fn direction(&mut self) -> Parsed<Vec3> {
        let components = self.numbers(&["X", "Y", "Z"])?;
        if components == [None; 3] {
            return Ok(None);
        }
        let vector = Vec3::from(components.map(|component| component.unwrap_or(0.0)));
        if !is_direction(vector) {
            self.warn("a vector of zero has no direction, so it counts as not set");
        }
        Ok(Some(vector).filter(|&vector| is_direction(vector)))
    }

    /// Drops a negative number, with a warning unless it is the mark for "not set".
    pub(super) fn not_negative(&mut self, number: Option<f32>, unset: f32) -> Option<f32> {
        if let Some(number) = number.filter(|&n| n < 0.0 && n != unset && n != UNSET) {
            self.warn(format_args!("{number} is negative, so it counts as not set"));
        }
        number.filter(|&number| number >= 0.0)
    }

    /// Brings a number within `limit` either way, with a warning if it was not.
    pub(super) fn within(&mut self, number: f32, limit: f32) -> f32 {
        if number.abs() <= limit {
            return number;
        }
        let nearest = limit.copysign(number);
        self.warn(format_args!("{number} is out of range, so it counts as {nearest}"));
        nearest
    }

    /// Up to `N` numbers, written as a list or as parts with these names.
    pub(super) fn numbers<const N: usize>(
        &mut self,
        names: &'static [&'static str; N],
    ) -> Result<[Option<f32>; N], Problem> {
        self.numbers_or_max(names, false)
    }

    /// As [`Self::numbers`], for turning: `MAX` is a number, and one alone stands for every axis.
    pub(super) fn axes(&mut self) -> Result<[Option<f32>; 3], Problem> {
        let axes = self.numbers_or_max(&["Yaw", "Pitch", "Roll"], true)?;
        let text = self.resolve(self.field.text)?;
        match items(text).count() {
            1 if !text.is_empty() => Ok(axes.map(|axis| axis.or(axes[0]))),
            2 => Err(format!("found {}; expected MAX, one number or three{POINT}", quoted(text))),
            _ => Ok(axes),
        }
    }

    fn numbers_or_max<const N: usize>(
        &mut self,
        names: &'static [&'static str; N],
        allow_max: bool,
    ) -> Result<[Option<f32>; N], Problem> {
        self.part_names = names;
        let text = self.resolve(self.field.text)?;
        if items(text).nth(N).is_some() {
            let expected = if N == 1 { "one number".into() } else { names.join(",") };
            return Err(format!("found {}; expected {expected}{POINT}", quoted(text)));
        }
        let mut numbers = [None; N];
        let named = self.field.parts().filter_map(|part| {
            names.iter().position(|name| part.is(name)).map(|position| (position, part.text))
        });
        for (position, item) in items(text).enumerate().chain(named) {
            numbers[position] = match self.resolve(item)? {
                "" => None,
                item if allow_max && item.eq_ignore_ascii_case("MAX") => Some(MAX),
                item => Some(parse_number(item)?),
            };
        }
        Ok(numbers)
    }
}

impl<'a> Value<'_, 'a, '_> {
    fn resolve<'t>(&self, text: &'t str) -> Result<&'t str, Problem>
    where
        'a: 't,
    {
        resolve(text, self.reader.constants)
    }
}

/// The text that a `$constant` stands for. Any other text stands for itself.
pub(super) fn resolve<'t>(mut text: &'t str, constants: &'t Constants) -> Result<&'t str, Problem> {
    const LONGEST_CHAIN: usize = 16;
    // One constant can be used many times, so the file's size is no bound on the work.
    const LONGEST_VALUE: usize = 1_000;
    for _ in 0..LONGEST_CHAIN {
        if text.len() > LONGEST_VALUE {
            return Err(format!("the value is longer than {LONGEST_VALUE} bytes"));
        }
        if text.contains("##") {
            let text = quoted(text);
            return Err(format!("{text} holds a token, which is not expanded; write its value"));
        }
        if !text.starts_with('$') || text.contains(',') {
            return Ok(text);
        }
        text = constants.get(text).ok_or_else(|| {
            format!("the constant {} is not defined; load its file first", quoted(text))
        })?;
    }
    Err(format!("the constant {} is defined by itself", quoted(text)))
}

const POINT: &str = " (a comma parts numbers; decimals take a point)";

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.strip_suffix(',').unwrap_or(list).split(',').map(str::trim)
}

pub(super) fn parse_number(text: &str) -> Result<f32, Problem> {
    let expected = match text.parse::<f32>() {
        Ok(number) if number.abs() <= MAGNITUDE => return Ok(number),
        Ok(_) => format!("a number from -{MAGNITUDE} to {MAGNITUDE}"),
        Err(_) if text.contains('(') => "a number, as expressions are not worked out".into(),
        Err(_) if text.contains(',') => format!("one number{POINT}"),
        Err(_) => "a number".into(),
    };
    Err(format!("found {}; expected {expected}", quoted(text)))
}
