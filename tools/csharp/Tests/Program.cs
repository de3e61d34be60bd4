// Tests what the wrapper adds to C. The argument is the command line's hash of
// `battle --scale 0.004 --seed 3 --ticks 16 --set weapons.rifle.damage=9`.

using System;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Enfilade;
using static Enfilade.Native;

Action[] tests =
{
    AScenarioItsSaveAndItsReplayGiveTheHashOfTheCommandLine, WrongCallsThrow, ThreadsTakeTurns,
    AFrameAllocatesNothing, StructsCrossToTheirLastFields, SceneryAndRoutesCross,
    UnitsAreChangedAndFound, PawnsAreScriptedAndFollowed, SceneryIsReadAndRemoved, YawsAgreeWithDirections,
};
foreach (var test in tests) test();
Console.WriteLine($"{tests.Length} passed, 0 failed");

static void That(bool holds, [CallerLineNumber] int line = 0)
{
    if (!holds) throw new Exception($"line {line} failed");
}

static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
{
    try { call(); }
    catch (T error) { return error; }
    throw new Exception($"line {line} threw nothing");
}

static string Json(string text) => text.Replace('\'', '"');

static World Level()
{
    var settings = Defaults.Settings;
    settings.terrain_columns = settings.terrain_rows = 2;
    (settings.terrain_origin, settings.terrain_spacing, settings.event_mask) = (new(-32), 64, 255);
    return World.New(settings, new float[4]);
}

void AScenarioItsSaveAndItsReplayGiveTheHashOfTheCommandLine()
{
    var settings = Defaults.Settings;
    (settings.seed, settings.scale) = (3, 0.004);
    using var world = World.FromScenario(settings, "battle", "weapons.rifle.damage=9", "ticks=99");
    using var checkpoint = world.Checkpoint();
    world.StartRecording();
    while (world.Tick() < 16) world.Step();
    world.CheckpointInto(checkpoint);
    world.Step();
    world.Restore(checkpoint);
    using var loaded = World.Load(settings, world.Save());
    using var playback = World.FromReplay(settings, world.Replay());
    playback.Seek(16);
    That(new[] { world, loaded, playback }.All(it => $"{it.StateHash():x16}" == args[0]));
    That(world.Status().last_tick == 99 && world.HashWasVerified() == null && loaded.HashWasVerified() == true);
}

void WrongCallsThrow()
{
    var world = Level();
    var ids = new[] { world.Spawn(Defaults.Unit) };
    var hash = world.StateHash();
    Throws<ArgumentException>(() => world.MoveUnits(ids, new Vector3[2]));
    Throws<ArgumentException>(() => world.Spawn(new[] { Defaults.Unit, Defaults.Unit }, ids));
    Throws<ArgumentException>(() => world.ReadFog(0, default, 4, 4, new byte[15]));
    Throws<ArgumentException>(() => world.Trace(new[] { Defaults.Trace }, default));
    Throws<ArgumentException>(() => world.Mover("Rocket\0"));
    Throws<ArgumentException>(() => World.New(Defaults.Settings, new float[4]));
    Throws<IndexOutOfRangeException>(() => Defaults.Unit.weapons(8));
    That(Throws<EnfiladeException>(() => world.Mover(null!)).Status == ENFILADE_ERROR_NULL);
    That(Throws<EnfiladeException>(() => world.Mover("Röcket")).Message.Contains("`Röcket`; did you mean `Rocket`"));
    That(world.StateHash() == hash);
    world.RemoveUnits(ids);
    That(Throws<EnfiladeException>(() => world.RemoveUnits(ids)).Status == ENFILADE_ERROR_NO_SUCH_ENTITY);
    That(!world.TryGetUnit(ids[0], out _));
    var checkpoint = world.Checkpoint();
    checkpoint.Dispose();
    Throws<ObjectDisposedException>(() => world.Restore(checkpoint));
    world.Dispose();
    world.Dispose();
    Throws<ObjectDisposedException>(world.Step);
}

void ThreadsTakeTurns()
{
    using var world = Level();
    Parallel.For(0, 2000, _ => { world.Spawn(Defaults.Unit); world.Step(); });
    That(world.Tick() == 2000 && world.ReadUnits(default) == 2000);
}

void AFrameAllocatesNothing()
{
    using var world = World.FromScenario(Defaults.Settings, "squads");
    var poses = new EnfiladeUnitPose[64];
    long Frame()
    {
        world.Step();
        That(world.ReadUnitPoses(1, poses) > 0);
        return GC.GetAllocatedBytesForCurrentThread();
    }
    That(Frame() == Frame());
}

void StructsCrossToTheirLastFields()
{
    using var world = Level();
    var weapon = Defaults.Weapon;
    (weapon.beyond_count, weapon.damage) = (1, 5);
    weapon.set_beyond_distances(0, 7);
    weapon.set_beyond_mover_counts(0, 1);
    var munition = Defaults.Munition;
    (munition.splash_ring_count, munition.chain_count, munition.chain_mover) = (1, 1, 2);
    munition.set_splash_rings(1, 0.5f);
    var unit = Defaults.Unit;
    (unit.controller, unit.drive, unit.team) = (world.Controller("ai"), ENFILADE_DRIVE_WHEELED, 0);
    unit.set_weapons(0, world.AddWeapon(weapon, new[] { 0, 1 }));
    var id = world.Spawn(unit);
    That(world.Describe("weapon", 0).Contains("{\"distance\":7.0,\"movers\":[1]}"));
    var described = world.Describe("munition", (ulong)world.AddMunition(munition));
    That(described.Contains("\"share\":0.5") && described.Contains("\"chain_mover\":2"));
    That(world.Body(id).drive == ENFILADE_DRIVE_WHEELED && world.WeaponStatus(id, 0).rounds == ENFILADE_NONE);

    var launch = Defaults.Launch;
    (launch.mover, launch.from, launch.target) = (world.Mover("Rocket"), new(0, 0, 3), EnfiladeTarget.Point(new(30, 0, 3)));
    var missile = world.Launch(launch);
    world.Step();
    var poses = new EnfiladeMissilePose[2];
    That(world.ReadMissilePoses(1, poses) == 1 && world.MoverName(poses[0].mover) == "Rocket");
    That(world.MissileStatus(missile).position == poses[0].position && world.MissileStatus(missile).seconds == 1f / 32);
}

void SceneryAndRoutesCross()
{
    using var world = Level();
    var wall = Defaults.Solid;
    (wall.size, wall.blocks) = (new(2, 20, 4), 1);
    world.AddSolids(new[] { wall });
    var route = new Vector2[8];
    int count = world.FindRoute(new(-8, 0), new(8, 0), 0.5f, route, out bool arrives);
    That(arrives && Math.Abs(route[1].Y) > 10 && route[count - 1] == new Vector2(8, 0));

    var lift = world.AddPlatform(Defaults.Platform, new Vector3[] { new(9, 9, 1), new(9, 9, 2) });
    var actions = $"[{{\"Apply\": {{\"Toggle\": {lift}}}}}]";
    world.Fire(world.AddTrigger(Defaults.Trigger, "lever", actions: actions));
    world.Step();
    var events = new EnfiladeSceneryEvent[4];
    That(events.Take(world.ReadSceneryEvents(events)).Any(it => it.kind == ENFILADE_SCENERY_TRIGGER_FIRED));
    That(world.PlatformStatus(lift).active == 1);
}

void UnitsAreChangedAndFound()
{
    using var world = Level();
    var (unit, both, found) = (Defaults.Unit, new ulong[2], new ulong[2]);
    (unit.radius, unit.armour) = (1, 2);
    world.Spawn(new[] { unit, unit }, both);
    var (shooter, victim) = (both[..1], both[1..]);
    world.MoveUnits(both, new Vector3[] { new(0, 0, 1), new(0, 5, 1) });
    world.SetHealths(victim, new[] { 50f });
    world.SetTeams(shooter, 0);
    world.SetTeams(victim, 1);
    world.SetAlliances(new[] { 0b101u });
    That(world.AreAllied(0, 2) && !world.IsDecided() && !world.IsUnderFog(0) && world.Defences(both[1]).armour == 2);
    var rifle = Defaults.Weapon;
    rifle.damage = 10;
    world.Arm(shooter, new[] { world.AddWeapon(rifle) });
    world.SetStance(shooter, ENFILADE_STANCE_HOLD_FIRE);
    world.Attack(shooter, both[1]);
    var (damage, strikes) = (new EnfiladeDamage[1], new EnfiladeStrike[1]);
    while (world.ReadDamage(damage) == 0 && world.Tick() < 64) world.Step();
    That(damage[0].amount == 8 && world.ReadStrikes(strikes) == 1 && strikes[0].unit == both[0]);
    That(world.UnitsTouching(new(0, 7), 1.5f, found) == 1 && found[0] == world.NearestUnit(default, 9, teams: 2));
    world.SetWeapons(shooter, ENFILADE_NONE);
    world.SetVelocities(shooter, new Vector3[] { new(0, 0, 2) });
    That(world.TryGetUnit(both[0], out var status) && status.weapon == ENFILADE_NONE && status.velocity.Z == 2);

    var (launch, missiles, events) = (Defaults.Launch, new ulong[1], new EnfiladeEvent[2]);
    (launch.from, launch.target) = (new(20, 0, 9), EnfiladeTarget.Unit(both[0]));
    world.Launch(new[] { launch }, missiles);
    world.Retarget(missiles, new[] { EnfiladeTarget.Unit(both[1]) });
    world.Step();
    That(world.ReadMissiles(default) == 1 && world.MissileStatus(missiles[0]).target.id == both[1]);
    world.ResetCounters();
    world.RemoveMissiles(missiles);
    world.Step();
    That(world.ReadEvents(events) == 1 && OutcomeName(events[0].outcome) == "removed" && world.Counter("ticks") == 1);
}

void PawnsAreScriptedAndFollowed()
{
    using var world = Level();
    var (unit, ids, speeds) = (Defaults.Unit, new ulong[2], Defaults.Speeds);
    (unit.has_body, unit.packet_interval, speeds.walk_speed) = (1, 0.25f, 1);
    world.Spawn(new[] { unit, unit }, ids);
    var (leader, ghost) = (ids[..1], ids[1..]);
    world.SetControllers(leader, world.Controller("scripted"));
    world.SetControllers(ghost, world.Controller("remote"));
    world.SetSpeeds(ids[0], speeds);
    world.SetObservers(new[] { EnfiladeTarget.Unit(ids[0]) });
    world.SetNodes("Gate", new[] { EnfiladeTarget.Point(new(0, 4, 0)) });
    world.AddScript("errand", "gotoactor Gate");
    world.Order(leader, "script", text: "errand");
    world.AddAgent(Json(@"{'name': 'elf', 'clips': {'aim': {'length': 9}},
        'inputs': {'armed': {'clip': 'aim', 'channel': 1}}}"));
    world.SetAgents(leader, "elf");
    world.SetInput(ids[0], "armed", true);
    world.Play(ids[0], "aim", 3, 0.5f);
    world.Wake(ids[0]);
    var (packets, animations) = (new EnfiladePacket[2], new EnfiladeAnimation[1]);
    while (world.Tick() < 64)
    {
        world.Step();
        if (world.ReadPackets(packets) > 0 && packets[0].unit == ids[0]) world.Deliver(ghost, packets.AsSpan(0, 1));
    }
    That(world.TryGetUnit(ids[1], out var status) && Math.Abs(status.position.Y - 2) < 0.5);
    That(world.ControllerName(status.controller) == "remote" && world.ReadObservers(default) == 1);
    That(world.ReadAnimations(animations) == 1);
    That(animations[0].channel_clips(0) == 0 && animations[0].channel_alphas(2) == 0.5);
}

void SceneryIsReadAndRemoved()
{
    using var world = Level();
    var (heights, surfaces, points) = (new[] { 9f }, new uint[1], new Vector3[4]);
    world.Paint(ENFILADE_REGION_DISC, new Vector2[] { new(9, 0) }, ENFILADE_SURFACE_BLOCKED, radius: 3);
    world.GroundAt(new Vector2[] { new(9, 2) }, heights, surfaces);
    That(heights[0] == 0 && surfaces[0] == ENFILADE_SURFACE_BLOCKED && world.IsReachable(default, new(0, 9), 0.5f));
    world.SetWaterLevel(-1);
    var rock = world.Apply(Json(@"{'AddSolid': {'form': {'Sphere': {'centre': [-9, 0, 0], 'radius': 2}},
        'surface': 'ice', 'tag': 0}}"));
    That(world.Solid(rock).radius == 2 && world.ReadSolids(default) == 1 && world.Status().water_level == -1);

    var (shoot, sensor, deferred) = (Defaults.Vine, Defaults.Trigger, new EnfiladeDeferredAction[1]);
    (shoot.start, shoot.direction, sensor.sensor) = (new(0, 0, 5), -Vector3.UnitZ, ENFILADE_SENSOR_ENTER);
    var (vine, lift) = (world.AddVine(shoot), world.AddPlatform(Defaults.Platform, new Vector3[] { new(0, 9, 1) }));
    var plate = world.AddTrigger(sensor, "plate", new Vector2[] { new(-1), new(1) });
    world.SetActions(plate, "[{\"Defer\": 7}]");
    world.Spawn(Defaults.Unit);
    world.SetFrozen(lift, true);
    world.SetActive(lift, true);
    world.Step();
    That(world.ReadDeferredActions(deferred) == 1 && deferred[0].key == 7 && world.IsOccupied(world.Trigger("plate")));
    That(world.ReadVinePoints(vine, points) == 1 && points[0].Z > 0 && world.PlatformStatus(lift).frozen == 1);
    world.Toggle(lift);
    That(world.PlatformStatus(lift).active == 0);
    world.RemoveSolid(rock);
    world.RemoveVine(vine);
    world.RemovePlatform(lift);
    world.RemoveTrigger(plate);
    That(world.ReadSolids(default) + world.ReadVines(default) + world.ReadPlatformPoses(1, default) == 0);
    That(world.Describe("trigger", plate) == "null");
}

// In each engine, a positive turn about +Y takes +Z toward +X, and one about +Z takes +X toward +Y.
void YawsAgreeWithDirections()
{
    static Vector3 Turn(Vector3 nose, Vector3 axis, float degrees) =>
        Vector3.Transform(nose, Quaternion.CreateFromAxisAngle(axis, degrees * MathF.PI / 180));
    static bool Near(Vector3 one, Vector3 other) => Vector3.Distance(one, other) < 1e-5;
    var (x, y, z, point) = (Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ, new Vector3(1, 2, 3));
    var way = Turn(x, z, 30);
    That(Near(Turn(z, y, Axes.YawToUnity(30)), Axes.ToUnity(way)) && Axes.ToUnity(z) == y);
    That(Near(Turn(-z, y, Axes.YawToGodot(30)), Axes.ToGodot(way)) && Axes.ToGodot(z) == y);
    That(Near(Turn(x, z, Axes.YawToUnreal(30)), Axes.ToUnreal(way)) && Axes.ToUnreal(z) == z);
    That(Axes.FromUnity(Axes.ToUnity(point)) == point && Axes.FromGodot(Axes.ToGodot(point)) == point);
    That(Axes.FromUnreal(Axes.ToUnreal(point)) == point);
}
