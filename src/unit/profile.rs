//! The constants of units, kept once for all that have the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::lanes::{Lanes, cos, sin};
use crate::model::{Body, Unit};
use crate::store::{Digest, clone_reusing_buffers};

/// The hover height of a sphere that does not follow the ground.
pub(super) const NO_HOVER: f32 = -1.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    /// The steepest rise for each cell, the step height, the hover height and the swimming depth.
    pub(super) limits: [f32; 4],
    /// The turns a second, the swimming speed, the flying speed and the restitution.
    pub(super) agility: [f32; 4],
    /// Its mass is not used: that varies too much to be shared.
    pub body: Body,
    key: Key,
    pub(super) digest: u64,
}

/// The bits of all that a profile is made from.
type Key = [u32; 15];

impl Profile {
    fn key(hover: f32, body: &Body) -> Key {
        #[rustfmt::skip]
        let &Body {
            mass: _, restitution, walk_speed, run_speed, crouch_speed, swim_speed, fly_speed, jump_speed,
            turn_rate, slope_limit, step_height, swim_depth, yaw_offset, packet_interval, collides,
        } = body;
        #[rustfmt::skip]
        let numbers = [
            hover, restitution, walk_speed, run_speed, crouch_speed, swim_speed, fly_speed, jump_speed,
            turn_rate, slope_limit, step_height, swim_depth, yaw_offset, packet_interval, collides.into(),
        ];
        numbers.map(f32::to_bits)
    }

    fn new(hover: f32, body: Body, key: Key) -> Self {
        let slope = sin(body.slope_limit / 360.0) / cos(body.slope_limit / 360.0);
        let mut digest = Digest::new(b"profile ");
        key.into_iter().for_each(|word| digest.add(word));
        Self {
            // The allowance lets a slope that is exactly at the limit be climbed, despite rounding.
            limits: [slope * 1.001, body.step_height, hover, body.swim_depth],
            agility: [body.turn_rate / 360.0, body.swim_speed, body.fly_speed, body.restitution],
            body,
            key,
            digest: digest.finish(),
        }
    }

    /// The steepest rise for each cell that it can climb.
    pub fn slope(&self) -> f32 {
        self.limits[0]
    }

    /// The height of its centre above its feet.
    pub fn hover(&self) -> f32 {
        self.limits[2].at_least(0.0)
    }
}

#[derive(Clone, Debug, Default)]
struct Table {
    profiles: Vec<Profile>,
    indices: BTreeMap<Key, u32>,
}

/// Which index a profile has never shows.
#[derive(Debug, Default)]
pub(crate) struct Profiles {
    /// Checkpoints share it until a new profile is needed.
    table: Arc<Table>,
    users: Vec<u32>,
    /// Profiles that lost their last user, some of which may have found another since.
    unused: Vec<u32>,
}

clone_reusing_buffers!(Profiles { table, users, unused });

impl Profiles {
    #[inline(always)]
    pub fn all(&self) -> &[Profile] {
        &self.table.profiles
    }

    pub(super) fn acquire(&mut self, unit: &Unit, body: Option<Body>) -> u32 {
        let hover = unit.hover.unwrap_or(if body.is_some() { 0.0 } else { NO_HOVER });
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

    pub(super) fn release(&mut self, index: u32) {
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
