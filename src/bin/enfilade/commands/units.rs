//! `enfilade units`.

use anyhow::Result;
use clap::Args;
use enfilade::{Catalog, UnitSummary, WeaponSummary};
use serde::Serialize;

use crate::messages;
use crate::movers::CatalogOptions;
use crate::output::{Columns, print, print_json, printable};
use crate::summary::counted;

/// List the unit types of some catalogs, or the built-in ones
#[derive(Args)]
pub struct Units {
    /// List only these, each with all that is left out of it
    #[arg(value_name = "TYPE")]
    names: Vec<String>,
    #[command(flatten)]
    catalogs: CatalogOptions,
    /// List only those that have a weapon
    #[arg(long, conflicts_with = "names")]
    armed: bool,
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    units: &'a [UnitSummary],
}

impl Units {
    pub fn run(self) -> Result<()> {
        let catalog = self.catalogs.read()?.unwrap_or_else(Catalog::builtin);
        let mut units =
            self.names.iter().map(|name| catalog.unit_type(name)).collect::<Result<Vec<_>, _>>()?;
        if self.names.is_empty() {
            let report = catalog.unit_types()?;
            messages::warnings(report.errors.iter().chain(&report.warnings));
            units = report.types;
            units.retain(|unit| !(self.armed && unit.weapons.is_empty()));
        }
        if self.json {
            return print_json(&Listing { units: &units });
        }
        print(table(&units))?;
        if self.names.is_empty() {
            let advice = "; name some to see what is left out of them";
            let advice = if units.iter().all(|it| it.left_out.is_empty()) { "" } else { advice };
            return print(format_args!("\n{}{advice}\n", counted(units.len(), "type")));
        }
        for UnitSummary { name, left_out, .. } in units.iter().filter(|it| !it.left_out.is_empty())
        {
            print(format_args!("\nLeft out of {}:\n", printable(name)))?;
            left_out.iter().try_for_each(|note| print(format_args!("  {}\n", printable(note))))?;
        }
        Ok(())
    }
}

/// A unit has a row for each of its weapons.
fn table(units: &[UnitSummary]) -> Columns {
    let mut table = Columns::new(&[
        "type", "health", "shield", "armour", "speed", "radius", "sight", "classes", "weapon",
        "targets", "range", "period", "damage", "attacks", "bonus",
    ]);
    for unit in units {
        let figures = [unit.shield, unit.armour, unit.speed, unit.radius, unit.sight]
            .map(|it| it.to_string());
        let own = [unit.name.clone(), unit.health.map(|it| it.to_string()).unwrap_or_default()];
        let mut own =
            Vec::from_iter(own.into_iter().chain(figures).chain([unit.classes.join(",")]));
        if unit.weapons.is_empty() {
            table.row(own.clone());
        }
        for weapon in &unit.weapons {
            table.row(own.iter().cloned().chain(cells(weapon)));
            own.fill(String::new());
        }
    }
    table
}

fn cells(weapon: &WeaponSummary) -> [String; 7] {
    let WeaponSummary { name, range, period, damage, attacks, bonus, targets, excludes, .. } =
        weapon;
    let targets =
        targets.iter().cloned().chain(excludes.iter().map(|class| format!("not {class}")));
    let bonus = bonus.iter().map(|(class, amount)| format!("{amount:+} {class}"));
    let [targets, bonus] = [Vec::from_iter(targets), bonus.collect()].map(|list| list.join(","));
    [
        name.clone(),
        targets,
        range.to_string(),
        period.to_string(),
        damage.to_string(),
        attacks.to_string(),
        bonus,
    ]
}
