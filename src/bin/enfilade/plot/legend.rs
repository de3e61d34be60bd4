//! The lines and symbols that mean something, and the legend that says what.

use enfilade::Outcome;

use super::canvas::{Canvas, MARGIN};
use super::line::Point;

/// Sizes in pixels. A letter's is about the mean of ordinary text.
const LINE_WIDTH: f64 = 22.0;
const SYMBOL_WIDTH: f64 = 14.0;
const LETTER: f64 = 6.0;
const ROW_HEIGHT: f64 = 18.0;

#[derive(Clone, Copy)]
pub struct Symbol {
    class: &'static str,
    outline: &'static str,
}

impl Symbol {
    pub const LAUNCH: Self = Self { class: "launch solid", outline: "m-3-3h6v6h-6z" };
    pub const TARGET: Self =
        Self { class: "target", outline: "m-7 0a7 7 0 0 0 14 0a7 7 0 0 0-14 0" };
    pub const GROUND: Self = Self { class: "ground", outline: "m-7 6v-7l5-5l5 4l4-2v10z" };
    pub const DOT: Self =
        Self { class: "solid", outline: "m-2.5 0a2.5 2.5 0 0 0 5 0a2.5 2.5 0 0 0-5 0" };

    pub fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Arrived => Self { class: "arrived solid", ..Self::DOT },
            Outcome::Landed => Self { class: "landed solid", outline: "m-4-3h8l-4 7z" },
            Outcome::Expired => Self { class: "expired", outline: "m-4-4l8 8m0-8l-8 8" },
            _ => Self { class: "ended solid", outline: "m-4 0l4-4l4 4l-4 4z" },
        }
    }

    pub fn draw(self, canvas: &mut Canvas, at: Point) {
        canvas.symbol(self.class, self.outline, at);
    }
}

/// The classes of a path in a phase, one drawn over the other. A blend is striped in the colours
/// of both its phases, which shows better than a mix of them.
pub fn phase_classes(phase: u8, is_blending: bool) -> Vec<String> {
    let incoming = is_blending.then(|| format!("blend p{}", phase + 1));
    [format!("true p{phase}")].into_iter().chain(incoming).collect()
}

enum Sample {
    Line(Vec<String>),
    Symbol(Symbol),
}

#[derive(Default)]
pub struct Legend(Vec<(Sample, String)>);

impl Legend {
    pub fn line(&mut self, classes: impl IntoIterator<Item: Into<String>>, meaning: &str) {
        self.0.push((Sample::Line(classes.into_iter().map(Into::into).collect()), meaning.into()));
    }

    pub fn symbol(&mut self, symbol: Symbol, meaning: &str) {
        self.0.push((Sample::Symbol(symbol), meaning.into()));
    }

    /// Draws it in as many rows as it needs, and gives where they end.
    pub fn draw(&self, canvas: &mut Canvas, top: f64, page_width: f64) -> f64 {
        let (mut x, mut y) = (MARGIN, top + ROW_HEIGHT / 2.0);
        canvas.group("legend", |canvas| {
            for (sample, meaning) in &self.0 {
                let sample_width =
                    if let Sample::Line(_) = sample { LINE_WIDTH } else { SYMBOL_WIDTH };
                let width = sample_width + meaning.len() as f64 * LETTER;
                if x + width > page_width - MARGIN {
                    (x, y) = (MARGIN, y + ROW_HEIGHT);
                }
                match sample {
                    Sample::Line(classes) => classes
                        .iter()
                        .for_each(|class| canvas.line(class, &[[x, y], [x + sample_width, y]])),
                    Sample::Symbol(symbol) => symbol.draw(canvas, [x + sample_width / 2.0, y]),
                }
                canvas.text("meaning", [x + sample_width + 5.0, y + 4.0], meaning);
                x += width + 18.0;
            }
        });
        y + ROW_HEIGHT / 2.0
    }
}
