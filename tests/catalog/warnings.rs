//! What loads, but deserves a word to the designer.

use crate::{entry, messages, stack};

/// The warnings of a mover, given each phase's attributes.
fn warnings(phases: &[&str]) -> Vec<String> {
    let catalog = entry(&phases.iter().map(|p| format!("<MotionPhases {p}/>")).collect::<String>());
    assert_eq!(catalog.errors(), []);
    catalog.warnings().iter().map(|warning| warning.message.clone()).collect()
}

#[test]
fn each_oddity_gets_its_warning() {
    let cases: &[(&[&str], &[&str])] = &[
        (&["Speed='9' MaxSpeed='5'"], &["phase 0: its speed of 9 is above its max speed of 5"]),
        (&["MinSpeed='9' MaxSpeed='5' Outro='1'", ""], &["phase 0: its min speed of 9 is above"]),
        (&["Driver='Ballistic' Speed='4' FlightTime='1'"], &["both a speed and a flight time"]),
        (&["Driver='Ballistic' MinSpeed='2' MaxSpeed='6'"], &["falls back on a speed of 6"]),
        (&["Driver='Ballistic' Speed='3'", "MaxSpeed='6'"], &["falls back on a speed of 3"]),
        (&["Speed='4'", ""], &["phase 0: it cannot end", "phase 1: it cannot be reached"]),
        (&["Outro='2'", "Speed='4'"], &["never moves", "stands still", "cannot be reached"]),
        (&["Speed='4' ArrivalTestType='Never'"], &["never tests for arrival"]),
        (&["Speed='20' YawPitchRoll='90'"], &["can orbit its target"]),
        (&["Acceleration='5' YawPitchRoll='900'"], &["its turning circle has no bound"]),
        (&["Speed='20' YawPitchRoll='0'"], &["cannot steer"]),
        (&["MaxSpeed='5'"], &["it never moves"]),
        (&[], &["it never moves"]),
        (&["Speed='4' Outro='2,-1'", ""], &["mixed signs"]),
        (&["Speed='4' PowerslideAngle='30'"], &["no deceleration"]),
        (
            &[
                "Driver='Throw' Speed='4' ThrowVector='0,0,1' ThrowRotationType='LookAtTarget' Outro='1'",
                "Driver='Guidance'",
            ],
            &["phase 1: it has no speed"],
        ),
    ];
    for (phases, expected) in cases {
        let found = warnings(phases);
        let all_there = found.iter().zip(*expected).all(|(found, part)| found.contains(part));
        assert!(all_there && found.len() == expected.len(), "{phases:?}: {found:?}");
    }
}

#[test]
fn ordinary_movers_get_none() {
    let cases: &[&[&str]] = &[
        &["Acceleration='50' Outro='-1'"],
        &["Speed='20' YawPitchRoll='90' Outro='-1'", "YawPitchRoll='MAX'"],
        &["Speed='20' YawPitchRoll='90' YawPitchRollAccel='400'"],
        &["Speed='900' YawPitchRoll='5600'"],
        &["Driver='Ballistic' Speed='30' MaxSpeed='5'", "Driver='Guidance'"],
        &["MaxSpeed='0' Timeout='1'", "Speed='5' MaxSpeed='5'"],
        &["Outro='0,2'", "Speed='5'"],
        &["Driver='Throw' Speed='4' ThrowVector='0,0,1' Outro='1'", "Driver='Guidance'"],
        &["Driver='Throw' Gravity='9'"],
        &["Speed='4' PowerslideAngle='30' PowerslideDecel='6'"],
    ];
    for phases in cases {
        assert_eq!(warnings(phases), [""; 0], "{phases:?}");
    }
}

#[test]
fn an_overlay_needs_a_wavelength_and_a_scale() {
    let catalog = entry(
        r#"<MotionPhases Speed="5"><Overlays Scale="1"/><Overlays Scale="0"/></MotionPhases>
           <MotionOverlays Type="Wave"/>
           <MotionOverlays Type="Revolver" RevolverSpeed="90"/>"#,
    );
    let found: Vec<_> = catalog.warnings().iter().map(|w| (w.line, w.message.as_str())).collect();
    assert_eq!(
        found,
        [
            (Some(2), "overlay 0: it has no wavelength, so it does nothing"),
            (Some(3), "overlay 1: it has no scale in any phase, so it does nothing"),
        ]
    );
}

#[test]
fn a_warning_is_at_the_phase_or_else_at_the_entry_that_inherits_it() {
    let catalog = stack(&[
        "<CMoverMissile id='P'>\n<MotionPhases Speed='9' MaxSpeed='5'/></CMoverMissile>",
        "\n\n<CMoverMissile id='M' parent='P'/>",
    ]);
    let places: Vec<_> =
        catalog.warnings().iter().map(|w| (w.file.as_str(), w.line, w.mover.as_deref())).collect();
    assert_eq!(places, [("0.xml", Some(2), Some("P")), ("1.xml", Some(3), Some("M"))]);
}

#[test]
fn unknown_fields_are_ignored_aloud() {
    let catalog = entry(
        r#"<HeightMap value="Air"/><Flags index="RestoreHeight" value="1"/>
           <Speed value="3"/>
           <MotionPhases Speed="5" MaxSped="4" Zzz="1"><Timeout valu="2"/></MotionPhases>"#,
    );
    let ignored = "is unknown or not simulated, so it is ignored";
    assert_eq!(
        messages(catalog.warnings()),
        [
            "`Speed` is ignored outside `MotionPhases`".into(),
            format!("`MaxSped` {ignored}; did you mean `MaxSpeed`?"),
            format!("`Zzz` {ignored}"),
            format!("`valu` {ignored}; did you mean `value`?"),
        ]
    );
}

#[test]
fn an_id_used_twice_in_a_file_is_one_mover() {
    let entry = "<CMoverMissile id='M' parent='MissileDefault'/>";
    let catalog = stack(&[&entry.repeat(2)]);
    assert_eq!(catalog.names_in_last_file(), ["M"]);
    assert!(messages(catalog.warnings())[0].contains("already has an entry with this id"));
}
