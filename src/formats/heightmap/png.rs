//! Grey PNG images.

use std::io::{BufRead, ErrorKind, Seek};

use png::{BitDepth, Decoder, DecodingError, Transformations};

use super::{Image, Size, check_size};

pub(super) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Reads an image whose pixels are all grey, in whatever colour type it was saved. Alpha and gamma
/// are ignored, since the samples are not light.
pub(super) fn read(file: impl BufRead + Seek, expected: Option<Size>) -> Result<Image, String> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(describe)?;
    let size @ (columns, rows) = (header.width as usize, header.height as usize);
    check_size(size)?;
    if let Some((wide, high)) = expected.filter(|&expected| expected != size) {
        return Err(format!("the image is {columns} by {rows} samples; expected {wide} by {high}"));
    }

    let mut reader = decoder.read_info().map_err(describe)?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("the image is too large")?];
    let frame = reader.next_frame(&mut bytes).map_err(describe)?;
    if (frame.width as usize, frame.height as usize) != size {
        return Err("the first frame of the animation does not fill the image".into());
    }

    let width = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let channels = frame.color_type.samples();
    let colours = if channels < 3 { 1 } else { 3 };
    let mut samples = Vec::with_capacity(columns * rows);
    for (index, pixel) in bytes.chunks_exact(width * channels).enumerate() {
        let grey = &pixel[..width];
        if pixel.chunks_exact(width).take(colours).any(|colour| colour != grey) {
            let (x, y) = (index % columns, index / columns);
            return Err(format!("the pixel at {x}, {y} is in colour; save the image as greyscale"));
        }
        // One byte twice over takes 255 to 65,535.
        samples.push(u16::from_be_bytes([grey[0], grey[width - 1]]));
    }
    Ok(Image { size, samples })
}

fn describe(error: DecodingError) -> String {
    match error {
        DecodingError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "the PNG is cut short".into()
        }
        error => format!("the PNG cannot be read: {error}"),
    }
}
