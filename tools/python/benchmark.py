"""Compares stepping 50,000 missiles from Python with the command line.

The two take turns, and each is judged by its quickest round, since noise only ever adds time. Both
must be optimised builds.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from enfilade import World

SCENE = "missile-storm"


def at_once(world: World, ticks: int) -> None:
    world.step(ticks)


def singly(world: World, ticks: int) -> None:
    for _ in range(ticks):
        world.step()


def reading(world: World, ticks: int) -> None:
    for _ in range(ticks):
        world.step()
        world.events()


WAYS: dict[str, Callable[[World, int], None]] = {
    "step(n)": at_once,
    "step()": singly,
    "step(), events()": reading,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of the `enfilade` program")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--ticks", type=int, default=64)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    args = parser.parse_args()

    flags = [f"--{flag}={getattr(args, flag)}" for flag in ("ticks", "threads", "scale")]
    seconds: dict[str, list[float]] = {name: [] for name in ("Rust", *WAYS)}
    for _ in range(args.rounds):
        summary = json.loads(
            subprocess.check_output([args.program, "run", SCENE, "--json", *flags])
        )
        seconds["Rust"].append(summary["seconds"])
        for name, way in WAYS.items():
            # The command line times its stages too.
            world = World.from_scenario(SCENE, scale=args.scale, threads=args.threads, timing=True)
            start = time.perf_counter()
            way(world, args.ticks)
            seconds[name].append(time.perf_counter() - start)
            if world.state_hash() != summary["hash"]:
                sys.exit("the hashes differ: build both from the same source")

    rust = seconds["Rust"]
    print(f"{'':18}{'ms a tick':>10}{'best':>8}{'median':>8}")
    for name, times in seconds.items():
        median = statistics.median(own / other for own, other in zip(times, rust, strict=True))
        tick_ms = 1000 * min(times) / args.ticks
        print(f"{name:18}{tick_ms:10.3f}{min(times) / min(rust):8.3f}{median:8.3f}")


if __name__ == "__main__":
    main()
