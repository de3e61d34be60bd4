//! From bytes to text.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Bytes that are not text in the encoding that they seem to have.
pub(super) struct Undecodable {
    /// The text up to the first bad byte.
    pub before: String,
    pub encoding: &'static str,
}

pub(super) fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    let mut decoder = sniff(bytes).new_decoder_with_bom_removal();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or(0));
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        _ => Err(Undecodable { before: text, encoding: decoder.encoding().name() }),
    }
}

fn sniff(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    match bytes {
        // Every format here starts with an ASCII character.
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        // Editors change a file's encoding and leave its declaration, and other encodings are
        // almost never valid UTF-8 by chance.
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => declared(bytes).unwrap_or(UTF_8),
    }
}

/// The encoding that an XML declaration names. As on the web, `us-ascii` means Windows-1252.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    let (declaration, _) = head.split_once("<?xml")?.1.split_once("?>")?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
}
