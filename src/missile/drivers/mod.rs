//! The four drivers. Each has a plan made from its phase, a record that it starts from that plan,
//! and a kernel that proposes a step.

mod ballistic;
mod guidance;
mod parabola;
mod saved;
mod throw;
mod turning;

use ballistic::{Ballistic, BallisticColumns, BallisticPlan};
use guidance::{Stunt, StuntPlan};
use parabola::{Parabola, ParabolaColumns, ParabolaPlan};
pub(super) use saved::SavedLeg;
use serde::{Deserialize, Serialize};
use throw::{Throw, ThrowPlan};

use super::Context;
use super::flight::Step;
use super::layout::Layout;
use super::plan::{PhasePlan, Plans, Rate};
use super::state::{Core, CoreColumns, Draw, Origin};
use crate::lanes::{At, Column, FrameColumns, Lanes, V3};
use crate::model::{Driver, Phase};
use crate::store::{KeyedRng, Page, Record, record, split, view};

/// A phase's constants for its driver's kernel, which alone knows what they mean.
pub(super) type DriverRow = [[f32; 4]; 3];

/// The kernel that steps a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DriverKind {
    /// Guidance with the same turn rates for every missile and tick, as nearly all is.
    Guidance,
    /// Guidance whose turn rates vary, or that can skid.
    Stunt,
    Ballistic,
    Parabola,
    Throw,
}

impl DriverKind {
    pub fn driver(self) -> Driver {
        match self {
            Self::Guidance | Self::Stunt => Driver::Guidance,
            Self::Ballistic => Driver::Ballistic,
            Self::Parabola => Driver::Parabola,
            Self::Throw => Driver::Throw,
        }
    }

    /// How many columns a leg of this kind takes.
    pub fn width(self) -> usize {
        Thrust::WIDTH
            + match self {
                Self::Guidance => 0,
                Self::Stunt => Stunt::WIDTH,
                Self::Ballistic => Ballistic::WIDTH,
                Self::Parabola => Parabola::WIDTH,
                Self::Throw => Throw::WIDTH,
            }
    }

    /// Proposes a step for the leg that starts at column `leg` of each block.
    #[inline(always)]
    pub fn drive(self, page: &mut Page, leg: usize, context: &Context, steps: &mut [Step]) {
        let kernel = match self {
            Self::Guidance => guidance::guidance,
            Self::Stunt => guidance::stunt_guidance,
            Self::Ballistic => ballistic::ballistic,
            Self::Parabola => parabola::parabola,
            Self::Throw => throw::throw,
        };
        kernel(context.backend, page, leg, context, steps);
    }
}

#[derive(Clone, Debug)]
pub(super) enum DriverPlan {
    Guidance,
    Stunt(StuntPlan),
    Ballistic(BallisticPlan),
    Parabola(ParabolaPlan),
    Throw(ThrowPlan),
}

impl DriverPlan {
    /// Compiles the last of `phases`, which are a mover's up to that one.
    pub fn new(phases: &[Phase], rate: Rate) -> (Self, DriverRow) {
        let (phase, earlier) = (&phases[phases.len() - 1], &phases[..phases.len() - 1]);
        match phase.driver.unwrap_or_default() {
            Driver::Guidance => guidance::plan(phase, earlier, rate),
            Driver::Ballistic => ballistic::plan(phase, earlier, rate),
            Driver::Parabola => parabola::plan(phase, rate),
            Driver::Throw => throw::plan(phase, earlier.is_empty(), rate),
        }
    }

    pub fn kind(&self) -> DriverKind {
        match self {
            Self::Guidance => DriverKind::Guidance,
            Self::Stunt(_) => DriverKind::Stunt,
            Self::Ballistic(_) => DriverKind::Ballistic,
            Self::Parabola(_) => DriverKind::Parabola,
            Self::Throw(_) => DriverKind::Throw,
        }
    }

    /// Whether the phase takes a set time, which overlays must not stretch.
    pub fn keeps_time(&self) -> bool {
        matches!(self, Self::Ballistic(plan) if plan.keeps_time())
    }
}

record! {
    /// What every driver keeps.
    struct Thrust / ThrustColumns {
        /// The phase's place in the table.
        phase: u32,
        speed: f32,
        acceleration: f32,
    }
}

impl Thrust {
    /// It speeds up or slows down until it has gone the length or meets a limit.
    fn ticks_to_cover(&self, length: f32, [least, greatest]: [f32; 2]) -> f32 {
        let first = self.speed.within(least, greatest);
        let last = (first * first + 2.0 * self.acceleration * length).at_least(0.0).sqrt();
        let last = last.within(least, greatest);
        let changing = (last - first).abs() / self.acceleration.abs().nonzero();
        let changing = changing.at_most(2.0 * length / (first + last).nonzero());
        changing + (length - 0.5 * (first + last) * changing).at_least(0.0) / last.nonzero()
    }
}

impl ThrustColumns {
    /// Gains this tick's speed, with any `extra` acceleration, and gives the result.
    #[inline(always)]
    fn accelerate<L: Lanes>(&mut self, at: At<L>, extra: Option<L>, least: L, greatest: L) -> L {
        let mut speed = self.speed.get(at) + self.acceleration.get(at);
        if let Some(extra) = extra {
            speed = speed + extra;
        }
        let speed = speed.within(least, greatest);
        self.speed.set(at, speed);
        speed
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum DriverState {
    Guidance,
    Stunt(Stunt),
    Ballistic(Ballistic),
    Parabola(Parabola),
    Throw(Throw),
}

/// One missile's passage through one phase.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub thrust: Thrust,
    state: DriverState,
}

/// What remains of an arc.
#[derive(Clone, Copy)]
pub(super) struct ArcAhead<L> {
    to_goal: V3<L>,
    length: L,
}

impl<L: Lanes> ArcAhead<L> {
    /// Of the leg in these columns, if its driver flies arcs.
    #[inline(always)]
    pub fn of(kind: DriverKind, leg: &[Column], at: At<L>, position: V3<L>) -> Option<Self> {
        match kind {
            DriverKind::Ballistic => {
                Some(view::<BallisticColumns>(leg, Thrust::WIDTH).ahead(at, position))
            }
            DriverKind::Parabola => {
                Some(view::<ParabolaColumns>(leg, Thrust::WIDTH).ahead(at, position))
            }
            _ => None,
        }
    }

    /// How much of the path remains, if the target is `left` away in a straight line. It is never
    /// more than the rest of the arc, wherever the target has gone.
    #[inline(always)]
    pub fn path_left(self, left: L, depth: L) -> L {
        let straight = self.to_goal.with_z(self.to_goal.z * depth).length();
        self.length * (left / straight.nonzero()).within(L::zero(), L::one())
    }
}

/// What a driver may look at as its phase begins.
struct Start<'a> {
    core: &'a Core,
    origin: &'a Origin,
    context: &'a Context<'a>,
    rng: KeyedRng,
    /// The phase's place in its mover.
    index: u32,
    before: Option<&'a DriverState>,
}

impl Leg {
    pub const BLANK: Self = Self {
        thrust: Thrust { phase: 0, speed: 0.0, acceleration: 0.0 },
        state: DriverState::Guidance,
    };

    /// Starts the phase at this place in the table, after the leg `before` if there was one.
    #[inline(always)]
    pub fn begin(
        phase: u32,
        before: Option<&Self>,
        core: &Core,
        origin: &Origin,
        context: &Context,
    ) -> Self {
        let plan = &context.plans.phases[phase as usize];
        let rng = KeyedRng::new(context.seed, origin.key);
        let speed = match plan.speed {
            Some(speed) => rng.draw(speed, Draw::Speed, plan.index),
            None => before.map_or(0.0, |before| before.speed_to_carry(core, context)),
        };
        let acceleration = rng.draw(plan.acceleration, Draw::Acceleration, 0);
        let mut thrust = Thrust { phase, speed, acceleration };
        let before = before.map(|before| &before.state);
        let start = Start { core, origin, context, rng, index: plan.index, before };
        let state = match &plan.driver {
            DriverPlan::Guidance => DriverState::Guidance,
            DriverPlan::Stunt(plan) => DriverState::Stunt(plan.begin(&start)),
            DriverPlan::Ballistic(plan) => DriverState::Ballistic(plan.begin(&start, &mut thrust)),
            DriverPlan::Parabola(plan) => DriverState::Parabola(plan.begin(&start)),
            DriverPlan::Throw(plan) => DriverState::Throw(plan.begin(&start)),
        };
        Self { thrust, state }
    }

    fn speed_to_carry(&self, core: &Core, context: &Context) -> f32 {
        match (&self.state, &self.plan(context.plans).driver) {
            (DriverState::Throw(throw), DriverPlan::Throw(plan))
                if !plan.faces_course(throw, core, context) =>
            {
                0.0
            }
            _ => self.thrust.speed,
        }
    }

    #[inline(always)]
    pub fn plan<'a>(&self, plans: &'a Plans) -> &'a PhasePlan {
        &plans.phases[self.thrust.phase as usize]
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
    pub fn ticks_of_arc(&self, plans: &Plans) -> Option<f32> {
        match &self.state {
            DriverState::Ballistic(arc) => Some(arc.ticks_left),
            DriverState::Parabola(arc) => {
                Some(self.thrust.ticks_to_cover(arc.whole_length(), self.plan(plans).speed_limits))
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

    /// The way that it is thrown, if it pays the target no heed.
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
            DriverKind::Stunt => *state = DriverState::Stunt(Record::read_from(own, 0, lane)),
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
            DriverState::Stunt(own) => own.write_to(columns, Thrust::WIDTH, lane),
            DriverState::Ballistic(own) => own.write_to(columns, Thrust::WIDTH, lane),
            DriverState::Parabola(own) => own.write_to(columns, Thrust::WIDTH, lane),
            DriverState::Throw(own) => own.write_to(columns, Thrust::WIDTH, lane),
        };
    }
}

/// A block's core, the thrust of the leg at column `leg`, and the columns from its driver's on.
#[inline(always)]
fn leg_of(
    block: &mut [Column],
    leg: usize,
) -> (&mut CoreColumns, &mut ThrustColumns, &mut [Column]) {
    let (core, rest) = split::<CoreColumns>(block, 0);
    let (thrust, own) = split::<ThrustColumns>(rest, leg - Core::WIDTH);
    (core, thrust, own)
}

/// Where a driver puts the frame that it turns to. An incoming phase's waits there to be mixed.
#[inline(always)]
fn turned<'a>(
    core: &'a mut CoreColumns,
    step: &'a mut Step,
    leg: usize,
    context: &Context,
) -> &'a mut FrameColumns {
    if leg == Layout::LEG {
        &mut core.frames[context.frame_after()]
    } else {
        &mut step.incoming_frame
    }
}
