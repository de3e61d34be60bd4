"""Does numbered jobs on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")


def cores() -> int:
    # A batch system grants only some of a machine's cores.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def locally(
    job: Callable[[int, threading.Event], Result], count: int, threads: int | None
) -> list[Result]:
    """Threads are enough, since a step releases the GIL. A job ends early once its event is set."""
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(threads or cores(), "enfilade-sweep")
    try:
        return list(pool.map(job, range(count), [abandoned] * count))
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def on_dask(job: Callable[[int], Result], count: int, client: Client) -> dict[int, Result]:
    """Gives the results by number, but for those of jobs that kill their workers.

    Dask runs again whatever a lost worker held, which is safe since a job is deterministic.
    """
    results = attempt(job, range(count), client)
    # Dask blames every job that a dying worker held, so each suspect is tried alone.
    for suspect in sorted(set(range(count)) - set(results)):
        results |= attempt(job, [suspect], client)
    return results


def attempt(
    job: Callable[[int], Result], numbers: Sequence[int], client: Client
) -> dict[int, Result]:
    import distributed

    dask: Any = distributed
    cluster: Any = client
    # A pure task could be given the result of an earlier sweep, from files that have since changed.
    key = f"enfilade-sweep-{os.urandom(8).hex()}"
    pending = dict(zip(cluster.map(job, numbers, key=key, pure=False), numbers, strict=True))
    results = {}
    try:
        # A result is fetched at once, before its worker can die with it.
        for future in dask.as_completed(list(pending), loop=cluster.loop):
            with contextlib.suppress(dask.KilledWorker):
                results[pending[future]] = future.result()
            del pending[future]
            future.release()
    finally:
        cluster.cancel(list(pending))
    return results
