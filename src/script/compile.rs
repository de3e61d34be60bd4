//! From text to commands, in two passes: the labels, then everything.

use std::collections::BTreeMap;

use super::line::{Fault, Line, Word, lines, unknown};
use super::program::{
    Command, Condition, DIAGNOSTICS, Handler, Mention, NameKind, Operand, Program, Subject,
};
use crate::model::animation::CHANNELS;
use crate::model::limits::MAGNITUDE;
use crate::model::{Diagnostic, Error, Result};
use crate::store::Digest;

const BYTES: usize = 1 << 20;
const LINES: usize = 10_000;
/// A cursor has a bit for each `ontrigger` line.
const HANDLERS: usize = u64::BITS as usize;
const LARGEST: f64 = MAGNITUDE as f64;

type Parsed<T> = Result<T, Fault>;
type Rule<T> = fn(&mut Compiler, &mut Line) -> Parsed<T>;

const COMMANDS: [(&str, Rule<Command>); 12] = [
    ("gotolabel", |compiler, line| Ok(Command::Jump { to: compiler.label(line)?.1 })),
    ("if", Compiler::branch),
    ("ontrigger", Compiler::handler),
    ("offtrigger", |compiler, line| {
        Ok(Command::Disarm { event: compiler.name(NameKind::Event, line)? })
    }),
    ("gotoactor", |compiler, line| {
        Ok(Command::Walk { node: compiler.node(line)?, run: line.take("run") })
    }),
    ("sleep", |_, line| Ok(Command::Sleep { seconds: line.number("seconds", 0.0..=LARGEST)? })),
    ("playanim", |compiler, line| {
        let clip = compiler.name(NameKind::Clip, line)?;
        Ok(Command::Play { clip, channel: channel(line)?.unwrap_or(1) })
    }),
    ("finishanim", |_, line| Ok(Command::Finish { channel: channel(line)? })),
    ("trigger", |compiler, line| {
        Ok(Command::Fire { trigger: compiler.name(NameKind::Trigger, line)? })
    }),
    ("behave", Compiler::behave),
    ("attack", |compiler, line| {
        let mover = compiler.name(NameKind::Mover, line)?;
        let node = if line.has_more() { compiler.node(line)? } else { Subject::Intruder };
        Ok(Command::Attack { mover, node })
    }),
    ("end", |_, _| Ok(Command::End)),
];

const CONDITIONS: [(&str, Rule<Condition>); 5] = [
    ("near", |compiler, line| {
        Ok(Condition::Near(compiler.node(line)?, line.number("a distance", 0.0..=LARGEST)? as f32))
    }),
    ("sees", |compiler, line| compiler.node(line).map(Condition::Sees)),
    ("exists", |compiler, line| compiler.node(line).map(Condition::Exists)),
    ("occupied", |compiler, line| compiler.name(NameKind::Trigger, line).map(Condition::Occupied)),
    ("chance", |_, line| Ok(Condition::Chance(line.number("a chance", 0.0..=1.0)? as f32))),
];

pub(super) fn compile(name: &str, text: &str) -> Result<Program> {
    if text.len() > BYTES || lines(text).count() > LINES {
        let message = format!("the script is too long; expected at most 1 MB and {LINES} lines");
        return Err(Diagnostic::of_file(name, message).into());
    }
    let program = Program { name: name.into(), text: text.into(), ..Program::default() };
    let mut compiler = Compiler { program, ..Compiler::default() };
    compiler.find_labels(text);
    let faults = Line::all(text).filter_map(|mut line| compiler.line(&mut line).err());
    let faults: Vec<_> = faults.take(DIAGNOSTICS).collect();
    let program = compiler.program;
    if faults.is_empty() {
        return Ok(Program { hash: hash(text), ..program });
    }
    let diagnostics =
        faults.into_iter().map(|(position, fault)| program.diagnostic(&position, fault));
    Err(Error::File { diagnostics: diagnostics.collect() })
}

#[derive(Default)]
struct Compiler {
    program: Program,
    /// Each label as it is written, and its line, by the label in lower case.
    definitions: BTreeMap<String, (String, usize)>,
    indices: BTreeMap<(NameKind, String), usize>,
}

impl Compiler {
    fn find_labels(&mut self, text: &str) {
        let mut commands = 0;
        for mut line in Line::all(text).filter(Line::has_more) {
            if !line.take_colon() {
                commands += 1;
            } else if let Ok(Word { text, position, .. }) = line.word("a label") {
                self.program.labels.insert(text.to_lowercase(), commands);
                self.definitions.entry(text.to_lowercase()).or_insert((text.into(), position.line));
            }
        }
    }

    fn line(&mut self, line: &mut Line) -> Parsed<()> {
        if line.take_colon() {
            let word = line.word("a label")?;
            let (_, first) = self.definitions[&word.text.to_lowercase()];
            if first != word.position.line {
                return Err(word.refuse(&format!("a new label, but line {first} has this one")));
            }
        } else if line.has_more() {
            let (rule, position) = line.choice(&COMMANDS)?;
            let command = rule(self, line)?;
            self.program.commands.push(command);
            self.program.positions.push(position);
        }
        line.end()
    }

    fn branch(&mut self, line: &mut Line) -> Parsed<Command> {
        let when = !line.take("not");
        let condition = line.choice(&CONDITIONS)?.0(self, line)?;
        line.choice(&[("gotolabel", ())])?;
        Ok(Command::Branch { condition, when, to: self.label(line)?.1 })
    }

    fn handler(&mut self, line: &mut Line) -> Parsed<Command> {
        let event = self.name(NameKind::Event, line)?;
        let ((), position) = line.choice(&[("gotolabel", ())])?;
        let (label, to) = self.label(line)?;
        let handler = self.program.handlers.len();
        if handler == HANDLERS {
            return Err((position, format!("expected at most {HANDLERS} `ontrigger` lines")));
        }
        self.program.handlers.push(Handler { event, label, to });
        Ok(Command::Arm { handler })
    }

    fn behave(&mut self, line: &mut Line) -> Parsed<Command> {
        let behaviour = self.name(NameKind::Behaviour, line)?;
        let is_number = |word: Word| {
            !word.is_quoted
                && word.text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        };
        let operand = if !line.has_more() {
            Operand::None
        } else if is_number(line.clone().word("a number or a node")?) {
            Operand::Number(line.number("a number", -LARGEST..=LARGEST)? as f32)
        } else {
            Operand::Node(self.node(line)?)
        };
        Ok(Command::Behave { behaviour, operand })
    }

    /// A label in lower case, and the command after it.
    fn label(&self, line: &mut Line) -> Parsed<(String, usize)> {
        let word = line.word("a label")?;
        let label = word.text.to_lowercase();
        let Some(&to) = self.program.labels.get(&label) else {
            let known = self.definitions.values().map(|(written, _)| written.as_str());
            return Err((word.position, unknown("label", word.text, known)));
        };
        Ok((label, to))
    }

    fn node(&mut self, line: &mut Line) -> Parsed<Subject> {
        if line.take("intruder") {
            return Ok(Subject::Intruder);
        }
        self.name(NameKind::Node, line).map(Subject::Named)
    }

    fn name(&mut self, kind: NameKind, line: &mut Line) -> Parsed<usize> {
        let Word { text, position, .. } = line.word(&format!("the {}'s name", kind.noun()))?;
        let mentions = &mut self.program.mentions[kind as usize];
        Ok(*self.indices.entry((kind, text.into())).or_insert_with(|| {
            mentions.push(Mention { name: text.into(), position });
            mentions.len() - 1
        }))
    }
}

fn channel(line: &mut Line) -> Parsed<Option<u8>> {
    if !line.has_more() {
        return Ok(None);
    }
    let expected = format!("a channel from 1 to {CHANNELS}");
    let word = line.word(&expected)?;
    let channel = word.text.parse().ok().filter(|channel| (1..=CHANNELS).contains(channel));
    channel.map(Some).ok_or_else(|| word.refuse(&expected))
}

fn hash(text: &str) -> u64 {
    let mut digest = Digest::new(b"scripted");
    for mut line in Line::all(text) {
        if line.take_colon() {
            digest.add(b':');
        }
        while let Ok(word) = line.word("") {
            digest.add(word.position.line as u64);
            digest.add(word.position.bytes.len() as u64);
            word.text.bytes().for_each(|byte| digest.add(byte));
        }
    }
    digest.finish()
}
