//! Why a save or a replay was refused.

/// Why the bytes of a save or a replay were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveFault {
    /// They do not begin as a save or a replay does.
    #[error("it is neither a save nor a replay")]
    Foreign,
    /// Their end is missing.
    #[error("it is cut short")]
    Truncated,
    /// They do not match their checksum.
    #[error("it has been altered or damaged: its checksum is wrong")]
    Altered,
    /// A later release wrote them.
    #[error("a later release wrote it: its {what} version is {found}, and this one's is {known}")]
    #[non_exhaustive]
    Newer {
        /// `format` or `rules`.
        what: &'static str,
        /// Their version.
        found: u32,
        /// This release's.
        known: u32,
    },
    /// They are a replay where a save was wanted, or the reverse.
    #[error("it is a {found}, not a {expected}")]
    #[non_exhaustive]
    WrongKind {
        /// `save` or `replay`.
        found: &'static str,
        /// The other.
        expected: &'static str,
    },
    /// They would unpack to more than is allowed.
    #[error("it unpacks to {size} bytes, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// In bytes.
        size: u64,
        /// 16 MiB, or 1,032 times the packed size if that is more.
        limit: u64,
    },
    /// Their world had a kind of controller that the builder has not.
    #[error("it needs the controller `{name}`, which is not registered")]
    #[non_exhaustive]
    MissingController {
        /// The kind's name.
        name: String,
    },
    /// Their world had another [version](crate::Controller::version) of a kind of controller.
    #[error("it needs version {saved} of the controller `{name}`, not version {registered}")]
    #[non_exhaustive]
    ControllerVersion {
        /// The kind's name.
        name: String,
        /// The version that was saved.
        saved: u32,
        /// The builder's.
        registered: u32,
    },
    /// Their checksum is right, but they describe no world that could be.
    #[error("its contents are wrong: {0}")]
    Malformed(String),
}
