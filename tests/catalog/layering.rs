//! Parents, patches and arrays.

use enfilade::{Axes, Catalog, Outro, Overlay, Phase, Polarity};

use crate::{FIXTURES, assert_mover, entry, messages, stack};

const THREE_PHASES: &str = r#"<CMoverMissile id="P">
    <MotionPhases Speed="1"/><MotionPhases Speed="2"/><MotionPhases Speed="3"/>
</CMoverMissile>"#;

fn speeds<const N: usize>(speeds: [f32; N]) -> [Phase; N] {
    speeds.map(|speed| Phase::new().speed(speed))
}

#[test]
fn a_later_file_patches_and_inherits() {
    let paths = ["armoury.xml", "armoury-patch.xml"].map(|name| format!("{FIXTURES}/{name}"));
    let catalog = Catalog::load(paths).unwrap();
    assert_eq!(catalog.names(), ["Seeker", "Viper", "Obús", "Flare@Left", "Needle"]);
    assert_eq!(catalog.names_in_last_file(), ["Needle", "Viper"]);
    assert_eq!((catalog.errors(), catalog.warnings()), (&[][..], &[][..]));

    let strike = Phase::new().turn_rate(Phase::INSTANT);
    let cruise = Phase::guidance()
        .acceleration(24.0)
        .max_speed(26.0)
        .turn_rate(Axes::new(240.0, 300.0, 600.0))
        .outro(Outro::blend(-2.5, -1.5))
        .overlay_scales([(0.4, 0.2)]);
    let wave = Overlay::wave((3.5, 1.0)).polarity(Polarity::Random);
    assert_mover(&catalog, "Viper", &[cruise, strike.clone()], &[wave]);
    assert_mover(&catalog, "Needle", &[strike.speed(40.0)], &[]);
}

#[test]
fn indices_count_from_before_any_removal() {
    let child = r#"<CMoverMissile id="M" parent="P">
        <MotionPhases index="0" removed="1"/>
        <MotionPhases Speed="4"/>
        <MotionPhases index="1" Speed="20"/>
        <MotionPhases index="2" removed="1"/>
        <MotionPhases index="9" removed="1"/>
    </CMoverMissile>"#;
    let catalog = stack(&[THREE_PHASES, child]);
    assert_mover(&catalog, "M", &speeds([20.0, 4.0]), &[]);
    assert_mover(&catalog, "P", &speeds([1.0, 2.0, 3.0]), &[]);
}

#[test]
fn a_skipped_index_is_an_empty_phase_and_a_warning() {
    let catalog = entry(r#"<MotionPhases index="1" Speed="2"/>"#);
    assert_mover(&catalog, "M", &[Phase::new(), Phase::new().speed(2.0)], &[]);
    assert!(messages(catalog.warnings()).iter().any(|m| m.contains("skip phase 0")));
}

#[test]
fn a_child_keeps_the_parent_that_it_copied() {
    let child = r#"<CMoverMissile id="M" parent="P"/>"#;
    let patch = r#"<CMoverMissile id="P"><MotionPhases index="0" Speed="9"/></CMoverMissile>
                   <CMoverMissile id="N" parent="P"/>"#;
    let catalog = stack(&[THREE_PHASES, child, patch]);
    assert_mover(&catalog, "M", &speeds([1.0, 2.0, 3.0]), &[]);
    assert_mover(&catalog, "N", &speeds([9.0, 2.0, 3.0]), &[]);
}

#[test]
fn a_long_chain_of_parents_can_be_defined_backward() {
    let children = (0..20_000).map(|n| format!(r#"<CMoverMissile id="{n}" parent="{}"/>"#, n + 1));
    let root = r#"<CMoverMissile id="20000"><MotionPhases Speed="5"/></CMoverMissile>"#;
    let catalog = stack(&[&(children.collect::<String>() + root)]);
    assert_mover(&catalog, "0", &speeds([5.0]), &[]);
    assert_eq!(catalog.names()[..2], ["0", "1"]);
}

#[test]
fn a_patch_may_repeat_its_parent_and_starts_over_with_a_new_one() {
    let first = r#"<CMoverMissile id="Q"><MotionPhases Speed="7"/></CMoverMissile>
        <CMoverMissile id="M" parent="P"><MotionPhases index="0" Speed="10"/></CMoverMissile>"#;
    let patch = |parent| {
        let patch = format!(
            r#"<CMoverMissile id="M" parent="{parent}"><MotionPhases Speed="8"/></CMoverMissile>"#
        );
        stack(&[THREE_PHASES, first, &patch])
    };
    assert_mover(&patch("P"), "M", &speeds([10.0, 2.0, 3.0, 8.0]), &[]);
    assert_mover(&patch("Q"), "M", &speeds([7.0, 8.0]), &[]);
    assert!(messages(patch("Q").warnings()).iter().any(|m| m.contains("new parent")));
}

#[test]
fn class_defaults_start_every_entry_with_no_parent() {
    let catalog = stack(&[
        r#"<CMoverMissile default="1"><MotionPhases Speed="6"/></CMoverMissile>"#,
        r#"<CMoverMissile id="M"><MotionPhases index="0" MaxSpeed="8"/></CMoverMissile>"#,
    ]);
    assert_eq!(catalog.names(), ["M"]);
    assert_mover(&catalog, "M", &[Phase::new().speed(6.0).max_speed(8.0)], &[]);
}

fn missile_default(max_speed: f32) -> [Phase; 2] {
    let cruise = Phase::guidance().acceleration(3200.0).max_speed(max_speed).turn_rate(719.2968);
    [cruise.clearance_acceleration(75.0).outro(-1.0), Phase::new().turn_rate(Phase::INSTANT)]
}

#[test]
fn missile_default_is_built_in_but_not_defined_by_a_file() {
    let catalog = stack(&[r#"<CMoverMissile id="M" parent="MissileDefault"/>"#]);
    assert_mover(&catalog, "M", &missile_default(18.75), &[]);
    assert_mover(&catalog, "MissileDefault", &missile_default(18.75), &[]);
    assert_eq!(catalog.names(), ["M"]);
    assert_eq!(catalog.warnings(), []);
}

#[test]
fn a_file_can_replace_or_patch_missile_default() {
    let with = |phase| {
        stack(&[&format!(
            r#"<CMoverMissile id="M" parent="MissileDefault"/>
               <CMoverMissile id="MissileDefault"><MotionPhases {phase}/></CMoverMissile>"#
        )])
    };
    assert_mover(&with(r#"Speed="2""#), "M", &speeds([2.0]), &[]);
    assert_mover(&with(r#"index="0" MaxSpeed="30""#), "M", &missile_default(30.0), &[]);
}

#[test]
fn a_mover_file_replaces_a_mover_whole() {
    let xml = format!("<Catalog>{THREE_PHASES}</Catalog>");
    let toml = "version = 1\nmovers = [{ name = 'P', phases = [{ speed = 9 }] }]";
    let catalog = Catalog::parse([("first", xml.as_str()), ("second", toml)]).unwrap();
    assert_mover(&catalog, "P", &speeds([9.0]), &[]);
    assert_eq!(catalog.names(), ["P"]);
}
