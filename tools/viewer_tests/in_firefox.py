"""One pass in Firefox through what differs between browsers: shaders, unpacking, keys and focus."""

import unittest

from firefox import Firefox, firefox

from .case import Case, looking_at

DRAWN = "#canvas[aria-busy=false]"


def picture(browser: Firefox) -> bytes:
    browser.find(DRAWN)
    return browser.screenshot("#canvas")


class InFirefox(unittest.TestCase):
    def test_it_draws_selects_and_plays(self) -> None:
        pages = Case.pages
        missile = pages.row("diorama", tick=86, kind="missile")
        browser = self.enterContext(firefox())
        browser.send("Navigate", url=pages.address("diorama", f"{looking_at(missile)}&pitch=60"))
        self.assertEqual(browser.text(f"body:has({DRAWN}) #message"), "")

        # These layers leave the legend as it is, so only the drawing can change the picture.
        pictures = [picture(browser)]
        for layer in ["trails", "solids", "ground"]:
            browser.click(f"[name={layer}]")
            pictures.append(picture(browser))
        self.assertEqual(len(set(pictures)), len(pictures))
        self.assertEqual(browser.evaluate("canvas.getContext('webgl2').getError()"), 0)

        browser.click("#canvas")
        self.assertEqual(browser.text(f"body:has({DRAWN}) #selected"), f"missile {missile['id']}")
        browser.press("c")
        self.assertIn("copied", browser.text("#note:not(:empty)"))
        self.assertIn(f"select=missile+{missile['id']}", browser.send("GetCurrentURL"))

        browser.click("#top")
        browser.press(" ")
        self.assertIn(
            "tick 150 of", browser.text(f"body:has({DRAWN}) #play[aria-label=Play] ~ #clock")
        )
        self.assertEqual(browser.evaluate("document.getElementById('top').ariaPressed"), "true")
        self.assertEqual(browser.text("#message"), "")
