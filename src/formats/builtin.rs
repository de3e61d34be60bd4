//! The movers and the unit types that come with the library.

use super::catalog::{Catalog, missile_default};
use super::text::Source;
use crate::model::Movers;

const MOVERS: &str = include_str!("../../fixtures/movers.toml");
const UNITS: &str = include_str!("../../fixtures/units.toml");

/// Thirteen movers that between them use every feature: `Rocket`, `Bolt`, `Viper`, `Corkscrew`,
/// `Swarm`, `Mortar`, `Howitzer`, `Leap`, `Drifter`, `Falcon`, `Cruise`, `Sentinel` and `Grapple`.
pub fn builtin_movers() -> Movers {
    catalog().into_movers()
}

impl Catalog {
    /// The [built-in movers](builtin_movers), and the built-in unit types.
    pub fn builtin() -> Self {
        let files = [("movers.toml", MOVERS), (BUILTIN_UNITS, UNITS)];
        Self::parse(files).expect("a test reads the same text")
    }
}

/// Adds `MissileDefault` and each built-in mover whose name is free. They come last, so that a new one changes no
/// other's id.
pub(crate) fn with_builtin_movers(mut movers: Movers) -> Movers {
    let builtin = builtin_movers();
    for mover in [&missile_default()].into_iter().chain(builtin.iter().map(|(_, mover)| mover)) {
        if !movers.has_name(mover.name()) {
            movers.insert(mover.clone());
        }
    }
    movers
}

/// What messages and saves call the tables that are built in.
pub(crate) const BUILTIN_UNITS: &str = "the built-in unit types";

pub(crate) fn builtin_units() -> Source {
    Source::new(BUILTIN_UNITS, UNITS).expect("a test reads the same text")
}

fn catalog() -> Catalog {
    Catalog::parse([("movers.toml", MOVERS)]).expect("a test reads the same text")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_built_in_movers_have_no_errors_and_no_warnings() {
        let catalog = super::catalog();
        assert_eq!((catalog.errors(), catalog.warnings()), (&[][..], &[][..]));
        assert_eq!(catalog.movers().len(), 13);
    }
}
