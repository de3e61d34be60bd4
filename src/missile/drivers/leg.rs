//! One missile's driver, outside its pool.

use super::common::Thrust;
use super::kind::{DriverKind, DriverState};
use crate::lanes::Column;
use crate::store::Record;

/// One missile's passage through one phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub thrust: Thrust,
    pub state: DriverState,
}

impl Leg {
    pub fn read(kind: DriverKind, columns: &[Column], lane: usize) -> Self {
        let own = &columns[Thrust::WIDTH..];
        let state = match kind {
            DriverKind::Guidance => DriverState::Guidance,
            DriverKind::VariableGuidance => {
                DriverState::VariableGuidance(Record::read_from(own, 0, lane))
            }
            DriverKind::Ballistic => DriverState::Ballistic(Record::read_from(own, 0, lane)),
            DriverKind::Parabola => DriverState::Parabola(Record::read_from(own, 0, lane)),
            DriverKind::Throw => DriverState::Throw(Record::read_from(own, 0, lane)),
        };
        Self { thrust: Thrust::read_from(columns, 0, lane), state }
    }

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
