//! One vine's growth.

use glam::Vec3;

use super::tip::Tip;
use crate::model::trace::{Hit, Trace};
use crate::model::vine::{Vine, VineEventKind, VineStop};
use crate::store::{Digest, mix, state};

state! {
    /// A vine, as far as it has grown.
    #[derive(Debug)]
    pub(crate) struct Plant {
        pub vine: Vine => derived,
        pub points: Vec<Vec3> => derived,
        /// Why it stopped, once it has.
        pub stop: Option<VineStop> => serialised,
        pub(super) tip: Tip,
        /// The ticks for which it has grown.
        pub(super) age: u64,
        /// A running hash of the definition and the points, so that hashing a world need not visit them.
        history: u64,
    }
}

impl Plant {
    pub(super) fn new(vine: Vine) -> Self {
        let mut digest = Digest::new(b"vine    ");
        digest.add_serialised(&vine);
        Self {
            vine,
            points: Vec::new(),
            stop: None,
            tip: Tip::default(),
            age: 0,
            history: digest.finish(),
        }
    }

    pub(super) fn step(
        &mut self,
        tick_rate: f32,
        trace: &impl Fn(&Trace) -> Option<Hit>,
        mut report: impl FnMut(VineEventKind),
    ) {
        // Counting from the start, unlike adding up each tick's share, cannot drift.
        let grown = self.age as f64 * f64::from(self.vine.rate) / f64::from(tick_rate);
        // Vines that are planted together would otherwise all grow in the same few ticks.
        let head_start = (mix(self.vine.seed) >> 56) as f64 / 256.0;
        let due = 1 + (grown + head_start) as u64;
        self.age += 1;
        while self.stop.is_none() && (self.points.len() as u64) < due {
            self.stop = self.grow(trace, &mut report).err();
        }
        if let Some(stop) = self.stop {
            report(VineEventKind::Stopped(stop));
        }
    }

    pub(super) fn push(&mut self, point: Vec3) {
        let mut digest = Digest::new(&self.history.to_le_bytes());
        digest.add_vector(point.into());
        self.history = digest.finish();
        self.points.push(point);
    }

    fn grow(
        &mut self,
        trace: &impl Fn(&Trace) -> Option<Hit>,
        report: &mut impl FnMut(VineEventKind),
    ) -> Result<(), VineStop> {
        let index = self.points.len() as u32;
        self.tip = if index == 0 {
            Tip::root(&self.vine, trace)
        } else {
            self.tip.next(&self.vine, trace)
        }?;
        let (point, normal) = (self.tip.point.into(), self.tip.normal.into());
        self.push(point);
        report(VineEventKind::Grew { index, point, normal });
        if index + 1 < self.vine.max_points { Ok(()) } else { Err(VineStop::Complete) }
    }
}
