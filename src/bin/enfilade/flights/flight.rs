//! Following one flight.

use enfilade::{Driver, Event, MissileStatus, Vec3, angle_of, vec2};
use serde::Serialize;
use serde_json::{Map, Value};

/// The outcome for a mover that its catalog has wrong.
pub const INVALID: &str = "invalid";
/// A move that is shorter than this, in cells, has no direction to speak of.
const STILL: f32 = 1.0e-4;
/// The most that a mover has.
const PHASES: usize = 5;

#[derive(Serialize)]
pub struct Flight<'a> {
    pub mover: &'a str,
    pub outcome: &'static str,
    pub seconds: f32,
    pub end: Vec3,
    /// From the launch to where the target starts, in the ground plane.
    pub range: f32,
    /// How often its course has come round, whichever way, without its overlays.
    pub turns: f32,
    /// That of its path, in cells, and that over the straight line between its ends.
    pub length: f32,
    pub detour: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<&'a Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<Vec3>>,
    #[serde(skip)]
    pub track: Track,
}

#[derive(Default)]
pub struct Track {
    from: Vec3,
    core: Vec3,
    heading: Vec3,
    pub turns_by_phase: [f32; PHASES],
    /// As it was after its latest whole tick.
    pub phase: Option<(u8, Driver)>,
}

impl<'a> Flight<'a> {
    /// A flight that is `invalid` until it finishes.
    pub fn at_launch(mover: &'a str, [from, to]: [Vec3; 2], keeps_path: bool) -> Self {
        Self {
            mover,
            outcome: INVALID,
            seconds: 0.0,
            end: from,
            range: (to - from).truncate().length(),
            turns: 0.0,
            length: 0.0,
            detour: 1.0,
            values: None,
            path: keeps_path.then(|| vec![from]),
            track: Track { from, core: from, ..Track::default() },
        }
    }

    pub fn pass(&mut self, missile: &MissileStatus) {
        self.move_to(missile.position);
        let (step, track) = (missile.core_position - self.track.core, &mut self.track);
        track.phase = Some((missile.phase, missile.driver));
        if step.length() > STILL {
            let angle = vec2(step.dot(track.heading), step.cross(track.heading).length());
            let turns = if track.heading == Vec3::ZERO { 0.0 } else { angle_of(angle) / 360.0 };
            track.turns_by_phase[usize::from(missile.phase).min(PHASES - 1)] += turns;
            (track.core, track.heading) = (missile.core_position, step);
            self.turns += turns;
        }
    }

    pub fn finish(&mut self, ending: &Event) {
        self.move_to(ending.position);
        (self.outcome, self.seconds) = (ending.kind.name(), ending.seconds);
        let straight = self.end.distance(self.track.from);
        self.detour = if straight > STILL { self.length / straight } else { 1.0 };
    }

    fn move_to(&mut self, position: Vec3) {
        self.length += position.distance(self.end);
        self.end = position;
        self.path.iter_mut().for_each(|path| path.push(position));
    }
}
