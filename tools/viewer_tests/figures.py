"""The counts, the stages' times, and the graph under the timeline."""

import base64
import json
import struct
from decimal import Decimal

from playwright.sync_api import expect

from .case import Case
from .pages import RECORDING

TICKS = 700
SLOWEST = 333
SLOW = 501
# For each column of pixels, how many are of each colour.
READ_GRAPH = """(graph) => {
  const pen = new OffscreenCanvas(graph.width, graph.height).getContext("2d");
  pen.drawImage(graph, 0, 0);
  const { data, width, height } = pen.getImageData(0, 0, graph.width, graph.height);
  return Array.from({ length: width }, (_, x) => {
    const column = {};
    for (let at = 4 * x; at < 4 * width * height; at += 4 * width) {
      const colour = data.slice(at, at + 4).join();
      column[colour] = (column[colour] ?? 0) + 1;
    }
    return column;
  });
}"""
BAR, RED, VIOLET = "74,92,112,255", "255,84,112,255", "217,140,255,255"


class Figures(Case):
    def open_with_known_times(self) -> None:
        """Ticks take 1 ms, but for one of 16 and one of 64, in a stage that is otherwise idle."""

        def stage(name: str, times: dict[int, float], usual: float) -> dict[str, object]:
            values = [times.get(tick, usual) for tick in range(TICKS + 1)]
            packed = base64.b64encode(struct.pack(f"<{len(values)}f", *values)).decode()
            return {"name": name, "first": 0, "values": packed}

        text = self.pages.text("range")
        recording = json.loads(RECORDING.findall(text)[-1])
        recording["counts"]["stages"] = [
            stage("units", {SLOW: 16, SLOWEST: 62.9996}, 1),
            stage("navigation", {SLOWEST: 1.0004}, 0),
        ]
        self.pages.add("timed", RECORDING.sub(lambda _: json.dumps(recording), text))
        self.open("tick=0", "timed")

    def hover_at(self, tick: int) -> None:
        graph = self.box("#graph")
        self.page.mouse.move(graph["x"] + graph["width"] * tick / TICKS, graph["y"] + 10)

    def graph_columns(self) -> list[dict[str, int]]:
        graph = self.page.locator("#graph")
        expect(graph).to_have_attribute("width", str(round(self.box("#graph")["width"])))
        return list(graph.evaluate(READ_GRAPH))

    def test_the_slowest_tick_stands_out_at_any_width(self) -> None:
        self.open_with_known_times()
        for width in [1400, 390]:
            self.page.set_viewport_size({"width": width, "height": 520})
            self.press("Home")
            columns = self.graph_columns()
            height = sum(columns[0].values())
            tallest = max(range(len(columns)), key=lambda x: columns[x].get(RED, 0))
            self.assertAlmostEqual(tallest, len(columns) * SLOWEST / TICKS, delta=2)
            self.assertEqual(columns[tallest][RED], height)
            # Heights go by the square root.
            self.assertEqual(max(column.get(BAR, 0) for column in columns), height // 2)
            self.hover_at(SLOWEST)
            expect(self.page.locator("#readout")).to_have_text("tick 333: 64.000 ms, the slowest")
            self.hover_at(SLOW)
            expect(self.page.locator("#readout")).to_have_text("tick 501: 16.000 ms")
            self.page.click("#slowest")
            self.assert_tick(SLOWEST)
        self.assertEqual(self.listed("#stages"), {"units": "63.000 ms", "navigation": "1.000 ms"})

    def test_the_stages_add_up_and_the_counts_are_whole(self) -> None:
        death = self.pages.row("range", "-events", event="died")["tick"]
        self.open("tick=0", "range")
        self.press("g")
        total, unit = str(self.page.text_content("#tick-time")).split()
        times = [text.split() for text in self.listed("#stages").values()]
        self.assertEqual({it for _, it in times}, {unit})
        self.assertEqual(sum(Decimal(time) for time, _ in times), Decimal(total))

        for tick, left, deaths in [(death - 1, "1", "0"), (death, "0", "(+1) 1"), (600, "0", "1")]:
            self.seek(tick)
            counts = self.listed("#counts")
            self.assertEqual([counts[it] for it in ["team 0", "team 1", "vines"]], [left, "2", "1"])
            self.assertEqual(self.listed("#results")["deaths"], deaths)

    def test_a_firing_is_marked_on_the_timeline(self) -> None:
        fired = self.pages.row("range", "-events", event="fired")["tick"]
        self.open_with_known_times()
        columns = self.graph_columns()
        marked = [x for x, column in enumerate(columns) if VIOLET in column]
        self.assertAlmostEqual(sum(marked) / len(marked), len(columns) * fired / TICKS, delta=1.5)
        self.hover_at(fired)
        expect(self.page.locator("#readout")).to_contain_text(f"tick {fired}: alarm fired")
