//! Changing a parsed file by dotted keys, as in `launchers.storm.keep=100`.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::formats::text::{Source, Span, expected_one_of, quoted};
use crate::model::{Diagnostic, Error};

/// The most parts in a key, which bounds recursion.
const KEY_PARTS: usize = 16;
/// The most overrides, and the most text in them all. A save holds them, so they are input too.
const OVERRIDES: usize = 1024;
const BYTES: usize = 1 << 20;

pub(super) fn check_bulk(source: &Source) -> Result<(), Error> {
    let bytes: usize = source.overrides().map(|(key, value, _)| key.len() + value.len()).sum();
    if source.overrides().count() <= OVERRIDES && bytes <= BYTES {
        return Ok(());
    }
    let message = format!("the overrides are beyond the limit of {OVERRIDES}, or of 1 MiB in all");
    Err(Diagnostic::of_file(source.name(), message).into())
}

/// Sets a key, or removes it if the value is empty. All that is added is marked as being at `span`.
///
/// In a list, a part of the key is an index from 0 or the `name` of an item.
pub(super) fn apply<'a>(
    root: &mut DeValue<'a>,
    key: &'a str,
    value: &'a str,
    span: &Span,
) -> Result<(), String> {
    let parts: Vec<_> = key.split('.').map(str::trim).collect();
    if parts.len() > KEY_PARTS || parts.contains(&"") {
        return Err(format!("expected a key of 1 to {KEY_PARTS} parts with dots between them"));
    }
    let (last, parents) = parts.split_last().expect("a split has at least one part");
    let parent = parents
        .iter()
        .try_fold(root, |at, part| Ok::<_, String>(child(at, part, span)?.get_mut()))?;
    match (value.trim(), parent) {
        ("", DeValue::Table(table)) => match table.remove(*last) {
            Some(_) => Ok(()),
            None => Err(format!("there is no key {} to remove", quoted(last))),
        },
        ("", _) => Err("only a key of a table can be removed".into()),
        (value, parent) => {
            *child(parent, last, span)? = placed(parse(value)?, span);
            Ok(())
        }
    }
}

/// An item of a list, or a key of a table, which is added if it is not there.
fn child<'v, 'a>(
    parent: &'v mut DeValue<'a>,
    part: &'a str,
    span: &Span,
) -> Result<&'v mut Spanned<DeValue<'a>>, String> {
    match parent {
        DeValue::Table(table) => {
            let empty = Spanned::new(span.clone(), DeValue::Table(DeTable::new()));
            Ok(table.entry(Spanned::new(span.clone(), part.into())).or_insert(empty))
        }
        DeValue::Array(list) => {
            let index = index_in(list, part)?;
            Ok(&mut list.as_mut()[index])
        }
        _ => Err(format!("what comes before {} is neither a table nor a list", quoted(part))),
    }
}

fn index_in(list: &[Spanned<DeValue<'_>>], part: &str) -> Result<usize, String> {
    let names = || list.iter().map(|item| item.get_ref().get("name")?.get_ref().as_str());
    let by_number = part.parse().ok().filter(|&index| index < list.len());
    names().position(|name| name == Some(part)).or(by_number).ok_or_else(|| {
        let names: Vec<_> = names().flatten().collect();
        let expected = if names.is_empty() {
            format!("expected an index below {}", list.len())
        } else {
            expected_one_of(part, &names)
        };
        format!("the list has no item {}; {expected}", quoted(part))
    })
}

/// A shell strips quotes, so what is not TOML is text, unless it looks meant to be TOML.
fn parse(value: &str) -> Result<DeValue<'_>, String> {
    match DeValue::parse(value) {
        Ok(parsed) => Ok(parsed.into_inner()),
        Err(error) if value.starts_with(['[', '{', '"', '\'']) => {
            Err(format!("this is not valid TOML: {}", error.message()))
        }
        Err(_) => Ok(DeValue::String(value.into())),
    }
}

fn placed<'a>(value: DeValue<'a>, span: &Span) -> Spanned<DeValue<'a>> {
    let inner = |value: Spanned<DeValue<'a>>| placed(value.into_inner(), span);
    let value = match value {
        DeValue::Array(list) => DeValue::Array(list.into_iter().map(inner).collect()),
        DeValue::Table(table) => {
            let entries = table.into_iter();
            let key = |key: Spanned<_>| Spanned::new(span.clone(), key.into_inner());
            DeValue::Table(entries.map(|(name, value)| (key(name), inner(value))).collect())
        }
        plain => plain,
    };
    Spanned::new(span.clone(), value)
}
