"""`explore` in a real JupyterLab on this machine, in a real browser."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import oddsmith
from support.places import ROOT

CELLS = [
    """import oddsmith
oddsmith.explore("zombies", "bestiary.shambler.body", "party.*.cool", "rulings.guns_in_melee",
    "formulas.defence", "tactics.party")""",
    """endless = oddsmith.explore("wills", "assumed.kill_chance", trials=100)
endless._trials = 10**10
endless""",
]
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook with those cells, under a server that is started as `make lab` does."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    link = nbformat.v4.new_markdown_cell("[the manual](../docs/notebooks.md)")
    cells = [*map(nbformat.v4.new_code_cell, CELLS), link]
    (tmp_path / "notebooks").mkdir()
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "notebooks/tour.ipynb")
    (as_make_does,) = re.findall(r"jupyter lab (.*)", (ROOT / "Makefile").read_text("utf-8"))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    options = [
        *as_make_does.split(),
        "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--port-retries=0",
        "--LabApp.news_url=None", "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]  # fmt: skip
    private = {f"JUPYTER_{name}_DIR": str(tmp_path / f".{name}") for name in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, stderr=subprocess.PIPE, text=True,
        env={**os.environ, **private, "JUPYTER_TOKEN": token},
    ) as server:  # fmt: skip
        try:
            assert any("is running at" in line for line in server.stderr)
            yield f"http://127.0.0.1:{port}/lab/tree/notebooks/tour.ipynb?token={token}"
        finally:
            server.terminate()
            server.communicate()


@pytest.mark.slow
def test_a_designer_slides_stops_saves_and_follows_a_link(lab, tmp_path):
    browser_path = shutil.which("chromium") or pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_path, args=OFFLINE).new_page()
        page.set_viewport_size({"width": 1300, "height": 1000})
        page.set_default_timeout(180_000)
        page.goto(lab)
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.press("Shift+Enter")
        expect.set_options(timeout=60_000)
        first, second = (page.locator(".jp-CodeCell").nth(place) for place in (0, 1))
        expect(first.get_by_text("nothing changed yet")).to_be_visible(timeout=180_000)
        first.locator(".noUi-handle").press("ArrowRight")
        expect(first.get_by_text("the shambler's Body at 4")).to_be_visible()
        expect(first.get_by_role("row").filter(has_text="wiped out")).to_contain_text("rises")
        first.get_by_role("combobox").last.select_option(label="nearest")
        first.get_by_role("checkbox").click()
        formula = first.get_by_role("textbox").nth(1)
        formula.fill('run + "')
        formula.press("Enter")
        expect(first.get_by_text("This cannot be played")).to_be_visible()
        formula.fill("run + 4")
        formula.press("Enter")
        expect(first.locator(".figures").filter(has_text="run + 4")).to_be_visible()
        first.get_by_text("Save as a scenario").click()
        expect(first.get_by_text("Saved as explored.toml")).to_be_visible()
        saved = oddsmith.load(tmp_path / "notebooks" / "explored.toml")
        assert [saved.get(path) for path in ("bestiary.shambler.body", "tactics.party")] == [4, "nearest"]
        page.screenshot(path=tmp_path / "explore.png")

        second.locator(".cm-content").click()
        page.keyboard.press("Shift+Enter")
        expect(second.get_by_text("nothing changed yet")).to_be_visible()
        second.locator(".noUi-handle").press("ArrowRight")
        second.get_by_role("button", name="Stop").click()
        expect(second.get_by_text("Stopped.")).to_be_visible()
        expect(second.get_by_role("table")).to_have_count(0)
        page.screenshot(path=tmp_path / "stopped.png")

        # With Python deaf to it, the browser by itself takes the figures away.
        page.evaluate("() => { WebSocket.prototype.send = () => {} }")
        first.locator(".noUi-handle").press("ArrowRight")
        expect(first.get_by_text("Waiting to play this setting")).to_be_visible()
        expect(first.locator(".figures")).to_be_hidden()

        page.get_by_role("link", name="the manual").click()
        expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Notebooks")
