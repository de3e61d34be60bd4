//! Compiling each table once, when it is first named.

use std::cell::RefCell;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::stock::{File, List, Place, Stock};
use crate::limits::ARMS;
use crate::scenario::combat::{MunitionTable, WeaponTable};
use crate::scenario::read::{Arms, Context, Location};
use crate::scenario::units::UnitTypeTable;
use crate::{Munition, MunitionId, Result, Unit, Weapon, WeaponId, World};

/// The most tables that wait on one another, as a type does on the one that it takes after.
const DEPTH: usize = 32;

pub(crate) struct Armoury<'a> {
    pub(super) stock: &'a Stock<'a>,
    /// How many munitions and how many weapons come before its own.
    firsts: [usize; 2],
    pub(super) compiled: RefCell<Compiled>,
    /// The tables that are being compiled, the innermost last.
    open: RefCell<Vec<(List, Place)>>,
}

/// The munitions and the weapons are in the order of their ids.
#[derive(Default)]
pub(super) struct Compiled {
    pub munitions: IndexMap<Place, Munition>,
    pub weapons: IndexMap<Place, Weapon>,
    /// Each with what it leaves out.
    pub types: IndexMap<Place, (Unit, Vec<String>)>,
}

/// What a world needs, in the order of their ids.
#[derive(Default)]
pub(crate) struct Arsenal {
    /// Each with the index of its table, if that is the scenario's own.
    pub munitions: Vec<(Munition, Option<usize>)>,
    pub weapons: Vec<Weapon>,
}

impl Compiled {
    fn places(&self, list: List) -> Vec<Place> {
        match list {
            List::Munitions => self.munitions.keys().copied().collect(),
            List::Weapons => self.weapons.keys().copied().collect(),
            List::UnitTypes => self.types.keys().copied().collect(),
        }
    }

    fn index_of(&self, list: List, place: Place) -> Option<usize> {
        match list {
            List::Munitions => self.munitions.get_index_of(&place),
            List::Weapons => self.weapons.get_index_of(&place),
            List::UnitTypes => self.types.get_index_of(&place),
        }
    }
}

impl<'a> Armoury<'a> {
    pub fn new(stock: &'a Stock<'a>, firsts: [usize; 2]) -> Self {
        Self { stock, firsts, compiled: RefCell::default(), open: RefCell::default() }
    }

    /// Compiles all of a scenario's own tables. They get their ids as they are written, each after any that it names.
    pub fn compile_own(&self, context: &Context<'_>) -> Result<()> {
        for list in List::ALL {
            for place in self.stock.places(list, |file| file == File::Own)? {
                self.compile(list, place, context)?;
            }
        }
        Ok(())
    }

    /// For when nothing more will be named. Every weapon picks units by their priorities.
    pub fn finish(&self, context: &Context<'_>) -> Result<Arsenal> {
        let compiled = self.compiled.take();
        self.stock.check_overrides(|list, place| compiled.index_of(list, place).is_some())?;
        self.stock.pin(|list| compiled.places(list), context.script_files)?;
        let priorities = context.classes.priorities();
        let own = |place: Place| (place.file == File::Own).then_some(place.index);
        Ok(Arsenal {
            munitions: compiled.munitions.into_iter().map(|(place, it)| (it, own(place))).collect(),
            weapons: compiled
                .weapons
                .into_values()
                .map(|it| it.priorities(priorities.clone()))
                .collect(),
        })
    }

    /// Gives its index among those of its list that have been compiled.
    pub(super) fn compile(&self, list: List, place: Place, context: &Context<'_>) -> Result<usize> {
        if let Some(index) = self.compiled.borrow().index_of(list, place) {
            return Ok(index);
        }
        let loc = self.stock.location(list, place)?;
        if self.open.borrow().contains(&(list, place)) {
            let loc = loc.key("cluster").key("munition");
            return Err(loc.fault("the clusters would launch each other for ever"));
        }
        if self.open.borrow().len() == DEPTH {
            return Err(loc.fault(format_args!("tables name one another over {DEPTH} deep")));
        }
        self.open.borrow_mut().push((list, place));
        let index = self.compile_new(list, place, context, loc);
        self.open.borrow_mut().pop();
        index
    }

    fn compile_new(
        &self,
        list: List,
        place: Place,
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<usize> {
        Ok(match list {
            List::Munitions => {
                let munition = read::<MunitionTable>(loc)?.compile(context, loc)?;
                self.compiled.borrow_mut().munitions.insert_full(place, munition).0
            }
            List::Weapons => {
                let weapon = read::<WeaponTable>(loc)?.compile(context, loc)?;
                self.compiled.borrow_mut().weapons.insert_full(place, weapon).0
            }
            List::UnitTypes => {
                let table: UnitTypeTable = read(loc)?;
                let (kind, mut left_out) = (table.kind(), Vec::new());
                let unit = kind.compile(None, context, loc)?;
                if let Some(parent) = kind.r#type {
                    let parent = self.named(list, parent, context, loc)?;
                    left_out.clone_from(&self.compiled.borrow().types[parent].1);
                }
                left_out.extend(table.left_out);
                self.compiled.borrow_mut().types.insert_full(place, (unit, left_out)).0
            }
        })
    }

    fn named(
        &self,
        list: List,
        name: &str,
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<usize> {
        let from = self.open.borrow().last().map(|&(_, place)| place);
        let place = self.stock.find(list, name, from)?;
        let index = self.compile(
            list,
            place.ok_or_else(|| loc.fault(self.stock.lacks(list, name)))?,
            context,
        )?;
        let first = self.firsts.get(list as usize).copied().unwrap_or(0);
        if list != List::UnitTypes && first + index >= ARMS {
            return Err(loc.fault(format_args!("there are more than the limit of {ARMS}")));
        }
        Ok(first + index)
    }
}

impl Arms for Armoury<'_> {
    fn munition(&self, name: &str, context: &Context<'_>, loc: Location<'_>) -> Result<MunitionId> {
        let index = self.named(List::Munitions, name, context, loc)?;
        Ok(MunitionId::from_index(index).expect("it is below the limit"))
    }

    fn weapon(&self, name: &str, context: &Context<'_>, loc: Location<'_>) -> Result<WeaponId> {
        let index = self.named(List::Weapons, name, context, loc)?;
        Ok(WeaponId::from_index(index).expect("it is below the limit"))
    }

    fn unit_type(&self, name: &str, context: &Context<'_>, loc: Location<'_>) -> Result<Unit> {
        let index = self.named(List::UnitTypes, name, context, loc)?;
        Ok(self.compiled.borrow().types[index].0)
    }
}

fn read<T: DeserializeOwned>(loc: Location<'_>) -> Result<T> {
    loc.node.read().map_err(|error| (*error).into())
}

/// Does some work with an armoury that no scenario has.
pub(super) fn without_scenario<T>(
    stock: &Stock<'_>,
    world: &World,
    work: impl FnOnce(&Armoury<'_>, &Context<'_>) -> Result<T>,
) -> Result<T> {
    let armoury = &Armoury::new(stock, [world.munitions().len(), world.weapons().len()]);
    let context = Context {
        saved_world: None,
        names: &Default::default(),
        arms: armoury,
        classes: &Default::default(),
        world,
        default_movers: &Default::default(),
        warm_up: 0,
        bounds: Default::default(),
        folder: "".as_ref(),
        script_files: &Default::default(),
    };
    work(armoury, &context)
}
