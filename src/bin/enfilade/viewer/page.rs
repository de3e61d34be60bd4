//! Joining the viewer's sources and a recording into one file.

use std::io::{self, Write};

use serde::Serialize;

use super::json::write_json;
use super::table::Table;

macro_rules! sources {
    ($folder:literal, $extension:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!($folder, $name, $extension)))),*]
    };
}

/// They become one module, so each comes after those that it imports, and no two share a name.
const SCRIPTS: &[(&str, &str)] = sources!("web/", ".js":
    "vectors" "dom" "coding" "tracks" "keys" "ground" "fog" "counts" "firings" "lives" "recording"
    "palette" "camera" "playback" "gpu" "meshes" "landscape" "figures" "lines" "scene" "picking"
    "selection" "inspector" "finder" "statistics" "legend" "panel" "graph" "timeline" "input" "link"
    "main"
);
const STYLES: &[(&str, &str)] = sources!("web/", ".css": "page" "view" "panel" "bar" "narrow");
const SHADERS: &[(&str, &str)] = sources!("web/shaders/", ".glsl":
    "common" "land" "water" "grid" "facet" "body" "ball" "shadow" "line" "flash" "bubble"
);

/// The page up to the recording, and from there on.
fn frame() -> (String, &'static str) {
    let template = include_str!("web/page.html");
    let (before, after) = template.split_once("<!-- sources -->").expect("the page has the mark");
    let mut text = format!("{before}<style>\n");
    text.extend(STYLES.iter().map(|&(_, source)| source));
    text += "</style>\n";
    for (name, source) in SHADERS {
        text += &format!("<script type=\"text/plain\" id=\"{name}.glsl\">\n{source}</script>\n");
    }
    text += "<script type=\"module\">\n";
    text.extend(SCRIPTS.iter().map(|(_, source)| without_imports(source)));
    text += "</script>\n<script type=\"application/json\" id=\"recording\">";
    (text, after)
}

/// The imports are there for the linter and the reader. A page on disk may not load other files.
fn without_imports(source: &str) -> String {
    let mut rest = source.split("\nimport ");
    let head = rest.next().unwrap_or_default();
    let tails = rest.filter_map(|import| Some(import.split_once(';')?.1));
    std::iter::once(head).chain(tails).collect()
}

/// The size of a page without its recording.
pub fn bytes() -> usize {
    let (before, after) = frame();
    before.len() + after.len()
}

pub fn write(
    recording: &impl Serialize,
    tables: &[&mut Table],
    out: &mut impl Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Whole<'a, 'b, R> {
        #[serde(flatten)]
        recording: &'a R,
        tables: &'a [&'b mut Table],
    }

    let (before, after) = frame();
    out.write_all(before.as_bytes())?;
    write_json(&Whole { recording, tables }, &mut *out)?;
    write!(out, "</script>{after}")
}
