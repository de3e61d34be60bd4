//! The rows of `--events` for platforms, vines and triggers.

use enfilade::{PlatformEventKind, StageEvent, TriggerEventKind, UnitId, Vec3, VineEventKind};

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
        let new = |kind, id, name, event| Self {
            kind,
            event,
            id,
            name,
            number: None,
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
                    number: if let PlatformEventKind::Crossed(point) = event.kind {
                        Some(point)
                    } else {
                        None
                    },
                    position: Some(event.position),
                    fraction: Some(event.fraction),
                    ..new("platform", id, name, event.kind.name())
                }
            }
            StageEvent::Vine(event) => {
                let (number, position) = match event.kind {
                    VineEventKind::Grew { index, point, .. } => (Some(index), Some(point)),
                    _ => (None, world.vine_points(event.vine).and_then(<[_]>::last).copied()),
                };
                let (id, name) = (event.vine.to_string(), subject.vine_name(event.vine));
                Self { number, position, ..new("vine", id, name, event.kind.name()) }
            }
            StageEvent::Trigger(event) => {
                let (id, name) = (event.trigger.to_string(), subject.trigger_name(event.trigger));
                Self {
                    position: event.by.and_then(|unit| world.position(unit)),
                    by: event.by,
                    number: if let TriggerEventKind::Refused(action) = event.kind {
                        Some(action)
                    } else {
                        None
                    },
                    ..new("trigger", id, name, event.kind.name())
                }
            }
            _ => return None,
        })
    }
}
