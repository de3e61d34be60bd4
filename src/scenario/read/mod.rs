//! Reading values from the file: where each is written, its range, its scale, and what names stand for.

mod classes;
mod context;
mod files;
mod location;
mod names;
mod number_or;
mod ranges;
mod scale;

pub(super) use classes::ClassNames;
pub(super) use context::{Arms, Context};
pub(super) use files::{ScriptFiles, in_folder, named_catalogs, named_files};
pub(super) use location::Location;
pub(super) use names::{Names, SceneryIndex, Selector, Symbols, Units};
pub(super) use number_or::{NumberOr, Random, Word};
pub(super) use ranges::{check_count, check_number, check_point, check_vector};
pub(super) use scale::{Axis, Scale};

/// That of the format.
pub(super) const VERSION: u32 = 1;
