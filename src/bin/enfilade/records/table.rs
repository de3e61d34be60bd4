//! A file of rows, as CSV or JSON Lines.

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::output::OutputFile;

#[derive(Clone)]
pub struct Destination {
    pub path: PathBuf,
    is_csv: bool,
}

impl Destination {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("csv") => Ok(Self { path: text.into(), is_csv: true }),
            Some("jsonl" | "ndjson") => Ok(Self { path: text.into(), is_csv: false }),
            _ => Err("expected a name that ends in .csv or .jsonl"),
        }
    }
}

pub enum Table {
    Csv(Box<csv::Writer<OutputFile>>),
    JsonLines(OutputFile),
}

impl Table {
    pub fn create<Row: Default + Serialize>(destination: &Destination) -> Result<Self> {
        let file = OutputFile::create(&destination.path)?;
        if !destination.is_csv {
            return Ok(Self::JsonLines(file));
        }
        // The writer's own header comes with the first row, and there may be none.
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        let sample = serde_json::to_value(Row::default())?;
        writer.write_record(sample.as_object().into_iter().flat_map(serde_json::Map::keys))?;
        Ok(Self::Csv(Box::new(writer)))
    }

    /// A user's name for something.
    pub fn text<'a>(&self, name: &'a str) -> Cow<'a, str> {
        if matches!(self, Self::Csv(_)) { for_spreadsheet(name) } else { name.into() }
    }

    pub fn write(&mut self, row: &impl Serialize) -> Result<()> {
        match self {
            Self::Csv(writer) => writer.serialize(row)?,
            Self::JsonLines(file) => {
                serde_json::to_writer(&mut *file, row)?;
                file.write_all(b"\n")?;
            }
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        match self {
            Self::Csv(writer) => writer.into_inner().map_err(|error| error.into_error())?.commit(),
            Self::JsonLines(file) => file.commit(),
        }
    }
}

/// An apostrophe keeps a spreadsheet from running a user's text.
pub fn for_spreadsheet(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
