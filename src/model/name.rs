//! Names that users choose, and their misspellings.

/// The longest name of a mover, an order or the like.
pub const NAME_BYTES: usize = 256;

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn nearest_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic. No one mistypes a name this long, and no hint is worth a long wait.
    const LONGEST: usize = 200;
    const PAIRS_OF_LETTERS: usize = 4_000_000;
    if name.len() > LONGEST {
        return None;
    }
    let (name, mut pairs) = (name.to_lowercase(), 0);
    let likeness = |other: &str| {
        let longest = name.chars().count().max(other.chars().count()).max(1);
        1.0 - strsim::osa_distance(&name, other) as f64 / longest as f64
    };
    candidates
        .into_iter()
        // A name over twice the length of another cannot be half alike.
        .filter(|other| other.len() <= LONGEST.min(2 * name.len()) && name.len() <= 2 * other.len())
        .take_while(|other| {
            pairs += name.len() * other.len();
            pairs <= PAIRS_OF_LETTERS
        })
        .map(|other| (likeness(&other.to_lowercase()), other))
        .filter(|(likeness, _)| *likeness >= 0.5)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}
