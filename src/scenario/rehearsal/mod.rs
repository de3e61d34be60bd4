//! Going through a scene's spawns and commands beforehand, so that none fails in mid-run.
//!
//! It follows how many units each group will have, and under which controllers. Orders are tried
//! on a stand-in, so that what a controller takes is written down in the controller alone.

mod stage;
mod triggers;

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec3;

use super::command::{Action, Tactic, TimedCommand};
use super::group::{Group, Layout};
use super::lod::Observers;
use super::members::Party;
use super::order::GroupOrder;
use super::site::Site;
use super::stage::{Piece, Stage, Written};
use crate::formats::quoted;
use crate::model::limits::{ENTITIES, OBSERVERS};
use crate::model::{Agent, ControllerId, Error, Order, Result, Unit};
use crate::script::Script;
use crate::world::World;

/// The most points that one order draws for a group, which take a gigabyte.
const DRAWN_POINTS: u64 = 1 << 27;
/// These refuse an order whatever has happened before. A host's controller may not.
const BUILT_IN: [&str; 4] = ["player", "ai", "remote", "scripted"];

pub(super) struct Rehearsal<'a> {
    /// An empty world with the scene's controllers, and none of its weapons.
    world: World,
    groups: &'a [Group],
    stage: &'a Stage,
    /// The top of the file, and each group's table.
    root: Site<'a>,
    sites: Vec<Site<'a>>,
    is_setting_up: bool,
    now: Moment<'a>,
}

/// What the scene has at some tick.
#[derive(Clone, Default)]
struct Moment<'a> {
    casts: Vec<Cast>,
    observers: Observers,
    /// The units of every spawn so far.
    spawned: u64,
    /// Likewise the solids, the vines and the platforms.
    added: [u64; 3],
    /// What is on the stage, and how many of each.
    pieces: BTreeMap<Piece, u64>,
    /// What each name of nodes follows.
    nodes: Vec<Option<Party>>,
    scripts: Vec<Written<'a>>,
    agents: Vec<&'a Agent>,
}

/// What a group has at some tick.
#[derive(Clone, Default)]
struct Cast {
    count: u64,
    /// It is empty before a spawn and after a removal. A count of 0 does not make it so.
    controllers: Vec<Option<ControllerId>>,
    script: Option<usize>,
    agent: Option<usize>,
    is_armed: bool,
}

impl<'a> Rehearsal<'a> {
    pub fn new(
        mut world: World,
        groups: &'a [Group],
        stage: &'a Stage,
        folder: &'a Path,
        root: Site<'a>,
    ) -> Result<Self> {
        // A stand-in never runs, so it needs only the scripts' names.
        for script in &stage.scripts {
            world.add_script(Script::compile(script.name(), "end")?)?;
        }
        let sites = root.key("units").items(groups).map(|(_, site)| site).collect();
        let scripts = root.key("scripts").items(&stage.scripts);
        let now = Moment {
            casts: vec![Cast::default(); groups.len()],
            nodes: stage.nodes.iter().map(|nodes| nodes.party()).collect(),
            scripts: scripts.map(|(script, site)| Written { script, folder, site }).collect(),
            agents: stage.agents.iter().collect(),
            ..Moment::default()
        };
        Ok(Self { world, groups, stage, root, sites, is_setting_up: true, now })
    }

    pub fn run(
        mut self,
        first_groups: &[usize],
        observers: &Observers,
        commands: &'a [(TimedCommand, Site<'a>)],
    ) -> Result<()> {
        let (scenery, triggers) = self.stage.first_pieces();
        scenery.iter().try_for_each(|&piece| self.add(piece, self.site_of(piece).key("count")))?;
        for &group in first_groups {
            let key = if self.groups[group].mirror().is_some() { "mirror" } else { "place" };
            self.spawn(group, self.sites[group].key(key))?;
            self.count_units()?;
        }
        triggers.iter().try_for_each(|&piece| self.add(piece, self.site_of(piece)))?;
        for &group in first_groups {
            self.first_orders(group, self.now.casts[group].count)?;
        }
        self.observe(observers, self.root.key("observers"))?;
        self.is_setting_up = false;

        // A trigger passes if there is any time at which its actions could be done.
        self.assume_firings()?;
        let acts = |&index: &usize| !self.stage.triggers[index].actions.is_empty();
        let mut doubtful: Vec<_> = (0..self.stage.triggers.len()).filter(acts).collect();
        let mut verdict = self.try_triggers(&mut doubtful);
        for (command, site) in commands {
            self.act(&command.action, *site)?;
            verdict = self.try_triggers(&mut doubtful);
        }
        verdict.and_then(|()| self.count_units())
    }

    fn count_units(&self) -> Result<()> {
        self.root.key("units").at_most(
            "the number of units in all",
            self.now.spawned,
            ENTITIES as u64,
        )
    }

    /// Gives how many units it adds.
    fn spawn(&mut self, group: usize, site: Site<'_>) -> Result<u64> {
        let &Group { ref layout, ref template, script, agent, .. } = &self.groups[group];
        let count = match layout {
            Layout::Place(_, count) => u64::from(*count),
            Layout::Decks(set, count) => {
                self.check_post(Party::Platforms(*set), site).map(|()| u64::from(*count))?
            }
            Layout::Mirror(mirror) => self.present(mirror.source, site)?.count,
        };
        let cast = &mut self.now.casts[group];
        // Beyond the limit the scene is refused anyway, and mirrors of mirrors could overflow.
        cast.count = (cast.count + count).min(ENTITIES as u64);
        if !cast.controllers.contains(&template.controller) {
            cast.controllers.push(template.controller);
        }
        (cast.script, cast.agent) = (script, agent);
        cast.is_armed |= template.weapon.is_some();
        self.now.spawned += count;
        self.check_script(group)?;
        self.count_followers(site).map(|()| count)
    }

    /// Tries the orders that `count` new units of a group are given.
    fn first_orders(&mut self, group: usize, count: u64) -> Result<()> {
        let (index, group, site) = (group, &self.groups[group], self.sites[group]);
        let orders = || site.key("orders").items(&group.orders);
        orders().try_for_each(|(order, site)| self.check_needs(order, count, site))?;
        if let Some(script) = group.script {
            let pawn = self.world.spawn(Unit { weapon: None, ..group.template })?;
            let order = Order::script(self.stage.scripts[script].name());
            site.key("script").blame(self.world.order(pawn, &order))?;
            self.world.remove_unit(pawn)?;
        }
        self.try_orders(group, group.template.controller, orders())?;
        group.orders.iter().try_for_each(|order| self.note_script(index, order))
    }

    fn note_script(&mut self, group: usize, order: &GroupOrder) -> Result<()> {
        let cast = &mut self.now.casts[group];
        cast.script = order.script.or(cast.script);
        self.check_script(group)
    }

    fn observe(&mut self, observers: &Observers, site: Site<'_>) -> Result<()> {
        self.now.observers = observers.clone();
        self.count_followers(site)
    }

    fn act(&mut self, action: &'a Action, site: Site<'a>) -> Result<()> {
        match *action {
            Action::Spawn(group) => {
                let count = self.spawn(group, site.key("spawn"))?;
                self.first_orders(group, count)?;
            }
            Action::Remove(group) => self.now.casts[group] = Cast::default(),
            Action::SetController(group, controller) => {
                let site = site.key("set_controller").key("group");
                self.present(group, site)?;
                if self.groups[group].template.body.is_none() {
                    return Err(site.fault("a controller needs a group with a `body`"));
                }
                self.now.casts[group].controllers = vec![controller];
                self.now.casts[group].script = None;
            }
            Action::Order(group, ref order) => {
                let site = site.key("order");
                let cast = self.pawns(group, site.key("group"))?.clone();
                self.check_needs(order, cast.count, site.key("to"))?;
                let built_in = BUILT_IN.map(|name| self.world.controller(name).ok());
                for &controller in cast.controllers.iter().filter(|kind| built_in.contains(kind)) {
                    self.try_orders(&self.groups[group], controller, [(order, site.key("to"))])?;
                }
                self.note_script(group, order)?;
            }
            Action::Board(group, set) => {
                let site = site.key("move");
                if self.groups[group].template.body.is_none() {
                    return Err(site.key("group").fault("only a group with a `body` can ride"));
                }
                self.count_of(Piece::Platforms(set), site.key("to"))?;
            }
            Action::Stage(ref change) => self.change(change, site)?,
            Action::Combat(Tactic::SetTeam(group, _)) => {
                self.present(group, site.key("set_team").key("group"))?;
            }
            Action::Combat(Tactic::SetHealth(group, _)) => {
                self.present(group, site.key("set_health").key("group"))?;
            }
            Action::Combat(Tactic::SetWeapon(group, weapon)) => {
                self.present(group, site.key("set_weapon").key("group"))?;
                self.now.casts[group].is_armed = weapon.is_some();
            }
            Action::Combat(Tactic::Attack(group, targets)) => {
                let site = site.key("attack");
                if !self.present(group, site.key("group"))?.is_armed {
                    return Err(self.lack(group, "weapon", site.key("group")));
                }
                targets.map(|targets| self.present(targets, site.key("target"))).transpose()?;
            }
            Action::Wake(group) => _ = self.pawns(group, site.key("wake"))?,
            Action::SetObservers(ref observers) => {
                self.observe(observers, site.key("set_observers"))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn present(&self, group: usize, site: Site<'_>) -> Result<&Cast> {
        let cast = &self.now.casts[group];
        if cast.controllers.is_empty() { Err(self.lack(group, "units", site)) } else { Ok(cast) }
    }

    fn pawns(&self, group: usize, site: Site<'_>) -> Result<&Cast> {
        let cast = self.present(group, site)?;
        if cast.controllers == [None] {
            Err(self.lack(group, "controller", site))
        } else {
            Ok(cast)
        }
    }

    fn lack(&self, group: usize, what: &str, site: Site<'_>) -> Error {
        let name = quoted(&self.groups[group].name);
        site.fault(format_args!("the group {name} has no {what} at that tick"))
    }

    fn count_followers(&self, site: Site<'_>) -> Result<()> {
        let Observers { points, parties } = &self.now.observers;
        let followed: u64 = parties.iter().map(|&party| self.size_of(party)).sum();
        site.at_most("the number of observers", followed + points.len() as u64, OBSERVERS as u64)?;
        self.count_nodes(site)
    }

    fn check_needs(&self, order: &GroupOrder, pawns: u64, site: Site<'_>) -> Result<()> {
        order.about.map(|group| self.present(group, site)).transpose()?;
        let points = pawns * order.own_points() as u64;
        site.at_most("the number of points drawn for the group", points, DRAWN_POINTS)
    }

    fn try_orders<'s>(
        &mut self,
        group: &Group,
        controller: Option<ControllerId>,
        orders: impl IntoIterator<Item = (&'s GroupOrder, Site<'s>)>,
    ) -> Result<()> {
        let world = &mut self.world;
        let pawn = world.spawn(Unit { controller, weapon: None, ..group.template })?;
        let subject = world.spawn(Unit::at(Vec3::X))?;
        let mut chance = group.chance("rehearsal", 0, world);
        for (order, site) in orders {
            site.blame(order.give(
                ([(pawn, 0)].into_iter(), 1),
                &[subject],
                &group.footprint,
                &mut chance,
                world,
            ))?;
        }
        world.remove_units(&[pawn, subject])
    }
}
