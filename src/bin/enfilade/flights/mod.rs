//! Flights, and what `fly` reports of them.

mod flight;
mod report;

use enfilade::{MissileStatus, World};

pub use self::flight::Flight;
pub use self::report::Flights;

/// Runs a tick, and gives how many flights it ended. A missile's tag is its index in the list.
pub fn step(
    world: &mut World,
    flights: &mut [Flight<'_>],
    in_air: &mut Vec<MissileStatus>,
) -> usize {
    let endings = world.step();
    endings.iter().for_each(|ending| flights[ending.tag as usize].finish(ending));
    let ended = endings.len();
    world.read_missiles(in_air);
    in_air.iter().for_each(|missile| flights[missile.tag as usize].pass(missile));
    ended
}
