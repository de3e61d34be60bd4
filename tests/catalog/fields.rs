//! What each field comes to.

use enfilade::{
    ArcAccelerations, ArcStretches, Arrival, Axes, Band, Blend, FlightRotation, LaunchRotation,
    Outro, Overlay, Phase, Polarity, ThrowFacing, Tracking, TurnType, vec3,
};

use crate::{assert_mover, entry, messages, stack};

const INSTANT: f32 = Phase::INSTANT;

fn p() -> Phase {
    Phase::new()
}

/// Checks one field, as an attribute and as a child, and gives the warnings about its value.
#[track_caller]
fn assert_field(name: &str, value: &str, expected: Phase) -> usize {
    let attribute = entry(&format!(r#"<MotionPhases {name}="{value}"/>"#));
    let child = entry(&format!(r#"<MotionPhases><{name} value="{value}"/></MotionPhases>"#));
    assert_mover(&attribute, "M", std::slice::from_ref(&expected), &[]);
    assert_mover(&child, "M", &[expected], &[]);
    let about_the_field = |message: &&&str| message.starts_with(&format!("`{name}`"));
    messages(child.warnings()).iter().filter(about_the_field).count()
}

#[test]
fn every_phase_field_is_read() {
    for (name, value, expected) in [
        ("Driver", "Guidance", Phase::guidance()),
        ("Driver", "Ballistic", Phase::ballistic()),
        ("Driver", "AdaptableParabola", Phase::parabola()),
        ("Driver", "Throw", Phase::throw()),
        ("Speed", ".5", p().speed(0.5)),
        ("SpeedRange", "3", p().speed((0.0, 3.0))),
        ("MinSpeed", "2", p().min_speed(2.0)),
        ("MaxSpeed", "0", p().max_speed(0.0)),
        ("Acceleration", "-1", p().acceleration(-1.0)),
        ("AccelerationRange", "4", p().acceleration((0.0, 4.0))),
        ("Gravity", "-3", p().gravity(-3.0)),
        ("Outro", "0", p().outro(0.0)),
        ("Outro", "2,2", p().outro(2.0)),
        ("Outro", "-2,0", p().outro(Outro::blend(-2.0, 0.0))),
        ("Outro", "1, 3, 0.5, -1", p().outro(Outro::blend((1.0, 0.5), 3.0))),
        ("Outro", "1,3,0.5,0.25", p().outro(Outro::blend((1.0, 0.5), (3.0, 0.25)))),
        ("Timeout", "1.5", p().timeout(1.5)),
        ("BlendType", "None", p().blend(Blend::Linear)),
        ("BlendType", "Logarithmic", p().blend(Blend::Logarithmic)),
        ("BlendType", "Exponential", p().blend(Blend::Exponential)),
        ("ArrivalTestType", "2D", p().arrival(Arrival::Flat)),
        ("ArrivalTestType", "3d", p().arrival(Arrival::Spatial)),
        ("ArrivalTestType", "Never", p().arrival(Arrival::Never)),
        ("Clearance", "0.75", p().clearance(0.75)),
        ("ClearanceLookahead", "4", p().clearance_lookahead(4.0)),
        ("ClearanceAcceleration", "60", p().clearance_acceleration(60.0)),
        ("ClearanceIgnoresTargetProximity", "1", p().clearance_near_target(true)),
        ("IgnoresTerrain", "0", p().ignores_terrain(false)),
        ("IgnoresClearanceChecks", "1", p().ignores_terrain(true)),
        ("YawPitchRoll", "max", p().turn_rate(INSTANT)),
        ("YawPitchRoll", "5759.6484", p().turn_rate(INSTANT)),
        ("YawPitchRoll", "5759.6", p().turn_rate(5759.6)),
        ("YawPitchRoll", "10,MAX,30", p().turn_rate(Axes::new(10.0, INSTANT, 30.0))),
        ("YawPitchRollAccel", "1,-2,3", p().turn_acceleration(Axes::new(1.0, -2.0, 3.0))),
        ("YawPitchRollAccelRange", "5", p().turn_acceleration((0.0, 5.0))),
        ("TurnType", "RevertToUp", p().turn_type(TurnType::RevertToUp)),
        ("TurnType", " OPTIMAL ", p().turn_type(TurnType::Optimal)),
        ("PowerslideAngle", "35", p().powerslide_angle(35.0)),
        ("PowerslideDecel", "8", p().powerslide_deceleration(8.0)),
        ("FlightTime", "1,0.5", p().flight_time((1.0, 0.5))),
        ("FlightTime", "0.5,-1", p().flight_time(0.5)),
        ("OutroAltitude", "0.5,0.9", p().outro_altitude(Outro::blend(0.5, 0.9))),
        ("AdaptableParabolaIsUpright", "1", p().arc_upright(true)),
        ("AdaptableParabolaClearance", "2,1", p().arc_height((2.0, 1.0))),
        ("ThrowVector", "1,-2,3", p().throw_direction(vec3(1.0, -2.0, 3.0))),
        ("ThrowForward", "0,0,1", p().throw_forward(vec3(0.0, 0.0, 1.0))),
        ("ThrowBandPitch", "12", p().throw_pitch(12.0)),
        ("ThrowRotationType", "LookAtTarget2D", p().throw_facing(ThrowFacing::LookAtTarget2d)),
        ("ActorTracking", "Actual", p().tracking(Tracking::Actual)),
        ("RotationLaunchActorType", "Supplied", p().launch_rotation(LaunchRotation::Supplied)),
        ("RotationActorType", "ZeroRoll", p().flight_rotation(FlightRotation::ZeroRoll)),
    ] {
        assert_eq!(assert_field(name, value, expected), 0, "{name}={value}");
    }
}

#[test]
fn bands_become_a_span_and_a_gap() {
    for (value, band) in [
        ("25,-360,-360,-360", Band::between(-25.0, 25.0)),
        ("10,30", Band::between(10.0, 30.0)),
        ("30,10,-360,-360", Band::between(10.0, 30.0)),
        ("-360,200,-360,80", Band::between(80.0, 200.0)),
        ("50,-40,20,-10", Band::between(-40.0, 50.0).except(-10.0, 20.0)),
        ("20,-10,50,-40", Band::between(-40.0, 50.0).except(-10.0, 20.0)),
        ("-40,50,-10,20", Band::between(-40.0, 50.0).except(-10.0, 20.0)),
        ("50,-40,-5,5", Band::between(-40.0, 50.0)),
    ] {
        assert_eq!(assert_field("ThrowBandYaw", value, p().throw_yaw(band)), 0);
    }
}

#[test]
fn marks_for_not_set_cancel_what_a_parent_set() {
    for (name, set, unset) in [
        ("Driver", "Throw", "None"),
        ("Speed", "5", "-1"),
        ("Speed", "5", ""),
        ("Gravity", "5", "-1"),
        ("FlightTime", "5", "-1,4"),
        ("FlightTime", "5", "0"),
        ("Timeout", "5", "-0.5"),
        ("Timeout", "5", "0"),
        ("ClearanceAcceleration", "5", "-1024"),
        ("YawPitchRoll", "5", "-5760,-5760,-5760"),
        ("ThrowBandYaw", "5", "-360,-360,-360,-360"),
    ] {
        let catalog = stack(&[&format!(
            r#"<CMoverMissile id="P"><MotionPhases {name}="{set}"/></CMoverMissile>
               <CMoverMissile id="M" parent="P"><MotionPhases index="0" {name}="{unset}"/></CMoverMissile>"#
        )]);
        assert_mover(&catalog, "M", &[p()], &[]);
        assert_eq!(assert_field(name, unset, p()), 0, "{name}={unset}");
    }
}

#[test]
fn values_that_cannot_be_flown_are_mended_with_a_warning() {
    for (name, value, expected) in [
        ("Clearance", "-0.5", p()),
        ("MaxSpeed", "-7", p()),
        ("ThrowVector", "0,0,0", p()),
        ("FlightTime", "2,-3", p().flight_time(2.0)),
        ("OutroAltitude", "-1.5", p().outro_altitude(-1.0)),
        ("PowerslideAngle", "400", p().powerslide_angle(360.0)),
        ("ThrowBandYaw", "500,0", p().throw_yaw(Band::between(0.0, 360.0))),
    ] {
        assert_eq!(assert_field(name, value, expected), 1, "{name}={value}");
    }
}

#[test]
fn a_vector_can_be_named_components() {
    let catalog = entry(r#"<MotionPhases><ThrowVector Z="2" x=" -1 "/></MotionPhases>"#);
    assert_mover(&catalog, "M", &[p().throw_direction(vec3(-1.0, 0.0, 2.0))], &[]);
}

#[test]
fn bases_and_ranges_are_inherited_apart() {
    let catalog = entry(
        r#"<MotionPhases Speed="4" SpeedRange="2" Acceleration="9" YawPitchRoll="90" YawPitchRollAccel="5"/>
           <MotionPhases AccelerationRange="1" YawPitchRollRange="10" YawPitchRollAccelRange="6"/>
           <MotionPhases Speed="7" Acceleration="3" YawPitchRoll="45,-5760,MAX"/>
           <MotionPhases SpeedRange="8"/>"#,
    );
    let phases = [
        p().speed((4.0, 2.0)).acceleration(9.0).turn_rate(90.0).turn_acceleration(5.0),
        p().acceleration((9.0, 1.0)).turn_rate((90.0, 10.0)).turn_acceleration((5.0, 6.0)),
        (p().speed((7.0, 2.0)).acceleration((3.0, 1.0))).turn_rate(Axes::new(
            (45.0, 10.0),
            (90.0, 10.0),
            INSTANT,
        )),
        p(),
    ];
    assert_mover(&catalog, "M", &phases, &[]);
}

#[test]
fn parabola_arrays_are_inherited_member_by_member() {
    let catalog = entry(
        r#"<MotionPhases>
               <AdaptableParabolaDistances index="Launch" value="1"/>
               <AdaptableParabolaDistances index="PreApex" value="2"/>
               <AdaptableParabolaDistances index="postapex" value="3"/>
               <AdaptableParabolaAccels index="Ascent" value="-4"/>
               <AdaptableParabolaAccels index="Descent" value="6"/>
           </MotionPhases>
           <MotionPhases>
               <AdaptableParabolaDistances index="Land" value="5"/>
               <AdaptableParabolaAccels index="2" value="7"/>
           </MotionPhases>"#,
    );
    let stretches = ArcStretches { launch: 1.0, before_apex: 2.0, after_apex: 3.0, land: 0.0 };
    let pulls = ArcAccelerations { ascent: -4.0, descent: 6.0, ..Default::default() };
    let phases = [
        p().arc_stretches(stretches).arc_accelerations(pulls),
        p().arc_stretches(ArcStretches { land: 5.0, ..stretches })
            .arc_accelerations(ArcAccelerations { apex: 7.0, ..pulls }),
    ];
    assert_mover(&catalog, "M", &phases, &[]);
}

#[test]
fn every_overlay_field_is_read() {
    let catalog = entry(
        r#"<MotionPhases><Overlays Scale="1,2"/><Overlays><Scale value="3"/></Overlays></MotionPhases>
           <MotionPhases><Overlays/><Overlays Scale="4"/></MotionPhases>
           <MotionOverlays Type="Orbit" Axis="0,1,0" Wavelength="5,1" WavelengthChangeProbability="25"
                           Polarity="Alternating" PolarityDriver="::RollingIndex"/>
           <MotionOverlays Type="Revolver" Polarity="Alternating" PolarityDriver="Salvo" Wavelength="9"
                           RevolverSpeed="1" RevolverSpeedRange="2" RevolverMaxSpeed="3"
                           RevolverMaxSpeedRange="4" RevolverAccel="5" RevolverAccelRange="6"/>"#,
    );
    let phases = [
        p().overlay_scales([(1.0, 2.0), (3.0, 0.0)]),
        p().overlay_scales([(1.0, 2.0), (4.0, 0.0)]),
    ];
    let orbit = Overlay::orbit((5.0, 1.0)).axis(vec3(0.0, 1.0, 0.0)).wavelength_change(0.25);
    let revolver = Overlay::revolver((1.0, 2.0)).max_speed((3.0, 4.0)).acceleration((5.0, 6.0));
    let overlays = [
        orbit.polarity(Polarity::AlternateAttacks),
        revolver.polarity(Polarity::AlternateMissiles),
    ];
    assert_mover(&catalog, "M", &phases, &overlays);
}

#[test]
fn an_overlay_of_no_type_goes_with_its_scales() {
    let catalog = entry(
        r#"<MotionPhases><Overlays Scale="1"/><Overlays Scale="2"/></MotionPhases>
           <MotionOverlays Type="None" Wavelength="3"/>
           <MotionOverlays Type="Wave" Wavelength="4" WavelengthChangeProbability="1"/>"#,
    );
    let wave = Overlay::wave(4.0).wavelength_change(1.0);
    assert_mover(&catalog, "M", &[p().overlay_scales([2.0])], &[wave]);
}

#[test]
fn constants_reach_later_files_and_lists() {
    let catalog = stack(&[
        r#"<const id="$Near" value="$Two"/><const id="$Two" value="2"/>"#,
        r#"<CMoverMissile id="M"><MotionPhases Speed="$Near" Outro="$Two,3"/></CMoverMissile>"#,
    ]);
    assert_mover(&catalog, "M", &[p().speed(2.0).outro(Outro::blend(2.0, 3.0))], &[]);
}
