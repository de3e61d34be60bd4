//! The controller for a pawn that a person steers.

use glam::Vec2;

use super::orders::{amount, common_order, refuse_if_queued};
use crate::control::{Controller, Pawn, direction_at};
use crate::lanes::Lanes;
use crate::model::{Order, Refusal};

const ORDERS: &[&str] =
    &["move", "turn", "faster", "slower", "walk", "run", "crouch", "jump", "fly", "use", "halt"];
/// The cells a second that `faster` and `slower` change the speed by, if they do not say.
const NOTCH: f32 = 0.2;

/// Keeps a pawn going as its latest orders say. It is registered as `player`.
///
/// It takes `move`, `turn`, `faster`, `slower`, `walk`, `run`, `crouch`, `jump`, `fly`, `use` and
/// `halt`. See [`Order`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PlayerController;

impl Controller for PlayerController {
    type State = ();

    fn name(&self) -> &str {
        "player"
    }

    fn behave(&self, pawn: &mut Pawn, (): &mut (), order: &Order) -> Result<(), Refusal> {
        refuse_if_queued(order)?;
        let (heading, speed, body) = (pawn.heading(), pawn.speed(), pawn.body());
        let would_walk = match &*order.name {
            "move" => order.points.first() != Some(&Vec2::ZERO),
            "walk" | "run" => true,
            "halt" => false,
            _ => pawn.row.is_rooted || speed > 0.0,
        };
        match &*order.name {
            "move" => match order.points.first().copied().unwrap_or(heading) {
                Vec2::ZERO => pawn.halt(),
                direction => {
                    pawn.head(direction, if speed > 0.0 { speed } else { pawn.gait_speed() })
                }
            },
            "turn" => {
                let degrees = order.amount.ok_or(Refusal::Needs("an amount in degrees"))?;
                pawn.head(heading.rotate(direction_at(degrees)), speed);
            }
            "faster" => {
                let top = body.run_speed.at_least(pawn.gait_speed());
                pawn.head(heading, (speed + amount(order, Some(NOTCH))?).at_most(top));
            }
            "slower" => pawn.head(heading, speed - amount(order, Some(NOTCH))?),
            name => {
                common_order(pawn, order, ORDERS)?;
                if matches!(name, "walk" | "run")
                    || (would_walk && matches!(name, "crouch" | "fly"))
                {
                    pawn.head(heading, pawn.gait_speed());
                }
            }
        }
        pawn.row.is_rooted = would_walk && pawn.gait_speed() == 0.0;
        Ok(())
    }
}
