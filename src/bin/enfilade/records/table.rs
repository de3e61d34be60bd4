//! A file of rows, as CSV or JSON Lines.

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::output::{Kind, Output, OutputFile};

#[derive(Clone)]
pub struct Destination {
    path: PathBuf,
    kind: Kind,
}

impl Destination {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match Kind::of_name(Path::new(text)) {
            Some(kind @ (Kind::Csv | Kind::JsonLines)) => Ok(Self { path: text.into(), kind }),
            _ => Err("expected a name that ends in .csv or .jsonl"),
        }
    }

    pub fn output(&self, flag: &'static str) -> Output {
        Output::new(flag, &self.path, self.kind)
    }
}

pub enum Table {
    Csv(Box<csv::Writer<OutputFile>>),
    JsonLines(OutputFile),
}

impl Table {
    pub fn create<Row: Default + Serialize>(destination: &Destination) -> Result<Self> {
        let file = OutputFile::create(&destination.path)?;
        if destination.kind == Kind::JsonLines {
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
