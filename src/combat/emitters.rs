//! The units that carry barriers and jammers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::lanes::Lanes;
use crate::model::limits::check_number;
use crate::model::{Barrier, Jammer, Result, Unit, UnitId};
use crate::space::{Zone, ZoneKind};
use crate::store::state;
use crate::unit::Table;

state! {
    copy
    #[derive(Debug, Serialize, Deserialize)]
    pub(crate) struct Emitter {
        pub barrier: Option<Barrier>,
        pub points: f32,
        pub jammer: Option<Jammer>,
    }
}

impl Emitter {
    pub fn of(&Unit { barrier, jammer, .. }: &Unit) -> Option<Self> {
        let points = barrier.map_or(0.0, |barrier| barrier.points);
        (barrier.is_some() || jammer.is_some()).then_some(Self { barrier, points, jammer })
    }

    /// For one from a save.
    pub(super) fn check(&self) -> Result<()> {
        self.barrier.iter().flat_map(Barrier::check_each).try_for_each(|(_, result)| result)?;
        self.jammer.iter().flat_map(Jammer::check_each).try_for_each(|(_, result)| result)?;
        check_number(
            "its barrier's points",
            self.points,
            0.0,
            self.barrier.map_or(0.0, |barrier| barrier.points),
        )
    }
}

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Emitters {
        pub by_unit: BTreeMap<UnitId, Emitter>,
    }
}

impl Emitters {
    pub fn recharge(&mut self, seconds: f32) {
        for Emitter { barrier, points, .. } in self.by_unit.values_mut() {
            *points = barrier.map_or(0.0, |barrier| {
                (*points + barrier.recharge * seconds).at_most(barrier.points)
            });
        }
    }

    /// Their spheres, as the units move in this tick.
    pub fn zones(&self, table: &Table) -> impl Iterator<Item = Zone> {
        self.by_unit.iter().flat_map(|(&unit, &Emitter { barrier, points, jammer })| {
            let zone = |kind, radius| {
                let rows = table
                    .targets
                    .moves()
                    .map(|rows| rows[unit.0.slot()])
                    .map(|[x, y, z, _]| [x, y, z, radius]);
                Zone { unit, team: table.teams[unit.0.slot()], kind, rows }
            };
            let barrier = barrier
                .map(|it| zone(ZoneKind::Barrier { points, reflects: it.reflects }, it.radius));
            barrier.into_iter().chain(jammer.map(|it| zone(ZoneKind::Jammer, it.range)))
        })
    }

    /// Whether a unit is there, and its barrier can stop a shot.
    pub fn can_stop(&self, unit: UnitId, damage: f32) -> bool {
        self.by_unit.get(&unit).is_some_and(|it| it.points >= damage)
    }

    pub fn drain(&mut self, unit: UnitId, damage: f32) {
        self.by_unit
            .get_mut(&unit)
            .into_iter()
            .for_each(|it| it.points = (it.points - damage).at_least(0.0));
    }
}
