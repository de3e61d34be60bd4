//! Deterministic simulation of very many missiles, in SIMD lanes on all cores.

mod formats;
mod model;

pub use glam::{Quat, Vec2, Vec3, vec2, vec3};

pub use formats::{Catalog, load_movers};
pub use model::{
    Applied, ArcAccelerations, ArcStretches, Arrival, Attachments, Axes, Band, Blend, Command,
    Diagnostic, Driver, Error, Event, EventKind, EventMask, FlightRotation, Launch, LaunchRotation,
    MissileId, Mover, MoverBuilder, MoverId, Movers, Outcome, Outro, Overlay, Phase, Polarity,
    Result, Target, ThrowFacing, Tracking, TurnType, Unit, UnitId, Varied,
};
