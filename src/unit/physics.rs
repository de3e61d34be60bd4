//! The constants that units move by, and what they see of the world.

use crate::lanes::{Backend, Lanes, V2};
use crate::model::limits::BODY_SPEED;
use crate::model::{Ice, Surface};
use crate::space::{Bounds, Decks, Terrain};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Physics {
    pub tick_rate: f32,
    /// The length of a tick.
    pub seconds: f32,
    pub bounds: Bounds,
    pub gravity: f32,
    pub ice: Ice,
    /// The cells a second in a stored slide of 1.
    pub(super) slide_unit: f32,
    /// How much of a body's radius must be inside the bounds. Classic ice minds only the centre.
    inset: f32,
}

impl Physics {
    pub fn new(tick_rate: f32, bounds: Bounds, gravity: f32, ice: Ice) -> Self {
        let (slide_unit, inset) = match ice {
            Ice::Physical(_) => (1.0, 1.0),
            Ice::Classic(ice) => (tick_rate / ice.units_per_cell, 0.0),
        };
        Self { tick_rate, seconds: 1.0 / tick_rate, bounds, gravity, ice, slide_unit, inset }
    }

    /// The least and the greatest coordinates of a body's centre.
    #[inline(always)]
    pub(super) fn room_for<L: Lanes>(&self, radius: L) -> (V2<L>, V2<L>) {
        let (Bounds { low, high }, inset) = (self.bounds, radius * self.inset);
        let inset_x = inset.at_most(L::splat((high.x - low.x) / 2.0));
        let inset_y = inset.at_most(L::splat((high.y - low.y) / 2.0));
        (V2::new(inset_x + low.x, inset_y + low.y), V2::new(-inset_x + high.x, -inset_y + high.y))
    }

    #[inline]
    pub fn confine(&self, point: V2, radius: f32) -> V2 {
        let (low, high) = self.room_for(radius);
        V2::new(point.x.within(low.x, high.x), point.y.within(low.y, high.y))
    }

    /// Whether the bounds let a body be `within` some distance of a point, or as near as its size allows.
    #[inline]
    pub fn has_room_near(&self, point: V2, radius: f32, within: f32) -> bool {
        // A corner is the radius times the root of 2 from where a body fits.
        (self.confine(point, radius) - point).length() <= 1.5 * radius + within
    }

    /// How much of a tick a body's own step takes its slide for. On classic ice it slides in its turn.
    #[inline(always)]
    pub(super) fn slide_seconds(&self) -> f32 {
        if matches!(self.ice, Ice::Physical(_)) { self.seconds } else { 0.0 }
    }

    /// What is stored for this many cells a second in the air, where ice's top speed does not hold.
    pub(super) fn momentum_for(&self, velocity: V2) -> V2 {
        velocity.capped(BODY_SPEED) * (1.0 / self.slide_unit)
    }

    /// What is stored for a slide of this many cells a second.
    pub(super) fn slide_for(&self, velocity: V2) -> V2 {
        match self.ice {
            Ice::Physical(ice) => velocity.capped(ice.top_speed),
            Ice::Classic(_) => V2::new(velocity.x / self.slide_unit, velocity.y / self.slide_unit),
        }
    }
}

/// None of this changes while units are stepped.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub physics: &'a Physics,
    pub terrain: Option<&'a Terrain>,
    /// `None` if there are no platforms.
    pub decks: Option<Decks<'a>>,
    pub backend: Backend,
    pub reports_footing: bool,
}

impl Context<'_> {
    #[inline]
    pub(super) fn without_decks(&self) -> Self {
        Self { decks: None, ..*self }
    }

    /// That for the bodies which go in lanes, and that for any near decks, which go singly. Each comes with whether it is the latter.
    #[inline]
    pub(super) fn split(&self) -> impl Iterator<Item = (bool, Self)> {
        let singly = self.decks.map(|_| (true, Self { backend: Backend::Scalar, ..*self }));
        std::iter::once((false, self.without_decks())).chain(singly)
    }

    /// Far below everything if there is none.
    #[inline(always)]
    pub(super) fn water_level(&self) -> f32 {
        self.terrain.and_then(Terrain::water_level).unwrap_or(f32::MIN)
    }

    pub(super) fn surface_at(&self, point: V2) -> Surface {
        self.terrain.map_or(Surface::Ground, |terrain| terrain.surfaces().at(point.into()))
    }
}
