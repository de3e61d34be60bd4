//! Pulling a path taut, so that it turns only where it touches something.

use crate::lanes::V2;

/// A gain that is worth another corner, in the lengths that corners are placed to within.
const WORTHWHILE: f32 = 2.0;

/// Each point must lead to the next. The ends stay, and the corners come to within `precision` of their best places.
pub(super) fn pull_taut(path: &mut Vec<V2>, precision: f32, sees: impl Fn(V2, V2) -> bool) {
    drop_needless(path, &sees);
    let mut index = 1;
    while index + 1 < path.len() {
        let [before, corner, after] = [path[index - 1], path[index], path[index + 1]];
        if sees(before, after) {
            path.remove(index);
            continue;
        }
        let corner = slid(
            slid(corner, [after, before], precision, &sees),
            [before, after],
            precision,
            &sees,
        );
        path[index] = corner;

        // Round the end of a thick wall, one corner has to become two.
        let cut = |share| [before, after].map(|end| corner + (end - corner) * share);
        let longest = (before - corner).length() + (after - corner).length();
        let saving = longest - (after - before).length();
        let least = WORTHWHILE * precision / saving;
        let is_clear = |share| sees(cut(share)[0], cut(share)[1]);
        if saving > WORTHWHILE * precision && is_clear(least) {
            let [first, second] = cut(furthest(least, precision / longest, is_clear));
            let first = slid(first, [before, second], precision, &sees);
            let second = slid(second, [after, first], precision, &sees);
            path.splice(index..=index, [first, second]);
            index += 1;
        }
        index += 1;
    }
}

/// Keeps, from each corner, the last of the points that it sees in a row.
fn drop_needless(path: &mut Vec<V2>, sees: impl Fn(V2, V2) -> bool) {
    let mut kept = 0;
    for index in 1..path.len() {
        if path.get(index + 1).is_none_or(|&next| !sees(path[kept], next)) {
            kept += 1;
            path[kept] = path[index];
        }
    }
    path.truncate(kept + 1);
}

/// A corner, moved toward one of its neighbours for as long as the other sees it.
fn slid(corner: V2, [toward, other]: [V2; 2], precision: f32, sees: impl Fn(V2, V2) -> bool) -> V2 {
    let (place, least) =
        (|share| corner + (toward - corner) * share, precision / (toward - corner).length());
    let is_seen = |share| sees(other, place(share));
    if least < 1.0 && is_seen(least) { place(furthest(least, least, is_seen)) } else { corner }
}

/// A share up to 1 that passes a test, by bisection from one that does.
fn furthest(mut passed: f32, precision: f32, passes: impl Fn(f32) -> bool) -> f32 {
    let mut failed = 1.0;
    for _ in 0..16 {
        let middle = (passed + failed) / 2.0;
        if failed - passed <= precision {
            break;
        }
        *if passes(middle) { &mut passed } else { &mut failed } = middle;
    }
    passed
}
