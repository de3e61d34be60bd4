//! What a plot needs to know of flights, taken from the world as they go.

use std::collections::BTreeMap;

use enfilade::{Driver, EventKind, MissileId, MissileStatus, Outcome, Target, Vec2, Vec3, World};

/// More than this would not be a picture that anyone could open.
const MOST_MOVERS: usize = 1_000;
/// More flights of a mover make its fan no clearer.
const MOST_TRACKS: usize = 100;
const MOST_SMALL_TRACKS: usize = 20;
const MOST_TRACKS_ON_A_SHEET: usize = 1_000;
/// The ticks of flight that a picture holds, beyond each mover's first flight.
const MOST_SAMPLES: usize = 60_000;
/// A shorter last step is too short to divide by.
const SHORTEST_STEP: f32 = 0.002;

/// Where the flights start, and what they are flown at.
#[derive(Clone, Copy)]
pub struct Course {
    pub from: Vec3,
    pub to: Vec3,
    pub target: Target,
}

impl Course {
    /// The level direction toward the target's start, or +X if that is straight up or down.
    fn ahead(&self) -> Vec2 {
        (self.to - self.from).truncate().normalize_or(Vec2::X)
    }

    /// A position as its distance ahead of the launch, its distance to the left, and its height.
    pub(super) fn local(&self, position: Vec3) -> [f64; 3] {
        let offset = (position - self.from).truncate();
        [self.ahead().dot(offset), self.ahead().perp_dot(offset), position.z].map(f64::from)
    }

    /// The point on the map that is this far ahead of the launch.
    pub(super) fn point_ahead(&self, distance: f64) -> Vec2 {
        self.from.truncate() + self.ahead() * distance as f32
    }
}

/// A missile at launch, after a tick, or at its end.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub seconds: f32,
    pub position: Vec3,
    pub core: Vec3,
    /// The speeds over the step that led here.
    pub speed: f32,
    pub core_speed: f32,
    /// What flies the step that starts here.
    pub phase: u8,
    pub driver: Driver,
    pub is_blending: bool,
}

impl Sample {
    fn of(status: &MissileStatus) -> Self {
        Self {
            seconds: status.seconds,
            position: status.position,
            core: status.core_position,
            speed: 0.0,
            core_speed: 0.0,
            phase: status.phase,
            driver: status.driver,
            is_blending: status.blend.is_some(),
        }
    }
}

/// One flight. It has two samples or more once it is over.
pub(super) struct Track {
    missile: MissileId,
    pub samples: Vec<Sample>,
    pub outcome: Option<Outcome>,
}

impl Track {
    fn last(&self) -> Sample {
        self.samples[self.samples.len() - 1]
    }

    pub fn seconds(&self) -> f32 {
        self.last().seconds
    }

    /// The samples that have a true core position. An ending's event has none.
    pub fn core_samples(&self) -> &[Sample] {
        &self.samples[..self.samples.len() - 1]
    }

    /// Whether an overlay takes it off its core path by enough to see.
    pub fn leaves_its_core(&self) -> bool {
        self.core_samples().iter().any(|sample| sample.position.distance(sample.core) > 0.01)
    }

    fn add(&mut self, mut sample: Sample) {
        let last = self.last();
        let step = sample.seconds - last.seconds;
        (sample.speed, sample.core_speed) = if step < SHORTEST_STEP {
            (last.speed, last.core_speed)
        } else {
            (sample.position.distance(last.position) / step, sample.core.distance(last.core) / step)
        };
        if let [launch] = &mut self.samples[..] {
            (launch.speed, launch.core_speed) = (sample.speed, sample.core_speed);
        }
        self.samples.push(sample);
    }
}

/// The flights of one mover. One that is invalid has none.
pub(super) struct Volley<'a> {
    pub mover: &'a str,
    /// The first few flights.
    pub tracks: Vec<Track>,
    /// How many of all the flights had each outcome, by its name.
    pub outcomes: BTreeMap<&'static str, usize>,
    /// The shortest and the longest of all the flights, in seconds.
    pub times: Option<[f32; 2]>,
}

pub struct Recording<'a> {
    pub(super) course: Course,
    pub(super) volleys: Vec<Volley<'a>>,
    /// How many movers were flown, and how many times each.
    pub(super) movers: usize,
    pub(super) count: usize,
    /// How many flights of each mover have a track.
    pub(super) tracked: usize,
    /// Where the target was at launch, and after each tick.
    target_track: Vec<Vec3>,
}

impl<'a> Recording<'a> {
    /// For `count` flights of each mover in turn, each with its index in that list as its tag.
    pub fn new(movers: &'a [String], count: usize, course: Course) -> Self {
        let volley = |mover: &'a String| Volley {
            mover,
            tracks: Vec::new(),
            outcomes: BTreeMap::new(),
            times: None,
        };
        let most = match movers.len() {
            0 | 1 => MOST_TRACKS,
            movers => (MOST_TRACKS_ON_A_SHEET / movers).clamp(1, MOST_SMALL_TRACKS),
        };
        Self {
            course,
            volleys: movers.iter().take(MOST_MOVERS).map(volley).collect(),
            movers: movers.len(),
            count,
            tracked: count.min(most),
            target_track: vec![course.to],
        }
    }

    pub fn launched(&mut self, missile: MissileId, tag: usize, world: &World) {
        if tag % self.count < self.tracked
            && let Some(volley) = self.volleys.get_mut(tag / self.count)
            && let Some(status) = world.missile(missile)
        {
            let samples = vec![Sample { seconds: 0.0, ..Sample::of(&status) }];
            volley.tracks.push(Track { missile, samples, outcome: None });
        }
    }

    /// Takes in the tick that has just been run.
    pub fn stepped(&mut self, world: &World) {
        for event in world.events() {
            let (tag, EventKind::Ended(outcome)) = (event.tag as usize, event.kind) else {
                continue;
            };
            let Some(volley) = self.volleys.get_mut(tag / self.count) else { continue };
            *volley.outcomes.entry(outcome.name()).or_default() += 1;
            let [shortest, longest] = volley.times.get_or_insert([event.seconds; 2]);
            if event.seconds < *shortest {
                *shortest = event.seconds;
            } else if event.seconds > *longest {
                *longest = event.seconds;
            }
            if let Some(track) = volley.tracks.get_mut(tag % self.count) {
                track.add(Sample {
                    seconds: event.seconds,
                    position: event.position,
                    ..track.last()
                });
                track.outcome = Some(outcome);
            }
        }
        for track in self.volleys.iter_mut().flat_map(|volley| &mut volley.tracks) {
            if let Some(status) = world.missile(track.missile) {
                track.add(Sample::of(&status));
            }
        }
        if let Target::Unit(unit) = self.course.target {
            self.target_track.extend(world.position(unit));
        }
    }

    /// Thins the fans of very long flights, which would make a file of megabytes.
    pub(super) fn thin(&mut self) {
        let samples = |flight: usize| -> usize {
            let tracks = self.volleys.iter().filter_map(|volley| volley.tracks.get(flight));
            tracks.map(|track| track.samples.len()).sum()
        };
        let mut total = 0;
        let fits = |&flight: &usize| {
            total += samples(flight);
            total <= MOST_SAMPLES
        };
        self.tracked = 1 + (1..self.tracked).take_while(fits).count();
        self.volleys.iter_mut().for_each(|volley| volley.tracks.truncate(self.tracked));
    }

    /// The target's track from the launch until a later time.
    pub(super) fn target_until(&self, seconds: f32, world: &World) -> Vec<Vec3> {
        let ticks = seconds * world.tick_rate();
        let at = |tick: usize| self.target_track[tick.min(self.target_track.len() - 1)];
        let whole = ticks as usize;
        (0..=whole).map(at).chain([at(whole).lerp(at(whole + 1), ticks.fract())]).collect()
    }
}
