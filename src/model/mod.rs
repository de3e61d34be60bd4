//! The types that every layer shares: ids, definitions, commands, events and errors.

pub(crate) mod animation;
mod armament;
mod body;
mod classes;
mod columns;
mod command;
mod damage;
mod defence;
mod diagnostic;
mod error;
mod event;
mod ice;
mod id;
mod launch;
pub mod limits;
mod lod;
pub(crate) mod mover;
mod munition;
mod munition_parts;
mod name;
mod order;
mod outcome;
pub(crate) mod platform;
mod policy;
mod record_check;
mod route;
mod save_fault;
mod scenery_event;
pub(crate) mod solid;
mod splash;
mod surface;
mod team;
pub(crate) mod trace;
mod trigger;
mod unit;
mod unit_event;
mod validate;
pub(crate) mod vine;
mod weapon;
mod weapon_parts;

pub use animation::{Activity, Agent, AgentInput, Animation, ChannelClip, Clip, Pace};
pub use armament::{Stance, Visibility, WeaponStatus, Weapons};
pub use body::{Body, Drive, Footing, Gait, Speeds};
pub use classes::Classes;
pub use columns::{ColumnValue, Columns};
pub use command::{Applied, Command};
pub(crate) use command::{arguments, with_commands};
pub use damage::{Damage, Strike};
pub use defence::{Barrier, Jammer, Shield};
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::likely_slip;
pub use error::{Error, Result};
pub use event::{Event, EventKind, EventMask};
pub use ice::{ClassicIce, Ice, PhysicalIce};
pub(crate) use id::Handle;
pub use id::{
    ControllerId, MissileId, MoverId, MunitionId, PlatformId, SolidId, TriggerId, UnitId, VineId,
    WeaponId,
};
pub(crate) use launch::Shot;
pub use launch::{Attachments, Launch, Target};
pub use lod::{Feature, Lod, Tier};
pub use mover::{
    ArcAccelerations, ArcStretches, Arrival, Axes, Band, Blend, Driver, FlightRotation,
    LaunchRotation, Mover, MoverBuilder, Movers, Outro, Overlay, Phase, Polarity, ThrowFacing,
    Tracking, TurnType, Varied,
};
pub use munition::{Munition, WhenLost};
pub use munition_parts::{Bounces, Chain, Cluster};
pub(crate) use name::nearest_name;
pub use order::{Formation, Order, Refusal};
pub use outcome::Outcome;
pub(crate) use outcome::with_outcomes;
pub use platform::{
    OnCrush, Path, PathBuilder, Platform, PlatformEvent, PlatformEventKind, PlatformKind,
    PlatformPose, PlatformRotation, PlatformStatus, Rumble,
};
pub use policy::{Observation, Policy, PolicyLayer};
pub(crate) use record_check::{ensure, in_record, malformed};
pub use route::{Route, RouteQuery};
pub use save_fault::SaveFault;
pub use scenery_event::{StageEvent, TriggerEvent, TriggerEventKind};
pub use solid::{Form, Solid};
pub use splash::{Splash, SplashOrigin, SplashRing, SplashShape};
pub use surface::{Region, Surface};
pub(crate) use team::{Alliances, Team};
pub use team::{Strength, Teams};
pub use trace::{Hit, Struck, Trace};
pub use trigger::{Action, DeferredAction, Sensor, Trigger};
pub use unit::{Defences, Unit, UnitPose, UnitStatus};
pub use unit_event::{Packet, UnitEvent, UnitEventKind};
pub use vine::{Vine, VineEvent, VineEventKind, VineStop};
pub use weapon::{MoverList, Pattern, Weapon};
pub use weapon_parts::{Ammunition, Turret};
