//! The drawn missile. Poses are worked out on request, and never change the state.

use glam::{Mat3, Quat, Vec3};

use super::endings::Trail;
use super::storage::Shard;
use crate::lanes::{Frame, Lanes, V3};
use crate::missile::flight::runs_aground;
use crate::missile::plan::{Context, PhasePlan};
use crate::missile::records::{LineOfFire, Origin};
use crate::model::limits::COORDINATE;
use crate::model::{
    Attachments, FlightRotation, LaunchRotation, MissileId, MoverId, Outcome, Tracking,
};
use crate::space::Targets;

/// A launch rotation gives way to the flight's over this many seconds.
const LAUNCH_ROTATION_SECONDS: f32 = 0.25;

/// Where and how to draw a missile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MissilePose {
    /// The missile.
    pub id: MissileId,
    /// Its mover.
    pub mover: MoverId,
    /// The tag of its launch.
    pub tag: u64,
    /// Where to draw it, in cells.
    pub position: Vec3,
    /// The unit vector along its nose.
    pub forward: Vec3,
    /// The unit vector out of its back.
    pub up: Vec3,
}

impl MissilePose {
    /// The rotation of a model that has -Y forward and +Z up. Its last bits may differ between
    /// CPUs, so it is for drawing only.
    pub fn rotation(&self) -> Quat {
        Quat::from_mat3(&Mat3::from_cols(self.up.cross(self.forward), -self.forward, self.up))
    }
}

impl Shard {
    /// The missiles that were in the air at this fraction of the latest tick, in id order.
    pub fn poses(&self, fraction: f32, context: &Context, out: &mut Vec<MissilePose>) {
        let pose = |trail: &Trail, outcome| {
            let drawing = self.drawing(trail, outcome, context);
            let (origin, (position, frame)) = (drawing.origin, drawing.at(fraction));
            MissilePose {
                id: origin.id,
                mover: origin.plan.mover(),
                tag: origin.tag,
                position: position.into(),
                forward: frame.forward.into(),
                up: frame.up.into(),
            }
        };
        let first = out.len();
        out.extend(self.flying().map(|slot| {
            let (missile, position) = self.read(slot, context.plans);
            pose(&Trail::of(missile, position), None)
        }));
        let fates = if context.plans.parts.is_drawn { &self.endings.fates[..] } else { &[] };
        for (index, fate) in fates.iter().enumerate() {
            let trail = self.endings.trail(index);
            if fraction <= trail.fraction && !fate.has_turned_back {
                out.push(pose(&trail, Some(fate.outcome)));
            }
        }
        out[first..].sort_unstable_by_key(|pose| pose.id);
    }

    /// The return flight is drawn from where the outward one was drawn to end, to the attach point that it left.
    pub fn attachments_for_return(&self, ending: usize, context: &Context) -> Attachments {
        // The result is state, and a headless world knows no earlier course, so the last move stands in.
        let trail = self.endings.trail(ending);
        let course = (trail.position - trail.previous) * (1.0 / trail.fraction.nonzero());
        let trail = &Trail { course, ..trail };
        let outcome = Some(self.endings.fates[ending].outcome);
        let outward @ Drawing { attachments, .. } = self.drawing(trail, outcome, context);
        let offset = Vec3::from(outward.at(trail.fraction).0 - trail.position);
        Attachments {
            launch_offset: offset.map(|cells| cells.within(-COORDINATE, COORDINATE)),
            launch_forward: attachments.impact_forward,
            impact_offset: Some(attachments.launch_offset),
            impact_forward: attachments.launch_forward,
        }
    }

    fn drawing<'a>(
        &'a self,
        trail: &'a Trail,
        outcome: Option<Outcome>,
        context: &'a Context,
    ) -> Drawing<'a> {
        let slot = trail.slot as usize;
        let line = self.line(slot, context.plans);
        let line = line.unwrap_or(LineOfFire::between(trail.previous, trail.aim));
        let (origin, attachments) = (&self.origins[slot], self.attachments(slot));
        Drawing { trail, origin, line, attachments, outcome, context }
    }
}

struct Drawing<'a> {
    trail: &'a Trail,
    origin: &'a Origin,
    line: LineOfFire,
    attachments: Attachments,
    /// How its flight ended, if it did.
    outcome: Option<Outcome>,
    context: &'a Context<'a>,
}

impl Drawing<'_> {
    fn at(&self, fraction: f32) -> (V3, Frame) {
        let &Trail {
            previous,
            position: end,
            frame,
            earlier_frame: before,
            course,
            fraction: ends_at,
            ..
        } = self.trail;
        let phase = &self.context.plans.phases[self.trail.phase as usize];
        let share = (fraction / ends_at.nonzero()).at_most(1.0);
        if !matches!(self.outcome, Some(Outcome::Arrived | Outcome::Docked)) {
            let (position, progress) = self.adapted(previous.lerp(end, share), fraction);
            let frame = before.mixed(frame, share);
            return (position, self.facing(frame, position, progress, fraction, phase));
        }

        let (start, progress) = self.adapted(previous, 0.0);
        let keeps_course = phase.tracking == Tracking::Hookless
            && course != V3::zero()
            && !runs_aground(previous, course * ends_at, self.trail.phase, self.context);
        let position = if keeps_course {
            start + course * fraction
        } else {
            let attached = self.attachments.impact_offset.is_some();
            start.lerp(if attached { self.impact_point(ends_at) } else { end }, share)
        };
        // Looking at a target from on top of it would spin the missile, so look from the start.
        (position, self.facing(before, start, progress + (1.0 - progress) * share, fraction, phase))
    }

    fn target_at(&self, fraction: f32) -> V3 {
        match self.trail.target {
            Targets::FIXED_POINT => self.trail.aim,
            row => self.context.targets.before(row).0.lerp(self.trail.aim, fraction),
        }
    }

    fn impact_point(&self, fraction: f32) -> V3 {
        self.target_at(fraction) + self.attachments.impact_offset.unwrap_or_default().into()
    }

    /// Moves a point of the true path onto the path between the attach points. Also gives how far
    /// along the flight it is, from 0 to 1.
    fn adapted(&self, point: V3, fraction: f32) -> (V3, f32) {
        let to_target = self.target_at(fraction) - point;
        let (distance, reach) =
            (to_target.length(), self.origin.impact_range + self.line.target_radius);
        // The tick in which it turned back is drawn before the return flight begins.
        let has_flown = self.origin.age(self.context.tick.wrapping_add(1)) > 0;
        let behind = if has_flown { (point - self.line.from).length() } else { 0.0 };
        let progress = behind / (behind + (distance - reach).at_least(0.0)).nonzero();
        // The true path stops a reach short of the target's centre, and the drawn one must not.
        let shortfall = to_target * (reach / distance.nonzero()).at_most(1.0);
        let at_impact =
            self.attachments.impact_offset.map_or(V3::zero(), |offset| shortfall + offset.into());
        (point + V3::from(self.attachments.launch_offset).lerp(at_impact, progress), progress)
    }

    fn facing(
        &self,
        simulated: Frame,
        eye: V3,
        progress: f32,
        fraction: f32,
        phase: &PhasePlan,
    ) -> Frame {
        let at_launch = self.launch_frame();
        if phase.tracking == Tracking::Linear {
            return at_launch.unwrap_or_else(|| self.origin.frame());
        }
        let sight = self.impact_point(fraction) - eye;
        let in_flight = match phase.flight_rotation {
            FlightRotation::None => simulated,
            FlightRotation::Docking => {
                self.attachments.impact_forward.map_or(simulated, |facing| {
                    simulated.mixed(looking(simulated, -V3::from(facing)), progress)
                })
            }
            FlightRotation::LookAtTarget => looking(simulated, sight),
            FlightRotation::LookAtTarget2d => looking_level(simulated, sight),
            FlightRotation::Upright => looking_level(simulated, simulated.forward),
            FlightRotation::ZeroRoll => looking(simulated, simulated.forward),
        };
        let ticks = self.origin.age(self.context.tick) as f32 + fraction;
        let share = self.context.plans.rate.seconds(ticks) / LAUNCH_ROTATION_SECONDS;
        at_launch.filter(|_| share < 1.0).map_or(in_flight, |frame| frame.mixed(in_flight, share))
    }

    /// The drawn frame at launch, if the mover gives it one of its own.
    fn launch_frame(&self) -> Option<Frame> {
        let (origin, plans) = (self.origin, self.context.plans);
        let offsets =
            self.attachments.impact_offset.unwrap_or_default() - self.attachments.launch_offset;
        let sight = self.line.point - self.line.from + offsets.into();
        let launcher = || origin.frame();
        match plans.first_phase(origin.plan).launch_rotation {
            LaunchRotation::None => None,
            LaunchRotation::LaunchToTarget => Some(looking(launcher(), sight)),
            LaunchRotation::LaunchToTarget2d => Some(looking_level(launcher(), sight)),
            LaunchRotation::Supplied => {
                self.attachments.launch_forward.map(|facing| looking(launcher(), facing.into()))
            }
        }
    }
}

fn looking(frame: Frame, direction: V3) -> Frame {
    frame.turned_upright_to(direction.direction_or(frame.forward))
}

/// Looks along a direction's part in the plane, or failing that keeps the frame's heading.
fn looking_level(frame: Frame, direction: V3) -> Frame {
    let heading = frame.forward.flat().direction_or(frame.left().cross(V3::Z).direction_or(V3::X));
    Frame { forward: direction.flat().direction_or(heading), up: V3::Z }
}
