//! A pawn that fights or flees by fuzzy rules. It leaves the fighting and the fleeing themselves to the built-in AI.
//!
//! Run it with `cargo run --example fuzzy_pawn`.

use enfilade::{
    AiController, AiState, Controller, Order, Pawn, Result, Solid, Trace, UnitTypes, Vec3, World,
    builtin_movers, vec3,
};

/// How true a statement is, from 0 at `none` to 1 at `full`.
fn degree(value: f32, none: f32, full: f32) -> f32 {
    match (value - none) / (full - none) {
        ..0.0 => 0.0,
        1.0.. => 1.0,
        share => share,
    }
}

/// With the product as "and", this is "or".
fn either(one: f32, other: f32) -> f32 {
    one + other - one * other
}

struct Wary;

impl Wary {
    fn choose(pawn: &Pawn) -> Option<Order> {
        let foe = pawn.nearest(12.0, |other| pawn.is_enemy(other) && pawn.sees(other))?;
        let mut guns = 0.0;
        pawn.for_each_nearest(12.0, 16, |other| {
            let line = Trace::ray(other.position(), pawn.position()).units(false);
            if pawn.is_enemy(other) && pawn.sees(other) && pawn.trace(line).is_none() {
                guns += 1.0;
            }
        });
        let is_hurt = degree(pawn.health()?, 40.0, 10.0);
        let is_outgunned = degree(guns, 1.0, 3.0);
        let foe_is_dying = degree(foe.health()?, 25.0, 5.0);

        let fights = either((1.0 - is_hurt) * (1.0 - is_outgunned), foe_is_dying);
        let flees = either(is_hurt * (1.0 - foe_is_dying), is_outgunned);
        Some(if fights >= flees { Order::attack(foe.id()) } else { Order::evade(foe.id()) })
    }
}

impl Controller for Wary {
    /// The AI's state, and the order that it was last given.
    type State = (AiState, Option<Order>);

    fn name(&self) -> &str {
        "wary"
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Self::State)>) {
        let ai = AiController::default();
        ai.before_motion(pawns.map(|(mut pawn, (state, latest))| {
            if let Some(order) = Self::choose(&pawn)
                && (latest.as_ref() != Some(&order) || state.is_idle())
            {
                *latest = ai.behave(&mut pawn, state, &order).is_ok().then_some(order);
            }
            (pawn, state)
        }));
    }

    fn task(&self, (state, _): &Self::State) -> Option<&'static str> {
        AiController::default().task(state)
    }
}

/// What a rifleman does when it meets some others. Behind a wall they are still seen, by a scout.
fn meet(health: f32, enemies: &[f32], has_cover: bool) -> Result<&'static str> {
    let mut world = World::builder().movers(builtin_movers()).controller(Wary).build()?;
    let types = UnitTypes::builtin(&mut world)?;
    let rifleman = types.get("rifleman")?;
    let pawn =
        world.spawn(rifleman.team(0).health(health).controller(world.controller("wary")?))?;
    world.spawn(types.get("scout")?.team(0).position(vec3(8.0, 0.0, 0.0)))?;
    for (file, &health) in enemies.iter().enumerate() {
        world.spawn(rifleman.team(1).health(health).position(vec3(8.0, file as f32, 0.0)))?;
    }
    if has_cover {
        world.add_solid(Solid::cuboid(4.0 * Vec3::X, vec3(1.0, 9.0, 9.0)))?;
    }
    (0..8).for_each(|_| _ = world.step());
    Ok(world.unit(pawn).and_then(|status| status.order).unwrap_or("wait"))
}

fn main() -> Result<()> {
    println!("fit, against one: {}", meet(50.0, &[50.0], false)?);
    println!("hurt, against one: {}", meet(15.0, &[50.0], false)?);
    println!("hurt, against one that is dying: {}", meet(15.0, &[5.0], false)?);
    println!("fit, against three: {}", meet(50.0, &[50.0; 3], false)?);
    println!("the same from behind a wall: {}", meet(50.0, &[50.0; 3], true)?);
    Ok(())
}

#[test]
fn each_rule_decides_its_case() -> Result<()> {
    assert_eq!(meet(50.0, &[50.0], false)?, "attack");
    assert_eq!(meet(15.0, &[50.0], false)?, "evade");
    assert_eq!(meet(15.0, &[5.0], false)?, "attack");
    assert_eq!(meet(50.0, &[50.0; 3], false)?, "evade");
    assert_eq!(meet(50.0, &[50.0; 3], true)?, "attack");
    Ok(())
}
