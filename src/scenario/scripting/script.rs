//! The `[[scripts]]` tables, and messages that point at the lines where scripts are written.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::Deserialize;

use crate::scenario::read::{Context, Location};
use crate::{Diagnostic, Error, NameKind, Result, Script, Sensor, Trigger, World};

/// A script for pawns to run. It has either `text` or `file`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Script"))]
#[serde(deny_unknown_fields)]
pub(crate) struct ScriptTable {
    /// What groups, orders and commands know it by.
    pub name: String,
    /// The script itself.
    text: Option<String>,
    /// The path of a file that holds it, relative to the scenario.
    file: Option<PathBuf>,
}

impl ScriptTable {
    pub fn compile(&self, context: &Context<'_>, loc: Location<'_>) -> Result<Script> {
        loc.key("name").name(&self.name)?;
        let locate = |error| relocated(error, context.folder, loc);
        let script = match (&self.text, &self.file) {
            (Some(text), None) => Script::compile(&self.name, text),
            (None, Some(file)) => Script::compile(
                &self.name,
                &loc.key("file").blame(context.script_files.read(file))?,
            ),
            _ => return Err(loc.fault("expected exactly one of `text` and `file`")),
        };
        let script = script.map_err(locate)?;
        let located = LocatedScript { script: &script, folder: context.folder, loc };
        for (kind, names) in
            [(NameKind::Node, &context.names.nodes), (NameKind::Trigger, &context.names.triggers)]
        {
            located.check_names(kind, |name| names.contains(name), names.all())?;
        }
        let movers = context.world.movers();
        let names = movers.iter().map(|(_, mover)| mover.name());
        located.check_names(NameKind::Mover, |name| movers.id(name).is_ok(), names)?;
        Ok(script)
    }
}

/// A script with the place of its table.
#[derive(Clone, Copy)]
pub(crate) struct LocatedScript<'a> {
    pub script: &'a Script,
    pub folder: &'a Path,
    pub loc: Location<'a>,
}

impl LocatedScript<'_> {
    /// Refuses the names of one kind that are not known. The list is gone through only for suggestions.
    pub fn check_names<'n>(
        self,
        kind: NameKind,
        is_known: impl Fn(&str) -> bool,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Result<()> {
        if self.script.names(kind).all(is_known) {
            return Ok(());
        }
        let checked = self.script.check_names(&[(kind, Vec::from_iter(known))]);
        checked.map_err(|error| relocated(error, self.folder, self.loc))
    }

    /// An event that nothing in the scenario signals is only a warning, since a host can signal it.
    pub fn warnings(self, events: &IndexSet<&str>) -> Vec<Diagnostic> {
        let own = self.script.warnings().into_iter();
        let mut warnings: Vec<_> = own.map(|own| relocate(own, self.folder, self.loc)).collect();
        if let Err(Error::File { diagnostics, .. }) = self.check_names(
            NameKind::Event,
            |event| events.contains(event),
            events.iter().copied(),
        ) {
            warnings.extend(diagnostics);
        }
        warnings
    }
}

fn relocated(mut error: Error, folder: &Path, table: Location<'_>) -> Error {
    if let Error::File { diagnostics, .. } = &mut error {
        *diagnostics = diagnostics.drain(..).map(|one| relocate(one, folder, table)).collect();
    }
    error
}

/// The compiler knows a script only by its name, and counts lines from the start of its text.
fn relocate(diagnostic: Diagnostic, folder: &Path, table: Location<'_>) -> Diagnostic {
    match table.node.get("file").and_then(|file| file.as_str()) {
        Some(file) => Diagnostic { file: folder.join(file).display().to_string(), ..diagnostic },
        None => table.key("text").node.relocate(&diagnostic),
    }
}

/// Adds or replaces a script. A world wants every trigger that it names to exist, so those that
/// come later have stand-ins meanwhile.
pub(crate) fn load_script(script: &Script, world: &mut World) -> Result<()> {
    let mut stand_ins = Vec::new();
    for trigger in script.names(NameKind::Trigger) {
        if world.trigger(trigger).is_err() {
            stand_ins.push(world.add_trigger(Trigger::new(trigger, Sensor::None))?);
        }
    }
    let added = world.add_script(script.clone());
    stand_ins.into_iter().try_for_each(|trigger| world.remove_trigger(trigger)).and(added)
}
