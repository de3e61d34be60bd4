//! An agent that has been checked, with indices for its names and ticks for its seconds.

use crate::model::animation::{Activity, Agent, AgentInput, CHANNELS, Clip, Pace};
use crate::model::limits::{MAGNITUDE, NAME_BYTES, check_number};
use crate::model::{Error, Result, nearest_name};

const PARTS: usize = u32::BITS as usize;
const CLIPS: usize = 4096;
const INPUTS: usize = u64::BITS as usize;
/// The least and the greatest length of a clip or a cycle, in seconds.
const SHORTEST: f32 = 0.001;
const LONGEST: f32 = 3600.0;

/// The seconds that a landing lasts if it has no clip.
const LANDING: f32 = 0.25;

/// Clips and inputs are in order of name.
#[derive(Clone, Debug)]
pub(crate) struct Rig {
    pub(super) clips: Vec<RigClip>,
    pub(super) inputs: Vec<RigInput>,
    pub(super) activities: [Option<u16>; Activity::ALL.len()],
    pub(super) pace: Pace,
    pub(super) tick_rate: f32,
    landing_ticks: u64,
}

/// Times are in ticks.
#[derive(Clone, Debug)]
pub(super) struct RigClip {
    pub name: String,
    pub length: f32,
    pub fade_in: f32,
    pub fade_out: f32,
    pub mask: u32,
}

#[derive(Clone, Debug)]
pub(super) struct RigInput {
    pub name: String,
    pub clip: u16,
    pub channel: u8,
    pub alpha: f32,
}

impl Rig {
    /// Checks an agent, for a world with this many ticks in a second.
    pub fn new(agent: &Agent, tick_rate: f32) -> Result<Self> {
        let Agent { parts, clips, inputs, pace, .. } = agent;
        check_count("the number of an agent's parts", parts.len(), PARTS)?;
        check_count("the number of an agent's clips", clips.len(), CLIPS)?;
        check_count("the number of an agent's inputs", inputs.len(), INPUTS)?;
        for name in parts.iter().chain(clips.keys()).chain(inputs.keys()).chain([&agent.name]) {
            check_count("the length of a name in an agent", name.len(), NAME_BYTES)?;
        }
        if let Some(at) = (0..parts.len()).find(|&at| parts[..at].contains(&parts[at])) {
            return Err(Error::invalid("a body part", format!("`{}`", parts[at]), "it only once"));
        }
        check_pace(pace)?;
        let mut activities = [None; Activity::ALL.len()];
        for (&activity, clip) in &agent.activities {
            activities[activity as usize] = Some(find("an activity's clip", clip, clips.keys())?);
        }
        let clips = clips.iter().map(|(name, clip)| RigClip::new(name, clip, parts, tick_rate));
        let inputs = inputs.iter().map(|(name, input)| RigInput::new(name, input, agent));
        let landing = agent.activities.get(&Activity::Land).and_then(|clip| agent.clips.get(clip));
        Ok(Self {
            landing_ticks: (landing.map_or(LANDING, |clip| clip.length) * tick_rate).ceil() as u64,
            clips: clips.collect::<Result<_>>()?,
            inputs: inputs.collect::<Result<_>>()?,
            activities: activities.map(|clip| clip.or(activities[Activity::Idle as usize])),
            pace: *pace,
            tick_rate,
        })
    }

    pub fn landing_ticks(&self) -> u64 {
        self.landing_ticks
    }

    pub fn clip(&self, name: &str) -> Option<u16> {
        self.clips.binary_search_by_key(&name, |clip| &clip.name).ok().map(|index| index as u16)
    }

    /// Binds an input's name. The index holds until the agent is reloaded.
    pub fn input(&self, name: &str) -> Option<u8> {
        self.inputs.binary_search_by_key(&name, |input| &input.name).ok().map(|index| index as u8)
    }
}

impl RigClip {
    fn new(name: &str, clip: &Clip, parts: &[String], tick_rate: f32) -> Result<Self> {
        check_number("a clip's length", clip.length, SHORTEST, LONGEST)?;
        check_number("a clip's fade-in", clip.fade_in, 0.0, LONGEST)?;
        check_number("a clip's fade-out", clip.fade_out, 0.0, LONGEST)?;
        let mut mask = if clip.parts.is_empty() { u32::MAX } else { 0 };
        for part in &clip.parts {
            mask |= 1 << find("a clip's part", part, parts.iter())?;
        }
        let [length, fade_in, fade_out] =
            [clip.length, clip.fade_in, clip.fade_out].map(|seconds| seconds * tick_rate);
        Ok(Self { name: name.into(), length, fade_in, fade_out, mask })
    }
}

impl RigInput {
    fn new(name: &str, input: &AgentInput, agent: &Agent) -> Result<Self> {
        check_number("an input's channel", input.channel.into(), 1.0, CHANNELS.into())?;
        check_number("an input's alpha", input.alpha, 0.0, 1.0)?;
        let clip = find("an input's clip", &input.clip, agent.clips.keys())?;
        Ok(Self { name: name.into(), clip, channel: input.channel, alpha: input.alpha })
    }
}

/// Every cycle must have a length at every speed that it is used for.
fn check_pace(pace: &Pace) -> Result<()> {
    check_number("`stand_below`", pace.stand_below, 0.0, LONGEST)?;
    check_number("`walk_below`", pace.walk_below, pace.stand_below, LONGEST)?;
    check_number("`walk_cycle`", pace.walk_cycle, pace.walk_below + SHORTEST, LONGEST)?;
    check_number("`run_cycle`", pace.run_cycle, SHORTEST, LONGEST)?;
    check_number("`run_stride`", pace.run_stride, 0.0, MAGNITUDE)?;
    check_number("`run_offset`", pace.run_offset, -MAGNITUDE, pace.walk_below - SHORTEST)
}

fn check_count(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count <= limit {
        Ok(())
    } else {
        Err(Error::invalid(what, count, format!("at most {limit}")))
    }
}

fn find<'a>(
    what: &'static str,
    name: &str,
    known: impl Iterator<Item = &'a String> + Clone,
) -> Result<u16> {
    known.clone().position(|other| other == name).map(|index| index as u16).ok_or_else(|| {
        let nearest = nearest_name(name, known.map(String::as_str));
        let hint = nearest.map_or_else(String::new, |name| format!("; did you mean `{name}`?"));
        Error::invalid(what, format!("`{name}`"), format!("one that the agent has{hint}"))
    })
}
