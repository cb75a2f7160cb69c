"""Answers that are slow, refused or out of date."""

import pytest
from collection import SMALL
from playwright.sync_api import expect


def test_quick_moves_cancel_the_searches_before_them_and_end_on_the_last_result(explorer):
    explorer.visit("size=7&rect=aa:cc", games=2)
    explorer.hold("search")
    for number, point in enumerate(["bb", "cb"]):
        explorer.play(point)
        explorer.wait_until(lambda number=number: len(explorer.held) > number)
    explorer.wait_until(lambda: any("/v1/search" in url for url in explorer.cancelled))
    explorer.release()
    explorer.expect_games(1)


def test_a_busy_server_is_asked_again(explorer):
    explorer.refuse("search", 429, times=1)
    explorer.visit("size=7&moves=bb,cb&rect=aa:cc", games=1)
    assert len(explorer.questions("search")) == 2
    expect(explorer.find(".fault")).to_have_count(0)


def test_moves_outside_the_area_do_not_search_again(explorer):
    explorer.visit("size=7&moves=bb,cb&rect=aa:cc", games=1)
    explorer.play("gg ge eg")
    explorer.keys("ArrowLeft")
    explorer.expect_stones("bb gg", "cb ge")
    explorer.expect_settled()
    assert len(explorer.questions("search")) == 1


def test_keys_wait_for_the_answer(explorer):
    explorer.visit(games=90)
    explorer.hold("lookup")
    explorer.keys("a")
    explorer.expect_stones("pd")
    expect(explorer.find("#board .next")).to_have_count(0)
    explorer.keys("a ArrowRight ArrowLeft ArrowLeft ArrowRight")
    explorer.wait_until(lambda: explorer.held)
    assert explorer.stones() == {"pd": "B"}
    explorer.release()
    explorer.expect_stones("pd", "dp")
    explorer.expect_games(90)


def test_keys_wait_for_a_game_that_is_slow_to_open(explorer):
    explorer.hold("record")
    explorer.visit("game=0")
    explorer.wait_until(lambda: explorer.held)
    explorer.keys("ArrowRight ArrowRight")
    explorer.release()
    explorer.expect_stones("gc", "cg")


def test_nothing_is_done_with_the_answer_to_an_earlier_question(explorer):
    explorer.visit("size=13&moves=dd&rect=aa:ff", games=6)
    expect(explorer.find(".next.W[data-point=cc]")).to_have_count(1)
    explorer.hold("search")
    explorer.press("Black next")
    expect(explorer.find("#board .next")).to_have_count(0)
    explorer.find(".old .move").nth(1).click(force=True)
    explorer.find(".old .match").first.click(force=True)
    explorer.play("cc")
    explorer.expect_stones("dd cc")


@pytest.mark.parametrize("target", [".move", "#forward"])
def test_each_quick_click_on_the_top_move_plays_one(explorer, target):
    explorer.visit("player=Lou+Bel", games=45)
    explorer.find(target).first.scroll_into_view_if_needed()
    spot = explorer.middle(explorer.find(target).first)
    explorer.hold("lookup")
    for _ in range(3):
        explorer.press_at(*spot)
    explorer.wait_until(lambda: explorer.held)
    explorer.release()
    explorer.wait_until(lambda: len(explorer.stones()) == 3)
    explorer.expect_settled()
    explorer.page.mouse.dblclick(*spot, delay=100)
    explorer.wait_until(lambda: len(explorer.stones()) == 5)


def test_a_double_click_on_the_board_plays_one_move(explorer):
    explorer.visit("moves=pd", games=90)
    explorer.page.mouse.dblclick(*explorer.pixel("jj"))
    explorer.expect_games(0)
    explorer.expect_stones("pd", "jj")
    expect(explorer.find("#notice")).to_be_empty()


def test_a_failure_keeps_the_position_and_the_results_and_can_be_retried(explorer):
    explorer.visit("moves=pd&since=2001", games=60)
    explorer.refuse("lookup", 500, times=1)
    explorer.play("dp")
    expect(explorer.find(".fault")).to_contain_text("the server has a fault")
    expect(explorer.find(".old .match")).to_have_count(5)
    explorer.page.route("**/v1/lookup?*", lambda route: route.abort(), times=1)
    explorer.press("Retry")
    expect(explorer.find(".fault")).to_contain_text("does not answer")
    explorer.press("Retry")
    expect(explorer.find(".move .named")).to_have_count(2)
    expect(explorer.find(".fault")).to_have_count(0)
    explorer.expect_stones("pd", "dp")
    explorer.expect_games(60)


def test_a_wrong_filter_is_marked_and_typed_text_outlasts_answers_and_clicks(explorer):
    explorer.visit("moves=pd", games=90)
    explorer.set_filter("since", "soon")
    expect(explorer.find("#filter-since")).to_have_attribute("aria-invalid", "true")
    expect(explorer.find(".fault")).to_contain_text("Since: ")
    explorer.expect_in_view(explorer.find(".fault"))
    explorer.find("#filter-since").evaluate("field => field.scrollIntoView({ block: 'nearest' })")
    explorer.expect_in_view(explorer.find("#filter-since"))
    field = explorer.find("#filter-since").bounding_box()
    assert field["y"] + field["height"] < explorer.find(".fault").bounding_box()["y"]
    expect(explorer.find(".total")).to_have_text("90 games")
    explorer.open_tab("moves")
    expect(explorer.find(".chip.wrong")).to_have_text("Since: soon")
    expect(explorer.find(".move")).to_have_count(1)
    explorer.press("Change the filter")

    explorer.hold("lookup")
    explorer.set_filter("since", "2011")
    explorer.find("#filter-until").fill("201")
    explorer.wait_until(lambda: explorer.held)
    explorer.release()
    explorer.expect_games(30)
    explorer.page.keyboard.type("5")
    explorer.play("dp")
    explorer.expect_games(15)
    expect(explorer.find("#filter-until")).to_have_value("2015")
    expect(explorer.find("[aria-invalid]")).to_have_count(0)
    explorer.expect_stones("pd", "dp")


def test_the_total_and_the_results_follow_the_store(explorer, new_site):
    site = new_site(SMALL)
    explorer.url = site.url
    # The store has only 9x9 games, so the page opens on that board.
    explorer.visit(games=3)
    expect(explorer.find("#store")).to_have_text("3 games")
    site.add("(;SZ[9];B[aa])")
    expect(explorer.find("#store")).to_have_text("4 games")
    explorer.expect_games(4)


def test_a_token_is_asked_for(explorer, new_site):
    explorer.url = new_site(SMALL, "--token", "sesame").url
    explorer.visit()
    explorer.find("#token").fill("wrong")
    explorer.keys("Enter")
    expect(explorer.find("#refused")).to_be_visible()
    explorer.keys("Escape")
    explorer.find("#token").fill(" sesame ")
    explorer.keys("Enter")
    explorer.expect_games(3)


def test_a_name_that_fits_several_players_offers_each(explorer):
    explorer.visit("player=kim", games=68)
    expect(explorer.find("#meant button")).to_have_text(["Kim Arina", "Kim Arin"])
    explorer.press(explorer.find("#meant button").last)
    explorer.expect_games(45)
    expect(explorer.find("#meant")).to_have_count(0)


def test_a_handicap_filter_puts_its_stones_on_the_empty_board(explorer):
    explorer.visit("size=9&handicap=3", games=0)
    explorer.expect_stones("cg gc gg")
    explorer.play("ee")
    explorer.expect_stones("cg gc gg", "ee")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("handicap=two", 'Handicap: "two" is not a whole number'),
        ("handicap=999", 'Handicap: "999" is not a small enough number'),
        ("game=first", 'game: "first" is not a whole number'),
        ("node=-1", 'node: "-1" is not 0 or more'),
    ],
)
def test_a_wrong_number_is_refused_in_plain_words(explorer, query, cause):
    explorer.visit(query)
    expect(explorer.find(".fault")).to_contain_text(cause)


def test_an_answer_that_is_cut_off_is_refused_in_plain_words(explorer):
    explorer.page.route("**/v1/lookup?*", lambda route: route.fulfill(body='{"games": 9'))
    explorer.visit()
    expect(explorer.find(".fault p")).to_contain_text("The server's answer broke off.")


def test_a_download_stays_in_sight_until_it_ends_in_a_file_or_a_message(explorer):
    task = explorer.find("#tasks")
    explorer.visit("moves=pd,dp&tab=games", games=90)
    explorer.hold("export")
    explorer.press("Save")
    explorer.press("Download the games found")
    # Neither dialogs, nor a second download, nor a later message take it away.
    explorer.press("Save")
    assert "<svg" in explorer.download("Download it as SVG")
    explorer.press("Save")
    explorer.keys("Escape")
    expect(task).to_have_text(" Preparing games.sgf …Stop")
    expect(task.locator("progress")).to_be_visible()
    with explorer.page.expect_download() as download:
        explorer.release()
    assert download.value.suggested_filename == "games.sgf"
    expect(task).to_be_empty()

    explorer.hold("export")
    explorer.press("Download these games")
    explorer.wait_until(lambda: explorer.held)
    explorer.press("Stop")
    expect(explorer.find("#notice")).to_have_text("Preparing games.sgf was stopped.")
    explorer.wait_until(lambda: any("/v1/export" in url for url in explorer.cancelled))
    explorer.release()

    explorer.refuse("export", 500, times=1)
    explorer.press("Download these games")
    expect(task).to_contain_text("Preparing games.sgf failed: the server has a fault")
    explorer.press("Dismiss")
    expect(task).to_be_empty()


def test_a_download_whose_answer_never_comes_ends_in_a_message(explorer):
    explorer.visit("tab=games", games=90)
    explorer.hold("export")
    explorer.page.evaluate(
        "{ const after = AbortSignal.timeout; AbortSignal.timeout = (ms) => after.call(AbortSignal, ms / 500); }"
    )
    explorer.press("Download these games")
    expect(explorer.find("#tasks")).to_contain_text("failed: No answer came in three minutes.")
