//! The checks of the `[[agents]]` tables, which are the library's own [`Agent`]s.

use crate::scenario::read::Location;
use crate::{Agent, Clip, Result, World};

/// The library does not say which entry is at fault, so the agent is built up and tried by entries.
pub(crate) fn check_agent(agent: &Agent, loc: Location<'_>) -> Result<()> {
    let mut world = World::builder().tick_rate(1.0).threads(1).build()?;
    let mut check = |agent: &Agent, loc: Location<'_>| loc.blame(world.add_agent(agent.clone()));
    let Err(whole) = check(agent, loc) else { return Ok(()) };
    let mut bare = Agent::new(&agent.name);
    check(&bare, loc.key("name"))?;
    check(&bare.clone().pace(agent.pace), loc.key("pace"))?;
    bare.parts.clone_from(&agent.parts);
    check(&bare, loc.key("parts"))?;
    for (name, clip) in &agent.clips {
        check(&bare.clone().clip(name, clip.clone()), loc.key("clips").entry(name))?;
    }
    bare.clips = agent.clips.keys().map(|name| (name.clone(), Clip::new(1.0))).collect();
    check(&bare, loc.key("clips"))?;
    for (&activity, clip) in &agent.activities {
        let key = format!("{activity:?}").to_lowercase();
        check(&bare.clone().activity(activity, clip), loc.key("activities").entry(&key))?;
    }
    // One more than an agent can have is enough to find a fault, or to show that the count is it.
    for (name, input) in agent.inputs.iter().take(u64::BITS as usize + 1) {
        check(&bare.clone().input(name, input.clone()), loc.key("inputs").entry(name))?;
    }
    Err(whole)
}
