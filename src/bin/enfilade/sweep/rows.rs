//! A sweep's table.

use std::collections::BTreeMap;

use anyhow::Result;
use enfilade::{Sweep, SweepRow};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::arguments::Varied;
use crate::records::for_spreadsheet;

/// The columns that follow a run's number and its values.
#[derive(Default, Serialize, Deserialize)]
pub struct Row {
    run_seed: u64,
    launched: u64,
    arrived: u64,
    landed: u64,
    expired: u64,
    hit: u64,
    intercepted: u64,
    docked: u64,
    removed: u64,
    deaths: u64,
    flight_mean: Option<f64>,
    flight_p50: Option<f64>,
    flight_p99: Option<f64>,
    flight_max: Option<f64>,
    hash: String,
}

impl Row {
    pub fn of(&SweepRow { seed, stats, flight_seconds, hash, .. }: &SweepRow) -> Self {
        Self {
            run_seed: seed,
            launched: stats.launched,
            arrived: stats.arrived,
            landed: stats.landed,
            expired: stats.expired,
            hit: stats.hit,
            intercepted: stats.intercepted,
            docked: stats.docked,
            removed: stats.removed,
            deaths: stats.deaths,
            flight_mean: flight_seconds.map(|seconds| seconds.mean),
            flight_p50: flight_seconds.map(|seconds| seconds.p50),
            flight_p99: flight_seconds.map(|seconds| seconds.p99),
            flight_max: flight_seconds.map(|seconds| seconds.max),
            hash: hash.to_string(),
        }
    }
}

type Record = Map<String, Value>;

fn record<'a>(
    run: usize,
    values: impl Iterator<Item = (&'a Varied, &'a str)>,
    row: &Row,
) -> Record {
    let mut record = Record::from_iter([("run".into(), run.into())]);
    record.extend(values.map(|(varied, value)| (varied.key.clone(), value.into())));
    if let Ok(Value::Object(outcomes)) = serde_json::to_value(row) {
        record.extend(outcomes);
    }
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
