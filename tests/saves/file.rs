//! Takes a file apart and puts it together as the manual describes, with none of the library's code.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use rmpv::Value;
use twox_hash::XxHash64;

const HEADER: usize = 52;

#[derive(Clone)]
pub struct File {
    pub kind: [u8; 4],
    pub format: u32,
    pub rules: u32,
    pub body: Value,
}

impl File {
    pub fn read(bytes: &[u8]) -> Self {
        let four = |at: usize| bytes[at..at + 4].try_into().unwrap();
        let body = decompress_to_vec(&bytes[HEADER..]).unwrap();
        let body = rmpv::decode::read_value(&mut &body[..]).unwrap();
        Self {
            kind: four(8),
            format: u32::from_le_bytes(four(12)),
            rules: u32::from_le_bytes(four(16)),
            body,
        }
    }

    pub fn write(&self) -> Vec<u8> {
        let mut body = Vec::new();
        rmpv::encode::write_value(&mut body, &self.body).unwrap();
        self.around(&compress_to_vec(&body, 0), body.len() as u64)
    }

    /// A sound header, with any body.
    pub fn around(&self, deflated: &[u8], size: u64) -> Vec<u8> {
        let mut bytes =
            [&b"ENFILADE"[..], &self.kind, &self.format.to_le_bytes(), &self.rules.to_le_bytes()]
                .concat();
        for word in [deflated.len() as u64, size, XxHash64::oneshot(0, deflated)] {
            bytes.extend(word.to_le_bytes());
        }
        bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
        [&bytes, deflated].concat()
    }

    /// The value at a path such as `world.solids.live.0.id`.
    #[track_caller]
    pub fn at(&mut self, path: &str) -> &mut Value {
        path.split('.').fold(&mut self.body, |value, part| match value {
            Value::Array(items) => &mut items[part.parse::<usize>().unwrap()],
            Value::Map(entries) => {
                let found = entries.iter_mut().find(|(key, _)| key.as_str() == Some(part));
                &mut found.unwrap_or_else(|| panic!("no `{part}` in `{path}`")).1
            }
            _ => panic!("nothing is under `{part}` in `{path}`"),
        })
    }

    #[track_caller]
    pub fn with(mut self, path: &str, value: impl Into<Value>) -> Self {
        *self.at(path) = value.into();
        self
    }
}
