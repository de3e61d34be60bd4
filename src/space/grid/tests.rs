use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::{Circle, CircleTree, Grid, Intake, NearestScratch, Overlaps};
use crate::lanes::portable::Portable;
use crate::lanes::{Backend, Lanes, Simd, V2};
use crate::store::{KeyedRng, SHARD, Workers};

impl Overlaps for Vec<(u32, u32)> {
    fn seeks(&self, _: u32) -> bool {
        true
    }

    fn found(&mut self, own: Circle, other: Circle) -> ControlFlow<()> {
        self.push((own.id, other.id));
        ControlFlow::Continue(())
    }
}

fn grid_of(circles: &[Circle], threads: usize) -> Grid {
    let intake = |circles: &[Circle]| {
        let mut intake = Intake::default();
        intake.fill(circles.len(), |space| space[..circles.len()].copy_from_slice(circles));
        intake
    };
    let mut intakes: Vec<_> = circles.chunks(SHARD / 8).map(intake).collect();
    let mut grid = Grid::default();
    grid.build(&mut intakes, Backend::new(Simd::Auto).unwrap(), &Workers::new(threads));
    grid
}

fn touch(a: &Circle, b: &Circle) -> bool {
    (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)
        <= (a.radius + b.radius) * (a.radius + b.radius)
}

/// The first `apart` circles sit in a grid of their own, and seek nothing.
fn assert_matches_brute_force(circles: &[Circle], apart: usize, threads: usize) -> usize {
    let (resting, moving) = (grid_of(&circles[..apart], 1), grid_of(&circles[apart..], threads));
    let mut found = Vec::new();
    for first in (0..moving.len()).step_by(1000) {
        moving.overlaps_of::<Portable>(first..first + 1000, &resting, &mut found);
    }
    assert!(found.chunk_by(|a, b| a.0 == b.0).count() <= moving.len());
    found.sort_unstable();
    let pairs = circles[apart..].iter().flat_map(|a| circles.iter().map(move |b| (a, b)));
    let expected: Vec<_> =
        pairs.filter(|(a, b)| a.id != b.id && touch(a, b)).map(|(a, b)| (a.id, b.id)).collect();
    assert!(found == expected, "{} pairs in place of {}", found.len(), expected.len());

    for (circle, radius) in circles.iter().zip([0.0, 0.3, 2.0, 9.0, 70.0, 1.0e6].repeat(4)) {
        let probe = Circle { x: circle.x + radius / 2.0, radius, ..*circle };
        let mut found = Vec::new();
        _ = moving.overlapping::<f32>(probe, |other| {
            found.push(other.id);
            ControlFlow::Continue(())
        });
        found.sort_unstable();
        let expected = circles[apart..].iter().filter(|other| touch(&probe, other));
        assert_eq!(found, expected.map(|other| other.id).collect::<Vec<_>>());
        assert_outward_matches(&moving, &circles[apart..], probe);
    }
    expected.len()
}

/// It visits all that are in range, once each, and finds the nearest if each visit shortens the range.
fn assert_outward_matches(grid: &Grid, circles: &[Circle], probe: Circle) {
    let centre = V2::new(probe.x, probe.y);
    let gap = |one: &Circle| ((V2::new(one.x, one.y) - centre).length() - one.radius).at_least(0.0);
    let in_range = || circles.iter().filter(|one| gap(one) <= probe.radius);
    let mut visited = BTreeSet::new();
    grid.outward(centre, probe.radius, |one, _| assert!(visited.insert(one.id)));
    assert!(in_range().all(|one| visited.contains(&one.id)));

    let (least, _) =
        grid.outward(centre, probe.radius, |one, range| *range = range.at_most(gap(&one)));
    assert_eq!(least, in_range().map(gap).fold(probe.radius, f32::at_most));
}

fn scatter(seed: u64, count: u32, place: impl Fn(&dyn Fn(u32) -> f32) -> [f32; 3]) -> Vec<Circle> {
    let circle = |id: u32| {
        let [x, y, radius] = place(&|counter| KeyedRng::new(seed, id.into()).unit(0_u32, counter));
        Circle { x, y, radius, id }
    };
    (0..count).map(circle).collect()
}

#[test]
fn random_scenes_match_brute_force() {
    let (mut pairs, mut shared_buckets, mut several_levels) = (0, 0, 0);
    for seed in 0..480 {
        let pick = |counter, choices: &[f32]| {
            choices[(KeyedRng::new(seed, 1 << 40).unit(1_u32, counter) * choices.len() as f32)
                as usize]
        };
        let count = pick(0, &[1.0, 2.0, 9.0, 32.0, 33.0, 100.0, 100.0, 700.0]) as u32;
        let (width, depth) = (pick(1, &[0.0, 3.0, 40.0, 900.0]), pick(2, &[0.0, 3.0, 40.0]));
        let (centre, gap) =
            (pick(3, &[0.0, -20.0, -65_000.0, 3.0e5]), pick(4, &[0.0, 0.0, 5000.0]));
        let (small, large) = (pick(5, &[0.0, 0.03, 0.5, 0.5]), pick(6, &[0.5, 0.6, 5.0, 300.0]));
        // Whole numbers put circles on the borders of cells, and exactly in touch.
        let is_snapped = pick(7, &[0.0, 1.0]) > 0.0;
        let circles = scatter(seed, count, |draw| {
            let x = centre + (draw(0) - 0.5) * width + draw(2).round() * gap;
            let y = centre + (draw(1) - 0.5) * depth - draw(3).round() * gap;
            let radius = if draw(4) < 0.1 { large } else { small };
            if is_snapped {
                [x.round(), y.round(), radius]
            } else {
                [x, y, radius * (1.0 + draw(5))]
            }
        });
        let apart = (pick(8, &[0.0, 0.0, 0.6]) * count as f32) as usize;
        pairs += assert_matches_brute_force(&circles, apart, 1);
        let levels = grid_of(&circles, 1).layout.levels;
        shared_buckets += usize::from(levels.first().is_some_and(|level| level.mask != u32::MAX));
        several_levels += usize::from(levels.len() > 1);
    }
    assert!(pairs > 100_000 && shared_buckets > 50 && several_levels > 50);
}

#[test]
fn a_cell_holds_501_circles() {
    let mut circles = scatter(1, 1000, |draw| [draw(0) * 90.0, draw(1) * -90.0, 0.5]);
    circles[..501].iter_mut().for_each(|circle| (circle.x, circle.y) = (-3.0, -3.0));
    assert!(assert_matches_brute_force(&circles, 0, 1) >= 501 * 500);
}

#[test]
fn many_bands_on_several_threads_match_brute_force() {
    let circles = scatter(2, 13_000, |draw| [draw(0) * 300.0, draw(1) * 300.0, 0.5]);
    assert!(grid_of(&circles, 3).band_starts.len() > 3);
    assert_matches_brute_force(&circles, 0, 3);
}

#[test]
fn memory_follows_the_number_of_circles_and_not_the_area() {
    for side in [1.0, 100.0, 130_000.0] {
        let grid = grid_of(&scatter(3, 1000, |draw| [draw(0) * side, draw(1) * side, 0.5]), 1);
        assert!(grid.starts.len() <= 3 * 1000 + 65, "{} for {side}", grid.starts.len());
    }
}

#[test]
fn a_tree_matches_brute_force_as_its_circles_change() {
    for (seed, count) in (0..).zip([0, 1, 8, 9, 17, 100, 700].repeat(4)) {
        // Whole numbers make many ties, and at a side of 0 all are on one point.
        let side = [0.0, 3.0, 12.0, 900.0][seed as usize % 4];
        let place = |draw: &dyn Fn(u32) -> f32| [draw(0) * side, draw(1) * side, draw(2) * 2.0];
        let circles = |seed, count| scatter(seed, count, |draw| place(draw).map(f32::round));
        let (mut tree, mut scratch) = (CircleTree::default(), NearestScratch::default());
        tree.build(|list| *list = circles(seed, count));
        for (index, probe) in circles(!seed, 20).into_iter().enumerate() {
            let (point, range) = (V2::new(probe.x, probe.y), probe.radius);
            let squared = |one: &Circle| (V2::new(one.x, one.y) - point).length_squared();
            let mut all = tree.circles().to_vec();
            all.retain(|one| one.id != CircleTree::HIDDEN);
            all.sort_by_key(|one| (squared(one).to_bits(), one.id));
            let near = all.iter().filter(|one| squared(one) <= range * range).map(|one| one.id);
            assert!(tree.nearest(point, range, |squared| squared, &mut scratch).eq(near.clone()));
            for limit in [0, 1, 20] {
                let few = tree.nearest_few((point, range), limit, |id| id % 3 > 0, &mut scratch);
                let expected = near.clone().filter(|id| id % 3 > 0).take(limit);
                assert_eq!(BTreeSet::from_iter(few), expected.collect());
            }
            assert_eq!(tree.first_within(point, range), near.min());

            let mut found = Vec::new();
            let reach = |radius: f32| (radius >= 1.0).then_some(radius + range);
            _ = tree.within(point, reach, |one| {
                found.push(one);
                ControlFlow::Continue(())
            });
            found.sort_by_key(|one| (squared(one).to_bits(), one.id));
            all.retain(|one| one.radius >= 1.0 && touch(one, &probe));
            assert_eq!(found, all);

            if let Some(&Circle { id, .. }) = tree.circles().get(7 * index) {
                let id = if index % 2 == 0 { id } else { CircleTree::HIDDEN };
                tree.replace(7 * index, Circle { id, ..probe });
            }
        }
    }
}
