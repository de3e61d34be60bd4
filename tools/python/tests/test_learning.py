"""Batches, the environments, and policies."""

import itertools
import json
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import enfilade
import gymnasium
import numpy as np
import pytest
from conftest import Program
from enfilade import envs
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test
from safetensors.numpy import save_file


def test_each_world_gives_the_hash_that_it_would_alone(program: Program) -> None:
    batch = enfilade.Batch("squads", seeds=range(64))
    batch.step(300)
    hashes = batch.state_hashes()
    assert len(batch) == len(set(hashes)) == 64
    assert hashes[63] == program("run", "squads", "--seed=63", "--ticks=300", "--json")["hash"]
    assert batch.world(5).state_hash() == hashes[5]

    batch.reset([63, 5], worlds=np.arange(64) < 2)
    assert batch.progress()[["seed", "tick"]][:3].tolist() == [(63, 0), (5, 0), (2, 300)]
    batch.step(300)
    assert batch.state_hashes()[:2] == [hashes[63], hashes[5]]


def test_its_arrays_are_those_of_each_world() -> None:
    batch = enfilade.Batch("squads", [4, 2**64 - 1])
    pawns = np.concatenate(list(batch.groups.values()))
    batch.step(500)
    rows, seen, teams = batch.units(pawns), batch.observe(pawns), batch.teams()
    for index in range(2):
        world, lives = batch.world(index), rows["id"][index] != 0
        units = world.units()
        assert 0 < lives.sum() < 16
        assert rows[index, lives].tobytes() == units.tobytes()
        assert (seen[index, lives] == world.observe(units["id"])).all()
        assert not seen[index, ~lives].any()
        red = units[units["team"] == 0]
        assert teams[index, 0]["units"] == len(red)
        assert teams[index, 0]["health"] == pytest.approx(np.nansum([red["health"], red["shield"]]))
    assert batch.observe([]).shape == (2, 0, 128)


def test_playing_is_as_the_separate_calls() -> None:
    played, called = (enfilade.Batch("squads", range(3), overrides={"ticks": 300}) for _ in "ab")
    pawns, actions = played.groups["red-riflemen"], np.arange(12).reshape(3, 4)
    seen, teams, are_over = played.play(pawns, actions, 300, seeds=[9], worlds=[1])
    called.act(pawns, actions)
    called.step(300)
    called.reset([9], worlds=[1])
    assert played.state_hashes() == called.state_hashes()
    assert (seen == called.observe(pawns)).all()
    assert (teams == called.teams()).all()
    assert are_over.tolist() == [True, False, True]


def test_wrong_shapes_and_values_are_refused_and_change_nothing() -> None:
    batch = enfilade.Batch("squads", range(3))
    pawns, before = batch.groups["red-riflemen"], batch.state_hashes()
    for call, words in [
        (lambda: batch.act(pawns, np.zeros((4, 3), int)), r"expected \(3, 4\)"),
        (lambda: batch.act(pawns, 18), "0 to 17"),
        (lambda: batch.act(pawns, -1), "actions is -1"),
        (lambda: batch.act(pawns, np.zeros((3, 4))), "must be integers"),
        (lambda: batch.observe([0]), "a unit's id is 0"),
        (lambda: batch.reset([1, 2]), r"expected \(3,\)"),
        (lambda: batch.reset(1, [3]), "index is 3"),
        (lambda: batch.reset(1, [True]), "booleans"),
        (lambda: batch.world(3), "index is 3"),
        (lambda: batch.step(-1), "ticks is -1"),
        (lambda: batch.play(pawns, 0, 1025), "ticks is 1025; expected 0 to 1024"),
        (lambda: batch.play(pawns, 0, seeds=1, worlds=[3]), "index is 3"),
        (lambda: envs.vector_env("squads", 2, ticks=0), "ticks is 0; expected 1 to 1024"),
        (lambda: enfilade.Batch("squads", 64), "range"),
        (lambda: enfilade.Batch("squads", []), "seeds is 0"),
        (lambda: enfilade.Batch("squads", itertools.count()), "65,?536"),
        (lambda: envs.vector_env("squads", 2, team=4), r"\[0, 1\]"),
        (lambda: envs.parallel_env("squads", overrides={"alliances": [[0, 1]]}), "no enemies"),
    ]:
        with pytest.raises(enfilade.EnfiladeError, match=words):
            call()
    assert batch.state_hashes() == before


def test_the_environments_pass_their_libraries_checks_with_no_warning() -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parallel_api_test(envs.parallel_env("squads"), num_cycles=300)
        parallel_seed_test(lambda: envs.parallel_env("squads"))
        check_env(envs.single_env("squads"), skip_render_check=True)


def test_a_vector_is_as_gymnasiums_own_of_single_environments() -> None:
    options = {"team": 1, "ticks": 64, "overrides": {"ticks": 900}}
    ours = envs.vector_env("squads", 3, **options)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: envs.single_env("squads", **options)] * 3)
    assert (ours.reset(seed=5)[0] == theirs.reset(seed=5)[0]).all()
    ours.action_space.seed(0)
    endings = np.zeros(2)
    for step in range(64):
        actions = ours.action_space.sample() * (step > 32)
        *found, _ = ours.step(actions)
        *expected, _ = theirs.step(actions)
        assert found[0] in ours.observation_space
        for one, other in zip(found, expected, strict=True):
            np.testing.assert_allclose(one, other, rtol=0, atol=1e-6)
        endings += np.sum(found[2:], axis=1)
    assert endings.all()


def test_an_episode_is_that_of_a_world_and_its_rewards_add_up_to_the_lead_and_the_result() -> None:
    env, total, result = envs.single_env("squads"), 0.0, 0
    env.reset(seed=1)
    full = env.batch.teams()["health"][0, :2]
    while not result:
        _, reward, terminated, truncated, info = env.step([0] * 8)
        total, result = total + reward, info["result"]
        assert terminated == bool(result)
        assert not truncated
    own, enemy = env.batch.teams()["health"][0, :2] / full
    assert total == pytest.approx(own - enemy + np.sign(own - enemy), abs=1e-4)
    world = enfilade.World.from_scenario("squads", seed=1)
    red = world.units()["id"][:8]
    while world.tick < env.batch.progress()["tick"][0]:
        world.order_selection(red, "act", amount=0)
        world.step(8)
    assert [world.state_hash()] == env.batch.state_hashes()


def test_a_world_runs_a_policy_from_a_file(tmp_path: Path) -> None:
    # It goes along +Y if it is alive.
    weights = np.zeros((18, 128), np.float32)
    weights[4, 0] = 100
    save_file({"weight": weights}, tmp_path / "north.safetensors")
    world = enfilade.World()
    pawn = world.spawn((0, 0, 0), body=enfilade.Body(walk_speed=2), controller="policy")
    world.add_policy("north", tmp_path / "north.safetensors")
    world.order(pawn, "policy", text="north")
    world = pickle.loads(pickle.dumps(world))
    world.step(32)
    assert world.units()["position"][0, :2] == pytest.approx((0, 2), abs=1e-4)
    assert world.units()["controller"][0] == "policy"


def test_the_example_trains_a_policy_that_beats_an_untrained_one(
    tmp_path: Path, program: Program
) -> None:
    example = Path(__file__).parents[1] / "examples/train.py"
    subprocess.run([sys.executable, example, tmp_path, "--rounds=20", "--worlds=64"], check=True)

    def wins(red: str) -> float:
        files = [json.dumps(str(tmp_path / f"{name}.safetensors")) for name in (red, "untrained")]
        tables = ", ".join(f"{{team = {team}, file = {file}}}" for team, file in enumerate(files))
        rows = program("sweep", "squads", "--seeds=40", f"--set=policies=[{tables}]", "--json")
        return np.mean([row["lead"] > 0 for row in rows["rows"]])

    assert wins("trained") > 0.75 > wins("untrained")
