//! The recording of one kind of entity.

use enfilade::Vec3;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::coding::{FRAME_BYTES, STEPS_PER_CELL, pack, put, quantise};
use super::labels::Labels;
use super::sample::{STRATA, share, stratum};
use super::track::{self, Track, halves};

/// The ticks that are coded together. Two chunks share the tick between them, so that the viewer
/// finds both ends of every move in one.
pub const CHUNK_TICKS: u64 = 64;
/// What a track is reckoned to take of the budget until its chunk is coded. This bounds the memory
/// that recording needs, and the work of drawing.
const OPEN_TRACK_BYTES: usize = 200;
/// A table's names can take one part in this many of the budget.
const NAMES_PART: usize = 64;

/// A column's name, and the steps that its numbers are rounded to in each 1. Names have [`NAME`].
pub type Heading = (&'static str, f32);
pub const NAME: f32 = 0.0;
const POSITION: [Heading; 3] =
    [("x", STEPS_PER_CELL), ("y", STEPS_PER_CELL), ("z", STEPS_PER_CELL)];

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Number(f32),
    Name(Option<&'a str>),
}

/// What a list of points is to its entity.
#[derive(Clone, Copy)]
pub enum Line {
    /// A path, a vine or an outline. More points carry on from the last.
    Polyline,
    /// For each pose: its position, its forward vector and its up vector.
    Poses,
}

#[derive(Serialize)]
struct Column {
    name: &'static str,
    steps: f32,
    labels: Labels,
}

impl Column {
    fn number(&mut self, value: Value<'_>, room_for_names: &mut usize) -> i32 {
        match value {
            Value::Number(number) => quantise(number, self.steps),
            Value::Name(None) => 0,
            Value::Name(Some(name)) => self.labels.number(name, room_for_names),
        }
    }
}

/// All of a table that can be dropped together.
#[derive(Default, Serialize)]
struct Stratum {
    /// Each chunk's number, and its packed tracks.
    chunks: Vec<(u64, String)>,
    lines: Vec<String>,
    #[serde(skip)]
    bytes: usize,
    #[serde(skip)]
    open_tracks: FxHashMap<u64, Track>,
    #[serde(skip)]
    open_lines: Vec<u8>,
}

#[derive(Serialize)]
pub struct Table {
    name: &'static str,
    columns: Vec<Column>,
    endings: Labels,
    /// The least and the greatest coordinates so far.
    bounds: Option<[Vec3; 2]>,
    /// Those that are left, from the last to be dropped.
    strata: Vec<Stratum>,
    #[serde(rename = "share", serialize_with = "as_share")]
    dropped: usize,
    #[serde(skip)]
    budget: usize,
    #[serde(skip)]
    room_for_names: usize,
    #[serde(skip)]
    open_bytes: usize,
    #[serde(skip)]
    chunk: u64,
}

fn as_share<S: Serializer>(dropped: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(share(*dropped))
}

impl Table {
    /// Each row has a position, and then a value for each heading.
    pub fn new(name: &'static str, headings: &[Heading], budget: usize) -> Self {
        let column = |&(name, steps): &Heading| Column { name, steps, labels: Labels::default() };
        Self {
            name,
            columns: POSITION.iter().chain(headings).map(column).collect(),
            endings: Labels::default(),
            bounds: None,
            strata: std::iter::repeat_with(Stratum::default).take(STRATA).collect(),
            dropped: 0,
            budget,
            room_for_names: budget / NAMES_PART,
            open_bytes: 0,
            chunk: 0,
        }
    }

    /// Whether an entity is in the sample. Rows and lines of any other are ignored.
    pub fn wants(&self, id: u64) -> bool {
        stratum_index(id) < self.strata.len()
    }

    /// Whether an entity is in the sample, and has no row yet.
    pub fn lacks(&self, id: u64) -> bool {
        self.strata
            .get(stratum_index(id))
            .is_some_and(|stratum| !stratum.open_tracks.contains_key(&id))
    }

    /// Adds an entity's row for the tick after its last.
    pub fn push(&mut self, id: u64, tick: u64, position: Vec3, values: &[Value<'_>]) {
        debug_assert_eq!(POSITION.len() + values.len(), self.columns.len());
        let Some(stratum) = self.strata.get_mut(stratum_index(id)) else { return };
        let track = stratum.open_tracks.entry(id).or_insert_with(|| {
            self.open_bytes += OPEN_TRACK_BYTES;
            Track { id, first_tick: tick, last_tick: tick, rows: Vec::new(), ending: None }
        });
        track.last_tick = tick;
        track.rows.extend(steps(position));
        let columns = self.columns[POSITION.len()..].iter_mut().zip(values);
        track.rows.extend(columns.map(|(it, &value)| it.number(value, &mut self.room_for_names)));
        let [low, high] = self.bounds.get_or_insert([position; 2]);
        *low = Vec3::select(position.cmplt(*low), position, *low);
        *high = Vec3::select(position.cmpgt(*high), position, *high);
        self.limit_open_bytes();
    }

    /// Gives an entity a last row, like the one before but for its position and its last `values`.
    pub fn end(&mut self, id: u64, position: Vec3, values: &[Value<'_>], how: &str, fraction: f32) {
        let stratum = self.strata.get_mut(stratum_index(id));
        let Some(track) = stratum.and_then(|it| it.open_tracks.get_mut(&id)) else { return };
        let end = track.rows.len();
        track.rows.extend(steps(position));
        track
            .rows
            .extend_from_within(end - self.columns.len() + POSITION.len()..end - values.len());
        let kept = self.columns.len() - values.len();
        let columns = self.columns[kept..].iter_mut().zip(values);
        track.rows.extend(columns.map(|(it, &value)| it.number(value, &mut self.room_for_names)));
        track.last_tick += 1;
        track.ending = Some((self.endings.number(how, &mut self.room_for_names), fraction));
    }

    /// Adds points to one of an entity's lines. Unlike rows, they are written only once.
    pub fn draw(&mut self, id: u64, line: Line, points: &[Vec3]) {
        let Some(stratum) = self.strata.get_mut(stratum_index(id)) else { return };
        let (before, out) = (stratum.open_lines.len(), &mut stratum.open_lines);
        let [slot, generation] = halves(id);
        for number in [slot, generation, line as i32, points.len() as i32] {
            put(number, out);
        }
        let mut last = [0; 3];
        for point in points.iter().copied().map(steps) {
            (0..3).for_each(|axis| put(point[axis].wrapping_sub(last[axis]), out));
            last = point;
        }
        self.open_bytes += out.len() - before;
        self.limit_open_bytes();
    }

    fn limit_open_bytes(&mut self) {
        while self.open_bytes > self.budget {
            self.thin();
        }
    }

    /// Drops a stratum, with all of its past.
    pub fn thin(&mut self) {
        if let Some(stratum) = self.strata.pop() {
            self.open_bytes -= stratum.open_bytes();
            self.dropped += 1;
        }
    }

    /// Codes the open tracks. Those that reach the chunk's last tick begin the next with that row.
    pub fn close_chunk(&mut self, last_tick: u64) {
        let (chunk, columns) = (self.chunk, self.columns.len());
        self.strata.iter_mut().for_each(|stratum| stratum.close(chunk, columns, last_tick));
        self.open_bytes = self.strata.iter().map(Stratum::open_bytes).sum();
        self.chunk += 1;
    }

    /// What its closed chunks take in the page.
    pub fn sampled_bytes(&self) -> usize {
        self.strata.iter().map(|stratum| stratum.bytes).sum()
    }

    pub fn bytes(&self) -> usize {
        let names = self.budget / NAMES_PART - self.room_for_names;
        names + STRATA * FRAME_BYTES + self.sampled_bytes()
    }
}

impl Stratum {
    fn open_bytes(&self) -> usize {
        self.open_tracks.len() * OPEN_TRACK_BYTES + self.open_lines.len()
    }

    fn close(&mut self, chunk: u64, columns: usize, last_tick: u64) {
        let mut pack = |bytes: &[u8]| {
            let text = pack(bytes);
            self.bytes += text.len() + FRAME_BYTES;
            text
        };
        if !self.open_lines.is_empty() {
            self.lines.push(pack(&std::mem::take(&mut self.open_lines)));
        }
        let mut tracks: Vec<_> = self.open_tracks.drain().map(|(_, track)| track).collect();
        if tracks.is_empty() {
            return;
        }
        tracks.sort_unstable_by_key(|track| track.id);
        self.chunks.push((chunk, pack(&track::encode(&tracks, columns, chunk * CHUNK_TICKS))));
        for mut track in tracks {
            if track.last_tick == last_tick && track.ending.is_none() {
                track.rows.drain(..track.rows.len() - columns);
                track.first_tick = last_tick;
                self.open_tracks.insert(track.id, track);
            }
        }
    }
}

/// Where an id's stratum is in a table's list.
fn stratum_index(id: u64) -> usize {
    STRATA - 1 - stratum(id)
}

fn steps(position: Vec3) -> [i32; 3] {
    position.to_array().map(|coordinate| quantise(coordinate, STEPS_PER_CELL))
}
