//! The rows of the lines that beams, and weapons that strike at once, leave. Each is there for one tick.

use enfilade::World;

use super::columns::numeral;
use crate::viewer::coding::STEPS_PER_CELL;
use crate::viewer::table::Value::Number;
use crate::viewer::table::{Heading, NAME, Table};

const HEADINGS: &[Heading] = &[
    ("to x", STEPS_PER_CELL),
    ("to y", STEPS_PER_CELL),
    ("to z", STEPS_PER_CELL),
    ("team", NAME),
    ("beam", 1.0),
];

pub struct Strikes {
    pub table: Table,
    count: u32,
}

impl Strikes {
    pub fn new(budget: usize) -> Self {
        Self { table: Table::new("strikes", HEADINGS, budget), count: 0 }
    }

    pub fn record(&mut self, world: &World, tick: u64) {
        let is_beam = Vec::from_iter(
            world
                .weapons()
                .map(|(_, weapon)| weapon.beam > 0.0)
                .take_while(|_| !world.strikes().is_empty()),
        );
        for strike in world.strikes() {
            let [x, y, z] = (strike.to - strike.from).to_array().map(Number);
            let team = numeral(world.unit(strike.unit).and_then(|unit| unit.team));
            self.count = self.count.wrapping_add(1);
            let row = [x, y, z, team, Number(u8::from(is_beam[strike.weapon.index()]).into())];
            self.table.push(u64::from(self.count) << 32 | 1, tick, strike.from, &row);
        }
    }
}
