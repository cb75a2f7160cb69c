#!/usr/bin/env python3
"""Drives the explorer in headless Chromium: browser.py BINARY, where BINARY has the `server` feature.

Needs the playwright package, and Chromium on PATH or named by CHROMIUM.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

HOSTILE = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
GAMES = f"""
(;SZ[9]PB[<b>Ana</b>]PW[Bo]DT[1990]RE[B+R];B[gc]C[{HOSTILE}]LB[aa:<i>](;W[cg];B[gg];W[cc])(;W[ee]C[Bold.];B[ge]))
(;SZ[9]PB[Cy]PW[Di]DT[2005]RE[W+1];B[gc];W[cg];B[cc];W[hc])
(;SZ[9]PB[Ed]PW[Flo]RE[W+R];B[ee];W[cc];B[gc])
"""
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
stack = ExitStack()


def serve(store, *args):
    command = [BINARY, "serve", store, "--port", "0", "--json", *args]
    server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
    stack.callback(server.kill)
    return json.loads(server.stdout.readline())["url"]


def setUpModule():
    global browser, url, guarded_url
    unittest.addModuleCleanup(stack.close)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    (folder / "games.sgf").write_text(GAMES)
    subprocess.run([BINARY, "import", folder / "store", folder / "games.sgf"], check=True)
    url, guarded_url = serve(folder / "store"), serve(folder / "store", "--token", "sesame")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or sys.exit("Chromium is not on PATH")
    chromium = stack.enter_context(sync_playwright()).chromium
    browser = chromium.launch(executable_path=path, args=FLAGS, chromium_sandbox=not is_root)
    stack.callback(browser.close)
    expect.set_options(timeout=20_000)


class Explorer(unittest.TestCase):
    def visit(self, address, **options):
        self.page = browser.new_page(**options)
        self.addCleanup(self.page.close)
        self.find = self.page.locator
        faults, origin = [], address.split("/?")[0]
        self.page.on("pageerror", lambda error: faults.append(error))
        self.page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        self.page.on("request", lambda request: origin in request.url or faults.append(request.url))
        self.addCleanup(lambda: self.assertEqual(faults, []))
        self.page.goto(address)

    def pixel(self, point):
        return self.page.evaluate(
            """([x, y]) => {
                const at = new DOMPoint(x, y).matrixTransform(document.getElementById("board").getScreenCTM());
                return [at.x, at.y];
            }""",
            [ord(letter) - ord("a") for letter in point],
        )

    def play(self, points):
        for point in points.split():
            self.page.mouse.click(*self.pixel(point))

    def expect_games(self, text):
        expect(self.find(".total")).to_have_text(text)

    def expect_stones(self, points):
        stones = self.find("#drawing .stone")
        for point in points.split():
            expect(stones.and_(self.find(f"[data-point={point}]"))).to_have_count(1)
        expect(stones).to_have_count(len(points.split()))

    def test_moves_are_played_and_the_url_keeps_them(self):
        self.visit(url)
        self.expect_games("3 games")
        self.play("gc")
        self.expect_games("2 games")
        expect(self.find(".next[data-point=cg]")).to_have_text("a")
        self.page.keyboard.press("a")
        self.expect_stones("gc cg")
        expect(self.page).to_have_url(re.compile("moves=gc,cg"))
        self.page.reload()
        self.expect_stones("gc cg")
        self.page.go_back()
        self.expect_stones("gc")

    def test_a_capture_makes_a_ko_that_cannot_be_retaken(self):
        self.visit(f"{url}/?size=5x4")
        self.expect_games("0 games")
        self.play("ba ca ab db bc cc ed bb cb bb")
        expect(self.find("#alert")).to_contain_text("retakes a ko")
        self.expect_stones("ba ca ab db bc cc ed cb")
        expect(self.find(".square[data-point=bb]")).to_have_count(1)

    def test_a_game_opens_and_steps_through_its_variations(self):
        self.visit(f"{url}/?size=9&moves=gc")
        self.find(".match").first.click()
        expect(self.find("#game")).to_contain_text("Move 1 of 4")
        expect(self.find("#variations a")).to_have_text(["C3", "E5"])
        for keys, stones in [("ArrowRight", "gc cg"), ("ArrowDown ArrowRight", "gc ee ge"), ("End ArrowLeft", "gc cg gg"), ("Home", "")]:
            for key in keys.split():
                self.page.keyboard.press(key)
            self.expect_stones(stones)
        with self.page.expect_download() as download:
            self.page.get_by_text("Download SGF").click()
        self.assertIn("PW[Bo]", Path(download.value.path()).read_text())

    def test_a_dragged_rectangle_is_searched(self):
        self.visit(f"{url}/?size=9&moves=gc")
        self.expect_games("2 games")
        self.page.mouse.move(*self.pixel("fd"))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel("ia"), steps=3)
        self.page.mouse.up()
        expect(self.find("#summary")).to_contain_text("F9:J6")
        self.expect_games("3 games")
        expect(self.find(".move")).to_have_count(1)
        self.page.get_by_text("White next").click()
        self.expect_games("1 game")

    def test_names_and_comments_stay_text(self):
        self.visit(f"{url}/?node=1")
        expect(self.find(".comment .text")).to_have_text(HOSTILE)
        expect(self.find("#game")).to_contain_text("<b>Ana</b>")
        expect(self.find(".label")).to_have_text("<i>")
        expect(self.find("main script, main img, main b, main i")).to_have_count(0)
        self.assertIsNone(self.page.evaluate("window.ran"))

    def test_filters_narrow_the_games_and_a_wrong_one_is_explained(self):
        self.visit(f"{url}/?size=9")
        self.expect_games("3 games")
        self.find("summary").click()
        self.find("[name=since]").fill("2000")
        self.page.keyboard.press("Enter")
        self.expect_games("1 game")
        self.find("[name=since]").fill("soon")
        self.page.keyboard.press("Enter")
        expect(self.find("#summary .error")).to_contain_text("since")

    def test_a_token_is_asked_for(self):
        self.visit(guarded_url)
        self.find("[name=token]").fill("wrong")
        self.page.keyboard.press("Enter")
        expect(self.find("#refused")).to_be_visible()
        self.find("[name=token]").fill("sesame")
        self.page.keyboard.press("Enter")
        self.expect_games("3 games")

    def test_a_phone_fits_the_page_and_plays_by_touch(self):
        self.visit(url, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
        self.expect_games("3 games")
        self.page.touchscreen.tap(*self.pixel("gc"))
        self.expect_games("2 games")
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), 360)


if __name__ == "__main__":
    BINARY = sys.argv.pop(1)
    unittest.main()
