"""Builds the `enfilade` program, for the scripts that run it."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any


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
    root = Path(__file__).resolve().parent.parent
    built = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=False)
    if built.returncode != 0:
        sys.exit("the build failed")
    messages = map(json.loads, built.stdout.splitlines())
    return next(Path(m["executable"]) for m in messages if m.get("executable") and is_program(m))
