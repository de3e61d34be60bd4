//! What the ground is made of, and the shapes in which that is painted.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::limits::{COORDINATE, CORNERS, check_number, check_point};
use super::{Error, Result};
use crate::lanes::Lanes;

/// What a cell of the terrain is like to stand on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Surface {
    /// Bodies walk on it, and stop when they stop walking.
    #[default]
    Ground,
    /// Bodies slide on it. Over water it lies at the water level.
    Ice,
    /// A wall to every body that does not fly.
    Blocked,
}

impl Surface {
    /// `ground`, `ice` or `blocked`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Ice => "ice",
            Self::Blocked => "blocked",
        }
    }
}

/// A shape in the ground plane. Lengths are in cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Region {
    /// From the first corner, which has the least coordinates, up to the second.
    Rectangle(Vec2, Vec2),
    /// A centre and a radius.
    Disc(Vec2, f32),
    /// From 3 to 4,096 corners, in either order. Where edges cross, inside and outside alternate.
    Polygon(Vec<Vec2>),
}

impl Region {
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            &Self::Rectangle(low, high) => {
                check_point("a rectangle's low corner", low)?;
                check_point("a rectangle's high corner", high)?;
                if low.cmple(high).all() {
                    return Ok(());
                }
                let expected = format_args!("no less than the low corner, {low}");
                Err(Error::invalid("a rectangle's high corner", high, expected))
            }
            &Self::Disc(centre, radius) => {
                check_point("a disc's centre", centre)?;
                check_number("a disc's radius", radius, 0.0, 2.0 * COORDINATE)
            }
            Self::Polygon(corners) if (3..=CORNERS).contains(&corners.len()) => {
                corners.iter().try_for_each(|&corner| check_point("a polygon's corner", corner))
            }
            Self::Polygon(corners) => {
                let expected = format_args!("3 to {CORNERS}");
                Err(Error::invalid("the number of a polygon's corners", corners.len(), expected))
            }
        }
    }

    /// The least and the greatest coordinates in it.
    pub(crate) fn extent(&self) -> (Vec2, Vec2) {
        match self {
            &Self::Rectangle(low, high) => (low, high),
            &Self::Disc(centre, radius) => (centre - radius, centre + radius),
            Self::Polygon(corners) => {
                corners.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), corner| {
                    let low = Vec2::new(low.x.at_most(corner.x), low.y.at_most(corner.y));
                    (low, Vec2::new(high.x.at_least(corner.x), high.y.at_least(corner.y)))
                })
            }
        }
    }

    /// Replaces `out` with the Xs, in order, at which the line at `y` goes in and out by turns.
    pub(crate) fn crossings(&self, y: f32, out: &mut Vec<f32>) {
        out.clear();
        match self {
            Self::Rectangle(low, high) if (low.y..high.y).contains(&y) => {
                out.extend([low.x, high.x]);
            }
            &Self::Disc(centre, radius) if (y - centre.y).abs() < radius => {
                let half = (radius * radius - (y - centre.y) * (y - centre.y)).sqrt();
                out.extend([centre.x - half, centre.x + half]);
            }
            Self::Polygon(corners) => {
                out.extend(edge_crossings(corners, y));
                out.sort_unstable_by(f32::total_cmp);
            }
            _ => {}
        }
    }
}

/// The Xs at which a polygon's edges cross the line at `y`.
fn edge_crossings(corners: &[Vec2], y: f32) -> impl Iterator<Item = f32> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossed = edges.filter(move |(from, to)| (from.y <= y) != (to.y <= y));
    crossed.map(move |(a, b)| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)))
}
