//! The project's own format for movers.

use std::collections::HashSet;
use std::fmt;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::definition::{Definition, Location, Locations, check_count};
use super::report::Report;
use crate::formats::text::{Source, quoted};
use crate::formats::toml_file::{Document, Node, write_section};
use crate::lanes::DefaultFloatMode;
use crate::model::limits::NAME_BYTES;
use crate::model::mover::{Part, Unchecked};
use crate::model::{Diagnostic, Error, Mover, Movers, Result};

pub(super) const VERSION: u32 = 1;
/// The lists that a file can have beside its movers, as a scenario can.
pub(crate) const TABLE_LISTS: [&str; 3] = ["munitions", "weapons", "unit_types"];

/// The keys at the top of a mover file. Their values are read apart, so each mover fails alone.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopLevel {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "movers")]
    _movers: Option<IgnoredAny>,
    #[serde(rename = "munitions")]
    _munitions: Option<Vec<IgnoredAny>>,
    #[serde(rename = "weapons")]
    _weapons: Option<Vec<IgnoredAny>>,
    #[serde(rename = "unit_types")]
    _unit_types: Option<Vec<IgnoredAny>>,
}

/// The list of movers in a file that must be no scenario.
pub(super) fn movers_of(document: &Document) -> Result<Option<Node<'_>>> {
    document.root().read::<TopLevel>().map_err(|error| *error)?;
    Ok(document.root().get("movers"))
}

/// Reads a list of `[[movers]]`.
pub(super) fn read<'s>(
    source: &'s Source,
    list: Node<'_>,
    report: &mut Report,
) -> Result<Vec<(String, Definition<'s>)>> {
    if !list.is_list() {
        return Err(list.diagnostic("`movers` is not a list; start each with `[[movers]]`").into());
    }
    check_count(source, list.items().count())?;
    let mut seen = HashSet::new();
    let mut definitions = Vec::new();
    for node in list.items() {
        let name = node.get("name").and_then(Node::as_str);
        let name = name.filter(|name| (1..=NAME_BYTES).contains(&name.len()));
        let mover = match node.get("name") {
            Some(at) if name.is_some_and(|name| !seen.insert(name)) => {
                Err(Box::new(at.diagnostic("the file already has a mover of this name")))
            }
            _ => read_mover(node),
        };
        let definition = match mover {
            Ok(mover) => Definition::Sound(mover, locations(source, node)),
            Err(error) => Definition::Broken(report.fail(error.about(name))),
        };
        definitions.extend(name.map(|name| (name.to_owned(), definition)));
    }
    Ok(definitions)
}

fn read_mover(node: Node<'_>) -> Result<Mover, Box<Diagnostic>> {
    node.read::<Unchecked>()?.into_builder().validate().map_err(|fault| {
        let part = match fault.part {
            Part::Whole => None,
            Part::Phase(index) => items(node, "phases").nth(index),
            Part::Overlay(index) => items(node, "overlays").nth(index),
        };
        let part = part.unwrap_or(node);
        Box::new(part.get(fault.field).unwrap_or(part).diagnostic(fault))
    })
}

fn items<'a>(mover: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> {
    mover.get(key).into_iter().flat_map(Node::items)
}

fn locations<'s>(source: &'s Source, mover: Node<'_>) -> Locations<'s> {
    let location = |node: Node<'_>| Location { source, span: node.span() };
    Locations {
        whole: location(mover),
        phases: items(mover, "phases").map(location).collect(),
        overlays: items(mover, "overlays").map(location).collect(),
    }
}

impl Movers {
    /// The text of a mover file, which reads back as the same movers in the same order.
    ///
    /// ```
    /// use enfilade::{Catalog, Mover, Movers, Phase};
    ///
    /// let dart = Mover::builder("Dart").phase(Phase::guidance().speed(12.5)).build()?;
    /// let movers = Movers::from([dart]);
    /// let text = movers.to_toml();
    /// assert!(text.contains("speed = 12.5"));
    /// assert_eq!(Catalog::parse([("darts.toml", text.as_str())])?.movers(), &movers);
    /// # Ok::<(), enfilade::Error>(())
    /// ```
    pub fn to_toml(&self) -> String {
        let _mode = DefaultFloatMode::enter();
        let mut text = format!("version = {VERSION}\n");
        self.iter()
            .try_for_each(|(_, mover)| write_mover(&mut text, mover))
            .expect("every part of a mover is a TOML table");
        text
    }
}

impl Movers {
    /// Overrides a key of one mover by its dotted path in a mover file, such as `movers.Rocket.phases.0.speed`. The
    /// value is as for [`Scenario::set`](crate::Scenario::set).
    ///
    /// # Errors
    ///
    /// If the path leads nowhere, or the mover would not be valid. It then stays as it was.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        let parts = Vec::from_iter(key.splitn(4, '.').map(str::trim));
        let (["movers", name, _, ..], false) = (&parts[..], parts.get(2) == Some(&"name")) else {
            let expected = "a mover's, as in `movers.Rocket.phases.0.speed`, and not its name";
            return Err(Error::invalid("the key", quoted(key), expected));
        };
        let alone = Self::from_iter(self.get(self.id(name)?).cloned());
        let source = Source::new(&format!("the mover {}", quoted(name)), &alone.to_toml())?;
        let mut document = Document::parse(&source, VERSION)?;
        document.set(key, value)?;
        for node in items(document.root(), "movers") {
            self.insert(read_mover(node).map_err(|error| *error)?);
        }
        Ok(())
    }
}

fn write_mover(out: &mut String, mover: &Mover) -> fmt::Result {
    #[derive(Serialize)]
    struct Head<'a> {
        name: &'a str,
    }
    write_section(out, "movers", "name", &Head { name: mover.name() })?;
    for phase in mover.phases() {
        // A phase inherits the scales that its list leaves off, so an empty one says nothing.
        let mut keys = toml::Table::try_from(phase).map_err(|_| fmt::Error)?;
        keys.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
        write_section(out, "movers.phases", "driver", &keys)?;
    }
    for overlay in mover.overlays() {
        write_section(out, "movers.overlays", "kind", overlay)?;
    }
    Ok(())
}
