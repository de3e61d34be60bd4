//! Takes the words of one line in turn, and says what was expected when one is wrong.

use std::ops::{Range, RangeInclusive};

use crate::model::limits::NAME_BYTES;
use crate::model::{likely_slip, nearest_name};

/// A line, from 1, and some bytes of it.
#[derive(Clone, Debug)]
pub(crate) struct SourcePosition {
    pub line: usize,
    pub(super) bytes: Range<usize>,
}

pub(super) type Fault = (SourcePosition, String);

#[derive(Clone)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub position: SourcePosition,
    /// A word in quotes is always a name, never a keyword or a number.
    pub is_quoted: bool,
}

impl Word<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn refuse(&self, expected: &str) -> Fault {
        let quote = if self.is_quoted { "\"" } else { "" };
        let (text, slip) = (self.text, likely_slip(self.text));
        (self.position.clone(), format!("found `{quote}{text}{quote}`; expected {expected}{slip}"))
    }
}

#[derive(Clone)]
pub(super) struct Line<'a> {
    number: usize,
    text: &'a str,
    at: usize,
}

/// The lines of a text, whichever system saved it.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{FEFF}').lines().flat_map(|line| line.split('\r'))
}

impl<'a> Line<'a> {
    pub fn all(text: &'a str) -> impl Iterator<Item = Self> {
        lines(text).zip(1..).map(|(text, number)| Self { number, text, at: 0 })
    }

    pub fn has_more(&self) -> bool {
        let rest = self.text[self.at..].trim_start();
        !rest.is_empty() && !is_comment(rest)
    }

    /// Takes the colon that starts a label, if there is one.
    pub fn take_colon(&mut self) -> bool {
        let rest = self.text[self.at..].trim_start().strip_prefix(':');
        self.at = rest.map_or(self.at, |rest| self.text.len() - rest.len());
        rest.is_some()
    }

    pub fn word(&mut self, expected: &str) -> Result<Word<'a>, Fault> {
        let position = |bytes| SourcePosition { line: self.number, bytes };
        if !self.has_more() {
            return Err((
                position(self.at..self.at),
                format!("the line ends; expected {expected}"),
            ));
        }
        let rest = self.text[self.at..].trim_start();
        let start = self.text.len() - rest.len();
        let (text, is_quoted) = if let Some(inside) = rest.strip_prefix('"') {
            let unclosed = || (position(start..self.text.len()), "expected a closing `\"`".into());
            (inside.split_once('"').ok_or_else(unclosed)?.0, true)
        } else {
            let ends =
                |&(at, next): &(usize, char)| next.is_whitespace() || is_comment(&rest[at..]);
            (&rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)], false)
        };
        self.at = start + text.len() + 2 * usize::from(is_quoted);
        let position = position(start..self.at);
        if text.is_empty() || text.len() > NAME_BYTES || text.contains(char::is_control) {
            return Err((
                position,
                format!("expected {expected}, in 1 to {NAME_BYTES} bytes of text"),
            ));
        }
        Ok(Word { text, position, is_quoted })
    }

    /// Takes the next word if it is this keyword.
    pub fn take(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let is_next = ahead.word(keyword).is_ok_and(|word| word.is(keyword));
        self.at = if is_next { ahead.at } else { self.at };
        is_next
    }

    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<(T, SourcePosition), Fault> {
        let mut ahead = self.clone();
        if let Ok(word) = ahead.word("")
            && let Some(choice) = choices.iter().find(|choice| word.is(choice.0))
        {
            *self = ahead;
            return Ok((choice.1, word.position));
        }
        let keywords = || choices.iter().map(|choice| choice.0);
        let list = keywords().collect::<Vec<_>>().join("`, `");
        let expected = format!("{}`{list}`", if choices.len() > 1 { "one of " } else { "" });
        let word = self.word(&expected)?;
        let hint =
            if choices.len() > 1 { suggestion(word.text, keywords()) } else { String::new() };
        Err(word.refuse(&(expected + &hint)))
    }

    pub fn number(&mut self, what: &str, range: RangeInclusive<f64>) -> Result<f64, Fault> {
        let expected = format!("{what} from {} to {}", range.start(), range.end());
        let word = self.word(&expected)?;
        let number = word.text.parse().ok().filter(|number| range.contains(number));
        number.filter(|_| !word.is_quoted).ok_or_else(|| word.refuse(&expected))
    }

    pub fn end(&mut self) -> Result<(), Fault> {
        const EXPECTED: &str = "the end of the line (a name with spaces goes in double quotes)";
        if self.has_more() { Err(self.word(EXPECTED)?.refuse(EXPECTED)) } else { Ok(()) }
    }
}

fn is_comment(rest: &str) -> bool {
    rest.starts_with(['#', ';']) || rest.starts_with("//")
}

pub(super) fn unknown<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    format!("there is no {noun} `{name}`{}", suggestion(name, known))
}

fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest_name(name, known).map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}
