//! `enfilade new`.

use anyhow::Result;
use clap::Args;
use enfilade::Scenario;

use super::run::DEFAULT_SCENE;
use crate::output::print;

/// Print a commented scenario to start from
#[derive(Args)]
pub struct New {
    /// The built-in scene to print
    #[arg(default_value = DEFAULT_SCENE)]
    scene: String,
    /// Print the JSON Schema of scenarios instead, for an editor
    #[arg(long, conflicts_with = "scene")]
    schema: bool,
    /// Print the names of the built-in scenes instead
    #[arg(long, conflicts_with_all = ["scene", "schema"])]
    list: bool,
}

impl New {
    pub fn run(self) -> Result<()> {
        if self.schema {
            return print(Scenario::json_schema());
        }
        if self.list {
            return print(
                Scenario::builtin_names().flat_map(|name| [name, "\n"]).collect::<String>(),
            );
        }
        print(Scenario::builtin(&self.scene)?.text())
    }
}
