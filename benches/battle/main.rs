//! The scene `battle`, hits on the way, what rollback and saves cost, and batches.

#[path = "../harness/mod.rs"]
mod harness;
mod workloads;

use criterion::{BenchmarkId, Criterion, Throughput};
use enfilade::{Batch, RunSettings, Scenario, Teams, World};
use workloads::{Altitude, Gauntlet};

fn battle(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("battle");
    for (scale, threads) in [(1, 1), (1, 2), (10, 1), (10, 2)] {
        let mut battle = None;
        group.bench_function(BenchmarkId::new(format!("scale-{scale}"), threads), |bencher| {
            let start = || workloads::battle(scale.into(), threads).expect("the scene is valid");
            let battle = battle.get_or_insert_with(start);
            bencher.iter(|| battle.step().map(<[_]>::len).expect("the world has room"));
        });
    }
}

fn hits(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("hits");
    for (name, altitude, teams) in [
        ("none", Altitude::Level, Teams::None),
        ("overhead", Altitude::Overhead, Teams::Enemies),
        ("level", Altitude::Level, Teams::Enemies),
    ] {
        let mut gauntlet = None;
        group.bench_function(name, |bencher| {
            let start = || Gauntlet::new(altitude, teams).expect("it is valid");
            let gauntlet = gauntlet.get_or_insert_with(start);
            bencher.iter(|| gauntlet.step());
        });
    }
}

fn state(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("state");
    let mut battle = workloads::battle(1.0, 1).expect("the scene is valid");
    let mut checkpoint = battle.checkpoint();
    let save = battle.world().save().expect("its controllers are the built-in ones");
    group.bench_function("checkpoint", |bencher| {
        bencher.iter(|| battle.checkpoint_into(&mut checkpoint))
    });
    group.bench_function("restore", |bencher| bencher.iter(|| battle.restore(&checkpoint)));
    group.bench_function("hash", |bencher| bencher.iter(|| battle.world().state_hash()));
    group.bench_function("save", |bencher| bencher.iter(|| battle.world().save()));
    group.bench_function("load", |bencher| bencher.iter(|| World::builder().load(&save)));
}

/// 256 worlds of `squads` on one thread. The ticks are those of their first 25 s, with a reset.
fn batch(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("batch");
    let worlds = Vec::from_iter((0..256).map(|index| (index, index as u64)));
    let squads = Scenario::builtin("squads").expect("it is built in");
    let mut batch =
        Batch::new(&squads, 0..256, &RunSettings::new().threads(1)).expect("the scene is valid");
    group.sample_size(10).throughput(Throughput::Elements(256));
    group.bench_function("reset", |bencher| bencher.iter(|| batch.reset(&worlds)));
    group.throughput(Throughput::Elements(256 * 800));
    group.bench_function("tick", |bencher| {
        bencher
            .iter(|| batch.reset(&worlds).and_then(|()| (0..100).try_for_each(|_| batch.step(8))))
    });
}

fn main() {
    let mut criterion = harness::criterion();
    battle(&mut criterion);
    hits(&mut criterion);
    state(&mut criterion);
    batch(&mut criterion);
    criterion.final_summary();
}
