//! What comes of the things that one missile's move touched.

use super::report::{Piercing, Report, RetargetRequest};
use super::storage::Shard;
use crate::lanes::{At, BLOCK, Lanes, V2, V3, lanes_of};
use crate::missile::drivers::ThrustColumns;
use crate::missile::flight::is_within_reach;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{Control, CoreColumns, GRAZE, PhaseLanes, Step};
use crate::model::{Handle, Hit, Munition, Outcome, Struck, Target, UnitId, WhenLost};
use crate::space::shapes::Sweep;
use crate::space::{BroadPhase, Geometry, Move, RowOwner, Targets};
use crate::store::{PageId, PoolIndex, view};

/// How far, in cells, a missile that is leaving something goes before it is first traced again.
const FIRST_SKIP: f32 = 1.0 / 32.0;

/// Where and when a missile was stopped.
struct Stop {
    struck: Struck,
    position: V3,
    fraction: f32,
}

/// A missile that may have hit something, or whose target is gone.
struct Flagged {
    place: PoolIndex,
    slot: u32,
    /// Its place in its page.
    index: u32,
    arrives: bool,
    has_touched: bool,
    is_near_scenery: bool,
    /// The layers of the broad phase that were too crowded to be searched for its page.
    deferred_layers: u32,
    has_lost_target: bool,
    /// When in the tick its move ended.
    fraction: f32,
}

impl Shard {
    /// Deals with lost targets and with hits, which come before whatever else a move led to. The flights
    /// that they end are noted in the `steps`, and are yet to be taken out of the page.
    #[inline(never)]
    pub(super) fn stop_those_that_hit(
        &mut self,
        page: PageId,
        steps: &mut [Step],
        context: &Context,
        report: &mut Report,
    ) {
        let deferred_layers = report.probed.deferred_layers;
        let all = if deferred_layers == 0 { 0 } else { u16::MAX };
        let blocks = page
            .blocks_downward(steps, |step| step.touches | step.near_scenery | step.losses | all);
        let missiles =
            || blocks.flat_map(|(block, lanes)| lanes_of(lanes).map(move |lane| (block, lane)));
        let slot_of = |shard: &Self, block, lane: usize| {
            view::<CoreColumns>(shard.pools.block(page.place(block)), 0).slot.0[lane]
        };
        for (block, lane) in missiles() {
            let slot = slot_of(self, block, lane) as usize;
            self.origins.prefetch::<1>(slot);
            self.prefetch_payload(slot);
        }
        for (block, lane) in missiles() {
            let (step, bit) = (&mut steps[block], |lanes: u16| lanes >> lane & 1 == 1);
            let flag = Flagged {
                place: page.place(block).with_lane(lane),
                slot: slot_of(self, block, lane),
                index: (block * BLOCK + lane) as u32,
                arrives: bit(step.arrivals),
                has_touched: bit(step.touches),
                is_near_scenery: bit(step.near_scenery),
                deferred_layers,
                has_lost_target: bit(step.losses),
                fraction: step.ends_at.lane(lane).at_most(1.0),
            };
            step.stops |= u16::from(self.is_stopped(&flag, context, report)) << lane;
        }
    }

    #[inline(always)]
    fn is_stopped(&mut self, flag: &Flagged, context: &Context, report: &mut Report) -> bool {
        let (place, origin) = (flag.place, &self.origins[flag.slot as usize]);
        if flag.has_lost_target {
            let payload = self.payload_of(origin);
            let previous = self.core(place).previous;
            match payload.when_lost(context.munitions) {
                WhenLost::FlyOn => {}
                WhenLost::Expire => {
                    self.stop(place, (Outcome::Expired, None), (previous, 0.0), context);
                    return true;
                }
                WhenLost::Retarget(range) => report.retarget_requests.push(RetargetRequest {
                    missile: origin.id,
                    position: self.true_position(place, context.plans),
                    range,
                    team: payload.team,
                    weapon: payload.weapon,
                    seeks_a_missile: matches!(origin.quarry(), Some(Target::Missile(_))),
                }),
            }
        }
        let may_have_hit = flag.has_touched | flag.is_near_scenery | (flag.deferred_layers != 0);
        let stop = may_have_hit.then(|| self.sweep(flag, context, report)).flatten();
        let Some(Stop { struck, position, fraction }) = stop else { return false };
        let (struck, target) =
            (context.geometry.solids.owner_for(struck), self.origins[flag.slot as usize].quarry());
        let arrives = match struck {
            Struck::Terrain => self.lands_on_unit(flag, (position, fraction), context),
            Struck::Unit(building) => {
                target == Some(building.into()) && self.core(place).target != Targets::FIXED_POINT
            }
            _ => false,
        };
        let fate = if arrives { (Outcome::Arrived, None) } else { (Outcome::Hit, Some(struck)) };
        let motion = self.true_position(place, context.plans) - self.core(place).previous;
        self.stop(place, fate, (position, fraction), context);
        if !arrives {
            self.endings
                .set_course(self.endings.len() - 1, motion * (1.0 / flag.fraction.nonzero()));
        }
        true
    }

    /// An arc with a flight time arrives only as it ends, which may be on the ground at a unit's feet.
    fn lands_on_unit(&self, flag: &Flagged, stop: (V3, f32), context: &Context) -> bool {
        let (block, at) = (self.pools.block(flag.place), At::<f32>::covering(flag.place.lane()));
        let (core, thrust) =
            (view::<CoreColumns>(block, 0), view::<ThrustColumns>(block, Layout::LEG));
        let phase = PhaseLanes::new(at, &thrust.phase, &context.plans.rules);
        let test = phase.arrival_test(self.origins[flag.slot as usize].impact_range, false);
        phase.has(Control::KEEPS_TIME)
            && matches!(context.targets.owner_of(core.target.ints(at)), RowOwner::Unit(_))
            && is_within_reach(core, &phase, test, stop, context)
    }

    /// Passes through the units that it can, nearest first, and gives what then stopped it.
    #[inline(never)]
    fn sweep(&mut self, flag: &Flagged, context: &Context, report: &mut Report) -> Option<Stop> {
        let (place, slot) = (flag.place, flag.slot);
        let (origin, payload) = (&self.origins[slot as usize], self.payload(slot as usize));
        let plain = Munition::new();
        let munition = payload.munition(context.munitions).unwrap_or(&plain);
        let core = self.core(place);
        let (from, arrives) = (core.previous, flag.arrives);
        let motion = self.true_position(place, context.plans) - from;
        let step = Move { from, motion, span: flag.fraction, radius: munition.radius };

        let obstacles = &mut report.obstacles;
        obstacles.clear();
        let deferred = flag.deferred_layers & BroadPhase::layers_hit_by(munition, payload.team);
        if flag.is_near_scenery || deferred & !BroadPhase::UNITS != 0 {
            let own = (payload.hits_terrain(Some(munition)), origin.launcher);
            touch_scenery(&step, munition, own, &context.geometry, obstacles);
        }
        let unit_in =
            |slot: u32| UnitId(Handle::new(slot as usize, context.units.generation(slot as usize)));
        let can_hit = |unit: u32| {
            let (is_target, unit) = (Targets::row_of(unit as usize) == core.target, unit_in(unit));
            let was_pierced = || self.pierced.binary_search(&(slot, unit)).is_ok();
            let is_own = [origin.launcher, payload.cargo].contains(&Some(unit));
            !(is_target || is_own || (payload.piercings > 0 && was_pierced()))
        };
        let touches = &report.probed.touches;
        let later = &touches[touches.partition_point(|touch| touch.missile < flag.index)..];
        let touches = later.iter().take_while(|touch| touch.missile == flag.index);
        let touches = touches.filter(|touch| can_hit(touch.unit));
        obstacles.extend(touches.map(|touch| (touch.share, Struck::Unit(unit_in(touch.unit)))));
        if deferred & BroadPhase::UNITS != 0 {
            // It cannot get past more units than it has piercings left.
            let most = usize::from(munition.pierce.saturating_sub(payload.piercings)) + 1;
            let first = &mut report.first_touches;
            context.broad_phase.first_touched(
                deferred,
                &step,
                context.targets,
                (can_hit, most),
                first,
            );
            obstacles
                .extend(first.iter().map(|&(share, unit)| (share, Struck::Unit(unit_in(unit)))));
        }
        obstacles
            .sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        obstacles.dedup();

        let [_, newest] =
            self.layout(place, context.plans).phases(self.pools.block(place), place.lane());
        let phase = context.plans.phases[newest as usize].index;
        // Its target wins a tie.
        let in_time = |&&(share, _): &&(f32, Struck)| !arrives || share * step.span < step.span;
        for &(share, struck) in obstacles.iter().take_while(in_time) {
            let (position, fraction) = (from + motion * share, share * step.span);
            let piercings = &mut self.payloads[slot as usize].piercings;
            match struck {
                Struck::Unit(unit) if *piercings < munition.pierce => {
                    *piercings += 1;
                    let aim = core.aim;
                    report.piercings.push(Piercing { slot, unit, position, aim, fraction, phase });
                }
                _ => return Some(Stop { struck, position, fraction }),
            }
        }
        None
    }
}

/// A building's shots start on its own roof, and so pass through its box.
fn touch_scenery(
    step: &Move,
    munition: &Munition,
    (hits_terrain, launcher): (bool, Option<UnitId>),
    geometry: &Geometry,
    obstacles: &mut Vec<(f32, Struck)>,
) {
    if let Some(terrain) = geometry.terrain.filter(|_| hits_terrain) {
        let radius = step.radius.at_least(GRAZE);
        obstacles.extend(first_touch(step, radius, |sweep| terrain.trace(sweep)));
    }
    if munition.hits_solids {
        obstacles.extend(first_touch(step, step.radius, |sweep| {
            geometry.solids.trace(sweep, &[launcher])
        }));
    }
    if munition.hits_platforms {
        touch_decks(step, geometry, obstacles);
    }
}

/// A trace sees nothing beyond what it starts in, so one that is leaving that is tried again from
/// further and further along.
fn first_touch(
    step: &Move,
    radius: f32,
    trace: impl Fn(&Sweep) -> Option<Hit>,
) -> Option<(f32, Struck)> {
    let (end, mut skipped) = (step.from + step.motion, 0.0);
    while skipped < 1.0 {
        let sweep = Sweep::new(step.from + step.motion * skipped, end, radius);
        let hit = trace(&sweep)?;
        if let Some(share) = share_of(&sweep, hit.distance, hit.normal.into()) {
            return Some((skipped + share * (1.0 - skipped), hit.struck));
        }
        skipped = (2.0 * skipped).at_least(FIRST_SKIP / step.motion.length().nonzero());
    }
    None
}

/// In a deck's own frame the move is taken to be straight, which it is unless the deck turns.
fn touch_decks(step: &Move, geometry: &Geometry, obstacles: &mut Vec<(f32, Struck)>) {
    let (middle, end) = (step.from + step.motion * 0.5, step.from + step.motion);
    let range = 0.5 * step.motion.flat_length() + step.radius;
    geometry.decks.near(V2::new(middle.x, middle.y), range, |deck| {
        let end = deck.carried(end).lerp(end, step.span);
        let sweep = Sweep::new(deck.carried(step.from), end, step.radius);
        let contact = deck.shape().sweep(&sweep);
        let share = contact.and_then(|at| share_of(&sweep, at.distance, at.normal));
        obstacles.extend(share.map(|share| (share, Struck::Platform(deck.id))));
    });
}

/// A missile that starts inside something, as one fired from the ground does, may leave it.
fn share_of(sweep: &Sweep, distance: f32, normal: V3) -> Option<f32> {
    let is_leaving = distance <= 0.0 && sweep.direction.dot(normal) >= 0.0;
    (!is_leaving).then(|| (distance / sweep.length.nonzero()).at_most(1.0))
}
