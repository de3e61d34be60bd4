//! How the elements of an array are laid over those that were inherited.

use super::element::Field;
use super::reader::Reader;
use crate::formats::text::quoted;

/// The most members that an array can have while it is merged, removed ones included.
const LONGEST: usize = 16;

/// Merges by `index`, appends without one, and deletes by the position before any removal.
///
/// `merge` lays one element over one member.
pub(super) fn merge_array<'a, 'r, 's, T: Default>(
    members: &mut Vec<T>,
    elements: impl Iterator<Item = Field<'a>>,
    reader: &mut Reader<'r, 's>,
    mut merge: impl FnMut(&mut T, &Field<'a>, &mut Reader<'r, 's>),
) {
    let mut removed = [false; LONGEST];
    for element in elements {
        let name = element.name;
        let position = match element.attribute("index") {
            Some(index) => match index.text.parse::<usize>() {
                Ok(position) if position < LONGEST => position,
                _ => {
                    let found = quoted(index.text);
                    let message = format!("`{name}` has the index {found}; expected 0, 1, 2...");
                    return reader.fail(index.span, message);
                }
            },
            None if members.len() < LONGEST => members.len(),
            None => return reader.fail(element.span, format_args!("there are too many `{name}`")),
        };
        if element.is_removed() {
            removed[position] = position < members.len();
            continue;
        }
        if position >= members.len() {
            members.resize_with(position + 1, T::default);
        }
        merge(&mut members[position], &element, reader);
    }
    let mut removed = removed.into_iter();
    members.retain(|_| removed.next() != Some(true));
}
