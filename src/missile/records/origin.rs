//! The cold record that every missile has.

use serde::Serialize;

use crate::lanes::{Frame, V3};
use crate::model::{Handle, Launch, MissileId, MoverId, PlatformId, Target, UnitId};
use crate::space::{ExtraTarget, Targets};
use crate::store::{SHARD, state};

state! {
    copy
    /// How a missile was launched. It stays in the missile's slot, and no kernel reads it.
    #[derive(Debug)]
    #[repr(align(32))]
    pub(crate) struct Origin {
        pub id: MissileId,
        pub key: u64,
        pub tag: u64,
        pub launcher: Option<UnitId>,
        /// The id of its target, unless that is a point. The kind is apart, where it fills padding.
        pub target: Option<Handle>,
        target_kind: TargetKind => serialised,
        pub from: V3,
        /// Where the target was. Unless it is a point, this is filled in as the first tick begins.
        pub point: V3,
        pub target_radius: f32,
        /// The direction that the launcher faced, of any length. Until the first tick, zero means toward the target.
        pub facing: V3,
        pub impact_range: f32,
        pub mover: MoverId,
        /// The low bits of the tick count at launch.
        pub born: u32,
        pub flags: u8,
    }
}

const _: () = assert!(size_of::<Origin>() == 96);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum TargetKind {
    Point,
    Unit,
    Platform,
    Missile,
}

impl Origin {
    pub const ODD_ATTACK: u8 = 1;
    pub const ODD_MISSILE: u8 = 2;
    /// Its slot has attachments, and a payload.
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
        self.id.0.slot() % SHARD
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
        if self.facing == V3::zero() {
            self.facing = (self.point - self.from).flat();
        }
    }

    /// How many ticks it had flown when `tick` ticks were complete.
    #[inline(always)]
    pub fn age(&self, tick: u64) -> u32 {
        (tick as u32).wrapping_sub(self.born)
    }

    /// The launcher's frame, once it is aimed.
    #[inline(always)]
    pub fn frame(&self) -> Frame {
        Frame::EAST.turned_upright_to(self.facing.direction_or(V3::X))
    }
}
