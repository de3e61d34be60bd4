"""Terrain for tools/check-catalogs to fly movers over, and the rules that their paths must keep."""

import math
import struct
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

Point = list[float]

# Samples along a side, and the height of white. A sample is then a whole number of 4,096ths.
SIDE = 40
WHITE = 65535 / 4096
DEEPEST = 0.001
LONGEST_STEP = 1.5
SHARPEST_TURN = 45.0
# A mover's own turns come out a little sharper or milder on another path.
TURN_TOLERANCE = 15.0


class Course:
    """A heightmap, and a flight from a cell above one point of it to a cell above another."""

    def __init__(
        self, name: str, height: Callable[[int, int], float], start: Point, end: Point
    ) -> None:
        self.name = name
        self.rows = [[round(height(x, y) * 4096) / 4096 for x in range(SIDE)] for y in range(SIDE)]
        self.highest = max(map(max, self.rows))
        self.start, self.end = ([x, y, self.ground(x, y) + 1] for x, y in (start, end))

    def ends(self) -> list[str]:
        return ["--from={},{},{}".format(*self.start), "--to={},{},{}".format(*self.end)]

    def terrain(self, folder: Path) -> list[str]:
        """Writes the heightmap, and gives the flags that load it."""
        file = folder / f"{self.name}.r16"
        samples = [round(height * 4096) for row in self.rows for height in row]
        file.write_bytes(struct.pack(f"<{len(samples)}H", *samples))
        return [f"--terrain={file}", f"--terrain-height={WHITE}", "--terrain-flip-y"]

    def ground(self, x: float, y: float) -> float:
        x, y = min(max(x, 0), SIDE - 1), min(max(y, 0), SIDE - 1)
        column, row = min(int(x), SIDE - 2), min(int(y), SIDE - 2)
        south, north = (
            line[column] + (line[column + 1] - line[column]) * (x - column)
            for line in self.rows[row : row + 2]
        )
        return south + (north - south) * (y - row)

    def depth(self, start: Point, end: Point) -> float:
        """The most by which a step is under the ground. In each square that is a quadratic."""
        if min(start[2], end[2]) >= self.highest:
            return 0.0

        def under(share: float) -> float:
            x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
            return self.ground(x, y) - z

        shares = {0.0, 1.0}
        for a, b in zip(start[:2], end[:2], strict=True):
            lines = range(max(math.floor(min(a, b)) + 1, 0), min(math.ceil(max(a, b)), SIDE))
            shares.update((line - a) / (b - a) for line in lines)
        deepest = 0.0
        for before, after in pairwise(sorted(shares)):
            first, middle, last = under(before), under((before + after) / 2), under(after)
            bend, slope = 2 * middle - first - last, (last - first) / 2
            peak = middle + slope * slope / (2 * bend) if abs(slope) < bend else 0.0
            deepest = max(deepest, first, last, peak)
        return deepest

    def faults(self, flight: dict[str, Any], in_space: dict[str, Any]) -> Iterator[str]:
        """`in_space` is the same flight with no terrain, which shows what the mover allows."""
        path, free = flight["path"], in_space["path"]
        depth = max(self.depth(*step) for step in pairwise(path))
        if depth > DEEPEST:
            yield f"goes {depth:.3f} under the ground"
        if in_space["outcome"] != "arrived":
            return
        if longest_step(path) > LONGEST_STEP * longest_step(free):
            yield f"takes a step of {longest_step(path):.2f}, not {longest_step(free):.2f}"
        if sharpest_turn(path) > max(SHARPEST_TURN, sharpest_turn(free) + TURN_TOLERANCE):
            yield f"turns {sharpest_turn(path):.0f} degrees, not {sharpest_turn(free):.0f}"


def longest_step(path: list[Point]) -> float:
    return max(math.dist(*step) for step in pairwise(path))


def sharpest_turn(path: list[Point]) -> float:
    """In degrees, from one step to the next. A missile that all but stands still has no heading."""
    steps = [[b - a for a, b in zip(*step, strict=True)] for step in pairwise(path)]
    shortest, chord = 0.1 * longest_step(path), 0.0
    for pair in pairwise(steps):
        if min(math.hypot(*step) for step in pair) > shortest:
            headings = ([part / math.hypot(*step) for part in step] for step in pair)
            chord = max(chord, math.dist(*headings))
    return math.degrees(2 * math.asin(min(chord / 2, 1)))


def hills(x: int, y: int) -> float:
    return 3 + 2 * math.sin(x * 0.5) * math.cos(y * 0.3) + 0.5 * math.sin(x * 0.9 + y)


COURSES = [
    Course("cliff", lambda x, _: 2 * (x >= 15), [10, 20], [20, 20]),
    Course("ridge", lambda x, _: 4 * (x == 16), [10, 20], [22, 20]),
    Course("hills", hills, [8, 12], [31, 22]),
]
