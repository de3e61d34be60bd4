//! Terrain from PNG and raw files.

use std::fs::{self, File};

use enfilade::{Error, Heightmap, Result, Terrain, vec2};
use png::{BitDepth, ColorType, Encoder};

fn load(heightmap: Heightmap, name: &str, bytes: &[u8]) -> Result<Terrain> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    heightmap.load(path)
}

fn png(columns: u32, rows: u32, colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, columns, rows);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette((0..=255).rev().flat_map(|grey| [grey; 3]).collect::<Vec<u8>>());
    }
    let mut writer = encoder.write_header().unwrap();
    if !data.is_empty() {
        writer.write_image_data(data).unwrap();
    }
    drop(writer);
    bytes
}

/// The heights of the first 3 by 2 samples, as the image shows them: the top row first.
fn as_seen(terrain: &Terrain) -> Vec<f32> {
    let row = |y| [0.0, 1.0, 2.0].map(|x| terrain.height_at(vec2(x, y)));
    [row(1.0), row(0.0)].concat()
}

#[track_caller]
fn assert_refused(result: Result<Terrain>, expected: &str) {
    let error = result.unwrap_err();
    assert!(matches!(error, Error::File { .. }), "{error:?}");
    assert!(error.to_string().contains(expected), "{error}");
}

#[test]
fn grey_reads_the_same_in_every_colour_type() {
    let greys = [0_u8, 51, 255, 10, 20, 30];
    for (colour, data) in [
        (ColorType::Grayscale, greys.to_vec()),
        (ColorType::GrayscaleAlpha, greys.map(|grey| [grey, 7]).concat()),
        (ColorType::Rgb, greys.map(|grey| [grey; 3]).concat()),
        (ColorType::Rgba, greys.map(|grey| [grey, grey, grey, 7]).concat()),
        (ColorType::Indexed, greys.map(|grey| 255 - grey).to_vec()),
    ] {
        let file = png(3, 2, colour, BitDepth::Eight, &data);
        let terrain = load(Heightmap::new(-5.0, 250.0), "map.png", &file).unwrap();
        assert_eq!(as_seen(&terrain), greys.map(|grey| f32::from(grey) - 5.0), "{colour:?}");
    }
}

#[test]
fn sixteen_bits_keep_every_step() {
    let samples = [0_u16, 1, 65_535, 256, 258, 40_000];
    let image =
        png(3, 2, ColorType::Grayscale, BitDepth::Sixteen, &samples.map(u16::to_be_bytes).concat());
    let raw = samples.map(u16::to_le_bytes).concat();
    for (name, bytes) in [("no extension", image), ("relief é.R16", raw)] {
        let terrain = load(Heightmap::new(0.0, 65_535.0).size(3, 2), name, &bytes).unwrap();
        assert_eq!(as_seen(&terrain), samples.map(f32::from), "{name}");
    }
}

#[test]
fn a_square_raw_file_needs_no_size_and_can_be_placed() {
    let raw = [0, u16::MAX, 0, 0].map(u16::to_le_bytes).concat();
    let heightmap = Heightmap::new(1.0, 9.0).placed(vec2(-10.0, 20.0), 4.0);
    let terrain = load(heightmap, "map.r16", &raw).unwrap();
    assert_eq!(terrain.extent(), (vec2(-10.0, 20.0), vec2(-6.0, 24.0)));
    assert_eq!(terrain.height_at(vec2(-6.0, 24.0)), 9.0);
    assert_eq!(terrain.height_at(vec2(-8.0, 22.0)), 3.0);
}

#[test]
fn a_wrong_file_is_refused_with_the_cause() {
    let any = Heightmap::new(0.0, 1.0);
    let grey = png(2, 2, ColorType::Grayscale, BitDepth::Eight, &[1, 2, 3, 4]);
    let tinted = png(2, 2, ColorType::Rgb, BitDepth::Eight, &[1, 1, 1, 2, 2, 2, 3, 3, 9, 4, 4, 4]);
    assert_refused(load(any, "a.png", &tinted), "a.png: the pixel at 0, 1 is in colour");
    assert_refused(load(any.size(3, 2), "a.png", &grey), "is 2 by 2 samples; expected 3 by 2");
    assert_refused(load(any, "a.png", b"JFIF"), "not a PNG");
    assert_refused(load(any, "a.r16", &[0; 12]), "12 bytes are not a square");
    assert_refused(load(any, "a.r16", &[]), "0 by 0 samples");
    assert_refused(load(any.size(3, 2), "a.r16", &[0; 11]), "has 11 bytes; expected 12");
    assert_refused(any.load("no/such/map.png"), "cannot read the file");
    for length in [12, 33, grey.len() - 20] {
        assert_refused(load(any, "a.png", &grey[..length]), "cut short");
    }
    let no_height = load(Heightmap::new(0.0, f32::NAN), "a.png", &grey);
    assert!(matches!(no_height, Err(Error::InvalidValue { what: "the height of white", .. })));
}

#[test]
fn a_side_beyond_the_limit_is_refused_before_the_samples_are_read() {
    let any = Heightmap::new(0.0, 1.0);
    let widest = png(8_193, 2, ColorType::Grayscale, BitDepth::Eight, &[0; 2 * 8_193]);
    assert_eq!(load(any, "a.png", &widest).unwrap().extent().1, vec2(8_192.0, 1.0));
    for side in [8_194, 1_000_000_000] {
        let header = png(side, side, ColorType::Grayscale, BitDepth::Eight, &[]);
        assert_refused(load(any, "a.png", &header), "2 to 8193 a side");
    }
    assert_refused(load(any.size(usize::MAX, 2), "a.r16", &[0; 8]), "2 to 8193 a side");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.r16");
    File::create(&path).unwrap().set_len(2 * 8_194 * 8_194).unwrap();
    assert_refused(any.load(path), "8194 by 8194 samples");
}
