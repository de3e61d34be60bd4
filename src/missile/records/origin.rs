//! The cold records of a launch.

use super::spans::locate;
use crate::lanes::{Frame, V3};
use crate::model::{Handle, Launch, MissileId, MoverId, PlatformId, Target, UnitId};
use crate::space::{ExtraTarget, Targets};
use crate::store::state;

state! {
    copy
    /// A mover, or free fall in its stead. Each mover has the two places from twice its index on.
    #[derive(Debug)]
    pub(crate) struct PlanId {
        bits: u32,
    }
}

impl PlanId {
    #[inline(always)]
    pub fn new(mover: MoverId, falls: bool) -> Self {
        Self { bits: mover.0 << 1 | u32::from(falls) }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.bits as usize
    }

    #[inline(always)]
    pub fn mover(self) -> MoverId {
        MoverId(self.bits >> 1)
    }

    #[inline(always)]
    pub fn falls(self) -> bool {
        self.bits & 1 == 1
    }
}

state! {
    copy
    /// How a missile was launched. It stays in the missile's slot, and no kernel reads it.
    ///
    /// Launching and ending each miss the cache for it, so it is packed into one line.
    #[derive(Debug)]
    #[repr(align(64))]
    pub(crate) struct Origin {
        pub id: MissileId,
        pub key: u64,
        pub tag: u64,
        pub launcher: Option<UnitId>,
        /// The id of its target, whose kind is in the flags. A point is kept only as the missile's aim.
        pub target: Option<Handle>,
        /// The direction that the launcher faced, of any length. Until the first tick, zero means toward the target. In
        /// free fall it is the first velocity.
        pub facing: V3,
        pub impact_range: f32,
        pub plan: PlanId,
        /// The low bytes of the tick count at launch. The longest flight has under 2^22 ticks.
        born: [u8; 3],
        pub flags: u8,
    }
}

const _: () = assert!(size_of::<Origin>() == 64);

state! {
    copy
    /// The two ends of a launch. After the first tick, only drawing reads them.
    #[derive(Debug)]
    pub(crate) struct LineOfFire {
        pub from: V3,
        /// Where the target was. Unless it is a point, this is filled in as the first tick begins.
        pub point: V3,
        pub target_radius: f32,
    }
}

impl LineOfFire {
    #[inline(always)]
    pub fn of(launch: &Launch) -> Self {
        let point =
            if let Target::Point(point) = launch.target { point.into() } else { V3::zero() };
        Self::between(launch.from.into(), point)
    }

    #[inline(always)]
    pub fn between(from: V3, point: V3) -> Self {
        Self { from, point, target_radius: 0.0 }
    }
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
    /// With neither, any target is a unit.
    const AT_PLATFORM: u8 = 64;
    const AT_MISSILE: u8 = 128;

    #[inline(always)]
    pub fn new(id: MissileId, launch: &Launch, key: u64, tick: u64) -> Self {
        let [low, middle, high, ..] = tick.to_le_bytes();
        let mut origin = Self {
            id,
            key,
            tag: launch.tag,
            launcher: launch.launcher,
            target: None,
            facing: launch.forward.map_or(V3::zero(), V3::from),
            impact_range: launch.impact_range,
            plan: PlanId::new(launch.mover, launch.shot.falls),
            born: [low, middle, high],
            flags: (Self::ODD_ATTACK * (launch.attack % 2) as u8)
                | (Self::ODD_MISSILE * (launch.salvo_index % 2) as u8)
                | (Self::ATTACHED * u8::from(launch.attachments.is_some())),
        };
        origin.set_target(launch.target);
        origin
    }

    /// Its slot in its shard.
    #[inline(always)]
    pub fn slot(&self) -> usize {
        locate(self.id).1
    }

    #[inline(always)]
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Its target, unless that is a point.
    #[inline(always)]
    pub fn quarry(&self) -> Option<Target> {
        self.target.map(|id| match self.flags & (Self::AT_PLATFORM | Self::AT_MISSILE) {
            Self::AT_PLATFORM => PlatformId(id).into(),
            Self::AT_MISSILE => MissileId(id).into(),
            _ => UnitId(id).into(),
        })
    }

    #[inline(always)]
    pub fn target(&self, aim: V3) -> Target {
        self.quarry().unwrap_or(Target::Point(aim.into()))
    }

    #[inline(always)]
    pub fn set_target(&mut self, target: Target) {
        let kind;
        (kind, self.target) = match target {
            Target::Unit(unit) => (0, Some(unit.0)),
            Target::Platform(platform) => (Self::AT_PLATFORM, Some(platform.0)),
            Target::Missile(missile) => (Self::AT_MISSILE, Some(missile.0)),
            Target::Point(_) => (0, None),
        };
        self.flags = self.flags & !(Self::AT_PLATFORM | Self::AT_MISSILE) | kind;
    }

    /// The row of the target table that shows its target, as long as that is there.
    #[inline(always)]
    pub fn target_row(&self, targets: &Targets) -> u32 {
        match self.quarry() {
            Some(Target::Unit(unit)) => Targets::row_of(unit.0.slot()),
            other => {
                let extra = other.and_then(ExtraTarget::of);
                extra.map_or(Targets::FIXED_POINT, |it| targets.row_of_extra(it))
            }
        }
    }

    /// Fills in what depends on where its target is as its first tick begins.
    #[inline(always)]
    pub fn aim(&mut self, line: &mut LineOfFire, (position, radius): (V3, f32)) {
        if self.target.is_some() {
            (line.point, line.target_radius) = (position, radius);
        }
        if self.facing == V3::zero() && !self.plan.falls() {
            self.facing = (line.point - line.from).flat();
        }
    }

    /// How many ticks it had flown when `tick` ticks were complete.
    #[inline(always)]
    pub fn age(&self, tick: u64) -> u32 {
        let [low, middle, high] = self.born;
        (tick as u32).wrapping_sub(u32::from_le_bytes([low, middle, high, 0])) % (1 << 24)
    }

    /// The launcher's frame, once it is aimed.
    #[inline(always)]
    pub fn frame(&self) -> Frame {
        Frame::EAST.turned_upright_to(self.facing.direction_or(V3::X))
    }
}
