//! Going through a scene's spawns and commands beforehand, so that none fails in mid-run.
//!
//! It follows how many units each group will have, and under which controllers. Orders are tried
//! on a stand-in, so that what a controller takes is written down in the controller alone.

use glam::Vec3;

use super::command::{Action, TimedCommand};
use super::group::{Group, Layout};
use super::lod::Observers;
use super::order::GroupOrder;
use super::site::Site;
use crate::formats::quoted;
use crate::model::limits::{ENTITIES, OBSERVERS};
use crate::model::{ControllerId, Error, Result, Unit};
use crate::world::World;

/// The most points that one order draws for a group, which take a gigabyte.
const DRAWN_POINTS: u64 = 1 << 27;
/// These refuse an order whatever has happened before. A host's controller may not.
const BUILT_IN: [&str; 3] = ["player", "ai", "remote"];

pub(super) struct Rehearsal<'a> {
    /// An empty world with the scene's controllers.
    stage: World,
    groups: &'a [Group],
    /// The top of the file, and each group's table.
    root: Site<'a>,
    sites: Vec<Site<'a>>,
    casts: Vec<Cast>,
    observers: Observers,
    /// The units of every spawn so far.
    spawned: u64,
}

/// What a group has at some tick.
#[derive(Clone, Default)]
struct Cast {
    count: u64,
    /// It is empty before a spawn and after a removal. A count of 0 does not make it so.
    controllers: Vec<Option<ControllerId>>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(stage: World, groups: &'a [Group], root: Site<'a>) -> Self {
        let sites = root.key("units").items(groups).map(|(_, site)| site).collect();
        let casts = vec![Cast::default(); groups.len()];
        Self { stage, groups, root, sites, casts, observers: Observers::default(), spawned: 0 }
    }

    pub fn run(
        mut self,
        first_groups: &[usize],
        observers: &Observers,
        commands: &[(TimedCommand, Site<'_>)],
    ) -> Result<()> {
        for &group in first_groups {
            self.spawn(group, self.sites[group].key("mirror"))?;
        }
        for &group in first_groups {
            self.first_orders(group, self.casts[group].count)?;
        }
        self.observe(observers, self.root.key("observers"))?;
        commands.iter().try_for_each(|(command, site)| self.act(&command.action, *site))?;
        self.root.key("units").at_most("the number of units in all", self.spawned, ENTITIES as u64)
    }

    /// Gives how many units it adds.
    fn spawn(&mut self, group: usize, site: Site<'_>) -> Result<u64> {
        let Group { layout, template, .. } = &self.groups[group];
        let count = match layout {
            Layout::Place(_, count) => u64::from(*count),
            Layout::Mirror(mirror) => self.present(mirror.source, site)?.count,
        };
        let cast = &mut self.casts[group];
        // Beyond the limit the scene is refused anyway, and mirrors of mirrors could overflow.
        cast.count = (cast.count + count).min(ENTITIES as u64);
        if !cast.controllers.contains(&template.controller) {
            cast.controllers.push(template.controller);
        }
        self.spawned += count;
        self.count_observers(site).map(|()| count)
    }

    /// Tries the orders that `count` new units of a group are given.
    fn first_orders(&mut self, group: usize, count: u64) -> Result<()> {
        let (group, site) = (&self.groups[group], self.sites[group]);
        let orders = || site.key("orders").items(&group.orders);
        orders().try_for_each(|(order, site)| self.check_needs(order, count, site))?;
        self.try_orders(group, group.template.controller, orders())
    }

    fn observe(&mut self, observers: &Observers, site: Site<'_>) -> Result<()> {
        self.observers = observers.clone();
        self.count_observers(site)
    }

    fn act(&mut self, action: &Action, site: Site<'_>) -> Result<()> {
        match *action {
            Action::Spawn(group) => {
                let count = self.spawn(group, site.key("spawn"))?;
                self.first_orders(group, count)?;
            }
            Action::Remove(group) => self.casts[group] = Cast::default(),
            Action::SetController(group, controller) => {
                let site = site.key("set_controller").key("group");
                self.present(group, site)?;
                if self.groups[group].template.body.is_none() {
                    return Err(site.fault("a controller needs a group with a `body`"));
                }
                self.casts[group].controllers = vec![controller];
            }
            Action::Order(group, ref order) => {
                let site = site.key("order");
                let cast = self.pawns(group, site.key("group"))?.clone();
                self.check_needs(order, cast.count, site.key("to"))?;
                let built_in = BUILT_IN.map(|name| self.stage.controller(name).ok());
                for &controller in cast.controllers.iter().filter(|kind| built_in.contains(kind)) {
                    self.try_orders(&self.groups[group], controller, [(order, site.key("to"))])?;
                }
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
        let cast = &self.casts[group];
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

    fn count_observers(&self, site: Site<'_>) -> Result<()> {
        let Observers { points, groups } = &self.observers;
        let units: u64 = groups.iter().map(|&group| self.casts[group].count).sum();
        site.at_most("the number of observers", units + points.len() as u64, OBSERVERS as u64)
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
        let stage = &mut self.stage;
        let pawn = stage.spawn(Unit { controller, ..group.template })?;
        let subject = stage.spawn(Unit::at(Vec3::X))?;
        let mut chance = group.chance("rehearsal", 0, stage);
        for (order, site) in orders {
            site.blame(order.give(&[pawn], &[subject], &group.footprint, &mut chance, stage))?;
        }
        stage.remove_units(&[pawn, subject])
    }
}
