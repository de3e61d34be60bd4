//! Orders for a whole group, of which each pawn gets a version of its own.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::limits::{COORDINATE, CORNERS, MAGNITUDE};
use crate::scenario::layout::{Footprint, PlaceTable, Rng, Shape, within_limits};
use crate::scenario::read::{Location, Symbols, Units, check_point};
use crate::{Formation, Order, Result, UnitId, Varied, World};

/// An order for each pawn of a group.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Order"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum OrderTable {
    /// Has an AI go to a point, or to several in turn.
    GoTo {
        /// Where to.
        to: RouteTable,
        /// How near to the last point counts as there, in cells.
        within: Option<f32>,
    },
    /// Has a group of AIs go to a point, or to several in turn, in a formation and at the pace of the slowest.
    March {
        /// Where to.
        to: RouteTable,
        /// The default is the `shape` that it sets out in.
        #[serde(default)]
        formation: Formation,
        /// The cells between their edges in a line or a box. The default is 0.5.
        gap: Option<f32>,
    },
    /// Has an AI stand where it is, and make way for nobody.
    Hold,
    /// Has an AI close on a unit, and fire until that is dead or lost from sight.
    Attack {
        /// Each pawn gets a unit of the group of this name.
        group: String,
    },
    /// As `go_to`, but the AI fights the enemies that it sees on the way.
    AttackMove {
        /// Where to.
        to: RouteTable,
        /// How near to the last point counts as there, in cells.
        within: Option<f32>,
    },
    /// Has an AI follow a unit, by default at a gap of 2, and fight what comes near.
    Guard(PursuitTable),
    /// Has an AI take up this order once it has done those before it.
    Queue(Box<OrderTable>),
    /// Has an AI go round some points for ever.
    Patrol {
        /// The points.
        through: RouteTable,
        /// The seconds to wait at each.
        pause: Option<f32>,
    },
    /// Has an AI make some moves from where it is, over and over.
    Pattern {
        /// Each along X and Y, in cells.
        moves: Vec<[f32; 2]>,
        /// The seconds to wait after each.
        pause: Option<f32>,
        /// Whether each pawn turns the pattern by a random angle.
        #[serde(default)]
        turned: bool,
        /// A factor by which each pawn stretches the pattern.
        stretch: Option<Varied>,
    },
    /// Has an AI follow a unit.
    Chase(PursuitTable),
    /// Has an AI head for where it will meet a unit.
    Intercept(PursuitTable),
    /// Has an AI keep away from a unit.
    Evade {
        /// Each pawn gets a unit of the group of this name.
        group: String,
        /// The distance that is safe, in cells. The default is 10.
        distance: Option<f32>,
    },
    /// Has an AI move with the pawns around it.
    Flock {
        /// How far it looks, in cells. The default is 4.
        range: Option<f32>,
        /// One point that it tends toward.
        home: Option<RouteTable>,
        /// Each pawn tends toward a unit of the group of this name.
        leaders: Option<String>,
    },
    /// Has a player move in this direction.
    Move([f32; 2]),
    /// Has a player turn this many degrees counter-clockwise.
    Turn(f32),
    /// Has a player speed up by this many cells a second.
    Faster(f32),
    /// Has a player slow down by this many cells a second.
    Slower(f32),
    /// Has a pawn fly this many cells above the ground or the water. At 0 it drops.
    Fly(f32),
    /// Sets the gait. A player also sets off.
    Walk,
    /// Sets the gait. A player also sets off.
    Run,
    /// Sets the gait.
    Crouch,
    /// Has a pawn jump.
    Jump,
    /// Has a pawn use what is near it.
    Use,
    /// Has a pawn stop, and forget what it was doing.
    Halt,
    /// Has a scripted pawn run the script of this name, from the top.
    Script(String),
    /// Tells a scripted pawn of an event, as a trigger would.
    Signal {
        /// What its `ontrigger` lines know it by.
        event: String,
        /// Each pawn gets a unit of the group of this name as its `intruder`.
        group: Option<String>,
    },
    /// Any order, for a controller of the host's own.
    Custom {
        /// What the controller knows it by.
        name: String,
        /// Its points.
        at: Option<RouteTable>,
        /// Each pawn gets a unit of the group of this name.
        group: Option<String>,
        /// Its number.
        amount: Option<f32>,
        /// A name that it takes.
        text: Option<String>,
    },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Pursuit"))]
#[serde(deny_unknown_fields)]
pub(crate) struct PursuitTable {
    /// Each pawn gets a unit of the group of this name.
    group: String,
    /// The cells to leave between their edges.
    gap: Option<f32>,
}

/// Points in the ground plane: the same for all pawns, or some for each.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Route"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum RouteTable {
    /// The same one for all.
    Point([f32; 2]),
    /// The same ones for all.
    Points(Vec<[f32; 2]>),
    /// Each pawn gets the point that is this far from where it is, along X and Y.
    Offset([f32; 2]),
    /// Each pawn gets spots of its own from a place.
    Spots {
        /// The place.
        of: PlaceTable,
        /// How many each gets. The default is 1.
        count: Option<u32>,
    },
    /// Each pawn gets random spots near to where it is.
    Nearby {
        /// How far off they can be, in cells.
        radius: f32,
        /// How many each gets. The default is 1.
        count: Option<u32>,
    },
}

impl OrderTable {
    pub fn compile(&self, names: &Symbols<'_>, loc: Location<'_>) -> Result<GroupOrder> {
        let builder = |name| OrderBuilder::new(name, names, loc.key(name));
        let builder = match self {
            Self::GoTo { to, within } => {
                builder("go_to").route("to", Some(to))?.amount("within", *within)?
            }
            Self::March { to, formation, gap } => {
                let march = builder("march").text(Some(&formation.name().into()));
                march.route("to", Some(to))?.amount("gap", *gap)?
            }
            Self::Hold => builder("hold"),
            Self::Attack { group } => builder("attack").group("group", Some(group))?,
            Self::AttackMove { to, within } => {
                builder("attack_move").route("to", Some(to))?.amount("within", *within)?
            }
            Self::Guard(PursuitTable { group, gap }) => {
                builder("guard").group("group", Some(group))?.amount("gap", *gap)?
            }
            Self::Queue(order) => {
                let mut order = order.compile(names, loc.key("queue"))?;
                order.shared.is_queued = true;
                return Ok(order);
            }
            Self::Patrol { through, pause } => {
                builder("patrol").route("through", Some(through))?.amount("pause", *pause)?
            }
            Self::Pattern { moves, pause, turned, stretch } => {
                builder("pattern").moves(moves, *turned, *stretch)?.amount("pause", *pause)?
            }
            Self::Chase(PursuitTable { group, gap }) => {
                builder("chase").group("group", Some(group))?.amount("gap", *gap)?
            }
            Self::Intercept(PursuitTable { group, gap }) => {
                builder("intercept").group("group", Some(group))?.amount("gap", *gap)?
            }
            Self::Evade { group, distance } => {
                builder("evade").group("group", Some(group))?.amount("distance", *distance)?
            }
            Self::Flock { range, home, leaders } => {
                let flock = builder("flock").amount("range", *range)?;
                let flock = flock.route("home", home.as_ref())?;
                if flock.order.point_count() + usize::from(leaders.is_some()) > 1 {
                    let problem = "a flock tends toward one point or toward `leaders`";
                    return Err(flock.loc.key("home").fault(problem));
                }
                flock.group("leaders", leaders.as_ref())?
            }
            Self::Move(direction) => builder("move").points([Vec2::from(*direction)]),
            Self::Turn(degrees) => builder("turn").signed_amount("turn", Some(*degrees))?,
            Self::Faster(speed) => builder("faster").amount("faster", Some(*speed))?,
            Self::Slower(speed) => builder("slower").amount("slower", Some(*speed))?,
            Self::Fly(altitude) => builder("fly").amount("fly", Some(*altitude))?,
            Self::Walk => builder("walk"),
            Self::Run => builder("run"),
            Self::Crouch => builder("crouch"),
            Self::Jump => builder("jump"),
            Self::Use => builder("use"),
            Self::Halt => builder("halt"),
            Self::Script(name) => {
                let mut script = builder("script").text(Some(name));
                script.order.script = Some(names.scripts.find(name, script.loc)?);
                script
            }
            Self::Signal { event, group } => {
                builder("signal").text(Some(event)).group("group", group.as_ref())?
            }
            Self::Custom { name, at, group, amount, text } => {
                let mut custom = builder("custom").route("at", at.as_ref())?.text(text.as_ref());
                custom.order.shared.name = name.clone().into();
                custom.group("group", group.as_ref())?.signed_amount("amount", *amount)?
            }
        };
        builder.loc.blame(builder.order.shared.validate()).map(|()| builder.order)
    }
}

/// An order that is being put together from its keys.
struct OrderBuilder<'a> {
    order: GroupOrder,
    names: &'a Symbols<'a>,
    loc: Location<'a>,
}

impl<'a> OrderBuilder<'a> {
    fn new(name: &'static str, names: &'a Symbols<'a>, loc: Location<'a>) -> Self {
        let order = GroupOrder {
            shared: Order::named(name),
            waypoints: Waypoints::Shared,
            about: None,
            script: None,
        };
        Self { order, names, loc }
    }

    fn amount(self, key: &'static str, amount: Option<f32>) -> Result<Self> {
        self.loc.key(key).number(amount.unwrap_or(0.0), 0.0..=MAGNITUDE)?;
        self.signed_amount(key, amount)
    }

    fn signed_amount(mut self, key: &'static str, amount: Option<f32>) -> Result<Self> {
        self.loc.key(key).number(amount.unwrap_or(0.0), -MAGNITUDE..=MAGNITUDE)?;
        self.order.shared.amount = amount;
        Ok(self)
    }

    fn group(mut self, key: &'static str, name: Option<&String>) -> Result<Self> {
        self.order.about =
            self.names.optional_units(name.map(String::as_str), self.loc.key(key))?;
        Ok(self)
    }

    fn text(mut self, text: Option<&String>) -> Self {
        self.order.shared.text = text.map(|text| text.as_str().into());
        self
    }

    fn points(mut self, points: impl IntoIterator<Item = Vec2>) -> Self {
        self.order.shared.points = points.into_iter().collect();
        self
    }

    fn moves(mut self, moves: &[[f32; 2]], turned: bool, stretch: Option<Varied>) -> Result<Self> {
        for (&step, loc) in self.loc.key("moves").items(moves) {
            loc.blame(check_point("the move", step.into()))?;
        }
        if turned || stretch.is_some() {
            let stretch = stretch.unwrap_or(1.0.into());
            for factor in [stretch.base, stretch.base + stretch.range] {
                self.loc.key("stretch").number(factor, 0.0..=COORDINATE)?;
            }
            self.order.waypoints = Waypoints::Varied { turned, stretch };
        }
        Ok(self.points(moves.iter().map(|&step| step.into())))
    }

    fn route(mut self, key: &'static str, route: Option<&RouteTable>) -> Result<Self> {
        let loc = self.loc.key(key);
        let checked = |count: Option<u32>, loc: Location<'_>| {
            loc.key("count").whole(count.unwrap_or(1), 1..=CORNERS as u32)
        };
        self.order.waypoints = match route {
            None => Waypoints::Shared,
            Some(RouteTable::Point(point)) => {
                return Ok(self.points([loc.key("point").level_point(*point)?]));
            }
            Some(RouteTable::Points(points)) => {
                let points = loc.key("points").items(points);
                let points = points.map(|(&point, loc)| loc.level_point(point));
                return Ok(self.points(points.collect::<Result<Vec<_>>>()?));
            }
            Some(RouteTable::Offset(offset)) => {
                Waypoints::Offset(loc.key("offset").level_point(*offset)?)
            }
            Some(RouteTable::Spots { of, count }) => {
                let loc = loc.key("spots");
                Waypoints::Spots { shape: of.shape(loc.key("of"))?, count: checked(*count, loc)? }
            }
            Some(RouteTable::Nearby { radius, count }) => {
                let loc = loc.key("nearby");
                let radius = loc.key("radius").cells(*radius)?;
                Waypoints::Nearby { radius, count: checked(*count, loc)? }
            }
        };
        Ok(self)
    }
}

pub(crate) struct GroupOrder {
    /// All that is the same for every pawn.
    shared: Order,
    waypoints: Waypoints,
    /// The group from which each pawn gets the order's unit.
    pub about: Option<Units>,
    /// The script that it starts.
    pub script: Option<usize>,
}

/// How a pawn comes by its points.
enum Waypoints {
    Shared,
    Offset(Vec2),
    Spots { shape: Shape, count: u32 },
    Nearby { radius: f32, count: u32 },
    Varied { turned: bool, stretch: Varied },
}

impl GroupOrder {
    /// The event that it tells scripts of.
    pub fn signal(&self) -> Option<&str> {
        self.shared.text.as_deref().filter(|_| self.shared.name == "signal")
    }

    pub fn is_queued(&self) -> bool {
        self.shared.is_queued
    }

    fn point_count(&self) -> usize {
        match self.waypoints {
            Waypoints::Spots { count, .. } | Waypoints::Nearby { count, .. } => count as usize,
            Waypoints::Offset(_) => 1,
            Waypoints::Shared | Waypoints::Varied { .. } => self.shared.points.len(),
        }
    }

    /// How many points each pawn holds that no other shares.
    pub fn own_points(&self) -> usize {
        if matches!(self.waypoints, Waypoints::Shared) { 0 } else { self.point_count() }
    }

    /// Orders each of `members` that is still a pawn. Each comes with its index in a layout of `count`.
    ///
    /// They get the `subjects` in turn, as the order's unit. None gets itself, and one for which
    /// there is no other is left out.
    pub fn give(
        &self,
        (members, count): (impl Iterator<Item = (UnitId, u32)>, u32),
        subjects: &[UnitId],
        footprint: &Footprint,
        rng: &mut Rng,
        world: &mut World,
    ) -> Result<()> {
        let mut order = self.shared.clone();
        let subjects: Vec<_> =
            subjects.iter().copied().filter(|&unit| world.position(unit).is_some()).collect();
        for (id, index) in members {
            let Some(pawn) = world.unit(id).filter(|unit| unit.controller.is_some()) else {
                continue;
            };
            if self.about.is_some() {
                order.unit = subject_for(id, index as usize, &subjects);
                if order.unit.is_none() {
                    continue;
                }
            }
            order.points = self.points(pawn.position, (index, count), footprint, rng, world);
            world.order(id, &order)?;
        }
        Ok(())
    }

    fn points(
        &self,
        position: Vec3,
        (index, members): (u32, u32),
        footprint: &Footprint,
        rng: &mut Rng,
        world: &World,
    ) -> Arc<[Vec2]> {
        let mut spots = |shape: &Shape, count: u32| {
            // A pawn's spots are far apart in the layout, so a ring gives it a polygon to go round.
            let numbers = (0..count).map(|stop| stop * members + index);
            let spot = |number| footprint.spot(shape, number, count * members, rng, world);
            numbers.map(spot).map(Vec3::truncate).collect()
        };
        match self.waypoints {
            Waypoints::Shared => Arc::clone(&self.shared.points),
            Waypoints::Offset(offset) => {
                [within_limits(position + offset.extend(0.0)).truncate()].into()
            }
            Waypoints::Spots { ref shape, count } => spots(shape, count),
            Waypoints::Nearby { radius, count } => {
                spots(&Shape::Disc(position, Vec2::splat(radius)), count)
            }
            Waypoints::Varied { turned, stretch } => {
                let mut draw = rng.draw();
                let turn = if turned { draw.direction() } else { Vec2::X };
                let turn = turn * (stretch.base + stretch.range * draw.fraction(23));
                let varied = |&step| within_limits(turn.rotate(step).extend(0.0)).truncate();
                self.shared.points.iter().map(varied).collect()
            }
        }
    }
}

/// The subject whose turn it is, or the next if that is the unit itself.
pub(crate) fn subject_for(unit: UnitId, index: usize, subjects: &[UnitId]) -> Option<UnitId> {
    let turn = |next: usize| Some(subjects[(index + next).checked_rem(subjects.len())?]);
    (0..2).filter_map(turn).find(|&subject| subject != unit)
}
