//! Maps, armies and measures that the topics share.

use std::collections::BTreeMap;

pub use enfilade::UnitEventKind::{Arrived, Unreachable, Waypoint};
pub use enfilade::*;

pub use fastrand::Rng;

pub use crate::cells::Cells;
pub use crate::ground::*;

/// How each unit's order ended, and in which tick.
pub type Endings = BTreeMap<UnitId, (u64, UnitEventKind)>;

pub fn note_endings(world: &World, endings: &mut Endings) {
    for event in
        world.unit_events().iter().filter(|event| matches!(event.kind, Arrived | Unreachable))
    {
        assert!(endings.insert(event.unit, (world.tick(), event.kind)).is_none(), "{event:?}");
    }
}

/// Runs until the pawns' orders have all ended, and checks each tick.
#[track_caller]
pub fn finish(
    world: &mut World,
    pawns: &[UnitId],
    seconds: u32,
    mut check: impl FnMut(&World),
) -> Endings {
    let mut endings = Endings::new();
    for _ in 0..seconds * SECOND {
        world.step();
        check(world);
        note_endings(world, &mut endings);
        if endings.len() >= pawns.len() && pawns.iter().all(|pawn| endings.contains_key(pawn)) {
            return endings;
        }
    }
    let left = Vec::from_iter(pawns.iter().filter(|pawn| !endings.contains_key(pawn)));
    panic!("{} are left, such as {:?}", left.len(), world.status(*left[0]));
}

/// As [`finish`], for pawns that must all arrive. Gives the seconds that the last took.
#[track_caller]
pub fn arrive(world: &mut World, pawns: &[UnitId], seconds: u32, check: impl FnMut(&World)) -> f32 {
    let (start, endings) = (world.tick(), finish(world, pawns, seconds, check));
    for &pawn in pawns {
        assert_eq!(endings[&pawn].1, Arrived, "{:?}", world.status(pawn));
    }
    (world.tick() - start) as f32 / SECOND as f32
}

/// A square of pawns, 1.25 cells apart.
pub fn army(
    world: &mut World,
    count: usize,
    centre: Vec2,
    dress: impl Fn(Unit) -> Unit,
) -> Vec<UnitId> {
    let files = (count - 1).isqrt() + 1;
    let place = |index: usize| {
        centre
            + (vec2((index % files) as f32, (index / files) as f32) - (files - 1) as f32 / 2.0)
                * 1.25
    };
    (0..count).map(place).map(|place| world.add(dress(ai_at(place.x, place.y)))).collect()
}

/// The field, with a wall 4 thick along the Y axis but for the gaps between these heights.
pub fn wall_with(gaps: &[[f32; 2]]) -> Terrain {
    let wall = painted(field(), &rectangle([-2.0, -99.0], [2.0, 99.0]), Surface::Blocked);
    let open = |terrain, &[south, north]: &[f32; 2]| {
        painted(terrain, &rectangle([-2.0, south], [2.0, north]), Surface::Ground)
    };
    gaps.iter().fold(wall, open)
}
