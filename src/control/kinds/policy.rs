//! The controller for a pawn whose actions a neural network chooses.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::ai::{AiController, AiState};
use crate::control::{Controller, Pawn};
use crate::lanes::Lanes;
use crate::model::{Order, Policy, Refusal};

/// The seconds between a pawn's choices, unless its tier decides less often.
const PAUSE: f32 = 0.25;

/// An [`AiController`] whose pawn chooses its own [actions](Order::act), by a [`Policy`]. It is registered as `policy`.
///
/// [`Order::policy`] starts it. Four times a second, or as often as its tier decides if that is less, the pawn then draws
/// an action from the softmax of the policy's scores. Its other orders set the task that action 0 goes back to, but for
/// `act`, which stops the policy.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PolicyController;

/// What a [`PolicyController`]'s pawn is doing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PolicyState {
    ai: AiState,
    /// Its index in the world's library.
    policy: Option<u32>,
    /// The low bits of the number of the pause in which it last chose.
    chose: Option<u32>,
}

impl Controller for PolicyController {
    type State = PolicyState;

    fn name(&self) -> &str {
        "policy"
    }

    fn behave(
        &self,
        pawn: &mut Pawn,
        state: &mut PolicyState,
        order: &Order,
    ) -> Result<(), Refusal> {
        match &*order.name {
            "policy" if order.is_queued => {
                return Err(Refusal::Needs("to be given at once, not queued"));
            }
            "policy" => {
                let library = &pawn.snapshot.shared.library;
                let found = order.text.as_deref().and_then(|name| library.find_policy(name));
                let found =
                    found.ok_or(Refusal::Needs("the name of one of the world's policies"))?;
                (state.policy, state.chose) = (Some(found), None);
                return Ok(());
            }
            "act" => state.policy = None,
            _ => {}
        }
        AiController.behave(pawn, &mut state.ai, order)
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut PolicyState)>) {
        for (mut pawn, state) in pawns {
            let policy = state.policy.and_then(|index| pawn.snapshot.shared.library.policy(index));
            // Each pawn's pauses end in ticks of their own, which spreads the work out.
            let period = (PAUSE * pawn.tick_rate()).at_least(1.0) as u64;
            let pause = ((pawn.tick() + pawn.slot as u64) / period) as u32;
            if let Some(policy) = policy
                && state.chose.replace(pause) != Some(pause)
            {
                let noticed = pawn.notice();
                let observation = pawn.field().observation(pawn.slot, &noticed);
                let scores = policy.scores_on(pawn.snapshot.context.backend, &observation);
                let action = Action::numbered(draw(scores, pawn.random(0)), &pawn, &noticed);
                state.ai.act(&mut pawn, action);
            }
            state.ai.decide(&mut pawn);
            // A task may rest, but the policy needs its turns.
            pawn.row.is_dormant &= policy.is_none();
        }
    }

    fn task(&self, state: &PolicyState) -> Option<&'static str> {
        AiController.task(&state.ai)
    }
}

/// The action that a number from 0 up to 1 picks, when each has the softmax of its score as its share.
fn draw(scores: [f32; Policy::ACTIONS], fraction: f32) -> usize {
    let best = scores.into_iter().fold(f32::MIN, f32::at_least);
    let mut total = 0.0;
    let ends = scores.map(|score| {
        total += exp(score - best);
        total
    });
    ends.iter().position(|&end| fraction * total < end).unwrap_or(0)
}

/// For numbers up to 0, by arithmetic alone, since the standard library's bits vary. It is within 0.001 of the truth.
fn exp(x: f32) -> f32 {
    const SQUARINGS: u32 = 12;
    (0..SQUARINGS).fold((1.0 + x / (1 << SQUARINGS) as f32).at_least(0.0), |it, _| it * it)
}
