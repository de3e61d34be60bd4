//! From text to a tree, within limits.

use std::borrow::Cow;

use roxmltree::{Document, Error as XmlError, Node};

use super::element::{is_named, tag_span};
use crate::formats::text::{Source, quoted};
use crate::model::{Diagnostic, Result};

const DEPTH: usize = 64;
/// The parser reserves memory for every `<` and `=` before it starts.
const TAGS: usize = 4_000_000;
/// The parser's time is quadratic in the attributes of an element, and worse in namespaces.
const ATTRIBUTES: usize = 256;
const NAMESPACES: usize = 1_000;

/// The text to parse. XML allows nothing before its declaration, but people leave a blank line or
/// a comment there, so such a declaration is blanked out. Every place stays where it was.
pub(super) fn parsable_text(source: &Source) -> Cow<'_, str> {
    let text = source.text();
    let start = text.find("<?xml ").filter(|&start| start > 0);
    let declaration = start.and_then(|start| Some(start..start + text[start..].find("?>")? + 2));
    let Some(declaration) =
        declaration.filter(|span| !text[span.start + 1..span.end].contains('<'))
    else {
        return text.into();
    };
    let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
    let blanks: String = text[declaration.clone()].bytes().map(blank).collect();
    [&text[..declaration.start], &blanks, &text[declaration.end..]].concat().into()
}

/// Parses the [`parsable_text`] of `source` as a catalog.
pub(super) fn parse<'t>(source: &Source, text: &'t str) -> Result<Document<'t>> {
    check_bulk(source)?;
    let document = Document::parse(text).map_err(|error| syntax_error(source, &error))?;
    let root = document.root_element();
    if let Some(deep) = first_too_deep(root, 1) {
        let message = format!("elements are nested deeper than the limit of {DEPTH} levels");
        return Err(source.diagnostic(tag_span(deep), message).into());
    }
    if !is_named(root, "Catalog") {
        let name = quoted(root.tag_name().name());
        let message = format!("the root element is {name}; expected `Catalog`");
        return Err(source.diagnostic(tag_span(root), message).into());
    }
    Ok(document)
}

fn check_bulk(source: &Source) -> Result<()> {
    let text = source.text();
    let count = |mark: u8| text.bytes().filter(|&byte| byte == mark).count();
    let crowded = |tag: &str| {
        let values = tag.split('=').filter(|rest| rest.trim_start().starts_with(['"', '\'']));
        tag.len() > ATTRIBUTES && !tag.starts_with('!') && values.count() > ATTRIBUTES
    };
    let (what, limit) = if count(b'<') > TAGS || count(b'=') > TAGS {
        ("tags or attributes", TAGS)
    } else if text.split('<').any(crowded) {
        ("attributes on one element", ATTRIBUTES)
    } else if text.matches("xmlns").nth(NAMESPACES).is_some() {
        ("namespaces", NAMESPACES)
    } else {
        return Ok(());
    };
    let message = format!("the file has more {what} than the limit of {limit}");
    Err(Diagnostic::of_file(source.name(), message).into())
}

fn first_too_deep<'a, 't>(element: Node<'a, 't>, depth: usize) -> Option<Node<'a, 't>> {
    if depth > DEPTH {
        return Some(element);
    }
    element.children().filter(Node::is_element).find_map(|child| first_too_deep(child, depth + 1))
}

fn syntax_error(source: &Source, error: &XmlError) -> Diagnostic {
    match error {
        XmlError::DtdDetected => {
            const MARK: &str = "<!DOCTYPE";
            let start = source.text().find(MARK).unwrap_or(0);
            source.diagnostic(start..start + MARK.len(), "a catalog cannot have a DTD; remove it")
        }
        XmlError::NoRootNode => {
            source.diagnostic(source.end(), "the file has no elements; expected `<Catalog>`")
        }
        XmlError::UnclosedRootNode | XmlError::UnexpectedEndOfStream => {
            source.diagnostic(source.end(), "the file ends before its elements are closed")
        }
        _ => {
            const LONGEST: usize = 200;
            let at = error.pos();
            let cause = error.to_string().replace(&format!(" at {at}"), "");
            let cause = cause.replace('\n', "\\n");
            let span = source.span_at(at.row as usize, at.col as usize);
            source.diagnostic(span, format_args!("this is not valid XML: {cause:.LONGEST$}"))
        }
    }
}
