//! What a controller sees and steers a pawn through.

mod arms;
mod handle;
mod inputs;
mod legs;
mod outbox;
mod peer;
mod senses;
mod steering;
mod travel;

pub use handle::Pawn;
pub use inputs::InputId;
pub(crate) use outbox::{Corner, MOST_CORNERS};
pub(super) use outbox::{Outbox, Pending, Request, TravelRequest};
pub use peer::Peer;
pub(super) use peer::Snapshot;
pub(crate) use peer::Surroundings;
