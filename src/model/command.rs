//! The list of all changes to a world.

use serde::{Deserialize, Serialize};

use self::arguments::*;

/// The types that the list names.
pub(crate) mod arguments {
    pub(crate) use glam::Vec3;

    pub(crate) use crate::model::{
        Agent, ControllerId, MissileId, Munition, MunitionId, Packet, Platform, PlatformId, Policy,
        Region, Solid, SolidId, Speeds, Stance, Surface, Target, Trigger, TriggerId, Unit, UnitId,
        Vine, VineId, Weapon, WeaponId, Weapons,
    };
}

/// Hands a macro every command: its name, its arguments, and the variant of [`Applied`] that it gives.
///
/// The names and the order of the arguments are a part of the replay format.
macro_rules! with_commands {
    ($then:ident) => {
        $then! {
            /// Adds a unit.
            Spawn(unit: Unit) -> Unit;
            /// Removes a unit.
            RemoveUnit(unit: UnitId);
            /// Puts a unit somewhere else.
            MoveUnit(unit: UnitId, position: Vec3);
            /// Sets a sphere's drift or a body's slide, in cells a second.
            SetVelocity(unit: UnitId, velocity: Vec3);
            /// Fires a missile.
            Launch(launch: $crate::model::Launch) -> Missile;
            /// Attaches, swaps or removes a body's controller.
            SetController(unit: UnitId, controller: Option<ControllerId>);
            /// Gives a pawn an order.
            Order(pawn: UnitId, order: $crate::model::Order);
            /// Hands a pawn a movement packet.
            Deliver(pawn: UnitId, packet: Packet);
            /// Has a pawn decide in the next tick.
            Wake(pawn: UnitId);
            /// Replaces the observers.
            SetObservers(observers: Vec<Target>);
            /// Changes the surface in a region.
            Paint(region: Region, surface: Surface);
            /// Raises, lowers or drains the water.
            SetWaterLevel(level: Option<f32>);
            /// Adds a solid.
            AddSolid(solid: Solid) -> Solid;
            /// Removes a solid.
            RemoveSolid(solid: SolidId);
            /// Adds a platform.
            AddPlatform(platform: Platform) -> Platform;
            /// Removes a platform.
            RemovePlatform(platform: PlatformId);
            /// Activates or deactivates a moving platform.
            SetActive(platform: PlatformId, active: bool);
            /// Freezes or releases a platform.
            SetFrozen(platform: PlatformId, frozen: bool);
            /// Adds a vine.
            AddVine(vine: Vine) -> Vine;
            /// Removes a vine.
            RemoveVine(vine: VineId);
            /// Adds a trigger.
            AddTrigger(trigger: Trigger) -> Trigger;
            /// Removes a trigger.
            RemoveTrigger(trigger: TriggerId);
            /// Fires a trigger, for a unit or for none.
            Fire(trigger: TriggerId, by: Option<UnitId>);
            /// Names places, units or platforms for scripts.
            SetNodes(name: String, nodes: Vec<Target>);
            /// Compiles the script with this name and this text, and adds it.
            AddScript(name: String, text: String);
            /// Adds or reloads an animation agent.
            AddAgent(agent: Box<Agent>);
            /// Gives a pawn the agent of this name, or none.
            SetAgent(pawn: UnitId, agent: Option<String>);
            /// Has a pawn play a clip, on a channel and with an alpha.
            Play(pawn: UnitId, clip: String, channel: u8, alpha: f32);
            /// Sets or clears an input of a pawn's agent.
            SetInput(pawn: UnitId, input: String, is_set: bool);
            /// Adds a munition.
            AddMunition(munition: Munition) -> Munition;
            /// Adds a weapon.
            AddWeapon(weapon: Weapon) -> Weapon;
            /// Gives a missile another target.
            Retarget(missile: MissileId, target: Target);
            /// Ends a missile's flight.
            RemoveMissile(missile: MissileId);
            /// Puts a unit in a team, or in none.
            SetTeam(unit: UnitId, team: Option<u8>);
            /// Sets a unit's health, or makes it immortal.
            SetHealth(unit: UnitId, health: Option<f32>);
            /// Arms or disarms a unit.
            SetWeapon(unit: UnitId, weapon: Option<WeaponId>);
            /// Has a unit's weapon prefer a target, or none.
            Attack(unit: UnitId, target: Option<UnitId>);
            /// Flips whether a moving platform is active, or whether a freezing one is frozen.
            Toggle(platform: PlatformId);
            /// Replaces a trigger's actions.
            SetActions(trigger: TriggerId, actions: Vec<$crate::model::Action>);
            /// Changes some of a body's speeds.
            SetSpeeds(unit: UnitId, speeds: Speeds);
            /// Replaces all of a unit's weapons.
            Arm(unit: UnitId, weapons: Weapons);
            /// Sets what a unit fires at of its own accord.
            SetStance(unit: UnitId, stance: Stance);
            /// Replaces the lists of teams that are allied.
            SetAlliances(alliances: Vec<Vec<u8>>);
            /// Adds or replaces the policy of this name.
            AddPolicy(name: String, policy: Policy);
        }
    };
}
pub(crate) use with_commands;

macro_rules! command_enum {
    ($($(#[$doc:meta])* $name:ident($($arg:ident: $type:ty),*) $(-> $made:ident)?;)*) => {
        /// One change to a world, as data that can be stored or sent to a peer.
        ///
        /// Each variant does what the `World` method of the same name does.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Command { $($(#[$doc])* $name($($type),*),)* }

        impl Command {
            /// The name of its variant, such as `Spawn`.
            pub fn name(&self) -> &'static str {
                match self { $(Self::$name(..) => stringify!($name),)* }
            }
        }
    };
}

with_commands!(command_enum);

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
