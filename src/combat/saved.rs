//! Combat in a save. What format 1 lacks is the default.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arms::Aim;
use super::defences::Defence;
use super::definitions::CombatDefinitions;
use super::emitters::Emitter;
use super::fog::{Fog, SavedFog};
use super::mount::Mount;
use super::state::Combat;
use super::traits::Traits;
use crate::model::limits::{HOPS, WEAPONS, check_index, check_number};
use crate::model::{
    MissileId, Movers, Munition, Result, UnitId, Weapon, WeaponId, ensure, in_record,
};
use crate::space::trace::Solids;
use crate::store::Moment;
use crate::unit::Table;

/// Each list is in id order.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCombat {
    munitions: Vec<Munition>,
    weapons: Vec<Weapon>,
    #[serde(rename = "gunners")]
    mounts: Vec<SavedMount>,
    #[serde(default)]
    aims: Vec<(UnitId, Aim)>,
    #[serde(default)]
    traits: Vec<(UnitId, Traits)>,
    #[serde(default)]
    defences: Vec<(UnitId, Defence)>,
    #[serde(default)]
    emitters: Vec<(UnitId, Emitter)>,
    #[serde(default)]
    chains: Vec<(MissileId, Vec<UnitId>)>,
    #[serde(default)]
    fog: SavedFog,
}

/// As [`Mount`], with the tick in which it next acts.
#[derive(Serialize, Deserialize)]
struct SavedMount {
    id: UnitId,
    #[serde(default)]
    place: u8,
    weapon: WeaponId,
    #[serde(default)]
    is_disarmed: bool,
    target: Option<UnitId>,
    /// Format 1 has it here, and not in an aim.
    #[serde(default, skip_serializing)]
    preferred: Option<UnitId>,
    #[serde(default)]
    threat: Option<MissileId>,
    cooled: u64,
    #[serde(default)]
    cooled_early: f64,
    #[serde(default)]
    shot: Moment,
    #[serde(default)]
    beam_left: f64,
    attacks: u32,
    shots: u32,
    salvo_left: u16,
    #[serde(default)]
    spent: u32,
    #[serde(default)]
    refills: Moment,
    #[serde(default)]
    turret: [f32; 2],
    due: u64,
}

impl SavedCombat {
    /// In that format a unit's one weapon fired as soon as it was due, and held the host's choice of target.
    pub fn migrate_from_format_1(&mut self) {
        for mount in &mut self.mounts {
            mount.shot = Moment::at(mount.due);
            if let preferred @ Some(_) = mount.preferred.take() {
                self.aims.push((mount.id, Aim { preferred, ..Aim::default() }));
            }
        }
    }
}

impl Combat {
    pub fn save(&self, table: &Table) -> SavedCombat {
        let Self {
            definitions,
            traits,
            buildings: _,
            defences,
            emitters,
            arms,
            bookings: _,
            chains,
            fog,
        } = self;
        let slots = || table.slots.iter().take_while(|_| !definitions.weapons().is_empty());
        let mounts = slots().flat_map(|slot| {
            (0..).zip(arms.places(slot)).filter_map(move |(place, (mount, due))| {
                SavedMount::of((table.id(slot), place), mount, due)
            })
        });
        SavedCombat {
            munitions: definitions.munitions().into(),
            weapons: definitions.weapons().into(),
            mounts: mounts.collect(),
            aims: table
                .slots
                .iter()
                .map(|slot| (table.id(slot), arms.aim(slot)))
                .filter(|it| it.1 != Aim::default())
                .collect(),
            traits: traits.save(table),
            defences: defences.rows.save(table),
            emitters: emitters.by_unit.iter().map(|(&unit, &emitter)| (unit, emitter)).collect(),
            chains: chains.clone().into_iter().collect(),
            fog: fog.save(table),
        }
    }

    /// It has no bookings until the missiles are loaded.
    pub fn load(
        saved: SavedCombat,
        (table, solids): (&Table, &Solids),
        (movers, tick_rate): (&Movers, f32),
    ) -> Result<Self> {
        let mut definitions = CombatDefinitions::default();
        for (index, munition) in saved.munitions.into_iter().enumerate() {
            in_record(
                format_args!("munition {index}"),
                definitions.add_munition(munition, movers),
            )?;
        }
        for (index, weapon) in saved.weapons.into_iter().enumerate() {
            in_record(
                format_args!("weapon {index}"),
                definitions.add_weapon(weapon, movers, tick_rate),
            )?;
        }
        let fog = in_record("the fog", Fog::load(saved.fog, table))?;
        let mut combat = Self { definitions: Arc::new(definitions), fog, ..Self::default() };
        let slot_of = |unit: UnitId, check: Result<()>| {
            in_record(format_args!("unit {unit} in combat"), check.and(table.slot(unit)))
        };
        for (unit, aim) in saved.aims {
            combat.arms.edit_aim(slot_of(unit, Ok(()))?, |own| *own = aim);
        }
        for mount in &saved.mounts {
            in_record(
                format_args!("the weapon of unit {}", mount.id),
                mount.load(&mut combat, table),
            )?;
        }
        for (unit, traits) in saved.traits {
            let owns = traits
                .solid
                .is_none_or(|id| solids.get(id).is_some_and(|solid| solid.owner == Some(unit)));
            combat.set_traits(slot_of(unit, ensure(owns, "its box is not its own"))?, traits);
        }
        let is_owned = |(id, owner): (_, UnitId)| {
            table.find(owner).is_some_and(|slot| combat.traits.get(slot).solid == Some(id))
        };
        ensure(
            solids.iter().filter_map(|(id, solid)| Some((id, solid.owner?))).all(is_owned),
            "a box has no building",
        )?;
        for (unit, defence) in saved.defences {
            combat.defences.set(slot_of(unit, defence.check())?, defence);
        }
        for (unit, emitter) in saved.emitters {
            slot_of(unit, emitter.check())?;
            combat.emitters.by_unit.insert(unit, emitter);
        }
        ensure(saved.chains.iter().all(|chain| chain.1.len() <= HOPS), "a chain is too long")?;
        combat.chains.extend(saved.chains);
        Ok(combat)
    }
}

impl SavedMount {
    fn of((id, place): (UnitId, u8), mount: Mount, due: u64) -> Option<Self> {
        let Mount {
            weapon,
            is_armed,
            target,
            threat,
            cooled,
            shot,
            beam_left,
            attacks,
            shots,
            salvo_left,
            spent,
            refills,
            turret,
            turret_before,
        } = mount;
        Some(Self {
            id,
            place,
            weapon: weapon?,
            is_disarmed: !is_armed,
            target,
            preferred: None,
            threat,
            cooled: cooled.tick,
            cooled_early: cooled.early,
            shot,
            beam_left,
            attacks,
            shots,
            salvo_left,
            spent,
            refills,
            turret: [turret, turret_before],
            due,
        })
    }

    fn load(&self, Combat { definitions, arms, .. }: &mut Combat, table: &Table) -> Result<()> {
        let &Self {
            id,
            place,
            weapon,
            target,
            threat,
            beam_left,
            attacks,
            shots,
            salvo_left,
            spent,
            refills,
            due,
            ..
        } = self;
        let (slot, [turret, turret_before]) = (table.slot(id)?, self.turret);
        check_index("its place", place.into(), WEAPONS)?;
        definitions.check_weapon(Some(weapon))?;
        ensure(salvo_left <= definitions.weapon(weapon).salvo, "its salvo is too long")?;
        ensure(
            spent <= definitions.weapon(weapon).ammunition.map_or(0, |it| it.rounds),
            "it has spent too many rounds",
        )?;
        ensure(
            (0.0..=definitions.timing(weapon).beam).contains(&beam_left)
                && (salvo_left > 0 || beam_left == 0.0),
            "its beam is too long",
        )?;
        self.turret
            .into_iter()
            .try_for_each(|turns| check_number("its turret's angle", turns, -1.0, 1.0))?;
        let (cooled, shot) = (Moment::checked(self.cooled, self.cooled_early)?, self.shot);
        let (weapon, is_armed) = (Some(weapon), !self.is_disarmed);
        let mount = Mount {
            weapon,
            is_armed,
            target,
            threat,
            cooled,
            shot,
            beam_left,
            attacks,
            shots,
            salvo_left,
            spent,
            refills,
            turret,
            turret_before,
        };
        arms.set_place((slot, place.into()), mount, due);
        Ok(())
    }
}
