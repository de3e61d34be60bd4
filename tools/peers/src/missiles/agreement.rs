//! Checks that two engines fly the same paths, without which their times say nothing.

use std::collections::HashMap;

use super::workload::{Engine, shots};

const MISSILES: usize = 1000;
/// The engines pace the core path slightly differently, so one may lead by part of a step.
pub const TOLERANCE: f32 = 0.3;

/// The furthest apart that the two ever have a missile, in cells. It is infinite if they end one
/// more than a tick apart.
pub fn widest_gap(ours: &mut dyn Engine, theirs: &mut dyn Engine, range: f32) -> f32 {
    let shots = shots(MISSILES, range);
    ours.launch(&shots);
    theirs.launch(&shots);
    let (mut ticks_alone, mut widest) = (vec![0; MISSILES], 0.0_f32);
    loop {
        ours.step();
        theirs.step();
        let mut unmatched: HashMap<_, _> = ours.positions().into_iter().collect();
        let theirs = theirs.positions();
        if unmatched.is_empty() && theirs.is_empty() {
            return if ticks_alone.iter().all(|&ticks| ticks <= 1) {
                widest
            } else {
                f32::INFINITY
            };
        }
        for (tag, position) in theirs {
            match unmatched.remove(&tag) {
                Some(ours) => widest = widest.max(ours.distance(position)),
                None => ticks_alone[tag as usize] += 1,
            }
        }
        unmatched.keys().for_each(|&tag| ticks_alone[tag as usize] += 1);
    }
}
