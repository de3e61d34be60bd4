//! Every field of a file.

use std::collections::BTreeMap;

use rmpv::Value;

use crate::file::File;

impl File {
    /// The paths of all values, by their shape: the path without its indices.
    pub fn paths(&self) -> BTreeMap<String, Vec<String>> {
        let mut shapes = BTreeMap::new();
        list_paths(&self.body, ("", ""), &mut shapes);
        shapes
    }
}

fn list_paths(value: &Value, (shape, path): (&str, &str), out: &mut BTreeMap<String, Vec<String>>) {
    out.entry(shape.into()).or_default().push(path.into());
    let under = |path: &str, part: &str| {
        if path.is_empty() { part.into() } else { format!("{path}.{part}") }
    };
    match value {
        Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| {
            list_paths(item, (&under(shape, "*"), &under(path, &index.to_string())), out);
        }),
        Value::Map(entries) => entries.iter().for_each(|(key, item)| {
            key.as_str()
                .into_iter()
                .for_each(|key| list_paths(item, (&under(shape, key), &under(path, key)), out));
        }),
        _ => {}
    }
}
