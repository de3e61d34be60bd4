//! Changing a parsed file by dotted keys, as in `launchers.storm.keep=100`.

use super::parse::{self, DEPTH};
use super::tree::{Data, Key, Origin, ShortSpan, Value};
use crate::formats::text::{Source, Span, expected_one_of, quoted};
use crate::model::{Diagnostic, Error};

/// The most overrides, and the most text in them all. A save holds them, so they are input too.
const OVERRIDES: usize = 1024;
const BYTES: usize = 1 << 20;

pub(super) fn check_limits(source: &Source) -> Result<(), Error> {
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
pub(super) fn apply(root: &mut Value, key: &str, value: &str, span: Span) -> Result<(), String> {
    let span = ShortSpan::new(span);
    let parts: Vec<_> = key.split('.').map(str::trim).collect();
    if parts.len() > DEPTH || parts.contains(&"") {
        return Err(format!("expected a key of 1 to {DEPTH} parts with dots between them"));
    }
    let (last, parents) = parts.split_last().expect("a split has at least one part");
    let parent = parents.iter().try_fold(root, |at, part| child(at, part, span))?;
    match (value.trim(), &mut parent.data) {
        ("", Data::Table(table)) => (table.remove(last).then_some(()))
            .ok_or_else(|| format!("there is no key {} to remove", quoted(last))),
        ("", _) => Err("only a key of a table can be removed".into()),
        (value, _) => {
            *child(parent, last, span)? = parse_value(value, parts.len(), span)?;
            Ok(())
        }
    }
}

/// An item of a list, or a key of a table, which is added if it is not there.
fn child<'v>(parent: &'v mut Value, part: &str, span: ShortSpan) -> Result<&'v mut Value, String> {
    match &mut parent.data {
        Data::Table(table) => {
            let key = Key { name: part.into(), span };
            Ok(table.get_or_insert(&key, Value::table(Origin::Dotted, span)).0)
        }
        Data::List(items, _) => index_in(items, part).map(|index| &mut items[index]),
        _ => Err(format!("what comes before {} is neither a table nor a list", quoted(part))),
    }
}

fn index_in(list: &[Value], part: &str) -> Result<usize, String> {
    let names = || list.iter().map(|item| item.as_table()?.get("name")?.1.as_str());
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

/// A shell strips quotes, so what is not TOML is text, unless it looks meant to be TOML. So is what
/// looks like a date, which no key takes.
fn parse_value(text: &str, depth: usize, span: ShortSpan) -> Result<Value, String> {
    match parse::value(text, depth, span) {
        Err(fault) if text.starts_with(['[', '{', '"', '\'']) => Err(fault.message()),
        Err(_) | Ok(Value { data: Data::Date, .. }) => {
            Ok(Value { span, data: Data::Text(text.into()) })
        }
        Ok(value) => Ok(value),
    }
}
