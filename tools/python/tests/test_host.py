"""The floating-point mode, which another extension may have changed, does not matter."""

import platform
import subprocess
import sys

import pytest

# In a process of its own, which a trap would kill. 0.1 and 5.3 round otherwise toward zero, and a
# NaN is an invalid operation to compare.
SCRIPT = """
import ctypes, sys
import numpy as np
import enfilade

rounding, traps = map(int, sys.argv[1:])
libm = ctypes.CDLL("libm.so.6")
heights = np.linspace(0.1, 0.9, 64).reshape(8, 8)

libm.fesetround(rounding)
libm.feenableexcept(traps)
world = enfilade.World(terrain=enfilade.Terrain(heights).with_water(0.1), gravity=9.1, threads=1)
unit = world.spawn((5.3, 0.1, 1), radius=0.1, body={"mass": 0.1})
world.launch("Swarm", (0.1, 0.1, 3), at_unit=unit)
world.step(8)
copy = enfilade.World.load(world.save(), threads=1)
hit = copy.trace((0.1, 0.1, 9), (3.3, 0.1, 0))
assert libm.fegetround() == rounding
print(copy.state_hash(), hit.tobytes().hex(), copy.missile_poses(0.1).tobytes().hex())
"""
TOWARD_ZERO = 0xC00 if platform.machine() == "x86_64" else 0xC00000
INVALID_ZERO_OVERFLOW = 0xD if platform.machine() == "x86_64" else 0x7


def result(rounding: int = 0, traps: int = 0) -> str:
    command = [sys.executable, "-c", SCRIPT, str(rounding), str(traps)]
    return subprocess.check_output(command, text=True)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it sets the mode through glibc")
@pytest.mark.parametrize("setting", [{"rounding": TOWARD_ZERO}, {"traps": INVALID_ZERO_OVERFLOW}])
def test_the_result_is_the_same(setting: dict[str, int]) -> None:
    assert result(**setting) == result() != ""
