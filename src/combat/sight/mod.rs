//! Working out what each viewer sees, and painting the fog with it.
//!
//! A viewer's viewshed is worked out only when it has moved, and is painted on the grid at once. What it no longer
//! sees is rubbed out a few times a second, by painting the tiles that it has left afresh. That costs far less than
//! counting the viewers of each point would.

mod relief;
mod update;
mod viewshed;

pub(super) use update::SightScratch;
