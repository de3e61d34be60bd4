//! The kernels that move spheres, passive bodies and pawns.

use super::body::BodyLanes;
use super::drive::Drives;
use super::floor::Floor;
use super::ice::{LevelIce, glide};
use super::shard::{Report, Shard};
use super::steering::{HelmLanes, IntentLanes};
use crate::lanes::{At, BLOCK, Column, Lanes, Mask, Prefetch, V2, V3, each_at_up_to, kernel};
use crate::model::limits::COORDINATE;
use crate::model::{Footing, Ice};
use crate::store::{Bits, SlotList};
use crate::unit::physics::Context;
use crate::unit::table::{FootingCode, Groups, Motion, Profile, Rows};

/// The cells a second at which a body goes down a slope that is too steep for it.
const SLIP_SPEED: f32 = 4.0;
/// How many blocks ahead the ground is fetched.
const AHEAD: usize = 2;

impl Shard<'_> {
    /// Runs each group's kernel, and publishes the rows that changed.
    #[inline(never)]
    pub fn advance(&mut self, list: &mut SlotList, profiles: &[Profile], context: &Context) {
        self.report.clear_motion();
        self.report.still.add(&self.report.passengers);
        for (is_near, context) in context.split() {
            list.fill(self.free(is_near).and(&self.groups.spheres));
            if list.len() > 0 {
                drift(context.backend, self, list, profiles, &context);
            }
            list.fill(self.free(is_near).and(&self.groups.bodies).without(&self.groups.pawns));
            if list.len() > 0 {
                slide(context.backend, self, list, profiles, &context);
            }
            list.fill(self.free(is_near).and(&self.groups.pawns));
            if list.len() > 0 {
                walk(context.backend, self, list, profiles, &context);
            }
        }
        // A run with any change is copied whole, which costs less than picking through it.
        let runs = self.positions.chunks(64).zip(self.published.chunks_mut(64));
        for ((positions, published), changed) in
            runs.zip(self.groups.awake.or(&self.groups.lagging).words())
        {
            if changed != 0 {
                published.copy_from_slice(positions);
            }
        }
    }

    /// Those that move by themselves, either near decks or far from them.
    #[inline(always)]
    fn free(&self, is_near: bool) -> impl Bits {
        let (Groups { awake, carried, .. }, Report { passengers, near_decks, .. }) =
            (&*self.groups, &*self.report);
        awake.without(carried.or(passengers)).filter(near_decks, is_near)
    }
}

kernel! {
    fn drift(shard: &mut Shard, list: &SlotList, profiles: &[Profile], context: &Context) = move_spheres
}

kernel! {
    fn slide(shard: &mut Shard, list: &SlotList, profiles: &[Profile], context: &Context) = move_passive
}

kernel! {
    fn walk(shard: &mut Shard, list: &SlotList, profiles: &[Profile], context: &Context) = move_pawns
}

#[inline(always)]
fn move_spheres<L: Lanes>(
    shard: &mut Shard,
    list: &SlotList,
    profiles: &[Profile],
    context: &Context,
) {
    let (bounds, seconds) = (context.physics.bounds, context.physics.seconds);
    for (slots, len) in list.blocks() {
        for at in each_at_up_to::<L>(len) {
            let [x, y, z, radius] = at.gather_rising(slots, shard.positions, |row| *row);
            let [east, north, ..] = at.gather_rising(slots, shard.motions, Motion::first);
            let [up, unused, flying, profile] =
                at.gather_rising(slots, shard.motions, Motion::second);
            let (mut x, mut y, mut z) = (x + east * seconds, y + north * seconds, z + up * seconds);
            if (!bounds.contains(V3::new(x, y, z))).any() {
                let east = inward(east, x, bounds.low.x, bounds.high.x);
                let north = inward(north, y, bounds.low.y, bounds.high.y);
                at.scatter_rising(
                    slots,
                    shard.motions,
                    [east, north, L::zero(), L::zero()],
                    Motion::set_first,
                );
                let up = inward(up, z, bounds.low.z, bounds.high.z);
                at.scatter_rising(
                    slots,
                    shard.motions,
                    [up, unused, flying, profile],
                    Motion::set_second,
                );
                // It overshoots the bounds by up to a step, but never the furthest that anything can be.
                let limit = L::splat(COORDINATE);
                (x, y, z) =
                    (x.within(-limit, limit), y.within(-limit, limit), z.within(-limit, limit));
            }
            let [_, _, hover, _] =
                at.look_up(&at.spill(profile), profiles, |profile| profile.limits);
            let hovers = Profile::hovers(hover);
            if hovers.any() {
                let ground = match context.terrain {
                    Some(terrain) => terrain.height(x, y),
                    None => L::zero(),
                };
                z = hovers.select(ground + hover, z);
            }
            at.scatter_rising(slots, shard.positions, [x, y, z, radius], |to, row| *to = row);
            let is_still = (east.abs() + north.abs() + up.abs()).is_le(L::zero());
            shard.report.still.insert_lanes(slots, at.bits(is_still));
        }
    }
}

#[inline(always)]
fn inward<L: Lanes>(speed: L, at: L, low: f32, high: f32) -> L {
    at.is_lt(L::splat(low))
        .select(speed.abs(), at.is_gt(L::splat(high)).select(-speed.abs(), speed))
}

#[inline(always)]
fn move_passive<L: Lanes>(
    shard: &mut Shard,
    list: &SlotList,
    profiles: &[Profile],
    context: &Context,
) {
    let level_ice = LevelIce::of(context);
    let mut later = list.blocks().skip(AHEAD);
    for (slots, len) in list.blocks() {
        look_ahead::<L>(later.next(), shard, context);
        for at in each_at_up_to::<L>(len) {
            if let Some(level_ice) = level_ice
                && level_ice.coast(at, slots, shard, profiles, context)
            {
                continue;
            }
            let mut body = BodyLanes::load(at, slots, shard.positions, shard.motions, profiles);
            let before = (body.z, body.footing);
            advance(&mut body, at, (V2::zero(), L::zero()), L::no_lanes(), context);
            finish(&body, before, !L::no_lanes(), at, slots, shard, context);
        }
    }
}

#[inline(always)]
fn move_pawns<L: Lanes>(
    shard: &mut Shard,
    list: &SlotList,
    profiles: &[Profile],
    context: &Context,
) {
    let physics = context.physics;
    let mut later = list.blocks().skip(AHEAD);
    for (slots, len) in list.blocks() {
        let block = later.next();
        look_ahead::<L>(block, shard, context);
        if let Some((slots, _)) = block {
            Prefetch::entry(shard.intents, slots.0[0] as usize + AHEAD * BLOCK).next::<8>();
            Prefetch::entry(shard.helms, slots.0[0] as usize + AHEAD * BLOCK).next::<6>();
        }
        for at in each_at_up_to::<L>(len) {
            let mut body = BodyLanes::load(at, slots, shard.positions, shard.motions, profiles);
            let mut steering = IntentLanes::load(at, slots, shard.intents);
            let before = (body.z, body.footing);
            steering.take_off(&mut body);
            let mut helm =
                HelmLanes::load(at, slots, shard.helms, Drives::load(at, &body, profiles));
            let (walk, drives) = (steering.walk(&body, &mut helm, physics), helm.drives);
            // One that is only rolling to a halt means to go over no brink.
            let minds_drops = helm.is_guided | (drives.is_sluggish & steering.is_stopping());
            advance(&mut body, at, (walk, steering.altitude()), minds_drops, context);
            let arrived = steering.arrive(&body, drives.is_sluggish);
            shard.report.arrived.insert_lanes(slots, at.bits(arrived));
            steering.turn(drives.is_steered.select(-L::one(), body.turn_rate * physics.seconds));
            steering.store(at, slots, shard.intents);
            helm.store(at, slots, shard.helms);
            finish(
                &body,
                before,
                steering.is_at_rest() & helm.is_at_rest(),
                at,
                slots,
                shard,
                context,
            );
        }
    }
}

/// Prefetches the ground under a later block's bodies, which are all over the map, and the rows of a
/// block that is later still.
#[inline(always)]
fn look_ahead<L: Lanes>(block: Option<(&Column, usize)>, shard: &Shard, context: &Context) {
    let Some((slots, len)) = block else { return };
    let further = slots.0[0] as usize + 4 * AHEAD * BLOCK;
    Prefetch::entry(shard.positions, further).next::<4>();
    Prefetch::entry(shard.motions, further).next::<8>();
    Prefetch::entry(shard.published, further).next::<4>();
    if let Some(terrain) = context.terrain.filter(|terrain| terrain.is_large()) {
        for at in each_at_up_to::<L>(len) {
            let [x, y, ..] = at.gather_rising(slots, shard.positions, |row| *row);
            terrain.prefetch(x, y);
        }
    }
}

/// One tick of a body that walks at `walk` cells a second, and if it flies, wants to at `altitude`.
#[inline(always)]
fn advance<L: Lanes>(
    body: &mut BodyLanes<L>,
    at: At<L>,
    (walk, altitude): (V2<L>, L),
    minds_drops: L::Mask,
    context: &Context,
) {
    let physics = context.physics;
    let (seconds, mut step) = (physics.seconds, walk * L::splat(physics.seconds));
    let (on_ice, slips) = (body.footing.is(Footing::Ice), body.footing.is(Footing::Slipping));
    let mut pull = V2::zero();
    let may_slope =
        context.decks.is_some() || context.terrain.is_some_and(|terrain| terrain.level().is_none());
    if may_slope && (on_ice | slips).any() {
        let slope = Floor::at(body.position, &body.limits, context).slope;
        let cosine_squared = L::one() / (slope.length_squared() + 1.0);
        pull = V2::select(on_ice, -slope * (cosine_squared * physics.gravity), pull);
        let slip = slope.direction() * (cosine_squared.sqrt() * (SLIP_SPEED * seconds));
        step = V2::select(slips, step - slip, step);
    }
    if let Ice::Physical(ice) = &physics.ice {
        let (slide, glide) = glide(body.slide, walk * L::splat(ice.traction) + pull, ice, seconds);
        // In the air a slide goes on, with nothing to slow it.
        step = step + V2::select(on_ice, glide, body.slide * L::splat(seconds));
        body.slide = V2::select(on_ice, slide, body.slide);
    }

    let falls = body.footing.is(Footing::Airborne);
    if falls.any() {
        let gain = physics.gravity * seconds;
        let z = falls.select(body.z + (body.rise - gain / 2.0) * seconds, body.z);
        body.rise = falls.select(body.rise - gain, body.rise);
        body.rise_to(at, z, context);
    }
    body.step = V2::zero();
    let floor = body.travel_safely(
        at,
        (step, physics.slide_seconds()),
        [minds_drops, L::no_lanes()],
        context,
    );
    let flies = body.footing.is(Footing::Flying);
    if flies.any() {
        let wanted = body.flight_surface(at, &floor, context) + body.limits.hover + altitude;
        let climb = (wanted - body.z).within(-body.fly_speed * seconds, body.fly_speed * seconds);
        body.rise = flies.select(climb * physics.tick_rate, body.rise);
        body.rise_to(at, flies.select(body.z + climb, body.z), context);
    }
    body.settle(&floor, step.length(), physics);
}

/// Stores a body, and notes whether its footing changed and whether it could sleep.
#[inline(always)]
fn finish<L: Lanes>(
    body: &BodyLanes<L>,
    (z_before, footing_before): (L, FootingCode<L>),
    is_willing: L::Mask,
    at: At<L>,
    slots: &Column,
    shard: &mut Shard,
    context: &Context,
) {
    body.store(at, slots, shard.positions, shard.motions);
    let changes =
        (body.z - z_before).abs() + body.footing.change_from(footing_before) + body.rise.abs();
    let mut is_still =
        is_willing & body.step.is_zero() & body.slide.is_zero() & changes.is_le(L::zero());
    is_still = is_still & !body.footing.is(Footing::Airborne);
    if matches!(context.physics.ice, Ice::Classic(_)) {
        // On classic ice even a still unit's turn changes who counts as struck.
        is_still = is_still & !body.footing.is(Footing::Ice);
    }
    shard.report.still.insert_lanes(slots, at.bits(is_still));
    shard.report.note_footings(at, slots, footing_before, body.footing, context);
}
