//! The movers that come with the library.

use super::Catalog;
use crate::model::Movers;

const MOVERS: &str = include_str!("../../fixtures/movers.toml");

/// Thirteen movers that between them use every feature: `Rocket`, `Bolt`, `Viper`, `Corkscrew`,
/// `Swarm`, `Mortar`, `Howitzer`, `Leap`, `Drifter`, `Falcon`, `Cruise`, `Sentinel` and `Grapple`.
pub fn builtin_movers() -> Movers {
    catalog().into_movers()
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
