//! The fields of an element, which may be attributes or children.

use roxmltree::Node;

use crate::formats::text::{Span, same_word};

/// One field, however it is written.
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub name: &'a str,
    /// Its value, without the spaces around it. Empty if it has none.
    pub text: &'a str,
    pub span: Span,
    /// Its element, unless it is an attribute.
    pub element: Option<Node<'a, 'a>>,
}

impl<'a> Field<'a> {
    fn of_element(element: Node<'a, 'a>) -> Self {
        let value = attribute(element, "value");
        Self {
            name: element.tag_name().name(),
            text: value.as_ref().map_or_else(|| element.text().unwrap_or("").trim(), |v| v.text),
            span: value.map_or_else(|| tag_span(element), |value| value.span),
            element: Some(element),
        }
    }

    pub(super) fn is(&self, name: &str) -> bool {
        same_word(self.name, name)
    }

    /// The fields inside this one, other than the attributes that say where and what it is.
    pub(super) fn parts(&self) -> impl Iterator<Item = Self> + use<'a> {
        let parts = self.element.into_iter().flat_map(fields);
        parts.filter(|part| !["value", "index", "removed"].iter().any(|name| part.is(name)))
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Self> {
        attribute(self.element?, name)
    }

    /// Whether it gives a value, if only an empty one, and not just parts.
    pub(super) fn has_value(&self) -> bool {
        let is_written = |element| attributes(element).any(|attribute| attribute.is("value"));
        !self.text.is_empty() || self.element.is_none_or(is_written)
    }

    pub(super) fn is_removed(&self) -> bool {
        self.element.is_some_and(|element| is_flagged(element, "removed"))
    }

    /// Where to point when the name, and not the value, is at fault.
    pub(super) fn name_span(&self) -> Span {
        self.element.map_or_else(|| self.span.clone(), tag_span)
    }
}

/// An element's attributes, and then its children.
pub(super) fn fields<'a>(element: Node<'a, 'a>) -> impl Iterator<Item = Field<'a>> {
    attributes(element).chain(element.children().filter(Node::is_element).map(Field::of_element))
}

fn attributes<'a>(element: Node<'a, 'a>) -> impl Iterator<Item = Field<'a>> {
    element.attributes().map(|attribute| Field {
        name: attribute.name(),
        text: attribute.value().trim(),
        span: attribute.range(),
        element: None,
    })
}

/// An attribute that is there and is not empty.
pub(super) fn attribute<'a>(element: Node<'a, 'a>, name: &str) -> Option<Field<'a>> {
    attributes(element).find(|attribute| attribute.is(name) && !attribute.text.is_empty())
}

pub(super) fn is_flagged(element: Node<'_, '_>, name: &str) -> bool {
    attribute(element, name).and_then(|flag| parse_flag(flag.text)) == Some(true)
}

pub(super) fn parse_flag(text: &str) -> Option<bool> {
    let is_any = |words: [&str; 2]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    is_any(["1", "true"]).then_some(true).or(is_any(["0", "false"]).then_some(false))
}

pub(super) fn is_named(node: Node<'_, '_>, name: &str) -> bool {
    node.is_element() && same_word(node.tag_name().name(), name)
}

/// The `<` and the name of an element.
pub(super) fn tag_span(element: Node<'_, '_>) -> Span {
    let start = element.range().start;
    start..start + 1 + element.tag_name().name().len()
}
