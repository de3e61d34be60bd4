//! The tree builder against the toml crate.

use super::parse;
use super::tree::{Data, Value};

fn convert(value: &Value) -> toml::Value {
    match &value.data {
        Data::Text(text) => (**text).into(),
        Data::Flag(flag) => (*flag).into(),
        Data::Signed(number) => (*number).into(),
        Data::Float(number) => (*number).into(),
        Data::List(items, _) => toml::Value::Array(items.iter().map(convert).collect()),
        Data::Table(table) => {
            let entries = table.entries().iter().map(|(key, value)| {
                assert!(std::ptr::eq(&table.get(&key.name).unwrap().1, value));
                (key.name.to_string(), convert(value))
            });
            toml::Value::Table(entries.collect())
        }
        Data::Unsigned(_) | Data::TooLarge | Data::Date => "beyond the toml crate".into(),
    }
}

#[track_caller]
fn assert_agrees(text: &str) -> bool {
    let theirs = text.parse::<toml::Table>().ok().map(toml::Value::Table);
    assert_eq!(parse::document(text).ok().map(|root| convert(&root)), theirs, "{text}");
    theirs.is_some()
}

#[test]
fn any_three_statements_define_the_same_tables_or_clash() {
    let keys = ["a", "b", "a.b", "'a'.b.c", "b.c"];
    let forms = ["[K]", "[[K]]", "K = 1", "K = { b.c = 2.5, d = [{}, 'x'] }", "K = [\n{},\n]"];
    let lines: Vec<_> =
        keys.iter().flat_map(|key| forms.map(|form| form.replace('K', key) + "\n")).collect();
    let mut valid = 0;
    for first in &lines {
        for second in &lines {
            for third in &lines {
                valid += usize::from(assert_agrees(&format!("{first}{second}{third}")));
            }
        }
    }
    assert!((2_000..13_000).contains(&valid), "{valid}");
}

#[test]
fn damaged_text_is_taken_or_refused_alike() {
    let sound = "a = [1, 0xf, -2.5, true]\n[t . u] # c\nv = { w.x = \"\\u00e9\", y = [[]] }\n\
                 [[l]]\ns = '''\n]'''\n[[l]]\n";
    assert!(assert_agrees(sound));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let mut text = sound.to_owned();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            let mark = char::from(*random.choice("[]{}=.,\n \"'#a\u{1}".as_bytes()).unwrap());
            if random.bool() { text.insert(at, mark) } else { _ = text.remove(at) }
        }
        assert_agrees(&text);
    }
}

#[test]
fn a_large_table_finds_its_keys_after_a_removal() {
    let text: String = (0..40).map(|n| format!("k{n} = {n}\n")).collect();
    assert!(assert_agrees(&text) && !assert_agrees(&format!("{text}k30 = 1")));
    let mut root = parse::document(&text).ok().unwrap();
    let Data::Table(table) = &mut root.data else { panic!("the root is a table") };
    assert!(table.remove("k7") && !table.remove("k7"));
    let expected = text.replace("k7 = 7\n", "").parse().map(toml::Value::Table);
    assert_eq!(Ok(convert(&root)), expected);
}
