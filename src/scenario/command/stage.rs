//! The keys of a command that change the stage.

use serde::Deserialize;

use super::{Action, CommandTable, Reading, read};
use crate::model::animation::CHANNELS;
use crate::model::{Agent, Result};
use crate::scenario::scene::Setting;
use crate::scenario::site::{Names, Site};
use crate::scenario::stage::{Change, Piece, Switch, check_agent};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
pub(super) struct AgentTable {
    /// The group's name.
    group: String,
    /// The agent's name. Without it they are left with none.
    to: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
pub(super) struct PlayTable {
    /// The group's name.
    group: String,
    /// One of the clips of its agent.
    clip: String,
    /// From 1, the default, to 4.
    channel: Option<u32>,
    /// How much it covers what is below it, from 0 to 1. The default is 1.
    alpha: Option<f32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
pub(super) struct InputTable {
    /// The group's name.
    group: String,
    /// One of the inputs of its agent.
    input: String,
    /// Whether it is set.
    to: bool,
}

impl CommandTable {
    pub(super) fn read_changes(&self, setting: &Setting<'_>, site: Site<'_>) -> [Reading; 20] {
        let names = setting.names;
        let group = |name, site: Site<'_>| names.groups.find(name, site.key("group"));
        let named = |key, name: &Option<String>, known: &Names<'_>, make: fn(usize) -> Change| {
            change(site, key, name, |name, site| known.find(name, site).map(make))
        };
        let switch = |key, name: &Option<String>, switch| {
            change(site, key, name, |name, site| {
                Ok(Change::Switch(names.platforms.find(name, site)?, switch))
            })
        };
        use {
            Change::{Add, Remove},
            Piece::*,
        };
        [
            named("add_solids", &self.add_solids, &names.solids, |set| Add(Solids(set))),
            named("remove_solids", &self.remove_solids, &names.solids, |set| Remove(Solids(set))),
            named("add_platforms", &self.add_platforms, &names.platforms, |set| {
                Add(Platforms(set))
            }),
            named("remove_platforms", &self.remove_platforms, &names.platforms, |set| {
                Remove(Platforms(set))
            }),
            named("add_vines", &self.add_vines, &names.vines, |set| Add(Vines(set))),
            named("remove_vines", &self.remove_vines, &names.vines, |set| Remove(Vines(set))),
            named("add_trigger", &self.add_trigger, &names.triggers, |one| Add(Trigger(one))),
            named("remove_trigger", &self.remove_trigger, &names.triggers, |one| {
                Remove(Trigger(one))
            }),
            switch("activate", &self.activate, Switch::Active(true)),
            switch("deactivate", &self.deactivate, Switch::Active(false)),
            switch("freeze", &self.freeze, Switch::Frozen(true)),
            switch("release", &self.release, Switch::Frozen(false)),
            switch("toggle", &self.toggle, Switch::Toggle),
            change(site, "fire", &self.fire, |name, own| {
                let by = self.by.as_ref().map(|name| names.groups.find(name, site.key("by")));
                Ok(Change::Fire(names.triggers.find(name, own)?, by.transpose()?))
            }),
            change(site, "set_nodes", &self.set_nodes, |table, site| {
                let index = names.nodes.find(&table.name, site.key("name"))?;
                Ok(Change::SetNodes(index, Box::new(table.compile(setting, site)?)))
            }),
            change(site, "replace_script", &self.replace_script, |table, site| {
                let index = names.scripts.find(&table.name, site.key("name"))?;
                Ok(Change::ReplaceScript(index, table.compile(setting, site)?))
            }),
            change(site, "reload_agent", &self.reload_agent, |agent: &Agent, site| {
                let index = names.agents.find(&agent.name, site.key("name"))?;
                check_agent(agent, site).map(|()| Change::ReloadAgent(index, agent.clone().into()))
            }),
            change(site, "set_agent", &self.set_agent, |table, site| {
                let agent = table.to.as_ref().map(|name| names.agents.find(name, site.key("to")));
                Ok(Change::SetAgent(group(&table.group, site)?, agent.transpose()?))
            }),
            change(site, "play", &self.play, |table, site| {
                let channel =
                    site.key("channel").whole(table.channel.unwrap_or(1), 1..=CHANNELS.into())?;
                Ok(Change::Play {
                    group: group(&table.group, site)?,
                    clip: table.clip.clone(),
                    channel: channel as u8,
                    alpha: site.key("alpha").number(table.alpha.unwrap_or(1.0), 0.0..=1.0)?,
                })
            }),
            change(site, "set_input", &self.set_input, |table, site| {
                let (input, is_set) = (table.input.clone(), table.to);
                Ok(Change::SetInput { group: group(&table.group, site)?, input, is_set })
            }),
        ]
    }
}

fn change<'a, T>(
    site: Site<'_>,
    key: &'static str,
    value: &'a Option<T>,
    compile: impl FnOnce(&'a T, Site<'_>) -> Result<Change>,
) -> Reading {
    read(site, key, value, |value, site| compile(value, site).map(Action::Stage))
}
