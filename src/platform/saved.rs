//! Platforms in a save. A run's coefficients are worked out again from its traveller.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::definition::Definition;
use super::platforms::Platforms;
use super::shard::{SHARD, Shard};
use super::traveller::Traveller;
use crate::lanes::Frame;
use crate::model::limits::{COORDINATE, ENTITIES, UNIT_VECTOR, check_vector};
use crate::model::{Path, PlatformId, PlatformPose, Result, ensure, in_record, malformed};
use crate::space::Placement;
use crate::store::{SavedSlots, Slots, encode};

/// How far rounding may leave a traveller outside its piece, in cells.
const STRAY: f64 = 1.0e-3;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPlatforms {
    /// Each once, in the order of their first use.
    paths: Vec<Path>,
    platforms: SavedSlots<SavedPlatform>,
}

#[derive(Serialize, Deserialize)]
struct SavedPlatform {
    id: PlatformId,
    /// At each end of the latest tick.
    pose: PlatformPose,
    pose_before: PlatformPose,
    /// As in [`Traveller`], which is `lag` ticks behind.
    distance: f64,
    spun: f64,
    piece: u32,
    wait: u32,
    #[serde(default)]
    wait_share: f64,
    forward: bool,
    travelling: bool,
    held: bool,
    stopped: bool,
    active: bool,
    frozen: bool,
    changed: bool,
    lag: u32,
    /// Whether any of its run is left.
    running: bool,
    awake: bool,
    definition: Definition,
}

impl Platforms {
    pub fn save(&self) -> SavedPlatforms {
        // Whether equal paths share a table is not state, so an address only saves encoding again.
        let (mut paths, mut by_address, mut by_bytes) =
            (Vec::new(), HashMap::new(), HashMap::new());
        let mut index_of = |path: &Path| {
            *by_address.entry(path.points().as_ptr()).or_insert_with(|| {
                let bytes = encode(path).expect("a path is plain data");
                *by_bytes.entry(bytes).or_insert_with(|| {
                    paths.push(path.clone());
                    paths.len() - 1
                })
            })
        };
        let platforms = self.slots.save(|id| {
            let (shard, index) = (&self.shards[id.slot() / SHARD], id.slot() % SHARD);
            let traveller = shard.travellers[index].as_ref().expect("a live slot has a traveller");
            #[rustfmt::skip]
            let &Traveller {
                id, ref platform, distance, spun, piece, wait, forward, travelling, held, stopped,
                active, frozen, changed, wait_share, definition_digest: _,
            } = traveller;
            let [pose_before, pose] = [shard.before(index), shard.after(index)]
                .map(|placement| PlatformPose::new(placement.position, placement.frame));
            let (lag, running, awake) = (shard.lag(index), shard.is_running(index), shard.is_awake(index));
            let definition = Definition::of(platform, index_of(&platform.path));
            #[rustfmt::skip]
            let saved = SavedPlatform {
                id, pose, pose_before, distance, spun, piece, wait, forward, travelling, held, stopped,
                active, frozen, changed, lag, running, awake, wait_share, definition,
            };
            saved
        });
        SavedPlatforms { paths, platforms }
    }

    pub fn load(saved: &SavedPlatforms, tick: u64, tick_rate: f32) -> Result<Self> {
        let SavedPlatforms { paths, platforms } = saved;
        let slots = in_record("platforms", Slots::load(platforms, ENTITIES, |one| one.id.0))?;
        let mut shards = vec![Shard::default(); slots.in_use().div_ceil(SHARD)];
        for platform in &platforms.live {
            let (id, shard) = (platform.id, &mut shards[platform.id.0.slot() / SHARD]);
            in_record(format_args!("platform {id}"), platform.put_in(shard, paths, tick_rate))?;
        }
        let (shakes_positive, released) = (tick % 2 == 1, !platforms.released.is_empty());
        Ok(Self { slots, shards, tick_rate, shakes_positive, released })
    }
}

impl SavedPlatform {
    fn put_in(&self, shard: &mut Shard, paths: &[Path], tick_rate: f32) -> Result<()> {
        #[rustfmt::skip]
        let &Self {
            id, pose, pose_before, distance, spun, piece, wait, forward, travelling, held, stopped,
            active, frozen, changed, lag, running, awake, wait_share, ref definition,
        } = self;
        let path = paths.get(definition.path).ok_or_else(|| malformed("its path is missing"))?;
        let platform = definition.on(path.clone());
        platform.check()?;
        let stretch = path.pieces().get(piece as usize).map(|on| on.start - STRAY..on.end + STRAY);
        ensure(stretch.is_some_and(|stretch| stretch.contains(&distance)), "it is off its path")?;
        ensure(spun.abs() <= 1.0, "its spin is not within a turn")?;
        ensure((0.0..1.0).contains(&wait_share), "its wait's share is not within a tick")?;

        #[rustfmt::skip]
        let traveller = Traveller {
            distance, spun, piece, wait, forward, travelling, held, stopped, active, frozen, changed,
            wait_share, ..Traveller::new(id, platform)
        };
        let quiet = traveller.quiet_ticks(tick_rate).unwrap_or(0);
        ensure(lag <= quiet, "it lags by more than its run")?;
        let (index, ends) = (id.0.slot() % SHARD, [placement(pose_before)?, placement(pose)?]);
        shard.insert(index, traveller);
        shard.resume(index, ends, lag..if running { quiet } else { lag }, awake, tick_rate);
        Ok(())
    }
}

fn placement(PlatformPose { position, forward, up }: PlatformPose) -> Result<Placement> {
    // A spline can swing well outside its points.
    check_vector("its position", position, 4.0 * COORDINATE)?;
    check_vector("its forward axis", forward, UNIT_VECTOR)?;
    check_vector("its upward axis", up, UNIT_VECTOR)?;
    Ok(Placement {
        position: position.into(),
        frame: Frame { forward: forward.into(), up: up.into() },
    })
}
