//! The movers that a command can name: those of its catalogs, over the built-in ones.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use enfilade::{Catalog, Diagnostic, Error, Mover, Movers, builtin_movers};

#[derive(Args)]
pub struct CatalogOptions {
    /// Catalog XML, a mod's folder or a mover file. Repeat it to layer several, in order
    #[arg(long = "catalog", value_name = "PATH")]
    catalogs: Vec<PathBuf>,
}

impl CatalogOptions {
    pub fn paths(&self) -> &[PathBuf] {
        &self.catalogs
    }

    /// Those that the paths lead to.
    pub fn files(&self) -> Vec<PathBuf> {
        Catalog::files(&self.catalogs)
    }

    /// Gives `None` if there are none.
    pub fn read(&self) -> Result<Option<Catalog>> {
        Ok((!self.catalogs.is_empty()).then(|| Catalog::load(&self.catalogs)).transpose()?)
    }

    pub fn load(&self) -> Result<MoverLibrary> {
        let catalog = self.read()?;
        let mut movers = catalog.as_ref().map(Catalog::movers).cloned().unwrap_or_default();
        // Any XML catalog, even an empty one, brings `MissileDefault`.
        let implied = Catalog::parse([("empty.xml", "<Catalog/>")])?.into_movers();
        for (_, mover) in implied.iter().chain(builtin_movers().iter()) {
            if let Err(Error::UnknownName { .. }) = movers.id(mover.name()) {
                movers.insert(mover.clone());
            }
        }
        Ok(MoverLibrary { catalog, movers })
    }
}

pub struct MoverLibrary {
    catalog: Option<Catalog>,
    movers: Movers,
}

impl MoverLibrary {
    pub fn all(&self) -> &Movers {
        &self.movers
    }

    /// The mover of this name, or `None` if its catalog has it wrong.
    pub fn find(&self, name: &str) -> Result<Option<&Mover>> {
        match self.movers.id(name) {
            Ok(id) => Ok(self.movers.get(id)),
            Err(Error::InvalidMover { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// The names that `which` picks from the catalogs, or the built-in ones if there are none.
    pub fn names(&self, which: fn(&Catalog) -> &[String]) -> Vec<String> {
        match &self.catalog {
            Some(catalog) => which(catalog).to_vec(),
            None => builtin_movers().iter().map(|(_, mover)| mover.name().into()).collect(),
        }
    }

    /// What is wrong with the mover of this name.
    pub fn errors_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Diagnostic> {
        let errors = self.catalog.iter().flat_map(Catalog::errors);
        errors.filter(move |error| error.mover.as_deref() == Some(name))
    }
}
