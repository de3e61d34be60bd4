//! Reporting a tick's blows in bounded memory.

use glam::Vec2;

use crate::model::Damage;

/// A tick reports this many blows one by one, and this many more for each impact.
const LISTED: usize = 1 << 19;
const LISTED_FOR_AN_IMPACT: usize = 4;

/// A unit's blows beyond those that are listed.
#[derive(Clone, Copy, Debug)]
struct Merged {
    last: Damage,
    /// How many blows of the tick came before that one.
    order: u64,
    /// The sums of the amounts, of what shields took, and of each part of the pushes.
    sums: [f64; 4],
}

/// Past its limit it merges each unit's blows into one, so no damage goes unreported.
#[derive(Debug, Default)]
pub(crate) struct DamageLog {
    limit: usize,
    count: u64,
    /// By unit slot.
    merged: Vec<Option<Merged>>,
}

impl DamageLog {
    pub(super) fn begin(&mut self, impacts: usize) {
        (self.limit, self.count) = (LISTED + LISTED_FOR_AN_IMPACT * impacts, 0);
    }

    #[inline]
    pub(super) fn record(&mut self, last: Damage, out: &mut Vec<Damage>) {
        let (slot, order) = (last.unit.0.slot(), self.count);
        self.count += 1;
        if order < self.limit as u64 {
            return out.push(last);
        }
        self.merged.resize(self.merged.len().max(slot + 1), None);
        let earlier = self.merged[slot].map_or([0.0; 4], |merged| merged.sums);
        let own = [last.amount, last.absorbed, last.push.x, last.push.y];
        let sums = std::array::from_fn(|index| earlier[index] + f64::from(own[index]));
        self.merged[slot] = Some(Merged { last, order, sums });
    }

    /// Appends the merged blows, in the order of their last ones.
    pub(super) fn finish(&mut self, out: &mut Vec<Damage>) {
        self.merged.retain(Option::is_some);
        self.merged.sort_unstable_by_key(|merged| merged.map(|merged| merged.order));
        out.extend(self.merged.drain(..).flatten().map(|Merged { last, sums, .. }| {
            let [amount, absorbed, east, north] = sums.map(|sum| sum as f32);
            Damage { amount, absorbed, push: Vec2::new(east, north), ..last }
        }));
    }
}
