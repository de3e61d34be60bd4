//! `enfilade fly`.

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use enfilade::{Catalog, Launch, Movers, Target, Terrain, Unit, Vec2, Vec3, World, vec3};

use crate::flights::{Flight, Flights};
use crate::interrupt;
use crate::messages::{self, BadUsage, Reported};
use crate::movers::CatalogOptions;
use crate::options::SimulationOptions;
use crate::output::{self, print, print_json};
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
    /// The launcher's facing, counter-clockwise from +X [default: toward the target]
    #[arg(long, value_name = "DEG", value_parser = number, allow_hyphen_values = true)]
    facing: Option<f32>,
    /// What to fly at
    #[arg(long, value_enum, default_value = "unit", ignore_case = true)]
    target: TargetKind,
    /// The target unit's velocity, in cells a second
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    target_velocity: Option<Vec3>,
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

impl Fly {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.target == TargetKind::Unit || self.target_velocity.is_none(),
            BadUsage("a point cannot move; leave out --target point or --target-velocity")
        );
        let outputs = [self.viewer.output(), self.plot.as_ref().map(PlotFile::output)];
        let catalogs = self.catalogs.files();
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
        self.check_size(names.len())?;
        let mut movers = Movers::new();
        for name in &names {
            match library.find(name)? {
                Some(mover) => movers.extend([mover.clone()]),
                None if self.all => messages::warnings(library.errors_of(name)),
                None => messages::errors(library.errors_of(name)),
            }
        }
        let failed = !self.all && movers.is_empty();

        let mut world = self.world(movers)?;
        let course = self.course(&mut world)?;
        let mut recording =
            self.plot.is_some().then(|| Recording::new(&names, self.count as usize, course));
        let mut flights = self.launch(&names, course, &mut world, &mut recording)?;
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
        let ends = [self.from.unwrap_or(DEFAULT_FROM), self.to.unwrap_or(DEFAULT_TO)];
        let reach = Vec2::from(ends.map(|end| end.abs().truncate().max_element())).max_element();
        if let Some(terrain) = self.terrain.load(reach + HILLS_MARGIN)? {
            builder = builder.terrain(terrain);
        }
        Ok(builder.build()?)
    }

    fn course(&self, world: &mut World) -> Result<Course> {
        let from = end("--from", self.from, DEFAULT_FROM, world.terrain());
        let to = end("--to", self.to, DEFAULT_TO, world.terrain());
        let target: Target = match self.target {
            TargetKind::Point => to.into(),
            TargetKind::Unit => {
                world.spawn(Unit::at(to).velocity(self.target_velocity.unwrap_or_default()))?.into()
            }
        };
        Ok(Course { from, to, target })
    }

    /// Launches everything at once. A missile's tag is its index in the list.
    fn launch<'a>(
        &self,
        names: &'a [String],
        Course { from, target, .. }: Course,
        world: &mut World,
        recording: &mut Option<Recording<'_>>,
    ) -> Result<Vec<Flight<'a>>> {
        let mut flights = Vec::new();
        for name in names {
            let mover = world.mover(name).ok();
            for index in 0..self.count {
                if let Some(mover) = mover {
                    // Keys start again for each mover, so no flight depends on the other movers.
                    let launch = Launch::new(mover, from, target).key(index.into());
                    let launch = launch.attack(index, index).tag(flights.len() as u64);
                    let missile =
                        world.launch(self.facing.into_iter().fold(launch, Launch::facing))?;
                    if let Some(recording) = recording {
                        recording.launched(missile, flights.len(), world);
                    }
                }
                flights.push(Flight::at_launch(name, from, self.path));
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
    let wants_paths = flights.iter().any(|flight| flight.path.is_some());
    let bar = progress_bar(world.missile_count() as u64, "flights");
    let mut in_air = Vec::new();
    while world.missile_count() > 0 {
        if interrupt::is_requested() {
            messages::warn(format_args!("stopped with {} in the air", world.missile_count()));
            world.read_missiles(&mut in_air);
            world.remove_missiles(&Vec::from_iter(in_air.iter().map(|missile| missile.id)))?;
        }
        let endings = world.step();
        endings.iter().for_each(|ending| flights[ending.tag as usize].finish(ending));
        bar.inc(endings.len() as u64);
        if wants_paths {
            world.read_missiles(&mut in_air);
            in_air.iter().for_each(|missile| flights[missile.tag as usize].pass(missile.position));
        }
        if let Some(recording) = recording {
            recording.stepped(world);
        }
        record(world);
    }
    Ok(())
}

fn number(text: &str) -> Result<f32, String> {
    let number = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| format!("`{}` is not a number", text.trim()))
}

fn vector(text: &str) -> Result<Vec3, String> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [x, y, z] => Ok(vec3(number(x)?, number(y)?, number(z)?)),
        _ => Err("expected three numbers with commas between them, as in 10,0,1".into()),
    }
}
