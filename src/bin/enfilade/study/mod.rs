//! What `sweep` and `tune` share: a row for each run, a journal to resume from, and the files that the runs read.

mod inputs;
mod journal;
mod options;
pub mod rows;

pub use inputs::Inputs;
pub use journal::Journal;
pub use options::StudyOptions;
