//! Finding the node that a name means to a pawn.

use glam::Vec3;

use crate::control::Pawn;
use crate::model::Target;
use crate::space::Circle;
use crate::space::meter::count_steps;

/// Where a node is, and its radius.
pub(super) fn locate(pawn: &Pawn, target: Target) -> Option<(Vec3, f32)> {
    count_steps(1);
    match target {
        Target::Point(point) => Some((point, 0.0)),
        Target::Unit(unit) => pawn.unit(unit).map(|unit| (unit.position(), unit.radius())),
        Target::Platform(platform) => {
            let deck = pawn.snapshot.surroundings.geometry.decks.get(platform)?;
            Some((deck.after.position.into(), 0.0))
        }
        Target::Missile(_) => None,
    }
}

pub(super) fn distance(pawn: &Pawn, target: Target) -> Option<f32> {
    locate(pawn, target).map(|(position, _)| (position - pawn.position()).truncate().length())
}

/// The nearest of a name's nodes that exists and is not the pawn. The first in the list wins a tie.
///
/// It scans them, until the pawns of one stage have scanned so much that a k-d tree is cheaper.
pub(super) fn nearest(pawn: &Pawn, name: &str) -> Option<Target> {
    let set = pawn.snapshot.shared.nodes.get(name)?;
    let is_other = |node: &Target| *node != Target::Unit(pawn.id());
    if let Some(tree) = set.tree.and_then(|index| pawn.snapshot.node_trees.get(index)) {
        if let Some(tree) = tree.get() {
            let queue = &mut pawn.outbox.borrow_mut().found.queue;
            let indices = tree.nearest(pawn.point(), f32::INFINITY, f32::sqrt, queue);
            return indices.map(|index| set.targets[index as usize]).find(is_other);
        }
        tree.waste(set.targets.len(), set.targets.len(), &|circles| {
            circles.extend((0..).zip(&*set.targets).filter_map(|(id, &node)| {
                locate(pawn, node).map(|(at, radius)| Circle { x: at.x, y: at.y, radius, id })
            }));
        });
    }
    let others = set.targets.iter().copied().filter(is_other);
    let distances = others.filter_map(|node| Some((distance(pawn, node)?, node)));
    distances.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, node)| node)
}
