//! How stacks are named.

use std::fs;
use std::path::{Path, PathBuf};

use super::sampler::names::{MODULES, PLUMBING, STAGES, readable_stack};

fn read(functions: &[&str]) -> String {
    readable_stack(&functions.iter().map(ToString::to_string).collect::<Vec<_>>()).join(" > ")
}

const MAIN: [&str; 4] = [
    "std::rt::lang_start::{{closure}}",
    "enfilade::runner::RunOptions::run",
    "enfilade::scenario::simulation::Simulation::step",
    "rayon_core::scope::do_in_place_scope",
];
const WORKER: [&str; 3] = [
    "std::sys::thread::unix::Thread::new::thread_start",
    "<rayon_core::job::HeapJob<BODY> as rayon_core::job::Job>::execute",
    "enfilade::store::workers::Workers::for_each::{{closure}}::{{closure}}",
];

#[test]
fn every_thread_and_both_manglings_give_one_stack() {
    let kernel = "enfilade::missile::drivers::guidance::guidance::avx2";
    for thread in [&MAIN[..], &WORKER] {
        for fly in [
            "enfilade::missile::shard::Shard::fly",
            "<enfilade::missile::shard::Shard>::fly",
            "enfilade::missile::flight::<impl enfilade::missile::shard::Shard>::fly",
        ] {
            assert_eq!(read(&[thread, &[fly, kernel]].concat()), "tick > missiles > guidance");
        }
    }
}

#[test]
fn unknown_functions_keep_their_names_and_foreign_ones_go() {
    let above = [
        "enfilade::grid::Grid<T>::rebuild::<alloc::vec::Vec<f32>>",
        "core::slice::sort::unstable::ipnsort",
        "<enfilade::grid::Cell<T> as core::cmp::Ord>::cmp",
    ];
    assert_eq!(read(&[&WORKER[..], &above].concat()), "tick > Grid::rebuild > Cell::cmp");
}

#[test]
fn waiting_and_writing_are_set_apart() {
    assert_eq!(
        read(&["rayon_core::registry::WorkerThread::wait_until_cold"]),
        "tick > waiting for threads"
    );
    assert_eq!(read(&MAIN[..3]), "tick");
    assert_eq!(read(&[MAIN[1], "enfilade::records::Records::write_tick"]), "between ticks");
}

#[test]
fn a_helper_that_starts_inside_a_stage_lands_under_it() {
    for (stage, function) in [
        ("enfilade::control::Controllers::decide", "enfilade::control::shard::Shard::decide"),
        ("enfilade::unit::Units::move_all", "enfilade::unit::motion::walk::avx2"),
        ("enfilade::unit::Units::collide", "enfilade::unit::contact::touch::find_contacts::avx2"),
        ("enfilade::space::grid::Grid::build", "enfilade::space::grid::build::sort_by_band::avx2"),
    ] {
        let on_the_caller =
            read(&[&MAIN[..], &["enfilade::unit::Units::step", stage, function]].concat());
        assert_eq!(read(&[&WORKER[..], &[function]].concat()), on_the_caller);
    }
}

#[test]
fn scenery_has_its_own_stages_and_riders_belong_to_units() {
    for (function, expected) in [
        (
            "enfilade::world::platforms::<impl enfilade::world::engine::Engine>::move_platforms",
            "platforms",
        ),
        ("enfilade::world::vines::<impl enfilade::world::engine::Engine>::grow_vines", "vines"),
        ("<enfilade::world::engine::Engine>::navigate", "navigation"),
        ("<enfilade::world::engine::Engine>::run_triggers", "triggers"),
        ("<enfilade::unit::Units>::shove", "units"),
    ] {
        let above = ["<enfilade::world::engine::Engine>::run_tick", function];
        assert_eq!(read(&[&MAIN[..], &above].concat()), format!("tick > {expected}"));
    }
    let sensor = "enfilade::trigger::sensors::look";
    assert_eq!(read(&[&WORKER[..], &[sensor]].concat()), "tick > triggers > look");
}

fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| match fs::read_to_string(&path) {
        Ok(text) => vec![(path, text)],
        Err(_) if path.is_dir() && !path.ends_with("bin") => sources(&path),
        Err(_) => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

/// The compiler does not see these names, so this is what notices a rename.
#[test]
fn every_listed_function_and_module_is_in_the_library() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let sources = sources(&root);
    for name in STAGES.iter().map(|(name, _)| name).chain(&PLUMBING) {
        let (owner, function) = name.split_once("::").unwrap();
        let is_home = |(path, text): &(PathBuf, String)| {
            let is_impl = |line: &str| line.starts_with("impl") && line.contains(owner);
            let has_owner = path.to_string_lossy().contains(owner) || text.lines().any(is_impl);
            has_owner
                && ["(", "<"].iter().any(|next| text.contains(&format!("fn {function}{next}")))
        };
        assert!(sources.iter().any(is_home), "{name}");
    }
    for (name, _) in MODULES {
        let parts =
            name.split("::").skip(1).take_while(|part| part.starts_with(char::is_lowercase));
        let module = root.join(parts.collect::<PathBuf>());
        assert!(module.is_dir() || module.with_extension("rs").is_file(), "{name}");
    }
}
