//! `enfilade fly`.

mod arguments;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use enfilade::{Catalog, Launch, Movers, Target, Terrain, Unit, Vec2, Vec3, World, vec3};
use serde_json::{Map, Value};

use self::arguments::{Ranges, number, vector};
use crate::flights::{self, Flight, Flights};
use crate::interrupt;
use crate::messages::{self, BadUsage, Reported};
use crate::movers::{CatalogOptions, MoverLibrary};
use crate::options::SimulationOptions;
use crate::output::{self, print, print_json};
use crate::overrides::{Combination, Overrides};
use crate::plot::{Course, PlotFile, Recording};
use crate::runner::progress_bar;
use crate::terrain::TerrainOptions;
use crate::viewer::{Recorder, ViewerOptions};
use crate::watch::watch;

const MOST_FLIGHTS: usize = 1_000_000;
/// A path can take 23 kB.
const MOST_PATHS: usize = 20_000;
const DEFAULT_FROM: Vec3 = vec3(0.0, 0.0, 1.0);
const DEFAULT_TO: Vec3 = vec3(10.0, 0.0, 1.0);
/// How far hills go on beyond the two ends, in cells.
const HILLS_MARGIN: f32 = 256.0;

/// Fly one mover, or all of a catalog's, at one target
#[derive(Args)]
#[command(group = ArgGroup::new("which").required(true).args(["mover", "all"]))]
pub struct Fly {
    /// A mover of the catalogs, a built-in one, or MissileDefault
    mover: Option<String>,
    /// Fly each mover that the last catalog defines or patches, or else each built-in one
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    catalogs: CatalogOptions,
    /// Where to launch from [default: 0,0,1, or as far above the terrain]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    from: Option<Vec3>,
    /// Where the target starts [default: 10,0,1, or as far above the terrain]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    to: Option<Vec3>,
    /// Put the target this far east, or fly at each of a span of ranges, by default a cell apart
    #[arg(long, alias = "ranges", value_name = "R|LOW..HIGH[:STEP]", value_parser = Ranges::parse, conflicts_with = "to")]
    range: Option<Ranges>,
    /// The launcher's facing, counter-clockwise from +X [default: toward the target]
    #[arg(long, value_name = "DEG", value_parser = number, allow_hyphen_values = true)]
    facing: Option<f32>,
    /// What to fly at
    #[arg(long, value_enum, default_value = "unit", ignore_case = true)]
    target: TargetKind,
    /// The target unit's velocity, in cells a second
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    target_velocity: Option<Vec3>,
    /// The target unit's radius, in cells [default: 0]
    #[arg(long, value_name = "CELLS", value_parser = number, allow_negative_numbers = true)]
    target_radius: Option<f32>,
    /// How near to the target's surface counts as arriving, in cells
    #[arg(long, value_name = "CELLS", default_value_t = 0.1, value_parser = number, allow_negative_numbers = true)]
    impact_range: f32,
    #[command(flatten)]
    overrides: Overrides,
    /// Fly each mover N times, each with its own variance, and give the spread
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MOST_FLIGHTS as i64))]
    count: u32,
    #[command(flatten)]
    terrain: TerrainOptions,
    /// Give the position at launch and after every tick
    #[arg(long)]
    path: bool,
    /// Draw the flights from above, from the side and as speed over time
    #[arg(long, value_name = "FILE.svg", value_parser = PlotFile::parse)]
    plot: Option<PlotFile>,
    /// Fly again whenever a catalog is saved, until Ctrl-C
    #[arg(long, requires = "catalogs")]
    watch: bool,
    #[command(flatten)]
    viewer: ViewerOptions,
    #[command(flatten)]
    simulation: SimulationOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TargetKind {
    Unit,
    Point,
}

/// A mover as it is flown, with the values that `--vary` has given it.
struct Variant {
    name: String,
    values: Option<Map<String, Value>>,
}

impl Fly {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.target == TargetKind::Unit || self.target_velocity.is_none(),
            BadUsage("a point cannot move; leave out --target point or --target-velocity")
        );
        ensure!(
            self.target == TargetKind::Unit || self.target_radius.is_none(),
            BadUsage("a point has no radius; give --impact-range")
        );
        ensure!(self.plot.is_none() || self.ends().len() == 1, BadUsage("a plot is of one range"));
        let outputs = [self.viewer.output(), self.plot.as_ref().map(PlotFile::output)];
        // Finding the files reads them, which a plain flight can do without.
        let needs_files = self.watch || outputs.iter().any(Option::is_some);
        let catalogs = if needs_files { self.catalogs.files() } else { Vec::new() };
        let inputs = [&catalogs, self.terrain.paths()].concat();
        output::check(&inputs, outputs.into_iter().flatten())?;
        if self.watch { watch(&catalogs, || self.fly()) } else { self.fly() }
    }

    fn fly(&self) -> Result<()> {
        let library = self.catalogs.load()?;
        let names = self
            .mover
            .clone()
            .map_or_else(|| library.names(Catalog::names_in_last_file), |name| vec![name]);
        let combinations = self.overrides.combinations()?;
        self.check_size(names.len().saturating_mul(combinations.len() * self.ends().len()))?;
        let (variants, movers) = self.variants(&library, &names, &combinations)?;
        let failed = !self.all && movers.is_empty();

        let mut world = self.world(movers)?;
        let courses = self
            .ends()
            .into_iter()
            .map(|to| self.course(to, &mut world))
            .collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(variants.iter().map(|variant| variant.name.clone()));
        let mut recording =
            self.plot.is_some().then(|| Recording::new(&names, self.count as usize, courses[0]));
        let mut flights = self.launch(&variants, &courses, &mut world, &mut recording)?;
        interrupt::listen()?;
        let mut page = self.viewer.open(self.mover.as_deref().unwrap_or("all movers"))?;
        fly_to_the_end(&mut world, &mut flights, &mut recording, &mut page)?;
        // A watch keeps its last whole plot.
        ensure!(!self.watch || !interrupt::is_requested(), Reported);
        page.filter(|_| !failed).map_or(Ok(()), Recorder::commit)?;
        if let Some((file, recording)) = self.plot.as_ref().zip(recording).filter(|_| !failed) {
            file.write(&recording.draw(&world))?;
        }
        let flights = Flights::new(flights, self.count as usize, &world);
        if self.simulation.json { print_json(&flights) } else { print(flights) }?;
        if failed { Err(Reported.into()) } else { Ok(()) }
    }

    /// Each mover once for each combination of values that is of that mover, under a name that tells them apart.
    fn variants(
        &self,
        library: &MoverLibrary,
        names: &[String],
        combinations: &[Combination],
    ) -> Result<(Vec<Variant>, Movers)> {
        let changed =
            combinations.iter().map(|it| self.overrides.movers(library.all().clone(), it));
        let changed = changed.collect::<Result<Vec<_>>>()?;
        self.overrides.check_flown(names)?;
        let (mut variants, mut movers) = (Vec::new(), Movers::new());
        for name in names {
            if library.find(name)?.is_none() {
                if self.all {
                    messages::warnings(library.errors_of(name))
                } else {
                    messages::errors(library.errors_of(name))
                }
                variants.push(Variant { name: name.clone(), values: None });
                continue;
            }
            for (combination, all) in combinations.iter().zip(&changed) {
                let own =
                    combination.0.iter().filter(|(key, _)| key.split('.').nth(1) == Some(name));
                let own = Combination(own.cloned().collect());
                let short = |(key, value): &(String, String)| {
                    format!(" {}={value}", key.rsplit('.').next().unwrap_or(key))
                };
                let (label, count) =
                    (name.clone() + &String::from_iter(own.0.iter().map(short)), movers.len());
                movers.extend(
                    all.get(all.id(name)?).map(|it| it.copy_as(&label).build()).transpose()?,
                );
                let values = (!own.0.is_empty()).then(|| own.to_json());
                variants.extend((movers.len() > count).then_some(Variant { name: label, values }));
            }
        }
        Ok((variants, movers))
    }

    /// Where each target starts, before any ground lifts it.
    fn ends(&self) -> Vec<Vec3> {
        let from = self.from.unwrap_or(DEFAULT_FROM);
        match &self.range {
            Some(Ranges(ranges)) => ranges.iter().map(|&range| from + Vec3::X * range).collect(),
            None => vec![self.to.unwrap_or(DEFAULT_TO)],
        }
    }

    fn check_size(&self, movers: usize) -> Result<()> {
        let flights = movers.saturating_mul(self.count as usize);
        let (most, case) =
            if self.path { (MOST_PATHS, " with --path") } else { (MOST_FLIGHTS, "") };
        ensure!(flights <= most, "{flights} flights are more than the limit of {most}{case}");
        Ok(())
    }

    fn world(&self, movers: Movers) -> Result<World> {
        let SimulationOptions { seed, threads, simd, .. } = self.simulation;
        let mut builder = World::builder().movers(movers).seed(seed.unwrap_or(0)).simd(simd);
        builder = builder.timing(self.viewer.path().is_some());
        if let Some(threads) = threads {
            builder = builder.threads(threads);
        }
        let ends = [self.from.unwrap_or(DEFAULT_FROM), self.ends().pop().unwrap_or_default()];
        let reach = Vec2::from(ends.map(|end| end.abs().truncate().max_element())).max_element();
        if let Some(terrain) = self.terrain.load(reach + HILLS_MARGIN)? {
            builder = builder.terrain(terrain);
        }
        Ok(builder.build()?)
    }

    fn course(&self, to: Vec3, world: &mut World) -> Result<Course> {
        let from = end("--from", self.from, DEFAULT_FROM, world.terrain());
        let to = end(
            "--to",
            self.to,
            if self.range.is_some() && world.terrain().is_some() {
                to.with_z(DEFAULT_TO.z)
            } else {
                to
            },
            world.terrain(),
        );
        let target: Target = match self.target {
            TargetKind::Point => to.into(),
            TargetKind::Unit => {
                let unit = Unit::at(to).velocity(self.target_velocity.unwrap_or_default());
                world.spawn(unit.radius(self.target_radius.unwrap_or(0.0)))?.into()
            }
        };
        Ok(Course { from, to, target })
    }

    /// Launches everything at once. A missile's tag is its index in the list.
    fn launch<'a>(
        &self,
        variants: &'a [Variant],
        courses: &[Course],
        world: &mut World,
        recording: &mut Option<Recording<'_>>,
    ) -> Result<Vec<Flight<'a>>> {
        let mut flights = Vec::new();
        let pairs =
            variants.iter().flat_map(|variant| courses.iter().map(move |course| (variant, course)));
        for (Variant { name, values }, &Course { from, to, target }) in pairs {
            let mover = world.mover(name).ok();
            for index in 0..self.count {
                if let Some(mover) = mover {
                    // Keys start again for each mover, so no flight depends on the other movers.
                    let launch = Launch::new(mover, from, target)
                        .key(index.into())
                        .impact_range(self.impact_range);
                    let launch = launch.attack(index, index).tag(flights.len() as u64);
                    let missile =
                        world.launch(self.facing.into_iter().fold(launch, Launch::facing))?;
                    if let Some(recording) = recording {
                        recording.launched(missile, flights.len(), world);
                    }
                }
                flights.push(Flight {
                    values: values.as_ref(),
                    ..Flight::at_launch(name, [from, to], self.path)
                });
            }
        }
        Ok(flights)
    }
}

/// A default end rises with the ground. One that the user gave stays where it is.
fn end(flag: &str, given: Option<Vec3>, default: Vec3, terrain: Option<&Terrain>) -> Vec3 {
    let point = given.unwrap_or(default);
    let Some(ground) = terrain.map(|terrain| terrain.height_at(point.truncate())) else {
        return point;
    };
    if given.is_some() && point.z < ground {
        messages::warn(format_args!("{flag} is under the ground, which is {ground:.2} high there"));
    }
    given.unwrap_or(default + Vec3::Z * ground)
}

fn fly_to_the_end(
    world: &mut World,
    flights: &mut [Flight<'_>],
    recording: &mut Option<Recording<'_>>,
    page: &mut Option<Recorder>,
) -> Result<()> {
    let mut record = |world: &World| page.iter_mut().for_each(|it| it.record_bare(world));
    record(world);
    let bar = progress_bar(world.missile_count() as u64, "flights");
    let mut in_air = Vec::new();
    while world.missile_count() > 0 {
        if interrupt::is_requested() {
            messages::warn(format_args!("stopped with {} in the air", world.missile_count()));
            world.read_missiles(&mut in_air);
            world.remove_missiles(&Vec::from_iter(in_air.iter().map(|missile| missile.id)))?;
        }
        bar.inc(flights::step(world, flights, &mut in_air) as u64);
        if let Some(recording) = recording {
            recording.stepped(world);
        }
        record(world);
    }
    Ok(())
}
