//! Records and played games in `import`, `games`, `info`, `dedupe` and `remove`.

use serde_json::json;

use super::room::{Room, assert_has, long_game, pluck};

/// A folder with two games, the first of them in two records.
fn room_with_copies() -> Room {
    let room = Room::new();
    room.write("long/a.sgf", long_game(1, "PB[Ada Reed]"));
    room.write("long/b.sgf", long_game(1, "PB[Reed, Ada]PW[Bo]"));
    room.write("long/c.sgf", long_game(2, "PB[Ada Reed]"));
    room
}

#[test]
fn an_import_links_copies_and_lists_show_the_lead() {
    let room = room_with_copies();
    assert!(room.text("import t long").ends_with("from 3 files; 1 copy linked\n"));
    assert_has(&room.json("import s long"), json!({"games": 3, "copies": 1}));
    assert_has(&room.json("info s"), json!({"games": 2, "records": 3}));
    assert_eq!(room.column("games s", "copies"), json!([[0], []]));
    assert_eq!(room.column("games s --records", "copy_of"), json!([1, null, null]));
    assert_eq!(pluck(&room.json("games s --duplicates")["games"], "id"), json!([1, 0]));
    assert!(room.text("show s --game 0").contains("Copy of    1"));
    assert_eq!(room.json("export s --out all.sgf")["games"], 3);
    for again in ["", "--sync", "--replace"] {
        assert_has(&room.json(&format!("import s long {again}")), json!({"games": 0, "copies": 0}));
    }
}

#[test]
fn dedupe_links_what_is_not_linked_and_is_overruled_by_id() {
    let room = room_with_copies();
    room.text("import s long --skip none");
    let report = json!({"groups": 1, "linked": 1, "copies": [{"lead": 1, "copies": [0]}], "disputed": []});
    assert!(room.text("dedupe s --dry-run").contains("copy: game 0"));
    assert_eq!(room.json("dedupe s --dry-run"), report);
    assert_eq!(room.json("dedupe s"), report);
    assert_eq!(room.json("dedupe s --split 0"), json!({"game": 0, "apart_from": [1]}));
    assert_eq!(room.text("dedupe s"), "Linked 0 copies to 0 games\n");
    assert_eq!(room.json("dedupe s --join 2,0"), json!({"lead": 0, "copies": [2]}));
    room.fails("dedupe s --join 2", 1, "two records or more");
    room.fails("dedupe s --join 2,9", 1, "game 9");
    room.fails("dedupe s --split 2 --player ada", 2, "take no filters");
}

#[test]
fn a_dry_run_lists_the_games_whose_records_name_different_winners() {
    let room = Room::new();
    room.write("both.sgf", long_game(1, "RE[B+R]") + &long_game(1, "RE[W+R]"));
    room.text("import s both.sgf");
    room.text("dedupe s --join 0,1");
    assert_eq!(room.json("dedupe s --dry-run")["disputed"], json!([{"lead": 0, "copies": [1]}]));
    assert!(room.text("dedupe s --dry-run").contains("1 game name different winners"));
}

#[test]
fn remove_takes_a_whole_game_by_any_id_and_one_record_by_its_file() {
    let room = room_with_copies();
    for (which, ids, games) in [
        ("--game 0", json!([0, 1]), 1),
        ("--file b.sgf", json!([1]), 2),
        ("--game 1 --records", json!([1]), 2),
    ] {
        let _ = std::fs::remove_dir_all(room.path("s"));
        room.text("import s long");
        assert_eq!(room.json(&format!("remove s {which}"))["ids"], ids);
        assert_eq!(room.json("info s")["games"], games);
    }
}
