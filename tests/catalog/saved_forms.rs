//! Files as people really save them.

use std::fs;

use enfilade::{Catalog, Phase, Result, load_movers};

use crate::{FIXTURES, assert_mover, entry, refusal};

fn load(name: &str, bytes: &[u8]) -> Result<Catalog> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    Catalog::load([path])
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// The fixtures' accents have the same codes in Windows-1252 as in Unicode.
fn windows_1252(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap()).collect()
}

#[test]
fn every_saved_form_gives_the_same_movers() {
    for fixture in ["armoury.xml", "armoury.toml"] {
        let path = format!("{FIXTURES}/{fixture}");
        let clean = load_movers([&path]).unwrap();
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let marked = format!("\u{FEFF}{text}");
        for (form, bytes) in [
            ("a byte order mark", marked.clone().into_bytes()),
            ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
            ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
            ("UTF-16 with no mark", utf16(&text, u16::to_le_bytes)),
            ("CRLF", text.replace('\n', "\r\n").into_bytes()),
            ("CR", text.replace('\n', "\r").into_bytes()),
            ("a blank first line", format!(" \r\n{text}").into_bytes()),
        ] {
            assert_eq!(load("armería.txt", &bytes).unwrap().movers(), &clean, "{fixture}: {form}");
        }
    }
}

#[test]
fn windows_1252_is_read_where_it_is_declared() {
    let text = fs::read_to_string(format!("{FIXTURES}/armoury.xml")).unwrap();
    for label in ["Windows-1252", "ISO-8859-1"] {
        let catalog = load("a.xml", &windows_1252(&text.replace("utf-8", label))).unwrap();
        assert_eq!(catalog.names()[2], "Obús");
    }
    let error = refusal(load("a.xml", &windows_1252(&text)));
    assert_eq!(error.line, text.lines().position(|line| line.contains('ú')).map(|n| n + 1));
    assert_eq!(error.message, "the text is not valid UTF-8; save the file as UTF-8");
}

#[test]
fn the_mark_decides_and_then_the_declaration() {
    let name = |start: &str, label: &str| {
        let text = format!(
            "{start}<?xml version='1.0' encoding='{label}'?><Catalog><CMoverMissile id='ú'/></Catalog>"
        );
        load("a.xml", text.as_bytes()).unwrap().names()[0].clone()
    };
    assert_eq!(name("", "windows-1252"), "Ãº");
    assert_eq!(name("\u{FEFF}", "windows-1252"), "ú");
    assert_eq!([name("", "us-ascii"), name("", "utf-16")], ["ú", "ú"]);

    let cut_short = &utf16("\u{FEFF}version = 1\n#", u16::to_be_bytes)[..27];
    let error = refusal(load("a.toml", cut_short));
    assert_eq!(error.message, "the text is not valid UTF-16BE; save the file as UTF-8");
}

#[test]
fn a_binary_file_is_called_one() {
    assert!(refusal(load("a.xml", b"MPQ\x1a\0\0\0")).message.contains("not text"));
}

#[test]
fn names_match_in_any_case_and_values_may_have_spaces() {
    let catalog = entry(
        r#"<motionphases INDEX=" 0 " driver=" throw "><SPEED Value=" 4 "/><Timeout> 2 </Timeout></motionphases>"#,
    );
    assert_mover(&catalog, "M", &[Phase::throw().speed(4.0).timeout(2.0)], &[]);
    assert_eq!(catalog.warnings(), []);
}
