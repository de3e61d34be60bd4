//! What protects a unit.

use serde::{Deserialize, Serialize};

use super::Result;
use super::body::settings;
use super::limits::{BLAST, DAMAGE, LONGEST_WAIT, check_number};

settings! {
    /// Takes a blow before a unit's health does. What is left of the blow goes on, less the unit's own armour.
    pub struct Shield for "a shield's" {
        /// The damage that it takes when it is full, as it is at first. The default is 100.
        points = 100.0, 0.0, DAMAGE;
        /// Taken off each blow while it has any points. The default is 0.
        armour = 0.0, 0.0, DAMAGE;
        /// The points that it regains each second. The default is 0.
        recharge = 0.0, 0.0, DAMAGE;
        /// The seconds after any blow to the unit for which it does not recharge. The default is 0.
        delay = 0.0, 0.0, LONGEST_WAIT;
    }
}

settings! {
    /// A sphere round a unit that stops enemy shots on their way in, and lets all out.
    ///
    /// A shot costs it that shot's damage. One that it has too few points for goes through.
    pub struct Barrier for "a barrier's" {
        /// In cells, up to 256. The default is 5.
        radius = 5.0, 0.0, BLAST;
        /// The damage that it stops when it is full, as it is at first. The default is 100.
        points = 100.0, 0.0, DAMAGE;
        /// The points that it regains each second. The default is 0.
        recharge = 0.0, 0.0, DAMAGE;
        @other
        /// Whether it turns a shot back on the unit that fired it. By default it does not.
        reflects: bool = false;
    }
}

settings! {
    /// Makes enemies' guided missiles lose their targets.
    pub struct Jammer for "a jammer's" {
        /// In cells from the unit's centre, up to 256. The default is 10.
        range = 10.0, 0.0, BLAST;
    }
}
