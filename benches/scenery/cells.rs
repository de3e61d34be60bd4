//! Seeded maps of whole cells, for the benchmarks, the tests of routes and `tools/peers`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use enfilade::{Surface, Terrain, Vec2, World, WorldBuilder, vec2, vec3};
use fastrand::Rng;

/// A square map of whole cells, about the origin.
pub struct Cells {
    pub side: usize,
    pub is_wall: Vec<bool>,
}

impl Cells {
    /// Boxes of up to `largest` cells a side, over about this share of it.
    pub fn scattered(side: usize, share: f32, largest: usize, random: &mut Rng) -> Self {
        let mut cells = Self { side, is_wall: vec![false; side * side] };
        for _ in 0..(4.0 * share * (side * side) as f32) as usize / (largest + 1).pow(2) {
            let (corner, size) = (
                [side; 2].map(|it| random.usize(..it)),
                [largest; 2].map(|it| 1 + random.usize(..it)),
            );
            cells.fill(corner, size, true);
        }
        cells
    }

    /// Rooms that a depth-first walk joins, with a few more doors.
    pub fn maze(side: usize, room: usize, random: &mut Rng) -> Self {
        let is_wall = (0..side * side)
            .map(|cell| (cell % side).is_multiple_of(room) || (cell / side).is_multiple_of(room));
        let (mut cells, rooms) = (Self { side, is_wall: is_wall.collect() }, side / room);
        let (mut is_seen, mut trail) = (vec![false; rooms * rooms], vec![[0_usize, 0]]);
        while let Some(&[x, y]) = trail.last() {
            is_seen[y * rooms + x] = true;
            let mut around =
                vec![[x + 1, y], [x, y + 1], [x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]];
            let is_extra = random.usize(..8) == 0;
            around
                .retain(|&[x, y]| x < rooms && y < rooms && (is_extra || !is_seen[y * rooms + x]));
            if around.is_empty() {
                trail.pop();
                continue;
            }
            let next = around[random.usize(..around.len())];
            let ([west, south], is_across) =
                ([x.max(next[0]) * room, y.max(next[1]) * room], next[1] == y);
            let (corner, size) = if is_across {
                ([west, south + 1], [1, room - 1])
            } else {
                ([west + 1, south], [room - 1, 1])
            };
            cells.fill(corner, size, false);
            trail.extend((!is_seen[next[1] * rooms + next[0]]).then_some(next));
        }
        cells
    }

    pub fn fill(&mut self, [west, south]: [usize; 2], [width, depth]: [usize; 2], is_wall: bool) {
        for row in south..(south + depth).min(self.side) {
            self.is_wall[row * self.side..][west..(west + width).min(self.side)].fill(is_wall);
        }
    }

    pub fn middle(&self, cell: usize) -> Vec2 {
        vec2((cell % self.side) as f32, (cell / self.side) as f32) + 0.5 - self.side as f32 / 2.0
    }

    pub fn any_open(&self, random: &mut Rng) -> usize {
        std::iter::repeat_with(|| random.usize(..self.is_wall.len()))
            .find(|&cell| !self.is_wall[cell])
            .unwrap_or(0)
    }

    pub fn builder(&self) -> WorldBuilder {
        let mut terrain = Terrain::flat(self.side as f32).expect("its size is valid");
        let surface = |&is_wall: &bool| if is_wall { Surface::Blocked } else { Surface::Ground };
        let mask = Vec::from_iter(self.is_wall.iter().map(surface));
        terrain.paint_mask(self.side, self.side, &mask).expect("the mask fits");
        let half = self.side as f32 / 2.0;
        World::builder().terrain(terrain).bounds(vec3(-half, -half, -9.0), vec3(half, half, 99.0))
    }

    /// The length of the shortest 8-way path to each cell that cuts no corner, by Dijkstra's search.
    pub fn distances(&self, start: usize) -> Vec<f32> {
        let (side, mut distances) = (self.side as i32, vec![f32::INFINITY; self.is_wall.len()]);
        let is_open = |x: i32, y: i32| {
            (0..side).contains(&x)
                && (0..side).contains(&y)
                && !self.is_wall[(y * side + x) as usize]
        };
        let mut open = BinaryHeap::from([Reverse((0.0_f32.to_bits(), start as i32))]);
        while let Some(Reverse((bits, cell))) = open.pop() {
            if distances[cell as usize].is_finite() {
                continue;
            }
            distances[cell as usize] = f32::from_bits(bits);
            let (x, y) = (cell % side, cell / side);
            for (east, north) in (-1..=1).flat_map(|east| (-1..=1).map(move |north| (east, north)))
            {
                let next = cell + north * side + east;
                if is_open(x + east, y + north)
                    && is_open(x + east, y)
                    && is_open(x, y + north)
                    && distances[next as usize].is_infinite()
                {
                    open.push(Reverse((
                        (f32::from_bits(bits) + (east as f32).hypot(north as f32)).to_bits(),
                        next,
                    )));
                }
            }
        }
        distances
    }

    /// How far a point is from the nearest wall, up to 3 cells.
    pub fn clearance(&self, point: Vec2) -> f32 {
        let [x, y] = (point + self.side as f32 / 2.0).to_array().map(|at| at as usize);
        let span = |at: usize| at.saturating_sub(3)..(at + 4).min(self.side);
        let walls = span(y)
            .flat_map(|row| span(x).map(move |it| row * self.side + it))
            .filter(|&cell| self.is_wall[cell]);
        walls
            .map(|cell| ((point - self.middle(cell)).abs() - 0.5).max(Vec2::ZERO).length())
            .fold(3.0, f32::min)
    }
}
