//! A message about a place in a file.

use std::fmt;
use std::ops::Range;

/// An error or a warning about a file, with enough of the file to show the place.
///
/// It displays as one line: ``rockets.xml:12:9: mover `Dart`: ...``.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file, as the caller named it.
    pub file: String,
    /// The line, from 1, unless the message is about the whole file.
    pub line: Option<usize>,
    /// The column in characters, from 1, when there is a line.
    pub column: Option<usize>,
    /// The mover that it is about, if any.
    pub mover: Option<String>,
    /// What was found, and what was expected.
    pub message: String,
    /// The text of the line, if any. Of a very long line, only the part near the column.
    pub excerpt: String,
    /// The bytes of `excerpt` that the message is about.
    pub highlight: Range<usize>,
}

impl Diagnostic {
    /// A message about a whole file.
    pub fn of_file(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self {
            file: file.to_string(),
            line: None,
            column: None,
            mover: None,
            message: message.to_string(),
            excerpt: String::new(),
            highlight: 0..0,
        }
    }

    pub(crate) fn about(self, mover: Option<&str>) -> Self {
        Self { mover: mover.map(Into::into), ..self }
    }

    /// `file:line:column`, or as much of it as is known.
    pub(crate) fn place(&self) -> String {
        match self.line.zip(self.column) {
            Some((line, column)) => format!("{}:{line}:{column}", self.file),
            None => self.file.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.place())?;
        if let Some(mover) = &self.mover {
            write!(f, "mover `{mover}`: ")?;
        }
        f.write_str(&self.message)
    }
}

/// What is hard to see in some text that was refused, as the end of a message. It may be empty.
pub(crate) fn likely_slip(text: &str) -> &'static str {
    let is_decimal_comma = |three: &[u8]| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']);
    // In a list, a comma between digits is as it should be.
    let mut outside_lists = text.split(']').map(|part| part.split('[').next().unwrap_or(part));
    if text.contains('\u{A0}') {
        "; the line has a no-break space"
    } else if text.contains(['\u{201C}', '\u{201D}', '\u{2018}', '\u{2019}']) {
        "; quotes must be straight"
    } else if outside_lists.any(|part| part.as_bytes().windows(3).any(is_decimal_comma)) {
        "; decimals take a point, not a comma"
    } else {
        ""
    }
}
