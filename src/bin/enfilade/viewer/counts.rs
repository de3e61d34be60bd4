//! Each tick's counts and stage times, which are of the whole world whatever the sample.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use enfilade::{EventKind, Stats, World};
use serde::{Serialize, Serializer};

use super::Backstory;

#[derive(Default, Serialize)]
pub struct Counts {
    names: Vec<&'static str>,
    stages: Vec<&'static str>,
    /// For each tick its counts and then its milliseconds, as little-endian `f32`s. They are not
    /// compressed, or the size of the sample would depend on how long the ticks took.
    #[serde(serialize_with = "as_base64")]
    rows: Vec<u8>,
    #[serde(skip)]
    totals: Option<(Stats, Vec<(&'static str, Duration)>)>,
}

fn as_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

impl Counts {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.rows.len().div_ceil(3) * 4
    }

    pub fn record(&mut self, world: &World, story: &dyn Backstory) {
        let totals = (world.stats(), story.stages(world));
        let ((now, stages), (before, stages_before)) =
            (&totals, self.totals.as_ref().unwrap_or(&totals));
        let endings = world.events().iter().filter(|it| matches!(it.kind, EventKind::Ended(_)));
        let counts = [
            ("missiles", world.missile_count() as u64),
            ("launched", now.launched - before.launched),
            ("ended", if self.is_empty() { 0 } else { endings.count() as u64 }),
            ("units", world.unit_count() as u64),
            ("asleep", now.asleep as u64),
            ("contacts", now.contacts - before.contacts),
            ("decisions", now.decisions - before.decisions),
            ("platforms", world.platform_count() as u64),
        ];
        if self.is_empty() {
            self.names = counts.map(|(name, _)| name).into();
            self.stages = stages.iter().map(|&(name, _)| name).collect();
        }
        let times = stages.iter().zip(stages_before).map(|(now, before)| now.1 - before.1);
        let numbers = counts.map(|(_, count)| count as f32).into_iter();
        let numbers = numbers.chain(times.map(|time| time.as_secs_f32() * 1000.0));
        self.rows.extend(numbers.flat_map(f32::to_le_bytes));
        self.totals = Some(totals);
    }
}
