//! Animation agents: which clips a kind of pawn has, and when they play.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::lanes::DefaultFloatMode;

/// The channels above the base are numbered from 1 to this.
pub(crate) const CHANNELS: u8 = 4;

/// What a pawn's whole body is doing.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activity {
    /// Standing.
    #[default]
    Idle,
    /// Walking, with a cycle that follows its speed.
    Walk,
    /// Running, with a cycle that follows its speed.
    Run,
    /// Crouching, still or not.
    Crouch,
    /// In deep water.
    Swim,
    /// Flying.
    Fly,
    /// Rising from a jump. The clip plays once and holds its end.
    Jump,
    /// Falling.
    Fall,
    /// Just landed. The clip plays once and holds its end.
    Land,
}

impl Activity {
    /// Every activity, each at the index that it casts to.
    pub(crate) const ALL: [Self; 9] = {
        use Activity::*;
        [Idle, Walk, Run, Crouch, Swim, Fly, Jump, Fall, Land]
    };
}

/// The clips of a kind of pawn, and the activities and inputs that play them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Agent {
    /// What pawns know it by.
    pub name: String,
    /// Up to 32 body parts.
    #[serde(default)]
    pub parts: Vec<String>,
    /// Up to 4,096 clips, by name.
    #[serde(default)]
    pub clips: BTreeMap<String, Clip>,
    /// The clip of each activity. One that is left out plays the idle clip.
    #[serde(default)]
    pub activities: BTreeMap<Activity, String>,
    /// Up to 64 inputs, by name.
    #[serde(default)]
    pub inputs: BTreeMap<String, AgentInput>,
    /// How speed picks standing, walking or running.
    #[serde(default)]
    pub pace: Pace,
}

impl Agent {
    /// An agent with no clips, at the default pace.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a body part.
    pub fn part(mut self, name: impl Into<String>) -> Self {
        self.parts.push(name.into());
        self
    }

    /// Adds a clip, or replaces the one of that name.
    pub fn clip(mut self, name: impl Into<String>, clip: Clip) -> Self {
        self.clips.insert(name.into(), clip);
        self
    }

    /// Sets the clip of an activity.
    pub fn activity(mut self, activity: Activity, clip: impl Into<String>) -> Self {
        self.activities.insert(activity, clip.into());
        self
    }

    /// Adds an input, or replaces the one of that name.
    pub fn input(mut self, name: impl Into<String>, input: AgentInput) -> Self {
        self.inputs.insert(name.into(), input);
        self
    }

    /// Sets the pace.
    pub fn pace(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }
}

/// A piece of animation. Its fades and parts apply when it plays on a channel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Clip {
    /// Its length, in seconds.
    pub length: f32,
    /// The seconds that it takes to reach its alpha.
    #[serde(default)]
    pub fade_in: f32,
    /// The seconds that it takes to go: its last ones, or those after its input is cleared.
    #[serde(default)]
    pub fade_out: f32,
    /// The body parts that it covers. None means the whole body.
    #[serde(default)]
    pub parts: Vec<String>,
}

impl Clip {
    /// A clip of this many seconds for the whole body, with no fades.
    pub fn new(length: f32) -> Self {
        Self { length, fade_in: 0.0, fade_out: 0.0, parts: Vec::new() }
    }

    /// Sets the fades, in seconds.
    pub fn fades(self, fade_in: f32, fade_out: f32) -> Self {
        Self { fade_in, fade_out, ..self }
    }

    /// Adds a body part to those that it covers.
    pub fn part(mut self, name: impl Into<String>) -> Self {
        self.parts.push(name.into());
        self
    }
}

/// A switch that loops a clip on a channel while it is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct AgentInput {
    /// The clip's name.
    pub clip: String,
    /// The channel, from 1 to 4.
    pub channel: u8,
    /// How much it covers what is below it, from 0 to 1. The default is 1.
    #[serde(default = "opaque")]
    pub alpha: f32,
}

fn opaque() -> f32 {
    1.0
}

impl AgentInput {
    /// Plays a clip at full alpha on a channel from 1 to 4.
    pub fn new(clip: impl Into<String>, channel: u8) -> Self {
        Self { clip: clip.into(), channel, alpha: opaque() }
    }

    /// Sets the alpha, from 0 to 1.
    pub fn alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }
}

/// The speeds, in cells a second, at which a pawn stands, walks and runs, and its cycles' lengths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Pace {
    /// It stands below this many cells a second. The default is 0.4.
    pub stand_below: f32,
    /// It walks below this speed, and otherwise runs. The default is 2.9.
    pub walk_below: f32,
    /// A walk's cycle lasts `walk_cycle - speed` seconds. The default is 4.
    pub walk_cycle: f32,
    /// A run's lasts `run_cycle + run_stride / (speed - run_offset)` seconds. The default is 0.8.
    pub run_cycle: f32,
    /// In cells. The default is 2.
    pub run_stride: f32,
    /// A speed below `walk_below`. The default is 1.9.
    pub run_offset: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            stand_below: 0.4,
            walk_below: 2.9,
            walk_cycle: 4.0,
            run_cycle: 0.8,
            run_stride: 2.0,
            run_offset: 1.9,
        }
    }
}

impl Pace {
    /// Sets the speeds below which a pawn stands and walks, in cells a second.
    pub fn thresholds(self, stand_below: f32, walk_below: f32) -> Self {
        Self { stand_below, walk_below, ..self }
    }

    /// Makes a walk's cycle last `cycle - speed` seconds.
    pub fn walk(self, cycle: f32) -> Self {
        Self { walk_cycle: cycle, ..self }
    }

    /// Makes a run's cycle last `cycle + stride / (speed - offset)` seconds.
    pub fn run(self, cycle: f32, stride: f32, offset: f32) -> Self {
        Self { run_cycle: cycle, run_stride: stride, run_offset: offset, ..self }
    }
}

/// What a pawn plays at one tick. A clip is an index into its agent's clips, in order of name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Animation {
    /// What its whole body is doing.
    pub activity: Activity,
    /// The activity's clip, if the agent has one.
    pub clip: Option<u16>,
    /// How far through its cycle that is, from 0 to 1.
    pub phase: f32,
    /// From channel 1 up.
    pub(crate) channels: [Option<ChannelClip>; CHANNELS as usize],
}

/// What one channel plays at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChannelClip {
    /// The clip.
    pub clip: u16,
    /// How far through it is, from 0 to 1.
    pub phase: f32,
    /// How much it covers what is below it, from 0 to 1, with its fades applied.
    pub alpha: f32,
    /// A bit for each of the agent's parts that it covers, the first lowest.
    pub mask: u32,
}

impl Animation {
    /// How many channels can play over the activity's clip. They are numbered from 1.
    pub const CHANNELS: u8 = CHANNELS;

    /// What a channel plays, if there is such a channel and it plays anything.
    pub fn channel(&self, channel: u8) -> Option<ChannelClip> {
        *self.channels.get(usize::from(channel).checked_sub(1)?)?
    }

    /// The shares of one of the agent's parts: that of the activity's clip, and then each channel's.
    /// They sum to 1.
    pub fn weights(&self, part: usize) -> impl ExactSizeIterator<Item = f32> + use<> {
        DefaultFloatMode::run(|| {
            let covers = |playing: &ChannelClip| part < 32 && playing.mask >> part & 1 == 1;
            let mut weights = [1.0; CHANNELS as usize + 1];
            for (index, channel) in self.channels.iter().enumerate().rev() {
                weights[index + 1] =
                    weights[0] * channel.filter(covers).map_or(0.0, |top| top.alpha);
                weights[0] -= weights[index + 1];
            }
            weights.into_iter()
        })
    }
}
