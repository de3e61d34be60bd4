"""What a game asks of pawns, weapons and replays."""

import os
import subprocess
from pathlib import Path

import enfilade
import numpy as np
import pytest
from conftest import Program
from enfilade import Rectangle, Terrain, World


def level() -> World:
    return World(terrain=Terrain.flat(64), least_damage=2)


def test_the_skirmish_gives_the_hash_of_the_example_in_rust() -> None:
    world = World(terrain=Terrain.flat(80))
    for y in -40, 3:
        world.paint(Rectangle((-1, y), (1, y + 37)), "blocked")
    types = world.add_unit_types()

    def rank(name: str, team: int, x: float, y: float, count: int) -> np.ndarray:
        return world.spawn(
            [(x, y + 2 * file, 0) for file in range(count)], team=team, **types[name]
        )

    rank("rifleman", 0, -20, -9, 10)
    rank("tank", 0, -23, -3, 4)
    rank("lancer", 0, -26, -1, 2)
    rank("swordsman", 1, 24, 6, 3)
    rank("rifleman", 1, 26, 4, 5)
    rank("depot", 1, 31, 9, 1)
    raiders = rank("gunship", 1, 30, -34, 4)
    rank("bunker", 0, -20, -28, 1)
    world.order(raiders, "attack_move", points=(-20, -22))
    army = world.units_within((-22, 0), 12)
    world.order_selection(army, "march", points=(10, 0), text="box")
    plan = [("attack_move", (28, 9)), ("hold", ())]
    while world.tick < 60 * 32:
        world.step()
        units = world.units()
        if plan and all(units["order"][np.isin(units["id"], army)] == ""):
            name, points = plan.pop(0)
            world.order_selection(army, name, points=points)
    assert world.state_hash() in subprocess.check_output(os.environ["ENFILADE_SKIRMISH"], text=True)
    assert types.class_of("armoured") in types["tank"]["classes"]


def test_a_pawn_shows_its_order_and_takes_a_queued_one() -> None:
    world = level()
    pawn = world.spawn((0, 0, 0), controller="ai")
    world.set_speeds(pawn, walk_speed=8)
    assert world.body(pawn)["walk_speed"] == 8
    world.order(pawn, "go_to", points=(8, 0))
    assert world.order_selection([pawn, 2**40], "go_to", points=(8, 8), queued=True) == 1
    world.step(8)
    assert (world.units(pawn)["order"], *world.units(pawn)["goal"]) == ("go_to", 8, 0)
    world.step(128)
    assert world.units(pawn)["position"] == pytest.approx([8, 8, 0], abs=0.01)

    world.set_observers((500, 0, 0))
    world.wake(pawn)
    world.step(32)
    assert world.tier_counts == [0, 0, 0, 0, 1] and world.observers()["point"][0, 0] == 500


def test_a_winged_body_banks() -> None:
    world = level()
    body = enfilade.Body(drive="winged", fly_speed=6)
    world.order(
        world.spawn((0, 0, 0), body=body, controller="ai", altitude=4), "go_to", points=(-9, 9)
    )
    world.step(16)
    assert world.unit_poses()["bank"] > 1


def test_a_route_goes_round_what_blocks() -> None:
    world = level()
    world.paint(enfilade.Polygon([(-1, -32), (1, -32), (1, 10), (-1, 10)]), "blocked")
    route = world.find_route((-8, 0), (8, 0), radius=0.5)
    assert route.arrives and route.points[1, 1] > 10 and tuple(route.points[-1]) == (8, 0)
    gate = world.add_solid((0, 21, 1), size=(2, 24, 4), blocks=True)
    assert not world.find_route((-8, 0), (8, 0), radius=0.5).arrives
    world.remove_solid(gate)
    world.set_water_level(5)
    assert world.is_reachable((-8, 0), (8, 0))
    assert not world.is_reachable((-8, 0), (8, 0), body={"swim_speed": 0})


def test_a_rifle_strikes_until_the_fight_is_decided() -> None:
    world = level()
    shooter = world.spawn((0, 0, 1), team=0)
    victim = world.spawn((5, 0, 1), radius=0.5, team=1, health=4, armour=100, jammer={"range": 3})
    assert not (world.is_decided or world.are_allied(0, 1) or world.is_under_fog(0))
    assert world.nearest_unit((0, 0), teams=[1]) == victim
    assert world.nearest_unit((0, 0), 4, ignore=shooter) is None
    assert (
        len(world.units_touching((0, 0), 4.75)) == 2 and len(world.units_within((0, 0), 4.75)) == 1
    )
    assert world.defences(victim)[["armour", "jammer_range"]].tolist() == (100, 3)
    world.arm(shooter, [world.add_weapon(damage=10, ammunition={"rounds": 3})])
    world.step(128)
    assert world.damage()["amount"].tolist() == [2, 2] and world.is_decided
    assert world.strikes()[["tick", "unit"]].tolist() == [
        (t, shooter) for t in world.damage()["tick"]
    ]
    assert world.weapon_statuses(shooter)["rounds"].tolist() == [1]


def test_definitions_reach_the_world_whole() -> None:
    world = level()
    keys = {"armour_factor": 0.5, "period_jitter": 0.25, "backswing": 0.75, "range_slop": 1.5}
    keys |= {"linked": True, "self_destructs": True}
    weapon = world.describe("weapon", world.add_weapon(excludes=1, priorities=[3, (0, 2)], **keys))
    assert weapon == weapon | keys | {"excludes": 2, "priorities": [8, 5]}
    shape = enfilade.SplashShape(origin="launcher", line=[[0, 0], [6, 0]], arc=90)
    splash = enfilade.Splash([(1, 1)], excludes=1, shape=shape)
    index = world.add_munition(splash=splash, chain={"count": 1}, chain_mover="Rocket")
    munition = world.describe("munition", index)
    assert (munition["splash"]["excludes"], munition["splash"]["shape"]) == (2, shape)
    assert munition["chain_mover"] == world.mover("Rocket")
    assert world.apply({"AddMunition": munition}) == index + 1
    assert world.describe("munition", index + 2) is None


def test_a_scripted_pawn_is_animated_and_followed() -> None:
    world, other = level(), level()
    pawn = world.spawn((0, 0, 0), body={"packet_interval": 0.25}, controller="scripted")
    ghost = other.spawn((0, 9, 0), controller="remote")
    world.set_nodes("Gate", (4, 0, 0))
    world.add_script("errand", "gotoactor Gate")
    world.order(pawn, "script", text="errand")
    clips = {"aim": {"length": 1}, "wave": {"length": 9}}
    world.add_agent(
        {"name": "elf", "clips": clips, "inputs": {"armed": {"clip": "aim", "channel": 1}}}
    )
    world.set_agents(pawn, "elf")
    world.set_input(pawn, "armed", True)
    world.play(pawn, "wave", 2, 0.5)
    world.step(16)
    (animation,) = world.animations()
    assert (animation["activity"], *animation["channel_clips"]) == ("walk", 0, 1, -1, -1)
    assert animation["channel_alphas"][1] == 0.5 and world.describe("agent", pawn)["name"] == "elf"
    world.step(128)
    other.deliver(ghost, world.packets()[-1])
    other.step(128)
    assert other.units(ghost)["position"] == pytest.approx(world.units(pawn)["position"], abs=0.01)


def test_a_replay_plays_here_and_on_the_command_line(program: Program, tmp_path: Path) -> None:
    world = World.from_scenario("squads")
    world.start_recording(4)
    world.step(8)
    middle = world.state_hash()
    world.remove_units(world.groups["red-tank"])
    world.step(400)
    (tmp_path / "replay").write_bytes(world.replay())
    assert program("replay", tmp_path / "replay", "--json")["hash"] == world.state_hash()

    playback = World.from_replay(world.replay())
    playback.step(8)
    playback.step(playback.last_tick - 8)
    assert len(world.damage()) and playback.damage().tobytes() == world.damage().tobytes()
    playback.seek(8)
    assert World.load(playback.save()).state_hash() == middle
    with pytest.raises(ValueError, match="plays a replay"):
        playback.spawn((0, 0, 0))
    world.stop_recording()
    with pytest.raises(ValueError, match="record"):
        world.replay()
