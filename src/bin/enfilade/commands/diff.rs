//! `enfilade diff`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use enfilade::Difference;
use serde_json::json;

use crate::messages::Reported;
use crate::output::{print, print_json, printable};
use crate::stored;

/// Name the first tick, entities and fields at which two saves or two replays differ
#[derive(Args)]
pub struct Diff {
    /// A save or a replay
    a: PathBuf,
    /// Another of the same kind
    b: PathBuf,
    /// Print one JSON object in place of the list
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub fn run(self) -> Result<()> {
        let (a, b) = (stored::read(&self.a)?, stored::read(&self.b)?);
        let found = enfilade::diff(&a, &b);
        let is_a_at_fault = found.is_err() && enfilade::diff(&a, &a).is_err();
        let differences = stored::blame(if is_a_at_fault { &self.a } else { &self.b }, found)?;
        if self.json {
            let rows: Vec<_> = differences.iter().map(row).collect();
            print_json(&json!({ "same": rows.is_empty(), "differences": rows }))?;
        } else if differences.is_empty() {
            print(format_args!("{} and {} are the same\n", self.a.display(), self.b.display()))?;
        } else {
            let lines =
                differences.iter().map(|difference| printable(&difference.to_string()) + "\n");
            print(lines.collect::<String>())?;
        }
        if differences.is_empty() { Ok(()) } else { Err(Reported.into()) }
    }
}

fn row(Difference { tick, entity, field, values: [a, b], .. }: &Difference) -> serde_json::Value {
    json!({ "tick": tick, "entity": entity, "field": field, "a": a, "b": b })
}
