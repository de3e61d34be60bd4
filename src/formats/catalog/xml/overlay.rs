//! The fields of `<MotionOverlays>`, and the overlay that they come to.

use glam::Vec3;

use super::value::{Parsed, Rule, Value, rules};
use crate::formats::text::same_word;
use crate::model::mover::OverlayKind;
use crate::model::{Overlay, Polarity, Varied};

/// An overlay as catalogs layer it.
#[derive(Clone, Default)]
pub(super) struct OverlayFields {
    kind: Option<OverlayKind>,
    axis: Option<Vec3>,
    polarity: Option<Polarity>,
    alternates_by_attack: Option<bool>,
    wavelength: Option<Varied>,
    wavelength_change: Option<f32>,
    speed: Option<f32>,
    speed_range: Option<f32>,
    max_speed: Option<f32>,
    max_speed_range: Option<f32>,
    acceleration: Option<f32>,
    acceleration_range: Option<f32>,
}

pub(super) const RULES: &[Rule<OverlayFields>] = rules! {
    "Type" => kind = |value| value.choice(KINDS).map(Option::flatten),
    "Axis" => axis = Value::direction,
    "Polarity" => polarity = |value| value.choice(POLARITIES),
    "PolarityDriver" => alternates_by_attack =
        |value| Ok(value.text()?.map(|driver| same_word(driver, "::RollingIndex"))),
    "Wavelength" => wavelength = Value::varied_amount,
    "WavelengthChangeProbability" => wavelength_change = probability,
    "RevolverSpeed" => speed = Value::number,
    "RevolverSpeedRange" => speed_range = Value::amount,
    "RevolverMaxSpeed" => max_speed = Value::amount,
    "RevolverMaxSpeedRange" => max_speed_range = Value::amount,
    "RevolverAccel" => acceleration = Value::amount,
    "RevolverAccelRange" => acceleration_range = Value::amount,
};

/// The one field of a phase's `<Overlays>`.
pub(super) const SCALE_RULES: &[Rule<Option<Varied>>] =
    &[("Scale", |scale, value| value.store(scale, Value::varied))];

const KINDS: &[(&str, Option<OverlayKind>)] = &[
    ("None", None),
    ("Wave", Some(OverlayKind::Wave)),
    ("Orbit", Some(OverlayKind::Orbit)),
    ("Revolver", Some(OverlayKind::Revolver)),
];
const POLARITIES: &[(&str, Polarity)] = &[
    ("None", Polarity::Positive),
    ("Positive", Polarity::Positive),
    ("Negative", Polarity::Negative),
    ("Random", Polarity::Random),
    ("Alternating", Polarity::AlternateMissiles),
];

fn probability(value: &mut Value<'_, '_, '_>) -> Parsed<f32> {
    let chance = value.amount()?;
    let fraction = |chance| if chance > 1.0 { value.within(chance, 100.0) / 100.0 } else { chance };
    Ok(chance.map(fraction))
}

impl OverlayFields {
    /// The overlay, with only the fields that its type uses, unless it has no type.
    pub(super) fn to_overlay(&self) -> Option<Overlay> {
        let polarity = match (self.polarity, self.alternates_by_attack) {
            (Some(Polarity::AlternateMissiles), Some(true)) => Some(Polarity::AlternateAttacks),
            (polarity, _) => polarity,
        };
        let common = Overlay { axis: self.axis, polarity, ..Overlay::new(self.kind?) };
        Some(match common.kind {
            OverlayKind::Wave | OverlayKind::Orbit => Overlay {
                wavelength: self.wavelength,
                wavelength_change: self.wavelength_change,
                ..common
            },
            OverlayKind::Revolver => Overlay {
                speed: paired(self.speed, self.speed_range),
                max_speed: paired(self.max_speed, self.max_speed_range),
                acceleration: paired(self.acceleration, self.acceleration_range),
                ..common
            },
        })
    }
}

fn paired(base: Option<f32>, range: Option<f32>) -> Option<Varied> {
    base.or(range).map(|_| Varied::new(base.unwrap_or(0.0), range.unwrap_or(0.0)))
}
