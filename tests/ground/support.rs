//! Worlds, units and measures that the topics share.

use std::f32::consts::TAU;

use enfilade::{
    Body, ControllerId, EventMask, Ice, Order, Region, RunSettings, Scenario, Simulation, Surface,
    Terrain, Unit, UnitEventKind, UnitId, UnitStatus, Vec2, World, WorldBuilder, vec2,
};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The default tick rate.
pub const SECOND: u32 = 32;
pub const GRAVITY: f32 = 9.8;
pub const RADIUS: f32 = 0.5;

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.below(1 << 24) as f32 / (1 << 24) as f32)
    }

    /// In the square that reaches this far from the origin.
    pub fn point(&mut self, reach: f32) -> Vec2 {
        vec2(self.between(-reach, reach), self.between(-reach, reach))
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU))
    }

    pub fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len())]
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_at(found: Vec2, expected: Vec2, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected} ± {tolerance}");
}

pub fn builder() -> WorldBuilder {
    World::builder().threads(1).event_mask(EventMask::ALL)
}

pub fn empty_world() -> World {
    builder().build().unwrap()
}

pub fn world_on(terrain: Terrain) -> World {
    builder().terrain(terrain).build().unwrap()
}

/// Level ground, 64 cells each way from the origin.
pub fn field() -> Terrain {
    Terrain::flat(128.0).unwrap()
}

/// Ground whose height depends on X alone, 32 cells each way, sampled every quarter of a cell.
pub fn relief(height: impl Fn(f32) -> f32) -> Terrain {
    let heights = (0..257 * 257).map(|index| height((index % 257) as f32 / 4.0 - 32.0)).collect();
    Terrain::from_heights(257, 257, heights).unwrap().placed(Vec2::splat(-32.0), 0.25).unwrap()
}

pub fn rectangle(low: [f32; 2], high: [f32; 2]) -> Region {
    Region::Rectangle(low.into(), high.into())
}

pub fn everywhere() -> Region {
    rectangle([-1000.0; 2], [1000.0; 2])
}

pub fn painted(mut terrain: Terrain, region: &Region, surface: Surface) -> Terrain {
    terrain.paint(region, surface).unwrap();
    terrain
}

pub fn flooded(mut terrain: Terrain, level: f32) -> Terrain {
    terrain.set_water_level(Some(level)).unwrap();
    terrain
}

pub fn rink(ice: impl Into<Ice>) -> WorldBuilder {
    builder().terrain(painted(field(), &everywhere(), Surface::Ice)).ice(ice)
}

pub fn body_at(x: f32, y: f32) -> Unit {
    Unit::at([x, y, 0.0].into()).radius(RADIUS).body(Body::new())
}

pub fn ai_at(x: f32, y: f32) -> Unit {
    body_at(x, y).controller(ControllerId::AI)
}

pub fn player_at(x: f32, y: f32) -> Unit {
    body_at(x, y).controller(ControllerId::PLAYER)
}

/// Runs a scenario of `fixtures/cases/motion` to its end, with some keys set, and checks each tick.
pub fn run_case(name: &str, keys: &[(&str, &str)], mut check: impl FnMut(&World)) -> Simulation {
    let mut scenario = Scenario::load(format!("fixtures/cases/motion/{name}.toml")).unwrap();
    for (key, value) in keys {
        scenario = scenario.set(key, value).unwrap();
    }
    let mut simulation = scenario.start(&RunSettings::new().threads(1)).unwrap();
    while simulation.tick() < simulation.last_tick() {
        simulation.step().unwrap();
        check(simulation.world());
    }
    simulation
}

/// The least distance between any two of the units.
pub fn closest_pair(units: &[UnitStatus]) -> f32 {
    let pairs = units.iter().enumerate().flat_map(|(index, one)| {
        units[..index].iter().map(|other| (one.position - other.position).truncate().length())
    });
    pairs.fold(f32::INFINITY, f32::min)
}

/// Calls that a test expects to succeed.
pub trait Shorthand {
    fn add(&mut self, unit: Unit) -> UnitId;
    fn add_with(&mut self, unit: Unit, order: Order) -> UnitId;
    fn tell(&mut self, pawn: UnitId, order: Order);
    fn status(&self, unit: UnitId) -> UnitStatus;
    fn place(&self, unit: UnitId) -> Vec2;
    fn all(&self) -> Vec<UnitStatus>;
    fn run(&mut self, ticks: u32);
    /// Runs, and gives one unit's events, each with the ticks that were then complete.
    fn watch(&mut self, unit: UnitId, ticks: u32) -> Vec<(u64, UnitEventKind)>;
    /// Runs for a second, and gives how far the unit went.
    fn second_of(&mut self, unit: UnitId) -> Vec2;
}

impl Shorthand for World {
    fn add(&mut self, unit: Unit) -> UnitId {
        self.spawn(unit).unwrap()
    }

    fn add_with(&mut self, unit: Unit, order: Order) -> UnitId {
        let pawn = self.add(unit);
        self.tell(pawn, order);
        pawn
    }

    fn tell(&mut self, pawn: UnitId, order: Order) {
        self.order(pawn, &order).unwrap();
    }

    fn status(&self, unit: UnitId) -> UnitStatus {
        self.unit(unit).unwrap()
    }

    fn place(&self, unit: UnitId) -> Vec2 {
        self.position(unit).unwrap().truncate()
    }

    fn all(&self) -> Vec<UnitStatus> {
        let mut units = Vec::new();
        self.read_units(&mut units);
        units
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step();
        }
    }

    fn watch(&mut self, unit: UnitId, ticks: u32) -> Vec<(u64, UnitEventKind)> {
        let mut seen = Vec::new();
        for _ in 0..ticks {
            self.step();
            let own = self.unit_events().iter().filter(|event| event.unit == unit);
            seen.extend(own.map(|event| (self.tick(), event.kind)));
        }
        seen
    }

    fn second_of(&mut self, unit: UnitId) -> Vec2 {
        let start = self.place(unit);
        self.run(SECOND);
        self.place(unit) - start
    }
}

pub fn kinds(events: Vec<(u64, UnitEventKind)>) -> Vec<UnitEventKind> {
    events.into_iter().map(|(_, kind)| kind).collect()
}

/// Checks that every unit's numbers are finite, and that it is within the widest bounds.
#[track_caller]
pub fn assert_sound(world: &World) {
    for unit in world.all() {
        let others = unit.position.z + unit.facing + unit.slide.element_sum();
        let is_inside = unit.position.truncate().abs().cmple(Vec2::splat(65_536.0)).all();
        assert!(is_inside && unit.velocity.is_finite() && others.is_finite(), "{unit:?}");
    }
}
