//! Which units a weapon or an area affects: `required;excluded`.

use super::fields::Fields;
use super::store::Read;
use crate::formats::text::quoted;

const GROUND: &str = "ground";
const AIR: &str = "air";
const STRUCTURE: &str = "Structure";
/// The words of a filter that are a unit's `Attributes`.
const ATTRIBUTES: [&str; 13] = [
    "Light",
    "Armored",
    "Biological",
    "Mechanical",
    "Robotic",
    "Psionic",
    "Massive",
    STRUCTURE,
    "Hover",
    "Heroic",
    "Summoned",
    "User1",
    "MapBoss",
];

/// The kinds of target that an effect tree is followed for, since it may treat them differently.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Case {
    pub is_air: bool,
    pub is_structure: bool,
}

impl Case {
    pub const ALL: [Self; 4] = [
        Self { is_air: false, is_structure: false },
        Self { is_air: true, is_structure: false },
        Self { is_air: false, is_structure: true },
        Self { is_air: true, is_structure: true },
    ];

    /// What some of the game's own validators say of it, going by their names. Their entries are not read.
    pub fn verdict(self, validator: &str) -> Option<bool> {
        match validator {
            "GroundUnitFilter" => Some(!self.is_air),
            "AirUnitFilter" | "IsFlying" => Some(self.is_air),
            "IsStructure" => Some(self.is_structure),
            "NotStructure" => Some(!self.is_structure),
            "FriendlyTarget" => Some(false),
            ONCE_EACH | "NotHidden" | "NotInvulnerable" | "CasterNotDead" => Some(true),
            _ => None,
        }
    }
}

/// The validator that spares a unit which the same attack has struck already.
pub(super) const ONCE_EACH: &str = "noMarkers";

#[derive(Clone, Default, PartialEq)]
pub(super) struct Filter {
    /// Classes, of which a unit needs all and none.
    required: Vec<&'static str>,
    excluded: Vec<&'static str>,
    spares_allies: bool,
    /// Whether it lets no enemy through, as when it requires a state that no unit here is ever in.
    spares_enemies: bool,
}

impl Filter {
    pub fn read(fields: &Fields<'_>, name: &str) -> Read<Self> {
        let Some(value) = fields.value(name)? else { return Ok(Self::default()) };
        let Some((required, excluded)) = value.text.split_once(';') else {
            let found = quoted(&value.text);
            return Err(value.fault(format_args!("found {found}; expected `required;excluded`")));
        };
        let [required, excluded] = [required, excluded].map(|list| {
            Vec::from_iter(list.split(',').map(str::trim).filter(|it| !["", "-"].contains(it)))
        });
        let has = |words: &[&str], word: &str| words.iter().any(|it| it.eq_ignore_ascii_case(word));
        let known = || [GROUND, AIR].into_iter().chain(ATTRIBUTES);
        let classes = |words: &[&str]| known().filter(|class| has(words, class)).collect();
        let can_hold =
            |word: &&str| has(&["Visible", "Enemy"], word) || known().any(|it| has(&[it], word));
        Ok(Self {
            required: classes(&required),
            excluded: classes(&excluded),
            spares_allies: has(&excluded, "Player")
                || has(&excluded, "Ally")
                || has(&required, "Enemy"),
            spares_enemies: has(&excluded, "Enemy") || !required.iter().all(can_hold),
        })
    }

    pub fn passes(&self, case: Case) -> bool {
        let holds = |class: &&str| match *class {
            GROUND => Some(!case.is_air),
            AIR => Some(case.is_air),
            STRUCTURE => Some(case.is_structure),
            _ => None,
        };
        !self.spares_enemies
            && self.required.iter().filter_map(holds).all(|holds| holds)
            && !self.excluded.iter().filter_map(holds).any(|holds| holds)
    }

    pub fn strikes_enemies(&self) -> bool {
        Case::ALL.into_iter().any(|case| self.passes(case))
    }

    pub fn strikes_allies(&self) -> bool {
        !self.spares_allies
    }

    pub fn in_plane(mut self, is_air: bool) -> Self {
        self.require(if is_air { AIR } else { GROUND });
        self
    }

    pub fn for_structures(mut self, is_structure: bool) -> Self {
        match is_structure {
            true => self.require(STRUCTURE),
            false => self.excluded.push(STRUCTURE),
        }
        self
    }

    fn require(&mut self, class: &'static str) {
        self.required.retain(|&other| other != class);
        self.required.push(class);
    }

    /// Whether it lets through all that another does.
    pub fn covers(&self, other: &Self) -> bool {
        self.required.iter().all(|class| other.required.contains(class))
            && self.excluded.iter().all(|class| other.excluded.contains(class))
    }

    /// Whether [`Self::to_classes`] says the same. A table can require only one attribute.
    pub fn fits_classes(&self) -> bool {
        self.required.iter().filter(|class| ATTRIBUTES.contains(class)).count() <= 1
    }

    /// The class that a unit needs, if any, and those that it must not have.
    pub fn to_classes(&self) -> (Option<&'static str>, Vec<&'static str>) {
        let attribute = self.required.iter().copied().find(|class| ATTRIBUTES.contains(class));
        let plane = self.required.iter().copied().find(|class| !ATTRIBUTES.contains(class));
        let other_plane = attribute.and(plane).map(|plane| if plane == AIR { GROUND } else { AIR });
        let other_plane = other_plane.filter(|plane| !self.excluded.contains(plane));
        (attribute.or(plane), self.excluded.iter().copied().chain(other_plane).collect())
    }
}
