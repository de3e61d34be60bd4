//! Checking the records that a save holds.

use bytemuck::Zeroable;

use crate::model::{Result, ensure};
use crate::store::{Record, columns_of};

/// Refuses a record with a NaN, or with a number so large that its square might not be finite. A count
/// passes for a tiny number.
pub(crate) fn check_numbers<R: Record>(record: &R) -> Result<()> {
    const LARGEST: f32 = 1.0e16;
    let mut columns = R::Columns::zeroed();
    record.write(&mut columns, 0);
    let is_sound = columns_of(&columns).iter().all(|column| f32::read(column, 0).abs() <= LARGEST);
    ensure(is_sound, "a number of its flight is out of range")
}

/// What to check in place of a field that means "never" or "at once" by being huge.
pub(crate) fn open_ended(number: f32) -> f32 {
    if number > 0.0 { 0.0 } else { number }
}
