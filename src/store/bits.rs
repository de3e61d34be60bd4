//! Iterating over bit sets.

/// The positions of the ones in a bit set, in order.
#[inline]
pub(crate) fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    ones(words.iter().copied())
}

#[inline]
pub(crate) fn ones(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| index * 64 + rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            bit
        })
    })
}
