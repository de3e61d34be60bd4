//! Where a thrown missile's nose points.

use crate::lanes::{Lanes, Mask, V3};
use crate::model::ThrowFacing;

/// It is a float in the phase's row, as a [`RowFlag`](crate::missile::records::RowFlag) is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NoseMode<L>(pub L);

const UNCHANGED: f32 = 0.0;
const FIXED: f32 = 1.0;
const ALONG_COURSE: f32 = 2.0;
const AT_TARGET: f32 = 3.0;
const AT_TARGET_LEVEL: f32 = 4.0;

impl NoseMode<f32> {
    pub fn new(facing: ThrowFacing, is_first_phase: bool) -> Self {
        Self(match facing {
            ThrowFacing::None if !is_first_phase => UNCHANGED,
            ThrowFacing::None | ThrowFacing::LauncherForward | ThrowFacing::Vectored => FIXED,
            ThrowFacing::ThrowForward => ALONG_COURSE,
            ThrowFacing::LookAtTarget => AT_TARGET,
            ThrowFacing::LookAtTarget2d => AT_TARGET_LEVEL,
        })
    }
}

impl<L: Lanes> NoseMode<L> {
    #[inline(always)]
    pub fn turns(self) -> L::Mask {
        self.0.is_gt(L::splat(UNCHANGED))
    }

    #[inline(always)]
    pub fn nose(self, forward: V3<L>, fixed: V3<L>, course: V3<L>, to_target: V3<L>) -> V3<L> {
        let nose = self.0.is_ge(L::splat(FIXED)).select3(fixed, forward);
        let follows = self.0.is_ge(L::splat(ALONG_COURSE));
        if !follows.any() {
            return nose;
        }
        let sight = to_target
            .with_z(self.0.is_ge(L::splat(AT_TARGET_LEVEL)).select(L::zero(), to_target.z));
        let followed = self.0.is_ge(L::splat(AT_TARGET)).select3(sight, course);
        follows.select3(followed.direction_or(nose), nose)
    }
}
