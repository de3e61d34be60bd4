//! The project's own TOML for movers, and the other serde forms that share its definition.

use enfilade::{
    ArcAccelerations, ArcStretches, Arrival, Axes, Band, Blend, Catalog, Diagnostic, Error,
    FlightRotation, LaunchRotation, Mover, Movers, Outro, Overlay, Phase, Polarity, ThrowFacing,
    Tracking, TurnType, load_movers, vec3,
};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/catalogs");
const MANUAL: &str = include_str!("../docs/mover-files.md");

fn parse(text: &str) -> Catalog {
    Catalog::parse([("movers.toml", text)]).unwrap()
}

/// A file with the mover `M`, whose first phase's keys start on line 5.
fn with_phase(keys: &str) -> Catalog {
    parse(&format!("version = 1\n[[movers]]\nname = 'M'\n[[movers.phases]]\n{keys}"))
}

fn one_phase(phase: Phase) -> Movers {
    [Mover::builder("M").phase(phase).build().unwrap()].into()
}

fn refused(text: &str) -> Diagnostic {
    match Catalog::parse([("movers.toml", text)]) {
        Err(Error::File { mut diagnostics, .. }) => diagnostics.remove(0),
        other => panic!("expected a refusal, got {other:?}"),
    }
}

/// Movers that between them set every field, in every form.
fn everything() -> Movers {
    let guided = Phase::guidance()
        .speed((0.1, 1.0 / 3.0))
        .min_speed(7.038_531e-26)
        .max_speed(1.0e6)
        .acceleration(-0.0)
        .turn_rate(Axes::new(Phase::INSTANT, (90.0, 5.0), (Phase::INSTANT, 1.0)))
        .turn_acceleration((10.0, 2.0))
        .turn_type(TurnType::RevertToUp)
        .powerslide_angle(30.0)
        .powerslide_deceleration(4.0)
        .outro(Outro::blend((1.0, 0.5), 3.0))
        .blend(Blend::Exponential)
        .timeout(2.5)
        .arrival(Arrival::Spatial)
        .overlay_scales([(0.5, 0.0), (1.0, 2.0)]);
    let lobbed = Phase::ballistic()
        .flight_time(1.5)
        .gravity(-2.0)
        .reaim(true)
        .outro(Outro::at((-1.0, 0.5)))
        .outro_altitude(-0.5)
        .ignores_terrain(false)
        .clearance(0.25)
        .clearance_lookahead(2.0)
        .clearance_acceleration(40.0)
        .clearance_near_target(true);
    let leaping = Phase::parabola()
        .arc_height(3.0)
        .arc_stretches(ArcStretches { launch: 1.0, before_apex: 2.0, after_apex: 3.0, land: 4.0 })
        .arc_accelerations(ArcAccelerations { apex: -5.0, ..Default::default() })
        .arc_upright(true)
        .tracking(Tracking::Linear)
        .launch_rotation(LaunchRotation::LaunchToTarget2d)
        .flight_rotation(FlightRotation::LookAtTarget2d);
    let thrown = Phase::throw()
        .throw_direction(vec3(0.1, -1.0, 0.0))
        .throw_yaw(15.0)
        .throw_pitch(Band::between(-5.0, 60.0).except(0.0, 10.0))
        .throw_facing(ThrowFacing::Vectored)
        .throw_forward(vec3(0.0, 0.0, 1.0));
    let wave = Overlay::wave((4.0, 1.0)).wavelength_change(0.3).axis(vec3(0.0, 0.0, 1.0));
    let revolver = Overlay::revolver(90.0).max_speed(400.0).acceleration((50.0, 10.0));
    let full = Mover::builder("Zeta \"ñ\"\n\\ [x]")
        .phase(guided)
        .phase(lobbed)
        .phase(leaping)
        .phase(thrown)
        .phase(Phase::new())
        .overlay(wave)
        .overlay(revolver.polarity(Polarity::AlternateAttacks));
    [full, Mover::builder("Alpha").phase(Phase::new())].map(|mover| mover.build().unwrap()).into()
}

#[test]
fn the_fixture_says_what_its_catalog_does() {
    let toml = load_movers([format!("{FIXTURES}/armoury.toml")]).unwrap();
    let xml = load_movers([format!("{FIXTURES}/armoury.xml")]).unwrap();
    assert_eq!(toml.len(), 4);
    assert_eq!(toml.iter().collect::<Vec<_>>(), xml.iter().take(4).collect::<Vec<_>>());
}

#[test]
fn written_movers_read_back_the_same() {
    for movers in [everything(), Movers::new()] {
        let catalog = parse(&movers.to_toml());
        assert_eq!(catalog.errors(), []);
        assert_eq!(catalog.movers(), &movers);
        assert_eq!(catalog.movers().to_toml(), movers.to_toml());
    }
}

#[test]
fn the_writer_uses_the_shortest_form() {
    let phase = Phase::throw().speed((0.1, 4.0)).outro(-1.0).turn_rate(Phase::INSTANT);
    assert_eq!(
        one_phase(phase.throw_yaw(20.0)).to_toml(),
        r#"version = 1

[[movers]]
name = "M"

[[movers.phases]]
driver = "throw"
speed = { base = 0.1, range = 4 }
outro = -1
turn_rate = "instant"
throw_yaw = 20
"#
    );
}

#[test]
fn a_value_can_be_written_in_several_ways() {
    for (keys, expected) in [
        ("speed = 1_0", Phase::new().speed(10.0)),
        ("speed = { base = 1e1 }", Phase::new().speed(10.0)),
        ("speed.base = 10\nspeed.range = 4.0", Phase::new().speed((10.0, 4.0))),
        ("turn_rate = 'MAX'", Phase::new().turn_rate(Phase::INSTANT)),
        ("turn_rate = { base = 90, range = 5 }", Phase::new().turn_rate((90.0, 5.0))),
        ("driver = ' THROW '", Phase::throw()),
        ("turn_type = 'RevertToUp'", Phase::new().turn_type(TurnType::RevertToUp)),
        ("throw_yaw.between = [9, -3]", Phase::new().throw_yaw(Band::between(-3.0, 9.0))),
    ] {
        assert_eq!(with_phase(keys).movers(), &one_phase(expected), "{keys}");
    }
}

#[test]
fn an_error_names_the_line_the_key_and_what_was_expected() {
    for (keys, line, expected) in [
        ("speed = 1\nmax_sped = 2", 6, "unknown key `max_sped`; did you mean `max_speed`?"),
        ("speed = { base = 1, rang = 2 }", 5, "did you mean `range`?"),
        ("driver = 'balistic'", 5, "did you mean `ballistic`?"),
        ("driver = 3", 5, "`driver`: found `3`; expected one of `guidance`"),
        (
            "speed = '10,5'",
            5,
            "`speed`: found the text `10,5`; expected a number or { base, range }",
        ),
        ("gravity = true", 5, "`gravity`: found true; expected a number"),
        ("speed = { range = 2 }", 5, "`speed`: `base` is missing"),
        ("turn_rate = { yaw = 1 }", 5, "expected all of `yaw`, `pitch` and `roll`"),
        ("throw_direction = [1, 2]", 5, "`throw_direction`: found a list of 2"),
        ("throw_direction = [1, 2, 3, 4]", 5, "`throw_direction`: found a list of 4"),
        ("arc_stretches = [1, 2, 3, 4]", 5, "expected a table"),
        ("\n\ntimeout = nan", 7, "phase 0: `timeout` is NaN"),
        ("[[movers.phases]]\nspeed = -1", 6, "phase 1: `speed` is -1; expected a number from 0"),
        ("[[movers.overlays]]\nwavelength = 2", 5, "`kind` is missing"),
        ("[[movers.overlays]]\nkind = 'wave'\naxis = [0, 0, 0]", 7, "overlay 0: `axis` is zero"),
        ("[[movers]]\nname = 'M'", 6, "already has a mover of this name"),
    ] {
        let catalog = with_phase(keys);
        let [error] = catalog.errors() else { panic!("{keys}: {:?}", catalog.errors()) };
        assert!(error.line == Some(line) && error.message.contains(expected), "{keys}: {error}");
        assert_eq!(error.mover.as_deref(), Some("M"));
        assert!(matches!(catalog.movers().id("M"), Err(Error::InvalidMover { .. })));
    }
}

#[test]
fn a_broken_mover_spares_the_others() {
    let catalog = with_phase("sped = 1\n[[movers]]\nname = 'N'\nphases = [{ speed = 1 }]");
    assert_eq!(catalog.names(), ["M", "N"]);
    assert!(catalog.movers().id("N").is_ok());
}

#[test]
fn a_file_that_is_no_mover_file_is_refused() {
    for (text, line, expected) in [
        ("", 1, "start the file with `version = 1`"),
        ("\nversion = 2\nnovelty = 1", 2, "this release reads version 1"),
        ("version = 1\n[[mover]]", 2, "did you mean `movers`?"),
        ("version = 1\n[movers]", 2, "start each with `[[movers]]`"),
        ("version = 1\n[[movers]]\nspeed = 10,5", 3, "decimals take a point"),
        ("version =\u{A0}1", 1, "no-break space"),
        ("version = 1\nname = \u{201C}M\u{201D}", 2, "quotes must be straight"),
        ("```toml\nversion = 1\n```", 1, "Markdown code fence"),
        (&format!("version = 1\na = {}", "[".repeat(100_000)), 2, "limit of 16 levels"),
    ] {
        let error = refused(text);
        assert!(error.line == Some(line) && error.message.contains(expected), "{error}");
    }
    assert!(refused(&"#\n".repeat(2_000_001)).message.contains("limit of 4000000 TOML tokens"));
}

#[test]
fn warnings_point_at_the_phase_or_overlay() {
    let catalog = with_phase(
        "speed = 20\nturn_rate = 90\noverlay_scales = [1, 1]\n\
         [[movers.overlays]]\nkind = 'wave'\nwavelength = 2\nspeed = 5",
    );
    let expected = [(4, "a scale to overlay 1"), (4, "can orbit"), (8, "only a revolver")];
    assert_eq!(catalog.warnings().len(), expected.len());
    for (warning, (line, part)) in catalog.warnings().iter().zip(expected) {
        assert!(warning.line == Some(line) && warning.message.contains(part), "{warning}");
    }
}

#[test]
fn a_binary_form_keeps_movers_and_checks_them() {
    let bytes = postcard::to_allocvec(&everything()).unwrap();
    assert_eq!(postcard::from_bytes::<Movers>(&bytes).unwrap(), everything());

    let backward = ("M", vec![Phase::new().speed(-1.0)], Vec::<Overlay>::new());
    assert!(postcard::from_bytes::<Mover>(&postcard::to_allocvec(&backward).unwrap()).is_err());
}

#[test]
fn the_schema_the_writer_and_the_manual_have_the_same_keys() {
    let schema: serde_json::Value =
        serde_json::from_str(enfilade::Scenario::json_schema()).unwrap();
    let written = everything().to_toml();
    for (part, count) in [("Phase", 36), ("Overlay", 8)] {
        let keys = schema.pointer(&format!("/definitions/{part}/properties")).unwrap();
        let keys = keys.as_object().unwrap().keys();
        assert_eq!(keys.len(), count);
        for key in keys {
            assert!(written.contains(&format!("\n{key} = ")), "{key} is not written");
            assert!(MANUAL.contains(&format!("| `{key}` |")), "{key} is not in the manual");
        }
    }
}

#[test]
fn the_manuals_example_is_clean() {
    let example = MANUAL.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let catalog = parse(example);
    assert_eq!(catalog.names(), ["Hornet"]);
    assert_eq!((catalog.errors(), catalog.warnings()), (&[][..], &[][..]));
}
