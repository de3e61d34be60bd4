//! Movement packets, and remote pawns that follow them in another world.

use enfilade::{
    Body, ControllerId, Footing, Gait, Order, Packet, Surface, UnitId, Vec2, Vec3, World, vec2,
};

use crate::support::*;

fn sender(order: Order) -> (World, UnitId) {
    let (mut world, body) = (world_on(field()), Body::new().packet_interval(0.25).fly_speed(3.0));
    let pawn = world.add_with(ai_at(0.0, 0.0).body(body).tag(7), order);
    (world, pawn)
}

fn receiver() -> (World, UnitId) {
    let mut world = world_on(field());
    let unit = body_at(0.0, 0.0).body(Body::new().fly_speed(3.0));
    let pawn = world.add(unit.controller(ControllerId::REMOTE));
    (world, pawn)
}

#[test]
fn packets_are_sent_at_the_interval_and_once_on_coming_to_rest() {
    let ((mut world, pawn), mut sent) = (sender(Order::go_to(Vec2::X * 3.9)), Vec::new());
    world.add_with(ai_at(0.0, 9.0), Order::go_to(Vec2::Y * 20.0));
    for _ in 0..5 * SECOND {
        world.step();
        for packet in world.packets() {
            let status = world.status(pawn);
            assert_eq!((packet.unit, packet.tag, packet.tick), (pawn, 7, world.tick()));
            assert_eq!((packet.position, packet.velocity), (status.position, status.velocity));
            sent.push((packet.tick, packet.velocity != Vec3::ZERO));
        }
    }
    let on_the_way = (0..8).map(|index| (1 + 8 * index, true));
    assert_eq!(sent, on_the_way.chain([(64, false)]).collect::<Vec<_>>());
}

/// Gives the furthest that the remote pawn strayed. Each packet is lost, or has one of the delays.
fn relay(surface: Surface, delays: &[Option<u64>]) -> f32 {
    let course = [vec2(12.0, 0.0), vec2(12.0, 9.0), vec2(-4.0, -3.0)];
    let ((mut home, pawn), (mut away, remote)) =
        (sender(Order::named("go_to").points(course)), receiver());
    home.paint(&everywhere(), surface).unwrap();
    away.paint(&everywhere(), surface).unwrap();
    let (mut random, mut in_transit, mut furthest) = (Random::new(8), Vec::new(), 0.0_f32);
    for _ in 0..25 * SECOND {
        home.step();
        for &packet in home.packets() {
            // Nothing comes after the last to make up for it.
            let delay = if packet.velocity == Vec3::ZERO { Some(0) } else { random.pick(delays) };
            in_transit.extend(delay.map(|delay| (home.tick() + delay, packet)));
        }
        for (_, packet) in in_transit.extract_if(.., |(due, _)| *due < home.tick()) {
            away.deliver(remote, &packet).unwrap();
        }
        let before = away.place(remote);
        away.step();
        assert!(away.place(remote).distance(before) < 0.25, "it jumped in tick {}", away.tick());
        furthest = furthest.max(away.place(remote).distance(home.place(pawn)));
    }
    assert_at(
        away.place(remote),
        home.place(pawn),
        if surface == Surface::Ice { 0.2 } else { 1.0e-3 },
    );
    assert_near(away.status(remote).facing, home.status(pawn).facing, 0.01);
    furthest
}

#[test]
fn a_remote_pawn_keeps_close_to_its_sender() {
    assert_near(relay(Surface::Ground, &[Some(0)]), 0.0, 1.0);
}

#[test]
fn a_remote_pawn_keeps_close_on_ice_too() {
    assert_near(relay(Surface::Ice, &[Some(0)]), 0.0, 1.5);
}

#[test]
fn a_remote_pawn_outlasts_lost_and_reordered_packets() {
    assert_near(relay(Surface::Ground, &[None, Some(0), Some(1), Some(3), Some(14)]), 0.0, 3.0);
}

#[test]
fn a_stale_packet_is_ignored_and_a_far_one_is_obeyed_at_once() {
    let (mut world, pawn) = receiver();
    for (tick, x) in [(9, 50.0), (8, -50.0), (9, -50.0)] {
        world.deliver(pawn, &Packet::new(pawn, tick, Vec3::X * x)).unwrap();
        world.step();
        assert_eq!(world.place(pawn), Vec2::X * 50.0);
    }
}

#[test]
fn a_remote_pawn_stops_when_packets_do() {
    let (mut world, pawn) = receiver();
    let mut packet = Packet::new(pawn, 1, Vec3::ZERO);
    packet.velocity = Vec3::X * 2.0;
    world.deliver(pawn, &packet).unwrap();
    world.run(3 * SECOND);
    assert_at(world.place(pawn), Vec2::X, 1.0e-3);
    assert!(world.status(pawn).asleep);
}

#[test]
fn gait_jumps_and_flight_carry_over() {
    let ((mut home, pawn), (mut away, remote)) = (sender(Order::go_to(Vec2::X * 50.0)), receiver());
    for (order, ticks, footing) in [
        (Order::run(), SECOND, Footing::Ground),
        (Order::jump(), SECOND / 2, Footing::Airborne),
        (Order::fly(4.0), 3 * SECOND, Footing::Flying),
    ] {
        home.tell(pawn, order);
        for _ in 0..ticks {
            home.step();
            home.packets().iter().for_each(|packet| away.deliver(remote, packet).unwrap());
            away.step();
        }
        assert_eq!((away.status(remote).gait, away.status(remote).footing), (Gait::Run, footing));
    }
    assert_near(away.status(remote).position.z, 4.0, 1.0e-3);
}
