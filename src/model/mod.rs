//! The words that every layer shares: ids, definitions, commands, events and errors.

mod command;
mod diagnostic;
mod error;
mod event;
mod id;
mod launch;
pub(crate) mod limits;
pub(crate) mod mover;
mod surface;
mod unit;

pub use command::{Applied, Command};
pub use diagnostic::Diagnostic;
pub(crate) use error::nearest_name;
pub use error::{Error, Result};
pub use event::{Event, EventKind, EventMask, Outcome};
pub(crate) use id::Handle;
pub use id::{MissileId, MoverId, UnitId};
pub use launch::{Attachments, Launch, Target};
pub use mover::{
    ArcAccelerations, ArcStretches, Arrival, Axes, Band, Blend, Driver, FlightRotation,
    LaunchRotation, Mover, MoverBuilder, Movers, Outro, Overlay, Phase, Polarity, ThrowFacing,
    Tracking, TurnType, Varied,
};
pub use surface::{Region, Surface};
pub use unit::Unit;
