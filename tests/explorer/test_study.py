"""Players, years, reviews, diagrams, downloads and comments."""

import re

import pytest
from explorer import on_a_laptop
from playwright.sync_api import expect

MINE = "(;SZ[19]PB[Zoë];B[pd];W[dp];B[jj];W[cc])"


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
    expect(explorer.find(".part[aria-current]")).to_contain_text("The whole board: move 3, K10, is new")
    expect(explorer.find("#strip")).to_contain_text("Zoë")
    expect(explorer.find(".novelty.B[data-point=jj]")).to_have_count(1)
    expect(explorer.find("#board .next")).to_have_count(3)
    explorer.expect_stones("pd", "dp")

    explorer.page.reload()
    explorer.press(explorer.find(".part", has_text="top left corner: move 4"))
    expect(explorer.find(".novelty.W[data-point=cc]")).to_have_count(1)
    expect(explorer.find("#board .frame")).to_have_attribute("width", "9")
    assert "New on the whole board" in explorer.download("Download with the review")
    explorer.press("Close the game")
    explorer.expect_games(90)
    assert explorer.page.request.get(f"{explorer.url}/v1/games?player=zo").json()["total"] == 0


@on_a_laptop
def test_a_record_is_dropped_or_pasted_and_a_wrong_one_changes_nothing(explorer):
    explorer.visit("moves=pd", games=90)
    explorer.drop("latin.sgf", MINE.replace("SZ", "CA[ISO-8859-1]SZ").encode("latin-1"))
    expect(explorer.find("#strip")).to_contain_text("Zoë")
    explorer.paste(MINE.replace("SZ", "CA[ISO-8859-1]SZ").replace("Zoë", "秀策"))
    expect(explorer.find("#strip")).to_contain_text("秀策")
    explorer.drop("page.html", b"<html>")
    expect(explorer.find("#tasks")).to_contain_text("Opening page.html failed: the record: ")
    sent = len(explorer.questions("record"))
    explorer.find("#picker").set_input_files({"name": "big.sgf", "mimeType": "", "buffer": b" " * (2**20 + 1)})
    expect(explorer.find("#tasks span")).to_have_text("Opening big.sgf failed: The record is over the limit of 1 MiB.")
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


@pytest.mark.parametrize(
    "query",
    [
        "size=7&moves=bb,cb&rect=aa:cc&wild=aa*,bax,cco",
        "size=5x4&moves=ba",
        "size=13&moves=dd,W:fc,cf&rect=bb:ff&here=1&next=B",
        "size=13&moves=dd,B:cf,fc&rect=aa:ff&ordered=1&swap_colors=1",
        "size=7&moves=bb,cb&rect=aa:gg",
    ],
)
def test_a_copied_diagram_is_pasted_as_the_same_question(explorer, query):
    explorer.visit(query, games=1)
    options = explorer.find("#summary [aria-pressed=true]").all_inner_texts()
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
    expect(explorer.find(".wildcard")).to_have_count(3 if "wild" in query else 0)
    expect(explorer.find("#summary [aria-pressed=true]")).to_have_text(options)
    expect(explorer.find("#board .area")).to_have_count(1 if "rect" in query else 0)


@on_a_laptop
def test_a_pasted_diagram_lies_where_its_borders_say(explorer):
    explorer.visit(games=90)
    explorer.paste("Look:\r\n> [go]$$W\r\n> $$ . 1 . |\r\n> $$ . 2 a |\r\n> $$ ------+[/go]\r\nWell?")
    explorer.expect_stones("rs", "rr")
    expect(explorer.find("#summary h2")).to_have_text("Area R2:T1, in any corner")
    explorer.play("aa")
    explorer.expect_stones("rs", "rr aa")
    explorer.paste("XO\nOX")
    explorer.expect_stones("ii jj", "ij ji")
    explorer.paste("XO\nO")
    expect(explorer.find("#tasks")).to_contain_text("line 2 of the diagram has 1 points")
    explorer.expect_stones("ii jj", "ij ji")


def test_the_tree_and_the_games_are_downloaded(explorer):
    explorer.visit("moves=pd,dp&since=2006", games=45)
    explorer.press("Save")
    explorer.find("#depth").fill("1")
    assert re.findall(r";B\[(..)]", explorer.download("Download the tree")) == ["qp", "pp"]
    explorer.press("Save")
    assert explorer.download("Download the games found").count("PB[") == 45


def test_comments_are_found_by_their_words(explorer):
    explorer.visit("tab=comments")
    words = explorer.page.get_by_label("Find comments by their words")
    words.fill("QUIET ending")
    explorer.keys("Enter")
    expect(explorer.find(".comment mark")).to_have_text("quiet ending")
    expect(explorer.find("#comments h2")).to_have_text("1 comment in all games")
    explorer.press(explorer.page.get_by_text("Open the game"))
    expect(explorer.find("#progress")).to_have_text("Move 6 of 6")
    explorer.press("Close the game")
    expect(words).to_have_value("QUIET ending")
    words.fill("(very)")
    explorer.keys("Enter")
    explorer.press(explorer.page.get_by_text("Open the position"))
    explorer.expect_stones("cd")


def test_the_comment_search_counts_beyond_its_page(explorer, new_site):
    explorer.url = new_site("".join(f"(;SZ[9]PB[P{number}];B[aa]C[Note {number}])" for number in range(25))).url
    explorer.visit("tab=comments&contains=note")
    expect(explorer.find("#comments h2")).to_have_text("25 comments in all games")
    expect(explorer.find(".comment")).to_have_count(20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["$$c9\r\n$$ X O\r\n$$ . X\r\n", "X O\n. X\n"])
def test_a_diagram_is_dropped_as_a_text_file(explorer, text, encoding):
    explorer.visit("size=9", games=3)
    explorer.drop("shape.txt", text.encode(encoding))
    explorer.expect_stones("dd ee", "ed")


def test_wildcards_outlast_a_redrawn_area_and_their_tool_does_not_outlast_any(explorer):
    explorer.visit("size=7&moves=bb,cb&rect=aa:cc&wild=bc*&swap_colors=1", games=2)
    explorer.select("aa", "dc")
    expect(explorer.find("#summary h2")).to_contain_text("A7:D5")
    wildcard, letter = explorer.find(".wildcard[data-point=bc]"), explorer.find(".next[data-point=bc]")
    expect(wildcard).to_have_count(1)
    x, y = explorer.middle(wildcard)
    box = letter.bounding_box()
    assert box["x"] > x and box["y"] + box["height"] < y

    for leave in [lambda: explorer.press("Whole board"), explorer.page.go_back]:
        explorer.visit("size=7", games=2)
        explorer.select("aa", "cc")
        explorer.press("Wildcards")
        leave()
        expect(explorer.find("#summary h2")).to_contain_text("Whole board")
        explorer.play("dd")
        explorer.expect_stones("dd")


def test_a_name_that_fits_several_is_not_stated_as_one_record(explorer):
    explorer.visit("player=kim", games=68)
    expect(explorer.find("#record")).to_contain_text("The 2 players called “kim” won")
    explorer.open_tab("player")
    expect(explorer.find("#meant button")).to_have_count(2)
    expect(explorer.find("#career")).to_have_text("“kim”")
    expect(explorer.button("Report")).to_have_count(0)
    explorer.visit("player=bel", games=45)
    expect(explorer.find("#record")).to_contain_text("Lou Bel won")


def test_a_suggestion_leaves_the_other_names_as_they_matched(explorer):
    explorer.visit("tab=filters&opponent=kim", games=68)
    explorer.find("#filter-player").fill("lou")
    explorer.press(explorer.find(".suggestions button"))
    explorer.expect_games(23)
    expect(explorer.find("#filter-exact")).not_to_be_checked()


def test_a_handicap_filter_leads_to_all_its_games(explorer):
    explorer.visit("size=13&handicap=2", games=1)
    expect(explorer.find("#back")).to_have_attribute("aria-disabled", "true")
    explorer.press(explorer.page.get_by_text("All 2 games"))
    expect(explorer.find(".match")).to_contain_text(["2013 · 13×13 · handicap 2", "2012"])


def test_a_corner_of_a_review_is_followed_and_the_board_goes_with_the_filters(explorer):
    explorer.visit(games=90)
    explorer.paste("(;SZ[13];B[jj];W[jd];B[dd];W[ee])")
    explorer.press(explorer.find(".part", has_text="top left corner: move 4"))
    explorer.press(explorer.find(".move", has_text="F11").first)
    expect(explorer.find("#board .novelty")).to_have_count(0)
    expect(explorer.find("#board .next.B[data-point=cf]")).to_have_count(1)
    explorer.play("cf")
    explorer.expect_stones("jj dd cf", "jd fc")
    expect(explorer.find("#board .next.W[data-point=db]")).to_have_count(1)
    explorer.keys("ArrowLeft ArrowLeft")
    expect(explorer.find(".novelty[data-point=ee]")).to_have_count(1)

    explorer.paste("(;SZ[13];B[dd];W[cc];B[cd];W[gg])")
    explorer.expect_stones("dd cd", "cc")
    explorer.set_filter("white", "Zed")
    explorer.expect_stones("dd")
    explorer.open_tab("review")
    expect(explorer.find(".novelty[data-point=cc]")).to_have_count(1)


def test_a_corner_in_which_every_move_is_known_is_followed_from_its_last(explorer):
    explorer.visit(games=90)
    explorer.paste("(;SZ[13];B[dd];W[fc];B[jj];W[gg])")
    explorer.press(explorer.find(".part", has_text="top left corner: every move is known"))
    explorer.expect_stones("dd", "fc")
    explorer.keys("a")
    explorer.expect_stones("dd cf", "fc")
