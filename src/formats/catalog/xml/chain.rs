//! Inheritance from phase to phase, where a catalog's differs from a [`Phase`]'s.

use super::phase::{PerAxis, PhaseFields, Pieces};
use crate::model::limits::OVERLAYS;
use crate::model::{ArcAccelerations, ArcStretches, Axes, Phase, Varied};

/// The editor saves `MAX` as 5759.6484, so that turn rate and any greater one is instant.
const LEAST_INSTANT: f32 = 5_759.648_4;

/// A phase's scale for each overlay that is kept.
pub(super) type Scales = [Option<Varied>; OVERLAYS];

/// Turns each phase's fields into a [`Phase`], in order.
///
/// Where a phase sets only a piece of a value, the rest is filled in from the phases before it.
/// Where it sets none, the value is left for the [`Phase`] to inherit.
#[derive(Default)]
pub(super) struct PhaseChain {
    so_far: Pieces,
    scales: Scales,
    started: bool,
}

impl PhaseChain {
    pub(super) fn next(&mut self, fields: &PhaseFields, scales: Scales) -> Phase {
        let (own, all) = (&fields.pieces, &mut self.so_far);
        let mut phase = fields.plain.clone();

        all.speed_range = own.speed_range.or(all.speed_range);
        let at_launch =
            own.speed_range.filter(|&range| !self.started && range > 0.0).and(Some(0.0));
        phase.speed = fields.speed.or(at_launch).map(|base| varied(Some(base), all.speed_range));

        all.acceleration = own.acceleration.or(all.acceleration);
        all.acceleration_range = own.acceleration_range.or(all.acceleration_range);
        phase.acceleration = (own.acceleration.or(own.acceleration_range))
            .map(|_| varied(all.acceleration, all.acceleration_range));

        let turns = merge_axes(&mut all.turn_rate, own.turn_rate)
            | merge_axes(&mut all.turn_rate_range, own.turn_rate_range);
        phase.turn_rate = turns.then(|| axes(all.turn_rate, all.turn_rate_range, turn_rate));

        let quickens = merge_axes(&mut all.turn_acceleration, own.turn_acceleration)
            | merge_axes(&mut all.turn_acceleration_range, own.turn_acceleration_range);
        phase.turn_acceleration =
            quickens.then(|| axes(all.turn_acceleration, all.turn_acceleration_range, varied));

        phase.arc_stretches = merge(&mut all.distances, own.distances).then(|| {
            let [launch, before_apex, after_apex, land] = all.distances.map(or_zero);
            ArcStretches { launch, before_apex, after_apex, land }
        });
        phase.arc_accelerations = merge(&mut all.accelerations, own.accelerations).then(|| {
            let [launch, ascent, apex, descent, land] = all.accelerations.map(or_zero);
            ArcAccelerations { launch, ascent, apex, descent, land }
        });

        merge(&mut self.scales, scales);
        let written = scales.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.started = true;
        phase.overlay_scales(self.scales[..written].iter().map(|scale| scale.unwrap_or_default()))
    }
}

/// Lays the members that are set over `so_far`, and says whether there were any.
fn merge<T: Copy, const N: usize>(so_far: &mut [Option<T>; N], own: [Option<T>; N]) -> bool {
    *so_far = std::array::from_fn(|index| own[index].or(so_far[index]));
    own.iter().any(Option::is_some)
}

fn merge_axes(so_far: &mut Option<PerAxis>, own: Option<PerAxis>) -> bool {
    merge(so_far.get_or_insert_default(), own.unwrap_or_default())
}

fn or_zero(number: Option<f32>) -> f32 {
    number.unwrap_or(0.0)
}

fn varied(base: Option<f32>, range: Option<f32>) -> Varied {
    Varied::new(or_zero(base), or_zero(range))
}

fn turn_rate(base: Option<f32>, range: Option<f32>) -> Varied {
    if base.is_some_and(|rate| rate < LEAST_INSTANT) {
        varied(base, range)
    } else {
        Phase::INSTANT.into()
    }
}

fn axes(
    bases: Option<PerAxis>,
    ranges: Option<PerAxis>,
    pair: fn(Option<f32>, Option<f32>) -> Varied,
) -> Axes {
    let (bases, ranges) = (bases.unwrap_or_default(), ranges.unwrap_or_default());
    let [yaw, pitch, roll] = std::array::from_fn(|axis| pair(bases[axis], ranges[axis]));
    Axes { yaw, pitch, roll }
}
