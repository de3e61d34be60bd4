//! Kinds of unit that are ready to spawn. docs/unit-types.md lists the built-in ones.

use std::ffi::c_char;

use engine::UnitTypes;

use crate::error::{EnfiladeStatus, Result, guard, unknown};
use crate::memory::{self, Out};
use crate::units::EnfiladeUnit;
use crate::world::{EnfiladeWorld, change};

/// Kinds of unit whose weapons and munitions one world has.
pub struct EnfiladeUnitTypes(UnitTypes);

unsafe fn types_at<'a>(types: *const EnfiladeUnitTypes) -> Result<&'a UnitTypes> {
    Ok(&types.as_ref().ok_or_else(|| memory::null("types"))?.0)
}

/// Gives a world the weapons and munitions of some types, from catalogs or else built in. With no catalogs and no
/// names it takes all of the built-in ones. The result is yours to give to `enfilade_unit_types_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_unit_types(
    world: *mut EnfiladeWorld,
    catalogs: *const *const c_char,
    catalog_count: usize,
    names: *const *const c_char,
    name_count: usize,
    out: *mut *mut EnfiladeUnitTypes,
) -> EnfiladeStatus {
    change(world, |world| {
        Out::new("out", out)?.put(std::ptr::null_mut())?;
        let catalogs = memory::texts("catalogs", catalogs, catalog_count)?;
        let types =
            bindings::unit_types(world, &catalogs, &memory::texts("names", names, name_count)?)?;
        Out::new("out", out)?.put(Box::into_raw(EnfiladeUnitTypes(types).into()))
    })
}

/// Starts a unit as one of a type, at the origin and in no team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_unit_type(
    types: *const EnfiladeUnitTypes,
    name: *const c_char,
    out: *mut EnfiladeUnit,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::put(out, size, types_at(types)?.get(memory::text("name", name)?)?.into()))
}

/// The bit of one of the types' classes, such as `light`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_unit_class(
    types: *const EnfiladeUnitTypes,
    name: *const c_char,
    out: *mut u64,
) -> EnfiladeStatus {
    guard(|| {
        let name = memory::text("name", name)?;
        let class = types_at(types)?.class(name).ok_or_else(|| unknown("class", name))?;
        Out::new("out", out)?.put(class.to_bits())
    })
}

/// Does nothing to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_unit_types_free(types: *mut EnfiladeUnitTypes) {
    memory::free(types);
}
