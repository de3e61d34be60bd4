//! The tables of the ground.

mod basin;
mod ice;
mod terrain;

pub(super) use ice::IceTable;
pub(super) use terrain::TerrainTable;
