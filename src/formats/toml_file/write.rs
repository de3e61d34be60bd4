//! TOML laid out as a person would write it.
//!
//! The toml crate's own writer gives each small table a header, and widens an `f32` to 17 digits.

use std::fmt::{self, Write};

use serde::Serialize;
use toml::{Table, Value};
use toml_writer::TomlWrite;

/// Writes a struct, whose floats are `f32`, as a `[[header]]` section led by `first_key`.
///
/// All that is nested is written inline. An empty list is kept, since it can cancel one that is inherited.
pub(crate) fn write_section(
    out: &mut String,
    header: &str,
    first_key: &str,
    data: &impl Serialize,
) -> fmt::Result {
    let table = Table::try_from(data).map_err(|_| fmt::Error)?;
    writeln!(out, "\n[[{header}]]")?;
    let others = table.iter().filter(|(key, _)| *key != first_key);
    for (key, value) in table.get_key_value(first_key).into_iter().chain(others) {
        write_entry(out, key, value)?;
        out.push('\n');
    }
    Ok(())
}

fn write_entry(out: &mut String, key: &str, value: &Value) -> fmt::Result {
    out.key(key)?;
    out.push_str(" = ");
    write_value(out, value)
}

fn write_value(out: &mut String, value: &Value) -> fmt::Result {
    match value {
        Value::Float(number) => write_f32(out, *number as f32),
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                write_value(out, item)?;
            }
            out.write_char(']')
        }
        Value::Table(table) => {
            out.push('{');
            for (index, (key, value)) in table.iter().enumerate() {
                out.push_str(if index == 0 { " " } else { ", " });
                write_entry(out, key, value)?;
            }
            out.write_str(" }")
        }
        Value::String(text) => out.value(text.as_str()),
        Value::Integer(number) => out.value(number),
        Value::Boolean(flag) => out.value(flag),
        Value::Datetime(date) => write!(out, "{date}"),
    }
}

fn write_f32(out: &mut String, number: f32) -> fmt::Result {
    let shortest = number.to_string();
    // A reader rounds twice, by way of `f64`, which leads a very few short forms astray. And `-0`
    // would be read as an integer, without its sign.
    let read_back = shortest.parse::<f64>().is_ok_and(|wide| wide as f32 == number);
    if read_back && shortest != "-0" {
        out.write_str(&shortest)
    } else {
        out.value(f64::from(number))
    }
}
