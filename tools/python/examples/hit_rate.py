"""Plots the hit rate against a missile's turn rate and its target's speed. It needs matplotlib."""

import argparse
from pathlib import Path

import enfilade
import numpy as np
from matplotlib.figure import Figure

SCENARIO = Path(__file__).with_suffix(".toml")
TURN_RATES = [5, 15, 30, 45, 60, 90, 135, 180]
TARGET_SPEEDS = [2, 5, 10, 15]


def hit_rate(turn_rate: float, target_speed: float, scale: float) -> float:
    overrides = {"movers.Seeker.phases.0.turn_rate": turn_rate, "units.targets.drift": target_speed}
    world = enfilade.World.from_scenario(SCENARIO, overrides=overrides, scale=scale)
    world.step(world.last_tick or 0)
    return float(np.mean(world.events()["kind"] == "arrived"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", default="hit-rate.png", help="the file to write")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the 2,000 missiles")
    args = parser.parse_args()

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for speed in TARGET_SPEEDS:
        rates = [100 * hit_rate(turn_rate, speed, args.scale) for turn_rate in TURN_RATES]
        axes.plot(TURN_RATES, rates, marker="o", label=str(speed))
        print(f"targets at {speed:2}:", *(f"{rate:3.0f}%" for rate in rates))
    axes.set(xlabel="Turn rate (degrees a second)", ylabel="Hit rate (%)", ylim=(0, 104))
    axes.set_title("A missile at 20 cells a second, with 2 seconds of fuel")
    axes.legend(title="Target speed (cells a second)", loc="lower right", ncols=2)
    axes.grid(alpha=0.3)
    figure.savefig(args.picture, dpi=120)


if __name__ == "__main__":
    main()
