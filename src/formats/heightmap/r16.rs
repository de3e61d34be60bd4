//! Raw little-endian 16-bit samples, with no header.

use std::io::Read;

use super::{Image, Size, check_size};

/// Reads a file of this many bytes. Without a size it must be square.
pub(super) fn read(mut file: impl Read, bytes: u64, size: Option<Size>) -> Result<Image, String> {
    let size @ (columns, rows) = size.map_or_else(|| square(bytes), Ok)?;
    check_size(size)?;
    let expected = 2 * columns * rows;
    if bytes != expected as u64 {
        return Err(format!(
            "the file has {bytes} bytes; expected {expected} for {columns} by {rows} 16-bit samples"
        ));
    }
    let mut samples = vec![0_u16; columns * rows];
    file.read_exact(bytemuck::cast_slice_mut(&mut samples))
        .map_err(|error| format!("cannot read the file: {error}"))?;
    samples.iter_mut().for_each(|sample| *sample = u16::from_le(*sample));
    Ok(Image { size, samples })
}

fn square(bytes: u64) -> Result<Size, String> {
    let side = (bytes / 2).isqrt();
    if 2 * side * side == bytes {
        return Ok((side as usize, side as usize));
    }
    Err(format!(
        "the file's {bytes} bytes are not a square of 16-bit samples; give `samples`, its columns and rows"
    ))
}
