//! Each operation gives the same bits on every back end, and the right value.

#![allow(clippy::disallowed_methods, reason = "the standard library is the reference here")]

use std::f64::consts::TAU;

use super::*;

const AWKWARD: [f32; 16] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.25,
    1.0e-40,
    -1.0e-40,
    1.0e-20,
    2.5,
    -3.5,
    0.1,
    1234.567,
    1.0e6,
    -65_536.0,
    0.499_999_97,
];

kernel!(fn apply_all(a: &Column, b: &Column, results: &mut [Column; 23]) = apply);

#[inline(always)]
fn apply<L: Lanes>(a: &Column, b: &Column, results: &mut [Column; 23]) {
    let table = [[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], [9.0, 10.0, 11.0, 12.0]];
    let index = Column([2, 0, 1, 1, 0, 2, 2, 0, 1, 1, 0, 2, 1, 0, 0, 2]);
    for at in each_at::<L>() {
        let (a, b) = (a.get(at), b.get(at));
        let (bits, other) = (a.to_bits(), b.to_bits());
        let [g0, g1, g2, g3] = at.gather(&index, &table, |row| *row);
        let values = [
            a + b,
            a - b,
            a * b,
            a / b.abs().nonzero(),
            -a,
            a.abs().sqrt(),
            a.times_sign_of(b),
            a.at_most(b),
            a.at_least(b),
            (a.is_lt(b) | !a.is_le(b)).select(a, b),
            (a.is_ge(b) & b.is_gt(L::zero())).select(a, b),
            a.abs().whole().0,
            sin(a),
            cos(a),
            atan2(a, b),
            g0,
            g1,
            g2,
            g3,
            L::from_bits(bits.times(0x9e37_79b9).wrapping_add(other) ^ bits.shifted_left(3)),
            (bits.lesser(other).shifted_right(8) | other & L::Ints::repeat(5)).to_float(),
            (bits.is_eq(other) | bits.has(0x0040_0000) | at.below(5)).select(a, b),
        ];
        for (result, value) in results.iter_mut().zip(values) {
            result.set(at, value);
        }
        results[22].0[0] |= u32::from(at.bits(a.is_lt(b)));
    }
}

#[test]
fn every_operation_gives_the_same_bits_on_every_back_end() {
    for other in AWKWARD {
        let (a, b) = (Column(AWKWARD.map(f32::to_bits)), Column([other.to_bits(); BLOCK]));
        let on = |backend| {
            let mut results = [Column::default(); 23];
            apply_all(backend, &a, &b, &mut results);
            results.map(|column| column.0)
        };
        for backend in Backend::all_wide() {
            assert_eq!(on(backend), on(Backend::Scalar), "{backend:?} on {other}");
        }
    }
}

#[test]
#[should_panic = "an index is too high"]
fn a_gather_refuses_an_index_past_its_table() {
    At::<portable::Portable>::covering(8).gather(&Column::LANES, &[[0.0; 4]; 15], |row| *row);
}

kernel!(fn move_all(source: &[Column; 12], lanes: [u16; 2], block: &mut [Column]) = move_parts);

#[inline(always)]
fn move_parts<L: Lanes>(source: &[Column; 12], [from, to]: [u16; 2], block: &mut [Column]) {
    L::move_lanes([&source[..1], &[], &source[1..]], from, block, to);
}

#[test]
fn moved_lanes_keep_their_order_and_leave_the_others_alone() {
    let source = std::array::from_fn(|column| {
        Column(Column::LANES.0.map(|lane| 100 * column as u32 + lane))
    });
    let mut random = fastrand::Rng::with_seed(1);
    for trial in 0..3000 {
        let to = [u16::MAX, 1 << random.u16(..16), random.u16(1..)][trial % 3];
        let from =
            lowest_lanes(random.u16(1..) & random.u16(..) | 1 << 15, to.count_ones() as usize);
        let to = if to == u16::MAX { to } else { lowest_lanes(to, from.count_ones() as usize) };
        let mut expected = [[7; BLOCK]; 13];
        let sources = lanes_of(from).chain(std::iter::repeat(from.trailing_zeros() as usize));
        for (target, lane) in lanes_of(to).zip(sources) {
            (0..12).for_each(|column| expected[column][target] = source[column].0[lane]);
        }
        for backend in Backend::all_wide() {
            let mut block = [Column([7; BLOCK]); 13];
            move_all(backend, &source, [from, to], &mut block);
            assert_eq!(block.map(|column| column.0), expected, "{backend:?}, {from:x} to {to:x}");
        }
    }
}

#[test]
fn trigonometry_matches_double_precision() {
    for step in -3000..=3000 {
        let angle = step as f32 / 997.0;
        let (sine, cosine) = (f64::from(angle) * TAU).sin_cos();
        assert!((f64::from(sin(angle)) - sine).abs() < 3.0e-7, "sin {angle}");
        assert!((f64::from(cos(angle)) - cosine).abs() < 3.0e-7, "cos {angle}");
        let found = atan2(3.0 * sine as f32, 3.0 * cosine as f32);
        assert!(wrap(found - wrap(angle)).abs() < 3.0e-7, "atan2 {angle}");
    }
    assert_eq!(atan2(0.0, 0.0), 0.0);
}

#[test]
fn frames_stay_orthonormal_through_any_turn() {
    let nearly_back = V3::new(-1.0, 1.0e-4, 1.0e-4).normalized();
    for to in
        [V3::X, -V3::X, V3::new(0.0, 1.0, 0.0), V3::Z, -V3::Z, nearly_back, V3::new(0.6, 0.0, -0.8)]
    {
        let turned = Frame::EAST.turned_to(to);
        let upright = Frame::EAST.turned_upright_to(to);
        assert!(upright.left().z.abs() < 1.0e-6 && upright.up.z >= 0.0, "{upright:?}");
        for frame in [turned, upright, turned.rolled(0.3), Frame::EAST.mixed(turned, 0.5)] {
            assert!((frame.forward.length() - 1.0).abs() < 1.0e-5, "{frame:?}");
            assert!((frame.up.length() - 1.0).abs() < 1.0e-5, "{frame:?}");
            assert!(frame.forward.dot(frame.up).abs() < 1.0e-5, "{frame:?}");
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[test]
fn the_default_float_mode_lasts_as_long_as_its_guard() {
    use std::hint::black_box;

    let half_of_least = || black_box(black_box(f32::MIN_POSITIVE) * 0.5).to_bits();
    let third = || black_box(black_box(1.0_f32) / 3.0).to_bits();
    let sums = || [half_of_least(), third(), black_box(black_box(1.0_f32) / 0.0).to_bits()];
    let guarded = in_hostile_mode(|| {
        let _mode = DefaultFloatMode::enter();
        sums()
    });
    assert_eq!(guarded, [0x0040_0000, 0x3EAA_AAAB, 0x7F80_0000]);
}

kernel!(fn queue_all(blocks: &[u16], packed: &mut Vec<u32>, popped: &mut Vec<u32>) = double_in_queue);

/// Queues the numbers of some lanes of each block, and doubles them there.
#[inline(always)]
fn double_in_queue<L: Lanes>(blocks: &[u16], packed: &mut Vec<u32>, popped: &mut Vec<u32>) {
    let mut queue = Queue::<2>::default();
    for (block, &lanes) in blocks.iter().enumerate() {
        for at in each_at::<L>() {
            let numbers = Column::LANES.ints(at).to_float() + (block * BLOCK) as f32;
            queue.push(at.mask(lanes), &[L::zero(), numbers]);
        }
    }
    for first in queue.take_vectors::<L>() {
        let ([_, numbers], at) = (queue.get::<L, 2>(first), At::<L>::covering(0));
        packed.extend((0..L::WIDTH).map(|lane| at.spill(numbers).lane(lane) as u32));
        queue.set(first, [numbers * 2.0]);
    }
    for &lanes in blocks {
        let mut column = Column::default();
        for at in each_at::<L>() {
            column.set(at, queue.pop::<L, 1>(at.mask(lanes))[0]);
        }
        popped.extend(lanes_of(lanes).map(|lane| column.lane(lane) as u32));
    }
}

#[test]
fn queued_lanes_are_packed_in_order_and_come_back_to_their_places() {
    let mut random = fastrand::Rng::with_seed(2);
    for trial in 0..600 {
        let blocks =
            [(); 8].map(|()| [random.u16(..), u16::MAX, random.u16(..) & 0x0410][trial % 3]);
        let expected = Vec::from_iter(
            (0..128).filter(|it| blocks[*it as usize / BLOCK] >> (it % 16) & 1 == 1),
        );
        for backend in Backend::all_wide().chain([Backend::Scalar]) {
            let (mut packed, mut popped) = (Vec::new(), Vec::new());
            queue_all(backend, &blocks, &mut packed, &mut popped);
            packed.dedup();
            assert_eq!(packed, expected, "{backend:?}");
            assert!(popped.into_iter().eq(expected.iter().map(|it| 2 * it)), "{backend:?}");
        }
    }
}
