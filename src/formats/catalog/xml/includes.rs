//! A mod's `GameData.xml`, which lists catalogs.

use super::element::{attribute, is_named, tag_span};
use super::{document, limits};
use crate::formats::text::{Source, Span, same_word};
use crate::model::Result;

const ROOT: &str = "Includes";

/// Each path as it is written, and where. Gives `None` for any other kind of file.
pub(in crate::formats::catalog) fn includes(
    source: &Source,
) -> Result<Option<Vec<(String, Span)>>> {
    if !same_word(limits::root_name(source.text()), ROOT) {
        return Ok(None);
    }
    let text = document::parsable_text(source);
    let document = document::parse_as(ROOT, source, &text)?;
    let catalogs = document.root_element().children().filter(|node| is_named(*node, "Catalog"));
    let path = |node| match attribute(node, "path") {
        Some(path) => Ok((path.text.into(), path.span)),
        None => Err(source.diagnostic(tag_span(node), "the entry has no `path`").into()),
    };
    catalogs.map(path).collect::<Result<_>>().map(Some)
}
