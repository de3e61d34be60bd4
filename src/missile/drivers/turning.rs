//! How far, and about which axes, a guided missile turns in a tick.
//!
//! Small angles are compared by their *gap*: the squared distance between two unit vectors. A
//! cosine would have no precision left there.

use crate::lanes::{Frame, Lanes, Mask, V3, atan2, cos, sin};
use crate::model::TurnType;

/// A turn this large faces anything.
pub(crate) const HALF_TURN: f32 = 0.5;
/// A missile that can turn at all corrects an error this small without rolling for it.
const SLIGHT_TURN: f32 = 2.0e-5;

/// A phase's turn type. It is a float in the phase's row, as a
/// [`RowFlag`](crate::missile::records::RowFlag) is.
#[derive(Clone, Copy)]
pub(crate) struct TurnStyle<L>(pub L);

const OPTIMAL: f32 = -1.0;
const PILOT: f32 = 0.0;
const UPRIGHT_PILOT: f32 = 1.0;

impl TurnStyle<f32> {
    pub fn encode(turn_type: TurnType) -> f32 {
        match turn_type {
            TurnType::Optimal => OPTIMAL,
            TurnType::Default => PILOT,
            TurnType::RevertToUp => UPRIGHT_PILOT,
        }
    }
}

impl<L: Lanes> TurnStyle<L> {
    #[inline(always)]
    fn is_optimal(self) -> L::Mask {
        self.0.is_le(L::splat(OPTIMAL))
    }

    #[inline(always)]
    fn reverts_to_up(self) -> L::Mask {
        self.0.is_ge(L::splat(UPRIGHT_PILOT))
    }
}

/// The gap of an angle. No two directions are further apart than that of a half turn.
#[inline(always)]
pub(crate) fn gap_of<L: Lanes>(angle: L) -> L {
    let chord = sin(angle * 0.5) * 2.0;
    angle.is_ge(L::splat(HALF_TURN)).select(L::splat(f32::INFINITY), chord * chord)
}

/// The gap that a missile closes in one tick, whichever way it lies.
#[inline(always)]
pub(crate) fn easy_gap<L: Lanes>(rates: V3<L>, style: TurnStyle<L>) -> L {
    let (slower, quicker) = (rates.x.at_most(rates.y), rates.x.at_least(rates.y));
    let by_either_axis = slower.within(L::splat(SLIGHT_TURN), quicker);
    gap_of(style.is_optimal().select(quicker, by_either_axis))
}

/// Which lanes need which kind of turn this tick.
pub(crate) struct Agility<L: Lanes> {
    /// It cannot simply face the target.
    hard: L::Mask,
    optimal: L::Mask,
    reverts: L::Mask,
}

impl<L: Lanes> Agility<L> {
    #[inline(always)]
    pub fn new(frame: Frame<L>, wanted: V3<L>, easy_gap: L, style: TurnStyle<L>) -> Self {
        let hard = (wanted - frame.forward).length_squared().is_gt(easy_gap);
        let reverts = !hard & style.reverts_to_up();
        Self { hard, optimal: style.is_optimal(), reverts }
    }

    /// The lanes in which [`Self::turn`] would do more than face the target. They are few.
    #[inline(always)]
    pub fn needs_rates(&self) -> L::Mask {
        self.hard | self.reverts
    }

    /// Turns `frame` toward `facing`, which looks at the target. `rates` are yaw, pitch and roll.
    #[inline(always)]
    pub fn turn(&self, frame: Frame<L>, facing: Frame<L>, rates: V3<L>) -> Frame<L> {
        let (wanted, mut turned) = (facing.forward, facing);
        if self.hard.any() {
            turned = Frame::select(self.hard, self.turn_hard(frame, wanted, rates), turned);
        }
        if self.reverts.any() {
            let tilt = atan2(turned.left().z, turned.up.z);
            let rolled = turned.rolled(tilt.within(-rates.z, rates.z));
            turned.up = self.reverts.select3(rolled.up, turned.up);
        }
        turned
    }

    #[inline(always)]
    fn turn_hard(&self, frame: Frame<L>, wanted: V3<L>, rates: V3<L>) -> Frame<L> {
        let (across, above) = (wanted.dot(frame.left()), wanted.dot(frame.up));
        let off_axis = (across * across + above * above).sqrt();
        // Dead astern every way round is as short, so the quicker axis gets the turn.
        let astern = off_axis.is_lt(L::splat(1.0e-6));
        let by_yaw = rates.x.is_ge(rates.y).select(L::one(), L::zero());
        let inverse = L::one() / off_axis;
        let mut turn = Turn {
            frame,
            across: astern.select(by_yaw, across * inverse),
            above: astern.select(L::one() - by_yaw, above * inverse),
            angle: rates.x.at_least(rates.y),
        };
        let piloted = self.hard & !self.optimal;
        if piloted.any() {
            let by_pilot = turn.piloted(atan2(off_axis, wanted.dot(frame.forward)), rates);
            turn.frame.up = piloted.select3(by_pilot.frame.up, frame.up);
            turn.across = piloted.select(by_pilot.across, turn.across);
            turn.above = piloted.select(by_pilot.above, turn.above);
            turn.angle = piloted.select(by_pilot.angle, turn.angle);
        }
        turn.result()
    }
}

/// A swing of the nose by `angle` toward a unit direction in the plane of left and up.
#[derive(Clone, Copy)]
struct Turn<L> {
    frame: Frame<L>,
    across: L,
    above: L,
    angle: L,
}

impl<L: Lanes> Turn<L> {
    /// Rolls to bring the quicker axis to bear on a target `off_nose` away, then lets each axis
    /// do what its rate allows.
    #[inline(always)]
    fn piloted(self, off_nose: L, rates: V3<L>) -> Self {
        let (yaw, pitch, roll) = (rates.x, rates.y, rates.z);
        let nearer_yaw = self.across.abs().is_ge(self.above.abs());
        let by_yaw = yaw.is_gt(pitch) | (yaw.is_ge(pitch) & nearer_yaw);
        let along = by_yaw.select(self.across, self.above);
        let aside = by_yaw.select(-self.above, self.across);
        let bank = atan2(aside.times_sign_of(along), along.abs()).within(-roll, roll);
        let (sine, cosine) = (sin(bank), cos(bank));
        let up = self.frame.up * cosine + self.frame.left() * sine;

        let yawed = ((self.across * cosine - self.above * sine) * off_nose).within(-yaw, yaw);
        let pitched = ((self.above * cosine + self.across * sine) * off_nose).within(-pitch, pitch);
        let angle = (yawed * yawed + pitched * pitched).sqrt();
        let inverse = L::one() / angle.nonzero();
        Self {
            frame: Frame { up, ..self.frame },
            across: yawed * inverse,
            above: pitched * inverse,
            angle: angle.at_most(self.angle),
        }
    }

    #[inline(always)]
    fn result(self) -> Frame<L> {
        let Frame { forward, up } = self.frame;
        let toward = self.frame.left() * self.across + up * self.above;
        let (sine, cosine) = (sin(self.angle), cos(self.angle));
        let new_up = up - (toward * (L::one() - cosine) + forward * sine) * self.above;
        let forward = renormalized(forward * cosine + toward * sine);
        Frame { forward, up: renormalized(new_up.across(forward)) }
    }
}

/// One Newton step toward unit length, which keeps rounding from building up over a long turn.
#[inline(always)]
fn renormalized<L: Lanes>(nearly_unit: V3<L>) -> V3<L> {
    nearly_unit * (L::splat(1.5) - nearly_unit.length_squared() * 0.5)
}
