//! The rules of one platform, in plain code.
//!
//! A traveller is ticked only when something may happen to it. In between it falls behind while
//! the lanes play out a run of quiet ticks, and then it catches up by one multiplication. So
//! rounding does not build up from tick to tick.

use super::definition::Definition;
use crate::lanes::Lanes;
use crate::model::PlatformId;
use crate::model::platform::PlatformEventKind::{self, *};
use crate::model::platform::{
    Piece, Platform, PlatformEvent, PlatformKind, PlatformRotation, Stimulus,
};
use crate::store::{Digest, state, ticks_in};

/// The most laps, or trips from end to end, in a tick. Whatever is left of the tick is dropped.
pub(super) const MOST_LAPS: u32 = 8;
/// The longest run, in ticks, and the most turns of a spin in one. They keep the lanes precise.
const LONGEST_RUN: f64 = 4096.0;
const MOST_TURNS: f64 = 2.0;
/// A joint that is missed by this share of a tick is reached, so that rounding never costs a tick.
const SLACK: f64 = 1.0e-7;

state! {
    #[derive(Debug)]
    pub(super) struct Traveller {
        pub id: PlatformId,
        pub platform: Platform => derived,
        pub definition_digest: u64,
        /// How far it is from the path's first point.
        pub distance: f64,
        /// How far it has spun, as a fraction of a turn.
        pub spun: f64,
        pub piece: u32,
        /// The whole ticks left of a delay or a pause, and its share of the tick after those.
        pub wait: u32,
        pub wait_share: f64,
        /// Whether it is bound away from the first point.
        pub forward: bool,
        pub travelling: bool,
        /// Whether the latest tick was part of a delay.
        pub held: bool,
        /// Whether it was frozen in the latest tick.
        pub stopped: bool,
        /// Commands write only these three, which the next tick acts on.
        pub active: bool,
        pub frozen: bool,
        pub changed: bool,
    }
}

/// All that a tick's travel changes, which is put back if a body is in the way.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    distance: f64,
    spun: f64,
    piece: u32,
    wait: u32,
    wait_share: f64,
    forward: bool,
    travelling: bool,
}

impl Traveller {
    pub fn new(id: PlatformId, platform: Platform) -> Self {
        let moving = platform.kind == PlatformKind::Moving;
        let forward = (platform.active || !moving) != platform.switched;
        let distance = platform.first_distance();
        let mut digest = Digest::new(b"platform");
        digest.add_serialised(&(Definition::of(&platform, 0), platform.path.digest()));
        Self {
            id,
            definition_digest: digest.finish(),
            distance,
            spun: 0.0,
            piece: platform.path.piece_at(distance, forward) as u32,
            wait: 0,
            wait_share: 0.0,
            forward,
            travelling: false,
            held: false,
            stopped: platform.frozen,
            active: platform.active && moving,
            frozen: platform.frozen,
            changed: false,
            platform,
        }
    }

    /// Each of the three commands tells whether it changed anything.
    pub fn set_active(&mut self, active: bool) -> bool {
        let changes = self.is_moving_kind() && active != self.active;
        if changes {
            (self.active, self.changed) = (active, true);
        }
        changes
    }

    pub fn set_frozen(&mut self, frozen: bool) -> bool {
        std::mem::replace(&mut self.frozen, frozen) != frozen
    }

    pub fn stimulate(&mut self, stimulus: Stimulus) -> bool {
        let heeded = match stimulus {
            Stimulus::Missile => self.platform.on_missile,
            Stimulus::Use => self.platform.on_use,
        };
        if !heeded || !self.is_available() {
            return false;
        }
        match self.platform.kind {
            PlatformKind::Moving => self.set_active(!self.active),
            // A hit never releases it, or the second missile of a volley would undo the first.
            PlatformKind::Freezing => self.set_frozen(!self.frozen || stimulus != Stimulus::Use),
        }
    }

    pub fn is_available(&self) -> bool {
        let delayed = if self.changed { self.platform.delay > 0.0 } else { self.wait > 0 };
        !(delayed && self.is_moving_kind())
    }

    pub fn is_held(&self) -> bool {
        self.held
    }

    pub fn is_travelling(&self) -> bool {
        self.travelling
    }

    #[inline]
    fn is_moving_kind(&self) -> bool {
        self.platform.kind == PlatformKind::Moving
    }

    #[inline]
    pub fn piece(&self) -> &Piece {
        &self.platform.path.pieces()[self.piece as usize]
    }

    /// What `distance` gains in a quiet tick.
    #[inline]
    pub fn step(&self, tick_rate: f32) -> f64 {
        if !self.travelling {
            return 0.0;
        }
        let speed = self.piece().rumble.and_then(|rumble| rumble.speed);
        let step = f64::from(speed.unwrap_or(self.platform.speed)) / f64::from(tick_rate);
        if self.forward { step } else { -step }
    }

    /// What `spun` gains in a quiet tick.
    #[inline]
    pub fn spin(&self, tick_rate: f32) -> f64 {
        match self.platform.rotation {
            PlatformRotation::Own { spin, .. } if spin != 0.0 && !self.stopped => {
                f64::from(spin) / (360.0 * f64::from(tick_rate))
            }
            _ => 0.0,
        }
    }

    /// How many of the coming ticks are sure to be quiet, or `None` if it will not stir unbidden.
    #[inline]
    pub fn quiet_ticks(&self, tick_rate: f32) -> Option<u32> {
        let spin = self.spin(tick_rate).abs();
        let ticks = if self.stopped {
            return None;
        } else if self.travelling {
            (self.joint_ahead() - self.distance) / self.step(tick_rate) - 2.0 * SLACK
        } else if self.wait > 0 {
            // The last tick of a wait is not quiet, so that `wait` is above 0 just while it lasts.
            f64::from(self.wait - 1)
        } else if self.held || self.has_distance_left() {
            0.0
        } else if spin > 0.0 {
            LONGEST_RUN
        } else {
            return None;
        };
        let longest = if spin * LONGEST_RUN > MOST_TURNS { MOST_TURNS / spin } else { LONGEST_RUN };
        Some((ticks as u32).min(longest as u32))
    }

    /// Accounts for quiet ticks that the lanes have played.
    #[inline]
    pub fn catch_up(&mut self, ticks: u32, tick_rate: f32) {
        self.distance += self.step(tick_rate) * f64::from(ticks);
        self.spin_for(ticks, tick_rate);
        self.wait = self.wait.saturating_sub(ticks);
    }

    /// Plays a tick in which anything may happen. Gives where it was once it had heeded its commands.
    #[inline]
    pub fn tick(&mut self, tick_rate: f32, events: &mut Vec<PlatformEvent>) -> Progress {
        if std::mem::take(&mut self.changed) {
            self.forward = self.active != self.platform.switched;
            let delay = ticks_in(self.platform.delay, tick_rate);
            self.wait_for(delay);
            self.travelling &= delay == 0.0;
            self.report(if self.active { Activated } else { Deactivated }, 0.0, events);
        }
        if std::mem::replace(&mut self.stopped, self.frozen) != self.frozen {
            self.report(if self.frozen { Frozen } else { Released }, 0.0, events);
        }
        self.held = self.wait > 0 && !self.stopped && self.is_moving_kind();
        let Self { distance, spun, piece, wait, wait_share, forward, travelling, .. } = *self;
        self.spin_for(1, tick_rate);
        if self.stopped {
            self.travelling = false;
        } else if self.wait > 0 {
            self.wait -= 1;
        } else if self.travelling || self.has_distance_left() {
            let waited = std::mem::take(&mut self.wait_share);
            if !std::mem::replace(&mut self.travelling, true) {
                self.report(Departed, waited, events);
            }
            self.travel(waited, tick_rate, events);
        }
        Progress { distance, spun, piece, wait, wait_share, forward, travelling }
    }

    pub fn rewind(&mut self, progress: Progress) {
        Progress {
            distance: self.distance,
            spun: self.spun,
            piece: self.piece,
            wait: self.wait,
            wait_share: self.wait_share,
            forward: self.forward,
            travelling: self.travelling,
        } = progress;
    }

    /// Sends it the way that it came, unless a command has just done so.
    pub fn turn_back(&mut self) {
        if !self.is_moving_kind() {
            self.forward = !self.forward;
        } else if !self.changed {
            self.set_active(!self.active);
        }
    }

    #[inline]
    fn spin_for(&mut self, ticks: u32, tick_rate: f32) {
        let spun = self.spun + self.spin(tick_rate) * f64::from(ticks);
        self.spun = spun - f64::from(spun as i32);
    }

    /// A wait that is whole but for rounding leaves no share.
    fn wait_for(&mut self, ticks: f64) {
        self.wait = (ticks + SLACK) as u32;
        self.wait_share = (ticks - f64::from(self.wait)).max(0.0);
    }

    fn has_distance_left(&self) -> bool {
        let end = self.platform.path.end();
        match self.platform.kind {
            PlatformKind::Moving => self.distance != if self.forward { end } else { 0.0 },
            PlatformKind::Freezing => end > 0.0,
        }
    }

    #[inline]
    fn joint_ahead(&self) -> f64 {
        if self.forward { self.piece().end } else { self.piece().start }
    }

    /// Spends the rest of a tick on the path. What carries over a joint is time, since the speed may
    /// change.
    #[inline]
    fn travel(&mut self, mut elapsed: f64, tick_rate: f32, events: &mut Vec<PlatformEvent>) {
        let last = self.platform.path.pieces().len() as u32 - 1;
        let mut laps = 0;
        while self.travelling && laps < MOST_LAPS {
            let (step, joint) = (self.step(tick_rate), self.joint_ahead());
            let arrival = elapsed + (joint - self.distance) / step;
            if arrival > 1.0 + SLACK {
                self.distance += step * (1.0 - elapsed);
                return;
            }
            (self.distance, elapsed) = (joint, if arrival < 1.0 { arrival } else { 1.0 });
            self.report_points(self.piece(), self.forward, elapsed, events);
            if self.piece == if self.forward { last } else { 0 } {
                elapsed = self.finish_lap(last - self.piece, elapsed, tick_rate, events);
                laps += 1;
            } else {
                self.piece = if self.forward { self.piece + 1 } else { self.piece - 1 };
            }
        }
    }

    /// Loops, stops or turns back. `opposite` is the piece at the other end of the path. Gives how much
    /// of the tick has elapsed when it goes on.
    fn finish_lap(
        &mut self,
        opposite: u32,
        elapsed: f64,
        tick_rate: f32,
        events: &mut Vec<PlatformEvent>,
    ) -> f64 {
        let path = &self.platform.path;
        if path.is_closed() {
            self.report_points(&path.pieces()[opposite as usize], !self.forward, elapsed, events);
            if !self.is_moving_kind() {
                self.distance = if self.forward { 0.0 } else { path.end() };
                self.piece = opposite;
                return elapsed;
            }
        }
        let outward = self.forward != self.platform.switched;
        self.report(if outward { ReachedEnd } else { ReachedStart }, elapsed, events);
        if self.is_moving_kind() {
            self.travelling = false;
            return elapsed;
        }
        self.forward = !self.forward;
        if self.platform.pause == 0.0 {
            return elapsed;
        }
        let departure = elapsed + ticks_in(self.platform.pause, tick_rate);
        if departure < 1.0 - SLACK {
            self.report(Departed, departure, events);
        } else {
            self.travelling = false;
            self.wait_for(departure - 1.0);
        }
        departure
    }

    /// Reports the points at one end of a piece, in the order in which they are met.
    #[inline]
    fn report_points(&self, piece: &Piece, far: bool, elapsed: f64, out: &mut Vec<PlatformEvent>) {
        let mut points = piece.points[usize::from(far)].clone();
        while let Some(point) = if self.forward { points.next() } else { points.next_back() } {
            self.report(Crossed(point.into()), elapsed, out);
        }
    }

    fn report(&self, kind: PlatformEventKind, elapsed: f64, events: &mut Vec<PlatformEvent>) {
        let position = self.platform.course(self.piece(), self.distance, 0.0).0[0].into();
        let (tag, fraction) = (self.platform.tag, (elapsed as f32).at_least(0.0));
        events.push(PlatformEvent { kind, platform: self.id, tag, position, fraction });
    }
}
