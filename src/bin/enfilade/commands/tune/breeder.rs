//! A real-coded genetic algorithm: tournaments, blend crossover (BLX-0.5) and a mutation that narrows.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// How far past its parents a child's gene can be, as a share of their distance.
const BLEND: f64 = 0.5;
/// The chance that a child has a mutation. Its greatest size at first, and what each generation leaves of that.
const MUTATION: f64 = 0.4;
const STEP: (f64, f64) = (0.5, 0.8);
/// The size that it never falls below, so that a search can still leave a plateau.
const LEAST_STEP: f64 = 0.02;

/// Each gene is from 0 to 1.
pub type Genome = Vec<f64>;

pub struct Breeder {
    rng: Xoshiro256PlusPlus,
    step: f64,
}

impl Breeder {
    pub fn new(seed: u64) -> Self {
        Self { rng: Xoshiro256PlusPlus::seed_from_u64(seed), step: STEP.0 }
    }

    /// A Latin hypercube: each gene's span is cut into as many parts as there are genomes, and each part has one.
    pub fn founders(&mut self, count: usize, genes: usize) -> Vec<Genome> {
        let mut genomes = vec![Vec::new(); count];
        for _ in 0..genes {
            let mut parts = Vec::from_iter(0..count);
            parts.sort_by_cached_key(|_| self.rng.next_u64());
            for (genome, part) in genomes.iter_mut().zip(parts) {
                genome.push((part as f64 + self.share()) / count as f64);
            }
        }
        genomes
    }

    pub fn next_generation(&mut self) {
        self.step = (self.step * STEP.1).max(LEAST_STEP);
    }

    /// The parents are ranked, the best first.
    pub fn child(&mut self, parents: &[&Genome]) -> Genome {
        let [one, other] =
            [(); 2].map(|()| parents[self.below(parents.len()).min(self.below(parents.len()))]);
        let blend = |(one, other): (&f64, &f64)| {
            one + (other - one) * (self.share() * (1.0 + 2.0 * BLEND) - BLEND)
        };
        let mut genome = Vec::from_iter(one.iter().zip(other).map(blend));
        if self.share() < MUTATION || one == other {
            let gene = self.below(genome.len());
            genome[gene] += self.step * (2.0 * self.share() - 1.0);
        }
        genome.into_iter().map(|gene| gene.clamp(0.0, 1.0)).collect()
    }

    fn share(&mut self) -> f64 {
        (self.rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn below(&mut self, count: usize) -> usize {
        (self.share() * count as f64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_bottom_of_a_bowl_that_is_off_centre() {
        let loss =
            |it: &Genome| it.iter().zip([0.2, 0.9, 0.6]).map(|(a, b)| (a - b).abs()).sum::<f64>();
        for seed in 0..20 {
            let mut breeder = Breeder::new(seed);
            let mut all = breeder.founders(16, 3);
            for _ in 1..20 {
                all.sort_by(|one, other| loss(one).total_cmp(&loss(other)));
                breeder.next_generation();
                let parents = Vec::from_iter(&all[..16]);
                let children = Vec::from_iter((0..16).map(|_| breeder.child(&parents)));
                all.extend(children);
            }
            let best = all.iter().map(loss).fold(f64::MAX, f64::min);
            assert!(best < 0.02, "seed {seed}: {best}");
        }
    }
}
