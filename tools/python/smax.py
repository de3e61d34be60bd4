"""Compares simulated seconds a second with those of JaxMARL's SMAX, at eight against eight.

Both take random actions for one team, against their own AI, and give observations and rewards. It
needs `pip install jaxmarl`, and Enfilade with its extra `learn`.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import enfilade.envs
import jax
import numpy as np
from jaxmarl import make
from jaxmarl.environments.smax import map_name_to_scenario

# Runs some steps, and gives the seconds that they simulated in all.
Contender = Callable[[], float]
# A step of SMAX is 8 ticks of a sixteenth of a second.
SECONDS = 0.5
RIFLES = Path(__file__).parents[2] / "fixtures/scenes/rifles.toml"


def smax(worlds: int, steps: int) -> Contender:
    """As its own baselines run it: vectorised, with the whole loop compiled."""
    env = make("HeuristicEnemySMAX", scenario=map_name_to_scenario("8m"))

    def step(carry: Any, key: Any) -> Any:  # noqa: ANN401
        state, _ = carry
        choosing, stepping = jax.random.split(key)
        chosen = jax.random.randint(choosing, (8, worlds), 0, env.action_space(env.agents[0]).n)
        actions = dict(zip(env.agents, chosen, strict=True))
        seen, state, rewards, *_ = jax.vmap(env.step)(
            jax.random.split(stepping, worlds), state, actions
        )
        # A learner reads each step's observations, so the compiler must not skip any.
        return (state, seen), (rewards, sum(seen[agent].sum() for agent in env.agents))

    run = jax.jit(lambda carry, key: jax.lax.scan(step, carry, jax.random.split(key, steps)))
    seen, state = jax.vmap(env.reset)(jax.random.split(jax.random.key(0), worlds))
    carried = [(state, seen)]

    def contend() -> float:
        carried[0], _ = jax.block_until_ready(run(carried[0], jax.random.key(1)))
        return worlds * steps * SECONDS

    return contend


def ours(scenario: str | Path, worlds: int, steps: int, tick_rate: int) -> Contender:
    ticks, overrides = int(SECONDS * tick_rate), {"tick_rate": tick_rate, "ticks": 50 * tick_rate}
    env = enfilade.envs.vector_env(scenario, worlds, ticks=ticks, overrides=overrides)
    env.reset(seed=0)
    random = np.random.default_rng(0)

    def contend() -> float:
        for _ in range(steps):
            env.step(random.integers(18, size=(worlds, 8), dtype=np.uint8))
        return worlds * steps * SECONDS

    return contend


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, nargs="+", default=[64, 256, 1024])
    parser.add_argument("--turns", type=int, default=7)
    options = parser.parse_args()
    for worlds in options.worlds:
        contenders = {
            "SMAX's 8m, 16 Hz": smax(worlds, 64),
            "rifles, 16 Hz": ours(RIFLES, worlds, 64, 16),
            "squads, 16 Hz": ours("squads", worlds, 64, 16),
            "squads, 32 Hz": ours("squads", worlds, 64, 32),
        }
        rates: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(options.turns + 1):
            for name, contend in contenders.items():
                start = time.perf_counter()
                rates[name].append(contend() / (time.perf_counter() - start))
        # The first turn compiles SMAX, and has all worlds at the start of their episodes.
        for name, (_, *turns) in rates.items():
            print(f"{worlds:5} worlds  {name:18}{max(turns):8,.0f} simulated seconds a second")


if __name__ == "__main__":
    main()
