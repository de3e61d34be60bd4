//! The project's TOML files: any serde type from text, with errors that point at the line.

mod de;
mod document;
mod embedded;
mod node;
mod overrides;
mod parse;
mod problem;
#[cfg(test)]
mod tests;
mod tree;
mod write;

pub(crate) use document::Document;
pub(crate) use node::Node;
pub(crate) use write::write_section;
