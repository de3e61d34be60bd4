//! The ends of every range at once.

use crate::ground::{assert_sound, everywhere};
use crate::support::*;

const FAR: f32 = 65_536.0;

fn corner(random: &mut Random) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.pick(&[-FAR, 0.0, 0.0, 1.0e-30, 1.0, FAR])))
}

fn munition(random: &mut Random, mover: MoverId) -> Munition {
    let rings = [(0.0, random.pick(&[0.0, 1.0e6])), (random.pick(&[1.0e-30, 256.0]), 1.0e6)];
    let splash = Splash::new(rings).teams(Teams::All).push(random.pick(&[-1000.0, 1000.0]));
    let mut munition =
        Munition::new().radius(random.pick(&[0.0, 256.0])).splash(splash).interceptable(true);
    munition.hits_units = random.pick(&[Teams::None, Teams::All]);
    munition.pierce = random.pick(&[0, 1000]);
    munition.when_lost = WhenLost::Retarget(random.pick(&[0.0, 1.0e6]));
    munition.return_mover = random.pick(&[None, Some(mover)]);
    [munition.hits_terrain, munition.hits_solids, munition.hits_platforms, munition.leads] =
        [(); 4].map(|()| random.below(2) == 0);
    munition
}

#[test]
fn every_number_stays_finite_and_every_save_loads() {
    for (seed, tick_rate) in (0..).zip([1.0, 32.0, 1000.0].repeat(4)) {
        let mut random = Random::new(seed);
        let ice = random.pick(&[Ice::default(), ClassicIce::new().into()]);
        let terrain = painted(field(), &everywhere(), Surface::Ice);
        let mut world = builder().tick_rate(tick_rate).terrain(terrain).ice(ice).build().unwrap();
        let movers: Vec<_> = world.movers().iter().map(|(id, _)| id).collect();
        world.add_solid(Solid::sphere(Vec3::ZERO, 1.0)).unwrap();
        let path = Path::through([Vec3::ZERO, east(FAR)]).build().unwrap();
        world.add_platform(Platform::on(path).speed(1000.0).active(true)).unwrap();
        let mut poses = Vec::new();
        for _ in 0..30 {
            let back = random.pick(&movers);
            let munition = world.add_munition(munition(&mut random, back)).unwrap();
            let mut weapon = Weapon::new(movers.clone()).munition(munition).period(0.0);
            (weapon.range, weapon.damage) = (random.pick(&[0.0, FAR]), random.pick(&[0.0, 1.0e9]));
            weapon.point_defence = random.below(3) == 0;
            let mut unit = Unit::at(corner(&mut random)).velocity(corner(&mut random) * 15.0);
            (unit.radius, unit.team) =
                (random.pick(&[0.0, 0.5, 0.5, FAR]), Some(random.pick(&[0, 23])));
            unit.health = random.pick(&[None, None, Some(1.0e-30), Some(1.0e9)]);
            unit.body = random.pick(&[None, Some(Body::new().mass(1.0e-3))]);
            let unit = world.add_armed(unit, weapon);
            let launch = Launch::new(
                random.pick(&movers),
                corner(&mut random),
                random.pick(&world.all()).id,
            );
            let launch = launch.munition(munition).launcher(unit);
            world.shoot(random.pick(&[launch, launch.cargo(unit)]));
            world.move_unit(random.pick(&world.all()).id, corner(&mut random)).unwrap();

            let log = world.log(1);
            assert_sound(&world);
            world.read_missile_poses(0.5, &mut poses);
            let all = format!("{log:?} {:?} {:?} {poses:?}", world.all(), world.missiles());
            assert!(!all.contains("NaN") && !all.contains("inf"), "seed {seed}");
            assert!(log.events.iter().all(|event| (0.0..=1.0).contains(&event.fraction)));
            let loaded = builder().load(&world.save().unwrap());
            assert_eq!(loaded.map(|it| it.state_hash()), Ok(world.state_hash()), "seed {seed}");
        }
        assert!(world.stats().launched > 30);
    }
}
