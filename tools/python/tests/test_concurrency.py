"""Threads, signals and forks."""

import multiprocessing
import os
import signal
import sys
import threading

import enfilade
import numpy as np
import pytest
from enfilade import World


def test_a_step_lets_threads_run_refuses_them_and_stops_for_ctrl_c() -> None:
    world = World(event_mask=["launches"])
    missile = world.launch("Swarm", (0, 0, 1), at_point=(9, 0, 1))
    descriptions = []

    def interrupt_once_busy() -> None:
        try:
            while True:
                world.state_hash()
        except enfilade.BusyError:
            descriptions.append(repr(world))
            signal.raise_signal(signal.SIGINT)

    # A shell starts background jobs with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=interrupt_once_busy, daemon=True)
    with pytest.raises(KeyboardInterrupt):
        thread.start()
        world.step(2**40)
    thread.join()
    assert descriptions == ["<World in use>"]
    assert world.events()[["tick", "missile"]].tolist() == [(1, missile)]
    reached = world.tick
    world.step()
    assert world.tick == reached + 1 > 1


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_world_whose_threads_have_started_goes_on_after_a_fork() -> None:
    def thread_count() -> int:
        return len(os.listdir("/proc/self/task"))

    def go_on() -> tuple[str, int]:
        before = thread_count()
        world.step()
        return world.state_hash(), thread_count() - before

    at_first = thread_count()
    world = World(threads=2)
    world.launch("Swarm", np.zeros((8192, 3)), at_point=(50, 0, 0))
    world.step()
    assert thread_count() == at_first + 1

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(go_on()))
    child.start()
    try:
        assert receiver.poll(120), "the child hangs"
        assert receiver.recv() == (go_on()[0], 1)
    finally:
        child.kill()
        child.join()
