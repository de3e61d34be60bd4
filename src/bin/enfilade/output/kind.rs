//! The kinds of file, as told by contents and by names.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use enfilade::Scenario;

use crate::stored;

/// How much of a file is read to tell its kind.
const HEAD_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Csv,
    JsonLines,
    Svg,
    Html,
    MoverFile,
    Save,
    Replay,
    Journal,
    // No command writes these.
    Scenario,
    Xml,
    Png,
}

impl Kind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Csv => "a CSV table",
            Self::JsonLines => "a table in JSON Lines",
            Self::Svg => "an SVG picture",
            Self::Html => "a web page",
            Self::MoverFile => "a mover file",
            Self::Save => "a save",
            Self::Replay => "a replay",
            Self::Journal => "a sweep's journal",
            Self::Scenario => "a scenario",
            Self::Xml => "an XML file",
            Self::Png => "a PNG image",
        }
    }

    /// Goes by the contents where they show it, and otherwise by the name.
    pub(super) fn of_file(path: &Path) -> io::Result<Option<Self>> {
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        let by_name = Self::of_name(path);
        if let Some(kind) = Self::of_head(&head) {
            return Ok(Some(kind));
        }
        // A long table is not worth parsing.
        let may_be_toml =
            head.len() < HEAD_BYTES || matches!(by_name, None | Some(Self::MoverFile));
        Ok(match may_be_toml.then(|| Scenario::load(path)) {
            Some(Ok(toml)) if toml.is_mover_file() => Some(Self::MoverFile),
            Some(Ok(_)) => Some(Self::Scenario),
            // Keys that do not load are a scenario with a typo, or some other program's.
            _ => by_name.filter(|&kind| kind != Self::MoverFile || !head.contains(&b'=')),
        })
    }

    fn of_head(head: &[u8]) -> Option<Self> {
        // Only ASCII is kept, which passes over a byte order mark and UTF-16's zeros.
        let ascii = head.iter().filter(|byte| byte.is_ascii_graphic());
        let text: String = ascii.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
        let first_of = |marks: [(&str, Self); 3]| {
            let found = marks.into_iter().filter_map(|(mark, kind)| Some((text.find(mark)?, kind)));
            found.min_by_key(|&(at, _)| at).map(|(_, kind)| kind)
        };
        match stored::kind(head) {
            Some(stored::Kind::Save) => Some(Self::Save),
            Some(stored::Kind::Replay) => Some(Self::Replay),
            None if head.starts_with(b"\x89PNG") => Some(Self::Png),
            None if text.starts_with('<') => {
                first_of([("<html", Self::Html), ("<svg", Self::Svg), ("<catalog", Self::Xml)])
            }
            None => None,
        }
    }

    pub fn of_name(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Self::Csv,
            "jsonl" | "ndjson" => Self::JsonLines,
            "svg" => Self::Svg,
            "html" | "htm" => Self::Html,
            "toml" => Self::MoverFile,
            "save" => Self::Save,
            "replay" => Self::Replay,
            "partial" => Self::Journal,
            "xml" => Self::Xml,
            "png" => Self::Png,
            _ => return None,
        })
    }

    /// The argument as a path, if it is named as this kind is.
    pub fn path(self, argument: &str) -> Option<PathBuf> {
        (Self::of_name(argument.as_ref()) == Some(self)).then(|| argument.into())
    }
}

pub fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    Kind::Svg.path(text).ok_or("the picture is SVG, so its name must end in .svg")
}

pub fn csv_path(text: &str) -> Result<PathBuf, &'static str> {
    Kind::Csv.path(text).ok_or("the table is CSV, so its name must end in .csv")
}
