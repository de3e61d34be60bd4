//! Which of two walkers gives way to the other.

use super::snapshot::Snapshot;
use crate::lanes::{At, Column, Ints, Lanes, Mask};
use crate::model::Team;
use crate::store::SHARD;
use crate::unit::table::{Conduct, HEAVY};

/// A body's word is its team's index, and these flags.
const TEAM: u32 = 0xff;
const HOLDS: u32 = 1 << 8;
const SQUEEZES: u32 = 1 << 9;
const IS_IDLE_PAWN: u32 = 1 << 10;
const ASLEEP: u32 = 1 << 11;
const TRAVELS: u32 = 1 << 12;

/// What is known of one side.
#[derive(Clone, Copy)]
pub(super) struct Bearing<L: Lanes> {
    word: L::Ints,
    inverse_mass: L,
    moves: L::Mask,
}

impl<L: Lanes> Bearing<L> {
    #[inline(always)]
    pub fn load(
        at: At<L>,
        slots: &Column,
        (inverse_mass, moves): (L, L::Mask),
        snapshot: &Snapshot,
    ) -> Self {
        let (table, mut words) = (snapshot.table, Column::default());
        for lane in at.first()..at.first() + L::WIDTH {
            let slot = slots.0[lane] as usize;
            let groups = &table.groups[slot / SHARD];
            let conduct = match table.conducts[slot] {
                Conduct::Plain => u32::from(groups.pawns.contains(slot)) * IS_IDLE_PAWN,
                Conduct::Travels => TRAVELS,
                Conduct::Squeezes => TRAVELS | SQUEEZES,
                Conduct::Holds => HOLDS,
            };
            let sleep = u32::from(!groups.awake.contains(slot)) * ASLEEP;
            words.0[lane] = table.teams[slot].index() as u32 | conduct | sleep;
        }
        Self { word: words.ints(at), inverse_mass, moves }
    }

    #[inline(always)]
    fn team(self) -> L::Ints {
        self.word & L::Ints::repeat(TEAM)
    }

    /// The side with the higher does not budge.
    #[inline(always)]
    fn rank(self, other: Self, [are_enemies, are_heaped]: [L::Mask; 2]) -> L {
        let is_heavy = other.moves & (self.inverse_mass * HEAVY).is_le(other.inverse_mass);
        let stands =
            (are_enemies & !are_heaped & self.word.has(ASLEEP)) | (!are_enemies & is_heavy);
        self.word.has(HOLDS).select(L::splat(2.0), stands.select(L::one(), L::zero()))
    }
}

/// How some pairs behave, as their first sides see it. The other sides see its mirror image.
pub(super) struct Manners<L: Lanes> {
    pub are_enemies: L::Mask,
    /// The lanes in which it does not budge, and those in which the other does not.
    pub stands: L::Mask,
    pub is_withstood: L::Mask,
    /// The lanes in which it steps aside, and those in which the other does.
    pub makes_way: L::Mask,
    pub is_let_by: L::Mask,
    /// The lanes in which they pass through each other.
    pub passes: L::Mask,
}

impl<L: Lanes> Manners<L> {
    /// None of this applies unless `both_walk`. Enemies that `are_heaped` part as any others do, or those asleep would
    /// cage the rest for good.
    #[inline(always)]
    pub fn of(own: Bearing<L>, other: Bearing<L>, [both_walk, are_heaped]: [L::Mask; 2]) -> Self {
        let neutral = L::Ints::repeat(Team::NEUTRAL.index() as u32);
        let are_allies = own.team().is_eq(other.team())
            | own.team().is_eq(neutral)
            | other.team().is_eq(neutral);
        let are_enemies = both_walk & !are_allies;
        let (rank, other_rank) = (
            own.rank(other, [are_enemies, are_heaped]),
            other.rank(own, [are_enemies, are_heaped]),
        );
        let (stands, is_withstood) =
            (both_walk & rank.is_gt(other_rank), both_walk & rank.is_lt(other_rank));
        let are_friendly = both_walk & are_allies;
        let makes_way =
            are_friendly & !stands & own.word.has(IS_IDLE_PAWN) & !own.moves & other.moves;
        let is_let_by =
            are_friendly & !is_withstood & other.word.has(IS_IDLE_PAWN) & !other.moves & own.moves;
        let squeezes = (own.word.has(SQUEEZES)
            & (other.word.has(TRAVELS | IS_IDLE_PAWN) | !is_withstood))
            | (other.word.has(SQUEEZES) & (own.word.has(TRAVELS | IS_IDLE_PAWN) | !stands));
        Self {
            are_enemies: are_enemies & !are_heaped,
            stands,
            is_withstood,
            makes_way,
            is_let_by,
            passes: are_friendly & squeezes,
        }
    }
}
