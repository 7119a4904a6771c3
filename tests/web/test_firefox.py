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


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    options.preferences.update(OFF_THE_NETWORK | {"ui.prefersReducedMotion": 1})
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        yield driver


def test_a_game_is_started_played_reviewed_and_won(firefox, server):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def expect(selector, text):
        read = "return document.querySelector(arguments[0])?.textContent ?? ''"
        wait_until(lambda: text in firefox.execute_script(read, selector))

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    firefox.get(f"http://{server.http_address}/#deal=11982")
    expect("#verdict-word", "Lost")
    press("n", "617")
    Select(find("#rule-app")).select_by_visible_text("PySolFC")
    find("#new-game .primary").click()
    expect("#verdict-word", "Winnable")

    ActionChains(firefox).drag_and_drop(find("[data-card=KS]"), find(".pile[data-symbol=a]")).perform()
    press(Keys.LEFT, "3a")
    expect("#verdict-word", "Lost")
    assert firefox.current_url.endswith("#deal=617&app=pysolfc&moves=3a")
    press("r")
    expect("#line", "3a??")
    find("#line button").click()
    expect("#note", "Better: ")

    ActionChains(firefox).drag_and_drop(find("[data-card=QH]"), find("[data-card=KS]")).perform()
    expect("#line", "82")
    press("i")
    expect("#note", "Move the ")
    press("s", Keys.END)
    expect("#verdict-word", "Won")
