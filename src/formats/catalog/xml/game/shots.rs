//! Following a weapon's tree of effects, for one kind of target, down to the blows that it deals.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::effect::{Anchor, Damage, Effect, Effects, Kind, Link, Missile, Persistent, Search};
use super::filter::{Case, Filter, ONCE_EACH};
use super::notes::Notes;
use super::store::{Entry, Read};
use crate::model::SplashOrigin;

/// The most effects inside one another, and the most that one attack sets off.
const DEPTH: usize = 64;
const VISITS: usize = 10_000;

/// One blow, with all that comes of it. One that has no `damage` only strikes others than the target.
#[derive(Clone, Default)]
pub(super) struct Shot<'a> {
    /// From the weapon's damage point.
    pub seconds: f32,
    pub damage: Option<Rc<Damage<'a>>>,
    pub blast: Option<Blast<'a>>,
    pub chain: Vec<Hop<'a>>,
    /// The effect that launches its missile, unless it strikes at once.
    pub launch: Option<Rc<Effect<'a>>>,
    /// The validators that decide whether it happens, and whose verdicts are not known.
    conditions: BTreeSet<String>,
    /// Whether it spares a unit that the same attack has struck already.
    is_once_each: bool,
}

#[derive(Clone)]
pub(super) struct Blast<'a> {
    pub damage: Rc<Damage<'a>>,
    /// Each radius, with the share of the damage.
    pub rings: Vec<[f32; 2]>,
    pub filter: Filter,
    pub origin: SplashOrigin,
    pub line: [[f32; 2]; 2],
    pub arc: f32,
}

/// A link of a chain.
#[derive(Clone)]
pub(super) struct Hop<'a> {
    pub range: f32,
    pub damage: Rc<Damage<'a>>,
    pub launch: Option<Rc<Effect<'a>>>,
}

/// Where an effect happens.
#[derive(Clone, Copy, Default)]
struct Spot {
    is_at_launcher: bool,
    /// That of a point of a line of blasts.
    offset: Option<[f32; 2]>,
    is_in_flight: bool,
    /// Whether its target is a unit that another effect would have made.
    is_at_spawn: bool,
}

impl Spot {
    fn names_launcher(self, anchor: Anchor) -> bool {
        anchor == Anchor::Caster || (anchor == Anchor::Source && !self.is_in_flight)
    }
}

/// What the game shows of a weapon. It settles what validators leave open.
#[derive(Clone, Default)]
pub(super) struct Display {
    pub effect: String,
    pub count: Option<usize>,
}

pub(super) struct Walk<'w, 'a> {
    weapon: &'a Entry<'a>,
    effects: &'w Effects<'a>,
    case: Case,
    display: &'w Display,
    pub notes: &'w mut Notes,
    pub self_destructs: bool,
    /// The seconds between the blows of an attack that goes on for as long as it has a target.
    pub pulse: Option<f32>,
    path: Vec<&'a str>,
    visits: usize,
}

type Shots<'a> = Vec<Shot<'a>>;

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(
        weapon: &'a Entry<'a>,
        effects: &'w Effects<'a>,
        case: Case,
        display: &'w Display,
        notes: &'w mut Notes,
    ) -> Self {
        Self {
            weapon,
            effects,
            case,
            display,
            notes,
            self_destructs: false,
            pulse: None,
            path: Vec::new(),
            visits: 0,
        }
    }

    /// Each of them has its damage.
    pub fn attack(&mut self, root: &Link<'a>) -> Read<Shots<'a>> {
        let shots = self.follow(root, Spot::default())?;
        let shots = self.settle(shots);
        for name in shots.iter().flat_map(|shot| &shot.conditions) {
            self.notes.add("validators, taken to pass", name);
        }
        Ok(shots)
    }

    fn follow(&mut self, link: &Link<'a>, spot: Spot) -> Read<Shots<'a>> {
        self.effects.store.spend(1, self.weapon)?;
        self.visits += 1;
        if self.path.len() == DEPTH || self.visits > VISITS {
            let limits = format_args!("over {VISITS} effects, or over {DEPTH} inside one another");
            return Err(self.weapon.fault(format_args!("an attack sets off {limits}")));
        }
        let Some(effect) = self.effects.linked(link)? else { return Ok(Vec::new()) };
        let entry = effect.entry;
        self.effects.store.spend(effect.validators.len(), entry)?;
        if self.path.contains(&entry.id) {
            self.notes.add("repeats of effects that set themselves off", entry.id);
            return Ok(Vec::new());
        }
        if effect.validators.iter().any(|name| self.case.verdict(name) == Some(false)) {
            return Ok(Vec::new());
        }
        self.notes.extend(&effect.notes);
        self.path.push(entry.id);
        let mut shots = match &effect.kind {
            Kind::Damage { damage, kills, search } => self.damage(damage, *kills, search, spot),
            Kind::Missile(missile) => self.missile(&effect, missile, spot)?,
            Kind::Persistent(persistent) => self.persistent(entry.id, persistent, spot)?,
            Kind::Set { effects, most } => self.set(effects, *most, spot)?,
            Kind::Search(search) => self.search(entry.id, search, spot)?,
            Kind::Switch(cases) => self.switch(cases, spot)?,
            Kind::Spawn(effect) => self.follow(effect, Spot { is_at_spawn: true, ..spot })?,
            Kind::Other => Vec::new(),
        };
        self.path.pop();
        self.effects.store.spend(shots.len() * (1 + effect.validators.len()), entry)?;
        for shot in &mut shots {
            let open = effect.validators.iter().filter(|name| self.case.verdict(name).is_none());
            shot.conditions.extend(open.cloned());
            shot.is_once_each |= effect.validators.iter().any(|name| name == ONCE_EACH);
        }
        Ok(shots)
    }

    fn damage(
        &mut self,
        damage: &Rc<Damage<'a>>,
        kills: bool,
        search: &Search<'a>,
        spot: Spot,
    ) -> Shots<'a> {
        let rings = Vec::from_iter(search.areas.iter().map(|area| [area.radius, area.fraction]));
        let blast = self.blast(damage, rings, search, spot);
        let is_at_target = search.anchor == Anchor::Target && !spot.is_at_spawn;
        let is_at_launcher = spot.names_launcher(search.anchor) && !spot.is_at_spawn;
        let harms = damage.amount > 0.0 || damage.bonus.iter().any(|bonus| bonus.1 > 0.0);
        self.self_destructs |= kills && is_at_launcher;
        if damage.amount < 0.0
            || (kills && is_at_target)
            || (harms && is_at_launcher && blast.is_none())
        {
            self.notes.add("effects", format!("{} (Damage)", damage.id));
        }
        if search.most.is_some() && blast.is_some() {
            self.notes.add("fields", format!("MaxCount of {}", damage.id));
        }
        let is_direct = is_at_target && (spot.offset.is_none() || blast.is_none());
        let shot = Shot { damage: is_direct.then(|| damage.clone()), blast, ..Shot::default() };
        Vec::from_iter(
            (harms && damage.amount >= 0.0 && (is_direct || shot.blast.is_some())).then_some(shot),
        )
    }

    fn blast(
        &mut self,
        damage: &Rc<Damage<'a>>,
        rings: Vec<[f32; 2]>,
        search: &Search<'a>,
        spot: Spot,
    ) -> Option<Blast<'a>> {
        let arc = search.areas.iter().map(|area| area.arc).max_by(f32::total_cmp)?;
        let widest = || search.areas.iter().filter(|area| area.arc == arc);
        if !search
            .areas
            .iter()
            .all(|it| widest().any(|wide| wide.radius >= it.radius && wide.fraction >= it.fraction))
        {
            self.notes.add("narrower arcs of a splash", damage.id);
        }
        let is_at_launcher = match search.anchor {
            Anchor::Target => spot.is_at_launcher,
            anchor => spot.names_launcher(anchor),
        };
        let origin = match (is_at_launcher, search.is_from_edge && spot.offset.is_none()) {
            (false, false) => SplashOrigin::Target,
            (false, true) => SplashOrigin::TargetEdge,
            (true, false) => SplashOrigin::Launcher,
            (true, true) => SplashOrigin::LauncherEdge,
        };
        let (filter, line) = (search.filter.clone(), [spot.offset.unwrap_or_default(); 2]);
        filter.strikes_enemies().then(|| Blast {
            damage: damage.clone(),
            rings,
            filter,
            origin,
            line,
            arc,
        })
    }

    /// A search for one unit is a chain, and any other a splash.
    fn search(&mut self, id: &str, search: &Search<'a>, spot: Spot) -> Read<Shots<'a>> {
        let mut found = Vec::new();
        for area in &search.areas {
            let at_unit = Spot { is_in_flight: spot.is_in_flight, ..Spot::default() };
            let shots = self.follow(&area.effect, at_unit)?;
            let mut shots = self.settle(shots).into_iter();
            found.extend(
                shots.next().and_then(|shot| Some((area.radius, shot.damage.clone()?, shot))),
            );
            if shots.next().is_some() {
                self.notes.add("further blows to each unit in an area", id);
            }
        }
        let Some((range, damage, first)) = found.first().cloned() else { return Ok(Vec::new()) };
        if first.blast.is_some() || (search.most != Some(1) && !first.chain.is_empty()) {
            self.notes.add("splashes and chains from each unit in an area", id);
        }
        let bare =
            Shot { damage: None, blast: None, chain: Vec::new(), launch: None, ..first.clone() };
        if search.most == Some(1) && search.filter.strikes_enemies() {
            let hop = Hop { range, damage, launch: first.launch };
            return Ok(vec![Shot {
                chain: [hop].into_iter().chain(first.chain).collect(),
                ..bare
            }]);
        }
        if search.most.is_some() {
            self.notes.add("fields", format!("MaxCount of {id}"));
        }
        let share = |other: &Damage<'_>| {
            if damage.amount > 0.0 { other.amount / damage.amount } else { 1.0 }
        };
        let rings = found.iter().map(|(radius, other, _)| [*radius, share(other)]).collect();
        Ok(Vec::from_iter(
            self.blast(&damage, rings, search, spot).map(|it| Shot { blast: Some(it), ..bare }),
        ))
    }

    fn missile(
        &mut self,
        effect: &Rc<Effect<'a>>,
        missile: &Missile<'a>,
        spot: Spot,
    ) -> Read<Shots<'a>> {
        let at_impact =
            Spot { is_in_flight: true, is_at_spawn: spot.is_at_spawn, ..Spot::default() };
        let mut shots = self.follow(&missile.on_impact[0], at_impact)?;
        shots.extend(self.follow(&missile.on_impact[1], at_impact)?);
        let mut shots = self.settle(shots);
        if spot.offset.is_some_and(|offset| offset != [0.0; 2]) && !shots.is_empty() {
            self.notes.add("offsets of missiles from their target", effect.entry.id);
        }
        if shots.len() > 1 || shots.iter().any(|shot| shot.seconds > 0.0 || shot.launch.is_some()) {
            self.notes.add("the timing of blows after an impact", effect.entry.id);
        }
        shots.iter_mut().for_each(|shot| (shot.seconds, shot.launch) = (0.0, Some(effect.clone())));
        shots.extend(self.follow(&missile.on_launch, spot)?);
        Ok(shots)
    }

    fn persistent(&mut self, id: &str, persistent: &Persistent<'a>, spot: Spot) -> Read<Shots<'a>> {
        let Persistent { anchor, initial, periodic, last, count, periods, offsets, .. } =
            persistent;
        let spot =
            Spot { is_at_launcher: spot.is_at_launcher || spot.names_launcher(*anchor), ..spot };
        let (mut seconds, mut repeats) = (persistent.initial_delay, Vec::new());
        let mut shots = delayed(self.follow(initial, spot)?, seconds);
        for index in 0..count.unwrap_or(periodic.len()) {
            seconds += in_turn(periods, index).copied().unwrap_or(0.0);
            let spot = Spot { offset: in_turn(offsets, index).copied().or(spot.offset), ..spot };
            repeats.extend(delayed(
                self.follow(in_turn(periodic, index).unwrap_or(&None), spot)?,
                seconds,
            ));
        }
        if count.is_none() && !repeats.is_empty() {
            // Such a beam's validators usually pace it, to the period that its weapon shows.
            match repeats.iter().all(|shot| shot.conditions.is_empty()) {
                true => {
                    self.pulse = Some(seconds - persistent.initial_delay).filter(|&it| it > 0.0)
                }
                false => self.notes.add("the pace of a beam, taken to be its weapon's period", id),
            }
            return Ok(self.attach(repeats));
        }
        shots.extend(if offsets.is_empty() { repeats } else { self.in_a_line(id, repeats) });
        for effect in last {
            shots.extend(delayed(self.follow(effect, spot)?, seconds + persistent.expire_delay));
        }
        Ok(self.attach(shots))
    }

    /// Makes one blast of a row of like ones.
    fn in_a_line(&mut self, id: &str, mut shots: Shots<'a>) -> Shots<'a> {
        let blasts =
            || shots.iter().map(|shot| shot.blast.as_ref().filter(|_| shot.damage.is_none()));
        let Some(blasts) = blasts().collect::<Option<Vec<_>>>() else { return shots };
        let [first, .., last] = blasts[..] else { return shots };
        if !blasts
            .iter()
            .all(|blast| blast.damage.is_like(&first.damage) && blast.rings == first.rings)
        {
            return shots;
        }
        let line = [first.line[0], last.line[1]];
        let [from, to] = line.map(glam::Vec2::from);
        let is_on_line = |blast: &&Blast<'_>| {
            let point = glam::Vec2::from(blast.line[0]);
            point.distance(from) + point.distance(to) <= from.distance(to) + 0.01
        };
        if from == to {
            return shots;
        }
        if !shots[0].is_once_each || !blasts.iter().all(is_on_line) {
            self.notes
                .add("the pattern of blasts, taken to be a line that strikes each unit once", id);
        }
        shots.truncate(1);
        shots[0].blast.iter_mut().for_each(|blast| blast.line = line);
        shots
    }

    /// Items whose validators differ are taken to be alternatives, unless the weapon shows as many blows as they all have.
    fn set(&mut self, effects: &[Link<'a>], most: Option<usize>, spot: Spot) -> Read<Shots<'a>> {
        let mut items = Vec::new();
        for effect in effects {
            let shots = self.follow(effect, spot)?;
            let conditions = direct(&shots).map(|shot| shot.conditions.clone()).next();
            items.push((effect, conditions, shots));
        }
        let blows: usize = items.iter().map(|item| direct(&item.2).count()).sum();
        let rank = |(_, conditions, shots): &&(_, Option<BTreeSet<String>>, Shots<'a>)| {
            (!self.shows(shots), conditions.as_ref().is_some_and(|it| !it.is_empty()))
        };
        let best = items.iter().filter(|item| item.1.is_some()).min_by_key(rank);
        let chosen = best.and_then(|item| item.1.clone());
        let (mut all, mut room) = (Vec::new(), most.unwrap_or(usize::MAX));
        for (effect, conditions, shots) in items {
            let is_sure = conditions.as_ref().is_none_or(BTreeSet::is_empty);
            let acts = is_sure || conditions == chosen || self.display.count == Some(blows);
            if acts && (room > 0 || shots.is_empty()) {
                room -= usize::from(!shots.is_empty());
                all.extend(shots);
            } else {
                self.pass_over(effect);
            }
        }
        Ok(self.attach(all))
    }

    /// Of the cases that may hold it takes one that the weapon shows, or else the last that deals any damage if that is
    /// sure to hold, or else the first.
    fn switch(&mut self, cases: &[(Link<'a>, Link<'a>)], spot: Spot) -> Read<Shots<'a>> {
        let mut open = Vec::new();
        for (validator, effect) in cases {
            let verdict = validator.as_ref().map_or(Some(true), |it| self.case.verdict(&it.text));
            if verdict != Some(false) {
                open.push((effect, verdict.is_some(), self.follow(effect, spot)?));
            }
            if verdict == Some(true) {
                break;
            }
        }
        open.retain(|case| !case.2.is_empty());
        let rank = |&index: &usize| (!self.shows(&open[index].2), !open[index].1);
        let Some(chosen) = (0..open.len()).min_by_key(rank) else { return Ok(Vec::new()) };
        let (_, _, shots) = open.remove(chosen);
        for (effect, _, others) in open {
            if others.len() != shots.len()
                || !others.iter().zip(&shots).all(|(one, other)| one.is_like(other))
            {
                self.pass_over(effect);
            }
        }
        Ok(shots)
    }

    fn pass_over(&mut self, effect: &Link<'a>) {
        effect
            .iter()
            .for_each(|it| self.notes.add("alternatives that a validator picks", &*it.text));
    }

    fn shows(&self, shots: &[Shot<'a>]) -> bool {
        direct(shots)
            .any(|shot| shot.damage.as_ref().is_some_and(|it| it.id == self.display.effect))
    }

    /// Gives each splash or chain that stands alone to the first blow that has none.
    fn attach(&mut self, shots: Shots<'a>) -> Shots<'a> {
        let (mut blows, loose): (Shots<'a>, Shots<'a>) =
            shots.into_iter().partition(|it| it.damage.is_some());
        let mut left = Vec::new();
        for shot in loose {
            let has_room = |it: &&mut Shot<'a>| {
                if shot.blast.is_some() { it.blast.is_none() } else { it.chain.is_empty() }
            };
            match blows.iter_mut().find(has_room) {
                Some(blow) => blow.take_on(shot),
                None => left.push(shot),
            }
        }
        blows.extend(left);
        blows
    }

    /// As [`Self::attach`], but what is still alone becomes a blow to the target too, if it would reach that.
    fn settle(&mut self, shots: Shots<'a>) -> Shots<'a> {
        let mut shots = self.attach(shots);
        let has_blow = direct(&shots).next().is_some();
        for shot in shots.iter_mut().filter(|shot| !has_blow && shot.damage.is_none()) {
            match (&shot.blast, shot.chain.is_empty()) {
                (Some(blast), _) => {
                    shot.damage = blast.filter.passes(self.case).then(|| blast.damage.clone())
                }
                (None, false) => {
                    let first = shot.chain.remove(0);
                    (shot.damage, shot.launch) = (Some(first.damage), first.launch);
                }
                (None, true) => {}
            }
        }
        for shot in shots.iter().filter(|shot| shot.damage.is_none()) {
            let damage = shot
                .blast
                .as_ref()
                .map(|it| &it.damage)
                .or(shot.chain.first().map(|it| &it.damage));
            let is_beside_a_blow = direct(&shots).next().is_some();
            damage
                .filter(|_| is_beside_a_blow)
                .into_iter()
                .for_each(|it| self.notes.add("second splashes and chains", it.id));
        }
        shots.retain(|shot| shot.damage.is_some());
        shots
    }
}

impl Shot<'_> {
    fn take_on(&mut self, other: Self) {
        // A unit that is struck only once is struck by whichever comes first.
        if self.is_once_each && other.seconds < self.seconds {
            self.seconds = other.seconds;
        }
        self.blast = self.blast.take().or(other.blast);
        self.chain.extend(other.chain);
        self.conditions.extend(other.conditions);
    }

    /// Whether it does the same harm as another, however and whenever it gets there.
    pub fn is_like(&self, other: &Self) -> bool {
        let amounts = |shot: &Self| Vec::from_iter(shot.chain.iter().map(|hop| hop.damage.amount));
        alike(&self.damage, &other.damage, |one, other| one.is_like(other))
            && alike(&self.blast, &other.blast, |one, other| {
                one.damage.is_like(&other.damage) && one.rings == other.rings
            })
            && amounts(self) == amounts(other)
    }
}

fn alike<T>(one: &Option<T>, other: &Option<T>, is_like: impl Fn(&T, &T) -> bool) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => is_like(one, other),
        _ => one.is_none() && other.is_none(),
    }
}

fn direct<'s, 'a>(shots: &'s [Shot<'a>]) -> impl Iterator<Item = &'s Shot<'a>> {
    shots.iter().filter(|shot| shot.damage.is_some())
}

fn delayed(mut shots: Shots<'_>, seconds: f32) -> Shots<'_> {
    shots.iter_mut().for_each(|shot| shot.seconds += seconds);
    shots
}

fn in_turn<T>(items: &[T], index: usize) -> Option<&T> {
    items.get(index.checked_rem(items.len())?)
}
