//! What the tests of combat share.

pub use enfilade::*;

pub use crate::ground::{
    Random, SECOND, Shorthand, ai_at, assert_near, body_at, field, painted, player_at, relief,
};

/// The default impact range, in cells.
pub const REACH: f32 = 0.1;
/// The missiles in a shard.
pub const SHARD: usize = 4096;

/// In a tick `Slow` goes an eighth of a cell, `Dart` a half, `Fast` 10 and `Flash` 200. They and the
/// two with overlays ignore the terrain. `Lob` takes a second.
pub fn builder() -> WorldBuilder {
    let straight = |speed: f32| Phase::guidance().speed(speed).ignores_terrain(true);
    let mover = |name, phase| Mover::builder(name).phase(phase);
    let movers = [
        mover("Still", straight(0.0).max_speed(0.0)),
        mover("Slow", straight(4.0)),
        mover("Dart", straight(16.0)),
        mover("Fast", straight(320.0)),
        mover("Flash", straight(6400.0)),
        mover("Staged", straight(16.0).outro(0.75)).phase(straight(16.0)),
        mover("Wavy", straight(24.0).overlay_scales([1.5])).overlay(Overlay::wave(5.0)),
        mover("Coil", straight(90.0).overlay_scales([2.0])).overlay(Overlay::orbit(12.0)),
        mover("Skimmer", Phase::guidance().speed(16.0)),
        mover("Lob", Phase::ballistic().flight_time(1.0).gravity(40.0).ignores_terrain(true)),
        mover("Shell", Phase::ballistic().speed(16.0)),
        mover("Arch", Phase::parabola().speed(16.0).arc_height(3.0)),
    ];
    crate::ground::builder().movers(movers.map(|mover| mover.build().unwrap()))
}

pub fn world() -> World {
    builder().build().unwrap()
}

pub fn world_on(terrain: Terrain) -> World {
    builder().terrain(terrain).build().unwrap()
}

pub fn back_ends() -> impl Iterator<Item = Simd> {
    [Simd::Scalar, Simd::Portable, Simd::Avx2, Simd::Avx512]
        .into_iter()
        .filter(|simd| simd.is_available())
}

pub fn east(cells: f32) -> Vec3 {
    vec3(cells, 0.0, 0.0)
}

/// A sphere of team 1 and radius 0.5.
pub fn foe(position: Vec3) -> Unit {
    Unit::at(position).radius(0.5).team(1)
}

/// A sphere of team 0 and radius 0.5 at the origin.
pub fn gunner() -> Unit {
    foe(Vec3::ZERO).team(0)
}

pub fn class(index: usize) -> Classes {
    Classes::from_index(index).unwrap()
}

/// Level ground, but for a ridge 8 high along X = 10.
pub fn ridge() -> Terrain {
    relief(|x| (8.0 - 2.0 * (x - 10.0).abs()).max(0.0))
}

/// The rule of [`Teams`], written out.
pub fn affects(teams: Teams, own: Option<u8>, other: Option<u8>) -> bool {
    match teams {
        Teams::All => true,
        Teams::Enemies => other.is_some() && other != own,
        Teams::Allies => other.is_some() && other == own,
        _ => false,
    }
}

#[track_caller]
pub fn assert_at(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected} ± {tolerance}");
}

/// All that was reported over some ticks.
#[derive(Debug, Default, PartialEq)]
pub struct Log {
    pub events: Vec<Event>,
    pub damage: Vec<Damage>,
    pub deaths: Vec<UnitEvent>,
    /// Each with the ticks that were complete.
    pub shots: Vec<(u64, UnitEvent)>,
}

impl Log {
    pub fn step(&mut self, world: &mut World) {
        self.events.extend(world.step());
        self.damage.extend(world.damage());
        let deaths = world.unit_events().iter().filter(|event| event.kind == UnitEventKind::Died);
        self.deaths.extend(deaths);
        let shots = world.unit_events().iter().filter(|event| event.kind.name() == "fired");
        self.shots.extend(shots.map(|&event| (world.tick(), event)));
    }

    pub fn shot_ticks(&self) -> Vec<u64> {
        self.shots.iter().map(|&(tick, _)| tick).collect()
    }

    /// The target of each shot at a unit.
    pub fn fired_at(&self) -> Vec<UnitId> {
        let target =
            |kind| if let UnitEventKind::Fired { target, .. } = kind { target } else { None };
        self.shots.iter().filter_map(|(_, event)| target(event.kind)).collect()
    }

    pub fn dealt_to(&self, unit: UnitId) -> f32 {
        self.damage.iter().filter(|it| it.unit == unit).map(|it| it.amount).sum()
    }

    /// A missile's one ending, which must have this outcome.
    #[track_caller]
    pub fn ending(&self, missile: MissileId, outcome: Outcome) -> Event {
        let own = self.events.iter().filter(|event| event.missile == missile);
        let endings: Vec<_> =
            own.filter(|event| matches!(event.kind, EventKind::Ended(_))).collect();
        assert!(endings.len() == 1 && endings[0].kind == EventKind::Ended(outcome), "{endings:?}");
        *endings[0]
    }

    pub fn of_kind(&self, kind: EventKind) -> Vec<Event> {
        self.events.iter().copied().filter(|event| event.kind == kind).collect()
    }

    pub fn amounts(&self) -> Vec<(UnitId, f32)> {
        self.damage.iter().map(|damage| (damage.unit, damage.amount)).collect()
    }
}

/// Calls that a test expects to succeed.
pub trait Range {
    /// A launch for team 0.
    fn shot(&self, mover: &str, from: Vec3, target: impl Into<Target>) -> Launch;
    fn weapon(&self, mover: &str) -> Weapon;
    fn shoot(&mut self, launch: Launch) -> MissileId;
    fn shoot_with(&mut self, launch: Launch, munition: Munition) -> MissileId;
    fn add_armed(&mut self, unit: Unit, weapon: Weapon) -> UnitId;
    fn missiles(&self) -> Vec<MissileStatus>;
    /// The missiles that weapons fired at the end of the latest tick.
    fn just_fired(&self) -> Vec<MissileStatus>;
    fn log(&mut self, ticks: u32) -> Log;
    /// Runs until every missile has ended.
    fn finish(&mut self) -> Log;
}

impl Range for World {
    fn shot(&self, mover: &str, from: Vec3, target: impl Into<Target>) -> Launch {
        Launch::new(self.mover(mover).unwrap(), from, target).team(0)
    }

    fn weapon(&self, mover: &str) -> Weapon {
        Weapon::new([self.mover(mover).unwrap()])
    }

    fn shoot(&mut self, launch: Launch) -> MissileId {
        self.launch(launch).unwrap()
    }

    fn shoot_with(&mut self, launch: Launch, munition: Munition) -> MissileId {
        let munition = self.add_munition(munition).unwrap();
        self.shoot(launch.munition(munition))
    }

    fn add_armed(&mut self, unit: Unit, weapon: Weapon) -> UnitId {
        let weapon = self.add_weapon(weapon).unwrap();
        self.add(unit.weapon(weapon))
    }

    fn missiles(&self) -> Vec<MissileStatus> {
        let mut missiles = Vec::new();
        self.read_missiles(&mut missiles);
        missiles
    }

    fn just_fired(&self) -> Vec<MissileStatus> {
        self.missiles().into_iter().filter(|missile| missile.seconds == 0.0).collect()
    }

    fn log(&mut self, ticks: u32) -> Log {
        let mut log = Log::default();
        (0..ticks).for_each(|_| log.step(self));
        log
    }

    fn finish(&mut self) -> Log {
        let mut log = Log::default();
        while self.missile_count() > 0 {
            assert!(self.tick() < 4000, "the missiles never end");
            log.step(self);
        }
        log
    }
}

/// Where a random test happens: in one dense patch, thinly over a wide one, or in several far apart.
pub struct Theatre {
    pub random: Random,
    centres: &'static [[f32; 2]],
    pub spread: f32,
}

impl Theatre {
    pub fn new(seed: u64) -> Self {
        let (centres, spread): (&[_], _) = match seed % 4 {
            0 => (&[[0.0, 0.0]], 20.0),
            1 => (&[[100.0, -50.0]], 150.0),
            2 => (&[[-900.0, 0.0], [0.0, 40.0], [700.0, 1500.0]], 12.0),
            _ => (&[[-30_000.0, 20_000.0], [0.0, 0.0], [25_000.0, 25_000.0]], 25.0),
        };
        Self { random: Random::new(seed), centres, spread }
    }

    pub fn point(&mut self) -> Vec3 {
        let centre = Vec2::from(self.random.pick(self.centres));
        self.near(centre.extend(0.0), self.spread)
    }

    pub fn near(&mut self, point: Vec3, spread: f32) -> Vec3 {
        (point.truncate() + self.random.point(spread)).extend(self.random.between(0.0, 4.0))
    }

    pub fn team(&mut self) -> Option<u8> {
        self.random.pick(&[None, Some(0), Some(0), Some(1), Some(1), Some(7), Some(23)])
    }

    pub fn teams(&mut self) -> Teams {
        self.random.pick(&[Teams::Enemies, Teams::Enemies, Teams::Allies, Teams::All, Teams::None])
    }

    /// A sphere of any team, mostly small and slow.
    pub fn unit(&mut self) -> Unit {
        let size =
            if self.random.below(60) == 0 { 20.0 } else { self.random.pick(&[0.0, 0.4, 1.0, 3.0]) };
        let speed = self.random.pick(&[0.0, 0.0, 3.0, 3.0, 40.0]);
        let velocity =
            self.random.point(speed).extend(0.1 * speed * self.random.between(-1.0, 1.0));
        let mut unit = Unit::at(self.point()).velocity(velocity);
        (unit.radius, unit.team) = (size * self.random.between(0.2, 1.0), self.team());
        unit
    }

    /// A launch of any team, or of none.
    pub fn launch(&mut self, mover: MoverId, from: Vec3, target: impl Into<Target>) -> Launch {
        let launch = Launch::new(mover, from, target);
        self.team().map_or(launch, |team| launch.team(team))
    }

    /// Moves a few units a little, and teleports fewer.
    pub fn stir(&mut self, world: &mut World) {
        for unit in world.all() {
            let to = match self.random.below(200) {
                0 => self.point(),
                1..20 => self.near(unit.position, 1.0),
                _ => continue,
            };
            world.move_unit(unit.id, to).unwrap();
        }
    }
}

/// How far single precision may be out among these points, in cells.
pub fn rounding(points: &[Vec3]) -> f64 {
    3.0e-4 + 5.0e-7 * points.iter().map(|point| f64::from(point.length())).sum::<f64>()
}
