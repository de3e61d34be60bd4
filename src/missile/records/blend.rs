//! The record of a blend between two phases.

use crate::model::Blend;
use crate::store::record;

record! {
    /// A blend in progress.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Mix / MixColumns {
        /// From 0 to 1.
        progress: f32,
        length: f32,
        /// How far the incoming share runs ahead of the progress: 1, 0 or -1.
        lead: f32,
    }
}

impl Mix {
    pub fn lead_of(curve: Blend) -> f32 {
        match curve {
            Blend::Linear => 0.0,
            Blend::Logarithmic => 1.0,
            Blend::Exponential => -1.0,
        }
    }
}
