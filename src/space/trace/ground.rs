//! Finds the squares of the terrain that a sweep may touch.

use std::ops::Range;

use glam::Vec2;

use super::patch::{FLAT_ENOUGH, Patch, Search, flat};
use crate::lanes::{Lanes, V3};
use crate::model::trace::{Hit, Struck};
use crate::space::Terrain;
use crate::space::shapes::{Contact, Span, Sweep};

/// A sphere with more squares than this in its radius skips samples, which bounds its work.
const WIDEST: f32 = 32.0;

impl Terrain {
    /// Where a sweep first touches the ground.
    ///
    /// A ray is exact. A sphere stops within 0.002 cells of touching, on squares whose corners are
    /// within 30 cells of a plane. With a radius of over 32 samples it sees only every second,
    /// fourth or further sample, at least 16 to the radius, but its lowest point still sees all.
    pub(crate) fn trace(&self, sweep: &Sweep) -> Option<Hit> {
        // Measuring from the start keeps short sweeps precise far from the origin.
        let lowest = Sweep { from: V3::Z * -sweep.radius, radius: 0.0, ..*sweep };
        let mut search = Search { sweep: lowest, nearest: None };
        Walk::new(self, sweep.from, &search.sweep).run(&mut search);
        // A smaller sphere is as good as its lowest point, and an edge would give it a poor normal.
        if sweep.radius > FLAT_ENOUGH {
            search.sweep = Sweep { from: V3::zero(), radius: sweep.radius, ..search.sweep };
            Walk::new(self, sweep.from, &search.sweep).run(&mut search);
        }
        let contact = search.nearest?;
        let point = contact.point + sweep.from;
        Some(Contact { point, ..contact }.on(Struck::Terrain, self.surfaces().at(flat(point))))
    }
}

/// The terrain's squares along one axis. One more at each end goes on for ever.
struct Axis {
    /// Where the first sample is.
    first: f32,
    spacing: f32,
    last_sample: i32,
    /// The samples from one side of a square to the other. It is a power of two.
    stride: i32,
}

impl Axis {
    fn square_at(&self, place: f32) -> i32 {
        let mut sample = (((place - self.first) / self.spacing) as i32).clamp(-1, self.last_sample);
        // Rounding may disagree with the squares' sides, and lose a ray that runs along one.
        while sample >= 0 && place < self.place(sample as usize) {
            sample -= 1;
        }
        while sample < self.last_sample && place >= self.place((sample + 1) as usize) {
            sample += 1;
        }
        match sample {
            -1 => -1,
            _ if sample == self.last_sample => ((sample - 1) >> self.stride.trailing_zeros()) + 1,
            _ => sample >> self.stride.trailing_zeros(),
        }
    }

    fn squares(&self, one: f32, other: f32, margin: f32) -> Range<i32> {
        self.square_at(one.at_most(other) - margin)
            ..self.square_at(one.at_least(other) + margin) + 1
    }

    /// The samples at the two sides of a square, which past the edges are the same one.
    fn samples(&self, square: i32) -> [usize; 2] {
        [square, square + 1].map(|side| (side * self.stride).clamp(0, self.last_sample) as usize)
    }

    fn place(&self, sample: usize) -> f32 {
        self.first + sample as i32 as f32 * self.spacing
    }

    /// Where a square begins and ends, cut to within `reach` of the sweep's start.
    fn sides(&self, square: i32, reach: f32) -> [f32; 2] {
        let [low, high] =
            self.samples(square).map(|sample| self.place(sample).within(-reach, reach));
        let past_the_end = square * self.stride >= self.last_sample;
        [if square < 0 { -reach } else { low }, if past_the_end { reach } else { high }]
    }
}

struct Walk<'a> {
    terrain: &'a Terrain,
    /// The place in the world that all is measured from.
    start: V3,
    axes: [Axis; 2],
    /// The sweep touches nothing this far from its start.
    reach: f32,
    /// The squares that were tested last. A line never comes back to earlier ones.
    tested: [Range<i32>; 2],
}

impl<'a> Walk<'a> {
    fn new(terrain: &'a Terrain, start: V3, sweep: &Sweep) -> Self {
        let ((heights, columns), spacing) = (terrain.samples(), terrain.spacing());
        let first = terrain.origin - flat(start);
        let stride = ((sweep.radius / (WIDEST * spacing)).ceil() as u32).next_power_of_two() as i32;
        let axes =
            [(first.x, columns), (first.y, heights.len() / columns)].map(|(first, samples)| Axis {
                first,
                spacing,
                last_sample: samples as i32 - 1,
                stride,
            });
        Self {
            terrain,
            start,
            axes,
            reach: sweep.length + sweep.radius + 1.0,
            tested: [0..0, 0..0],
        }
    }

    fn run(mut self, search: &mut Search) {
        self.visit(search.sweep.span(), search);
    }

    /// Halves a stretch, near half first, until it is clear of all the ground there, or over just a few squares.
    fn visit(&mut self, span: Span, search: &mut Search) {
        let (sweep, [x, y]) = (search.sweep, &self.axes);
        let (from, to, halfway) =
            (sweep.at(span.enter), sweep.at(span.exit), (span.enter + span.exit) * 0.5);
        let middle = self.start + sweep.at(halfway);
        let spread = (to - from).flat_length() * 0.5 + sweep.radius;
        let lowest = self.start.z + (from.z.at_most(to.z) - sweep.radius);
        let lowest = lowest - (lowest.abs() + self.start.z.abs() + spread) * 1.0e-6 - 1.0e-4;
        if search.is_over(span.enter)
            || !self.terrain.may_rise_to(lowest, middle.x, middle.y, spread, true)
        {
            return;
        }
        let crossed = x.squares(from.x, to.x, 0.0).len().max(y.squares(from.y, to.y, 0.0).len());
        if crossed > 3 && span.enter < halfway && halfway < span.exit {
            self.visit(Span { exit: halfway, ..span }, search);
            return self.visit(Span { enter: halfway, ..span }, search);
        }
        let (columns, rows) =
            (x.squares(from.x, to.x, sweep.radius), y.squares(from.y, to.y, sweep.radius));
        for row in rows.clone() {
            for column in columns.clone() {
                if !(self.tested[0].contains(&column) && self.tested[1].contains(&row)) {
                    self.test(column, row, search);
                }
            }
        }
        self.tested = [columns, rows];
    }

    fn test(&self, column: i32, row: i32, search: &mut Search) {
        let ((heights, columns), [x, y]) = (self.terrain.samples(), &self.axes);
        let ([west, east], [south, north]) = (x.samples(column), y.samples(row));
        let corners = [(west, south), (east, south), (west, north), (east, north)]
            .map(|(column, row)| heights[row * columns + column]);
        let [south_west, south_east, north_west, north_east] = corners;
        let size =
            Vec2::new((east - west).max(1) as f32, (north - south).max(1) as f32) * x.spacing;
        let ([low_x, high_x], [low_y, high_y]) =
            (x.sides(column, self.reach), y.sides(row, self.reach));
        let patch = Patch {
            low: Vec2::new(low_x, low_y),
            high: Vec2::new(high_x, high_y),
            anchor: V3::new(x.place(west), y.place(south), south_west - self.start.z),
            slope: Vec2::new(south_east - south_west, north_west - south_west) / size,
            twist: ((north_east - north_west) - (south_east - south_west)) / (size.x * size.y),
        };
        let (sweep, span) = (search.sweep, patch.span_over(&search.sweep));
        let top = corners.into_iter().fold(f32::MIN, f32::at_least) - self.start.z;
        if span.is_empty()
            || sweep.at(span.enter).z.at_most(sweep.at(span.exit).z) - sweep.radius > top
        {
            return;
        }
        if sweep.radius > 0.0 {
            patch.sphere(search)
        } else {
            search.offer(patch.ray(&sweep, span))
        }
    }
}
