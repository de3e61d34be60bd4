//! One pawn's position in a script, and the interpreter that moves it.

use serde::{Deserialize, Serialize};

use super::compiled::Script;
use super::host::{Argument, Host, Node};
use super::program::{Command, Condition, Handler, Operand, Program, Subject};
use crate::lanes::Lanes;
use crate::model::UnitId;
use crate::store::set_bits;

/// The most commands in one run.
pub(super) const BUDGET: usize = 256;
/// A script's clock counts in parts of a tick, so that sleeps of any length add up truly.
const TICK: u64 = 1 << 20;

/// Why a run stopped. Running again early does no harm. A pawn walks only during `Walking`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    /// Run again when the walk is over.
    Walking,
    /// Run again at this tick.
    Until(u64),
    /// Run again at this tick, when the clip ends, or sooner if the clip is replaced.
    Animation(u64),
    /// Only a signal starts it again.
    Ended,
    /// A loop that never waits was cut at this line. The next run goes on from there.
    OutOfBudget { line: usize },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// The command that it will run next, or waits in.
    at: u16,
    is_waiting: bool,
    /// The channel of the last `playanim`, or 0.
    channel: u8,
    draws: u32,
    /// A bit for each `ontrigger` line that is in force.
    armed: u64,
    /// When the wait ends, if that is known. A run that comes late goes on from then, not now.
    due: Option<u64>,
    /// The share of a part by which rounding has left `due` short.
    #[serde(default, skip_serializing_if = "is_zero")]
    rounding: f32,
    intruder: Option<UnitId>,
}

impl Cursor {
    /// Runs commands until one has to wait.
    pub fn run(&mut self, Script(program): &Script, host: &mut impl Host) -> Wait {
        let now = host.tick().saturating_mul(TICK);
        let started = *self.due.get_or_insert(now);
        let mut last = 0;
        for _ in 0..BUDGET {
            last = usize::from(self.at);
            let command = program.commands.get(last).copied().unwrap_or(Command::End);
            if let Some(wait) = self.execute(program, command, now, host) {
                self.is_waiting = true;
                return wait;
            }
            self.is_waiting = false;
        }
        // A loop that sleeps is only too quick for its budget. What it falls behind by is dropped.
        if let Some(due) = self.due.filter(|&due| due > started) {
            self.due = Some(due.max(now));
            return Wait::Until(host.tick().saturating_add(1));
        }
        self.due = None;
        Wait::OutOfBudget { line: program.positions[last].line }
    }

    /// Whether the walk that it waits in is followed at once by another, with nothing in between that
    /// needs the pawn to have got there.
    pub fn walks_on(mut self, Script(program): &Script, host: &impl Host) -> bool {
        let mut at = usize::from(self.at) + 1;
        for _ in 1..BUDGET {
            at = match program.commands.get(at).copied().unwrap_or(Command::End) {
                Command::Walk { node, .. } => return self.node(node).is_some(),
                Command::Branch { condition: Condition::Near(..), .. }
                | Command::Sleep { .. }
                | Command::Finish { .. }
                | Command::Behave { .. }
                | Command::End => return false,
                Command::Jump { to } => to,
                Command::Branch { condition, when, to } if self.holds(condition, host) == when => {
                    to
                }
                _ => at + 1,
            };
        }
        false
    }

    /// Jumps to the label that is armed for an event, if any, and gives whether to run at once.
    pub fn signal(&mut self, Script(program): &Script, event: usize, by: Option<UnitId>) -> bool {
        let Some(handler) = set_bits(&[self.armed & program.handlers_of(event)]).next() else {
            return false;
        };
        self.at = program.handlers[handler].to as u16;
        (self.is_waiting, self.due, self.intruder) = (false, None, by.or(self.intruder));
        true
    }

    /// Moves to the start of the same label in a new script, or else to its top. At a label, the
    /// `ontrigger` lines above the first label are armed, and then those that were armed before.
    pub fn carry_over(&mut self, Script(old): &Script, Script(new): &Script) {
        if old.hash == new.hash {
            return;
        }
        let section = old.labels.values().filter(|&&at| at <= self.at.into()).max();
        let mut labels = old.labels.iter().filter(|&(_, at)| Some(at) == section);
        let at = labels.find_map(|(label, _)| new.labels.get(label));
        let was_armed = [self.armed];
        *self = Self { at: 0, is_waiting: false, armed: 0, due: None, ..*self };
        let Some(&at) = at else { return };
        self.at = at as u16;
        for command in &new.commands[..new.labels.values().copied().fold(at, usize::min)] {
            if let &Command::Arm { handler } = command {
                self.arm(new, handler);
            }
        }
        for was in set_bits(&was_armed).filter_map(|handler| old.handlers.get(handler)) {
            let is_same =
                |is: &Handler| is.label == was.label && new.event_of(is) == old.event_of(was);
            if let Some(handler) = new.handlers.iter().position(is_same) {
                self.arm(new, handler);
            }
        }
    }

    /// Either moves on or gives what to wait for. A command that waits is executed again each run.
    fn execute(
        &mut self,
        program: &Program,
        command: Command,
        now: u64,
        host: &mut impl Host,
    ) -> Option<Wait> {
        let mut next = usize::from(self.at) + 1;
        match command {
            Command::Jump { to } => next = to,
            Command::Branch { condition, when, to } => {
                next = if self.holds(condition, host) == when { to } else { next };
            }
            Command::Arm { handler } => self.arm(program, handler),
            Command::Disarm { event } => self.armed &= !program.handlers_of(event),
            Command::Walk { node, run } if !self.is_waiting => {
                let Some(node) = self.node(node) else {
                    return Some(Wait::Until(host.tick().saturating_add(1)));
                };
                host.walk(node, run, self.delay(now));
                return Some(Wait::Walking);
            }
            Command::Walk { node, .. } if self.node(node).is_some() && host.is_walking() => {
                return Some(Wait::Walking);
            }
            Command::Walk { .. } => self.due = Some(shifted(now, host.arrival())),
            Command::Sleep { seconds } => {
                let due = self.due.get_or_insert(now);
                if !self.is_waiting && seconds == 0.0 {
                    *due = now.max(*due).saturating_add(TICK);
                } else if !self.is_waiting {
                    let ticks = seconds * f64::from(host.tick_rate());
                    let parts = ticks * TICK as f64 + f64::from(self.rounding.within(-0.5, 0.5));
                    self.rounding = (parts - parts.round()) as f32;
                    *due = due.saturating_add((parts.round() as u64).max(1));
                }
                let tick = due.saturating_add(TICK / 2) / TICK;
                if tick > host.tick() {
                    return Some(Wait::Until(tick));
                }
            }
            Command::Play { clip, channel } => {
                self.channel = channel;
                host.play(clip, channel, self.delay(now));
            }
            Command::Finish { channel } => {
                let end = host.animation_end(channel.unwrap_or(self.channel.max(1)));
                if let Some((end, remainder)) = end.filter(|&(end, _)| end > host.tick()) {
                    self.due = Some(shifted(end.saturating_mul(TICK), remainder));
                    return Some(Wait::Animation(end));
                }
                // The clip may have been cut short.
                self.due = self.due.map(|due| if due > shifted(now, 0.5) { now } else { due });
            }
            Command::Fire { trigger } => host.fire(trigger),
            Command::Behave { behaviour, operand } => {
                let argument = match operand {
                    Operand::None => Some(Argument::None),
                    Operand::Number(number) => Some(Argument::Number(number)),
                    Operand::Node(node) => self.node(node).map(Argument::Node),
                };
                argument.into_iter().for_each(|argument| host.behave(behaviour, argument));
            }
            Command::Attack { mover, node } => {
                self.node(node).into_iter().for_each(|node| host.attack(mover, node));
            }
            Command::End => return Some(Wait::Ended),
        }
        self.at = next as u16;
        None
    }

    /// The ticks from now to its own time.
    fn delay(&self, now: u64) -> f64 {
        (self.due.unwrap_or(now).wrapping_sub(now).cast_signed() as f64) / TICK as f64
    }

    fn holds(&mut self, condition: Condition, host: &impl Host) -> bool {
        let distance_to = |node| self.node(node).and_then(|node| host.distance_to(node));
        match condition {
            Condition::Near(node, within) => distance_to(node).is_some_and(|gap| gap <= within),
            Condition::Exists(node) => distance_to(node).is_some(),
            Condition::Sees(node) => self.node(node).is_some_and(|node| host.sees(node)),
            Condition::Occupied(trigger) => host.is_occupied(trigger),
            Condition::Chance(chance) => {
                self.draws = self.draws.wrapping_add(1);
                host.draw(self.draws) < chance
            }
        }
    }

    fn arm(&mut self, program: &Program, handler: usize) {
        self.armed &= !program.handlers_of(program.handlers[handler].event);
        self.armed |= 1 << handler;
    }

    fn node(&self, subject: Subject) -> Option<Node> {
        match subject {
            Subject::Named(index) => Some(Node::Named(index)),
            Subject::Intruder => self.intruder.map(Node::Unit),
        }
    }
}

fn shifted(time: u64, ticks: f64) -> u64 {
    time.saturating_add_signed((ticks * TICK as f64).round() as i64)
}

fn is_zero(number: &f32) -> bool {
    *number == 0.0
}
