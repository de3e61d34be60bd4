//! From a scenario's text to a checked scene and the builder of its world.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dry_run::dry_run;
use crate::formats::Layers;
use crate::scenario::armoury::{Armoury, Stock, Supply};
use crate::scenario::commands::Step;
use crate::scenario::layout::check_on_terrain;
use crate::scenario::read::{ClassNames, Context, Location, ScriptFiles};
use crate::scenario::scene::{Scenario, Scene, SceneTable, WARM_UP_TICKS, world_movers};
use crate::{Catalog, Command, DefaultFloatMode, MoverId, Result, Terrain, World, WorldBuilder};

pub(crate) struct Prepared {
    pub scene: Arc<Scene>,
    pub builder: WorldBuilder,
    pub catalog: Catalog,
}

/// What a save holds in place of the files that its scenario read.
pub(crate) struct SavedInputs<'a> {
    /// It has the movers and the terrain.
    pub world: &'a World,
    pub default_movers: Vec<MoverId>,
    pub script_files: BTreeMap<String, String>,
}

impl Scenario {
    /// Checks everything, and the files that it names, without running it. Gives the movers of its
    /// catalogs and its own, with their errors and warnings, and its scripts' warnings too.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) with the place of the first fault. A broken mover in a
    /// catalog is one only if a launcher names it.
    pub fn check(&self) -> Result<Catalog> {
        let _mode = DefaultFloatMode::enter();
        prepare(self, None).map(|prepared| prepared.catalog)
    }
}

/// With `saved` inputs it reads no file, and the catalog has no movers.
pub(crate) fn prepare(scenario: &Scenario, saved: Option<SavedInputs<'_>>) -> Result<Prepared> {
    let document = &scenario.document;
    let table: Box<SceneTable> = document.root().read().map_err(|error| *error)?;
    let root = Location::root(document.root(), scenario.scale.along(table.scale_along));
    let (folder, may_read) = (&*scenario.folder, saved.is_none());
    let saved_world = saved.as_ref().map(|saved| saved.world);
    let (mut catalog, (movers, default_movers), mut terrain, texts) = match saved {
        Some(SavedInputs { world, default_movers, script_files }) => {
            let movers = (world.movers().clone(), default_movers);
            (Layers::default().finish(), movers, world.terrain().cloned(), script_files)
        }
        None => {
            let catalog = table.catalog(scenario, root)?;
            let movers = world_movers(scenario, &catalog)?;
            (catalog, movers, scenario.terrain.clone(), BTreeMap::new())
        }
    };
    let warm_up = root.key("warm_up").whole(table.warm_up, 0..=WARM_UP_TICKS)?;
    let names = &table.symbols(root)?;
    let bounds = table.bounds(root)?;
    let builder =
        table.rules(scenario.base.clone(), root)?.bounds(bounds.0, bounds.1).movers(movers);

    // The terrain can take seconds and hundreds of megabytes, so any other fault is found first.
    let terrain_table = table.terrain.as_ref().filter(|_| may_read);
    let mut small = builder.clone().threads(1);
    if terrain.is_some() || terrain_table.is_some() {
        small = small.terrain(Terrain::flat(2.0)?);
    }
    let (world, script_files) =
        (small.build()?, ScriptFiles::new(may_read.then_some(folder), texts));
    let supply = match may_read {
        true => Supply::Catalog(&catalog, &scenario.deferred),
        false => Supply::Saved(&script_files),
    };
    let stock = Stock::new(Some(document), supply);
    let armoury = &Armoury::new(&stock, [0; 2]);
    let context = Context {
        names,
        arms: armoury,
        classes: &ClassNames::default(),
        world: &world,
        default_movers: &default_movers.into(),
        warm_up,
        bounds,
        folder,
        script_files: &script_files,
        saved_world,
    };
    let mut scene = table.compile(armoury, &context, root)?;
    context.classes.check_spelling(document.source().name())?;
    (scene.scenario, scene.script_files) = (Some(scenario.clone()), script_files.texts.take());
    let scene = Arc::new(scene);
    dry_run(&scene, world, folder, root)?;
    catalog.add_warnings(scene.script_warnings.iter().cloned());

    if let Some(table) = terrain_table {
        terrain = Some(table.compile(folder, root.key("terrain"))?);
    }
    for (step, loc) in scene.steps(root) {
        if let (Step::Apply(Command::Paint(region, surface)), Some(terrain)) = (step, &terrain) {
            check_on_terrain(terrain, region, *surface, loc.key("paint"))?;
        }
    }
    Ok(Prepared {
        scene,
        builder: terrain.into_iter().fold(builder, WorldBuilder::terrain),
        catalog,
    })
}
