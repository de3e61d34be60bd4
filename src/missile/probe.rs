//! The passes for missiles that look around them: leading a target, and screening for hits.

use super::Context;
use super::brief::Brief;
use super::drivers::ThrustColumns;
use super::flight::Step;
use super::layout::Layout;
use super::overlay::SwayColumns;
use super::state::CoreColumns;
use crate::lanes::{At, BLOCK, Lanes, Mask, V3, each_at, kernel};
use crate::model::{Munition, Team, WhenLost};
use crate::space::{Circle, Muster, Paths, Terrain};
use crate::store::{Page, lanes_of, record, view, view_mut};

/// The furthest ahead that a target is led, in seconds.
pub(super) const FORESIGHT: f32 = 10.0;
/// The least radius with which the ground is swept, so that a missile that was lifted onto it hits.
pub(super) const GRAZE: f32 = 1.0e-3;

record! {
    /// What the passes here need of a missile's munition.
    struct Probe / ProbeColumns {
        radius: f32,
        /// The ranks of the [`Muster`] that it hits, and the bits below.
        flags: u32,
        /// The index of its team.
        team: u32,
    }
}

impl Probe {
    pub const HITS_TERRAIN: u32 = Muster::PLATFORMS << 1;
    const LEADS: u32 = Muster::PLATFORMS << 2;
    const INTERCEPTABLE: u32 = Muster::PLATFORMS << 3;

    /// Whether a missile with this munition belongs in a pool that has these passes.
    #[inline]
    pub fn is_needed(munition: &Munition) -> bool {
        munition.hits_anything()
            || munition.leads
            || munition.interceptable
            || munition.when_lost != WhenLost::FlyOn
    }

    #[inline]
    pub fn new(brief: &Brief, munitions: &[Munition]) -> Self {
        let team = brief.team.index() as u32;
        brief.munition(munitions).map_or(Self { team, ..Self::default() }, |munition| Self {
            radius: munition.radius,
            flags: Muster::ranks_hit_by(munition, brief.team)
                | (Self::HITS_TERRAIN * u32::from(munition.hits_terrain))
                | (Self::LEADS * u32::from(munition.leads))
                | (Self::INTERCEPTABLE * u32::from(munition.interceptable)),
            team,
        })
    }
}

/// The interceptable missiles of a shard, by team. A circle is a point, and its id a slot.
pub(super) type Exposed = [Vec<Circle>; Team::COUNT];

kernel! {
    /// Moves the aim of those that lead to where they would meet their targets, by the speed of the
    /// leg at column `leg`. [`restore_aims`] must follow.
    pub(super) fn lead(page: &mut Page, leg: usize, offset: usize, context: &Context, steps: &mut [Step]) = lead_page
}

#[inline(always)]
fn lead_page<L: Lanes>(
    page: &mut Page,
    leg: usize,
    offset: usize,
    context: &Context,
    steps: &mut [Step],
) {
    let longest = L::splat(FORESIGHT * context.plans.rate.ticks_per_second);
    for (index, step) in steps.iter_mut().enumerate() {
        let block = page.block(index);
        let flags = view::<ProbeColumns>(block, offset).flags;
        let thrust = *view::<ThrustColumns>(block, leg);
        let core = view_mut::<CoreColumns>(block, 0);
        step.true_aim = core.aim;
        for at in each_at::<L>() {
            let leads = at.flagged(&flags, Probe::LEADS);
            if leads.any() {
                let aim = core.aim.get(at);
                let velocity = context.targets.view().sight(at, &core.target, aim).position - aim;
                let [least, greatest, ..] =
                    at.look_up(&thrust.phase, &context.plans.rows, |row| row.driver[0]);
                let speed = (thrust.speed.get(at) + thrust.acceleration.get(at))
                    .within(least, greatest)
                    * core.pace.get(at);
                let ticks = ticks_to_meet(aim - core.position.get(at), velocity, speed);
                core.aim.set(at, leads.select3(aim + velocity * ticks.at_most(longest), aim));
            }
        }
    }
}

/// If the two can never meet, it is how long the present gap would take.
#[inline(always)]
fn ticks_to_meet<L: Lanes>(gap: V3<L>, velocity: V3<L>, speed: L) -> L {
    let (receding, gap_squared) = (gap.dot(velocity), gap.length_squared());
    let discriminant =
        receding * receding + (speed * speed - velocity.length_squared()) * gap_squared;
    let divisor = discriminant.at_least(L::zero()).sqrt() - receding;
    let can_meet = discriminant.is_ge(L::zero()) & divisor.is_gt(L::zero());
    can_meet.select(gap_squared / divisor.nonzero(), gap_squared.sqrt() / speed.nonzero())
}

#[inline(always)]
pub(super) fn restore_aims(page: &mut Page, steps: &[Step]) {
    for (index, step) in steps.iter().enumerate() {
        view_mut::<CoreColumns>(page.block(index), 0).aim = step.true_aim;
    }
}

kernel! {
    /// Marks the missiles whose moves may have touched something, and lists the interceptable ones.
    pub(super) fn screen(
        page: &mut Page,
        layout: &Layout,
        offset: usize,
        context: &Context,
        steps: &mut [Step],
        exposed: &mut Exposed,
    ) = screen_page
}

#[inline(always)]
fn screen_page<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    offset: usize,
    context: &Context,
    steps: &mut [Step],
    exposed: &mut Exposed,
) {
    let (mut paths, mut left) = (Paths::default(), page.len);
    for (block, step) in page.blocks().zip(steps) {
        let (core, probe) = (view::<CoreColumns>(block, 0), view::<ProbeColumns>(block, offset));
        let mut end = core.position;
        for at in each_at::<L>() {
            if layout.key.has_overlays() {
                end.set(
                    at,
                    end.get(at) + view::<SwayColumns>(block, layout.overlays).offset.get(at),
                );
            }
            paths.motion.set(at, end.get(at) - core.previous.get(at));
            paths.span.set(at, step.ends_at.get(at).at_most(L::one()));
        }
        (paths.from, paths.radius) = (core.previous, probe.radius);
        step.suspects = context.muster.screen::<L>(&paths, &probe.flags, context.targets);
        if let Some(terrain) = context.terrain {
            for at in each_at::<L>() {
                step.suspects |= at.bits(may_touch_ground(at, &paths, probe, terrain));
            }
        }

        let is_exposed = probe.flags.lanes_where(
            #[inline(always)]
            |flags| flags & Probe::INTERCEPTABLE != 0,
        );
        for lane in lanes_of(is_exposed).take_while(|&lane| lane < left) {
            let (x, y, id) = (end.x.lane(lane), end.y.lane(lane), core.slot.0[lane]);
            exposed[probe.team.0[lane] as usize].push(Circle { x, y, radius: 0.0, id });
        }
        left = left.saturating_sub(BLOCK);
    }
}

#[inline(always)]
fn may_touch_ground<L: Lanes>(
    at: At<L>,
    paths: &Paths,
    probe: &ProbeColumns,
    terrain: &Terrain,
) -> L::Mask {
    let hits = at.flagged(&probe.flags, Probe::HITS_TERRAIN);
    if !hits.any() {
        return hits;
    }
    let (from, motion) = (paths.from.get(at), paths.motion.get(at));
    let (middle, radius) = (from + motion * L::splat(0.5), probe.radius.get(at) + 4.0 * GRAZE);
    let (lowest, spread) =
        (from.z + motion.z.at_most(L::zero()) - radius, motion.flat_length() * 0.5 + radius);
    let is_low = hits & lowest.is_le(terrain.ceiling(middle.x, middle.y, spread));
    if !is_low.any() {
        return is_low;
    }
    let rounding = (middle.x.abs() + middle.y.abs()) * 1.0e-6;
    let rise = (spread + rounding) * (1.01 * terrain.steepest());
    is_low & lowest.is_le(terrain.height(middle.x, middle.y) + rise)
}
