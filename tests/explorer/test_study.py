"""Players, years, reviews, diagrams, downloads and comments."""

import re

import pytest
from explorer import on_a_laptop
from playwright.sync_api import expect

MINE = "(;SZ[19]PB[Zoë];B[pd];W[dp];B[jj];W[cc])"


def paste(explorer, text):
    explorer.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    explorer.keys("ControlOrMeta+v")


def drop(explorer, name, content):
    script = """([name, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], name));
        return data;
    }"""
    data = explorer.page.evaluate_handle(script, [name, list(content)])
    explorer.find("#board").dispatch_event("drop", {"dataTransfer": data})


def test_games_are_sorted(explorer):
    explorer.visit("tab=games", games=90)
    first = explorer.find(".match").first
    expect(first).to_contain_text("2020")
    for order, text in [("oldest", "1991"), ("strongest", "9p")]:
        explorer.page.get_by_label("Order").select_option(order)
        expect(first).to_contain_text(text)


def test_a_name_is_completed_and_wins_are_counted_from_that_players_side(explorer):
    explorer.visit("tab=filters", games=90)
    explorer.find("#filter-player").fill("arin")
    suggestions = explorer.find(".suggestions button")
    expect(suggestions).to_have_text([re.compile("Kim Arina46 games"), "Kim Arin45 games · won 23, lost 22"])
    if explorer.is_touch:
        explorer.press(suggestions.last)
    else:
        explorer.keys("ArrowDown ArrowDown Enter")
    explorer.expect_games(45)
    expect(explorer.find("#filter-player")).to_have_value("Kim Arin")
    expect(suggestions).to_have_count(0)
    explorer.open_tab("moves")
    expect(explorer.find("#record")).to_contain_text("Kim Arin won 23 and lost 22")
    expect(explorer.find(".move .wins")).to_have_text("51%49%")

    explorer.set_filter("player", "Lou Bell")
    explorer.press(explorer.find("#near button", has_text="Lou Bel"))
    explorer.expect_games(45)


@on_a_laptop
@pytest.mark.parametrize("keys", ["Tab", "ArrowDown Tab"])
def test_a_name_that_is_left_as_it_was_typed_is_applied(explorer, keys):
    explorer.visit("tab=filters", games=90)
    explorer.find("#filter-player").fill("arin")
    expect(explorer.find(".suggestions button")).to_have_count(2)
    explorer.keys(keys)
    explorer.expect_games(45)
    expect(explorer.find("#filter-opponent")).to_be_focused()


@on_a_laptop
def test_a_move_has_its_trend(explorer):
    explorer.visit("moves=pd,dp", games=90)
    bars = explorer.find(".move", has_text="Q3").locator(".chart > span")
    expect(bars.first).to_have_attribute("title", "1991–1993: 9 of 9 games, 100.0%")
    expect(bars.last).to_have_attribute("title", "2018–2020: 0 of 9 games, 0.0%")
    explorer.play("pq")
    explorer.open_tab("years")
    expect(explorer.find("tr").nth(1).locator("td")).to_have_text(["2000", "3", "3", "100.0%"])


def test_a_record_is_reviewed_on_the_board_and_stays_out_of_the_store(explorer):
    explorer.visit(games=90)
    explorer.press("Open")
    explorer.find("#pasted").fill(MINE)
    explorer.press("Open the text")
    expect(explorer.find(".part [aria-current]")).to_contain_text("The whole board: move 3, K10, is new")
    expect(explorer.find("#strip")).to_contain_text("Zoë")
    expect(explorer.find(".novelty.B[data-point=jj]")).to_have_count(1)
    expect(explorer.find("#board .next")).to_have_count(3)
    explorer.expect_stones("pd", "dp")

    explorer.page.reload()
    explorer.press(explorer.find(".part > button", has_text="top left corner: move 4"))
    expect(explorer.find(".novelty.W[data-point=cc]")).to_have_count(1)
    expect(explorer.find("#board .frame")).to_have_attribute("width", "9")
    assert "New on the whole board" in explorer.download("Download with the review")
    explorer.press("Close the game")
    explorer.expect_games(90)
    assert explorer.page.request.get(f"{explorer.url}/v1/games?player=zo").json()["total"] == 0


@on_a_laptop
def test_a_record_is_dropped_or_pasted_and_a_wrong_one_changes_nothing(explorer):
    explorer.visit("moves=pd", games=90)
    drop(explorer, "latin.sgf", MINE.replace("SZ", "CA[ISO-8859-1]SZ").encode("latin-1"))
    expect(explorer.find("#strip")).to_contain_text("Zoë")
    paste(explorer, MINE.replace("SZ", "CA[ISO-8859-1]SZ").replace("Zoë", "秀策"))
    expect(explorer.find("#strip")).to_contain_text("秀策")
    drop(explorer, "page.html", b"<html>")
    expect(explorer.find("#notice")).to_contain_text("page.html: the record: ")
    sent = len(explorer.questions("record"))
    explorer.find("#picker").set_input_files({"name": "big.sgf", "mimeType": "", "buffer": b" " * (2**20 + 1)})
    expect(explorer.find("#notice")).to_have_text("big.sgf: The record is over the limit of 1 MiB.")
    assert len(explorer.questions("record")) == sent
    explorer.page.reload()
    expect(explorer.find("#strip")).to_contain_text("秀策")

    # Neither a filter nor its failure moves the board, and the record before this one is gone from the history.
    explorer.expect_stones("pd", "dp")
    explorer.set_filter("since", "soon")
    expect(explorer.find(".fault")).to_be_visible()
    explorer.expect_stones("pd", "dp")
    explorer.press("Close the game")
    explorer.expect_stones("pd")


def test_stones_are_set_up_and_wildcards_marked(explorer):
    explorer.visit("size=7", games=2)
    explorer.press("Set up")
    explorer.play("bb aa cc")
    explorer.press("White")
    explorer.play("cb cc")
    explorer.press("Erase")
    explorer.play("aa")
    explorer.press("Black to play")
    expect(explorer.find("#summary")).to_contain_text("White to play")
    explorer.expect_stones("bb", "cb cc")
    explorer.select("aa", "cc")
    explorer.expect_games(0)
    explorer.press("Wildcards")
    explorer.play("cc")
    explorer.expect_games(1)
    explorer.press("Set up")
    explorer.play("cc")
    expect(explorer.find(".wildcard")).to_have_count(0)
    explorer.keys("ArrowLeft")
    explorer.press("Wildcards")
    explorer.play("cc")
    expect(explorer.find(".wildcard.B[data-point=cc]")).to_have_count(1)
    explorer.play("cc cc")
    expect(explorer.find(".wildcard")).to_have_count(0)
    explorer.expect_games(0)


@on_a_laptop
@pytest.mark.parametrize("query", ["size=7&moves=bb,cb&rect=aa:cc&wild=aa*,bax,cco", "size=5x4&moves=ba"])
def test_a_copied_diagram_is_pasted_as_it_was(explorer, query):
    explorer.visit(query, games=1)
    stones = explorer.stones()
    heading = explorer.find("#summary h2").inner_text()
    explorer.keys("ControlOrMeta+c")
    explorer.press("Save")
    expect(explorer.find("#diagram")).to_have_value(explorer.page.evaluate("navigator.clipboard.readText()"))
    explorer.visit(games=90)
    explorer.keys("ControlOrMeta+v")
    explorer.expect_games(1)
    assert explorer.stones() == stones
    expect(explorer.find("#summary h2")).to_have_text(heading)
    expect(explorer.find(".wildcard")).to_have_count(3 if "rect" in query else 0)
    expect(explorer.find("#board .area")).to_have_count(1 if "rect" in query else 0)


@on_a_laptop
def test_a_pasted_diagram_lies_where_its_borders_say(explorer):
    explorer.visit(games=90)
    paste(explorer, "Look:\r\n> [go]$$W\r\n> $$ . 1 . |\r\n> $$ . 2 a |\r\n> $$ ------+[/go]\r\nWell?")
    explorer.expect_stones("rs", "rr")
    expect(explorer.find("#summary h2")).to_have_text("Area R2:T1, in any corner")
    explorer.play("aa")
    explorer.expect_stones("rs", "rr aa")
    paste(explorer, "XO\nOX")
    explorer.expect_stones("ii jj", "ij ji")
    paste(explorer, "XO\nO")
    expect(explorer.find("#notice")).to_contain_text("line 2 of the diagram has 1 points")
    explorer.expect_stones("ii jj", "ij ji")


def test_the_tree_and_the_games_are_downloaded(explorer):
    explorer.visit("moves=pd,dp&since=2006", games=45)
    explorer.press("Save")
    explorer.find("#depth").fill("1")
    assert re.findall(r";B\[(..)]", explorer.download("Download the tree")) == ["qp", "pp"]
    assert explorer.download("Download the games found").count("PB[") == 45
    explorer.refuse("export", 500, times=1)
    explorer.press("Download the games found")
    expect(explorer.find("#saving-status")).to_contain_text("the server has a fault")


def test_comments_are_found_by_their_words(explorer):
    explorer.visit("tab=comments")
    words = explorer.page.get_by_label("Find comments by their words")
    words.fill("QUIET ending")
    explorer.keys("Enter")
    expect(explorer.find(".comment mark")).to_have_text("quiet ending")
    explorer.press(explorer.page.get_by_text("Open the game"))
    expect(explorer.find("#progress")).to_have_text("Move 6 of 6")
    explorer.press("Close the game")
    expect(words).to_have_value("QUIET ending")
    words.fill("(very)")
    explorer.keys("Enter")
    explorer.press(explorer.page.get_by_text("Open the position"))
    explorer.expect_stones("cd")
