"""Selecting and finding entities, and what is said of them."""

from browser import wait_until_drawn
from playwright.sync_api import expect

from .case import HOSTILE_GROUP, HOSTILE_MOVER, Case, looking_at


class Selecting(Case):
    def test_a_click_selects_and_names_stay_text(self) -> None:
        self.assertEqual(
            self.click_on(self.pages.row("diorama", tick=30, kind="missile"))["mover"],
            HOSTILE_MOVER,
        )
        self.page.select_option("#missiles-by", "mover")
        expect(self.page.locator("#legend")).to_contain_text(HOSTILE_MOVER)
        state = self.click_on(self.pages.row("diorama", tick=30, kind="unit", group=HOSTILE_GROUP))
        self.assertEqual((state["group"], state["radius"]), (HOSTILE_GROUP, "1"))
        self.assertEqual(self.page.locator("b").count(), 0)
        self.press("Escape")
        expect(self.page.locator("#inspector")).to_be_hidden()

    def test_what_is_followed_is_where_the_trace_has_it(self) -> None:
        walker = self.pages.row("diorama", tick=40, kind="unit", group="walkers")
        self.click_on(walker)
        self.press("f")
        marker = self.page.locator("#marker").bounding_box()
        for tick in [1, 63, 64, 65, 128, 150]:
            self.page.fill("#timeline", str(tick))
            wait_until_drawn(self.page)
            row = self.pages.row("diorama", tick=tick, kind="unit", id=walker["id"])
            self.assert_shown_at([row[axis] for axis in "xyz"])
            self.assertEqual(self.page.locator("#marker").bounding_box(), marker)

    def test_it_interpolates_between_ticks(self) -> None:
        before, after = (self.pages.row("diorama", tick=tick, kind="missile") for tick in (64, 65))
        self.open(f"tick=64.25&at={after['x']},{after['y']},{after['z']}&distance=10")
        self.press("n")
        self.assert_shown_at([0.75 * before[axis] + 0.25 * after[axis] for axis in "xyz"])

    def test_a_missile_that_has_ended_says_how(self) -> None:
        ending = self.pages.row("range", "-events", event="hit")
        missile = self.pages.row("range", tick=10, kind="missile", id=ending["missile"])
        self.assertEqual(self.click_on(missile, "range")["ends"], f"tick {ending['tick']}")
        self.page.click("#to-end")
        self.assert_tick(ending["tick"])
        # The second is many chunks on.
        for tick in [ending["tick"], 600]:
            self.seek(tick)
            wanted = {
                "outcome": "hit",
                "ended": f"tick {ending['tick']}",
                "struck": "solid",
                "missed by": "10.50 cells",
                "speed": "8.0 cells/s",
                "mover": "Slug",
            }
            self.assertLessEqual(wanted.items(), self.listed("#state").items())
            self.assert_shown_at([ending[axis] for axis in "xyz"])
        launch = self.pages.row("range", "-events", event="launched", missile=missile["id"])
        self.press("Shift+E")
        self.assert_tick(launch["tick"])
        self.press(",")
        self.assertEqual(self.listed("#state"), {"begins": f"tick {launch['tick']}"})

    def test_entities_are_found_by_outcome_name_or_id(self) -> None:
        ending = self.pages.row("range", "-events", event="expired")
        squib = f"missile {ending['missile']}"
        self.open("tick=600&panel=0", "range")
        self.press("/")
        found = self.page.locator("#matches button > :first-child")
        for query, count in [("slug", 2), ("HIT slug", 1), ("died", 1), ("nothing", 0)]:
            self.page.fill("#query", query)
            expect(self.page.locator("#found")).to_have_text(f"{count} found")
            expect(found).to_have_count(count)
        for query in ["expired", "feeble", squib]:
            self.page.fill("#query", "")
            # Typed, since most letters are also the viewer's keys.
            self.page.keyboard.type(query)
            expect(found).to_have_text([squib])
        self.press("Enter")
        self.assert_tick(ending["tick"])
        expect(self.page.locator("#selected")).to_have_text(squib)
        expect(self.page.locator("#marker")).to_be_in_viewport()

    def test_a_click_takes_what_is_in_front(self) -> None:
        missile = self.pages.row("range", tick=32, mover="Squib")
        giant = self.pages.row("range", tick=32, group="giants")
        self.open("tick=0", "range")
        for yaw, wanted in [(-90, missile), (90, giant)]:
            self.go(f"{looking_at(missile)}&distance=40&pitch=0&yaw={yaw}")
            canvas = self.box("#canvas")
            # Nobody clicks on the very pixel.
            self.page.mouse.click(canvas["width"] / 2 - 2, canvas["height"] / 2 + 2)
            self.assert_selected(wanted)

    def test_a_shaking_ferry_has_its_true_speed_and_its_rider_names_it(self) -> None:
        ferry = self.pages.row("range", tick=50, kind="platform")
        rider = self.pages.row("range", tick=50, group="passengers")
        state = self.click_on(rider, "range")
        self.assertEqual(state["platform"], f"platform {ferry['id']} (ferry)")
        self.go(f"select=platform+{ferry['id']}")
        self.assertEqual(self.listed("#state")["speed"], "1.5 cells/s")

    def test_the_next_entity_is_a_live_one_and_a_new_one(self) -> None:
        # The next from this missile is its victim.
        missile = self.pages.row("range", tick=10, mover="Slug", x=-20)
        hidden = "solids,platforms,vines,triggers"
        self.open(f"{looking_at(missile)}&distance=150&pitch=90&hide={hidden}", "range")
        self.press("n", "f")
        self.assert_selected(missile)
        # By now every missile has ended, and the victim has died.
        self.seek(100)
        self.page.select_option("#speed", "1/16×")
        self.page.click("#play")
        for is_followed in [True, False]:
            names = set()
            for _ in range(3):
                before = self.page.inner_text("#selected")
                self.page.keyboard.press("n")
                expect(self.page.locator("#selected")).not_to_have_text(before)
                names.add(self.listed("#state").get("group"))
            self.assertEqual(names, {"giants", "passengers", "burglars"}, is_followed)
            self.page.keyboard.press("f")
