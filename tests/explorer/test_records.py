"""What the store has beside its moves: analysis, similar games, orders, players, copies and a record's remarks."""

import re
from xml.etree import ElementTree

from playwright.sync_api import expect


def test_the_engines_scores_stand_beside_the_played_moves(explorer):
    explorer.visit("size=8", games=1)
    expect(explorer.find(".move .named")).to_have_text(["F6", "E5"])
    expect(explorer.find(".move .count")).to_have_text(["1", "0"])
    expect(explorer.find(".move .engine")).to_have_text(["B+1.0", "B+0.5"])
    expect(explorer.find("#board .score.best[data-point=fc]")).to_have_text("B+1.0")
    expect(explorer.find("#evaluation")).to_contain_text(
        "Lizzie has this position at B+1.0 · japanese rules · komi 6.5"
    )
    explorer.play("ed")
    explorer.expect_games(0)
    expect(explorer.find(".score, #evaluation")).to_have_count(0)

    # An evaluation is for one player's turn.
    explorer.visit("size=8&moves=PL:W", games=1)
    expect(explorer.find(".score, #evaluation")).to_have_count(0)


def test_an_analysed_game_has_a_graph_and_steps_between_its_mistakes(explorer):
    explorer.visit("game=99")
    for button, move, verdict in [
        ("Next mistake", 4, "B+5.0 after this move; it lost 4.0. The engine plays C6."),
        ("Next mistake", 5, "W+1.0 after this move; it lost 6.0. The engine plays C6."),
        ("Previous mistake", 4, "B+5.0 after this move; it lost 4.0. The engine plays C6."),
    ]:
        explorer.press(button)
        expect(explorer.find("#progress")).to_have_text(f"Move {move} of 6")
        expect(explorer.find("#analysis p")).to_have_text(verdict)
        expect(explorer.find(".better[data-point=cc]")).to_have_count(1)
    expect(explorer.button("Previous mistake")).to_have_attribute("aria-disabled", "true")

    box = explorer.find("#graph").bounding_box()
    explorer.press_at(box["x"] + box["width"] * 1.5 / 6, box["y"] + 5)
    explorer.expect_stones("fc", "cf")
    expect(explorer.find(".better")).to_have_count(0)
    black, white = (explorer.find(f"#graph .{color}").bounding_box() for color in "BW")
    assert round(black["width"] / white["width"]) == 2 and round(black["height"] / white["height"]) == 5

    # This one has only its first move in common with that game.
    explorer.paste("(;SZ[8]KM[6.5];B[fc];W[aa];B[ab];W[hh];B[hg])")
    expect(explorer.find(".part")).to_have_count(5)
    expect(explorer.find("#analysis")).to_have_count(0)


def test_similar_games_are_offered_with_their_differences(explorer):
    explorer.visit("size=13&moves=dd,fc,cg", games=0)
    card = explorer.find(".similar").first
    expect(card).to_contain_text("1 difference")
    expect(card.locator(".black_territory")).to_have_attribute("data-point", "cg")
    expect(card.locator(".next.B")).to_have_attribute("data-point", "cf")
    explorer.press(card.locator(".match"))
    explorer.expect_stones("dd", "fc")

    explorer.visit("size=13&moves=AB:ddkk_AW:fcdb", games=0)
    expect(explorer.find(".similar", has_text="move 5").locator(".square")).to_have_attribute("data-point", "cf")

    asked = len(explorer.questions("similar"))
    explorer.visit("moves=pd", games=90)
    explorer.expect_settled()
    assert len(explorer.questions("similar")) == asked


def test_a_shape_is_searched_for_in_one_order_and_lists_the_others(explorer):
    explorer.visit("size=13&moves=dd,fc,cf&rect=aa:ff", games=3)
    explorer.press("In this order")
    explorer.expect_games(2)
    explorer.press("Orders")
    expect(explorer.find(".order")).to_have_text(["D10F11C8267%", "D10C8F11133%"])
    row = explorer.find(".order").last
    row.scroll_into_view_if_needed()
    spot = explorer.middle(row)
    explorer.press_at(*spot)
    explorer.expect_games(1)
    expect(row).to_have_attribute("aria-current", "true")
    assert explorer.middle(row) == spot
    explorer.expect_stones("dd cf", "fc")
    explorer.press("Save")
    assert explorer.download("Download the games found").count("PB[") == 1
    explorer.keys("ArrowLeft")
    explorer.expect_stones("dd cf")


def test_a_players_page_has_all_their_games_and_their_report(explorer):
    explorer.visit("game=106")
    explorer.press(explorer.find("#strip button", has_text="Xan Quill"))
    expect(explorer.find("#career")).to_have_text("Xan Quill4 games: won 3, lost 1")
    expect(explorer.find(".match")).to_contain_text(["handicap 2", "handicap 2", "2011", "2010"])
    explorer.press("Save")
    assert explorer.download("Download the games found").count("Xan Quill") == 4
    explorer.press("Report")
    whole = explorer.find(".habit", has_text="C11 on the whole board: 2 games, won 1, lost 1")
    expect(whole).to_contain_text("Others play F11 (2)")
    explorer.press(whole.locator("a").first)
    explorer.expect_stones("dd")
    expect(explorer.find(".novelty.W[data-point=cc]")).to_have_count(1)

    explorer.find(".habit", has_text="C11 in a corner").locator("a").first.click()
    expect(explorer.find("#board .area")).to_have_count(1)
    explorer.page.reload()
    expect(explorer.find(".habit[aria-current]")).to_contain_text("in a corner")
    explorer.keys("a")
    explorer.expect_stones("dd", "fc")
    expect(explorer.find("#summary h2")).to_have_text("Area A13:F8, in any corner")
    explorer.page.go_back()
    explorer.press(whole.get_by_text("Game", exact=True))
    explorer.expect_stones("dd", "cc")


def test_a_report_has_the_worst_mistakes_and_can_be_stopped(explorer):
    explorer.visit("player=Ren&tab=player")
    explorer.hold("report")
    explorer.press("Report")
    explorer.wait_until(lambda: explorer.held)
    explorer.press("Stop")
    explorer.wait_until(lambda: any("/v1/report" in url for url in explorer.cancelled))
    explorer.release()
    explorer.press("Report")
    explorer.press(explorer.find("#losses a", has_text="H1 lost 6.0"))
    expect(explorer.find("#progress")).to_have_text("Move 5 of 6")


def test_a_game_leads_to_its_other_records(explorer):
    explorer.visit("game=101&move=36")
    for text in ["The first record.", "The second record.", "The first record."]:
        expect(explorer.find(".comment")).to_have_text(text)
        expect(explorer.find("#copies .match")).to_have_count(1)
        explorer.find("#copies .match").click()


def test_all_that_a_record_marks_or_says_of_a_node_is_shown(explorer):
    explorer.visit("game=100")
    explorer.press("Next comment")
    expect(explorer.find(".comment")).to_have_text("The first step")
    explorer.press("Next comment")
    expect(explorer.find("#game")).to_contain_text("A bad move!Black's seconds left: 31")
    explorer.press("Next comment")
    expect(explorer.find(".comment")).to_have_text("E6: Much too long")
    expect(explorer.find("#variations button")).to_have_text(["E6 Calm", "F5 Wild"])
    explorer.keys("ArrowRight ArrowDown")
    expect(explorer.find(".comment")).to_have_text("Wild · Estimated at W+3.5")
    assert explorer.find(".dimmed").get_attribute("d").count("z") == 4
    explorer.keys("ArrowUp ArrowRight")
    expect(explorer.find("#board .black_territory")).to_have_count(2)
    expect(explorer.find("#board .white_territory[data-point=jj]")).to_have_count(1)
    expect(explorer.find(".dimmed")).to_have_count(0)
    explorer.open_tab("comments")
    expect(explorer.find(".comment .black_territory")).to_have_count(2)


def test_the_board_is_saved_as_svg(explorer):
    def words_in_the_picture():
        explorer.expect_settled()
        explorer.press("Save")
        picture = ElementTree.fromstring(explorer.download("Download it as SVG"))
        return " ".join(picture.itertext())

    explorer.visit("moves=pd,dp&since=2011", games=30)
    assert re.search("30 games.*R4", words_in_the_picture(), re.DOTALL)
    explorer.visit("size=13&moves=dd,fc,cf&rect=aa:ff&ordered=1", games=2)
    assert "2 games" in words_in_the_picture()
    explorer.visit("size=13&about=Xan+Quill&tab=player&report=20")
    explorer.find(".habit", has_text="C11 on the whole board").locator("a").first.click()
    assert "won 1 and lost 1" in words_in_the_picture()
    explorer.paste("(;SZ[9];B[cc]LB[dd:Zq])")
    explorer.open_tab("game")
    explorer.keys("End")
    expect(explorer.find("#board .label")).to_have_text("Zq")
    assert "Zq" in words_in_the_picture()


def test_a_players_page_and_the_player_filter_never_disagree(explorer):
    explorer.visit("player=Zed&game=107")
    explorer.find("#strip button", has_text="Xan Quill").dblclick(delay=150)
    expect(explorer.find("#career .total")).to_have_text("Xan Quill")
    expect(explorer.find(".chip")).to_have_count(0)
    explorer.set_filter("player", "Yul")
    explorer.open_tab("player")
    expect(explorer.find("#career .total")).to_have_text("Yul")

    # What follows a departure is the play of all games, and not the player's own.
    explorer.press("Report")
    expect(explorer.find(".chip")).to_have_count(0)
    explorer.set_filter("white", "Yul")
    explorer.open_tab("player")
    expect(explorer.find("#player")).to_contain_text("The filters keep no game of others")

    explorer.visit("player=Qqqq&tab=player")
    expect(explorer.find("#near")).to_be_visible()
    expect(explorer.button("Report")).to_have_count(0)


def test_a_reviews_corner_leaves_the_game_itself_out_and_is_the_area_of_the_other_tabs(explorer):
    explorer.visit("game=104&tab=review")
    explorer.press(explorer.find(".part", has_text="top left corner: move 4"))
    explorer.expect_stones("dd cf", "fc")
    explorer.expect_settled()
    assert explorer.questions("search")[-1]["except"] == "104"
    explorer.open_tab("games")
    expect(explorer.find("#summary h2")).to_have_text("Area A13:F8, in any corner")
    explorer.expect_games(3)
    explorer.press("Whole board")
    expect(explorer.button("Either colour")).to_have_attribute("aria-pressed", "false")
