//! Reads the recording out of a page of `--html`, sharing no code with what wrote it.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::inflate::decompress_to_vec_zlib;
use serde_json::Value;

use crate::{number, parse};

pub struct Page(pub Value);

/// What a page has of one entity.
#[derive(Debug, Default, PartialEq)]
pub struct Life {
    /// By tick: each column's number, or its label.
    pub rows: BTreeMap<u64, Vec<Value>>,
    /// How it ended, and how far through its last tick.
    pub ending: Option<(Value, f64)>,
}

impl Page {
    pub fn read(html: &str) -> Self {
        let (_, rest) = html.split_once(r#"id="recording">"#).unwrap();
        Self(parse(rest.split_once("</script>").unwrap().0))
    }

    pub fn table(&self, name: &str) -> &Value {
        list(&self.0["tables"]).iter().find(|table| table["name"] == name).unwrap()
    }

    pub fn column(&self, table: &str, name: &str) -> usize {
        list(&self.table(table)["columns"]).iter().position(|it| it["name"] == name).unwrap()
    }

    /// By id.
    pub fn lives(&self, name: &str) -> BTreeMap<String, Life> {
        let (table, mut lives) = (self.table(name), BTreeMap::new());
        for chunk in list(&table["strata"]).iter().flat_map(|stratum| list(&stratum["chunks"])) {
            let start = chunk[0].as_u64().unwrap() * self.0["chunkTicks"].as_u64().unwrap();
            read_chunk(&unpack(&chunk[1]), table, start, &mut lives);
        }
        lives
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn label(labels: &Value, number: i64) -> Value {
    if number == 0 { Value::Null } else { labels[number as usize - 1].clone() }
}

fn unpack(text: &Value) -> Vec<i64> {
    let compressed = BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap();
    let bytes = decompress_to_vec_zlib(&compressed).unwrap();
    let number = |digits: &[u8]| {
        let bits = digits.iter().rev().fold(0, |bits, digit| bits * 128 + i64::from(digit % 128));
        if bits % 2 == 0 { bits / 2 } else { -(bits + 1) / 2 }
    };
    bytes.split_inclusive(|&byte| byte < 128).map(number).collect()
}

fn read_chunk(mut numbers: &[i64], table: &Value, start: u64, lives: &mut BTreeMap<String, Life>) {
    let mut take = |count: usize| numbers.split_off(..count).unwrap();
    let count = take(1)[0] as usize;
    let [gaps, generations, firsts, lengths, endings, fractions] = [count; 6].map(&mut take);
    let mut tracks: Vec<_> = lengths.iter().map(|&rows| vec![vec![]; rows as usize]).collect();
    for column in list(&table["columns"]) {
        let ([orders, values], steps) = ([count; 2].map(&mut take), number(&column["steps"]));
        for (index, rows) in tracks.iter_mut().enumerate() {
            let (order, mut series) = (orders[index] as usize, vec![values[index]; rows.len()]);
            if order > 0 {
                series[1..].copy_from_slice(take(rows.len() - 1));
            }
            for from in (1..=order).rev() {
                (from..series.len()).for_each(|at| series[at] += series[at - 1]);
            }
            for (row, value) in rows.iter_mut().zip(series) {
                let labels = &column["labels"];
                row.push(if steps > 0.0 {
                    (value as f64 / steps).into()
                } else {
                    label(labels, value)
                });
            }
        }
    }
    assert!(numbers.is_empty());
    let mut slot = 0;
    for (index, rows) in tracks.into_iter().enumerate() {
        slot += gaps[index];
        let life = lives.entry(format!("{slot}v{}", generations[index])).or_default();
        life.rows.extend((start + firsts[index] as u64..).zip(rows));
        let how = label(&table["endings"], endings[index]);
        life.ending = (!how.is_null()).then(|| (how, fractions[index] as f64 / 64.0));
    }
}
