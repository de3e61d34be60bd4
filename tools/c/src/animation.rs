//! The clips that pawns play.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use engine::{Activity, Animation, UnitId};

use crate::codes::Codes;
use crate::error::EnfiladeStatus;
use crate::ids::{self, ENFILADE_NONE, EnfiladeId};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_ACTIVITY_IDLE: u32 = 0;
pub const ENFILADE_ACTIVITY_WALK: u32 = 1;
pub const ENFILADE_ACTIVITY_RUN: u32 = 2;
pub const ENFILADE_ACTIVITY_CROUCH: u32 = 3;
pub const ENFILADE_ACTIVITY_SWIM: u32 = 4;
pub const ENFILADE_ACTIVITY_FLY: u32 = 5;
pub const ENFILADE_ACTIVITY_JUMP: u32 = 6;
pub const ENFILADE_ACTIVITY_FALL: u32 = 7;
pub const ENFILADE_ACTIVITY_LAND: u32 = 8;
const ACTIVITIES: Codes<Activity> = Codes(
    "ACTIVITY",
    &[
        (ENFILADE_ACTIVITY_IDLE, Activity::Idle),
        (ENFILADE_ACTIVITY_WALK, Activity::Walk),
        (ENFILADE_ACTIVITY_RUN, Activity::Run),
        (ENFILADE_ACTIVITY_CROUCH, Activity::Crouch),
        (ENFILADE_ACTIVITY_SWIM, Activity::Swim),
        (ENFILADE_ACTIVITY_FLY, Activity::Fly),
        (ENFILADE_ACTIVITY_JUMP, Activity::Jump),
        (ENFILADE_ACTIVITY_FALL, Activity::Fall),
        (ENFILADE_ACTIVITY_LAND, Activity::Land),
    ],
);

/// What a pawn plays. A clip is an index into its agent's clips in order of name, or `ENFILADE_NONE`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeAnimation {
    pub id: EnfiladeId,
    /// An `ENFILADE_ACTIVITY_`, its clip, and how far through that it is, from 0 to 1.
    pub activity: u32,
    pub clip: i32,
    pub phase: f32,
    /// For channels 1 to 4: the clip, its phase, its weight, and a bit for each part that it covers.
    pub channel_clips: [i32; 4],
    pub channel_phases: [f32; 4],
    pub channel_alphas: [f32; 4],
    pub channel_masks: [u32; 4],
    pub reserved: u32,
}

impl EnfiladeAnimation {
    fn of(&(pawn, ref animation): &(UnitId, Animation)) -> Self {
        let channels = [1, 2, 3, 4].map(|channel| animation.channel(channel));
        Self {
            id: pawn.to_bits(),
            activity: ACTIVITIES.encode(animation.activity),
            clip: animation.clip.map_or(ENFILADE_NONE, i32::from),
            phase: animation.phase,
            channel_clips: channels.map(|it| it.map_or(ENFILADE_NONE, |it| it.clip.into())),
            channel_phases: channels.map(|it| it.map_or(0.0, |it| it.phase)),
            channel_alphas: channels.map(|it| it.map_or(0.0, |it| it.alpha)),
            channel_masks: channels.map(|it| it.map_or(0, |it| it.mask)),
            reserved: 0,
        }
    }
}

/// Adds or reloads an animation agent, from JSON such as `{"name": "elf", "clips": {"wave": {"length": 1}}}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_agent(
    world: *mut EnfiladeWorld,
    agent: *const c_char,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world.add_agent(bindings::json::agent(memory::text("agent", agent)?)?)?)
    })
}

/// Gives pawns the agent of a name, or with null none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_agents(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    name: *const c_char,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world.set_agents(&ids::units(ids, count)?, memory::optional_text("name", name)?)?)
    })
}

/// Has a pawn play a clip once, on a channel from 1 to 4 and with a weight from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_play(
    world: *mut EnfiladeWorld,
    pawn: EnfiladeId,
    clip: *const c_char,
    channel: u32,
    alpha: f32,
) -> EnfiladeStatus {
    change(world, |world| {
        let channel = channel.try_into().unwrap_or(u8::MAX);
        Ok(world.play(ids::unit(pawn)?, memory::text("clip", clip)?, channel, alpha)?)
    })
}

/// Sets an input of a pawn's agent, or with 0 clears it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_input(
    world: *mut EnfiladeWorld,
    pawn: EnfiladeId,
    input: *const c_char,
    is_set: u32,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world.set_input(ids::unit(pawn)?, memory::text("input", input)?, is_set != 0)?)
    })
}

/// What each pawn that has an agent plays, in id order, unless its tier drops animation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_animations(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeAnimation,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let mut animations = Vec::new();
        world.read_animations(&mut animations);
        memory::report((out, size, capacity), count, &animations, EnfiladeAnimation::of)
    })
}
