//! The controller for a pawn that carries out orders by itself.

use serde::{Deserialize, Serialize};

use super::flock::Flock;
use super::orders::{amount, common_order};
use super::pursuit::{Pursuit, evade};
use super::waypoints::{Style, Waypoints};
use crate::control::{Controller, Pawn};
use crate::model::{Order, Refusal, UnitEventKind, UnitId};

#[rustfmt::skip]
const ORDERS: &[&str] = &[
    "go_to", "patrol", "pattern", "chase", "intercept", "evade", "flock",
    "walk", "run", "crouch", "jump", "fly", "use", "halt",
];

/// Has a pawn go places, follow or flee a unit, or flock. It is registered as `ai`.
///
/// Each of `go_to`, `patrol`, `pattern`, `chase`, `intercept`, `evade`, `flock` and `halt` replaces
/// its task. `walk`, `run`, `crouch`, `jump`, `fly` and `use` leave it. See [`Order`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AiController;

/// What an [`AiController`]'s pawn is doing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AiState(Task);

impl AiState {
    /// Whether it has no task, or has finished it.
    pub fn is_idle(&self) -> bool {
        matches!(self.0, Task::Idle)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Task {
    #[default]
    Idle,
    Path(Waypoints),
    Pursue(UnitId, Pursuit),
    /// With the distance that is safe.
    Evade(UnitId, f32),
    Flock(Flock),
}

impl Controller for AiController {
    type State = AiState;

    fn name(&self) -> &str {
        "ai"
    }

    fn behave(&self, pawn: &mut Pawn, state: &mut AiState, order: &Order) -> Result<(), Refusal> {
        let unit = || order.unit.ok_or(Refusal::Needs("a unit"));
        let path = |style| {
            Waypoints::new(pawn, style, &order.points, amount(order, Some(0.0))?).map(Task::Path)
        };
        let pursue =
            |leads| Ok(Task::Pursue(unit()?, Pursuit::new(amount(order, Some(0.0))?, leads)));
        state.0 = match &*order.name {
            "go_to" => path(Style::Once)?,
            "patrol" => path(Style::Loop)?,
            "pattern" => path(Style::Moves)?,
            "chase" => pursue(false)?,
            "intercept" => pursue(true)?,
            "evade" => Task::Evade(unit()?, amount(order, Some(10.0))?),
            "flock" => Task::Flock(Flock::new(order, amount(order, Some(4.0))?)),
            "halt" => Task::Idle,
            _ => return common_order(pawn, order, ORDERS),
        };
        pawn.halt();
        pawn.wake_in(0);
        Ok(())
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut AiState)>) {
        for (mut pawn, AiState(task)) in pawns {
            if let Some(ending) = task.advance(&mut pawn) {
                *task = Task::Idle;
                pawn.halt();
                pawn.report(ending);
            }
        }
    }
}

impl Task {
    /// Gives why it is over, if it is.
    #[inline]
    fn advance(&mut self, pawn: &mut Pawn) -> Option<UnitEventKind> {
        const LOST: Option<UnitEventKind> = Some(UnitEventKind::LostTarget);
        match self {
            Self::Idle => {}
            Self::Path(path) => return path.follow(pawn),
            Self::Pursue(unit, pursuit) => {
                let Some(quarry) = pawn.unit(*unit) else { return LOST };
                pursuit.close_in(pawn, quarry);
            }
            Self::Evade(unit, safe) => {
                let Some(threat) = pawn.unit(*unit) else { return LOST };
                evade(pawn, threat, *safe);
            }
            Self::Flock(flock) => flock.steer(pawn),
        }
        None
    }
}
