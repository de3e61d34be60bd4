//! One entity's rows within a chunk, and how a stratum's tracks are coded. `web/tracks.js` reads them.

use super::coding::{difference, put, quantise};

/// The steps in a tick that an ending's time is rounded to.
const STEPS_PER_TICK: f32 = 64.0;

pub struct Track {
    pub id: u64,
    /// The tick of its first row.
    pub first_tick: u64,
    /// The tick of its last row.
    pub last_tick: u64,
    /// A row for each tick, one after another.
    pub rows: Vec<i32>,
    /// If the last row is the entity's end: the label of how, and how far through the tick.
    pub ending: Option<(i32, f32)>,
}

/// An id's two halves, which are the slot and the generation that it is written with.
pub fn halves(id: u64) -> [i32; 2] {
    [(id >> 32) as i32, id as i32]
}

/// Like is put with like, which is what compresses: each field of all the tracks, and then for each
/// column all the orders of difference, all the first values, and all the differences.
pub fn encode(tracks: &[Track], columns: usize, chunk_start: u64) -> Vec<u8> {
    let mut out = Vec::new();
    put(tracks.len() as i32, &mut out);
    let mut slot = 0;
    for track in tracks {
        let [next, _] = halves(track.id);
        put(next - std::mem::replace(&mut slot, next), &mut out);
    }
    let fields: [&dyn Fn(&Track) -> i32; 5] = [
        &|track| halves(track.id)[1],
        &|track| (track.first_tick - chunk_start) as i32,
        &|track| (track.rows.len() / columns) as i32,
        &|track| track.ending.map_or(0, |(label, _)| label),
        &|track| quantise(track.ending.map_or(1.0, |(_, fraction)| fraction), STEPS_PER_TICK),
    ];
    for field in fields {
        tracks.iter().for_each(|track| put(field(track), &mut out));
    }
    let (mut series, mut sections) = (Vec::new(), vec![[const { Vec::new() }; 3]; columns]);
    for track in tracks {
        for (column, [orders, firsts, differences]) in sections.iter_mut().enumerate() {
            series.clear();
            series.extend(track.rows.chunks_exact(columns).map(|row| row[column]));
            let order = difference(&mut series);
            put(order as i32, orders);
            put(series[0], firsts);
            if order > 0 {
                series[1..].iter().for_each(|&value| put(value, differences));
            }
        }
    }
    sections.iter_mut().flatten().for_each(|section| out.append(section));
    out
}
