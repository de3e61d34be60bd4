//! The picture of `stress`: tick time against the number of missiles.

use super::axis::Axis;
use super::canvas::{Canvas, Frame, MARGIN, Picture};
use super::chart::Chart;
use super::legend::{Legend, Symbol};

const WIDTH: f64 = 760.0;
const CHART_HEIGHT: f64 = 380.0;

/// One run's tick times, in milliseconds.
pub struct Timing {
    pub missiles: usize,
    pub mean: f64,
    pub p99: f64,
}

/// Both axes are logarithmic, so a cost for each missile that stays the same is a straight line.
pub fn draw_timings(timings: &[Timing], real_time_ms: f64, notes: &[String]) -> Picture {
    let title = "Tick time against missiles in the air";
    let mut canvas = Canvas::new("timings");
    let bottom = canvas.heading(title, notes);
    let mut legend = Legend::default();
    legend.line(["true p0"], "mean");
    legend.line(["blend p1"], "99th percentile");
    legend.line(["limit"], &format!("real time: {real_time_ms} ms"));
    let top = legend.draw(&mut canvas, bottom, WIDTH) + 12.0;

    // A run of no ticks has no time.
    let timed = || timings.iter().filter(|timing| timing.mean > 0.0 && timing.p99 > 0.0);
    let times = timed().flat_map(|timing| [timing.mean, timing.p99]);
    let left = MARGIN + 54.0;
    let chart = Chart {
        frame: Frame { left, top, width: WIDTH - left - 2.0 * MARGIN, height: CHART_HEIGHT },
        x: Axis::logarithmic(timings.iter().map(|timing| timing.missiles as f64)),
        y: Axis::logarithmic(times.chain([real_time_ms])),
    };
    chart.draw_grid(&mut canvas);
    chart.draw_numbers_below(&mut canvas);
    chart.draw_labels(&mut canvas, ["", "missiles in the air", "time a tick (ms)"]);
    let limit = chart.top_of(real_time_ms);
    canvas.line("limit", &[[left, limit], [chart.frame.right(), limit]]);
    let mut curve = |group, class, time: fn(&Timing) -> f64| {
        let values = || timed().map(|timing| [timing.missiles as f64, time(timing)]);
        canvas.group(group, |canvas| {
            chart.line(canvas, class, values());
            values().for_each(|pair| Symbol::DOT.draw(canvas, chart.place(pair)));
        });
    };
    curve("p99 p1", "blend", |timing| timing.p99);
    curve("mean p0", "true", |timing| timing.mean);
    canvas.into_picture(title, WIDTH, chart.frame.bottom() + 44.0)
}
