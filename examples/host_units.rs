//! A game that owns its units and their health, and lets Enfilade fly the missiles.
//!
//! Run it with `cargo run --example host_units`.

use enfilade::{
    Launch, Mover, Munition, Overlay, Phase, Polarity, Splash, Teams, Unit, UnitId, Vec3, WhenLost,
    World, vec3,
};

const TANKS: u64 = 12;
const TURRET: Vec3 = vec3(0.0, 0.0, 1.0);

/// The game's own unit.
struct Tank {
    /// Its stand-in in the world, whose tag is its number.
    unit: UnitId,
    number: u64,
    position: Vec3,
    health: f32,
    /// The share of any damage that gets through. The world knows nothing of such rules.
    exposure: f32,
}

/// Has a turret fire at a column of tanks for ten seconds, and gives the world and the survivors.
fn play() -> enfilade::Result<(World, Vec<Tank>)> {
    // Movers can also come from files, through `load_movers`.
    let hornet = Mover::builder("Hornet")
        .phase(Phase::throw().speed(8.0).throw_yaw(40.0).throw_pitch(20.0).outro(1.5))
        .phase(Phase::guidance().acceleration(30.0).max_speed(20.0).overlay_scales([0.4]))
        .overlay(Overlay::wave(4.0).polarity(Polarity::AlternateMissiles))
        .build()?;
    let mut world = World::builder().seed(7).movers([hornet]).build()?;
    let hornet = world.mover("Hornet")?;
    let warhead = world.add_munition(
        Munition::new()
            .hits_units(Teams::Enemies)
            .splash(Splash::new([(0.5, 1.0), (2.0, 0.25)]))
            .leads(true)
            .when_lost(WhenLost::Retarget(10.0)),
    )?;

    let mut tanks = Vec::new();
    for number in 0..TANKS {
        let position = vec3(12.0, -2.0 * number as f32, 0.5);
        // With no body it stays where it is put, and with no health the world never kills it.
        let unit = world.spawn(Unit::at(position).radius(0.5).team(1).tag(number))?;
        let exposure = if number % 3 == 0 { 0.5 } else { 1.0 };
        tanks.push(Tank { unit, number, position, health: 100.0, exposure });
    }

    let (mut moves, mut poses) = (Vec::new(), Vec::new());
    for tick in 0..320 {
        // The game moves its own units, and says where they all are before each tick.
        tanks.iter_mut().for_each(|tank| tank.position.y += 3.0 / world.tick_rate());
        moves.clear();
        moves.extend(tanks.iter().map(|tank| (tank.unit, tank.position)));
        world.move_units(&moves)?;

        if let (0, Some(leader)) = (tick % 16, tanks.first()) {
            let launch = Launch::new(hornet, TURRET, leader.unit).munition(warhead).damage(12.0);
            for index in 0..4 {
                world.launch(launch.team(0).attack(tick / 16, index))?;
            }
        }
        world.step();

        for damage in world.damage() {
            if let Ok(index) = tanks.binary_search_by_key(&damage.unit_tag, |tank| tank.number) {
                tanks[index].health -= damage.amount * tanks[index].exposure;
            }
        }
        for wreck in tanks.extract_if(.., |tank| tank.health <= 0.0) {
            println!("tick {tick}: tank {} is destroyed at {:.1}", wreck.number, wreck.position);
            world.remove_unit(wreck.unit)?;
        }

        // A renderer asks for poses at any point within the tick, as often as it likes.
        world.read_missile_poses(0.5, &mut poses);
        if let (0, Some(pose)) = (tick % 64, poses.first()) {
            println!("tick {tick}: drawing {} missiles, one at {:.1}", poses.len(), pose.position);
        }
    }
    Ok((world, tanks))
}

fn main() -> enfilade::Result<()> {
    let (world, tanks) = play()?;
    println!("{} of {TANKS} tanks got away; state hash {}", tanks.len(), world.state_hash());
    Ok(())
}

#[test]
fn the_game_decides_who_dies_and_where_the_rest_are() {
    let (world, tanks) = play().unwrap();
    assert!((1..TANKS as usize - 2).contains(&tanks.len()), "{} are left", tanks.len());
    assert_eq!((world.unit_count(), world.stats().deaths), (tanks.len(), 0));
    assert!(tanks.iter().all(|tank| world.position(tank.unit) == Some(tank.position)));
}
