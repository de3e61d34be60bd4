//! The workload on Enfilade, through its public API.

use enfilade::{Launch, Mover, MoverId, Overlay, Phase, Simd, TurnType, Unit, UnitId, World};
use glam::Vec3;

use super::workload::{
    DEGREES_A_SECOND, Engine, IMPACT_RANGE, SPEED, Shot, TARGET_RADIUS, TargetStart, WAVE_SCALE,
    WAVELENGTH, shots, targets,
};

pub struct Enfilade {
    pub world: World,
    mover: MoverId,
    targets: Vec<UnitId>,
}

impl Enfilade {
    pub fn new(simd: Simd) -> enfilade::Result<Self> {
        let phase = Phase::guidance()
            .speed(SPEED)
            .turn_type(TurnType::Optimal)
            .turn_rate(DEGREES_A_SECOND)
            .overlay_scales([WAVE_SCALE]);
        let mover =
            Mover::builder("Guided").phase(phase).overlay(Overlay::wave(WAVELENGTH)).build()?;
        // The peers keep nothing for drawing either.
        let mut world =
            World::builder().movers([mover]).simd(simd).threads(1).headless(true).build()?;
        let spawn = |start: TargetStart| {
            world.spawn(Unit::at(start.position).velocity(start.velocity).radius(TARGET_RADIUS))
        };
        let targets = targets().into_iter().map(spawn).collect::<Result<_, _>>()?;
        Ok(Self { mover: world.mover("Guided")?, world, targets })
    }

    /// The hot bytes that the kernels go through for each of these missiles.
    pub fn bytes_of_a_missile() -> enfilade::Result<usize> {
        let mut engine = Self::new(Simd::Auto)?;
        engine.launch(&shots(1, 100.0));
        engine.step();
        Ok(engine.world.stats().pool_bytes)
    }
}

impl Engine for Enfilade {
    fn launch(&mut self, shots: &[Shot]) {
        for shot in shots {
            let target = self.targets[shot.target];
            let from = self.world.position(target).expect("no target is removed") + shot.offset;
            let launch = Launch::new(self.mover, from, target).forward(shot.facing).tag(shot.tag);
            self.world.launch(launch.impact_range(IMPACT_RANGE)).expect("every shot is valid");
        }
    }

    fn step(&mut self) -> usize {
        self.world.step().len()
    }

    fn positions(&mut self) -> Vec<(u64, Vec3)> {
        let mut missiles = Vec::new();
        self.world.read_missiles(&mut missiles);
        missiles.iter().map(|missile| (missile.tag, missile.position)).collect()
    }
}
