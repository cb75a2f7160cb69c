"""Answers that are slow, refused or out of date."""

from collection import SMALL
from explorer import on_a_laptop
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


def test_old_rows_play_nothing_and_keys_wait_for_the_answer(explorer):
    explorer.visit(games=90)
    explorer.hold("lookup")
    explorer.keys("a")
    explorer.expect_stones("pd")
    expect(explorer.find("#board .next")).to_have_count(0)
    explorer.find(".old .move").first.click(force=True)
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


def test_a_double_click_plays_one_move(explorer):
    explorer.visit(games=90)
    # With a pause in which the next answer comes.
    explorer.find(".move").first.dblclick(delay=200)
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
    explorer.find(".fault").scroll_into_view_if_needed()
    explorer.expect_in_view(explorer.find("#filter-since"))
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


@on_a_laptop
def test_a_token_is_asked_for(explorer, new_site):
    explorer.url = new_site(SMALL, "--token", "sesame").url
    explorer.visit()
    explorer.find("#token").fill("wrong")
    explorer.keys("Enter")
    expect(explorer.find("#refused")).to_be_visible()
    explorer.keys("Escape")
    explorer.find("#token").fill("sesame")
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
