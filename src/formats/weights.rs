//! Policies in safetensors files.

use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::input::{check_size, read_bytes};
use super::text::quoted;
use crate::lanes::DefaultFloatMode;
use crate::model::{Diagnostic, Policy, PolicyLayer, Result};

/// The largest policy takes 13 MiB in `f64`.
const FILE_BYTES: usize = 16 << 20;

impl Policy {
    /// Reads a [safetensors](https://huggingface.co/docs/safetensors) file.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if it cannot be read, and as for [`Self::from_safetensors`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_safetensors(&path.to_string_lossy(), &read_bytes(path, FILE_BYTES)?)
    }

    /// Reads the bytes of a safetensors file, which errors call by `name`.
    ///
    /// Each layer is two tensors of `f32` or `f64`, such as `0.weight` and `0.bias`, and the numbers in their names give
    /// the layers' order. PyTorch saves a `Sequential` of `Linear` and `ReLU` so.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if it holds anything else, or layers that [`Self::new`] refuses.
    pub fn from_safetensors(name: &str, bytes: &[u8]) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        check_size(name, bytes.len() as u64, FILE_BYTES)?;
        let policy =
            layers(bytes).and_then(|layers| Self::new(layers).map_err(|it| it.to_string()));
        policy.map_err(|problem| Diagnostic::of_file(name, problem).into())
    }
}

fn layers(bytes: &[u8]) -> Result<Vec<PolicyLayer>, String> {
    let file = SafeTensors::deserialize(bytes)
        .map_err(|error| format!("it is not a safetensors file: {error}"))?;
    let mut names = file.names();
    names.sort_unstable();
    let mut prefixes = Vec::new();
    for name in names {
        let prefix = name.strip_suffix("weight").or(name.strip_suffix("bias"));
        prefixes.push(prefix.ok_or_else(|| {
            format!("the tensor {} is no layer's `weight` or `bias`", quoted(name))
        })?);
    }
    prefixes.sort_by_cached_key(|&prefix| (numbers_in(prefix), prefix));
    prefixes.dedup();
    if let Some(pair) = prefixes.windows(2).find(|pair| numbers_in(pair[0]) == numbers_in(pair[1]))
    {
        let [one, other] = [0, 1].map(|index| format!("{}weight", pair[index]));
        let (one, other) = (quoted(&one), quoted(&other));
        return Err(format!("no numbers in the names of {one} and {other} say which comes first"));
    }

    let mut inputs = Policy::INPUTS;
    let layer = |prefix: &str| {
        let name = format!("{prefix}weight");
        let weights = file.tensor(&name).map_err(|_| format!("{} is missing", quoted(&name)))?;
        let outputs = match *weights.shape() {
            [outputs, found] if found == inputs => outputs,
            ref shape => {
                let name = quoted(&name);
                return Err(format!(
                    "{name} has the shape {shape:?}; expected [outputs, {inputs}]"
                ));
            }
        };
        let (weights, name) = (numbers(&name, &weights)?, format!("{prefix}bias"));
        let biases = match file.tensor(&name) {
            Ok(biases) if biases.shape() == [outputs] => numbers(&name, &biases)?,
            Ok(biases) => {
                let (name, shape) = (quoted(&name), biases.shape());
                return Err(format!("{name} has the shape {shape:?}; expected [{outputs}]"));
            }
            // The weights bound the number of outputs, unless there are no inputs.
            Err(_) => vec![0.0; outputs.min(weights.len())],
        };
        inputs = outputs;
        Ok(PolicyLayer { weights, biases })
    };
    prefixes.into_iter().map(layer).collect()
}

fn numbers_in(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

fn numbers(name: &str, tensor: &TensorView<'_>) -> Result<Vec<f32>, String> {
    let bytes = tensor.data();
    match tensor.dtype() {
        Dtype::F32 => Ok(bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect()),
        Dtype::F64 => {
            Ok(bytes.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it) as f32).collect())
        }
        other => Err(format!("{} holds {other:?}; expected F32 or F64", quoted(name))),
    }
}
