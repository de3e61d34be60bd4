//! Faults in ground, bodies, orders and tiers are refused before the run, with their lines.

use crate::errors::refused;

const FLAT: &str = "[terrain]\nflat.size = 20";
const BALL: &str = "[[units]]\nname = 'ball'\nplace.point = [0, 0, 0]";
const PAWN: &str = "[[units]]\nname = 'pawn'\nplace.point = [0, 0, 0]\ncontroller = 'ai'";
const AT_5: &str = "[[commands]]\ntick = 5";

#[test]
fn terrain_and_rules() {
    refused("terrain.water_level = 1", "exactly one of `flat`");
    refused("terrain.flat.size = 0", "from 1 to 131072");
    refused(&format!("{FLAT}\nwater_level = nan"), "the water level is NaN");
    refused(&format!("{FLAT}\nmask = 'missing.png'"), "missing.png: cannot read");
    refused(&format!("{FLAT}\nsurfaces = [{{ ise.disc.radius = 1 }}]"), "did you mean `ice`?");
    refused(&format!("{FLAT}\n[[terrain.surfaces]]\nice.polygon = [[0, 0]]"), "3 to 4096");
    refused(&format!("{FLAT}\n[[terrain.surfaces]]\nice.disc.radius = -1"), "`radius`");
    refused(
        &format!("{FLAT}\n[[terrain.surfaces]]\nice.disc = {{ centre = [30, 0], radius = 1 }}"),
        "off the terrain",
    );
    refused("gravity = 0", "from 0.001 to 1000");
    refused("ice.classic = {}", "it needs `[terrain]`");
    refused(&format!("{FLAT}\n[ice.physical]\ndrag = 1\nfriction = -1"), "friction is -1");
    refused(&format!("{FLAT}\n[ice.classic]\ndecelerations = [1, -1, 0]"), "deceleration is -1");
    refused(&format!("{AT_5}\npaint.ice.disc.radius = 1"), "it needs `[terrain]`");
    refused(&format!("{AT_5}\nset_water_level = 1"), "it needs `[terrain]`");
    refused(&format!("{FLAT}\n{AT_5}\nset_water_level = 'dry'"), "a number or `none`");
}

#[test]
fn tiers_and_observers() {
    let first = "[[lod.tiers]]\ndistance = 0";
    refused("lod.tiers = []", "1 to 8");
    refused("lod.hysteresis = 2", "from 0 to 1");
    refused("lod = { tiers = [{ distance = 0 }], hysteresis = 0 }", "two tiers or more");
    refused(&format!("{first}\n{first}"), "more than the 0 of the tier before");
    refused(&format!("{first}\nperiod = 0"), "1 to 4096 ticks");
    refused(&format!("{first}\ncap = 5"), "no further tier");
    refused(&format!("{BALL}\n[[observers]]\ngroup = 'bal'"), "did you mean `ball`?");
    refused(
        &format!("{BALL}\ncount = 257\n{AT_5}\nset_observers = [{{ group = 'ball' }}]"),
        "observers is 257; expected at most 256",
    );
}

#[test]
fn groups() {
    refused("[[units]]\nname = 'a'\nplace.point = [0, 0, 0]\nfacing = 'any'", "or `random`");
    refused("units = [{ name = 'a' }]", "`place` is missing");
    refused(&format!("{BALL}\n[units.body]\nrun_speed = 1\nmass = 0"), "mass is 0");
    refused(&format!("{BALL}\ncontroller = 'playr'"), "did you mean `player`?");
    refused(&format!("{BALL}\norders = ['run']"), "they need a `controller`");
    refused(&format!("{BALL}\ndrift_every = 4"), "it needs `drift`");
    refused(&format!("{BALL}\ndrift = 1\ndrift_every = 4\nturn_back_every = 4"), "cannot go with");
}

#[test]
fn mirrors() {
    let ghost = "[[units]]\nname = 'ghost'\nmirror.group = 'pawn'";
    let sender = format!("{PAWN}\nbody.packet_interval = 1");
    refused(&format!("{PAWN}\n{ghost}"), "sends no packets");
    refused("[[units]]\nname = 'a'\nmirror.group = 'a'", "written after its group");
    refused(&format!("{sender}\n{ghost}\ncount = 2"), "from the group that it follows");
    refused(&format!("{sender}\n{ghost}\ncontroller = 'ai'"), "follows packets");
    refused(&format!("{sender}\n{ghost}\nmirror.delay = 1025"), "from 0 to 1024");
    refused(&format!("{sender}\n{AT_5}\nspawn = 'pawn'\n{ghost}"), "`pawn` has no units");
}

#[test]
fn first_orders() {
    let order = |order, expected| refused(&format!("{PAWN}\norders = ['run',\n{order}]"), expected);
    order("'jmup'", "did you mean `jump`?");
    order("'flock'", "found a name alone");
    order("{ turn = 90 }", "the `ai` controller refused the order `turn`");
    order("{ fly = 3 }", "a body with a `fly_speed`");
    order("{ custom.name = 'chase' }", "it needs a unit");
    order("{ patrol.through.points = [] }", "at least one point");
    order("{ patrol = { through.point = [0, 0], pause = -1 } }", "`pause`");
    order("{ patrol = { through.point = [0, 0], gap = 1 } }", "unknown key `gap`");
    order("{ go_to.to.nearby = { radius = 1, count = 0 } }", "from 1 to 4096");
    order("{ pattern = { moves = [[1, 0]], stretch = nan } }", "`stretch`");
    order("{ move = [inf, 0] }", "an order's point");
    order("{ chase.group = 'prawn' }", "did you mean `pawn`?");
    order("{ flock = { home.point = [0, 0], leaders = 'pawn' } }", "one point or");
    refused(
        &format!(
            "{PAWN}\ncount = 40000\norders = [{{ go_to.to.nearby = {{ radius = 1, count = 4096 }} }}]"
        ),
        "points drawn",
    );
}

#[test]
fn commands_are_judged_by_what_the_group_has_at_their_tick() {
    let run = "order = { group = 'pawn', to = 'run' }";
    let before = |action| format!("{PAWN}\n[[commands]]\ntick = 4\n{action}\n{AT_5}\n{run}");
    refused(&before("remove = 'pawn'"), "`pawn` has no units at that tick");
    refused(&before("set_controller.group = 'pawn'"), "`pawn` has no controller at that tick");
    refused(&before("set_controller = { group = 'pawn', to = 'remote' }"), "`remote` controller");
    refused(&format!("{BALL}\n{AT_5}\nwake = 'ball'"), "has no controller");
    refused(&format!("{BALL}\n{AT_5}\nset_controller.group = 'ball'"), "with a `body`");
    refused(&format!("{PAWN}\n{AT_5}\nset_controller = {{ group = 'pawn', to = 'aj' }}"), "`ai`?");
    refused(
        &format!("{BALL}\n{AT_5}\nspawn = 'ball'\n{PAWN}\norders = [{{ chase.group = 'ball' }}]"),
        "`ball` has no units",
    );
}
