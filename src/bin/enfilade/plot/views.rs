//! One mover's flights from above, from the side, and as speed over time.

use enfilade::{Terrain, Vec3, World};

use super::axis::{Axis, Span, round_step};
use super::canvas::{Canvas, Frame};
use super::chart::Chart;
use super::legend::{Symbol, phase_classes};
use super::line::Point;
use super::recording::{Course, Recording, Sample, Track, Volley};

/// The indices of a [`Course`]'s coordinates.
const AHEAD: usize = 0;
const LEFT: usize = 1;
const UP: usize = 2;
/// Keeps the symbols inside a frame, in pixels.
const PADDING: f64 = 11.0;
/// The least that a view is across, in cells, so that a flight of no length has a scale.
const NARROWEST: f64 = 1.0;

/// The sizes of the three charts, in pixels.
pub struct Layout {
    pub width: f64,
    /// The least and the most for the top and side views together, which get what they need.
    pub views_height: [f64; 2],
    pub speed_height: f64,
    /// The room below the top view, the side view and the speed chart.
    pub gaps: [f64; 3],
    /// The least distance between grid lines.
    pub grid: f64,
    /// Whether each chart has its name and its axes' names.
    pub is_labelled: bool,
}

impl Layout {
    pub fn greatest_height(&self) -> f64 {
        self.views_height[1] + self.speed_height + self.gaps.iter().sum::<f64>()
    }
}

pub struct Views<'a> {
    course: Course,
    terrain: Option<&'a Terrain>,
    /// The flight that is drawn in full. The others are its fan.
    first: &'a Track,
    tracks: &'a [Track],
    target: Vec<Vec3>,
}

impl<'a> Views<'a> {
    /// There are none of a mover that did not fly.
    pub fn of(volley: &'a Volley<'_>, recording: &Recording<'_>, world: &'a World) -> Option<Self> {
        let longest = volley.tracks.iter().map(Track::seconds).max_by(f32::total_cmp)?;
        Some(Self {
            course: recording.course,
            terrain: world.terrain(),
            first: &volley.tracks[0],
            tracks: &volley.tracks,
            target: recording.target_until(longest, world),
        })
    }

    pub fn target_moves(&self) -> bool {
        self.target.iter().any(|&position| position != self.course.to)
    }

    /// Draws the charts down from a top left corner, and gives where they end.
    pub fn draw(&self, canvas: &mut Canvas, corner: Point, layout: &Layout) -> f64 {
        let [top, side] = self.fit_views(corner, layout);
        let below = side.frame.bottom() + layout.gaps[1];
        let speed_frame = Frame { top: below, height: layout.speed_height, ..side.frame };
        let speed = self.fit_speed(speed_frame, layout);
        let label = |canvas: &mut Canvas, chart: &Chart, labels| {
            chart.draw_grid(canvas);
            if layout.is_labelled {
                chart.draw_labels(canvas, labels);
            }
        };
        let ahead = "toward the target (cells)";
        canvas.group("top", |canvas| {
            label(canvas, &top, ["From above", ahead, "to the left (cells)"]);
            if layout.is_labelled {
                top.draw_numbers_below(canvas);
            }
            self.draw_view(canvas, &top, LEFT);
        });
        canvas.group("side", |canvas| {
            label(canvas, &side, ["From the side", ahead, "height (cells)"]);
            side.draw_numbers_below(canvas);
            self.draw_ground(canvas, &side);
            self.draw_view(canvas, &side, UP);
        });
        canvas.group("speed", |canvas| {
            label(canvas, &speed, ["Speed", "time (seconds)", "cells a second"]);
            speed.draw_numbers_below(canvas);
            // A speed is that of a step, so there is none until the first step is over.
            let start = f64::from(self.first.samples[1].seconds);
            let at =
                |seconds: f32, value: f32| speed.place([start.max(seconds.into()), value.into()]);
            self.draw_tracks(canvas, |s| at(s.seconds, s.speed), |s| at(s.seconds, s.core_speed));
        });
        speed.frame.bottom() + layout.gaps[2]
    }

    fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.tracks.iter().flat_map(|track| &track.samples)
    }

    /// The ground below each sample of the first flight.
    fn beneath(&self) -> impl Iterator<Item = Vec3> {
        self.terrain.into_iter().flat_map(|terrain| {
            let places = self.first.samples.iter().map(|sample| sample.position.truncate());
            places.map(|place| place.extend(terrain.height_at(place)))
        })
    }

    /// The two views have one scale, across and up, and one is above the other.
    fn fit_views(&self, [left, top]: Point, layout: &Layout) -> [Chart; 2] {
        let positions = self.samples().flat_map(|sample| [sample.position, sample.core]);
        let positions = positions.chain(self.target.iter().copied()).chain(self.beneath());
        let points: Vec<_> = positions.map(|position| self.course.local(position)).collect();
        let spans = [AHEAD, LEFT, UP].map(|axis| Span::of(points.iter().map(|point| point[axis])));

        // A view of a straight flight still needs room for its numbers.
        let [lowest, highest] = layout.views_height;
        let least = lowest / 4.0;
        let tall = [spans[LEFT].length(), spans[UP].length()];
        let room = highest - 2.0 * PADDING;
        let cells_a_pixel = [
            spans[AHEAD].length().max(NARROWEST) / (layout.width - 2.0 * PADDING),
            (tall[0] + tall[1]) / (room - 2.0 * PADDING),
            tall[0].max(tall[1]) / (room - least),
        ];
        let scale = Span::of(cells_a_pixel).high;
        let needs = tall.map(|cells| (cells / scale + 4.0 * PADDING).max(least));
        let height = (needs[0] + needs[1]).clamp(lowest, highest).round();
        let even = (height + (tall[0] - tall[1]) / scale) / 2.0;
        let upper = even.clamp(least, height - least).round();

        let step = round_step(layout.grid * scale);
        let axis = |span: Span, pixels: f64| {
            let span = span.resized(pixels * scale);
            let square = Axis::Linear { span, step };
            // A low view gives up the square grid, rather than have only one number.
            if square.ticks().len() > 1 {
                square
            } else {
                Axis::linear(span, (pixels / 12.0).min(5.0))
            }
        };
        let chart = |top, height, span| Chart {
            frame: Frame { left, top, width: layout.width, height },
            x: axis(spans[AHEAD], layout.width),
            y: axis(span, height),
        };
        let lower = height - upper;
        [chart(top, upper, spans[LEFT]), chart(top + upper + layout.gaps[0], lower, spans[UP])]
    }

    fn fit_speed(&self, frame: Frame, layout: &Layout) -> Chart {
        let longest = Span::of(self.samples().map(|sample| sample.seconds.into())).high;
        let cores = self.first.core_samples().iter().map(|sample| sample.core_speed);
        let speeds = self.samples().map(|sample| sample.speed).chain(cores);
        let fastest = Span::of(speeds.map(f64::from)).high;
        let from_zero = |high| Span { low: 0.0, high };
        Chart {
            frame,
            x: Axis::linear(from_zero(1.02 * longest.max(0.01)), frame.width / layout.grid / 1.2),
            y: Axis::linear(from_zero(1.12 * fastest.max(1.0)), 2.0 * frame.height / layout.grid),
        }
    }

    /// The profile along the line to the target, and the ground that the first flight is over.
    fn draw_ground(&self, canvas: &mut Canvas, chart: &Chart) {
        let (Some(terrain), Axis::Linear { span, .. }) = (self.terrain, chart.x) else { return };
        let (frame, steps) = (chart.frame, (chart.frame.width / 2.0) as u32);
        let profile = (0..=steps).map(|step| {
            let ahead = span.at(f64::from(step) / f64::from(steps));
            let height = terrain.height_at(self.course.point_ahead(ahead));
            let [x, y] = chart.place([ahead, height.into()]);
            [x, y.clamp(frame.top, frame.bottom())]
        });
        let floor = [[frame.right(), frame.bottom()], [frame.left, frame.bottom()]];
        canvas.line("ground", &profile.chain(floor).collect::<Vec<_>>());
        let beneath = self.beneath().map(|position| self.course.local(position));
        chart.line(canvas, "beneath", beneath.map(|point| [point[AHEAD], point[UP]]));
    }

    fn draw_view(&self, canvas: &mut Canvas, chart: &Chart, upward: usize) {
        let place = |position| {
            let point = self.course.local(position);
            chart.place([point[AHEAD], point[upward]])
        };
        let target: Vec<_> = self.target.iter().copied().map(place).collect();
        if self.target_moves() {
            canvas.line("track", &target);
        }
        self.draw_tracks(canvas, |sample| place(sample.position), |sample| place(sample.core));
        Symbol::LAUNCH.draw(canvas, place(self.course.from));
        Symbol::TARGET.draw(canvas, target[target.len() - 1]);
        for track in self.tracks {
            if let Some((outcome, end)) = track.outcome.zip(track.samples.last()) {
                Symbol::of(outcome).draw(canvas, place(end.position));
            }
        }
    }

    fn draw_tracks(
        &self,
        canvas: &mut Canvas,
        place: impl Fn(&Sample) -> Point,
        place_core: impl Fn(&Sample) -> Point,
    ) {
        if let [_, fan @ ..] = self.tracks
            && !fan.is_empty()
        {
            canvas.group("fan", |canvas| fan.iter().for_each(|t| draw_phases(canvas, t, &place)));
        }
        if self.first.leaves_its_core() {
            let core: Vec<_> = self.first.core_samples().iter().map(place_core).collect();
            canvas.line("core", &core);
        }
        draw_phases(canvas, self.first, &place);
    }
}

fn draw_phases(canvas: &mut Canvas, track: &Track, place: impl Fn(&Sample) -> Point) {
    let style = |sample: &Sample| (sample.phase, sample.is_blending);
    let mut start = 0;
    for steps in track.core_samples().chunk_by(|a, b| style(a) == style(b)) {
        let end = start + steps.len();
        let points: Vec<_> = track.samples[start..=end].iter().map(&place).collect();
        for class in phase_classes(steps[0].phase, steps[0].is_blending) {
            canvas.line(&class, &points);
        }
        start = end;
    }
}
