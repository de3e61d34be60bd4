//! An army, as it is typed.

use anyhow::{Result, ensure};
use enfilade::limits::ENTITIES;
use enfilade::{Catalog, UnitSummary};

/// Each type once, with its count.
#[derive(Clone)]
pub struct Roster(Vec<(String, u32)>);

pub struct Squad {
    pub kind: UnitSummary,
    pub count: u32,
}

impl Roster {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut squads = Vec::<(String, u32)>::new();
        for part in text.trim().trim_end_matches(',').split(',') {
            let (name, count) = part.rsplit_once(':').unwrap_or((part, "1"));
            let (name, count) = (name.trim(), count.trim().parse().ok().filter(|&count| count > 0));
            let Some(count) = count.filter(|_| !name.is_empty() && name.parse::<u32>().is_err())
            else {
                return Err(format!(
                    "found `{}`; expected TYPE:COUNT, as in Marine:20",
                    part.trim()
                ));
            };
            match squads.iter_mut().find(|squad| squad.0 == name) {
                Some(squad) => squad.1 = squad.1.saturating_add(count),
                None => squads.push((name.into(), count)),
            }
        }
        Ok(Self(squads))
    }

    /// No squad scales away to nothing.
    pub fn squads(&self, catalog: &Catalog, scale: f64) -> Result<Vec<Squad>> {
        let squad = |(name, count): &(String, u32)| {
            let count = (f64::from(*count) * scale).round().max(1.0);
            ensure!(
                count <= ENTITIES as f64,
                "{count} units are more than the limit of {ENTITIES}"
            );
            Ok(Squad { kind: catalog.unit_type(name)?, count: count as u32 })
        };
        self.0.iter().map(squad).collect()
    }
}
