//! From text to a tree, within limits.

use std::borrow::Cow;

use roxmltree::{Document, Error as XmlError};

use super::element::{is_named, tag_span};
use super::limits;
use crate::formats::text::{Source, quoted};
use crate::model::{Diagnostic, Result, likely_slip};

/// The text to parse. XML allows nothing before its declaration, but people leave a blank line or
/// a comment there, so such a declaration is blanked out. Byte offsets stay the same.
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
    parse_as("Catalog", source, text)
}

pub(super) fn parse_as<'t>(expected: &str, source: &Source, text: &'t str) -> Result<Document<'t>> {
    limits::check(source)?;
    let document = Document::parse(text).map_err(|error| syntax_error(source, &error))?;
    let root = document.root_element();
    if !is_named(root, expected) {
        let name = quoted(root.tag_name().name());
        let message = format!("the root element is {name}; expected `{expected}`");
        return Err(source.diagnostic(tag_span(root), message).into());
    }
    Ok(document)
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
            let slip = likely_slip(source.written_at(span.clone()));
            source.diagnostic(span, format_args!("this is not valid XML: {cause:.LONGEST$}{slip}"))
        }
    }
}
