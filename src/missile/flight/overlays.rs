//! Starting a batch's overlays, and planning their next stretch.

use crate::lanes::{Column, Ints, Lanes, Mask, V3};
use crate::missile::overlay::{
    CycleColumns, EnvelopeColumns, Flight, SLOWEST_PACE, SwayColumns, SwingColumns, layer_width,
};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{BirthColumns, Control, CoreColumns, Draw, Draws, PhaseLanes};
use crate::model::mover::OverlayKind;
use crate::store::{split, view_mut};

/// They must be settled next.
#[inline(always)]
pub(super) fn start_overlays<L: Lanes>(
    block: &mut [Column],
    layout: &Layout,
    phase: &PhaseLanes<L>,
    birth: &BirthColumns,
    context: &Context,
) {
    let (at, plans, draws) =
        (phase.at, &context.plans.overlays, Draws::<L>(birth.seed.ints(phase.at)));
    let (sway, mut layers) = split::<SwayColumns>(block, layout.overlays);
    sway.offset.set(at, V3::zero());
    sway.pace.set(at, L::one());
    for (layer, kind) in (0..).zip(layout.key.overlays.into_iter().flatten()) {
        let (envelope, motion) = split::<EnvelopeColumns>(layers, 0);
        envelope.begin(at, phase.first_overlay.plus(layer));
        let row = at.look_up(&envelope.row, plans, |plan| plan.motion);
        let [chance, flag, gain, gain_range] = at.look_up(&envelope.row, plans, |plan| plan.start);
        let is_negative = draws.unit(Draw::Polarity, L::Ints::repeat(layer)).is_lt(chance)
            | (birth.flags.ints(at) & flag.whole().1).has(u32::MAX);
        let sense = is_negative.select(-L::one(), L::one());
        if kind == OverlayKind::Revolver {
            view_mut::<SwingColumns>(motion, 0).begin(
                at,
                (row, [gain, gain_range]),
                sense,
                draws,
                layer,
            );
        } else {
            view_mut::<CycleColumns>(motion, 0).begin(at, row, sense, draws, layer);
        }
        layers = &mut layers[layer_width(kind)..];
    }
}

/// Brings the `wanted` lanes' overlays up to date with their phases, their knots and their half cycles.
#[inline(always)]
pub(super) fn settle_overlays<L: Lanes>(
    block: &mut [Column],
    layout: &Layout,
    wanted: L::Mask,
    [&phase, newest]: [&PhaseLanes<L>; 2],
    draws: Draws<L>,
    context: &Context,
) {
    let (at, (core, rest)) = (phase.at, split::<CoreColumns>(block, 0));
    let (leg, overlays) = rest.split_at_mut(layout.overlays - Layout::LEG);
    let (sway, mut layers) = split::<SwayColumns>(overlays, 0);
    let keeps_time = phase.has(Control::KEEPS_TIME) | newest.has(Control::KEEPS_TIME);
    let slowest = keeps_time.select(L::one(), L::splat(SLOWEST_PACE));
    sway.slowest_pace.set(at, slowest);
    sway.pace.set_where(at, wanted, sway.pace.get(at).at_least(slowest));

    let flight =
        Flight { core, driver: layout.key.driver, leg, phase, draws, targets: context.targets };
    for (layer, kind) in layout.key.overlays.into_iter().flatten().enumerate() {
        let (envelope, motion) = split::<EnvelopeColumns>(layers, 0);
        envelope.settle(wanted, layer, &flight);
        if kind != OverlayKind::Revolver {
            let cycle = view_mut::<CycleColumns>(motion, 0);
            while (wanted & cycle.has_completed_half(at)).any() {
                let row = at.look_up(&envelope.row, &context.plans.overlays, |plan| plan.motion);
                cycle.start_half(
                    at,
                    wanted & cycle.has_completed_half(at),
                    row,
                    draws,
                    layer as u32,
                );
            }
        }
        layers = &mut layers[layer_width(kind)..];
    }
}
