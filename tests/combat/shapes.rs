//! Splashes on the ground plane, against a dense sampling of their shapes.

use crate::support::*;

#[test]
fn a_shape_strikes_exactly_the_units_that_touch_it() {
    let mut random = fastrand::Rng::with_seed(5);
    let origins = [
        SplashOrigin::Target,
        SplashOrigin::TargetEdge,
        SplashOrigin::Launcher,
        SplashOrigin::LauncherEdge,
    ];
    let (mut struck, mut spared) = (0, 0);
    for case in 0..40 {
        let mut within = |most: f32| most * (2.0 * random.f32() - 1.0);
        let (ahead, reach) = (Vec2::from_angle(within(3.0)), 2.0 + within(1.5));
        let shape = match SplashShape::at(origins[case % 4]) {
            shape if case % 8 < 4 => {
                shape.line([within(3.0), within(3.0)], [within(3.0), within(3.0)])
            }
            shape => shape.arc(180.0 + within(170.0)),
        };
        let mut world = world();
        let munition = world
            .add_munition(
                Munition::new().splash(Splash::new([(reach, 0.5)]).teams(Teams::All).shape(shape)),
            )
            .unwrap();
        let shooter = world.add_armed(gunner(), Weapon::instant().damage(2.0).munition(munition));
        let target = world.add(foe((4.0 * ahead).extend(0.0)));
        let places =
            Vec::from_iter((0..60).map(|_| vec3(within(8.0), within(8.0), 20.0 + within(20.0))));
        let others = Vec::from_iter(places.iter().map(|&at| world.add(Unit::at(at))));
        let log = world.log(1);
        assert_eq!([log.dealt_to(target), log.dealt_to(shooter)], [2.0, 0.0]);

        let origin = ahead * [4.0, 3.5, 0.0, 0.5][case % 4];
        let [from, to] = shape.line.map(|it| origin + ahead.rotate(it.into()));
        for (place, &unit) in places.iter().map(|it| it.truncate()).zip(&others) {
            let distance = (0..=1000)
                .map(|step| from.lerp(to, step as f32 / 1000.0).distance(place))
                .fold(f32::MAX, f32::min);
            let slack = (reach - distance)
                .min(shape.arc / 2.0 - ahead.angle_to(place - from).to_degrees().abs());
            if slack.abs() > 0.02 {
                assert_eq!(
                    log.dealt_to(unit),
                    if slack > 0.0 { 1.0 } else { 0.0 },
                    "{shape:?} {place}"
                );
                *if slack > 0.0 { &mut struck } else { &mut spared } += 1;
            }
        }
    }
    assert!(struck > 100 && spared > 100, "{struck} {spared}");
}
