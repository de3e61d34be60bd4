//! The value of `--shard`.

#[derive(Clone, Copy, Hash)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        numbers
            .filter(|shard| shard.index < shard.count)
            .ok_or("expected I/N, with I from 0 to N - 1")
    }

    /// Taking runs in turn gives every shard its share of the slow combinations.
    pub fn runs(self, all: usize) -> impl Iterator<Item = usize> {
        (self.index..all).step_by(self.count)
    }
}
