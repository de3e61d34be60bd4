//! A scene with some of everything, and a host that calls every method that changes a world.

use enfilade::*;
use serde::{Deserialize, Serialize};

/// The tour's last commands are given before this tick.
pub const TICKS: u64 = 48;

/// Walks in steps, and counts them.
pub struct Pacer(pub u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paces {
    pub count: u32,
    pub marks: Vec<(UnitId, f32)>,
}

impl Controller for Pacer {
    type State = Paces;

    fn name(&self) -> &str {
        "pacer"
    }

    fn version(&self) -> u32 {
        self.0
    }

    fn behave(&self, pawn: &mut Pawn, paces: &mut Paces, order: &Order) -> Result<(), Refusal> {
        paces.marks.push((pawn.id(), order.amount.ok_or(Refusal::Needs("an amount"))?));
        // These wait in the mail until the next tick.
        pawn.report(UnitEventKind::Custom(7));
        pawn.command(Command::SetVelocity(pawn.id(), Vec3::Z));
        pawn.send_packet();
        Ok(())
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Paces)>) {
        for (mut pawn, paces) in pawns {
            paces.count = paces.count.wrapping_add(1);
            pawn.head(direction_at(paces.count as f32 * 40.0), 1.0);
            pawn.wake_in(5);
        }
    }
}

pub fn builder() -> WorldBuilder {
    World::builder().threads(1).event_mask(EventMask::ALL).controller(Pacer(1))
}

pub fn start() -> Simulation {
    let mirrored = r#"
        { name = "heralds", count = 2, place.ring.radius = 19, controller = "ai", body.packet_interval = 0.1, orders = [{ flock = {} }] },
        { name = "ghosts", mirror = { group = "heralds", delay = 4 } },
        { name = "ball","#;
    let text =
        include_str!("../../fixtures/scenes/pageant.toml").replace(r#"{ name = "ball","#, mirrored);
    let scenario = Scenario::parse("tour", &text).unwrap().set("seed", "5").unwrap();
    scenario
        .controller(Pacer(1))
        .start(&RunSettings::new().threads(1).event_mask(EventMask::ALL))
        .unwrap()
}

/// The tour as it is once it has been given its commands for a tick, and has yet to run that.
pub fn at(tick: u64) -> Simulation {
    let mut run = start();
    while run.tick() < tick {
        step(&mut run);
    }
    command(run.world_mut());
    run
}

pub fn step(run: &mut Simulation) {
    command(run.world_mut());
    run.step().unwrap();
}

/// All that a host can see of a world, but for the missiles that have just ended.
pub fn view(world: &World) -> String {
    let (mut units, mut missiles, mut poses, mut platforms, mut animations) = Default::default();
    world.read_units(&mut units);
    world.read_missiles(&mut missiles);
    world.read_missile_poses(0.3, &mut poses);
    poses.retain(|pose| world.missile(pose.id).is_some());
    world.read_platform_poses(0.3, &mut platforms);
    world.read_animations(&mut animations);
    let mut unit_poses = Vec::new();
    world.read_unit_poses(0.3, &mut unit_poses);
    let statuses: Vec<_> = platforms.iter().map(|&(id, _)| world.platform(id)).collect();
    let hit = world.trace(Trace::ray(vec3(-9.0, 0.0, 1.5), vec3(9.0, 0.0, 1.5)));
    format!(
        "{:?}",
        (
            world.state_hash(),
            units,
            unit_poses,
            missiles,
            poses,
            platforms,
            statuses,
            animations,
            hit
        )
    )
}

/// What the latest tick reported.
pub fn reports(world: &World) -> String {
    format!(
        "{:?}",
        (
            world.events(),
            world.unit_events(),
            world.damage(),
            world.stage_events(),
            world.packets()
        )
    )
}

const WALKER: u64 = 101;
const PACER: u64 = 102;
const SOLDIER: u64 = 103;
const BALL: u64 = 104;
const SCOUT: u64 = 105;

pub fn tagged(world: &World, tag: u64) -> Vec<UnitId> {
    let mut units = Vec::new();
    world.read_units(&mut units);
    units.iter().filter(|unit| unit.tag == tag).map(|unit| unit.id).collect()
}

/// Gives the commands that are due. It remembers nothing, so it suits a world that was just loaded.
pub fn command(world: &mut World) {
    try_to_command(world).unwrap();
}

fn try_to_command(world: &mut World) -> Result<()> {
    let [walkers, pacers, soldiers, balls] =
        [WALKER, PACER, SOLDIER, BALL].map(|tag| tagged(world, tag));
    let (mut platforms, mut solids, mut missiles) = (Vec::new(), Vec::new(), Vec::new());
    world.read_platform_poses(1.0, &mut platforms);
    world.read_solids(&mut solids);
    world.read_missiles(&mut missiles);
    let own_platform = platforms
        .iter()
        .map(|pose| pose.0)
        .find(|&id| world.platform(id).is_some_and(|it| it.tag == BALL));
    match world.tick() {
        0 => set_up(world)?,
        1 => {
            world.add_agent(
                Agent::new("clown")
                    .clip("bow", Clip::new(1.0))
                    .input("grin", AgentInput::new("bow", 1)),
            )?;
            world.set_agents(&walkers[..2], Some("clown"))?;
            world.set_agent(pacers[0], Some("clown"))?;
            world.set_nodes("home", &[vec3(5.0, 5.0, 0.0).into(), balls[0].into()])?;
            world.add_script(Script::compile("homing", "sleep 0.3\ngotoactor home")?)?;
            world.set_controllers(&walkers[10..], Some(ControllerId::SCRIPTED))?;
            world.order_all(&walkers[10..], &Order::script("homing"))?;
            world.set_controller(walkers[9], Some(ControllerId::REMOTE))?;
        }
        3 => {
            let packet = Packet::new(balls[0], 3, vec3(-8.0, 3.0, 0.0));
            world.deliver(walkers[9], &packet)?;
            world.deliver_all(&[(walkers[9], Packet::new(balls[0], 4, vec3(-8.0, 4.0, 0.0)))])?;
            world.play(walkers[0], "bow", 2, 0.5)?;
            world.set_input(walkers[1], "grin", true)?;
            world.set_observers(&[balls[0].into(), platforms[0].0.into(), Vec3::ZERO.into()])?;
        }
        5 => {
            world.set_water_level(Some(0.2))?;
            world.set_velocity(balls[0], vec3(-0.0, 2.0, 0.0))?;
            world.set_velocities(&[(balls[1], Vec3::X), (soldiers[0], Vec3::Y)])?;
            world.wake(pacers[1])?;
            world.set_active(own_platform.unwrap(), true)?;
        }
        9 | 17 => volley(world, &balls, &soldiers, platforms[0].0)?,
        12 => {
            world.order(walkers[8], &Order::go_to(vec2(6.0, -1.0)))?;
            world.set_team(balls[1], Some(2))?;
            world.set_health(balls[1], Some(500.0))?;
            world.set_teams(&pacers, Some(3))?;
            world.set_healths(&[(pacers[0], Some(9.0e3))])?;
            world.attack_all(&soldiers[1..2], Some(soldiers[0]))?;
            world.attack(soldiers[0], soldiers.last().copied())?;
            world.set_frozen(own_platform.unwrap(), true)?;
        }
        19 => {
            world.order_all(&walkers[..4], &Order::go_to(vec2(20.0, 1.0)))?;
            world.order_all(&walkers[4..8], &Order::march(vec2(20.0, 5.0), Formation::Line))?;
            world.order(walkers[0], &Order::hold().queued())?;
            for (index, &scout) in tagged(world, SCOUT).iter().enumerate() {
                world.order(
                    scout,
                    &Order::go_to(vec2(2.0 + 0.65 * (index * index % 31) as f32, 0.5)),
                )?;
            }
            let scythe = world
                .add_munition(Munition::new().radius(3.0).hits_units(Teams::All).pierce(50))?;
            // It starts on a unit, so it has pierced one by the next tick.
            let (bolt, from) =
                (world.mover("Bolt")?, world.position(walkers[9]).unwrap() + Vec3::Z);
            // The next tick removes two missiles, whichever they are.
            let launch = Launch::new(bolt, from, from + Vec3::Y * 20.0).munition(scythe);
            world.launch_all(&[launch; 3], &mut Vec::new())?;
        }
        20 => {
            world.order(walkers[7], &Order::patrol([vec2(9.0, 0.0), vec2(-9.0, 0.0)]))?;
            world.order_all(&pacers, &Order::named("mark").amount(-0.0))?;
            world.move_unit(balls[0], vec3(3.0, 14.0, 4.0))?;
            world.move_units(&[(walkers[0], vec3(-6.0, -3.0, 0.0))])?;
            world.retarget(missiles[0].id, balls[1])?;
            world.retarget_all(&[(missiles[2].id, Vec3::Z.into())])?;
            world.remove_missiles(&[missiles[3].id; 2])?;
            world.remove_missile(missiles[1].id)?;
            volley(world, &balls, &soldiers, platforms[0].0)?;
            world.remove_unit(balls[2])?;
            world.fire(world.trigger("bell")?, Some(balls[0]))?;
            world.remove_solid(solids.last().unwrap().0)?;
            world.remove_platform(own_platform.unwrap())?;
        }
        27 => {
            world.remove_units(&[walkers[3], walkers[3], walkers[4]])?;
            world.remove_trigger(world.trigger("bell")?)?;
            let vine = world.vines().last().unwrap().0;
            world.remove_vine(vine)?;
            let weapon = world.unit(soldiers[0]).unwrap().weapon;
            world.set_weapon(soldiers[0], None)?;
            world.set_weapons(&balls[..1], weapon)?;
            world.apply(&Command::Spawn(Unit::at(Vec3::Z * 9.0).body(Body::new())))?;
        }
        _ => {}
    }
    if (1..20).contains(&world.tick()) {
        // One of these is in a blend at any time.
        world.launch(Launch::new(
            world.mover("Swarm")?,
            vec3(20.0, -20.0, 3.0),
            vec3(20.0, 0.0, 3.0),
        ))?;
    }
    Ok(())
}

fn set_up(world: &mut World) -> Result<()> {
    world.paint(&Region::Disc(vec2(-12.0, 14.0), 7.0), Surface::Ice)?;
    let walker = |row| {
        Unit::at(vec3(-10.0, row as f32 - 6.0, 0.0))
            .radius(0.3)
            .controller(ControllerId::AI)
            .tag(WALKER)
    };
    world.spawn_all(&Vec::from_iter((0..12).map(walker)), &mut Vec::new())?;
    for row in 0..16 {
        let place = vec3(-2.5 - (row % 2) as f32, (row / 2) as f32 * 0.5 - 2.0, 0.0);
        world.spawn(Unit::at(place).radius(0.1).controller(ControllerId::AI).tag(SCOUT))?;
    }
    let pacer = world.controller("pacer")?;
    for x in [-13.0, -11.0] {
        world.spawn(Unit::at(vec3(x, 14.0, 0.0)).radius(0.5).controller(pacer).tag(PACER))?;
    }
    for x in [-20.0, 0.0, 20.0] {
        world.spawn(
            Unit::at(vec3(x, 20.0, 3.0)).radius(0.5).hover(2.0).velocity(-Vec3::Y).tag(BALL),
        )?;
    }

    world.add_solid(Solid::sphere(vec3(15.0, 15.0, 0.0), 1.0))?;
    world.add_solids(&[Solid::cuboid(vec3(18.0, 18.0, 0.0), Vec3::ONE)], &mut Vec::new())?;
    let path = Path::through([vec3(15.0, -5.0, 3.0), vec3(18.0, 0.0, 4.0), vec3(15.0, 5.0, 3.0)]);
    let path = path.spline(true).rumble(0, Rumble::new(Vec3::Z, 0.1)).build()?;
    world.add_platform(
        Platform::on(path.clone()).delay(0.1).rotation(PlatformRotation::Path).tag(BALL),
    )?;
    let shuttle =
        Platform::on(path).kind(PlatformKind::Freezing).rotation(PlatformRotation::PathYaw);
    world.add_platforms(&[shuttle.speed(9.0).offset(Vec3::Z * 3.0)], &mut Vec::new())?;
    world.add_vine(Vine::new(vec3(15.0, 15.0, 5.0), -Vec3::Z))?;
    world.add_trigger(
        Trigger::new("bell", Sensor::Every(0.2)).then(Command::SetNodes("bell".into(), vec![])),
    )?;

    let splash = Splash::new([(1.0, 1.0), (2.0, 0.5)]).push(2.0);
    let shell = world
        .add_munition(Munition::new().hits_terrain(true).splash(splash).interceptable(true))?;
    let dart = world
        .add_munition(Munition::new().radius(0.2).hits_units(Teams::All).pierce(3).leads(true))?;
    let (bolt, mortar) = (world.mover("Bolt")?, world.mover("Mortar")?);
    let weapons = [
        Weapon::new([mortar]).munition(shell).salvo(3, 0.1),
        Weapon::new([bolt]).munition(dart),
        Weapon::new([bolt]).point_defence(true),
    ];
    for (row, weapon) in weapons.into_iter().enumerate() {
        let weapon =
            world.add_weapon(weapon.range(15.0).period(0.25).period_variance(0.1).damage(3.0))?;
        for team in 0..2 {
            let place = vec3(f32::from(team) * 10.0 - 5.0, row as f32 - 20.0, 0.0);
            let soldier = Unit::at(place).radius(0.4).hover(0.5).body(Body::new()).tag(SOLDIER);
            world.spawn(soldier.team(team).health(60.0).weapon(weapon))?;
        }
    }
    Ok(())
}

/// One of each mover, at each kind of target, and one of each kind of munition.
fn volley(
    world: &mut World,
    balls: &[UnitId],
    soldiers: &[UnitId],
    platform: PlatformId,
) -> Result<()> {
    let (from, bolt) = (vec3(-15.0, -15.0, 4.0), world.mover("Bolt")?);
    let first = world.launch(Launch::new(world.mover("Swarm")?, from, vec3(20.0, 20.0, 2.0)))?;
    let targets =
        [balls[0].into(), balls[2].into(), platform.into(), first.into(), Target::Point(Vec3::Z)];
    let attachments = Attachments::new().launch_offset(Vec3::Z).impact_offset(Vec3::X);
    let aimed = world.movers().iter().zip(targets.into_iter().cycle());
    let launches =
        aimed.map(|((mover, _), target)| Launch::new(mover, from, target).attachments(attachments));
    world.launch_all(&Vec::from_iter(launches), &mut Vec::new())?;

    let hook = world.add_munition(Munition::new().return_mover(bolt))?;
    let near = world.position(soldiers[0]).unwrap() + Vec3::Z;
    world.launch(
        Launch::new(bolt, near, near + Vec3::Y * 3.0).launcher(soldiers[0]).munition(hook),
    )?;
    if world.tick() == 17 {
        let rider = world.spawn(Unit::at(from).radius(0.3).body(Body::new()))?;
        world.launch(Launch::new(world.mover("Leap")?, from, Vec3::X * 9.0).cargo(rider))?;
    }
    Ok(())
}
