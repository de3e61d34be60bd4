//! What a body would stand on, or float at.

use crate::lanes::{Lanes, Mask, V2, V3};
use crate::model::{Footing, PlatformId, Surface};
use crate::space::{Deck, Decks, Placement, Terrain};
use crate::unit::physics::Context;
use crate::unit::table::FootingCode;

/// A deck that is no more than this below the ground, in cells, counts as above it.
pub(super) const DECK_ALLOWANCE: f32 = 1.0e-3;

/// What a body can walk over. See `Profile::limits`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits<L> {
    pub slope: L,
    pub step_height: L,
    pub hover: L,
    pub swim_depth: L,
    /// The highest deck that it can step onto from where it is.
    pub ceiling: L,
}

impl<L: Lanes> Limits<L> {
    /// For a body whose centre is at height `z`.
    #[inline(always)]
    pub fn new([slope, step_height, hover, swim_depth]: [L; 4], z: L) -> Self {
        Self {
            slope,
            step_height,
            hover,
            swim_depth,
            ceiling: z - hover + step_height + DECK_ALLOWANCE,
        }
    }
}

/// The top face of a platform, at a point.
#[derive(Clone, Copy)]
pub(crate) struct Top {
    pub platform: PlatformId,
    pub height: f32,
    /// Along the deck's forward and left.
    pub local: V2,
    slope: V2,
    /// How far its platform went up in the latest tick, if it did.
    pub rise: f32,
    pub is_ice: bool,
}

impl Top {
    /// The highest that is over a point. `view` says how to place a deck, and how high it may be.
    pub fn highest(
        decks: Decks,
        point: V2,
        view: impl Fn(&Deck) -> (Placement, f32),
    ) -> Option<Self> {
        let mut highest: Option<Self> = None;
        decks.near(point, 0.0, |deck| {
            let (placement, ceiling) = view(&deck);
            let Some((local, height, slope)) = project(placement, point) else { return };
            let is_on_it = local.x.abs() <= deck.half_size.x && local.y.abs() <= deck.half_size.y;
            let is_higher =
                highest.is_none_or(|top| (height, top.platform) > (top.height, deck.id));
            if is_on_it && height <= ceiling && is_higher {
                let (platform, surface) = (deck.id, decks.source.surface(deck.id));
                if surface != Surface::Blocked {
                    highest = Some(Self {
                        platform,
                        height,
                        local,
                        slope,
                        rise: deck.rise(),
                        is_ice: surface == Surface::Ice,
                    });
                }
            }
        });
        highest
    }

    /// The height of the part of a deck that is nearest to a point, unless it is no floor.
    pub fn nearest_height(deck: &Deck, point: V2) -> Option<f32> {
        let (Placement { position, frame }, half) = (deck.after, deck.half_size);
        let (V2 { x, y }, ..) = project(deck.after, point)?;
        let (x, y) = (x.within(-half.x, half.x), y.within(-half.y, half.y));
        Some(position.z + frame.forward.z * x + frame.left().z * y)
    }
}

/// Where a point is on a deck's plane, and the height and the slope there. `None` for a deck that is
/// nearly on edge, or is upside down.
#[inline]
fn project(Placement { position, frame }: Placement, point: V2) -> Option<(V2, f32, V2)> {
    (frame.up.z >= 0.1).then(|| {
        let slope = V2::new(frame.up.x, frame.up.y) * (-1.0 / frame.up.z);
        let away = point - V2::new(position.x, position.y);
        let offset = V3::new(away.x, away.y, away.dot(slope));
        (V2::new(offset.dot(frame.forward), offset.dot(frame.left())), position.z + offset.z, slope)
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Floor<L: Lanes> {
    pub height: L,
    /// That of the terrain, which may be under it.
    pub ground: L,
    /// The rise for each cell. It is zero on water, frozen or not.
    pub slope: V2<L>,
    pub ice: L::Mask,
    pub deep: L::Mask,
    /// Steeper than the limit, for more than a step's height.
    pub steep: L::Mask,
    /// No wall is nearer than this.
    pub clearance: L,
    /// The platform that it is, which only the one-lane back end looks for.
    pub deck: Option<Top>,
}

impl<L: Lanes> Floor<L> {
    #[inline(always)]
    pub fn at(point: V2<L>, limits: &Limits<L>, context: &Context) -> Self {
        let floor = Self::of_terrain(point, limits, context.terrain);
        let Some(decks) = context.decks.filter(|_| L::WIDTH == 1) else { return floor };
        // A lift that has risen past the ceiling in this very tick has still caught the body.
        let (point, ceiling) = (V2::new(point.x.first(), point.y.first()), limits.ceiling.first());
        let top = Top::highest(decks, point, |deck| (deck.after, ceiling + deck.rise()));
        let Some(top) = top.filter(|top| top.height + DECK_ALLOWANCE >= floor.height.first())
        else {
            return floor;
        };
        let slope = V2::new(L::splat(top.slope.x), L::splat(top.slope.y));
        Self {
            height: L::splat(top.height),
            ground: floor.ground,
            slope,
            ice: if top.is_ice { !L::no_lanes() } else { L::no_lanes() },
            deep: L::no_lanes(),
            steep: slope.length_squared().is_gt(limits.slope * limits.slope),
            clearance: floor.clearance,
            deck: Some(top),
        }
    }

    #[inline(always)]
    fn of_terrain(point: V2<L>, limits: &Limits<L>, terrain: Option<&Terrain>) -> Self {
        let (none, clearance) = (L::no_lanes(), L::splat(f32::MAX));
        let mut floor = Self {
            height: L::zero(),
            ground: L::zero(),
            slope: V2::zero(),
            ice: none,
            deep: none,
            steep: none,
            clearance,
            deck: None,
        };
        let Some(terrain) = terrain else { return floor };
        let patch = terrain.surfaces().patch(point.x, point.y);
        (floor.ice, floor.clearance) = (patch.ice, terrain.with_overhang(patch.clearance, point));
        match terrain.level() {
            Some(height) => floor.height = L::splat(height),
            None => {
                let relief = terrain.relief(point.x, point.y);
                (floor.height, floor.slope) = (relief.height, relief.slope);
            }
        }
        floor.ground = floor.height;
        if let Some(water) = terrain.water_level() {
            let afloat = L::splat(water) - floor.ice.select(L::zero(), limits.swim_depth);
            let on_water = afloat.is_gt(floor.height);
            floor.deep = on_water & !floor.ice;
            floor.height = on_water.select(afloat, floor.height);
            floor.slope = floor.slope.only(!on_water);
        }
        floor.steep = terrain.is_steep(point, floor.slope, [limits.slope, limits.step_height]);
        floor
    }

    /// The footing of a body that it holds up.
    #[inline(always)]
    pub fn footing(&self) -> FootingCode<L> {
        let dry = FootingCode::select(
            self.steep,
            FootingCode::of(Footing::Slipping),
            FootingCode::of(Footing::Ground),
        );
        FootingCode::select(
            self.ice,
            FootingCode::of(Footing::Ice),
            FootingCode::select(self.deep, FootingCode::of(Footing::Swimming), dry),
        )
    }
}
