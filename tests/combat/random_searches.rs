//! Splash, and each choice of a target, against searches of everything.

use std::collections::{HashMap, HashSet};

use crate::support::*;

fn for_each_theatre(trial: impl Fn(World, Theatre) -> usize) {
    let mut cases = 0;
    for (seed, simd) in (0..12).flat_map(|seed| back_ends().map(move |simd| (seed, simd))) {
        println!("seed {seed} on {simd}");
        let (mut world, mut theatre) = (builder().simd(simd).build().unwrap(), Theatre::new(seed));
        (0..[20, 200, 400][seed as usize % 3]).for_each(|_| _ = world.add(theatre.unit()));
        cases += trial(world, theatre);
    }
    assert!(cases > 1000, "only {cases} cases");
}

/// The distance to each thing that could be chosen, and how far a choice may be.
struct Field {
    distances: Vec<(Target, f64)>,
    range: f64,
    slack: f64,
}

impl Field {
    fn new(from: Vec3, range: f32, things: impl Iterator<Item = (Target, Vec3, f32)>) -> Self {
        let distance = |to: Vec3| (to.as_dvec3() - from.as_dvec3()).truncate().length();
        let distances =
            things.map(|(id, to, radius)| (id, (distance(to) - f64::from(radius)).max(0.0)));
        Self {
            distances: distances.collect(),
            range: range.into(),
            slack: rounding(&[from, east(range)]),
        }
    }

    fn of_units(from: Vec3, range: f32, team: Option<u8>, units: &[UnitStatus]) -> Self {
        let enemies = units.iter().filter(|unit| affects(Teams::Enemies, team, unit.team));
        Self::new(from, range, enemies.map(|unit| (unit.id.into(), unit.position, unit.radius)))
    }

    /// Interceptable missiles have the tag 1.
    fn of_threats(from: Vec3, range: f32, team: Option<u8>, missiles: &[MissileStatus]) -> Self {
        let flown = missiles.iter().filter(|missile| missile.seconds > 0.0);
        let taken: HashSet<_> = flown.filter_map(|missile| missile.target.missile()).collect();
        let threats = missiles.iter().filter(|missile| {
            missile.tag == 1
                && affects(Teams::Enemies, team, missile.team)
                && !taken.contains(&missile.id)
        });
        Self::new(from, range, threats.map(|missile| (missile.id.into(), missile.position, 0.0)))
    }

    fn distance(&self, target: Target) -> f64 {
        self.distances.iter().find(|(id, _)| *id == target).map_or(f64::INFINITY, |found| found.1)
    }

    fn least(&self) -> f64 {
        self.distances.iter().map(|found| found.1).fold(f64::INFINITY, f64::min)
    }

    fn surely_reaches(&self, distance: f64) -> bool {
        distance < self.range - self.slack
    }

    #[track_caller]
    fn assert_nearest(&self, choice: Option<Target>) {
        let (least, range) = (self.least(), self.range);
        match choice.map(|choice| self.distance(choice)) {
            Some(found) => {
                assert!(found <= least.min(range) + self.slack, "{found} for {least} in {range}")
            }
            None => assert!(!self.surely_reaches(least), "nothing for {least} in {range}"),
        }
    }
}

/// Missiles of any team, of which most are interceptable.
fn launch_threats(world: &mut World, theatre: &mut Theatre, count: usize) -> Vec<MissileId> {
    let munitions = [Munition::new().leads(true), Munition::new().interceptable(true)];
    let munitions = munitions.map(|munition| world.add_munition(munition).unwrap());
    let threat = |_| {
        let (from, tag) = (theatre.point(), theatre.random.pick(&[0, 1, 1]));
        let mover = world.mover(theatre.random.pick(&["Slow", "Dart", "Wavy"])).unwrap();
        let to = theatre.near(from, 20.0);
        world.shoot(theatre.launch(mover, from, to).munition(munitions[tag]).tag(tag as u64))
    };
    (0..count).map(threat).collect()
}

#[test]
fn a_splash_gives_each_unit_the_share_of_its_ring() {
    for_each_theatre(|mut world, mut theatre| {
        let (before, mut splashes) = (world.all(), HashMap::new());
        for _ in 0..100 {
            let size = theatre.random.pick(&[0.3, 1.0, 3.0, 64.0]);
            let rings = [(size, 0.75), (2.0 * size, 0.5), (4.0 * size, 0.125)];
            let splash = Splash::new(rings).teams(theatre.teams()).push(3.0);
            let unit = theatre.random.pick(&before);
            let choices = [unit.id.into(), theatre.near(unit.position, 3.0).into()];
            let (from, target): (_, Target) =
                (theatre.near(unit.position, 100.0), theatre.random.pick(&choices));
            let launch = theatre.launch(world.mover("Flash").unwrap(), from, target).damage(8.0);
            let missile = world.shoot_with(launch, Munition::new().splash(splash.clone()));
            splashes.insert(missile, (splash, world.missile(missile).unwrap().team));
        }
        theatre.stir(&mut world);
        let (log, after) = (world.log(1), world.all());
        assert!(log.damage.is_sorted_by_key(|damage| (
            damage.fraction,
            damage.missile,
            damage.unit
        )));
        let mut blows: HashMap<_, _> =
            log.damage.iter().map(|it| ((it.missile, it.unit), it)).collect();
        assert_eq!(blows.len(), log.damage.len());
        for blast in log.of_kind(EventKind::Ended(Outcome::Arrived)) {
            let (splash, team) = &splashes[&blast.missile];
            for (unit, after) in before.iter().zip(&after) {
                let centre =
                    unit.position.as_dvec3().lerp(after.position.as_dvec3(), blast.fraction.into());
                let (away, direct) =
                    (centre - blast.position.as_dvec3(), blast.target == unit.id.into());
                let slack =
                    rounding(&[unit.position, after.position, east(splash.rings[2].radius)]);
                let shares = [-slack, slack].map(|error| {
                    let gap = away.length() - f64::from(unit.radius) + error;
                    let ring = splash.rings.iter().find(|ring| gap <= f64::from(ring.radius));
                    let ring = ring.filter(|_| affects(splash.teams, *team, unit.team));
                    if direct { Some(1.0) } else { ring.map(|ring| ring.share) }
                });
                let blow = blows.remove(&(blast.missile, unit.id));
                assert!(
                    shares.contains(&blow.map(|blow| blow.amount / 8.0)),
                    "{blow:?}, not {shares:?}"
                );
                let Some(blow) = blow else { continue };
                assert_eq!((blow.direct, blow.position), (direct, blast.position));
                let push =
                    away.truncate().normalize() * 3.0 * f64::from((blow.amount / 8.0).min(0.75));
                let error = 6.0 * slack / away.truncate().length();
                assert!(
                    error > 1.0 || blow.push.as_dvec2().distance(push) < error + 1.0e-4,
                    "{blow:?}"
                );
            }
        }
        assert!(blows.is_empty(), "{blows:?}");
        log.damage.len()
    });
}

/// Arms a third of the units with weapons that fire in every tick that they can.
fn arm(world: &mut World, theatre: &mut Theatre, weapon: &Weapon) -> HashMap<UnitId, f32> {
    let armed = world.all().into_iter().step_by(3).map(|unit| {
        let range = theatre.random.pick(&[0.0, 1.0, 4.0, 15.0, 2000.0]);
        let weapon = world.add_weapon(weapon.clone().range(range).period(0.0)).unwrap();
        world.set_weapon(unit.id, Some(weapon)).unwrap();
        (unit.id, range + unit.radius)
    });
    armed.collect()
}

/// Runs such weapons. One that has nothing to fire at looks round once in `look` ticks.
fn check_weapons(
    (mut world, mut theatre): (World, Theatre),
    weapon: &Weapon,
    look: u32,
    field: impl Fn(&UnitStatus, f32, &[UnitStatus], &[MissileStatus]) -> Field,
) -> usize {
    let reaches = arm(&mut world, &mut theatre, weapon);
    let (mut last_targets, mut waits, mut shots) = (HashMap::new(), HashMap::new(), 0);
    for _ in 0..24 {
        launch_threats(&mut world, &mut theatre, if weapon.point_defence { 30 } else { 0 });
        theatre.stir(&mut world);
        world.remove_unit(theatre.random.pick(&world.all()).id).unwrap();
        world.add(theatre.unit());
        world.step();
        let (units, missiles) = (world.all(), world.missiles());
        let fired =
            world.just_fired().into_iter().map(|shot| (shot.launcher.unwrap(), shot.target));
        let targets: HashMap<_, _> = fired.collect();
        for (unit, &reach) in units.iter().filter_map(|unit| Some((unit, reaches.get(&unit.id)?))) {
            let (mut field, target) =
                (field(unit, reach, &units, &missiles), targets.get(&unit.id).copied());
            // Point defences choose in the order of their ids.
            let is_taken =
                |threat| targets.iter().any(|(&other, &it)| other < unit.id && it == threat);
            field.distances.retain(|&(threat, _)| !(weapon.point_defence && is_taken(threat)));
            let last = last_targets.get(&unit.id).copied();
            let kept = last
                .filter(|_| !weapon.point_defence)
                .map_or(f64::INFINITY, |it| field.distance(it));
            let wait = waits.entry(unit.id).or_insert(0);
            *wait =
                if target.is_none() && field.surely_reaches(field.least()) { *wait + 1 } else { 0 };
            assert!(*wait < look, "{unit:?} holds its fire");
            if field.surely_reaches(kept) {
                assert_eq!(target, last);
            } else if target.or(last).is_some()
                && !(target == last && kept < field.range + field.slack)
            {
                field.assert_nearest(target);
            }
            assert_eq!(unit.target, target.and_then(Target::unit));
        }
        shots += targets.len();
        last_targets = targets;
    }
    shots
}

#[test]
fn a_weapon_takes_the_nearest_enemy_and_keeps_to_it() {
    for_each_theatre(|world, theatre| {
        let weapon = world.weapon("Flash");
        check_weapons((world, theatre), &weapon, 8, |unit, reach, units, _| {
            Field::of_units(unit.position, reach, unit.team, units)
        })
    });
}

#[test]
fn point_defence_takes_the_nearest_threat_that_nothing_is_after() {
    for_each_theatre(|world, theatre| {
        let weapon = world.weapon("Coil").point_defence(true);
        check_weapons((world, theatre), &weapon, 4, |unit, reach, _, missiles| {
            Field::of_threats(unit.position, reach, unit.team, missiles)
        })
    });
}

#[test]
fn a_missile_that_loses_its_target_takes_the_nearest_of_that_kind() {
    for_each_theatre(|mut world, mut theatre| {
        launch_threats(&mut world, &mut theatre, 200);
        let decoy = world.add(foe(Vec3::splat(5000.0)));
        let flare = world.shoot(world.shot("Slow", Vec3::splat(5000.0), Vec3::ZERO));
        let seeker = |_| {
            let (from, range) = (theatre.point(), theatre.random.pick(&[0.0, 2.0, 10.0, 1.0e6]));
            let target: Target = theatre.random.pick(&[decoy.into(), flare.into()]);
            let launch = theatre.launch(world.mover("Wavy").unwrap(), from, target);
            (
                world.shoot_with(launch, Munition::new().when_lost(WhenLost::Retarget(range))),
                target,
                range,
            )
        };
        let seekers: Vec<_> = (0..150).map(seeker).collect();
        world.run(3);
        world.remove_unit(decoy).unwrap();
        world.remove_missile(flare).unwrap();
        theatre.stir(&mut world);
        world.step();
        // Those that choose in one tick do not know of each other's choices.
        let (units, mut missiles) = (world.all(), world.missiles());
        missiles.retain(|missile| missile.tag == 1);
        for &(seeker, lost, range) in &seekers {
            let MissileStatus { position, team, target, .. } = world.missile(seeker).unwrap();
            let field = match lost {
                Target::Unit(_) => Field::of_units(position, range, team, &units),
                _ => Field::of_threats(position, range, team, &missiles),
            };
            Field { slack: rounding(&[position, east(range.min(field.least() as f32))]), ..field }
                .assert_nearest(Some(target).filter(|&target| target != lost));
        }
        seekers.len()
    });
}
