//! The trait that a game implements to move its own pawns.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::pawn::Pawn;
use crate::model::{Order, Packet, Refusal};

/// A kind of controller: it turns intentions into a pawn's motion.
///
/// Register one with [`WorldBuilder::controller`](crate::WorldBuilder::controller). It is shared
/// between threads and must not change, so all that it remembers goes in each pawn's `State`. To
/// keep a world deterministic it must depend on nothing but that state and what [`Pawn`] shows.
///
/// The world itself does what must happen every tick: it walks a pawn toward its goal, stops it
/// there, and deals with gravity, water, ice, slopes, walls and other bodies. So a controller that
/// decides seldom still moves its pawn smoothly.
///
/// To change part of another kind, hold one and pass it the calls that you do not want. An entry
/// point that you leave out does nothing, so pass on all that the other kind uses:
///
/// ```
/// use enfilade::{AiController, AiState, Controller, Order, Pawn, Refusal};
///
/// /// An AI that cannot be made to run.
/// struct Stately(AiController);
///
/// impl Controller for Stately {
///     type State = AiState;
///
///     fn name(&self) -> &str {
///         "stately"
///     }
///
///     fn behave(&self, pawn: &mut Pawn, state: &mut AiState, order: &Order) -> Result<(), Refusal> {
///         if order.name == "run" { Ok(()) } else { self.0.behave(pawn, state, order) }
///     }
///
///     fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut AiState)>) {
///         self.0.before_motion(pawns);
///     }
/// }
/// ```
#[allow(unused_variables)]
pub trait Controller: Send + Sync + 'static {
    /// What it keeps for each pawn. The world stores it, clones it for checkpoints, and hashes and
    /// saves it as it serialises.
    type State: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// What it is registered as.
    fn name(&self) -> &str;

    /// Raise this when its state or its behaviour changes. It is part of the state hash, so peers
    /// that differ find out at once, and a save of another version is refused.
    fn version(&self) -> u32 {
        1
    }

    /// Called once, when it is attached to a pawn.
    fn constructed(&self, pawn: &mut Pawn, state: &mut Self::State) {}

    /// Called when its pawn gets an animation agent or that is reloaded, and after `constructed` if
    /// the pawn has one already. This is where to bind [inputs](Pawn::input).
    fn agent_ready(&self, pawn: &mut Pawn, state: &mut Self::State) {}

    /// Takes an order. The pawn then decides in the next tick, whatever its tier.
    ///
    /// # Errors
    ///
    /// If it does not know the order or cannot follow it. All that it did is then undone.
    fn behave(
        &self,
        pawn: &mut Pawn,
        state: &mut Self::State,
        order: &Order,
    ) -> Result<(), Refusal> {
        Err(Refusal::Unknown(&[]))
    }

    /// Whether [`Self::behave`] is sure to have left the state alone if it refuses an order. The world then need not copy
    /// the state first, which speeds up orders that come many times a second.
    fn refuses_cleanly(&self, order: &Order) -> bool {
        false
    }

    /// Decides for some pawns, in id order: those whose tier says so, and those that were woken by
    /// a command, by reaching their goal or by [`Pawn::wake_in`].
    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Self::State)>) {}

    /// Sees some pawns that moved in this tick, in id order, and can put them elsewhere. Pawns that
    /// it does not take from the iterator cost nothing.
    fn after_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Self::State)>) {}

    /// The name of the order that a pawn is carrying out, for its [status](crate::UnitStatus::order).
    fn task(&self, state: &Self::State) -> Option<&'static str> {
        None
    }

    /// Takes a packet that the host has [delivered](crate::World::deliver).
    fn movement_received(&self, pawn: &mut Pawn, state: &mut Self::State, packet: &Packet) {}
}
