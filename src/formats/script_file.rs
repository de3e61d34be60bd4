//! Scripts in files of their own.

use std::path::Path;

use super::text::Source;
use crate::lanes::DefaultFloatMode;
use crate::model::Result;
use crate::script::Script;

impl Script {
    /// Reads a file in UTF-8 or UTF-16, and compiles it under its path as a name.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if it cannot be read, and as for [`Self::compile`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        let source = Source::read(path.as_ref())?;
        Self::compile(source.name(), source.text())
    }
}
