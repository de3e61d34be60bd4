"""Trains a policy for team 0 of `squads` against the scenario's own AI, by PPO in plain NumPy.

It writes untrained.safetensors and trained.safetensors, and needs the extra `learn`.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
from enfilade.envs import vector_env
from numpy.typing import NDArray
from safetensors.numpy import save_file

Floats = NDArray[np.float32]

STEPS, EPOCHS, MINIBATCHES = 32, 2, 4
DISCOUNT, TRACE_DECAY, CLIP, ENTROPY, LEARNING_RATE = 0.99, 0.9, 0.2, 0.003, 2e-3


class Network:
    """A multilayer perceptron with rectifiers, and Adam to train it."""

    def __init__(self, widths: list[int], random: np.random.Generator) -> None:
        self.tensors: list[Floats] = []
        for inputs, outputs in itertools.pairwise(widths):
            spread = 0.01 if len(self.tensors) == 2 * len(widths) - 4 else (2 / inputs) ** 0.5
            weights = random.normal(0, spread, (outputs, inputs)).astype(np.float32)
            self.tensors += [weights, np.zeros(outputs, np.float32)]
        self.moments = [np.zeros((2, *tensor.shape), np.float32) for tensor in self.tensors]
        self.updates = 0

    def __call__(self, rows: Floats) -> Floats:
        self.inputs: list[Floats] = []
        for weights, biases in zip(self.tensors[::2], self.tensors[1::2], strict=True):
            self.inputs.append(np.maximum(rows, 0) if self.inputs else rows)
            rows = self.inputs[-1] @ weights.T + biases
        return rows

    def descend(self, gradient: Floats, rate: float) -> None:
        """Takes each row's gradient of a loss by the outputs of the latest call."""
        gradient /= len(gradient)
        gradients: list[Floats] = []
        for layer, inputs in reversed(list(enumerate(self.inputs))):
            gradients[:0] = [gradient.T @ inputs, gradient.sum(0)]
            if layer:
                gradient = (gradient @ self.tensors[2 * layer]) * (inputs > 0)
        self.updates += 1
        rate *= (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for tensor, (mean, square), slope in zip(
            self.tensors, self.moments, gradients, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            tensor -= rate * mean / (np.sqrt(square) + 1e-6)

    def save(self, path: Path) -> None:
        kinds = ("weight", "bias")
        save_file({f"{at // 2}.{kinds[at % 2]}": it for at, it in enumerate(self.tensors)}, path)


def log_softmax(scores: Floats) -> Floats:
    logs: Floats = scores - scores.max(-1, keepdims=True)
    logs -= np.log(np.exp(logs).sum(-1, keepdims=True))
    return logs


def advantages_of(rewards: Floats, values: Floats, goes_on: Floats) -> Floats:
    """Generalised advantage estimation. An episode that is out of time counts as over."""
    advantages = rewards + DISCOUNT * goes_on * values[1:] - values[:-1]
    for step in reversed(range(STEPS - 1)):
        advantages[step] += DISCOUNT * TRACE_DECAY * goes_on[step] * advantages[step + 1]
    return advantages.astype(np.float32)


def improve(
    actor: Network,
    rows: Floats,
    actions: NDArray[np.intp],
    before: Floats,
    gains: Floats,
    rate: float,
) -> None:
    """One step on PPO's clipped loss, with a bonus for entropy."""
    logs, taken = log_softmax(actor(rows)), (np.arange(len(rows)), actions)
    shares, ratios = np.exp(logs), np.exp(logs[taken] - before)
    pulls = gains * ratios * np.where(gains > 0, ratios < 1 + CLIP, ratios > 1 - CLIP)
    gradient = shares * (pulls[:, None] + ENTROPY * (logs - (shares * logs).sum(1, keepdims=True)))
    gradient[taken] -= pulls
    actor.descend(gradient, rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(), help="for the two files")
    parser.add_argument("--rounds", type=int, default=80, help=f"each of {STEPS} steps")
    parser.add_argument("--worlds", type=int, default=256)
    options = parser.parse_args()

    random, env = np.random.default_rng(0), vector_env("squads", options.worlds)
    now, _ = env.reset(seed=1000)
    worlds, pawns, inputs = now.shape
    # All pawns share the actor. The critic sees what the whole team does.
    actor, critic = Network([inputs, 64, 64, 18], random), Network([pawns * inputs, 64, 1], random)
    actor.save(options.folder / "untrained.safetensors")
    seen = np.empty((STEPS + 1, worlds, pawns, inputs), np.float32)
    actions, chances = (
        np.empty(seen[1:].shape[:3], np.intp),
        np.empty(seen[1:].shape[:3], np.float32),
    )
    rewards, goes_on, counts = np.empty((3, STEPS, worlds), np.float32)
    results: list[int] = []

    for done in range(options.rounds):
        for step in range(STEPS):
            seen[step] = now
            logs = log_softmax(actor(now.reshape(-1, inputs))).reshape(worlds, pawns, -1)
            draws = random.random((worlds, pawns, 1), np.float32)
            actions[step] = (np.exp(logs[..., :-1]).cumsum(-1) < draws).sum(-1)
            chances[step] = np.take_along_axis(logs, actions[step, ..., None], -1)[..., 0]
            now, rewards[step], terminated, truncated, info = env.step(actions[step])
            # The step in which a world starts afresh has no result, and teaches nothing.
            goes_on[step], counts[step] = ~(terminated | truncated), info["_result"]
            results += info["result"][terminated | truncated].tolist()
        seen[STEPS] = now

        teams = seen.reshape(-1, pawns * inputs)
        values = critic(teams).reshape(STEPS + 1, worlds)
        advantages = advantages_of(rewards, values, goes_on)
        returns, counted = (advantages + values[:-1]).ravel(), np.flatnonzero(counts)
        gains = (advantages.ravel() - advantages.flat[counted].mean()) / advantages.flat[
            counted
        ].std()
        rows, rate = seen.reshape(-1, inputs), LEARNING_RATE * (1 - done / options.rounds)
        living = np.flatnonzero(seen[:-1, ..., 0] * counts[..., None])
        for _ in range(EPOCHS):
            for part in np.array_split(random.permutation(living), MINIBATCHES):
                chosen, before = actions.flat[part], chances.flat[part]
                improve(actor, rows[part], chosen, before, gains[part // pawns], rate)
            for part in np.array_split(random.permutation(counted), MINIBATCHES):
                critic.descend(critic(teams[part]) - returns[part, None], rate)
        if done % 10 == 9 and results:
            print(f"round {done + 1}: won {results.count(1) / len(results):.0%}", flush=True)
            results.clear()
    actor.save(options.folder / "trained.safetensors")


if __name__ == "__main__":
    main()
