//! Starting one missile's overlays, and planning their next stretch.

use super::missile::Missile;
use crate::lanes::{Column, Lanes, V3};
use crate::missile::drivers::Leg;
use crate::missile::overlay::{Envelope, Layer, SLOWEST_PACE, Sway, SwayColumns};
use crate::missile::plan::{Context, Layout, Plans};
use crate::missile::records::{Core, CoreColumns, Origin};
use crate::store::{KeyedRng, Record, view_mut};

/// From a missile's core position to its true one.
#[inline(always)]
pub(crate) fn overlay_offset(block: &[Column], lane: usize, layout: &Layout) -> V3 {
    if layout.key.has_overlays() {
        Sway::read_from(block, layout.overlays, lane).offset
    } else {
        V3::zero()
    }
}

/// Starts the overlays of a missile that has just been put in a pool that has some.
#[inline(never)]
pub(crate) fn start_overlays(
    block: &mut [Column],
    lane: usize,
    layout: &Layout,
    missile: &Missile,
    origin: &Origin,
    context: &Context,
) {
    let (plans, rng) = (context.plans, KeyedRng::new(context.seed, origin.key));
    let sway = Sway { offset: V3::zero(), slowest_pace: slowest_pace(block, lane, layout, plans) };
    let mut offset = sway.write_to(block, layout.overlays, lane);
    for row in plans.mover(origin.mover).overlays.into_iter().flatten() {
        let motion = plans.overlays[row as usize].begin(origin, rng);
        let mut layer = Layer { envelope: Envelope::at_launch(row), motion };
        layer.settle(
            &plans.overlays,
            &missile.core,
            &missile.leg,
            rng,
            (&plans.phases, context.targets),
        );
        offset = layer.write(block, offset, lane);
    }
}

/// Brings a missile's overlays up to date with its phase, its knots and its half cycles.
#[inline(never)]
pub(crate) fn settle_overlays(
    block: &mut [Column],
    lane: usize,
    layout: &Layout,
    origin: &Origin,
    context: &Context,
) {
    let (core, rng) = (Core::read_from(block, 0, lane), KeyedRng::new(context.seed, origin.key));
    let mut leg = Leg::BLANK;
    leg.load(layout.key.driver, &block[Layout::LEG..], lane);
    let plans = context.plans;
    let slowest = slowest_pace(block, lane, layout, plans);
    slowest.write(&mut view_mut::<SwayColumns>(block, layout.overlays).slowest_pace, lane);
    core.pace.at_least(slowest).write(&mut view_mut::<CoreColumns>(block, 0).pace, lane);
    let mut offset = layout.overlays + Sway::WIDTH;
    for kind in layout.key.overlays.into_iter().flatten() {
        let mut layer = Layer::read(kind, block, offset, lane);
        layer.settle(&plans.overlays, &core, &leg, rng, (&plans.phases, context.targets));
        offset = layer.write(block, offset, lane);
    }
}

/// Overlays must not stretch a phase that takes a set time.
#[inline(always)]
fn slowest_pace(block: &[Column], lane: usize, layout: &Layout, plans: &Plans) -> f32 {
    let keeps_time = |phase: u32| plans.phases[phase as usize].driver.keeps_time();
    let [phase, newest] = layout.phases(block, lane);
    if keeps_time(phase) || keeps_time(newest) { 1.0 } else { SLOWEST_PACE }
}
