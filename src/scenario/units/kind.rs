//! The keys that say what a unit is, which groups and `[[unit_types]]` share.

use glam::{Vec2, Vec3};

use crate::scenario::read::{Context, Location};
use crate::{Body, Error, Result, Unit, Weapons};

/// Declares a table that has those keys after its own. Its `kind` lends them.
macro_rules! unit_table {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($own:tt)* }) => {
        $crate::scenario::units::kind::with_keys!(unit_table @table [$(#[$meta])* $vis struct $name { $($own)* }]);
    };
    (@table [$(#[$meta:meta])* $vis:vis struct $name:ident { $($own:tt)* }] $($(#[$doc:meta])* $key:ident: $type:ty,)*) => {
        $(#[$meta])*
        $vis struct $name { $($own)* $($(#[$doc])* $key: Option<$type>,)* }

        impl $name {
            pub fn kind(&self) -> $crate::scenario::units::kind::Kind<'_> {
                $crate::scenario::units::kind::Kind { $($key: self.$key.as_ref()),* }
            }
        }
    };
    (@kind [] $($(#[$doc:meta])* $key:ident: $type:ty,)*) => {
        pub(crate) struct Kind<'a> { $(pub $key: Option<&'a $type>,)* }
    };
}
pub(super) use unit_table;

/// The one list of the keys.
macro_rules! with_keys {
    ($macro:ident $($before:tt)*) => {
        $macro! {
            $($before)*
            /// Takes the keys that are left out here from the `[[unit_types]]` entry of this name, a catalog's unit, or a built-in type.
            r#type: String,
            /// The size of each, in cells.
            radius: f32,
            /// The height above the ground that a sphere keeps, or that of a body's centre, in cells.
            hover: f32,
            /// Makes them physical.
            body: $crate::Body,
            /// Makes them pawns: `ai`, `player`, `remote`, `scripted`, `policy` or a name of the host's. It implies a
            /// body.
            controller: String,
            /// Has pawns that can fly start in flight, this many cells above the ground or the water.
            altitude: f32,
            /// The damage that kills each. With none they never die.
            health: f32,
            /// The name of the one weapon that each fires.
            weapon: String,
            /// In place of `weapon`: up to 8 names, each with its own target and reload.
            weapons: Vec<String>,
            /// What they fire at of their own accord. The default is `fire_at_will`.
            stance: $crate::Stance,
            /// Any names, for weapons and splashes to go by. `ground` or `air` follows from footing, unless one is here.
            classes: Vec<String>,
            /// Weapons pick units of a higher priority first. The default is 0.
            priority: u32,
            /// Taken off each blow to health, down to the `least_damage`.
            armour: f32,
            /// The health that each regains in a second.
            regeneration: f32,
            /// What takes a blow first.
            shield: $crate::Shield,
            /// A sphere round each that stops enemy shots.
            barrier: $crate::Barrier,
            /// Makes enemies' guided missiles lose their targets.
            jammer: $crate::Jammer,
            /// How far each sees for its team, up to 256 cells. It puts that team under fog.
            sight: f32,
            /// Makes them buildings of these lengths along and across their facing, in cells. It needs `[terrain]`.
            footprint: [f32; 2],
        }
    };
}
pub(super) use with_keys;

with_keys!(unit_table @kind []);

unit_table! {
    /// A kind of unit, which groups name as their `type`.
    #[derive(serde::Deserialize)]
    #[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "UnitType"))]
    #[serde(deny_unknown_fields)]
    pub(crate) struct UnitTypeTable {
        /// What groups know it by.
        pub name: String,
        /// What it does in its game that is not simulated. `enfilade units` lists these, and `enfilade fight` warns of them.
        #[serde(default)]
        pub left_out: Vec<String>,
    }
}

impl Kind<'_> {
    /// `implied` is the controller that a group's other keys call for.
    pub fn compile(
        &self,
        implied: Option<&str>,
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<Unit> {
        let mut unit = self.r#type.map_or(Ok(Unit::at(Vec3::ZERO)), |name| {
            context.arms.unit_type(name, context, loc.key("type"))
        })?;
        // A part's keys win one by one too.
        macro_rules! merge {
            ($($part:ident),*) => {$(
                if let Some(&own) = self.$part {
                    let loc = loc.key(stringify!($part));
                    own.invalid_field().map_or(Ok(()), |(key, error): (_, Error)| Err(loc.key(key).fault(error)))?;
                    unit.$part = Some(unit.$part.map_or(own, |base| base.taking(own, |key| loc.node.get(key).is_some())));
                }
            )*};
        }
        merge!(body, shield, barrier, jammer);
        if let Some(name) = self.controller.map(String::as_str).or(implied) {
            unit.controller = Some(context.controller(name, loc.key("controller"))?);
            unit.body = unit.body.or(Some(Body::new()));
        }
        unit.radius =
            self.radius.map_or(Ok(unit.radius), |&cells| loc.key("radius").cells(cells))?;
        unit.hover =
            self.hover.map(|&cells| loc.key("hover").cells(cells)).transpose()?.or(unit.hover);
        unit.health = loc.key("health").health(self.health.copied())?.or(unit.health);
        unit.stance = self.stance.copied().unwrap_or(unit.stance);
        if let Some(names) = self.classes {
            let own = context.classes.declare(names, loc.key("classes"))?;
            unit.classes = own | context.classes.priority_in(unit.classes);
        }
        if let Some(&priority) = self.priority {
            unit.classes =
                context.classes.with_priority(unit.classes, priority, loc.key("priority"))?;
        }
        loc.refuse_any(&[(
            "weapons",
            self.weapon.is_some() && self.weapons.is_some(),
            "it cannot go with `weapon`",
        )])?;
        if let Some(name) = self.weapon {
            (unit.weapon, unit.weapons) =
                (Some(context.weapon(name, loc.key("weapon"))?), Weapons::NONE);
        }
        if let Some(names) = self.weapons {
            (unit.weapon, unit.weapons) = (None, context.weapon_list(names, loc.key("weapons"))?);
        }
        // What the type has may not go with what is beside it.
        loc.key("type").blame(unit.validate())?;
        for (key, value, setter) in [
            ("armour", self.armour, Unit::armour as fn(_, _) -> _),
            ("regeneration", self.regeneration, Unit::regeneration),
            ("sight", self.sight, Unit::sight),
            ("altitude", self.altitude, Unit::altitude),
        ] {
            unit = loc.key(key).set(unit, value.copied(), setter, Unit::validate)?;
        }
        loc.key("footprint").set(
            unit,
            self.footprint.map(|&size| Vec2::from(size)),
            Unit::footprint,
            Unit::validate,
        )
    }
}
