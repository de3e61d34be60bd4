//! Writing every unit and weapon of a stack of catalogs as TOML.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::attack::Keys;
use super::effect::Effects;
use super::fields::Fields;
use super::store::{Element, Entry, Family, Fault, Read, Store};
use super::unit::{Mount, Unit, fixed, read_turret};
use super::weapon::Weapon;
use crate::formats::catalog::report::Report;
use crate::formats::catalog::xml::document;
use crate::formats::text::Source;
use crate::formats::toml_file::write_section;
use crate::lanes::DefaultFloatMode;
use crate::model::{Diagnostic, Movers, Result};

/// The most text that the tables come to.
const TEXT_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(in crate::formats) struct Translation {
    /// Sections of `munitions`, `weapons` and `unit_types`.
    pub text: String,
    /// Why each unit that is not there cannot be used.
    pub spoilt: IndexMap<String, Diagnostic>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// A fault is an error if it spoils a unit, and otherwise a warning.
pub(in crate::formats) fn translate(sources: &[Source], movers: &Movers) -> Result<Translation> {
    let _mode = DefaultFloatMode::enter();
    let texts = Vec::from_iter(sources.iter().map(document::parsable_text));
    let documents = sources.iter().zip(&texts).map(|(source, text)| document::parse(source, text));
    let documents = documents.collect::<Result<Vec<_>>>()?;
    let roots = sources.iter().zip(&documents);
    let store = &Store::new(roots.map(|(source, it)| Element { source, node: it.root_element() }));
    let effects = Effects::new(store);
    let mut translator =
        Translator { effects, movers, weapons: HashMap::new(), out: Output::default() };

    let usable = |family| store.all(family).filter(|entry| !entry.is_template);
    for entry in usable(Family::Unit) {
        let result = translator.unit(entry);
        translator.out.report(result, entry, store)?;
    }
    for entry in usable(Family::Weapon) {
        let result = translator.unmounted(entry);
        translator.out.report(result, entry, store)?;
    }
    for entry in usable(Family::Effect) {
        translator.out.report(translator.effects.get(entry).map(drop), entry, store)?;
    }
    for entry in usable(Family::Turret) {
        let turret = Fields::of(entry, store).and_then(|fields| read_turret(&fields));
        translator.out.report(turret.map(drop), entry, store)?;
    }
    let Output { text, spoilt, report: Report { errors, mut warnings }, .. } = translator.out;
    store.strays.iter().for_each(|stray| warnings.add(|| stray.clone()));
    let files = Vec::from_iter(sources.iter().map(Source::name));
    Ok(Translation {
        text,
        spoilt,
        errors: errors.into_sorted(&files),
        warnings: warnings.into_sorted(&files),
    })
}

struct Translator<'t, 'a> {
    effects: Effects<'a>,
    movers: &'t Movers,
    weapons: HashMap<&'a str, Read<Weapon<'a>>>,
    out: Output,
}

#[derive(Default)]
struct Output {
    text: String,
    /// The keys of each weapon that has been written, by its name.
    written: HashMap<String, Keys>,
    spoilt: IndexMap<String, Diagnostic>,
    report: Report,
    /// The faults that have been listed, and the parents whose lack has been.
    reported: HashSet<String>,
}

impl<'a> Translator<'_, 'a> {
    fn weapon(&mut self, entry: &'a Entry<'a>) -> Read<Weapon<'a>> {
        let read = || Weapon::read(entry, &self.effects, self.movers);
        self.weapons.entry(entry.id).or_insert_with(read).clone()
    }

    fn unit(&mut self, entry: &'a Entry<'a>) -> Read<()> {
        let fields = Fields::of(entry, self.effects.store)?;
        let Some(Unit { keys, mounts, notes, dead_links }) =
            Unit::read(&fields, |it| self.weapon(it))?
        else {
            return Ok(());
        };
        dead_links.into_iter().for_each(|link| self.out.report.warnings.add(|| *link.diagnostic));
        let names = Vec::from_iter(mounts.iter().flat_map(|mount| self.out.mount(mount, entry.id)));
        let mut table = Keys::default();
        table.extend(&keys).list("weapons", &names).list("left_out", &notes.lines());
        self.out.write("unit_types", entry.id, &table);
        Ok(())
    }

    /// Writes a weapon that no unit has, for a scenario's own units.
    fn unmounted(&mut self, entry: &'a Entry<'a>) -> Read<()> {
        if !self.out.written.contains_key(entry.id) {
            let weapon = self.weapon(entry)?;
            self.out
                .mount(&Mount { turret: (weapon.arc < 360.0).then(|| fixed(&weapon)), weapon }, "");
        }
        Ok(())
    }
}

impl Output {
    /// Gives the names of its weapons. One that this unit mounts unlike an earlier unit has the unit's id in its name.
    fn mount(&mut self, Mount { weapon, turret }: &Mount<'_>, unit: &str) -> Vec<String> {
        let mut names = Vec::new();
        for variant in &weapon.variants {
            let ((class, excluded), attack) = (variant.filter.to_classes(), &variant.attack);
            let (plain, mut keys) = (format!("{}{}", weapon.id, variant.suffix), Keys::default());
            keys.list("targets", class.as_slice()).list("excludes", &excluded);
            keys.set("range", weapon.range).number("min_range", weapon.min_range);
            keys.extend(&attack.blows).extend(&variant.keys).extend(&attack.delivery);
            turret.iter().for_each(|turret| _ = keys.set("turret", turret));
            // Without a munition the terrain would stop a weapon that strikes at once, as it does not in the game.
            keys.set("munition", &plain);
            if !self.written.contains_key(&plain) {
                self.write("munitions", &plain, &attack.munition);
            }
            let is_free = |name: &String| self.written.get(name).is_none_or(|other| *other == keys);
            let own = (1..).map(|count| format!("{plain}{}{unit}", "@".repeat(count)));
            let name = [plain.clone()].into_iter().chain(own).find(is_free).unwrap_or(plain);
            if !self.written.contains_key(&name) {
                self.write("weapons", &name, &keys);
                self.written.insert(name.clone(), keys);
            }
            names.push(name);
        }
        names
    }

    fn write(&mut self, list: &str, name: &str, keys: &Keys) {
        let mut table = Keys::default();
        table.set("name", name).extend(keys);
        write_section(&mut self.text, list, "name", &table).expect("keys are a TOML table");
    }

    /// Fails only once the whole stack is past a limit.
    fn report(&mut self, result: Read<()>, entry: &Entry<'_>, store: &Store<'_>) -> Result<()> {
        if self.text.len() > TEXT_BYTES {
            let message =
                format_args!("the units come to more than the limit of {} MiB", TEXT_BYTES >> 20);
            return Err((*entry.fault(message).diagnostic).into());
        }
        let Err(Fault { diagnostic, unloaded_parent }) = result else { return Ok(()) };
        if store.is_spent() {
            return Err((*diagnostic).into());
        }
        let is_unit = entry.family == Family::Unit;
        // A catalog that is loaded for its movers often comes without the rest of its game.
        let Report { errors, warnings } = &mut self.report;
        let listing = if is_unit && unloaded_parent.is_none() { errors } else { warnings };
        if self.reported.insert(unloaded_parent.unwrap_or_else(|| diagnostic.to_string())) {
            listing.add(|| (*diagnostic).clone());
        }
        if is_unit {
            self.spoilt.insert(entry.id.into(), *diagnostic);
        }
        Ok(())
    }
}
