//! A controller of a game's own: a sentry that goes for intruders, and then back to its post.
//!
//! Run it with `cargo run --example custom_controller`.

use enfilade::{
    Command, Controller, Order, Pawn, Refusal, Unit, UnitEventKind, Vec2, World, vec2, vec3,
};

const INTRUDER: u64 = 1;
const CAUGHT_ONE: UnitEventKind = UnitEventKind::Custom(0);

/// What all sentries share. It never changes.
struct Sentry {
    sight: f32,
}

impl Controller for Sentry {
    /// Each sentry's post. A struct that derives serde's traits would do as well.
    type State = Vec2;

    fn name(&self) -> &str {
        "sentry"
    }

    fn constructed(&self, pawn: &mut Pawn, post: &mut Vec2) {
        *post = pawn.position().truncate();
    }

    fn behave(&self, _: &mut Pawn, post: &mut Vec2, order: &Order) -> Result<(), Refusal> {
        if order.name != "guard" {
            return Err(Refusal::Unknown(&["guard"]));
        }
        *post = *order.points.first().ok_or(Refusal::Needs("a point"))?;
        Ok(())
    }

    // This only chooses a goal. The world walks the pawn there, however seldom it decides.
    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Vec2)>) {
        for (mut pawn, post) in pawns {
            match pawn.nearest(self.sight, |other| other.tag() == INTRUDER) {
                Some(intruder) if intruder.position().distance(pawn.position()) < 1.0 => {
                    pawn.command(Command::RemoveUnit(intruder.id()));
                    pawn.report(CAUGHT_ONE);
                }
                Some(intruder) => {
                    pawn.go_to(intruder.position().truncate(), pawn.body().run_speed, 0.5);
                }
                // Left alone at its post, it falls asleep.
                None if pawn.position().truncate().distance(*post) < 0.1 => pawn.halt(),
                None => pawn.go_to(*post, pawn.gait_speed(), 0.0),
            }
        }
    }
}

fn main() -> enfilade::Result<()> {
    let mut world = World::builder().controller(Sentry { sight: 6.0 }).build()?;
    let kind = world.controller("sentry")?;
    let sentry = world.spawn(Unit::at(vec3(0.0, 0.0, 0.0)).radius(0.5).controller(kind))?;
    world.order(sentry, &Order::named("guard").points([vec2(4.0, 0.0)]))?;
    for x in [-6.0, -24.0] {
        world.spawn(Unit::at(vec3(x, 3.0, 0.0)).velocity(vec3(2.0, 0.0, 0.0)).tag(INTRUDER))?;
    }

    while world.tick() < 640 {
        world.step();
        for event in world.unit_events().iter().filter(|event| event.kind == CAUGHT_ONE) {
            println!("tick {}: caught an intruder at {:.1}", world.tick(), event.position);
        }
    }
    if let Some(status) = world.unit(sentry) {
        println!("back at {:.1}; asleep: {}", status.position, status.asleep);
    }
    Ok(())
}
