//! A `<CUnit>`, as a unit type.

use super::attack::Keys;
use super::fields::{Fields, Flags};
use super::notes::Notes;
use super::store::{Entry, Family, Fault, Read};
use super::weapon::Weapon;
use crate::lanes::Lanes;
use crate::model::Turret;
use crate::model::limits::{
    BODY_SPEED, CLASSES, COORDINATE, FOOTPRINT, LONGEST_WAIT, MAGNITUDE, NAME_BYTES, SIGHT, WEAPONS,
};

/// The abilities that every pawn has.
const PLAIN_ABILITIES: [&str; 3] = ["stop", "move", "attack"];
/// The movers that are as a body's walking and flying.
const PLAIN_MOVERS: [&str; 2] = ["Ground", "Fly"];
const UNSIMULATED_FLAGS: [&str; 4] = ["Cloaked", "Buried", "Invulnerable", "Untargetable"];
/// No crowd moves a body of this mass.
const ROOTED: f32 = 1.0e6;

#[derive(Default)]
pub(super) struct Unit<'a> {
    /// All but its name, its weapons and its notes.
    pub keys: Keys,
    pub mounts: Vec<Mount<'a>>,
    pub notes: Notes,
    pub dead_links: Vec<Fault>,
}

pub(super) struct Mount<'a> {
    pub weapon: Weapon<'a>,
    /// With none it fires in any direction.
    pub turret: Option<Turret>,
}

impl<'a> Unit<'a> {
    /// Gives `None` for a missile.
    pub fn read(
        fields: &Fields<'a>,
        weapon_of: impl FnMut(&'a Entry<'a>) -> Read<Weapon<'a>>,
    ) -> Read<Option<Self>> {
        let flags = fields.flags("FlagArray")?;
        if flags.has("Missile") {
            return Ok(None);
        }
        let mut unit = Self::default();
        let (attributes, planes) = (fields.flags("Attributes")?, fields.flags("PlaneArray")?);
        let can_turn = unit.body(fields, &attributes, &planes)?;
        unit.vitals(fields)?;
        let mut classes = Vec::from_iter(attributes.names());
        if classes.len() > CLASSES / 2 || classes.iter().any(|class| class.len() > NAME_BYTES) {
            return Err(fields.entry.fault("its `Attributes` are too many, or too long"));
        }
        // Any other unit's plane follows from its footing.
        if planes.has("Ground") && planes.has("Air") {
            classes.extend(["ground", "air"]);
        }
        unit.keys
            .list("classes", &classes)
            .number("sight", fields.amount("Sight", MAGNITUDE)?.at_most(SIGHT));
        let priority = fields.amount("AttackTargetPriority", MAGNITUDE)? as u32;
        unit.keys.set_if(priority > 0, "priority", priority);
        unit.arm(fields, can_turn, weapon_of)?;
        unit.note_the_rest(fields, &flags)?;
        Ok(Some(unit))
    }

    /// Gives whether it can turn.
    fn body(
        &mut self,
        fields: &Fields<'a>,
        attributes: &Flags<'a>,
        planes: &Flags<'a>,
    ) -> Read<bool> {
        let (speed, height) =
            (fields.amount("Speed", BODY_SPEED)?, fields.amount("Height", COORDINATE)?);
        let radius = fields.number("Radius", 0.0..=COORDINATE)?.unwrap_or(0.5);
        let turn_rate = fields.number("TurningRate", 0.0..=MAGNITUDE)?;
        let footprint =
            fields.value("Footprint")?.filter(|_| speed == 0.0 && attributes.has("Structure"));
        let (keys, mut body) = (self.keys.set("radius", radius), Keys::default());
        match (planes.has("Air") && !planes.has("Ground"), footprint) {
            // With no body it is in the air only if it is well clear of the ground.
            (true, _) if speed == 0.0 => {
                keys.set("hover", height.at_least(radius.at_least(1.0) + 0.5).at_most(COORDINATE));
                return Ok(false);
            }
            (true, _) => {
                keys.set("altitude", height.at_least(1.0));
                body.set("fly_speed", speed);
            }
            (false, Some(name)) => {
                let size = size_in(&name.text).unwrap_or([2.0 * radius; 2]);
                keys.set("footprint", size.map(|side| side.within(0.1, FOOTPRINT)));
                keys.set("body", body.set("mass", ROOTED));
                return Ok(false);
            }
            (false, None) => {
                keys.number("hover", height);
                body.set("walk_speed", speed).set("run_speed", speed).set("swim_speed", 0);
                body.set_if(speed == 0.0, "mass", ROOTED);
            }
        }
        body.number("acceleration", fields.amount("Acceleration", MAGNITUDE)?);
        body.set_if(turn_rate.is_some(), "turn_rate", turn_rate.unwrap_or_default());
        keys.set("controller", "ai").set("body", body);
        Ok(turn_rate != Some(0.0))
    }

    fn vitals(&mut self, fields: &Fields<'a>) -> Read<()> {
        let any = || -MAGNITUDE..=MAGNITUDE;
        let health = fields.number("LifeMax", 0.0..=MAGNITUDE)?.filter(|&it| it > 0.0);
        self.keys.set("health", health.unwrap_or(1.0));
        let is_delayed = fields.sets("LifeRegenDelay");
        for (field, key, is_simulated) in
            [("LifeArmor", "armour", true), ("LifeRegenRate", "regeneration", !is_delayed)]
        {
            match fields.number(field, any())?.unwrap_or(0.0) {
                amount if amount == 0.0 || (amount > 0.0 && is_simulated) => {
                    _ = self.keys.number(key, amount)
                }
                _ => self.notes.add("fields", field),
            }
        }
        let points = fields.amount("ShieldsMax", MAGNITUDE)?;
        if points > 0.0 {
            let mut shield = Keys::default();
            shield.set("points", points).number("armour", fields.amount("ShieldArmor", MAGNITUDE)?);
            shield.number("recharge", fields.amount("ShieldRegenRate", MAGNITUDE)?);
            shield.number("delay", fields.amount("ShieldRegenDelay", LONGEST_WAIT)?);
            self.keys.set("shield", shield);
        }
        Ok(())
    }

    fn arm(
        &mut self,
        fields: &Fields<'a>,
        can_turn: bool,
        mut weapon_of: impl FnMut(&'a Entry<'a>) -> Read<Weapon<'a>>,
    ) -> Read<()> {
        for item in fields.items("WeaponArray")? {
            // Shipped games have such links that lead nowhere, and do without.
            let mut link = |name, family| {
                let Some(link) = item.value(name)? else { return Read::Ok(None) };
                let found =
                    link.link(family, fields.store).map_err(|fault| self.dead_links.push(fault));
                if !matches!(found, Ok(Some(_))) {
                    self.notes.add("weapons and turrets that are not defined", link.text);
                }
                Ok(found.ok().flatten())
            };
            let Some(entry) = link("Link", Family::Weapon)? else { continue };
            let turret = link("Turret", Family::Turret)?;
            let weapon = weapon_of(entry)?;
            if weapon.is_disabled {
                self.notes.add("weapons that start disabled", weapon.id);
                continue;
            }
            let turret = turret.map(|it| read_turret(&Fields::of(it, fields.store)?));
            let turret = turret.transpose()?.flatten().or(can_turn.then(|| fixed(&weapon)));
            self.notes.extend(&weapon.notes);
            self.mounts.push(Mount { turret: turret.filter(|_| weapon.arc < 360.0), weapon });
            self.mounts.retain(|mount| !mount.weapon.variants.is_empty());
            if self.mounts.iter().map(|mount| mount.weapon.variants.len()).sum::<usize>() > WEAPONS
            {
                return Err(fields.entry.fault(format_args!("it has over {WEAPONS} weapons")));
            }
        }
        for index in (0..self.mounts.len()).rev() {
            let hidden = self.mounts[index].weapon.clone();
            if let Some(shown) = self.mounts.iter_mut().find(|it| hidden.stands_in_for(&it.weapon))
            {
                shown.weapon.min_range = shown.weapon.min_range.at_most(hidden.min_range);
                self.notes.add(
                    "hidden weapons that strike as a shown one does, which is used instead",
                    hidden.id,
                );
                self.mounts.remove(index);
            }
        }
        Ok(())
    }

    fn note_the_rest(&mut self, fields: &Fields<'a>, flags: &Flags<'a>) -> Read<()> {
        for (array, heading) in [("AbilArray", "abilities"), ("BehaviorArray", "behaviours")] {
            for item in fields.items(array)? {
                let link = item.value("Link")?.filter(|it| !PLAIN_ABILITIES.contains(&&*it.text));
                link.into_iter().for_each(|it| self.notes.add(heading, it.text));
            }
        }
        let mover = fields.value("Mover")?.filter(|it| !PLAIN_MOVERS.contains(&&*it.text));
        mover.into_iter().for_each(|it| self.notes.add("its way of moving", it.text));
        UNSIMULATED_FLAGS
            .into_iter()
            .filter(|it| flags.has(it))
            .for_each(|it| self.notes.add("flags", it));
        let omitted =
            ["SpeedMultiplierCreep", "EffectArray"].into_iter().filter(|it| fields.sets(it));
        omitted.for_each(|it| self.notes.add("fields", it));
        Ok(())
    }
}

/// One that its unit turns to aim.
pub(super) fn fixed(weapon: &Weapon<'_>) -> Turret {
    (weapon.arc > 0.0).then_some(weapon.arc).into_iter().fold(Turret::new(0.0), Turret::arc)
}

/// Gives `None` for one that cannot turn.
pub(super) fn read_turret(fields: &Fields<'_>) -> Read<Option<Turret>> {
    let (rate, arc) = (fields.amount("YawRate", MAGNITUDE)?, fields.number("YawArc", 0.0..=360.0)?);
    let turret = arc.filter(|&arc| arc < 360.0).into_iter().fold(Turret::new(rate), Turret::arc);
    Ok((rate > 0.0).then_some(turret))
}

/// Footprints' entries are not read, but most have their size in their names, as `Footprint2x2Contour` does.
fn size_in(name: &str) -> Option<[f32; 2]> {
    let mut sizes = name.split(|it: char| !it.is_ascii_digit() && it != 'x');
    sizes.find_map(|size| {
        let (along, across) = size.trim_matches('x').split_once('x')?;
        Some([along.parse().ok()?, across.parse().ok()?])
    })
}
