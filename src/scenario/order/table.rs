//! Orders as they are written, and their checks.

use glam::Vec2;
use serde::Deserialize;

use super::{GroupOrder, Route};
use crate::model::limits::{COORDINATE, CORNERS, MAGNITUDE, check_point};
use crate::model::{Order, Result, Varied};
use crate::scenario::place::PlaceTable;
use crate::scenario::scene::Directory;
use crate::scenario::site::{Names, Site};

/// An order for each pawn of a group.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Order"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(in crate::scenario) enum OrderTable {
    /// Has an AI go to a point, or to several in turn.
    GoTo {
        /// Where to.
        to: RouteTable,
        /// How near to the last point counts as there, in cells.
        within: Option<f32>,
    },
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
pub(in crate::scenario) struct PursuitTable {
    /// Each pawn gets a unit of the group of this name.
    group: String,
    /// The cells to leave between their edges.
    gap: Option<f32>,
}

/// Points in the ground plane: the same for all pawns, or some for each.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Route"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(in crate::scenario) enum RouteTable {
    /// The same one for all.
    Point([f32; 2]),
    /// The same ones for all.
    Points(Vec<[f32; 2]>),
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
    pub fn compile(&self, names: &Directory<'_>, site: Site<'_>) -> Result<GroupOrder> {
        let draft = |name| Draft::new(name, &names.groups, site.key(name));
        let draft = match self {
            Self::GoTo { to, within } => {
                draft("go_to").route("to", Some(to))?.amount("within", *within)?
            }
            Self::Patrol { through, pause } => {
                draft("patrol").route("through", Some(through))?.amount("pause", *pause)?
            }
            Self::Pattern { moves, pause, turned, stretch } => {
                draft("pattern").moves(moves, *turned, *stretch)?.amount("pause", *pause)?
            }
            Self::Chase(PursuitTable { group, gap }) => {
                draft("chase").group("group", Some(group))?.amount("gap", *gap)?
            }
            Self::Intercept(PursuitTable { group, gap }) => {
                draft("intercept").group("group", Some(group))?.amount("gap", *gap)?
            }
            Self::Evade { group, distance } => {
                draft("evade").group("group", Some(group))?.amount("distance", *distance)?
            }
            Self::Flock { range, home, leaders } => {
                let flock = draft("flock").amount("range", *range)?;
                let flock = flock.route("home", home.as_ref())?;
                if flock.order.point_count() + usize::from(leaders.is_some()) > 1 {
                    let problem = "a flock tends toward one point or toward `leaders`";
                    return Err(flock.site.key("home").fault(problem));
                }
                flock.group("leaders", leaders.as_ref())?
            }
            Self::Move(direction) => draft("move").points([Vec2::from(*direction)]),
            Self::Turn(degrees) => draft("turn").signed_amount("turn", Some(*degrees))?,
            Self::Faster(speed) => draft("faster").amount("faster", Some(*speed))?,
            Self::Slower(speed) => draft("slower").amount("slower", Some(*speed))?,
            Self::Fly(altitude) => draft("fly").amount("fly", Some(*altitude))?,
            Self::Walk => draft("walk"),
            Self::Run => draft("run"),
            Self::Crouch => draft("crouch"),
            Self::Jump => draft("jump"),
            Self::Use => draft("use"),
            Self::Halt => draft("halt"),
            Self::Script(name) => {
                let mut script = draft("script").text(Some(name));
                script.order.script = Some(names.scripts.find(name, script.site)?);
                script
            }
            Self::Signal { event, group } => {
                draft("signal").text(Some(event)).group("group", group.as_ref())?
            }
            Self::Custom { name, at, group, amount, text } => {
                let mut custom = draft("custom").route("at", at.as_ref())?.text(text.as_ref());
                custom.order.shared.name = name.clone().into();
                custom.group("group", group.as_ref())?.signed_amount("amount", *amount)?
            }
        };
        draft.site.blame(draft.order.shared.check()).map(|()| draft.order)
    }
}

/// An order that is being put together from its keys.
struct Draft<'a> {
    order: GroupOrder,
    groups: &'a Names<'a>,
    site: Site<'a>,
}

impl<'a> Draft<'a> {
    fn new(name: &'static str, groups: &'a Names<'a>, site: Site<'a>) -> Self {
        let order = GroupOrder {
            shared: Order::named(name),
            route: Route::Shared,
            about: None,
            script: None,
        };
        Self { order, groups, site }
    }

    fn amount(self, key: &'static str, amount: Option<f32>) -> Result<Self> {
        self.site.key(key).number(amount.unwrap_or(0.0), 0.0..=MAGNITUDE)?;
        self.signed_amount(key, amount)
    }

    fn signed_amount(mut self, key: &'static str, amount: Option<f32>) -> Result<Self> {
        self.site.key(key).number(amount.unwrap_or(0.0), -MAGNITUDE..=MAGNITUDE)?;
        self.order.shared.amount = amount;
        Ok(self)
    }

    fn group(mut self, key: &'static str, name: Option<&String>) -> Result<Self> {
        let find = |name: &String| self.groups.find(name, self.site.key(key));
        self.order.about = name.map(find).transpose()?;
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
        for (&step, site) in self.site.key("moves").items(moves) {
            site.blame(check_point("the move", step.into()))?;
        }
        if turned || stretch.is_some() {
            let stretch = stretch.unwrap_or(1.0.into());
            for factor in [stretch.base, stretch.base + stretch.range] {
                self.site.key("stretch").number(factor, 0.0..=COORDINATE)?;
            }
            self.order.route = Route::Varied { turned, stretch };
        }
        Ok(self.points(moves.iter().map(|&step| step.into())))
    }

    fn route(mut self, key: &'static str, route: Option<&RouteTable>) -> Result<Self> {
        let site = self.site.key(key);
        let checked = |count: Option<u32>, site: Site<'_>| {
            site.key("count").whole(count.unwrap_or(1), 1..=CORNERS as u32)
        };
        self.order.route = match route {
            None => Route::Shared,
            Some(RouteTable::Point(point)) => {
                return Ok(self.points([site.key("point").level_point(*point)?]));
            }
            Some(RouteTable::Points(points)) => {
                let points = site.key("points").items(points);
                let points = points.map(|(&point, site)| site.level_point(point));
                return Ok(self.points(points.collect::<Result<Vec<_>>>()?));
            }
            Some(RouteTable::Spots { of, count }) => {
                let site = site.key("spots");
                Route::Spots { shape: of.shape(site.key("of"))?, count: checked(*count, site)? }
            }
            Some(RouteTable::Nearby { radius, count }) => {
                let site = site.key("nearby");
                let radius = site.key("radius").cells(*radius)?;
                Route::Nearby { radius, count: checked(*count, site)? }
            }
        };
        Ok(self)
    }
}
