//! Standard output, and the files that commands write.

mod file;
mod kind;
mod rule;
mod stdout;

pub use file::{OutputFile, print_or_write};
pub use kind::{Kind, csv_path, svg_path};
pub use rule::{Output, check};
pub use stdout::{print, print_json, printable};
