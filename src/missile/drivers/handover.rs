//! Starting a leg, and what one leg passes on to the next.

use super::ballistic::BallisticColumns;
use super::common::{Start, Thrust, ThrustColumns};
use super::guidance::VariableGuidanceColumns;
use super::kind::DriverKind;
use super::parabola::ParabolaColumns;
use super::throw::ThrowColumns;
use crate::lanes::{At, Column, Lanes, Mask, V3};
use crate::missile::records::{Control, CoreColumns, Draw, PhaseRow};
use crate::space::Bounds;
use crate::store::{Record, split, view, view_mut};

/// Moving an arc's goal changes its time, so leading a target takes a few rounds.
const LEAD_ROUNDS: usize = 6;

/// How some lanes' arcs lead their targets.
pub(crate) struct Lead<L: Lanes> {
    pub lanes: L::Mask,
    /// The targets' moves in a tick.
    pub velocity: V3<L>,
    pub most_ticks: f32,
    pub bounds: Bounds,
}

impl DriverKind {
    /// Starts the leg in these columns. They must hold its phase and the speed that carries over, and
    /// then the record of the leg before if that was of this kind, or else zeros.
    #[inline(always)]
    pub fn begin<L: Lanes>(self, leg: &mut [Column], start: &Start<L>, lead: &Lead<L>) {
        let (&Start { at, phase, draws, .. }, (thrust, own)) =
            (start, split::<ThrustColumns>(leg, 0));
        let [speed, speed_range, gain, gain_range] = phase.row(|it| it.thrust);
        let speed = draws.draw([speed, speed_range], Draw::Speed, phase.index);
        thrust.speed.set_where(at, phase.has(Control::SETS_SPEED), speed);
        thrust.acceleration.set(at, draws.draw_nth([gain, gain_range], Draw::Acceleration, 0));
        match self {
            Self::Guidance => {}
            Self::VariableGuidance => view_mut::<VariableGuidanceColumns>(own, 0).begin(start),
            Self::Throw => view_mut::<ThrowColumns>(own, 0).begin(start),
            Self::Ballistic | Self::Parabola => self.begin_arc(thrust, own, start, lead),
        }
    }

    #[inline(always)]
    fn begin_arc<L: Lanes>(
        self,
        thrust: &mut ThrustColumns,
        own: &mut [Column],
        start: &Start<L>,
        lead: &Lead<L>,
    ) {
        let (at, target) = (start.at, start.core.aim.get(start.at));
        let (mut aim, rounds) = (target, if lead.lanes.any() { LEAD_ROUNDS } else { 0 });
        let carried = match self {
            Self::Ballistic => view::<BallisticColumns>(own, 0).ground_speed.get(at),
            _ => L::zero(),
        };
        for round in 0.. {
            let ticks = if self == Self::Ballistic {
                let arc = view_mut::<BallisticColumns>(own, 0);
                thrust.speed.set(at, arc.begin(start, aim, carried));
                arc.ticks_left.get(at)
            } else {
                let length = view_mut::<ParabolaColumns>(own, 0).begin(start, aim);
                if round == rounds {
                    return;
                }
                let [least, greatest, ..] = start.phase.row(|it| it.limits);
                thrust.ticks_to_cover(at, length, [least, greatest])
            };
            if round == rounds {
                return;
            }
            let ahead = target + lead.velocity * ticks.at_most(L::splat(lead.most_ticks));
            aim = lead.lanes.select3(lead.bounds.confine(ahead), target);
        }
    }

    /// The lanes of the leg in these columns that are at the end of an arc.
    #[inline(always)]
    pub fn has_completed_arc<L: Lanes>(self, leg: &[Column], at: At<L>) -> L::Mask {
        match self {
            Self::Ballistic => view::<BallisticColumns>(leg, Thrust::WIDTH).is_complete(at),
            Self::Parabola => view::<ParabolaColumns>(leg, Thrust::WIDTH).is_complete(at),
            _ => L::no_lanes(),
        }
    }

    /// The same for the mark of an altitude outro.
    #[inline(always)]
    pub fn has_reached_altitude<L: Lanes>(self, leg: &[Column], at: At<L>) -> L::Mask {
        match self {
            Self::Ballistic => {
                view::<BallisticColumns>(leg, Thrust::WIDTH).has_reached_altitude(at)
            }
            _ => L::no_lanes(),
        }
    }

    /// Its direction, if it is a throw, which ignores the target.
    #[inline(always)]
    pub fn throw_direction<L: Lanes>(self, leg: &[Column], at: At<L>) -> Option<V3<L>> {
        match self {
            Self::Throw => Some(view::<ThrowColumns>(leg, Thrust::WIDTH).direction.get(at)),
            _ => None,
        }
    }

    /// The speed of a next phase that sets none.
    #[inline(always)]
    pub fn speed_to_carry<L: Lanes>(
        self,
        (core, leg): (&CoreColumns, &[Column]),
        at: At<L>,
        rows: &[PhaseRow],
    ) -> L {
        let thrust = view::<ThrustColumns>(leg, 0);
        if self != Self::Throw {
            return thrust.speed.get(at);
        }
        let row = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
        let carries = view::<ThrowColumns>(leg, Thrust::WIDTH).faces_course(at, core, row);
        carries.select(thrust.speed.get(at), L::zero())
    }
}
