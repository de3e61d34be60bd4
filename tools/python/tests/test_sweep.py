"""Sweeps, here and on a cluster of two processes on loopback."""

import os
import shutil
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import enfilade
import numpy as np
import pytest
from conftest import Program
from distributed import Client, LocalCluster, WorkerPlugin

SCENARIO = Path(__file__).parents[1] / "examples/hit_rate.toml"
VARY = {"movers.Seeker.phases.0.turn_rate": [5, 180], "units.targets.drift": [2, 7.5, 15]}
GRID = {"vary": VARY, "seeds": 4, "seed": 9, "scale": 0.05}


def test_a_row_is_a_run_of_the_command_line(program: Program) -> None:
    table = enfilade.sweep(SCENARIO, **GRID, threads=3)
    assert table.tobytes() == enfilade.sweep(SCENARIO, **GRID, threads=1).tobytes()
    assert table[list(VARY)][::4].tolist() == [(a, b) for a in (5, 180) for b in (2, 7.5, 15)]
    assert len(set(table["run_seed"])) == 24

    row = table[17]
    values = {key: row[key] for key in VARY}
    flags = [f"--set={key}={value}" for key, value in values.items()]
    summary = program("run", SCENARIO, *flags, "--scale=0.05", "--seed", row["run_seed"], "--json")
    for name in "hash", "launched", "arrived", "expired":
        assert row[name] == summary[name]

    world = enfilade.World.from_scenario(
        SCENARIO, seed=row["run_seed"], scale=0.05, overrides=values
    )
    world.step(world.last_tick)
    seconds = world.events()["seconds"][world.events()["kind"] == "arrived"]
    ranked = np.percentile(seconds, [50, 99, 100], method="inverted_cdf")
    found = [row[f"flight_{name}"] for name in ("mean", "p50", "p99", "max")]
    assert found == pytest.approx([seconds.mean(), *ranked])


def test_the_table_is_that_of_the_command_line(program: Program) -> None:
    flags = [f"--vary={key}={','.join(map(str, values))}" for key, values in VARY.items()]
    rows = program("sweep", SCENARIO, *flags, "--seeds=2", "--scale=0.05", "--json")["rows"]
    table = enfilade.sweep(SCENARIO, VARY, seeds=2, scale=0.05)
    assert list(table.dtype.names) == list(rows[0])
    for name in set(rows[0]) - set(VARY):
        expected = [np.nan if row[name] is None else row[name] for row in rows]
        np.testing.assert_equal(table[name].tolist(), expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"vary": {"ticks": []}}, "a list of values"),
        ({"vary": {"ticks": "12"}}, "a list of values"),
        ({"vary": {"tiks": [1]}}, "tiks"),
        ({"vary": {"ticks": [1, "soon"]}}, "soon"),
        ({"seeds": 0}, "runs is 0"),
        ({"threads": 0}, "threads is 0"),
    ],
)
def test_refusal(arguments: dict[str, object], message: str) -> None:
    with pytest.raises(enfilade.EnfiladeError, match=message):
        enfilade.sweep(SCENARIO, scale=0.01, **arguments)


@pytest.fixture
def client(tmp_path: Path) -> Iterator[Client]:
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
        local_directory=str(tmp_path),
    )
    with cluster, Client(cluster) as client:
        yield client


def wait_for(condition: Callable[[], object]) -> object:
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


def test_a_cluster_that_loses_a_worker_and_the_file_gives_the_local_table(
    client: Client, tmp_path: Path
) -> None:
    scheduler = client.cluster.scheduler
    processes = client.run(os.getpid)
    assert all(address.startswith("tcp://127.0.0.1:") for address in processes)
    scenario = Path(shutil.copy(SCENARIO, tmp_path))

    def worker_in_mid_run() -> str | None:
        workers = list(scheduler.workers.values())
        return next((it.address for it in workers if it.has_what and it.processing), None)

    with ThreadPoolExecutor(1) as pool:
        table = pool.submit(enfilade.sweep, scenario, **GRID, client=client)
        victim = wait_for(worker_in_mid_run)
        scenario.unlink()
        os.kill(processes[victim], signal.SIGKILL)
        assert not table.done()
        assert table.result(120).tobytes() == enfilade.sweep(SCENARIO, **GRID).tobytes()
    assert victim not in scheduler.workers


def test_a_run_that_kills_its_workers_is_named_and_the_others_are_kept(client: Client) -> None:
    class Trap(WorkerPlugin):
        def setup(self, worker: object) -> None:
            native = enfilade._native
            run_sweep = native.run_sweep
            native.run_sweep = lambda *it: os._exit(1) if it[1] == 2 else run_sweep(*it)

    # With no second chance, Dask also blames any run that waits on the same worker.
    client.cluster.scheduler.allowed_failures = 0
    client.register_plugin(Trap())
    grid = {"vary": {"units.targets.drift": [2, 7]}, "seeds": 2, "scale": 0.02}
    with pytest.warns(enfilade.LostRunWarning) as caught:
        table = enfilade.sweep(SCENARIO, **grid, client=client)
    (warning,) = [it for it in caught if it.category is enfilade.LostRunWarning]
    assert str(warning.message).startswith("run 2, units.targets.drift=7 killed")
    assert warning.filename == __file__
    assert table.tobytes() == enfilade.sweep(SCENARIO, **grid)[[0, 1, 3]].tobytes()
