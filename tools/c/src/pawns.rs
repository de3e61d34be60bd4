//! Controllers, and the orders that they take.

use std::ffi::c_char;

use engine::{ControllerId, Order, UnitId};

use crate::error::{EnfiladeStatus, Result};
use crate::ids::{self, EnfiladeId, EnfiladeTarget};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

unsafe fn order(
    name: *const c_char,
    (xy, point_count): (*const f32, usize),
    unit: EnfiladeId,
    amount: *const f32,
    text: *const c_char,
) -> Result<Order> {
    let mut order = Order::named(memory::text("name", name)?.to_owned()).points(memory::points(
        "xy",
        xy,
        point_count,
    )?);
    (order.unit, order.amount) = (UnitId::from_bits(unit), amount.as_ref().copied());
    order.text = memory::optional_text("text", text)?.map(Into::into);
    Ok(order)
}

/// Gives pawns an order such as `go_to`, `march`, `attack_move` or `halt`. It takes what it needs of some points of two
/// numbers each, a unit or 0, an amount or null, and a text or null, such as a march's formation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_order(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    name: *const c_char,
    xy: *const f32,
    point_count: usize,
    unit: EnfiladeId,
    amount: *const f32,
    text: *const c_char,
) -> EnfiladeStatus {
    change(world, |world| {
        let order = order(name, (xy, point_count), unit, amount, text)?;
        Ok(world.order_all(&ids::units(ids, count)?, &order)?)
    })
}

/// As `enfilade_order`, for a player's selection: it passes over units that are gone or are no pawns. Unless
/// `is_queued` is 0 the order waits for those before it. How many took it goes to `ordered`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_order_selection(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    name: *const c_char,
    xy: *const f32,
    point_count: usize,
    unit: EnfiladeId,
    amount: *const f32,
    text: *const c_char,
    is_queued: u32,
    ordered: *mut usize,
) -> EnfiladeStatus {
    change(world, |world| {
        let mut order = order(name, (xy, point_count), unit, amount, text)?;
        order.is_queued = is_queued != 0;
        memory::give(
            ordered,
            [world.order_selection(&ids::units(ids, count)?, &order)?].into_iter(),
        );
        Ok(())
    })
}

/// Hands bodies to a controller, or with `ENFILADE_NONE` takes them from theirs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_controllers(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    controller: i32,
) -> EnfiladeStatus {
    change(world, |world| {
        let controller = ids::optional("the controller", controller, ControllerId::from_index)?;
        Ok(world.set_controllers(&ids::units(ids, count)?, controller)?)
    })
}

/// Has a pawn decide in the next tick, whatever its tier.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_wake(
    world: *mut EnfiladeWorld,
    pawn: EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.wake(ids::unit(pawn)?)?))
}

/// Replaces the points, units and platforms from which pawns' tiers are measured. Peers must agree on them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_observers(
    world: *mut EnfiladeWorld,
    targets: *const EnfiladeTarget,
    count: usize,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.set_observers(&ids::targets(targets, count)?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_observers(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeTarget,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        memory::report_plain((out, capacity), count, world.observers().iter().map(|&it| it.into()))
    })
}
