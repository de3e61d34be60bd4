//! The names of classes, each of which is given a bit when it is first met.

use std::cell::RefCell;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::location::Location;
use crate::formats::quoted;
use crate::limits::{CLASSES, PRIORITIES};
use crate::{Classes, Diagnostic, Result};

const PLANES: [(&str, Classes); 2] = [("ground", Classes::GROUND), ("air", Classes::AIR)];

/// They are keywords, so they match in any letter case.
#[derive(Default)]
pub(crate) struct ClassNames {
    /// By their names in lower case.
    named: RefCell<IndexMap<String, Class>>,
    /// The units of each priority are a class too.
    priorities: RefCell<BTreeMap<u32, Classes>>,
}

struct Class {
    bit: Classes,
    written: String,
    /// Where it was first named, for as long as no unit or munition has it.
    unmatched: Option<Diagnostic>,
}

impl ClassNames {
    /// The set that a unit or a munition has.
    pub fn declare(&self, names: &[String], list: Location<'_>) -> Result<Classes> {
        let classes = self.set(names, list)?;
        let mut named = self.named.borrow_mut();
        named
            .values_mut()
            .filter(|it| it.bit.intersects(classes))
            .for_each(|it| it.unmatched = None);
        Ok(classes)
    }

    /// The set that a list names.
    pub fn set(&self, names: &[String], list: Location<'_>) -> Result<Classes> {
        list.items(names).try_fold(Classes::NONE, |all, (name, loc)| Ok(all | self.one(name, loc)?))
    }

    pub fn one(&self, written: &str, loc: Location<'_>) -> Result<Classes> {
        loc.name(written)?;
        let name = written.to_lowercase();
        let plane = PLANES.iter().find(|plane| plane.0 == name).map(|plane| plane.1);
        if let Some(bit) = plane.or_else(|| self.named.borrow().get(&name).map(|it| it.bit)) {
            return Ok(bit);
        }
        let unmatched =
            Some(loc.diagnostic(format_args!("nothing has the class {}", quoted(written))));
        let bit = self.next_bit(loc)?;
        self.named.borrow_mut().insert(name, Class { bit, written: written.into(), unmatched });
        Ok(bit)
    }

    /// A unit's classes with that of a priority, in place of any that it had. The lowest priority needs none.
    pub fn with_priority(
        &self,
        classes: Classes,
        priority: u32,
        loc: Location<'_>,
    ) -> Result<Classes> {
        let others = Classes::from_bits(classes.to_bits() & !self.priority_in(classes).to_bits());
        if priority == 0 {
            return Ok(others);
        }
        if !self.priorities.borrow().contains_key(&priority) {
            if self.priorities.borrow().len() == PRIORITIES {
                return Err(loc.fault(format_args!("there are over {PRIORITIES} different ones")));
            }
            let bit = self.next_bit(loc)?;
            self.priorities.borrow_mut().insert(priority, bit);
        }
        Ok(others | self.priorities.borrow()[&priority])
    }

    /// The one of a unit's classes that stands for its priority.
    pub fn priority_in(&self, classes: Classes) -> Classes {
        self.priorities().into_iter().find(|bit| bit.intersects(classes)).unwrap_or_default()
    }

    /// The highest first.
    pub fn priorities(&self) -> Vec<Classes> {
        self.priorities.borrow().values().rev().copied().collect()
    }

    /// A class that a file names and nothing has may be for the host's units, unless it looks like a slip.
    pub fn check_spelling(&self, file: &str) -> Result<()> {
        let named = self.named.borrow();
        for (name, class) in
            named.iter().filter(|(name, _)| !name.contains(|it: char| it.is_ascii_digit()))
        {
            let Some(unmatched) = class.unmatched.as_ref().filter(|it| it.file == file) else {
                continue;
            };
            let declared =
                named.iter().filter(|(_, it)| it.unmatched.is_none()).map(|(name, _)| &**name);
            let is_like = |known: &&str| known.len() > 2 && strsim::osa_distance(known, name) == 1;
            if let Some(known) = PLANES.iter().map(|plane| plane.0).chain(declared).find(is_like) {
                let message = format!("{}; did you mean {}?", unmatched.message, quoted(known));
                return Err(Diagnostic { message, ..unmatched.clone() }.into());
            }
        }
        Ok(())
    }

    /// As they were first written. A priority has no name.
    pub fn names_of(&self, classes: Classes) -> Vec<String> {
        let named = self.named.borrow();
        let all = named.values().map(|it| (&*it.written, it.bit)).chain(PLANES);
        all.filter(|(_, bit)| bit.intersects(classes)).map(|(name, _)| name.into()).collect()
    }

    /// By their names in lower case.
    pub fn by_name(&self) -> IndexMap<String, Classes> {
        self.named.borrow().iter().map(|(name, class)| (name.clone(), class.bit)).collect()
    }

    fn next_bit(&self, loc: Location<'_>) -> Result<Classes> {
        Classes::from_index(self.named.borrow().len() + self.priorities.borrow().len()).ok_or_else(
            || loc.fault(format_args!("there are more than the limit of {CLASSES} classes")),
        )
    }
}
