//! `--plot`: pictures of flights and of tick times, as SVG.

mod axis;
mod canvas;
mod chart;
mod flights;
mod legend;
mod line;
mod recording;
mod timings;
mod views;

use std::path::PathBuf;

use anyhow::Result;

pub use self::canvas::Picture;
pub use self::recording::{Course, Recording};
pub use self::timings::{Timing, draw_timings};
use crate::output::{OutputFile, print_or_write};

/// Where a plot goes.
#[derive(Clone)]
pub struct PlotFile(PathBuf);

impl PlotFile {
    /// Insisting on the extension keeps a slip of the hand from replacing a catalog.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let path = PathBuf::from(text);
        let is_svg = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
        if is_svg { Ok(Self(path)) } else { Err("a plot is SVG, so its name must end in .svg") }
    }

    /// Fails now, before any long work, if the file could not be written.
    pub fn check(&self) -> Result<()> {
        OutputFile::create(&self.0).map(drop)
    }

    pub fn write(&self, picture: &Picture) -> Result<()> {
        print_or_write(&format!("{picture}\n"), Some(&self.0))
    }
}
