//! Finding where two encoded values differ, with no knowledge of their types.
//!
//! A list of maps that each begin with an `id` is a list of entities. They are paired by id, and
//! called after the list: those in `units`, or in `units.live`, are each a `unit`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rmpv::Value;

use crate::model::{Handle, Result};
use crate::store::{decode, split_value};

/// The most differences that are listed, and the most characters that are shown of a value.
const MOST_DIFFERENCES: usize = 20;
const LONGEST_VALUE: usize = 100;
/// The most entries of a map that is compared by key, and bytes of a list or a map that is shown.
/// Either takes tens of times its size in memory.
const LARGEST_MAP: u32 = 1 << 16;
const LARGEST_SHOWN: usize = 1 << 16;

/// One place at which two saves or two replays differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// How many ticks were complete in the first of the two.
    pub tick: u64,
    /// Such as `unit 12v1` or `command 3`, unless the field is of the world as a whole.
    pub entity: Option<String>,
    /// Such as `position[0]`. It is empty if only one of the two has the entity.
    pub field: String,
    /// What each has there, as text that is cut short if it is long, or `None` if it has nothing.
    pub values: [Option<String>; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}", self.tick)?;
        for part in self.entity.iter().chain([&self.field]).filter(|part| !part.is_empty()) {
            write!(f, ", {part}")?;
        }
        let [first, second] =
            self.values.each_ref().map(|value| value.as_deref().unwrap_or("absent"));
        write!(f, ": {first} against {second}")
    }
}

/// An encoded value on each side, if it has one.
type Pair<'a> = [Option<&'a [u8]>; 2];

/// The first differences that were found.
#[derive(Default)]
pub(crate) struct Comparison {
    pub tick: u64,
    pub found: Vec<Difference>,
}

impl Comparison {
    pub fn compare(&mut self, entity: Option<&str>, field: &str, pair: Pair<'_>) -> Result<()> {
        if pair[0] == pair[1] || self.found.len() == MOST_DIFFERENCES {
            return Ok(());
        }
        if let [Some(first), Some(second)] = pair {
            if let (Some(first), Some(second)) = (entries(first)?, entries(second)?) {
                return self.compare_maps(entity, field, [first, second]);
            }
            if let (Some(first), Some(second)) = (Items::of(first), Items::of(second)) {
                return self.compare_lists(entity, field, [first, second]);
            }
        }
        let [first, second] = pair.map(|value| value.map(text_of).transpose());
        self.note(entity, field, shown([first?, second?]));
        Ok(())
    }

    pub fn note(&mut self, entity: Option<&str>, field: &str, values: [Option<String>; 2]) {
        let (tick, entity, field) = (self.tick, entity.map(Into::into), field.into());
        if self.found.len() < MOST_DIFFERENCES {
            self.found.push(Difference { tick, entity, field, values });
        }
    }

    fn compare_maps(
        &mut self,
        entity: Option<&str>,
        field: &str,
        maps: [Entries<'_>; 2],
    ) -> Result<()> {
        let by_key = maps.each_ref().map(|map| map.iter().copied().collect::<BTreeMap<_, _>>());
        let mut seen = BTreeSet::new();
        for &(key, _) in maps.iter().flatten().filter(|(key, _)| seen.insert(key)) {
            let name = decode::<String>(key).or_else(|_| text_of(key))?;
            let field = if field.is_empty() { name } else { format!("{field}.{name}") };
            self.compare(entity, &field, by_key.each_ref().map(|map| map.get(key).copied()))?;
        }
        Ok(())
    }

    fn compare_lists(
        &mut self,
        entity: Option<&str>,
        field: &str,
        lists: [Items<'_>; 2],
    ) -> Result<()> {
        if let Some(entities) = entity.is_none().then(|| by_id(lists.clone())).flatten() {
            let list = field.trim_end_matches(".live").rsplit('.').next().unwrap_or_default();
            let noun = list.trim_end_matches('s');
            let mut differing = entities.into_iter().filter(|(_, pair)| pair[0] != pair[1]);
            return differing
                .try_for_each(|(id, pair)| self.compare(Some(&format!("{noun} {id}")), "", pair));
        }
        let [mut first, mut second] = lists;
        for index in 0_usize.. {
            let pair = [first.next().transpose()?, second.next().transpose()?];
            if pair == [None; 2] || self.found.len() == MOST_DIFFERENCES {
                break;
            } else if pair[0] != pair[1] {
                self.compare(entity, &format!("{field}[{index}]"), pair)?;
            }
        }
        Ok(())
    }
}

/// `None` unless every item is an entity.
fn by_id<'a>(lists: [Items<'a>; 2]) -> Option<BTreeMap<Handle, Pair<'a>>> {
    let mut entities = BTreeMap::<_, Pair<'_>>::new();
    for (side, list) in lists.into_iter().enumerate() {
        for item in list {
            let item = item.ok()?;
            let mut rest = item;
            rmp::decode::read_map_len(&mut rest).ok()?;
            decode::<&str>(split_value(&mut rest).ok()?).ok().filter(|&key| key == "id")?;
            entities.entry(decode(rest).ok()?).or_default()[side] = Some(item);
        }
    }
    Some(entities)
}

/// Keys and values.
type Entries<'a> = Vec<(&'a [u8], &'a [u8])>;

fn entries(mut map: &[u8]) -> Result<Option<Entries<'_>>> {
    let Ok(count @ ..=LARGEST_MAP) = rmp::decode::read_map_len(&mut map) else { return Ok(None) };
    (0..count).map(|_| Ok(Some((split_value(&mut map)?, split_value(&mut map)?)))).collect()
}

/// What is left of a list.
#[derive(Clone)]
struct Items<'a>(&'a [u8]);

impl<'a> Items<'a> {
    fn of(mut list: &'a [u8]) -> Option<Self> {
        rmp::decode::read_array_len(&mut list).ok().map(|_| Self(list))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Result<&'a [u8]>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.0.is_empty()).then(|| split_value(&mut self.0))
    }
}

fn text_of(value: &[u8]) -> Result<String> {
    if value.len() > LARGEST_SHOWN && rmp::decode::read_str_len(&mut &*value).is_err() {
        return Ok(format!("a value of {} bytes", value.len()));
    }
    decode::<Value>(value).map(|value| value.to_string())
}

/// Long values are shown from just before where they part.
fn shown(texts: [Option<String>; 2]) -> [Option<String>; 2] {
    let [first, second] = texts.each_ref().map(|text| text.as_deref().unwrap_or_default().chars());
    let alike = first.zip(second).take_while(|(first, second)| first == second).count();
    let skipped = if alike < LONGEST_VALUE / 2 { 0 } else { alike - LONGEST_VALUE / 4 };
    texts.map(|text| {
        let text = text?;
        let mut rest = text.chars().skip(skipped);
        let part: String = rest.by_ref().take(LONGEST_VALUE).collect();
        let dots = |is_cut| if is_cut { "..." } else { "" };
        Some([dots(skipped > 0), &part, dots(rest.next().is_some())].concat())
    })
}
