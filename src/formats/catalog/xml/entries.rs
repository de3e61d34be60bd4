//! What each entry starts from: the class defaults, a parent, or its own earlier self.

use std::collections::HashMap;

use indexmap::IndexMap;
use roxmltree::Node;

use super::document;
use super::element::{attribute, fields, is_flagged, is_named, tag_span};
use super::entry::{Entry, MISSILE_DEFAULT};
use super::reader::{Constants, Reader};
use crate::formats::catalog::definition::Definition;
use crate::formats::catalog::report::Report;
use crate::formats::text::{Source, quoted};
use crate::model::limits::NAME_BYTES;
use crate::model::{Result, nearest_name};

/// The entries of every catalog read so far.
#[derive(Default)]
pub(crate) struct Entries<'s> {
    class_defaults: Layered<'s>,
    by_id: IndexMap<String, Layered<'s>>,
    constants: Constants,
}

#[derive(Default)]
struct Layered<'s> {
    entry: Entry<'s>,
    parent: Option<String>,
    broken: bool,
}

/// A `<CMoverMissile>` of the file being read.
#[derive(Clone, Copy)]
struct Element<'a> {
    node: Node<'a, 'a>,
    id: Option<&'a str>,
    parent: Option<&'a str>,
}

impl<'a> Element<'a> {
    fn new(node: Node<'a, 'a>) -> Self {
        let text = |name| attribute(node, name).map(|field| field.text);
        Self { node, id: text("id"), parent: text("parent") }
    }

    /// Whether it appends no phase, and so makes sense only on top of something.
    fn only_patches(self) -> bool {
        let mut phases = fields(self.node).filter(|field| field.is("MotionPhases"));
        phases.all(|phase| phase.attribute("index").is_some())
    }
}

/// The first element of the file with each id.
type FirstWithId<'a> = HashMap<&'a str, usize>;

impl<'s> Entries<'s> {
    /// Lays a catalog over the earlier ones, and gives each mover that it defines or patches.
    pub(in crate::formats::catalog) fn read(
        &mut self,
        source: &'s Source,
        report: &mut Report,
    ) -> Result<Vec<(String, Definition<'s>)>> {
        let text = document::parsable_text(source);
        let document = document::parse(source, &text)?;
        let named = |name| document.root_element().children().filter(move |n| is_named(*n, name));
        self.constants.extend(named("const").filter_map(|node| {
            Some((attribute(node, "id")?.text.into(), attribute(node, "value")?.text.into()))
        }));

        let elements: Vec<_> = named("CMoverMissile").map(Element::new).collect();
        let ids = elements.iter().enumerate().rev();
        let first: FirstWithId<'_> = ids.filter_map(|(index, e)| Some((e.id?, index))).collect();
        let mut definitions = Vec::new();
        for index in self.parents_first(&elements, &first) {
            let element = elements[index];
            if let Some(id) = element.id.filter(|id| first[id] != index && id.len() <= NAME_BYTES) {
                let message = "the file already has an entry with this id, which this one patches";
                let span = tag_span(element.node);
                report.warnings.add(|| source.diagnostic(span, message).about(Some(id)));
            }
            let definition = self.add(element, &first, source, report);
            definitions.extend(definition.map(|definition| (index, definition)));
        }
        definitions.sort_by_key(|(index, _)| *index);
        Ok(definitions.into_iter().map(|(_, definition)| definition).collect())
    }

    /// The elements in file order, except that a parent which is only defined further down comes
    /// before its first child. Of a cycle, one member has to come before its parent.
    fn parents_first(&self, elements: &[Element<'_>], first: &FirstWithId<'_>) -> Vec<usize> {
        let mut placed = vec![false; elements.len()];
        let mut order = Vec::with_capacity(elements.len());
        for start in 0..elements.len() {
            let children = order.len();
            let mut next = Some(start);
            while let Some(index) = next.filter(|&index| !placed[index]) {
                placed[index] = true;
                order.push(index);
                let parent = elements[index].parent.filter(|id| !self.by_id.contains_key(*id));
                next = parent.and_then(|id| first.get(id).copied());
            }
            order[children..].reverse();
        }
        order
    }

    fn add(
        &mut self,
        element: Element<'_>,
        first: &FirstWithId<'_>,
        source: &'s Source,
        report: &mut Report,
    ) -> Option<(String, Definition<'s>)> {
        let span = tag_span(element.node);
        let mover = element.id.filter(|id| id.len() <= NAME_BYTES);
        let mut reader =
            Reader { source, constants: &self.constants, report, mover, problem: None };
        if element.id != mover {
            reader.fail(span, format_args!("the `id` is longer than {NAME_BYTES} bytes"));
            return None;
        }
        if mover.is_none() && !is_flagged(element.node, "default") {
            reader.fail(span, "the entry has no `id`");
            return None;
        }

        let mut entry = self.start(element, first, &mut reader).unwrap_or_else(|problem| {
            let parent = attribute(element.node, "parent");
            reader.fail(parent.map_or(span.clone(), |parent| parent.span), problem);
            Entry::default()
        });
        if reader.problem.is_none() {
            entry.merge(element.node, &mut reader);
        }
        let broken = reader.problem.is_some();
        let Some(id) = mover else {
            self.class_defaults = Layered { entry, parent: None, broken };
            return None;
        };
        let definition = match reader.problem.take() {
            Some(problem) => Definition::Broken(problem),
            None => entry.define(id, span, &mut reader),
        };
        let layered = self.by_id.entry(id.into()).or_default();
        let parent = element.parent.map(Into::into).or(layered.parent.take());
        *layered = Layered { entry, parent, broken };
        Some((id.into(), definition))
    }

    /// What an element is laid over.
    fn start(
        &self,
        element: Element<'_>,
        first: &FirstWithId<'_>,
        reader: &mut Reader<'_, 's>,
    ) -> Result<Entry<'s>, String> {
        if let Some(earlier) = element.id.and_then(|id| self.by_id.get(id)) {
            let is_new = |id: &&str| ![earlier.parent.as_deref(), element.id].contains(&Some(id));
            if element.parent.filter(is_new).is_none() {
                let entry = earlier.sound().ok_or("the entry that it patches has an error")?;
                return Ok(entry.clone());
            }
            let message = "it names a new parent, so it starts over from that and patches nothing";
            reader.warn(tag_span(element.node), message);
        }
        let Some(parent) = element.parent else {
            if element.id == Some(MISSILE_DEFAULT) && element.only_patches() {
                return Ok(Entry::missile_default());
            }
            let defaults = self.class_defaults.sound().ok_or("the class defaults have an error")?;
            return Ok(defaults.inherited());
        };
        let name = quoted(parent);
        match self.by_id.get(parent) {
            Some(found) => (found.sound().map(Entry::inherited))
                .ok_or_else(|| format!("its parent {name} has an error")),
            None if first.contains_key(parent) => {
                Err(format!("its parent {name} is part of a cycle of parents"))
            }
            None if parent == MISSILE_DEFAULT => Ok(Entry::missile_default()),
            None => Err(format!(
                "its parent {name} is not defined; load the XML file that defines it first{}",
                self.hint(parent, reader.report)
            )),
        }
    }

    /// Suggests a parent. The search is long, so only the first few errors get one.
    fn hint(&self, parent: &str, report: &Report) -> String {
        const HINTS: usize = 20;
        const SEARCHED: usize = 2_000;
        const TYPED_WRONG: usize = 2;
        const LONGEST: usize = 64;
        if report.errors.len() >= HINTS || parent.len() > LONGEST {
            return String::new();
        }
        let ids = self.by_id.keys().map(String::as_str).chain([MISSILE_DEFAULT]);
        let alike = ids.filter(|id| id.len().abs_diff(parent.len()) <= TYPED_WRONG).take(SEARCHED);
        nearest_name(parent, alike)
            .map_or_else(String::new, |id| format!(", or did you mean `{id}`?"))
    }
}

impl<'s> Layered<'s> {
    fn sound(&self) -> Option<&Entry<'s>> {
        (!self.broken).then_some(&self.entry)
    }
}
