//! The custom controller that the files in `fixtures/saves` name.

use enfilade::{Controller, Order, Pawn, Refusal, UnitId};
use serde::{Deserialize, Serialize};

pub struct Pacer;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paces {
    count: u32,
    marks: Vec<(UnitId, f32)>,
}

impl Controller for Pacer {
    type State = Paces;

    fn name(&self) -> &str {
        "pacer"
    }

    fn version(&self) -> u32 {
        1
    }

    fn behave(&self, pawn: &mut Pawn, paces: &mut Paces, order: &Order) -> Result<(), Refusal> {
        paces.marks.push((pawn.id(), order.amount.ok_or(Refusal::Needs("an amount"))?));
        Ok(())
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut Paces)>) {
        pawns.for_each(|(_, paces)| paces.count = paces.count.wrapping_add(1));
    }
}
