//! The path that a platform travels.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use super::measure::measure;
use super::{Piece, Rumble};
use crate::lanes::{DefaultFloatMode, Lanes};
use crate::model::limits::{COORDINATE, CORNERS, check_vector};
use crate::model::{Error, Result};

/// A polyline or a spline, open or closed, measured so that it can be travelled at an even speed.
///
/// It never changes, and its clones share one table. It serialises as its [`PathBuilder`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "PathBuilder", into = "PathBuilder")]
pub struct Path(Arc<Table>);

struct Table {
    source: PathBuilder,
    pieces: Vec<Piece>,
    /// The least and the greatest coordinates of the points.
    extent: [Vec3; 2],
    /// Of `source`.
    digest: u64,
}

impl Path {
    /// Begins an open polyline through 1 to 4,096 points, in cells. Points may repeat.
    pub fn through(points: impl IntoIterator<Item = Vec3>) -> PathBuilder {
        let points = points.into_iter().collect();
        PathBuilder { points, spline: false, closed: false, rumbles: BTreeMap::new() }
    }

    /// Begins an open polyline through those markers that have this name, in the order of their
    /// numbers. A marker is a name, a number and a position in cells. Ties keep their order.
    pub fn from_markers<'a>(
        name: &str,
        markers: impl IntoIterator<Item = (&'a str, u32, Vec3)>,
    ) -> PathBuilder {
        let mut own: Vec<_> = markers.into_iter().filter(|&(owner, ..)| owner == name).collect();
        own.sort_by_key(|&(_, number, _)| number);
        Self::through(own.into_iter().map(|(.., position)| position))
    }

    /// Its points, in cells.
    pub fn points(&self) -> &[Vec3] {
        &self.0.source.points
    }

    /// Whether it goes on from its last point to its first.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.0.source.closed
    }

    /// Its length, in cells.
    pub fn length(&self) -> f32 {
        DefaultFloatMode::run(|| self.end() as f32)
    }

    /// The place that is this many cells along it from its first point. A distance beyond an end
    /// gives that end.
    pub fn point_at(&self, distance: f32) -> Vec3 {
        DefaultFloatMode::run(|| {
            let distance = f64::from(distance.at_least(0.0)).min(self.end());
            let piece = &self.pieces()[self.piece_at(distance, true)];
            piece.curve.at((distance - piece.start) as f32).into()
        })
    }

    /// Its length, exactly as its pieces add up.
    #[inline]
    pub(crate) fn end(&self) -> f64 {
        self.pieces().last().map_or(0.0, |piece| piece.end)
    }

    #[inline]
    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    /// The piece that a platform at this distance is on. At a joint it is the one ahead.
    pub(crate) fn piece_at(&self, distance: f64, forward: bool) -> usize {
        let is_before = |piece: &Piece| piece.end < distance || (forward && piece.end == distance);
        self.pieces().partition_point(is_before).min(self.pieces().len() - 1)
    }

    pub(crate) fn digest(&self) -> u64 {
        self.0.digest
    }

    pub(super) fn extent(&self) -> [Vec3; 2] {
        self.0.extent
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.0.source == other.0.source
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Path").field(&self.0.source).finish()
    }
}

/// A [`Path`] that has yet to be checked and measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct PathBuilder {
    pub(super) points: Vec<Vec3>,
    pub(super) spline: bool,
    pub(super) closed: bool,
    pub(super) rumbles: BTreeMap<u32, Rumble>,
}

impl PathBuilder {
    /// Sets whether it curves smoothly through its points, as a centripetal Catmull-Rom spline.
    pub fn spline(self, spline: bool) -> Self {
        Self { spline, ..self }
    }

    /// Sets whether it goes on from its last point to its first.
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// Makes the stretch between this point, counted from 0, and the next one rumble.
    pub fn rumble(mut self, point: u32, rumble: Rumble) -> Self {
        self.rumbles.insert(point, rumble);
        self
    }

    /// Checks and measures the path.
    ///
    /// # Errors
    ///
    /// If it has no points or too many, a number is out of range, or a rumble has no stretch.
    pub fn build(self) -> Result<Path> {
        let _mode = DefaultFloatMode::enter();
        self.check()?;
        let widen = |[low, high]: [Vec3; 2], &point: &Vec3| {
            [
                Vec3::select(point.cmplt(low), point, low),
                Vec3::select(point.cmpgt(high), point, high),
            ]
        };
        let extent = self.points.iter().fold([Vec3::MAX, Vec3::MIN], widen);
        let pieces = measure(&self.points, self.spline, self.closed, &self.rumbles);
        let digest =
            XxHash64::oneshot(0, &postcard::to_allocvec(&self).expect("a path is plain data"));
        Ok(Path(Arc::new(Table { pieces, extent, digest, source: self })))
    }

    fn check(&self) -> Result<()> {
        let count = self.points.len();
        if !(1..=CORNERS).contains(&count) {
            let expected = format_args!("1 to {CORNERS}");
            return Err(Error::invalid("the number of a path's points", count, expected));
        }
        for &point in &self.points {
            check_vector("a path's point", point, COORDINATE)?;
        }
        let stretches = count - usize::from(!self.closed);
        for (&point, rumble) in &self.rumbles {
            if point as usize >= stretches {
                let expected = format_args!("less than {stretches}, the number of stretches");
                return Err(Error::invalid("a rumble's point", point, expected));
            }
            rumble.check()?;
        }
        Ok(())
    }
}

impl TryFrom<PathBuilder> for Path {
    type Error = Error;

    fn try_from(builder: PathBuilder) -> Result<Self> {
        builder.build()
    }
}

impl From<Path> for PathBuilder {
    fn from(path: Path) -> Self {
        path.0.source.clone()
    }
}
