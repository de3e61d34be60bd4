//! Seeded scenes of walls, cliffs, ice and platforms, with invariants checked after each tick by plain
//! geometry. `SCENES=5000 cargo test --test motion random` tries more.

use crate::support::*;

const HALF: f32 = 12.0;
/// How far a body may be in something, in cells.
const OVERLAP: f32 = 0.005;
const FASTEST_DECK: f32 = 5.0;

fn scenes() -> std::ops::Range<u64> {
    0..std::env::var("SCENES").map_or(24, |count| count.parse().unwrap())
}

struct Scene {
    world: World,
    /// Each wall as a rectangle with a skin.
    walls: Vec<(Vec2, Vec2, f32, f32)>,
    decks: Vec<(PlatformId, Vec3)>,
}

/// The signed distance from a rectangle of this size that is turned to face `forward`.
fn distance(point: Vec2, centre: Vec2, size: Vec2, forward: Vec2) -> f32 {
    let beyond = vec2(forward.x, -forward.y).rotate(point - centre).abs() - size / 2.0;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
}

impl Scene {
    fn new(random: &mut Random, rate: f32, terrain: Terrain, ice: Ice, decks: usize) -> Self {
        let (low, high) = (vec3(-HALF, -HALF, -99.0), vec3(HALF, HALF, 99.0));
        let world = builder().terrain(terrain).ice(ice).bounds(low, high).tick_rate(rate);
        let mut scene =
            Self { world: world.build().unwrap(), walls: Vec::new(), decks: Vec::new() };
        for _ in 0..6 {
            let (centre, yaw) = (random.point(HALF).round(), random.between(0.0, 180.0));
            let (size, skin) = (
                vec2(random.pick(&[0.0, 0.2, 2.0]), random.between(1.0, 7.0)),
                random.between(0.1, 1.0),
            );
            let (along, tall) =
                (heading(yaw).perp().extend(0.0) * size.y / 2.0, centre.extend(30.0));
            scene.walls.push(match random.below(3) {
                0 => {
                    let half = vec2(1.0, size.y.ceil());
                    scene
                        .world
                        .paint(&Region::Rectangle(centre - half, centre + half), Surface::Blocked)
                        .unwrap();
                    (centre, 2.0 * half, 0.0, 0.0)
                }
                1 => {
                    scene
                        .world
                        .add_solid(Solid::capsule(tall - along, tall + along, skin).blocks(true))
                        .unwrap();
                    (centre, vec2(0.0, size.y), yaw, skin)
                }
                _ => {
                    scene
                        .world
                        .add_solid(
                            Solid::turned_cuboid(tall, size.extend(1.0), yaw, 0.0, 0.0)
                                .blocks(true),
                        )
                        .unwrap();
                    (centre, size, yaw, 0.0)
                }
            });
        }
        for _ in 0..decks {
            let points = [(); 3].map(|()| random.point(HALF).extend(random.between(0.0, 2.5)));
            let size =
                vec3(random.between(0.1, 5.0), random.between(0.1, 5.0), random.between(0.05, 2.0));
            let spin = random.pick(&[0.0, 0.0, 60.0]);
            let platform = Platform::on(Path::through(points).build().unwrap())
                .kind(PlatformKind::Freezing)
                .size(size)
                .speed(random.between(0.5, FASTEST_DECK))
                .rotation(PlatformRotation::own(random.between(0.0, 90.0), spin))
                .surface(random.pick(&[Surface::Ground, Surface::Ice]))
                .on_crush(random.pick(&[OnCrush::Stop, OnCrush::Reverse]));
            scene.decks.push((scene.world.add_platform(platform).unwrap(), size));
        }
        scene
    }

    fn room(&self, point: Vec2) -> f32 {
        let each = self
            .walls
            .iter()
            .map(|&(centre, size, yaw, skin)| distance(point, centre, size, heading(yaw)) - skin);
        each.fold(f32::MAX, f32::min)
    }

    /// The least distance from a deck that is between two heights.
    fn deck_room(&self, point: Vec2, low: f32, high: f32) -> f32 {
        let mut poses = Vec::new();
        self.world.read_platform_poses(1.0, &mut poses);
        let level = poses.iter().zip(&self.decks).filter(|((_, pose), (_, size))| {
            pose.position.z > low && pose.position.z - size.z < high
        });
        let each = level.map(|((_, pose), (_, size))| {
            distance(point, pose.position.truncate(), size.truncate(), pose.forward.truncate())
        });
        each.fold(f32::MAX, f32::min)
    }

    fn open_spot(&self, random: &mut Random, radius: f32) -> Vec3 {
        let is_open =
            |&point: &Vec2| self.room(point).min(self.deck_room(point, -99.0, 99.0)) > radius;
        let point = std::iter::repeat_with(|| random.point(HALF - radius)).find(is_open).unwrap();
        point.extend(self.world.terrain().unwrap().height_at(point))
    }
}

fn rough_ground(random: &mut Random) -> Terrain {
    let mesa = (random.point(HALF), random.pick(&[0.0, 0.3, 1.5]), random.pick(&[0.0, 0.05]));
    let height = |at: Vec2| if at.distance(mesa.0) < 5.0 { mesa.1 } else { 0.0 } + mesa.2 * at.x;
    let heights =
        (0..33 * 33).map(|index| height(vec2((index % 33) as f32, (index / 33) as f32) - 16.0));
    let terrain = Terrain::from_heights(33, 33, heights.collect()).unwrap();
    let terrain = terrain.placed(Vec2::splat(-16.0), 1.0).unwrap();
    painted(terrain, &Region::Disc(random.point(HALF), 7.0), Surface::Ice)
}

#[test]
fn no_body_is_in_a_wall_or_a_deck_or_outruns_its_speed() {
    for seed in scenes() {
        let random = &mut Random::new(seed);
        let (rate, terrain, collides) =
            (RATES[seed as usize % 3], rough_ground(random), seed % 2 == 0);
        let ice = if seed % 5 == 4 { ClassicIce::new().into() } else { PhysicalIce::new().into() };
        let mut scene = Scene::new(random, rate, terrain, ice, 5);
        let pawns = [(); 12].map(|()| {
            let radius = random.between(0.15, 1.2);
            let body = Body::new().walk_speed(random.between(1.0, 8.0)).collides(collides);
            let unit = Unit::at(scene.open_spot(random, radius)).radius(radius).body(body);
            (scene.world.add(unit.controller(ControllerId::PLAYER)), body.walk_speed)
        });
        for tick in 0..ticks(&scene.world, 8.0) {
            for (pawn, _) in pawns {
                let orders = [Order::move_along(random.direction()), Order::halt(), Order::jump()];
                orders
                    .get(random.below(2 * rate as usize))
                    .into_iter()
                    .for_each(|order| scene.world.tell(pawn, order.clone()));
            }
            let before = scene.world.all();
            scene.world.step();
            for ((before, unit), (_, speed)) in before.iter().zip(scene.world.all()).zip(pawns) {
                let (at, radius, what) = (unit.position, unit.radius, || {
                    format!("seed {seed}, tick {tick}: {before:?}\n{unit:?}")
                });
                assert!(scene.room(at.truncate()) > radius - OVERLAP, "in a wall: {}", what());
                let head = at.z + radius.max(0.4);
                assert!(
                    scene.deck_room(at.truncate(), at.z + 0.41, head - OVERLAP) > 0.0,
                    "in a deck: {}",
                    what()
                );
                // A spinning deck's corner goes at under 4 cells a second, and slipping at 4.
                let is_near_a_deck = scene.deck_room(at.truncate(), -99.0, 99.0) < radius + 1.0;
                let decks = if is_near_a_deck { 5.0 * (FASTEST_DECK + 4.0) } else { 0.0 };
                let slips = if before.footing == Footing::Slipping { 4.0 } else { 0.0 };
                let own = speed.max(2.0)
                    + before.slide.length().max(unit.slide.length())
                    + slips
                    + 20.0 / rate;
                let moved = (at - before.position).truncate().length();
                assert!(
                    collides || moved <= (1.1 * own + decks) / rate + OVERLAP,
                    "too far: {}",
                    what()
                );
            }
        }
        let mut loaded = builder().load(&scene.world.save().unwrap()).unwrap();
        [&mut loaded, &mut scene.world].into_iter().for_each(|world| world.run(20));
        assert_eq!(loaded.state_hash(), scene.world.state_hash(), "{seed}");
    }
}

#[test]
fn pucks_among_walls_gain_no_energy_and_lose_none_if_they_are_elastic() {
    for seed in scenes() {
        let random = &mut Random::new(seed);
        let lossless = PhysicalIce::new().friction(0.0).drag(0.0).top_speed(1000.0);
        let mut scene = Scene::new(random, RATES[seed as usize % 3], ice(), lossless.into(), 0);
        let restitution = random.pick(&[1.0, 1.0, 0.5]);
        for _ in 0..20 {
            let (radius, velocity) =
                (random.between(0.15, 0.8), random.direction() * random.between(1.0, 30.0));
            let unit = Unit::at(scene.open_spot(random, radius)).radius(radius);
            scene.world.add(
                unit.body(Body::new().restitution(restitution)).velocity(velocity.extend(0.0)),
            );
        }
        let energy =
            |world: &World| world.all().iter().map(|unit| unit.slide.length_squared()).sum::<f32>();
        let (first, mut latest) = (energy(&scene.world), f32::MAX);
        for tick in 0..ticks(&scene.world, 4.0) {
            scene.world.step();
            let before = std::mem::replace(&mut latest, energy(&scene.world));
            assert!(latest <= before * 1.00001, "seed {seed}, tick {tick}");
            for unit in scene.world.all() {
                assert!(
                    scene.room(unit.position.truncate()) > unit.radius - OVERLAP,
                    "{seed}: {unit:?}"
                );
            }
        }
        assert!(restitution < 1.0 || latest > 0.999 * first, "seed {seed}: {latest} of {first}");
    }
}

/// Which side of a corner a body takes is chaotic, so the tolerance is for nine in ten of them.
#[test]
fn walkers_and_pucks_end_within_a_quarter_of_a_cell_at_every_rate() {
    let mut spreads = Vec::new();
    for seed in scenes() {
        let [slow, usual, fast] = RATES.map(|rate| {
            let random = &mut Random::new(seed);
            let terrain = rough_ground(random);
            let mut scene = Scene::new(random, rate, terrain, PhysicalIce::new().into(), 3);
            for _ in 0..10 {
                let unit = player_at(0.0, 0.0).body(Body::new().collides(false));
                let (mut unit, way) = (unit, random.direction());
                unit.position = scene.open_spot(random, 0.5);
                let pawn = scene.world.add(unit.velocity(way.extend(0.0) * 3.0));
                scene
                    .world
                    .tell(pawn, random.pick(&[&Order::move_along(way), &Order::jump()]).clone());
            }
            run_for(&mut scene.world, 3.0);
            scene.world.all()
        });
        let spread = |index: usize| {
            [&slow, &usual]
                .map(|units| units[index].position.distance(fast[index].position))
                .into_iter()
                .fold(0.0, f32::max)
        };
        spreads.extend((0..fast.len()).map(spread));
    }
    spreads.sort_by(f32::total_cmp);
    let [median, most] = [spreads.len() / 2, spreads.len() * 9 / 10].map(|rank| spreads[rank]);
    assert!(median < 0.02 && most < 0.25, "{median} {most}");
}
