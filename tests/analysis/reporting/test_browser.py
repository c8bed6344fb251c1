import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from support.suites import SCRIPT, target, write_suite

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
def test_the_page_needs_no_network_logs_no_error_and_fits_a_phone(command):
    stats = {"defense": 4, "body": 3, "speed": 1, "react": 0}
    named = {f"bestiary.{SCRIPT}": stats, "scenes.1.horde": {SCRIPT: 16}}
    sections = [
        {"kind": "sweep", "scenario": "zombies", "set": named, "vary": f"bestiary.{SCRIPT}.body=2..4"},
        {"kind": "rulings", "scenario": "zombies", "only": "rulings"},
    ]
    write_suite(target(set=named), sections=sections)
    assert command("report").code == 0
    missed = target(name="W" * 90, between=[0.5, 0.6], vary="bestiary.shambler.body")
    write_suite(target(set=named | {"party.cop.shoot": 9}), missed, sections=sections)
    assert command("report", "--baseline", "report/results.json").code == 0
    shutil.copy("report/index.html", "alone.html")
    address = Path("alone.html").absolute().as_uri()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert f"attacks {SCRIPT} " in page.inner_text("body")
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]
        assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        chart = page.locator("img").first
        chart.click()
        assert chart.bounding_box()["width"] > 360
    assert (requests, complaints) == ([address], [])
