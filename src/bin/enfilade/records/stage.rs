//! The rows of `--events` for platforms, vines and triggers.

use enfilade::{
    PlatformEventKind, StageEvent, TriggerEventKind, UnitId, Vec3, VineEventKind, VineStop,
};

use crate::subject::Subject;

/// What an event of the stage comes to, whatever it happened to.
pub(super) struct Happening<'a> {
    pub kind: &'static str,
    pub event: &'static str,
    pub id: String,
    pub name: Option<&'a str>,
    pub number: Option<u32>,
    pub position: Option<Vec3>,
    pub fraction: Option<f32>,
    pub by: Option<UnitId>,
}

impl<'a> Happening<'a> {
    /// Gives `None` for a kind of event that is newer than this.
    pub fn of(event: StageEvent, subject: &'a dyn Subject) -> Option<Self> {
        let new = |kind, id, name, (event, number)| Self {
            kind,
            event,
            id,
            name,
            number,
            position: None,
            fraction: None,
            by: None,
        };
        let world = subject.world();
        Some(match event {
            StageEvent::Platform(event) => {
                let (id, name) =
                    (event.platform.to_string(), subject.platform_name(event.platform));
                Self {
                    position: Some(event.position),
                    fraction: Some(event.fraction),
                    ..new("platform", id, name, of_platform(event.kind)?)
                }
            }
            StageEvent::Vine(event) => {
                let position = match event.kind {
                    VineEventKind::Grew { point, .. } => Some(point),
                    _ => world.vine_points(event.vine).and_then(|points| points.last().copied()),
                };
                let (id, name) = (event.vine.to_string(), subject.vine_name(event.vine));
                Self { position, ..new("vine", id, name, of_vine(event.kind)?) }
            }
            StageEvent::Trigger(event) => {
                let (id, name) = (event.trigger.to_string(), subject.trigger_name(event.trigger));
                Self {
                    position: event.by.and_then(|unit| world.position(unit)),
                    by: event.by,
                    ..new("trigger", id, name, of_trigger(event.kind)?)
                }
            }
            _ => return None,
        })
    }
}

/// An event's name, and its number if it has one.
type Wording = Option<(&'static str, Option<u32>)>;

fn of_platform(kind: PlatformEventKind) -> Wording {
    Some(match kind {
        PlatformEventKind::Activated => ("activated", None),
        PlatformEventKind::Deactivated => ("deactivated", None),
        PlatformEventKind::Frozen => ("frozen", None),
        PlatformEventKind::Released => ("released", None),
        PlatformEventKind::Departed => ("departed", None),
        PlatformEventKind::Crossed(point) => ("crossed", Some(point)),
        PlatformEventKind::ReachedEnd => ("reached_end", None),
        PlatformEventKind::ReachedStart => ("reached_start", None),
        _ => return None,
    })
}

fn of_vine(kind: VineEventKind) -> Wording {
    Some(match kind {
        VineEventKind::Grew { index, .. } => ("grew", Some(index)),
        VineEventKind::Stopped(VineStop::Complete) => ("complete", None),
        VineEventKind::Stopped(VineStop::NothingInReach) => ("nothing_in_reach", None),
        VineEventKind::Stopped(VineStop::Wedged) => ("wedged", None),
        VineEventKind::Stopped(VineStop::OutOfWorld) => ("out_of_world", None),
        _ => return None,
    })
}

fn of_trigger(kind: TriggerEventKind) -> Wording {
    Some(match kind {
        TriggerEventKind::Fired => ("fired", None),
        TriggerEventKind::Refused(action) => ("refused", Some(action)),
        TriggerEventKind::LoopCut => ("loop_cut", None),
        TriggerEventKind::Overrun => ("overrun", None),
        _ => return None,
    })
}
