//! The keys of `[terrain.image]`.

use enfilade::vec2;

use crate::errors::refused;
use crate::{scenario, start};

/// The heights of a file of 2 by 2 samples, from the least Y and X.
fn heights(name: &str, bytes: &[u8], keys: &str) -> [f32; 4] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let run = start(&scenario(&format!("[terrain.image]\nfile = '{}'\n{keys}", path.display())));
    let terrain = run.world().terrain().unwrap();
    let corners = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)];
    corners.map(|corner| (terrain.height_at(corner) * 10.0).round() / 10.0)
}

#[test]
fn a_raw_file_has_a_byte_order_and_can_be_flipped() {
    let samples = [1_u16, 2, 3, 4];
    let (little, big) =
        (samples.map(u16::to_le_bytes).concat(), samples.map(u16::to_be_bytes).concat());
    for (bytes, keys, expected) in [
        (&little, "", [3.0, 4.0, 1.0, 2.0]),
        (&little, "byte_order = 'little'\nflip_x = true", [4.0, 3.0, 2.0, 1.0]),
        (&big, "byte_order = 'big'\nflip_y = true", [1.0, 2.0, 3.0, 4.0]),
    ] {
        assert_eq!(heights("a.raw", bytes, &format!("white = 65535\n{keys}")), expected, "{keys}");
    }
}

#[test]
fn colours_can_be_metres() {
    let png = |pixel: [u8; 3]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&pixel.repeat(4)).unwrap();
        bytes
    };
    // -10,000 + 0.1 * (1 * 65,536 + 138 * 256 + 136) and 128 * 256 + 50 + 128 / 256 - 32,768.
    let keys = "encoding = 'terrain_rgb'\nmetres_per_cell = 4";
    assert_eq!(heights("a.png", &png([1, 138, 136]), keys), [25.0; 4]);
    assert_eq!(heights("a.png", &png([128, 50, 128]), "encoding = 'terrarium'"), [50.5; 4]);
}

#[test]
fn keys_that_do_not_go_together() {
    let image = "[terrain.image]\nfile = 'a.png'";
    refused("terrain.image.file = 'a.png'", "`white` is missing");
    refused(&format!("{image}\nencoding = 'terrarium'\nwhite = 1"), "the `grey` encoding");
    refused(&format!("{image}\nencoding = 'terrain_rgb'\nblack = 1"), "the `grey` encoding");
    refused(&format!("{image}\nencoding = 'terrarium'\nmetres_per_cell = 0"), "the value is 0");
    refused(&format!("{image}\nwhite = 1\nmetres_per_cell = 2"), "another `encoding`");
    refused(&format!("{image}\nwhite = 1\nbyte_order = 'big'"), "for a raw file");
}
