"""The keys, the mouse, the address and small screens."""

from browser import wait_until_drawn
from playwright.sync_api import expect

from .case import HOSTILE_MOVER, Case, looking_at

FINGER = 44


class Controls(Case):
    def test_it_plays_to_the_end_and_steps(self) -> None:
        self.open("tick=120")
        self.page.select_option("#speed", "8×")
        self.page.click("#play")
        expect(self.page.locator("#clock")).to_contain_text("tick 150 of")
        expect(self.page.locator("#play")).to_have_attribute("aria-label", "Play")
        self.page.click("#back")
        self.press(",", ",", ".", "j", "[")
        expect(self.page.locator("#clock")).to_contain_text("tick 116 of")
        expect(self.page.locator("#speed")).to_have_value("4×")

    def test_the_mouse_and_the_keys_move_the_camera(self) -> None:
        self.open("tick=40")
        pictures = [self.picture()]
        mouse = self.page.mouse
        for button in ("left", "right"):
            mouse.move(200, 200)
            mouse.down(button=button)
            mouse.move(240, 210)
            mouse.up(button=button)
            pictures.append(self.picture())
        for key in ["ArrowLeft", "w", "+", "t"]:
            self.press(key)
            pictures.append(self.picture())
        self.assertEqual(len(set(pictures)), len(pictures))
        self.press("r")
        self.assertEqual(self.picture(), pictures[0])
        self.press("?")
        expect(self.page.locator("#help")).to_be_visible()

    def test_every_control_fits_in_a_narrow_window(self) -> None:
        self.page.set_viewport_size({"width": 320, "height": 640})
        self.open("tick=40")
        expect(self.page.locator("#panel")).to_be_hidden()
        self.page.click("#toggle-panel")
        for control in self.page.locator(":is(button, input, select):visible").all():
            control.evaluate("it => it.scrollIntoView({block: 'center', inline: 'center'})")
            expect(control).to_be_in_viewport(ratio=0.99)
        self.assertEqual(self.page.evaluate("document.body.scrollWidth"), 320)

    def test_a_step_from_between_ticks_changes_the_tick(self) -> None:
        self.open("tick=0")
        for key, tick in [(".", 66), (",", 64), ("l", 97)]:
            self.go("tick=64.25")
            self.assert_tick(65)
            self.press(key)
            self.assert_tick(tick)

    def test_space_plays_after_a_click_and_presses_after_a_tab(self) -> None:
        self.open("tick=10&speed=0.0625")
        play = self.page.locator("#play")
        for control in ["#reset", "[name=vines]"]:
            self.page.click(control)
            for label in ["Pause", "Play"]:
                self.page.keyboard.press("Space")
                expect(play).to_have_attribute("aria-label", label)
        expect(self.page.locator("[name=vines]")).not_to_be_checked()
        self.page.click("#reset")
        self.press("Shift+Tab", "Space")
        expect(self.page.locator("#top")).to_have_attribute("aria-pressed", "true")
        expect(play).to_have_attribute("aria-label", "Play")

    def test_the_address_gives_the_same_view_afresh(self) -> None:
        missile = self.pages.row("diorama", tick=30, kind="missile")
        self.open(f"{looking_at(missile)}&distance=25")
        history = self.page.evaluate("history.length")
        self.page.click("#canvas")
        self.assert_selected(missile)
        self.seek(44)
        self.page.uncheck("[name=vines]")
        self.page.select_option("#missiles-by", "mover")
        self.page.select_option("#trail", "0.5 s")
        self.page.locator("#legend button", has_text=HOSTILE_MOVER).click()
        self.press("ArrowLeft", "ArrowUp", "w", "-", "[")
        self.page.wait_for_url("**speed=0.5")
        self.assertEqual(self.page.evaluate("history.length"), history)

        def view() -> list[object]:
            controls = self.page.locator("input, select, [aria-pressed]").evaluate_all(
                "all => all.map(it => [it.value, it.checked, it.ariaPressed])"
            )
            marker = self.box("#marker")
            ring = [round(marker["x"]), round(marker["y"]), round(marker["width"])]
            return [controls, ring, self.listed("#state"), self.page.inner_text("#clock")]

        before, address = view(), self.page.url
        self.page.click("#copy-link")
        expect(self.page.locator("#note")).to_contain_text("copied")
        self.assertEqual(self.page.evaluate("navigator.clipboard.readText()"), address)
        self.open(address.split("#")[1])
        self.assertEqual(view(), before)

    def test_a_wrong_address_is_ignored(self) -> None:
        self.open("tick=40")
        before = self.picture()
        self.go("tick=x&at=1&select=constructor+1v1&units=x&only-units=x&hide=x&trail=3&fog=9")
        self.assertEqual(self.picture(), before)
        self.go("select=missile+99v1")
        self.assertEqual(self.listed("#state"), {"state": "not in this page"})

    def test_a_phone_shows_the_battle_and_the_counts_together(self) -> None:
        self.page.set_viewport_size({"width": 390, "height": 760})
        self.open("tick=40", "range")
        self.page.click("#toggle-panel")
        wait_until_drawn(self.page)
        canvas = self.box("#canvas")
        self.assertEqual(canvas["width"], 390)
        self.assertGreater(canvas["height"], 760 / 2)
        self.assertLessEqual(canvas["y"] + canvas["height"], self.box("#panel")["y"])
        expect(self.page.locator("#counts")).to_be_in_viewport(ratio=0.99)
        # Text is all that is white.
        self.assertLess(self.white_pixels(self.page.screenshot()), 390 * 760 / 50)

        sides = """all => all.filter(it => it.checkVisibility({ visibilityProperty: true }))
          .map(it => [it.outerHTML, Math.min(it.offsetWidth, it.offsetHeight)])"""
        controls = self.page.locator("button, select, input:not([type=checkbox]), #layers label")
        before = controls.evaluate_all(sides)
        self.press("n")
        self.assertEqual([it for it in before + controls.evaluate_all(sides) if it[1] < FINGER], [])
