//! Mods' folders, and the lists of catalogs in them.

use std::fs;

use enfilade::Catalog;
use tempfile::TempDir;

use crate::refusal;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn mover(id: &str) -> String {
    format!(r#"<Catalog><CMoverMissile id="{id}" parent="MissileDefault"/></Catalog>"#)
}

#[test]
fn a_mod_is_its_folder_s_files_by_name_and_then_its_list_in_any_letter_case() {
    let list = r#"<?xml version="1.0"?><!-- <Catalog/> --><Includes>
        <Catalog path="GameData\Heroes\HERO.xml"/><Catalog path="GameData/A.xml"/><Catalog path="GameData.xml"/></Includes>"#;
    let folder = folder(&[
        ("base.stormdata/gamedata.xml", list),
        ("base.stormdata/gamedata/a.xml", &mover("A")),
        ("base.stormdata/gamedata/C.XML", &mover("C")),
        ("base.stormdata/gamedata/b.xml", &mover("B")),
        ("base.stormdata/gamedata/._b.xml", "\0"),
        ("base.stormdata/gamedata/heroes/hero.xml", &mover("Hero")),
        ("base.stormdata/gamedata/heroes/unlisted.xml", &mover("Unlisted")),
    ]);
    for within in ["", "base.stormdata", "base.stormdata/gamedata"] {
        let catalog = Catalog::load([folder.path().join(within)]).unwrap();
        assert_eq!(catalog.names_in_last_file(), ["B", "C", "Hero", "A"]);
        assert_eq!(catalog.warnings(), []);
    }
    assert_eq!(
        Catalog::load([folder.path().join("base.stormdata/gamedata.xml")]).unwrap().names(),
        ["Hero", "A"]
    );
    assert_eq!(Catalog::files([folder.path()]).len(), 5);
}

#[test]
fn what_is_no_mod_or_lists_a_missing_file_says_so() {
    let list = "<Includes>\n<Catalog path='GameData/Gone.xml'/></Includes>";
    let folder = folder(&[("mod/Base.SC2Data/GameData.xml", list)]);
    assert!(refusal(Catalog::load([folder.path()])).message.contains("the folder has no catalogs"));
    let missing = refusal(Catalog::load([folder.path().join("mod")]));
    assert!(
        missing.line == Some(2) && missing.message.contains("no file `GameData/Gone.xml`"),
        "{missing}"
    );
}
