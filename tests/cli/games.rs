//! `games`, `show` and `info`.

use serde_json::json;

use super::room::{Room, assert_has, pluck};

#[test]
fn a_game_line_has_its_facts_and_null_for_the_unknown() {
    let room = Room::stocked();
    let games = room.lines("games s");
    let first = json!({"id": 0, "file": "a.sgf", "index": 0, "size": [9, 9], "black": "Ada Reed",
        "white": "Bo Lund", "black_rank": "3d", "white_rank": "5d", "event": "Spring Cup", "komi": 6.5,
        "handicap": null, "winner": "B", "result": "B+R", "date": "2001-05-06", "source": "Cy", "moves": 3,
        "nodes": 5, "root": 0, "copies": [], "copy_of": null});
    assert_eq!(games[0], first);
    assert_has(&games[1], json!({"date": "1999-12", "moves": 3, "source": "b.sgf"}));
    assert_has(&games[2], json!({"file": "sub/c.sgf", "winner": "draw", "date": null, "komi": null}));
    let stones = json!({"black_stones": ["gc", "ee"], "white_stones": ["cf"]});
    assert_has(&room.lines("games s --final")[0], stones);
    let line = "      1  1999-12     9x9        3  W+1.5    Bo Lund (5d) - Dee Marsh (2k)  (b.sgf)";
    assert_eq!(room.text("games s").lines().nth(2), Some(line));
}

#[test]
fn each_filter_keeps_its_games() {
    let room = Room::stocked();
    for (filter, ids) in [
        ("--player ADA", vec![0, 2]),
        ("--black lund", vec![1]),
        ("--white lund", vec![0]),
        ("--event spring", vec![0]),
        ("--since 2000", vec![0]),
        ("--until 1999", vec![1]),
        ("--winner draw", vec![2]),
        ("--min-rank 1d", vec![0]),
        ("--handicap 0", vec![0, 1]),
        ("--komi -2", vec![1]),
        ("--source Cy", vec![0]),
        ("--file sub/c.sgf", vec![2]),
        ("--size 9", vec![0, 1, 2]),
        ("--size 19", vec![]),
        ("--player ada --winner B", vec![0]),
        ("--player 'ADA RÉ-ED' --exact", vec![0, 2]),
        ("--player lund --opponent marsh", vec![1]),
        ("--player lund --opponent lund", vec![]),
        ("--white ada --opponent eli", vec![2]),
        ("--where ev=SPRING", vec![0]),
        ("--where KM= --where RE=w+", vec![1]),
        ("--sort newest", vec![0, 1, 2]),
        ("--sort oldest", vec![1, 0, 2]),
        ("--sort oldest --offset 1 --limit 1", vec![0]),
    ] {
        assert_eq!(room.column(&format!("games s {filter}"), "id"), json!(ids), "{filter}");
    }
}

#[test]
fn a_page_of_games_ends_with_the_total() {
    let room = Room::stocked();
    assert_eq!(room.text("games s --limit 2").lines().last(), Some("2 of 3 games"));
    assert_eq!(room.text("games s --player ada").lines().last(), Some("2 games"));
}

#[test]
fn a_title_counts_as_a_professional_rank() {
    let room = Room::new();
    let ranks = ["Meijin", "9p", "NHK Cup", "Women's Honinbo", "Amateur Meijin", "5d"];
    room.feed("import s -", ranks.map(|rank| format!("(;BR[{rank}]WR[Kisei])")).concat());
    assert_eq!(room.column("games s --min-rank 9p", "id"), json!([0, 1]));
    assert_eq!(room.column("games s --min-rank 1p", "id"), json!([0, 1, 2, 3]));
    assert_eq!(room.column("games s --sort strongest", "id"), json!([0, 1, 2, 3, 5, 4]));
}

#[test]
fn show_has_the_rest_of_the_information_and_marks_the_last_move() {
    let room = Room::new();
    room.feed("import s -", "(;SZ[3]RU[Japanese]PC[Osaka]BR[Meijin];B[aa];W[bb])");
    let information = json!({"BR": "Meijin", "PC": "Osaka", "RU": "Japanese"});
    assert_eq!(room.json("show s --game 0")["information"], information);
    let text = room.text("show s --game 0");
    assert!(["Japanese", "Osaka", "Meijin", ".(O)."].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn show_gives_the_end_a_move_or_a_node() {
    let room = Room::stocked();
    let end = json!({"id": 0, "node": 3, "move": 3, "black_stones": ["gc", "ee"], "ko": null,
        "comments": ["Corner.", "Centre."], "played": {"color": "B", "point": "ee"}, "children": []});
    assert_has(&room.json("show s --game 0"), end);
    assert_has(&room.json("show s --game 0 --move 1"), json!({"node": 1, "parent": 0, "children": [2, 4]}));
    assert_has(&room.json("show s --game 2 --move 0"), json!({"node": 9, "black_stones": ["gc", "cg"]}));
    let variation = room.json("show s --node 4");
    assert_has(&variation, json!({"main_line": false, "move": 2, "white_stones": ["dc"]}));
    assert_eq!(pluck(&variation["node_comments"], "text"), json!(["Closer."]));
    assert!(room.text("show s --node 4").contains("Move 2 of a variation: W D7; node 4; parent 1\n"));
}

#[test]
fn move_0_is_the_empty_board_even_if_the_root_holds_a_move() {
    let room = Room::new();
    room.feed("import s -", "(;SZ[9]B[ee];W[cc])");
    assert_has(&room.json("show s --game 0 --move 0"), json!({"black_stones": [], "node": null, "move": 0}));
    assert_has(&room.json("show s --game 0 --move 1"), json!({"black_stones": ["ee"], "node": 0}));
}

#[test]
fn an_unknown_id_or_move_is_named() {
    let room = Room::stocked();
    room.fails("show s --game 3", 1, "no game 3");
    room.fails("show s --node 18446744073709551615", 1, "no node 18446744073709551615");
    room.fails("show s --game 0 --move 4", 1, "game 0 has no move 4: its main line ends at move 3");
}

#[test]
fn info_counts_the_store_and_its_files() {
    let room = Room::stocked();
    let size = |name: &String| room.path("s").join(name).metadata().unwrap().len();
    let bytes: u64 = room.names("s").iter().map(size).sum();
    let info = json!({"games": 3, "records": 3, "nodes": 12, "explored_positions": 0, "segments": 1, "bytes": bytes,
        "stride": 1, "index": "full", "pattern_index": true, "format_version": 3});
    assert_eq!(room.json("info s"), info);
}
