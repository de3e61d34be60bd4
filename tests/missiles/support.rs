//! Describes a shot, flies it, and compares what happened with what should have.

use enfilade::{
    Event, EventKind, EventMask, Launch, MissileStatus, Mover, Outcome, Overlay, Phase, Target,
    Terrain, Unit, UnitId, Vec3, World, WorldBuilder, vec2, vec3,
};

/// The default tick, in seconds.
pub const TICK: f32 = 1.0 / 32.0;
/// The default impact range, in cells.
pub const REACH: f32 = 0.1;
pub const TICK_RATES: [f32; 3] = [20.0, 32.0, 144.0];
/// Enough missiles that each end of a range is neared, whatever the seed.
const SALVO: usize = 200;

/// A mover, a world and a launch. By default it goes from the origin to a point 100 cells along +X,
/// so that left is +Y, and may take 8 seconds.
#[derive(Clone, Debug)]
pub struct Shot {
    phases: Vec<Phase>,
    overlays: Vec<Overlay>,
    world: WorldBuilder,
    from: Vec3,
    target: Unit,
    is_unit: bool,
    forward: Option<Vec3>,
    impact_range: Option<f32>,
}

impl Shot {
    pub fn new(phases: impl IntoIterator<Item = Phase>) -> Self {
        Self {
            phases: phases.into_iter().collect(),
            overlays: Vec::new(),
            world: World::builder().threads(1).longest_flight(8.0).event_mask(EventMask::ALL),
            from: Vec3::ZERO,
            target: Unit::at(east(100.0)),
            is_unit: false,
            forward: None,
            impact_range: None,
        }
    }

    pub fn overlay(mut self, overlay: Overlay) -> Self {
        self.overlays.push(overlay);
        self
    }

    pub fn world(self, change: impl FnOnce(WorldBuilder) -> WorldBuilder) -> Self {
        Self { world: change(self.world), ..self }
    }

    pub fn tick_rate(self, rate: f32) -> Self {
        self.world(|world| world.tick_rate(rate))
    }

    pub fn terrain(self, terrain: &Terrain) -> Self {
        self.world(|world| world.terrain(terrain.clone()))
    }

    pub fn from(self, from: Vec3) -> Self {
        Self { from, ..self }
    }

    pub fn at(self, point: Vec3) -> Self {
        Self { target: Unit::at(point), is_unit: false, ..self }
    }

    pub fn at_unit(self, target: Unit) -> Self {
        Self { target, is_unit: true, ..self }
    }

    pub fn forward(self, direction: Vec3) -> Self {
        Self { forward: Some(direction), ..self }
    }

    pub fn impact_range(self, cells: f32) -> Self {
        Self { impact_range: Some(cells), ..self }
    }

    /// The world with its target, and the launch that is yet to be made.
    pub fn prepare(&self) -> (World, Option<UnitId>, Launch) {
        let mover = self.phases.iter().cloned().fold(Mover::builder("Shot"), |m, p| m.phase(p));
        let mover = self.overlays.iter().fold(mover, |m, &o| m.overlay(o)).build().unwrap();
        let mut world = self.world.clone().movers([mover]).build().unwrap();
        let unit = self.is_unit.then(|| world.spawn(self.target).unwrap());
        let target = unit.map_or(Target::Point(self.target.position), Target::Unit);
        let launch = Launch::new(world.mover("Shot").unwrap(), self.from, target);
        let launch = self.forward.map_or(launch, |direction| launch.forward(direction));
        (world, unit, self.impact_range.map_or(launch, |cells| launch.impact_range(cells)))
    }

    pub fn fly(&self) -> Flight {
        let (world, _, launch) = self.prepare();
        Flight::record(world, launch, |_| ())
    }

    /// The same shot many times, each with its own variance.
    pub fn salvo(&self) -> Vec<Flight> {
        let (world, _, launch) = self.prepare();
        Flight::record_all(world, &[launch; SALVO], |_| ())
    }
}

/// All that was seen of one missile.
#[derive(Debug, Default)]
pub struct Flight {
    /// Its status after each number of ticks, from 0 to the last that it outlived.
    pub path: Vec<MissileStatus>,
    pub events: Vec<Event>,
}

impl Flight {
    pub fn record(world: World, launch: Launch, after_tick: impl FnMut(&mut World)) -> Self {
        Self::record_all(world, &[launch], after_tick).remove(0)
    }

    /// Flies until nothing is left, and checks that each missile ended exactly once.
    pub fn record_all(
        mut world: World,
        launches: &[Launch],
        mut after_tick: impl FnMut(&mut World),
    ) -> Vec<Self> {
        let mut flights = Vec::new();
        for (launch, tag) in launches.iter().zip(0..) {
            world.launch(launch.tag(tag)).unwrap();
            flights.push(Self::default());
        }
        let mut statuses = Vec::new();
        while world.missile_count() > 0 {
            assert!(world.tick() < 100_000, "a missile has outlived the longest flight");
            world.read_missiles(&mut statuses);
            statuses.iter().for_each(|status| flights[status.tag as usize].path.push(*status));
            world.step().iter().for_each(|event| flights[event.tag as usize].events.push(*event));
            after_tick(&mut world);
        }
        for flight in &flights {
            let endings = flight.events.iter().filter(|e| matches!(e.kind, EventKind::Ended(_)));
            assert_eq!(endings.collect::<Vec<_>>(), [flight.end()]);
        }
        flights
    }

    pub fn end(&self) -> &Event {
        self.events.last().unwrap()
    }

    #[track_caller]
    pub fn assert_ends(&self, outcome: Outcome) -> &Event {
        assert_eq!(self.end().kind, EventKind::Ended(outcome), "{:?}", self.end());
        self.end()
    }

    /// The number of the tick in which it ended, from 1.
    pub fn ticks(&self) -> usize {
        self.path.len()
    }

    /// Its true speed during a tick, from 1.
    pub fn speed(&self, tick: usize) -> f32 {
        self.path[tick].velocity.length()
    }

    pub fn course(&self, tick: usize) -> Vec3 {
        self.path[tick].velocity.normalize()
    }

    /// How many ticks were complete when a phase began, or began to blend in.
    #[track_caller]
    pub fn began(&self, phase: u8) -> usize {
        let began = |event: &&Event| event.kind == EventKind::PhaseBegan && event.phase == phase;
        (self.events.iter().find(began).expect("the phase never began").seconds / TICK) as usize
    }

    /// Its true position at launch, after each tick and at its end.
    pub fn points(&self) -> Vec<Vec3> {
        self.path.iter().map(|status| status.position).chain([self.end().position]).collect()
    }

    /// The greatest of some measure over the path.
    pub fn greatest(&self, measure: impl Fn(&MissileStatus) -> f32) -> f32 {
        extremes(self.path.iter().map(measure)).1
    }
}

pub fn east(cells: f32) -> Vec3 {
    vec3(cells, 0.0, 0.0)
}

/// A guided phase at a steady speed.
pub fn cruise(speed: f32) -> Phase {
    Phase::guidance().speed(speed)
}

/// Ground that is level but for a step up at `x`, an eighth of a cell wide.
pub fn cliff(x: f32, height: f32) -> Terrain {
    let step = Terrain::from_heights(2, 2, vec![0.0, height, 0.0, height]).unwrap();
    step.placed(vec2(x - 0.125, 0.0), 0.125).unwrap()
}

/// Level ground with a ridge across it at `x`, which rises over `width` and falls over as much.
pub fn ridge(x: f32, height: f32, width: f32) -> Terrain {
    let heights = [0.0, height, 0.0].repeat(2);
    Terrain::from_heights(3, 2, heights).unwrap().placed(vec2(x - width, 0.0), width).unwrap()
}

/// How near a flight came to the ground, between ticks too. Below it is negative.
pub fn least_height(flight: &Flight, terrain: &Terrain) -> f32 {
    least_height_of(&flight.points(), terrain)
}

/// Looks wherever a step crosses a line of the grid, and at points between.
pub fn least_height_of(points: &[Vec3], terrain: &Terrain) -> f32 {
    let mut least = f32::MAX;
    for pair in points.windows(2) {
        let [from, to] =
            [pair[0], pair[1]].map(|it| (it.truncate() - terrain.extent().0) / terrain.spacing());
        let crossings = [(from.x, to.x), (from.y, to.y)].into_iter().flat_map(|(from, to)| {
            let lines = from.min(to).floor() as i32 + 1..from.max(to).ceil() as i32;
            lines.map(move |line| (line as f32 - from) / (to - from))
        });
        for share in crossings.chain((0..=16).map(|step| step as f32 / 16.0)) {
            let point = pair[0].lerp(pair[1], share);
            least = least.min(point.z - terrain.height_at(point.truncate()));
        }
    }
    least
}

pub fn longest_step(points: &[Vec3]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max)
}

/// In degrees, from one step to the next.
pub fn sharpest_turn(points: &[Vec3]) -> f32 {
    let steps = points.windows(2).map(|pair| pair[1] - pair[0]);
    let steps: Vec<_> = steps.filter(|step| step.length() > 1.0e-3).collect();
    steps.windows(2).map(|pair| degrees_between(pair[0], pair[1])).fold(0.0, f32::max)
}

/// The angle between two directions. Unlike an arc cosine, it is precise near 0.
pub fn degrees_between(one: Vec3, other: Vec3) -> f32 {
    one.cross(other).length().atan2(one.dot(other)).to_degrees()
}

#[track_caller]
pub fn extremes(values: impl IntoIterator<Item = f32>) -> (f32, f32) {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    (values[0], values[values.len() - 1])
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_at(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected} ± {tolerance}");
}

/// Checks that draws stay within an interval, near both its ends, and centre on its middle.
#[track_caller]
pub fn assert_fills(draws: impl IntoIterator<Item = f32>, low: f32, high: f32) {
    let (draws, width): (Vec<_>, _) = (draws.into_iter().collect(), high - low);
    let (least, greatest) = extremes(draws.iter().copied());
    assert_near(least, low + 0.04 * width, 0.06 * width);
    assert_near(greatest, high - 0.04 * width, 0.06 * width);
    assert_near(draws.iter().sum::<f32>() / draws.len() as f32, low + 0.5 * width, 0.1 * width);
}
