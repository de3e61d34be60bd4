//! Catalog XML, from bytes to movers, units and messages.

mod effects;
mod errors;
mod fields;
mod layering;
mod mods;
mod saved_forms;
mod units;
mod warnings;

use enfilade::{Catalog, Diagnostic, Error, Mover, Overlay, Phase};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/catalogs");

const MARSH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/mods/Marsh.SC2Mod");

/// Layers files named `0.xml`, `1.xml` and so on, given what is inside each `<Catalog>`.
fn stack(bodies: &[&str]) -> Catalog {
    let files = bodies.iter().enumerate();
    let files: Vec<_> =
        files.map(|(n, body)| (format!("{n}.xml"), format!("<Catalog>{body}</Catalog>"))).collect();
    Catalog::parse(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))).unwrap()
}

/// A catalog with the one entry `M`, given what is inside it.
fn entry(body: &str) -> Catalog {
    stack(&[&format!(r#"<CMoverMissile id="M">{body}</CMoverMissile>"#)])
}

#[track_caller]
fn assert_mover(catalog: &Catalog, name: &str, phases: &[Phase], overlays: &[Overlay]) {
    let builder = phases.iter().cloned().fold(Mover::builder(name), |m, phase| m.phase(phase));
    let expected = overlays.iter().fold(builder, |m, overlay| m.overlay(*overlay)).build().unwrap();
    let movers = catalog.movers();
    assert_eq!(movers.get(movers.id(name).unwrap()), Some(&expected));
}

fn messages(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect()
}

#[track_caller]
fn refusal(result: enfilade::Result<Catalog>) -> Diagnostic {
    match result {
        Err(Error::File { mut diagnostics, .. }) => diagnostics.remove(0),
        other => panic!("expected a refusal, got {other:?}"),
    }
}
