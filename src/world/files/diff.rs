//! Where two saves or two replays first differ.
//!
//! Records are read and encoded again before they are compared, so that a field which an earlier
//! format lacked is the same as its default.

use std::collections::BTreeSet;

use serde::Serialize;

use super::replay::Replay;
use super::saved::{SaveBody, SavedWorld};
use crate::archive::{self, Comparison, Difference, Kind, Packed};
use crate::lanes::DefaultFloatMode;
use crate::model::{Command, Result};
use crate::store::{decode_items, encode};
use crate::world::entry::World;
use crate::world::state::StateHash;

/// Up to 20 places at which two saves, or two replays, differ. None means that they are the same.
///
/// Saves are compared entity by entity, and custom controllers need not be at hand. A scenario's own
/// state counts only if both have one.
///
/// Of replays, it gives the first of these: how their starts differ; the first command that differs,
/// and then how that tick leaves the two worlds; a recorded hash that differs; their last ticks.
/// The worlds are left out if a replay needs a custom controller.
///
/// # Errors
///
/// [`Error::Save`](crate::Error::Save) if either cannot be read, or they are not of one kind.
pub fn diff(first: &[u8], second: &[u8]) -> Result<Vec<Difference>> {
    let (_mode, mut comparison) = (DefaultFloatMode::enter(), Comparison::default());
    match archive::kind_of(first)? {
        Kind::Save => compare_saves([first, second], &mut comparison)?,
        Kind::Replay => compare_replays(
            [&Replay::from_bytes(first)?, &Replay::from_bytes(second)?],
            &mut comparison,
        )?,
    }
    Ok(comparison.found)
}

fn compare_saves([first, second]: [&[u8]; 2], comparison: &mut Comparison) -> Result<()> {
    let ((mut first, _), (mut second, _)) = (SaveBody::read(first)?, SaveBody::read(second)?);
    SavedWorld::drop_unshared_kinds([&mut first.world, &mut second.world]);
    comparison.tick = first.world.tick - first.warm_up;
    compare("", [&first.world, &second.world], comparison)?;
    if let (Some(first), Some(second)) = (&first.scenario, &second.scenario) {
        compare("scenario", [first, second], comparison)?;
    }
    Ok(())
}

fn compare<T: Serialize>(
    field: &str,
    [first, second]: [&T; 2],
    comparison: &mut Comparison,
) -> Result<()> {
    comparison.compare(None, field, [Some(&encode(first)?), Some(&encode(second)?)])
}

fn compare_replays(replays: [&Replay; 2], comparison: &mut Comparison) -> Result<()> {
    compare_saves(replays.map(|replay| &*replay.body.start), comparison)?;
    let ends = replays.map(Replay::last_tick);
    let end = ends[0].min(ends[1]);
    let noted = replays.iter().flat_map(|replay| replay.entries()).map(|entry| entry.tick);
    for tick in noted.filter(|&tick| tick <= end).collect::<BTreeSet<_>>() {
        if !comparison.found.is_empty() {
            return Ok(());
        }
        comparison.tick = tick;
        compare_hashes(replays.map(|replay| replay.hash_at(tick)), comparison);
        // Where only one ends, the other's commands for the next tick are no difference.
        if comparison.found.is_empty() && (tick < end || ends[0] == ends[1]) {
            compare_commands(replays, tick, comparison)?;
        }
    }
    if comparison.found.is_empty() {
        comparison.tick = end;
        compare("last_tick", [&ends[0], &ends[1]], comparison)?;
    }
    if comparison.found.is_empty() {
        compare_hashes(replays.map(|replay| Some(replay.body.last_hash)), comparison);
    }
    Ok(())
}

fn compare_hashes(hashes: [Option<StateHash>; 2], comparison: &mut Comparison) {
    if matches!(hashes, [Some(first), Some(second)] if first != second) {
        comparison.note(None, "hash", hashes.map(|hash| hash.map(|hash| hash.to_string())));
    }
}

fn compare_commands(replays: [&Replay; 2], tick: u64, comparison: &mut Comparison) -> Result<()> {
    let [first, second] = replays.map(|replay| {
        let lists = replay.noted_at(tick).filter_map(|noted| noted.list());
        lists.map(Packed::unpack).collect::<Result<Vec<_>>>()
    });
    let lists = [first?, second?];
    let (mut first, mut second) = (commands_in(&lists[0])?, commands_in(&lists[1])?);
    for index in 0_usize.. {
        let pair = [first.next().transpose()?, second.next().transpose()?];
        if pair[0] != pair[1] {
            let pair = pair.each_ref().map(Option::as_deref);
            comparison.compare(Some(&format!("command {index}")), "", pair)?;
            break;
        } else if pair[0].is_none() {
            return Ok(());
        }
    }

    let next = (tick + 1).min(replays[0].last_tick()).min(replays[1].last_tick());
    let [first, second] = replays.map(|replay| {
        let mut playback = replay.play(World::builder())?;
        playback.seek(next)?;
        playback.save()
    });
    match (first, second) {
        (Ok(first), Ok(second)) => compare_saves([&first, &second], comparison),
        // The command is still a true answer.
        _ => Ok(()),
    }
}

/// Each command of some lists, encoded by itself.
fn commands_in(lists: &[Vec<u8>]) -> Result<impl Iterator<Item = Result<Vec<u8>>>> {
    let lists = lists.iter().map(|list| decode_items::<Command>(list));
    Ok(lists.collect::<Result<Vec<_>>>()?.into_iter().flatten().map(|command| encode(&command?)))
}
