//! Reading a plot back as a person would: by its text, and by the numbers on its axes.

use roxmltree::Node;

pub type Point = [f64; 2];

/// The elements inside a node that have a class.
pub fn all<'a>(node: Node<'a, 'a>, class: &str) -> Vec<Node<'a, 'a>> {
    let has = |node: &Node| node.attribute("class").unwrap_or("").split(' ').any(|c| c == class);
    node.descendants().filter(has).collect()
}

#[track_caller]
pub fn one<'a>(node: Node<'a, 'a>, class: &str) -> Node<'a, 'a> {
    let found = all(node, class);
    assert_eq!(found.len(), 1, "elements of class {class}");
    found[0]
}

pub fn texts<'a>(node: Node<'a, 'a>, class: &str) -> Vec<&'a str> {
    all(node, class).iter().map(|text| text.text().unwrap_or("").trim()).collect()
}

pub fn attribute(node: Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

/// The points of a line, or the place of a symbol, in pixels.
pub fn pixels(path: Node) -> Vec<Point> {
    let data = path.attribute("d").unwrap().split('m').next().unwrap();
    let numbers = data.split(['M', 'L', ',', ' ']).filter(|number| !number.is_empty());
    let numbers: Vec<f64> = numbers.map(|number| number.parse().unwrap()).collect();
    numbers.as_chunks().0.to_vec()
}

/// Turns pixels into values, by the first and the last number of an axis.
pub struct Ruler {
    first: (f64, f64),
    pub per_pixel: f64,
}

impl Ruler {
    /// The rulers along a chart and up it. `scale` is what makes their values evenly spaced.
    pub fn of(chart: Node, scale: fn(f64) -> f64) -> [Self; 2] {
        // A number beside an axis has its baseline a little below its line.
        [("middle", "x", 0.0), ("end", "y", 3.5)].map(|(class, coordinate, shift)| {
            let mut numbers = all(chart, "tick");
            numbers.retain(|&number| !all(number, class).is_empty());
            assert!(numbers.len() > 1, "an axis has {} numbers", numbers.len());
            let [first, last] = [numbers[0], numbers[numbers.len() - 1]].map(|number| {
                let text = number.text().unwrap().trim().replace('−', "-").replace(',', "");
                (attribute(number, coordinate) - shift, scale(text.parse().unwrap()))
            });
            Self { first, per_pixel: (last.1 - first.1) / (last.0 - first.0) }
        })
    }

    pub fn read(&self, pixel: f64) -> f64 {
        self.first.1 + (pixel - self.first.0) * self.per_pixel
    }
}

/// The values of all the lines or symbols of a class, on a chart with linear axes.
pub fn values(chart: Node, class: &str) -> Vec<Point> {
    let [across, up] = Ruler::of(chart, |value| value);
    let points = all(chart, class).into_iter().flat_map(pixels);
    points.map(|[x, y]| [across.read(x), up.read(y)]).collect()
}

#[track_caller]
pub fn assert_near(found: Point, expected: Point, within: f64) {
    let is_near = (0..2).all(|axis| (found[axis] - expected[axis]).abs() <= within);
    assert!(is_near, "{found:?} is not {expected:?}");
}
