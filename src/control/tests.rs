//! Crowds cost in proportion to their size, and a tree changes no result.

use crate::space::meter::{STEPS, WITHOUT_TREES};
use crate::store::KeyedRng;
use crate::{
    Body, ClassicIce, ControllerId, Ice, Order, PhysicalIce, Region, Script, Sensor, Surface,
    Target, Terrain, Trigger, Unit, Vec2, Vec3, World, vec3,
};

fn world() -> World {
    World::builder().threads(1).build().unwrap()
}

/// Points of a square at one density, however many they are.
fn spread(seed: u64, count: usize) -> impl Iterator<Item = Vec3> {
    (0..count as u64).map(move |index| {
        let draw = |axis| KeyedRng::new(seed, index).unit(0_u32, axis) - 0.5;
        vec3(draw(0), draw(1), 0.0) * 4.0 * (count as f32).sqrt()
    })
}

fn body(position: Vec3) -> Unit {
    Unit::at(position).radius(0.5).body(Body::new())
}

fn add(world: &mut World, count: usize, unit: Unit) {
    world.spawn_all(&vec![unit; count], &mut Vec::new()).unwrap();
}

fn add_pawns(world: &mut World, units: impl Iterator<Item = Unit>, order: &Order) {
    let kind = if order.name == "script" { ControllerId::SCRIPTED } else { ControllerId::AI };
    for unit in units {
        let pawn = world.spawn(unit.controller(kind)).unwrap();
        world.order(pawn, order).unwrap();
    }
}

fn run(mut world: World, ticks: u32) -> World {
    (0..ticks).for_each(|_| _ = world.step());
    world
}

fn steps(work: impl FnOnce() -> World) -> (usize, World) {
    let before = STEPS.get();
    let world = work();
    (STEPS.get() - before, world)
}

/// Four times the units would take 16 times the steps if it were quadratic.
#[track_caller]
fn assert_linear(count: usize, scene: impl Fn(usize) -> World) -> (usize, World) {
    let ((few, _), (many, world)) = (steps(|| scene(count)), steps(|| scene(4 * count)));
    assert!(few > 0 && many < 6 * few, "{few} steps grew to {many}");
    (many, world)
}

#[track_caller]
fn assert_linear_and_exact(count: usize, scene: impl Fn(usize) -> World) {
    let (with_trees, world) = assert_linear(count, &scene);
    WITHOUT_TREES.set(true);
    let (without, plain) = steps(|| scene(4 * count));
    WITHOUT_TREES.set(false);
    assert!(without > with_trees, "{without} steps with no tree, and {with_trees} with");
    assert_eq!(world.state_hash(), plain.state_hash());
}

#[test]
fn the_nearest_of_many_nodes() {
    let text = ":a\nif near prey 1 gotolabel b\ngotoactor prey\n:b\nsleep 0.25\ngotolabel a";
    // At a scale of 0 they are all on one point, and the order of the list breaks the ties.
    for scale in [1.0, 0.0] {
        assert_linear_and_exact(300, |count| {
            let mut world = world();
            let drifting = |position| Unit::at(position * scale).velocity(Vec3::X);
            let prey = spread(1, count).map(|position| world.spawn(drifting(position)).unwrap());
            let prey: Vec<_> = prey.collect();
            let mut nodes: Vec<Target> = prey.iter().rev().map(|&unit| unit.into()).collect();
            nodes.extend(spread(2, count).map(|point| Target::from(point.round() * scale)));
            let pawn = |position| Unit::at(position).controller(ControllerId::SCRIPTED);
            let pawns = spread(3, count).map(|position| world.spawn(pawn(position)).unwrap());
            let pawns: Vec<_> = pawns.collect();
            nodes.extend(pawns.iter().map(|&pawn| Target::from(pawn)));
            world.set_nodes("prey", &nodes).unwrap();
            world.remove_units(&prey[..count / 4]).unwrap();
            world.add_script(Script::compile("hunt", text).unwrap()).unwrap();
            world.order_all(&pawns, &Order::script("hunt")).unwrap();
            run(world, 10)
        });
    }
}

#[test]
fn one_signal_from_each_of_many_pawns() {
    // They all fire one trigger, or each its own.
    for names in [|_| 1, |count: usize| count] {
        assert_linear(50, |count| {
            let mut world = world();
            for name in (0..names(count)).map(|index| format!("alarm{index}")) {
                world.add_trigger(Trigger::new(&*name, Sensor::None)).unwrap();
                let text = format!("ontrigger {name} gotolabel a\ntrigger {name}\n:a\nsleep 100");
                world.add_script(Script::compile(&name, &text).unwrap()).unwrap();
            }
            for index in 0..count {
                let order = Order::script(format!("alarm{}", index % names(count)));
                add_pawns(&mut world, [Unit::at(Vec3::ZERO)].into_iter(), &order);
            }
            run(world, 3)
        });
    }
}

#[test]
fn a_flock_on_one_point() {
    assert_linear_and_exact(1000, |count| {
        let mut world = world();
        add_pawns(&mut world, (0..count).map(|_| body(Vec3::ZERO)), &Order::named("flock"));
        run(world, 6)
    });
}

#[test]
fn a_flock_in_which_all_see_all() {
    assert_linear_and_exact(1000, |count| {
        let mut world = world();
        add_pawns(&mut world, spread(1, count).map(body), &Order::named("flock").amount(9000.0));
        run(world, 1)
    });
}

#[test]
fn contacts_beside_a_pile_that_does_not_count() {
    let ghost = body(Vec3::ZERO).body(Body::new().collides(false));
    for pile in [ghost, body(vec3(-0.75, -0.75, 0.0)), body(Vec3::ZERO).radius(0.24)] {
        assert_linear_and_exact(2000, |count| {
            let mut world = world();
            add(&mut world, count, pile);
            add(&mut world, count, body(Vec3::ZERO));
            world
                .spawn_all(
                    &spread(1, 2000).map(|at| body(at * 0.25)).collect::<Vec<_>>(),
                    &mut Vec::new(),
                )
                .unwrap();
            run(world, 1)
        });
    }
}

fn rink(ice: impl Into<Ice>) -> World {
    let mut terrain = Terrain::flat(64.0).unwrap();
    let all = Region::Rectangle(Vec2::splat(-32.0), Vec2::splat(32.0));
    terrain.paint(&all, Surface::Ice).unwrap();
    World::builder().threads(1).terrain(terrain).ice(ice).build().unwrap()
}

#[test]
fn impacts_in_crowds_on_ice() {
    // A gas, bodies that overlap a few others, and bodies that overlap dozens.
    for scale in [0.4, 0.2, 0.06] {
        assert_linear(400, |count| {
            let mut world = rink(PhysicalIce::new());
            for (at, velocity) in spread(1, count).zip(spread(2, count)) {
                let velocity = velocity * 2.0 / (count as f32).sqrt();
                world.spawn(body(at * scale).velocity(velocity)).unwrap();
            }
            run(world, 2)
        });
    }
}

#[test]
fn impacts_beside_a_pile_that_does_not_count() {
    assert_linear_and_exact(1000, |count| {
        let mut world = rink(PhysicalIce::new());
        add(&mut world, 4 * count, body(Vec3::ZERO).body(Body::new().collides(false)));
        add(&mut world, count, body(Vec3::X).velocity(Vec3::NEG_X));
        for (at, velocity) in spread(1, 400).zip(spread(2, 400)) {
            world.spawn(body(at * 0.25).velocity(velocity * 0.1)).unwrap();
        }
        run(world, 2)
    });
}

#[test]
fn turns_in_a_pile_on_classic_ice() {
    assert_linear_and_exact(1000, |count| {
        let mut world = rink(ClassicIce::new());
        for velocity in spread(1, count) {
            world.spawn(body(Vec3::ZERO).velocity(velocity / (count as f32).sqrt())).unwrap();
        }
        run(world, 3)
    });
}

#[test]
fn queries_in_a_pile_match_brute_force() {
    assert_linear(500, |count| {
        let mut world = world();
        let piled = spread(1, count).map(|at| Unit::at(at.signum() * 0.125).radius(0.5));
        let (mut ids, mut found) = (Vec::new(), Vec::new());
        world.spawn_all(&piled.collect::<Vec<_>>(), &mut ids).unwrap();
        for (index, centre) in spread(2, count).map(|at| at.truncate() * 0.01).enumerate() {
            if index == count / 2 {
                world.remove_units(&ids.drain(..count / 8).collect::<Vec<_>>()).unwrap();
            } else if index == 3 * count / 4 {
                world.move_unit(ids[9], centre.extend(0.0)).unwrap();
            }
            let gap = |id| (world.position(id).unwrap().truncate() - centre).length_squared();
            let wanted = ids.iter().copied().filter(|&id| id != ids[0]);
            let nearest = wanted.min_by(|&one, &other| gap(one).total_cmp(&gap(other)));
            assert_eq!(world.nearest_unit(centre, 99.0, |id| id != ids[0]).unwrap(), nearest);
            world.units_within(centre, 0.001, &mut found).unwrap();
            assert!(ids.iter().filter(|&&id| gap(id) <= 0.001 * 0.001).eq(&found));
        }
        world
    });
}
