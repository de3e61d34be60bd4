//! Shapes and text in pixels. How they look is in `style.css`, by class.

use svg::Node;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path, Rectangle, Style, Text, Title};

use super::line::{Point, path_data, rounded};
use crate::output::printable;

pub type Picture = svg::Document;

/// Between the edge of a picture and what is on it, in pixels.
pub const MARGIN: f64 = 20.0;

#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Frame {
    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }
}

pub struct Canvas(Group);

impl Canvas {
    pub fn new(class: &str) -> Self {
        Self(Group::new().set("class", class))
    }

    /// Draws a group of shapes that share a class.
    pub fn group(&mut self, class: &str, draw: impl FnOnce(&mut Self)) {
        let mut group = Self::new(class);
        draw(&mut group);
        self.0.append(group.0);
    }

    pub fn line(&mut self, class: &str, points: &[Point]) {
        self.0.append(Path::new().set("class", class).set("d", path_data(points)));
    }

    /// Separate straight lines, as one shape.
    pub fn rules(&mut self, class: &str, ends: impl Iterator<Item = [Point; 2]>) {
        let data = ends.fold(Data::new(), |data, ends| {
            let [from, to] = ends.map(|end| end.map(rounded).to_vec());
            data.move_to(from).line_to(to)
        });
        self.0.append(Path::new().set("class", class).set("d", data));
    }

    /// A symbol, whose outline starts with a move from its middle.
    pub fn symbol(&mut self, class: &str, outline: &str, at: Point) {
        let [x, y] = at.map(rounded);
        self.0.append(Path::new().set("class", class).set("d", format!("M{x},{y}{outline}")));
    }

    pub fn rectangle(&mut self, class: &str, Frame { left, top, width, height }: Frame) {
        let [x, y, width, height] = [left, top, width, height].map(rounded);
        let rectangle = Rectangle::new().set("class", class).set("x", x).set("y", y);
        self.0.append(rectangle.set("width", width).set("height", height));
    }

    pub fn text(&mut self, class: &str, at: Point, text: &str) {
        let [x, y] = at.map(rounded);
        self.0.append(Text::new(legal(text)).set("class", class).set("x", x).set("y", y));
    }

    /// Draws a title with lines of notes under it, and gives where they end.
    pub fn heading(&mut self, title: &str, notes: &[String]) -> f64 {
        let mut y = MARGIN + 12.0;
        self.text("title", [MARGIN, y], title);
        for note in notes {
            y += 18.0;
            self.text("note", [MARGIN, y], note);
        }
        y + 12.0
    }

    /// Text that reads upward, centred on a point.
    pub fn upright_text(&mut self, at: Point, text: &str) {
        let [x, y] = at.map(rounded);
        let turn = format!("translate({x} {y}) rotate(-90)");
        self.0.append(Text::new(legal(text)).set("class", "middle").set("transform", turn));
    }

    /// What a browser shows while the pointer is over the group.
    pub fn tooltip(&mut self, text: &str) {
        self.0.append(Title::new(legal(text)));
    }

    /// A picture has paper of its own, so it can be read on a page of any colour.
    pub fn into_picture(self, title: &str, width: f64, height: f64) -> Picture {
        let [width, height] = [width, height].map(f64::ceil);
        let paper = Rectangle::new().set("width", "100%").set("height", "100%").set("rx", 6);
        Picture::new()
            .set("width", width)
            .set("height", height)
            .set("viewBox", (0, 0, width, height))
            .add(Title::new(legal(title)))
            .add(Style::new(include_str!("style.css")))
            .add(paper.set("class", "paper"))
            .add(self.0)
    }
}

/// XML has no way to write these characters, escaped or not.
fn legal(text: &str) -> String {
    printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

/// Cuts the middle out of a long name, since the names of a family differ at either end.
pub fn shortened(name: &str, most: usize) -> String {
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= most {
        return name.into();
    }
    let (head, tail) = (&letters[..most / 2], &letters[letters.len() - (most - 1) / 2..]);
    head.iter().chain(&['…']).chain(tail).collect()
}
