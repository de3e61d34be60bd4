//! What commands and triggers do with the other tables, which changes how those are read.

use std::collections::BTreeSet;

use crate::scenario::commands::Step;
use crate::scenario::read::{SceneryIndex, Selector};
use crate::scenario::units::Observers;

#[derive(Default)]
pub(crate) struct Usage {
    pub spawned: BTreeSet<usize>,
    pub launched: BTreeSet<usize>,
    pub added: BTreeSet<SceneryIndex>,
    pub observing: BTreeSet<Selector>,
    /// What commands retarget, aim at or remove.
    pub watched: BTreeSet<Selector>,
}

impl Usage {
    pub fn of<'a>(observers: &Observers, steps: impl Iterator<Item = &'a Step>) -> Self {
        let mut usage = Self::default();
        usage.observing.extend(&*observers.selectors);
        for step in steps {
            match step {
                Step::Spawn(group) => usage.spawned.extend([group]),
                Step::Launch(index) | Step::LaunchAtCause(index) => usage.launched.extend([index]),
                Step::AddScenery(scenery) => usage.added.extend([scenery]),
                Step::SetObservers(observers) => usage.observing.extend(&*observers.selectors),
                Step::Retarget(launcher, aim) => {
                    usage
                        .watched
                        .extend(aim.selector().into_iter().chain([Selector::Missiles(*launcher)]));
                }
                Step::RemoveMissiles(launcher) => {
                    usage.watched.extend([Selector::Missiles(*launcher)])
                }
                _ => {}
            }
        }
        usage
    }
}
