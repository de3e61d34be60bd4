//! A `<CWeaponLegacy>`, as one weapon for each kind of target that it treats differently.

use super::attack::{Attack, Folder, Keys};
use super::effect::{Effects, Link};
use super::fields::Fields;
use super::filter::{Case, Filter};
use super::notes::Notes;
use super::shots::{Display, Walk};
use super::store::{Entry, Read};
use crate::lanes::Lanes;
use crate::model::Movers;
use crate::model::limits::{COORDINATE, LONGEST_WAIT, MAGNITUDE};

/// Fields that bear on fighting, and are not simulated.
const UNSIMULATED: [&str; 4] = ["PreEffect", "CriticalChance", "ChaseFilters", "AmmoCost"];

#[derive(Clone)]
pub(super) struct Weapon<'a> {
    pub id: &'a str,
    /// Whether the game shows none of it to players.
    pub is_hidden: bool,
    pub is_disabled: bool,
    pub range: f32,
    pub min_range: f32,
    /// The degrees that it covers without turning.
    pub arc: f32,
    pub variants: Vec<Variant>,
    pub notes: Notes,
}

#[derive(Clone)]
pub(super) struct Variant {
    /// What follows the id in its name.
    pub suffix: &'static str,
    pub filter: Filter,
    pub attack: Attack,
    /// Those that depend on neither its attack's shots nor its unit.
    pub keys: Keys,
}

struct Timing {
    period: f32,
    jitter: f32,
    wind_up: f32,
}

impl Timing {
    /// A random delay moves an attack, but does not change how many there are in a minute.
    fn read(fields: &Fields<'_>) -> Read<Self> {
        let delay =
            |name| Read::Ok(fields.number(name, -LONGEST_WAIT..=LONGEST_WAIT)?.unwrap_or(0.0));
        let [least, most] = [delay("RandomDelayMin")?, delay("RandomDelayMax")?];
        Ok(Self {
            period: fields.number("Period", 0.0..=LONGEST_WAIT)?.unwrap_or(1.0),
            jitter: 0.5 * (most - least).abs(),
            wind_up: (fields.amount("DamagePoint", LONGEST_WAIT)? + 0.5 * (least + most))
                .at_least(0.0),
        })
    }
}

impl<'a> Weapon<'a> {
    pub fn read(entry: &'a Entry<'a>, effects: &Effects<'a>, movers: &Movers) -> Read<Self> {
        let fields = &Fields::of(entry, effects.store)?;
        let (options, filter) = (fields.flags("Options")?, Filter::read(fields, "TargetFilters")?);
        let range = fields.number("Range", 0.0..=COORDINATE)?.unwrap_or(5.0);
        let [arc, slop] = [fields.amount("Arc", 360.0)?, fields.amount("ArcSlop", 360.0)?];
        let mut weapon = Self {
            id: entry.id,
            is_hidden: options.has("Hidden"),
            is_disabled: options.has("Disabled"),
            range,
            min_range: fields.amount("MinimumRange", range)?,
            arc: arc.at_least(slop),
            variants: Vec::new(),
            notes: Notes::default(),
        };
        let omitted = UNSIMULATED.into_iter().filter(|field| fields.sets(field));
        for field in omitted.chain((!filter.fits_classes()).then_some("TargetFilters")) {
            weapon.notes.add("fields", format!("{field} of {}", entry.id));
        }
        if entry.class == "cweaponstrafe" {
            weapon.notes.add("strafing runs", entry.id);
        }

        let mut attacks = Vec::new();
        for case in Case::ALL.into_iter().filter(|&case| filter.passes(case)) {
            attacks.push((case, weapon.attack(fields, case, effects, movers)?));
        }
        let differ = |is_apart: fn(Case, Case) -> bool| {
            attacks
                .iter()
                .any(|one| attacks.iter().any(|other| is_apart(one.0, other.0) && one.1 != other.1))
        };
        let by_plane = differ(|one, other| one.is_structure == other.is_structure);
        let by_structure = differ(|one, other| one.is_air == other.is_air);
        let (timing, mut seen) = (Timing::read(fields)?, Vec::new());
        for (case, attack) in
            attacks.iter().filter_map(|(case, attack)| Some((case, attack.clone()?)))
        {
            let kind = (by_plane.then_some(case.is_air), by_structure.then_some(case.is_structure));
            if seen.contains(&kind) {
                continue;
            }
            seen.push(kind);
            let filter = kind.0.into_iter().fold(filter.clone(), Filter::in_plane);
            let mut keys = Keys::default();
            keys.set("period", attack.pulse.unwrap_or(timing.period).at_most(LONGEST_WAIT))
                .number("period_jitter", if attack.pulse.is_some() { 0.0 } else { timing.jitter })
                .number(
                    "wind_up",
                    if attack.pulse.is_some() { 0.0 } else { timing.wind_up + attack.delay },
                )
                .number("backswing", fields.amount("Backswing", LONGEST_WAIT)?)
                .number("range_slop", fields.amount("RangeSlop", MAGNITUDE)?.at_most(COORDINATE))
                .set_if(
                    options.get("LinkedCooldown") != Some(false) || by_plane || by_structure,
                    "linked",
                    true,
                );
            if timing.wind_up + attack.delay > LONGEST_WAIT {
                return Err(
                    entry.fault(format_args!("its first blow takes over {LONGEST_WAIT} seconds"))
                );
            }
            weapon.variants.push(Variant {
                suffix: match kind {
                    _ if weapon.variants.is_empty() => "",
                    (Some(true), Some(true)) => "@AirStructure",
                    (Some(true), _) => "@Air",
                    _ => "@Structure",
                },
                filter: kind.1.into_iter().fold(filter, Filter::for_structures),
                attack,
                keys,
            });
        }
        // One that is hidden, harmless and never starts a fight is only there to turn a turret.
        let is_dummy = weapon.is_hidden && options.get("CanInitiateAttackOrder") == Some(false);
        if weapon.variants.is_empty() && !(is_dummy && weapon.notes.is_empty()) {
            weapon.notes.add("weapons with no simulated damage", entry.id);
        }
        Ok(weapon)
    }

    fn attack(
        &mut self,
        fields: &Fields<'a>,
        case: Case,
        effects: &Effects<'a>,
        movers: &Movers,
    ) -> Read<Option<Attack>> {
        let (root, shown) = (fields.value_or_id("Effect")?, fields.value("DisplayEffect")?);
        let display = &Display {
            effect: shown.as_ref().map(|it| it.text.to_string()).unwrap_or_default(),
            count: fields.limit("DisplayAttackCount")?,
        };
        let mut walk = Walk::new(fields.entry, effects, case, display, &mut self.notes);
        let mut shots = walk.attack(&root)?;
        // Its blows are dealt by something else, such as an ability, so what the game shows stands in for them.
        let is_defined = |link: &Link<'a>| effects.linked(link).is_ok_and(|it| it.is_some());
        if root.is_none() && !self.is_hidden && is_defined(&shown) {
            let once = walk.attack(&shown)?;
            let count = once.len() * display.count.unwrap_or(1).min(1024);
            shots = once.into_iter().cycle().take(count).collect();
            if count > 0 {
                walk.notes.add(
                    "how blows are dealt, which are taken to be as the game shows them",
                    self.id,
                );
            }
        }
        let Walk { self_destructs, pulse, .. } = walk;
        let mut folder =
            Folder { weapon: fields.entry, store: effects.store, movers, notes: &mut self.notes };
        Ok(folder.fold(shots)?.map(|mut attack| {
            attack.delivery.set_if(self_destructs, "self_destructs", true);
            Attack { pulse, ..attack }
        }))
    }

    /// Whether it is only a hidden way for another to strike up close, as with claws in place of spines.
    pub fn stands_in_for(&self, other: &Self) -> bool {
        let ([own], [shown]) = (&self.variants[..], &other.variants[..]) else { return false };
        (self.is_hidden && !other.is_hidden && self.range <= other.range)
            && own.attack.blows == shown.attack.blows
            && shown.filter.covers(&own.filter)
    }
}
