"""What a click on the board plays, and what the board shows."""

import re

from collection import HOSTILE
from explorer import on_a_laptop
from playwright.sync_api import expect

KO = "size=5x4&moves=ba,ca,ab,db,bc,cc,ed,bb,cb"


def test_a_lettered_move_shows_and_plays_its_own_colour(explorer):
    explorer.visit("size=7&moves=bb,cb&rect=aa:cc", games=1)
    expect(explorer.find(".next.W[data-point=bc]")).to_have_text("a")
    explorer.play("bc")
    explorer.expect_stones("bb", "cb bc")


def test_a_listed_ko_recapture_is_played(explorer):
    explorer.visit(KO, games=1)
    explorer.play("bb")
    explorer.expect_stones("ba ab bc ed", "ca db cc bb")


def test_a_listed_move_on_a_point_that_was_emptied_meanwhile_is_played(explorer):
    explorer.visit("size=5&moves=aa,ba,ab,bb&rect=aa:bb", games=1)
    expect(explorer.find(".next.B[data-point=aa]")).to_have_text("a")
    explorer.press(explorer.find(".move"))
    explorer.expect_stones("aa", "ba bb")
    expect(explorer.find("#notice")).to_contain_text("A5 had been captured")
    explorer.keys("ArrowLeft")
    explorer.expect_stones("aa ab", "ba bb")


def test_a_move_that_no_game_has_must_be_legal(explorer):
    explorer.visit(f"{KO}&player=nobody", games=0)
    explorer.play("bb")
    expect(explorer.find("#notice")).to_have_text("B3 cannot be played: it retakes a ko at once.")
    explorer.play("aa")
    expect(explorer.find("#notice")).to_have_text("A4 cannot be played: it is suicide.")
    explorer.expect_stones("ba ab bc ed cb", "ca db cc")


@on_a_laptop
def test_the_pages_rules_are_those_of_the_library(explorer):
    explorer.visit(games=90)
    compared = explorer.page.evaluate(
        """async () => {
            const { apply, emptyPosition, violation } = await import("./go/rules.js");
            let seed = 7;
            const draw = (count) => (seed = (seed * 48271) % 2147483647) % count;
            const compared = [];
            for (const size of [[3, 3], [4, 3], [5, 1]]) {
                const position = emptyPosition(size);
                const moves = [];
                for (let tried = 0; tried < 70; tried++) {
                    const point = String.fromCharCode(97 + draw(size[0]), 97 + draw(size[1]));
                    const color = draw(4) ? position.toPlay : "BW"[draw(2)];
                    const played = { color, point: position.ko ?? point };
                    const word = `${played.color}:${played.point}`;
                    const address = `v1/position?size=${size.join("x")}&moves=${[...moves, word]}`;
                    const reply = await (await fetch(address)).json();
                    const cause = violation(position, played);
                    if (!cause) {
                        apply(position, { played });
                        moves.push(word);
                    }
                    const stones = position.stones;
                    const of = (own) => [...stones.keys()].filter((at) => stones.get(at) === own);
                    const ours = cause ? null : [of("B").sort(), of("W").sort(), position.ko];
                    const { error, black_stones, white_stones, ko } = reply;
                    const theirs = error ? null : [black_stones.sort(), white_stones.sort(), ko];
                    compared.push({ cause, ours, theirs });
                }
            }
            return compared;
        }"""
    )
    assert [move["ours"] for move in compared] == [move["theirs"] for move in compared]
    assert len({move["cause"] for move in compared}) == 4


def test_a_click_in_the_margin_plays_nothing(explorer):
    explorer.visit("size=9", games=3)
    for margin in [(-0.9, 4), (8.9, 0), (4, -0.9), (8.9, 8.9)]:
        explorer.touch(margin)
    explorer.touch((8.3, 8.3))
    explorer.expect_stones("ii")


def test_a_letter_in_a_comment_means_one_visible_point(explorer):
    explorer.visit("game=3")
    explorer.keys("ArrowRight")
    expect(explorer.find(".comment")).to_have_text("Better at A.")
    expect(explorer.find(".move")).to_have_count(1)
    expect(explorer.find("#board .label[data-point=cd]")).to_have_text("A")
    expect(explorer.find(".next, .letter")).to_have_count(0)

    # Marks without words.
    explorer.keys("ArrowRight")
    expect(explorer.find("#board .label[data-point=ff]")).to_have_text("B")
    expect(explorer.find("#board .triangle[data-point=hd]")).to_have_count(1)
    explorer.open_tab("moves")
    expect(explorer.find("#board .next")).to_have_count(3)
    expect(explorer.find(".label, .comment")).to_have_count(0)


def test_each_listed_comment_has_its_own_diagram(explorer):
    # A whole position's diagram is turned as the player has it, and an area's is as its game has it.
    for query, points in [("moves=dd", ["id", "di"]), ("moves=dd&rect=aa:ee&main_line=1", ["cd", "hi"])]:
        explorer.visit(f"size=11&{query}&tab=comments")
        comments = explorer.find(".comment", has_text=re.compile("at A|A is"))
        expect(comments.locator(".label")).to_have_text(["A", "A"])
        drawn = comments.locator(".label").evaluate_all("labels => labels.map(label => label.dataset.point)")
        assert sorted(map(sorted, drawn)) == sorted(map(sorted, points))
        expect(explorer.find("#board .next, #board .label")).to_have_count(0)


def test_an_area_says_where_it_may_lie(explorer):
    explorer.visit("size=9&moves=gc", games=2)
    explorer.select("fd", "ia")
    expect(explorer.find("#summary h2")).to_have_text("Area F9:J6, in any corner")
    explorer.expect_games(3)
    explorer.select("fa", "hc")
    expect(explorer.find("#summary h2")).to_have_text("Area F9:H7, anywhere along a side")
    explorer.select("fb", "hd")
    expect(explorer.find("#summary h2")).to_have_text("Area F8:H6, anywhere on the board")
    expect(explorer.find(":not(.old) > .total + .quiet")).to_have_text("7 hits")
    explorer.press("Just here")
    expect(explorer.find(":not(.old) > .total + .quiet")).to_have_text("5 hits")


def test_a_hit_keeps_its_frame_and_tells_of_exchanged_colours(explorer):
    explorer.visit("size=7&moves=bb,cb&rect=aa:cc&swap_colors=1", games=2)
    expect(explorer.find(".match .tag")).to_have_count(1)
    explorer.press(explorer.find(".match", has_text="colours exchanged"))
    explorer.keys("ArrowRight ArrowRight")
    expect(explorer.find("#progress")).to_have_text("Move 4 of 6")
    expect(explorer.find("#board .frame")).to_have_attribute("x", "3.5")
    explorer.expect_in_view(explorer.find("#strip .tag"))
    explorer.press("To the match")
    expect(explorer.find("#progress")).to_have_text("Move 2 of 6")


def test_the_colour_to_play_next_is_in_sight_and_lasts_for_one_position(explorer):
    explorer.visit("size=9&moves=gc&rect=F9:J6", games=3)
    explorer.press("White next")
    explorer.expect_games(1)
    explorer.open_tab("games")
    expect(explorer.button("White next")).to_have_attribute("aria-pressed", "true")
    explorer.play("hc")
    expect(explorer.button("White next")).to_have_attribute("aria-pressed", "false")
    explorer.expect_games(1)
    explorer.press("White next")
    explorer.play("ia")
    explorer.expect_stones("gc", "hc ia")
    explorer.press("Whole board")
    explorer.expect_games(0)


@on_a_laptop
def test_moves_and_areas_can_be_typed(explorer):
    explorer.visit("size=9", games=3)
    for text in ["G7 C3", "J6:F9", "A1 G7"]:
        explorer.find("#typed").fill(text)
        explorer.keys("Enter")
    expect(explorer.find("#notice")).to_have_text("G7 cannot be played: the point is occupied.")
    expect(explorer.find("#typed")).to_have_value("A1 G7")
    expect(explorer.find("#summary")).to_contain_text("F9:J6")
    explorer.expect_stones("gc", "cg")


@on_a_laptop
def test_names_and_comments_stay_text(explorer):
    explorer.visit("node=1")
    for tab in ["game", "comments"]:
        explorer.open_tab(tab)
        expect(explorer.find(".comment .text")).to_have_text(HOSTILE)
        expect(explorer.find("#strip")).to_contain_text("<b>Ana</b>")
        expect(explorer.find(".label")).to_have_text("<i>")
        expect(explorer.find("body script, main img, body b, body i")).to_have_count(0)
    assert explorer.page.evaluate("window.ran") is None
