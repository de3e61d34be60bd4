//! The values of `--vary` and `--shard`.

#[derive(Clone, Hash)]
pub struct Varied {
    pub key: String,
    /// There is at least one.
    pub values: Vec<String>,
}

impl Varied {
    /// A comma within brackets, braces or quotes is part of a value.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (key, list) = text.split_once('=').ok_or("expected KEY=A,B,C")?;
        let (mut depth, mut quote) = (0_u32, None);
        let values = list.split(|character| {
            match (quote, character) {
                (Some(open), _) if open == character => quote = None,
                (None, '"' | '\'') => quote = Some(character),
                (None, '[' | '{') => depth += 1,
                (None, ']' | '}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            character == ',' && depth == 0 && quote.is_none()
        });
        let values: Vec<String> = values.map(|value| value.trim().into()).collect();
        if values.iter().any(String::is_empty) {
            return Err("expected a value on each side of each comma");
        }
        Ok(Self { key: key.trim().into(), values })
    }
}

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
