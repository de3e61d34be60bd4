//! What is stored about a missile: hot records in its pool, and its cold [`Origin`].

use super::Context;
use super::blend::Mix;
use super::drivers::Leg;
use super::layout::Layout;
use super::plan::{PhasePlan, Plans};
use super::shard::SLOTS;
use crate::lanes::{Column, Frame, V3};
use crate::model::{Handle, Launch, MissileId, MoverId, PlatformId, Target, UnitId};
use crate::space::{ExtraTarget, Targets};
use crate::store::{Digest, Record, record, view_mut};

record! {
    /// What every missile has, whatever its pool.
    struct Core / CoreColumns {
        /// Its frames before and after the latest tick. Ticks write them in turn, so that keeping
        /// the earlier one for drawing takes no copy.
        frames: [Frame; 2],
        /// Where it is on the core path.
        position: V3,
        /// Its true position before the latest tick.
        previous: V3,
        /// Where the latest tick left its target.
        aim: V3,
        /// The length of the core path so far.
        flown: f32,
        /// Until the newest phase times out or the flight has been too long, whichever is first.
        ticks_left: f32,
        /// The share of its speed that the overlays leave to the core path.
        pace: f32,
        /// Its row in the target table.
        target: u32,
        /// The outro mark that it waits for.
        cue: f32,
        /// The impact range, or far below zero where it cannot arrive.
        reach: f32,
        /// The weight of height in the arrival test: 1 in space, 0 in the plane.
        depth: f32,
        /// Its slot in the shard.
        slot: u32,
    }
}

impl Core {
    /// Its frame after the context's tick. A missile that has not flown has two the same.
    #[inline(always)]
    pub fn frame(&self, context: &Context) -> Frame {
        if context.frame_after() == 0 { self.frames[0] } else { self.frames[1] }
    }

    #[inline(always)]
    pub fn distance_left(&self) -> f32 {
        (self.aim - self.position).length()
    }
}

/// The records that decide one missile's phase, taken out of its pool to be worked on alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Missile {
    pub core: Core,
    /// Its phase; during a blend, the outgoing one.
    pub leg: Leg,
    /// The blend in progress, and the incoming phase.
    pub blend: Option<(Mix, Leg)>,
    pub probes: bool,
}

impl Missile {
    /// Something to [`Self::load`] or to launch into. A missile is large, and building one to
    /// return it costs more in copies than all that is then done with it.
    pub fn blank() -> Self {
        Self { core: Core::default(), leg: Leg::BLANK, blend: None, probes: false }
    }

    #[inline(always)]
    pub fn load(&mut self, block: &[Column], lane: usize, layout: &Layout) {
        self.core = Core::read_from(block, 0, lane);
        self.probes = layout.key.probes;
        self.leg.load(layout.key.driver, &block[Layout::LEG..], lane);
        let Some(driver) = layout.key.incoming else { return self.blend = None };
        let (_, leg) = self.blend.insert((Mix::read_from(block, layout.mix, lane), Leg::BLANK));
        leg.load(driver, &block[layout.mix + Mix::WIDTH..], lane);
    }

    /// Writes all that can change between ticks, which leaves out most of the core.
    #[inline(always)]
    pub fn write_changes(&self, block: &mut [Column], lane: usize, layout: &Layout) {
        let (core, columns) = (&self.core, view_mut::<CoreColumns>(block, 0));
        core.cue.write(&mut columns.cue, lane);
        core.ticks_left.write(&mut columns.ticks_left, lane);
        core.reach.write(&mut columns.reach, lane);
        core.depth.write(&mut columns.depth, lane);
        self.leg.write(&mut block[Layout::LEG..], lane);
        if let Some((mix, incoming)) = &self.blend {
            mix.write_to(block, layout.mix, lane);
            incoming.write(&mut block[layout.mix + Mix::WIDTH..], lane);
        }
    }

    /// The pool that it belongs in.
    #[inline(always)]
    pub fn pool(&self, plans: &Plans) -> usize {
        let phase = self.leg.plan(plans);
        usize::from(self.probes) + if self.blend.is_some() { phase.blend_pool } else { phase.pool }
    }

    /// Its phase; during a blend, the incoming one.
    #[inline(always)]
    pub fn newest_phase<'a>(&self, plans: &'a Plans) -> &'a PhasePlan {
        self.blend.as_ref().map_or(&self.leg, |(_, incoming)| incoming).plan(plans)
    }
}

/// How a missile was launched. It stays in the missile's slot, and no kernel reads it.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Origin {
    pub id: MissileId,
    pub key: u64,
    pub tag: u64,
    pub launcher: Option<UnitId>,
    /// The id of its target, unless that is a point. The kind is apart, where it fills padding.
    pub target: Option<Handle>,
    target_kind: TargetKind,
    pub from: V3,
    /// Where the target was. Unless it is a point, this is filled in as the first tick begins.
    pub point: V3,
    pub target_radius: f32,
    /// The way that the launcher faced. Until the first tick, zero means toward the target.
    pub facing: V3,
    pub impact_range: f32,
    pub mover: MoverId,
    /// The low bits of the tick count at launch.
    pub born: u32,
    pub flags: u8,
}

const _: () = assert!(size_of::<Origin>() == 96);

#[derive(Clone, Copy, Debug, PartialEq)]
enum TargetKind {
    Point,
    Unit,
    Platform,
    Missile,
}

impl Origin {
    pub const ODD_ATTACK: u8 = 1;
    pub const ODD_MISSILE: u8 = 2;
    /// Its slot has attachments, and a brief.
    pub const ATTACHED: u8 = 4;
    pub const HAS_PAYLOAD: u8 = 8;
    /// It belongs in pools that probe.
    pub const PROBES: u8 = 16;
    pub const LEADS: u8 = 32;

    #[inline(always)]
    pub fn new(id: MissileId, launch: &Launch, key: u64, tick: u64) -> Self {
        let mut origin = Self {
            id,
            key,
            tag: launch.tag,
            launcher: launch.launcher,
            target: None,
            target_kind: TargetKind::Point,
            from: launch.from.into(),
            point: V3::zero(),
            target_radius: 0.0,
            facing: launch.forward.map_or(V3::zero(), V3::from),
            impact_range: launch.impact_range,
            mover: launch.mover,
            born: tick as u32,
            flags: (Self::ODD_ATTACK * (launch.attack % 2) as u8)
                | (Self::ODD_MISSILE * (launch.salvo_index % 2) as u8)
                | (Self::ATTACHED * u8::from(launch.attachments.is_some())),
        };
        origin.set_target(launch.target);
        origin
    }

    #[inline(always)]
    pub fn slot(&self) -> usize {
        self.id.0.slot() % SLOTS
    }

    #[inline(always)]
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub fn target(&self) -> Target {
        match (self.target, self.target_kind) {
            (Some(id), TargetKind::Unit) => UnitId(id).into(),
            (Some(id), TargetKind::Platform) => PlatformId(id).into(),
            (Some(id), TargetKind::Missile) => MissileId(id).into(),
            _ => Target::Point(self.point.into()),
        }
    }

    #[inline(always)]
    pub fn set_target(&mut self, target: Target) {
        (self.target_kind, self.target) = match target {
            Target::Unit(unit) => (TargetKind::Unit, Some(unit.0)),
            Target::Platform(platform) => (TargetKind::Platform, Some(platform.0)),
            Target::Missile(missile) => (TargetKind::Missile, Some(missile.0)),
            Target::Point(point) => {
                self.point = point.into();
                (TargetKind::Point, None)
            }
        };
    }

    /// The row of the target table that shows its target, as long as that is there.
    #[inline(always)]
    pub fn target_row(&self, targets: &Targets) -> u32 {
        match (self.target, self.target_kind) {
            (Some(unit), TargetKind::Unit) => Targets::row_of(unit.slot()),
            _ => ExtraTarget::of(self.target())
                .map_or(Targets::FIXED_POINT, |it| targets.row_of_extra(it)),
        }
    }

    /// Fills in what depends on where its target is as its first tick begins.
    #[inline(always)]
    pub fn aim(&mut self, (position, radius): (V3, f32)) {
        if self.target.is_some() {
            (self.point, self.target_radius) = (position, radius);
        }
        let toward = (self.point - self.from).flat();
        self.facing =
            if self.facing == V3::zero() { toward } else { self.facing }.direction_or(V3::X);
    }

    /// How many ticks it had flown when `tick` ticks were complete.
    #[inline(always)]
    pub fn age(&self, tick: u64) -> u32 {
        (tick as u32).wrapping_sub(self.born)
    }

    /// The launcher's frame, once it is aimed.
    #[inline(always)]
    pub fn frame(&self) -> Frame {
        Frame::EAST.turned_upright_to(self.facing)
    }

    #[inline]
    pub fn digest(&self, digest: &mut Digest) {
        let Self { id, key, tag, launcher, target, from, point, facing, .. } = *self;
        let kinds = u32::from(self.flags) << 8 | self.target_kind as u32;
        let target = target.map_or(0, |handle| UnitId(handle).to_bits());
        digest.add_words(&[id.to_bits(), key, tag, launcher.map_or(0, UnitId::to_bits), target]);
        digest.add_words(&[from.row(self.impact_range), point.row(self.target_radius)]);
        digest.add_words(&facing.row(0.0));
        digest.add_words(&[self.mover.0, self.born, kinds, 0]);
    }
}

/// Why a missile rolls its dice. The numbers are part of the rules: changing one changes flights.
///
/// A draw for a field that phases inherit has the counter 0, so that the value is drawn once for
/// the whole flight. Other draws count the phase or the overlay.
#[derive(Clone, Copy)]
pub(super) enum Draw {
    Speed = 0,
    Acceleration = 1,
    TurnRate = 2,
    TurnAcceleration = 3,
    FlightTime = 4,
    ArcHeight = 5,
    ThrowYaw = 6,
    ThrowPitch = 7,
    ThrowSide = 8,
    Outro = 9,
    OutroAltitude = 10,
    Scale = 11,
    Polarity = 12,
    Wavelength = 13,
    WavelengthChange = 14,
    SwingGoal = 15,
    SwingSpeed = 16,
    SwingTopSpeed = 17,
    SwingAcceleration = 18,
}

impl From<Draw> for u32 {
    #[inline(always)]
    fn from(draw: Draw) -> Self {
        draw as Self
    }
}
