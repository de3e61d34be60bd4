//! One missile's driver, outside its pool.

use super::ballistic::Ballistic;
use super::common::{ArcAhead, Start, Thrust};
use super::kind::{DriverKind, DriverPlan, DriverState};
use super::phase::PhasePlan;
use crate::lanes::{Column, V3};
use crate::missile::records::{Core, Draw, Origin};
use crate::store::{KeyedRng, Record};

/// One missile's passage through one phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub thrust: Thrust,
    pub state: DriverState,
}

impl Leg {
    pub const BLANK: Self = Self {
        thrust: Thrust { phase: 0, speed: 0.0, acceleration: 0.0 },
        state: DriverState::Guidance,
    };

    /// Starts the phase at this place in the table, after the leg `before` if there was one. `frame`
    /// says which of the core's two is the newer.
    #[inline(always)]
    pub fn begin(
        phase: u32,
        before: Option<&Self>,
        core: &Core,
        origin: &Origin,
        (phases, seed, frame): (&[PhasePlan], u64, usize),
    ) -> Self {
        let plan = &phases[phase as usize];
        let rng = KeyedRng::new(seed, origin.key);
        let speed = match plan.speed {
            Some(speed) => rng.draw(speed, Draw::Speed, plan.index),
            None => before.map_or(0.0, |before| before.speed_to_carry(core, frame, phases)),
        };
        let acceleration = rng.draw(plan.acceleration, Draw::Acceleration, 0);
        let mut thrust = Thrust { phase, speed, acceleration };
        let before = before.map(|before| &before.state);
        let start = Start { core, origin, frame, rng, index: plan.index };
        let state = match &plan.driver {
            DriverPlan::Guidance => DriverState::Guidance,
            DriverPlan::VariableGuidance(plan) => {
                let before = if let Some(DriverState::VariableGuidance(own)) = before {
                    Some(own)
                } else {
                    None
                };
                DriverState::VariableGuidance(plan.begin(&start, before))
            }
            DriverPlan::Ballistic(plan) => {
                let before =
                    if let Some(DriverState::Ballistic(own)) = before { Some(own) } else { None };
                DriverState::Ballistic(plan.begin(&start, before, &mut thrust))
            }
            DriverPlan::Parabola(plan) => DriverState::Parabola(plan.begin(&start)),
            DriverPlan::Throw(plan) => DriverState::Throw(plan.begin(&start)),
        };
        Self { thrust, state }
    }

    fn speed_to_carry(&self, core: &Core, frame: usize, phases: &[PhasePlan]) -> f32 {
        match (&self.state, &self.plan(phases).driver) {
            (DriverState::Throw(throw), DriverPlan::Throw(plan))
                if !plan.faces_course(throw, core, frame) =>
            {
                0.0
            }
            _ => self.thrust.speed,
        }
    }

    #[inline(always)]
    pub fn plan<'a>(&self, phases: &'a [PhasePlan]) -> &'a PhasePlan {
        &phases[self.thrust.phase as usize]
    }

    #[inline(always)]
    pub fn has_completed_arc(&self) -> bool {
        match &self.state {
            DriverState::Ballistic(arc) => arc.is_complete(),
            DriverState::Parabola(arc) => arc.is_complete(),
            _ => false,
        }
    }

    pub fn arc_ahead(&self, position: V3) -> Option<ArcAhead<f32>> {
        match &self.state {
            DriverState::Ballistic(arc) => Some(arc.ahead(position)),
            DriverState::Parabola(arc) => Some(arc.ahead(position)),
            _ => None,
        }
    }

    /// How long an arc that has just begun will take, overlays and stretches aside.
    pub fn ticks_of_arc(&self, phases: &[PhasePlan]) -> Option<f32> {
        match &self.state {
            DriverState::Ballistic(arc) => Some(arc.ticks_left),
            DriverState::Parabola(arc) => {
                Some(self.thrust.ticks_to_cover(arc.whole_length(), self.plan(phases).speed_limits))
            }
            _ => None,
        }
    }

    /// Its arc, if it is ballistic, for the sake of an altitude outro.
    #[inline(always)]
    pub fn ballistic(&mut self) -> Option<&mut Ballistic> {
        match &mut self.state {
            DriverState::Ballistic(arc) => Some(arc),
            _ => None,
        }
    }

    /// Its direction, if it is a throw, which ignores the target.
    pub fn throw_direction(&self) -> Option<V3> {
        match &self.state {
            DriverState::Throw(throw) => Some(throw.direction),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn load(&mut self, kind: DriverKind, columns: &[Column], lane: usize) {
        self.thrust = Thrust::read_from(columns, 0, lane);
        let (state, own) = (&mut self.state, &columns[Thrust::WIDTH..]);
        // An assignment in each arm copies only that driver's record.
        match kind {
            DriverKind::Guidance => *state = DriverState::Guidance,
            DriverKind::VariableGuidance => {
                *state = DriverState::VariableGuidance(Record::read_from(own, 0, lane))
            }
            DriverKind::Ballistic => {
                *state = DriverState::Ballistic(Record::read_from(own, 0, lane))
            }
            DriverKind::Parabola => *state = DriverState::Parabola(Record::read_from(own, 0, lane)),
            DriverKind::Throw => *state = DriverState::Throw(Record::read_from(own, 0, lane)),
        }
    }

    #[inline(always)]
    pub fn write(&self, columns: &mut [Column], lane: usize) {
        self.thrust.write_to(columns, 0, lane);
        match &self.state {
            DriverState::Guidance => Thrust::WIDTH,
            DriverState::VariableGuidance(own) => own.write_to(columns, Thrust::WIDTH, lane),
            DriverState::Ballistic(own) => own.write_to(columns, Thrust::WIDTH, lane),
            DriverState::Parabola(own) => own.write_to(columns, Thrust::WIDTH, lane),
            DriverState::Throw(own) => own.write_to(columns, Thrust::WIDTH, lane),
        };
    }
}
