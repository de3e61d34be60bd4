//! The text of one file, and the mapping from its bytes to lines and columns.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::decode::{Undecodable, decode};
use super::words::quoted;
use crate::formats::input::{check_size, read_bytes};
use crate::model::{Diagnostic, Result};

/// The largest text file.
const FILE_BYTES: usize = 64 << 20;
/// The line and column are stored this often, so a look-up scans little however long the lines are.
const ANCHOR_BYTES: usize = 1024;
/// How much of a line is quoted on each side of a span.
const EXCERPT_BYTES: usize = 200;

/// Bytes of a [`Source`]'s text.
pub(crate) type Span = Range<usize>;

/// A named text, with no byte order mark and with `\n` for every line ending.
#[derive(Clone)]
pub(crate) struct Source {
    name: String,
    text: Arc<String>,
    anchors: Vec<Position>,
    /// Keys and values given beside the file. Each has an empty span of its own past the text's end.
    overrides: Vec<(String, String)>,
}

#[derive(Clone, Copy)]
struct Position {
    line: usize,
    column: usize,
}

impl Position {
    const START: Self = Self { line: 1, column: 1 };

    fn after(self, bytes: &[u8]) -> Self {
        // Each character has one byte that is not among the later ones, from 0x80 to 0xBF.
        let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let lines = bytes.iter().filter(|&&byte| byte == b'\n').count();
        if lines == 0 {
            return Self { column: self.column + characters(bytes), ..self };
        }
        let last = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        Self { line: self.line + lines, column: 1 + characters(last) }
    }
}

impl Source {
    /// Reads a file in UTF-8, UTF-16, or the encoding that its XML declaration names.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let decoded = decode(&read_bytes(path, FILE_BYTES)?);
        match decoded {
            Ok(text) => Self::index(name, text).checked(),
            Err(Undecodable { before, encoding }) => {
                let source = Self::index(name, before);
                let message = format!("the text is not valid {encoding}; save the file as UTF-8");
                Err(source.diagnostic(source.end(), message).into())
            }
        }
    }

    /// Takes text that is already in memory. Messages call it `name`.
    pub(crate) fn new(name: &str, text: &str) -> Result<Self> {
        check_size(name, text.len() as u64, FILE_BYTES)?;
        Self::index(name.into(), text.into()).checked()
    }

    fn index(name: String, mut text: String) -> Self {
        text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
        if text.contains('\r') {
            text = with_plain_line_ends(text);
        }
        let mut at = Position::START;
        let mut anchors = vec![at];
        for stretch in text.as_bytes().chunks_exact(ANCHOR_BYTES) {
            at = at.after(stretch);
            anchors.push(at);
        }
        Self { name, text: text.into(), anchors, overrides: Vec::new() }
    }

    fn checked(self) -> Result<Self> {
        if !self.text.contains('\0') {
            return Ok(self);
        }
        let message = "the file holds zero bytes, so it is not text in UTF-8 or UTF-16";
        Err(Diagnostic::of_file(&self.name, message).into())
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Adds a value that replaces what the text says for a dotted key.
    pub(crate) fn add_override(&mut self, key: &str, value: &str) {
        self.overrides.push((key.into(), value.into()));
    }

    /// Each override's key, value and span, in the order given.
    pub(crate) fn overrides(&self) -> impl Iterator<Item = (&str, &str, Span)> {
        let spans = (self.text.len() + 1..).map(|at| at..at);
        self.overrides.iter().zip(spans).map(|((key, value), span)| (&**key, &**value, span))
    }

    fn override_at(&self, span: &Span) -> Option<&(String, String)> {
        self.overrides.get(span.start.checked_sub(self.text.len() + 1)?)
    }

    /// What is written in a span.
    pub(crate) fn written_at(&self, span: Span) -> &str {
        let overridden = self.override_at(&span).map(|(_, value)| value.as_str());
        overridden.or_else(|| self.text.get(span)).unwrap_or_default()
    }

    /// The empty span just after the last thing written.
    pub(crate) fn end(&self) -> Span {
        let end = self.text.trim_end().len();
        end..end
    }

    /// The span of the character at a line and a column, both from 1.
    pub(crate) fn span_at(&self, line: usize, column: usize) -> Span {
        let lines = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = lines.map(str::len).sum();
        let before = self.text[start..].chars().take(column.saturating_sub(1));
        let offset = start + before.map(char::len_utf8).sum::<usize>();
        offset..offset + self.text[offset..].chars().next().map_or(1, char::len_utf8)
    }

    /// A message about a span. One of several lines is cut to its first.
    pub(crate) fn diagnostic(&self, span: Span, message: impl Display) -> Diagnostic {
        self.locate(span, &message)
    }

    /// Not generic, so that it is compiled once.
    fn locate(&self, span: Span, message: &dyn Display) -> Diagnostic {
        if let Some((key, value)) = self.override_at(&span) {
            let setting = quoted(&format!("{key}={value}"));
            return Diagnostic::of_file(&self.name, format_args!("in {setting}: {message}"));
        }
        let start = self.boundary_before(span.start);
        let anchor = start / ANCHOR_BYTES;
        let since = &self.text.as_bytes()[anchor * ANCHOR_BYTES..start];
        let Position { line, column } = self.anchors[anchor].after(since);

        let before = &self.text[self.boundary_before(start.saturating_sub(EXCERPT_BYTES))..start];
        let before = before.rsplit_once('\n').map_or(before, |(_, line)| line);
        let after = &self.text[start..self.boundary_before(start + EXCERPT_BYTES)];
        let after = after.split_once('\n').map_or(after, |(line, _)| line);
        let length = self.boundary_before(span.end).saturating_sub(start).min(after.len());
        Diagnostic {
            line: Some(line),
            column: Some(column),
            excerpt: [before, after].concat(),
            highlight: before.len()..before.len() + length,
            ..Diagnostic::of_file(&self.name, message)
        }
    }

    fn boundary_before(&self, offset: usize) -> usize {
        (0..=offset.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0)
    }
}

fn with_plain_line_ends(text: String) -> String {
    let (mut bytes, mut was_return) = (text.into_bytes(), false);
    bytes.retain_mut(|byte| {
        let is_kept = !(was_return && *byte == b'\n');
        was_return = *byte == b'\r';
        *byte = if was_return { b'\n' } else { *byte };
        is_kept
    });
    String::from_utf8(bytes).expect("only ASCII was changed")
}
