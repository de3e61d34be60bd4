//! What a game's own controller is promised.

use enfilade::UnitEventKind::{Custom, Refused};
use enfilade::{
    AiController, AiState, Body, Command, Controller, ControllerId, Order, Packet, Pawn, Refusal,
    Unit, Vec2, Vec3, World, vec2,
};

use crate::support::*;

fn world_with(controller: impl Controller) -> (World, ControllerId) {
    let name = controller.name().to_owned();
    let world = builder().controller(controller).build().unwrap();
    let kind = world.controller(&name).unwrap();
    (world, kind)
}

/// Notes each call by its entry point's initial, and the tick.
struct Diarist {
    version: u32,
}

const DIARIST: Diarist = Diarist { version: 1 };

impl Controller for Diarist {
    type State = String;

    fn name(&self) -> &str {
        "diarist"
    }

    fn version(&self) -> u32 {
        self.version
    }

    fn constructed(&self, pawn: &mut Pawn, diary: &mut String) {
        *diary += &format!("c{}", pawn.tick());
    }

    fn behave(&self, pawn: &mut Pawn, diary: &mut String, order: &Order) -> Result<(), Refusal> {
        *diary += &format!(" {}{}", order.name, pawn.tick());
        pawn.go_to(Vec2::X, 16.0, 0.0);
        pawn.report(Custom(1));
        pawn.command(Command::Wake(pawn.id()));
        if order.name == "wrong" { Err(Refusal::Unknown(&[])) } else { Ok(()) }
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut String)>) {
        pawns.for_each(|(pawn, diary)| *diary += &format!(" b{}", pawn.tick()));
    }

    fn after_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut String)>) {
        pawns.for_each(|(pawn, diary)| *diary += &format!(" a{}", pawn.tick()));
    }

    fn movement_received(&self, pawn: &mut Pawn, diary: &mut String, _: &Packet) {
        *diary += &format!(" m{}", pawn.tick());
    }
}

#[test]
fn each_entry_point_is_called_when_it_should_be() {
    let (mut world, kind) = world_with(DIARIST);
    let pawn = world.add(body_at(0.0, 0.0).controller(kind));
    world.run(3);
    world.tell(pawn, Order::named("go"));
    world.run(4);
    world.deliver(pawn, &Packet::new(pawn, 0, Vec3::ZERO)).unwrap();
    world.run(3);
    // Its turn is in even ticks. The order, the arrival and the packet each add a decision.
    assert_eq!(
        world.controller_state::<Diarist>(pawn).unwrap(),
        "c0 b0 b2 go3 b3 a3 b4 a4 b5 b6 m7 b7 b8"
    );
}

#[test]
fn all_that_a_refused_order_did_is_undone() {
    let (mut world, kind) = world_with(DIARIST);
    let pawn = world.add(body_at(0.0, 0.0).controller(kind));
    let other = world.add(ai_at(5.0, 0.0));
    world.run(3);
    let before = world.state_hash();
    assert_eq!(
        world.order(pawn, &Order::named("wrong")).unwrap_err().to_string(),
        "the `diarist` controller refused the order `wrong`: it has no such order"
    );
    for pawns in [[pawn, other], [other, pawn]] {
        let error = world.order_all(&pawns, &Order::named("petrol")).unwrap_err();
        assert!(error.to_string().ends_with("did you mean `patrol`?"), "{error}");
    }
    assert_eq!(world.state_hash(), before);
    assert_eq!(world.watch(pawn, 4), []);
}

#[test]
fn an_action_that_is_refused_changes_nothing_though_the_state_is_not_copied() {
    let mut world = builder().build().unwrap();
    let pawn = world.add(ai_at(0.0, 0.0));
    world.tell(pawn, Order::go_to(Vec2::X * 50.0));
    world.run(3);
    let before = world.state_hash();
    for order in [Order::act(18), Order::named("act")] {
        assert!(AiController::default().refuses_cleanly(&order));
        world.order(pawn, &order).unwrap_err();
        assert_eq!(world.state_hash(), before);
    }
}

#[test]
fn controllers_are_attached_swapped_and_removed() {
    let (mut world, kind) = world_with(DIARIST);
    let pawn = world.add(body_at(0.0, 0.0));
    for next in [Some(ControllerId::PLAYER), Some(kind), None] {
        world.set_controller(pawn, Some(ControllerId::AI)).unwrap();
        world.tell(pawn, Order::go_to(Vec2::X * 50.0));
        assert_at(world.second_of(pawn), Vec2::X * 2.0, 1.0e-4);
        world.set_controller(pawn, next).unwrap();
        assert_eq!(world.second_of(pawn), Vec2::ZERO);
        assert_eq!(world.status(pawn).controller, next);
        assert!(world.controller_state::<AiController>(pawn).is_none());
        assert_eq!(world.tier_counts()[0], usize::from(next.is_some()));
    }
}

#[test]
fn each_pawn_keeps_its_own_state_as_others_come_and_go() {
    let ((mut world, kind), mut random) = (world_with(DIARIST), Random::new(9));
    let body = Body::new().collides(false);
    let units: Vec<_> = (0..200).map(|_| world.add(body_at(1.0, 0.0).body(body))).collect();
    let mut attached = vec![None; units.len()];
    for _ in 0..600 {
        let index = random.below(units.len());
        let next = random.pick(&[Some(kind), Some(kind), Some(ControllerId::AI), None]);
        world.set_controller(units[index], next).unwrap();
        attached[index] = (next == Some(kind)).then_some(world.tick());
        world.step();
    }
    for (&unit, tick) in units.iter().zip(attached) {
        let diary = world.controller_state::<Diarist>(unit);
        let opening = diary.map(|diary| diary.split(' ').take(2).collect::<String>());
        assert_eq!(opening, tick.map(|tick| format!("c{tick}b{tick}")));
    }
}

#[test]
fn state_is_checkpointed_and_hashed_with_the_version() {
    let hash_after = |version, order: &'static str| {
        let (mut world, kind) = world_with(Diarist { version });
        let pawn = world.add(body_at(0.0, 0.0).controller(kind));
        let checkpoint = world.checkpoint();
        world.tell(pawn, Order::named("forgotten"));
        world.run(5);
        world.restore(&checkpoint);
        assert_eq!(world.controller_state::<Diarist>(pawn).unwrap(), "c0");
        world.tell(pawn, Order::named(order));
        world.state_hash()
    };
    assert_eq!(hash_after(1, "this"), hash_after(1, "this"));
    assert_ne!(hash_after(1, "this"), hash_after(1, "that"));
    assert_ne!(hash_after(1, "this"), hash_after(2, "this"));
}

/// An AI that cannot cross X = 3.
struct Fenced(AiController);

impl Controller for Fenced {
    type State = AiState;

    fn name(&self) -> &str {
        "fenced"
    }

    fn behave(&self, pawn: &mut Pawn, state: &mut AiState, order: &Order) -> Result<(), Refusal> {
        self.0.behave(pawn, state, order)
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut AiState)>) {
        self.0.before_motion(pawns);
    }

    fn after_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut AiState)>) {
        for (mut pawn, _) in pawns.filter(|(pawn, _)| pawn.position().x > 3.0) {
            pawn.set_position(vec2(pawn.previous_position().x, pawn.position().y));
        }
    }
}

#[test]
fn a_wrapped_built_in_corrects_a_position_before_the_host_sees_it() {
    let (mut world, kind) = world_with(Fenced(AiController::default()));
    let pawn = world.add_with(body_at(0.0, 0.0).controller(kind), Order::go_to(vec2(6.0, 4.0)));
    for _ in 0..20 * SECOND {
        world.step();
        assert!(world.place(pawn).x <= 3.0);
    }
    assert_at(world.place(pawn), vec2(3.0, 4.0), 0.1);
}

/// A kind that is only a name and a decision.
struct Decider(&'static str, fn(&mut Pawn));

impl Controller for Decider {
    type State = ();

    fn name(&self) -> &str {
        self.0
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut ())>) {
        pawns.for_each(|(mut pawn, ())| self.1(&mut pawn));
    }
}

#[test]
fn commands_are_applied_in_id_order_across_kinds_shards_and_threads() {
    let spawn_two = |pawn: &mut Pawn| {
        for tag in [2 * pawn.tag(), 2 * pawn.tag() + 1] {
            pawn.command(Command::Spawn(Unit::at(Vec3::ZERO).tag(tag)));
        }
    };
    let builder = builder().controller(Decider("a", spawn_two)).controller(Decider("b", spawn_two));
    let mut world = builder.threads(3).build().unwrap();
    let kinds = ["b", "a"].map(|name| world.controller(name).unwrap());
    for tag in 0..9000 {
        world.add(body_at(tag as f32 * 2.0, 9.0).controller(kinds[tag as usize % 2]).tag(tag));
    }
    world.step();
    assert!(world.all()[9000..].iter().map(|unit| unit.tag).eq(0..18_000));
}

#[test]
fn all_decide_on_one_snapshot_and_a_command_that_fails_is_reported() {
    let (mut world, kind) = world_with(Decider("hunter", |pawn| {
        if let Some(prey) = pawn.nearest(9.0, |other| !other.is_pawn()) {
            pawn.command(Command::RemoveUnit(prey.id()));
        }
    }));
    let [_, second] = [-2.0, 2.0].map(|x| world.add(body_at(x, 0.0).controller(kind)));
    world.add(Unit::at(Vec3::ZERO));
    world.step();
    let events: Vec<_> = world.unit_events().iter().map(|event| (event.unit, event.kind)).collect();
    assert_eq!((events, world.unit_count()), (vec![(second, Refused)], 2));
}

#[test]
fn numbers_that_are_not_finite_never_reach_the_world() {
    let (mut world, kind) = world_with(Decider("wild", |pawn| {
        let values = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 1.0e-42, -1.0, 3.0];
        let [a, b, c, d] = [0, 1, 2, 3].map(|draw| values[(pawn.random(draw) * 7.0) as usize]);
        match (pawn.random(4) * 6.0) as u32 {
            0 => pawn.go_to(vec2(a, b), c, d),
            1 => pawn.head(vec2(a, b), c),
            2 => pawn.fly(a),
            3 => pawn.set_position(vec2(a, b)),
            4 => pawn.for_each_neighbour(a, |other| assert!(other.position().is_finite())),
            _ => pawn.command(Command::SetVelocity(pawn.id(), Vec3::new(a, b, c))),
        }
    }));
    for index in 0..20 {
        world.add(body_at(index as f32, 0.0).body(Body::new().fly_speed(9.0)).controller(kind));
    }
    for _ in 0..300 {
        world.step();
        assert_sound(&world);
    }
}
