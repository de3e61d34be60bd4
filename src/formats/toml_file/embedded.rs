//! Messages about a text that is written as a TOML string, moved to where it is in the file.

use super::node::Node;
use crate::model::Diagnostic;

impl Node<'_> {
    /// Takes a message about the text of this string, and points it into the file.
    pub(crate) fn relocate(self, inner: &Diagnostic) -> Diagnostic {
        let (span, text) = (self.span(), self.as_str().unwrap_or_default());
        let written = self.source.text().get(span.clone());
        let Some(((line, column), written)) = inner.line.zip(inner.column).zip(written) else {
            return self.diagnostic(&inner.message);
        };
        let first = characters_before(text, line) + column - 1;
        let length = inner.excerpt[inner.highlight.clone()].chars().count();
        let [start, end] = [first, first + length].map(|at| span.start + offset_of(written, at));
        self.source.diagnostic(start..end, &inner.message)
    }
}

/// The characters before a line, counted from 1. Escapes can give a string any line ending.
fn characters_before(text: &str, line: usize) -> usize {
    let next = text.chars().skip(1).chain(['\0']);
    let ends_line = |pair| pair != ('\r', '\n') && matches!(pair, ('\r' | '\n', _));
    let ends = text.chars().zip(next).enumerate().filter(|&(_, pair)| ends_line(pair));
    ends.take(line - 1).last().map_or(0, |(at, _)| at + 1)
}

/// The byte of a well-formed string, as written with its quotes, that gives one of its characters.
fn offset_of(written: &str, character: usize) -> usize {
    let has_escapes = written.starts_with('"');
    let mut rest = match written.strip_prefix("'''").or(written.strip_prefix(r#"""""#)) {
        Some(lines) => lines.strip_prefix('\n').unwrap_or(lines),
        None => &written[1..],
    };
    for passed in 0.. {
        // A backslash at the end of a line takes all the white space after it.
        while let Some(after) = rest.strip_prefix('\\').filter(|_| has_escapes)
            && after.starts_with([' ', '\t', '\n'])
        {
            rest = after.trim_start_matches([' ', '\t', '\n']);
        }
        let Some(next) = rest.chars().next().filter(|_| passed < character) else { break };
        rest = &rest[match rest.as_bytes() {
            [b'\\', b'x', ..] if has_escapes => 4,
            [b'\\', b'u', ..] if has_escapes => 6,
            [b'\\', b'U', ..] if has_escapes => 10,
            [b'\\', ..] if has_escapes => 2,
            _ => next.len_utf8(),
        }..];
    }
    written.len() - rest.len()
}
