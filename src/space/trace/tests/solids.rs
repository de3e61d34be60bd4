use glam::{DQuat, DVec3, Vec3, vec3};

use super::{Draws, assert_hit, assert_matches, assert_sound};
use crate::model::Surface;
use crate::model::solid::{Form, Solid};
use crate::model::trace::{Hit, Struck, Trace};
use crate::space::shapes::{Shape, Sweep};
use crate::space::trace::Solids;
use crate::space::trace_fixtures;
use crate::store::Hashed;

fn strike(solid: Solid, trace: Trace) -> Option<Hit> {
    let mut solids = Solids::default();
    solids.add(solid).unwrap();
    trace_fixtures(&trace, None, &solids)
}

fn any_solid(draws: &mut Draws, spread: f32) -> Solid {
    let (centre, size, angles) = (draws.vector(spread), draws.vector(4.0), draws.vector(180.0));
    let radius = draws.unit() * 2.0;
    draws.pick(&[
        Solid::cuboid(centre, size.abs()),
        Solid::turned_cuboid(centre, size.abs(), angles.x, angles.y, angles.z),
        Solid::sphere(centre, radius),
        Solid::capsule(centre, centre + size, radius),
    ])
}

fn signed_distance(solid: Solid, point: DVec3) -> f64 {
    match solid.form {
        Form::Box { centre, size, yaw, pitch, roll } => {
            let [yaw, pitch, roll] =
                [yaw, -pitch, -roll].map(|angle| f64::from(angle).to_radians());
            let turn = DQuat::from_euler(glam::EulerRot::ZYX, yaw, pitch, roll);
            let out = (turn.inverse() * (point - centre.as_dvec3())).abs() - size.as_dvec3() / 2.0;
            out.max(DVec3::ZERO).length() + out.max_element().min(0.0)
        }
        Form::Sphere { centre, radius } => point.distance(centre.as_dvec3()) - f64::from(radius),
        Form::Capsule { ends: [from, to], radius } => {
            let (line, point) = ((to - from).as_dvec3(), point - from.as_dvec3());
            let share = (point.dot(line) / line.length_squared().max(1.0e-30)).clamp(0.0, 1.0);
            point.distance(line * share) - f64::from(radius)
        }
    }
}

#[test]
fn a_box_has_flat_faces_and_to_a_sphere_round_edges_and_corners() {
    let cube = Solid::cuboid(Vec3::ZERO, Vec3::splat(2.0));
    let along_x =
        |y, z, radius| strike(cube, Trace::ray(vec3(9.0, y, z), vec3(0.0, y, z)).radius(radius));
    assert_hit(along_x(0.5, 0.0, 0.0), 8.0, vec3(1.0, 0.5, 0.0), Vec3::X);
    assert_hit(along_x(4.0, 0.0, 5.0), 4.0, vec3(1.0, 1.0, 0.0), vec3(4.0, 3.0, 0.0));
    assert_hit(along_x(3.0, 3.0, 3.0), 7.0, Vec3::ONE, vec3(1.0, 2.0, 2.0));
    assert_eq!(along_x(3.2, 3.2, 3.0), None);
    // Or a ray could pass along the seam between two boxes.
    assert_hit(along_x(1.0, 0.0, 0.0), 8.0, vec3(1.0, 1.0, 0.0), Vec3::X);
}

#[test]
fn a_trace_from_inside_strikes_at_once_and_one_that_touches_only_inward() {
    for solid in [Solid::cuboid(Vec3::ZERO, Vec3::splat(2.0)), Solid::sphere(Vec3::ZERO, 1.0)] {
        for radius in [0.0, 0.5] {
            let trace = |from, by| strike(solid, Trace::ray(from, from + by).radius(radius));
            for by in [Vec3::ZERO, Vec3::X, Vec3::Z, -Vec3::Z] {
                assert_hit(trace(Vec3::Z * 0.75, by), 0.0, Vec3::Z, Vec3::Z);
                let touching = trace(Vec3::Z * (1.0 + radius), by).map(|hit| hit.distance);
                assert_eq!(touching, (by.z < 0.0).then_some(0.0), "{solid:?} {radius} {by}");
            }
        }
    }
}

#[test]
fn a_small_sphere_is_struck_from_across_the_world() {
    let ball = Solid::sphere(vec3(60_000.0, 0.0, 0.0), 0.05).surface(Surface::Ice);
    let past = |y| Trace::ray(vec3(-65_536.0, y, 0.0), vec3(65_536.0, y, 0.0));
    assert_eq!(strike(ball, past(0.049)).map(|hit| hit.surface), Some(Surface::Ice));
    assert_eq!([strike(ball, past(0.051)), strike(ball, past(0.0).solids(false))], [None; 2]);
}

#[test]
fn sweeps_match_marched_distances() {
    let mut hits = 0;
    for trial in 0..20_000 {
        let mut draws = Draws::new(trial);
        let (solid, radius) = (any_solid(&mut draws, 1.0), draws.unit() * 2.0);
        let radius = draws.pick(&[0.0, 1.0e-6, radius, radius]);
        let trace = Trace::ray(draws.vector(7.0), draws.vector(4.0)).radius(radius);
        let hit = strike(solid, trace);
        assert_matches(&trace, hit, 200, 2.0e-4, |at| {
            signed_distance(solid, at) - f64::from(radius)
        });
        if let Some(hit) = hit {
            let outside =
                |by: f32| signed_distance(solid, (hit.point + hit.normal * by).as_dvec3());
            assert!(
                outside(0.0).abs() < 2.0e-4 && outside(1.0) > 0.999,
                "{solid:?} {trace:?} {hit:?}"
            );
            hits += usize::from(hit.distance > 0.0);
        }
    }
    assert!(hits > 3000, "{hits}");
}

#[test]
fn the_index_matches_brute_force_through_changes() {
    let (mut solids, mut ids, mut hits) = (Solids::default(), Vec::new(), 0);
    for trial in 0..6000 {
        let mut draws = Draws::new(trial);
        if draws.unit() < if trial < 3000 { 0.7 } else { 0.25 } {
            ids.push(solids.add(any_solid(&mut draws, 40.0)).unwrap());
        } else if !ids.is_empty() {
            let id = ids.swap_remove((draws.unit() * ids.len() as f32) as usize);
            assert!(solids.remove(id).is_some() && solids.remove(id).is_none());
        }
        assert_eq!(solids.len(), ids.len());
        let (from, length) = (draws.vector(40.0), draws.pick(&[0.0, 2.0, 80.0]));
        let to = from + draws.vector(length);
        let sweep = Sweep::of(&Trace::ray(from, to).radius(draws.pick(&[0.0, 1.0])));
        let shapes: Vec<_> = solids.iter().map(|(id, solid)| (id, Shape::of(solid.form))).collect();
        let each = shapes.iter().map(|&(id, shape)| {
            shape.sweep(&sweep).map(|contact| contact.on(Struck::Solid(id), Surface::Ground))
        });
        assert_eq!(solids.trace(&sweep, &[]), each.fold(None, Hit::first));
        hits += usize::from(solids.trace(&sweep, &[]).is_some());
    }
    assert!(hits > 1000, "{hits}");
}

#[test]
fn a_clone_keeps_its_solids_and_the_hash_follows_state_not_history() {
    let (ball, ray) =
        (Solid::sphere(Vec3::ZERO, 1.0), Sweep::of(&Trace::ray(Vec3::Z * 2.0, Vec3::ZERO)));
    let (mut one, mut other) = (Solids::default(), Solids::default());
    let (id, _) = (one.add(ball).unwrap(), other.add(ball.tag(1)));
    assert_ne!(one.hash_alone(), other.hash_alone());
    let saved = one.clone();
    assert_eq!([one.remove(id), other.remove(id)], [Some(ball), Some(ball.tag(1))]);
    assert!(
        one.hash_alone() == other.hash_alone()
            && one.hash_alone() != Solids::default().hash_alone()
    );
    assert!(one.trace(&ray, &[]).is_none() && saved.trace(&ray, &[]).is_some());
    assert_ne!(one.add(ball), Ok(id));
    assert_eq!([one.get(id), saved.get(id)], [None, Some(ball)]);
}

#[test]
fn extreme_numbers_give_sound_hits() {
    for trial in 0..50_000 {
        let mut draws = Draws::new(trial);
        let [a, b, from, to, sizes] = [(); 5].map(|()| draws.extreme());
        let solid = draws.pick(&[
            Solid::turned_cuboid(a, b.abs(), sizes.x, sizes.y, 1.0e6),
            Solid::cuboid(a, b.abs()),
            Solid::capsule(a, b, sizes.x.abs()),
        ]);
        let trace = Trace::ray(from, to).radius(sizes.z.abs());
        strike(solid, trace).into_iter().for_each(|hit| assert_sound(&trace, hit));
    }
}
