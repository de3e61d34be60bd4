//! Bad input is refused with its reason, and changes nothing.

use crate::support::*;

#[track_caller]
fn assert_refused<T>(world: &mut World, reason: &str, call: impl FnOnce(&mut World) -> Result<T>) {
    let before = world.state_hash();
    let message =
        call(world).err().unwrap_or_else(|| panic!("accepted in spite of {reason}")).to_string();
    assert!(message.contains(reason), "`{message}` does not name {reason}");
    assert_eq!(world.state_hash(), before);
}

/// Ids that only another world has.
fn foreign() -> (MoverId, MunitionId, WeaponId) {
    let mut other = builder().movers(builtin_movers()).build().unwrap();
    let mover = other.movers().iter().last().unwrap().0;
    let munitions = [(); 3].map(|()| other.add_munition(Munition::new()).unwrap());
    (mover, munitions[2], [(); 3].map(|()| other.add_weapon(Weapon::new([mover])).unwrap())[2])
}

#[test]
fn each_number_is_checked() {
    let mut world = world();
    let (unit, gun, shot) =
        (world.add(foe(Vec3::ZERO)), world.weapon("Dart"), world.shot("Dart", Vec3::ZERO, Vec3::X));
    let splash = |splash| Command::AddMunition(Munition::new().splash(splash));
    for bad in [f32::NAN, f32::INFINITY, -2000.0, 2.0e9] {
        for (reason, command) in [
            ("radius", Command::AddMunition(Munition::new().radius(bad))),
            ("retarget", Command::AddMunition(Munition::new().when_lost(WhenLost::Retarget(bad)))),
            ("ring's radius", splash(Splash::new([(bad, 1.0)]))),
            ("share", splash(Splash::new([(1.0, bad)]))),
            ("push", splash(Splash::new([(1.0, 1.0)]).push(bad))),
            ("range", Command::AddWeapon(gun.clone().range(bad))),
            ("period", Command::AddWeapon(gun.clone().period(bad))),
            ("variance", Command::AddWeapon(gun.clone().period_variance(bad))),
            ("gap", Command::AddWeapon(gun.clone().salvo(2, bad))),
            ("damage", Command::AddWeapon(gun.clone().damage(bad))),
            ("distance", Command::AddWeapon(gun.clone().beyond(bad, gun.movers[0].movers.clone()))),
            ("damage", Command::Launch(shot.cargo(unit).damage(bad))),
            ("health", Command::Spawn(foe(Vec3::ZERO).health(bad))),
            ("health", Command::SetHealth(unit, Some(bad))),
        ] {
            assert_refused(&mut world, reason, |world| world.apply(&command));
        }
    }
}

#[test]
fn each_list_count_and_id_is_checked() {
    let (mut world, (mover, munition, weapon)) = (world(), foreign());
    let (gun, dart) = (world.weapon("Dart"), world.mover("Dart").unwrap());
    let (armed, unarmed, gone) = (
        world.add_armed(foe(Vec3::ZERO), gun.clone()),
        world.add(foe(Vec3::X)),
        world.add(foe(Vec3::Y)),
    );
    let shot = world.shot("Dart", Vec3::ZERO, east(9.0));
    let (flying, ended) = (world.shoot(shot.cargo(unarmed)), world.shoot(shot));
    world.remove_unit(gone).unwrap();
    world.remove_missile(ended).unwrap();
    let rings = |radii: &[f32]| {
        Command::AddMunition(Munition::new().splash(Splash::new(radii.iter().map(|&r| (r, 1.0)))))
    };
    let (no_unit, no_missile) = (&*gone.to_string(), &*ended.to_string());
    let mut listless = gun.clone();
    listless.movers.clear();
    for (reason, command) in [
        ("rings", rings(&[])),
        ("rings", rings(&[1.0; 17])),
        ("ring before", rings(&[2.0, 2.0])),
        ("pierce", Command::AddMunition(Munition::new().pierce(1001))),
        ("mover", Command::AddMunition(Munition::new().return_mover(mover))),
        ("salvo", Command::AddWeapon(gun.clone().salvo(0, 0.0))),
        ("salvo", Command::AddWeapon(gun.clone().salvo(257, 0.0))),
        ("lists", Command::AddWeapon(listless)),
        ("length", Command::AddWeapon(gun.clone().beyond(3.0, []))),
        ("list before", Command::AddWeapon(gun.clone().beyond(0.0, [dart]))),
        ("mover", Command::AddWeapon(gun.clone().beyond(1.0, [mover]))),
        ("munition", Command::AddWeapon(gun.munition(munition))),
        ("munition", Command::Launch(shot.munition(munition))),
        ("team", Command::Launch(shot.team(24))),
        ("carries", Command::Launch(shot.cargo(unarmed))),
        (no_unit, Command::Launch(shot.cargo(gone))),
        (no_missile, Command::Launch(Launch::new(dart, Vec3::ZERO, ended))),
        ("team", Command::Spawn(foe(Vec3::ZERO).team(24))),
        ("weapon", Command::Spawn(foe(Vec3::ZERO).weapon(weapon))),
        ("team", Command::SetTeam(armed, Some(255))),
        ("health", Command::SetHealth(armed, Some(0.0))),
        ("weapon", Command::SetWeapon(armed, Some(weapon))),
        ("weapon", Command::Attack(unarmed, Some(armed))),
        ("itself", Command::Attack(armed, Some(armed))),
        (no_unit, Command::Attack(armed, Some(gone))),
        ("itself", Command::Retarget(flying, flying.into())),
        ("point", Command::Retarget(flying, Vec3::NAN.into())),
        (no_unit, Command::Retarget(flying, gone.into())),
        (no_missile, Command::Retarget(ended, armed.into())),
        (no_missile, Command::RemoveMissile(ended)),
        ("missile", Command::SetObservers(vec![flying.into()])),
        ("missile", Command::SetNodes("post".into(), vec![flying.into()])),
        ("missile", Command::AddTrigger(Trigger::new("eye", Sensor::Sight(flying.into(), 1.0)))),
    ] {
        assert_refused(&mut world, reason, |world| world.apply(&command));
    }

    let world = &mut world;
    assert_refused(world, "carries", |it| it.launch_all(&[shot.cargo(armed); 2], &mut Vec::new()));
    assert_refused(world, no_unit, |it| it.set_teams(&[armed, gone], None));
    assert_refused(world, no_unit, |it| it.set_healths(&[(armed, Some(1.0)), (gone, None)]));
    assert_refused(world, no_unit, |it| it.set_weapons(&[armed, gone], None));
    assert_refused(world, no_unit, |it| it.attack_all(&[armed, gone], Some(unarmed)));
    assert_refused(world, no_missile, |it| it.remove_missiles(&[flying, ended]));
    assert_refused(world, no_missile, |it| {
        it.retarget_all(&[(flying, armed.into()), (ended, armed.into())])
    });
}
