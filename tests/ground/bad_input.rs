//! Bad input is refused, and changes nothing.

use enfilade::{
    Body, ClassicIce, Command, Controller, ControllerId, Lod, Order, Packet, PhysicalIce, Region,
    Surface, Target, Tier, Unit, Vec2, Vec3, World, vec2,
};

use crate::support::*;

const OUT_OF_RANGE: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 2.0e9];

struct Named(&'static str);

impl Controller for Named {
    type State = ();

    fn name(&self) -> &str {
        self.0
    }
}

#[track_caller]
fn assert_refused(world: &mut World, commands: impl IntoIterator<Item = Command>) {
    let before = world.state_hash();
    for command in commands {
        assert!(world.apply(&command).is_err(), "{command:?}");
        assert_eq!(world.state_hash(), before, "{command:?}");
    }
}

#[test]
fn numbers_out_of_range() {
    let mut world = world_on(field());
    let pawn = world.add(ai_at(0.0, 0.0));
    world.run(3);
    for bad in OUT_OF_RANGE {
        let (point, vector, unit) = (vec2(0.0, bad), Vec3::new(0.0, 0.0, bad), body_at(0.0, 0.0));
        let mut packets = [Packet::new(pawn, 1, Vec3::ZERO); 3];
        (packets[0].position, packets[1].velocity, packets[2].facing) = (vector, vector, bad);
        let regions = [
            Region::Rectangle(Vec2::ZERO, point),
            Region::Disc(point, 1.0),
            Region::Disc(Vec2::ZERO, bad),
            Region::Polygon(vec![Vec2::X, Vec2::Y, point]),
        ];
        let units = [body_at(bad, 0.0), unit.radius(bad), unit.facing(bad), unit.hover(bad)];
        let orders = [Order::go_to(point), Order::go_to(Vec2::X).amount(bad)];
        assert_refused(&mut world, packets.map(|packet| Command::Deliver(pawn, packet)));
        assert_refused(&mut world, regions.map(|region| Command::Paint(region, Surface::Ice)));
        assert_refused(&mut world, units.map(Command::Spawn));
        assert_refused(&mut world, orders.map(|order| Command::Order(pawn, order)));
        assert_refused(
            &mut world,
            [
                Command::MoveUnit(pawn, vector),
                Command::SetVelocity(pawn, vector),
                Command::SetWaterLevel(Some(bad)),
                Command::SetObservers(vec![pawn.into(), Target::Point(vector)]),
            ],
        );
        assert!(world.units_within(point, 1.0, &mut Vec::new()).is_err());
        assert!(world.nearest_unit(point, 1.0, |_| true).is_err());
    }
    for range in [f32::NAN, -1.0] {
        assert!(world.units_within(Vec2::ZERO, range, &mut Vec::new()).is_err());
        assert!(world.nearest_unit(Vec2::ZERO, range, |_| true).is_err());
    }
}

#[test]
fn every_number_of_a_body_or_of_ice() {
    #[rustfmt::skip]
    let body = [
        Body::mass, Body::restitution, Body::walk_speed, Body::run_speed, Body::crouch_speed,
        Body::swim_speed, Body::fly_speed, Body::jump_speed, Body::turn_rate, Body::slope_limit,
        Body::step_height, Body::swim_depth, Body::yaw_offset, Body::packet_interval,
    ];
    let physical =
        [PhysicalIce::friction, PhysicalIce::drag, PhysicalIce::traction, PhysicalIce::top_speed];
    let classic = [
        ClassicIce::units_per_cell,
        ClassicIce::collision_range,
        ClassicIce::collision_factor,
        ClassicIce::walk_divisor,
        ClassicIce::speed_cap,
        |ice: ClassicIce, value| ice.decelerations([0.2, 0.05, value]),
    ];
    for bad in OUT_OF_RANGE.into_iter().chain([-400.0]) {
        let spawns = body.map(|set| Command::Spawn(body_at(0.0, 0.0).body(set(Body::new(), bad))));
        assert_refused(&mut empty_world(), spawns);
        assert!(physical.iter().all(|set| rink(set(PhysicalIce::new(), bad)).build().is_err()));
        assert!(classic.iter().all(|set| rink(set(ClassicIce::new(), bad)).build().is_err()));
        assert!(builder().gravity(bad).build().is_err());
    }
}

#[test]
fn malformed_tiers_and_names() {
    let near = || Tier::beyond(0.0);
    for lod in [
        Lod::new([]),
        Lod::new((0..9).map(|index| Tier::beyond(index as f32))),
        Lod::new([Tier::beyond(1.0)]),
        Lod::new([near(), near()]),
        Lod::new([near(), Tier::beyond(f32::NAN)]),
        Lod::new([near().period(0)]),
        Lod::new([near().period(4097)]),
        Lod::new([near().cap(5)]),
        Lod::default().hysteresis(f32::NAN),
    ] {
        assert!(builder().lod(lod.clone()).build().is_err(), "{lod:?}");
    }
    for name in ["", "ai", "twice"] {
        assert!(builder().controller(Named("twice")).controller(Named(name)).build().is_err());
    }
    assert!(empty_world().controller("twice").is_err());
}

#[test]
fn malformed_regions_and_orders() {
    let mut world = world_on(field());
    let [ai, player] = [ai_at(0.0, 0.0), player_at(5.0, 0.0)].map(|unit| world.add(unit));
    world.run(3);
    let regions = [
        rectangle([1.0, 1.0], [0.0, 2.0]),
        Region::Disc(Vec2::ZERO, -1.0),
        Region::Polygon(vec![Vec2::X, Vec2::Y]),
        Region::Polygon(vec![Vec2::X; 4097]),
    ];
    assert_refused(&mut world, regions.map(|region| Command::Paint(region, Surface::Ice)));
    let orders = [
        (ai, Order::patrol([])),
        (ai, Order::patrol(vec![Vec2::X; 4097])),
        (ai, Order::named("chase")),
        (ai, Order::evade(player).amount(-1.0)),
        (ai, Order::fly(3.0)),
        (ai, Order::turn(90.0)),
        (player, Order::named("turn")),
        (player, Order::faster().amount(-1.0)),
        (player, Order::go_to(Vec2::X)),
    ];
    assert_refused(&mut world, orders.map(|(pawn, order)| Command::Order(pawn, order)));
}

#[test]
fn things_that_are_missing() {
    let other = builder().controller(Named("old")).controller(Named("new")).build().unwrap();
    let foreign = other.controller("new").unwrap();
    let mut world = empty_world();
    let [pawn, body, sphere, gone] =
        [ai_at(0.0, 0.0), body_at(5.0, 0.0), Unit::at(Vec3::ZERO), ai_at(9.0, 0.0)]
            .map(|unit| world.add(unit));
    world.remove_unit(gone).unwrap();
    world.run(3);
    let (before, packet) = (world.state_hash(), Packet::new(pawn, 1, Vec3::ZERO));
    for unit in [body, sphere, gone] {
        assert!(world.wake(unit).is_err());
        assert!(world.order_all(&[pawn, unit], &Order::run()).is_err());
        assert!(world.deliver_all(&[(pawn, packet), (unit, packet)]).is_err());
    }
    assert!(world.set_controllers(&[pawn, sphere], Some(ControllerId::PLAYER)).is_err());
    assert!(world.spawn_all(&[ai_at(0.0, 0.0), ai_at(f32::NAN, 0.0)], &mut Vec::new()).is_err());
    assert!(world.remove_units(&[pawn, gone]).is_err());
    assert!(world.set_velocities(&[(pawn, Vec3::Z), (gone, Vec3::Z)]).is_err());
    assert_eq!(world.state_hash(), before);
    assert_refused(
        &mut world,
        [
            Command::Spawn(body_at(0.0, 0.0).controller(foreign)),
            Command::SetController(pawn, Some(foreign)),
            Command::SetController(gone, None),
            Command::Order(pawn, Order::chase(gone)),
            Command::SetObservers(vec![gone.into()]),
            Command::SetObservers(vec![pawn.into(); 257]),
            Command::Paint(everywhere(), Surface::Ice),
            Command::SetWaterLevel(Some(1.0)),
        ],
    );
}
