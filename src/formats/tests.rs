//! What a host's thread may be like: in another float mode, and with little stack.

use std::fs;

use super::{Catalog, Heightmap, builtin_movers, load_movers};
use crate::lanes::in_hostile_mode;
use crate::script::Script;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/catalogs");

#[test]
fn no_loader_depends_on_the_float_mode() {
    let folder = tempfile::tempdir().unwrap();
    let [raw, mask, script] = ["a.r16", "a.png", "a.script"].map(|name| folder.path().join(name));
    let ramp = (0..64_u16).flat_map(|step| (step * 1001).to_le_bytes());
    fs::write(&raw, ramp.collect::<Vec<_>>()).unwrap();
    let mut encoder = png::Encoder::new(fs::File::create(&mask).unwrap(), 3, 1);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.write_header().unwrap().write_image_data(&[0, 255, 0]).unwrap();
    fs::write(&script, "sleep 0.1\n").unwrap();

    let load_all = || {
        let files = ["armoury.xml", "armoury.toml"].map(|name| format!("{FIXTURES}/{name}"));
        let mut terrain = Heightmap::new(0.1, 7.3).load(&raw).unwrap();
        terrain.paint_image(&mask).unwrap();
        let written = builtin_movers().to_toml();
        let parsed = Catalog::parse([("a.toml", written.as_str())]).unwrap().into_movers();
        let movers = (builtin_movers(), files.map(|file| load_movers([file]).unwrap()), parsed);
        (movers, written, terrain, Script::load(&script).unwrap())
    };
    assert_eq!(format!("{:?}", in_hostile_mode(load_all)), format!("{:?}", load_all()));
}

#[test]
fn deep_files_are_refused_on_a_small_stack() {
    let deep = |depth: usize| {
        let keys = vec!["a"; depth].join(".");
        [
            format!("a = {}{}", "[".repeat(depth), "]".repeat(depth)),
            format!("a = {}1{}", "{ a = ".repeat(depth), " }".repeat(depth)),
            format!("{keys} = 1"),
            format!("[{keys}]"),
            format!("[[{keys}]]"),
            format!("a = {}", "[}".repeat(depth)),
        ]
    };
    let refuse_all = move || {
        for depth in [15, 16, 17, 79, 100_000] {
            for text in deep(depth) {
                let error = Catalog::parse([("a.toml", &*format!("version = 1\n{text}"))]);
                let error = error.unwrap_err().to_string();
                assert!(depth <= 16 || error.contains("limit of 16 levels"), "{error}");
            }
        }
        for (depth, is_taken) in [(62, true), (63, false), (100_000, false)] {
            let inner = "<a>".repeat(depth) + &"</a>".repeat(depth);
            let xml = format!("<Catalog><CMoverMissile id='M'>{inner}</CMoverMissile></Catalog>");
            assert_eq!(Catalog::parse([("a.xml", &*xml)]).is_ok(), is_taken);
        }
        assert_eq!(builtin_movers().len(), 13);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(refuse_all).unwrap().join().unwrap();
}
