//! The classes of effect that are simulated, with their fields read and checked.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::fields::{Fields, Value};
use super::filter::Filter;
use super::notes::Notes;
use super::store::{Entry, Family, Read, Store};
use crate::model::limits::{BLAST, COORDINATE, MAGNITUDE};

/// Fields that change what an effect of some class does, and that are not simulated.
const UNSIMULATED: [&str; 13] = [
    "Random",
    "ShieldBonus",
    "ShieldFactor",
    "VitalBonus",
    "AttributeFactor",
    "VitalFractionCurrent",
    "VitalFractionMax",
    "LeechFraction",
    "Total",
    "MinCount",
    "Retarget",
    "InitialOffset",
    "FinalOffset",
];

/// The id of another entry, unless the field is empty.
pub(super) type Link<'a> = Option<Value<'a>>;

pub(super) struct Effect<'a> {
    pub entry: &'a Entry<'a>,
    /// But for those that only its class implies.
    pub validators: Vec<String>,
    pub notes: Notes,
    pub kind: Kind<'a>,
}

pub(super) enum Kind<'a> {
    Damage {
        damage: Rc<Damage<'a>>,
        kills: bool,
        search: Search<'a>,
    },
    Missile(Missile<'a>),
    Persistent(Persistent<'a>),
    Set {
        effects: Vec<Link<'a>>,
        most: Option<usize>,
    },
    Search(Search<'a>),
    /// Each case's validator and effect, with the default last.
    Switch(Vec<(Link<'a>, Link<'a>)>),
    /// The unit is not made, but what it sets off where it would be is followed.
    Spawn(Link<'a>),
    Other,
}

pub(super) struct Damage<'a> {
    pub id: &'a str,
    pub amount: f32,
    pub bonus: Vec<(&'a str, f32)>,
    pub armour_factor: f32,
}

/// Which unit an effect happens at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Target,
    /// The unit that fired, or within a missile's impact that missile.
    Source,
    Caster,
}

pub(super) struct Search<'a> {
    pub anchor: Anchor,
    pub is_from_edge: bool,
    pub filter: Filter,
    pub areas: Vec<Area<'a>>,
    pub most: Option<usize>,
}

pub(super) struct Area<'a> {
    pub radius: f32,
    pub fraction: f32,
    pub arc: f32,
    pub effect: Link<'a>,
}

pub(super) struct Missile<'a> {
    pub on_launch: Link<'a>,
    pub on_impact: [Link<'a>; 2],
    pub impact_range: f32,
    /// Each with the greatest range at which it is used.
    pub movers: Vec<(f32, Value<'a>)>,
    pub ammo: Link<'a>,
    /// If it comes back: the mover for that, unless it is the same.
    pub way_back: Option<Link<'a>>,
}

pub(super) struct Persistent<'a> {
    pub anchor: Anchor,
    pub initial: Link<'a>,
    pub periodic: Vec<Link<'a>>,
    pub last: [Link<'a>; 2],
    /// `None` if it lasts until it is destroyed.
    pub count: Option<usize>,
    pub periods: Vec<f32>,
    /// Ahead along the shot, and to the left.
    pub offsets: Vec<[f32; 2]>,
    pub initial_delay: f32,
    pub expire_delay: f32,
}

/// Reads each effect once.
pub(super) struct Effects<'a> {
    pub store: &'a Store<'a>,
    read: RefCell<HashMap<&'a str, Read<Rc<Effect<'a>>>>>,
}

impl<'a> Effects<'a> {
    pub fn new(store: &'a Store<'a>) -> Self {
        Self { store, read: RefCell::default() }
    }

    pub fn get(&self, entry: &'a Entry<'a>) -> Read<Rc<Effect<'a>>> {
        let read = || Effect::read(&Fields::of(entry, self.store)?).map(Rc::new);
        self.read.borrow_mut().entry(entry.id).or_insert_with(read).clone()
    }

    pub fn linked(&self, link: &Link<'a>) -> Read<Option<Rc<Effect<'a>>>> {
        let entry = link.as_ref().map(|link| link.link(Family::Effect, self.store)).transpose()?;
        entry.flatten().map(|entry| self.get(entry)).transpose()
    }
}

impl<'a> Effect<'a> {
    fn read(fields: &Fields<'a>) -> Read<Self> {
        let (entry, mut notes) = (fields.entry, Notes::default());
        let mut omit = |field: &str| notes.add("fields", format!("{field} of {}", entry.id));
        let kind = match entry.class.strip_prefix("ceffect").unwrap_or_default() {
            "damage" => Kind::Damage {
                damage: Damage::read(fields)?.into(),
                kills: fields.flags("Flags")?.has("Kill"),
                search: Search::read(fields, &mut omit)?,
            },
            "launchmissile" => Kind::Missile(Missile::read(fields, &mut omit)?),
            "createpersistent" => {
                if fields.value("PeriodicValidator")?.is_some() {
                    omit("PeriodicValidator");
                }
                Kind::Persistent(Persistent::read(fields)?)
            }
            "set" => Kind::Set {
                effects: fields.values("EffectArray")?,
                most: fields.limit("MaxCount")?,
            },
            "enumarea" => Kind::Search(Search::read(fields, &mut omit)?),
            "switch" => {
                let case = |it: &Fields<'a>| Ok((it.value("Validator")?, it.value("Effect")?));
                let mut cases =
                    fields.items("CaseArray")?.iter().map(case).collect::<Read<Vec<_>>>()?;
                cases.push((None, fields.value("CaseDefault")?));
                Kind::Switch(cases)
            }
            "createunit" => Kind::Spawn(fields.value("SpawnEffect")?),
            _ => Kind::Other,
        };
        if matches!(kind, Kind::Spawn(_) | Kind::Other) {
            let class = &entry.element.node.tag_name().name()["CEffect".len()..];
            notes.add("effects", format!("{} ({class:.64})", entry.id));
        } else {
            UNSIMULATED.into_iter().filter(|field| fields.sets(field)).for_each(&mut omit);
            if fields.number("Chance", 0.0..=MAGNITUDE)?.is_some_and(|chance| chance < 1.0) {
                omit("Chance");
            }
        }
        let validators = match kind {
            Kind::Other => Vec::new(),
            _ => fields.values("ValidatorArray")?,
        };
        let validators = validators.into_iter().flatten().filter(|it| !it.is_implied());
        Ok(Self { entry, validators: validators.map(|it| it.text.into()).collect(), notes, kind })
    }
}

impl<'a> Damage<'a> {
    fn read(fields: &Fields<'a>) -> Read<Self> {
        let any = -MAGNITUDE..=MAGNITUDE;
        let mut bonus = Vec::new();
        for (class, value) in fields.by_name("AttributeBonus")? {
            bonus.extend(Some((class, value.number(any.clone())?)).filter(|it| it.1 != 0.0));
        }
        Ok(Self {
            id: fields.entry.id,
            amount: fields.number("Amount", any)?.unwrap_or(0.0),
            bonus,
            armour_factor: fields.amount("ArmorReduction", MAGNITUDE)?,
        })
    }

    /// Whether it would take the same off every unit as another.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.amount, &self.bonus, self.armour_factor)
            == (other.amount, &other.bonus, other.armour_factor)
    }
}

impl Anchor {
    fn read(fields: &Fields<'_>, name: &str) -> Read<Self> {
        let word = fields.value(name)?.map(|it| it.text.to_ascii_lowercase()).unwrap_or_default();
        Ok(match () {
            () if word.starts_with("source") => Self::Source,
            () if word.starts_with("caster") => Self::Caster,
            () => Self::Target,
        })
    }
}

impl<'a> Search<'a> {
    fn read(fields: &Fields<'a>, omit: &mut impl FnMut(&str)) -> Read<Self> {
        let (mut areas, mut most) = (Vec::new(), fields.limit("MaxCount")?);
        for area in fields.items("AreaArray")? {
            most = most.or(area.limit("MaxCount")?);
            let unsimulated = ["RectangleWidth", "Bonus", "FacingAdjustment", "Validator"];
            unsimulated.into_iter().filter(|field| area.sets(field)).for_each(&mut *omit);
            // An item that is only skipped over, or that a patch has emptied, has no radius.
            let Some(radius) = area.number("Radius", 0.0..=MAGNITUDE)? else { continue };
            areas.push(Area {
                radius: if radius < BLAST { radius } else { BLAST },
                fraction: area.number("Fraction", 0.0..=MAGNITUDE)?.unwrap_or(1.0),
                arc: area.number("Arc", -1.0..=360.0)?.filter(|&arc| arc > 0.0).unwrap_or(360.0),
                effect: area.value("Effect")?,
            });
        }
        let (anchor, flags) =
            (Anchor::read(fields, "ImpactLocation")?, fields.flags("SearchFlags")?);
        // An offset is toward the unit that fired, so it means nothing at that unit.
        let edge_flag =
            if anchor == Anchor::Target { "OffsetByUnitRadius" } else { "ExtendByUnitRadius" };
        Ok(Self {
            anchor: if flags.has("CenterAtLaunch") { Anchor::Source } else { anchor },
            is_from_edge: flags.has(edge_flag),
            filter: Filter::read(fields, "SearchFilters")?,
            areas,
            most,
        })
    }
}

impl<'a> Missile<'a> {
    fn read(fields: &Fields<'a>, omit: &mut impl FnMut(&str)) -> Read<Self> {
        let list = |name| {
            let mut movers = Vec::new();
            for item in fields.items(name)? {
                let range =
                    item.number("IfRangeLTE", 0.0..=MAGNITUDE)?.filter(|&it| it < COORDINATE);
                movers
                    .extend(item.value("Link")?.map(|link| (range.unwrap_or(f32::INFINITY), link)));
            }
            Read::Ok(movers)
        };
        let flags = fields.flags("Flags")?;
        if flags.has("2D") {
            omit("2D");
        }
        let way_back = flags.has("Return").then(|| list("ReturnMovers")).transpose()?;
        Ok(Self {
            on_launch: fields.value("LaunchEffect")?,
            on_impact: [fields.value("ImpactEffect")?, fields.value("FinishEffect")?],
            impact_range: fields.amount("ImpactRange", BLAST)?,
            movers: list("Movers")?,
            ammo: fields.value("AmmoUnit")?,
            way_back: way_back.map(|mut movers| movers.pop().map(|(_, mover)| mover)),
        })
    }
}

impl<'a> Persistent<'a> {
    fn read(fields: &Fields<'a>) -> Read<Self> {
        let period = |value: Link<'a>| value.map_or(Ok(0.0), |it| it.number(0.0..=MAGNITUDE));
        let offset = |item: &Fields<'a>| {
            let listed = item.list_of_numbers()?;
            let axis = |index: usize, name| {
                Read::Ok(
                    item.number(name, -BLAST..=BLAST)?
                        .or(listed.get(index).copied())
                        .unwrap_or(0.0),
                )
            };
            // The game's units face along -Y.
            Ok([0.0 - axis(1, "Y")?, axis(0, "X")?])
        };
        let is_endless = fields.flags("Flags")?.has("PersistUntilDestroyed");
        Ok(Self {
            anchor: Anchor::read(fields, "WhichLocation")?,
            initial: fields.value("InitialEffect")?,
            periodic: fields.values("PeriodicEffectArray")?,
            last: [fields.value("ExpireEffect")?, fields.value("FinalEffect")?],
            count: (!is_endless)
                .then(|| fields.limit("PeriodCount"))
                .transpose()?
                .map(|it| it.unwrap_or(0)),
            periods: fields
                .values("PeriodicPeriodArray")?
                .into_iter()
                .map(period)
                .collect::<Read<_>>()?,
            offsets: fields
                .items("PeriodicOffsetArray")?
                .iter()
                .map(offset)
                .collect::<Read<_>>()?,
            initial_delay: fields.amount("InitialDelay", MAGNITUDE)?,
            expire_delay: fields.amount("ExpireDelay", MAGNITUDE)?,
        })
    }
}
