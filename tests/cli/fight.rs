//! `units` and `fight`, and a mod's units in `check` and `convert`.

use serde_json::json;

use crate::{Sandbox, column, number, parse};

const MARSH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/mods/Marsh.SC2Mod");

#[test]
fn units_lists_a_mod_s_types_or_the_built_in_ones() {
    let sandbox = Sandbox::new();
    let listing = sandbox.json(&format!("units --catalog {MARSH}"));
    let names = ["Ranger", "Torch", "Bombard", "Watchtower", "Leech", "Darter", "Bloater"];
    assert_eq!(column(&listing["units"], "name"), names);
    let weapon = json!({
        "name": "Shells", "range": 10.0, "period": 3.0, "damage": 18.0, "attacks": 2, "bonus": { "Armored": 10.0 },
        "targets": ["ground"], "excludes": [],
    });
    let bombard = json!({
        "name": "Bombard", "health": 140.0, "shield": 40.0, "armour": 2.0, "speed": 1.8, "radius": 0.8, "sight": 10.0,
        "classes": ["Armored", "Mechanical"], "flies": false, "is_pawn": true, "left_out": [], "weapons": [weapon],
    });
    assert_eq!(listing["units"][2], bombard);
    assert!(
        sandbox
            .text(&format!("units Torch --catalog {MARSH}"))
            .ends_with("Left out of Torch:\n  abilities: Sprint\n")
    );
    assert!(sandbox.text("units").ends_with("\n19 types\n"));
    sandbox.fails("units tnak", 1, "did you mean `tank`?");
}

#[test]
fn a_fight_is_the_same_on_any_threads_from_converted_units_and_from_its_scenario() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("convert {MARSH} -o marsh.toml"));
    assert_eq!(sandbox.text("check marsh.toml"), "2 movers, 7 unit types, 0 errors, 0 warnings\n");
    let fight = "fight Ranger:6,Bombard Leech:9,Darter:2,Bloater --seeds 4";
    let [mut first, mut second] =
        [format!("--catalog {MARSH} --threads 1"), "--catalog marsh.toml --threads 3".into()]
            .map(|flags| sandbox.json(&format!("{fight} {flags}")));
    assert!(number(&first["wall_seconds"].take()) * number(&second["wall_seconds"].take()) > 0.0);
    assert_eq!(first, second);
    assert_eq!((&first["undecided"], &first["fights"]), (&json!(0), &json!(4)));
    assert!(number(&first["seconds"]["deviation"]) > 0.0);

    sandbox.write(
        "fight.toml",
        sandbox.text(&format!("{fight} --catalog marsh.toml --print-scenario")),
    );
    let seconds = first["run_seeds"].as_array().unwrap().iter();
    let seconds = seconds.map(|seed| {
        number(&sandbox.json(&format!("run fight.toml --seed {seed}"))["simulated_seconds"])
    });
    assert_eq!(seconds.sum::<f64>() / 4.0, number(&first["seconds"]["mean"]));
}

#[test]
fn the_stronger_army_wins_from_either_side_and_finds_the_last_building() {
    let sandbox = Sandbox::new();
    let wins = |armies: &str| {
        sandbox.json(&format!("fight {armies} --catalog {MARSH} --seeds 3"))["wins"].take()
    };
    assert_eq!(wins("Ranger:8 Ranger:3"), json!([3, 0]));
    assert_eq!(wins("Ranger:3 Ranger:8 --terrain hills --terrain-height 2"), json!([0, 3]));
    assert_eq!(wins("Leech:6 Watchtower --scale 3"), json!([3, 0]));
    assert_eq!(wins("Ranger:3 Ranger:8 --set units.red-Ranger.health=900"), json!([3, 0]));
    assert_eq!(wins("tank:3 Leech --html fight.html"), json!([3, 0]));
    assert!(sandbox.read("fight.html").contains("<html"));

    let stand_off = sandbox.json("fight scout depot --seeds 2 --ticks 50");
    assert_eq!((&stand_off["wins"], &stand_off["undecided"]), (&json!([0, 0]), &json!(2)));
    let varied = sandbox.json("fight rifleman:5 tank --seeds 2 --vary weapons.rifle.damage=1,90");
    assert_eq!(column(&varied["varied"], "wins"), [&json!([0, 2]), &json!([2, 0])]);
}

#[test]
fn it_warns_of_what_is_left_out_and_refuses_what_it_cannot_field() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&format!("fight Torch Leech --catalog {MARSH} --seeds 1 --json"));
    assert_eq!(
        (ran.code, &*ran.stderr),
        (Some(0), "warning: left out of Torch: abilities: Sprint\n")
    );
    assert_eq!(parse(&ran.stdout)["left_out"], json!({ "Torch": ["abilities: Sprint"] }));

    sandbox.write("broken.xml", "<Catalog>\n<CEffectDamage id='Bite' Amount='5,5'/></Catalog>");
    let catalogs = format!("--catalog {MARSH} --catalog broken.xml");
    sandbox.fails(&format!("fight Ranger Leech {catalogs}"), 1, "broken.xml:2:26");
    sandbox.fails(&format!("check {MARSH} broken.xml"), 1, "broken.xml:2:26");
    sandbox.fails(&format!("convert {MARSH} broken.xml"), 1, "--skip-broken");
    sandbox.text(&format!("fight Ranger Darter --seeds 1 {catalogs}"));
    sandbox.fails("fight tank:0 tank", 2, "expected TYPE:COUNT");
    sandbox.fails("fight tank:1,000 tank", 2, "expected TYPE:COUNT");
    sandbox.fails("fight tank tank --seeds 0", 1, "the number of runs");
    sandbox.fails("fight tank:99999999 tank", 1, "more than the limit");
}
