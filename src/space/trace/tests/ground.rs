use glam::{DVec2, DVec3, Vec2, Vec3, dvec2, vec2, vec3};

use super::{Draws, assert_hit, assert_matches, assert_sound};
use crate::lanes::{Backend, V3};
use crate::model::trace::{Hit, Struck, Trace};
use crate::model::{Region, Surface};
use crate::space::trace::{Parabola, Solids};
use crate::space::{Terrain, trace_fixtures};

fn strike(terrain: &Terrain, trace: Trace) -> Option<Hit> {
    trace_fixtures(&trace, Some(terrain), &Solids::default())
}

fn rough(draws: &mut Draws, side: usize, height: f32, spacing: f32) -> Terrain {
    let heights = (0..side * (side + 1)).map(|_| draws.unit() * draws.unit() * height).collect();
    let origin = Vec2::splat(-((side / 2) as f32) * spacing);
    Terrain::from_heights(side, side + 1, heights).unwrap().placed(origin, spacing).unwrap()
}

fn height(terrain: &Terrain, at: DVec2) -> f64 {
    terrain.height_at(at.as_vec2()).into()
}

/// The distance to the nearest ground within a radius, by ever finer grids around the best of a
/// coarse one.
fn distance_to_ground(terrain: &Terrain, centre: DVec3, radius: f64) -> f64 {
    let distance = |at: DVec2| centre.distance(at.extend(height(terrain, at)));
    let refine = |mut best: DVec2| {
        for level in 0..14 {
            let pitch = radius / f64::from(8 << level);
            let grid =
                (0..25).map(|i| best + dvec2(f64::from(i % 5 - 2), f64::from(i / 5 - 2)) * pitch);
            best = grid.map(|at| (distance(at), at)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
        }
        distance(best)
    };
    let seeds =
        (0..16).map(|i| dvec2(f64::from(i % 4) - 1.5, f64::from(i / 4) - 1.5) * radius / 2.0);
    seeds.map(|seed| refine(centre.truncate() + seed)).fold(f64::MAX, f64::min)
}

#[test]
fn a_ramp_and_the_levels_past_its_edges() {
    let mut ramp = Terrain::from_heights(2, 2, vec![0.0, 3.0, 0.0, 3.0]).unwrap();
    ramp = ramp.placed(Vec2::ZERO, 4.0).unwrap();
    ramp.paint(&Region::Rectangle(vec2(2.0, 0.0), vec2(4.0, 4.0)), Surface::Ice).unwrap();
    let drop =
        |x, y, radius| strike(&ramp, Trace::ray(vec3(x, y, 9.0), vec3(x, y, -9.0)).radius(radius));
    let slope = vec3(-3.0, 0.0, 4.0);
    assert_hit(drop(2.0, 1.0, 0.0), 7.5, vec3(2.0, 1.0, 1.5), slope);
    assert_hit(drop(2.0, -500.0, 1.0), 6.25, vec3(2.6, -500.0, 1.95), slope);
    assert_hit(drop(-70.0, 90.0, 2.0), 7.0, vec3(-70.0, 90.0, 0.0), Vec3::Z);
    assert_hit(drop(3.72, 2.0, 1.0), 5.04, vec3(4.0, 2.0, 3.0), vec3(-7.0, 0.0, 24.0));
    let labels = drop(1.9, 1.0, 1.0).map(|hit| (hit.struck, hit.surface));
    assert_eq!(labels, Some((Struck::Terrain, Surface::Ice)));
    assert_eq!(strike(&ramp, Trace::ray(Vec3::Z, -Vec3::Z).terrain(false)), None);
}

#[test]
fn a_ray_strikes_the_hump_inside_a_square() {
    let saddle = Terrain::from_heights(2, 2, vec![0.0, 2.0, 2.0, 0.0]).unwrap();
    let across = |z| strike(&saddle, Trace::ray(vec3(0.0, 0.0, z), vec3(1.0, 1.0, z)));
    assert_hit(across(0.75), 0.125_f32.sqrt(), vec3(0.25, 0.25, 0.75), vec3(-1.0, -1.0, 1.0));
    assert_eq!(across(1.001), None);
}

#[test]
fn a_trace_from_underground_strikes_at_once_and_one_that_touches_only_downward() {
    let level = Terrain::flat(16.0).unwrap();
    for radius in [0.0, 0.5] {
        let trace = |from, by| strike(&level, Trace::ray(from, from + by).radius(radius));
        for by in [Vec3::ZERO, Vec3::X, Vec3::Z * 9.0, -Vec3::Z] {
            assert_hit(trace(Vec3::Z * -3.0, by), 0.0, Vec3::ZERO, Vec3::Z);
            let touching = trace(Vec3::Z * radius, by).map(|hit| hit.distance);
            assert_eq!(touching, (by.z < 0.0).then_some(0.0), "{radius} {by}");
        }
    }
}

#[test]
fn a_ray_does_not_slip_down_the_side_of_a_square() {
    let level = Terrain::flat(4096.0).unwrap();
    for drift in [-1.0e-6, 0.0, 1.0e-6] {
        let ray = Trace::ray(Vec3::Z, vec3(drift, drift, -1.0));
        assert_hit(strike(&level, ray), 1.0, Vec3::ZERO, Vec3::Z);
    }
}

#[test]
fn rays_match_marched_heights() {
    let mut hits = 0;
    for trial in 0..4000 {
        let mut draws = Draws::new(trial);
        let spacing = draws.pick(&[0.3, 1.0, 7.0]);
        let terrain = rough(&mut draws, 24, 3.0, spacing);
        let [from, to] = [(); 2].map(|()| draws.vector(20.0) * vec3(1.0, 1.0, 0.1) + Vec3::Z * 1.7);
        let trace = Trace::ray(from, to);
        let hit = strike(&terrain, trace);
        assert_matches(&trace, hit, 2000, 2.0e-4, |at| at.z - height(&terrain, at.truncate()));
        hits += usize::from(hit.is_some_and(|hit| hit.distance > 0.0));
    }
    assert!((1000..3000).contains(&hits), "{hits}");
}

#[test]
fn spheres_match_marched_distances() {
    let mut hits = 0;
    for trial in 0..500 {
        let mut draws = Draws::new(trial);
        let (spacing, radius) = (draws.pick(&[1.0, 5.0]), draws.pick(&[0.02, 0.3, 1.0, 2.5]));
        let terrain = rough(&mut draws, 8, 2.0, spacing);
        let place = |_| draws.vector(6.0) * vec3(1.0, 1.0, 0.2) + Vec3::Z * (radius + 1.0);
        let [from, to] = [(); 2].map(place);
        let trace = Trace::ray(from, to).radius(radius);
        let hit = strike(&terrain, trace);
        assert_matches(&trace, hit, 20, 0.002, |at| {
            // The grids could miss a sharp peak, so the reported point is tried as well.
            let reported = hit.map_or(f64::MAX, |hit| at.distance(hit.point.as_dvec3()));
            let distance = distance_to_ground(&terrain, at, radius.into()).min(reported);
            distance.copysign(at.z - height(&terrain, at.truncate())) - f64::from(radius)
        });
        if let Some(hit) = hit {
            assert!(
                (hit.point.z - terrain.height_at(hit.point.truncate())).abs() < 1.0e-4,
                "{hit:?}"
            );
            hits += usize::from(hit.distance > 0.0);
        }
    }
    assert!((100..400).contains(&hits), "{hits}");
}

#[test]
fn a_sphere_that_skips_samples_still_rests_on_a_slope() {
    let heights = (0..301 * 301).map(|index| (index % 301) as f32 * 0.0075).collect();
    let ramp = Terrain::from_heights(301, 301, heights).unwrap().placed(Vec2::ZERO, 0.01).unwrap();
    let hit = strike(&ramp, Trace::ray(vec3(1.0, 1.0, 9.0), vec3(1.0, 1.0, 0.0)).radius(1.0));
    assert_hit(hit, 7.0, vec3(1.6, 1.0, 1.2), vec3(-3.0, 0.0, 4.0));
}

#[test]
fn extreme_numbers_give_sound_hits_and_nothing_falls_through() {
    for trial in 0..3000 {
        let mut draws = Draws::new(trial);
        let (height, spacing) =
            (draws.pick(&[0.0, 1.0, 65_536.0]), draws.pick(&[0.001, 1.0, 3_200.0]));
        let terrain = rough(&mut draws, 40, height, 1.0);
        let (wanted, furthest) =
            (draws.extreme().truncate(), Vec2::splat(65_536.0 - 40.0 * spacing));
        let origin = Vec2::select(wanted.cmplt(furthest), wanted, furthest);
        let terrain = terrain.placed(origin, spacing).unwrap();
        let trace = Trace::ray(draws.extreme(), draws.extreme()).radius(draws.extreme().x.abs());
        match strike(&terrain, trace) {
            Some(hit) => assert_sound(&trace, hit),
            None => assert!(trace.to.z - trace.radius > -0.1, "{trial} {trace:?}"),
        }
    }
}

#[test]
fn an_arc_is_obstructed_where_marching_along_it_finds_the_ground() {
    let mut verdicts = [0; 2];
    for trial in 0..1500 {
        let mut draws = Draws::new(trial);
        let spacing = draws.pick(&[0.1, 1.0, 4.0]);
        let terrain = rough(&mut draws, 40, spacing, spacing);
        let [from, to] = [(); 2].map(|()| {
            let V3 { x, y, z } = draws.vector(1.0).into();
            V3::new(x * 25.0, y * 25.0, 0.7 + 0.4 * z) * spacing
        });
        let (bulge, radius) =
            (draws.pick(&[0.0, 0.0, -0.2, 0.6]) * spacing, draws.pick(&[0.0, 0.05]) * spacing);
        let arc = Parabola { from, offset: to - from, bulge, end: draws.pick(&[0.8, 1.0]), radius };
        let altitude = |V3 { x, y, z }: V3| z - radius - terrain.height(x, y);
        let points = (0..=4000).map(|step| arc.at(arc.end * step as f32 / 4000.0));
        let lowest = points.map(altitude).min_by(f32::total_cmp).unwrap();
        // Chords stray from the arc, and a ball may touch a slope beside its lowest point.
        let slack = 0.01 * spacing
            + bulge.abs() / 64.0
            + 0.5 * radius
            + if bulge.abs() <= 0.05 { bulge.abs() } else { 0.0 };
        let found = terrain.obstructs(&arc, Backend::Scalar);
        assert!(lowest.abs() < slack || found.is_some() == (lowest < 0.0), "{trial}: {lowest}");
        assert!(found.is_none_or(|point| altitude(point) < slack), "{trial}");
        assert!(
            Backend::all_wide().all(|backend| terrain.obstructs(&arc, backend) == found),
            "{trial}"
        );
        verdicts[usize::from(found.is_some())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 300), "{verdicts:?}");
}
