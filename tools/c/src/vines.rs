//! Lines of points that creep over the terrain and solids. docs/stage.md has the rules.

use bytemuck::{Pod, Zeroable};
use engine::{Error, Vec3, Vine, VineId};

use crate::error::{EnfiladeStatus, guard};
use crate::ids::{self, EnfiladeId};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, change, read};

/// A vine to add.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeVine {
    pub tag: u64,
    pub seed: u64,
    /// The trace that finds its first surface.
    pub start: [f32; 3],
    pub direction: [f32; 3],
    pub reach: f32,
    pub step: f32,
    pub offset: f32,
    pub max_points: u32,
    pub fan: f32,
    pub fan_traces: u32,
    /// The points that it grows in a second.
    pub rate: f32,
    pub reserved: u32,
}

impl Default for EnfiladeVine {
    fn default() -> Self {
        let Vine { reach, step, offset, max_points, fan, fan_traces, rate, .. } =
            Vine::new(Vec3::ZERO, Vec3::ZERO);
        Self { reach, step, offset, max_points, fan, fan_traces, rate, ..Self::zeroed() }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_vine_init(out: *mut EnfiladeVine, size: usize) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Adds a vine, which takes root in the next tick, and gives its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_vine(
    world: *mut EnfiladeWorld,
    vine: *const EnfiladeVine,
    size: usize,
    out: *mut EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| {
        let (out, given) = (Out::new("out", out)?, memory::one("vine", vine, size)?);
        let vine = Vine::new(given.start.into(), given.direction.into())
            .reach(given.reach)
            .seed(given.seed)
            .step(given.step)
            .offset(given.offset)
            .max_points(given.max_points)
            .fan(given.fan, given.fan_traces)
            .rate(given.rate)
            .tag(given.tag);
        out.put(world.add_vine(vine)?.to_bits())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_remove_vine(
    world: *mut EnfiladeWorld,
    vine: EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.remove_vine(ids::needed(VineId::from_bits(vine))?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_vines(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeId,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let vines = Vec::from_iter(world.vines().map(|(id, _)| id.to_bits()));
        memory::report_plain((out, capacity), count, vines.into_iter())
    })
}

/// Writes three numbers for each of up to `capacity` points that a vine has grown, from its root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_vine_points(
    world: *const EnfiladeWorld,
    vine: EnfiladeId,
    out: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = ids::needed(VineId::from_bits(vine))?;
        let points = world.vine_points(id).ok_or(Error::NoSuchVine(id))?.iter();
        memory::report_plain((out.cast(), capacity), count, points.map(|xyz| xyz.to_array()))
    })
}
