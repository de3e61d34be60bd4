//! What the tests of the scenery share.

pub use enfilade::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub use crate::ground::{
    SECOND, Shorthand, ai_at, assert_at, assert_near, body_at, field, flooded, kinds, painted,
    player_at, rectangle, relief,
};

pub fn builder() -> WorldBuilder {
    let rocket = Mover::builder("Rocket").phase(Phase::guidance().speed(16.0)).build().unwrap();
    World::builder().movers([rocket]).threads(1)
}

pub fn world() -> World {
    builder().build().unwrap()
}

/// Tick rates, of which the last is not whole.
pub const RATES: [f32; 4] = [20.0, 32.0, 144.0, 1.0 / 0.03];

pub fn world_at(tick_rate: f32) -> World {
    builder().tick_rate(tick_rate).build().unwrap()
}

pub fn rocket(world: &World, from: Vec3, target: impl Into<Target>) -> Launch {
    Launch::new(world.mover("Rocket").unwrap(), from, target)
}

/// A moving platform that goes 8 cells north.
pub fn ferry(from: Vec3) -> Platform {
    Platform::on(Path::through([from, from + 8.0 * Vec3::Y]).build().unwrap())
}

pub fn pawn(position: Vec3) -> Unit {
    Unit::at(position).radius(0.5).controller(ControllerId::PLAYER)
}

pub fn world_on(terrain: Terrain) -> World {
    builder().terrain(terrain).build().unwrap()
}

/// Puts every pawn near the origin in this one of the default tiers, or with 4 in the furthest.
pub fn observe_from_tier(world: &mut World, tier: u8) {
    let distance = if tier == 4 { 1000.0 } else { 32.0 * f32::from(tier) + 16.0 };
    world.set_observers(&[vec3(0.0, -distance, 0.0).into()]).unwrap();
}

/// An inactive platform of 8 by 8 cells that leaves with no delay.
pub fn deck(points: impl IntoIterator<Item = Vec3>) -> Platform {
    Platform::on(Path::through(points).build().unwrap()).size(vec3(8.0, 8.0, 0.25)).delay(0.0)
}

pub fn set_node(world: &mut World, name: &str, node: impl Into<Target>) {
    world.set_nodes(name, &[node.into()]).unwrap();
}

/// Adds or replaces the script `main`.
pub fn load(world: &mut World, text: &str) {
    world.add_script(Script::compile("main", text).unwrap()).unwrap();
}

/// A pawn that runs the script `main`.
pub fn actor(world: &mut World, x: f32, y: f32) -> UnitId {
    world.add_with(body_at(x, y).controller(ControllerId::SCRIPTED), Order::script("main"))
}

/// A pawn at the origin that runs this text.
pub fn perform(world: &mut World, text: &str) -> UnitId {
    load(world, text);
    actor(world, 0.0, 0.0)
}

/// Its clips, in order of name, are `land`, `punch` and `wave`.
pub fn boxer() -> Agent {
    Agent::new("boxer")
        .part("legs")
        .part("arms")
        .clip("land", Clip::new(0.25))
        .clip("punch", Clip::new(1.0).fades(0.25, 0.25).part("arms"))
        .clip("wave", Clip::new(0.5))
        .activity(Activity::Land, "land")
        .input("greet", AgentInput::new("wave", 2).alpha(0.5))
}

pub fn make_boxer(world: &mut World, pawn: UnitId) {
    world.add_agent(boxer()).unwrap();
    world.set_agent(pawn, Some("boxer")).unwrap();
}

pub fn manual(name: &str) -> Trigger {
    Trigger::new(name, Sensor::None)
}

/// Runs a tick, and gives its triggers' events.
pub fn trigger_events(world: &mut World) -> Vec<TriggerEvent> {
    world.step();
    let of_trigger = |event: &StageEvent| match *event {
        StageEvent::Trigger(event) => Some(event),
        _ => None,
    };
    world.stage_events().iter().filter_map(of_trigger).collect()
}

/// Runs a tick, and gives the triggers that fired and who set them off.
pub fn fired(world: &mut World) -> Vec<(TriggerId, Option<UnitId>)> {
    let events = trigger_events(world);
    assert!(events.iter().all(|event| event.kind == TriggerEventKind::Fired), "{events:?}");
    events.iter().map(|event| (event.trigger, event.by)).collect()
}

/// Runs until every missile has ended, and gives the endings.
pub fn land_all(world: &mut World) -> Vec<Event> {
    let mut endings = Vec::new();
    while world.missile_count() > 0 {
        endings.extend(world.step());
    }
    endings
}

pub struct Draws(Xoshiro256PlusPlus);

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()]
    }

    /// A point in a flat slab of this half width.
    pub fn point(&mut self, half: f32) -> Vec3 {
        vec3(self.between(-half, half), self.between(-half, half), self.between(0.0, 4.0))
    }

    pub fn size(&mut self) -> Vec3 {
        vec3(self.between(0.1, 6.0), self.between(0.1, 3.0), self.between(0.1, 2.0))
    }

    /// A platform that keeps going and turning.
    pub fn platform(&mut self, half: f32) -> Platform {
        let path = Path::through([(); 3].map(|()| self.point(half))).spline(true).closed(true);
        let spinning = PlatformRotation::own(10.0, 90.0);
        Platform::on(path.build().unwrap())
            .kind(PlatformKind::Freezing)
            .size(self.size())
            .speed(self.between(1.0, 40.0))
            .rotation(self.pick(&[spinning, PlatformRotation::Path, PlatformRotation::PathYaw]))
    }
}
