//! Whole ticks of the stress scene. Throughput is in missile steps.
//!
//! `cargo bench -- --profile-time 5 NAME` writes a flamegraph instead of measuring.

#[path = "../harness/mod.rs"]
mod harness;
mod workloads;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, Throughput};
use enfilade::{RunSettings, Simd, Stress};

const MISSILES: usize = 50_000;

/// The scene is set up only if the benchmark is run, since a large one takes seconds to warm up.
fn bench_ticks(
    group: &mut BenchmarkGroup<WallTime>,
    id: BenchmarkId,
    stress: &Stress,
    settings: &RunSettings,
) {
    let mut simulation = None;
    group.bench_function(id, |bencher| {
        let start = || stress.clone().scenario()?.start(settings);
        let simulation = simulation.get_or_insert_with(|| start().expect("the scene is valid"));
        bencher.iter(|| simulation.step().map(<[_]>::len).expect("the world has room"));
    });
}

fn parts(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("part");
    group.throughput(Throughput::Elements(MISSILES as u64));
    for (name, stress) in workloads::workloads(MISSILES).expect("the movers are valid") {
        let id = BenchmarkId::from_parameter(name);
        bench_ticks(&mut group, id, &stress, &RunSettings::new().threads(1));
    }
}

fn back_ends(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("simd");
    group.throughput(Throughput::Elements(MISSILES as u64));
    for simd in [Simd::Scalar, Simd::Portable, Simd::Avx2, Simd::Avx512] {
        if simd.is_available() {
            let (id, settings) = (BenchmarkId::from_parameter(simd), RunSettings::new().threads(1));
            bench_ticks(&mut group, id, &Stress::new(MISSILES), &settings.simd(simd));
        }
    }
}

fn sizes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("mix");
    for missiles in [1_000, 10_000, 100_000, 1_000_000] {
        group.throughput(Throughput::Elements(missiles as u64));
        let all = RunSettings::new();
        for (name, settings) in [("one-thread", all.clone().threads(1)), ("all-threads", all)] {
            let id = BenchmarkId::new(name, missiles);
            bench_ticks(&mut group, id, &Stress::new(missiles), &settings);
        }
    }
}

fn main() {
    let mut criterion = harness::criterion();
    parts(&mut criterion);
    back_ends(&mut criterion);
    sizes(&mut criterion);
    criterion.final_summary();
}
