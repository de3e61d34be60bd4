//! Deterministic simulation of very many missiles, units and platforms, in SIMD lanes on all cores.
//!
//! A [`Mover`] says how a kind of missile flies. Build one, [load](load_movers) some from files, or
//! take the [built-in](builtin_movers) ones. A [`World`] holds units and missiles: give it
//! [`Launch`]es, [step](World::step) it, and read its [`Event`]s and [`MissilePose`]s. A
//! [`Scenario`] sets up and plays a world from a file.
//!
//! A [`Unit`] with a [`Body`] stands on the [`Terrain`], slides on [`Ice`] and collides. With a
//! [`Controller`] it is a pawn, which takes [`Order`]s or runs a [`Script`]. [`Solid`]s, [`Platform`]s,
//! [`Vine`]s and [`Trigger`]s make up the scenery, and a [`Trace`] finds what is in the way.
//!
//! A [`Munition`] has a missile hit things on its way, splash or return, and a [`Weapon`] has a unit
//! fire at other teams by itself. Units have armour, [`Shield`]s, [`Barrier`]s and sight, and [`UnitTypes`] has some
//! that are ready to fight.
//!
//! A [`Checkpoint`] rolls a world back, [`World::save`] stores it, and a [`Replay`] plays it again.
//!
//! A [`Batch`] steps many small worlds side by side for a learner, and a [`Policy`] is a network that it has trained.
//!
//! # Conventions
//!
//! - Lengths are in cells, times in seconds, speeds in cells a second and angles in degrees. +Z is up.
//! - A `facing` or a `yaw` is an angle counter-clockwise from +X. A `forward` is a vector.
//! - Ids are generational: a stale one gives an [`Error`] or `None`, never another entity.
//! - A call that fails leaves the world as it was, even one that takes many entities.
//! - A method whose name starts with `read_` replaces the contents of the caller's list.
//! - Most structs and enums are `#[non_exhaustive]`, so that later releases can add to them. Of other
//!   crates, only glam and serde show in the API.

// The benchmarks' workloads name this crate, and the determinism tests include them.
#[cfg(test)]
extern crate self as enfilade;

mod animation;
mod archive;
mod batch;
mod combat;
mod control;
#[cfg(test)]
mod determinism;
mod formats;
mod lanes;
mod missile;
mod model;
mod navigation;
mod platform;
mod scenario;
mod script;
mod space;
mod store;
mod trigger;
mod unit;
mod vine;
mod world;

pub use glam::{Quat, Vec2, Vec3, vec2, vec3};

pub use archive::Difference;
pub use batch::{Batch, Standing};
pub use control::{
    AiController, AiState, Controller, InputId, Pawn, Peer, PlayerController, PolicyController,
    PolicyState, RemoteController, RemoteState, ScriptState, ScriptedController, Travel, angle_of,
    direction_at, direction_at_turns,
};
pub use formats::{Catalog, Heightmap, builtin_movers, load_movers};
pub use lanes::{DefaultFloatMode, Simd};
pub use missile::{MissilePose, MissileStatus};
pub use model::{
    Action, Activity, Agent, AgentInput, Ammunition, Animation, Applied, ArcAccelerations,
    ArcStretches, Arrival, Attachments, Axes, Band, Barrier, Blend, Body, Bounces, Chain,
    ChannelClip, Classes, ClassicIce, Clip, Cluster, ColumnValue, Columns, Command, ControllerId,
    Damage, Defences, DeferredAction, Diagnostic, Drive, Driver, Error, Event, EventKind,
    EventMask, Feature, FlightRotation, Footing, Form, Formation, Gait, Hit, Ice, Jammer, Launch,
    LaunchRotation, Lod, MissileId, Mover, MoverBuilder, MoverId, MoverList, Movers, Munition,
    MunitionId, Observation, OnCrush, Order, Outcome, Outro, Overlay, Pace, Packet, Path,
    PathBuilder, Pattern, Phase, PhysicalIce, Platform, PlatformEvent, PlatformEventKind,
    PlatformId, PlatformKind, PlatformPose, PlatformRotation, PlatformStatus, Polarity, Policy,
    PolicyLayer, Refusal, Region, Result, Route, RouteQuery, Rumble, SaveFault, Sensor, Shield,
    Solid, SolidId, Speeds, Splash, SplashOrigin, SplashRing, SplashShape, StageEvent, Stance,
    Strength, Strike, Struck, Surface, Target, Teams, ThrowFacing, Tier, Trace, Tracking, Trigger,
    TriggerEvent, TriggerEventKind, TriggerId, TurnType, Turret, Unit, UnitEvent, UnitEventKind,
    UnitId, UnitPose, UnitStatus, Varied, Vine, VineEvent, VineEventKind, VineId, VineStop,
    Visibility, Weapon, WeaponId, WeaponStatus, Weapons, WhenLost, limits,
};
pub use scenario::{
    FlightSeconds, RunSettings, Scenario, Simulation, SimulationCheckpoint, Stress, Sweep,
    SweepRow, UnitReport, UnitSummary, UnitTypes, WeaponSummary,
};
pub use script::{NameKind, Script};
pub use space::{Hills, Terrain};
pub use world::{
    Advance, Checkpoint, Loaded, Playback, Replay, StaleCommand, StateHash, Stats, World,
    WorldBuilder, diff,
};

/// Runs the manual's code as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/tutorial.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/combat.md")]
#[doc = include_str!("../docs/weapons.md")]
#[doc = include_str!("../docs/sight.md")]
#[doc = include_str!("../docs/ground.md")]
#[doc = include_str!("../docs/controllers.md")]
#[doc = include_str!("../docs/armies.md")]
#[doc = include_str!("../docs/stage.md")]
#[doc = include_str!("../docs/scripts.md")]
#[doc = include_str!("../docs/saves.md")]
#[doc = include_str!("../docs/learning.md")]
struct Manual;
