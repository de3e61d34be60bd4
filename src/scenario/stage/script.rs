//! The `[[scripts]]` tables, and messages that point at the lines where scripts are written.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::model::limits::check_name;
use crate::model::{Diagnostic, Error, Result, Sensor, Trigger};
use crate::scenario::scene::Setting;
use crate::scenario::site::Site;
use crate::script::{NameKind, Script};
use crate::world::World;

/// A script for pawns to run. It has either `text` or `file`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Script"))]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct ScriptTable {
    /// What groups, orders and commands know it by.
    pub name: String,
    /// The script itself.
    text: Option<String>,
    /// The path of a file that holds it, relative to the scenario.
    file: Option<PathBuf>,
}

impl ScriptTable {
    pub fn compile(&self, setting: &Setting<'_>, site: Site<'_>) -> Result<Script> {
        site.key("name").blame(check_name("the length of the name", &self.name))?;
        let locate = |error| relocated(error, setting.folder, site);
        let script = match (&self.text, &self.file) {
            (Some(text), None) => Script::compile(&self.name, text),
            (None, Some(file)) => Script::compile(
                &self.name,
                &site.key("file").blame(setting.script_files.read(file))?,
            ),
            _ => return Err(site.fault("expected exactly one of `text` and `file`")),
        };
        let script = script.map_err(locate)?;
        let written = Written { script: &script, folder: setting.folder, site };
        written.check_names(NameKind::Node, setting.names.nodes.all())?;
        written.check_names(NameKind::Trigger, setting.names.triggers.all())?;
        written
            .check_names(NameKind::Mover, setting.movers.iter().map(|(_, mover)| mover.name()))?;
        Ok(script)
    }
}

/// A script with the place of its table.
#[derive(Clone, Copy)]
pub(in crate::scenario) struct Written<'a> {
    pub script: &'a Script,
    pub folder: &'a Path,
    pub site: Site<'a>,
}

impl Written<'_> {
    /// Refuses the names of one kind that are not among those known.
    pub fn check_names<'n>(
        self,
        kind: NameKind,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Result<()> {
        let checked = self.script.check_names(&[(kind, Vec::from_iter(known))]);
        checked.map_err(|error| relocated(error, self.folder, self.site))
    }

    /// An event that nothing in the scenario signals is only a warning, since a host can signal it.
    pub fn warnings(self, events: &[&str]) -> Vec<Diagnostic> {
        let own = self.script.warnings().into_iter();
        let mut warnings: Vec<_> = own.map(|own| relocate(own, self.folder, self.site)).collect();
        if let Err(Error::File { diagnostics }) =
            self.check_names(NameKind::Event, events.iter().copied())
        {
            warnings.extend(diagnostics);
        }
        warnings
    }
}

fn relocated(error: Error, folder: &Path, table: Site<'_>) -> Error {
    let Error::File { diagnostics } = error else { return error };
    Error::File {
        diagnostics: diagnostics.into_iter().map(|one| relocate(one, folder, table)).collect(),
    }
}

/// The compiler knows a script only by its name, and counts lines from the start of its text.
fn relocate(diagnostic: Diagnostic, folder: &Path, table: Site<'_>) -> Diagnostic {
    match table.node.get("file").and_then(|file| file.as_str()) {
        Some(file) => Diagnostic { file: folder.join(file).display().to_string(), ..diagnostic },
        None => table.key("text").node.relocate(&diagnostic),
    }
}

/// Adds or replaces a script. A world wants every trigger that it names to exist, so those that
/// come later have stand-ins meanwhile.
pub(in crate::scenario) fn load_script(script: &Script, world: &mut World) -> Result<()> {
    let mut stand_ins = Vec::new();
    for trigger in script.mentions(NameKind::Trigger) {
        if world.trigger(&trigger.name).is_err() {
            stand_ins.push(world.add_trigger(Trigger::new(&*trigger.name, Sensor::None))?);
        }
    }
    let added = world.add_script(script.clone());
    stand_ins.into_iter().try_for_each(|trigger| world.remove_trigger(trigger)).and(added)
}
