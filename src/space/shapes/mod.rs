//! Convex shapes, the tests against them, and the tree that finds them.

mod aabb;
mod gap;
mod shape;
mod sweep;
mod tree;

pub(crate) use aabb::Aabb;
pub(crate) use gap::Gap;
pub(crate) use shape::Shape;
pub(super) use sweep::Span;
pub(crate) use sweep::{Contact, Sweep};
pub(super) use tree::{Leaf, Tree};
