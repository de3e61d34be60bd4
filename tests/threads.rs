//! A world among a host's threads. This is a test binary of its own, since it stalls rayon's global pool.

use std::cell::Cell;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use enfilade::{Body, Controller, Pawn, Unit, World, WorldBuilder, vec3};

/// Counts the world's threads that have run it and have not ended. It is slow on them, so that the
/// caller has to wait.
#[derive(Clone, Default)]
struct Probe {
    started: Arc<AtomicUsize>,
    ended: Arc<AtomicUsize>,
}

struct CountsEnd(Arc<AtomicUsize>);

impl Drop for CountsEnd {
    fn drop(&mut self) {
        thread::sleep(Duration::from_millis(50));
        self.0.fetch_add(1, SeqCst);
    }
}

impl Controller for Probe {
    type State = ();

    fn name(&self) -> &str {
        "probe"
    }

    fn before_motion<'a>(&self, _: impl Iterator<Item = (Pawn<'a>, &'a mut ())>) {
        thread_local!(static END: Cell<Option<CountsEnd>> = const { Cell::new(None) });
        if thread::current().name().is_some_and(|name| name.starts_with("enfilade-")) {
            END.set(END.take().or_else(|| {
                self.started.fetch_add(1, SeqCst);
                Some(CountsEnd(Arc::clone(&self.ended)))
            }));
            thread::sleep(Duration::from_millis(20));
        }
    }
}

/// One that is large enough to use a second thread.
fn crowded(builder: WorldBuilder, probe: &Probe) -> World {
    let mut world = builder.controller(probe.clone()).build().unwrap();
    let kind = world.controller("probe").unwrap();
    for index in 0..20_000 {
        let position = vec3((index % 200) as f32, (index / 200) as f32, 0.0) * 3.0;
        world.spawn(Unit::at(position).body(Body::new()).controller(kind)).unwrap();
    }
    world
}

fn step_until_helped(world: &mut World, probe: &Probe) {
    while probe.started.load(SeqCst) == 0 {
        world.step();
    }
}

#[test]
fn a_step_in_a_host_s_job_runs_none_of_its_other_jobs() {
    let probe = Probe::default();
    let mut world = crowded(World::builder().threads(2), &probe);
    let (host, has_run) = (rayon::ThreadPoolBuilder::new().num_threads(1), AtomicBool::new(false));
    host.build().unwrap().scope(|scope| {
        scope.spawn(|_| has_run.store(true, SeqCst));
        step_until_helped(&mut world, &probe);
        world.state_hash();
        drop(world);
        assert!(!has_run.load(SeqCst));
    });
    assert!(has_run.load(SeqCst));
}

#[test]
fn dropping_a_world_joins_its_threads() {
    let probe = Probe::default();
    let mut world = crowded(World::builder().threads(3), &probe);
    step_until_helped(&mut world, &probe);
    drop(world);
    assert_eq!(probe.ended.load(SeqCst), probe.started.load(SeqCst));
}

/// After a `fork` the global pool takes jobs and never runs them, as it does here.
#[test]
fn host_threads_do_not_wait_for_a_global_pool_that_runs_nothing() {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().unwrap();
    let stalled = Arc::new(Barrier::new(3));
    let barrier = Arc::clone(&stalled);
    rayon::spawn_broadcast(move |_| (0..2).for_each(|_| _ = barrier.wait()));
    stalled.wait();
    let hashes = [World::builder().host_threads(), World::builder().threads(1)].map(|builder| {
        let mut world = crowded(builder, &Probe::default());
        world.step();
        world.state_hash()
    });
    stalled.wait();
    assert_eq!(hashes[0], hashes[1]);
}
