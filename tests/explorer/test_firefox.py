"""The main tasks in Firefox. Playwright drives only a build of its own, so this goes through geckodriver."""

import os
import shutil

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

# It has no reason to call anything but the page.
QUIET = [
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "dom.push.connection.enabled",
]


class Player:
    def __init__(self, driver, url, downloads):
        self.driver = driver
        self.url = url
        self.downloads = downloads

    def until(self, is_so):
        return WebDriverWait(self.driver, 20, 0.05, [StaleElementReferenceException]).until(lambda _: is_so())

    def find(self, selector, text=""):
        """The first that has this text, once there is one."""

        def first():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((it for it in found if text in it.get_attribute("textContent")), None)

        return self.until(first)

    def visit(self, query, games=None):
        self.driver.get(f"{self.url}/?{query}")
        self.find("#side[aria-busy=false]")
        if games is not None:
            self.expect_games(games)

    def expect_games(self, count):
        self.until(lambda: self.find(":not(.old) > .total").text.split()[0] == str(count))

    def expect_stones(self, points):
        script = "return [...document.querySelectorAll('#drawing .stone:not(.novelty)')].map(it => it.dataset.point)"
        self.until(lambda: sorted(self.driver.execute_script(script)) == sorted(points.split()))

    def press(self, text):
        self.find("button", text).click()

    def keys(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def control(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def drag(self, *points):
        """With one point it is a click."""
        script = """const board = document.getElementById("board");
            const at = new DOMPoint(...arguments).matrixTransform(board.getScreenCTM());
            return [Math.round(at.x), Math.round(at.y)];"""
        actions = ActionBuilder(self.driver, duration=20)
        for number, point in enumerate(points):
            pixel = self.driver.execute_script(script, *(ord(letter) - ord("a") for letter in point))
            actions.pointer_action.move_to_location(*pixel)
            if number == 0:
                actions.pointer_action.pointer_down()
        actions.pointer_action.pointer_up()
        actions.perform()

    def download(self, button, name):
        self.press(button)
        file = self.downloads / name
        # The file is there, and empty, while its content goes to another.
        self.until(lambda: file.exists() and file.stat().st_size > 0)
        return file.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def player(site, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    options = FirefoxOptions()
    options.binary_location = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox") or ""
    geckodriver = os.environ.get("GECKODRIVER") or shutil.which("geckodriver")
    assert options.binary_location and geckodriver, "Firefox or geckodriver is not on PATH"
    options.add_argument("-headless")
    for name in QUIET:
        options.set_preference(name, False)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    with Firefox(options, FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1280, 850)
        yield Player(driver, site.url, downloads)


def test_moves_are_played_and_a_game_is_read_and_closed(player):
    player.visit("", games=90)
    player.drag("pd")
    player.keys("a", Keys.ARROW_RIGHT)
    player.expect_games(30)
    player.driver.back()
    player.expect_stones("pd dp")
    player.press("Games")
    Select(player.find("select[aria-label=Order]")).select_by_value("oldest")
    player.find(":not(.old) > .list .match", "1991").click()
    player.keys(Keys.ARROW_RIGHT)
    player.expect_stones("pd dp pq")
    player.keys(Keys.ESCAPE)
    player.expect_games(90)
    player.until(lambda: "1991" in player.driver.switch_to.active_element.text[:60])


def test_an_area_is_searched_for_and_filtered(player):
    player.visit("size=13&moves=dd,fc,cf", games=2)
    player.drag("aa", "cc", "ff")
    player.expect_games(3)
    player.press("In this order")
    player.expect_games(2)
    player.press("Filters")
    player.find("#filter-black").send_keys("ze")
    player.find(".suggestions button", "Zed").click()
    player.expect_games(1)


@pytest.mark.parametrize("by_button", [False, True])
def test_a_diagram_goes_through_the_clipboard(player, by_button):
    query, stones = (
        ("size=13&moves=dd,fc,cf&rect=bb:ff&here=1&next=B", "dd fc cf") if by_button else ("size=5x4&moves=ba", "ba")
    )
    player.visit(query, games=1)
    if by_button:
        player.press("Save")
        player.press("Copy the diagram")
        player.find("#saving-status", "The diagram is copied.")
    else:
        player.control("c")
    player.visit("", games=90)
    player.control("v")
    player.expect_games(1)
    player.expect_stones(stones)


def test_files_are_downloaded(player):
    player.visit("moves=pd,dp&since=2006", games=45)
    for button, name, part, count in [
        ("Download the games found", "games.sgf", "PB[", 45),
        ("Download the tree", "tree.sgf", "SZ[19]", 1),
        ("Download it as SVG", "diagram.svg", "45 games", 1),
    ]:
        player.press("Save")
        assert player.download(button, name).count(part) >= count


def test_a_file_is_reviewed(player, tmp_path):
    (tmp_path / "mine.sgf").write_text("(;SZ[19];B[pd];W[dp];B[jj])")
    player.visit("", games=90)
    player.press("Open")
    player.find("#picker").send_keys(str(tmp_path / "mine.sgf"))
    player.find(".novelty[data-point=jj]")
    player.driver.refresh()
    player.expect_stones("pd dp")
    player.find(".part[aria-current]")
    assert "New on the whole board" in player.download("Download with the review", "reviewed.sgf")


def test_analysis_and_a_report_are_read(player):
    player.visit("game=99")
    player.find("[aria-label='Next mistake']").click()
    player.find("#analysis p", "it lost 4.0")
    # Firefox draws nothing for a circle that lacks a radius.
    assert player.find(".better circle").rect["width"] > 10
    player.press("Ren")
    player.press("Report")
    player.find("#losses a").click()
    player.find("#progress", "Move 5 of 6")
