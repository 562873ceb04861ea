import pytest
from playwright.sync_api import expect

from tests.browser import chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def tab():
    """Share one tab among all tests, because Chromium takes a second to open each."""
    with chromium() as browser:
        page = browser.new_page()
        page.faults = faults = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on(
            "request",
            lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url),
        )
        yield page


@pytest.fixture
def page(tab):
    """Fail the test on any console error, dialog or request to another host."""
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.emulate_media(color_scheme="light")
    tab.faults.clear()
    yield tab
    seen = list(tab.faults)
    tab.goto("about:blank")
    assert seen == []
