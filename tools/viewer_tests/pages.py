"""The pages that the tests share. Each is written once, when it is first wanted."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from browser import write_page
from program import ROOT

DIORAMA = str(ROOT / "fixtures/scenes/diorama.toml")
RANGE = str(Path(__file__).resolve().parent / "range.toml")
COMMANDS = {
    "diorama": ["run", DIORAMA, "--trace", "diorama.jsonl"],
    "range": ["run", RANGE, "--trace", "range.jsonl", "--events", "range-events.jsonl"],
    "squads": ["run", "squads", "--ticks", "40"],
    "storm": ["run", "missile-storm", "--scale", "0.1", "--ticks", "40", "--html-budget", "1"],
    "fly": ["fly", "--all"],
    "empty": ["run", "empty.toml"],
}
RECORDING = re.compile(r'(?<=id="recording">).*?(?=</script>)')

Row = dict[str, Any]


class Pages:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        (folder / "empty.toml").write_text("version = 1\nticks = 0\n", encoding="utf-8")

    def path(self, name: str) -> Path:
        page = self.folder / f"{name}.html"
        if not page.exists():
            write_page(self.program, page, *COMMANDS[name])
        return page

    def address(self, name: str, view: str) -> str:
        return f"{self.path(name).as_uri()}#{view}"

    def text(self, name: str) -> str:
        return self.path(name).read_text(encoding="utf-8")

    def add(self, name: str, text: str) -> None:
        (self.folder / f"{name}.html").write_text(text, encoding="utf-8")

    def row(self, name: str, suffix: str = "", **wanted: object) -> Row:
        """The first row with these values in a page's trace, or in its `-events`."""
        self.path(name)
        with (self.folder / f"{name}{suffix}.jsonl").open(encoding="utf-8") as lines:
            rows: Iterator[Row] = map(json.loads, lines)
            return next(row for row in rows if wanted.items() <= row.items())
