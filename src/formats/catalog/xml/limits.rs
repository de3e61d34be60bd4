//! The limits on a file's size and shape, checked in one quick pass before a tree is built.
//!
//! What is not well-formed is passed over, for the parser to report.

use crate::formats::catalog::definition::check_count;
use crate::formats::text::{Source, same_word};
use crate::model::{Diagnostic, Result};

const DEPTH: usize = 64;
/// The parser reserves memory for every `<` and `=` before it starts.
const TAGS: usize = 4_000_000;
/// The parser's time is quadratic in the attributes of an element, and worse in namespaces.
const ATTRIBUTES: usize = 256;
const NAMESPACES: usize = 100;
const CONSTANTS: usize = 100_000;

/// How each thing that is not a tag begins, after its `<`, and how it ends.
const NOT_TAGS: [(&str, &str); 4] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];

pub(super) fn check(source: &Source) -> Result<()> {
    let text = source.text();
    let at_most = |count: usize, what: &str, limit: usize| -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        let message = format_args!("the file has more {what} than the limit of {limit}");
        Err(Diagnostic::of_file(source.name(), message).into())
    };
    for mark in [b'<', b'='] {
        at_most(text.bytes().filter(|&byte| byte == mark).count(), "tags or attributes", TAGS)?;
    }
    at_most(text.matches("xmlns").take(NAMESPACES + 1).count(), "namespaces", NAMESPACES)?;

    let (mut depth, mut movers, mut constants, mut rest) = (0_usize, 0, 0, text);
    while let Some((_, tag)) = rest.split_once('<') {
        rest = tag;
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if let Some((start, end)) = NOT_TAGS.iter().find(|kind| tag.starts_with(kind.0)) {
            rest = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
        } else if depth == DEPTH {
            let (start, name) = (text.len() - tag.len(), name_of(tag));
            let message = format!("elements are nested deeper than the limit of {DEPTH} levels");
            return Err(source.diagnostic(start - 1..start + name.len(), message).into());
        } else {
            if depth == 1 {
                let name = name_of(tag);
                movers += usize::from(same_word(name, "CMoverMissile"));
                constants += usize::from(same_word(name, "const"));
                check_count(source, movers)?;
                at_most(constants, "constants", CONSTANTS)?;
            }
            let StartTag { attributes, has_content } = StartTag::read(tag);
            at_most(attributes, "attributes on one element", ATTRIBUTES)?;
            depth += usize::from(has_content);
        }
    }
    Ok(())
}

/// The name of a text's first element.
pub(super) fn root_name(mut rest: &str) -> &str {
    while let Some((_, tag)) = rest.split_once('<') {
        let Some((start, end)) = NOT_TAGS.iter().find(|kind| tag.starts_with(kind.0)) else {
            return name_of(tag);
        };
        rest = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
    }
    ""
}

/// Without its namespace.
fn name_of(tag: &str) -> &str {
    let ends = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>' | b'<');
    let name = &tag[..tag.bytes().position(ends).unwrap_or(tag.len())];
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

struct StartTag {
    attributes: usize,
    has_content: bool,
}

impl StartTag {
    /// Takes the text after its `<`. A value can hold a `>`, but not a `<`.
    fn read(tag: &str) -> Self {
        let (mut attributes, mut quote, mut before) = (0, None, 0);
        for byte in tag.bytes() {
            match (quote, byte) {
                (_, b'<') => break,
                (None, b'>') => return Self { attributes, has_content: before != b'/' },
                (None, b'"' | b'\'') => (quote, attributes) = (Some(byte), attributes + 1),
                (Some(open), _) if open == byte => quote = None,
                _ => before = byte,
            }
        }
        Self { attributes, has_content: false }
    }
}
