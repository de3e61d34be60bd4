//! A frame with two axes.

use super::axis::Axis;
use super::canvas::{Canvas, Frame};
use super::line::Point;

#[derive(Clone, Copy)]
pub struct Chart {
    pub frame: Frame,
    pub x: Axis,
    pub y: Axis,
}

impl Chart {
    /// Where a pair of values is on the page.
    pub fn place(&self, [x, y]: Point) -> Point {
        [self.left_of(x), self.top_of(y)]
    }

    fn left_of(&self, x: f64) -> f64 {
        self.frame.left + self.x.share(x) * self.frame.width
    }

    pub fn top_of(&self, y: f64) -> f64 {
        self.frame.bottom() - self.y.share(y) * self.frame.height
    }

    pub fn line(&self, canvas: &mut Canvas, class: &str, values: impl IntoIterator<Item = Point>) {
        let points: Vec<_> = values.into_iter().map(|pair| self.place(pair)).collect();
        canvas.line(class, &points);
    }

    /// Draws the grid and the frame, with numbers up its left side.
    pub fn draw_grid(&self, canvas: &mut Canvas) {
        let frame = self.frame;
        let columns = self.x.ticks().into_iter().map(|(x, _)| self.left_of(x));
        let rows = self.y.ticks().into_iter().map(|(y, _)| self.top_of(y));
        canvas.rules(
            "grid",
            columns
                .map(|left| [[left, frame.top], [left, frame.bottom()]])
                .chain(rows.map(|top| [[frame.left, top], [frame.right(), top]])),
        );
        canvas.rectangle("frame", frame);
        for (y, label) in self.y.ticks() {
            if let Some(label) = label {
                canvas.text("tick end", [frame.left - 4.0, self.top_of(y) + 3.5], &label);
            }
        }
    }

    pub fn draw_numbers_below(&self, canvas: &mut Canvas) {
        for (x, label) in self.x.ticks() {
            if let Some(label) = label {
                canvas.text("tick middle", [self.left_of(x), self.frame.bottom() + 13.0], &label);
            }
        }
    }

    /// Names the chart above it, and its axes beside their numbers.
    pub fn draw_labels(&self, canvas: &mut Canvas, [name, x, y]: [&str; 3]) {
        let Frame { left, top, width, height } = self.frame;
        canvas.text("name", [left, top - 6.0], name);
        canvas.text("middle", [left + width / 2.0, top + height + 29.0], x);
        canvas.upright_text([left - 42.0, top + height / 2.0], y);
    }
}
