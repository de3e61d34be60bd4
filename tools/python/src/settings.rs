//! What a world is made from, and how it is run.

use std::path::PathBuf;

use enfilade::{EventMask, RunSettings, Scenario, Simd, WorldBuilder};
use pyo3::prelude::*;

use crate::error::{Result, invalid};

const MASKS: [(&str, EventMask); 8] = [
    ("launches", EventMask::LAUNCHES),
    ("phases", EventMask::PHASES),
    ("endings", EventMask::ENDINGS),
    ("pawns", EventMask::PAWNS),
    ("footing", EventMask::FOOTING),
    ("combat", EventMask::COMBAT),
    ("shots", EventMask::SHOTS),
    ("scenery", EventMask::STAGE),
];

pub fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|(known, _)| *known == name).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(known, _)| format!("`{known}`")).collect();
        invalid(what, format_args!("`{name}`"), format_args!("one of {}", names.join(", ")))
    })
}

pub fn event_mask(names: Option<&[String]>) -> Result<EventMask> {
    let Some(names) = names else { return Ok(EventMask::default()) };
    let add = |mask, name: &String| Ok(mask | choose("a kind of event", name, &MASKS)?);
    names.iter().try_fold(EventMask::NONE, add)
}

/// The settings that do not affect what happens, and so are not in a save.
#[derive(FromPyObject)]
pub struct Running {
    threads: Option<usize>,
    simd: String,
    event_mask: Option<Vec<String>>,
    timing: bool,
}

impl Running {
    fn choices(&self) -> Result<(Simd, EventMask)> {
        let simds = Vec::from_iter(Simd::ALL.iter().map(|&simd| (simd.name(), simd)));
        let simd = choose("simd", &self.simd, &simds)?;
        Ok((simd, event_mask(self.event_mask.as_deref())?))
    }

    pub fn builder(&self) -> Result<WorldBuilder> {
        let (simd, events) = self.choices()?;
        let builder = WorldBuilder::default().simd(simd).event_mask(events).timing(self.timing);
        Ok(with(builder, self.threads, WorldBuilder::threads))
    }

    pub fn run_settings(&self) -> Result<RunSettings> {
        let (simd, events) = self.choices()?;
        let settings = RunSettings::new().simd(simd).event_mask(events).timing(self.timing);
        Ok(with(settings, self.threads, RunSettings::threads))
    }
}

/// Calls a builder's method only if there is a value, so that the library's default stands.
pub fn with<B, T>(builder: B, value: Option<T>, set: impl FnOnce(B, T) -> B) -> B {
    match value {
        Some(value) => set(builder, value),
        None => builder,
    }
}

/// A scenario as Python describes it.
#[derive(FromPyObject)]
pub struct Source {
    builtin: Option<String>,
    path: PathBuf,
    scale: f64,
    overrides: Vec<(String, String)>,
    /// What the file held when a sweep began. It may be absent here, or have changed since.
    text: Option<String>,
}

impl Source {
    pub fn open(&self) -> Result<Scenario> {
        let scenario = match (&self.builtin, &self.text) {
            (Some(name), _) => Scenario::builtin(name)?,
            (None, None) => Scenario::load(&self.path)?,
            (None, Some(text)) => match Scenario::load(&self.path) {
                Ok(scenario) if scenario.text() == text => scenario,
                _ => Scenario::parse(&self.path.to_string_lossy(), text)?,
            },
        };
        let set = |scenario: Scenario, (key, value): &(String, String)| scenario.set(key, value);
        Ok(self.overrides.iter().try_fold(scenario, set)?.scale(self.scale)?)
    }
}

#[pyfunction]
pub fn scenario_text(path: PathBuf) -> Result<String> {
    Ok(Scenario::load(path)?.text().into())
}

#[pyfunction]
pub fn builtin_scenarios() -> Vec<&'static str> {
    Scenario::builtin_names().collect()
}
