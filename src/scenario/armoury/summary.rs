//! What a catalog's unit types come to, in figures and as TOML.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::compile::without_scenario;
use super::stock::{File, List, Place, Stock, Supply, name_of};
use super::unit_types::find_type;
use crate::formats::with_builtin_movers;
use crate::{Catalog, Classes, DefaultFloatMode, Diagnostic, Error, Movers, Result, Weapon, World};

/// A file with more is refused as a whole, since the hint for each is a search through all names.
const BROKEN_TABLES: usize = 200;

/// The figures of a unit type.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnitSummary {
    /// What a group's `type` knows it by.
    pub name: String,
    /// With none it never dies.
    pub health: Option<f32>,
    /// Its shield's points, or 0.
    pub shield: f32,
    /// Taken off each blow to its health.
    pub armour: f32,
    /// In cells a second: in flight if it starts so, and otherwise at a walk. It is 0 for all but a pawn.
    pub speed: f32,
    /// In cells. A building's is at least half of its shorter side.
    pub radius: f32,
    /// In cells, or 0.
    pub sight: f32,
    /// Those that it is given, and not `ground` or `air` where that follows from its footing.
    pub classes: Vec<String>,
    /// Whether it starts in the air.
    pub flies: bool,
    /// Whether it takes orders.
    pub is_pawn: bool,
    /// What bears on its fighting in its game, and is not simulated.
    pub left_out: Vec<String>,
    /// In order.
    pub weapons: Vec<WeaponSummary>,
}

/// The figures of one of a unit type's weapons.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WeaponSummary {
    /// What overrides know it by.
    pub name: String,
    /// In cells.
    pub range: f32,
    /// In seconds, without what chance adds or takes.
    pub period: f32,
    /// That of one blow.
    pub damage: f32,
    /// The blows in a period.
    pub attacks: u16,
    /// Extra damage, by class.
    pub bonus: BTreeMap<String, f32>,
    /// It can fire at a unit of any of these classes, unless that is of any that it `excludes`.
    pub targets: Vec<String>,
    /// See `targets`.
    pub excludes: Vec<String>,
}

/// The unit types of a [`Catalog`], with all that is wrong in its units, weapons and effects.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UnitReport {
    /// Those that can be used, in the order in which the files first name them.
    pub types: Vec<UnitSummary>,
    /// Why each of the others cannot.
    pub errors: Vec<Diagnostic>,
    /// What is wrong but spoils no unit, or does so only because the game's own files were not loaded.
    pub warnings: Vec<Diagnostic>,
}

impl Catalog {
    /// One of its unit types, or else a built-in one.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if there is none of this name, or it has an error.
    pub fn unit_type(&self, name: &str) -> Result<UnitSummary> {
        let (_mode, stock) = (DefaultFloatMode::enter(), &self.stock());
        summarise(stock, find_type(stock, name)?, &self.world()?)
    }

    /// Reads all of its units, weapons and effects, which loading it does not.
    ///
    /// ```
    /// let xml = r#"
    ///     <Catalog>
    ///         <CEffectDamage id="Sting" Amount="7"/>
    ///         <CWeaponLegacy id="Sting" Range="2" Period="0.5"/>
    ///         <CUnit id="Wasp" LifeMax="20"><WeaponArray Link="Sting"/></CUnit>
    ///     </Catalog>"#;
    /// let report = enfilade::Catalog::parse([("wasps.xml", xml)])?.unit_types()?;
    /// assert_eq!((report.types[0].health, report.types[0].weapons[0].damage), (Some(20.0), 7.0));
    /// # Ok::<(), enfilade::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::File`] if they are beyond a limit. One that is wrong only spoils the types that use it.
    pub fn unit_types(&self) -> Result<UnitReport> {
        self.survey(&self.stock()).map(|(report, _)| report)
    }

    /// The text of one file that has all of its movers, munitions, weapons and unit types that are sound.
    ///
    /// # Errors
    ///
    /// As for [`Self::unit_types`].
    pub fn to_toml(&self) -> Result<String> {
        let (stock, all) = (&self.stock(), self.movers());
        let (_, mut sound) = self.survey(stock)?;
        let mut renamed = BTreeMap::new();
        for list in List::ALL {
            renamed.extend(drop_replaced(stock, list, &mut sound[list as usize])?);
        }
        // By name, which leaves out a `MissileDefault` that the files only imply.
        let movers: Movers =
            self.names().iter().filter_map(|name| all.get(all.id_of(name)?)).cloned().collect();
        Ok(movers.to_toml()
            + &DefaultFloatMode::run(|| {
                stock.text_of(|list| sound[list as usize].clone(), &renamed)
            })?)
    }

    fn stock(&self) -> Stock<'_> {
        Stock::new(None, Supply::Catalog(self, &[]))
    }

    fn world(&self) -> Result<World> {
        World::builder().movers(with_builtin_movers(self.movers().clone())).threads(1).build()
    }

    /// Also gives the sound tables of each list.
    fn survey(&self, stock: &Stock<'_>) -> Result<(UnitReport, [Vec<Place>; 3])> {
        let (_mode, tables, world) = (DefaultFloatMode::enter(), self.tables()?, &self.world()?);
        let (mut errors, mut seen) = (tables.errors.clone(), HashSet::new());
        let (mut types, mut sound) = (IndexMap::new(), <[Vec<Place>; 3]>::default());
        for list in List::ALL {
            for place in stock.places(list, |file| matches!(file, File::Catalog(_)))? {
                let name = name_of(stock.location(list, place)?.node).unwrap_or_default();
                let result = match list {
                    List::UnitTypes => summarise(stock, place, world).map(|summary| {
                        let is_latest = stock.find(list, name, None) == Ok(Some(place));
                        types.insert(name, is_latest.then_some(summary));
                    }),
                    _ => without_scenario(stock, world, |it, context| {
                        it.compile(list, place, context).map(drop)
                    }),
                };
                match result {
                    Ok(()) => sound[list as usize].push(place),
                    Err(Error::File { diagnostics }) => {
                        errors.extend(
                            diagnostics.into_iter().filter(|it| seen.insert(it.to_string())),
                        );
                    }
                    Err(error) => return Err(error),
                }
                if seen.len() > BROKEN_TABLES {
                    return Err(Error::File { diagnostics: errors });
                }
            }
        }
        let types = types.into_values().flatten().collect();
        Ok((UnitReport { types, errors, warnings: tables.warnings.clone() }, sound))
    }
}

/// Drops those of some sound tables, in order, that a broken one replaces. They would come back in its place. A
/// type that another takes after must stay, and is given a new name.
fn drop_replaced(
    stock: &Stock<'_>,
    list: List,
    places: &mut Vec<Place>,
) -> Result<Vec<(Place, String)>> {
    let (mut kept, mut renamed) = (BTreeSet::new(), Vec::new());
    let names = (1..).map(|number| format!("replaced-{number}"));
    let mut unused = names.filter(|name| stock.find(list, name, None) == Ok(None));
    for &place in places.iter().rev() {
        let name = name_of(stock.location(list, place)?.node).unwrap_or_default();
        let latest = stock.find(list, name, None).ok().flatten();
        if latest.is_some_and(|it| places.binary_search(&it).is_ok()) {
            kept.insert(place);
        } else if kept.contains(&place) {
            renamed.extend(unused.next().map(|name| (place, name)));
        }
        if list == List::UnitTypes && kept.contains(&place) {
            kept.extend(stock.parent_of(place)?);
        }
    }
    places.retain(|place| kept.contains(place));
    Ok(renamed)
}

fn summarise(stock: &Stock<'_>, place: Place, world: &World) -> Result<UnitSummary> {
    let name = |list, place| {
        Result::<String>::Ok(name_of(stock.location(list, place)?.node).unwrap_or_default().into())
    };
    without_scenario(stock, world, |armoury, context| {
        let index = armoury.compile(List::UnitTypes, place, context)?;
        let (compiled, names) =
            (armoury.compiled.borrow(), |classes| context.classes.names_of(classes));
        let (unit, left_out) = compiled.types[index].clone();
        let summarise_weapon = |(&place, weapon): (&Place, &Weapon)| {
            let bonus = weapon.bonus.iter().map(|&(class, amount)| (names(class).concat(), amount));
            let is_any = weapon.targets == Classes::ALL;
            Ok(WeaponSummary {
                name: name(List::Weapons, place)?,
                range: weapon.range,
                period: weapon.period,
                damage: weapon.damage,
                attacks: weapon.salvo,
                bonus: bonus.collect(),
                targets: names(if is_any {
                    Classes::GROUND | Classes::AIR
                } else {
                    weapon.targets
                }),
                excludes: names(weapon.excludes),
            })
        };
        let weapons = unit
            .weapon
            .iter()
            .chain(&*unit.weapons)
            .filter_map(|id| compiled.weapons.get_index(id.index()));
        let body = unit.body.filter(|_| unit.controller.is_some());
        let half_side = unit.footprint.map_or(0.0, |size| 0.5 * size.min_element());
        Ok(UnitSummary {
            name: name(List::UnitTypes, place)?,
            health: unit.health,
            shield: unit.shield.map_or(0.0, |shield| shield.points),
            armour: unit.armour,
            speed: body.map_or(0.0, |it| {
                if unit.altitude.is_some() { it.fly_speed } else { it.walk_speed }
            }),
            radius: if half_side > unit.radius { half_side } else { unit.radius },
            sight: unit.sight.unwrap_or(0.0),
            classes: names(unit.classes),
            flies: unit.altitude.is_some()
                || (unit.body.is_none() && unit.hover.is_some_and(|it| it > 1.0)),
            is_pawn: body.is_some(),
            left_out,
            weapons: weapons.map(summarise_weapon).collect::<Result<_>>()?,
        })
    })
}
