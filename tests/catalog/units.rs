//! Layering units and weapons, and what spoils them.

use enfilade::{Catalog, RunSettings, Scenario, Simulation, UnitSummary, World};

use crate::{MARSH, messages, stack};

const ARMS: &str = r#"
    <CWeaponLegacy id="A"/><CEffectDamage id="A" Amount="1"/>
    <CWeaponLegacy id="B"/><CEffectDamage id="B" Amount="2"/>
    <CWeaponLegacy id="C"/><CEffectDamage id="C" Amount="3"/>"#;

fn weapons(unit: &UnitSummary) -> Vec<&str> {
    unit.weapons.iter().map(|weapon| &*weapon.name).collect()
}

#[test]
fn a_weapon_takes_its_family_s_defaults_and_then_its_class_s() {
    let catalog = stack(&[
        r###"<CWeapon default="1" Range="3" Period="2"/><CWeaponLegacy default="1" Period="4" Effect="##id##Hit"/>"###,
        r#"<CWeaponLegacy id="Base" default="1"/><CWeaponLegacy id="Gun" parent="Base"/>
        <const id="$Sting" value="6"/><CEffectDamage id="GunHit" amount=" $Sting "/>
        <CUnit id="U"><weaponarray link="Gun"/></CUnit>"#,
    ]);
    let weapon = &catalog.unit_type("U").unwrap().weapons[0];
    assert_eq!((weapon.range, weapon.period, weapon.damage), (3.0, 4.0, 6.0));
}

#[test]
fn arrays_append_patch_and_remove_and_a_child_keeps_what_it_was_born_with() {
    let first = r#"<CUnit id="Child" parent="U"/>
        <CUnit id="U" LifeMax="5"><WeaponArray Link="A"/><WeaponArray Link="B"/>
            <Attributes index="Light" value="1"/><Attributes index="Psionic" value="1"/></CUnit>"#;
    let patch = r#"<CUnit id="U" LifeMax="6"><WeaponArray index="0" removed="1"/><WeaponArray index="1" Link="C"/>
            <WeaponArray Link="A"/><Attributes index="light" value="0"/></CUnit>"#;
    let catalog = stack(&[ARMS, first, patch]);
    let [unit, child] = ["U", "Child"].map(|name| catalog.unit_type(name).unwrap());
    assert_eq!(
        (unit.health, weapons(&unit), &unit.classes[..]),
        (Some(6.0), vec!["C", "A"], &["Psionic".to_owned()][..])
    );
    assert_eq!((child.health, weapons(&child)), (Some(5.0), vec!["A", "B"]));
}

#[test]
fn a_fault_has_its_line_and_spoils_only_the_units_that_use_it() {
    for (broken, line, message) in [
        (
            r#"<CEffectDamage id="B" Amount="ten"/>"#,
            2,
            "effect `B`: `Amount`: found `ten`; expected a number",
        ),
        (
            r#"<CWeaponLegacy id="B" Effect="Gone"/>"#,
            2,
            "weapon `B`: `Effect`: the effect `Gone` is not defined",
        ),
        (
            r#"<CWeaponLegacy id="B" Period="-2"/>"#,
            2,
            "weapon `B`: `Period`: found -2; expected a number from 0 to 3600",
        ),
        (r#"<CWeaponLegacy id="B" TargetFilters="Air"/>"#, 2, "expected `required;excluded`"),
        (
            r#"<CEffectLaunchMissile id="B" ImpactEffect="A"><Movers Link="Gone"/></CEffectLaunchMissile>"#,
            2,
            "mover `Gone` is not",
        ),
        (r#"<CUnit id="Bad" parent="Gone"/>"#, 2, "its parent `Gone` is not defined"),
        (
            "<CUnit id=\"Bad\" parent=\"Loop\"/>\n<CUnit id=\"Loop\" parent=\"Loop2\"/><CUnit id=\"Loop2\" parent=\"Loop\"/>",
            3,
            "cycle",
        ),
    ] {
        let units = r#"<CUnit default="1"/><CUnit id="Good"><WeaponArray Link="A"/></CUnit><CUnit id="Bad"><WeaponArray Link="B"/></CUnit>"#;
        let catalog = stack(&[ARMS, units, &format!("\n{broken}")]);
        let report = catalog.unit_types().unwrap();
        let [error] = &report.errors[..] else { panic!("{broken}: {:?}", report.errors) };
        assert!(
            error.message.contains(message) && (&*error.file, error.line) == ("2.xml", Some(line)),
            "{error}"
        );
        assert_eq!(Vec::from_iter(report.types.iter().map(|it| &*it.name)), ["Good"]);
        assert!(catalog.unit_type("Bad").unwrap_err().to_string().contains("`Bad` cannot be used"));
    }
}

#[test]
fn what_shipped_catalogs_get_away_with_is_only_a_warning() {
    let catalog = stack(&[r#"
        <CUnit id="Hero" parent="Unloaded"/><CUnit id="Other" parent="Unloaded"/>
        <CUnit id="Tester"><WeaponArray Link="Gone"/></CUnit>
        <CEffectDamage id="Unused" Amount="x"/>"#]);
    let report = catalog.unit_types().unwrap();
    assert_eq!(
        (report.errors.len(), report.warnings.len()),
        (0, 3),
        "{:?}",
        messages(&report.warnings)
    );
    assert_eq!(report.types[0].left_out, ["weapons and turrets that are not defined: Gone"]);
}

fn fight(catalog: &str, overrides: &[(&str, &str)]) -> enfilade::Result<Simulation> {
    let group = |(index, name): (usize, &str)| {
        let (team, x) = (index / 4, 20 * (index as i32 / 4) - 10);
        let orders = if name == "Watchtower" { "" } else { "{ attack_move.to.point = [0, 0] }" };
        format!(
            "[[units]]\nname = '{name}'\ntype = '{name}'\ncount = 3\nteam = {team}\norders = [{orders}]\n\
             place.line = {{ from = [{0}, -6, 0], to = [{0}, 6, 0] }}\n",
            x + 3 * (index as i32 % 4) * x.signum()
        )
    };
    let groups = ["Ranger", "Torch", "Bombard", "Watchtower", "Leech", "Darter", "Bloater", "tank"];
    let groups = String::from_iter(groups.into_iter().enumerate().map(group));
    let scenario = Scenario::parse(
        "fight",
        &format!("version = 1\ncatalogs = ['{catalog}']\nterrain.flat.size = 64\n{groups}"),
    )?;
    overrides
        .iter()
        .try_fold(scenario, |it, (key, value)| it.set(key, value))?
        .start(&RunSettings::new())
}

fn hash_after(simulation: &mut Simulation, ticks: u32) -> enfilade::StateHash {
    (0..ticks).for_each(|_| _ = simulation.step().unwrap());
    simulation.world().state_hash()
}

#[test]
fn converted_units_fight_the_same_and_a_save_needs_no_catalog() {
    let (folder, marsh) = (tempfile::tempdir().unwrap(), Catalog::load([MARSH]).unwrap());
    let path = folder.path().join("marsh.toml");
    std::fs::write(&path, marsh.to_toml().unwrap()).unwrap();
    assert_eq!(
        Catalog::load([&path]).unwrap().unit_types().unwrap().types,
        marsh.unit_types().unwrap().types
    );

    let overrides = [
        ("weapons.Bite.damage", "9"),
        ("unit_types.tank.armour", ""),
        ("movers.Lob.phases.0.speed", "9"),
    ];
    let [mut original, mut converted] =
        [MARSH, path.to_str().unwrap()].map(|it| fight(it, &overrides).unwrap());
    assert_eq!(hash_after(&mut original, 120), hash_after(&mut converted, 120));
    drop(folder);
    let mut resumed = Simulation::load(&converted.save().unwrap(), World::builder()).unwrap();
    let end = hash_after(&mut original, 300);
    assert_eq!(hash_after(&mut resumed, 300), end);
    assert!(original.world().stats().deaths > 5);
    for left_out in 0..overrides.len() {
        let others = [&overrides[..left_out], &overrides[left_out + 1..]].concat();
        assert_ne!(hash_after(&mut fight(MARSH, &others).unwrap(), 420), end);
    }
}

#[test]
fn an_empty_list_still_cancels_an_inherited_one_once_converted_or_saved() {
    let catalog = Catalog::load(["fixtures/units.toml"]).unwrap();
    let converted = Catalog::parse([("converted.toml", &*catalog.to_toml().unwrap())]).unwrap();
    assert_eq!(weapons(&converted.unit_type("shield-bearer").unwrap()), [""; 0]);
    assert_eq!(converted.unit_types().unwrap().types, catalog.unit_types().unwrap().types);

    let text = "version = 1\ncommands = [{ tick = 2, spawn = 'late' }]
        units = [{ name = 'late', type = 'shield-bearer', place.point = [0, 0, 0] }]";
    let mut original =
        Scenario::parse("late.toml", text).unwrap().start(&RunSettings::new()).unwrap();
    let mut resumed = Simulation::load(&original.save().unwrap(), World::builder()).unwrap();
    assert_eq!(hash_after(&mut resumed, 9), hash_after(&mut original, 9));
    let unit = resumed.world().unit(resumed.group("late").unwrap()[0]).unwrap();
    assert_eq!(unit.weapon, None);
}

#[test]
fn converting_does_not_bring_back_what_a_broken_table_has_replaced() {
    let first =
        "version = 1\nweapons = [{ name = 'gun' }]\nunit_types = [{ name = 'a' }, { name = 'b' }]";
    let patch = "version = 1\nweapons = [{ name = 'gun', rnge = 1 }]\nunit_types = [{ name = 'a', helth = 1 }]";
    let catalog = Catalog::parse([("first.toml", first), ("patch.toml", patch)]).unwrap();
    assert_eq!(catalog.to_toml().unwrap(), "version = 1\n\n[[unit_types]]\nname = \"b\"\n");
}

#[test]
fn a_replaced_type_that_another_takes_after_is_converted_under_a_new_name() {
    let first = "version = 1\nunit_types = [{ name = 'a', health = 7 }, { name = 'b', type = 'a' }, { name = 'replaced-1' }]";
    let patch = "version = 1\nunit_types = [{ name = 'a', helth = 1 }]";
    let catalog = Catalog::parse([("first.toml", first), ("patch.toml", patch)]).unwrap();
    let converted = Catalog::parse([("converted.toml", &*catalog.to_toml().unwrap())]).unwrap();
    let types = converted.unit_types().unwrap().types;
    let figures = Vec::from_iter(types.iter().map(|it| (&*it.name, it.health)));
    assert_eq!(figures, [("replaced-2", Some(7.0)), ("b", Some(7.0)), ("replaced-1", None)]);
}

#[test]
fn an_override_that_would_change_nothing_is_refused() {
    for (key, message) in [
        ("weapons.Bitee.damage", "did you mean `Bite`?"),
        ("weapons.Bite.damge", "did you mean `damage`?"),
        ("unit_types.silo.health", "a unit type that is used"),
        ("movers.Lobb.phases.0.speed", "did you mean `Lob`?"),
    ] {
        let error = fight(MARSH, &[(key, "1")]).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_scenario_s_own_tables_replace_a_catalog_s_and_never_a_built_in_type_s() {
    let own = [("weapons", "[{ name = 'Bite', damage = 77 }, { name = 'cannon', damage = 88 }]")];
    let simulation = fight(MARSH, &own).unwrap();
    let damage = |group| {
        let id = simulation
            .world()
            .weapon_status(simulation.group(group).unwrap()[0], 0)
            .unwrap()
            .weapon;
        simulation.world().weapons().find(|it| it.0 == id).unwrap().1.damage
    };
    assert_eq!((damage("Leech"), damage("tank") == 88.0), (77.0, false));
}
