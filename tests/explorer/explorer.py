"""The page, as a player uses it."""

import time
from pathlib import Path
from urllib.parse import parse_qsl, urlparse

import pytest
from playwright.sync_api import expect

# Taps that come sooner after each other may count as one double tap.
DOUBLE_TAP_SECONDS = 0.45

# For what does not depend on the screen.
on_a_laptop = pytest.mark.parametrize("explorer", ["laptop"], indirect=True)


class Explorer:
    def __init__(self, page, url, is_touch):
        self.page = page
        self.url = url
        self.is_touch = is_touch
        self.find = page.locator
        self.last_tap = 0
        self.faults = []
        self.asked = []
        self.cancelled = []
        self.held = []
        self.listeners = {
            "pageerror": lambda error: self.faults.append(error),
            "console": lambda line: "Content Security" in line.text and self.faults.append(line.text),
            "request": lambda request: (self.asked if self.url in request.url else self.faults).append(request.url),
            "requestfailed": lambda request: self.cancelled.append(request.url),
        }
        for event, listener in self.listeners.items():
            page.on(event, listener)

    def leave(self):
        self.page.evaluate("sessionStorage.clear()")
        self.page.goto("about:blank")
        self.page.unroute_all(behavior="ignoreErrors")
        for event, listener in self.listeners.items():
            self.page.remove_listener(event, listener)

    def visit(self, query="", games=None):
        self.page.goto(f"{self.url}/?{query}")
        if games is not None:
            self.expect_games(games)

    def press(self, target):
        """Clicks or taps a locator, or the button that has this name."""
        if isinstance(target, str):
            target = self.button(target)
        if not self.is_touch:
            target.click()
            return
        time.sleep(max(0, self.last_tap + DOUBLE_TAP_SECONDS - time.monotonic()))
        target.tap()
        self.last_tap = time.monotonic()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def open_tab(self, name):
        self.press(self.find(f"#tab-{name}"))

    def keys(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def pixel(self, point):
        """Of a point such as `pd`, or of a column and a row from 0."""
        lines = [ord(letter) - ord("a") for letter in point] if isinstance(point, str) else point
        script = """([x, y]) => {
            scrollTo(0, 0);
            const at = new DOMPoint(x, y).matrixTransform(document.getElementById("board").getScreenCTM());
            return [at.x, at.y];
        }"""
        return self.page.evaluate(script, lines)

    def touch(self, point):
        self.press_at(*self.pixel(point))

    def play(self, points):
        for point in points.split():
            self.touch(point)

    def select(self, corner, opposite):
        if self.is_touch:
            self.press("Area")
            self.play(f"{corner} {opposite}")
            return
        self.page.mouse.move(*self.pixel(corner))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(opposite), steps=3)
        self.page.mouse.up()

    def set_filter(self, name, text):
        self.open_tab("filters")
        self.find(f"#filter-{name}").fill(text)
        self.keys("Enter")

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return Path(download.value.path()).read_text(encoding="utf-8")

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.keys("ControlOrMeta+v")

    def drop(self, name, content):
        script = """([name, bytes]) => {
            const data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], name));
            return data;
        }"""
        data = self.page.evaluate_handle(script, [name, list(content)])
        self.find("#board").dispatch_event("drop", {"dataTransfer": data})

    def middle(self, locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def press_at(self, x, y):
        """Clicks or taps whatever is there, without waiting or scrolling for it."""
        (self.page.touchscreen.tap if self.is_touch else self.page.mouse.click)(x, y)

    def hold(self, route):
        """Keeps the answers of a route back until `release`."""
        self.page.route(f"**/v1/{route}?*", lambda held: self.held.append(held))

    def release(self):
        held = list(self.held)
        self.held.clear()
        for route in held:
            route.continue_()
        self.page.unroute_all(behavior="ignoreErrors")

    def refuse(self, route, status, times):
        refusal = {"error": "the server has a fault"}
        self.page.route(f"**/v1/{route}?*", lambda asked: asked.fulfill(status=status, json=refusal), times=times)

    def questions(self, route):
        """The parameters of each request to a route so far."""
        return [dict(parse_qsl(urlparse(url).query)) for url in self.asked if f"/v1/{route}?" in url]

    def wait_until(self, is_so):
        for _ in range(1000):
            if is_so():
                return
            self.page.wait_for_timeout(20)
        raise AssertionError("it never came about")

    def expect_settled(self):
        expect(self.find("#side")).to_have_attribute("aria-busy", "false")

    def expect_games(self, count):
        expect(self.find(":not(.old) > .total")).to_have_text(f"{count} game{'' if count == 1 else 's'}")

    def stones(self):
        script = "stones => stones.map(stone => [stone.dataset.point, stone.classList[1]])"
        return dict(self.find("#drawing .stone:not(.novelty)").evaluate_all(script))

    def expect_stones(self, black="", white=""):
        expected = dict.fromkeys(black.split(), "B") | dict.fromkeys(white.split(), "W")
        try:
            self.wait_until(lambda: self.stones() == expected)
        finally:
            assert self.stones() == expected

    def expect_in_view(self, locator):
        expect(locator).to_be_in_viewport(ratio=0.99)
