//! What a search is for.

use clap::Args;

use crate::study::rows::Row;

#[derive(Args, Debug)]
#[group(required = true, multiple = false)]
pub struct Goal {
    /// Bring a column's mean near to a value, as in lead=0. With several, the distances add up
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = aim)]
    aim: Vec<(String, f64)>,
    /// Make a column's mean as large as it can be
    #[arg(long, alias = "maximize", value_name = "COLUMN", value_parser = column)]
    maximise: Option<String>,
    /// Make a column's mean as small as it can be
    #[arg(long, alias = "minimize", value_name = "COLUMN", value_parser = column)]
    minimise: Option<String>,
}

impl Goal {
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.aim
            .iter()
            .map(|it| &it.0)
            .chain(&self.maximise)
            .chain(&self.minimise)
            .map(String::as_str)
    }

    /// The distance from the aim, or else the column's mean. It is `None` if the rows lack a value.
    pub fn score(&self, rows: &[&Row]) -> Option<f64> {
        match self.aim[..] {
            [] => mean(rows, self.columns().next()?),
            _ => self
                .aim
                .iter()
                .map(|(column, value)| Some((mean(rows, column)? - value).abs()))
                .sum(),
        }
    }

    /// The less the better.
    pub fn loss(&self, score: Option<f64>) -> f64 {
        score.map_or(f64::INFINITY, |score| if self.maximise.is_some() { -score } else { score })
    }

    pub fn is_met(&self, score: Option<f64>) -> bool {
        !self.aim.is_empty() && score == Some(0.0)
    }

    /// What the score is.
    pub fn label(&self) -> String {
        let aims =
            Vec::from_iter(self.aim.iter().map(|(column, value)| format!("{column}={value}")));
        match self.aim[..] {
            [] => self.columns().collect(),
            _ => format!("distance from {}", aims.join(" and ")),
        }
    }
}

/// Of the rows that have a value.
pub fn mean(rows: &[&Row], column: &str) -> Option<f64> {
    let cells = Vec::from_iter(rows.iter().filter_map(|row| row.number(column)));
    (!cells.is_empty()).then(|| cells.iter().sum::<f64>() / cells.len() as f64)
}

fn column(text: &str) -> Result<String, String> {
    let columns = Row::measures();
    let found = columns.iter().find(|it| it.eq_ignore_ascii_case(text.trim()));
    found.cloned().ok_or_else(|| format!("expected one of {}", columns.join(", ")))
}

fn aim(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("expected COLUMN=VALUE")?;
    let value = value.trim().parse().ok().filter(|it: &f64| it.is_finite());
    Ok((column(name)?, value.ok_or("expected a number after the `=`")?))
}
