//! Commands and definitions as JSON. Serde derives their form from the library's own types, so a
//! new command or field is here with no edit.

use enfilade::{Action, Agent, Applied, Command, PlatformId, TriggerId, UnitId, World};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result};

/// Enough for as many triggers within triggers as a world takes. Each of those costs 10 KB of stack.
const DEEPEST: usize = 39;

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Serde passes over a key that it does not know, which would hide a misspelt one.
fn parse<T: DeserializeOwned>(what: &str, text: &str) -> Result<T> {
    let wrong = |problem: String| Error::Invalid(format!("{what}: {problem}"));
    let value: Value = serde_json::from_str(text).map_err(|it| wrong(it.to_string()))?;
    if depth(&value) > DEEPEST {
        return Err(wrong(format!("it is nested more than {DEEPEST} deep")));
    }
    let mut unknown = None;
    let parsed = serde_ignored::deserialize(value, |path| unknown = Some(path.to_string()));
    match unknown {
        Some(path) => Err(wrong(format!("unknown field `{}`", path.replace("?.", "")))),
        None => parsed.map_err(|error| wrong(error.to_string())),
    }
}

pub fn actions(text: &str) -> Result<Vec<Action>> {
    parse("the actions", text)
}

pub fn agent(text: &str) -> Result<Agent> {
    parse("the agent", text)
}

/// Gives the id or the index of what the command made.
pub fn apply(world: &mut World, command: &str) -> Result<Option<u64>> {
    Ok(match world.apply(&parse::<Command>("the command", command)?)? {
        Applied::Unit(id) => Some(id.to_bits()),
        Applied::Missile(id) => Some(id.to_bits()),
        Applied::Solid(id) => Some(id.to_bits()),
        Applied::Platform(id) => Some(id.to_bits()),
        Applied::Vine(id) => Some(id.to_bits()),
        Applied::Trigger(id) => Some(id.to_bits()),
        Applied::Munition(id) => Some(id.index() as u64),
        Applied::Weapon(id) => Some(id.index() as u64),
        _ => None,
    })
}

/// A definition by its kind and its id or index, or `null` if the world has no such thing.
pub fn describe(world: &World, kind: &str, id: u64) -> Result<String> {
    fn text(definition: impl Serialize) -> Result<String> {
        serde_json::to_string(&definition).map_err(|error| Error::Invalid(error.to_string()))
    }
    let index = usize::try_from(id).unwrap_or(usize::MAX);
    match kind {
        "weapon" => text(world.weapons().nth(index).map(|(_, weapon)| weapon)),
        "munition" => text(world.munitions().nth(index).map(|(_, munition)| munition)),
        "platform" => text(PlatformId::from_bits(id).and_then(|id| world.platform_definition(id))),
        "trigger" => {
            let id = TriggerId::from_bits(id);
            text(world.triggers().find_map(|(own, trigger)| (Some(own) == id).then_some(trigger)))
        }
        "agent" => text(UnitId::from_bits(id).and_then(|pawn| world.agent(pawn))),
        _ => Err(Error::Invalid(format!(
            "the kind is `{kind}`; expected `weapon`, `munition`, `platform`, `trigger` or `agent`"
        ))),
    }
}
