//! The `[[policies]]` tables: neural networks that take over groups of pawns.

use std::path::PathBuf;

use serde::Deserialize;

use super::group::Group;
use crate::formats::quoted;
use crate::scenario::read::{Context, Location, in_folder};
use crate::{ControllerId, Policy, Result};

/// A neural network that chooses the actions of some `ai` pawns. It has either `team` or `groups`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Policy"))]
#[serde(deny_unknown_fields)]
pub(crate) struct PolicyTable {
    /// The path of a safetensors file, relative to the scenario.
    file: PathBuf,
    /// Gives it to every group of this team that has the `ai` or the `policy` controller.
    team: Option<u8>,
    /// Gives it to the groups of these names.
    groups: Option<Vec<String>>,
}

/// What the world knows the policy of a table by.
pub(crate) fn policy_name(index: usize) -> String {
    format!("policies.{index}")
}

impl PolicyTable {
    /// Gives its groups the `policy` controller.
    pub fn compile(
        &self,
        index: usize,
        groups: &mut [Group],
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<Policy> {
        let kind = context.controller("policy", loc)?;
        let is_fit = |group: &Group| {
            group.template.controller.is_some_and(|it| it == kind || it == ControllerId::AI)
        };
        let chosen: Vec<_> = match (self.team, &self.groups) {
            (Some(_), None) => {
                let team = loc.key("team").team(self.team)?;
                let is_chosen =
                    |&index: &usize| groups[index].template.team == team && is_fit(&groups[index]);
                (0..groups.len()).filter(is_chosen).map(|index| (index, loc.key("team"))).collect()
            }
            (None, Some(names)) => {
                let found = loc
                    .key("groups")
                    .items(names)
                    .map(|(name, loc)| Ok((context.names.groups.find(name, loc)?, loc)));
                found.collect::<Result<_>>()?
            }
            _ => return Err(loc.fault("expected exactly one of `team` and `groups`")),
        };
        if chosen.is_empty() {
            return Err(loc.fault("it has no group with the `ai` controller"));
        }
        for (chosen, loc) in chosen {
            let group = &mut groups[chosen];
            let problem = match group.policy.replace(index) {
                Some(_) => "has a policy already",
                None if !is_fit(group) => "needs the `ai` controller",
                None => {
                    group.template.controller = Some(kind);
                    continue;
                }
            };
            return Err(loc.fault(format_args!("the group {} {problem}", quoted(&group.name))));
        }
        match context.saved_world {
            Some(world) => world
                .policy(&policy_name(index))
                .cloned()
                .ok_or_else(|| loc.fault("it is not in the save")),
            None => loc.key("file").blame(Policy::load(in_folder(context.folder, &self.file))),
        }
    }
}
