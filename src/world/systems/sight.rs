//! Alliances, and what teams see.

use glam::Vec2;

use crate::combat::Field;
use crate::model::limits::{TERRAIN_SIDE, check_count, check_point};
use crate::model::{Alliances, Result, Team, UnitId, Visibility};
use crate::world::change::{Change, of};
use crate::world::engine::Engine;
use crate::world::entry::World;

impl World {
    /// Replaces the alliances, each of which is a list of teams. Allies are as one team to weapons, munitions and
    /// crowds, and share their sight. Teams that part keep what they have explored.
    ///
    /// # Errors
    ///
    /// If a team is not from 0 to 23, or is listed twice.
    pub fn set_alliances(&mut self, alliances: &[&[u8]]) -> Result<()> {
        self.submit(of::SetAlliances {
            alliances: &alliances.iter().map(|teams| teams.to_vec()).collect(),
        })
    }

    /// Whether two teams are the same or allied. It is false for a team that is not from 0 to 23.
    pub fn are_allied(&self, one: u8, other: u8) -> bool {
        let [one, other] = [one, other].map(|team| self.peek().team(team).ok());
        one.zip(other).is_some_and(|(one, other)| !one.opposes(other))
    }

    /// Whether a team or any ally has ever had a unit with [sight](crate::Unit#structfield.sight). One that has not sees all.
    pub fn is_under_fog(&self, team: u8) -> bool {
        self.peek().team(team).is_ok_and(|team| self.peek().state.combat.fog.hides_from(team))
    }

    /// Whether a team saw any part of a unit as the latest tick ended. It always sees its own and its allies'.
    ///
    /// # Errors
    ///
    /// If the team is not from 0 to 23, or the unit does not exist.
    pub fn sees(&self, team: u8, unit: UnitId) -> Result<bool> {
        self.read(|engine| {
            let (table, combat) = (&engine.state.units.table, &engine.state.combat);
            Ok(Field { table, combat, setting: &engine.state.setting(engine.settings.backend) }
                .sees(engine.team(team)?, table.slot(unit)?))
        })
    }

    /// What a team knows of the ground at the nearest point with whole coordinates.
    ///
    /// # Errors
    ///
    /// If the team is not from 0 to 23, or the point is not within 65,536 cells.
    pub fn visibility(&self, team: u8, point: Vec2) -> Result<Visibility> {
        let mut found = [Visibility::Unexplored];
        self.read_fog(team, point, 1, &mut found).map(|()| found[0])
    }

    /// Fills `out` with the [visibility](Self::visibility) of points that are a cell apart, for a fog of war. It
    /// starts at a `corner`, and has rows of so many `columns`: X grows along a row, and Y from one to the next.
    ///
    /// # Errors
    ///
    /// As for [`Self::visibility`], or if `out` is not up to 32,770 whole rows of from 1 to 32,770 columns.
    pub fn read_fog(
        &self,
        team: u8,
        corner: Vec2,
        columns: usize,
        out: &mut [Visibility],
    ) -> Result<()> {
        self.read(|engine| {
            check_point("the point", corner)?;
            check_count("the number of columns", columns, 1, TERRAIN_SIDE + 1)?;
            check_count("the number of rows", out.len() / columns, 0, TERRAIN_SIDE + 1)?;
            check_count("the length of a last, short row", out.len() % columns, 0, 0)?;
            engine.state.combat.fog.read(engine.team(team)?, (corner.into(), columns), out);
            Ok(())
        })
    }
}

impl Engine {
    fn team(&self, number: u8) -> Result<Team> {
        Team::check(Some(number)).map(|()| self.state.units.table.alliances.team(Some(number)))
    }
}

impl Change for of::SetAlliances<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Alliances::new(self.alliances).map(drop)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let (old, new) = (engine.state.units.table.alliances, Alliances::new(self.alliances)?);
        if new != old {
            engine.state.units.set_alliances(new);
            engine.state.combat.fog.realign([&old, &new]);
            engine.realign_missiles();
        }
        Ok(())
    }
}
