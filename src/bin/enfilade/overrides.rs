//! `--set` and `--vary`.

use std::fmt::Display;

use anyhow::{Result, ensure};
use clap::Args;
use enfilade::{Movers, Scenario};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::interrupt;
use crate::messages::BadUsage;
use crate::output::{merged, print, print_json, printable};

/// The most combinations for a command that reports on each in full.
const COMBINATIONS: usize = 10_000;

#[derive(Args, Default)]
pub struct Overrides {
    /// Override a key by its dotted path, as in weapons.rifle.range=30 or movers.Rocket.phases.0.speed=5
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub set: Vec<(String, String)>,
    /// The values to try for a key, as in weapons.rifle.range=20,40. The last key changes fastest
    #[arg(long, value_name = "KEY=A,B,C", value_parser = Varied::parse)]
    pub vary: Vec<Varied>,
}

/// A value for each varied key.
#[derive(Clone, Default)]
pub struct Combination(pub Vec<(String, String)>);

impl Overrides {
    /// Applies `--set`.
    pub fn apply(&self, scenario: Scenario) -> Result<Scenario> {
        self.check()?;
        Ok(Combination(self.set.clone()).apply(scenario)?)
    }

    fn check(&self) -> Result<()> {
        let is_varied =
            |(key, _): &(String, String)| self.vary.iter().any(|it| it.key == key.trim());
        ensure!(
            !self.set.iter().any(is_varied),
            BadUsage("a key that is varied cannot also be set")
        );
        Ok(())
    }

    /// Some movers with `--set` applied, and then a combination's values.
    pub fn movers(&self, mut movers: Movers, combination: &Combination) -> Result<Movers> {
        self.set
            .iter()
            .chain(&combination.0)
            .try_for_each(|(key, value)| movers.set(key, value))?;
        Ok(movers)
    }

    /// Refuses a key of a mover that is not among those that fly, since it would change nothing.
    pub fn check_flown(&self, names: &[String]) -> Result<()> {
        for key in self.set.iter().map(|it| &it.0).chain(self.vary.iter().map(|it| &it.key)) {
            let is_flown = |name: &str| names.iter().any(|it| it == name.trim());
            ensure!(
                key.split('.').nth(1).is_some_and(is_flown),
                "`{}` is of no mover that is flown",
                printable(key)
            );
        }
        Ok(())
    }

    /// Does some work for each combination in turn, until a signal comes, and prints the results.
    pub fn report_each<T: Serialize + Display>(
        &self,
        json: bool,
        work: impl Fn(&Combination) -> Result<T>,
    ) -> Result<()> {
        let mut results = Vec::new();
        for combination in self.combinations()?.iter().take_while(|_| !interrupt::is_requested()) {
            match (work(combination)?, json) {
                (result, true) => results.push(combination.with(&result)),
                (result, false) => print(format_args!("{}: {result}\n", combination.label()))?,
            }
        }
        if json { print_json(&json!({ "varied": results })) } else { Ok(()) }
    }

    /// With nothing to vary there is one, which is empty.
    pub fn combinations(&self) -> Result<Vec<Combination>> {
        self.check()?;
        let mut all = vec![Combination::default()];
        for Varied { key, values } in &self.vary {
            ensure!(
                all[0].0.iter().all(|it| it.0 != *key),
                BadUsage("a key can be varied only once")
            );
            ensure!(
                all.len() * values.len() <= COMBINATIONS,
                "--vary gives over {COMBINATIONS} combinations"
            );
            let with = |one: &Combination, value: &String| {
                Combination([&one.0[..], &[(key.clone(), value.clone())]].concat())
            };
            all = all.iter().flat_map(|one| values.iter().map(|value| with(one, value))).collect();
        }
        Ok(all)
    }
}

impl Combination {
    pub fn apply(&self, scenario: Scenario) -> enfilade::Result<Scenario> {
        self.0.iter().try_fold(scenario, |scenario, (key, value)| scenario.set(key, value))
    }

    /// As `KEY=VALUE`, with spaces between.
    pub fn label(&self) -> String {
        printable(
            &Vec::from_iter(self.0.iter().map(|(key, value)| format!("{key}={value}"))).join(" "),
        )
    }

    /// The values are text, as in a sweep's rows.
    pub fn to_json(&self) -> Map<String, Value> {
        self.0.iter().map(|(key, value)| (key.clone(), value.as_str().into())).collect()
    }

    /// A result's object, with these as its `values`.
    pub fn with(&self, result: &impl Serialize) -> Value {
        merged([json!({ "values": self.to_json() }), json!(result)]).into()
    }
}

#[derive(Clone, Hash)]
pub struct Varied {
    pub key: String,
    /// There is at least one.
    pub values: Vec<String>,
}

impl Varied {
    /// A comma within brackets, braces or quotes is part of a value.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (key, list) = text.split_once('=').ok_or("expected KEY=A,B,C")?;
        let (mut depth, mut quote) = (0_u32, None);
        let values = list.split(|character| {
            match (quote, character) {
                (Some(open), _) if open == character => quote = None,
                (None, '"' | '\'') => quote = Some(character),
                (None, '[' | '{') => depth += 1,
                (None, ']' | '}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            character == ',' && depth == 0 && quote.is_none()
        });
        let values: Vec<String> = values.map(|value| value.trim().into()).collect();
        if values.iter().any(String::is_empty) {
            return Err("expected a value on each side of each comma");
        }
        Ok(Self { key: key.trim().into(), values })
    }
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.into(), value.into()))
}
