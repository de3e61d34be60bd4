//! What breaks one mover, and what refuses a whole file.

use std::fs::File;

use enfilade::{Catalog, Diagnostic, Error};

use crate::{entry, messages, refusal, stack};

fn refused(text: &str) -> Diagnostic {
    refusal(Catalog::parse([("bad.xml", text)]))
}

#[test]
fn an_error_points_at_its_value_and_spares_the_other_movers() {
    let catalog = stack(&[r#"
<CMoverMissile id="Bad">
    <MotionPhases Driver="Throw" Speed="10,5"/>
</CMoverMissile>
<CMoverMissile id="Good" parent="MissileDefault"/>
<CMoverMissile id="Heir" parent="Bad"/>"#]);
    let [error, inherited] = catalog.errors() else { panic!("{:?}", catalog.errors()) };
    assert_eq!(
        error.to_string(),
        "0.xml:3:34: mover `Bad`: `Speed`: found `10,5`; expected one number \
         (a comma parts numbers; decimals take a point)"
    );
    assert_eq!(&error.excerpt[error.highlight.clone()], r#"Speed="10,5""#);
    assert_eq!(inherited.message, "its parent `Bad` has an error");
    assert_eq!(catalog.names_in_last_file(), ["Bad", "Good", "Heir"]);
    assert!(catalog.movers().id("Good").is_ok());
    let asked = catalog.movers().id("Bad").unwrap_err();
    assert!(
        matches!(&asked, Error::InvalidMover { problem, .. } if problem.contains("0.xml:3:34"))
    );
}

#[test]
fn each_wrong_value_says_what_was_expected() {
    for (body, expected) in [
        (r#"<MotionPhases Speed="fast"/>"#, "found `fast`; expected a number"),
        (r#"<MotionPhases Speed="NaN"/>"#, "expected a number from"),
        (r#"<MotionPhases Speed="1e39"/>"#, "expected a number from"),
        (r#"<MotionPhases Speed="MAX"/>"#, "expected a number"),
        (r#"<MotionPhases Driver="Guidence"/>"#, "did you mean `Guidance`?"),
        (r#"<MotionPhases IgnoresTerrain="2"/>"#, "expected 0 or 1"),
        (r#"<MotionPhases YawPitchRoll="90,5"/>"#, "one number or three"),
        (r#"<MotionPhases ThrowVector="0,5,1,0"/>"#, "expected X,Y,Z"),
        (r#"<MotionPhases Speed="$Lost"/>"#, "the constant `$Lost` is not defined"),
        (r###"<MotionPhases Speed="##pace##"/>"###, "holds a token"),
        (r#"<MotionPhases index="-1"/>"#, "has the index `-1`"),
        (r#"<MotionPhases index="4000000000"/>"#, "has the index `4000000000`"),
        (r#"<MotionPhases><AdaptableParabolaAccels index="Apx"/></MotionPhases>"#, "`Apex`?"),
        (&format!(r#"<MotionPhases Speed="{}"/>"#, "0".repeat(1_001)), "longer than 1000 bytes"),
        (&"<MotionPhases/>".repeat(6), "it has 6 phases; expected at most 5"),
        (&"<MotionOverlays/>".repeat(3), "it has 3 overlays; expected at most 2"),
    ] {
        let catalog = entry(body);
        let errors = messages(catalog.errors());
        assert!(errors.len() == 1 && errors[0].contains(expected), "{body}: {errors:?}");
        assert!(catalog.movers().id("M").is_err());
    }
}

#[test]
fn a_constant_cannot_be_its_own_value() {
    let catalog = stack(&[r#"<const id="$A" value="$A"/>
        <CMoverMissile id="M"><MotionPhases Speed="$A"/></CMoverMissile>"#]);
    assert_eq!(messages(catalog.errors()), ["`Speed`: the constant `$A` is defined by itself"]);
}

#[test]
fn a_missing_parent_is_named() {
    let catalog = stack(&[r#"<CMoverMissile id="M" parent="MisileDefault"/>"#]);
    assert_eq!(
        messages(catalog.errors()),
        ["its parent `MisileDefault` is not defined; load the XML file that defines it first, \
          or did you mean `MissileDefault`?"]
    );
}

#[test]
fn a_cycle_breaks_its_members() {
    let catalog = stack(&[r#"<CMoverMissile id="A" parent="B"/>
        <CMoverMissile id="B" parent="A"/>
        <CMoverMissile id="C" parent="C"/>"#]);
    let cycle = |parent| format!("its parent `{parent}` is part of a cycle of parents");
    assert_eq!(
        messages(catalog.errors()),
        ["its parent `B` has an error", &cycle("A"), &cycle("C")]
    );
}

#[test]
fn an_entry_needs_an_id() {
    let catalog = stack(&["<CMoverMissile/>"]);
    assert_eq!(messages(catalog.errors()), ["the entry has no `id`"]);
    assert!(catalog.names().is_empty());
}

#[test]
fn a_file_that_is_no_catalog_is_refused_at_the_line() {
    for (text, line, expected) in [
        ("", 1, "no elements"),
        ("\n<Units/>", 2, "the root element is `Units`"),
        ("\n<?xml version='1.0'?>\n<Catalog>\n</Katalog>", 4, "expected 'Catalog' tag"),
        ("<Catalog>\n<CMoverMissile id=\u{201C}M\u{201D}/>", 2, "quotes must be straight"),
        ("<Catalog>\n<CMoverMissile id='M'>\n\n", 2, "ends before"),
        ("\n<!DOCTYPE c [<!ENTITY e 'e'>]><Catalog/>", 2, "DTD"),
    ] {
        let error = refused(text);
        assert!(error.line == Some(line) && error.message.contains(expected), "{error}");
    }
}

#[test]
fn nesting_stops_at_64_levels() {
    let nested =
        |n: usize| format!("<Catalog>{}{}</Catalog>", "<a>".repeat(n - 1), "</a>".repeat(n - 1));
    assert!(Catalog::parse([("deep.xml", nested(64).as_str())]).is_ok());
    for levels in [65, 200_000] {
        assert!(refused(&nested(levels)).message.contains("limit of 64 levels"));
    }
}

#[test]
fn only_elements_count_towards_the_depth() {
    let text = "<!-- <a> --><![CDATA[<a>]]><?a <a> ?><a b='>' c=\"'\"/><a b='/'></a>".repeat(70);
    assert!(Catalog::parse([("flat.xml", &*format!("<Catalog>{text}</Catalog>"))]).is_ok());
    let hidden = format!("<Catalog>{}", "<a b='/>'><!--></a>-->".repeat(64));
    assert!(refused(&hidden).message.contains("limit of 64 levels"));
}

#[test]
fn bulk_beyond_the_limits_is_refused() {
    let attributes: String = (0..300).map(|n| format!(" a{n}=''")).collect();
    for (body, expected) in [
        (format!("<a{attributes}/>"), "attributes on one element"),
        ("<a xmlns='n'/>".repeat(101), "namespaces"),
        ("<const/>".repeat(100_001), "constants"),
        ("=".repeat(4_000_001), "tags or attributes"),
        ("<CMoverMissile/>".repeat(100_001), "more movers"),
    ] {
        assert!(refused(&format!("<Catalog>{body}</Catalog>")).message.contains(expected));
    }
}

#[test]
fn a_flood_of_warnings_on_one_line_is_cut_short() {
    let catalog = entry(&format!("<MotionPhases Speed='1'/>{}", "<é/>".repeat(10_500)));
    let [.., last_listed, rest] = catalog.warnings() else { panic!() };
    assert_eq!(rest.message, "at least 500 more are not listed");
    assert_eq!(last_listed.column, Some(57 + 4 * 9_999));
    assert!(last_listed.excerpt.len() < 500);
    assert_eq!(&last_listed.excerpt[last_listed.highlight.clone()], "<é");
}

#[test]
fn a_missing_or_huge_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("movers.xml");
    let missing = refusal(Catalog::load([&path]));
    assert_eq!((missing.file.as_str(), missing.line), (path.to_str().unwrap(), None));
    assert!(missing.message.starts_with("cannot read the file"));

    File::create(&path).unwrap().set_len((64 << 20) + 1).unwrap();
    assert!(refusal(Catalog::load([&path])).message.contains("limit of 64 MiB"));
}
