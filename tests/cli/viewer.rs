//! What `--html` records. `tools/check-viewer` drives the page itself.

use enfilade::{Launch, Unit, Vec3, World, builtin_movers};
use serde_json::{Value, json};

use crate::page::Page;
use crate::{Sandbox, number, parse};

const MEGABYTE: usize = 1_000_000;
/// Half of a step of 1/256, and a little for `f32`.
const ROUNDING: f64 = 0.002;

/// A few missiles at first, and from tick 100 more than a megabyte can hold.
const SWELL: &str = r#"
version = 1
ticks = 260
[[units]]
name = "tanks"
count = 100
place.disc.radius = 60
drift = { base = 1, range = 2 }
[[launchers]]
name = "scouts"
from.around_target = [10, 30]
at.group = "tanks"
keep = 50
[[launchers]]
name = "storm"
from.around_target = [10, 30]
at.group = "tanks"
start = 100
keep = 2500
"#;

impl Sandbox {
    fn with_diorama() -> Self {
        let sandbox = Self::new();
        sandbox.write("diorama.toml", include_str!("../../fixtures/scenes/diorama.toml"));
        sandbox
    }

    fn page(&self, arguments: &str) -> Page {
        self.text(&format!("{arguments} --html page.html"));
        Page::read(&self.read("page.html"))
    }
}

#[track_caller]
fn assert_at(row: &[Value], place: &Value) {
    for (found, axis) in row.iter().zip(["x", "y", "z"]) {
        assert!((number(found) - number(&place[axis])).abs() < ROUNDING, "{row:?} for {place}");
    }
}

#[test]
fn recording_changes_no_result() {
    let sandbox = Sandbox::with_diorama();
    for scene in ["diorama.toml", "ambush.toml"] {
        let plain = sandbox.json(&format!("run {scene}"));
        assert_eq!(sandbox.json(&format!("run {scene} --html page.html"))["hash"], plain["hash"]);
    }
    assert_eq!(sandbox.json("fly --all --path --html page.html"), sandbox.json("fly --all --path"));
}

#[test]
fn the_page_agrees_with_the_trace_and_the_events() {
    let sandbox = Sandbox::with_diorama();
    let page = sandbox.page("run diorama.toml --trace trace.jsonl --events events.jsonl");
    let rows_of = |file, kind: &str| -> Vec<Value> {
        sandbox.read(file).lines().map(parse).filter(|row| row["kind"] == kind).collect()
    };
    let tick_of = |row: &Value| row["tick"].as_u64().unwrap();
    for (kind, name) in [("unit", "group"), ("missile", "mover"), ("platform", "group")] {
        let table = format!("{kind}s");
        let (lives, trace) = (page.lives(&table), rows_of("trace.jsonl", kind));
        let column = page.column(&table, if kind == "platform" { "set" } else { name });
        for traced in &trace {
            let row = &lives[traced["id"].as_str().unwrap()].rows[&tick_of(traced)];
            assert_at(row, traced);
            assert_eq!(row[column], traced[name]);
            let speed = ["vx", "vy", "vz"].map(|axis| number(&traced[axis]));
            let off =
                number(&row[page.column(&table, "speed")]) - glam::DVec3::from(speed).length();
            assert!(off.abs() < 0.051, "{row:?} for {traced}");
        }
        // A trace has neither the row before an entity's first tick, nor that of its ending.
        let rows = lives.values().map(|it| it.rows.len() - 1 - usize::from(it.ending.is_some()));
        assert_eq!((rows.sum::<usize>(), trace.is_empty()), (trace.len(), false));
    }

    let (missiles, events) = (page.lives("missiles"), rows_of("events.jsonl", "missile"));
    assert_eq!(events.len(), 4, "three launches and an ending");
    for event in events {
        let life = &missiles[event["missile"].as_str().unwrap()];
        if event["event"] == "launched" {
            assert_at(&life.rows[&(tick_of(&event) - 1)], &event);
        } else {
            let (how, fraction) = life.ending.as_ref().unwrap();
            assert_at(&life.rows[&tick_of(&event)], &event);
            assert_eq!(*how, event["event"]);
            assert!((fraction - number(&event["fraction"])).abs() <= 1.0 / 128.0);
        }
    }
}

#[test]
fn a_missile_is_drawn_between_its_attach_points() {
    let sandbox = Sandbox::with_diorama();
    let set = "--set launchers.gun.attachments";
    let page = sandbox.page(&format!(
        "run diorama.toml --ticks 90 {set}.launch_offset=[0,0,2] {set}.impact_offset=[0,1,0]"
    ));
    let rows = &page.lives("missiles")["0v1"].rows;
    assert_at(rows.first_key_value().unwrap().1, &json!({ "x": -10, "y": 0, "z": 10 }));
    let end = rows.last_key_value().unwrap().1;
    let misses = end.iter().zip([0.0, 1.0, 8.0]).map(|(found, wanted)| number(found) - wanted);
    assert!(misses.map(f64::abs).sum::<f64>() < 0.05, "{end:?}");
}

#[test]
fn over_budget_it_keeps_a_stable_sample_of_whole_lives() {
    let sandbox = Sandbox::new();
    sandbox.write("swell.toml", SWELL);
    let whole = sandbox.page("run swell.toml");
    assert_eq!(whole.table("missiles")["share"], 1.0);
    assert!(sandbox.read("page.html").len() > MEGABYTE);

    let sampled = sandbox.page("run swell.toml --html-budget 1");
    let size = sandbox.read("page.html").len();
    assert!((MEGABYTE * 3 / 4..=MEGABYTE).contains(&size), "{size}");
    assert_eq!(sampled.lives("units"), whole.lives("units"));
    let (all, some) = (whole.lives("missiles"), sampled.lives("missiles"));
    assert!(some.iter().all(|(id, life)| all[id] == *life));

    // The early ones, which were recorded before the budget ran out, are thinned as the rest are.
    let share = number(&sampled.table("missiles")["share"]);
    for (launched, tolerance) in [(0..100, 0.12), (100..260, 0.02)] {
        let among = all.iter().filter(|(_, it)| launched.contains(it.rows.keys().next().unwrap()));
        let kept = among.clone().filter(|(id, _)| some.contains_key(*id)).count();
        assert!(share < 0.8 && (kept as f64 / among.count() as f64 - share).abs() < tolerance);
    }
    let again = sandbox.page("run swell.toml --html-budget 1 --threads 1 --simd portable");
    assert_eq!(again.0["tables"], sampled.0["tables"]);
}

#[test]
fn a_run_that_no_sample_can_fit_is_cut_short() {
    let sandbox = Sandbox::with_diorama();
    let ran = sandbox.run("run diorama.toml --ticks 8000 --html page.html --html-budget 1");
    let html = sandbox.read("page.html");
    let page = Page::read(&html);
    assert_eq!((ran.code, &page.0["cutShort"]), (Some(0), &true.into()));
    assert!(ran.stderr.contains(&format!("the page ends at tick {}", page.0["ticks"])));
    assert!(html.len() <= MEGABYTE);
    let last_tick = page.lives("units")["0v1"].rows.keys().last().copied();
    assert_eq!(last_tick, page.0["ticks"].as_u64());
}

#[test]
fn a_large_terrain_is_drawn_coarsely_to_fit() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "wide.toml",
        "version = 1\nticks = 1\nterrain.hills = { size = 1000, height = 900 }",
    );
    assert_eq!(sandbox.page("run wide.toml").0["ground"]["coarse"], false);
    assert!(sandbox.read("page.html").len() > MEGABYTE);
    assert_eq!(sandbox.page("run wide.toml --html-budget 1").0["ground"]["coarse"], true);
    assert!(sandbox.read("page.html").len() < MEGABYTE / 2);
}

#[test]
fn a_replay_shows_teams_health_and_deaths() -> enfilade::Result<()> {
    let mut world = World::builder().movers(builtin_movers()).build()?;
    world.start_recording(8);
    let tank = world.spawn(Unit::at(Vec3::X * 5.0).team(3).health(10.0))?;
    for from in [Vec3::ZERO, Vec3::NEG_X * 9.0] {
        world.launch(Launch::new(world.mover("Bolt")?, from, tank).team(1).damage(6.0))?;
    }
    while world.missile_count() > 0 {
        world.step();
    }
    let sandbox = Sandbox::new();
    sandbox.write("duel.replay", world.replay()?.to_bytes());

    let page = sandbox.page("replay duel.replay");
    let life = &page.lives("units")[&tank.to_string()];
    let [team, health] = ["team", "health"].map(|name| page.column("units", name));
    let mut states: Vec<_> =
        life.rows.values().map(|row| json!([row[team], row[health]])).collect();
    states.dedup();
    assert_eq!(states, [json!(["3", 10.0]), json!(["3", 4.0])]);
    assert_eq!(life.ending, Some(("died".into(), 1.0)));
    assert_eq!(life.rows.keys().last(), Some(&world.tick()));
    Ok(())
}

#[test]
fn a_resumed_run_goes_on_from_its_save() {
    let sandbox = Sandbox::with_diorama();
    let whole = sandbox.page("run diorama.toml --ticks 60").lives("units");
    sandbox.text("run diorama.toml --ticks 40 --save early.save");
    let page = sandbox.page("run --resume early.save --ticks 60");
    assert_eq!((&page.0["firstTick"], &page.0["ticks"]), (&40.into(), &20.into()));
    let rest = page.lives("units");
    assert!(whole.iter().all(|(id, life)| life.rows.values().skip(40).eq(rest[id].rows.values())));
}

#[test]
fn a_bad_page_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    let files = sandbox.file_count();
    sandbox.fails("run ambush.toml --html ambush.toml", 2, "must end in .html");
    sandbox.fails("run ambush.toml --html page.html --html-budget 0", 2, "1..=500");
    sandbox.fails("run ambush.toml --html-budget 5", 2, "--html");
    sandbox.fails("run ambush.toml --html page.html --save page.html", 1, "both name");
    sandbox.fails("fly Bolt --html nowhere/page.html", 1, "there is no folder");
    sandbox.fails("fly Dud --catalog darts.xml --html page.html", 1, "Missing");
    assert_eq!(sandbox.file_count(), files);
}
