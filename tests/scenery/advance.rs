//! Real time into ticks.

use crate::support::*;

#[test]
fn time_becomes_whole_ticks_and_a_fraction_and_at_most_a_second_is_taken() {
    let mut world = world();
    let mut advance = |seconds| {
        let Advance { ticks, fraction, dropped, .. } = world.advance(seconds).unwrap();
        (ticks, fraction, dropped)
    };
    assert_eq!(advance(0.75 / 32.0), (0, 0.75, 0.0));
    assert_eq!(advance(2.5 / 32.0), (3, 0.25, 0.0));
    assert_eq!(advance(3.5), (32, 0.25, 2.5));
    assert_eq!(advance(0.0), (0, 0.25, 0.0));
    assert_eq!(world.tick(), 35);
}

fn busy_world() -> World {
    let mut world = builder().event_mask(EventMask::ALL).build().unwrap();
    let mut body = Body::default();
    body.packet_interval = 0.25;
    let walker = world.spawn(pawn(Vec3::ZERO).body(body).controller(ControllerId::AI)).unwrap();
    world.order(walker, &Order::patrol([Vec2::X, Vec2::Y])).unwrap();
    let gun = Trigger::new("gun", Sensor::Every(0.1));
    world.add_trigger(gun.then(Command::Launch(rocket(&world, 5.0 * Vec3::X, walker)))).unwrap();
    world
}

#[derive(Debug, Default, PartialEq)]
struct Reports(Vec<Event>, Vec<UnitEvent>, Vec<StageEvent>, Vec<Packet>);

impl Reports {
    fn read(&mut self, world: &World) {
        self.0.extend(world.events());
        self.1.extend(world.unit_events());
        self.2.extend(world.stage_events());
        self.3.extend(world.packets());
    }
}

#[test]
fn any_frame_rate_gives_the_state_and_every_event_of_plain_steps() {
    let (mut framed, mut stepped, mut draws) = (busy_world(), busy_world(), Draws::new(3));
    let (mut of_frames, mut of_steps) = (Reports::default(), Reports::default());
    for _ in 0..60 {
        let advance = framed.advance(draws.pick(&[0.004, 0.016, 0.3, 2.0])).unwrap();
        of_frames.read(&framed);
        for _ in 0..advance.ticks {
            stepped.step();
            of_steps.read(&stepped);
        }
        assert_eq!(framed.state_hash(), stepped.state_hash());
    }
    assert_eq!(of_frames, of_steps);
    let Reports(missiles, units, stage, packets) = of_steps;
    assert!(![missiles.len(), units.len(), stage.len(), packets.len()].contains(&0));
}
