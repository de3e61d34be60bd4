//! Munitions, weapons and unit types: a scenario's own, and those that are built in.

use indexmap::IndexSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::description::VERSION;
use crate::formats::{Document, Source, expected_one_of, quoted};
use crate::scenario::combat::{MunitionTable, WeaponTable};
use crate::scenario::read::{
    ArmsNames, ClassNames, Context, Location, Names, Scale, ScriptFiles, Symbols,
};
use crate::scenario::units::{Kind, Types, UnitTypeTable};
use crate::{Classes, DefaultFloatMode, Error, Munition, Result, Unit, Vec3, Weapon, World};

const BUILTIN: &str = include_str!("../../../fixtures/units.toml");
/// What messages and saves call that file.
const BUILTIN_NAME: &str = "the built-in unit types";

/// The munitions and the weapons are in the order of their ids.
#[derive(Default)]
pub(crate) struct Armoury {
    pub munitions: Vec<Munition>,
    pub weapons: Vec<Weapon>,
    pub types: Types,
}

/// A file's lists.
#[derive(Clone, Copy)]
pub(super) struct ArmouryTables<'a> {
    pub munitions: &'a [MunitionTable],
    pub weapons: &'a [WeaponTable],
    pub unit_types: &'a [UnitTypeTable],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ArmouryFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    munitions: Vec<MunitionTable>,
    weapons: Vec<WeaponTable>,
    unit_types: Vec<UnitTypeTable>,
}

impl<'a> ArmouryTables<'a> {
    /// Each munition comes after that of its cluster, and otherwise as it is written.
    pub fn names(&self, firsts: [usize; 2], root: Location<'_>) -> Result<ArmsNames<'a>> {
        let munitions = Names::new(
            "munition",
            self.munitions.iter().map(|it| &*it.name).collect(),
            root.key("munitions"),
        )?;
        let mut order = IndexSet::new();
        for (index, (_, loc)) in root.key("munitions").items(self.munitions).enumerate() {
            let (mut line, mut next) = (IndexSet::new(), Some(index));
            while let Some(index) = next.filter(|index| !order.contains(index)) {
                if !line.insert(index) {
                    return Err(loc
                        .key("cluster")
                        .key("munition")
                        .fault("the clusters would launch each other for ever"));
                }
                next = self.munitions[index].fragments().and_then(|name| munitions.index_of(name));
            }
            order.extend(line.into_iter().rev());
        }
        let weapons = Names::new(
            "weapon",
            self.weapons.iter().map(|it| &*it.name).collect(),
            root.key("weapons"),
        )?;
        Ok(ArmsNames { munitions: munitions.reordered(&Vec::from_iter(order)), weapons, firsts })
    }

    fn declare_classes(&self, classes: &ClassNames) {
        classes.declare(self.munitions.iter().flat_map(|it| &it.classes));
        classes.declare(self.unit_types.iter().filter_map(|it| it.kind().classes).flatten());
    }

    fn compile_arms(&self, context: &Context<'_>, root: Location<'_>) -> Result<Armoury> {
        let mut tables = Vec::from_iter(root.key("munitions").items(self.munitions));
        tables.sort_by_cached_key(|(table, _)| context.names.arms.munitions.index_of(&table.name));
        let munitions = tables
            .iter()
            .map(|(table, loc)| table.compile(context, *loc))
            .collect::<Result<_>>()?;
        let weapons =
            root.key("weapons").each(self.weapons, |table, loc| table.compile(context, loc))?;
        Ok(Armoury { munitions, weapons, types: Types::new() })
    }

    /// A type may take after one that is there already, and replaces any of its name.
    fn compile_types(
        &self,
        types: &mut Types,
        context: &Context<'_>,
        root: Location<'_>,
    ) -> Result<()> {
        Names::new(
            "unit type",
            self.unit_types.iter().map(|it| &*it.name).collect(),
            root.key("unit_types"),
        )?;
        for (table, loc) in root.key("unit_types").items(self.unit_types) {
            types.insert(table.name.clone(), table.kind().compile(types, None, context, loc)?);
        }
        Ok(())
    }

    /// A scenario's. The built-in ones follow them, if it or any of its `groups` names a type that is not its own.
    pub fn compile(
        &self,
        groups: &[Kind<'_>],
        context: &Context<'_>,
        root: Location<'_>,
    ) -> Result<Armoury> {
        let (mut own, mut needs_builtin) = (IndexSet::new(), false);
        for table in self.unit_types {
            needs_builtin |= table.kind().r#type.is_some_and(|name| !own.contains(name));
            own.insert(&table.name);
        }
        needs_builtin |=
            groups.iter().any(|kind| kind.r#type.is_some_and(|name| !own.contains(name)));
        self.declare_classes(context.classes);
        context.classes.declare(groups.iter().filter_map(|kind| kind.classes).flatten());
        let firsts = [self.munitions.len(), self.weapons.len()];
        let builtin =
            if needs_builtin { Armoury::builtin(firsts, context)? } else { Armoury::default() };
        let mut all = self.compile_arms(context, root)?;
        all.munitions.extend(builtin.munitions);
        all.weapons.extend(builtin.weapons);
        all.types = builtin.types;
        self.compile_types(&mut all.types, context, root)?;
        Ok(all)
    }
}

impl Armoury {
    /// So many munitions and weapons come before them. A save keeps their text, so they stay as they were.
    fn builtin(firsts: [usize; 2], context: &Context<'_>) -> Result<Self> {
        let source =
            Source::new(BUILTIN_NAME, &context.script_files.pinned(BUILTIN_NAME, BUILTIN))?;
        let document = Document::parse(&source, VERSION)?;
        let file: ArmouryFile = document.root().read().map_err(|error| *error)?;
        let root = Location::root(document.root(), Scale::ONE);
        let tables = ArmouryTables {
            munitions: &file.munitions,
            weapons: &file.weapons,
            unit_types: &file.unit_types,
        };
        let names = &Symbols::of_arms(tables.names(firsts, root)?);
        let context = &Context { names, ..*context };
        tables.declare_classes(context.classes);
        let mut armoury = tables.compile_arms(context, root)?;
        tables.compile_types(&mut armoury.types, context, root).map(|()| armoury)
    }
}

/// The built-in kinds of unit, ready to spawn in one world. `docs/unit-types.md` lists them.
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
    types: Types,
    classes: IndexSet<String>,
}

impl UnitTypes {
    /// Adds their munitions and weapons to a world. Their classes are its first few.
    ///
    /// # Errors
    ///
    /// If the world lacks any of the [built-in movers](crate::builtin_movers), or has no room.
    pub fn builtin(world: &mut World) -> Result<Self> {
        let (_mode, classes) = (DefaultFloatMode::enter(), ClassNames::default());
        let none = || Names::none("");
        let context = Context {
            names: &Symbols::of_arms(ArmsNames {
                munitions: none(),
                weapons: none(),
                firsts: [0; 2],
            }),
            classes: &classes,
            world,
            default_movers: &Default::default(),
            warm_up: 0,
            bounds: (Vec3::ZERO, Vec3::ZERO),
            folder: "".as_ref(),
            script_files: &ScriptFiles::new(None, Default::default()),
        };
        let Armoury { munitions, weapons, types } =
            Armoury::builtin([world.munitions().len(), world.weapons().len()], &context)?;
        munitions.into_iter().try_for_each(|munition| world.add_munition(munition).map(drop))?;
        weapons.into_iter().try_for_each(|weapon| world.add_weapon(weapon).map(drop))?;
        Ok(Self { types, classes: classes.into_names() })
    }

    /// One at the origin and in no team.
    ///
    /// # Errors
    ///
    /// With the nearest name, if there is none of this one.
    pub fn get(&self, name: &str) -> Result<Unit> {
        self.types.get(name).copied().ok_or_else(|| {
            let names = Vec::from_iter(self.types.keys().map(String::as_str));
            Error::invalid(
                "the unit type",
                quoted(name),
                format_args!("built in; {}", expected_one_of(name, &names)),
            )
        })
    }

    /// Each with its name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Unit)> {
        self.types.iter().map(|(name, &unit)| (&**name, unit))
    }

    /// One of their classes, such as `light`.
    pub fn class(&self, name: &str) -> Option<Classes> {
        self.classes.get_index_of(name).and_then(Classes::from_index)
    }
}
