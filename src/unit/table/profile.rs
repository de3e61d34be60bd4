//! The constants of units, kept once for all that have the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::lanes::{Lanes, cos, sin};
use crate::model::{Body, Drive};
use crate::store::{Digest, state};

/// The hover height of a sphere that does not follow the ground. A flag would cost the kernel that
/// moves spheres a second look-up.
const NO_HOVER: f32 = -1.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    /// The steepest rise for each cell, the step height, the hover height and the swimming depth.
    pub(in crate::unit) limits: [f32; 4],
    /// The turns a second, the swimming speed, the flying speed and the restitution.
    pub(in crate::unit) agility: [f32; 4],
    /// The acceleration, the drive's [code](drive_code) and the turning radius.
    pub(in crate::unit) handling: [f32; 4],
    /// Its mass is not used: that varies too much to be shared.
    pub body: Body,
    key: Key,
    pub(in crate::unit) digest: u64,
}

/// The bits of all that a profile is made from.
type Key = [u32; 18];

/// A drive as a number, for a row that lanes look up.
pub(in crate::unit) const fn drive_code(drive: Drive) -> f32 {
    drive as u8 as f32
}

/// The steepest rise for each cell that a body can climb.
pub(crate) fn slope_of(body: &Body) -> f32 {
    // The allowance lets a slope that is exactly at the limit be climbed, despite rounding.
    sin(body.slope_limit / 360.0) / cos(body.slope_limit / 360.0) * 1.001
}

impl Profile {
    fn key(hover: f32, body: &Body) -> Key {
        #[rustfmt::skip]
        let &Body {
            mass: _, restitution, walk_speed, run_speed, crouch_speed, swim_speed, fly_speed, jump_speed,
            turn_rate, slope_limit, step_height, swim_depth, yaw_offset, packet_interval, collides,
            acceleration, turn_radius, drive,
        } = body;
        #[rustfmt::skip]
        let numbers = [
            hover, restitution, walk_speed, run_speed, crouch_speed, swim_speed, fly_speed, jump_speed,
            turn_rate, slope_limit, step_height, swim_depth, yaw_offset, packet_interval, collides.into(),
            acceleration, turn_radius, drive_code(drive),
        ];
        numbers.map(f32::to_bits)
    }

    fn new(hover: f32, body: Body, key: Key) -> Self {
        let mut digest = Digest::new(b"profile ");
        key.into_iter().for_each(|word| digest.add(word));
        Self {
            limits: [slope_of(&body), body.step_height, hover, body.swim_depth],
            agility: [body.turn_rate / 360.0, body.swim_speed, body.fly_speed, body.restitution],
            handling: [body.acceleration, drive_code(body.drive), body.turn_radius, 0.0],
            body,
            key,
            digest: digest.finish(),
        }
    }

    /// The steepest rise for each cell that it can climb.
    pub fn slope(&self) -> f32 {
        self.limits[0]
    }

    /// Which lanes' hover heights are those of spheres that follow the ground.
    #[inline(always)]
    pub fn hovers<L: Lanes>(hover: L) -> L::Mask {
        hover.is_ge(L::zero())
    }

    /// As [`Unit::hover`](crate::Unit#structfield.hover), which for a body is never `None`.
    pub fn hover_height(&self) -> Option<f32> {
        Some(self.limits[2]).filter(|&hover| Self::hovers(hover))
    }

    /// The height of its centre above its feet.
    pub fn hover(&self) -> f32 {
        self.limits[2].at_least(0.0)
    }
}

#[derive(Clone, Debug, Default)]
struct Interned {
    profiles: Vec<Profile>,
    indices: BTreeMap<Key, u32>,
}

state! {
    /// Which index a profile has never shows, so each unit hashes its own.
    #[derive(Debug, Default)]
    pub(crate) struct Profiles {
        /// Checkpoints share it until a new profile is needed.
        table: Arc<Interned> => derived,
        users: Vec<u32> => derived,
        /// Profiles that lost their last user, some of which may have found another since.
        unused: Vec<u32> => derived,
    }
}

impl Profiles {
    #[inline(always)]
    pub fn all(&self) -> &[Profile] {
        &self.table.profiles
    }

    /// Counts another user of a profile, which is added if it is new, and gives its index.
    pub fn acquire(&mut self, hover: Option<f32>, body: Option<Body>) -> u32 {
        let hover = hover.unwrap_or(if body.is_some() { 0.0 } else { NO_HOVER });
        let body = body.unwrap_or_default();
        let key = Profile::key(hover, &body);
        let known = self.table.indices.get(&key).copied();
        let index = known.unwrap_or_else(|| self.add(Profile::new(hover, body, key)));
        self.users[index as usize] += 1;
        index
    }

    fn add(&mut self, profile: Profile) -> u32 {
        let table = Arc::make_mut(&mut self.table);
        let free =
            std::iter::from_fn(|| self.unused.pop()).find(|&at| self.users[at as usize] == 0);
        let index = free.unwrap_or(table.profiles.len() as u32);
        if let Some(old) = table.profiles.get_mut(index as usize) {
            table.indices.remove(&old.key);
            *old = profile;
        } else {
            table.profiles.push(profile);
            self.users.push(0);
        }
        table.indices.insert(profile.key, index);
        index
    }

    pub(in crate::unit) fn release(&mut self, index: u32) {
        self.users[index as usize] -= 1;
        if self.users[index as usize] == 0 {
            // One profile can be taken up and left many times.
            if self.unused.len() > 2 * self.users.len() {
                self.unused.sort_unstable();
                self.unused.dedup();
            }
            self.unused.push(index);
        }
    }
}
