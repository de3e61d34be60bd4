//! Asking for routes. docs/armies.md has the rules.

use engine::RouteQuery;

use crate::bodies::EnfiladeBody;
use crate::error::{EnfiladeStatus, Result};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, read};

unsafe fn query(
    from: *const f32,
    to: *const f32,
    radius: f32,
    (body, size): (*const EnfiladeBody, usize),
) -> Result<RouteQuery> {
    let query =
        RouteQuery::new(memory::points("from", from, 1)?[0], memory::points("to", to, 1)?[0])
            .radius(radius);
    Ok(if body.is_null() { query } else { query.body(memory::one("body", body, size)?.resolve()?) })
}

/// The route that a body, or with null the default one, would take between two points of two numbers each. It writes two
/// numbers for each of up to `capacity` points, and there are none if it could not set out. `arrives` is set to 0 if
/// the route ends only as near as it can get.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_find_route(
    world: *const EnfiladeWorld,
    from: *const f32,
    to: *const f32,
    radius: f32,
    body: *const EnfiladeBody,
    size: usize,
    out: *mut f32,
    capacity: usize,
    count: *mut usize,
    arrives: *mut u32,
) -> EnfiladeStatus {
    read(world, |world| {
        let arrives = Out::new("arrives", arrives)?;
        let route = world.find_route(&query(from, to, radius, (body, size))?)?;
        let points = route.as_ref().map_or(&[][..], |route| &route.points);
        memory::report_plain((out.cast(), capacity), count, points.iter().map(|xy| xy.to_array()))?;
        arrives.put(route.is_some_and(|route| route.arrives).into())
    })
}

/// Sets `out` as `enfilade_find_route` would set `arrives`. It needs no search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_is_reachable(
    world: *const EnfiladeWorld,
    from: *const f32,
    to: *const f32,
    radius: f32,
    body: *const EnfiladeBody,
    size: usize,
    out: *mut u32,
) -> EnfiladeStatus {
    read(world, |world| {
        Out::new("out", out)?
            .put(world.is_reachable(&query(from, to, radius, (body, size))?)?.into())
    })
}
