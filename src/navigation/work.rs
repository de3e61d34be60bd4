//! The count that bounds a tick's searching. A unit is about the cost of reading one stored cell.

/// Asking the terrain about a cell's surface.
pub(super) const SURFACE: u32 = 2;
/// Asking about its surface, its slope and its depth.
pub(super) const RELIEF: u32 = 12;
/// Taking a cell from the frontier and offering it to its neighbours.
pub(super) const SETTLE: u32 = 40;
/// Allocating and clearing a tile, and freeing it in the end.
pub(super) const TILE: u32 = 768;
/// Any other step: starting a search, or passing from one request to the next.
pub(super) const ERRAND: u32 = 16;
/// No step that cannot be split costs more, but for a wide pawn's beside a cliff or deep water. The
/// dearest of the rest finds both footings of the widest pawn.
pub(super) const LARGEST_STEP: u32 = 4096;

/// What one tick's searching has done.
#[derive(Default)]
pub(super) struct Work {
    pub spent: u32,
}
