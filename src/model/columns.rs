//! Events as rows of named values, for whatever writes tables of them.

use glam::{Vec2, Vec3};

use super::{
    Damage, Event, MissileId, MoverId, Outcome, PlatformEvent, PlatformEventKind, PlatformId,
    Struck, Target, TriggerEvent, TriggerEventKind, TriggerId, UnitEvent, UnitId, VineEvent,
    VineEventKind, VineId,
};

/// One cell of an event's row. It holds `None` if its column does not apply to the event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnValue {
    /// Yes or no.
    Flag(Option<bool>),
    /// A small index, such as a phase's.
    Byte(Option<u8>),
    /// An index or a count.
    Integer(Option<u32>),
    /// A number of the host's choosing.
    Tag(Option<u64>),
    /// A time, a share or an amount.
    Float(Option<f32>),
    /// A vector in the ground plane.
    Vec2(Option<Vec2>),
    /// A point or a vector.
    Vec3(Option<Vec3>),
    /// The name of a kind, such as `arrived`.
    Name(Option<&'static str>),
    /// A mover.
    Mover(Option<MoverId>),
    /// A missile.
    Missile(Option<MissileId>),
    /// A unit.
    Unit(Option<UnitId>),
    /// A platform.
    Platform(Option<PlatformId>),
    /// A vine.
    Vine(Option<VineId>),
    /// A trigger.
    Trigger(Option<TriggerId>),
    /// What a missile flies at.
    Target(Option<Target>),
    /// What a missile hit.
    Struck(Option<Struck>),
}

/// A kind of event as a row of a table. Later releases add columns at the end.
///
/// ```
/// use enfilade::{ColumnValue, Columns, Damage};
///
/// assert!(Damage::COLUMNS.contains(&("amount", ColumnValue::Float(None))));
/// ```
pub trait Columns {
    /// Each column's name, with an empty value that shows its type.
    const COLUMNS: &'static [(&'static str, ColumnValue)];

    /// Each column's name, with this event's value.
    fn columns(&self) -> impl Iterator<Item = (&'static str, ColumnValue)>;
}

macro_rules! columns {
    ($($type:ty, |$event:ident| { $($name:ident: $variant:ident = $value:expr,)* })*) => {$(
        impl Columns for $type {
            const COLUMNS: &'static [(&'static str, ColumnValue)] =
                &[$((stringify!($name), ColumnValue::$variant(None))),*];

            #[inline]
            fn columns(&self) -> impl Iterator<Item = (&'static str, ColumnValue)> {
                let $event = self;
                [$((stringify!($name), ColumnValue::$variant($value.into()))),*].into_iter()
            }
        }
    )*};
}

columns! {
    Event, |event| {
        kind: Name = event.kind.name(),
        missile: Missile = event.missile,
        mover: Mover = event.mover,
        phase: Byte = event.phase,
        launcher: Unit = event.launcher,
        target: Target = event.target,
        struck: Struck = event.struck,
        tag: Tag = event.tag,
        launcher_tag: Tag = event.launcher_tag,
        target_tag: Tag = event.target_tag,
        position: Vec3 = event.position,
        fraction: Float = event.fraction,
        seconds: Float = event.seconds,
        outcome: Name = event.kind.outcome().map(Outcome::name),
    }

    Damage, |damage| {
        unit: Unit = damage.unit,
        unit_tag: Tag = damage.unit_tag,
        missile: Missile = Some(damage.missile).filter(|&id| id != MissileId::NONE),
        tag: Tag = damage.tag,
        launcher: Unit = damage.launcher,
        launcher_tag: Tag = damage.launcher_tag,
        amount: Float = damage.amount,
        push: Vec2 = damage.push,
        position: Vec3 = damage.position,
        fraction: Float = damage.fraction,
        direct: Flag = damage.direct,
        fatal: Flag = damage.fatal,
        weapon: Integer = damage.weapon.map(|weapon| u32::from(weapon.0)),
        absorbed: Float = damage.absorbed,
    }

    UnitEvent, |event| {
        kind: Name = event.kind.name(),
        unit: Unit = event.unit,
        tag: Tag = event.tag,
        position: Vec3 = event.position,
        number: Integer = event.kind.number(),
        from_footing: Name = event.kind.footings().map(|[from, _]| from.name()),
        to_footing: Name = event.kind.footings().map(|[_, to]| to.name()),
        platform: Platform = event.kind.platform(),
        target_unit: Unit = event.kind.target(),
    }

    PlatformEvent, |event| {
        kind: Name = event.kind.name(),
        platform: Platform = event.platform,
        tag: Tag = event.tag,
        position: Vec3 = event.position,
        fraction: Float = event.fraction,
        number: Integer = match event.kind {
            PlatformEventKind::Crossed(point) => Some(point),
            _ => None,
        },
    }

    VineEvent, |event| {
        kind: Name = event.kind.name(),
        vine: Vine = event.vine,
        tag: Tag = event.tag,
        position: Vec3 = new_point(event).map(|(_, point)| point),
        number: Integer = new_point(event).map(|(index, _)| index),
    }

    TriggerEvent, |event| {
        kind: Name = event.kind.name(),
        trigger: Trigger = event.trigger,
        tag: Tag = event.tag,
        unit: Unit = event.by,
        number: Integer = match event.kind {
            TriggerEventKind::Refused(action) => Some(action),
            _ => None,
        },
    }
}

fn new_point(event: &VineEvent) -> Option<(u32, Vec3)> {
    match event.kind {
        VineEventKind::Grew { index, point, .. } => Some((index, point)),
        VineEventKind::Stopped(_) => None,
    }
}
