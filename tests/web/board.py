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
        self.problems = page.locator("#problems")
        self.line = page.locator("#line .move")
        self.branches = page.locator("#line .branch button")
        self.review = page.locator("#review")
        self.dialog = page.get_by_role("dialog")

    def cleared(self):
        """Tests share a page, since starting one takes longer than most of them."""
        self.page.unroute_all(behavior="ignoreErrors")  # A test that failed may have left a route.
        if self.dialog.count():
            self.press("Escape")
        self.page.evaluate("scrollTo(0, 0)")
        self.open("at=0")
        expect(self.note).to_contain_text("either a deal or a board")
        return self

    def open(self, fragment):
        self.page.goto(f"{self.url}#{fragment}")

    def load(self, fragment, verdict="Winnable"):
        """Opens a link as the page writes it, and waits for all the answers about its position."""
        self.open(fragment)
        self.expect_link(fragment)
        expect(self.note).not_to_contain_text("Starting")
        expect(self.verdict).to_have_text(verdict)
        self.settle()

    def settle(self):
        """Waits for every answer."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.page.locator("#waiting[hidden]").wait_for(state="attached")

    @contextmanager
    def slow(self, call="*"):
        """No answer comes before the block ends, which is the worst that a slow server can do."""
        held, pattern = [], f"**/freecell.v1.FreeCellService/{call}"
        self.page.route(pattern, lambda route: route.continue_() if held is None else held.append(route))
        try:
            yield
        finally:
            routes, held = held, None
            for route in routes:
                route.continue_()
            self.page.unroute(pattern)

    def expect_link(self, fragment):
        expect(self.page).to_have_url(f"{self.url}#{fragment}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def go_to_deal(self, text):
        self.page.get_by_label("Go to deal").fill(text)
        self.press("Enter")

    @contextmanager
    def calls(self, name):
        """Yields a list of the requests that the page makes to one method."""
        requests = []

        def note(request):
            if request.url.endswith(f"/{name}"):
                requests.append(request.post_data_json)

        self.page.on("request", note)
        yield requests
        self.page.remove_listener("request", note)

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

    def choose(self, rules):
        for label, title in rules.items():
            if not (field := self.dialog.get_by_label(label, exact=True)).is_visible():
                self.dialog.get_by_text("House rules").click()
            field.select_option(label=title)

    def start(self, way, fields, variant=None, rules=None):
        self.click("New game")
        self.choose(({"Variant": variant} if variant else {}) | (rules or {}))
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
