//! The fights that are benchmarked, here and in `tools/peers`.

use enfilade::{
    Launch, MissileId, Mover, Munition, Phase, Result, RunSettings, Scenario, Simulation, Teams,
    Unit, Vec3, World, vec3,
};
use fastrand::Rng;

const UNITS: usize = 10_000;
const MISSILES: usize = 50_000;
/// The side of the units' field, in cells. A missile meets an enemy every 14 cells.
const FIELD: f32 = 300.0;
/// The mean distance of a launch from its target.
const RANGE: f32 = 10.0;
/// By then the armies of `battle` are joined.
const JOINED: u64 = 256;

/// The scene `battle`, once it is joined.
pub fn battle(scale: f64, threads: usize) -> Result<Simulation> {
    let scenario = Scenario::builtin("battle")?.scale(scale)?;
    let mut battle = scenario.start(&RunSettings::new().threads(threads))?;
    while battle.tick() < JOINED {
        battle.step()?;
    }
    Ok(battle)
}

/// The height at which a [`Gauntlet`]'s missiles fly. Neither lets any be passed over for being too high.
#[derive(Clone, Copy, PartialEq)]
pub enum Altitude {
    /// At aircraft, which one unit in ten is, just over the others' heads. Few are stopped on the way.
    Overhead,
    /// Through the crowd. Half are stopped, so there are nearly twice as many launches and endings.
    Level,
}

/// Guided missiles that fly 5 to 15 cells over a field of drifting units. One is launched for each that
/// ends.
pub struct Gauntlet {
    world: World,
    /// Gone through in turn, so that choosing them costs nothing.
    shots: Vec<Launch>,
    next: usize,
    ids: Vec<MissileId>,
}

impl Gauntlet {
    pub fn new(altitude: Altitude, hits: Teams) -> Result<Self> {
        let phase = Phase::guidance().speed(18.75).turn_rate(180.0);
        let corner = Vec3::splat(FIELD / 2.0 + 1.5 * RANGE);
        let builder = World::builder().movers([Mover::builder("Shot").phase(phase).build()?]);
        let (mut world, random) =
            (builder.bounds(-corner, corner).threads(1).build()?, &mut Rng::with_seed(1));
        let mut level = |side: f32| vec3(random.f32() - 0.5, random.f32() - 0.5, 0.0) * side;
        let munition = world.add_munition(Munition::new().radius(0.1).hits_units(hits))?;
        let (mut shots, mut units) = (Vec::new(), Vec::new());
        let targets = if altitude == Altitude::Overhead { UNITS / 10 } else { UNITS };
        for (index, team) in (0..UNITS).zip((0..2).cycle()) {
            let place = level(FIELD) + if index < targets { Vec3::Z } else { Vec3::ZERO };
            // They drift too slowly to leave the places that the shots were chosen for.
            let unit = Unit::at(place).radius(0.5).velocity(level(0.01)).team(team);
            units.push((world.spawn(unit)?, place, 1 - team));
        }
        for index in 0..MISSILES {
            let (target, place, team) = units[index * 7919 % targets];
            let offset = level(1.0).normalize_or(Vec3::X) * (RANGE + level(RANGE).x);
            let launch = Launch::new(world.mover("Shot")?, place + offset, target);
            shots.push(if hits == Teams::None {
                launch
            } else {
                launch.team(team).munition(munition)
            });
        }
        let mut gauntlet = Self { world, shots, next: 0, ids: Vec::new() };
        // Long enough for the missiles' ages to spread.
        (0..160).for_each(|_| _ = gauntlet.step());
        Ok(gauntlet)
    }

    /// Gives how many missiles it stepped.
    pub fn step(&mut self) -> usize {
        while self.world.missile_count() < MISSILES {
            let end = self.shots.len().min(self.next + MISSILES - self.world.missile_count());
            self.ids.clear();
            self.world
                .launch_all(&self.shots[self.next..end], &mut self.ids)
                .expect("they are valid");
            self.next = end % self.shots.len();
        }
        self.world.step();
        MISSILES
    }
}
