//! `export --format sgf`.

use std::fs;

use okonomi::sgf;
use serde_json::json;

use super::room::{GAMES, Room, long_game};

#[test]
fn the_file_and_standard_output_hold_the_games_that_were_imported() {
    let room = Room::stocked();
    let report = room.json("export s --format sgf --out all.sgf");
    let text = fs::read_to_string(room.path("all.sgf")).unwrap();
    let left_out =
        json!({"data_comments": 0, "explored_positions": 0, "position_comments": 0, "games_with_data": 0});
    assert_eq!(report, json!({"games": 3, "bytes": text.len(), "left_out": left_out}));
    assert_eq!(sgf::parse(&text), sgf::parse(GAMES.map(|(_, text)| text).concat()));
    assert_eq!(room.text("export s --format sgf --out -"), text);
    assert_eq!(room.json("import s all.sgf")["duplicates"], 3);
    assert_eq!(room.names("."), ["all.sgf", "games", "s"]);
}

#[test]
fn added_text_follows_the_nodes_own_comment() {
    let room = Room::stocked();
    for (node, text) in [(1, "First]"), (4, "Aside"), (1, "Second"), (2, "New")] {
        room.text(&format!("comment s --node {node} --text {text}"));
    }
    room.text("comment s --node 1 --tag eval --text 0.5");
    room.text("comment s --size 9 --moves G7 --text Position");
    let comments = |flags: &str| {
        let ran = room.run(&format!("export s --out - --winner B {flags}"));
        assert!(ran.stderr.starts_with("warning: SGF cannot carry 1 data comment;"), "{ran:?}");
        let games = sgf::parse(ran.stdout).unwrap();
        assert_eq!(games.len(), 1);
        games[0].nodes().map(|node| node.comment().unwrap_or_default()).collect::<Vec<_>>()
    };
    let all = ["", "Corner.\n\nFirst]\n\nSecond\n\nPosition", "New", "Centre.", "Closer.\n\nAside"];
    assert_eq!(comments(""), all);
    assert_eq!(comments("--main-line"), all[..4]);
}

#[test]
fn a_path_that_exists_is_refused() {
    let room = Room::stocked();
    room.fails("export s --out games/a.sgf", 1, "games/a.sgf: cannot write: the path already exists");
    room.fails("export s --out games", 1, "already exists");
    room.fails("export s --out gone/all.sgf", 1, "gone/all.sgf");
    room.fails("export s --out - --json", 2, "SGF");
    assert_eq!(fs::read_to_string(room.path("games/a.sgf")).unwrap(), GAMES[0].1);
}

#[test]
fn an_export_that_fails_midway_leaves_nothing() {
    let room = Room::new();
    let last = long_game(1, &format!("C[{0}needle{0}]", "x".repeat(100_000)));
    room.feed("import s -", long_game(0, "") + &last);
    for name in room.names("s") {
        let mut bytes = fs::read(room.path("s").join(&name)).unwrap();
        if let Some(at) = bytes.windows(6).position(|window| window == b"needle") {
            bytes[at] ^= 1;
            room.write(format!("s/{name}"), bytes);
        }
    }
    assert!(room.run("export s --out -").stdout.contains("B[ac]"));
    room.fails("export s --out all.sgf", 1, "damaged");
    assert_eq!(room.names("."), ["games", "s"]);
}

#[test]
fn exporting_no_game_succeeds_with_a_warning() {
    Room::stocked().fails("export s --out none.sgf --player nobody", 0, "warning: there was no game");
}

#[test]
fn one_game_is_chosen_by_its_id() {
    let room = Room::stocked();
    assert_eq!(sgf::parse(room.text("export s --game 1 --out -")), sgf::parse(GAMES[1].1));
    assert_eq!(room.column("games s --game 2", "id"), json!([2]));
    assert_eq!(room.column("games s --game 3", "id"), json!([]));
}

#[test]
fn a_path_named_as_parquet_never_gets_sgf_unasked() {
    let room = Room::stocked();
    let ran = room.run("export s --out all.parquet");
    assert_eq!(ran.status == 0, cfg!(feature = "parquet"), "{ran:?}");
    assert!(!room.path("all.parquet").is_file());
    room.text("export s --format sgf --out odd.parquet");
    assert!(room.path("odd.parquet").is_file());
}
