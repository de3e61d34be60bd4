//! The fields of `<MotionPhases>`.

use super::value::{Parsed, Rule, UNSET, Value, rules};
use crate::model::{
    Arrival, Band, Blend, Driver, FlightRotation, LaunchRotation, Outro, Phase, ThrowFacing,
    Tracking, TurnType, Varied,
};

const UNSET_ANGLE: f32 = -360.0;
const UNSET_CLEARANCE_ACCELERATION: f32 = -1024.0;
const UNSET_TURN_RATE: f32 = -5760.0;

/// A phase as catalogs layer it.
#[derive(Clone, Default)]
pub(super) struct PhaseFields {
    /// The fields that are inherited just as a [`Phase`] inherits them.
    pub plain: Phase,
    pub speed: Option<f32>,
    pub pieces: Pieces,
}

/// The fields that a catalog inherits one by one, and a [`Phase`] holds several to a value.
#[derive(Clone, Default)]
pub(super) struct Pieces {
    pub speed_range: Option<f32>,
    pub acceleration: Option<f32>,
    pub acceleration_range: Option<f32>,
    pub turn_rate: Option<PerAxis>,
    pub turn_rate_range: Option<PerAxis>,
    pub turn_acceleration: Option<PerAxis>,
    pub turn_acceleration_range: Option<PerAxis>,
    pub distances: [Option<f32>; 4],
    pub accelerations: [Option<f32>; 5],
}

pub(super) type PerAxis = [Option<f32>; 3];

pub(super) const RULES: &[Rule<PhaseFields>] = rules! {
    "Driver" => plain.driver = |value| value.choice(DRIVERS).map(Option::flatten),
    "Speed" => speed = Value::amount,
    "SpeedRange" => pieces.speed_range = Value::amount,
    "MinSpeed" => plain.min_speed = Value::amount,
    "MaxSpeed" => plain.max_speed = Value::amount,
    "Acceleration" => pieces.acceleration = Value::number,
    "AccelerationRange" => pieces.acceleration_range = Value::amount,
    "Gravity" => plain.gravity = |value| Ok(value.number()?.filter(|&pull| pull != UNSET)),
    "Outro" => plain.outro = |value| outro(value, f32::INFINITY),
    "Timeout" => plain.timeout = |value| Ok(value.number()?.filter(|&seconds| seconds > 0.0)),
    "BlendType" => plain.blend = |value| value.choice(BLENDS),
    "ArrivalTestType" => plain.arrival = |value| value.choice(ARRIVALS),

    "Clearance" => plain.clearance = Value::amount,
    "ClearanceLookahead" => plain.clearance_lookahead = Value::amount,
    "ClearanceAcceleration" => plain.clearance_acceleration =
        |value| value.amount_unless(UNSET_CLEARANCE_ACCELERATION),
    "ClearanceIgnoresTargetProximity" => plain.clearance_near_target = Value::flag,
    "IgnoresTerrain" => plain.ignores_terrain = Value::flag,
    "IgnoresClearanceChecks" => plain.ignores_terrain = Value::flag,

    "YawPitchRoll" => pieces.turn_rate = axis_amounts,
    "YawPitchRollRange" => pieces.turn_rate_range = axis_amounts,
    "YawPitchRollAccel" => pieces.turn_acceleration = axis_numbers,
    "YawPitchRollAccelRange" => pieces.turn_acceleration_range = axis_amounts,
    "TurnType" => plain.turn_type = |value| value.choice(TURN_TYPES),
    "PowerslideAngle" => plain.powerslide_angle =
        |value| Ok(value.amount_unless(UNSET_ANGLE)?.map(|angle| value.within(angle, 360.0))),
    "PowerslideDecel" => plain.powerslide_deceleration = Value::amount,

    "FlightTime" => plain.flight_time =
        |value| Ok(value.varied_amount()?.filter(|&time| time != Varied::default())),
    "OutroAltitude" => plain.outro_altitude = |value| outro(value, 1.0),

    "AdaptableParabolaIsUpright" => plain.arc_upright = Value::flag,
    "AdaptableParabolaClearance" => plain.arc_height = Value::varied_amount,
    "AdaptableParabolaDistances" => pieces.distances[DISTANCES] = Value::amount,
    "AdaptableParabolaAccels" => pieces.accelerations[ACCELERATIONS] = Value::number,

    "ThrowVector" => plain.throw_direction = Value::direction,
    "ThrowForward" => plain.throw_forward = Value::direction,
    "ThrowBandYaw" => plain.throw_yaw = band,
    "ThrowBandPitch" => plain.throw_pitch = band,
    "ThrowRotationType" => plain.throw_facing = |value| value.choice(THROW_FACINGS),

    "ActorTracking" => plain.tracking = |value| value.choice(TRACKINGS),
    "RotationLaunchActorType" => plain.launch_rotation = |value| value.choice(LAUNCH_ROTATIONS),
    "RotationActorType" => plain.flight_rotation = |value| value.choice(FLIGHT_ROTATIONS),
};

const DISTANCES: [&str; 4] = ["Launch", "PreApex", "PostApex", "Land"];
const ACCELERATIONS: [&str; 5] = ["Launch", "Ascent", "Apex", "Descent", "Land"];

const DRIVERS: &[(&str, Option<Driver>)] = &[
    ("None", None),
    ("Guidance", Some(Driver::Guidance)),
    ("Ballistic", Some(Driver::Ballistic)),
    ("AdaptableParabola", Some(Driver::Parabola)),
    ("Throw", Some(Driver::Throw)),
];
const BLENDS: &[(&str, Blend)] = &[
    ("None", Blend::Linear),
    ("Linear", Blend::Linear),
    ("Logarithmic", Blend::Logarithmic),
    ("Exponential", Blend::Exponential),
];
const ARRIVALS: &[(&str, Arrival)] = &[
    ("Adaptive", Arrival::Adaptive),
    ("2D", Arrival::Flat),
    ("3D", Arrival::Spatial),
    ("Never", Arrival::Never),
];
const TURN_TYPES: &[(&str, TurnType)] = &[
    ("Default", TurnType::Default),
    ("RevertToUp", TurnType::RevertToUp),
    ("Optimal", TurnType::Optimal),
];
const THROW_FACINGS: &[(&str, ThrowFacing)] = &[
    ("None", ThrowFacing::None),
    ("LauncherForward", ThrowFacing::LauncherForward),
    ("LookAtTarget", ThrowFacing::LookAtTarget),
    ("LookAtTarget2D", ThrowFacing::LookAtTarget2d),
    ("ThrowForward", ThrowFacing::ThrowForward),
    ("Vectored", ThrowFacing::Vectored),
];
const TRACKINGS: &[(&str, Tracking)] = &[
    ("Hookless", Tracking::Hookless),
    ("NoHook", Tracking::Hookless),
    ("Linear", Tracking::Linear),
    ("Actual", Tracking::Actual),
];
const LAUNCH_ROTATIONS: &[(&str, LaunchRotation)] = &[
    ("None", LaunchRotation::None),
    ("LaunchToTarget", LaunchRotation::LaunchToTarget),
    ("LaunchToTarget2D", LaunchRotation::LaunchToTarget2d),
    ("Supplied", LaunchRotation::Supplied),
];
const FLIGHT_ROTATIONS: &[(&str, FlightRotation)] = &[
    ("None", FlightRotation::None),
    ("Docking", FlightRotation::Docking),
    ("LookAtTarget", FlightRotation::LookAtTarget),
    ("LookAtTarget2D", FlightRotation::LookAtTarget2d),
    ("Upright", FlightRotation::Upright),
    ("ZeroRoll", FlightRotation::ZeroRoll),
];

fn axis_numbers(value: &mut Value<'_, '_, '_>) -> Parsed<PerAxis> {
    let axes = value.axes()?.map(|axis| axis.filter(|&number| number != UNSET_TURN_RATE));
    Ok(Some(axes).filter(|axes| *axes != [None; 3]))
}

fn axis_amounts(value: &mut Value<'_, '_, '_>) -> Parsed<PerAxis> {
    let axes = value.axes()?.map(|axis| value.not_negative(axis, UNSET_TURN_RATE));
    Ok(Some(axes).filter(|axes| *axes != [None; 3]))
}

fn outro(value: &mut Value<'_, '_, '_>, limit: f32) -> Parsed<Outro> {
    let [blend_at, stop_at, blend_range, stop_range] =
        value.numbers(&["BlendAt", "StopAt", "BlendAtRange", "StopAtRange"])?;
    let Some(blend_at) = blend_at.or(stop_at) else { return Ok(None) };
    let mut mark = |base, range| {
        Varied::new(value.within(base, limit), value.not_negative(range, UNSET).unwrap_or(0.0))
    };
    let blend_at = mark(blend_at, blend_range);
    let stop_at = stop_at.map(|stop_at| mark(stop_at, stop_range));
    // Two equal marks are one, and vary as one.
    Ok(Some(Outro { blend_at, stop_at: stop_at.filter(|&stop_at| stop_at != blend_at) }))
}

fn band(value: &mut Value<'_, '_, '_>) -> Parsed<Band> {
    let angles = value.numbers(&["PositiveMax", "NegativeMax", "PositiveMin", "NegativeMin"])?;
    let angles = angles.into_iter().flatten().filter(|&angle| angle != UNSET_ANGLE);
    let mut angles: Vec<f32> = angles.map(|angle| value.within(angle, 360.0)).collect();
    let gap = match angles[..] {
        [] => return Ok(None),
        [either_way] => return Ok(Some(either_way.into())),
        [positive_max, negative_max, positive_min, negative_min] => gap_between(
            Band::between(positive_min, positive_max).span,
            Band::between(negative_max, negative_min).span,
        ),
        _ => None,
    };
    angles.sort_by(f32::total_cmp);
    Ok(Some(Band { span: [angles[0], angles[angles.len() - 1]], gap }))
}

fn gap_between(one: [f32; 2], other: [f32; 2]) -> Option<[f32; 2]> {
    [[one[1], other[0]], [other[1], one[0]]].into_iter().find(|[from, to]| from < to)
}
