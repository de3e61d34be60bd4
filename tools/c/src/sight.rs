//! Alliances, and what teams see.

use engine::Visibility;

use crate::error::{EnfiladeStatus, Result, invalid};
use crate::ids::{self, EnfiladeId};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_UNEXPLORED: u8 = 0;
pub const ENFILADE_EXPLORED: u8 = 1;
pub const ENFILADE_VISIBLE: u8 = 2;

fn code_of(known: Visibility) -> u8 {
    match known {
        Visibility::Unexplored => ENFILADE_UNEXPLORED,
        Visibility::Explored => ENFILADE_EXPLORED,
        Visibility::Visible => ENFILADE_VISIBLE,
    }
}

fn team_of(team: i32) -> Result<u8> {
    ids::team(team)?.ok_or_else(|| invalid("the team", team, "0 to 23"))
}

/// Replaces the alliances. Each has a bit for each of its teams.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_alliances(
    world: *mut EnfiladeWorld,
    alliances: *const u32,
    count: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        let teams = |bits: &u32| Vec::from_iter((0..32).filter(|team| bits >> team & 1 == 1));
        let lists = Vec::from_iter(memory::list("alliances", alliances, count)?.iter().map(teams));
        Ok(world.set_alliances(&Vec::from_iter(lists.iter().map(Vec::as_slice)))?)
    })
}

/// Sets `out` to 1 if two teams are the same or allied, and to 0 if not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_are_allied(
    world: *const EnfiladeWorld,
    one: i32,
    other: i32,
    out: *mut u32,
) -> EnfiladeStatus {
    read(world, |world| {
        Out::new("out", out)?.put(world.are_allied(team_of(one)?, team_of(other)?).into())
    })
}

/// Sets `out` to 1 if a team or any ally has ever had a unit with sight, and to 0 if it sees all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_is_under_fog(
    world: *const EnfiladeWorld,
    team: i32,
    out: *mut u32,
) -> EnfiladeStatus {
    read(world, |world| Out::new("out", out)?.put(world.is_under_fog(team_of(team)?).into()))
}

/// Sets `out` to 1 if a team sees a unit, and to 0 if not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_sees(
    world: *const EnfiladeWorld,
    team: i32,
    unit: EnfiladeId,
    out: *mut u32,
) -> EnfiladeStatus {
    read(world, |world| {
        let (out, unit) = (Out::new("out", out)?, ids::unit(unit)?);
        out.put(world.sees(team_of(team)?, unit)?.into())
    })
}

/// Writes what a team knows of `columns` times `rows` points that are a cell apart, row by row from a corner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_fog(
    world: *const EnfiladeWorld,
    team: i32,
    x: f32,
    y: f32,
    columns: u16,
    rows: u16,
    out: *mut u8,
) -> EnfiladeStatus {
    read(world, |world| {
        let mut row = vec![Visibility::Unexplored; columns.into()];
        Out::new("out", out)?;
        for index in 0..rows {
            world.read_fog(
                team_of(team)?,
                [x, y + f32::from(index)].into(),
                row.len(),
                &mut row,
            )?;
            memory::give(
                out.add(usize::from(index) * row.len()),
                row.iter().map(|&known| code_of(known)),
            );
        }
        Ok(())
    })
}
