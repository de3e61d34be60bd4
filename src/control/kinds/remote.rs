//! The controller for a pawn that stands in for one in another world.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::control::{Controller, Pawn, direction_at};
use crate::lanes::{Lanes, V2};
use crate::model::{Command, Footing, Packet};

/// The seconds between packets that are assumed at first, and the most that are believed.
const USUAL_INTERVAL: f32 = 0.25;
const LONGEST_INTERVAL: f32 = 2.0;
/// A pawn that is this many cells out, beyond what it could have gone unheard, is put right at once.
const TOO_FAR: f32 = 4.0;

/// Has a pawn follow [`Packet`]s. It is registered as `remote`, and takes no orders.
///
/// It heads for where the sender will be two packets on, so it moves smoothly, outlasts a lost
/// packet, and stops if no more come. A packet that is older than the latest is ignored.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RemoteController;

/// What a [`RemoteController`] last heard.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RemoteState {
    tick: Option<u64>,
    was_moving: bool,
    facing: f32,
    /// The seconds between packets while the sender moves.
    interval: Option<f32>,
}

impl Controller for RemoteController {
    type State = RemoteState;

    fn name(&self) -> &str {
        "remote"
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut RemoteState)>) {
        for (mut pawn, state) in pawns.filter(|(pawn, _)| pawn.has_arrived()) {
            pawn.head(direction_at(state.facing), 0.0);
        }
    }

    fn movement_received(&self, pawn: &mut Pawn, state: &mut RemoteState, packet: &Packet) {
        if state.tick.is_some_and(|latest| packet.tick <= latest) {
            return;
        }
        let (place, velocity) =
            (V2::from(packet.position.truncate()), V2::from(packet.velocity.truncate()));
        let is_moving = !velocity.is_zero();
        let gap =
            state.tick.filter(|_| state.was_moving && is_moving).map(|latest| packet.tick - latest);
        let interval = gap
            .map(|ticks| (ticks as f32 / pawn.tick_rate()).at_most(LONGEST_INTERVAL))
            .or(state.interval);
        *state = RemoteState {
            tick: Some(packet.tick),
            was_moving: is_moving,
            facing: packet.facing,
            interval,
        };

        let horizon = 2.0 * interval.unwrap_or(USUAL_INTERVAL);
        let mut from = pawn.point();
        if (place - from).length() > TOO_FAR + velocity.length() * horizon {
            pawn.command(Command::MoveUnit(pawn.id(), packet.position));
            from = place;
        }
        pawn.set_gait(packet.gait);
        let goal = place + velocity * horizon;
        let speed = (goal - from).length() / horizon;
        let mut speed = if is_moving { speed } else { speed.at_least(pawn.gait_speed()) };
        if let Some(cap) = pawn.classic_speed_cap() {
            // Walking would speed it past its sender. So it is set sliding, and walks only the rest.
            let wanted = ((goal - from) * (1.0 / horizon)).only(is_moving);
            let slide = V2::new(wanted.x.within(-cap, cap), wanted.y.within(-cap, cap));
            pawn.command(Command::SetVelocity(pawn.id(), Vec3::new(slide.x, slide.y, 0.0)));
            speed = if is_moving { (wanted - slide).length() } else { speed };
        }
        pawn.go_to(goal.into(), speed, 0.0);

        let surface = pawn.terrain().map_or(0.0, |terrain| {
            terrain.height_at(place.into()).at_least(terrain.water_level().unwrap_or(f32::MIN))
        });
        let altitude = (packet.position.z - surface - pawn.hover()).at_least(0.01);
        pawn.fly(if packet.footing == Footing::Flying { altitude } else { 0.0 });
        if packet.footing == Footing::Airborne && packet.velocity.z > 0.0 {
            pawn.jump();
        }
    }
}
