//! A table for a terminal.

use std::fmt;

use super::stdout::printable;

/// Each column is as wide as its widest cell. One of numbers is set to the right.
pub struct Columns(Vec<Vec<String>>);

impl Columns {
    pub fn new(headings: &[&str]) -> Self {
        Self(vec![headings.iter().map(|&heading| heading.into()).collect()])
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = Vec::from_iter((0..self.0[0].len()).map(|column| {
            let cells = || self.0.iter().filter_map(|row| row.get(column));
            let is_number = |cell: &String| {
                cell.is_empty() || cell.trim_end_matches('%').parse::<f64>().is_ok()
            };
            (
                cells().map(|cell| cell.chars().count()).max().unwrap_or(0),
                cells().skip(1).all(is_number),
            )
        }));
        for row in &self.0 {
            let cells = row.iter().zip(&layout).map(|(cell, &(width, is_right))| match is_right {
                true => format!("{cell:>width$}"),
                false => format!("{cell:<width$}"),
            });
            writeln!(f, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
        }
        Ok(())
    }
}
