//! The table of a sweep's runs, or a search's.

use anyhow::Result;
use enfilade::SweepRow;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::records::for_spreadsheet;

pub type Record = Map<String, Value>;

/// The columns that follow a run's number and its values.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Record")]
pub struct Row(Record);

impl Row {
    pub fn of(row: &SweepRow) -> Self {
        Self::new(Some(row))
    }

    /// A line of the table.
    pub fn record(&self, run: usize, keys: &[&str], values: &[impl AsRef<str>]) -> Record {
        let mut record = Record::from_iter([("run".into(), run.into())]);
        record.extend(
            keys.iter().zip(values).map(|(&key, value)| (key.into(), value.as_ref().into())),
        );
        record.extend(self.0.clone());
        record
    }

    /// `None` if the cell is empty.
    pub fn number(&self, column: &str) -> Option<f64> {
        self.0.get(column)?.as_f64()
    }

    /// The columns that measure something.
    pub fn measures() -> Vec<String> {
        Self::default()
            .0
            .into_iter()
            .map(|(name, _)| name)
            .filter(|it| !["run_seed", "hash"].contains(&&**it))
            .collect()
    }

    /// With no row, it has only the columns' names.
    fn new(row: Option<&SweepRow>) -> Self {
        let stats = row.map(|row| row.stats).unwrap_or_default();
        let counts = stats.results().map(|(name, count)| (name, count.into()));
        let seconds = row.and_then(|row| row.flight_seconds);
        let rest = [
            ("flight_mean", seconds.map(|seconds| seconds.mean).into()),
            ("flight_p50", seconds.map(|seconds| seconds.p50).into()),
            ("flight_p99", seconds.map(|seconds| seconds.p99).into()),
            ("flight_max", seconds.map(|seconds| seconds.max).into()),
            ("hash", row.map(|row| row.hash.to_string()).into()),
            ("seconds", row.map(|row| row.seconds).into()),
            ("team_0", row.map(|row| row.survivors[0]).into()),
            ("team_1", row.map(|row| row.survivors[1]).into()),
            ("won", row.map(SweepRow::won).into()),
            ("lead", row.map(|row| row.lead).into()),
        ];
        let cells =
            [("run_seed", row.map(|row| row.seed).into())].into_iter().chain(counts).chain(rest);
        Self(cells.map(|(name, value)| (name.into(), value)).collect())
    }
}

/// A journal's row is sound only if it has every column, in order.
impl TryFrom<Record> for Row {
    type Error = &'static str;

    fn try_from(record: Record) -> Result<Self, Self::Error> {
        let is_whole = record.keys().eq(Self::default().0.keys());
        is_whole.then_some(Self(record)).ok_or("its columns are not the table's")
    }
}

impl Default for Row {
    fn default() -> Self {
        Self::new(None)
    }
}

pub fn csv(keys: &[&str], table: &[Record]) -> Result<String> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) if text.parse::<f64>().is_ok() => text.clone(),
        Value::String(text) => for_spreadsheet(text).into(),
        number => number.to_string(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let columns = Row::default().record(0, keys, keys);
    writer.write_record(columns.keys().map(|key| for_spreadsheet(key).into_owned()))?;
    table.iter().try_for_each(|record| writer.write_record(record.values().map(cell)))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}
