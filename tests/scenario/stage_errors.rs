//! Faults in the stage's tables are refused before the run, with their lines.

use crate::errors::refused;

const ROCK: &str = "[[solids]]\nname = 'rock'\nplace.point = [0, 0, 0]";
const LIFT: &str = "[[platforms]]\nname = 'lift'\npath.points = [[0, 0, 0], [0, 0, 2]]";
const IVY: &str = "[[vines]]\nname = 'ivy'\nplace.point = [0, 0, 0]";
const BUG: &str = "[[platforms]]\nname = 'bug'\npath.vines = 'ivy'";
const BELL: &str = "[[triggers]]\nname = 'bell'";
const BALL: &str = "[[units]]\nname = 'ball'\nplace.point = [0, 0, 0]";
const AT_5: &str = "[[commands]]\ntick = 5";

#[track_caller]
fn all_refused(tables: &[&str], faults: &[(&str, &str)]) {
    for (fault, expected) in faults {
        refused(&format!("{}\n{fault}", tables.join("\n")), expected);
    }
}

#[test]
fn solids_and_vines() {
    all_refused(
        &[ROCK],
        &[
            ("shape.box.size = [1, -1, 1]", "a box's size is -1"),
            ("shape.capsule = { span = [nan, 0, 0], radius = 1 }", "`span`"),
            ("shape.sphere.radius = 1\nyaw = 3", "the same at any yaw"),
            ("shape.sphere.radius = 1\nblocks = true", "it needs `[terrain]`"),
            ("shape.sphere.radius = 1\ncount = 1048577", "at most 1048576"),
        ],
    );
    all_refused(
        &[IVY],
        &[
            ("step = 0.2\noffset = 0.3", "from 0.01 to 0.2"),
            ("fan = 90\nfan_traces = 65", "1 to 64"),
            ("direction = [0, 0, 0]", "cannot be zero"),
            ("turned = true", "not upright"),
            ("count = 65537", "at most 65536"),
        ],
    );
}

#[test]
fn platforms() {
    all_refused(
        &[LIFT],
        &[
            ("speed = 0", "a platform's speed is 0"),
            ("start = 3", "from 0 to 2"),
            ("pause = 1", "for a `freezing` platform"),
            ("kind = 'freezing'\ndelay = 1", "for a `moving` platform"),
            ("rotation = 'path'\nspin = 1", "cannot go with `rotation`"),
            ("height = 1", "it needs `place`"),
            ("place.point = [0, 0, 65535]", "furthest reach"),
            ("rumbles = [{ from = 1, axis = [0, 0, 1], strength = 1 }]", "number of stretches"),
            (
                "[[markers]]\nnumber = 1\npoint = [0, 0, 0]\nplatforms = 'lfit'",
                "did you mean `lift`?",
            ),
            ("[[markers]]\nnumber = 1\npoint = [0, 0, 0]\nplatforms = 'lift'", "is not `markers`"),
            ("[[units]]\nname = 'a'\nplace.platforms = 'lift'", "with a `body` can ride"),
        ],
    );
    refused("platforms = [{ name = 'a', path = 'markers' }]", "no marker names");
    refused("platforms = [{ name = 'a', path.points = [] }]", "1 to 4096");
    all_refused(
        &[IVY, BUG],
        &[
            ("count = 2", "a path of `vines`"),
            ("[[commands]]\ntick = 1\nadd_platforms = 'bug'", "as their vines stop"),
            ("[[units]]\nname = 'a'\nbody = {}\ncount = 1\nplace.platforms = 'bug'", "have grown"),
        ],
    );
}

#[test]
fn triggers() {
    all_refused(
        &[LIFT, BALL, BELL],
        &[
            ("only_pawns = true", "a sensor that notices units"),
            ("once = true\ncool_down = 1", "cannot go with `once`"),
            ("on.every = -1", "`every`"),
            ("on.enter.polygon = [[0, 0]]", "3 to 4096"),
            ("on.sight = { at.ring.radius = 1, range = 1 }", "one of `point`"),
            ("actions = [{ fire = 'bel' }]", "did you mean `bell`?"),
            ("actions = [{ tick = 1, toggle = 'lift' }]", "done when it fires"),
            ("actions = [{ order = { group = 'ball', to = 'run' } }]", "has no controller"),
        ],
    );
}

#[test]
fn commands() {
    all_refused(
        &[LIFT, "kind = 'freezing'", BALL, BELL, AT_5],
        &[
            ("activate = 'lift'", "take `freeze` and `release`"),
            ("signal = 'x'", "only a trigger"),
            ("freeze = 'lift'\nby = 'ball'", "it needs `fire`"),
            ("remove_trigger = 'bell'\n[[commands]]\ntick = 6\nfire = 'bell'", "not on the stage"),
            ("add_platforms = 'lift'\n[[commands]]\ntick = 4\nfreeze = 'lift'", "not on the stage"),
        ],
    );
    refused("commands = [{ wake = 'a' }]", "`tick` is missing");
}

#[test]
fn agents_nodes_and_groups() {
    all_refused(
        &["[[agents]]\nname = 'man'\nclips.wave.length = 1"],
        &[
            ("clips.bow.length = 0", "`bow`: a clip's length is 0"),
            ("activities.idle = 'wav'", "`wave`"),
            ("inputs.glad = { clip = 'wave', channel = 9 }", "from 1 to 4"),
            ("[[agents]]\nname = 'man'", "already an agent"),
        ],
    );
    all_refused(
        &[BALL],
        &[
            ("agent = 'man'", "it needs a `controller`"),
            ("controller = 'ai'\nscript = 's'", "the `scripted` controller"),
            ("script = 's'", "there is no script `s`"),
            ("[[nodes]]\nname = 'n'\nplace.group = 'ball'\ncount = 2", "it is for spots"),
            ("[[nodes]]\nplace.group = 'ball'\nname = 'Intruder'", "keyword"),
        ],
    );
}
