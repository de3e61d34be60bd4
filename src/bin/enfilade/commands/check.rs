//! `enfilade check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use enfilade::{
    Catalog, Diagnostic, Error, Replay, SaveFault, Scenario, Script, Simulation, World,
};
use serde::{Serialize, Serializer};

use crate::messages::{self, Reported};
use crate::output::{print, print_json, printable};
use crate::summary::counted;
use crate::{stored, trials};

/// Find the errors in catalogs, mover files, scenarios, scripts, saves and replays
#[derive(Args)]
pub struct Check {
    /// Catalogs, mods' folders and mover files are layered in order. Each scenario, .script file, save and
    /// replay is checked alone
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object in place of the messages
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    movers: usize,
    unit_types: usize,
    scenarios: usize,
    scripts: usize,
    /// What each sound save or replay is.
    stored: Vec<Stored>,
    #[serde(skip)]
    has_only_stored: bool,
    #[serde(serialize_with = "as_rows")]
    errors: Vec<Diagnostic>,
    #[serde(serialize_with = "as_rows")]
    warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Stored {
    file: String,
    kind: &'static str,
    /// Of a replay, these are of its start.
    tick: u64,
    hash: String,
    /// Whether it was written under this release's rules, and so its hash could be checked.
    hashes_verified: bool,
    units: usize,
    missiles: usize,
    last_tick: u64,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let mut report = Report { has_only_stored: true, ..Report::default() };
        let mut catalogs = Vec::new();
        for file in &self.files {
            if stored::is_stored(file) {
                report.add_stored(file);
                continue;
            }
            report.has_only_stored = false;
            if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("script")) {
                report.scripts += 1;
                let script = report.unless_broken(Script::load(file))?;
                report.warnings.extend(script.iter().flat_map(Script::warnings));
                continue;
            }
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
        // Scenarios may share a catalog or a script.
        for list in [&mut report.errors, &mut report.warnings] {
            let mut seen = HashSet::new();
            list.retain(|diagnostic| seen.insert(diagnostic.to_string()));
        }
        if self.json { print_json(&report) } else { report.show() }?;
        if report.errors.is_empty() { Ok(()) } else { Err(Reported.into()) }
    }
}

/// Loads a save, or the start of a replay.
fn describe(file: &Path, bytes: &[u8]) -> enfilade::Result<Stored> {
    let stored = |kind, tick, last_tick, hashes_verified, world: &World| Stored {
        file: file.display().to_string(),
        kind,
        tick,
        hash: world.state_hash().to_string(),
        hashes_verified,
        units: world.unit_count(),
        missiles: world.missile_count(),
        last_tick,
    };
    match Replay::from_bytes(bytes) {
        Err(Error::Save(SaveFault::WrongKind { .. })) => {
            let run = Simulation::load(bytes, World::builder())?;
            let is_verified = run.hash_was_verified() == Some(true);
            Ok(stored("save", run.tick(), run.last_tick(), is_verified, run.world()))
        }
        replay => {
            let playback = replay?.play(World::builder())?;
            let (last_tick, is_verified) =
                (playback.replay().last_tick(), playback.replay().is_verifiable());
            Ok(stored("replay", playback.tick(), last_tick, is_verified, playback.world()))
        }
    }
}

/// What does not load as TOML gets its message from the catalog reader. So does a pipe, which can
/// be read only once.
fn as_scenario(file: &Path) -> Option<Scenario> {
    let is_xml = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
    let scenario = (file.is_file() && !is_xml).then(|| Scenario::load(file))?.ok()?;
    (!scenario.is_mover_file()).then_some(scenario)
}

impl Report {
    fn add(&mut self, checked: enfilade::Result<Catalog>) -> Result<()> {
        if let Some(catalog) = self.unless_broken(checked)? {
            self.movers = catalog.names_in_last_file().len();
            self.errors.extend_from_slice(catalog.errors());
            self.warnings.extend_from_slice(catalog.warnings());
            self.warnings.extend(trials::warnings(&catalog)?);
            let units = self.unless_broken(catalog.unit_types())?.unwrap_or_default();
            self.unit_types = units.types.len();
            self.errors.extend(units.errors);
            self.warnings.extend(units.warnings);
        }
        Ok(())
    }

    fn add_stored(&mut self, file: &Path) {
        match stored::read(file).and_then(|bytes| Ok(describe(file, &bytes)?)) {
            Ok(stored) => self.stored.push(stored),
            Err(error) => self.errors.push(Diagnostic::of_file(file.display(), error.root_cause())),
        }
    }

    /// Gives what was read, or else notes its errors.
    fn unless_broken<T>(&mut self, read: enfilade::Result<T>) -> Result<Option<T>> {
        match read {
            Err(Error::File { diagnostics, .. }) => {
                self.errors.extend(diagnostics);
                Ok(None)
            }
            read => Ok(Some(read?)),
        }
    }

    fn show(&self) -> Result<()> {
        messages::warnings(&self.warnings);
        messages::errors(&self.errors);
        for Stored { file, kind, tick, hash, hashes_verified, units, missiles, last_tick } in
            &self.stored
        {
            let (units, missiles) = (counted(*units, "unit"), counted(*missiles, "missile"));
            let file = printable(file);
            let verdict =
                if *hashes_verified { "verified" } else { "not verified (earlier rules)" };
            print(format_args!(
                "{file}: a {kind} at tick {tick} of {last_tick}, with {units}, {missiles} and the hash {hash}, {verdict}\n"
            ))?;
        }
        let has_only_scripts = self.scripts > 0 && self.scenarios + self.movers == 0;
        let counts = [
            (self.scenarios > 0, self.scenarios, "scenario"),
            (self.scripts > 0, self.scripts, "script"),
            (!has_only_scripts && !self.has_only_stored, self.movers, "mover"),
            (self.unit_types > 0, self.unit_types, "unit type"),
            (true, self.errors.len(), "error"),
            (true, self.warnings.len(), "warning"),
        ];
        let shown = counts.into_iter().filter(|&(is_shown, ..)| is_shown);
        let counts: Vec<_> = shown.map(|(_, count, noun)| counted(count, noun)).collect();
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
