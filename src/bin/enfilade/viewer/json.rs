//! JSON that is safe inside a `<script>` element.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

/// The size of a text in a list of the recording.
pub fn text_bytes(text: &str) -> usize {
    let mut json = Vec::new();
    write_json(&text, &mut json).expect("writing to memory cannot fail");
    json.len() + 1
}

pub fn write_json(value: &impl Serialize, out: impl Write) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, InScript))?)
}

/// JSON with no `<`, so that no name can end the element that holds it.
struct InScript;

impl Formatter for InScript {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        out.write_all(text.replace('<', "\\u003c").as_bytes())
    }
}
