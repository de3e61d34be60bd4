//! Reading an entry's fields, or those of an item of one of its arrays, through all their layers.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use indexmap::IndexMap;

use super::store::{Element, Entry, Family, Fault, Read, Store};
use crate::formats::catalog::xml::element::{Field, fields, parse_flag, tag_span};
use crate::formats::catalog::xml::value::{parse_number, resolve};
use crate::formats::text::{Source, quoted};

/// The most items in an array.
const ITEMS: usize = 1024;
/// The most tokens in a value, and the most bytes in it with those expanded.
const TOKENS: usize = 16;
const VALUE_BYTES: usize = 1_000;

#[derive(Clone)]
struct Written<'a> {
    field: Field<'a>,
    source: &'a Source,
    /// The place of its element among the entry's.
    layer: usize,
    is_class_default: bool,
}

/// Later ones win.
pub(super) struct Fields<'a> {
    pub store: &'a Store<'a>,
    pub entry: &'a Entry<'a>,
    written: Vec<Written<'a>>,
    /// For an item of an array: its latest element that has a value itself.
    own: Option<Written<'a>>,
}

/// A field's text, with its tokens and constants worked out.
#[derive(Clone)]
pub(super) struct Value<'a> {
    pub text: Cow<'a, str>,
    entry: &'a Entry<'a>,
    written: Written<'a>,
}

impl<'a> Value<'a> {
    pub fn fault(&self, message: impl Display) -> Fault {
        let Written { field, source, .. } = &self.written;
        self.entry.fault_at(source, field.span.clone(), format_args!("`{}`: {message}", field.name))
    }

    /// Whether only its class's defaults give it. Such a link often leads nowhere, and the game then does without.
    pub fn is_implied(&self) -> bool {
        self.written.is_class_default || self.written.field.text.contains("##id##")
    }

    pub fn number(&self, range: RangeInclusive<f32>) -> Read<f32> {
        let number = parse_number(&self.text).map_err(|problem| self.fault(problem))?;
        if range.contains(&number) {
            return Ok(number);
        }
        let (low, high) = range.into_inner();
        Err(self.fault(format_args!("found {number}; expected a number from {low} to {high}")))
    }

    fn flag(&self) -> Read<bool> {
        parse_flag(&self.text).ok_or_else(|| {
            self.fault(format_args!("found {}; expected 0 or 1", quoted(&self.text)))
        })
    }

    /// The entry that it names. That is `None` if there is none and the link is only implied.
    pub fn link(&self, family: Family, store: &'a Store<'a>) -> Read<Option<&'a Entry<'a>>> {
        match store.get(family, &self.text) {
            None if !self.is_implied() => {
                let (noun, id) = (family.noun(), quoted(&self.text));
                Err(self.fault(format_args!("the {noun} {id} is not defined")))
            }
            entry => Ok(entry),
        }
    }
}

impl<'a> Fields<'a> {
    pub fn of(entry: &'a Entry<'a>, store: &'a Store<'a>) -> Read<Self> {
        let mut written = Vec::new();
        for (layer, (element, is_class_default)) in store.elements(entry)?.into_iter().enumerate() {
            let source = element.source;
            store.spend(1 + element.node.children().count(), entry)?;
            let own = fields(element.node);
            written.extend(own.map(|field| Written { field, source, layer, is_class_default }));
        }
        Ok(Self { store, entry, written, own: None })
    }

    fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Written<'a>> {
        self.written.iter().filter(move |it| it.field.name.eq_ignore_ascii_case(name))
    }

    /// An empty value, like `removed="1"`, cancels an earlier one.
    pub fn value(&self, name: &str) -> Read<Option<Value<'a>>> {
        let latest = self.named(name).rfind(|it| it.field.has_value() || it.field.is_removed());
        latest.map_or(Ok(None), |written| self.evaluate(written))
    }

    /// A link that is the entry's own id unless it is written, as the game's defaults have it.
    pub fn value_or_id(&self, name: &'a str) -> Read<Option<Value<'a>>> {
        if self.named(name).next().is_some() {
            return self.value(name);
        }
        let Element { source, node } = self.entry.element;
        let field = Field { name, text: self.entry.id, span: tag_span(node), element: None };
        self.evaluate(&Written { field, source, layer: 0, is_class_default: true })
    }

    /// That of an item which has one of its own.
    fn own_value(&self) -> Read<Option<Value<'a>>> {
        self.own.as_ref().map_or(Ok(None), |written| self.evaluate(written))
    }

    fn evaluate(&self, written: &Written<'a>) -> Read<Option<Value<'a>>> {
        if written.field.text.is_empty() || written.field.is_removed() {
            return Ok(None);
        }
        let mut value =
            Value { text: written.field.text.into(), entry: self.entry, written: written.clone() };
        for _ in 0..TOKENS {
            let mut parts = value.text.splitn(3, "##");
            let [Some(before), Some(token), Some(after)] = [(); 3].map(|()| parts.next()) else {
                break;
            };
            let Some(text) = self.token(token).filter(|_| value.text.len() <= VALUE_BYTES) else {
                break;
            };
            value.text = [before, text, after].concat().into();
        }
        if value.text.starts_with('$')
            || value.text.contains("##")
            || value.text.len() > VALUE_BYTES
        {
            let text = resolve(&value.text, &self.store.constants).map_err(|it| value.fault(it))?;
            value.text = text.to_owned().into();
        }
        Ok(Some(value))
    }

    /// `##id##` is the id of the entry that is being read, whichever holds the text. Any other token is an attribute.
    fn token(&self, name: &str) -> Option<&'a str> {
        let elements = self.store.elements(self.entry).ok().filter(|_| name != "id");
        match elements {
            None => Some(self.entry.id),
            Some(elements) => elements.iter().rev().find_map(|(it, _)| it.node.attribute(name)),
        }
    }

    /// The editor writes -1 for one that cannot be negative and is not set.
    pub fn number(&self, name: &str, range: RangeInclusive<f32>) -> Read<Option<f32>> {
        let is_unset = |value: &Value<'_>| value.text == "-1" && !range.contains(&-1.0);
        self.value(name)?
            .filter(|value| !is_unset(value))
            .map(|value| value.number(range))
            .transpose()
    }

    /// A number that is 0 unless it is set.
    pub fn amount(&self, name: &str, most: f32) -> Read<f32> {
        Ok(self.number(name, 0.0..=most)?.unwrap_or(0.0))
    }

    /// An item's own value, as numbers with commas between them.
    pub fn list_of_numbers(&self) -> Read<Vec<f32>> {
        let Some(value) = self.own_value()? else { return Ok(Vec::new()) };
        value
            .text
            .split(',')
            .map(|it| parse_number(it.trim()).map_err(|it| value.fault(it)))
            .collect()
    }

    /// A limit on a count, which the editor writes as the largest whole number where there is none.
    pub fn limit(&self, name: &str) -> Read<Option<usize>> {
        let value = self.value(name)?.filter(|it| !["-1", "4294967295"].contains(&&*it.text));
        let count = value.map(|it| it.number(0.0..=1.0e6)).transpose()?;
        Ok(count.map(|count| count as usize).filter(|&count| count > 0))
    }

    /// Whether an entry's own elements, or its parents', set a field to anything but 0.
    pub fn sets(&self, name: &str) -> bool {
        let latest = self.named(name).next_back().filter(|it| !it.is_class_default);
        latest.is_some_and(|it| !it.field.is_removed() && it.field.text.parse() != Ok(0.0_f32))
    }

    /// An array's items. An `index` patches one, and a removal counts from before any of its element's.
    pub fn items(&self, name: &str) -> Read<Vec<Self>> {
        let (mut items, mut layer) = (Vec::<Option<Self>>::new(), 0);
        for written in self.named(name) {
            if std::mem::replace(&mut layer, written.layer) != written.layer {
                items.retain(Option::is_some);
            }
            let index = written.field.attribute("index");
            let position = index.as_ref().map_or(Some(items.len()), |it| it.text.parse().ok());
            let Some(position) = position.filter(|&position| position < ITEMS) else {
                let span = index.map_or_else(|| written.field.name_span(), |it| it.span);
                let message = format_args!("`{name}`: expected an index from 0 to {}", ITEMS - 1);
                return Err(self.entry.fault_at(written.source, span, message));
            };
            if written.field.is_removed() {
                items.get_mut(position).into_iter().for_each(|item| *item = None);
                continue;
            }
            self.store.spend(position.saturating_sub(items.len()), self.entry)?;
            while items.len() <= position {
                items.push(Some(self.empty()));
            }
            items[position].get_or_insert_with(|| self.empty()).patch(written)?;
        }
        Ok(items.into_iter().flatten().collect())
    }

    /// The values of an array of them. An empty one holds its place.
    pub fn values(&self, name: &str) -> Read<Vec<Option<Value<'a>>>> {
        self.items(name)?.iter().map(Self::own_value).collect()
    }

    /// The values of an array that is indexed by name, under the names as they were first written.
    pub fn by_name(&self, name: &str) -> Read<Vec<(&'a str, Value<'a>)>> {
        let mut values = IndexMap::new();
        for written in self.named(name) {
            let Some(index) = written.field.attribute("index") else {
                let message = format_args!("`{name}` has no `index`; expected a name");
                return Err(self.entry.fault_at(
                    written.source,
                    written.field.name_span(),
                    message,
                ));
            };
            let item = values.entry(index.text.to_ascii_lowercase()).or_insert((index.text, None));
            item.1 = self.evaluate(written)?;
        }
        Ok(values.into_values().filter_map(|(index, value)| Some((index, value?))).collect())
    }

    pub fn flags(&self, name: &str) -> Read<Flags<'a>> {
        let flags =
            self.by_name(name)?.into_iter().map(|(index, value)| Ok((index, value.flag()?)));
        flags.collect::<Read<_>>().map(Flags)
    }

    fn empty(&self) -> Self {
        Self { store: self.store, entry: self.entry, written: Vec::new(), own: None }
    }

    fn patch(&mut self, item: &Written<'a>) -> Read<()> {
        let before = self.written.len();
        self.written.extend(item.field.parts().map(|field| Written { field, ..item.clone() }));
        self.own = item.field.has_value().then(|| item.clone()).or(self.own.take());
        self.store.spend(self.written.len() - before, self.entry)
    }
}

pub(super) struct Flags<'a>(Vec<(&'a str, bool)>);

impl<'a> Flags<'a> {
    pub fn get(&self, name: &str) -> Option<bool> {
        self.0.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name) == Some(true)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(|it| it.1).map(|it| it.0)
    }
}
