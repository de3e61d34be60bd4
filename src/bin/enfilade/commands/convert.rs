//! `enfilade convert`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use enfilade::{Catalog, Movers};

use crate::messages::{self, BadUsage};
use crate::output::{self, Kind, Output, print_or_write};
use crate::summary::counted;

/// Print catalog XML as a mover file in TOML
#[derive(Args)]
pub struct Convert {
    /// Catalogs, layered in order. Every mover of every one is converted
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write to a file in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out the movers that have errors, instead of failing
    #[arg(long)]
    skip_broken: bool,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        if let Some(path) = &self.output {
            output::check(&self.files, [Output::new("--output", path, Kind::MoverFile)])?;
            let is_named_xml = Kind::of_name(path) == Some(Kind::Xml);
            ensure!(!is_named_xml, BadUsage("a mover file is TOML, and would not load as .xml"));
        }
        let catalog = Catalog::load(&self.files)?;
        let errors = catalog.errors();
        if self.skip_broken {
            messages::warnings(errors);
        } else if !errors.is_empty() {
            messages::errors(errors);
            let errors = counted(errors.len(), "error");
            bail!("nothing was converted because of {errors}; --skip-broken converts the rest");
        }
        // By name, which leaves out a `MissileDefault` that the files only imply.
        let all = catalog.movers();
        let defined = catalog.names().iter().filter_map(|name| all.get(all.id(name).ok()?));
        print_or_write(&defined.cloned().collect::<Movers>().to_toml(), self.output.as_deref())
    }
}
