//! The actions that a learner or a policy chooses from.

use glam::Vec2;

use crate::combat::{ENEMIES, Noticed};
use crate::control::{Pawn, direction_at_turns};
use crate::model::{Order, Policy, Refusal, UnitId};

const FIRST_MOVE: usize = 2;
const FIRST_ATTACK: usize = Policy::ACTIONS - ENEMIES;

/// See [`Order::act`].
#[derive(Clone, Copy)]
pub(super) enum Action {
    Resume,
    Hold,
    Move(Vec2),
    Attack(UnitId),
}

impl Action {
    pub fn ordered(order: &Order, pawn: &Pawn) -> Result<Self, Refusal> {
        let number = (0..Policy::ACTIONS).find(|&number| order.amount == Some(number as f32));
        let number = number.ok_or(Refusal::Needs("an amount that is an action, from 0 to 17"))?;
        let noticed = if number < FIRST_ATTACK { Noticed::default() } else { pawn.notice() };
        Ok(Self::numbered(number, pawn, &noticed))
    }

    pub fn numbered(number: usize, pawn: &Pawn, noticed: &Noticed) -> Self {
        match number {
            0 => Self::Resume,
            1 => Self::Hold,
            FIRST_MOVE..FIRST_ATTACK => {
                let turns = (number - FIRST_MOVE) as f32 / (FIRST_ATTACK - FIRST_MOVE) as f32;
                Self::Move(direction_at_turns(turns))
            }
            _ => noticed.enemies[number - FIRST_ATTACK]
                .map_or(Self::Resume, |slot| Self::Attack(pawn.snapshot.table.id(slot))),
        }
    }
}
