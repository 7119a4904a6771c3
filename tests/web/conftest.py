import pytest

from tests.web.board import PHONE, board_in
from tests.web.chromium import CHROMIUM, chromium


# Playwright keeps an event loop running in this thread, so it must end before other folders' asyncio tests.
@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed (Debian's chromium)")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def desktop_board(browser, server):
    with board_in(browser, server) as opened:
        yield opened


@pytest.fixture(scope="package")
def phone_board(browser, server):
    with board_in(browser, server, PHONE) as opened:
        yield opened


@pytest.fixture
def board(desktop_board):
    return desktop_board.cleared()


@pytest.fixture
def phone(phone_board):
    return phone_board.cleared()
