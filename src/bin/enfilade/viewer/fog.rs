//! What the teams that are under fog know of the ground, a few times a second. `web/fog.js` reads it.

use enfilade::{Vec2, Visibility, World, limits};
use serde::Serialize;

use super::coding::{FRAME_BYTES, pack};

/// The most points along a side. A larger map has every so many recorded.
const MOST_POINTS: usize = 1100;
/// The seconds between frames at first. They grow whenever the frames outgrow one part in so many of the budget.
const PERIOD: f32 = 0.25;
const PART: usize = 8;

#[derive(Default, Serialize)]
pub struct Fog {
    /// The first point, the cells from one to the next, and how many there are along X and along Y.
    corner: Vec2,
    stride: usize,
    points: [usize; 2],
    frames: Vec<Frame>,
    #[serde(skip)]
    period: u64,
}

/// A byte for each point, as a team knows it from a tick on.
#[derive(Serialize)]
struct Frame {
    team: u8,
    tick: u64,
    points: String,
}

impl Fog {
    /// It covers the terrain.
    pub fn new(world: &World) -> Option<Self> {
        let (low, high) = world.terrain()?.extent();
        let (corner, span) =
            (low.floor(), (high.ceil() - low.floor()).to_array().map(|cells| cells as usize));
        let stride = span[0].max(span[1]).div_ceil(MOST_POINTS).max(1);
        let (points, period) =
            (span.map(|cells| cells / stride + 1), (PERIOD * world.tick_rate()).ceil() as u64);
        Some(Self { corner, stride, points, frames: Vec::new(), period })
    }

    pub fn bytes(&self) -> usize {
        self.frames.iter().map(|frame| frame.points.len() + FRAME_BYTES).sum()
    }

    /// The first frame is of tick 1, since nothing is seen until a tick has been run.
    pub fn record(&mut self, world: &World, tick: u64, budget: usize) {
        if tick % self.period != 1 % self.period {
            return;
        }
        for team in (0..limits::TEAMS).filter(|&team| world.is_under_fog(team)) {
            let points = pack(&self.read(world, team));
            if self
                .frames
                .iter()
                .rfind(|frame| frame.team == team)
                .is_none_or(|last| last.points != points)
            {
                self.frames.push(Frame { team, tick, points });
            }
        }
        while self.bytes() > budget / PART {
            self.period *= 2;
            let (period, is_last) = (self.period, self.period > 2 * tick);
            self.frames.retain(|frame| frame.tick % period == 1 && !is_last);
        }
    }

    fn read(&self, world: &World, team: u8) -> Vec<u8> {
        let ([columns, rows], mut bytes) = (self.points, Vec::new());
        let mut row = vec![Visibility::Unexplored; if self.stride == 1 { columns } else { 1 }];
        for y in (0..rows).map(|row| row * self.stride) {
            for x in (0..columns).step_by(row.len()).map(|column| column * self.stride) {
                // A point outside the world stays as the one before it.
                _ = world.read_fog(
                    team,
                    self.corner + Vec2::new(x as f32, y as f32),
                    row.len(),
                    &mut row,
                );
                bytes.extend(row.iter().map(|&known| known as u8));
            }
        }
        bytes
    }
}
