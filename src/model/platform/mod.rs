//! Platforms: their definition, the paths that they travel, and what they report.

mod curve;
mod definition;
mod measure;
mod orient;
mod path;
mod piece;
mod report;
mod rumble;
#[cfg(test)]
mod tests;

pub(crate) use curve::Cubic;
pub(crate) use definition::Stimulus;
pub use definition::{OnCrush, Platform, PlatformKind, PlatformRotation};
pub(crate) use orient::{level_frame, squared_up};
pub use path::{Path, PathBuilder};
pub(crate) use piece::Piece;
pub use report::{PlatformEvent, PlatformEventKind, PlatformPose, PlatformStatus};
pub use rumble::Rumble;
