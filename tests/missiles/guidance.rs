//! Guidance: turning, and the powerslide.

use enfilade::{Axes, Phase, TurnType, Unit, Vec3, vec3};
use glam::{DQuat, DVec3};

use crate::support::*;

const FAR_LEFT: Vec3 = vec3(0.0, 5000.0, 0.0);
const FAR_ABOVE: Vec3 = vec3(0.0, 0.0, 5000.0);

fn turning(phase: Phase, target: Vec3) -> Shot {
    Shot::new([phase]).forward(Vec3::X).at_unit(Unit::at(target)).world(|w| w.longest_flight(3.0))
}

/// How fast the nose swung in a tick, in degrees a second.
fn turn_rate(flight: &Flight, tick: usize) -> f32 {
    degrees_between(flight.path[tick - 1].forward, flight.path[tick].forward) / TICK
}

/// Guidance as the manual words it, with quaternions. The body has +X forward and +Z up.
struct Model {
    attitude: DQuat,
    /// Yaw, pitch and roll, in radians a tick.
    limits: [f64; 3],
    turn_type: TurnType,
}

impl Model {
    fn turn_toward(&mut self, sight: DVec3) {
        let [yaw, pitch, roll] = self.limits;
        let local = self.attitude.inverse() * sight.normalize();
        let off_nose = local.y.hypot(local.z).atan2(local.x);
        // The bearing of the target about the nose, from left toward up.
        let mut bearing = local.z.atan2(local.y);
        let piloted = self.turn_type != TurnType::Optimal && off_nose > yaw.min(pitch);
        let mut swing = DVec3::new(0.0, -bearing.sin(), bearing.cos()) * off_nose;
        if piloted {
            let off_axis = if yaw > pitch { bearing.tan() } else { -1.0 / bearing.tan() }.atan();
            let bank = off_axis.clamp(-roll, roll);
            self.attitude *= DQuat::from_rotation_x(bank);
            bearing -= bank;
            swing.y = (-bearing.sin() * off_nose).clamp(-pitch, pitch);
            swing.z = (bearing.cos() * off_nose).clamp(-yaw, yaw);
        }
        self.attitude *= DQuat::from_scaled_axis(swing.clamp_length_max(yaw.max(pitch)));
        if self.turn_type == TurnType::RevertToUp && !piloted {
            let sky = self.attitude.inverse() * DVec3::Z;
            self.attitude *= DQuat::from_rotation_x((-sky.y).atan2(sky.z).clamp(-roll, roll));
        }
    }
}

#[test]
fn whole_chases_match_a_double_precision_model() {
    let prey = [vec3(-20.0, 25.0, 12.0), vec3(15.0, -30.0, -20.0), vec3(-35.0, -4.0, 9.0)];
    let rates = [[60.0, 150.0, 240.0], [170.0, 40.0, 90.0], [50.0, 120.0, 0.0]];
    for turn_type in [TurnType::Default, TurnType::RevertToUp, TurnType::Optimal] {
        for (start, rates) in prey.into_iter().flat_map(|start| rates.map(|rates| (start, rates))) {
            let phase = cruise(8.0).turn_rate(Axes::new(rates[0], rates[1], rates[2]));
            let unit = Unit::at(start).velocity(vec3(1.0, 2.0, -1.0));
            let flight = turning(phase.turn_type(turn_type), start).at_unit(unit).fly();

            let limits = rates.map(|rate| f64::from(rate * TICK).to_radians());
            let mut model = Model { attitude: DQuat::IDENTITY, limits, turn_type };
            let (mut position, mut target) = (DVec3::ZERO, start.as_dvec3());
            for status in &flight.path[1..] {
                model.turn_toward(target - position);
                position += model.attitude * DVec3::X * 0.25;
                target += (unit.velocity * TICK).as_dvec3();
                assert_at(status.position, position.as_vec3(), 2.0e-3);
                assert_at(status.up, (model.attitude * DVec3::Z).as_vec3(), 2.0e-3);
            }
        }
    }
}

#[test]
fn no_rate_or_an_instant_one_faces_where_the_target_was_as_the_tick_began() {
    let unit = Unit::at(vec3(-3.0, 4.0, 0.0)).velocity(vec3(0.0, 0.0, 32.0));
    for phase in [cruise(8.0), cruise(8.0).turn_rate(Phase::INSTANT), cruise(8.0).gravity(50.0)] {
        let flight = Shot::new([phase]).forward(Vec3::X).at_unit(unit).fly();
        assert_at(flight.path[1].position, unit.position * (0.25 / 5.0), 1.0e-6);
    }
}

#[test]
fn without_roll_each_axis_turns_at_its_own_rate() {
    let phase = cruise(8.0).turn_rate(Axes::new(40.0, 70.0, 0.0));
    assert_near(turn_rate(&turning(phase.clone(), FAR_LEFT).fly(), 9), 40.0, 0.01);
    assert_near(turn_rate(&turning(phase, FAR_ABOVE).fly(), 9), 70.0, 0.01);
}

#[test]
fn default_turning_banks_to_use_the_quicker_axis_and_optimal_needs_no_bank() {
    let phase = cruise(8.0).turn_rate(Axes::new(10.0, 70.0, Phase::INSTANT));
    for (turn_type, upright) in [(TurnType::Default, 0.0), (TurnType::Optimal, 1.0)] {
        let flight = turning(phase.clone().turn_type(turn_type), FAR_LEFT).fly();
        assert_near(turn_rate(&flight, 9), 70.0, 0.01);
        assert_near(flight.path[9].up.z, upright, 1.0e-3);
    }
}

#[test]
fn a_half_loop_ends_inverted_unless_the_missile_reverts_to_up() {
    let phase = cruise(8.0).turn_rate(Axes::new(10.0, 180.0, 180.0));
    for (turn_type, up) in [(TurnType::Default, -Vec3::Z), (TurnType::RevertToUp, Vec3::Z)] {
        let flight = turning(phase.clone().turn_type(turn_type), vec3(-5000.0, 0.0, 5.0)).fly();
        assert_at(flight.path[80].up, up, 0.01);
    }
}

#[test]
fn each_axis_has_a_rate_a_range_an_acceleration_and_an_acceleration_range() {
    type Measure = fn(&Flight, usize) -> f32;
    let roll_rate: Measure = |f, tick| degrees_between(f.path[tick - 1].up, f.path[tick].up) / TICK;
    for (axis, target, rate) in
        [(0, FAR_LEFT, turn_rate as Measure), (1, FAR_ABOVE, turn_rate), (2, FAR_LEFT, roll_rate)]
    {
        // A token pitch rate gives the missile a reason to roll.
        let only = |value: (f32, f32), token: f32| {
            let mut all = [(0.0, 0.0), (token, 0.0), (0.0, 0.0)];
            all[axis] = value;
            Axes::new(all[0], all[1], all[2])
        };
        let token = if axis == 2 { 0.01 } else { 0.0 };
        let phase = cruise(8.0).turn_rate(only((20.0, 10.0), token));
        let salvo = turning(phase.turn_acceleration(only((8.0, 16.0), 0.0)), target).salvo();
        let gain = |flight: &Flight| rate(flight, 33) - rate(flight, 1);
        assert_fills(salvo.iter().map(gain), 8.0, 24.0);
        assert_fills(salvo.iter().map(|flight| rate(flight, 32) - gain(flight)), 20.0, 30.0);
    }
}

#[test]
fn a_negative_turn_acceleration_stops_the_turn_and_does_not_reverse_it() {
    let flight = turning(cruise(8.0).turn_rate(32.0).turn_acceleration(-64.0), FAR_LEFT).fly();
    assert_near(turn_rate(&flight, 8), 16.0, 0.01);
    assert_at(flight.path[60].forward, flight.path[16].forward, 1.0e-5);
}

fn sliding(angle: f32) -> Phase {
    cruise(8.0).powerslide_angle(angle).powerslide_deceleration(16.0)
}

#[track_caller]
fn assert_skids_into_a_left_turn(flight: &Flight) {
    for tick in 1..24 {
        let skid = (8.0 - 16.0 * TICK * tick as f32).max(0.0);
        assert_at(flight.path[tick].velocity, vec3(skid, 8.0 - skid, 0.0), 0.01);
        assert_at(flight.path[tick].forward, Vec3::Y, 1.0e-3);
    }
}

#[test]
fn a_skid_gives_way_to_thrust_as_it_slows() {
    assert_skids_into_a_left_turn(&turning(sliding(85.0), FAR_LEFT).fly());
}

#[test]
fn no_skid_starts_within_the_angle_or_at_an_angle_of_zero() {
    for angle in [95.0, 0.0] {
        assert_at(turning(sliding(angle), FAR_LEFT).fly().course(1), Vec3::Y, 1.0e-5);
    }
}

#[test]
fn an_angle_of_zero_lets_a_running_skid_decay() {
    let phases = [sliding(85.0).timeout(4.0 * TICK), Phase::new().powerslide_angle(0.0)];
    assert_skids_into_a_left_turn(&Shot::new(phases).forward(Vec3::X).at(FAR_LEFT).fly());
}
