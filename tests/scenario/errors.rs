//! Each fault is refused, with its line and what was expected.

use enfilade::{Error, Movers, RunSettings, Scenario, Stress};

use crate::scenario;

const GROUP: &str = "[[units]]\nname = 'tanks'\nplace.point = [0, 0, 0]";
const GUN: &str = "[[launchers]]\nname = 'gun'\nfrom.point = [0, 0, 0]\nat.point = [1, 0, 0]";

/// The fault must be on the last line of the text.
#[track_caller]
pub fn refused(text: &str, expected: &str) {
    let Err(Error::File { diagnostics, .. }) = scenario(text).start(&RunSettings::new()) else {
        panic!("accepted:\n{text}");
    };
    let found = &diagnostics[0];
    assert!(found.message.contains(expected), "{found}");
    assert_eq!(found.line, Some(1 + text.lines().count()), "{found}");
}

#[test]
fn misspelt_names_get_the_nearest() {
    refused("tick_rat = 3", "did you mean `tick_rate`?");
    refused("[[units]]\nname = 'a'\nplace.rnig = { radius = 1 }", "did you mean `ring`?");
    refused(&format!("{GUN}\nmovers = ['Dart',\n'Rockit']"), "did you mean `Rocket`?");
    refused(&format!("{GROUP}\n[[commands]]\ntick = 1\nremove = 'tank'"), "did you mean `tanks`?");
    refused(&format!("{GUN}\n[[commands]]\ntick = 1\nlaunch = 'gnu'"), "did you mean `gun`?");
    let error = Scenario::builtin("missile-strom").unwrap_err().to_string();
    assert!(error.ends_with("did you mean `missile-storm`?"), "{error}");
}

#[test]
fn numbers_out_of_range() {
    refused("tick_rate = 0", "from 1 to 1000");
    refused("longest_flight = inf", "to 3600");
    refused("warm_up = 10001", "from 0 to 10000");
    refused("[bounds]\nlow = [0, 0, 0]\nhigh = [1, 0, 1]", "more than the low corner");
    refused("[terrain.hills]\nsize = 9000", "8193 by 8193 in all");
    refused("[terrain.grid]\nheights = [[0, 0],\n[0]]", "a row of 1; the first has 2");
    refused("[terrain.grid]\nheights = []", "0 by 0");
    refused(&format!("{GROUP}\nradius = nan"), "`radius`: the value is NaN");
    refused(&format!("{GROUP}\ndrift = -1"), "`drift`");
    refused(&format!("{GROUP}\nturn_back_every = 0"), "from 1 to");
    refused(&format!("{GROUP}\ncount = 16777217"), "at most 16777216");
    refused(
        "[[units]]\nname = 'a'\nplace.disc = { centre = [65000, 0, 0], radius = 999 }",
        "65536",
    );
    refused(&format!("{GUN}\nevery = 0"), "from 1 to");
    refused(&format!("{GUN}\nforward = [0, 0, 0]"), "cannot be zero");
    refused(&format!("{GUN}\nkeep = 4000000000"), "at most 16777216");
}

#[test]
fn other_faults_are_found_before_the_terrain_is_made() {
    let terrain = "terrain.image = { file = 'missing.png', white = 1 }";
    refused(terrain, "cannot read the file");
    refused(&format!("{terrain}\n{GUN}\nkeep = 16777217"), "expected at most 16777216");
}

#[test]
fn files_that_are_named_many_times_count_each_time() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("padded");
    std::fs::write(&path, format!("#{}", " ".repeat(1_000_000))).unwrap();
    let scripts: String =
        (0..17).map(|n| format!("{{ name = 's{n}', file = '{}' }},", path.display())).collect();
    refused(&format!("scripts = [{scripts}]"), "limit of 16 MiB");

    std::fs::write(&path, " ".repeat(3 << 20)).unwrap();
    refused(&format!("catalogs = {:?}", [&path; 43]), "limit of 128 MiB");
}

#[test]
fn totals_beyond_the_limit() {
    refused(
        "commands = [{ tick = 1, spawn = 'a' }, { tick = 2, spawn = 'a' }]
        units = [{ name = 'a', count = 9000000, place.point = [0, 0, 0] }]",
        "units in all is 18000000",
    );
    let error =
        scenario(GUN).set("launchers.gun.keep", "100").unwrap().scale(1.0e6).unwrap().check();
    assert!(
        error.unwrap_err().to_string().contains("at a scale of 1000000, the count is 100000000")
    );
    for factor in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(scenario("").scale(factor), Err(Error::InvalidValue { .. })));
    }
}

#[test]
fn keys_that_would_have_no_effect() {
    refused(&format!("{GUN}\nkeep = 1\nsalvo = 2"), "fires no salvos");
    refused(&format!("{GUN}\nramp = 2"), "needs `keep`");
    refused(&format!("{GUN}\nstop = 2"), "needs `keep` or `every`");
    refused(&format!("{GUN}\nevery = 1\nstart = 2\nstop = 2"), "after `start`");
    refused(&format!("{GUN}\nmovers = []"), "no mover to launch");
    refused(
        &format!("{GROUP}\n[[units]]\nplace.point = [0, 0, 0]\nname = 'tanks'"),
        "already a group",
    );
    refused("[[units]]\nname = 'a'\nplace.points = []", "at least one point");
    refused("[[units]]\nname = 'a'\nplace.around_target = [1, 2]", "only a launcher's `from`");
    refused("commands = [{ tick = 1 }]", "exactly one of");
    refused("terrain = { hills.size = 4, grid.heights = [] }", "exactly one of");
}

#[test]
fn missing_files_and_broken_movers() {
    refused("catalogs = ['missing.xml']", "missing.xml: cannot read");
    refused("[terrain.image]\nwhite = 1\nfile = 'missing.png'", "missing.png: cannot read");
    refused(
        "[[movers]]\nname = 'Bad'\nphases = [{ driver = 'guidence' }]",
        "did you mean `guidance`?",
    );
}

#[test]
fn a_bad_override_is_named_in_place_of_a_line() {
    for (key, value, expected) in [
        ("launchers.gnu.salvo", "1", "did you mean `gun`?"),
        ("launchers.gun.salvo", "many", "found the text `many`"),
        ("launchers.gun.salov", "1", "did you mean `salvo`?"),
        ("launchers.gun.from.point.3", "1", "an index below 3"),
        ("launchers.gun.at", "{ point = [0, 0", "not valid TOML"),
        ("launchers.gun.name.first", "x", "neither a table nor a list"),
        ("movers.Dart.phases.0.speed", "-1", "speed"),
        ("seed", "", "no key `seed` to remove"),
        ("a..b", "1", "with dots between"),
    ] {
        let error = scenario(GUN).set(key, value).and_then(|s| s.check()).unwrap_err().to_string();
        assert!(error.starts_with("scene.toml: "), "{error}");
        assert!(
            error.contains(&format!("in `{key}={value}`")) && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
fn stress_refuses_what_it_cannot_run() {
    let ten = || Stress::new(10);
    for stress in
        [Stress::new(0), Stress::new(1 << 25), ten().range(f32::NAN), ten().movers(Movers::new())]
    {
        assert!(matches!(stress.scenario(), Err(Error::InvalidValue { .. })));
    }
}
