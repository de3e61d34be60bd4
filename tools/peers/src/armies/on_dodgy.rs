//! The crossing on `dodgy_2d`, which is ORCA, with neighbours from a sorted grid.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};

const NEIGHBOURS: usize = 10;
/// How far off neighbours are looked for, which is the side of a grid cell, and the side of the field.
const RANGE: f32 = 4.0;
const CELLS: usize = 80;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 1.25, obstacle_time_horizon: 1.0 };

#[derive(Clone)]
pub struct Crowd {
    /// In the grid's order, each with its goal.
    pub agents: Vec<(Agent, Vec2)>,
    velocities: Vec<Vec2>,
    speed: f32,
}

fn cell_of(position: Vec2) -> usize {
    let [x, y] = (position / RANGE + CELLS as f32 / 2.0)
        .to_array()
        .map(|at| (at as usize).clamp(1, CELLS - 2));
    y * CELLS + x
}

impl Crowd {
    pub fn new(trips: impl Iterator<Item = [[f32; 2]; 2]>, radius: f32, speed: f32) -> Self {
        let agent = |position| Agent {
            position,
            velocity: Vec2::ZERO,
            radius,
            avoidance_responsibility: 1.0,
        };
        let agents = trips.map(|[from, to]| (agent(from.into()), to.into())).collect();
        Self { agents, velocities: Vec::new(), speed }
    }

    pub fn step(&mut self, seconds: f32) {
        // They are nearly in order already, which the stable sort makes use of.
        self.agents.sort_by_key(|(agent, _)| cell_of(agent.position));
        let mut starts = vec![0; CELLS * CELLS + 1];
        self.agents.iter().for_each(|(agent, _)| starts[cell_of(agent.position) + 1] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let (mut near, mut neighbours) = (Vec::new(), Vec::new());
        self.velocities.clear();
        for (index, (agent, goal)) in self.agents.iter().enumerate() {
            let cell = cell_of(agent.position);
            let others = [cell - CELLS, cell, cell + CELLS]
                .into_iter()
                .flat_map(|row| starts[row - 1]..starts[row + 2]);
            let ranked = others.map(|other: usize| {
                (self.agents[other].0.position.distance_squared(agent.position), other)
            });
            near.clear();
            near.extend(
                ranked.filter(|&(squared, other)| squared < RANGE * RANGE && other != index),
            );
            if near.len() > NEIGHBOURS {
                near.select_nth_unstable_by_key(NEIGHBOURS, |&(squared, _)| squared.to_bits());
            }
            neighbours.clear();
            neighbours.extend(
                near.iter()
                    .take(NEIGHBOURS)
                    .map(|&(_, other)| Cow::Borrowed(&self.agents[other].0)),
            );
            let wanted = ((goal - agent.position) / seconds).clamp_length_max(self.speed);
            self.velocities.push(agent.compute_avoiding_velocity(
                &neighbours,
                &[],
                wanted,
                self.speed,
                seconds,
                &OPTIONS,
            ));
        }
        for ((agent, _), &velocity) in self.agents.iter_mut().zip(&self.velocities) {
            (agent.position, agent.velocity) = (agent.position + velocity * seconds, velocity);
        }
    }
}
