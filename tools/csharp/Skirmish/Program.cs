// A small whole game with no window. It prints what examples/skirmish.rs does.

using System;
using System.Linq;
using System.Numerics;
using Enfilade;
using static Enfilade.Native;

const int Red = 0, Blue = 1, Second = 32, Points = 81;
var corner = new Vector2(-40);

// A wall runs from south to north, with one gap.
var settings = Defaults.Settings;
settings.terrain_columns = settings.terrain_rows = 3;
(settings.terrain_origin, settings.terrain_spacing) = (corner, 40);
using var world = World.New(settings, new float[9]);
foreach (float y in new[] { -40, 3 })
    world.Paint(ENFILADE_REGION_RECTANGLE, new Vector2[] { new(-1, y), new(1, y + 37) }, ENFILADE_SURFACE_BLOCKED);

using var types = world.AddUnitTypes();
Rank("rifleman", Red, -20, -9, 10);
Rank("tank", Red, -23, -3, 4);
Rank("lancer", Red, -26, -1, 2);
Rank("swordsman", Blue, 24, 6, 3);
Rank("rifleman", Blue, 26, 4, 5);
Rank("depot", Blue, 31, 9, 1);
var raiders = Rank("gunship", Blue, 30, -34, 4);
var bunker = Rank("bunker", Red, -20, -28, 1)[0];
world.Order(raiders, "attack_move", new Vector2[] { new(-20, -22) });

// A drag of the mouse over the army.
var selection = new ulong[64];
Array.Resize(ref selection, world.UnitsWithin(new(-22, 0), 12, selection));
world.OrderSelection(selection, "march", new Vector2[] { new(10, 0) }, text: "box");

var (plan, log) = (Plan.Marching, "");
var (events, poses, fog, seen) = (new EnfiladeUnitEvent[256], new EnfiladeUnitPose[64], new byte[Points * Points], 0);
PlayUntil(22 * Second);

// In the thick of it, go back ten seconds and play them again.
using var checkpoint = world.Checkpoint();
var earlier = (plan, log);
var first = PlayUntil(32 * Second);
world.Restore(checkpoint);
(plan, log) = earlier;
if (PlayUntil(32 * Second) != first) throw new InvalidOperationException("the rollback went otherwise");

var hash = PlayUntil(60 * Second);
Console.Write(log);
for (int row = Points - 1; row >= 0; row -= 4)
    Console.WriteLine(string.Concat(Enumerable.Range(0, Points / 2 + 1).Select(x => "#. "[fog[row * Points + 2 * x]])));
Console.WriteLine($"Red sees {seen} of {world.Status().unit_count} units. The hash is {hash:x16}.");

ulong[] Rank(string name, int team, float x, float y, int count)
{
    var (unit, ids) = (types.Get(name), new ulong[count]);
    unit.team = team;
    for (int file = 0; file < count; file++)
    {
        unit.position = new Vector3(x, y + 2 * file, 0);
        ids[file] = world.Spawn(unit);
    }
    return ids;
}

// Runs one tick, and answers what happened in it.
void Play()
{
    world.Step();
    var seconds = world.Tick() / Second;
    if (events.Take(world.ReadUnitEvents(events)).Any(it => it.kind == ENFILADE_UNIT_DIED && it.unit == bunker))
        log += $"{seconds} s: the bunker is lost\n";
    // Those that have died may stay in a selection.
    if (plan == Plan.Holding || selection.Any(id => world.TryGetUnit(id, out var unit) && unit.OrderName != "")) return;
    int count = ++plan == Plan.Attacking
        ? world.OrderSelection(selection, "attack_move", new Vector2[] { new(28, 9) })
        : world.OrderSelection(selection, "hold");
    log += $"{seconds} s: {count} units are {plan}\n";
}

// Plays on to a tick, and reads for each what a renderer would be given.
ulong PlayUntil(ulong tick)
{
    while (world.Tick() < tick)
    {
        Play();
        world.ReadFog(Red, corner, Points, Points, fog);
        seen = poses.Take(world.ReadUnitPoses(1, poses)).Count(pose => world.Sees(Red, pose.id));
    }
    return world.StateHash();
}

enum Plan { Marching, Attacking, Holding }
