//! A game that owns its units and lets Enfilade fly the missiles.
//!
//! Run it with `cargo run --example embed`.

use enfilade::{EventKind, Launch, Mover, Outcome, Overlay, Phase, Polarity, Unit, World, vec3};

fn main() -> enfilade::Result<()> {
    // Movers can also come from files, through `load_movers`.
    let hornet = Mover::builder("Hornet")
        .phase(Phase::throw().speed(8.0).throw_yaw(40.0).throw_pitch(20.0).outro(1.5))
        .phase(Phase::guidance().acceleration(30.0).max_speed(20.0).overlay_scales([0.4]))
        .overlay(Overlay::wave(4.0).polarity(Polarity::AlternateMissiles))
        .build()?;
    let mut world = World::builder().seed(7).movers([hornet]).build()?;
    let hornet = world.mover("Hornet")?;

    let mut tank_position = vec3(12.0, -3.0, 0.5);
    let tank = world.spawn(Unit::at(tank_position).radius(0.5))?;
    for index in 0..4 {
        let launch = Launch::new(hornet, vec3(0.0, 0.0, 1.0), tank);
        world.launch(launch.attack(0, index).tag(index.into()))?;
    }

    let mut poses = Vec::new();
    while world.missile_count() > 0 {
        // The game moves its own units, and says where they are before each tick.
        tank_position.y += 3.0 / world.tick_rate();
        world.move_units(&[(tank, tank_position)])?;

        for event in world.step() {
            if event.kind == EventKind::Ended(Outcome::Arrived) {
                let (tag, seconds, place) = (event.tag, event.seconds, event.position);
                println!("missile {tag} hit after {seconds:.3} s, at {place:.2}");
            }
        }

        // A renderer asks for poses at any point within the tick, as often as it likes.
        world.read_poses(0.5, &mut poses);
        if let (0, Some(pose)) = (world.tick() % 8, poses.first()) {
            println!("tick {}: drawing {} at {:.2}", world.tick(), pose.missile, pose.position);
        }
    }
    println!("state hash {}", world.state_hash());
    Ok(())
}
