"""The analysis board as a player handles it."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce"}
PHONE = DESKTOP | {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=30_000)


class Board:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.title = page.get_by_role("heading", level=1)
        self.verdict = page.locator("#verdict-word")
        self.note = page.locator("#note")
        self.line = page.locator("#line button")
        self.dialog = page.get_by_role("dialog")

    def cleared(self):
        """Tests share a page, since starting one takes longer than most of them."""
        had_dialog = self.page.url.startswith(self.url) and self.dialog.count()
        self.open("at=0")
        if had_dialog:
            self.page.reload()  # The dialog would keep what was typed.
        expect(self.note).to_contain_text("either a deal or a board")
        return self

    def open(self, fragment):
        self.page.goto(f"{self.url}#{fragment}")

    def load(self, fragment, verdict="Winnable"):
        """Opens a link as the page writes it, and waits for all the answers about its position."""
        self.open(fragment)
        self.expect_link(fragment)
        self.settle()
        expect(self.verdict).to_have_text(verdict)

    def settle(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.page.locator("#waiting[hidden]").wait_for(state="attached")

    def expect_link(self, fragment):
        expect(self.page).to_have_url(f"{self.url}#{fragment}")

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pile(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{name}:"))

    def card(self, name):
        return self.page.locator(f"[data-card='{name}']")

    def spot(self, name):
        """A point near the top of a card or a pile, which shows even if the card is covered."""
        box = (self.card(name) if len(name) == 2 else self.pile(name)).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["width"] / 8

    def drag(self, card, onto):
        self.page.mouse.move(*self.spot(card))
        self.page.mouse.down()
        self.page.mouse.move(*self.spot(onto), steps=3)
        self.page.mouse.up()

    def tap(self, *names):
        for name in names:
            self.page.touchscreen.tap(*self.spot(name))

    def double_click(self, name):
        self.page.mouse.dblclick(*self.spot(name))

    def choices(self, heading):
        return self.page.get_by_role("list", name=heading).get_by_role("button")

    def start(self, way, fields, variant=None, rules=None):
        self.click("New game")
        if variant:
            self.dialog.get_by_label("Variant").select_option(label=variant)
        for label, title in (rules or {}).items():
            if not (field := self.dialog.get_by_label(label, exact=True)).is_visible():
                self.dialog.get_by_text("House rules").click()
            field.select_option(label=title)
        self.dialog.get_by_text(way, exact=True).click()
        for label, value in fields.items():
            self.dialog.get_by_label(label, exact=True).fill(value)
        self.click("Start")


@contextmanager
def board_in(browser, server, device=DESKTOP):
    """Fails if the page throws, breaks its security policy, or asks another site for anything."""
    url, faults = f"http://{server.http_address}/", []
    with browser.new_context(**device) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield Board(page, url)
    assert faults == []
