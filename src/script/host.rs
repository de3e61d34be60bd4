//! What a running script asks of its pawn and its world.

use crate::model::UnitId;

/// A point or a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    /// An index into the nodes that the script mentions.
    Named(usize),
    /// The intruder, which may since have been removed.
    Unit(UnitId),
}

/// What goes with a behave command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Argument {
    None,
    Number(f32),
    Node(Node),
}

/// One pawn at one tick. Each `usize` is an index into the script's mentions of that kind.
pub(crate) trait Host {
    fn tick(&self) -> u64;
    /// The ticks in a second.
    fn tick_rate(&self) -> f32;
    /// A number from 0 up to 1 that depends only on the seed, the pawn and the counter.
    fn draw(&self, counter: u32) -> f32;
    /// In cells, or `None` if the node is gone.
    fn distance_to(&self, node: Node) -> Option<f32>;
    fn sees(&self, node: Node) -> bool;
    fn is_occupied(&self, trigger: usize) -> bool;
    /// Whether the last [`Self::walk`] has neither arrived nor been given up.
    fn is_walking(&self) -> bool;
    /// The ticks from now to the exact end of the walk that has just ended, which may be earlier.
    fn arrival(&self) -> f64;
    /// The tick at which a channel's clip ends, counting one just given to [`Self::play`], and the
    /// ticks from that to its exact end.
    fn animation_end(&self, channel: u8) -> Option<(u64, f64)>;

    /// In these two, `delay` is the ticks from now to the script's own time, which may be earlier.
    fn walk(&mut self, node: Node, run: bool, delay: f64);
    fn play(&mut self, clip: usize, channel: u8, delay: f64);
    fn fire(&mut self, trigger: usize);
    fn behave(&mut self, behaviour: usize, argument: Argument);
    fn attack(&mut self, mover: usize, node: Node);
}
