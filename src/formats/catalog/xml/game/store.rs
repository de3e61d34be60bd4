//! The entries of a stack of catalogs, each as the elements that are layered to make it.
//!
//! An entry is never copied. It is the top of a list of elements, whose tail it shares with its parent.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Display;

use indexmap::IndexMap;
use roxmltree::Node;

use crate::formats::catalog::xml::element::{attribute, is_flagged, is_named, tag_span};
use crate::formats::catalog::xml::reader::Constants;
use crate::formats::text::{Source, Span, quoted};
use crate::model::Diagnostic;
use crate::model::limits::NAME_BYTES;

/// The most elements that make an entry, its parents' included.
const DEPTH: usize = 64;
/// The most fields and effects that a translation reads. A short entry can inherit a long one, so the size of the
/// files is no bound on that.
const WORK: usize = 20_000_000;

/// Each has its own ids, and a class whose defaults all its other classes take.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Family {
    Unit,
    Weapon,
    Effect,
    Turret,
}

impl Family {
    fn of(class: &str) -> Option<Self> {
        let is_of = |family: &Self| match family {
            Self::Unit => ["cunit", "cunithero"].contains(&class),
            _ => class.starts_with(family.base_class()),
        };
        [Self::Unit, Self::Weapon, Self::Effect, Self::Turret].into_iter().find(is_of)
    }

    fn base_class(self) -> &'static str {
        match self {
            Self::Unit => "cunit",
            Self::Weapon => "cweapon",
            Self::Effect => "ceffect",
            Self::Turret => "cturret",
        }
    }

    pub fn noun(self) -> &'static str {
        &self.base_class()[1..]
    }
}

/// Why an entry cannot be used.
#[derive(Clone)]
pub(super) struct Fault {
    pub diagnostic: Box<Diagnostic>,
    /// The parent that it lacks, if that is only because the game's own files were not loaded.
    pub unloaded_parent: Option<String>,
}

pub(super) type Read<T> = Result<T, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub source: &'a Source,
    pub node: Node<'a, 'a>,
}

struct Layer<'a> {
    element: Element<'a>,
    below: Option<usize>,
    depth: usize,
}

/// The top layers of an entry's family's defaults, of its class's, and of its own and its parents' elements.
type Tops = [Option<usize>; 3];

pub(super) struct Entry<'a> {
    pub family: Family,
    pub id: &'a str,
    /// In lower case.
    pub class: String,
    /// Whether it is only for others to inherit from.
    pub is_template: bool,
    /// Its latest element.
    pub element: Element<'a>,
    parent: Option<&'a str>,
    tops: Read<Tops>,
}

impl Entry<'_> {
    pub fn fault_at(&self, source: &Source, span: Span, message: impl Display) -> Fault {
        let message = format_args!("{} {}: {message}", self.family.noun(), quoted(self.id));
        Fault { diagnostic: source.diagnostic(span, message).into(), unloaded_parent: None }
    }

    pub fn fault(&self, message: impl Display) -> Fault {
        self.fault_at(self.element.source, tag_span(self.element.node), message)
    }
}

#[derive(Default)]
pub(super) struct Store<'a> {
    layers: Vec<Layer<'a>>,
    class_defaults: HashMap<String, usize>,
    entries: [IndexMap<&'a str, Entry<'a>>; 4],
    pub constants: Constants,
    /// Elements that make no entry.
    pub strays: Vec<Diagnostic>,
    work: Cell<usize>,
}

impl<'a> Store<'a> {
    /// Takes the root of each file, in order. A parent may come after its child.
    pub fn new(roots: impl Iterator<Item = Element<'a>>) -> Self {
        let (mut store, mut elements) = (Self::default(), Vec::new());
        for Element { source, node } in roots {
            for node in node.children().filter(Node::is_element) {
                let family = Family::of(&class_of(node));
                elements.extend(family.map(|family| (family, Element { source, node })));
                let constant = text(node, "id").zip(text(node, "value"));
                let constant = constant.filter(|_| is_named(node, "const"));
                store.constants.extend(constant.map(|(id, value)| (id.into(), value.into())));
            }
        }
        let ids = elements.iter().enumerate().rev();
        let first: HashMap<_, _> = ids
            .filter_map(|(index, (family, it))| Some(((*family, text(it.node, "id")?), index)))
            .collect();
        let mut is_placed = vec![false; elements.len()];
        for start in 0..elements.len() {
            let (mut line, mut next) = (Vec::new(), Some(start));
            while let Some(index) = next.filter(|&index| !is_placed[index]) {
                is_placed[index] = true;
                let (family, element) = elements[index];
                let parent = text(element.node, "parent");
                next = parent.and_then(|id| first.get(&(family, id)).copied());
                line.push((family, element, next.is_some()));
            }
            for (family, element, has_parent) in line.into_iter().rev() {
                store.add(family, element, has_parent);
            }
        }
        store
    }

    pub fn get(&self, family: Family, id: &str) -> Option<&Entry<'a>> {
        self.entries[family as usize].get(id)
    }

    pub fn all(&self, family: Family) -> impl Iterator<Item = &Entry<'a>> {
        self.entries[family as usize].values()
    }

    /// Those that make an entry, the latest last, each with whether it is a class's defaults.
    pub fn elements(&self, entry: &Entry<'a>) -> Read<Vec<(Element<'a>, bool)>> {
        let mut elements = Vec::new();
        for (index, top) in entry.tops.clone()?.into_iter().enumerate().rev() {
            let layers = std::iter::successors(top, |&layer| self.layers[layer].below);
            elements.extend(layers.map(|layer| (self.layers[layer].element, index < 2)));
        }
        elements.reverse();
        Ok(elements)
    }

    /// Counts some work that is done for an entry.
    pub fn spend(&self, work: usize, entry: &Entry<'_>) -> Read<()> {
        self.work.set(self.work.get() + work);
        match self.is_spent() {
            false => Ok(()),
            true => Err(entry.fault(format_args!(
                "with all that they inherit, the entries have more than the limit of {WORK} fields"
            ))),
        }
    }

    pub fn is_spent(&self) -> bool {
        self.work.get() > WORK
    }

    /// `is_parent_written` says whether any file has an entry with its parent's id.
    fn add(&mut self, family: Family, element: Element<'a>, is_parent_written: bool) {
        let (node, class) = (element.node, class_of(element.node));
        let is_template = is_flagged(node, "default");
        let Some(id) = text(node, "id").filter(|id| id.len() <= NAME_BYTES) else {
            let below = self.class_defaults.get(&class).copied();
            let top =
                (is_template && text(node, "id").is_none()).then(|| self.push(element, below));
            match top.flatten() {
                Some(top) => _ = self.class_defaults.insert(class, top),
                None => self.strays.push(element.source.diagnostic(
                    tag_span(node),
                    format_args!(
                        "the entry is ignored; expected an `id` of 1 to {NAME_BYTES} bytes"
                    ),
                )),
            }
            return;
        };
        let parent = text(node, "parent").filter(|&parent| parent != id);
        let earlier = self.get(family, id).filter(|earlier| {
            earlier.class == class && (parent.is_none() || parent == earlier.parent)
        });
        let mut entry = Entry {
            family,
            id,
            is_template: is_template || earlier.is_some_and(|it| it.is_template),
            class,
            element,
            parent: parent.or(earlier.and_then(|it| it.parent)),
            tops: Ok([None; 3]),
        };
        let start =
            earlier.map_or_else(|| self.start(&entry, is_parent_written), |it| it.tops.clone());
        entry.tops = start.and_then(|[family, class, below]| {
            let too_deep = || entry.fault(format_args!("it has over {DEPTH} parents and patches"));
            Ok([family, class, Some(self.push(element, below).ok_or_else(too_deep)?)])
        });
        self.entries[family as usize].insert(id, entry);
    }

    /// What an entry that patches nothing is laid over.
    fn start(&self, entry: &Entry<'a>, is_parent_written: bool) -> Read<Tops> {
        let base = entry.family.base_class();
        let family = self.class_defaults.get(base).copied();
        let class = self.class_defaults.get(&entry.class).copied().filter(|_| entry.class != base);
        let Some(id) = entry.parent else { return Ok([family, class, None]) };
        let (Element { source, node }, name) = (entry.element, quoted(id));
        let span = attribute(node, "parent").map_or_else(|| tag_span(node), |it| it.span);
        match self.get(entry.family, id) {
            Some(parent) if parent.class == entry.class => parent.tops.clone(),
            Some(parent) => parent.tops.clone().map(|[family, _, own]| [family, class, own]),
            None if is_parent_written => {
                let message = format_args!("its parent {name} is part of a cycle of parents");
                Err(entry.fault_at(source, span, message))
            }
            None => {
                let message = format_args!(
                    "its parent {name} is not defined; load the mod that defines it first"
                );
                let unloaded_parent = family.is_none().then(|| id.into());
                Err(Fault { unloaded_parent, ..entry.fault_at(source, span, message) })
            }
        }
    }

    fn push(&mut self, element: Element<'a>, below: Option<usize>) -> Option<usize> {
        let depth = below.map_or(0, |layer| self.layers[layer].depth) + 1;
        (depth <= DEPTH).then(|| {
            self.layers.push(Layer { element, below, depth });
            self.layers.len() - 1
        })
    }
}

fn class_of(node: Node<'_, '_>) -> String {
    node.tag_name().name().to_ascii_lowercase()
}

fn text<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    attribute(node, name).map(|field| field.text)
}
