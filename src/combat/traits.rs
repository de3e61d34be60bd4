//! What a unit is to the weapons of others.

use serde::{Deserialize, Serialize};

use crate::model::{Classes, SolidId};
use crate::store::state;

state! {
    copy
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    pub(crate) struct Traits {
        /// Those that it was given.
        pub classes: Classes,
        /// Its box, if it is a building.
        pub solid: Option<SolidId>,
    }
}
