//! Movers compiled, once for a world, into the tables that kernels and phase changes read.

use super::layout::{Layout, PoolKey};
use crate::lanes::Lanes;
use crate::missile::drivers::{DriverPlan, PhasePlan};
use crate::missile::overlay::{OverlayPlan, OverlayRow};
use crate::missile::records::{
    PhaseRow, Rate, SteeringRates, clearance_row, converted, speed_limits,
};
use crate::model::limits::OVERLAYS;
use crate::model::{Driver, Mover, MoverId, Movers, Phase};

#[derive(Clone, Debug)]
pub(crate) struct MoverPlan {
    /// Its phases follow each other in the table from here.
    pub first_phase: u32,
    /// The places in the overlay table of the overlays that have any effect.
    pub overlays: [Option<u32>; OVERLAYS],
}

/// All of a world's movers, ready to fly.
#[derive(Debug)]
pub(crate) struct Plans {
    movers: Vec<MoverPlan>,
    pub phases: Vec<PhasePlan>,
    pub rows: Vec<PhaseRow>,
    pub overlays: Vec<OverlayPlan>,
    pub overlay_rows: Vec<OverlayRow>,
    pub layouts: Vec<Layout>,
    pub rate: Rate,
    pub steering: SteeringRates,
    pub longest_flight: u32,
    has_terrain: bool,
}

impl Plans {
    pub fn new(movers: &Movers, tick_rate: f32, longest_seconds: f32, has_terrain: bool) -> Self {
        let rate = Rate { ticks_per_second: tick_rate };
        let mut plans = Self {
            movers: Vec::new(),
            phases: Vec::new(),
            rows: Vec::new(),
            overlays: Vec::new(),
            overlay_rows: Vec::new(),
            layouts: Vec::new(),
            rate,
            steering: SteeringRates::new(rate),
            longest_flight: rate.whole_ticks(longest_seconds) as u32,
            has_terrain,
        };
        movers.iter().for_each(|(_, mover)| plans.add(mover));
        plans
    }

    pub fn mover_count(&self) -> usize {
        self.movers.len()
    }

    #[inline]
    pub fn mover(&self, id: MoverId) -> &MoverPlan {
        &self.movers[id.index()]
    }

    #[inline]
    pub fn first_phase(&self, id: MoverId) -> &PhasePlan {
        &self.phases[self.mover(id).first_phase as usize]
    }

    fn add(&mut self, mover: &Mover) {
        let (phases, rate) = (mover.inherited_phases(), self.rate);
        let overlays = self.add_overlays(mover, &phases);
        self.movers.push(MoverPlan { first_phase: self.phases.len() as u32, overlays });

        let overlays = overlays.map(|index| index.map(|index| self.overlays[index as usize].kind));
        let drivers: Vec<_> =
            (1..=phases.len()).map(|count| DriverPlan::new(&phases[..count], rate)).collect();
        for (index, (phase, (driver, driver_row))) in phases.iter().zip(&drivers).enumerate() {
            let incoming = drivers.get(index + 1).map(|(next, _)| next.kind());
            let key = PoolKey { driver: driver.kind(), incoming: None, overlays, probes: false };
            let (pool, blend_pool) = (self.pool(key), self.pool(PoolKey { incoming, ..key }));
            let scale = |overlay| phase.overlay_scales.get(overlay).copied().unwrap_or_default();
            self.rows.push(PhaseRow { driver: *driver_row, clearance: clearance_row(phase, rate) });
            self.phases.push(PhasePlan {
                index: index as u32,
                is_last: incoming.is_none(),
                pool,
                blend_pool,
                driver: driver.clone(),
                speed: phase.speed.map(|speed| converted(speed, |speed| rate.per_tick(speed))),
                acceleration: converted(phase.acceleration.unwrap_or_default(), |value| {
                    rate.per_tick_squared(value)
                }),
                speed_limits: speed_limits(phase, rate),
                outro: phase.outro.filter(|_| incoming.is_some()),
                next_speed: speed_after(phase, phases.get(index + 1), rate),
                blend: phase.blend.unwrap_or_default(),
                timeout: phase.timeout.map_or(f32::INFINITY, |seconds| rate.whole_ticks(seconds)),
                waits: phase.max_speed == Some(0.0) && phase.timeout.is_some(),
                arrival: phase.arrival.unwrap_or_default(),
                scales: std::array::from_fn(scale),
                tracking: phase.tracking.unwrap_or_default(),
                launch_rotation: phase.launch_rotation.unwrap_or_default(),
                flight_rotation: phase.flight_rotation.unwrap_or_default(),
            });
        }
    }

    fn add_overlays(&mut self, mover: &Mover, phases: &[Phase]) -> [Option<u32>; OVERLAYS] {
        let first = self.overlays.len();
        for (index, overlay) in mover.overlays().iter().enumerate() {
            if let Some((plan, row)) = OverlayPlan::new(overlay, index, phases, self.rate) {
                self.overlays.push(plan);
                self.overlay_rows.push(row);
            }
        }
        let mut added = first as u32..self.overlays.len() as u32;
        std::array::from_fn(|_| added.next())
    }

    /// The pool after it is the same, but for missiles that probe.
    fn pool(&mut self, key: PoolKey) -> usize {
        self.layouts.iter().position(|layout| layout.key == key).unwrap_or_else(|| {
            let keys = [key, PoolKey { probes: true, ..key }];
            self.layouts.extend(keys.map(|key| Layout::new(key, self.has_terrain)));
            self.layouts.len() - keys.len()
        })
    }
}

/// The value of [`PhasePlan::next_speed`].
fn speed_after(phase: &Phase, next: Option<&Phase>, rate: Rate) -> f32 {
    let switches = phase.outro.is_some_and(|it| it.stop_at.is_none_or(|stop| stop == it.blend_at));
    let Some(next) = next.filter(|next| switches && next.driver != Some(Driver::Ballistic)) else {
        return f32::INFINITY;
    };
    let ([least, greatest], gain) =
        (speed_limits(next, rate), next.acceleration.unwrap_or_default());
    let speed = next.speed.map_or(f32::INFINITY, |speed| rate.per_tick(speed.base + speed.range));
    (speed + rate.per_tick_squared(gain.base + gain.range)).within(least, greatest)
}
