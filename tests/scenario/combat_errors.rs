//! Faults in munitions, weapons, waves and the commands of combat are refused with their lines.

use crate::errors::refused;

const SHELL: &str = "[[munitions]]\nname = 'shell'";
const GUN: &str = "[[weapons]]\nname = 'gun'\nmovers = ['Dart']";
const BALL: &str = "[[units]]\nname = 'ball'\nplace.point = [0, 0, 0]";
const PIT: &str = "[[launchers]]\nname = 'pit'\nfrom.point = [0, 0, 0]";
const AT_5: &str = "[[commands]]\ntick = 5";

fn each_refused(before: &str, faults: &[(&str, &str)]) {
    faults.iter().for_each(|(line, expected)| refused(&format!("{before}\n{line}"), expected));
}

#[test]
fn munitions() {
    each_refused(
        SHELL,
        &[
            ("radius = 300", "from 0 to 256"),
            ("hits_units = 'enemys'", "did you mean `enemies`?"),
            ("pierce = 2", "it needs `hits_units`"),
            ("hits_units = 'all'\npierce = 1001", "to 1000"),
            ("when_lost.retarget = -1", "the range to retarget within"),
            ("return_mover = 'Dirt'", "did you mean `Dart`?"),
            ("splash.rings = []", "1 to 16"),
            ("splash.rings = [[2, 1], [1, 1]]", "more than that of the ring before"),
            ("splash.rings = [[2, 1]]\nsplash.push = nan", "push is NaN"),
            (SHELL, "there is already a munition"),
        ],
    );
}

#[test]
fn weapons() {
    refused("[[weapons]]\nname = 'gun'\nmovers = []", "1 to 256");
    refused("[[weapons]]\nname = 'gun'\nmovers = ['Dart',\n'Dirt']", "did you mean `Dart`?");
    each_refused(
        &format!("{SHELL}\n{GUN}"),
        &[
            ("munition = 'shel'", "did you mean `shell`?"),
            ("range = -1", "range is -1"),
            ("period = 4000", "period is 4000"),
            ("period_variance = -1", "variance is -1"),
            ("salvo = 0", "1 to 256"),
            ("salvo_gap = 1", "it needs `salvo`"),
            ("damage = inf", "damage is inf"),
            ("beyond = [{ distance = 0, movers = ['Dart'] }]", "more than that of the list before"),
        ],
    );
}

#[test]
fn groups() {
    each_refused(
        &format!("{GUN}\n{BALL}"),
        &[
            ("team = 24", "0 to 23"),
            ("health = 0", "above 0"),
            ("weapon = 'gnu'", "`gun`"),
            ("reinforce.every = 0", "from 1 to"),
            ("reinforce = { every = 1, from.group = 'ball' }", "can be a `group`"),
            ("[[units]]\nname = 'a'\nmirror.group = 'ball'\nreinforce.every = 1", "no `count`"),
            ("[[nodes]]\nname = 'a'\nplace.missiles = 'pit'", "only a launcher's places"),
            ("[[units]]\nname = 'a'\nplace.offset = [0, 0, 0]", "only a launcher's `at`"),
        ],
    );
}

#[test]
fn launchers() {
    refused(&format!("{PIT}\nat.missiles = 'pot'"), "`pit`");
    refused(&format!("{PIT}\nat.offset = [nan, 0, 0]"), "`offset`");
    let around = "[[launchers]]\nname = 'a'\nfrom.around_target = [1, 2]\nat.offset = [1, 0, 0]";
    refused(around, "cannot go with `around_target`");
    each_refused(
        &format!("{PIT}\nat.point = [1, 0, 0]"),
        &[
            ("munition = 'mine'", "there is no munition `mine`"),
            ("damage = -1", "`damage`"),
            ("team = 99", "0 to 23"),
            ("carries = true", "it needs a `group` as `from`"),
        ],
    );
}

#[test]
fn commands() {
    each_refused(
        &format!("{GUN}\n{BALL}\n{PIT}\nat.group = 'ball'\n{AT_5}"),
        &[
            ("set_team = { group = 'ball', to = 24 }", "0 to 23"),
            ("set_health = { group = 'ball', to = -1 }", "above 0"),
            ("set_weapon = { group = 'ball', to = 'gunn' }", "did you mean `gun`?"),
            ("attack.group = 'ball'", "`ball` has no weapon at that tick"),
            ("remove_missiles = 'pitt'", "did you mean `pit`?"),
            ("retarget = { launcher = 'pit', at.group = 'ball', at_height = 1 }", "own height"),
            (&format!("remove = 'ball'\n{AT_5}\nset_team.group = 'ball'"), "has no units"),
        ],
    );
}

#[test]
fn long_fields() {
    refused("scale_along = 'z'", "`x`");
    refused("scale_along = 'x'\nterrain.grid.heights = [[0, 0], [0, 0]]", "`scale_along`");
    refused("[terrain.hills]\nsize = 9\ndepth = 40000", "to 32768");
    refused("[terrain.hills]\nsize = 9\nbasins = [{ size = [1, 1], shore = 0 }]", "`shore`");
    let path = "[[platforms]]\nname = 'a'\npath.points = [[0, 0, 0], [0, 9, 0]]";
    refused(&format!("scale_along = 'x'\n{path}\nstart = 2"), "needs a `place`");
}

#[test]
fn the_parts_of_weapons_and_munitions() {
    each_refused(
        GUN,
        &[
            ("turret = { rate = -1 }", "a turret's rate is -1"),
            ("targets = ['grund']", "did you mean `ground`?"),
            ("range = 3\nmin_range = 5", "from 0 to 3"),
            ("beam = 1", "expected 0 for a weapon with movers"),
            ("ammunition = { rounds = 0 }", "the number of rounds is 0"),
        ],
    );
    each_refused(
        SHELL,
        &[("cluster = { count = 3, mover = 'Dart', munition = 'shell' }", "for ever")],
    );
}

#[test]
fn types_defences_and_sight() {
    each_refused(
        BALL,
        &[
            ("type = 'tnak'", "did you mean `tank`?"),
            ("stance = 'hold'", "`hold_fire`"),
            ("shield = { point = 3 }", "did you mean `points`?"),
            ("weapons = ['gun']", "there is no weapon `gun`"),
            ("sight = -1", "from 0 to 256"),
        ],
    );
    refused("[[unit_types]]\nname = 'ant'\ntype = 'ant'", "there is no unit type `ant`");
    refused("alliances = [[0, 99]]", "expected 0 to 23");
}
