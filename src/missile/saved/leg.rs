//! A leg in a save.

use serde::{Deserialize, Serialize};

use crate::lanes::V3;
use crate::missile::drivers::{Ballistic, DriverKind, DriverState, Leg, Thrust, VariableGuidance};
use crate::missile::plan::Plans;
use crate::missile::records::{PlanId, check_numbers, open_ended};
use crate::model::limits::{FAR_OFF, check_number};
use crate::model::{Result, malformed};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedLeg {
    /// Its place in its mover.
    pub phase: u32,
    speed: f32,
    acceleration: f32,
    driver: DriverState,
}

impl Leg {
    pub fn save(&self, plans: &Plans) -> SavedLeg {
        let Thrust { phase, speed, acceleration } = self.thrust;
        SavedLeg {
            phase: plans.phases[phase as usize].index,
            speed,
            acceleration,
            driver: self.state,
        }
    }
}

impl SavedLeg {
    pub fn load(&self, mover: PlanId, plans: &Plans) -> Result<Leg> {
        let &Self { phase: index, speed, acceleration, driver } = self;
        let phase = plans.mover(mover).first_phase.saturating_add(index);
        let plan = plans.phases.get(phase as usize).filter(|plan| plan.index == index);
        check_number("its speed", speed, -FAR_OFF, FAR_OFF)?;
        check_number("its acceleration", acceleration, -FAR_OFF, FAR_OFF)?;
        match (&driver, plan.map(|plan| plan.driver)) {
            (DriverState::Guidance, Some(DriverKind::Guidance)) => Ok(()),
            (DriverState::VariableGuidance(own), Some(DriverKind::VariableGuidance)) => {
                check_variable_guidance(own)
            }
            (DriverState::Ballistic(own), Some(DriverKind::Ballistic)) => check_arc(own),
            (DriverState::Parabola(own), Some(DriverKind::Parabola)) => check_numbers(own),
            (DriverState::Throw(own), Some(DriverKind::Throw)) => check_numbers(own),
            _ => Err(malformed("its mover has no such phase")),
        }?;
        Ok(Leg { thrust: Thrust { phase, speed, acceleration }, state: driver })
    }
}

fn check_variable_guidance(guidance: &VariableGuidance) -> Result<()> {
    let V3 { x, y, z } = guidance.rates;
    check_numbers(&VariableGuidance {
        rates: V3::new(open_ended(x), open_ended(y), open_ended(z)),
        ..*guidance
    })
}

/// An arc with no speed lasts for ever, and has no gravity.
fn check_arc(arc: &Ballistic) -> Result<()> {
    check_number("its arc's ticks left", arc.ticks_left, 0.0, f32::MAX)?;
    let [cue, stop_cue, blend_length] = [arc.cue, arc.stop_cue, arc.blend_length].map(open_ended);
    check_numbers(&Ballistic {
        ticks_left: arc.ticks_left * arc.gravity,
        cue,
        stop_cue,
        blend_length,
        ..*arc
    })
}
