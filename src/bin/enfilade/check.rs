//! `enfilade check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use enfilade::{Catalog, Diagnostic, Error, Scenario};
use serde::{Serialize, Serializer};

use crate::messages::{self, Reported};
use crate::output::{print, print_json};
use crate::summary::counted;

/// Find the errors in catalogs, mover files and scenarios
#[derive(Args)]
pub struct Check {
    /// Catalogs and mover files are layered in order. Each scenario is checked alone
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object in place of the messages
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    movers: usize,
    scenarios: usize,
    #[serde(serialize_with = "as_rows")]
    errors: Vec<Diagnostic>,
    #[serde(serialize_with = "as_rows")]
    warnings: Vec<Diagnostic>,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let mut report = Report::default();
        let mut catalogs = Vec::new();
        for file in &self.files {
            match as_scenario(file) {
                Some(scenario) => {
                    report.scenarios += 1;
                    report.add(scenario.check())?;
                }
                None => catalogs.push(file),
            }
        }
        if !catalogs.is_empty() {
            report.add(Catalog::load(catalogs))?;
        }
        // Scenarios may share a catalog.
        for list in [&mut report.errors, &mut report.warnings] {
            let mut seen = HashSet::new();
            list.retain(|diagnostic| seen.insert(diagnostic.to_string()));
        }
        if self.json { print_json(&report) } else { report.show() }?;
        if report.errors.is_empty() { Ok(()) } else { Err(Reported.into()) }
    }
}

/// What does not load as TOML gets its message from the catalog reader. So does a pipe, which can
/// be read only once.
fn as_scenario(file: &Path) -> Option<Scenario> {
    let scenario = file.is_file().then(|| Scenario::load(file))?.ok()?;
    (!scenario.has_only_movers()).then_some(scenario)
}

impl Report {
    fn add(&mut self, checked: enfilade::Result<Catalog>) -> Result<()> {
        match checked {
            Ok(catalog) => {
                self.movers = catalog.last_file_names().len();
                self.errors.extend_from_slice(catalog.errors());
                self.warnings.extend_from_slice(catalog.warnings());
            }
            Err(Error::File { diagnostics, .. }) => self.errors.extend(diagnostics),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn show(&self) -> Result<()> {
        messages::warnings(&self.warnings);
        messages::errors(&self.errors);
        let counts = [
            (self.scenarios, "scenario"),
            (self.movers, "mover"),
            (self.errors.len(), "error"),
            (self.warnings.len(), "warning"),
        ];
        let shown = counts.into_iter().skip(usize::from(self.scenarios == 0));
        let counts: Vec<_> = shown.map(|(count, noun)| counted(count, noun)).collect();
        print(format_args!("{}\n", counts.join(", ")))
    }
}

fn as_rows<S: Serializer>(diagnostics: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(diagnostics.iter().map(|diagnostic| {
        let Diagnostic { file, line, column, mover, message, .. } = diagnostic;
        serde_json::json!({
            "file": file, "line": line, "column": column, "mover": mover, "message": message
        })
    }))
}
