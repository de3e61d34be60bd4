//! Named commands for controllers.

use std::borrow::Cow;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::limits::{CORNERS, MAGNITUDE, check_name, check_number, check_point};
use super::{Error, Result, UnitId};

/// A named command for a pawn's controller, which gives it its meaning.
///
/// The constructors make the orders that the built-in controllers know. Clones share the points.
///
/// ```
/// use enfilade::{Body, ControllerId, Order, Terrain, Unit, Vec3, World, vec2};
///
/// let mut world = World::builder().terrain(Terrain::flat(64.0)?).build()?;
/// let pawn = world.spawn(Unit::at(Vec3::ZERO).body(Body::new()).controller(ControllerId::AI))?;
/// world.order(pawn, &Order::go_to(vec2(4.0, 0.0)))?;
/// (0..96).for_each(|_| _ = world.step());
/// assert!(world.position(pawn).is_some_and(|position| position.x > 3.0));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Order {
    /// What is to be done.
    pub name: Cow<'static, str>,
    /// Up to 4,096 places or directions in the ground plane, in cells.
    pub points: Arc<[Vec2]>,
    /// The unit that it is about.
    pub unit: Option<UnitId>,
    /// A number that it takes.
    pub amount: Option<f32>,
    /// A name that it takes, such as a script's.
    pub text: Option<Arc<str>>,
    /// Whether it waits until the orders before it are done, in place of replacing them.
    #[serde(default)]
    pub is_queued: bool,
}

/// The shape that a [marching](Order::march) group takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Formation {
    /// The one that it set out in.
    #[default]
    Shape,
    /// One rank, across its way.
    Line,
    /// About as many ranks as files.
    Box,
}

impl Formation {
    /// `shape`, `line` or `box`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shape => "shape",
            Self::Line => "line",
            Self::Box => "box",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Shape, Self::Line, Self::Box].into_iter().find(|it| it.name() == name)
    }
}

/// Why a controller did not take an [`Order`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It has no order of that name. These are the names that it has, as far as it cares to say.
    Unknown(&'static [&'static str]),
    /// The order lacks this, such as "a unit".
    Needs(&'static str),
}

impl Order {
    /// An order with a name and nothing else.
    pub fn named(name: impl Into<Cow<'static, str>>) -> Self {
        let (name, points) = (name.into(), Arc::default());
        Self { name, points, unit: None, amount: None, text: None, is_queued: false }
    }

    /// Sets the points.
    pub fn points(self, points: impl IntoIterator<Item = Vec2>) -> Self {
        Self { points: points.into_iter().collect(), ..self }
    }

    /// Sets the unit.
    pub fn unit(self, unit: UnitId) -> Self {
        Self { unit: Some(unit), ..self }
    }

    /// Sets the number.
    pub fn amount(self, amount: f32) -> Self {
        Self { amount: Some(amount), ..self }
    }

    /// Sets the text.
    pub fn text(self, text: impl Into<Arc<str>>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    /// Has it wait until an AI has done the orders before it.
    pub fn queued(self) -> Self {
        Self { is_queued: true, ..self }
    }

    /// Has a scripted pawn run the script of this name, from the top.
    pub fn script(name: impl Into<Arc<str>>) -> Self {
        Self::named("script").text(name)
    }

    /// Tells a scripted pawn of an event, as a trigger would. The unit becomes its `intruder`.
    pub fn signal(event: impl Into<Arc<str>>) -> Self {
        Self::named("signal").text(event)
    }

    /// Has a pawn of the `policy` kind choose its actions by the [policy](crate::World::add_policy) of this name.
    pub fn policy(name: impl Into<Arc<str>>) -> Self {
        Self::named("policy").text(name)
    }

    /// Has an AI set its task and its queue aside for one of a learner's actions, until its next order.
    ///
    /// | Action | The pawn |
    /// |---|---|
    /// | 0 | Goes back to its task |
    /// | 1 | Holds its ground |
    /// | 2 to 9 | Goes straight along +X, or one to seven eighths of a turn counter-clockwise from that |
    /// | 10 to 17 | Attacks the first to the eighth enemy of its [observation](crate::Observation). With none, it is as 0. |
    pub fn act(action: u8) -> Self {
        Self::named("act").amount(action.into())
    }

    /// Has an AI go to a point, or with [`Self::points`] to several in turn. The amount is how near
    /// to the last counts as there.
    pub fn go_to(point: Vec2) -> Self {
        Self::named("go_to").points([point])
    }

    /// Has the AIs of one team that are given it go to a point in a formation, at the pace of the slowest. The
    /// amount is the gap between their edges in a line or a box, by default 0.5.
    pub fn march(point: Vec2, formation: Formation) -> Self {
        Self::named("march").points([point]).text(formation.name())
    }

    /// Has an AI stand where it is, and make way for nobody. It still fires.
    pub fn hold() -> Self {
        Self::named("hold")
    }

    /// Has an AI close on a unit until it has the range and a clear line, and fire until that is dead or lost from sight.
    pub fn attack(unit: UnitId) -> Self {
        Self::named("attack").unit(unit)
    }

    /// As [`Self::go_to`], but it fights the enemies that it sees on the way.
    pub fn attack_move(point: Vec2) -> Self {
        Self::named("attack_move").points([point])
    }

    /// Has an AI follow a unit, and fight what comes near that. The amount is the gap to leave between their edges, by
    /// default 2.
    pub fn guard(unit: UnitId) -> Self {
        Self::named("guard").unit(unit)
    }

    /// Has an AI go round these points for ever. The amount is the seconds to pause at each.
    pub fn patrol(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::named("patrol").points(points)
    }

    /// Has an AI make these moves from where it is, over and over. The amount is the seconds to
    /// pause after each.
    pub fn pattern(moves: impl IntoIterator<Item = Vec2>) -> Self {
        Self::named("pattern").points(moves)
    }

    /// Has an AI follow a unit. The amount is the gap to leave between their edges.
    pub fn chase(unit: UnitId) -> Self {
        Self::named("chase").unit(unit)
    }

    /// As [`Self::chase`], but heading for where the two will meet.
    pub fn intercept(unit: UnitId) -> Self {
        Self::named("intercept").unit(unit)
    }

    /// Has an AI keep away from a unit. The amount is the distance that is safe, by default 10.
    pub fn evade(unit: UnitId) -> Self {
        Self::named("evade").unit(unit)
    }

    /// Has an AI move with the pawns around it. The amount is how far it looks, by default 4. With
    /// a unit or a point it also tends toward that.
    pub fn flock() -> Self {
        Self::named("flock")
    }

    /// Has a player move in a direction.
    pub fn move_along(direction: Vec2) -> Self {
        Self::named("move").points([direction])
    }

    /// Has a player turn this many degrees counter-clockwise.
    pub fn turn(degrees: f32) -> Self {
        Self::named("turn").amount(degrees)
    }

    /// Has a player speed up, by the amount or by 0.2 cells a second.
    pub fn faster() -> Self {
        Self::named("faster")
    }

    /// Has a player slow down, by the amount or by 0.2 cells a second.
    pub fn slower() -> Self {
        Self::named("slower")
    }

    /// Sets a pawn's gait to walking. A player also sets off.
    pub fn walk() -> Self {
        Self::named("walk")
    }

    /// Sets a pawn's gait to running. A player also sets off.
    pub fn run() -> Self {
        Self::named("run")
    }

    /// Sets a pawn's gait to crouching.
    pub fn crouch() -> Self {
        Self::named("crouch")
    }

    /// Has a pawn jump, if it has something to jump from.
    pub fn jump() -> Self {
        Self::named("jump")
    }

    /// Has a pawn fly this many cells above the ground or the water. At 0 it drops.
    pub fn fly(altitude: f32) -> Self {
        Self::named("fly").amount(altitude)
    }

    /// Has a pawn use what is near it.
    pub fn use_nearby() -> Self {
        Self::named("use")
    }

    /// Has a pawn stop, and forget what it was doing.
    pub fn halt() -> Self {
        Self::named("halt")
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_name("the length of an order's name", &self.name)?;
        self.text.iter().try_for_each(|text| check_name("the length of an order's text", text))?;
        if self.points.len() > CORNERS {
            let expected = format_args!("at most {CORNERS}");
            return Err(Error::invalid(
                "the number of an order's points",
                self.points.len(),
                expected,
            ));
        }
        self.points.iter().try_for_each(|&point| check_point("an order's point", point))?;
        check_number("an order's amount", self.amount.unwrap_or(0.0), -MAGNITUDE, MAGNITUDE)
    }
}
