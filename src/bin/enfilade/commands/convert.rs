//! `enfilade convert`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use enfilade::Catalog;

use crate::messages::{self, BadUsage};
use crate::output::{self, Kind, Output, print_or_write};
use crate::summary::counted;

/// Print catalogs' movers, weapons and units as one file in TOML
#[derive(Args)]
pub struct Convert {
    /// Catalogs and mods' folders, layered in order
    #[arg(value_name = "PATH", required = true)]
    files: Vec<PathBuf>,
    /// Write to a file in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out the movers and units that have errors, instead of failing
    #[arg(long)]
    skip_broken: bool,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        if let Some(path) = &self.output {
            output::check(
                &Catalog::files(&self.files),
                [Output::new("--output", path, Kind::MoverFile)],
            )?;
            let is_named_xml = Kind::of_name(path) == Some(Kind::Xml);
            ensure!(!is_named_xml, BadUsage("a mover file is TOML, and would not load as .xml"));
        }
        let catalog = Catalog::load(&self.files)?;
        let units = catalog.unit_types()?;
        let errors = &[catalog.errors(), &units.errors].concat();
        messages::warnings(&units.warnings);
        if self.skip_broken {
            messages::warnings(errors);
        } else if !errors.is_empty() {
            messages::errors(errors);
            let errors = counted(errors.len(), "error");
            bail!("nothing was converted because of {errors}; --skip-broken converts the rest");
        }
        print_or_write(&catalog.to_toml()?, self.output.as_deref())
    }
}
