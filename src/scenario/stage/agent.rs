//! The checks of the `[[agents]]` tables, which are the library's own [`Agent`]s.

use crate::animation::Rig;
use crate::model::{Agent, Clip, Result};
use crate::scenario::site::Site;

/// The library does not say which entry is at fault, so the agent is built up and tried by entries.
pub(in crate::scenario) fn check_agent(agent: &Agent, site: Site<'_>) -> Result<()> {
    let check = |agent: &Agent, site: Site<'_>| site.blame(Rig::new(agent, 1.0)).map(drop);
    let Err(whole) = check(agent, site) else { return Ok(()) };
    let mut bare = Agent::new(&agent.name);
    check(&bare, site.key("name"))?;
    check(&bare.clone().pace(agent.pace), site.key("pace"))?;
    bare.parts.clone_from(&agent.parts);
    check(&bare, site.key("parts"))?;
    for (name, clip) in &agent.clips {
        check(&bare.clone().clip(name, clip.clone()), site.key("clips").entry(name))?;
    }
    bare.clips = agent.clips.keys().map(|name| (name.clone(), Clip::new(1.0))).collect();
    check(&bare, site.key("clips"))?;
    for (&activity, clip) in &agent.activities {
        let key = format!("{activity:?}").to_lowercase();
        check(&bare.clone().activity(activity, clip), site.key("activities").entry(&key))?;
    }
    // One more than an agent can have is enough to find a fault, or to show that the count is it.
    for (name, input) in agent.inputs.iter().take(u64::BITS as usize + 1) {
        check(&bare.clone().input(name, input.clone()), site.key("inputs").entry(name))?;
    }
    Err(whole)
}
