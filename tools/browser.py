"""Writes pages with `enfilade --html`, and opens them in headless Chromium through Playwright."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

# Drawing in software is slow, and more so on a busy machine.
PATIENCE_MS = 120_000


def write_page(program: Path, page: Path, *arguments: str) -> None:
    """Runs a command of `enfilade` in the page's folder."""
    command = [str(program), *arguments, "--html", page.name]
    subprocess.run(command, cwd=page.parent, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def chromium() -> Iterator[Browser]:
    """The browser that CHROMIUM names, or else `chromium`. It needs no graphics card."""
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if path is None:
        sys.exit("Chromium is not on PATH. Install it, or set CHROMIUM to its program.")
    flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=flags) as browser,
    ):
        yield browser


def wait_until_drawn(page: Page) -> None:
    """The viewer must be paused, or it is always busy."""
    page.wait_for_selector("#canvas[aria-busy=false]", timeout=PATIENCE_MS)
