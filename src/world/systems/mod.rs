//! For each subject: its methods of `World`, what its commands check and do, and its stages of a tick.

mod animations;
mod arms;
mod buildings;
mod combat;
mod ground;
mod launches;
mod missiles;
mod pawns;
mod platforms;
mod policies;
mod queries;
mod routes;
mod scripts;
mod sight;
mod solids;
mod traces;
mod triggers;
mod units;
mod vines;
