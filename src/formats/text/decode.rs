//! From bytes to text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Bytes that are not text in the file's encoding.
pub(super) struct Undecodable {
    /// The text up to the first bad byte.
    pub before: String,
    pub encoding: &'static str,
}

/// A byte order mark overrules a declaration. A file with neither is UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    let (text, encoding, is_malformed) = declared(bytes).unwrap_or(UTF_8).decode(bytes);
    if !is_malformed {
        return Ok(text.into_owned());
    }
    let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    Err(Undecodable { before: before.into(), encoding: encoding.name() })
}

/// The encoding that a file's start gives, as in appendix F of the XML specification: UTF-16 by the
/// zero byte in the first character, and any other by the declaration's label.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=127, 0, ..] => return Some(UTF_16LE),
        [0, 1..=127, ..] => return Some(UTF_16BE),
        _ => {}
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    let head = Some(head.trim_start()).filter(|head| head.starts_with('<'))?;
    let (declaration, _) = head.split_once("<?xml")?.1.split_once("?>")?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // The games' editor declares ASCII, which UTF-8 includes. On the web it means Windows-1252.
    let encoding = Encoding::for_label(label.as_bytes())?;
    (encoding.is_ascii_compatible() && !label.eq_ignore_ascii_case("us-ascii")).then_some(encoding)
}
