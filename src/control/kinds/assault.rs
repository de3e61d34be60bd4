//! Closing on one enemy, to where the pawn can fire at it.

use serde::{Deserialize, Serialize};

use crate::combat::{Prospect, Reach};
use crate::control::travel::Purpose;
use crate::control::{Pawn, Travel};
use crate::lanes::{Lanes, V2};
use crate::model::Drive;

/// The seconds between a pawn's decisions in a fight.
const PAUSE: f32 = 0.25;
/// How far inside its range a pawn goes: this share of it, and up to this many cells.
const MARGIN: (f32, f32) = (0.3, 0.5);
/// It picks a place to fire from once it is this many cells, and this many of its radii, from being in range.
const NEAR: (f32, f32) = (1.0, 6.0);
/// The most places that it tries to each side.
const PLACES: usize = 10;
/// In turns: how far round its target it goes in one leg.
const LEG: f32 = 0.11;

/// How an [`Assault`] stands after a decision.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Fires,
    Closes,
    /// It has gone as near as it can.
    Baffled,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Assault {
    /// The side on which it looks first for a place, so that it does not waver.
    goes_left: bool,
    /// For one that makes passes: whether it is flying off to come round again.
    is_leaving: bool,
}

impl Assault {
    /// One that `may_settle` stays wherever its weapon has something else to fire at.
    pub fn press(
        &mut self,
        pawn: &mut Pawn,
        (foe, prospect): (usize, &Prospect),
        may_settle: bool,
    ) -> Standing {
        if pawn.intent.flies() && (prospect.weapon.drops || pawn.body().drive == Drive::Winged) {
            return self.make_pass(pawn, foe, prospect);
        }
        let (place, reach) = (pawn.point(), prospect.reach_from(pawn.point()));
        let aimed_at = prospect.aims_at().filter(|&other| other == foe || may_settle);
        // Each pawn has its own turn, which spreads them out.
        let period = (PAUSE * pawn.tick_rate()).at_least(1.0) as u32;
        let mut wait = period - (pawn.tick() as u32).wrapping_add(pawn.slot as u32) % period;
        let standing = if reach == Reach::Clear || aimed_at.is_some_and(|other| other != foe) {
            self.stand(pawn, aimed_at.unwrap_or(foe), prospect)
        } else if prospect.is_swinging() {
            wait = wait.min(2);
            self.stand(pawn, foe, prospect)
        } else {
            let beyond = pawn.field().distance(place, foe) - pawn.radius() - prospect.weapon.range;
            let closing =
                pawn.gait_speed() + pawn.snapshot.table.step(foe).length() * pawn.tick_rate();
            if reach == Reach::TooFar {
                wait =
                    wait.min((beyond / closing.nonzero() * pawn.tick_rate()).at_least(2.0) as u32);
            }
            self.close_in(pawn, (foe, prospect), reach, beyond)
        };
        pawn.wake_in(wait);
        pawn.rest();
        standing
    }

    fn stand(&mut self, pawn: &mut Pawn, target: usize, prospect: &Prospect) -> Standing {
        if !pawn.row.holds {
            pawn.hold();
            pawn.alert();
        }
        if prospect.needs_facing() {
            pawn.face(pawn.snapshot.table.point(target) - pawn.point());
        }
        Standing::Fires
    }

    fn close_in(
        &mut self,
        pawn: &mut Pawn,
        (foe, prospect): (usize, &Prospect),
        reach: Reach,
        beyond: f32,
    ) -> Standing {
        let (field, place, weapon) = (pawn.field(), pawn.point(), prospect.weapon);
        let margin = (MARGIN.0 * (weapon.range - weapon.min_range)).at_most(MARGIN.1);
        let standoff = pawn.radius()
            + if reach == Reach::TooNear {
                weapon.min_range + margin
            } else {
                weapon.range - margin
            };
        let (gap, velocity) =
            (field.gap(place, foe), pawn.snapshot.table.step(foe) * pawn.tick_rate());
        let edge = place - gap.normal * gap.distance;
        let is_near = beyond < NEAR.0 + NEAR.1 * pawn.radius();
        // It would arrive at where one that runs off has been.
        let flees = velocity.dot(gap.normal) < -0.25 * pawn.gait_speed();
        let spot = (is_near && reach != Reach::Blocked && !flees)
            .then(|| self.find_place(pawn, (foe, prospect), standoff))
            .flatten();
        let (point, within) = match spot {
            Some(spot) => (spot, 0.0),
            None if reach == Reach::TooNear => (edge + gap.normal * standoff, 0.0),
            None if reach == Reach::Blocked || is_near => (edge + velocity * PAUSE, pawn.radius()),
            None => (edge, standoff),
        };
        if pawn.has_arrived() && pawn.row.is_on_last_leg {
            pawn.halt();
        }
        match pawn.travel(point.into(), pawn.gait_speed(), within, Purpose::Chase) {
            Travel::Unreachable => Standing::Baffled,
            Travel::Arrived if reach == Reach::Blocked => Standing::Baffled,
            _ => Standing::Closes,
        }
    }

    /// The next point on its way to the nearest free place at a distance from its foe's edge.
    fn find_place(
        &mut self,
        pawn: &Pawn,
        (foe, prospect): (usize, &Prospect),
        standoff: f32,
    ) -> Option<V2> {
        let (field, centre) = (pawn.field(), pawn.snapshot.table.point(foe));
        let offset = pawn.point() - centre;
        let offset = if offset.is_zero() { V2::from_angle(pawn.intent.yaw + 0.5) } else { offset };
        let at = |turns: f32, standoff: f32| {
            let turned = if turns == 0.0 { V2::new(1.0, 0.0) } else { V2::from_angle(turns) };
            let probe = centre + offset * turned.x + offset.left() * turned.y;
            let gap = field.gap(probe, foe);
            probe - gap.normal * (gap.distance - standoff)
        };
        let ring = (at(0.0, standoff) - centre).length();
        let step = (pawn.radius() / (std::f32::consts::TAU * ring).nonzero())
            .within(0.005, 0.5 / PLACES as f32);
        // They are further apart the further round they are, so as to get to the far side.
        let growth = (0.5 - step * PLACES as f32) / (PLACES * PLACES * PLACES) as f32;
        let sides = if self.goes_left { [1.0, -1.0] } else { [-1.0, 1.0] };
        let turns = (1..=PLACES)
            .map(|it| it as f32)
            .flat_map(|it| sides.map(|side| side * it * (step + growth * it * it)));
        let has_room_at = pawn.room_finder();
        let is_good = |&turns: &f32| {
            has_room_at(at(turns, standoff))
                && prospect.reach_from(at(turns, standoff)) == Reach::Clear
        };
        let turns = [0.0].into_iter().chain(turns).find(is_good)?;
        self.goes_left = if turns == 0.0 { self.goes_left } else { turns > 0.0 };
        // It goes round behind those that are there already.
        let behind = at(turns.within(-LEG, LEG), standoff + 2.5 * pawn.radius());
        Some(
            Some(behind)
                .filter(|&it| turns.abs() > LEG && has_room_at(it))
                .unwrap_or_else(|| at(turns, standoff)),
        )
    }

    /// Flies over its foe, and on until it has room to come round.
    fn make_pass(&mut self, pawn: &mut Pawn, foe: usize, prospect: &Prospect) -> Standing {
        let (table, speed, weapon) = (pawn.snapshot.table, pawn.gait_speed(), prospect.weapon);
        let run_in = if weapon.drops { prospect.throw() } else { weapon.min_range };
        let lead = table.step(foe) * (pawn.tick_rate() * run_in / speed.nonzero());
        let (offset, heading) =
            (table.point(foe) + lead - pawn.point(), V2::from_angle(pawn.intent.yaw));
        let room = run_in + 3.0 * pawn.body().turn_radius + 0.5 * speed;
        let is_hemmed_in = pawn.confined(pawn.point() + heading * pawn.body().turn_radius)
            != pawn.point() + heading * pawn.body().turn_radius;
        self.is_leaving = offset.length() < room
            && !is_hemmed_in
            && (self.is_leaving || offset.direction().dot(heading) < 0.0);
        pawn.head(if self.is_leaving { heading } else { offset }.into(), speed);
        pawn.wake_in((0.25 * PAUSE * pawn.tick_rate()).at_least(1.0) as u32);
        pawn.rest();
        if offset.length() < room + weapon.range { Standing::Fires } else { Standing::Closes }
    }
}
