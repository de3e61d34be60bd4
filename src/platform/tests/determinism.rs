//! Crowds of arbitrary platforms, under arbitrary commands.

use super::*;
use crate::store::KeyedRng;

/// One of some choices. The same key and purpose always give the same one.
fn pick<T: Copy>(key: usize, purpose: u32, choices: &[T]) -> T {
    choices[(KeyedRng::new(1, key as u64).unit(purpose, 0) * choices.len() as f32) as usize]
}

/// Few coordinates, so that repeats, reversals, hairpins and verticals are common.
fn arbitrary_path(key: usize) -> Path {
    let scale = pick(key, 0, &[1.0e-4, 0.01, 1.0, 1.0, 5.0, 16_000.0]);
    let coordinate = |purpose| pick(key, purpose, &[0.0, 0.0, 0.0, 1.0e-5, 0.001, 1.0, -4.0]);
    let point = |n: u32| Vec3::from([10, 20, 30].map(|axis| coordinate(axis + n))) * scale;
    let count = pick(key, 1, &[2, 3, 5, 9]);
    let path = Path::through((0..count).map(point)).rumble(0, Rumble::new(Vec3::Y, 0.1).speed(3.0));
    let [spline, closed] = [2, 3].map(|purpose| pick(key, purpose, &[false, true]));
    path.spline(spline).closed(closed).build().unwrap()
}

fn arbitrary_platform(key: usize) -> Platform {
    let own = PlatformRotation::Own { yaw: 30.0, spin: pick(key, 40, &[0.0, 45.0, -1.0e6]) };
    let (path, flag) = (arbitrary_path(key), |purpose| pick(key, purpose, &[false, true]));
    let start = path.length() * pick(key, 41, &[0.0, 0.3, 1.0]);
    let platform = Platform::on(path)
        .start(start)
        .speed(pick(key, 42, &[0.001, 0.7, 3.0, 40.0, 1.0e6]))
        .kind(pick(key, 43, &[PlatformKind::Moving, PlatformKind::Freezing]))
        .rotation(pick(key, 44, &[own, PlatformRotation::Path, PlatformRotation::PathYaw]))
        .delay(pick(key, 45, &[0.0, 0.2]))
        .pause(pick(key, 46, &[0.0, 0.1]))
        .switched(flag(47))
        .active(flag(48));
    platform.check().unwrap();
    platform
}

fn crowd(count: usize) -> Platforms {
    let mut platforms = Platforms::default();
    for key in 0..count {
        platforms.spawn(arbitrary_platform(key)).unwrap();
    }
    platforms
}

/// Plays some ticks with commands between them, and gives the hash and the events.
fn play(
    platforms: &mut Platforms,
    ticks: usize,
    simd: Simd,
    threads: usize,
) -> (u64, Vec<PlatformEvent>) {
    let (backend, workers) = (Backend::new(simd).unwrap(), Workers::new(threads));
    let mut events = Vec::new();
    for tick in 0..ticks {
        let slots: Vec<_> = platforms.slots().collect();
        for key in (tick << 16..).take(slots.len() / 50) {
            let id = platforms.id(pick(key, 50, &slots));
            match pick(key, 51, &[0, 0, 1, 2]) {
                0 => platforms.stimulate(id, Stimulus::Use),
                1 => platforms.set_frozen(id, key % 2 == 0),
                _ => platforms.remove(id) && platforms.spawn(arbitrary_platform(key)).is_ok(),
            };
        }
        let before: Vec<_> = platforms.slots().map(|slot| (slot, platforms.after(slot))).collect();
        let first = events.len();
        platforms.step(RATE, backend, &workers, &mut events);
        assert!(events[first..].is_sorted_by_key(|event| (event.platform, event.fraction)));
        let has_moved = |&slot: &usize| platforms.before(slot) != platforms.after(slot);
        assert!(platforms.moved().eq(platforms.slots().filter(has_moved)));
        before.into_iter().for_each(|(slot, placement)| check_tick(platforms, slot, placement));
    }
    (platforms.hash_alone(), events)
}

#[test]
fn every_back_end_gives_the_same_bits() {
    let expected = play(&mut crowd(1500), 100, Simd::Scalar, 1);
    for simd in
        [Simd::Portable, Simd::Avx2, Simd::Avx512].into_iter().filter(|simd| simd.is_available())
    {
        assert!(play(&mut crowd(1500), 100, simd, 1) == expected, "{simd}");
    }
}

#[test]
fn every_thread_count_gives_the_same_bits() {
    let start = crowd(5 * AWAKE_FOR_A_THREAD);
    let [one, two, three] = [1, 2, 3].map(|count| play(&mut start.clone(), 4, Simd::Auto, count));
    assert!(one == two && one == three);
}

#[test]
fn a_platform_is_the_same_alone_as_in_a_crowd() {
    let (mut platforms, mut events) = (crowd(200), Vec::new());
    (0..90).for_each(|_| platforms.step(RATE, Backend::Portable, &Workers::new(1), &mut events));
    for key in 0..200 {
        let mut rig = Rig::new(arbitrary_platform(key));
        rig.run(90);
        assert_eq!(rig.platforms.after(0), platforms.after(key));
    }
}

#[test]
fn a_restored_copy_plays_the_same_and_keeps_its_buffers() {
    let mut platforms = crowd(1500);
    let (hash, _) = play(&mut platforms, 20, Simd::Auto, 1);
    let saved = platforms.clone();
    let expected = play(&mut platforms, 20, Simd::Auto, 1);
    let buffers = |platforms: &Platforms| {
        (platforms.shards[0].travellers.as_ptr(), platforms.shards[0].events.capacity())
    };
    let old_buffers = buffers(&platforms);
    platforms.clone_from(&saved);
    assert_eq!((platforms.hash_alone(), buffers(&platforms)), (hash, old_buffers));
    assert!(play(&mut platforms, 20, Simd::Auto, 1) == expected && expected.0 != hash);
}

#[test]
fn a_command_shows_in_the_hash_at_once() {
    let mut rig = Rig::new(moving(knot()));
    let first = rig.platforms.hash_alone();
    rig.platforms.set_active(rig.id, true);
    let second = rig.platforms.hash_alone();
    rig.platforms.set_frozen(rig.id, true);
    assert!(first != second && second != rig.platforms.hash_alone());
}

#[test]
fn no_path_has_a_gap_or_an_uneven_piece() {
    for path in (0..5000).map(arbitrary_path).filter(|path| path.length() > 0.0) {
        let pieces = path.pieces();
        for (piece, next) in pieces.iter().zip(&pieces[1..]) {
            let length = (piece.end - piece.start) as f32;
            let gap = (piece.curve.at(length) - next.curve.at(0.0)).length();
            assert!(gap <= 1.0e-6 * (1.0 + path.length()), "{gap} in {path:?}");
            for tenth in 0..=10 {
                let speed = piece.curve.slope(length * tenth as f32 / 10.0).length();
                assert!((speed - 1.0).abs() < 0.005, "{speed} in {path:?}");
            }
        }
    }
}

#[test]
fn removed_platforms_leave_no_rows_behind_and_no_mark_on_the_rest() {
    let mut platforms = crowd(3000);
    let ids = Vec::from_iter(platforms.slots().map(|slot| platforms.id(slot)));
    ids[3..].iter().filter(|&&id| id != ids[2050]).for_each(|&id| _ = platforms.remove(id));
    platforms.step(32.0, Backend::Scalar, &Workers::new(1), &mut Vec::new());
    let rows = Vec::from_iter(platforms.shards.iter().map(|shard| shard.travellers.capacity()));
    assert!(rows.iter().sum::<usize>() <= 4 * crate::lanes::BLOCK, "{rows:?}");
    let loaded = Platforms::load(&platforms.save(), 1, 32.0).unwrap();
    assert_eq!((loaded.len(), loaded.hash_alone()), (4, platforms.hash_alone()));
}
