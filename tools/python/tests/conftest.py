import json
import os
import subprocess
from collections.abc import Callable
from typing import Any

import pytest

Program = Callable[..., Any]


@pytest.fixture(scope="session")
def program() -> Program:
    """Runs the command line, and gives its JSON, or its text without `--json`."""
    path = os.environ["ENFILADE_PROGRAM"]

    def run(*arguments: object) -> object:
        command = [path, *map(str, arguments)]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        return json.loads(output) if "--json" in arguments else output

    return run
