//! Folding an attack's shots into the keys of one weapon and its munition.

use serde::Serialize;
use toml::{Table, Value};

use super::effect::{Damage, Effect, Kind, Missile};
use super::fields::{self, Fields};
use super::notes::Notes;
use super::shots::{Blast, Shot};
use super::store::{Entry, Family, Read, Store};
use crate::formats::catalog::xml::entry::MISSILE_DEFAULT;
use crate::formats::text::quoted;
use crate::model::limits::{BLAST, HOPS, RINGS, SALVO};
use crate::model::{Chain, Movers, SplashShape};

/// The most classes that a weapon has bonuses for.
const BONUSES: usize = 32;

/// Some keys of a table. What is at its default is left out, as a person would leave it.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub(super) struct Keys(Table);

impl Keys {
    pub fn set(&mut self, key: &str, value: impl Serialize) -> &mut Self {
        self.0.insert(
            key.into(),
            Value::try_from(value).expect("numbers, text and lists of them are TOML"),
        );
        self
    }

    pub fn set_if(&mut self, is_set: bool, key: &str, value: impl Serialize) -> &mut Self {
        if is_set { self.set(key, value) } else { self }
    }

    /// For a key whose default is 0.
    pub fn number(&mut self, key: &str, number: f32) -> &mut Self {
        self.set_if(number != 0.0, key, number)
    }

    pub fn list(&mut self, key: &str, items: &[impl Serialize]) -> &mut Self {
        self.set_if(!items.is_empty(), key, items)
    }

    pub fn extend(&mut self, other: &Self) -> &mut Self {
        self.0.extend(other.0.clone());
        self
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Attack {
    /// The keys of the weapon that say how hard it strikes, and the others.
    pub blows: Keys,
    pub delivery: Keys,
    pub munition: Keys,
    /// The seconds from the damage point to the first shot.
    pub delay: f32,
    /// As in a [`Walk`](super::shots::Walk).
    pub pulse: Option<f32>,
}

pub(super) struct Folder<'f, 'a> {
    pub weapon: &'a Entry<'a>,
    pub store: &'a Store<'a>,
    pub movers: &'f Movers,
    pub notes: &'f mut Notes,
}

impl<'a> Folder<'_, 'a> {
    /// A weapon's shots are all alike and evenly spaced, so unlike ones become their mean. Gives `None` if there are none.
    pub fn fold(&mut self, mut shots: Vec<Shot<'a>>) -> Read<Option<Attack>> {
        shots.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        let (Some(first), Some(last)) = (shots.first(), shots.last()) else { return Ok(None) };
        if shots.len() > SALVO {
            let count = shots.len();
            return Err(self
                .weapon
                .fault(format_args!("an attack has {count} blows; expected at most {SALVO}")));
        }
        if !shots
            .iter()
            .all(|shot| shot.is_like(first) && shot.launch.is_some() == first.launch.is_some())
        {
            self.notes.add(
                "differences between an attack's blows, which are taken to be their mean",
                self.weapon.id,
            );
        }
        let damage = mean(shots.iter().filter_map(|shot| shot.damage.as_deref()));
        if damage.bonus.len() > BONUSES {
            return Err(self
                .weapon
                .fault(format_args!("it has bonuses for over {BONUSES} attributes")));
        }
        let (mut blows, mut delivery, mut munition) = <(Keys, Keys, Keys)>::default();
        let bonus =
            Table::from_iter(damage.bonus.iter().map(|&(class, it)| (class.into(), it.into())));
        blows.set("damage", damage.amount).set_if(!bonus.is_empty(), "bonus", &bonus);
        blows.set_if(damage.armour_factor != 1.0, "armour_factor", damage.armour_factor);
        if shots.len() > 1 {
            blows.set("salvo", shots.len());
            delivery.number("salvo_gap", (last.seconds - first.seconds) / (shots.len() - 1) as f32);
        }
        let missiles =
            Vec::from_iter(shots.iter().filter_map(|shot| missile_of(shot.launch.as_deref())));
        self.flight(&missiles, &mut delivery, &mut munition)?;
        let blasts = Vec::from_iter(shots.iter().filter_map(|shot| shot.blast.as_ref()));
        if let Some(blast) = blasts.first() {
            let part = blasts.len() as f32 / shots.len() as f32;
            munition.set("splash", self.splash(blast, &damage, part));
        }
        if let Some(shot) = shots.iter().find(|shot| !shot.chain.is_empty()) {
            self.chain(shot, &mut munition)?;
        }
        Ok(Some(Attack { blows, delivery, munition, delay: first.seconds, pulse: None }))
    }

    fn flight(
        &mut self,
        missiles: &[&Missile<'a>],
        weapon: &mut Keys,
        munition: &mut Keys,
    ) -> Read<()> {
        let Some(first) = missiles.first() else { return Ok(()) };
        let mut marks = Vec::from_iter(missiles.iter().flat_map(|it| &it.movers).map(|it| it.0));
        marks.retain(|mark| mark.is_finite() && *mark > 0.0);
        marks.push(0.0);
        marks.sort_by(f32::total_cmp);
        marks.dedup();
        if marks.len() > RINGS {
            return Err(self.weapon.fault(format_args!("it has movers for over {RINGS} ranges")));
        }
        let mut lists: Vec<(f32, Vec<String>)> = Vec::new();
        for distance in marks {
            let each = missiles.iter().map(|missile| self.movers_beyond(missile, distance));
            let each = each.collect::<Read<Vec<_>>>()?;
            // One effect's movers take turns by themselves, and several effects' by their shots.
            let movers = match each.iter().all(|list| *list == each[0]) {
                true => each[0].iter().take(SALVO).cloned().collect(),
                false => Vec::from_iter(each.iter().map(|list| list[0].clone())),
            };
            if lists.last().is_none_or(|last| last.1 != movers) {
                lists.push((distance, movers));
            }
        }
        let beyond = lists[1..].iter().map(|(distance, movers)| {
            Keys::default().set("distance", distance).set("movers", movers).clone()
        });
        weapon.set("movers", &lists[0].1).list("beyond", &Vec::from_iter(beyond));
        munition.number("radius", first.impact_range);
        if let Some(mover) = &first.way_back {
            let mover = mover.as_ref().map(|link| self.mover(link)).transpose()?;
            munition.set("return_mover", mover.as_ref().unwrap_or(&lists[0].1[0]));
        }
        Ok(())
    }

    /// Those for a target just past a distance: of the next range that has any, or else that of the ammo unit.
    fn movers_beyond(&mut self, missile: &Missile<'a>, distance: f32) -> Read<Vec<String>> {
        let ranges = missile.movers.iter().map(|it| it.0).filter(|&range| range > distance);
        if let Some(range) = ranges.min_by(f32::total_cmp) {
            return missile
                .movers
                .iter()
                .filter(|it| it.0 == range)
                .map(|it| self.mover(&it.1))
                .collect();
        }
        let ammo =
            missile.ammo.as_ref().map(|link| link.link(Family::Unit, self.store)).transpose()?;
        let link =
            ammo.flatten().map(|ammo| Fields::of(ammo, self.store)?.value("Mover")).transpose()?;
        let is_unknown = |link: &fields::Value<'_>| !self.movers.has_name(&link.text);
        let furthest = missile.movers.iter().max_by(|one, other| one.0.total_cmp(&other.0));
        match (link.flatten().filter(|link| !(link.is_implied() && is_unknown(link))), furthest) {
            (Some(link), _) => Ok(vec![self.mover(&link)?]),
            (None, Some((_, link))) => Ok(vec![self.mover(link)?]),
            (None, None) => {
                self.notes
                    .add("missiles with no mover, which fly as MissileDefault", self.weapon.id);
                Ok(vec![MISSILE_DEFAULT.into()])
            }
        }
    }

    fn mover(&self, link: &fields::Value<'a>) -> Read<String> {
        if !self.movers.has_name(&link.text) {
            let name = quoted(&link.text);
            return Err(link.fault(format_args!("the missile mover {name} is not defined")));
        }
        self.movers.id(&link.text).map(|_| link.text.to_string()).map_err(|error| link.fault(error))
    }

    /// `part` is the share of the attack's shots that have one.
    fn splash(&mut self, blast: &Blast<'a>, damage: &Damage<'a>, part: f32) -> Keys {
        let scale = if damage.amount > 0.0 { blast.damage.amount / damage.amount } else { 1.0 };
        let is_in_scale = |&(class, amount): &(&str, f32)| {
            damage.bonus.iter().any(|it| it.0 == class && (it.1 * scale - amount).abs() < 0.01)
        };
        if blast.damage.bonus.len() != damage.bonus.len()
            || !blast.damage.bonus.iter().all(is_in_scale)
        {
            self.notes.add("a splash's own bonuses", blast.damage.id);
        }
        if !blast.filter.fits_classes() {
            self.notes.add("fields", format!("SearchFilters of {}", blast.damage.id));
        }
        // A unit takes the most that any ring would give it.
        let (mut sorted, mut rings) = (blast.rings.clone(), Vec::<[f32; 2]>::new());
        sorted.sort_by(|one, other| other[0].total_cmp(&one[0]).then(other[1].total_cmp(&one[1])));
        for ring in sorted {
            if rings.last().is_none_or(|outer| ring[1] > outer[1]) && rings.len() < RINGS {
                rings.push(ring);
            }
        }
        let rings = rings.iter().rev().map(|&[radius, share]| [radius, share * scale * part]);
        let line = blast
            .line
            .map(|end| end.map(|it| if it.abs() < BLAST { it } else { BLAST.copysign(it) }));
        let (whole, mut shape) = (SplashShape::default(), Keys::default());
        shape.set("origin", blast.origin).set_if(line != whole.line, "line", line);
        shape.set_if(blast.arc != whole.arc, "arc", blast.arc);
        let ((class, excluded), mut splash) = (blast.filter.to_classes(), Keys::default());
        splash.set("rings", Vec::from_iter(rings)).set_if(
            blast.filter.strikes_allies(),
            "teams",
            "all",
        );
        splash.list("classes", class.as_slice()).list("excludes", &excluded).set("shape", shape);
        splash
    }

    /// Each link of a chain has the same share of the one before.
    fn chain(&mut self, shot: &Shot<'a>, munition: &mut Keys) -> Read<()> {
        let (hops, first) = (&shot.chain[..shot.chain.len().min(HOPS)], &shot.chain[0]);
        let mut amount = shot.damage.as_ref().map_or(0.0, |it| it.amount);
        let share = if first.damage.amount < amount { first.damage.amount / amount } else { 1.0 };
        for hop in hops {
            amount *= share;
            if (hop.damage.amount - amount).abs() > 0.01 || hop.range != first.range {
                self.notes.add("uneven links of a chain, which go by the first", hop.damage.id);
            }
        }
        munition.set("chain", Chain::new(hops.len() as u8, share).range(first.range));
        if let Some(missile) = missile_of(first.launch.as_deref()).filter(|_| shot.launch.is_some())
        {
            munition.set("chain_mover", &self.movers_beyond(missile, 0.0)?[0]);
        }
        Ok(())
    }
}

fn missile_of<'e, 'a>(launch: Option<&'e Effect<'a>>) -> Option<&'e Missile<'a>> {
    if let Kind::Missile(missile) = &launch?.kind { Some(missile) } else { None }
}

/// Of at least one.
fn mean<'d, 'a: 'd>(all: impl Iterator<Item = &'d Damage<'a>> + Clone) -> Damage<'a> {
    let of = |part: &dyn Fn(&Damage<'a>) -> f32| {
        (all.clone().map(|it| f64::from(part(it))).sum::<f64>() / all.clone().count() as f64) as f32
    };
    let classes: indexmap::IndexSet<&str> =
        all.clone().flat_map(|it| &it.bonus).map(|it| it.0).collect();
    let bonus_for = |class| {
        move |it: &Damage<'a>| it.bonus.iter().find(|it| it.0 == class).map_or(0.0, |it| it.1)
    };
    Damage {
        id: "",
        amount: of(&|it| it.amount),
        bonus: classes
            .into_iter()
            .take(BONUSES + 1)
            .map(|class| (class, of(&bonus_for(class))))
            .collect(),
        armour_factor: of(&|it| it.armour_factor),
    }
}
