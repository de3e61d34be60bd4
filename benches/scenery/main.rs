//! Platforms, scripts, ways and traces, on one thread.

#[allow(dead_code, clippy::disallowed_methods, reason = "the tests of routes use the rest")]
mod cells;
#[path = "../harness/mod.rs"]
mod harness;
mod workloads;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use enfilade::Order;

const MANY: usize = 100_000;

fn platforms(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("platforms");
    group.throughput(Throughput::Elements(MANY as u64));
    for (name, spline, rotation) in workloads::PLATFORMS {
        let mut world = None;
        group.bench_function(name, |bencher| {
            let start = || workloads::platforms(MANY, spline, rotation).expect("they are valid");
            let world = world.get_or_insert_with(start);
            bencher.iter(|| world.step().len());
        });
    }
}

fn sleepers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("storm-with-sleepers");
    for (name, sleepers, are_scripted) in
        [("none", 0, false), ("bodies", MANY, false), ("scripts", MANY, true)]
    {
        let mut storm = None;
        group.bench_function(name, |bencher| {
            let start = || workloads::storm_with_sleepers(sleepers, are_scripted);
            let storm = storm.get_or_insert_with(|| start().expect("the scene is valid"));
            bencher.iter(|| storm.step().map(<[_]>::len).expect("the world has room"));
        });
    }
}

fn maze(criterion: &mut Criterion) {
    criterion.bench_function("maze/order-and-first-32-ticks", |bencher| {
        bencher.iter_batched_ref(
            || workloads::maze(10_000).expect("the maze is valid"),
            |(world, pawns)| {
                world.order_all(pawns, &Order::go_to(workloads::MAZE_GOAL)).expect("all are AIs");
                (0..32).for_each(|_| _ = world.step());
            },
            BatchSize::PerIteration,
        );
    });
}

fn traces(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("traces");
    for solids in [100, 10_000, MANY] {
        let (world, rays) = workloads::solids(solids).expect("the solids are valid");
        let mut hits = Vec::new();
        group.throughput(Throughput::Elements(rays.len() as u64));
        group.bench_function(BenchmarkId::new("solids", solids), |bencher| {
            bencher.iter(|| world.trace_all(&rays, &mut hits).expect("the rays are valid"));
        });
    }
}

fn main() {
    let mut criterion = harness::criterion();
    platforms(&mut criterion);
    sleepers(&mut criterion);
    maze(&mut criterion);
    traces(&mut criterion);
    criterion.final_summary();
}
