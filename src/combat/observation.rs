//! What a unit knows of the fight around it, as numbers for a neural network.

use super::field::Field;
use crate::lanes::{Backend, Lanes, V2};
use crate::model::{Observation, Policy, WeaponStatus};
use crate::unit::{Index, QueryScratch};

/// The rows for enemies, and for allies.
pub(crate) const ENEMIES: usize = 8;
const ALLIES: usize = 7;
const COLUMNS: usize = 8;
/// How far it looks, in cells.
const RANGE: f32 = 32.0;
/// How many of the nearest units it heeds: at first, and if those do not fill the rows.
const HEEDED: [usize; 2] = [32, 256];

/// What each kind of number is divided by, which brings it to about 1.
const POSITION: f32 = 32.0;
const DISTANCE: f32 = 16.0;
const HEALTH: f32 = 100.0;
const SPEED: f32 = 4.0;
/// The longest reload that shows, in seconds.
const RELOAD: f32 = 2.0;

/// The slots of the units in an observation, the nearest first.
#[derive(Default)]
pub(crate) struct Noticed {
    pub enemies: [Option<usize>; ENEMIES],
    allies: [Option<usize>; ALLIES],
}

impl Field<'_> {
    /// The lower slot wins a tie.
    pub fn notice(
        &self,
        slot: usize,
        (index, backend): (&Index, Backend),
        scratch: &mut QueryScratch,
    ) -> Noticed {
        let (table, team, centre) = (self.table, self.table.teams[slot], self.table.point(slot));
        let mut noticed = Noticed::default();
        if team.number().is_none() {
            return noticed;
        }
        for limit in HEEDED {
            index.nearest_few(table, (centre, RANGE), limit, backend, scratch);
            let has_all = scratch.slots.len() < limit;
            let mut ranks = [0; HEEDED[1]];
            let ranks = &mut ranks[..scratch.slots.len()];
            for (rank, &other) in ranks.iter_mut().zip(&scratch.slots) {
                let squared = (table.point(other as usize) - centre).length_squared();
                *rank = u64::from(squared.to_bits()) << 32 | u64::from(other);
            }
            ranks.sort_unstable();

            let (mut enemies, mut allies) = (noticed.enemies.iter_mut(), noticed.allies.iter_mut());
            for other in ranks.iter().map(|&rank| rank as u32 as usize) {
                let row = match table.teams[other] {
                    theirs if other == slot || theirs.number().is_none() => None,
                    theirs if !team.opposes(theirs) => allies.next(),
                    _ if enemies.len() > 0 && self.sees(team, other) => enemies.next(),
                    _ => None,
                };
                row.into_iter().for_each(|row| *row = Some(other));
            }
            if has_all || enemies.len() + allies.len() == 0 {
                break;
            }
        }
        noticed
    }

    pub fn observation(&self, slot: usize, noticed: &Noticed) -> Observation {
        let (mut observation, centre) = ([0.0; Policy::INPUTS], self.table.point(slot));
        let (rows, _) = observation.as_chunks_mut::<COLUMNS>();
        let reload = self.weapons(slot).next().map_or(0.0, |weapon| weapon.reload.at_most(RELOAD));
        rows[0] = self.row(slot, centre * (1.0 / POSITION), reload);
        for (row, other) in rows[1..].iter_mut().zip(noticed.enemies.iter().chain(&noticed.allies))
        {
            if let Some(other) = *other {
                let gap = (self.distance(centre, other) - self.table.radius(slot)).at_least(0.0);
                *row = self.row(
                    other,
                    (self.table.point(other) - centre) * (1.0 / DISTANCE),
                    gap / DISTANCE,
                );
            }
        }
        observation
    }

    fn row(&self, slot: usize, place: V2, gap_or_reload: f32) -> [f32; COLUMNS] {
        let health =
            self.table.health(slot).unwrap_or(0.0) + self.combat.defences.rows.get(slot).points;
        let weapons = self.combat.arms.mounts(slot).filter_map(|mount| mount.weapon);
        let range =
            weapons.map(|id| self.combat.definitions.weapon(id).range).fold(0.0, f32::at_least);
        let velocity = self.velocity(slot).plane() * (1.0 / SPEED);
        [
            1.0,
            place.x,
            place.y,
            gap_or_reload,
            health / HEALTH,
            range / DISTANCE,
            velocity.x,
            velocity.y,
        ]
    }

    fn weapons(&self, slot: usize) -> impl Iterator<Item = WeaponStatus> {
        let when = (self.setting.tick, self.setting.physics.tick_rate);
        self.combat.arms.statuses(slot, (self.table, &self.combat.definitions), when)
    }
}
