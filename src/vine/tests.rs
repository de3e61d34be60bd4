//! Vines grown through real traces.

use glam::{Vec3, vec3};

use super::plant::Plant;
use super::vines::*;
use crate::model::solid::Solid;
use crate::model::trace::{Hit, Trace};
use crate::model::vine::{Vine, VineEventKind, VineStop};
use crate::space::trace::Solids;
use crate::space::{Hills, Terrain, trace_fixtures};
use crate::store::{Hashed, KeyedRng, Workers};

struct Garden(Option<Terrain>, Solids);

impl Garden {
    fn new(terrain: Option<Terrain>, list: &[Solid]) -> Self {
        let mut solids = Solids::default();
        for &solid in list {
            solids.add(solid).unwrap();
        }
        Self(terrain, solids)
    }

    fn level(list: &[Solid]) -> Self {
        Self::new(Terrain::flat(64.0).ok(), list)
    }

    fn trace(&self, trace: &Trace) -> Option<Hit> {
        trace_fixtures(trace, self.0.as_ref(), &self.1)
    }

    /// Grows a vine until it stops, and checks that it clings to surfaces and enters nothing.
    fn grow(&self, vine: Vine) -> (Vec<Vec3>, VineStop) {
        let mut vines = Vines::default();
        vine.check().unwrap();
        let id = vines.add(vine.rate(1.0e6)).unwrap();
        (0..2).for_each(|_| {
            vines.step(1.0, |trace| self.trace(trace), &mut Vec::new(), &Workers::new(1))
        });
        let Plant { points, stop, .. } = vines.get(id).unwrap();
        for (&from, &to) in points.iter().zip(points.iter().skip(1)) {
            assert_eq!(
                self.trace(&Trace::ray(from, to).radius(vine.offset * 0.4)),
                None,
                "{vine:?}"
            );
            assert!(
                self.trace(&Trace::ray(to, to).radius(vine.offset * 1.2)).is_some(),
                "{vine:?}"
            );
            assert!(from != to && from.distance(to) < vine.step + vine.offset, "{vine:?}");
        }
        (points.clone(), stop.unwrap())
    }

    fn complete(&self, vine: Vine) -> Vec<Vec3> {
        let (points, stop) = self.grow(vine);
        assert_eq!(
            (stop, points.len()),
            (VineStop::Complete, vine.max_points as usize),
            "{vine:?}"
        );
        points
    }
}

#[test]
fn a_head_on_hit_grows_up_a_wall_and_along_a_floor() {
    let garden = Garden::level(&[Solid::cuboid(vec3(21.0, 0.0, 0.0), vec3(2.0, 40.0, 40.0))]);
    for (direction, first, onward) in
        [(Vec3::X, vec3(19.9, 0.0, 1.0), Vec3::Z), (-Vec3::Z, Vec3::Z * 0.1, Vec3::X)]
    {
        let points = garden.complete(Vine::new(Vec3::Z, direction).fan(0.0, 1).max_points(11));
        assert!(points[0].abs_diff_eq(first, 1.0e-4), "{points:?}");
        assert!(points[10].abs_diff_eq(first + onward * 5.0, 0.1), "{points:?}");
    }
}

#[test]
fn it_climbs_inner_corners_and_wraps_outer_ones() {
    for thickness in [3.0, 0.0] {
        let garden =
            Garden::level(&[Solid::cuboid(vec3(4.0, 0.0, 0.0), vec3(thickness, 200.0, 6.0))]);
        for seed in 0..50 {
            let points = garden.complete(Vine::new(Vec3::ZERO, vec3(1.0, 0.0, -1.0)).seed(seed));
            assert!(points.iter().any(|point| point.z > 3.05), "{seed}");
            assert!(points[63].x > 7.0 && (points[63].z - 0.1).abs() < 1.0e-3, "{seed}");
        }
    }
}

#[test]
fn it_goes_right_round_a_sphere() {
    let garden = Garden::new(None, &[Solid::sphere(Vec3::ZERO, 2.0)]);
    for seed in 0..20 {
        let points = garden.complete(Vine::new(Vec3::X * -9.0, Vec3::X).seed(seed));
        assert!(points.iter().all(|point| (point.length() - 2.1).abs() < 1.0e-3));
        assert!(points.iter().any(|point| point.x > 1.2), "{seed}");
    }
}

#[test]
fn it_crosses_hills_with_no_zigzag_and_no_circle() {
    let garden = Garden::new(Hills::new(90.0).wavelength(20.0).generate().ok(), &[]);
    for seed in 0..20 {
        let points = garden.complete(Vine::new(Vec3::Z * 9.0, -Vec3::Z).seed(seed));
        assert!(points[0].distance(points[63]) > 15.0, "{seed}");
        let turn = |p: &[Vec3]| (p[1] - p[0]).normalize().cross((p[2] - p[1]).normalize()).z;
        let turns: Vec<_> = points.windows(3).map(turn).collect();
        assert!(turns.windows(2).filter(|pair| pair[0] * pair[1] < -0.02).count() <= 3, "{seed}");
    }
}

#[test]
fn the_seed_picks_among_the_hits() {
    let (garden, vine) = (Garden::level(&[]), Vine::new(Vec3::Z, -Vec3::Z));
    assert_eq!(garden.complete(vine.seed(1)), garden.complete(vine.seed(1)));
    assert_ne!(garden.complete(vine.seed(1)), garden.complete(vine.seed(2)));
    let narrow = vine.fan(60.0, 1);
    assert_eq!(garden.complete(narrow.seed(1)), garden.complete(narrow.seed(2)));
}

#[test]
fn it_stays_out_of_a_heap_of_solids() {
    let mut complete = 0;
    for seed in 0..200 {
        let vector = |solid: u32, first: u32| {
            Vec3::from([0, 1, 2].map(|axis| KeyedRng::new(0, seed).unit(solid, first + axis)))
        };
        let solid = |index| {
            let (centre, size) =
                ((vector(index, 0) - 0.5) * vec3(12.0, 12.0, 4.0), vector(index, 3) * 3.0);
            let [yaw, pitch, roll] = (vector(index, 6) * 360.0).to_array();
            match index % 3 {
                0 => Solid::turned_cuboid(centre, size, yaw, pitch, roll),
                1 => Solid::sphere(centre, size.x / 2.0),
                _ => Solid::capsule(centre, centre + size, size.x / 4.0),
            }
        };
        let garden = Garden::level(&(0..40).map(solid).collect::<Vec<_>>());
        let (_, stop) = garden.grow(Vine::new(Vec3::Z * 9.0, -Vec3::Z).seed(seed));
        complete += usize::from(stop == VineStop::Complete);
    }
    assert!(complete >= 190, "{complete}");
}

#[test]
fn it_stops_with_a_reason() {
    let down = Vine::new(Vec3::Z, -Vec3::Z);
    assert_eq!(Garden::level(&[]).grow(down.reach(0.5)), (vec![], VineStop::NothingInReach));
    let buried = Garden::level(&[Solid::cuboid(Vec3::ZERO, Vec3::splat(4.0))]);
    assert_eq!(buried.grow(Vine { start: Vec3::ZERO, ..down }), (vec![], VineStop::Wedged));
    let at_the_edge = Vine { start: vec3(65_533.0, 0.0, 1.0), ..down };
    assert_eq!(Garden::level(&[]).grow(at_the_edge).1, VineStop::OutOfWorld);

    let (mut vines, mut events, garden) = (Vines::default(), Vec::new(), Garden::level(&[]));
    vines.add(down).unwrap();
    vines.step(8.0, |trace| garden.trace(trace), &mut events, &Workers::new(1));
    vines.step(8.0, |_| None, &mut events, &Workers::new(1));
    assert_eq!(events[1].kind, VineEventKind::Stopped(VineStop::NothingInReach));
}

#[test]
fn events_keep_the_rate_and_the_order_of_ids_and_replay_from_a_clone() {
    let (mut vines, garden) = (Vines::default(), Garden::level(&[]));
    let vine = Vine::new(Vec3::Z, -Vec3::Z).rate(10.0).max_points(3);
    let (gone, second) = (vines.add(vine).unwrap(), vines.add(vine.tag(2)).unwrap());
    assert_eq!([vines.remove(gone), vines.remove(gone)], [Some(vine), None]);
    let first = vines.add(vine.tag(1)).unwrap();
    let saved = vines.clone();
    let run = |vines: &mut Vines| {
        let (mut log, mut events) = (Vec::new(), Vec::new());
        for tick in 0..20 {
            vines.step(60.0, |trace| garden.trace(trace), &mut events, &Workers::new(1));
            for event in events.drain(..) {
                if let VineEventKind::Grew { index, point, .. } = event.kind {
                    assert_eq!(vines.get(event.vine).unwrap().points[index as usize], point);
                }
                log.push((tick, event.tag));
            }
        }
        (log, vines.hash_alone())
    };
    let (log, hash) = run(&mut vines);
    assert_eq!(log, [(0, 1), (0, 2), (6, 1), (6, 2), (12, 1), (12, 1), (12, 2), (12, 2)]);
    assert_eq!(vines.iter().map(|(id, _)| id).collect::<Vec<_>>(), [first, second]);
    assert!(vines.growing.is_empty() && hash != saved.hash_alone());
    vines.clone_from(&saved);
    assert_eq!(run(&mut vines), (log, hash));
}

#[test]
fn extreme_numbers_give_finite_points_and_a_stop() {
    let garden = Garden::level(&[Solid::sphere(Vec3::ZERO, 3.0)]);
    for seed in 0..500 {
        let pick = |purpose: u32, choices: &[f32]| {
            choices[(KeyedRng::new(0, seed).unit(purpose, 0) * choices.len() as f32) as usize]
        };
        let vector =
            |first: u32, choices| Vec3::from([0, 1, 2].map(|axis| pick(first + axis, choices)));
        let step = pick(6, &[0.01, 1.0, 1024.0]);
        let vine = Vine::new(vector(0, &[-65_536.0, 0.0, 65_000.0]), vector(3, &[-1.0e6, 1.0e-5]))
            .step(step)
            .offset(pick(7, &[0.01, step]))
            .fan(pick(8, &[0.0, 180.0]), pick(9, &[1.0, 2.0, 64.0]) as u32)
            .reach(pick(10, &[0.0, 131_072.0]))
            .rate(1.0e6);
        vine.check().unwrap();
        let mut vines = Vines::default();
        let id = vines.add(vine).unwrap();
        (0..2).for_each(|_| {
            vines.step(1.0, |trace| garden.trace(trace), &mut Vec::new(), &Workers::new(1))
        });
        let Plant { points, stop, .. } = vines.get(id).unwrap();
        assert!(stop.is_some() && points.iter().all(|point| point.is_finite()), "{vine:?}");
    }
}
