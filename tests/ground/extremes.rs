//! Random runs with legal values at their limits stay finite, and replay alike.

use enfilade::{
    Body, ClassicIce, Command, ControllerId, Ice, Lod, Order, Packet, PhysicalIce, Region, Surface,
    Target, Terrain, Tier, Unit, UnitId, Vec2, Vec3, World, vec2,
};

use crate::support::*;

/// From 0 to the limit, and often at an end or next to nothing.
fn size(random: &mut Random, limit: f32) -> f32 {
    let usual = random.between(0.0, limit.min(6.0));
    random.pick(&[0.0, 1.0e-40, 1.0e-20, 1.0e-5, usual, usual, usual, usual, limit])
}

fn vector(random: &mut Random, limit: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| size(random, limit) * random.pick(&[1.0, -1.0])))
}

fn point(random: &mut Random) -> Vec2 {
    vector(random, 65_536.0).truncate()
}

fn any_world(random: &mut Random) -> World {
    let physical = PhysicalIce::new()
        .friction(size(random, 1.0e6))
        .drag(size(random, 1000.0))
        .traction(size(random, 1000.0))
        .top_speed(size(random, 1000.0));
    let classic = ClassicIce::new()
        .units_per_cell(random.pick(&[1.0, 128.0, 65_536.0]))
        .collision_range(size(random, 65_536.0))
        .collision_factor(size(random, 16.0))
        .walk_divisor(random.pick(&[0.01, 6.0, 1.0e6]))
        .speed_cap(size(random, 65_536.0));
    let heights = (0..25).map(|_| vector(random, 65_536.0).z).collect();
    let spacing = random.pick(&[0.001, 1.0, 3.0, 40.0]);
    let origin = point(random).min(Vec2::splat(65_536.0 - 4.0 * spacing));
    let rough = Terrain::from_heights(5, 5, heights).unwrap().placed(origin, spacing);
    let terrain = if random.below(2) == 0 { rough.unwrap() } else { Terrain::flat(16.0).unwrap() };
    let reach = Vec3::splat(random.pick(&[0.01, 8.0, 65_536.0, 65_536.0]));
    let near = Tier::beyond(0.0).cap(random.pick(&[0, 3])).period(random.pick(&[1, 4096]));
    builder()
        .tick_rate(random.pick(&[1.0, 32.0, 1000.0]))
        .gravity(random.pick(&[0.001, GRAVITY, 1000.0]))
        .bounds(-reach, reach)
        .ice(random.pick(&[Ice::from(physical), Ice::from(classic)]))
        .lod(Lod::new([near, Tier::beyond(2.0)]).hysteresis(size(random, 1.0)))
        .terrain(painted(terrain, &everywhere(), random.pick(&[Surface::Ice, Surface::Ground])))
        .build()
        .unwrap()
}

fn any_unit(random: &mut Random) -> Unit {
    let body = Body::new()
        .mass(random.pick(&[1.0e-3, 1.0, 1.0e9]))
        .restitution(size(random, 1.0))
        .walk_speed(size(random, 1000.0))
        .swim_speed(size(random, 1000.0))
        .fly_speed(size(random, 1000.0))
        .jump_speed(size(random, 1000.0))
        .turn_rate(size(random, 1.0e6))
        .slope_limit(random.pick(&[1.0, 45.0, 89.0]))
        .step_height(size(random, 1000.0))
        .swim_depth(size(random, 1000.0))
        .packet_interval(size(random, 3600.0));
    // A huge body costs thousands of times as much as others to take over terrain, so few are.
    let radius = if random.below(40) == 0 { 65_536.0 } else { size(random, 3.0) };
    let unit = Unit::at(vector(random, 65_536.0)).radius(radius).body(body);
    unit.velocity(vector(random, 1.0e6)).controller(any_controller(random))
}

fn any_controller(random: &mut Random) -> ControllerId {
    random.pick(&[ControllerId::AI, ControllerId::AI, ControllerId::PLAYER, ControllerId::REMOTE])
}

fn any_command(random: &mut Random, units: &[UnitId], tick: u64) -> Command {
    #[rustfmt::skip]
    const ORDERS: [&str; 14] = [
        "go_to", "patrol", "pattern", "chase", "intercept", "evade", "flock",
        "move", "turn", "faster", "run", "jump", "fly", "halt",
    ];
    let (unit, other) = (random.pick(units), random.pick(units));
    match random.below(16) {
        0 => Command::Spawn(any_unit(random)),
        1 if units.len() > 2 => Command::RemoveUnit(unit),
        2 => Command::MoveUnit(unit, vector(random, 65_536.0)),
        3 => Command::SetVelocity(unit, vector(random, 1.0e6)),
        4 => Command::SetController(unit, (random.below(3) > 0).then(|| any_controller(random))),
        5 => Command::SetObservers(vec![Target::Unit(other); random.below(2)]),
        6 => Command::SetWaterLevel(Some(vector(random, 65_536.0).z)),
        7 => Command::Paint(
            Region::Disc(point(random), size(random, 131_072.0)),
            random.pick(&[Surface::Ground, Surface::Ice, Surface::Blocked]),
        ),
        8 => {
            let tick = random.pick(&[tick, tick, 0, u64::MAX]);
            let mut packet = Packet::new(other, tick, vector(random, 65_536.0));
            packet.velocity = vector(random, 1.0e6);
            Command::Deliver(unit, packet)
        }
        _ => {
            let order = Order::named(random.pick(&ORDERS)).unit(other).amount(size(random, 1.0e6));
            Command::Order(unit, order.points([point(random), vec2(1.0, 0.0)]))
        }
    }
}

#[test]
fn extreme_runs_stay_finite_and_replay_alike() {
    for seed in 0..60 {
        println!("seed {seed}");
        let mut random = Random::new(seed);
        let mut world = any_world(&mut random);
        for _ in 0..12 {
            world.add(any_unit(&mut random));
        }
        let (checkpoint, mut accepted) = (world.checkpoint(), Vec::new());
        for tick in 0..60 {
            let units: Vec<_> = world.all().iter().map(|unit| unit.id).collect();
            let command = any_command(&mut random, &units, tick);
            accepted.push(world.apply(&command).is_ok().then_some(command));
            world.step();
            assert_sound(&world);
        }
        let mut replay = empty_world();
        replay.restore(&checkpoint);
        for command in accepted {
            command.iter().for_each(|command| _ = replay.apply(command).unwrap());
            replay.step();
            // Loading must take every number that a world can come to.
            if replay.tick() % 4 == 1 {
                replay = enfilade::World::builder().load(&replay.save().unwrap()).unwrap();
            }
        }
        assert_eq!(replay.state_hash(), world.state_hash());
    }
}
