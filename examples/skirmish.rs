//! A small whole game with no window. Red builds a bunker, marches through a choke, takes Blue's base and holds it.
//! Blue raids the bunker meanwhile.
//!
//! Run it with `cargo run --example skirmish`.

use enfilade::{
    Formation, Order, Region, Result, StateHash, Surface, Terrain, UnitEventKind, UnitId, UnitPose,
    UnitTypes, Vec2, Visibility, World, builtin_movers, vec2,
};

const RED: u8 = 0;
const BLUE: u8 = 1;
const SECOND: u64 = 32;
/// The map's corner, and the points along each of its sides.
const CORNER: Vec2 = Vec2::splat(-40.0);
const POINTS: usize = 81;

/// What Red's player is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Plan {
    Marching,
    Attacking,
    Holding,
}

/// All of the game that is not in the world. It is rolled back with that.
#[derive(Clone)]
struct Player {
    plan: Plan,
    selection: Vec<UnitId>,
    bunker: UnitId,
    log: Vec<String>,
}

/// What a renderer would be given.
struct Frame {
    poses: Vec<UnitPose>,
    fog: Vec<Visibility>,
}

/// A wall runs from south to north, with one gap.
fn set_up() -> Result<(World, Player)> {
    let mut terrain = Terrain::flat(80.0)?;
    for y in [-40.0, 3.0] {
        terrain.paint(&Region::Rectangle(vec2(-1.0, y), vec2(1.0, y + 37.0)), Surface::Blocked)?;
    }
    let mut world = World::builder().movers(builtin_movers()).terrain(terrain).build()?;
    let types = UnitTypes::builtin(&mut world)?;
    let mut rank = |name, team, first: Vec2, count| {
        let (unit, mut ids) = (types.get(name)?.team(team), Vec::new());
        let units =
            (0..count).map(|file| unit.position((first + Vec2::Y * 2.0 * file as f32).extend(0.0)));
        world.spawn_all(&Vec::from_iter(units), &mut ids).map(|()| ids)
    };
    rank("rifleman", RED, vec2(-20.0, -9.0), 10)?;
    rank("tank", RED, vec2(-23.0, -3.0), 4)?;
    rank("lancer", RED, vec2(-26.0, -1.0), 2)?;
    rank("swordsman", BLUE, vec2(24.0, 6.0), 3)?;
    rank("rifleman", BLUE, vec2(26.0, 4.0), 5)?;
    rank("depot", BLUE, vec2(31.0, 9.0), 1)?;
    let raiders = rank("gunship", BLUE, vec2(30.0, -34.0), 4)?;
    let bunker = rank("bunker", RED, vec2(-20.0, -28.0), 1)?[0];
    world.order_all(&raiders, &Order::attack_move(vec2(-20.0, -22.0)))?;

    // A drag of the mouse over the army.
    let mut selection = Vec::new();
    world.units_within(vec2(-22.0, 0.0), 12.0, &mut selection)?;
    world.order_selection(&selection, &Order::march(vec2(10.0, 0.0), Formation::Box))?;
    Ok((world, Player { plan: Plan::Marching, selection, bunker, log: Vec::new() }))
}

impl Player {
    /// Runs one tick, and answers what happened in it.
    fn play(&mut self, world: &mut World) -> Result<()> {
        world.step();
        let seconds = world.tick() / SECOND;
        let is_loss = |event: &enfilade::UnitEvent| {
            (event.kind, event.unit) == (UnitEventKind::Died, self.bunker)
        };
        if world.unit_events().iter().any(is_loss) {
            self.log.push(format!("{seconds} s: the bunker is lost"));
        }
        // Those that have died may stay in a selection.
        let is_busy =
            self.selection.iter().filter_map(|&id| world.unit(id)).any(|unit| unit.order.is_some());
        let (plan, order) = match self.plan {
            Plan::Marching if !is_busy => (Plan::Attacking, Order::attack_move(vec2(28.0, 9.0))),
            Plan::Attacking if !is_busy => (Plan::Holding, Order::hold()),
            _ => return Ok(()),
        };
        let count = world.order_selection(&self.selection, &order)?;
        self.log.push(format!("{seconds} s: {count} units are {plan:?}"));
        self.plan = plan;
        Ok(())
    }

    /// Plays on to a tick, and draws each.
    fn play_until(&mut self, tick: u64, world: &mut World, frame: &mut Frame) -> Result<StateHash> {
        while world.tick() < tick {
            self.play(world)?;
            world.read_fog(RED, CORNER, POINTS, &mut frame.fog)?;
            world.read_unit_poses(1.0, &mut frame.poses);
            frame.poses.retain(|pose| world.sees(RED, pose.id).is_ok_and(|sees| sees));
        }
        Ok(world.state_hash())
    }
}

/// Gives the world as the game ends, with its player and its last frame.
fn game() -> Result<(World, Player, Frame)> {
    let (mut world, mut player) = set_up()?;
    let mut frame = Frame { poses: Vec::new(), fog: vec![Visibility::Unexplored; POINTS * POINTS] };
    player.play_until(22 * SECOND, &mut world, &mut frame)?;

    // In the thick of it, go back ten seconds and play them again.
    let (checkpoint, earlier) = (world.checkpoint(), player.clone());
    let first = player.play_until(32 * SECOND, &mut world, &mut frame)?;
    world.restore(&checkpoint);
    player = earlier;
    assert_eq!(player.play_until(32 * SECOND, &mut world, &mut frame)?, first);

    player.play_until(60 * SECOND, &mut world, &mut frame)?;
    Ok((world, player, frame))
}

fn main() -> Result<()> {
    let (world, player, frame) = game()?;
    player.log.iter().for_each(|line| println!("{line}"));
    for row in frame.fog.chunks(POINTS).rev().step_by(4) {
        println!(
            "{}",
            String::from_iter(row.iter().step_by(2).map(|&known| ['#', '.', ' '][known as usize]))
        );
    }
    println!(
        "Red sees {} of {} units. The hash is {}.",
        frame.poses.len(),
        world.unit_count(),
        world.state_hash()
    );
    Ok(())
}

#[test]
fn red_loses_its_bunker_and_takes_the_base() {
    let (world, player, frame) = game().unwrap();
    assert_eq!(
        (player.plan, player.log.len(), world.unit(player.bunker)),
        (Plan::Holding, 3, None)
    );
    let mut near = Vec::new();
    world.units_within(vec2(28.0, 9.0), 10.0, &mut near).unwrap();
    assert!(near.len() > 8 && near.iter().all(|unit| player.selection.contains(unit)));
    assert_eq!(frame.poses.len(), near.len(), "the raiders are out of sight");
    assert_eq!(world.visibility(RED, vec2(-20.0, 0.0)).unwrap(), Visibility::Explored);
}
