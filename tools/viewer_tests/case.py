"""What the tests in Chromium have in common."""

import base64
import unittest
from typing import ClassVar

from browser import PATIENCE_MS, wait_until_drawn
from playwright.sync_api import BrowserContext, FloatRect, expect

from .pages import Pages, Row

HOSTILE_MOVER = "</script><b>&"
HOSTILE_GROUP = "<!--<script>"
# Leaves only what WebGL draws in a picture.
ONLY_CANVAS = """
#view > :not(canvas), #readout { visibility: hidden }
canvas { outline: none !important }
"""
# Chromium allows larger textures than WebGL 2 guarantees, so every test watches for them.
WATCH_TEXTURES = """{
  const { prototype } = WebGL2RenderingContext;
  const fill = prototype.texImage2D;
  prototype.texImage2D = function (target, level, storage, width, height, ...rest) {
    if (Math.max(width, height) > 2048) console.error(`a texture of ${width} by ${height}`);
    fill.call(this, target, level, storage, width, height, ...rest);
  };
}"""
# It is cleared first, since there is no event if it stays the same.
CHANGE_HASH = """(view) => new Promise((done) => {
  history.replaceState(null, "", "#");
  onhashchange = () => done();
  location.hash = view;
})"""
COUNT_WHITE = """async (png) => {
  const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
  await image.decode();
  const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const { data } = pen.getImageData(0, 0, image.width, image.height);
  return data.filter((_, at) => at % 4 === 0 && Math.min(...data.slice(at, at + 3)) > 170).length;
}"""


def looking_at(row: Row) -> str:
    """The view that has a row of a trace in its middle."""
    return f"tick={row['tick']}&at={row['x']},{row['y']},{row['z']}"


class Case(unittest.TestCase):
    pages: ClassVar[Pages]
    context: ClassVar[BrowserContext]

    def setUp(self) -> None:
        self.page = self.context.new_page()
        self.page.add_init_script(WATCH_TEXTURES)
        self.faults: list[str] = []
        self.requests: list[str] = []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        # WebGL reports misuse as warnings. Taking a picture can cause one about speed.
        self.page.on(
            "console",
            lambda line: None if "GPU stall" in line.text else self.faults.append(line.text),
        )

    def tearDown(self) -> None:
        self.page.close()
        self.assertEqual(self.faults, [])
        self.assertEqual([url for url in self.requests if not url.endswith(".html")], [])
        self.assertTrue(all(url.startswith("file:") for url in self.requests))

    def open(self, view: str, name: str = "diorama") -> None:
        # Otherwise only the part after the # might change, which loads nothing.
        if self.page.url != "about:blank":
            self.page.goto("about:blank")
        self.page.goto(self.pages.address(name, view))
        wait_until_drawn(self.page)

    def go(self, view: str) -> None:
        """Changes the address of the open page, which is quicker than opening it again."""
        self.page.evaluate(CHANGE_HASH, view)
        wait_until_drawn(self.page)

    def picture(self) -> bytes:
        wait_until_drawn(self.page)
        return self.page.locator("#canvas").screenshot(style=ONLY_CANVAS, timeout=PATIENCE_MS)

    def white_pixels(self, picture: bytes) -> int:
        return int(self.page.evaluate(COUNT_WHITE, base64.b64encode(picture).decode()))

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)
        wait_until_drawn(self.page)

    def seek(self, tick: int) -> None:
        self.page.fill("#timeline", str(tick))
        wait_until_drawn(self.page)

    def box(self, selector: str) -> FloatRect:
        box = self.page.locator(selector).bounding_box()
        assert box is not None, f"{selector} is hidden"
        return box

    def listed(self, selector: str) -> dict[str, str]:
        terms, texts = (self.page.locator(f"{selector} {tag}") for tag in ("dt", "dd"))
        return dict(zip(terms.all_text_contents(), texts.all_text_contents(), strict=True))

    def click_on(self, row: Row, name: str = "diorama") -> dict[str, str]:
        """Aims the camera at a row of the trace, clicks in the middle, and gives the state."""
        self.open(f"{looking_at(row)}&distance=25&pitch=60", name)
        self.page.click("#canvas")
        self.assert_selected(row)
        return self.listed("#state")

    def assert_selected(self, row: Row) -> None:
        expect(self.page.locator("#selected")).to_have_text(f"{row['kind']} {row['id']}")
        wait_until_drawn(self.page)

    def assert_tick(self, tick: int) -> None:
        expect(self.page.locator("#clock")).to_contain_text(f"tick {tick} of")
        # The clock moves at once, but the rest waits until the tick is unpacked.
        wait_until_drawn(self.page)

    def assert_shown_at(self, place: list[float]) -> None:
        shown = self.listed("#state")["position"].split(",")
        for text, coordinate in zip(shown, place, strict=True):
            self.assertAlmostEqual(float(text), coordinate, delta=0.008)
