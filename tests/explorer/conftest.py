"""The explorer's tests need OKONOMI, a binary with the server, and the browsers that docs/explorer.md names."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from collection import GAMES
from explorer import Explorer
from playwright.sync_api import expect, sync_playwright

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
TOUCH = {"has_touch": True, "is_mobile": True}
DEVICES = {
    "laptop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 360, "height": 740}, **TOUCH},
    "small phone": {"viewport": {"width": 320, "height": 568}, **TOUCH},
    "half window": {"viewport": {"width": 900, "height": 700}},
    "sideways": {"viewport": {"width": 740, "height": 360}, **TOUCH},
}


class Site:
    """A store and its server."""

    def __init__(self, stack, folder, games, *options):
        self.folder = folder
        self.add(games)
        command = [os.environ["OKONOMI"], "serve", folder / "store", "--port", "0", "--json", *options]
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        stack.callback(server.kill)
        self.url = json.loads(server.stdout.readline())["url"]

    def run(self, command, *options):
        subprocess.run([os.environ["OKONOMI"], command, self.folder / "store", *options], check=True)

    def add(self, games):
        (self.folder / "games.sgf").write_text(games, encoding="utf-8")
        self.run("import", self.folder / "games.sgf")


@pytest.fixture(scope="session")
def new_site(tmp_path_factory):
    with ExitStack() as stack:
        yield lambda games, *options: Site(stack, tmp_path_factory.mktemp("site"), games, *options)


@pytest.fixture(scope="session")
def site(new_site):
    site = new_site(GAMES)
    site.run("comment", "--size", "6", "--moves", "C3", "--text", "A (very) small board.")
    site.run("analyse", "--from-records")
    return site


@pytest.fixture(scope="session")
def tabs():
    """One tab for each device. Starting one takes longer than most tests do."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert path, "Chromium is not on PATH"
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS, chromium_sandbox=not is_root)
        permissions = ["clipboard-read", "clipboard-write"]
        yield {
            name: browser.new_context(permissions=permissions, **device).new_page() for name, device in DEVICES.items()
        }
        browser.close()


@pytest.fixture(params=["laptop", "phone"])
def explorer(request, tabs, site):
    """The page, on each device. It must throw nothing, break no security rule and ask no other origin."""
    explorer = Explorer(tabs[request.param], site.url, is_touch="has_touch" in DEVICES[request.param])
    yield explorer
    explorer.leave()
    assert explorer.faults == []
