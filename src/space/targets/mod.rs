//! The table through which missiles see what they fly at.
//!
//! Row 0 stands for a fixed point, and each unit slot has a row above it. Anything else is an
//! [`ExtraTarget`], which has a row below 0 only while something follows it. So both ends can grow with
//! no missile's row changing, and a kernel pays one addition for it. [`RowOwner`] hides that sign.

mod extras;
mod saved;
mod table;

pub(crate) use extras::ExtraTarget;
pub(crate) use saved::SavedExtraTarget;
pub(crate) use table::{RowOwner, Targets};
