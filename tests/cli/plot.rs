//! `fly --plot`.

use roxmltree::Document;

use crate::picture::{Ruler, all, assert_near, attribute, one, pixels, texts, values};
use crate::{Sandbox, number};

/// `Lob` is up for a second, and 4 cells high. `Relay` blends from 2 cells out to 4.
const MOVERS: &str = r#"version = 1
[[movers]]
name = "Lob"
phases = [{ driver = "ballistic", flight_time = 1, gravity = 32 }]
[[movers]]
name = "Relay"
phases = [
    { driver = "throw", speed = 8, outro = { blend_at = 1.9, stop_at = 3.9 } },
    { driver = "guidance", speed = 8 },
]
[[movers]]
name = "Stuck"
phases = [{ driver = "guidance", max_speed = 0 }]
"#;

fn plot(arguments: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("movers.toml", MOVERS);
    // A ramp that rises by a cell for each cell along X, at a height of 15 for white.
    let ramp = (0..16 * 16).flat_map(|index: u16| (index % 16 * 0x1111).to_le_bytes());
    sandbox.write("ramp.r16", ramp.collect::<Vec<_>>());
    let ran = sandbox.run(&format!("fly {arguments} --plot plot.svg"));
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    sandbox.read("plot.svg")
}

#[test]
fn an_arc_and_its_speed_read_off_the_axes_as_their_closed_forms() {
    let svg = plot("Lob --catalog movers.toml --from 1,2,1 --to 7,10,1");
    let svg = Document::parse(&svg).unwrap();
    let [top, side, speed] = ["top", "side", "speed"].map(|class| one(svg.root(), class));
    assert!(values(side, "true").len() > 15 && values(speed, "true").len() > 10);
    for [ahead, height] in values(side, "true") {
        let time = ahead / 10.0;
        assert_near([ahead, height], [ahead, 1.0 + 16.0 * time * (1.0 - time)], 0.02);
    }
    values(top, "true").iter().for_each(|&[x, left]| assert_near([x, left], [x, 0.0], 0.01));
    for [time, found] in values(speed, "true") {
        // The mean over the tick that ends then.
        let climb = 16.0 - 32.0 * ((time * 32.0 - 0.1).ceil() - 0.5) / 32.0;
        assert_near([time, found], [time, (100.0 + climb * climb).sqrt()], 0.05);
    }
    assert_near(values(side, "launch")[0], [0.0, 1.0], 0.01);
    assert_near(values(side, "target")[0], [10.0, 1.0], 0.01);
    assert_near(values(side, "arrived")[0], [10.0, 1.0], 0.1);
    for ruler in [top, side].into_iter().flat_map(|view| Ruler::of(view, |value| value)) {
        let first = Ruler::of(top, |value| value)[0].per_pixel;
        assert!((ruler.per_pixel.abs() / first - 1.0).abs() < 0.005);
    }
}

#[test]
fn phases_and_blends_begin_where_the_mover_says() {
    let svg = plot("Relay --catalog movers.toml");
    let svg = Document::parse(&svg).unwrap();
    let side = one(svg.root(), "side");
    let ahead = |class| values(side, class).iter().map(|at| (at[0] * 10.0).round()).collect();
    let found: [Vec<f64>; 3] = ["p0", "blend", "p1"].map(ahead);
    assert_eq!(found, [&[0.0, 20.0, 20.0, 40.0][..], &[20.0, 40.0], &[20.0, 40.0, 40.0, 99.0]]);
    let legend = ["phase 0: throw", "blend", "phase 1: guidance", "launch", "target", "arrived"];
    assert_eq!(texts(svg.root(), "meaning"), legend);
}

#[test]
fn an_overlay_shows_the_core_path_beside_the_true_one() {
    let svg = plot("Viper");
    let svg = Document::parse(&svg).unwrap();
    let widest = |class| {
        let values = values(one(svg.root(), "top"), class);
        values.iter().map(|at| at[1].abs()).reduce(f64::max).unwrap()
    };
    let report = Sandbox::new().json("fly Viper --path");
    let path = report["flights"][0]["path"].as_array().unwrap();
    let expected = path.iter().map(|at| number(&at[1]).abs()).fold(0.0, f64::max);
    assert!(expected > 0.3);
    assert_near([widest("core"), widest("true")], [0.0, expected], 0.01);
}

#[test]
fn a_moving_target_has_a_track_that_ends_with_the_flight() {
    // Flying toward +Y, the left is -X.
    let flight = "Bolt --to 0,10,1 --target-velocity -12,0,0";
    let seconds = number(&Sandbox::new().json(&format!("fly {flight}"))["flights"][0]["seconds"]);
    let svg = plot(flight);
    let svg = Document::parse(&svg).unwrap();
    let top = one(svg.root(), "top");
    assert_near(values(top, "track")[0], [10.0, 0.0], 0.01);
    for class in ["track", "target"] {
        assert_near(values(top, class).pop().unwrap(), [10.0, 12.0 * seconds], 0.01);
    }
}

#[test]
fn the_ground_is_drawn_at_its_height() {
    let svg = plot("Rocket --terrain ramp.r16 --terrain-height 15 --from 2,5,4 --to 8,5,10");
    let svg = Document::parse(&svg).unwrap();
    let side = one(svg.root(), "side");
    let beneath = values(side, "beneath");
    assert_near(beneath[0], [0.0, 2.0], 0.02);
    assert_near(beneath[beneath.len() - 1], [6.0, 8.0], 0.12);
    // The profile is cut off by the frame, so it is the ramp's line from edge to edge.
    let ground = values(side, "ground");
    let on_ramp: Vec<_> = ground.iter().filter(|[x, z]| (x + 2.0 - z).abs() < 0.02).collect();
    assert!(on_ramp[0][0] < 0.1 && on_ramp[on_ramp.len() - 1][0] > 6.0, "{ground:?}");
}

#[test]
fn a_fan_is_a_sample_and_its_figures_are_of_every_flight() {
    let text = plot("Swarm --count 1000");
    let svg = Document::parse(&text).unwrap();
    assert!(text.len() < 300_000, "{}", text.len());
    assert_eq!(all(one(svg.root(), "top"), "arrived").len(), 100);
    let seconds = &Sandbox::new().json("fly Swarm --count 1000")["spread"][0]["seconds"];
    let [shortest, longest] = ["min", "max"].map(|key| number(&seconds[key]));
    let notes = texts(svg.root(), "note");
    assert_eq!(notes[0], format!("1,000 arrived after {shortest:.2} to {longest:.2} s"));
    assert!(notes[1].contains("Of 1,000 flights, 100 are drawn"), "{}", notes[1]);
}

#[test]
fn a_sheet_has_a_plot_for_each_mover_and_names_the_invalid() {
    let svg = plot("--all --catalog darts.xml --count 3");
    let svg = Document::parse(&svg).unwrap();
    let [dart, dud] = all(svg.root(), "mover")[..] else { panic!("expected two movers") };
    assert_eq!([texts(dart, "name"), texts(dart, "note")], [["Dart"], ["3 arrived after 0.31 s"]]);
    assert_eq!(all(one(dart, "top"), "true").len(), 3);
    assert!(texts(dud, "fault")[0].starts_with("invalid") && all(dud, "frame").is_empty());
}

#[test]
fn a_sheet_of_very_many_movers_says_that_it_holds_the_first() {
    let sandbox = Sandbox::new();
    let mover = |index| format!(r#"<CMoverMissile id="M{index}" parent="Dart"/>"#);
    sandbox.write(
        "many.xml",
        format!("<Catalog>{}</Catalog>", String::from_iter((0..1001).map(mover))),
    );
    sandbox.text("fly --all --catalog darts.xml --catalog many.xml --plot plot.svg");
    let svg = sandbox.read("plot.svg");
    let svg = Document::parse(&svg).unwrap();
    assert_eq!(texts(svg.root(), "title"), ["The first 1,000 of 1,001 movers"]);
    assert_eq!(all(svg.root(), "mover").len(), 1000);
}

#[test]
fn odd_flights_stay_inside_their_frames() {
    for flight in [
        "--all",
        "--all --to 0,0,1",
        "--all --to 0,0,30",
        "--all --from 60000,-60000,1 --to 60000,-60000,1.5 --target point",
        "--all --terrain hills --to 40,-9,7 --target-velocity -3,4,0 --count 5",
        "--all --catalog movers.toml --target-velocity 0,50,9",
        "Stuck --catalog movers.toml",
        "Viper --target-velocity 40,0,0 --count 200",
    ] {
        let text = plot(flight);
        assert!(text.len() < 1_000_000 && !text.contains("NaN"), "{flight}: {}", text.len());
        let svg = Document::parse(&text).unwrap();
        let frames = all(svg.root(), "frame");
        assert!(frames.len() >= 3, "{flight}");
        for frame in frames {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|a| attribute(frame, a));
            assert!(y + height < attribute(svg.root_element(), "height"), "{flight}");
            let paths = frame.parent().unwrap().descendants().filter(|n| n.has_tag_name("path"));
            for [left, top] in paths.flat_map(pixels) {
                let is_within = |at, from, size| (from - 0.1..=from + size + 0.1).contains(&at);
                assert!(is_within(left, x, width) && is_within(top, y, height), "{flight}");
            }
        }
    }
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    let mover = |name| format!("[[movers]]\nname = \"{name}\"\nphases = [{{ speed = 9 }}]\n");
    let movers = ["</script><b>&", r"a\u0001\u001b\uFFFF]]>"].map(mover).concat();
    sandbox.write("odd.toml", format!("version = 1\n{movers}"));
    for (which, class, names) in [
        ("--all", "name", &["</script><b>&", "a���]]>"][..]),
        ("</script><b>&", "title", &["</script><b>&"]),
    ] {
        sandbox.text(&format!("fly {which} --catalog odd.toml --plot plot.svg"));
        let svg = sandbox.read("plot.svg");
        assert_eq!(texts(Document::parse(&svg).unwrap().root(), class), names);
    }
}

#[test]
fn a_plot_changes_no_result_and_a_failure_changes_no_plot() {
    let sandbox = Sandbox::new();
    let flights = "fly --all --count 3 --path";
    assert_eq!(sandbox.json(&format!("{flights} --plot plot.svg")), sandbox.json(flights));
    let (earlier, files) = (sandbox.read("plot.svg"), sandbox.file_count());
    sandbox.fails("fly Dud --catalog darts.xml --plot plot.svg", 1, "darts.xml:3");
    sandbox.fails("fly Bolt --plot nowhere/plot.svg", 1, "there is no folder nowhere");
    sandbox.fails("fly Bolt --plot darts.xml", 2, "must end in .svg");
    assert_eq!((sandbox.read("plot.svg"), sandbox.file_count()), (earlier, files));
}
