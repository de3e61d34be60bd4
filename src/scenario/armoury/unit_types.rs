//! Unit types for a host that spawns its own units.

use indexmap::IndexMap;

use super::compile::{Arsenal, without_scenario};
use super::stock::{File, List, Place, Stock, Supply, name_of};
use crate::formats::{expected_one_of, quoted};
use crate::{Catalog, Classes, DefaultFloatMode, Diagnostic, Error, Result, Unit, World};

/// Kinds of unit, ready to spawn in one world. `docs/unit-types.md` lists those that are built in.
///
/// ```
/// use enfilade::{UnitTypes, World, vec3};
///
/// let mut world = World::builder().movers(enfilade::builtin_movers()).build()?;
/// let types = UnitTypes::builtin(&mut world)?;
/// world.spawn(types.get("tank")?.team(0))?;
/// let victim = world.spawn(types.get("rifleman")?.position(vec3(0.0, 8.0, 0.0)).team(1))?;
/// (0..320).for_each(|_| _ = world.step());
/// assert_eq!(world.unit(victim), None);
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UnitTypes {
    types: IndexMap<String, Unit>,
    classes: IndexMap<String, Classes>,
}

impl UnitTypes {
    /// Adds the built-in types' munitions and weapons to a world. Their classes are its first few.
    ///
    /// # Errors
    ///
    /// If the world lacks any of the [built-in movers](crate::builtin_movers), or has no room.
    pub fn builtin(world: &mut World) -> Result<Self> {
        let none = &Catalog::parse([])?;
        Self::of(none, world, |stock| stock.places(List::UnitTypes, |file| file == File::Builtin))
    }

    /// As [`Self::builtin`], for some types of a catalog. Any that it lacks are taken from those that are built in.
    ///
    /// # Errors
    ///
    /// If one is unknown or has an error, or the world lacks one of its movers or has no room.
    pub fn new<'a>(
        catalog: &Catalog,
        names: impl IntoIterator<Item = &'a str>,
        world: &mut World,
    ) -> Result<Self> {
        Self::of(catalog, world, |stock| {
            names.into_iter().map(|name| find_type(stock, name)).collect()
        })
    }

    fn of(
        catalog: &Catalog,
        world: &mut World,
        pick: impl FnOnce(&Stock<'_>) -> Result<Vec<Place>>,
    ) -> Result<Self> {
        let (_mode, stock) =
            (DefaultFloatMode::enter(), &Stock::new(None, Supply::Catalog(catalog, &[])));
        let (types, Arsenal { munitions, weapons }) =
            without_scenario(stock, world, |armoury, context| {
                let mut types = IndexMap::new();
                for place in pick(stock)? {
                    let index = armoury.compile(List::UnitTypes, place, context)?;
                    let name =
                        name_of(stock.location(List::UnitTypes, place)?.node).unwrap_or_default();
                    types.insert(name.into(), armoury.compiled.borrow().types[index].0);
                }
                Ok((Self { types, classes: context.classes.by_name() }, armoury.finish(context)?))
            })?;
        munitions
            .into_iter()
            .try_for_each(|(munition, _)| world.add_munition(munition).map(drop))?;
        weapons.into_iter().try_for_each(|weapon| world.add_weapon(weapon).map(drop))?;
        Ok(types)
    }

    /// One at the origin and in no team.
    ///
    /// # Errors
    ///
    /// With the nearest name, if there is none of this one.
    pub fn get(&self, name: &str) -> Result<Unit> {
        self.types.get(name).copied().ok_or_else(|| {
            let names = Vec::from_iter(self.types.keys().map(String::as_str));
            let expected = format_args!("one of these; {}", expected_one_of(name, &names));
            Error::invalid("the unit type", quoted(name), expected)
        })
    }

    /// Each with its name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Unit)> {
        self.types.iter().map(|(name, &unit)| (&**name, unit))
    }

    /// One of their classes, such as `light`, in any letter case.
    pub fn class(&self, name: &str) -> Option<Classes> {
        self.classes.get(&name.to_lowercase()).copied()
    }
}

pub(super) fn find_type(stock: &Stock<'_>, name: &str) -> Result<Place> {
    let lacks = || Diagnostic::of_file(name, stock.lacks(List::UnitTypes, name)).into();
    stock.find(List::UnitTypes, name, None)?.ok_or_else(lacks)
}
