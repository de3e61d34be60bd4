//! PNG images.

use std::io::{BufRead, ErrorKind, Seek};

use png::{BitDepth, Decoder, DecodingError, Transformations};

use super::samples::{Samples, Size, check_size};

pub(super) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The pixels of an image of any colour type. Gamma is ignored, since they are not light.
pub(super) struct Picture {
    pub size: Size,
    bytes: Vec<u8>,
    /// The bytes in a channel.
    width: usize,
    channels: usize,
}

impl Picture {
    /// Red, green, blue and alpha, up to `u16::MAX`, from the top row down.
    pub fn pixels(&self) -> impl DoubleEndedIterator<Item = [u16; 4]> {
        let Self { width, channels, .. } = *self;
        self.bytes.chunks_exact(width * channels).map(move |pixel| {
            // One byte twice over takes 255 to 65,535.
            let channel = |at| u16::from_be_bytes([pixel[at * width], pixel[(at + 1) * width - 1]]);
            let [red, green, blue] = if channels < 3 { [0; 3] } else { [0, 1, 2] }.map(channel);
            let has_alpha = channels.is_multiple_of(2);
            [red, green, blue, if has_alpha { channel(channels - 1) } else { u16::MAX }]
        })
    }

    /// The pixels of an image that is all grey, in whatever colour type. Alpha is ignored.
    pub fn greys(self) -> Result<Samples<u16>, String> {
        let size @ (columns, rows) = self.size;
        let mut values = Vec::with_capacity(columns * rows);
        for (index, [red, green, blue, _]) in self.pixels().enumerate() {
            if red != green || red != blue {
                let (x, y) = (index % columns, index / columns);
                return Err(format!(
                    "the pixel at {x}, {y} is in colour, and a plain heightmap has none; for an \
                     elevation tile, set `encoding` to `terrain_rgb` (Terrain-RGB) or `terrarium`"
                ));
            }
            values.push(red);
        }
        Ok(Samples { size, values })
    }
}

/// Decodes an image that must be of a size that terrain can have, and of the expected one.
pub(super) fn decode_heightmap(
    file: impl BufRead + Seek,
    expected: Option<Size>,
) -> Result<Picture, String> {
    decode(file, &|size @ (columns, rows)| {
        check_size(size)?;
        expected.filter(|&expected| expected != size).map_or(Ok(()), |(wide, high)| {
            Err(format!("the image is {columns} by {rows} samples; expected {wide} by {high}"))
        })
    })
}

/// `accept` sees the size before any memory is taken for the pixels.
pub(super) fn decode(
    file: impl BufRead + Seek,
    accept: &dyn Fn(Size) -> Result<(), String>,
) -> Result<Picture, String> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(describe)?;
    let size = (header.width as usize, header.height as usize);
    accept(size)?;

    let mut reader = decoder.read_info().map_err(describe)?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("the image is too large")?];
    let frame = reader.next_frame(&mut bytes).map_err(describe)?;
    if (frame.width as usize, frame.height as usize) != size {
        return Err("the first frame of the animation does not fill the image".into());
    }

    let width = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    Ok(Picture { size, bytes, width, channels: frame.color_type.samples() })
}

fn describe(error: DecodingError) -> String {
    match error {
        DecodingError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "the PNG is cut short".into()
        }
        error => format!("the PNG cannot be read: {error}"),
    }
}
