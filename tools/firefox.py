"""Drives Firefox through Marionette, since Playwright drives only its own build of it."""

import base64
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedRWPair
from pathlib import Path
from typing import Any

from browser import PATIENCE_MS

PREFERENCES = {
    # It picks a free port, and writes that in the profile.
    "marionette.port": 0,
    # Otherwise it refuses to draw in software.
    "webgl.force-enabled": True,
}


class Firefox:
    """Each message is its length, a colon and JSON. The commands are WebDriver's."""

    def __init__(self, stream: BufferedRWPair) -> None:
        self.stream = stream
        self.receive()
        self.send("NewSession", timeouts={"implicit": PATIENCE_MS})

    def receive(self) -> Any:  # noqa: ANN401
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def send(self, command: str, **parameters: object) -> Any:  # noqa: ANN401
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(f"{command}: {error['message']}")
        return (result or {}).get("value")

    def find(self, selector: str) -> str:
        """Waits for an element, and gives its reference."""
        (reference,) = self.send("FindElement", using="css selector", value=selector).values()
        return str(reference)

    def text(self, selector: str) -> str:
        """As much of an element's text as is shown."""
        return str(self.send("GetElementText", id=self.find(selector)))

    def click(self, selector: str) -> None:
        self.send("ElementClick", id=self.find(selector))

    def press(self, key: str) -> None:
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def evaluate(self, expression: str) -> object:
        return self.send("ExecuteScript", script=f"return {expression}", args=[])

    def screenshot(self, selector: str) -> bytes:
        return base64.b64decode(self.send("TakeScreenshot", id=self.find(selector), full=False))


@contextmanager
def display() -> Iterator[str]:
    """The name of an X display. Even when it is headless, Firefox has no WebGL without one."""
    if shutil.which("Xvfb") is None:
        sys.exit("Xvfb is not on PATH. Install xvfb.")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def firefox() -> Iterator[Firefox]:
    """The browser that FIREFOX names, or else Debian's. It needs no graphics card."""
    path = shutil.which(os.environ.get("FIREFOX", "firefox-esr"))
    if path is None:
        sys.exit("Firefox is not on PATH. Install firefox-esr, or set FIREFOX to its program.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile, display() as screen:
        lines = (f'user_pref("{name}", {json.dumps(it)});\n' for name, it in PREFERENCES.items())
        Path(profile, "user.js").write_text("".join(lines), encoding="utf-8")
        command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
        quiet, variables = subprocess.DEVNULL, os.environ | {"DISPLAY": screen}
        with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=variables) as process:
            try:
                address = ("127.0.0.1", wait_for_port(Path(profile), process))
                with socket.create_connection(address, 2 * PATIENCE_MS / 1000) as connection:
                    yield Firefox(connection.makefile("rwb"))
            finally:
                process.terminate()


def wait_for_port(profile: Path, process: subprocess.Popen[bytes]) -> int:
    file = profile / "MarionetteActivePort"
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        if file.exists() and (port := file.read_text(encoding="ascii")):
            return int(port)
        time.sleep(0.05)
    raise RuntimeError("Firefox did not start")
