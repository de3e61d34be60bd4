//! Movers: the authored description of how a missile flies.

mod choices;
mod collection;
mod definition;
mod oddities;
mod overlay;
mod phase;
mod shorthand;
mod validate;
mod values;

pub use choices::{
    Arrival, Blend, Driver, FlightRotation, LaunchRotation, Polarity, ThrowFacing, Tracking,
    TurnType,
};
pub use collection::Movers;
pub(crate) use definition::Unchecked;
pub use definition::{Mover, MoverBuilder};
pub use overlay::Overlay;
pub(crate) use overlay::OverlayKind;
pub use phase::Phase;
pub(crate) use validate::Part;
pub use values::{ArcAccelerations, ArcStretches, Axes, Band, Outro, Varied};
