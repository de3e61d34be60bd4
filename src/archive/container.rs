//! The header that every save and replay begins with. Its layout is the same in every version, so
//! that any release can tell a later file from a damaged one.

use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use twox_hash::XxHash64;

use super::packed::{deflate, inflate, store};
use crate::model::{Result, SaveFault, ensure, malformed};

/// Raise this when a record gains a field or a variant, so that earlier releases refuse what they
/// would misread. The new field needs a default, for the files that lack it.
const FORMAT_VERSION: u32 = 2;
/// Raise this when the same commands come to give another state hash. 0 is that of an edited file.
pub(crate) const RULES_VERSION: u32 = 2;

const MAGIC: [u8; 8] = *b"ENFILADE";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Save,
    Replay,
}

impl Kind {
    fn tag(self) -> [u8; 4] {
        match self {
            Self::Save => *b"SAVE",
            Self::Replay => *b"PLAY",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Replay => "replay",
        }
    }
}

/// Numbers are little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    kind: [u8; 4],
    format_version: [u8; 4],
    rules_version: [u8; 4],
    /// Of the body, as it is stored and once it is inflated.
    length: [u8; 8],
    size: [u8; 8],
    body_checksum: [u8; 8],
    /// Of all the fields above.
    checksum: [u8; 8],
}

impl Header {
    fn own_checksum(&self) -> [u8; 8] {
        checksum(&bytes_of(self)[..std::mem::offset_of!(Self, checksum)])
    }

    /// Gives what follows it too.
    fn read(file: &[u8]) -> Result<(Self, Kind, &[u8])> {
        if !file.iter().zip(&MAGIC).all(|(found, expected)| found == expected) {
            return Err(SaveFault::Foreign.into());
        }
        let (header, body) =
            file.split_at_checked(size_of::<Self>()).ok_or(SaveFault::Truncated)?;
        let header: Self = pod_read_unaligned(header);
        if header.checksum != header.own_checksum() {
            return Err(SaveFault::Altered.into());
        }
        for (what, found, known) in [
            ("format", u32::from_le_bytes(header.format_version), FORMAT_VERSION),
            ("rules", u32::from_le_bytes(header.rules_version), RULES_VERSION),
        ] {
            if found > known {
                return Err(SaveFault::Newer { what, found, known }.into());
            }
        }
        ensure(header.format_version != [0; 4], "there is no format version 0")?;
        let kind = [Kind::Save, Kind::Replay].into_iter().find(|kind| kind.tag() == header.kind);
        Ok((header, kind.ok_or_else(|| malformed("its kind is unknown"))?, body))
    }
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    XxHash64::oneshot(0, bytes).to_le_bytes()
}

/// What a sound file holds.
pub(crate) struct Contents {
    pub format_version: u32,
    pub rules_version: u32,
    pub body: Vec<u8>,
}

pub(crate) fn seal(kind: Kind, rules_version: u32, body: &[u8]) -> Vec<u8> {
    // A replay's parts are deflated already.
    let (size, deflated) =
        (body.len() as u64, if kind == Kind::Save { deflate(body) } else { store(body) });
    let mut header = Header {
        magic: MAGIC,
        kind: kind.tag(),
        format_version: FORMAT_VERSION.to_le_bytes(),
        rules_version: rules_version.to_le_bytes(),
        length: (deflated.len() as u64).to_le_bytes(),
        size: size.to_le_bytes(),
        body_checksum: checksum(&deflated),
        checksum: [0; 8],
    };
    header.checksum = header.own_checksum();
    [bytes_of(&header), &deflated].concat()
}

pub(crate) fn kind_of(file: &[u8]) -> Result<Kind> {
    Header::read(file).map(|(_, kind, _)| kind)
}

/// What the body is said to unpack to.
pub(crate) fn size_of_body(file: &[u8]) -> Result<u64> {
    Header::read(file).map(|(header, ..)| u64::from_le_bytes(header.size))
}

pub(crate) fn open(expected: Kind, file: &[u8]) -> Result<Contents> {
    let (header, kind, body) = Header::read(file)?;
    if kind != expected {
        return Err(SaveFault::WrongKind { found: kind.name(), expected: expected.name() }.into());
    }
    let (length, stated) = (body.len() as u64, u64::from_le_bytes(header.length));
    if length < stated {
        return Err(SaveFault::Truncated.into());
    }
    if length > stated || checksum(body) != header.body_checksum {
        return Err(SaveFault::Altered.into());
    }
    let body = inflate(body, u64::from_le_bytes(header.size))?;
    let [format_version, rules_version] =
        [header.format_version, header.rules_version].map(u32::from_le_bytes);
    Ok(Contents { format_version, rules_version, body })
}
