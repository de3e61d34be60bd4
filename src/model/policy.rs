//! A small neural network that chooses a pawn's actions.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::limits::{MAGNITUDE, POLICY_LAYERS, POLICY_WIDTH, check_count, check_number};
use super::{Error, Result};
use crate::lanes::{BLOCK, Backend, Column, DefaultFloatMode, Lanes, each_at, kernel};

/// What a pawn knows: 16 rows of 8 numbers, for itself, the 8 nearest enemies that its team sees and its 7 nearest
/// allies. The manual's page on learning lists them.
pub type Observation = [f32; Policy::INPUTS];

/// A multilayer perceptron, with a rectifier (ReLU) between its layers, that scores a pawn's
/// [actions](crate::Order::act) from its [`Observation`]. Clones share the weights.
///
/// ```
/// use enfilade::{Policy, PolicyLayer};
///
/// let weights = vec![0.5; Policy::ACTIONS * Policy::INPUTS];
/// let policy = Policy::new(vec![PolicyLayer { weights, biases: vec![1.0; Policy::ACTIONS] }])?;
/// assert_eq!(policy.scores(&[1.0; Policy::INPUTS]), [65.0; Policy::ACTIONS]);
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Deserialize)]
#[serde(try_from = "Vec<PolicyLayer>")]
pub struct Policy(Arc<Network>);

/// One fully connected layer of a [`Policy`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolicyLayer {
    /// A row for each output, with a weight for each input, as PyTorch keeps them.
    pub weights: Vec<f32>,
    /// One for each output.
    pub biases: Vec<f32>,
}

struct Network {
    layers: Vec<PolicyLayer>,
    packed: Vec<PackedLayer>,
}

/// A layer with its outputs in lanes. Each lane then sums its inputs in one order, whatever the back end's width.
struct PackedLayer {
    biases: Vec<Column>,
    /// For each input, as many columns as the biases take.
    weights: Vec<Column>,
}

impl Policy {
    /// The numbers in an [`Observation`].
    pub const INPUTS: usize = 128;
    /// The actions that a pawn chooses from.
    pub const ACTIONS: usize = 18;

    /// Takes its layers, the first first.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 8 layers of up to 512 outputs, which lead from [`Self::INPUTS`] to [`Self::ACTIONS`], and
    /// every number is within a million.
    pub fn new(layers: Vec<PolicyLayer>) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        check_count("the number of a policy's layers", layers.len(), 1, POLICY_LAYERS)?;
        let mut inputs = Self::INPUTS;
        for PolicyLayer { weights, biases } in &layers {
            let outputs = biases.len();
            check_count("the number of a layer's outputs", outputs, 1, POLICY_WIDTH)?;
            if weights.len() != outputs * inputs {
                let expected = format_args!("{outputs} outputs times {inputs} inputs");
                return Err(Error::invalid(
                    "the number of a layer's weights",
                    weights.len(),
                    expected,
                ));
            }
            let check = |&number| check_number("a weight or a bias", number, -MAGNITUDE, MAGNITUDE);
            weights.iter().chain(biases).try_for_each(check)?;
            inputs = outputs;
        }
        if inputs != Self::ACTIONS {
            let expected = format_args!("{}, one for each action", Self::ACTIONS);
            return Err(Error::invalid("the number of the last layer's outputs", inputs, expected));
        }
        let packed = layers.iter().map(PackedLayer::of).collect();
        Ok(Self(Arc::new(Network { layers, packed })))
    }

    /// Its layers, the first first.
    pub fn layers(&self) -> &[PolicyLayer] {
        &self.0.layers
    }

    /// The last layer's outputs, which are the same on every machine.
    pub fn scores(&self, observation: &Observation) -> [f32; Self::ACTIONS] {
        DefaultFloatMode::run(|| self.scores_on(Backend::Portable, observation))
    }

    pub(crate) fn scores_on(
        &self,
        backend: Backend,
        observation: &Observation,
    ) -> [f32; Self::ACTIONS] {
        let mut scores = [0.0; Self::ACTIONS];
        infer(backend, &self.0.packed, observation, &mut scores);
        scores
    }
}

impl PackedLayer {
    fn of(PolicyLayer { weights, biases }: &PolicyLayer) -> Self {
        let (inputs, blocks) = (weights.len() / biases.len(), biases.len().div_ceil(BLOCK));
        let columns = |count| vec![Column::default(); count];
        let mut packed = Self { biases: columns(blocks), weights: columns(inputs * blocks) };
        for (output, (bias, row)) in biases.iter().zip(weights.chunks(inputs)).enumerate() {
            let (block, lane) = (output / BLOCK, output % BLOCK);
            packed.biases[block].0[lane] = bias.to_bits();
            for (input, weight) in row.iter().enumerate() {
                packed.weights[input * blocks + block].0[lane] = weight.to_bits();
            }
        }
        packed
    }
}

kernel!(fn infer(layers: &[PackedLayer], observation: &Observation, scores: &mut [f32; Policy::ACTIONS]) = infer_in);

#[inline(always)]
fn infer_in<L: Lanes>(
    layers: &[PackedLayer],
    observation: &Observation,
    scores: &mut [f32; Policy::ACTIONS],
) {
    // Rectified values stay below this, so that no sum of products is infinite.
    const CEILING: f32 = 1.0e24;
    let (mut inputs, mut sums) = ([0.0; POLICY_WIDTH], [Column::default(); POLICY_WIDTH / BLOCK]);
    inputs[..Policy::INPUTS].copy_from_slice(observation);
    for layer in layers {
        let sums = &mut sums[..layer.biases.len()];
        sums.copy_from_slice(&layer.biases);
        for (&input, weights) in inputs.iter().zip(layer.weights.chunks_exact(sums.len())) {
            // Empty rows and the rectifier leave about half of the inputs at 0.
            if input != 0.0 {
                for (sum, weight) in sums.iter_mut().zip(weights) {
                    for at in each_at::<L>() {
                        sum.set(at, sum.get(at) + weight.get(at) * input);
                    }
                }
            }
        }
        for (input, &sum) in inputs.iter_mut().zip(bytemuck::cast_slice::<_, f32>(sums)) {
            *input = sum.within(0.0, CEILING);
        }
    }
    scores.copy_from_slice(&bytemuck::cast_slice(&sums)[..Policy::ACTIONS]);
}

impl TryFrom<Vec<PolicyLayer>> for Policy {
    type Error = Error;

    fn try_from(layers: Vec<PolicyLayer>) -> Result<Self> {
        Self::new(layers)
    }
}

impl Serialize for Policy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.layers().serialize(serializer)
    }
}

impl PartialEq for Policy {
    fn eq(&self, other: &Self) -> bool {
        self.layers() == other.layers()
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = Vec::from_iter(self.layers().iter().map(|layer| layer.biases.len()));
        f.debug_tuple("Policy").field(&widths).finish()
    }
}
