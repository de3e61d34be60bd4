"""Builds and runs the `enfilade` program, for the other scripts."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# A processor from before AVX.
NEHALEM = ["qemu-x86_64", "-cpu", "Nehalem"]

# The words that start it.
Program = list[str]


def is_program(artifact: dict[str, Any]) -> bool:
    return artifact["target"]["kind"] == ["bin"] and not artifact["profile"]["test"]


def build() -> Path:
    """Gives the path of the program that `cargo test` builds, which is optimised."""
    command = [
        "cargo",
        "test",
        "--test",
        "cli",
        "--no-run",
        "--message-format=json-render-diagnostics",
    ]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if built.returncode != 0:
        sys.exit("the build failed")
    messages = map(json.loads, built.stdout.splitlines())
    return next(Path(m["executable"]) for m in messages if m.get("executable") and is_program(m))


def scenes(program: Program) -> list[str]:
    names = subprocess.check_output([*program, "new", "--list"], text=True).split()
    return names or sys.exit("the program lists no scenes")


def report(program: Program, *arguments: str | Path) -> dict[str, Any]:
    """What a command prints with `--json`."""
    return dict(json.loads(subprocess.check_output([*program, *map(str, arguments), "--json"])))


def final_hash(program: Program, *arguments: str | Path) -> str:
    return str(report(program, *arguments)["hash"])
