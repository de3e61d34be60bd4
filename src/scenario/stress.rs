//! The scene that benchmarks and `enfilade stress` share.

use glam::Vec2;

use crate::limits::ENTITIES;
use crate::scenario::layout::at_most;
use crate::scenario::read::{check_count, check_number};
use crate::scenario::scene::Scenario;
use crate::{DefaultFloatMode, Error, Movers, Result, Terrain};

const TEXT: &str = include_str!("../../fixtures/scenes/stress.toml");
/// The side of the square that the targets start in, in cells.
const FIELD: f32 = 256.0;
const LONGEST_RANGE: f32 = 10_000.0;

/// Describes the stress scene, which keeps a number of missiles in the air among 4,096 moving
/// targets. It is warmed up, so from tick 0 missiles of every age are in the air.
///
/// ```
/// use enfilade::{RunSettings, Stress};
///
/// let mut simulation = Stress::new(1_000).range(20.0).scenario()?.start(&RunSettings::new())?;
/// simulation.step()?;
/// assert_eq!(simulation.world().stats().missile_steps, 1_000);
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Stress {
    missiles: usize,
    range: f32,
    movers: Option<Movers>,
    terrain: Option<Terrain>,
}

impl Stress {
    /// Keeps this many missiles in the air.
    pub fn new(missiles: usize) -> Self {
        Self { missiles, range: 10.0, movers: None, terrain: None }
    }

    /// Sets the mean launch distance, in cells. Launches are from half as far to half as far again.
    /// The default is 10.
    pub fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Sets the movers that each launch draws evenly from. The default is the built-in ones.
    pub fn movers(self, movers: impl Into<Movers>) -> Self {
        Self { movers: Some(movers.into()), ..self }
    }

    /// Adds a ground. The targets hover over its middle, and launches start above it.
    pub fn terrain(self, terrain: Terrain) -> Self {
        Self { terrain: Some(terrain), ..self }
    }

    /// Makes the scenario. Its group is `targets`, and its launcher `stress`.
    ///
    /// # Errors
    ///
    /// If there are not from 1 to 16,777,216 missiles, the range is not from 0 to 10,000, or the
    /// set of movers is empty.
    pub fn scenario(self) -> Result<Scenario> {
        let Self { missiles, range, movers, terrain } = self;
        let _mode = DefaultFloatMode::enter();
        check_count("the number of missiles", missiles, 1..=ENTITIES, "")?;
        if movers.as_ref().is_some_and(Movers::is_empty) {
            return Err(Error::invalid("the number of movers", 0, "at least 1"));
        }
        check_number("the range", range, 0.0..=LONGEST_RANGE)?;

        // The ramp lasts about one flight: a second, plus the range at 20 cells a second, up to the
        // longest flight. The spread of distances and movers then soon evens out the ages.
        let ramp = at_most(32.0 + range * 1.6, 1920.0) as u32;
        let (centre, size) = terrain.as_ref().map_or((Vec2::ZERO, Vec2::splat(FIELD)), |terrain| {
            let (low, high) = terrain.extent();
            let size = (high - low).map(|side| at_most(side, FIELD));
            ((low + high) / 2.0, size)
        });
        let overrides = [
            ("warm_up", (ramp * 3 / 2).to_string()),
            ("units.targets.place.rectangle.centre", centre.extend(0.0).to_string()),
            ("units.targets.place.rectangle.size", size.to_string()),
            ("launchers.stress.from.around_target", (Vec2::new(0.5, 1.5) * range).to_string()),
            ("launchers.stress.keep", missiles.to_string()),
            ("launchers.stress.ramp", ramp.to_string()),
        ];
        let mut scenario = Scenario::parse("stress", TEXT)?;
        (scenario.movers, scenario.terrain) = (movers, terrain);
        overrides.iter().try_fold(scenario, |scenario, (key, value)| scenario.set(key, value))
    }
}
