//! Generations that seldom change, in a few bits each.
//!
//! Neighbouring slots have been used about equally often, so this is frame-of-reference packing: 64
//! slots share their least generation, and keep what each has beyond it in bit planes.

#[derive(Debug, Default)]
pub(super) struct PackedGenerations {
    /// For each 64 slots: their least generation, and where their planes start.
    groups: Vec<(u32, u32)>,
    planes: Vec<u64>,
}

impl PackedGenerations {
    pub fn slots(&self) -> usize {
        self.groups.len() * 64
    }

    pub fn push(&mut self, generations: [u32; 64]) {
        let least = generations.into_iter().fold(u32::MAX, u32::min);
        let spread = generations.iter().fold(0, |bits, generation| bits | (generation - least));
        self.groups.push((least, self.planes.len() as u32));
        for bit in 0..u32::BITS - spread.leading_zeros() {
            let bits = generations.iter().rev().map(|generation| (generation - least) >> bit & 1);
            self.planes.push(bits.fold(0, |plane, bit| plane << 1 | u64::from(bit)));
        }
    }

    /// It is 0 for a slot that was never used.
    pub fn get(&self, slot: usize) -> u32 {
        let Some(&(least, start)) = self.groups.get(slot / 64) else { return 0 };
        let end = self.groups.get(slot / 64 + 1).map_or(self.planes.len(), |next| next.1 as usize);
        let planes = self.planes[start as usize..end].iter().rev();
        least + planes.fold(0, |excess, plane| excess << 1 | (plane >> (slot % 64) & 1) as u32)
    }
}
