//! A sweep's table.

use std::collections::BTreeMap;

use anyhow::Result;
use enfilade::{Sweep, SweepRow};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::overrides::Varied;
use crate::records::for_spreadsheet;

type Record = Map<String, Value>;

/// The columns that follow a run's number and its values.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Record")]
pub struct Row(Record);

impl Row {
    pub fn of(row: &SweepRow) -> Self {
        Self::new(Some(row))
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

fn record<'a>(
    run: usize,
    values: impl Iterator<Item = (&'a Varied, &'a str)>,
    row: &Row,
) -> Record {
    let mut record = Record::from_iter([("run".into(), run.into())]);
    record.extend(values.map(|(varied, value)| (varied.key.clone(), value.into())));
    record.extend(row.0.clone());
    record
}

/// In the order of the runs.
pub fn table(varied: &[Varied], sweep: &Sweep, rows: &BTreeMap<usize, Row>) -> Vec<Record> {
    rows.iter().map(|(&run, row)| record(run, varied.iter().zip(sweep.values(run)), row)).collect()
}

pub fn csv(varied: &[Varied], table: &[Record]) -> Result<String> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) if text.parse::<f64>().is_ok() => text.clone(),
        Value::String(text) => for_spreadsheet(text).into(),
        number => number.to_string(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let columns = record(0, varied.iter().map(|varied| (varied, "")), &Row::default());
    writer.write_record(columns.keys().map(|key| for_spreadsheet(key).into_owned()))?;
    table.iter().try_for_each(|record| writer.write_record(record.values().map(cell)))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}
