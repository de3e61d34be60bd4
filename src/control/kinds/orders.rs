//! What the built-in controllers have in common.

use crate::control::pawn::Pawn;
use crate::model::{Gait, Order, Refusal, UnitEventKind};

/// Takes the orders that mean the same to every kind. `known` is all of the caller's.
pub(super) fn common_order(
    pawn: &mut Pawn,
    order: &Order,
    known: &'static [&'static str],
) -> Result<(), Refusal> {
    match &*order.name {
        "walk" => pawn.set_gait(Gait::Walk),
        "run" => pawn.set_gait(Gait::Run),
        "crouch" => pawn.set_gait(Gait::Crouch),
        "jump" => pawn.jump(),
        "fly" if pawn.body().fly_speed == 0.0 => {
            return Err(Refusal::Needs("a body with a `fly_speed`"));
        }
        "fly" => pawn.fly(amount(order, None)?),
        "use" => pawn.report(UnitEventKind::Used),
        "halt" => pawn.halt(),
        _ => return Err(Refusal::Unknown(known)),
    }
    Ok(())
}

/// For a controller that keeps no queue.
pub(super) fn refuse_if_queued(order: &Order) -> Result<(), Refusal> {
    if order.is_queued {
        Err(Refusal::Needs("an `ai` controller, since it is queued"))
    } else {
        Ok(())
    }
}

/// The order's amount, which must not be negative.
pub(super) fn amount(order: &Order, default: Option<f32>) -> Result<f32, Refusal> {
    let amount = order.amount.or(default).filter(|&amount| amount >= 0.0);
    amount.ok_or(Refusal::Needs("an amount of 0 or more"))
}
