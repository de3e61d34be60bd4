//! Rollback and bad input, for riders, routes, scripts and animation.

use crate::support::*;

const GUARD: &str = "ontrigger Alarm gotolabel Chase
:Patrol
gotoactor East run
playanim punch
finishanim
if chance 0.5 gotolabel Patrol
gotoactor West
gotolabel Patrol
:Chase
attack Rocket
sleep 0.4
gotolabel Patrol";

fn scene(builder: WorldBuilder) -> World {
    let terrain = painted(field(), &rectangle([-1.0, -9.0], [1.0, 9.0]), Surface::Blocked);
    let (mut world, mut draws) = (builder.terrain(terrain).build().unwrap(), Draws::new(7));
    set_node(&mut world, "East", 4.0 * Vec3::X);
    set_node(&mut world, "West", -4.0 * Vec3::X);
    let plate = Sensor::Enter(Region::Disc(vec2(6.0, 0.0), 4.0));
    world.add_trigger(Trigger::new("Alarm", plate).cool_down(1.5)).unwrap();
    load(&mut world, GUARD);
    for _ in 0..30 {
        let platform = world.add_platform(draws.platform(30.0).speed(3.0)).unwrap();
        let rider = world.add(pawn(world.platform(platform).unwrap().position));
        let [place, from, to] = [(); 3].map(|()| draws.point(12.0).truncate());
        let guard = actor(&mut world, place.x, place.y);
        let walker = world.add_with(ai_at(from.x, from.y), Order::patrol([to, from]));
        [rider, guard, walker].into_iter().for_each(|pawn| make_boxer(&mut world, pawn));
    }
    world
}

type Tick = (StateHash, Vec<UnitEvent>, Vec<UnitStatus>, Vec<(UnitId, Animation)>);

fn run(world: &mut World, ticks: usize) -> Vec<Tick> {
    let tick = |_| {
        match world.tick() {
            50 => world.paint(&rectangle([-1.0, -2.0], [1.0, 2.0]), Surface::Ground).unwrap(),
            70 => load(world, &GUARD.replace("East run", "East")),
            80 => world.add_agent(boxer().clip("bow", Clip::new(1.0))).unwrap(),
            90 => observe_from_tier(world, 3),
            _ => {}
        }
        world.step();
        let mut animations = Vec::new();
        world.read_animations(&mut animations);
        (world.state_hash(), world.unit_events().to_vec(), world.all(), animations)
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn every_back_end_repeats_riders_routes_scripts_and_animation_after_a_rollback() {
    let expected = run(&mut scene(builder()), 128);
    assert!(expected[127].2.iter().filter(|unit| unit.platform.is_some()).count() > 5);
    assert!(expected.iter().map(|tick| tick.1.len()).sum::<usize>() > 10);
    for (simd, threads, start) in
        [(Simd::Scalar, 2, 1), (Simd::Portable, 3, 40), (Simd::Auto, 1, 51)]
    {
        let mut world = scene(builder().simd(simd).threads(threads));
        assert!(run(&mut world, start) == expected[..start], "{simd}");
        let checkpoint = world.checkpoint();
        for _ in 0..2 {
            assert!(run(&mut world, 128 - start) == expected[start..], "{simd}");
            world.restore(&checkpoint);
        }
    }
}

#[test]
fn each_change_shows_in_the_hash_and_bad_input_leaves_it_alone() {
    let mut world = world();
    let [pawn, plain] =
        [0.0, 3.0].map(|x| world.add(body_at(x, 0.0).controller(ControllerId::SCRIPTED)));
    let (body, gone) = (world.add(body_at(6.0, 0.0)), world.add(body_at(9.0, 0.0)));
    world.remove_unit(gone).unwrap();
    let play = |pawn, clip: &str, channel, alpha| Command::Play(pawn, clip.into(), channel, alpha);
    let agent = |agent| Command::AddAgent(Box::new(agent));
    let good = [
        Command::SetNodes("Gate".into(), vec![Vec3::X.into()]),
        Command::AddScript("main".into(), "gotoactor Gate".into()),
        Command::Order(pawn, Order::script("main")),
        Command::AddScript("main".into(), "sleep 1".into()),
        agent(boxer()),
        Command::SetAgent(pawn, Some("boxer".into())),
        play(pawn, "punch", 1, 1.0),
        Command::SetInput(pawn, "greet".into(), true),
    ];
    for command in good {
        let before = world.state_hash();
        world.apply(&command).unwrap();
        assert_ne!(world.state_hash(), before, "{command:?}");
    }
    world.step();
    let bad = [
        Command::SetNodes(String::new(), vec![]),
        Command::SetNodes("Gate".into(), vec![Vec3::Y.into(), Vec3::NAN.into()]),
        Command::SetNodes("Gate".into(), vec![gone.into()]),
        Command::AddScript(String::new(), "end".into()),
        Command::AddScript("main".into(), "gotoactor Tower".into()),
        Command::Order(pawn, Order::script("other")),
        Command::Order(pawn, Order::named("script")),
        Command::Order(pawn, Order::named("signal")),
        Command::Order(pawn, Order::go_to(Vec2::X)),
        agent(boxer().clip("punch", Clip::new(f32::NAN))),
        agent(boxer().clip("kick", Clip::new(1.0).part("tail"))),
        agent(boxer().activity(Activity::Run, "dash")),
        agent(boxer().input("greet", AgentInput::new("wave", 5))),
        Command::SetAgent(pawn, Some("dancer".into())),
        Command::SetAgent(body, Some("boxer".into())),
        Command::SetAgent(gone, None),
        play(plain, "punch", 1, 1.0),
        play(pawn, "kick", 1, 1.0),
        play(pawn, "punch", 0, 1.0),
        play(pawn, "punch", 5, 1.0),
        play(pawn, "punch", 1, f32::NAN),
        Command::SetInput(pawn, "frown".into(), true),
        Command::SetInput(plain, "greet".into(), true),
    ];
    let before = world.state_hash();
    for command in bad {
        assert!(world.apply(&command).is_err(), "{command:?}");
        assert_eq!(world.state_hash(), before, "{command:?}");
    }
    assert!(world.set_agents(&[plain, body], Some("boxer")).is_err());
    assert_eq!(world.state_hash(), before);
}
