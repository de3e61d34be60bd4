//! Each tick's counts and stage times, which are of the whole world whatever the sample.

use std::sync::LazyLock;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use enfilade::{Stats, UnitStatus, World, limits};
use serde::{Serialize, Serializer};

/// Each stage of a tick, with the time spent in it so far.
pub type StageTimes = Vec<(&'static str, Duration)>;

static TEAM_NAMES: LazyLock<Vec<String>> =
    LazyLock::new(|| (0..limits::TEAMS).map(|team| format!("team {team}")).collect());

#[derive(Default, Serialize)]
pub struct Counts {
    counts: Vec<Series>,
    /// The launches, endings and deaths in each tick.
    results: Vec<Series>,
    /// In milliseconds.
    stages: Vec<Series>,
    #[serde(skip)]
    ticks: usize,
    #[serde(skip)]
    totals: Option<(Stats, StageTimes)>,
    #[serde(skip)]
    units: Vec<UnitStatus>,
}

#[derive(Serialize)]
struct Series {
    name: &'static str,
    /// The tick of the first value. A count begins when it is first above 0.
    first: usize,
    /// Little-endian `f32`s. They are not compressed, or the size of the sample would depend on how
    /// long the ticks took.
    #[serde(serialize_with = "as_base64")]
    values: Vec<u8>,
}

fn as_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

impl Counts {
    pub fn is_empty(&self) -> bool {
        self.ticks == 0
    }

    pub fn bytes(&self) -> usize {
        self.counts
            .iter()
            .chain(&self.results)
            .chain(&self.stages)
            .map(|series| series.values.len().div_ceil(3) * 4)
            .sum()
    }

    pub fn record(&mut self, world: &World, stages: StageTimes) {
        let now = world.stats();
        let (before, stages_before) = self.totals.take().unwrap_or_else(|| (now, stages.clone()));
        let results = now.results().zip(before.results());
        let results = results.map(|((name, now), (_, before))| (name, now - before));
        let mut teams = [0; limits::TEAMS as usize];
        world.read_units(&mut self.units);
        self.units.iter().filter_map(|unit| unit.team).for_each(|it| teams[usize::from(it)] += 1);
        let teams = TEAM_NAMES.iter().map(String::as_str).zip(teams);
        let load = [
            ("asleep", now.asleep as u64),
            ("contacts", now.contacts - before.contacts),
            ("decisions", now.decisions - before.decisions),
            ("missiles", world.missile_count() as u64),
            ("platforms", world.platform_count() as u64),
            ("vines", world.vines().count() as u64),
        ];
        let counts = [("units", world.unit_count() as u64)].into_iter().chain(teams).chain(load);
        Series::add_counts(&mut self.counts, counts);
        Series::add_counts(&mut self.results, results);
        for (index, (&(name, time), (_, earlier))) in stages.iter().zip(stages_before).enumerate() {
            let milliseconds = (time - earlier).as_secs_f32() * 1000.0;
            Series::at(&mut self.stages, index, name).values.extend(milliseconds.to_le_bytes());
        }
        self.ticks += 1;
        self.totals = Some((now, stages));
    }
}

impl Series {
    fn add_counts(list: &mut Vec<Self>, counts: impl Iterator<Item = (&'static str, u64)>) {
        for (index, (name, count)) in counts.enumerate() {
            let series = Self::at(list, index, name);
            if count == 0 && series.values.is_empty() {
                series.first += 1;
            } else {
                series.values.extend((count as f32).to_le_bytes());
            }
        }
    }

    /// The first tick adds each series.
    fn at<'a>(list: &'a mut Vec<Self>, index: usize, name: &'static str) -> &'a mut Self {
        if index == list.len() {
            list.push(Self { name, first: 0, values: Vec::new() });
        }
        &mut list[index]
    }
}
