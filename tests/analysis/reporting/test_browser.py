import io
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect, sync_playwright

import oddsmith
from support.suites import SCRIPT, target, write_suite

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def brightness(part):
    return ImageStat.Stat(Image.open(io.BytesIO(part.screenshot())).convert("L")).mean[0]


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
def test_each_target_links_to_its_game_and_the_page_works_offline_on_a_phone_in_the_dark_and_in_print(
    command, throw
):
    stats = {"defense": 4, "body": 3, "speed": 1, "react": 0}
    named = {f"bestiary.{SCRIPT}": stats, "scenes.1.horde": {SCRIPT: 16}}
    sections = [
        {"kind": "sweep", "scenario": "zombies", "set": named, "vary": f"bestiary.{SCRIPT}.body=2..4"},
        {"kind": "rulings", "scenario": "zombies", "only": "rulings"},
    ]
    write_suite(target(set=named), sections=sections)
    assert command("report").code == 0
    targets = [
        target(set=named | {"party.cop.shoot": 9}, between=[0, 1]),
        target(name="W" * 90, between=[0.5, 0.6], vary="bestiary.shambler.body"),
        target("throw", name="Even", metric="win"),
        target("throw", name=SCRIPT, metric="win", between=[0.62, 0.7], known_miss=True),
    ]
    write_suite(*targets, sections=sections)
    built = oddsmith.report(baseline="report/results.json")
    shutil.copy(built.page, "alone.html")
    address = Path("alone.html").absolute().as_uri()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
        page.click("text=Targets that are met")
        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 800})
            for row in built.verdicts.to_dict("records"):
                page.get_by_role("link", name="Overview", exact=True).click()
                expect(page.locator(".game:visible")).to_have_count(0)
                page.locator("main a[href*=target]:visible", has_text=row["name"]).click()
                there = page.locator(f"#{row['system']} :target")
                expect(there).to_contain_text(row["name"])
                expect(page.locator(".game:visible")).to_have_count(1)
                expect(there if row["verdict"] == "pass" else there.locator("img").first).to_be_in_viewport()

        page.get_by_role("link", name="Overview", exact=True).click()
        page.locator("text=See the chart").last.click()
        expect(page.locator("#throw :target img")).to_be_in_viewport(ratio=1)

        page.click("text=All on one page")
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert f"attacks {SCRIPT} " in page.inner_text("body")
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.eval_on_selector_all(
                ".command", "all => all.every(e => e.scrollWidth <= e.clientWidth)"
            )
        chart = page.locator(".wide img").first
        assert brightness(chart) > 200
        page.emulate_media(color_scheme="dark")
        assert brightness(chart) < 70 and brightness(page) < 70
        chart.click()
        assert chart.bounding_box()["width"] > 360

        page.get_by_role("link", name="Overview", exact=True).click()
        page.emulate_media(media="print")
        expect(page.locator(".game:visible")).to_have_count(2)
        assert brightness(page) > 200
    assert (requests, complaints) == ([address], [])
