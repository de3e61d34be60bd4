//! Errors as codes with a message, and the guard that every call passes.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use engine::{DefaultFloatMode, Error};

/// How a call went. Later versions may add errors.
pub type EnfiladeStatus = i32;

pub const ENFILADE_OK: EnfiladeStatus = 0;
/// A pointer that is needed is null.
pub const ENFILADE_ERROR_NULL: EnfiladeStatus = 1;
/// A value is out of range, a struct's size is wrong, or an order is refused.
pub const ENFILADE_ERROR_INVALID: EnfiladeStatus = 2;
/// An id is stale, or has not been given out.
pub const ENFILADE_ERROR_NO_SUCH_ENTITY: EnfiladeStatus = 3;
/// No mover, controller, trigger or the like has the name.
pub const ENFILADE_ERROR_UNKNOWN_NAME: EnfiladeStatus = 4;
/// A scenario or a catalog cannot be read, or is wrong.
pub const ENFILADE_ERROR_FILE: EnfiladeStatus = 5;
/// A save is damaged, or is too new.
pub const ENFILADE_ERROR_SAVE: EnfiladeStatus = 6;
/// The world has no room.
pub const ENFILADE_ERROR_FULL: EnfiladeStatus = 7;
/// The library has a bug. A world that it struck can only be restored or freed.
pub const ENFILADE_ERROR_PANIC: EnfiladeStatus = 8;

/// A replay did not play as it was recorded.
pub const ENFILADE_ERROR_DIVERGED: EnfiladeStatus = 9;

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub struct Failure(pub EnfiladeStatus, pub String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::NoSuchUnit(_)
            | Error::NoSuchMissile(_)
            | Error::NoSuchSolid(_)
            | Error::NoSuchPlatform(_)
            | Error::NoSuchVine(_)
            | Error::NoSuchTrigger(_) => ENFILADE_ERROR_NO_SUCH_ENTITY,
            Error::UnknownName { .. } => ENFILADE_ERROR_UNKNOWN_NAME,
            Error::File { .. } => ENFILADE_ERROR_FILE,
            Error::Save(_) | Error::Unsavable(_) => ENFILADE_ERROR_SAVE,
            Error::Full { .. } => ENFILADE_ERROR_FULL,
            Error::Diverged { .. } => ENFILADE_ERROR_DIVERGED,
            _ => ENFILADE_ERROR_INVALID,
        };
        Self(status, error.to_string())
    }
}

impl From<bindings::Error> for Failure {
    fn from(error: bindings::Error) -> Self {
        match error {
            bindings::Error::Library(error) => error.into(),
            bindings::Error::Invalid(message) => Self(ENFILADE_ERROR_INVALID, message),
        }
    }
}

pub fn unknown(what: &str, name: &str) -> Failure {
    Failure(ENFILADE_ERROR_UNKNOWN_NAME, format!("there is no {what} `{name}`"))
}

pub fn invalid(what: &str, found: impl Display, expected: impl Display) -> Failure {
    Failure(ENFILADE_ERROR_INVALID, format!("{what} is {found}; expected {expected}"))
}

thread_local!(static MESSAGE: RefCell<CString> = RefCell::default());

/// Shields a call from the host's floating-point mode, and the host from a panic. The mode is set
/// here as well as in the library, since this layer compares and converts floats too.
pub fn guard(call: impl FnOnce() -> Result) -> EnfiladeStatus {
    let _mode = DefaultFloatMode::enter();
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Failure(ENFILADE_ERROR_PANIC, format!("Enfilade has a bug: {text}")))
    });
    let Err(Failure(status, message)) = outcome else { return ENFILADE_OK };
    let message = CString::new(message.replace('\0', "\u{FFFD}")).unwrap_or_default();
    // A thread that is ending may have dropped its message already.
    _ = MESSAGE.try_with(|latest| latest.replace(message));
    status
}

/// Why this thread's latest failed call failed. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn enfilade_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
