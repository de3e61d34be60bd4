//! Terrain from PNG and raw files.

use std::fs::{self, File};

use enfilade::{Error, Heightmap, Result, Surface, Terrain, vec2};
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
        let terrain = load(Heightmap::new(0.0, 65_535.0).samples(3, 2), name, &bytes).unwrap();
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
fn each_flip_mirrors_its_axis() {
    let raw = [1_u16, 2, 3, 4, 5, 6].map(u16::to_be_bytes).concat();
    let image = png(3, 2, ColorType::Grayscale, BitDepth::Sixteen, &raw);
    for (x, y, expected) in [
        (false, false, [1_u8, 2, 3, 4, 5, 6]),
        (true, false, [3, 2, 1, 6, 5, 4]),
        (false, true, [4, 5, 6, 1, 2, 3]),
        (true, true, [6, 5, 4, 3, 2, 1]),
    ] {
        let map = Heightmap::new(0.0, 65_535.0).samples(3, 2).flip_x(x).flip_y(y);
        for terrain in [load(map.big_endian(), "a.raw", &raw), load(map, "a.png", &image)] {
            assert_eq!(as_seen(&terrain.unwrap()), expected.map(f32::from), "{x} {y}");
        }
    }
    assert_refused(load(Heightmap::new(0.0, 1.0).big_endian(), "a.png", &image), "`byte_order`");
}

fn raw(side: u32, to_bytes: fn(u16) -> [u8; 2], height: impl Fn(u32, u32) -> u32) -> Vec<u8> {
    (0..side * side).flat_map(|at| to_bytes(height(at % side, at / side) as u16)).collect()
}

/// A dome that rises by `rise` to the middle.
fn dome(side: u32, rise: u32) -> impl Fn(u32, u32) -> u32 + Copy {
    let arch = move |at| 4.0 * f64::from(at * (side - 1 - at)) / f64::from((side - 1).pow(2));
    move |x, y| 700 + (f64::from(rise) * arch(x) * arch(y)) as u32
}

#[test]
fn a_raw_file_in_the_other_byte_order_is_refused_with_the_key() {
    let any = Heightmap::new(0.0, 65_535.0);
    for (side, rise) in [(17, 60_000), (65, 5_000), (257, 60_000), (513, 300)] {
        let [little, big] =
            [u16::to_le_bytes, u16::to_be_bytes].map(|order| raw(side, order, dome(side, rise)));
        for terrain in [load(any, "a.raw", &little), load(any.big_endian(), "a.raw", &big)] {
            let middle = (side / 2) as f32;
            assert_eq!(terrain.unwrap().height_at(vec2(middle, middle)), (700 + rise) as f32);
        }
        assert_refused(load(any, "a.raw", &big), "big-endian");
        assert_refused(load(any, "a.raw", &big), "set `byte_order` to `big`");
        // An order that is asked for is overruled only by noise, which gentle slopes do not give.
        if rise > 300 {
            assert_refused(load(any.big_endian(), "a.raw", &little), "`byte_order` to `little`");
        } else {
            assert!(load(any.little_endian(), "a.raw", &big).is_ok());
        }
    }
}

#[test]
fn odd_terrain_is_not_taken_for_the_other_byte_order() {
    let noise = |x, y| fastrand::Rng::with_seed(u64::from(x * 1000 + y)).u32(..65_536);
    let eight_bits = |x, y| dome(65, 255)(x, y) - 700;
    let kinds: [&dyn Fn(u32, u32) -> u32; 8] = [
        &|_, _| 0x1200,
        &noise,
        &eight_bits,
        &|x, y| eight_bits(x, y) * 256,
        &|x, y| eight_bits(x, y) * 257,
        &|x, y| (eight_bits(x, y) * 512).min(65_535),
        &|x, y| (x + y) % 2 * 0xFF00,
        &|x, y| if x > 30 { 0x8000 + noise(x, y) % 4 } else { 0 },
    ];
    for (index, height) in kinds.into_iter().enumerate() {
        let bytes = raw(65, u16::to_le_bytes, height);
        assert!(load(Heightmap::new(0.0, 1.0), "a.raw", &bytes).is_ok(), "kind {index}");
    }
}

#[test]
fn elevation_tiles_give_their_metres() {
    // 0, 8848, -430.5, 1000 and 0.5 metres, and a pixel with no data.
    let mapbox = [[1, 134, 160], [2, 224, 64], [1, 117, 207], [1, 173, 176], [1, 134, 165]];
    let mapzen = [[128, 0, 0], [162, 144, 0], [126, 81, 128], [131, 232, 0], [128, 0, 128]];
    let [mapbox, mapzen] = [mapbox, mapzen].map(|colours| {
        let pixels = colours.map(|[red, green, blue]| [red, green, blue, 255]).concat();
        png(3, 2, ColorType::Rgba, BitDepth::Eight, &[&pixels[..], &[0; 4]].concat())
    });
    for (map, own, other, advice) in [
        (Heightmap::terrain_rgb(2.0), &mapbox, &mapzen, "may be `terrarium`"),
        (Heightmap::terrarium(2.0), &mapzen, &mapbox, "may be `terrain_rgb`"),
    ] {
        let heights = as_seen(&load(map, "a.png", own).unwrap());
        assert_eq!(heights, [0.0, 4424.0, -215.25, 500.0, 0.25, 0.0]);
        assert_refused(load(map, "a.png", other), advice);
        assert_refused(load(map, "a.r16", &[0; 8]), "an elevation tile is a PNG");
        assert_refused(load(Heightmap::new(0.0, 1.0), "a.png", own), "set `encoding` to");
    }
    let no_scale = load(Heightmap::terrain_rgb(0.0), "a.png", &mapbox);
    assert!(matches!(no_scale, Err(Error::InvalidValue { what: "the metres in a cell", .. })));
}

#[test]
fn a_wrong_file_is_refused_with_the_cause() {
    let any = Heightmap::new(0.0, 1.0);
    let grey = png(2, 2, ColorType::Grayscale, BitDepth::Eight, &[1, 2, 3, 4]);
    let tinted = png(2, 2, ColorType::Rgb, BitDepth::Eight, &[1, 1, 1, 2, 2, 2, 3, 3, 9, 4, 4, 4]);
    assert_refused(load(any, "a.png", &tinted), "a.png: the pixel at 0, 1 is in colour");
    assert_refused(load(any.samples(3, 2), "a.png", &grey), "is 2 by 2 samples; expected 3 by 2");
    assert_refused(load(any, "a.png", b"JFIF"), "not a PNG");
    assert_refused(load(any, "a.r16", &[0; 12]), "12 bytes are not a square");
    assert_refused(load(any, "a.r16", &[]), "0 by 0 samples");
    assert_refused(load(any.samples(3, 2), "a.r16", &[0; 11]), "has 11 bytes; expected 12");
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
    let widest = png(32_769, 2, ColorType::Grayscale, BitDepth::Eight, &vec![0; 2 * 32_769]);
    assert_eq!(load(any, "a.png", &widest).unwrap().extent().1, vec2(32_768.0, 1.0));
    for (columns, rows) in [(8_194, 8_194), (32_770, 2), (1_000_000_000, 1_000_000_000)] {
        let header = png(columns, rows, ColorType::Grayscale, BitDepth::Eight, &[]);
        assert_refused(load(any, "a.png", &header), "2 to 32769 a side");
    }
    assert_refused(load(any.samples(usize::MAX, 2), "a.r16", &[0; 8]), "2 to 32769 a side");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.r16");
    File::create(&path).unwrap().set_len(2 * 8_194 * 8_194).unwrap();
    assert_refused(any.load(path), "8194 by 8194 samples");
}

/// The surfaces of a 3 by 2 mask, as the image shows them: the top row first.
fn masked(bytes: &[u8]) -> Result<Vec<Surface>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let mut terrain = Terrain::flat(12.0)?;
    terrain.paint_image(&file)?;
    let row = |y| [-4.0, 0.0, 4.0].map(|x| terrain.surface_at(vec2(x, y)));
    Ok([row(3.0), row(-3.0)].concat())
}

#[test]
fn a_mask_reads_as_it_looks_in_every_colour_type() {
    use Surface::{Blocked, Ground, Ice};
    let colours = [[0, 0, 0], [0, 0, 255], [255; 3], [153, 217, 234], [34, 177, 76], [60_u8; 3]];
    let deep: Vec<_> = colours.concat().iter().flat_map(|&byte| [byte, 9]).collect();
    for (depth, data) in [(BitDepth::Eight, colours.concat()), (BitDepth::Sixteen, deep)] {
        let found = masked(&png(3, 2, ColorType::Rgb, depth, &data)).unwrap();
        assert_eq!(found, [Blocked, Ice, Ground, Ice, Ground, Blocked]);
    }
    let alphas = [255, 0, 0, 0, 100, 200];
    for (colour, depth, data) in [
        (ColorType::Grayscale, BitDepth::One, vec![0b0110_0000, 0b1100_0000]),
        (ColorType::Indexed, BitDepth::Eight, alphas.to_vec()),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, alphas.map(|alpha| [0, alpha]).concat()),
        (ColorType::Rgba, BitDepth::Eight, alphas.map(|alpha| [0, 0, 0, alpha]).concat()),
    ] {
        let found = masked(&png(3, 2, colour, depth, &data)).unwrap();
        assert_eq!(found, [Blocked, Ground, Ground, Ground, Ground, Blocked], "{colour:?}");
    }
}

#[test]
fn a_bad_mask_is_refused() {
    let grey = |columns, data| png(columns, 1, ColorType::Grayscale, BitDepth::Eight, data);
    for (bytes, expected) in [
        (b"GIF89a".to_vec(), "not a PNG"),
        (grey(40_000, &[]), "at most 32769 a side"),
        (grey(2, &[0, 0])[..45].to_vec(), "cut short"),
    ] {
        let error = masked(&bytes).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn terrain_cannot_reach_beyond_the_world() {
    let terrain = Terrain::from_heights(3, 2, vec![0.0; 6]).unwrap();
    assert!(terrain.clone().placed(vec2(0.0, 0.0), 32_768.0).is_ok());
    let error = terrain.placed(vec2(0.0, 0.0), 32_769.0).unwrap_err();
    assert!(error.to_string().contains("far corner is 65538"), "{error}");
}
