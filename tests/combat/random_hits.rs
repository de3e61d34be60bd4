//! Hits against a brute-force sweep.
//!
//! Each missile has a ghost with no munition, which flies the same path and shows each tick's whole move.

use std::collections::{BTreeMap, HashMap};

use crate::obstacle::{Move, Obstacle, Window, ground_window};
use crate::support::*;

const MOVERS: [&str; 8] = ["Slow", "Dart", "Dart", "Fast", "Flash", "Wavy", "Coil", "Lob"];
/// Room for rounding in a share of a move.
const INSTANT: f64 = 1.0e-5;

struct Flight {
    missile: MissileId,
    ghost: MissileId,
    munition: Munition,
    team: Option<u8>,
    position: Vec3,
    /// Its launcher, its target, and the units that it has pierced.
    spared: Vec<UnitId>,
    piercings: u16,
}

struct Trial {
    world: World,
    theatre: Theatre,
    munitions: Vec<(MunitionId, Munition)>,
    obstacles: Vec<Obstacle>,
    flights: Vec<Flight>,
    /// How often each kind of thing was struck.
    tally: BTreeMap<&'static str, usize>,
}

impl Trial {
    fn new(seed: u64, simd: Simd) -> Self {
        let hills = Hills::new(256.0).height(3.0).wavelength(12.0).seed(seed).generate().unwrap();
        let mut world = builder().simd(simd).terrain(hills).build().unwrap();
        let mut theatre = Theatre::new(seed);
        // The widest munition sets the margin of the grids, so it varies too.
        let widest = [0.0, 0.4, 1.9, 12.0, 60.0][seed as usize % 5];
        let munitions = (0..24).map(|index| {
            let radius: f32 =
                if index == 0 { widest } else { theatre.random.pick(&[0.0, 0.1, 0.4, 1.9]) };
            let mut munition =
                Munition::new().radius(radius.min(widest)).hits_units(theatre.teams());
            munition.pierce = theatre.random.pick(&[0, 0, 1, 3, 1000]);
            [munition.hits_terrain, munition.hits_solids, munition.hits_platforms] =
                [(); 3].map(|()| theatre.random.below(2) == 0);
            (world.add_munition(munition.clone()).unwrap(), munition)
        });
        let munitions = munitions.collect();
        let (obstacles, flights, tally) = Default::default();
        let mut trial = Self { world, theatre, munitions, obstacles, flights, tally };
        (0..[30, 250, 250][seed as usize % 3]).for_each(|_| trial.add_unit());
        (0..25).for_each(|_| trial.add_scenery());
        trial
    }

    fn add_unit(&mut self) {
        let unit = self.theatre.unit();
        let (struck, centres) = (Struck::Unit(self.world.add(unit)), [unit.position; 2]);
        self.obstacles.push(Obstacle {
            struck,
            centres,
            half_size: Vec3::ZERO,
            radius: unit.radius,
        });
    }

    fn add_scenery(&mut self) {
        let (centre, random) = (self.theatre.point(), &mut self.theatre.random);
        let size = Vec3::from([(); 3].map(|()| random.pick(&[0.125, 1.0, 2.0, 6.0])));
        let (solid, half_size, radius) = match random.below(3) {
            0 => (Solid::cuboid(centre, size), 0.5 * size, 0.0),
            1 => (Solid::sphere(centre, 0.5 * size.x), Vec3::ZERO, 0.5 * size.x),
            _ => (
                Solid::capsule(centre - east(size.x), centre + east(size.x), 0.3),
                east(size.x),
                0.3,
            ),
        };
        let struck = Struck::Solid(self.world.add_solid(solid).unwrap());
        self.obstacles.push(Obstacle { struck, centres: [centre; 2], half_size, radius });

        let (start, speed) = (self.theatre.point(), self.theatre.random.pick(&[0.5, 5.0, 90.0]));
        let path = Path::through([start, self.theatre.near(start, 20.0)]).build().unwrap();
        let platform = Platform::on(path).kind(PlatformKind::Freezing).pause(0.0).on_missile(false);
        let struck =
            Struck::Platform(self.world.add_platform(platform.size(size).speed(speed)).unwrap());
        let centres = [start - Vec3::Z * 0.5 * size.z; 2];
        self.obstacles.push(Obstacle { struck, centres, half_size: 0.5 * size, radius: 0.0 });

        // A missile may leave what is put on top of it, which has tests of its own.
        for obstacle in self.obstacles.iter().rev().take(2) {
            self.flights.retain(|flight| {
                obstacle.gap(flight.position.as_dvec3(), 0.0) > f64::from(flight.munition.radius)
            });
        }
    }

    fn launch(&mut self, units: &[UnitStatus], key: u64) {
        let Self { world, theatre, .. } = self;
        let (id, munition) = self.munitions[theatre.random.below(self.munitions.len())].clone();
        let (launcher, other) = (theatre.random.pick(units), theatre.random.pick(units));
        let from =
            theatre.near(launcher.position, 2.0) + Vec3::Z * theatre.random.between(0.0, 3.0);
        let target: Target = match theatre.random.below(3) {
            0 => other.id.into(),
            _ => theatre.near(from, 40.0).into(),
        };
        // Leaving scenery has tests of its own.
        let ball =
            Trace::ray(from, from).radius(munition.radius + 0.2).terrain(munition.hits_terrain);
        let ball = ball.solids(munition.hits_solids).platforms(munition.hits_platforms);
        if world.trace(ball).unwrap().is_some() {
            return;
        }
        let mover = world.mover(theatre.random.pick(&MOVERS)).unwrap();
        let launch = theatre.launch(mover, from, target).launcher(launcher.id).key(key);
        let missile = world.shoot(launch.munition(id));
        self.flights.push(Flight {
            missile,
            ghost: world.shoot(launch.impact_range(REACH + munition.radius)),
            munition,
            team: world.missile(missile).unwrap().team,
            position: from,
            spared: [launcher.id].into_iter().chain(target.unit()).collect(),
            piercings: 0,
        });
    }

    fn tick(&mut self) {
        let units = self.world.all();
        (0..30).for_each(|index| self.launch(&units, 30 * self.world.tick() + index));
        self.world.remove_unit(self.theatre.random.pick(&units).id).unwrap();
        self.add_unit();
        if self.world.tick() % 8 == 7 {
            self.add_scenery();
        }
        self.theatre.stir(&mut self.world);

        let mut events: HashMap<_, Vec<_>> = HashMap::new();
        for event in self.world.step().iter().filter(|event| event.kind != EventKind::Launched) {
            events.entry(event.missile).or_default().push(*event);
        }
        let world = &self.world;
        self.obstacles.retain_mut(|Obstacle { struck, centres, half_size, .. }| {
            let now = match *struck {
                Struck::Unit(unit) => world.position(unit),
                Struck::Platform(id) => {
                    world.platform(id).map(|it| it.position - Vec3::Z * half_size.z)
                }
                _ => Some(centres[1]),
            };
            now.map(|now| *centres = [centres[1], now]).is_some()
        });
        let mut flights = std::mem::take(&mut self.flights);
        flights.retain_mut(|flight| {
            let own = events.remove(&flight.missile).unwrap_or_default();
            self.check(flight, &own, events.get(&flight.ghost).map(|events| events[0]));
            self.world.missile(flight.missile).is_some()
        });
        self.flights = flights;
    }

    fn windows(&self, flight: &Flight, step: Move) -> BTreeMap<Struck, Window> {
        let (munition, world) = (&flight.munition, &self.world);
        let counts = |obstacle: &&Obstacle| match obstacle.struck {
            Struck::Unit(unit) => !flight.spared.contains(&unit),
            Struck::Solid(_) => munition.hits_solids,
            _ => munition.hits_platforms,
        };
        let touched = self
            .obstacles
            .iter()
            .filter(counts)
            .filter_map(|it| Some((it.struck, it.window(step)?)));
        let passes_filter = |&(struck, _): &(Struck, Window)| match struck {
            Struck::Unit(unit) => {
                affects(munition.hits_units, flight.team, world.status(unit).team)
            }
            _ => true,
        };
        let ground = munition.hits_terrain.then(|| ground_window(world, step)).flatten();
        touched
            .filter(passes_filter)
            .chain(ground.map(|window| (Struck::Terrain, window)))
            .collect()
    }

    fn check(&mut self, flight: &mut Flight, events: &[Event], ghost_ending: Option<Event>) {
        let (to, span) = match ghost_ending {
            Some(ending) => (ending.position, ending.fraction),
            None => (self.world.missile(flight.ghost).unwrap().position, 1.0),
        };
        let step = Move { from: flight.position, to, span, radius: flight.munition.radius };
        let mut windows = self.windows(flight, step);
        let (mut latest, mut stopped_at) = (0.0, None);
        for (event, struck) in events.iter().filter_map(|event| Some((event, event.struck?))) {
            let window = windows.remove(&struck).unwrap_or_else(|| panic!("{event:?} in {step:?}"));
            let share = f64::from(event.fraction / span.max(1.0e-30));
            let (opens, closes) = (window.opens.max(latest), window.closes.unwrap_or(1.0));
            assert!(
                (opens - INSTANT..=closes + INSTANT).contains(&share),
                "{event:?} {window:?} {step:?}"
            );
            assert_at(
                event.position,
                step.from.lerp(to, share as f32),
                rounding(&[step.from, to]) as f32,
            );
            latest = share;
            let may_pierce = flight.piercings < flight.munition.pierce;
            let kind = match struck {
                Struck::Unit(unit) if may_pierce => {
                    flight.spared.push(unit);
                    flight.piercings += 1;
                    "pierced"
                }
                Struck::Unit(_) => "unit",
                Struck::Solid(_) => "solid",
                Struck::Platform(_) => "platform",
                _ => "terrain",
            };
            assert_eq!(event.kind.name(), if kind == "pierced" { kind } else { "hit" });
            stopped_at = (kind != "pierced").then_some(share);
            *self.tally.entry(kind).or_default() += 1;
        }
        let end = stopped_at.unwrap_or(if span > 0.0 { 1.0 } else { 0.0 });
        for (struck, window) in windows {
            let is_missed = window.closes.is_some_and(|closes| closes < end - INSTANT);
            assert!(!is_missed, "{} missed {struck:?}: {window:?} {step:?}", flight.missile);
        }
        if stopped_at.is_none() {
            let ending = events.last().filter(|event| event.struck.is_none());
            let gist = |event: &Event| (event.kind, event.position, event.fraction);
            assert_eq!(ending.map(gist), ghost_ending.as_ref().map(gist));
        }
        flight.position = to;
    }
}

#[test]
fn hits_match_a_brute_force_sweep_on_every_back_end() {
    let mut tally = BTreeMap::<_, usize>::new();
    for seed in 0..20 {
        let hashes = back_ends().map(|simd| {
            println!("seed {seed} on {simd}");
            let mut trial = Trial::new(seed, simd);
            (0..24).for_each(|_| trial.tick());
            trial.tally.iter().for_each(|(kind, count)| *tally.entry(*kind).or_default() += count);
            trial.world.state_hash()
        });
        let hashes: Vec<_> = hashes.collect();
        assert!(hashes.iter().all(|hash| *hash == hashes[0]), "seed {seed}");
    }
    assert!(tally.len() == 5 && tally.values().all(|&count| count > 500), "{tally:?}");
}
