//! Changes to a world, as data.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    Agent, ControllerId, Launch, MissileId, Munition, MunitionId, Order, Packet, Platform,
    PlatformId, Region, Solid, SolidId, Surface, Target, Trigger, TriggerId, Unit, UnitId, Vine,
    VineId, Weapon, WeaponId,
};

/// One change to a world, as data that can be stored or sent to a peer.
///
/// Each variant does what the `World` method of the same name does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Adds a unit.
    Spawn(Unit),
    /// Removes a unit.
    RemoveUnit(UnitId),
    /// Puts a unit somewhere else.
    MoveUnit(UnitId, Vec3),
    /// Sets a sphere's drift or a body's slide, in cells a second.
    SetVelocity(UnitId, Vec3),
    /// Fires a missile.
    Launch(Launch),
    /// Attaches, swaps or removes a body's controller.
    SetController(UnitId, Option<ControllerId>),
    /// Gives a pawn an order.
    Order(UnitId, Order),
    /// Hands a pawn a movement packet.
    Deliver(UnitId, Packet),
    /// Has a pawn decide in the next tick.
    Wake(UnitId),
    /// Replaces the observers.
    SetObservers(Vec<Target>),
    /// Changes the surface in a region.
    Paint(Region, Surface),
    /// Raises, lowers or drains the water.
    SetWaterLevel(Option<f32>),
    /// Adds a solid.
    AddSolid(Solid),
    /// Removes a solid.
    RemoveSolid(SolidId),
    /// Adds a platform.
    AddPlatform(Platform),
    /// Removes a platform.
    RemovePlatform(PlatformId),
    /// Activates or deactivates a moving platform.
    SetActive(PlatformId, bool),
    /// Freezes or releases a platform.
    SetFrozen(PlatformId, bool),
    /// Adds a vine.
    AddVine(Vine),
    /// Removes a vine.
    RemoveVine(VineId),
    /// Adds a trigger.
    AddTrigger(Trigger),
    /// Removes a trigger.
    RemoveTrigger(TriggerId),
    /// Fires a trigger, for a unit or for none.
    Fire(TriggerId, Option<UnitId>),
    /// Names places, units or platforms for scripts.
    SetNodes(String, Vec<Target>),
    /// Compiles the script with this name and this text, and adds it.
    AddScript(String, String),
    /// Adds or reloads an animation agent.
    AddAgent(Box<Agent>),
    /// Gives a pawn the agent of this name, or none.
    SetAgent(UnitId, Option<String>),
    /// Has a pawn play a clip, on a channel and with an alpha.
    Play(UnitId, String, u8, f32),
    /// Sets or clears an input of a pawn's agent.
    SetInput(UnitId, String, bool),
    /// Adds a munition.
    AddMunition(Munition),
    /// Adds a weapon.
    AddWeapon(Weapon),
    /// Gives a missile another target.
    Retarget(MissileId, Target),
    /// Ends a missile's flight.
    RemoveMissile(MissileId),
    /// Puts a unit in a team, or in none.
    SetTeam(UnitId, Option<u8>),
    /// Sets a unit's health, or makes it immortal.
    SetHealth(UnitId, Option<f32>),
    /// Arms or disarms a unit.
    SetWeapon(UnitId, Option<WeaponId>),
    /// Has a unit's weapon prefer a target, or none.
    Attack(UnitId, Option<UnitId>),
}

/// What a [`Command`] made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// It made nothing new.
    Done,
    /// It added this unit.
    Unit(UnitId),
    /// It fired this missile.
    Missile(MissileId),
    /// It added this solid.
    Solid(SolidId),
    /// It added this platform.
    Platform(PlatformId),
    /// It added this vine.
    Vine(VineId),
    /// It added this trigger.
    Trigger(TriggerId),
    /// It added this munition.
    Munition(MunitionId),
    /// It added this weapon.
    Weapon(WeaponId),
}
