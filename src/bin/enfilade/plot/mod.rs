//! `--plot`: pictures of flights, of tick times and of searches, as SVG.

mod axis;
mod canvas;
mod chart;
mod flights;
mod legend;
mod line;
mod recording;
mod search;
mod timings;
mod views;

use std::path::PathBuf;

use anyhow::Result;

pub use self::canvas::Picture;
pub use self::recording::{Course, Recording};
pub use self::search::{Trial, draw_search};
pub use self::timings::{Timing, draw_timings};
use crate::output::{Kind, Output, print_or_write, svg_path};

/// Where a plot goes.
#[derive(Clone)]
pub struct PlotFile(PathBuf);

impl PlotFile {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        svg_path(text).map(Self)
    }

    pub fn output(&self) -> Output {
        Output::new("--plot", &self.0, Kind::Svg)
    }

    pub fn write(&self, picture: &Picture) -> Result<()> {
        print_or_write(&format!("{picture}\n"), Some(&self.0))
    }
}
