//! Trees of effects, judged by the blows that their weapons deal.

use enfilade::{Catalog, Damage, UnitId, UnitSummary, UnitTypes, Vec3, World, vec3};

use crate::{MARSH, stack};

/// The unit `U` has the weapon `W`, whose effect is `W`. The others are targets.
fn armed(weapon: &str, effects: &str) -> Catalog {
    stack(&[&format!(
        r#"<CEffectDamage default="1" ArmorReduction="1"/>
        <CUnit id="U" LifeMax="10" Radius="0.5"><WeaponArray Link="W"/></CUnit>
        <CUnit id="Dummy" LifeMax="9999" Radius="0.25"/>
        <CUnit id="Plated" parent="Dummy" LifeArmor="3"><Attributes index="Armored" value="1"/></CUnit>
        <CUnit id="Kite" parent="Dummy" Height="4"><PlaneArray index="Air" value="1"/></CUnit>
        <CUnit id="Wall" parent="Dummy"><Attributes index="Structure" value="1"/></CUnit>
        <CWeaponLegacy id="W" Range="6" Period="100" {weapon}/>{effects}"#
    )])
}

/// The blows of a unit at the origin, over some seconds, each with its tick and its target's index.
fn blows(
    catalog: &Catalog,
    name: &str,
    targets: &[(&str, Vec3)],
    seconds: u32,
) -> Vec<(u64, usize, f32)> {
    let mut world = World::builder().movers(catalog.movers().clone()).build().unwrap();
    let types =
        UnitTypes::new(catalog, targets.iter().map(|it| it.0).chain([name]), &mut world).unwrap();
    world.spawn(types.get(name).unwrap().team(0)).unwrap();
    let mut spawn = |&(name, at): &(&str, Vec3)| {
        let unit = types.get(name).unwrap().position(at).team(1).health(9999.0);
        world.spawn(unit.stance(enfilade::Stance::HoldFire)).unwrap()
    };
    let (ids, mut all): (Vec<UnitId>, Vec<_>) =
        (targets.iter().map(&mut spawn).collect(), Vec::new());
    for _ in 0..32 * seconds {
        world.step();
        let index = |blow: &Damage| ids.iter().position(|&id| id == blow.unit).unwrap();
        all.extend(world.damage().iter().map(|blow| (world.tick(), index(blow), blow.amount)));
    }
    all
}

fn amounts(catalog: &Catalog, targets: &[(&str, Vec3)]) -> Vec<(usize, f32)> {
    blows(catalog, "U", targets, 4)
        .into_iter()
        .map(|(_, target, amount)| (target, amount))
        .collect()
}

fn unit(catalog: &Catalog) -> UnitSummary {
    catalog.unit_type("U").unwrap()
}

fn east(cells: f32) -> Vec3 {
    vec3(cells, 0.0, 0.0)
}

#[test]
fn armour_counts_as_much_as_the_effect_says() {
    for (reduction, expected) in [(1.0, 11.0), (0.0, 14.0), (2.0, 8.0)] {
        let damage = format!(
            r#"<CEffectDamage id="W" Amount="10" ArmorReduction="{reduction}"><AttributeBonus index="Armored" value="4"/></CEffectDamage>"#
        );
        assert_eq!(amounts(&armed("", &damage), &[("Plated", east(3.0))]), [(0, expected)]);
    }
}

#[test]
fn a_persistent_is_a_salvo_that_keeps_its_times() {
    let catalog = armed(
        r#"DamagePoint="0.5""#,
        r#"<CEffectDamage id="Hit" Amount="4"/>
        <CEffectCreatePersistent id="W" InitialDelay="0.25" InitialEffect="Hit" PeriodCount="2">
            <PeriodicEffectArray value="Hit"/><PeriodicPeriodArray value="0.5"/>
        </CEffectCreatePersistent>"#,
    );
    let dealt = blows(&catalog, "U", &[("Dummy", east(3.0))], 4);
    assert_eq!(dealt, [(1 + 24, 0, 4.0), (1 + 40, 0, 4.0), (1 + 56, 0, 4.0)]);
    assert_eq!((unit(&catalog).weapons[0].attacks, unit(&catalog).left_out), (3, vec![]));
}

#[test]
fn the_effect_counts_and_not_what_the_game_shows() {
    let effects = r#"<CEffectDamage id="W" Amount="7"/><CEffectDamage id="Shown" Amount="99"/>"#;
    let weapon =
        &unit(&armed(r#"DisplayEffect="Shown" DisplayAttackCount="3""#, effects)).weapons[0];
    assert_eq!((weapon.damage, weapon.attacks), (7.0, 1));
    // With no effect at all, that is all that there is to go by.
    let shown = unit(&armed(r#"Effect="" DisplayEffect="Shown" DisplayAttackCount="3""#, effects));
    assert_eq!((shown.weapons[0].damage, shown.weapons[0].attacks), (99.0, 3));
    assert!(shown.left_out[0].contains("as the game shows them"));
}

#[test]
fn a_set_adds_up_only_what_is_sure_to_act_together() {
    let set = |first: &str, second: &str, weapon: &str| {
        let catalog = armed(
            weapon,
            &format!(
                r#"<CEffectSet id="W"><EffectArray value="A"/><EffectArray value="B"/></CEffectSet>
                <CEffectDamage id="A" Amount="10" ValidatorArray="{first}"/>
                <CEffectDamage id="B" Amount="20" ValidatorArray="{second}"/>"#
            ),
        );
        let dealt: f32 = amounts(&catalog, &[("Dummy", east(3.0))]).iter().map(|it| it.1).sum();
        (dealt, unit(&catalog).left_out.iter().any(|it| it.starts_with("alternatives")))
    };
    assert_eq!(set("", "", ""), (30.0, false));
    assert_eq!(set("Near", "Near", ""), (30.0, false));
    assert_eq!(set("Upgraded", "", ""), (20.0, true));
    assert_eq!(set("Small", "Large", ""), (10.0, true));
    assert_eq!(set("Small", "Large", r#"DisplayEffect="B""#), (20.0, true));
    assert_eq!(set("Left", "Right", r#"DisplayAttackCount="2""#), (30.0, false));
    assert_eq!(set("FriendlyTarget", "Large", ""), (20.0, false));
}

#[test]
fn a_switch_on_the_target_makes_a_weapon_for_each_kind_with_one_reload() {
    let catalog = armed(
        "",
        r#"<CEffectSwitch id="W" CaseDefault="Up"><CaseArray Validator="GroundUnitFilter" Effect="Down"/></CEffectSwitch>
        <CEffectDamage id="Down" Amount="8"/><CEffectDamage id="Up" Amount="5"/>"#,
    );
    let names = Vec::from_iter(unit(&catalog).weapons.into_iter().map(|it| it.name));
    assert_eq!(names, ["W", "W@Air"]);
    assert_eq!(amounts(&catalog, &[("Kite", east(3.0))]), [(0, 5.0)]);
    assert_eq!(amounts(&catalog, &[("Kite", east(2.0)), ("Dummy", east(3.0))]), [(1, 8.0)]);
}

#[test]
fn filters_require_and_exclude() {
    let targets =
        [("Kite", east(1.5)), ("Wall", east(2.5)), ("Plated", east(3.5)), ("Dummy", east(4.5))];
    let struck = |filters: &str| {
        let catalog = armed(
            &format!(r#"TargetFilters="{filters}""#),
            r#"<CEffectDamage id="W" Amount="9"/>"#,
        );
        amounts(&catalog, &targets).first().map(|it| it.0)
    };
    let filters = [
        "Visible;Dead",
        "Ground;-",
        "ground ; structure",
        "-;Air,Structure,Armored",
        "Armored;",
        "Missile;-",
    ];
    assert_eq!(filters.map(struck), [Some(0), Some(1), Some(2), Some(3), Some(2), None]);
}

#[test]
fn rings_that_a_patch_repeats_give_each_unit_the_best_share() {
    let catalog = armed(
        "",
        r#"<CEffectDamage id="W" Amount="40"><AreaArray Radius="0.2" Fraction="1"/><AreaArray Radius="1" Fraction="0.25"/></CEffectDamage>
        <CEffectDamage id="W"><AreaArray Radius="0.6" Fraction="1"/><AreaArray Radius="2" Fraction="0.5"/></CEffectDamage>"#,
    );
    let targets = [3.0, 3.8, 4.4, 5.2, 5.4].map(|x| ("Dummy", east(x)));
    assert_eq!(amounts(&catalog, &targets), [(0, 40.0), (1, 40.0), (2, 20.0), (3, 20.0)]);
}

#[test]
fn movers_go_by_range_and_then_by_the_ammo_unit() {
    let catalog = armed(
        "",
        r#"<CMoverMissile id="Slow"><MotionPhases Driver="Guidance" Speed="1"/></CMoverMissile>
        <CMoverMissile id="Fast"><MotionPhases Driver="Guidance" Speed="320"/></CMoverMissile>
        <CUnit id="Ammo" Mover="Fast"><FlagArray index="Missile" value="1"/></CUnit>
        <CEffectLaunchMissile id="W" AmmoUnit="Ammo" ImpactEffect="Hit"><Movers Link="Slow" IfRangeLTE="3"/></CEffectLaunchMissile>
        <CEffectDamage id="Hit" Amount="1"/>"#,
    );
    let [near, far] = [3.0, 5.0].map(|x| blows(&catalog, "U", &[("Dummy", east(x))], 4)[0].0);
    assert!(far == 2 && near > 80, "{near} {far}");
    assert!(catalog.unit_type("Ammo").is_err());
}

#[test]
fn lines_chains_and_bursts_strike_whom_they_should() {
    let marsh = &Catalog::load([MARSH]).unwrap();
    let dealt = |name, places: &[Vec3]| {
        let targets = Vec::from_iter(places.iter().map(|&at| ("Bombard", at)));
        Vec::from_iter(
            blows(marsh, name, &targets, 1).into_iter().map(|(_, target, amount)| (target, amount)),
        )
    };
    // The flame reaches 4.4, and these have a radius of 0.8.
    assert_eq!(
        dealt("Torch", &[east(2.0), east(5.1), vec3(3.5, 1.3, 0.0), east(-2.1)]),
        [(0, 8.0), (1, 8.0)]
    );
    assert_eq!(dealt("Darter", &[east(2.0), east(4.0), east(6.0)]), [(0, 10.0), (1, 5.0)]);
    assert_eq!(
        dealt("Bloater", &[east(1.3), east(-2.7), vec3(0.0, 2.9, 0.0)]),
        [(0, 30.0), (1, 30.0)]
    );
}

#[test]
fn a_beam_that_goes_on_keeps_its_own_pace() {
    let catalog = armed(
        "",
        r#"<CEffectDamage id="Hit" Amount="2"/>
        <CEffectCreatePersistent id="W" PeriodicEffectArray="Hit" PeriodicPeriodArray="0.25">
            <Flags index="PersistUntilDestroyed" value="1"/>
        </CEffectCreatePersistent>"#,
    );
    assert_eq!(amounts(&catalog, &[("Dummy", east(3.0))]).len(), 16);
}

#[test]
fn what_is_not_simulated_is_listed() {
    let catalog = armed(
        "",
        r#"<CEffectSet id="W"><EffectArray value="Slow"/><EffectArray value="Hit"/><EffectArray value="W"/></CEffectSet>
        <CEffectApplyBehavior id="Slow"/>
        <CEffectDamage id="Hit" Amount="3" Chance="0.5" ShieldBonus="9"/>"#,
    );
    let expected = [
        "effects: Slow (ApplyBehavior)",
        "fields: ShieldBonus of Hit, Chance of Hit",
        "repeats of effects that set themselves off: W",
    ];
    assert_eq!(unit(&catalog).left_out, expected);
    let harmless = unit(&armed("", r#"<CEffectTeleport id="W"/>"#));
    assert!(
        harmless.weapons.is_empty()
            && harmless.left_out[1] == "weapons with no simulated damage: W"
    );
}

#[test]
fn a_tree_that_doubles_at_each_level_is_refused() {
    let level = |n| {
        format!(
            r#"<CEffectSet id="E{n}"><EffectArray value="E{0}"/><EffectArray value="E{0}"/></CEffectSet>"#,
            n + 1
        )
    };
    let effects = String::from_iter((0..50).map(level)) + r#"<CEffectDamage id="E50" Amount="1"/>"#;
    let error = armed(r#"Effect="E0""#, &effects).unit_type("U").unwrap_err().to_string();
    assert!(error.contains("over 10000 effects"), "{error}");
}
