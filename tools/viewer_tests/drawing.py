"""What is drawn, and what is said when nothing can be."""

from playwright.sync_api import expect
from program import report

from .case import Case

LAYERS = "ground solids units missiles trails impacts platforms paths vines triggers observers"


class Drawing(Case):
    def test_the_picture_follows_the_timeline(self) -> None:
        self.open("tick=10")
        first = self.picture()
        self.page.click("#timeline")
        expect(self.page.locator("#clock")).to_contain_text("tick 75 of 150")
        self.assertNotEqual(self.picture(), first)
        self.page.fill("#timeline", "10")
        self.assertEqual(self.picture(), first)
        self.assertEqual(self.listed("#counts")["units"], "7")
        self.assertIn("units", self.listed("#stages"))

    def test_each_layer_draws_something(self) -> None:
        # One missile has just ended, and another is on its way.
        self.open("tick=86")
        for layer in reversed(LAYERS.split()):
            before = self.picture()
            self.page.uncheck(f"[name={layer}]")
            self.assertNotEqual(self.picture(), before, layer)

    def test_paint_and_water_change_in_their_ticks(self) -> None:
        self.open("tick=100")
        self.press(*"234567890")
        self.page.uncheck("[name=observers]")
        pictures = []
        for tick in [100, 101, 120, 121, 0]:
            self.page.fill("#timeline", str(tick))
            pictures.append(self.picture())
        self.assertEqual([pictures.index(picture) for picture in pictures], [0, 1, 1, 3, 0])

    def test_each_team_has_its_own_fog(self) -> None:
        pictures = set()
        for fog in ["", "&fog=0", "&fog=1"]:
            self.open(f"tick=30{fog}", "squads")
            pictures.add(self.picture())
        self.assertEqual(len(pictures), 3)

    def test_a_sample_is_announced(self) -> None:
        self.open("tick=20", "storm")
        expect(self.page.locator("#notices")).to_contain_text("% of the missiles")

    def test_a_flight_and_an_empty_run_are_drawn(self) -> None:
        self.open("tick=5", "fly")
        early = self.picture()
        self.press("End")
        self.assertNotEqual(self.picture(), early)
        self.open("", "empty")
        expect(self.page.locator("#clock")).to_contain_text("tick 0 of 0")

    def test_a_firing_glows_over_another_sensor_and_fades(self) -> None:
        fired = self.pages.row("range", "-events", event="fired")["tick"]
        self.open(f"tick={fired}&at=20,0,0&distance=20&pitch=90&hide=units,ground", "range")
        white = []
        for tick in [fired - 1, fired, fired + 8, fired + 64]:
            self.seek(tick)
            white.append(self.white_pixels(self.picture()))
        self.assertEqual((white[0], white[3]), (0, 0))
        self.assertGreater(min(white[1:3]), 1000)

    def test_each_mover_of_a_flight_can_be_shown_alone(self) -> None:
        self.open("tick=8", "fly")
        row = self.page.locator("#legend div", has_text="missiles by mover")
        entries = row.locator("button")
        movers = [
            it["mover"] for it in report([str(self.pages.program)], "fly", "--all")["flights"]
        ]
        self.assertGreater(len(movers), 12)
        self.assertCountEqual(entries.all_text_contents(), movers)
        colours = row.locator("i").evaluate_all("all => all.map(it => it.style.background)")
        self.assertEqual(len(set(colours)), len(movers))

        pictures = [self.picture()]
        for mover in ["Viper", "Rocket"]:
            row.get_by_role("button", name=mover, exact=True).click()
            pictures.append(self.picture())
        self.assertEqual(len(set(pictures)), 3)
        reached = set()
        for _ in range(4):
            self.press("n")
            reached.add(self.listed("#state").get("mover"))
        self.assertEqual(reached - {None}, {"Rocket"})
        self.press("Escape")
        row.get_by_role("button", pressed=True).click()
        self.assertEqual(self.picture(), pictures[0])

    def test_a_list_too_long_for_one_texture_is_drawn_whole(self) -> None:
        text, side = self.pages.text("fly"), "const TEXTURE_SIDE = "
        self.assertIn(f"{side}2048;", text)
        # The trails then take several textures.
        self.pages.add("cramped", text.replace(f"{side}2048;", f"{side}8;"))
        self.open("tick=8&hide=missiles", "fly")
        whole = self.picture()
        self.open("tick=8&hide=missiles", "cramped")
        self.assertEqual(self.picture(), whole)

    def test_it_says_so_if_there_is_no_webgl(self) -> None:
        self.page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        self.page.goto(self.pages.address("diorama", ""))
        expect(self.page.locator("#message")).to_contain_text("WebGL 2")
        expect(self.page.locator("#message")).to_be_visible()

    def test_it_says_so_if_the_context_is_lost_and_recovers(self) -> None:
        self.open("tick=40")
        before = self.picture()
        switch = self.page.evaluate_handle(
            "canvas.getContext('webgl2').getExtension('WEBGL_lose_context')"
        )
        switch.evaluate("it => it.loseContext()")
        message = self.page.locator("#message")
        expect(message).to_contain_text("took the graphics card away")
        # A key asks for a frame, which must not take the message down.
        self.page.keyboard.press("Shift")
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(message).to_be_visible()
        switch.evaluate("it => it.restoreContext()")
        expect(message).to_be_hidden()
        self.assertEqual(self.picture(), before)
        self.faults = [fault for fault in self.faults if "CONTEXT_LOST_WEBGL" not in fault]
