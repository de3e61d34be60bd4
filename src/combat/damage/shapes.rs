//! Splashes that are laid out on the ground plane.

use crate::combat::field::Field;
use crate::lanes::{Lanes, V2, V3};
use crate::missile::Impact;
use crate::model::{Splash, SplashOrigin, SplashShape};
use crate::space::TeamGrids;

impl Field<'_> {
    /// Visits each living unit of a splash's teams that is in its arc and may be in its reach, with its offset from the
    /// line and the distance to its edge. Gives how many tests it took.
    pub(super) fn within_shape(
        &self,
        impact: &Impact,
        (splash, shape): (&Splash, &SplashShape),
        grids: &TeamGrids,
        mut visit: impl FnMut(usize, V3, f32),
    ) -> usize {
        let (table, team) = (self.table, impact.payload.team);
        let launcher = impact.launcher.and_then(|unit| table.find(unit));
        let (origin, ahead) = self.frame_of(impact, launcher, shape.origin);
        let [from, to] =
            shape.line.map(|[along, left]| origin + ahead * along + ahead.left() * left);
        let (line, rim) = (to - from, V2::from_angle(shape.arc / 720.0));
        let is_in_arc = |slot: usize| {
            let offset = table.point(slot) - from;
            let folded = V2::new(offset.dot(ahead), offset.dot(ahead.left()).abs());
            let beyond = folded.dot(rim.left());
            let gap = if folded.dot(rim) > 0.0 { beyond } else { folded.length() };
            beyond <= 0.0 || gap <= table.radius(slot)
        };
        let mut tests = 0;
        let mut test = |slot: usize| {
            tests += 1;
            let is_spared = launcher == Some(slot) || table.healths[slot] <= 0.0;
            if !is_spared && (shape.arc == 360.0 || is_in_arc(slot)) {
                let share = (table.point(slot) - from).dot(line) / line.length_squared().nonzero();
                let nearest = from + line * share.within(0.0, 1.0);
                let away = table.point(slot) - nearest;
                visit(slot, V3::new(away.x, away.y, 0.0), self.distance(nearest, slot));
            }
        };
        let (middle, reach) = (from + line * 0.5, 0.5 * line.length() + splash.reach());
        self.buildings_near(middle, reach, |unit, _| {
            if splash.teams.includes(team, table.teams[unit.0.slot()]) {
                test(unit.0.slot());
            }
        });
        grids.around(team.bits_of(splash.teams), middle, reach, |slot| {
            if table.slots.is_live(slot as usize) && self.shape(slot as usize).is_none() {
                test(slot as usize);
            }
        });
        tests
    }

    /// A shape's origin, and the direction of the shot.
    fn frame_of(&self, impact: &Impact, launcher: Option<usize>, origin: SplashOrigin) -> (V2, V2) {
        let (table, end) = (self.table, impact.position.plane());
        let disc = |slot: usize| (table.point(slot), table.radius(slot));
        let victim = impact.victim.and_then(|unit| table.find(unit));
        let (target, target_radius) = victim.map_or((end, 0.0), disc);
        let shot = target - launcher.map_or(impact.approach.plane(), |slot| table.point(slot));
        let ahead = if shot.is_zero() { V2::new(1.0, 0.0) } else { shot.direction() };
        let (own, own_radius) = launcher.map_or((end, 0.0), disc);
        let point = match origin {
            SplashOrigin::Target => target,
            SplashOrigin::TargetEdge => target - ahead * target_radius,
            SplashOrigin::Launcher => own,
            SplashOrigin::LauncherEdge => own + ahead * own_radius,
        };
        (point, ahead)
    }
}
