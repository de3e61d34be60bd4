//! `fly`.

use enfilade::{Hills, Vec3, vec2, vec3};
use serde_json::Value;

use crate::{Sandbox, column, number, parse};

fn point(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap()
}

fn flight(arguments: &str) -> Value {
    Sandbox::new().json(&format!("fly --path --catalog darts.xml {arguments}"))["flights"][0]
        .clone()
}

#[test]
fn the_default_flight_and_its_path() {
    let flight = flight("Dart");
    assert_eq!((&flight["mover"], &flight["outcome"]), (&"Dart".into(), &"arrived".into()));
    assert!((number(&flight["seconds"]) - 9.9 / 32.0).abs() < 1e-5);
    let path = flight["path"].as_array().unwrap();
    assert_eq!((path.len(), &path[10]), (11, &flight["end"]));
    for (found, x) in path.iter().zip([0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 9.9]) {
        assert!(point(found).abs_diff_eq(vec3(x, 0.0, 1.0), 1e-4), "{found}");
    }
    let text = Sandbox::new().text("fly Dart --catalog darts.xml");
    assert_eq!(
        text,
        "mover  outcome  seconds  end                      range   turns  detour\n\
         Dart   arrived    0.309  [9.900, 0.000, 1.000]    10.00    0.00    1.00\n"
    );
}

#[test]
fn negative_numbers_work_as_typed() {
    let flight = flight("Dart --from -1,-2,-3 --to -5,-2,-3 --target-velocity -16,0,0");
    assert!(point(&flight["end"]).abs_diff_eq(vec3(-8.8, -2.0, -3.0), 1e-3), "{flight}");
}

#[test]
fn facing_is_counter_clockwise_from_x() {
    let sandbox = Sandbox::new();
    sandbox.write("toss.toml", "version = 1\nmovers = [{ name = 'Toss', phases = [{ driver = 'throw', speed = 32, timeout = 1 }] }]");
    for (facing, y) in [("90", 32.0), ("-90", -32.0), ("450", 32.0)] {
        let report = sandbox.json(&format!("fly Toss --catalog toss.toml --facing {facing}"));
        assert!(
            point(&report["flights"][0]["end"]).abs_diff_eq(vec3(0.0, y, 1.0), 1e-3),
            "{report}"
        );
    }
}

#[test]
fn a_point_is_reached_in_the_plane_and_a_unit_in_space() {
    let seconds = |kind| number(&flight(&format!("Dart --to 3,0,5 --target {kind}"))["seconds"]);
    assert!((seconds("unit") * 32.0 - 4.9).abs() < 1e-3);
    assert!((seconds("point") * 32.0 - 2.9 / 0.6).abs() < 1e-3);
}

#[test]
fn default_ends_rise_with_the_ground_and_buried_ones_get_a_warning() {
    let ground = Hills::new(64.0).height(9.0).generate().unwrap();
    let flight = flight("Dart --terrain hills --terrain-height 9");
    assert_eq!(point(&flight["path"][0]).z, ground.height_at(vec2(0.0, 0.0)) + 1.0);
    let target = vec3(10.0, 0.0, ground.height_at(vec2(10.0, 0.0)) + 1.0);
    assert!(point(&flight["end"]).distance(target) < 0.101);
    Sandbox::new().fails(
        "fly Bolt --terrain hills --to 5,0,-1",
        0,
        "warning: --to is under the ground",
    );
}

#[test]
fn all_flies_the_last_catalogs_movers_as_each_flies_alone() {
    let sandbox = Sandbox::new();
    let stack = "--count 3 --path --catalog armoury.xml --catalog patch.xml";
    let all = &sandbox.json(&format!("fly --all {stack}"))["flights"];
    assert_eq!(column(all, "mover"), ["Needle", "Needle", "Needle", "Viper", "Viper", "Viper"]);
    let alone = &sandbox.json(&format!("fly Viper {stack}"))["flights"];
    assert_eq!(all.as_array().unwrap()[3..], alone.as_array().unwrap()[..]);
    assert_ne!(alone[0], alone[1]);
}

#[test]
fn no_catalog_is_needed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("fly MissileDefault")["flights"][0]["outcome"], "arrived");
    let outcomes = vec!["arrived"; enfilade::builtin_movers().len()];
    assert_eq!(column(&sandbox.json("fly --all")["flights"], "outcome"), outcomes);
}

#[test]
fn count_gives_the_spread() {
    let report = Sandbox::new().json("fly Obús --catalog armoury.xml --count 400");
    let times: Vec<_> = column(&report["flights"], "seconds").into_iter().map(number).collect();
    let spread = &report["spread"][0];
    let [min, mean, max, deviation] =
        ["min", "mean", "max", "deviation"].map(|key| number(&spread["seconds"][key]));
    assert_eq!((times.len(), &spread["arrived"]), (400, &400.into()));
    assert!(
        times.contains(&min)
            && times.contains(&max)
            && times.iter().all(|t| (min..=max).contains(t))
    );
    assert!((mean - times.iter().sum::<f64>() / 400.0).abs() < 1e-6);
    // Flight times are drawn evenly from a span of a quarter of a second.
    assert!((deviation - 0.25 / 12_f64.sqrt()).abs() < 0.01, "{deviation}");
    assert!(number(&spread["end_radius"]) < 0.1);
}

#[test]
fn count_alternates_attacks_and_missiles() {
    let sandbox = Sandbox::new();
    for polarity in ["alternate_attacks", "alternate_missiles"] {
        let phase = "{ driver = 'guidance', speed = 32, overlay_scales = [1] }";
        let wave = format!("{{ kind = 'wave', wavelength = 8, polarity = '{polarity}' }}");
        sandbox.write(
            "w.toml",
            format!(
                "version = 1\nmovers = [{{ name = 'W', phases = [{phase}], overlays = [{wave}] }}]"
            ),
        );
        let report = sandbox.json("fly W --catalog w.toml --count 2 --path");
        let [one, other] = [0, 1].map(|index| point(&report["flights"][index]["path"][2]).y);
        assert!(one > 0.1 && one == -other, "{one} {other}");
    }
}

#[test]
fn a_broken_mover_is_invalid() {
    let sandbox = Sandbox::new();
    for (which, code, outcomes) in
        [("--all", 0, &["arrived", "invalid"][..]), ("Dud", 1, &["invalid"])]
    {
        let ran = sandbox.run(&format!("fly {which} --catalog darts.xml --json"));
        assert!(ran.code == Some(code) && ran.stderr.contains("darts.xml:3"), "{}", ran.stderr);
        assert_eq!(column(&parse(&ran.stdout)["flights"], "outcome"), outcomes);
    }
}

#[test]
fn bad_requests_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.fails("fly Rockit", 1, "did you mean `Rocket`?");
    sandbox.fails("fly Bolt --to 1e9,0,0", 1, "65536");
    sandbox.fails("fly --all --count 900000", 1, "more than the limit");
    sandbox.fails("fly Bolt --target point --target-velocity 1,0,0", 2, "a point cannot move");
    sandbox.fails("fly", 2, "<MOVER|--all>");
    sandbox.fails("fly Bolt --all", 2, "cannot be used with");
    sandbox.fails("fly Bolt --to 1,2", 2, "three numbers");
    sandbox.fails("fly Bolt --facing nan", 2, "not a number");
}

#[test]
fn a_heightmap_s_flags_reach_the_ground() {
    let sandbox = Sandbox::new();
    // 32 by 16 samples that rise by 1,001 to the right and by 77 downward.
    let samples = (0..512_u16).map(|at| at % 32 * 1001 + at / 32 * 77);
    sandbox.write("a.raw", samples.flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    let fly = "fly Bolt --path --terrain a.raw --terrain-height 65535";
    sandbox.fails(fly, 1, "give `--terrain-samples`");
    let fly = format!("{fly} --terrain-samples 32,16");
    sandbox.fails(&fly, 1, "set `--terrain-byte-order` to `big`");
    for (flip, ground) in [("", 1155.0), ("--terrain-flip-y", 0.0), ("--terrain-flip-x", 32186.0)] {
        let report = sandbox.json(&format!("{fly} --terrain-byte-order big {flip}"));
        assert_eq!(number(&report["flights"][0]["path"][0][2]), ground + 1.0);
    }
    sandbox.fails("fly Bolt --terrain a.raw --terrain-encoding terrain-rgb", 1, "tile is a PNG");
    sandbox.fails(&format!("{fly} --terrain-encoding terrarium"), 2, "--terrain-metres-per-cell");
    sandbox.fails(
        "fly Bolt --terrain hills --terrain-flip-y",
        2,
        "hills take --terrain-height alone",
    );
}
