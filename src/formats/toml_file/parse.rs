//! Builds the tree from `toml_parser`'s events, within limits.
//!
//! The toml crate's own tree takes 500 bytes for a table, nests 6,400 deep, and can be given limits
//! only by lexing the text once more. Here the text is lexed once, and parsed a statement at a
//! time, so the first error ends the work.

use std::borrow::Cow;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{self, EventReceiver, ValidateWhitespace};
use toml_parser::{ErrorSink, Expected, ParseError, Raw};

use super::tree::{Data, Key, Origin, ShortSpan, Value, push};
use crate::formats::text::{Span, quoted};

/// The most keys and brackets that lead to a value. It bounds all recursion over the tree.
pub(super) const DEPTH: usize = 16;
/// These two bound memory, which a file's size alone does not.
const TOKENS: usize = 4_000_000;
const CONTAINERS: usize = 1_000_000;

pub(super) enum Fault {
    Syntax(Option<Span>, String),
    TooDeep(Span),
    TooMany(&'static str, usize),
}

impl Fault {
    pub fn span(&self) -> Option<Span> {
        match self {
            Self::Syntax(span, _) => span.clone(),
            Self::TooDeep(span) => Some(span.clone()),
            Self::TooMany(..) => None,
        }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Syntax(_, cause) => format!("this is not valid TOML: {cause}"),
            Self::TooDeep(_) => {
                format!("tables and lists are nested deeper than the limit of {DEPTH} levels")
            }
            Self::TooMany(what, limit) => {
                format!("the file has more than the limit of {limit} {what}")
            }
        }
    }

    fn of_parser(error: &ParseError) -> Self {
        let expected = error.expected().unwrap_or_default().iter().filter_map(|one| match one {
            Expected::Literal("\n") => Some("newline".into()),
            Expected::Literal(text) => Some(format!("`{text}`")),
            Expected::Description(text) => Some(text.to_string()),
            _ => None,
        });
        let expected = expected.collect::<Vec<_>>().join(", ");
        let joint = if expected.is_empty() { "" } else { ", expected " };
        let span = error.unexpected().map(|span| span.start()..span.end());
        Self::Syntax(span, format!("{}{joint}{expected}", error.description()))
    }

    fn duplicate(key: &Key) -> Self {
        Self::Syntax(Some(key.span.get()), format!("duplicate key {}", quoted(&key.name)))
    }
}

/// Parses a whole file, as a table.
pub(super) fn document(text: &str) -> Result<Value, Fault> {
    let mut builder = Builder::new(text);
    let mut statement = Vec::new();
    let (mut brackets, mut opened, mut dots) = (0_usize, 0, 0);
    for (count, token) in toml_parser::Source::new(text).lex().enumerate() {
        if count == TOKENS {
            return Err(Fault::TooMany("TOML tokens", TOKENS));
        }
        statement.push(token);
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                (brackets, opened) = (brackets + 1, opened + 1);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                brackets = brackets.saturating_sub(1);
            }
            TokenKind::Dot => dots += 1,
            TokenKind::Equals | TokenKind::Comma | TokenKind::Newline => dots = 0,
            _ => {}
        }
        // A statement that is sure to fail is not lexed to its end.
        if opened > CONTAINERS {
            return Err(Fault::TooMany("tables and lists", CONTAINERS));
        }
        if brackets > DEPTH || dots > DEPTH {
            builder.parse(parser::parse_document, &statement)?;
            return Err(Fault::TooDeep(token.span().start()..token.span().end()));
        }
        if token.kind() == TokenKind::Eof || token.kind() == TokenKind::Newline && brackets == 0 {
            builder.parse(parser::parse_document, &statement)?;
            statement.clear();
            opened = 0;
        }
    }
    Ok(builder.root)
}

/// Parses one value that is to go under `depth` keys. All its parts get the given span.
pub(super) fn value(text: &str, depth: usize, span: ShortSpan) -> Result<Value, Fault> {
    let mut builder = Builder::new(text);
    builder.fixed_span = Some(span);
    builder.open.push((Vec::new(), Value { span, data: Data::List(Vec::new(), Origin::Inline) }));
    builder.depth = depth - 1;
    builder.parse(parser::parse_value, &toml_parser::Source::new(text).lex().into_vec())?;
    let holder = builder.open.pop().map(|(_, holder)| holder.data);
    let value = if let Some(Data::List(mut items, _)) = holder { items.pop() } else { None };
    value.ok_or_else(|| Fault::Syntax(None, "expected a value".into()))
}

/// After a syntax error the parser's events may come in any order, and the tree is thrown away.
struct Builder<'a> {
    text: &'a str,
    fixed_span: Option<ShortSpan>,
    root: Value,
    /// The last header's key, and where the header that is being read began.
    section: Vec<Key>,
    header_start: ShortSpan,
    /// The parts of the key that is being read.
    key: Vec<Key>,
    /// The inline tables and lists that have yet to close, each with its key.
    open: Vec<(Vec<Key>, Value)>,
    /// The level of the innermost of those, or else of the section.
    depth: usize,
    containers: usize,
    fault: Option<Fault>,
}

type Parser = fn(&[Token], &mut dyn EventReceiver, &mut dyn ErrorSink);

impl<'a> Builder<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            fixed_span: None,
            root: Value::table(Origin::Header, ShortSpan::default()),
            section: Vec::new(),
            header_start: ShortSpan::default(),
            key: Vec::new(),
            open: Vec::new(),
            depth: 0,
            containers: 0,
            fault: None,
        }
    }

    fn parse(&mut self, parser: Parser, tokens: &[Token]) -> Result<(), Fault> {
        let (source, mut error) = (toml_parser::Source::new(self.text), None);
        parser(tokens, &mut ValidateWhitespace::new(self, source), &mut error);
        // The builder's fault may be a mere result of the parser's, but a limit is not.
        match (self.fault.take(), error) {
            (None | Some(Fault::Syntax(..)), Some(error)) => Err(Fault::of_parser(&error)),
            (Some(fault), _) => Err(fault),
            (None, None) => Ok(()),
        }
    }

    /// Handles an event unless there has been a fault, and says whether there still is none.
    fn handle(&mut self, event: impl FnOnce(&mut Self) -> Result<(), Fault>) -> bool {
        if self.fault.is_none() {
            self.fault = event(self).err();
        }
        if self.containers > CONTAINERS {
            self.fault = Some(Fault::TooMany("tables and lists", CONTAINERS));
        }
        self.fault.is_none()
    }

    fn span(&self, span: toml_parser::Span) -> ShortSpan {
        self.fixed_span.unwrap_or(ShortSpan::new(span.start()..span.end()))
    }

    fn raw(&self, span: toml_parser::Span, encoding: Option<Encoding>) -> Raw<'a> {
        Raw::new_unchecked(&self.text[span.start()..span.end()], encoding, span)
    }

    /// The level of a value that has this key. A list's items have none.
    fn level_of(&self, key: &[Key]) -> usize {
        self.depth + key.len().max(1)
    }

    fn check_depth(&self, span: ShortSpan) -> Result<(), Fault> {
        if self.level_of(&self.key) <= DEPTH { Ok(()) } else { Err(Fault::TooDeep(span.get())) }
    }

    fn open_header(&mut self, span: toml_parser::Span) {
        (self.header_start, self.depth) = (self.span(span), 0);
        self.open.clear();
    }

    fn close_header(&mut self, span: toml_parser::Span, is_list: bool) -> Result<(), Fault> {
        let span = self.header_start.through(self.span(span));
        self.section = std::mem::take(&mut self.key);
        self.depth = self.section.len();
        let Some((key, parents)) = self.section.split_last() else { return Ok(()) };
        let parent = descend(&mut self.root, parents, Origin::Implicit, &mut self.containers)?;
        let Data::Table(parent) = &mut parent.data else { return Ok(()) };
        let table = Value::table(Origin::Header, span);
        let list = Value { span, data: Data::List(Vec::new(), Origin::Header) };
        let new = if is_list { list } else { Value::table(Origin::Implicit, span) };
        let (value, is_new) = parent.get_or_insert(key, new);
        self.containers += usize::from(is_new) + usize::from(is_list);
        match &mut value.data {
            Data::List(items, Origin::Header) if is_list => push(items, table),
            Data::Table(table) if !is_list && table.origin == Origin::Implicit => {
                (table.origin, value.span) = (Origin::Header, span);
            }
            _ => return Err(Fault::duplicate(key)),
        }
        Ok(())
    }

    fn open_inline(&mut self, container: Value) -> Result<(), Fault> {
        self.check_depth(container.span)?;
        self.depth = self.level_of(&self.key);
        self.containers += 1;
        self.open.push((std::mem::take(&mut self.key), container));
        Ok(())
    }

    fn close_inline(&mut self, span: toml_parser::Span) -> Result<(), Fault> {
        let Some((key, mut container)) = self.open.pop() else { return Ok(()) };
        container.span = container.span.through(self.span(span));
        self.depth = self.depth.saturating_sub(key.len().max(1));
        self.key = key;
        self.add(container)
    }

    /// Adds a finished value to the innermost list, or else under the key that came before it.
    fn add(&mut self, value: Value) -> Result<(), Fault> {
        let path = std::mem::take(&mut self.key);
        let holder = match self.open.last_mut() {
            Some((_, container)) => container,
            None => descend(&mut self.root, &self.section, Origin::Implicit, &mut self.containers)?,
        };
        if let Data::List(items, _) = &mut holder.data {
            push(items, value);
        } else if let Some((key, parents)) = path.split_last()
            && let Data::Table(table) =
                &mut descend(holder, parents, Origin::Dotted, &mut self.containers)?.data
            && !table.get_or_insert(key, value).1
        {
            return Err(Fault::duplicate(key));
        }
        Ok(())
    }
}

/// The table at the end of a header's parents or of a dotted key's, as `origin` says. Those that are
/// missing are made, and counted.
fn descend<'t>(
    mut at: &'t mut Value,
    path: &[Key],
    origin: Origin,
    containers: &mut usize,
) -> Result<&'t mut Value, Fault> {
    for key in path {
        let Data::Table(table) = &mut at.data else { return Err(Fault::duplicate(key)) };
        let (child, is_new) = table.get_or_insert(key, Value::table(origin, key.span));
        *containers += usize::from(is_new);
        let is_header = origin == Origin::Implicit;
        let can_extend = match &mut child.data {
            Data::List(_, written) => is_header && *written == Origin::Header,
            Data::Table(table) if is_header => table.origin != Origin::Inline,
            Data::Table(table) if matches!(table.origin, Origin::Implicit | Origin::Dotted) => {
                table.origin = Origin::Dotted;
                true
            }
            _ => false,
        };
        if !can_extend {
            let cause = format!("{} is already defined, and cannot be extended", quoted(&key.name));
            return Err(Fault::Syntax(Some(key.span.get()), cause));
        }
        at = match child {
            Value { data: Data::List(items, _), .. } => {
                items.last_mut().expect("a header adds an item to its list")
            }
            table => table,
        };
    }
    Ok(at)
}

fn decode_scalar(raw: Raw<'_>, span: ShortSpan) -> Result<Data, Fault> {
    let (mut text, mut error) = (Cow::Borrowed(""), None);
    let kind = raw.decode_scalar(&mut text, &mut error);
    error.map_or(Ok(()), |error| Err(Fault::of_parser(&error)))?;
    let invalid = || Fault::Syntax(Some(span.get()), kind.invalid_description().into());
    Ok(match kind {
        ScalarKind::String => Data::Text(text.into()),
        ScalarKind::Boolean(flag) => Data::Flag(flag),
        ScalarKind::DateTime => Data::Date,
        ScalarKind::Integer(radix) => match i64::from_str_radix(&text, radix.value()) {
            Ok(number) => Data::Signed(number),
            Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => {
                u64::from_str_radix(&text, radix.value()).map_or(Data::TooLarge, Data::Unsigned)
            }
            Err(_) => return Err(invalid()),
        },
        ScalarKind::Float => match text.parse::<f64>().map_err(|_| invalid())? {
            number if number.is_finite() || !text.contains(char::is_numeric) => Data::Float(number),
            _ => Data::TooLarge,
        },
    })
}

impl EventReceiver for Builder<'_> {
    fn std_table_open(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.open_header(span);
    }

    fn std_table_close(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.handle(|this| this.close_header(span, false));
    }

    fn array_table_open(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.open_header(span);
    }

    fn array_table_close(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.handle(|this| this.close_header(span, true));
    }

    fn inline_table_open(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) -> bool {
        self.handle(|this| this.open_inline(Value::table(Origin::Inline, this.span(span))))
    }

    fn inline_table_close(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.handle(|this| this.close_inline(span));
    }

    fn array_open(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) -> bool {
        let data = Data::List(Vec::new(), Origin::Inline);
        self.handle(|this| this.open_inline(Value { span: this.span(span), data }))
    }

    fn array_close(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.handle(|this| this.close_inline(span));
    }

    fn simple_key(&mut self, at: toml_parser::Span, kind: Option<Encoding>, _: &mut dyn ErrorSink) {
        self.handle(|this| {
            let (mut name, mut error) = (Cow::Borrowed(""), None);
            this.raw(at, kind).decode_key(&mut name, &mut error);
            error.map_or(Ok(()), |error| Err(Fault::of_parser(&error)))?;
            let span = this.span(at);
            push(&mut this.key, Key { name: name.into(), span });
            this.check_depth(span)
        });
    }

    fn scalar(&mut self, at: toml_parser::Span, kind: Option<Encoding>, _: &mut dyn ErrorSink) {
        self.handle(|this| {
            let span = this.span(at);
            this.check_depth(span)?;
            this.add(Value { span, data: decode_scalar(this.raw(at, kind), span)? })
        });
    }
}
