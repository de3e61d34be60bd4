//! Still obstacles.

use bytemuck::{Pod, Zeroable};
use engine::{Error, Form, Solid, SolidId};

use crate::error::{EnfiladeStatus, Result, guard, invalid};
use crate::ground::SURFACES;
use crate::ids::{self, EnfiladeId};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_FORM_BOX: u32 = 0;
pub const ENFILADE_FORM_SPHERE: u32 = 1;
pub const ENFILADE_FORM_CAPSULE: u32 = 2;

/// An obstacle that traces strike and vines grow over.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeSolid {
    /// It is set in one that is read.
    pub id: EnfiladeId,
    pub tag: u64,
    /// An `ENFILADE_FORM_`.
    pub form: u32,
    /// For a capsule these are the centres of its two ends.
    pub centre: [f32; 3],
    pub end: [f32; 3],
    /// For a sphere or a capsule.
    pub radius: f32,
    /// For a box: the lengths of its edges, and how it is turned.
    pub size: [f32; 3],
    pub yaw: f32,
    pub pitch: f32,
    pub roll: f32,
    /// An `ENFILADE_SURFACE_`.
    pub surface: u32,
    /// Unless it is 0, it stops bodies and routes.
    pub blocks: u32,
}

impl EnfiladeSolid {
    fn resolve(self) -> Result<Solid> {
        let centre = self.centre.into();
        let solid = match self.form {
            ENFILADE_FORM_BOX => {
                Solid::turned_cuboid(centre, self.size.into(), self.yaw, self.pitch, self.roll)
            }
            ENFILADE_FORM_SPHERE => Solid::sphere(centre, self.radius),
            ENFILADE_FORM_CAPSULE => Solid::capsule(centre, self.end.into(), self.radius),
            code => return Err(invalid("`form`", code, "an `ENFILADE_FORM_`")),
        };
        Ok(solid
            .surface(SURFACES.decode("`surface`", self.surface)?)
            .blocks(self.blocks != 0)
            .tag(self.tag))
    }

    fn of(id: SolidId, solid: Solid) -> Self {
        let (surface, blocks) = (SURFACES.encode(solid.surface), solid.blocks.into());
        let rest = Self { id: id.to_bits(), tag: solid.tag, surface, blocks, ..Self::zeroed() };
        match solid.form {
            Form::Box { centre, size, yaw, pitch, roll, .. } => Self {
                form: ENFILADE_FORM_BOX,
                centre: centre.into(),
                size: size.into(),
                yaw,
                pitch,
                roll,
                ..rest
            },
            Form::Sphere { centre, radius, .. } => {
                Self { form: ENFILADE_FORM_SPHERE, centre: centre.into(), radius, ..rest }
            }
            Form::Capsule { ends: [from, to], radius, .. } => Self {
                form: ENFILADE_FORM_CAPSULE,
                centre: from.into(),
                end: to.into(),
                radius,
                ..rest
            },
            _ => Self { form: u32::MAX, ..rest },
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_solid_init(
    out: *mut EnfiladeSolid,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Adds all of the solids or none. Their ids go to `ids`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_solids(
    world: *mut EnfiladeWorld,
    solids: *const EnfiladeSolid,
    size: usize,
    count: usize,
    ids: *mut EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| {
        let solids = memory::structs("solids", (solids, size, count), EnfiladeSolid::resolve)?;
        let mut made = Vec::new();
        world.add_solids(&solids, &mut made)?;
        memory::give(ids, made.into_iter().map(SolidId::to_bits));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_remove_solid(
    world: *mut EnfiladeWorld,
    solid: EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.remove_solid(ids::needed(SolidId::from_bits(solid))?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_solid(
    world: *const EnfiladeWorld,
    solid: EnfiladeId,
    out: *mut EnfiladeSolid,
    size: usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = ids::needed(SolidId::from_bits(solid))?;
        memory::put(
            out,
            size,
            EnfiladeSolid::of(id, world.solid(id).ok_or(Error::NoSuchSolid(id))?),
        )
    })
}

/// Every solid, in id order. Buildings are not among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_solids(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeSolid,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let mut solids = Vec::new();
        world.read_solids(&mut solids);
        memory::report((out, size, capacity), count, &solids, |&(id, solid)| {
            EnfiladeSolid::of(id, solid)
        })
    })
}
