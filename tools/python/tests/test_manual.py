"""Runs the manual's code and the example."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def code_of(page: str) -> str:
    text = (PACKAGE.parents[1] / "docs" / page).read_text("utf-8")
    return "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))


def test_the_page_on_python(tmp_path: Path) -> None:
    code = code_of("python.md")
    (tmp_path / "page.py").write_text(code, "utf-8")
    assert runpy.run_path(str(tmp_path / "page.py"))["damage"]["fatal"].any()


def test_the_page_on_learning(tmp_path: Path) -> None:
    (tmp_path / "page.py").write_text(code_of("learning.md"), "utf-8")
    subprocess.run([sys.executable, tmp_path / "page.py"], check=True)


def test_the_example_shows_that_turning_helps_and_speed_saves(tmp_path: Path) -> None:
    picture = tmp_path / "hits.png"
    command = [sys.executable, PACKAGE / "examples/hit_rate.py", picture, "--scale=0.02"]
    lines = subprocess.check_output(command, text=True).splitlines()
    slow, *_, fast = ([int(rate) for rate in re.findall(r"(\d+)%", line)] for line in lines)
    assert fast[0] < fast[-1] < slow[-1] == 100
    assert picture.read_bytes().startswith(b"\x89PNG")
