//! Movers compiled, once for a world, into the tables that kernels and phase changes read.

use std::collections::BTreeMap;

use super::layout::{Layout, Parts, PoolKey};
use super::trajectory::Trajectory;
use crate::lanes::Lanes;
use crate::missile::drivers::DriverKind;
use crate::missile::overlay::{OverlayPlan, OverlayRow};
use crate::missile::records::{
    Control, Exits, Mix, Origin, PhaseRow, PhaseRules, PlanId, Rate, SteeringRates, clearance_row,
    converted, outro_row, speed_limits, varied_row,
};
use crate::model::limits::OVERLAYS;
use crate::model::{
    Arrival, Driver, FlightRotation, LaunchRotation, MoverId, Movers, Overlay, Phase, Tracking,
};

/// What plain code reads of a phase.
#[derive(Clone, Debug)]
pub(crate) struct PhasePlan {
    /// Its place in its mover.
    pub index: u32,
    pub driver: DriverKind,
    /// Its pool, and the pool while it blends into the next phase.
    pub pool: u32,
    pub blend_pool: u32,
    pub tracking: Tracking,
    pub launch_rotation: LaunchRotation,
    pub flight_rotation: FlightRotation,
}

#[derive(Clone, Debug)]
pub(crate) struct MoverPlan {
    /// Its phases follow each other in the table from here.
    pub first_phase: u32,
    pub first_pool: u32,
    /// The places in the overlay table of the overlays that have any effect.
    pub overlays: [Option<u32>; OVERLAYS],
}

/// All of a world's movers, ready to fly.
#[derive(Debug)]
pub(crate) struct Plans {
    /// By [`PlanId`].
    movers: Vec<MoverPlan>,
    trajectories: Vec<Trajectory>,
    pub phases: Vec<PhasePlan>,
    pub rules: Vec<PhaseRules>,
    pub rows: Vec<PhaseRow>,
    pub overlays: Vec<OverlayPlan>,
    pub overlay_rows: Vec<OverlayRow>,
    pub layouts: Vec<Layout>,
    pub rate: Rate,
    pub steering: SteeringRates,
    pub longest_flight: u32,
    pub parts: Parts,
}

impl Plans {
    pub fn new(
        movers: &Movers,
        [tick_rate, longest_seconds, gravity]: [f32; 3],
        parts: Parts,
    ) -> Self {
        let rate = Rate { ticks_per_second: tick_rate };
        let mut plans = Self {
            movers: Vec::new(),
            trajectories: Vec::new(),
            phases: Vec::new(),
            rules: Vec::new(),
            rows: Vec::new(),
            overlays: Vec::new(),
            overlay_rows: Vec::new(),
            layouts: Vec::new(),
            rate,
            steering: SteeringRates::new(rate),
            longest_flight: rate.whole_ticks(longest_seconds) as u32,
            parts,
        };
        for (_, mover) in movers.iter() {
            let phases = mover.inherited_phases();
            let plan = plans.add(&phases, mover.overlays());
            plans.movers.extend([plan.clone(), plan]);
            plans.trajectories.push(Trajectory::new(&phases, gravity));
        }
        // Few missiles fall, so those phases come last, once for each gravity.
        let mut falls = BTreeMap::new();
        for index in 0..plans.trajectories.len() {
            let gravity = plans.trajectories[index].fall_gravity;
            let plan = falls.entry(gravity.to_bits()).or_insert_with(|| {
                let plan = plans.add(
                    &[Phase::ballistic()
                        .flight_time(1.0)
                        .gravity(gravity)
                        .arrival(Arrival::Spatial)],
                    &[],
                );
                plans.rules[plan.first_phase as usize].control.flags |= Control::FALLS;
                plan
            });
            plans.movers[2 * index + 1] = plan.clone();
        }
        plans
    }

    pub fn mover_count(&self) -> usize {
        self.trajectories.len()
    }

    #[inline]
    pub fn trajectory(&self, id: MoverId) -> &Trajectory {
        &self.trajectories[id.index()]
    }

    #[inline]
    pub fn mover(&self, id: PlanId) -> &MoverPlan {
        &self.movers[id.index()]
    }

    #[inline]
    pub fn first_phase(&self, id: PlanId) -> &PhasePlan {
        &self.phases[self.mover(id).first_phase as usize]
    }

    /// Whether a missile keeps its line of fire once it has flown.
    #[inline(always)]
    pub fn keeps_line(&self, origin: &Origin) -> bool {
        self.parts.is_drawn | origin.has(Origin::ATTACHED)
    }

    /// The phases must have inherited.
    fn add(&mut self, phases: &[Phase], overlays: &[Overlay]) -> MoverPlan {
        let (rate, first_overlay) = (self.rate, self.overlays.len() as u32);
        let effective = self.add_overlays(overlays, phases);
        let mut rows = first_overlay..self.overlays.len() as u32;
        let rows = std::array::from_fn(|_| rows.next());
        let overlays = rows.map(|row| row.map(|row| self.overlays[row as usize].kind));
        let key = |driver| PoolKey { driver, incoming: None, overlays, probes: false };

        let drivers: Vec<_> =
            (1..=phases.len()).map(|count| DriverKind::plan(&phases[..count], rate)).collect();
        let (first_phase, first_pool) = (self.phases.len() as u32, self.pool(key(drivers[0].0)));
        for (index, (phase, &(driver, driver_rows))) in phases.iter().zip(&drivers).enumerate() {
            let incoming = drivers.get(index + 1).map(|&(next, _)| next);
            let (pool, blend_pool) =
                (self.pool(key(driver)), self.pool(PoolKey { incoming, ..key(driver) }));
            self.phases.push(PhasePlan {
                index: index as u32,
                driver,
                pool,
                blend_pool,
                tracking: phase.tracking.unwrap_or_default(),
                launch_rotation: phase.launch_rotation.unwrap_or_default(),
                flight_rotation: phase.flight_rotation.unwrap_or_default(),
            });
            self.rows.push(PhaseRow {
                driver: driver_rows.each_tick,
                clearance: clearance_row(phase, rate),
            });

            let control = Control {
                timeout: phase.timeout.map_or(f32::INFINITY, |seconds| rate.whole_ticks(seconds)),
                index: index as u32,
                flags: flags_of(phase, incoming.is_none()),
                first_overlay,
            };
            let exits = Exits {
                next_pool: self.pool(key(incoming.unwrap_or(driver))),
                blend_pool,
                blend_lead: Mix::lead_of(phase.blend.unwrap_or_default()),
                next_speed: speed_after(phase, phases.get(index + 1), rate),
            };
            let speed = converted(phase.speed.unwrap_or_default(), |it| rate.per_tick(it));
            let gain =
                converted(phase.acceleration.unwrap_or_default(), |it| rate.per_tick_squared(it));
            let scale = |layer: usize| {
                let scale = effective.get(layer).and_then(|&it| phase.overlay_scales.get(it));
                scale.copied().unwrap_or_default()
            };
            let [least, greatest] = speed_limits(phase, rate);
            self.rules.push(PhaseRules {
                control,
                exits,
                thrust: varied_row(speed, gain),
                outro: outro_row(phase.outro.filter(|_| incoming.is_some())),
                start: driver_rows.start,
                limits: [least, greatest, 0.0, 0.0],
                scales: varied_row(scale(0), scale(1)),
            });
        }
        MoverPlan { first_phase, first_pool, overlays: rows }
    }

    /// Gives the places in the mover of those that have any effect.
    fn add_overlays(&mut self, overlays: &[Overlay], phases: &[Phase]) -> Vec<usize> {
        let mut effective = Vec::new();
        for (index, overlay) in overlays.iter().enumerate() {
            if let Some((plan, row)) = OverlayPlan::new(overlay, index, phases, self.rate) {
                self.overlays.push(plan);
                self.overlay_rows.push(row);
                effective.push(index);
            }
        }
        effective
    }

    /// The pool after it is the same, but for missiles that probe.
    fn pool(&mut self, key: PoolKey) -> u32 {
        self.layouts.iter().position(|layout| layout.key == key).unwrap_or_else(|| {
            let keys = [key, PoolKey { probes: true, ..key }];
            self.layouts.extend(keys.map(|key| Layout::new(key, self.parts)));
            self.layouts.len() - keys.len()
        }) as u32
    }
}

const _: () = assert!(OVERLAYS == 2, "a row holds two scales");

/// The value of [`Control::flags`].
fn flags_of(phase: &Phase, is_last: bool) -> u32 {
    let arrival = match phase.arrival.unwrap_or_default() {
        Arrival::Never => Control::NEVER_ARRIVES,
        Arrival::Flat => Control::FLAT,
        Arrival::Adaptive => Control::FLAT_FOR_POINTS,
        Arrival::Spatial => 0,
    };
    let flags = [
        (Control::IS_LAST, is_last),
        (Control::WAITS, phase.max_speed == Some(0.0) && phase.timeout.is_some()),
        (Control::SETS_SPEED, phase.speed.is_some()),
        (
            Control::KEEPS_TIME,
            phase.driver == Some(Driver::Ballistic) && phase.flight_time.is_some(),
        ),
    ];
    flags.into_iter().filter(|&(_, is_set)| is_set).fold(arrival, |all, (flag, _)| all | flag)
}

/// The value of [`Exits::next_speed`].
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
