"""The main jobs, in a second browser."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from tests.servers import wait_until

FIREFOX, DRIVER = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
OFF_THE_NETWORK = {"network.dns.disabled": True, "network.proxy.type": 0}

pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="Firefox or geckodriver is not installed")


class Firefox:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def open(self, fragment, verdict):
        self.driver.get("about:blank")
        self.driver.get(f"{self.url}#{fragment}")
        self.expect("#verdict-word", verdict)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def expect(self, selector, text):
        read = "return document.querySelector(arguments[0])?.textContent ?? ''"
        wait_until(lambda: text in self.driver.execute_script(read, selector))

    def expect_link(self, fragment):
        wait_until(lambda: self.driver.current_url == f"{self.url}#{fragment}")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def click(self, selector):
        """Waits for the server first, since its answers may replace the element."""
        wait_until(lambda: self.find("#waiting").get_property("hidden"))
        self.find(selector).click()

    def double_click(self, selector):
        ActionChains(self.driver, duration=0).double_click(self.find(selector)).perform()

    def drag(self, source, target):
        ActionChains(self.driver).drag_and_drop(self.find(source), self.find(target)).perform()


@pytest.fixture(scope="module")
def firefox(server):
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    options.preferences.update(OFF_THE_NETWORK | {"ui.prefersReducedMotion": 1})
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        yield Firefox(driver, f"http://{server.http_address}/")


def test_a_game_is_started_played_reviewed_and_won(firefox):
    firefox.open("deal=11982", "Lost")
    firefox.press("n", "617")
    Select(firefox.find("#rule-app")).select_by_visible_text("PySolFC")
    firefox.click("#new-game .primary")
    firefox.expect("#verdict-word", "Winnable")

    firefox.press("3a")
    firefox.expect("#verdict-word", "Lost")
    firefox.expect_link("deal=617&app=pysolfc&moves=3a")
    firefox.press("r")
    firefox.expect("#line", "3a??")
    firefox.click("#line button")
    firefox.expect("#note", "Better: ")

    firefox.drag("[data-card=QH]", "[data-card=KS]")
    firefox.expect("#line", "82")
    firefox.press("i")
    firefox.expect("#note", "Move the ")
    firefox.press("s", Keys.END)
    firefox.expect("#verdict-word", "Won")


def test_the_main_line_and_its_review_outlast_a_side_line_back_and_a_reload(firefox):
    firefox.open("deal=617&moves=1a+ab&at=1", "Winnable")
    firefox.press("r", "82")
    firefox.expect_link("deal=617&moves=1a+ab&side=2.82&line=1")
    firefox.driver.back()
    firefox.expect("#review", "Par is ")
    firefox.driver.forward()
    firefox.expect("#line-name", "Side line")
    firefox.driver.refresh()
    firefox.expect("#line-name", "Side line")
    firefox.click("[data-command=mainLine]")
    firefox.expect("#review", "Par is ")


def test_no_input_is_lost_or_misread(firefox):
    firefox.open("deal=617", "Winnable")
    firefox.press("n")
    firefox.double_click("[data-close]")
    firefox.press("83231a")
    firefox.expect_link("deal=617&moves=83+1a")
    firefox.expect("#problems", "2 → 3 was refused")

    firefox.find("#go-to-deal input").send_keys("1")
    firefox.double_click("#go-to-deal button")
    firefox.press("1a 2b")
    firefox.expect_link("deal=1&moves=1a+2b")
    firefox.press("n", "5", Keys.ENTER, "1a2b")
    firefox.expect_link("deal=5&moves=1a+2b")


def test_a_challenge_is_set_and_met(firefox):
    firefox.open("deal=1&columns=13&cells=10", "Winnable")
    firefox.press("n")
    firefox.find("#rule-goal").send_keys("1 ace")
    firefox.find("#rule-within").send_keys("9", Keys.ENTER)
    firefox.press("13-m")
    firefox.expect("#goal", "8 moves left")
    firefox.press("s", Keys.END)
    firefox.expect("#verdict-detail", "The goal is met")
