//! The part of a rehearsal that follows the stage, and which scripts and agents the groups have.

use super::Rehearsal;
use crate::formats::quoted;
use crate::model::limits::{ENTITIES, NODES};
use crate::model::{Agent, ControllerId, Error, PlatformKind, Result};
use crate::scenario::members::Party;
use crate::scenario::site::Site;
use crate::scenario::stage::{Change, Piece, Switch, Written};
use crate::script::NameKind;

/// What a world holds.
const SOLIDS: u64 = 1 << 20;
const VINES: u64 = 1 << 16;
/// The orders of the `scripted` controller that a script's `behave` can give.
const BEHAVIOURS: [&str; 7] = ["walk", "run", "crouch", "jump", "fly", "use", "halt"];

impl<'a> Rehearsal<'a> {
    pub(super) fn change(&mut self, change: &'a Change, site: Site<'a>) -> Result<()> {
        let stage = self.stage;
        // The table has one key beside `tick` and `by`.
        let own = site
            .entry(site.node.keys().find(|key| !["tick", "by"].contains(key)).unwrap_or_default());
        match *change {
            Change::Add(Piece::Platforms(set)) if stage.platforms[set].vines().is_some() => {
                return Err(own.fault("those platforms come as their vines stop growing"));
            }
            Change::Add(piece) => self.add(piece, own)?,
            Change::Remove(piece) => {
                self.count_of(piece, own)?;
                if !matches!(piece, Piece::Platforms(set) if stage.platforms[set].vines().is_some())
                {
                    self.now.pieces.remove(&piece);
                }
            }
            Change::Switch(set, switch) => {
                self.count_of(Piece::Platforms(set), own)?;
                let freezes = stage.platforms[set].template.kind == PlatformKind::Freezing;
                if freezes && matches!(switch, Switch::Active(_)) {
                    return Err(own.fault("`freezing` platforms take `freeze` and `release`"));
                }
            }
            Change::Fire(trigger, by) => {
                self.count_of(Piece::Trigger(trigger), own)?;
                by.map(|group| self.present(group, site.key("by"))).transpose()?;
            }
            Change::SetNodes(index, ref nodes) => {
                self.now.nodes[index] = nodes.party();
                self.count_followers(own)?;
            }
            Change::ReplaceScript(index, ref script) => {
                self.now.scripts[index] = Written { script, site: own, ..self.now.scripts[index] };
                (0..self.groups.len()).try_for_each(|group| self.check_script(group))?;
            }
            Change::ReloadAgent(index, ref agent) => {
                self.now.agents[index] = agent;
                (0..self.groups.len()).try_for_each(|group| self.check_script(group))?;
            }
            Change::SetAgent(group, agent) => {
                self.pawns(group, own.key("group"))?;
                self.now.casts[group].agent = agent;
                self.check_script(group)?;
            }
            Change::Play { group, ref clip, .. } => {
                let clips = &self.agent(group, own.key("group"))?.clips;
                if !clips.contains_key(clip) {
                    let known = clips.keys().map(String::as_str);
                    return Err(own.key("clip").fault(Error::unknown("clip", clip, known)));
                }
            }
            Change::SetInput { group, ref input, .. } => {
                let inputs = &self.agent(group, own.key("group"))?.inputs;
                if !inputs.contains_key(input) {
                    let known = inputs.keys().map(String::as_str);
                    return Err(own.key("input").fault(Error::unknown("input", input, known)));
                }
            }
        }
        Ok(())
    }

    /// The place of a piece's own table.
    pub(super) fn site_of(&self, piece: Piece) -> Site<'a> {
        let (key, index) = match piece {
            Piece::Solids(set) => ("solids", set),
            Piece::Platforms(set) => ("platforms", set),
            Piece::Vines(set) => ("vines", set),
            Piece::Trigger(trigger) => ("triggers", trigger),
        };
        self.root.key(key).item(index)
    }

    pub(super) fn add(&mut self, piece: Piece, site: Site<'_>) -> Result<()> {
        let stage = self.stage;
        let (count, total, what, limit) = match piece {
            Piece::Solids(set) => (stage.solids[set].count(), 0, "the number of solids", SOLIDS),
            Piece::Vines(set) => (stage.vines[set].count(), 1, "the number of vines", VINES),
            Piece::Platforms(set) => {
                (stage.platforms[set].count(), 2, "the number of platforms", ENTITIES as u64)
            }
            Piece::Trigger(index) => {
                let (plan, own) = (&stage.triggers[index], self.site_of(piece));
                plan.post.map(|party| self.check_post(party, own.key("on"))).transpose()?;
                plan.only_group
                    .map(|group| self.present(group, own.key("only_unit")))
                    .transpose()?;
                self.now.pieces.insert(piece, 1);
                return Ok(());
            }
        };
        self.now.added[total] += u64::from(count);
        site.at_most(what, self.now.added[total], limit)?;
        *self.now.pieces.entry(piece).or_default() += u64::from(count);
        for (index, set) in stage.platforms.iter().enumerate() {
            if set.vines().map(Piece::Vines) == Some(piece) {
                *self.now.pieces.entry(Piece::Platforms(index)).or_default() += u64::from(count);
            }
        }
        self.count_followers(site)
    }

    /// Refuses a piece that is not there.
    pub(super) fn count_of(&self, piece: Piece, site: Site<'_>) -> Result<u64> {
        self.now.pieces.get(&piece).copied().ok_or_else(|| {
            let name = self.site_of(piece).key("name").node.as_str().unwrap_or_default();
            site.fault(format_args!("{} is not on the stage at that tick", quoted(name)))
        })
    }

    /// A sensor or a rider needs something that is sure to be there.
    pub(super) fn check_post(&self, party: Party, site: Site<'_>) -> Result<()> {
        match party {
            Party::Group(group) => self.present(group, site).map(drop),
            Party::Platforms(set)
                if self.is_setting_up && self.stage.platforms[set].vines().is_some() =>
            {
                Err(site.fault("those platforms come only once their vines have grown"))
            }
            Party::Platforms(set) => self.count_of(Piece::Platforms(set), site).map(drop),
            Party::Missiles(_) => Ok(()),
        }
    }

    pub(super) fn size_of(&self, party: Party) -> u64 {
        match party {
            Party::Group(group) => self.now.casts[group].count,
            Party::Platforms(set) => {
                self.now.pieces.get(&Piece::Platforms(set)).copied().unwrap_or(0)
            }
            Party::Missiles(_) => 0,
        }
    }

    pub(super) fn count_nodes(&self, site: Site<'_>) -> Result<()> {
        let most = self.now.nodes.iter().flatten().map(|&party| self.size_of(party)).max();
        site.at_most("the number of nodes of one name", most.unwrap_or(0), NODES as u64)
    }

    /// Checks the names in a group's script that only its agent and its controller give a meaning.
    pub(super) fn check_script(&self, group: usize) -> Result<()> {
        let cast = &self.now.casts[group];
        let Some(script) = cast.script.map(|script| self.now.scripts[script]) else {
            return Ok(());
        };
        if cast.controllers == [Some(ControllerId::SCRIPTED)] {
            script.check_names(NameKind::Behaviour, BEHAVIOURS)?;
        }
        let clips = cast.agent.map(|agent| self.now.agents[agent].clips.keys().map(String::as_str));
        clips.map_or(Ok(()), |clips| script.check_names(NameKind::Clip, clips))
    }

    fn agent(&self, group: usize, site: Site<'_>) -> Result<&'a Agent> {
        let agent = self.pawns(group, site)?.agent.map(|agent| self.now.agents[agent]);
        agent.ok_or_else(|| self.lack(group, "agent", site))
    }
}
