"""Does numbered jobs on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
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


def on_dask(job: Callable[[int], Result], count: int, client: Client) -> list[Result]:
    """Dask runs again whatever a lost worker held, which is safe since a job is deterministic."""
    dask: Any = client
    # A pure task could be given the result of an earlier sweep, from files that have since changed.
    futures = dask.map(job, range(count), key=f"enfilade-sweep-{os.urandom(8).hex()}", pure=False)
    try:
        return list(dask.gather(futures))
    finally:
        dask.cancel(futures)
