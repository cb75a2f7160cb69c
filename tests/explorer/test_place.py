"""The player's place: links, Back, and the way into and out of games and variations."""

import re
import time

import pytest
from explorer import on_a_laptop
from playwright.sync_api import expect

SCROLL = "[scrollY, document.getElementById('panel').scrollTop].map(Math.round)"


def test_closing_a_game_returns_to_the_position_area_filters_list_and_scroll_place(explorer):
    explorer.visit("moves=pd,dp&rect=N19:T14&since=1995&sort=oldest&tab=games", games=78)
    explorer.press("Show more")
    expect(explorer.find(".match")).to_have_count(70)
    row = explorer.find(".match").nth(45)
    row.scroll_into_view_if_needed()
    scroll = explorer.page.evaluate(SCROLL)
    assert max(scroll) > 1000
    address = explorer.page.url

    def reload_and_close():
        expect(explorer.page).to_have_url(re.compile("game="))
        explorer.page.reload()
        explorer.press("Close the game")

    for leave in [lambda: explorer.press("Close the game"), explorer.page.go_back, reload_and_close]:
        explorer.press(row)
        expect(explorer.find("#progress")).to_contain_text("Move 1 of")
        explorer.keys("ArrowRight " * 5)
        expect(explorer.find("#progress")).to_contain_text("Move 6 of")
        explorer.play("ss")
        leave()
        expect(explorer.find(".match")).to_have_count(70)
        explorer.expect_settled()
        explorer.expect_stones("pd", "dp")
        expect(explorer.find("#summary")).to_contain_text(re.compile("N19:T14.*78 games.*Since: 1995"))
        assert explorer.page.evaluate(SCROLL) == scroll
        assert explorer.page.url == address
        expect(row).to_be_focused()


def test_a_game_that_a_link_led_to_is_closed_on_its_position(explorer):
    explorer.visit("node=2")
    explorer.expect_stones("gc", "cg")
    explorer.press("Close the game")
    explorer.expect_games(2)
    explorer.expect_stones("gc", "cg")
    expect(explorer.find("#tab-game")).to_have_count(0)


def test_the_address_keeps_the_moves_and_steps_can_be_taken_back_and_again(explorer):
    explorer.visit("size=9", games=3)
    explorer.play("gc cg aa")
    expect(explorer.page).to_have_url(re.compile("moves=gc,cg,aa"))
    explorer.page.reload()
    explorer.expect_stones("gc aa", "cg")
    explorer.press(explorer.find("#first"))
    explorer.expect_stones()
    explorer.press(explorer.find("#last"))
    explorer.expect_stones("gc aa", "cg")
    explorer.keys("Home")
    explorer.expect_stones()

    # The steps together are one entry of the history, and have overwritten none.
    for black, white in [("gc aa", "cg"), ("gc", "cg")]:
        explorer.page.go_back()
        explorer.expect_stones(black, white)


def test_a_variation_has_its_own_end_and_a_way_out(explorer):
    explorer.visit("game=3")
    explorer.keys("ArrowRight ArrowRight")
    expect(explorer.find("#variations button")).to_have_text(["H4", "C9"])
    explorer.press(explorer.find("#variations button").last)
    explorer.keys("End")
    explorer.expect_stones("hd cc cd", "dh dc de")
    expect(explorer.find("#progress")).to_have_text("Move 6 of 6, variation")
    explorer.keys("ArrowLeft ArrowDown")
    explorer.expect_stones("hd cc dd", "dh dc")
    explorer.keys("Backspace")
    explorer.expect_stones("hd cc", "dh dc")
    explorer.press("Leave the variation")
    explorer.expect_stones("hd", "dh")
    explorer.press("Next comment")
    expect(explorer.find(".comment")).to_have_text("A quiet ending.")
    explorer.play("aa")
    explorer.press("Back to the game")
    explorer.expect_stones("hd hh ff", "dh dd fh")
    assert "PW[Teacher]" in explorer.download("Download SGF")


@on_a_laptop
@pytest.mark.parametrize(
    "query",
    [
        "size=9&moves=G7,W:cg",
        "size=9x9&moves=1.+G7+2.+C3",
        "size=9&moves=;B[gc];W[cg]",
        "node=1&moves=C3",
        "board=" + "%0A".join(["." * 9] * 2 + ["......X.."] + ["." * 9] * 6) + "&moves=W+C3",
    ],
)
def test_a_link_names_a_position_as_the_server_does(explorer, query):
    explorer.visit(f"{query}&tab=moves", games=2)
    explorer.expect_stones("gc", "cg")


@on_a_laptop
def test_a_wrong_link_says_what_is_wrong_and_keeps_what_is_right(explorer):
    explorer.visit("size=9&moves=gc,zz,cg", games=2)
    expect(explorer.find(".fault")).to_contain_text("move 2, “zz”")
    for query, cause in [("size=99", "size 99"), ("game=0&node=9", "no node 9"), ("record=x", "no longer has")]:
        explorer.visit(query)
        expect(explorer.find(".fault")).to_contain_text(cause)
    explorer.press("Close the game")
    explorer.expect_games(90)


def test_a_slow_reload_keeps_the_last_step_and_the_way_back(explorer):
    explorer.visit("moves=pd,dp&rect=N19:T14&since=1995&tab=games", games=78)
    explorer.press(explorer.find(".match").first)
    expect(explorer.find("#progress")).to_be_visible()

    def answer_late(route):
        time.sleep(0.8)
        route.continue_()

    explorer.page.route(lambda url: "/?" in url, answer_late, times=1)
    explorer.keys("Home")
    explorer.page.reload()
    expect(explorer.find("#progress")).to_contain_text("Move 0 of")
    explorer.press("Close the game")
    expect(explorer.page).to_have_url(re.compile("rect=N19:T14.*tab=games"))


def test_a_filter_that_is_set_in_a_game_outlasts_it(explorer):
    explorer.visit("moves=pd&tab=games&until=2015", games=75)
    explorer.press(explorer.find(".match").first)
    explorer.set_filter("since", "2011")
    explorer.set_filter("until", "")
    explorer.press("Close the game")
    explorer.expect_games(30)
    expect(explorer.find(".chip")).to_have_text(["Since: 2011"])
    explorer.expect_stones("pd")
    explorer.page.go_back()
    explorer.expect_games(75)


def test_each_place_has_its_own_title(explorer):
    for query, title in [
        ("size=9", "9×9 board · Moves"),
        ("moves=pd,dp&tab=games", "Q16 D4 · Games"),
        ("moves=pd&rect=N19:T14", "Q16 · N19:T14 · Moves"),
        ("game=1&move=2", "Cy – Di, move 2 · Game"),
        ("about=Lou+Bel&tab=player", "Lou Bel · 19×19 board · Player"),
    ]:
        explorer.visit(query)
        expect(explorer.page).to_have_title(f"{title} · okonomi")


def test_the_arrow_keys_work_the_board_after_an_order_is_chosen(explorer):
    explorer.visit("moves=pd,dp&tab=games", games=90)
    order = explorer.page.get_by_label("Order")
    order.dispatch_event("pointerdown")
    order.focus()
    order.select_option("oldest")
    explorer.keys("ArrowLeft")
    explorer.expect_stones("pd")
    expect(order).to_have_value("oldest")

    # Who works it by the keyboard stays in it.
    explorer.expect_settled()
    order.focus()
    explorer.keys("ArrowDown ArrowDown")
    expect(order).to_have_value("id")
