//! Sliding on physical ice, and walking to a goal on either kind.

use super::shard::Shard;
use crate::lanes::{At, Column, Lanes, Mask, V2};
use crate::model::{Footing, Ice, PhysicalIce};
use crate::space::{Surfaces, Terrain};
use crate::unit::physics::Context;
use crate::unit::table::{FootingCode, Motion, Profile, Rows};

/// A slide that is slowing stops below this many cells a second. Drag alone would never end it.
const CRAWL: f32 = 1.0e-3;

/// The slide after a tick of being pushed at `push` cells a second each second, and how far it
/// takes the body. The trapezoidal rule makes a slide's length all but independent of the tick rate.
#[inline(always)]
pub(super) fn glide<L: Lanes>(
    slide: V2<L>,
    push: V2<L>,
    ice: &PhysicalIce,
    seconds: f32,
) -> (V2<L>, V2<L>) {
    let pushed = slide + push * L::splat(seconds);
    let (speed, pushed_speed) = (slide.length(), pushed.length());
    let loss = speed * (ice.drag * seconds / 2.0) + ice.friction * seconds;
    let kept = (pushed_speed - loss) * (1.0 / (1.0 + ice.drag * seconds / 2.0));
    let stops = kept.is_le(L::zero()) | (kept.is_lt(L::splat(CRAWL)) & kept.is_lt(speed));
    let after =
        (pushed * (kept.at_most(L::splat(ice.top_speed)) / pushed_speed.nonzero())).only(!stops);
    let share_of_tick = stops.select((speed / loss.nonzero()).at_most(L::one()), L::one());
    (after, (slide + after) * (share_of_tick * (seconds / 2.0)))
}

/// The walk, of at most `speed`, that takes a sliding body along `toward` and no faster than `needed`.
///
/// Leaning against the slide is what keeps a pawn from orbiting its goal. On classic ice it leans only
/// against the part that is across its way, so it gains speed as one that is steered by hand does.
#[inline(always)]
pub(super) fn walk_toward<L: Lanes>(
    toward: V2<L>,
    needed: L,
    speed: L,
    slide: V2<L>,
    ice: &Ice,
) -> V2<L> {
    match ice {
        Ice::Physical(_) => (toward * needed.within(L::zero(), speed) - slide).capped(speed),
        Ice::Classic(_) => {
            let across = (-slide.dot(toward.left())).within(-speed, speed);
            let spare = (speed * speed - across * across).sqrt();
            toward * (needed - slide.dot(toward)).within(L::zero(), spare) + toward.left() * across
        }
    }
}

/// Level ground with no water or platform on it, where a body on ice stays at one height.
#[derive(Clone, Copy)]
pub(super) struct LevelIce<'a> {
    ice: &'a PhysicalIce,
    surfaces: &'a Surfaces,
    height: f32,
}

impl<'a> LevelIce<'a> {
    #[inline(always)]
    pub fn of(context: &Context<'a>) -> Option<Self> {
        let is_plain =
            |terrain: &&Terrain| terrain.water_level().is_none() && !terrain.walls().overhang();
        let terrain = context.terrain.filter(is_plain)?;
        let Ice::Physical(ice) = &context.physics.ice else { return None };
        context.decks.is_none().then_some(Self {
            ice,
            surfaces: terrain.surfaces(),
            height: terrain.level()?,
        })
    }

    /// Moves bodies that all slide from ice onto ice, clear of everything, and gives whether they do.
    /// The result is what the full kernel's would be, for half the work.
    #[inline(always)]
    pub fn coast<L: Lanes>(
        self,
        at: At<L>,
        slots: &Column,
        shard: &mut Shard,
        profiles: &[Profile],
        context: &Context,
    ) -> bool {
        let [x, y, z, radius] = at.gather_rising(slots, shard.positions, |row| *row);
        let [slide_x, slide_y, ..] = at.gather_rising(slots, shard.motions, Motion::first);
        let [_, _, footing, profile] = at.gather_rising(slots, shard.motions, Motion::second);
        let [_, _, hover, _] = at.look_up(&at.spill(profile), profiles, |profile| profile.limits);
        let (slide, step) =
            glide(V2::new(slide_x, slide_y), V2::zero(), self.ice, context.physics.seconds);
        // Adding zero clears the sign of a zero, as adding the walk does.
        let (from, step) = (V2::new(x, y), V2::zero() + step);
        let to = from + step;

        let (patch, (low, high)) =
            (self.surfaces.patch(to.x, to.y), context.physics.room_for(radius));
        let is_inside =
            to.x.is_ge(low.x) & to.y.is_ge(low.y) & to.x.is_le(high.x) & to.y.is_le(high.y);
        let is_clear =
            patch.ice & patch.clearance.is_gt(radius + step.x.abs() + step.y.abs() + 0.01);
        let is_settled = FootingCode::from_row(footing).is(Footing::Ice)
            & (z - (hover + self.height)).abs().is_le(L::zero());
        if (!(is_inside & is_clear & is_settled) | slide.is_zero()).any() {
            return false;
        }
        let step = V2::zero() + (to - from);
        at.scatter_rising(
            slots,
            shard.positions,
            [to.x, to.y, hover + self.height, radius],
            |to, row| *to = row,
        );
        at.scatter_rising(
            slots,
            shard.motions,
            [slide.x, slide.y, step.x, step.y],
            Motion::set_first,
        );
        true
    }
}
