//! A scripted pawn's orders, and running its script when it is due.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::host::PawnHost;
use super::walk::{Walk, WalkEnd};
use crate::control::kinds::orders::{common_order, refuse_if_queued};
use crate::control::pawn::Request;
use crate::control::shared::Library;
use crate::control::{Controller, Pawn};
use crate::model::{Order, Refusal, UnitEventKind};
use crate::script::{Cursor, NameKind, Script, Wait};

const ORDERS: &[&str] =
    &["script", "signal", "walk", "run", "crouch", "jump", "fly", "use", "halt"];

/// Has a pawn run a [`Script`]. It is registered as `scripted`.
///
/// It takes `script`, `signal`, `walk`, `run`, `crouch`, `jump`, `fly`, `use`, and `halt`, which ends
/// the script. See [`Order`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ScriptedController;

/// Where a [`ScriptedController`]'s pawn is in its script.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScriptState {
    /// The version in the world's library.
    script: Option<u32>,
    cursor: Cursor,
    walk: Option<Walk>,
    /// The point that its latest walk was to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_point: Option<Vec2>,
    has_ended: bool,
}

impl ScriptState {
    /// The signals that can make any difference to it.
    pub(in crate::control) fn events<'a>(
        &self,
        library: &'a Library,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let script = self.script.and_then(|version| library.latest(version));
        script.into_iter().flat_map(Script::handled_events)
    }

    /// Its script, once it has caught up with any replacements.
    fn script<'a>(&mut self, pawn: &mut Pawn<'a>) -> Option<&'a Script> {
        let library = &*pawn.snapshot.shared.library;
        loop {
            let (script, replacement) = library.version(self.script?)?;
            let Some((new, _)) = replacement.and_then(|index| library.version(index)) else {
                return Some(script);
            };
            self.cursor.carry_over(script, new);
            self.script = *replacement;
            if new.hash() != script.hash() {
                self.restart(pawn, new);
            }
        }
    }

    /// Drops what it was doing, now that its cursor has jumped.
    fn restart(&mut self, pawn: &mut Pawn, script: &Script) {
        (self.walk, self.has_ended) = (None, false);
        pawn.request(Request::Listen(!script.mentions(NameKind::Event).is_empty()));
        pawn.halt();
    }

    /// Steers a walk on, and gives how it ended if it has.
    fn advance_walk(&mut self, pawn: &mut Pawn, script: &Script) -> Option<WalkEnd> {
        let walk = self.walk.as_mut()?;
        let ended = match walk.advance(pawn) {
            Some(when) => WalkEnd::at(when),
            None if walk.ends_in_tick(pawn)
                && self.cursor.walks_on(script, &PawnHost::new(pawn, script, &mut None)) =>
            {
                walk.pass(pawn)?
            }
            None => return None,
        };
        self.last_point = self.walk.take()?.point();
        Some(ended)
    }

    /// Steers for a walk that has just begun.
    fn set_out(&mut self, pawn: &mut Pawn, ended: Option<WalkEnd>) {
        if let Some(WalkEnd { when, corner: Some(corner) }) = ended {
            return Walk::turn(self.walk.as_ref(), pawn, corner, when);
        }
        self.walk.take_if(|walk| walk.advance(pawn).is_some());
        match &mut self.walk {
            Some(walk) => _ = walk.ends_in_tick(pawn),
            None => pawn.wake_in(1),
        }
    }

    fn run(&mut self, pawn: &mut Pawn) {
        let Some(script) = self.script(pawn) else { return pawn.rest() };
        let ended = self.advance_walk(pawn, script);
        let mut host = PawnHost::new(pawn, script, &mut self.walk);
        (host.ended, host.last_point) = (ended.unwrap_or(host.ended), self.last_point);
        let (wait, has_set_out) = (self.cursor.run(script, &mut host), host.has_set_out);
        let ticks_left = match wait {
            Wait::Walking if has_set_out => return self.set_out(pawn, ended),
            Wait::Walking => return,
            Wait::OutOfBudget { line } => {
                pawn.halt();
                return pawn.report(UnitEventKind::ScriptLooped(line as u32));
            }
            Wait::Until(tick) | Wait::Animation(tick) => {
                tick.saturating_sub(pawn.tick()).clamp(1, u32::MAX.into())
            }
            Wait::Ended => {
                if !std::mem::replace(&mut self.has_ended, true) {
                    pawn.report(UnitEventKind::ScriptEnded);
                }
                0
            }
        };
        pawn.halt();
        pawn.wake_in(ticks_left as u32);
        pawn.rest();
    }
}

impl Controller for ScriptedController {
    type State = ScriptState;

    fn name(&self) -> &str {
        "scripted"
    }

    fn behave(
        &self,
        pawn: &mut Pawn,
        state: &mut ScriptState,
        order: &Order,
    ) -> Result<(), Refusal> {
        refuse_if_queued(order)?;
        match &*order.name {
            "script" => {
                let script =
                    order.text.as_deref().and_then(|name| pawn.snapshot.shared.library.find(name));
                *state = ScriptState { script, ..ScriptState::default() };
                let script = state
                    .script(pawn)
                    .ok_or(Refusal::Needs("the name of one of the world's scripts"))?;
                state.restart(pawn, script);
            }
            "signal" => {
                let name = order.text.as_deref().ok_or(Refusal::Needs("the name of an event"))?;
                let Some(script) = state.script(pawn) else { return Ok(()) };
                let event =
                    script.mentions(NameKind::Event).iter().position(|event| event.name == name);
                if event.is_some_and(|event| state.cursor.signal(script, event, order.unit)) {
                    state.restart(pawn, script);
                }
            }
            "halt" => {
                *state = ScriptState::default();
                pawn.request(Request::Listen(false));
                pawn.wake_in(0);
                pawn.halt();
            }
            _ => return common_order(pawn, order, ORDERS),
        }
        Ok(())
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut ScriptState)>) {
        pawns.for_each(|(mut pawn, state)| state.run(&mut pawn));
    }
}
