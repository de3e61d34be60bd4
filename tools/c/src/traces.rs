//! Rays and swept spheres.

use bytemuck::{Pod, Zeroable};
use engine::{Trace, UnitId};

use crate::error::{EnfiladeStatus, guard};
use crate::ground::SURFACES;
use crate::ids::{self, EnfiladeId};
use crate::memory;
use crate::world::{EnfiladeWorld, read};

/// A ray, or with a radius a sphere, that goes along a line until it strikes something.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeTrace {
    /// A unit that it passes through, or 0.
    pub ignore: EnfiladeId,
    pub from: [f32; 3],
    pub to: [f32; 3],
    pub radius: f32,
    /// It meets each of these that is not 0. By default that is all but units.
    pub terrain: u8,
    pub solids: u8,
    pub platforms: u8,
    pub units: u8,
}

impl Default for EnfiladeTrace {
    fn default() -> Self {
        Self { terrain: 1, solids: 1, platforms: 1, ..Self::zeroed() }
    }
}

/// Where a trace first struck something.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeHit {
    /// What it struck, and that thing's `ENFILADE_KIND_`, which for a miss is `NOTHING`.
    pub struck: EnfiladeId,
    pub struck_kind: u32,
    pub distance: f32,
    pub point: [f32; 3],
    pub normal: [f32; 3],
    /// An `ENFILADE_SURFACE_`.
    pub surface: u32,
    pub reserved: u32,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_trace_init(
    out: *mut EnfiladeTrace,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Writes a hit for each trace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_trace(
    world: *const EnfiladeWorld,
    traces: *const EnfiladeTrace,
    size: usize,
    count: usize,
    out: *mut EnfiladeHit,
    hit_size: usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let traces = memory::structs("traces", (traces, size, count), |given| {
            let trace = Trace::ray(given.from.into(), given.to.into()).radius(given.radius);
            let trace = trace.terrain(given.terrain != 0).solids(given.solids != 0);
            let trace = trace.platforms(given.platforms != 0).units(given.units != 0);
            Ok(UnitId::from_bits(given.ignore).into_iter().fold(trace, Trace::ignore))
        })?;
        let mut hits = Vec::new();
        world.trace_all(&traces, &mut hits)?;
        let hits = hits.into_iter().map(|hit| {
            hit.map_or(EnfiladeHit::zeroed(), |hit| {
                let (struck_kind, struck) = ids::struck(Some(hit.struck));
                let (point, normal) = (hit.point.into(), hit.normal.into());
                EnfiladeHit {
                    struck,
                    struck_kind,
                    distance: hit.distance,
                    point,
                    normal,
                    surface: SURFACES.encode(hit.surface),
                    reserved: 0,
                }
            })
        });
        memory::fill((out, hit_size, count), hits)
    })
}
