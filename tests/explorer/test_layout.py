"""What is in sight, on each screen."""

import pytest
from playwright.sync_api import expect

on_every_screen = pytest.mark.parametrize("explorer", ["laptop", "phone", "sideways"], indirect=True)
on_cramped_screens_too = pytest.mark.parametrize(
    "explorer", ["laptop", "phone", "sideways", "small phone", "half window"], indirect=True
)

# The text of every element that is wider than its box, or that leaves the window at a side.
CUT_OFF = """elements => elements
    .filter(it => it.checkVisibility())
    .filter(it => {
        const box = it.getBoundingClientRect();
        const isOutside = box.left < 0 || box.right > document.documentElement.clientWidth;
        return isOutside || it.scrollWidth > Math.ceil(box.width) + 1;
    })
    .map(it => it.textContent)"""


@on_cramped_screens_too
def test_the_board_the_buttons_and_a_comment_are_in_sight_together(explorer):
    explorer.visit("game=3")
    expect(explorer.find(".comment")).to_contain_text("Hello")
    explorer.press("Next comment")
    expect(explorer.find(".comment")).to_have_text("Better at A.")
    for part in ["#board", "#controls", "#close", "#tabs", ".comment"]:
        explorer.expect_in_view(explorer.find(part))


@on_every_screen
def test_the_games_are_one_press_away_and_not_below_the_greetings(explorer):
    explorer.visit("size=11", games=2)
    explorer.open_tab("games")
    explorer.expect_in_view(explorer.find(".match .player").first)


@on_cramped_screens_too
def test_no_text_is_cut_and_nothing_is_wider_than_the_screen(explorer):
    explorer.visit("game=20&rect=A19:K10&player=kim&swap_colors=1")
    expect(explorer.find(".move").first).to_be_visible()
    explorer.press("Set up")
    for tab in ["moves", "games", "years", "comments", "filters", "game", "review"]:
        explorer.open_tab(tab)
        explorer.expect_settled()
        assert explorer.find("button, select, .wins, .wins *, .head > *, #panel").evaluate_all(CUT_OFF) == [], tab
        assert explorer.page.evaluate("document.documentElement.scrollWidth") == explorer.page.viewport_size["width"]


@on_every_screen
def test_the_page_says_how_to_select_an_area(explorer):
    explorer.visit("size=9&moves=gc", games=2)
    hint = explorer.find(".hint:visible")
    expect(hint).to_contain_text("Press Area" if explorer.is_touch else "Drag")
    explorer.press("Area")
    expect(hint).to_contain_text("two opposite corners")
    explorer.expect_in_view(hint)


@pytest.mark.parametrize("explorer", ["phone"], indirect=True)
def test_a_finger_drags_an_area_once_it_is_asked_for(explorer):
    explorer.visit("size=9&moves=gc", games=2)
    explorer.press("Area")
    finger = explorer.page.context.new_cdp_session(explorer.page)
    for kind, points in [("Start", ["fd"]), ("Move", ["gb"]), ("Move", ["ia"]), ("End", [])]:
        touches = [dict(zip("xy", explorer.pixel(point), strict=True)) for point in points]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    finger.detach()
    expect(explorer.find("#summary")).to_contain_text("F9:J6")
    explorer.expect_stones("gc")


def test_shares_add_up_to_a_hundred(explorer):
    explorer.visit("moves=pd,dp", games=90)
    expect(explorer.find(".move .share")).to_have_text(["34%", "33%", "33%"])
    # Five of eight is 62.5%, and three of eight 37.5%.
    explorer.visit("moves=pd,dp,pp", games=30)
    explorer.page.route("**/v1/lookup?*", lambda route: answer_with(route, black_wins=5, white_wins=3))
    explorer.keys("ArrowLeft")
    expect(explorer.find(".totals .wins")).to_have_text("63%37%")


def answer_with(route, **changes):
    route.fulfill(json=route.fetch().json() | changes)


def test_the_keyboard_keeps_its_focus_after_a_move(explorer):
    explorer.visit(games=90)
    row = explorer.find(".move").first
    row.focus()
    for name in ["D4", "Q4"]:
        explorer.keys("Enter")
        expect(explorer.find(".move", has_text=name)).to_have_count(1)
        expect(row).to_be_focused()
    explorer.find("#back").focus()
    explorer.keys("Enter Enter Enter")
    explorer.expect_stones()
    expect(explorer.find("#back")).to_be_focused()


@on_cramped_screens_too
@pytest.mark.parametrize(
    "query", ["size=8", "game=99&move=4", "game=101", "moves=pd,jj", "size=13&about=Xan+Quill&tab=player&report=20"]
)
def test_the_studies_fit_the_screen(explorer, query):
    explorer.visit(query)
    expect(explorer.find(".engine, #graph, #copies, #similar, .habit").first).to_be_visible()
    explorer.expect_settled()
    assert explorer.find("button, select, .engine, .head > *, .board, #panel").evaluate_all(CUT_OFF) == []


@on_every_screen
def test_the_buttons_stay_where_they_are_as_a_scrolled_review_is_stepped_through(explorer):
    explorer.visit("game=3")
    expect(explorer.find(".comment")).to_contain_text("Hello")
    # Until then the page keeps to its remembered place, against all but the player's own scrolling.
    explorer.expect_settled()
    explorer.page.evaluate("scrollTo(0, 300)")
    spot = explorer.middle(explorer.find("#forward"))
    for number in range(1, 6):
        explorer.press_at(*spot)
        expect(explorer.find("#progress")).to_have_text(f"Move {number} of 6")
        explorer.expect_settled()
        assert explorer.middle(explorer.find("#forward")) == spot


@on_every_screen
def test_no_tool_and_no_fault_moves_a_button(explorer):
    explorer.visit("size=9&moves=gc&rect=F9:J6", games=3)
    wildcards = explorer.button("Wildcards")
    wildcards.scroll_into_view_if_needed()
    spot = explorer.middle(wildcards)
    explorer.press_at(*spot)
    explorer.refuse("search", 500, times=1)
    explorer.press(explorer.button("Either colour"))
    expect(explorer.find(".fault")).to_be_visible()
    assert explorer.middle(wildcards) == spot


@on_every_screen
def test_the_filters_are_cleared_with_one_press_while_a_wrong_one_is_being_mended(explorer):
    explorer.visit("since=soon&black=lou&tab=filters")
    expect(explorer.find(".fault")).to_be_visible()
    explorer.expect_settled()
    explorer.find("#filter-since").fill("2011")
    explorer.page.evaluate("[document.documentElement, panel].forEach(it => it.scrollTo(0, 9999))")
    explorer.press_at(*explorer.middle(explorer.button("Clear the filters")))
    explorer.expect_games(90)
