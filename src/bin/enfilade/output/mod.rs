//! Standard output, and the files that commands write.

mod columns;
mod file;
mod kind;
mod rule;
mod stdout;

pub use columns::Columns;
pub use file::{OutputFile, print_or_write};
pub use kind::{Kind, csv_path, svg_path};
pub use rule::{Output, check};
pub use stdout::{merged, print, print_json, printable};
