//! The names of classes, each of which is given a bit when it is first met.

use std::cell::RefCell;

use indexmap::IndexSet;

use super::location::Location;
use crate::formats::quoted;
use crate::limits::CLASSES;
use crate::{Classes, Result};

/// They are keywords, so they match in any letter case.
#[derive(Default)]
pub(crate) struct ClassNames {
    numbered: RefCell<IndexSet<String>>,
    /// Those that any unit or munition has.
    declared: RefCell<IndexSet<String>>,
}

impl ClassNames {
    /// Notes some that a unit or a munition has.
    pub fn declare<'a>(&self, names: impl Iterator<Item = &'a String>) {
        self.declared.borrow_mut().extend(names.map(|name| name.to_lowercase()).take(4 * CLASSES));
    }

    /// The set that a list names.
    pub fn set(&self, names: &[String], list: Location<'_>) -> Result<Classes> {
        list.items(names).try_fold(Classes::NONE, |all, (name, loc)| Ok(all | self.one(name, loc)?))
    }

    /// A class that nothing in the scenario has may be for the host's units, unless it looks like a slip.
    pub fn one(&self, written: &str, loc: Location<'_>) -> Result<Classes> {
        loc.name(written)?;
        let (name, declared) = (written.to_lowercase(), self.declared.borrow());
        match &*name {
            "ground" => return Ok(Classes::GROUND),
            "air" => return Ok(Classes::AIR),
            _ => {}
        }
        let is_like = |known: &&str| known.len() > 2 && strsim::osa_distance(known, &name) == 1;
        let may_be_slip =
            !declared.contains(&name) && !name.contains(|it: char| it.is_ascii_digit());
        let mut known = ["ground", "air"]
            .into_iter()
            .chain(declared.iter().map(String::as_str))
            .filter(|_| may_be_slip);
        if let Some(known) = known.find(is_like) {
            return Err(loc.fault(format_args!(
                "nothing has the class {}; did you mean {}?",
                quoted(written),
                quoted(known)
            )));
        }
        let (index, _) = self.numbered.borrow_mut().insert_full(name);
        Classes::from_index(index).ok_or_else(|| {
            loc.fault(format_args!("there are more than the limit of {CLASSES} classes"))
        })
    }

    /// In the order of their bits.
    pub fn into_names(self) -> IndexSet<String> {
        self.numbered.into_inner()
    }
}
