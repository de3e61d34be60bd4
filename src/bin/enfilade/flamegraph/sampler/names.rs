//! From the functions on a stack to the names in a flamegraph.
//!
//! Only the library's own functions are kept. One that is not listed here shows under its own
//! name, so a new kernel needs no entry and a renamed stage is not lost.

/// The functions that are stages, with their names in the summary's table. Each must be
/// `#[inline(never)]`, or a release build has no frame for it.
pub const STAGES: [(&str, &str); 35] = [
    ("Director::issue_commands", "commands"),
    ("Director::take_results", "commands"),
    ("Director::perform_deferred", "commands"),
    ("Engine::move_platforms", "platforms"),
    ("Engine::grow_vines", "vines"),
    ("Engine::hand_signals_to_scripts", "controllers"),
    ("Engine::decide", "controllers"),
    ("Engine::follow_up", "controllers"),
    ("Engine::navigate", "navigation"),
    ("Units::plan_shoves", "units"),
    ("Units::shove", "units"),
    ("Units::seat_riders", "units"),
    ("Engine::act_on_arrivals", "resolve"),
    ("Engine::act_on_uses", "resolve"),
    ("Engine::run_triggers", "triggers"),
    ("Controllers::decide", "controllers"),
    ("Controllers::follow_up", "controllers"),
    ("Units::move_all", "units"),
    ("Grids::tidy", "grid"),
    ("Grid::build", "grid"),
    ("Units::collide", "contacts"),
    ("classic::take_turns", "contacts"),
    ("Engine::broad_phase", "muster"),
    ("State::publish_extras", "missiles"),
    ("Shard::launch", "launch"),
    ("Shard::fly", "missiles"),
    ("Shard::resolve", "resolve"),
    ("Missiles::intercept", "resolve"),
    ("Shard::conclude", "resolve"),
    ("Engine::deal_damage", "damage"),
    ("Engine::update_fog", "sight"),
    ("Engine::fire_weapons", "weapons"),
    ("Engine::move_cargoes", "weapons"),
    ("Scratch::sort_interceptable", "weapons"),
    ("Engine::collect_events", "events"),
];
/// A helper thread's stack starts inside a stage, and without debug information the stage's closure
/// has no frame. The first of these modules that a function is in then tells the stage.
pub const MODULES: [(&str, &str); 15] = [
    ("enfilade::space::broad_phase::team_grids::TeamGrids::sort", "muster"),
    ("enfilade::scenario::combat::", "commands"),
    ("enfilade::world::systems::launches::", "commands"),
    ("enfilade::missile::system::launch::", "commands"),
    ("enfilade::store::joined::", "events"),
    ("enfilade::combat::damage::", "damage"),
    ("enfilade::combat::sight::", "sight"),
    ("enfilade::combat::", "weapons"),
    ("enfilade::platform::", "platforms"),
    ("enfilade::trigger::", "triggers"),
    ("enfilade::control::", "controllers"),
    ("enfilade::unit::contact::", "contacts"),
    ("enfilade::unit::index::", "grid"),
    ("enfilade::space::grid::", "grid"),
    ("enfilade::unit::", "units"),
];
/// What only leads from a tick to its stages.
pub const PLUMBING: [&str; 15] = [
    "Simulation::step",
    "World::step",
    "World::run_ticks",
    "Engine::run_tick",
    "Engine::with_controllers",
    "Engine::move_units_on",
    "Engine::fly_missiles",
    "Engine::with_missiles",
    "Platforms::step",
    "Units::step",
    "Missiles::step",
    "Shard::step",
    "Workers::for_each",
    "PerThread::for_each",
    "Workers::keep_awake",
];
/// A kernel's entry points are named for these, inside a function that is named for the kernel.
const BACK_ENDS: [&str; 4] = ["scalar", "portable", "avx2", "avx512"];

/// The name of all that is not part of a tick.
pub const BETWEEN_TICKS: &str = "between ticks";

/// Takes and gives names from the root up. All threads' stacks start at `tick`.
pub fn readable_stack(functions: &[String]) -> Vec<String> {
    let own: Vec<_> = functions.iter().filter_map(|function| own_path(function)).collect();
    let is_threading = functions.iter().any(|function| function.contains("rayon"));
    let stage_of = |path: &str| STAGES.iter().find(|(end, _)| is(path, end)).map(|(_, name)| *name);
    let is_plumbing = |path: &str| PLUMBING.iter().any(|end| is(path, end));

    let first_in_tick = own.iter().position(|path| is_plumbing(path) || stage_of(path).is_some());
    let Some(first) = first_in_tick.or(is_threading.then_some(0)) else {
        return vec![BETWEEN_TICKS.into()];
    };
    let work = own[first..].iter().filter(|path| !is_plumbing(path));
    let names = work.map(|path| stage_of(path).map_or_else(|| short_name(path), Into::into));
    let has_stage = own.iter().any(|path| stage_of(path).is_some());
    let implied = own[first..].iter().find_map(|path| stage_of_module(path)).filter(|_| !has_stage);
    let roots = std::iter::once("tick").chain(implied).map(String::from);
    let mut stack: Vec<_> = roots.chain(names).collect();
    stack.dedup();
    let is_last_in_rayon =
        functions.iter().rev().take_while(|f| own_path(f).is_none()).any(|f| f.contains("rayon"));
    if stack.len() == 1 && is_last_in_rayon {
        stack.push("waiting for threads".into());
    }
    stack
}

fn stage_of_module(path: &str) -> Option<&'static str> {
    MODULES.iter().find(|(module, _)| path.starts_with(module)).map(|(_, stage)| *stage)
}

fn is(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.ends_with("::"))
}

/// The path of one of the library's functions, with no generics, closures or back end.
fn own_path(function: &str) -> Option<String> {
    if !function.trim_start_matches('<').starts_with("enfilade::") {
        return None;
    }
    // `<a::B<T> as c::D>::f` and `a::<impl b::B>::f` are both methods of `B`.
    let mut plain = String::new();
    let mut generics = 0;
    let function = function.trim_start_matches('<').replace("<impl ", "");
    for piece in function.replace(" as ", "<").split_inclusive(['<', '>']) {
        if generics == 0 {
            plain.push_str(piece.trim_end_matches(['<', '>']));
        }
        generics = match piece.chars().last() {
            Some('<') => generics + 1,
            _ => u32::saturating_sub(generics, 1),
        };
    }
    let is_name = |part: &&str| !part.is_empty() && !part.starts_with('{');
    let mut parts: Vec<_> = plain.split("::").filter(is_name).collect();
    parts.pop_if(|last| BACK_ENDS.contains(last));
    Some(parts.join("::"))
}

/// A function's name, after its type's if it is a method.
fn short_name(path: &str) -> String {
    let mut parts = path.rsplit("::");
    let name = parts.next().unwrap_or(path);
    match parts.next().filter(|owner| owner.starts_with(char::is_uppercase)) {
        Some(owner) => format!("{owner}::{name}"),
        None => name.into(),
    }
}
