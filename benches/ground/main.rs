//! Whole ticks of bodies and pawns. Throughput is in unit steps.

#[path = "../harness/mod.rs"]
mod harness;
mod workloads;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use enfilade::{RunSettings, Simd, World};

const UNITS: usize = 100_000;
/// In cells a second.
const SPEED: f32 = 3.0;

fn ice(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ice");
    let one_thread = || World::builder().threads(1);
    let rinks = [
        ("one-thread", 10_000, SPEED, one_thread()),
        ("one-thread", UNITS, SPEED, one_thread()),
        ("one-thread", 1_000_000, SPEED, one_thread()),
        ("all-threads", UNITS, SPEED, World::builder()),
        ("all-threads", 1_000_000, SPEED, World::builder()),
        ("scalar", UNITS, SPEED, one_thread().simd(Simd::Scalar)),
        ("portable", UNITS, SPEED, one_thread().simd(Simd::Portable)),
        ("asleep", UNITS, 0.0, one_thread()),
    ];
    for (name, discs, speed, builder) in rinks {
        let mut world = None;
        group.throughput(Throughput::Elements(discs as u64));
        group.bench_function(BenchmarkId::new(name, discs), |bencher| {
            let start =
                || workloads::rink(discs, speed, builder.clone()).expect("the rink is valid");
            let world = world.get_or_insert_with(start);
            bencher.iter(|| world.step().len());
        });
    }
}

fn crowds(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("crowd");
    group.throughput(Throughput::Elements(UNITS as u64));
    for (name, is_observed) in [("lod", true), ("no-lod", false)] {
        let mut simulation = None;
        group.bench_function(name, |bencher| {
            let start = || workloads::crowd(UNITS, is_observed, &RunSettings::new().threads(1));
            let simulation = simulation.get_or_insert_with(|| start().expect("the scene is valid"));
            bencher.iter(|| simulation.step().map(<[_]>::len).expect("the world has room"));
        });
    }
}

fn heap(criterion: &mut Criterion) {
    criterion.bench_function("heap/first-8-ticks", |bencher| {
        let start =
            || workloads::heap(10_000, World::builder().threads(1)).expect("the heap is valid");
        bencher.iter_batched_ref(
            start,
            |world| (0..8).for_each(|_| _ = world.step()),
            BatchSize::LargeInput,
        );
    });
}

fn main() {
    let mut criterion = harness::criterion();
    ice(&mut criterion);
    crowds(&mut criterion);
    heap(&mut criterion);
    criterion.final_summary();
}
