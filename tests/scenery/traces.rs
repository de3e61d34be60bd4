//! Traces, and the vines that grow by them.

use crate::support::*;

/// One thing, and a world that holds nothing else, where no index can hide it.
struct Loner {
    struck: Struck,
    world: World,
}

fn add(crowd: &mut World, command: Command) -> Loner {
    let struck = match crowd.apply(&command).unwrap() {
        Applied::Solid(solid) => Struck::Solid(solid),
        Applied::Platform(platform) => Struck::Platform(platform),
        Applied::Unit(unit) => Struck::Unit(unit),
        other => panic!("{other:?}"),
    };
    let mut world = world();
    world.apply(&command).unwrap();
    Loner { struck, world }
}

fn anything(draws: &mut Draws, kind: usize) -> Command {
    let (at, size) = (draws.point(40.0), draws.size());
    match kind % 5 {
        0 => Command::AddSolid(Solid::turned_cuboid(at, size, 60.0 * size.x, 20.0, 5.0)),
        1 => Command::AddSolid(Solid::capsule(at, at + size, 0.4).surface(Surface::Ice)),
        2 => Command::Spawn(Unit::at(at).radius(size.z).velocity(4.0 * size.with_z(0.0))),
        _ => Command::AddPlatform(draws.platform(40.0).surface(Surface::Blocked)),
    }
}

fn any_trace(draws: &mut Draws) -> Trace {
    let half = draws.pick(&[40.0, 40.0, 900.0]);
    let (from, far) = (draws.point(half), draws.point(40.0));
    let to = draws.pick(&[far, far, far, from, from - 5.0 * Vec3::Z]);
    Trace::ray(from, to).radius(draws.pick(&[0.0, 0.0, 0.3, 3.0])).units(true)
}

#[test]
fn a_trace_through_a_crowd_finds_the_first_of_the_hits_on_each_thing_alone() {
    let mut kinds_struck = [0; 3];
    for seed in 0..12 {
        let (mut draws, mut crowd, mut loners) = (Draws::new(seed), world(), Vec::<Loner>::new());
        for round in 0..8 {
            for _ in 0..round {
                crowd.step();
                loners.iter_mut().for_each(|loner| _ = loner.world.step());
            }
            // This builds the grids, which the changes below must not leave stale.
            crowd.trace(any_trace(&mut draws)).unwrap();
            loners.extend((0..10).map(|kind| add(&mut crowd, anything(&mut draws, kind))));
            match loners.swap_remove(round).struck {
                Struck::Solid(solid) => crowd.remove_solid(solid).unwrap(),
                Struck::Platform(platform) => crowd.remove_platform(platform).unwrap(),
                Struck::Unit(unit) => crowd.remove_unit(unit).unwrap(),
                other => panic!("{other:?}"),
            }
            for _ in 0..40 {
                let trace = any_trace(&mut draws);
                let each = loners.iter().filter_map(|Loner { struck, world }| {
                    let mut hit = world.trace(trace).unwrap()?;
                    hit.struck = *struck;
                    Some(hit)
                });
                let first = each.min_by_key(|hit| (hit.distance.abs().to_bits(), hit.struck));
                assert_eq!(crowd.trace(trace).unwrap(), first, "{seed} {trace:?}");
                match first.map(|hit| hit.struck) {
                    Some(Struck::Solid(_)) => kinds_struck[0] += 1,
                    Some(Struck::Platform(_)) => kinds_struck[1] += 1,
                    Some(_) => kinds_struck[2] += 1,
                    None => {}
                }
            }
        }
    }
    assert!(kinds_struck.iter().all(|&count| count > 100), "{kinds_struck:?}");
}

#[test]
fn nothing_is_missed_anywhere_along_a_long_trace() {
    let mut draws = Draws::new(1);
    for _ in 0..300 {
        let half = draws.pick(&[30.0, 3000.0]);
        let (from, to, mut world) = (draws.point(half), draws.point(half), world());
        let (on_the_way, ray) = (from.lerp(to, draws.between(0.0, 1.0)), Trace::ray(from, to));
        let platform = ferry(on_the_way + 0.05 * Vec3::Z).size(Vec3::splat(0.1));
        let platform = world.add_platform(platform).unwrap();
        let unit = world.spawn(Unit::at(on_the_way).radius(0.05)).unwrap();
        let struck = |trace| world.trace(trace).unwrap().unwrap().struck;
        assert_eq!(struck(ray), Struck::Platform(platform));
        assert_eq!(struck(ray.platforms(false).units(true)), Struck::Unit(unit));
    }
}

#[test]
fn a_trace_meets_only_what_it_asks_for() {
    let mut world = builder().terrain(Terrain::flat(32.0).unwrap()).build().unwrap();
    let at = |height| vec3(4.0, 4.0, height);
    let unit = world.spawn(Unit::at(at(8.0)).radius(1.0)).unwrap();
    let platform = world.add_platform(ferry(at(6.0)).surface(Surface::Ice)).unwrap();
    let solid = world.add_solid(Solid::sphere(at(3.0), 1.0)).unwrap();
    let down = Trace::ray(at(10.0), at(-6.0));
    for (trace, struck, height, surface) in [
        (down.units(true), Struck::Unit(unit), 9.0, Surface::Ground),
        (down.units(true).ignore(unit), Struck::Platform(platform), 6.0, Surface::Ice),
        (down.platforms(false), Struck::Solid(solid), 4.0, Surface::Ground),
        (down.platforms(false).solids(false), Struck::Terrain, 0.0, Surface::Ground),
    ] {
        let hit = world.trace(trace).unwrap().unwrap();
        assert_eq!((hit.struck, hit.surface, hit.normal), (struck, surface, Vec3::Z));
        assert_eq!((hit.point, hit.distance), (at(height), 10.0 - height));
    }
    assert_eq!(world.trace(down.platforms(false).solids(false).terrain(false)), Ok(None));
}

#[test]
fn a_batch_on_several_threads_equals_single_traces() {
    let (mut draws, mut world) = (Draws::new(2), builder().threads(3).build().unwrap());
    (0..200).for_each(|kind| _ = world.apply(&anything(&mut draws, kind)).unwrap());
    world.step();
    let traces: Vec<_> = (0..1000).map(|_| any_trace(&mut draws)).collect();
    let mut hits = vec![None; 2000];
    world.trace_all(&traces, &mut hits).unwrap();
    assert!(hits.iter().flatten().count() > 300);
    assert!(hits.into_iter().eq(traces.iter().map(|&trace| world.trace(trace).unwrap())));
}

#[test]
fn a_vine_reports_each_point_and_then_carries_a_platform() {
    let mut world = world();
    world.add_solid(Solid::cuboid(Vec3::ZERO, Vec3::splat(4.0))).unwrap();
    let vine = world.add_vine(Vine::new(-5.0 * Vec3::X, Vec3::X).max_points(12)).unwrap();
    assert!(world.vine_path(vine).is_err());
    let (mut grown, mut stops) = (Vec::new(), Vec::new());
    for _ in 0..64 {
        world.step();
        for event in world.stage_events() {
            let StageEvent::Vine(event) = event else { panic!("{event:?}") };
            match event.kind {
                VineEventKind::Grew { point, .. } => grown.push(point),
                other => stops.push(other),
            }
        }
    }
    assert_eq!(stops, [VineEventKind::Stopped(VineStop::Complete)]);
    assert_eq!((world.vine_points(vine), grown.len()), (Some(&grown[..]), 12));

    let climber = Platform::on(world.vine_path(vine).unwrap()).speed(20.0).active(true);
    let climber = world.add_platform(climber).unwrap();
    world.advance(1.0).unwrap();
    assert!(world.platform(climber).unwrap().position.distance(grown[11]) < 1.0e-3);
}
