//! The pictures of `fly`: a page for one mover, or a sheet of small plots.

use std::collections::{BTreeMap, BTreeSet};

use enfilade::World;
use indicatif::HumanCount;

use super::canvas::{Canvas, MARGIN, Picture, shortened};
use super::legend::{Legend, Symbol, phase_classes};
use super::recording::{Recording, Track, Volley};
use super::views::{Layout, Views};
use crate::summary::counted;

const PAGE: Layout = Layout {
    width: 740.0,
    views_height: [280.0, 560.0],
    speed_height: 130.0,
    gaps: [52.0, 52.0, 44.0],
    grid: 36.0,
    is_labelled: true,
};
const SMALL: Layout = Layout {
    width: 220.0,
    views_height: [170.0; 2],
    speed_height: 48.0,
    gaps: [8.0, 22.0, 30.0],
    grid: 28.0,
    is_labelled: false,
};
/// The room left of a chart, for its numbers and its axis's name.
const PAGE_GUTTER: f64 = 54.0;
const SMALL_GUTTER: f64 = 36.0;
/// The room above a small plot, for its mover's name and outcomes.
const CAPTION: f64 = 34.0;

impl Recording<'_> {
    /// Draws the flights once they are over.
    pub fn draw(mut self, world: &World) -> Picture {
        self.thin();
        match &self.volleys[..] {
            [volley] => self.page(volley, world),
            _ => self.sheet(world),
        }
    }

    fn page(&self, volley: &Volley<'_>, world: &World) -> Picture {
        let width = PAGE_GUTTER + PAGE.width + 2.0 * MARGIN;
        let mut canvas = Canvas::new("page");
        let notes = [verdict(volley), self.setting(world)];
        let mut bottom = canvas.heading(&shortened(volley.mover, 64), &notes);
        if let Some(views) = Views::of(volley, self, world) {
            let top = self.legend(world).draw(&mut canvas, bottom, width) + 28.0;
            bottom = views.draw(&mut canvas, [MARGIN + PAGE_GUTTER, top], &PAGE);
        }
        canvas.into_picture(volley.mover, width, bottom)
    }

    fn sheet(&self, world: &World) -> Picture {
        let shown = self.volleys.len();
        let columns = ((shown * 3 / 2).isqrt() + 1).clamp(3, 6);
        let cell = [SMALL_GUTTER + SMALL.width, CAPTION + SMALL.greatest_height()];
        let width = columns as f64 * cell[0] + 2.0 * MARGIN;
        let mut title = counted(self.movers, "mover");
        if shown < self.movers {
            title = format!("The first {} of {title}", HumanCount(shown as u64));
        }
        let key = "Each from above and from the side, in cells; \
                   then its speed in cells a second, over seconds. Each has its own scale.";
        let mut canvas = Canvas::new("sheet");
        let bottom = canvas.heading(&title, &[self.setting(world), key.into()]);
        let top = self.legend(world).draw(&mut canvas, bottom, width) + 12.0;
        for (index, volley) in self.volleys.iter().enumerate() {
            let left = MARGIN + (index % columns) as f64 * cell[0] + SMALL_GUTTER;
            let top = top + (index / columns) as f64 * cell[1];
            canvas.group("mover", |canvas| {
                canvas.tooltip(&format!("{}: {}", volley.mover, verdict(volley)));
                canvas.text("name", [left, top + 12.0], &shortened(volley.mover, 32));
                let all_arrived = volley.outcomes.keys().eq(&["arrived"]);
                let class = if all_arrived { "note" } else { "fault" };
                canvas.text(class, [left, top + 27.0], &shortened(&verdict(volley), 44));
                if let Some(views) = Views::of(volley, self, world) {
                    views.draw(canvas, [left, top + CAPTION], &SMALL);
                }
            });
        }
        canvas.into_picture(&title, width, top + shown.div_ceil(columns) as f64 * cell[1])
    }

    fn setting(&self, world: &World) -> String {
        let [from, to] = [self.course.from, self.course.to]
            .map(|end| end.to_array().map(|part| (part * 100.0).round() / 100.0))
            .map(|[x, y, z]| format!("({x}, {y}, {z})"));
        let setting = format!("From {from} to {to}, with seed {}.", world.seed());
        let flights = counted(self.count, "flight");
        match self.tracked {
            _ if self.count == 1 => setting,
            1 => format!("{setting} The first of {flights} is drawn."),
            all if all == self.count => format!("{setting} The first of {flights} is bold."),
            some => format!("{setting} Of {flights}, {some} are drawn, the first in bold."),
        }
    }

    /// It holds only what is in the picture.
    fn legend(&self, world: &World) -> Legend {
        let tracks = || self.volleys.iter().flat_map(|volley| &volley.tracks);
        let samples = || tracks().flat_map(Track::core_samples);
        let mut legend = Legend::default();
        let drivers: BTreeMap<_, _> = samples().map(|at| (at.phase, at.driver)).collect();
        let blends: BTreeSet<_> =
            samples().filter(|at| at.is_blending).map(|at| at.phase).collect();
        let phases: BTreeSet<_> =
            drivers.keys().copied().chain(blends.iter().map(|p| p + 1)).collect();
        let is_page = self.volleys.len() == 1;
        for phase in phases {
            let driver = drivers.get(&phase).filter(|_| is_page);
            let driver = driver.map(|driver| format!(": {driver:?}").to_lowercase());
            let meaning = format!("phase {phase}{}", driver.unwrap_or_default());
            legend.line(phase_classes(phase, false), &meaning);
            if blends.contains(&phase) {
                legend.line(phase_classes(phase, true), "blend");
            }
        }
        let mut firsts = self.volleys.iter().filter_map(|volley| volley.tracks.first());
        if firsts.any(Track::leaves_its_core) {
            legend.line(["core"], "core path");
        }
        legend.symbol(Symbol::LAUNCH, "launch");
        legend.symbol(Symbol::TARGET, "target");
        let mut views = self.volleys.iter().filter_map(|volley| Views::of(volley, self, world));
        if views.any(|views| views.target_moves()) {
            legend.line(["track"], "its track");
        }
        let outcomes = tracks().filter_map(|track| track.outcome);
        for (name, outcome) in outcomes.map(|end| (end.name(), end)).collect::<BTreeMap<_, _>>() {
            legend.symbol(Symbol::of(outcome), name);
        }
        if world.terrain().is_some() {
            legend.symbol(Symbol::GROUND, "ground on the line");
            legend.line(["beneath"], "ground under the missile");
        }
        legend
    }
}

/// How a mover's flights ended, and when.
fn verdict(volley: &Volley<'_>) -> String {
    let Some(times) = volley.times else { return "invalid: its catalog has it wrong".into() };
    let is_single = volley.outcomes.values().sum::<usize>() == 1;
    let outcomes = volley.outcomes.iter().map(|(&name, &count)| {
        if is_single { name.into() } else { format!("{} {name}", HumanCount(count as u64)) }
    });
    let outcomes = outcomes.collect::<Vec<_>>().join(", ");
    match times.map(|seconds| format!("{seconds:.2}")) {
        [shortest, longest] if shortest == longest => format!("{outcomes} after {longest} s"),
        [shortest, longest] => format!("{outcomes} after {shortest} to {longest} s"),
    }
}
