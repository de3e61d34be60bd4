//! Matching the words that people type, and quoting them back.

use crate::model::nearest_name;

/// Whether two words differ only in case and in what parts them, as `LookAt` and `look_at` do.
pub(crate) fn same_word(one: &str, other: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        let letters = word.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b' '));
        letters.map(|byte| byte.to_ascii_lowercase())
    }
    // What matches a known word goes into messages whole, so padding has its limit.
    const LONGEST: usize = 100;
    // A catalog asks this of each field many times, and the first letter mostly settles it.
    if let ([first, ..], [other, ..]) = (one.as_bytes(), other.as_bytes())
        && first.is_ascii_alphabetic()
        && other.is_ascii_alphabetic()
        && !first.eq_ignore_ascii_case(other)
    {
        return false;
    }
    one.len() <= LONGEST && other.len() <= LONGEST && letters(one).eq(letters(other))
}

/// A user's text in backticks, cut short and on one line.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = characters.by_ref().take(LONGEST).collect();
    format!("`{shown}{}`", if characters.next().is_some() { "..." } else { "" })
}

/// What to say after "`word` is unknown": the nearest name, the whole list, or both.
pub(crate) fn expected_one_of(word: &str, names: &[&str]) -> String {
    const SHORT_LIST: usize = 8;
    let list = || names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    match nearest_name(word, names.iter().copied()) {
        Some(nearest) if names.len() > SHORT_LIST => format!("did you mean `{nearest}`?"),
        Some(nearest) => format!("expected one of {}; did you mean `{nearest}`?", list()),
        None => format!("expected one of {}", list()),
    }
}
