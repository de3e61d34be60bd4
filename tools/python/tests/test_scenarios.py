"""Worlds from scenarios, against the command line."""

import csv
import pickle
from pathlib import Path

import enfilade
import numpy as np
import pytest
from conftest import Program
from enfilade import World


def storm(**settings: object) -> World:
    return World.from_scenario("missile-storm", scale=0.002, overrides={"warm_up": 16}, **settings)


def test_the_battle_has_the_command_lines_hash(program: Program) -> None:
    summary = program("run", "battle", "--seed", 3, "--scale", 0.004, "--ticks", 64, "--json")
    world = World.from_scenario("battle", seed=3, scale=0.004)
    world.step(64)
    assert world.state_hash() == summary["hash"]
    assert world.stats().launched == summary["launched"] > 0
    assert sum(map(len, world.groups.values())) == world.unit_count == summary["units"]


def test_a_file_with_overrides_has_the_command_lines_events(
    program: Program, tmp_path: Path
) -> None:
    scene, rows, save = tmp_path / "tempête.toml", tmp_path / "events.csv", tmp_path / "a.save"
    scene.write_text(program("new", "missile-storm"), "utf-8")
    texts = ["warm_up=8", "launchers.flak.movers=['Swarm']", "launchers.flak.ramp="]
    flags = [f"--set={text}" for text in texts]
    flags += ["--scale=0.002", "--ticks=48", f"--events={rows}", f"--save={save}"]
    summary = program("run", scene, *flags, "--json")

    overrides = {
        "warm_up": np.int16(8),
        "launchers.flak.movers": ["Swarm"],
        "launchers.flak.ramp": None,
    }
    world = World.from_scenario(scene, scale=0.002, overrides=overrides, simd="scalar", threads=1)
    world.step(48)
    assert (world.simd, world.threads, world.tick, world.last_tick) == ("scalar", 1, 48, 320)
    assert world.state_hash() == summary["hash"] == World.load(save.read_bytes()).state_hash()
    written = csv.DictReader(rows.read_text().splitlines())
    arrivals = [int(row["tick"]) for row in written if row["event"] == "arrived"]
    events = world.events()
    assert events["tick"][events["kind"] == "arrived"].tolist() == arrivals != []


def test_many_ticks_have_the_events_of_each() -> None:
    mask = ["launches", "phases", "endings"]
    at_once, singly = storm(event_mask=mask), storm(event_mask=mask)
    at_once.step(24)
    parts = []
    for _ in range(24):
        singly.step()
        parts.append(singly.events())
    assert at_once.events().tobytes() == np.concatenate(parts).tobytes()
    assert np.sum(at_once.events()["kind"] == "launched") == at_once.stats().launched > 0
    at_once.step(0)
    assert at_once.events().size == 0


def test_checkpoints_saves_and_pickles_go_on_alike() -> None:
    world = storm(threads=1, timing=True)
    world.set_event_mask(["launches"])
    checkpoint = world.checkpoint()
    loaded, pickled = World.load(bytearray(world.save())), pickle.loads(pickle.dumps(world))
    start = world.state_hash()
    for each in world, loaded, pickled:
        each.step(8)
    end = world.state_hash()
    assert start != end == loaded.state_hash() == pickled.state_hash()
    assert set(pickled.events()["kind"]) == {"launched"}
    assert pickled.threads == 1 and pickled.stats().stage_seconds["commands"] > 0
    assert pickle.loads(pickle.dumps(world.stats())) == world.stats()

    world.restore(checkpoint)
    world.reset_stats()
    assert (world.state_hash(), world.events().size) == (start, 0)
    world.step(8)
    assert (world.state_hash(), world.stats().ticks) == (end, 8)
    with pytest.raises(enfilade.InvalidValueError, match="another kind of world"):
        World().restore(checkpoint)


def test_a_world_without_a_scenario_is_loaded_as_one() -> None:
    world = World(seed=5, tick_rate=20)
    checkpoint = world.checkpoint()
    world.step(3)
    copy = pickle.loads(pickle.dumps(world))
    assert (copy.tick, copy.last_tick, copy.seed, copy.tick_rate) == (3, None, 5, 20)
    copy.restore(checkpoint)
    assert repr(copy) == "<World at tick 0 with 0 units and 0 missiles>"


def test_a_world_says_whether_its_hash_was_verified() -> None:
    earlier = World.load(
        (Path(__file__).parents[3] / "fixtures/saves/version-1/patrol.save").read_bytes()
    )
    again = World.load(earlier.save())
    assert [world.hash_was_verified for world in (earlier, again, World())] == [False, True, None]
