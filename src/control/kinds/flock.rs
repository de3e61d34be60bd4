//! Moving with the pawns nearby: Reynolds's separation, alignment and cohesion.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::control::Pawn;
use crate::lanes::{Lanes, V2};
use crate::model::{Order, UnitId};

/// The weights of the rules, each of which gives up to about a unit vector.
const SEPARATION: f32 = 2.5;
const ALIGNMENT: f32 = 1.0;
const COHESION: f32 = 2.5;
const HOMING: f32 = 1.0;
/// The share of its range within which a pawn wants no other, and the ranges away at which home
/// pulls with all its weight.
const PERSONAL_SPACE: f32 = 0.5;
const LEASH: f32 = 6.0;
/// How much of the rules' sum is added to the heading each second.
const AGILITY: f32 = 3.0;
/// The most units that a pawn heeds, or a dense flock would cost its square. Bodies of radius 0.5 that
/// are packed tight have 58 within the default range.
const NEIGHBOURS: usize = 128;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Home {
    None,
    Point(Vec2),
    Leader(UnitId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Flock {
    home: Home,
    range: f32,
}

impl Flock {
    pub fn new(order: &Order, range: f32) -> Self {
        let home = order.unit.map(Home::Leader).or(order.points.first().copied().map(Home::Point));
        Self { home: home.unwrap_or(Home::None), range }
    }

    pub fn steer(&self, pawn: &mut Pawn) {
        let (place, heading, speed) = (pawn.point(), V2::from(pawn.heading()), pawn.gait_speed());
        let space = (PERSONAL_SPACE * self.range).nonzero();
        let (mut apart, mut offsets, mut velocities, mut mates) =
            (V2::zero(), V2::zero(), V2::zero(), 0.0);
        pawn.for_each_nearest(self.range, NEIGHBOURS, |other| {
            let offset = V2::from(other.position().truncate()) - place;
            let distance = offset.length().nonzero();
            apart =
                apart - offset * ((space - distance).at_least(0.0) / (space * distance).nonzero());
            if other.is_pawn() {
                offsets = offsets + offset;
                velocities = velocities + other.velocity().truncate().into();
                mates += 1.0;
            }
        });
        let mut wish = apart.capped(1.0) * SEPARATION
            + velocities * (ALIGNMENT / (mates * speed).nonzero())
            + offsets * (COHESION / (mates * self.range).nonzero());
        let home = match self.home {
            Home::None => None,
            Home::Point(point) => Some(point),
            Home::Leader(leader) => pawn.unit(leader).map(|leader| leader.position().truncate()),
        };
        if let Some(home) = home {
            wish = wish
                + ((V2::from(home) - place) * (1.0 / (LEASH * self.range).nonzero())).capped(1.0)
                    * HOMING;
        }
        // One that is getting nowhere is up against something, and turns along it.
        let is_held = V2::from(pawn.velocity().truncate()).dot(heading) < 0.25 * pawn.speed();
        wish = wish + (heading.left() * 2.0).only(is_held);
        // A wish that points back would hardly turn the heading, and the pawn would leave its flock.
        if wish.dot(heading) < 0.0 {
            wish = heading.left() * wish.length().times_sign_of(wish.dot(heading.left()));
        }
        let turned = heading + wish.capped(4.0) * (AGILITY * pawn.elapsed()).at_most(1.0);
        pawn.head(if turned.is_zero() { heading } else { turned }.into(), speed);
    }
}
