//! The picture of `tune`: the score by generation, and against each key.

use super::axis::{Axis, Span};
use super::canvas::{Canvas, Frame, MARGIN, Picture, shortened};
use super::chart::Chart;
use super::legend::{Legend, Symbol};
use super::line::Point;

const WIDTH: f64 = 760.0;
const CHART_HEIGHT: f64 = 220.0;
/// The most keys that get a chart, and the most dots in each.
const KEYS: usize = 8;
const DOTS: usize = 2_000;

/// One combination of values, with its score.
pub struct Trial {
    pub generation: usize,
    /// For each key, unless it is no number.
    pub values: Vec<Option<f64>>,
    pub score: f64,
    /// The less the better.
    pub loss: f64,
}

/// The trials are in the order in which they were made.
pub fn draw_search(trials: &[Trial], keys: &[&str], score: &str) -> Picture {
    let (title, mut canvas, mut legend) = ("The search", Canvas::new("timings"), Legend::default());
    let bottom = canvas.heading(title, &[]);
    legend.symbol(Symbol::DOT, "a combination of values");
    legend.symbol(Symbol::TARGET, "the best");
    legend.line(["true p1"], "the best so far");
    let mut top = legend.draw(&mut canvas, bottom, WIDTH) + 12.0;
    let leaders = trials.iter().scan(None, |best: &mut Option<&Trial>, trial| {
        *best = Some(best.filter(|best| best.loss <= trial.loss).unwrap_or(trial));
        Some(([trial.generation as f64, best.unwrap_or(trial).score], *best))
    });
    let (mut progress, leaders): (Vec<Point>, Vec<_>) = leaders.unzip();
    progress.reverse();
    progress.dedup_by_key(|point| point[0]);
    let best = leaders.last().copied().flatten();

    let mut draw = |name: &str, x_of: &dyn Fn(&Trial) -> Option<f64>, line: &[Point]| {
        let point = |trial: &Trial| Some([x_of(trial)?, trial.score]);
        let points = Vec::from_iter(trials.iter().filter_map(point));
        if points.is_empty() {
            return;
        }
        let axis = |index: usize| {
            let span = Span::of(points.iter().map(|point| point[index]));
            Axis::linear(
                span.resized(if span.length() > 0.0 { 1.06 * span.length() } else { 1.0 }),
                6.0,
            )
        };
        let left = MARGIN + 54.0;
        let frame = Frame { left, top, width: WIDTH - left - 2.0 * MARGIN, height: CHART_HEIGHT };
        let chart = Chart { frame, x: axis(0), y: axis(1) };
        chart.draw_grid(&mut canvas);
        chart.draw_numbers_below(&mut canvas);
        chart.draw_labels(&mut canvas, ["", &shortened(name, 90), &shortened(score, 36)]);
        canvas.group("p0", |canvas| {
            let shown = points.iter().step_by(points.len().div_ceil(DOTS));
            shown.for_each(|&point| Symbol::DOT.draw(canvas, chart.place(point)));
        });
        canvas.group("p1", |canvas| {
            line.first().into_iter().for_each(|_| chart.line(canvas, "true", line.iter().copied()));
            best.and_then(point)
                .into_iter()
                .for_each(|it| Symbol::TARGET.draw(canvas, chart.place(it)));
        });
        top = frame.bottom() + 52.0;
    };
    draw("generation", &|trial| Some(trial.generation as f64), &progress);
    for (index, key) in keys.iter().enumerate().take(KEYS) {
        draw(key, &|trial| trial.values[index], &[]);
    }
    canvas.into_picture(title, WIDTH, top)
}
