//! Names as small numbers.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};

use super::json;

/// The names that a column has held. They count from 1, and 0 is no name.
#[derive(Default)]
pub struct Labels(IndexSet<String, FxBuildHasher>);

impl Labels {
    /// A new name is paid for out of `room`, in bytes of the page. One that does not fit is 0.
    pub fn number(&mut self, name: &str, room: &mut usize) -> i32 {
        let index = self.0.get_index_of(name).or_else(|| {
            *room = room.checked_sub(json::text_bytes(name))?;
            Some(self.0.insert_full(name.into()).0)
        });
        index.map_or(0, |index| index as i32 + 1)
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
    }
}
