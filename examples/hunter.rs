//! A pawn that hunts a hidden enemy by a Bayesian belief: a grid of the chances that the enemy is in each square.
//!
//! Run it with `cargo run --example hunter`.

use enfilade::{
    Controller, Pawn, Result, Solid, Stance, Terrain, UnitTypes, Vec2, Visibility, World,
    builtin_movers, vec2, vec3,
};

/// The grid's squares along each side, and the cells along each square's.
const SIDE: usize = 16;
const SQUARE: f32 = 4.0;
/// The chance of overlooking an enemy in a square whose centre is in sight.
const OVERLOOKS: f32 = 0.05;
/// The chance that the enemy crosses a given edge of its square in a second.
const WANDERS: f32 = 0.005;

fn centre(square: usize) -> Vec2 {
    (vec2((square % SIDE) as f32, (square / SIDE) as f32) - 0.5 * (SIDE - 1) as f32) * SQUARE
}

struct Hunter;

impl Hunter {
    /// The enemy may have moved, and is probably not where the team sees nothing.
    fn update(belief: &mut [f32], pawn: &Pawn) {
        let before = belief.to_vec();
        for (square, chance) in belief.iter_mut().enumerate() {
            let (x, y) = (square % SIDE, square / SIDE);
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if x < SIDE && y < SIDE {
                    *chance += WANDERS * pawn.elapsed() * (before[y * SIDE + x] - before[square]);
                }
            }
            if pawn.visibility(centre(square)) == Visibility::Visible {
                *chance *= OVERLOOKS;
            }
        }
        let total: f32 = belief.iter().sum();
        belief.iter_mut().for_each(|chance| *chance /= total);
    }
}

impl Controller for Hunter {
    type State = Vec<f32>;

    fn name(&self) -> &str {
        "hunter"
    }

    fn constructed(&self, _: &mut Pawn, belief: &mut Vec<f32>) {
        *belief = vec![1.0 / (SIDE * SIDE) as f32; SIDE * SIDE];
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Vec<f32>)>) {
        for (mut pawn, belief) in pawns {
            Self::update(belief, &pawn);
            let (here, speed) = (pawn.position().truncate(), pawn.gait_speed());
            let worth = |&square: &usize| belief[square] / (SQUARE + here.distance(centre(square)));
            let best = (0..SIDE * SIDE).max_by(|one, other| worth(one).total_cmp(&worth(other)));
            // Its rifle fires by itself, once an enemy is in range.
            let foe = pawn.nearest(99.0, |other| pawn.is_enemy(other) && pawn.sees(other));
            match foe {
                Some(foe) => pawn.travel_to(foe.position().truncate(), speed, 2.0),
                None => pawn.travel_to(best.map_or(here, centre), speed, 0.0),
            };
            pawn.wake_in(32);
            pawn.rest();
        }
    }
}

/// Gives where the hunter was in each tick until its team saw the enemy, and the seconds until that died.
fn hunt(hideout: Vec2) -> Result<(Vec<Vec2>, Option<f32>)> {
    let builder = World::builder().movers(builtin_movers()).terrain(Terrain::flat(64.0)?);
    let mut world = builder.controller(Hunter).build()?;
    for x in [-16.0, 16.0] {
        world.add_solid(Solid::cuboid(vec3(x, 0.0, 0.0), vec3(1.0, 32.0, 8.0)).blocks(true))?;
    }
    let rifleman = UnitTypes::builtin(&mut world)?.get("rifleman")?;
    let hunter = world.spawn(rifleman.team(0).controller(world.controller("hunter")?))?;
    let quarry =
        world.spawn(rifleman.team(1).stance(Stance::HoldFire).position(hideout.extend(0.0)))?;
    let (mut search, mut is_found) = (Vec::new(), false);
    while world.has_unit(quarry) && world.tick() < 32 * 300 {
        is_found |= world.sees(0, quarry)?;
        search.extend(world.position(hunter).filter(|_| !is_found).map(|at| at.truncate()));
        world.step();
    }
    Ok((search, (!world.has_unit(quarry)).then(|| world.tick() as f32 / world.tick_rate())))
}

const HIDEOUTS: [Vec2; 4] =
    [vec2(19.0, 0.0), vec2(-19.0, 5.0), vec2(-29.0, 29.0), vec2(3.0, -28.0)];

fn main() -> Result<()> {
    for hideout in HIDEOUTS {
        match hunt(hideout)?.1 {
            Some(seconds) => println!("the enemy at {hideout} is dead after {seconds:.0} s"),
            None => println!("the enemy at {hideout} got away"),
        }
    }
    Ok(())
}

#[test]
fn it_finds_every_hideout_without_knowing_it() -> Result<()> {
    let (first, _) = hunt(HIDEOUTS[0])?;
    for hideout in HIDEOUTS {
        let (search, seconds) = hunt(hideout)?;
        assert!(seconds.is_some() && search.len() > 64, "{hideout}");
        assert!(search.iter().zip(&first).all(|(one, other)| one == other), "{hideout}");
    }
    Ok(())
}
