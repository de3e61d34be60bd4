//! What is stored about a missile: hot records in its pool, and cold ones by its slot.

mod birth;
mod blend;
mod check;
mod clearance;
mod core;
mod draw;
mod origin;
mod outro;
mod payload;
mod probe;
mod rate;
mod row;
mod rules;
mod spans;
mod step;

pub(crate) use birth::{Birth, BirthColumns};
pub(crate) use blend::{Mix, MixColumns};
pub(crate) use check::{check_numbers, open_ended};
pub(crate) use clearance::{
    Clearance, ClearanceColumns, Deflection, GroundMode, LONGEST_STEP, SteeringRates,
    clearance_row, turned_up,
};
pub(crate) use core::{Core, CoreColumns};
pub(crate) use draw::{Draw, Draws};
pub(crate) use origin::{LineOfFire, Origin, PlanId};
pub(crate) use outro::{Mark, Marks, outro_row};
pub(crate) use payload::Payload;
pub(crate) use probe::high_aim;
pub(crate) use probe::{GRAZE, LONGEST_LEAD, Probe, ProbeColumns};
pub(crate) use rate::{Rate, converted, speed_limits};
pub(crate) use row::{DriverRow, PhaseRow, RowFlag};
pub(crate) use rules::{Control, Exits, PhaseLanes, PhaseRules, StartRows, varied_row};
pub(crate) use spans::{LARGE_SHARD, locate, locate_slot, span_of};
pub(crate) use step::{Findings, GOES_ON, GroundTest, Step, StepResult, WantedOffset};
