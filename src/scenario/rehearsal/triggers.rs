//! Trying triggers' actions, whose ticks cannot be known beforehand.

use super::Rehearsal;
use crate::model::Result;
use crate::scenario::command::{Action, Tactic};
use crate::scenario::stage::{Change, Piece};

impl Rehearsal<'_> {
    /// Takes all that a trigger could spawn or add as being there, so that commands can name it.
    pub(super) fn assume_firings(&mut self) -> Result<()> {
        for (index, plan) in self.stage.triggers.iter().enumerate() {
            let site = self.site_of(Piece::Trigger(index));
            for (action, site) in site.key("actions").items(&plan.actions) {
                match action {
                    // What its sensor names may come later, and it is tried again with the actions.
                    Action::Stage(Change::Add(piece @ Piece::Trigger(_))) => {
                        self.now.pieces.insert(*piece, 1);
                    }
                    Action::Spawn(_) | Action::Stage(Change::Add(_)) => self.act(action, site)?,
                    Action::Combat(Tactic::SetWeapon(group, Some(_))) => {
                        self.now.casts[*group].is_armed = true;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Keeps those of some triggers whose actions could not be done now, and gives the first's fault.
    pub(super) fn try_triggers(&mut self, doubtful: &mut Vec<usize>) -> Result<()> {
        let mut first_fault = Ok(());
        doubtful.retain(|&index| {
            let (before, site) = (self.now.clone(), self.site_of(Piece::Trigger(index)));
            let mut actions = site.key("actions").items(&self.stage.triggers[index].actions);
            let tried = actions.try_for_each(|(action, site)| self.act(action, site));
            let fails = tried.is_err();
            self.now = before;
            first_fault = std::mem::replace(&mut first_fault, Ok(())).and(tried);
            fails
        });
        first_fault
    }
}
